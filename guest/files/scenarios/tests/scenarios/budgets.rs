//! Random histories under random limits, judged by what is in the request.

use crate::converter::{number, pdf, png};
use crate::support::*;
use base64::{Engine, engine::general_purpose::STANDARD};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use satchel_model::documents;
use serde_json::{Value, json};

const PROVIDERS: [&str; 7] = [
    "anthropic",
    "openrouter",
    "openai-chat",
    "openai-responses",
    "gemini",
    "bedrock",
    "text-only",
];

#[derive(Clone, Debug)]
struct File {
    /// Pages, or for an image hundreds of pixels.
    extent: u32,
    size: usize,
    is_image: bool,
    is_upload: bool,
    in_tool_result: bool,
}

#[derive(Clone, Debug)]
struct Limits {
    budget: usize,
    tokens: u64,
    request: usize,
    document: usize,
    documents: usize,
    pages: u32,
    images: usize,
    image: usize,
    edge: u32,
}

prop_compose! {
    fn file()(extent in 1..30u32, size in 200..9000usize, flags in any::<[bool; 3]>()) -> File {
        let [is_image, is_upload, in_tool_result] = flags;
        File { extent, size, is_image, is_upload, in_tool_result }
    }
}

prop_compose! {
    fn limits()(
        budget in 0..50_000usize, tokens in 0..400_000u64, request in 20_000..90_000usize,
        document in 1000..12_000usize, documents in 0..8usize, pages in 1..120u32,
        images in 0..8usize, image in 1000..12_000usize, edge in 100..3000u32,
    ) -> Limits {
        Limits { budget, tokens, request, document, documents, pages, images, image, edge }
    }
}

impl Limits {
    fn options(&self, provider: &str) -> Vec<(String, String)> {
        let entry =
            |name, value: usize| (format!("providers.{provider}.{name}"), value.to_string());
        vec![
            ("provider".into(), provider.into()),
            ("limits.requestBudgetBytes".into(), self.budget.to_string()),
            ("tokenBudget".into(), self.tokens.to_string()),
            entry("maxRequestBytes", self.request),
            entry("maxDocumentBytes", self.document),
            entry("maxDocuments", self.documents),
            entry("maxPages", self.pages as usize),
            entry("maxImages", self.images),
            entry("maxImageBytes", self.image),
            entry("maxImageEdge", self.edge as usize),
        ]
    }
}

/// One message a file, as it is logged.
fn logged_history(fixture: &Fixture, files: &[File]) -> Vec<Value> {
    let message = |(index, file): (usize, &File)| {
        let words = format!("index={index}");
        let bytes = match file.is_image {
            true => png(file.extent * 100, &words, file.size),
            false => pdf(file.extent, &words, file.size),
        };
        let item = match (file.is_upload, file.is_image) {
            (true, _) => fixture.upload_item("file", &bytes),
            (false, true) => {
                json!({ "type": "image_url", "imageUrl": { "url": data_url("image/png", &bytes) } })
            }
            (false, false) => inline_pdf(&bytes),
        };
        json!({ "role": if file.in_tool_result { "tool" } else { "user" }, "content": [item] })
    };
    let history = json!(files.iter().enumerate().map(message).collect::<Vec<_>>()).to_string();
    let session = fixture.session(&[]);
    let logged = pipe(history, |input, output| documents::store_messages(&session, input, output));
    serde_json::from_str(&logged.unwrap().0).unwrap()
}

/// Every PDF and image in some JSON, in whatever shape.
fn payloads(json: &str) -> Vec<String> {
    let starts = json
        .split(['"', ','])
        .filter(|text| text.starts_with("JVBER") || text.starts_with("iVBOR"));
    let ascii = |bytes: Vec<u8>| bytes.iter().map(|byte| char::from(byte & 0x7f)).collect();
    starts.map(|text| ascii(STANDARD.decode(text).unwrap())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_request_passes_a_limit_and_the_newest_files_come_first(
        files in vec(file(), 1..10),
        limits in limits(),
        provider in select(&PROVIDERS[..]),
    ) {
        let fixture = Fixture::new();
        let history = logged_history(&fixture, &files);
        prop_assert!(payloads(&json!(history).to_string()).is_empty());
        prop_assert!(payloads(&fixture.host.journal.dump()).is_empty());

        let options = limits.options(provider);
        let options: Vec<_> = options.iter().map(|(name, value)| (&**name, &**value)).collect();
        let resolve = |from: usize| {
            fixture.resolve_text(&json!(history[from..]).to_string(), &options).unwrap()
        };
        let (request, reports) = resolve(0);
        parse(&request);
        prop_assert_eq!(&resolve(0).0, &request);

        let (pdfs, images): (Vec<_>, Vec<_>) =
            payloads(&request).into_iter().partition(|file| file.starts_with("%PDF"));
        let sent = |outcome| reports.iter().filter(move |report| report.outcome == outcome);
        let file_bytes: usize = pdfs.iter().chain(&images).map(String::len).sum();
        let text_bytes: u64 = sent("text").map(|report| report.bytes).sum();
        prop_assert_eq!(sent("file").map(|report| report.bytes).sum::<u64>(), file_bytes as u64);
        prop_assert!(limits.images == 0 || sent("unavailable").count() == 0);
        prop_assert!(request.len() <= limits.request);
        prop_assert!(file_bytes + text_bytes as usize <= limits.budget);
        prop_assert!(reports.iter().map(|report| report.tokens).sum::<u64>() <= limits.tokens);
        prop_assert!(pdfs.len() <= limits.documents && images.len() <= limits.images);
        prop_assert!(pdfs.iter().all(|file| file.len() <= limits.document));
        prop_assert!(pdfs.iter().map(|file| number(file, "pages").unwrap()).sum::<u32>() <= limits.pages);
        prop_assert!(images.iter().all(|file| file.len() <= limits.image));
        prop_assert!(images.iter().all(|file| number(file, "edge").unwrap() <= limits.edge));

        // No older file displaces the newest. Only its message's own bytes may.
        let unbounded = format!("providers.{provider}.maxRequestBytes");
        let options = [&options[..], &[(&*unbounded, "9999999")]].concat();
        let newest = |from: usize| outcomes(&fixture.resolve(&json!(history[from..]), &options).1).pop();
        prop_assert_eq!(newest(0), newest(files.len() - 1));
    }
}
