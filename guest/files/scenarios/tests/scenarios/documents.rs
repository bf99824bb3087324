use crate::converter::{pdf, png};
use crate::support::*;
use satchel_host::digest::Fingerprint;
use satchel_io::{Code, Result, memory::MemorySource};
use satchel_model::{documents, messages};
use serde_json::{Value, json};

fn sha256(bytes: &[u8]) -> String {
    Fingerprint::of(&MemorySource::new(bytes)).unwrap().sha256
}

fn log(fixture: &Fixture, messages: &Value, options: Options) -> Result<Value> {
    let session = fixture.session(options);
    let stored = pipe(messages.to_string(), |input, output| {
        documents::store_messages(&session, input, output)
    });
    Ok(parse(&stored?.0))
}

fn stored_bytes(fixture: &Fixture, item: &Value) -> Vec<u8> {
    fixture.folder().bytes(item["document"]["path"].as_str().unwrap()).unwrap()
}

#[test]
fn files_are_stored_under_their_hash() {
    let (fixture, file, image) = (Fixture::new(), pdf(3, "", 500), png(10, "", 0));
    let path = format!(".documents/{}.pdf", sha256(&file));
    let document = json!({ "mediaType": "application/pdf", "path": path, "byteLength": 500, "filename": "a.pdf" });
    assert_eq!(fixture.store("a.pdf", &file), json!({ "type": "document", "document": document }));
    let image_path = format!(".images/{}.png", sha256(&image));
    let url = format!("file://{image_path}");
    assert_eq!(
        fixture.store("a.png", &image),
        json!({ "type": "image_url", "imageUrl": { "url": url, "filename": "a.png" } })
    );
    assert_eq!(fixture.folder().paths(), [path, image_path]);
}

#[test]
fn a_pdf_that_a_provider_would_refuse_is_rewritten_or_becomes_its_text() {
    let fixture = Fixture::new();
    for flaw in ["encrypted", "damaged"] {
        let item = fixture.store("a.pdf", &pdf(3, flaw, 0));
        assert_eq!(stored_bytes(&fixture, &item), pdf(3, "cut=all", 0));
    }
    let cut = fixture.try_store(&pdf(9, "", 0), &[("pages", "2-3")]).unwrap();
    assert_eq!(stored_bytes(&fixture, &cut), pdf(2, "cut=2-3", 0));
    let hopeless = fixture.store("a.pdf", &pdf(1, "hopeless", 0));
    assert_eq!(hopeless["document"]["mediaType"], "text/markdown");
    assert_has(text(&fixture.part(&hopeless, ANTHROPIC)), "Text of page 1.");
    assert_eq!(fixture.try_store(&pdf(1, "locked", 0), &[]).unwrap_err().code, Code::Encrypted);
    assert!(fixture.folder().paths().iter().all(|path| path.starts_with(".documents/")));
}

#[test]
fn what_has_no_text_or_is_too_large_is_refused() {
    let fixture = Fixture::new();
    assert_eq!(fixture.try_store(&[0, 1, 2, 0xff], &[]).unwrap_err().code, Code::Unsupported);
    let large = fixture.try_store(&pdf(1, "", 101), &[("limits.maxFileBytes", "100")]);
    assert_eq!(large.unwrap_err().code, Code::TooLarge);
}

#[test]
fn storing_again_heals_a_file_that_was_changed() {
    let (fixture, file) = (Fixture::new(), pdf(1, "", 100));
    let item = fixture.store("a.pdf", &file);
    fixture.overwrite(item["document"]["path"].as_str().unwrap(), &pdf(2, "", 100));
    assert_eq!(stored_bytes(&fixture, &fixture.store("a.pdf", &file)), file);
}

#[test]
fn the_log_gets_references_in_user_messages_and_tool_results() {
    let (fixture, file, image) = (Fixture::new(), pdf(1, "", 700_000), png(10, "", 0));
    let url = data_url("image/png", &image);
    let picture = json!({ "type": "image_url", "imageUrl": { "url": url, "detail": "low" } });
    let mut document = inline_pdf(&file);
    document["cache_control"] = json!({ "type": "ephemeral" });
    let messages =
        json!([user([&picture]), { "role": "tool", "toolCallId": "c", "content": [document] }]);
    let logged = log(&fixture, &messages, &[]).unwrap();
    assert!(logged.to_string().len() < 600);
    assert_eq!(logged[0]["content"][0]["imageUrl"]["detail"], "low");
    assert_eq!(stored_bytes(&fixture, &logged[1]["content"][0]), file);
    assert_eq!(log(&fixture, &logged, &[]).unwrap(), logged);
    assert_eq!(fixture.resolve(&logged, ANTHROPIC).0, fixture.resolve(&messages, ANTHROPIC).0);
}

#[test]
fn an_item_that_cannot_be_stored_becomes_a_line() {
    let fixture = Fixture::new();
    let mut resized = fixture.store("a.pdf", &pdf(1, "", 0));
    resized["document"]["byteLength"] = json!(1);
    let foreign =
        json!({ "type": "document", "document": { "path": "../x.pdf", "byteLength": 1 } });
    let garbled = json!({ "type": "document", "document": { "data": "!!" } });
    let image = json!({ "type": "image_url", "imageUrl": { "url": "data:image/png;base64,Y" } });
    let locked = inline_pdf(&pdf(1, "locked", 0));
    let logged =
        log(&fixture, &user([&resized, &foreign, &garbled, &locked, &image]), &[]).unwrap();
    let expected = [
        "[Document unavailable: a.pdf - The file was changed",
        "[Document unavailable: x.pdf - The path is not that of a stored file]",
        "[Document unavailable: document - The data is not valid base64]",
        "[Document unavailable: document - The PDF needs a password]",
        "[Image unavailable: image - The data is not valid base64]",
    ];
    for (index, line) in expected.into_iter().enumerate() {
        assert_has(text(&logged["content"][index]), line);
    }
}

#[test]
fn a_preamble_cannot_carry_a_document() {
    let (fixture, item) = (Fixture::new(), inline_pdf(&pdf(1, "", 0)));
    let system = json!({ "role": "system", "content": [item] });
    assert_eq!(log(&fixture, &system, &[]).unwrap_err().code, Code::InvalidArgument);
    let flagged = log(&fixture, &user([&item]), &[("preamble", "true")]);
    assert_eq!(flagged.unwrap_err().code, Code::InvalidArgument);
    assert!(fixture.folder().paths().is_empty());
    assert_has(text(&fixture.resolve(&system, ANTHROPIC).0["content"][0]), "only user messages");
}

#[test]
fn references_resolve_in_a_fork() {
    let fixture = Fixture::new();
    let items = [fixture.store("a.pdf", &pdf(1, "", 0)), fixture.store("a.png", &png(9, "", 0))];
    let history = user(items.each_ref()).to_string();
    let fork = fixture.try_session("s2", ANTHROPIC).unwrap();
    let resolve =
        || pipe(&history, |input, output| messages::for_model(&fork, input, output)).unwrap();
    assert_eq!(resolve().1[0].outcome, "unavailable");
    documents::fork(&fixture.session(&[]), "s2").unwrap();
    assert_eq!(resolve(), fixture.resolve_text(&history, ANTHROPIC).unwrap());
}
