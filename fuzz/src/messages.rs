//! `data:` URLs, and the streaming reader of message histories.

use crate::uploads::{SESSION, add, host};
use satchel_io::memory::MemorySource;
use satchel_io::{Limits, Result, Sink};
use satchel_library::Session;
use satchel_model::{documents, messages};
use satchel_protocols::{ag_ui, transfer};
use satchel_uploads::testing::{ChunkedBody, properties};
use serde_json::{Value, json};

const PROVIDERS: [&str; 6] =
    ["anthropic", "openrouter", "openai-chat", "openai-responses", "gemini", "bedrock"];
const ORIGINALS: &str = r#"[{"id":"1"}]"#;

/// The URL lands as a file or is dropped, and the turn goes on.
pub fn land_url(url: &[u8]) {
    let host = host();
    let session = Session::new(host.host(), SESSION, &[]).unwrap();
    let url = String::from_utf8_lossy(url);
    let frame = json!({ "message": "m", "files": [{ "name": "f", "url": url }], "images": [{ "url": url }] });
    let turn = transfer::begin_turn(&session, &MemorySource::new(frame.to_string())).unwrap();
    assert!(turn.files.len() + turn.dropped.len() > 0);
}

pub fn urls() -> Vec<String> {
    let urls = [
        "data:,a%20b#c",
        "DATA:x/y; base64 ,Y Q%3D%3D",
        " da\tta:x/y;a=\"1,2\";charset=utf-8,é😀\n",
        "data:image/png;base64,iVBORw0KGgo=",
        "https://example.com/a.pdf",
        "satchel:u?pages=1-2",
    ];
    urls.map(String::from).into()
}

/// Sound JSON stays sound.
pub fn read_history(history: &[u8]) {
    let host = host();
    if memchr::memmem::find(history, b"upload").is_some() {
        add(&host);
    }
    let options = properties(&[("provider", PROVIDERS[history.len() % PROVIDERS.len()])]);
    let session = &Session::new(host.host(), SESSION, &options).unwrap();
    let (input, is_sound) = (&MemorySource::new(history), is_json(history));
    let check = |copy: &dyn Fn(&mut dyn Sink) -> bool| {
        let mut output = Output::default();
        assert!(!(copy(&mut output) && is_sound) || is_json(&output.0));
    };
    check(&|output| messages::for_model(session, input, output).is_ok());
    check(&|output| messages::ingest(session, input, output).is_ok());
    check(&|output| documents::store_messages(session, input, output).is_ok());
    check(&|output| ag_ui::inline_run(session, input, output).is_ok());
    check(&|output| ag_ui::restore_event(ORIGINALS, input, output).is_ok());
    transfer::begin_turn(session, input).ok();
    let stream = [b"data: ", history, b"\n\n"].concat();
    let events = ChunkedBody::new(&stream, 97);
    ag_ui::restore_stream(ORIGINALS, &events, &Limits::default(), &mut Output::default()).unwrap();
}

pub fn histories() -> Vec<String> {
    let (id, image) = (add(&host()), "data:image/png;base64,iVBORw0KGgo=");
    let parts = [
        json!({ "type": "upload", "uploadId": id, "pages": "1-2" }),
        json!({ "type": "binary", "url": format!("satchel:{id}") }),
        json!({ "type": "file", "url": image, "filename": "é\n\u{1}", "n": [-1.5e3, true, null] }),
        json!({ "type": "document", "document": { "mediaType": "application/pdf", "data": "JVBERi0x" } }),
    ];
    let around = |part: Value| {
        let message = json!({ "id": "1", "role": "user", "content": [part] });
        [
            json!([{ "role": "user", "parts": [part, { "functionResponse": { "parts": [part] } }] }]),
            json!([{ "role": "tool", "content": [{ "type": "tool_result", "content": [part] }] }]),
            json!({ "type": "MESSAGES_SNAPSHOT", "messages": [message] }),
            json!({ "message": "m", "files": [part], "images": [part] }),
            json!([message]),
        ]
    };
    parts.into_iter().flat_map(around).map(|history| history.to_string()).collect()
}

fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_slice::<Value>(bytes).is_ok()
}

#[derive(Default)]
struct Output(Vec<u8>);

impl Sink for Output {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
