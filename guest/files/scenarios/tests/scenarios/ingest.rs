use crate::converter::pdf;
use crate::support::*;
use satchel_model::messages;
use serde_json::{Value, json};

fn ingest(fixture: &Fixture, messages: &Value) -> (Value, Vec<String>) {
    let session = fixture.session(&[]);
    let ingested =
        pipe(messages.to_string(), |input, output| messages::ingest(&session, input, output));
    let (output, ids) = ingested.unwrap();
    (parse(&output), ids)
}

fn message(url: &str) -> Value {
    let file =
        json!({ "type": "file", "mediaType": "application/pdf", "filename": "a.pdf", "url": url });
    json!({ "id": "m1", "role": "user", "parts": [file, { "type": "text", "text": "data:,x" }] })
}

#[test]
fn an_inline_file_is_stored_once_and_resolves_later() {
    let (fixture, file) = (Fixture::new(), pdf(1, "", 1_500_000));
    let messages = json!([message(&data_url("application/pdf", &file))]);
    let (stored, ids) = ingest(&fixture, &messages);
    let url = format!("satchel:{}", ids[0]);
    assert_eq!(stored, json!([message(&url)]));
    assert_eq!(ingest(&fixture, &messages), (stored.clone(), ids.clone()));
    assert_eq!(ingest(&fixture, &stored), (stored, ids.clone()));
    assert_eq!(fixture.uploads().list(&[]).unwrap().uploads.len(), 1);
    let upload = fixture.uploads().process(&ids[0]).unwrap();
    assert_eq!(upload.used_in_message_id.as_deref(), Some("m1"));
    let part = json!({ "type": "file", "mediaType": "application/pdf", "data": url });
    assert!(fixture.part(&part, &[("format", "ai-sdk")])["data"] == base64(&file));
}

#[test]
fn an_upload_from_the_client_is_marked_as_used() {
    let fixture = Fixture::new();
    let id = fixture.upload("a.txt", b"x");
    assert_eq!(ingest(&fixture, &message(&format!("satchel:{id}"))).1, [&*id]);
    assert_eq!(fixture.uploads().get(&id).unwrap().used_in_message_id.as_deref(), Some("m1"));
    for url in ["satchel:gone", "satchel:../x", "https://example.com/a.pdf"] {
        assert_eq!(ingest(&fixture, &message(url)), (message(url), vec![]));
    }
}

#[test]
fn a_file_that_is_refused_becomes_a_line() {
    let fixture = Fixture::new();
    fixture.host.set("allowedTypes", "image/*");
    for url in ["data:;base64,Y", &data_url("application/pdf", &pdf(1, "", 0))] {
        let (stored, ids) = ingest(&fixture, &message(url));
        assert_has(text(&stored["parts"][0]), "[Document unavailable: a.pdf - ");
        assert!(ids.is_empty());
    }
}

#[test]
fn a_part_gets_the_name_under_which_its_file_is_stored() {
    let fixture = Fixture::new();
    let parts = json!([
        { "type": "file", "url": "data:,a", "mediaType": "text/plain" },
        { "type": "file", "url": "data:,a", "filename": "../a:b.txt" },
    ]);
    let (stored, _) = ingest(&fixture, &json!({ "parts": parts }));
    assert_eq!(stored["parts"][0]["filename"], "file.txt");
    assert_eq!(stored["parts"][1]["filename"], "a_b.txt");
}
