//! `pages` on an upload bounds all that a model can get of it.

use crate::converter::pdf;
use crate::support::*;
use satchel_uploads::testing::properties;
use serde_json::{Value, json};

/// Its preprocessor ignores `pages`, as a host's may.
fn bounded() -> (Fixture, String) {
    let fixture = Fixture::new();
    let id = fixture.queue_with("a.pdf", &pdf(9, "", 0), &[("pages", "2-3")]).upload_id;
    fixture.uploads().process(&id).unwrap();
    (fixture, id)
}

fn cut(count: u32, pages: &str) -> Vec<u8> {
    pdf(count, &format!("cut={pages}"), 0)
}

fn sent(fixture: &Fixture, item: &Value) -> Value {
    fixture.part(item, ANTHROPIC)["source"]["data"].take()
}

#[test]
fn a_request_holds_only_those_pages() {
    let (fixture, id) = bounded();
    let item = |pages: Value| json!({ "type": "upload", "uploadId": id, "pages": pages });
    assert_eq!(sent(&fixture, &item(Value::Null)), base64(&cut(2, "2-3")));
    assert_eq!(sent(&fixture, &item(json!("3-"))), base64(&cut(1, "3")));
    assert_has(text(&fixture.part(&item(json!("5")), ANTHROPIC)), "attached only pages 2-3");
    let words = fixture.part(&item(Value::Null), &[("provider", "text-only")]);
    assert_eq!(text(&words).matches("Text of page").count(), 2);
    assert_has(text(&words), "pages 2-3 of 9");
    let card = fixture
        .part(&item(Value::Null), &[("provider", "text-only"), ("limits.requestTextBytes", "9")]);
    assert_has(text(&card), "It starts:\n<!-- page 2 -->");
    assert!(!text(&card).contains("page 4"));
}

#[test]
fn no_tool_gets_past_them() {
    let (fixture, id) = bounded();
    let call = |name, input| fixture.call(name, input, ANTHROPIC);
    let view =
        |upload: &str, pages| call("view_pages", json!({ "upload": upload, "pages": pages }));
    assert!(view(&id, "1").is_error);
    assert_eq!(sent(&fixture, &parse(&view(&id, "1-2").content)[1]), base64(&cut(1, "2")));
    assert_eq!(
        call("read_upload", json!({ "upload": id })).text.matches("Text of page").count(),
        2
    );
    assert!(
        !call("read_upload", json!({ "upload": id, "file": "content.md" })).text.contains("page 4")
    );
    let search = call("search_upload", json!({ "upload": id, "query": "page 7" }));
    assert_has(&search.text, "Pages 1,4-9 of 9 were never read.");

    call("place_upload", json!({ "upload": id }));
    assert_eq!(fixture.folder().bytes("files/a.pdf").unwrap(), cut(2, "2-3"));
    let snapshot =
        call("send_file", json!({ "path": format!("uploads/{id}/a.pdf") })).sent.unwrap();
    assert!(view(&snapshot.upload_id, "1").is_error);
    fixture.uploads().purge(&id).unwrap();
    assert_eq!(fixture.folder().paths(), [""; 0]);
}

#[test]
fn a_failed_upload_keeps_them_when_it_is_tried_again() {
    let fixture = Fixture::new();
    let id = fixture.queue_with("a.pdf", &pdf(9, "locked", 0), &[("pages", "2")]).upload_id;
    fixture.uploads().process(&id).unwrap();
    assert!(fixture.call("place_upload", json!({ "upload": id }), &[]).is_error);
    let again = fixture.uploads().reprocess(&id, &properties(&[("password", "p")])).unwrap();
    assert_eq!(again.chosen_pages, Some("2".parse().unwrap()));
}
