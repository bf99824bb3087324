//! smooth-operator's contract, row by row.

use crate::converter::png;
use crate::support::*;
use satchel_io::{Code, Folder, Result, memory::MemorySource};
use satchel_protocols::transfer::{self, Dropped, Turn};
use serde_json::{Value, json};

const RESPONSE: &str =
    r#"{"type":"eventual_response", "data":{"data":{"messageId":"m","response":1.0} }}"#;
const LINK: &str = "https://example.com/a.png";

fn try_begin(fixture: &Fixture, frame: Value, options: Options) -> Result<Turn> {
    transfer::begin_turn(&fixture.session(options), &MemorySource::new(frame.to_string()))
}

fn begin(fixture: &Fixture, images: Value, files: Value) -> Turn {
    let frame =
        json!({ "action": "send_message", "message": "Hi", "images": images, "files": files });
    try_begin(fixture, frame, &[]).unwrap()
}

fn fields(dropped: &[Dropped]) -> Vec<&str> {
    dropped.iter().map(|dropped| &*dropped.field).collect()
}

fn finish(fixture: &Fixture, response: &str, slot: Option<&str>) -> (String, Vec<Dropped>) {
    pipe("", |_, output| transfer::finish_turn(&fixture.session(&[]), response, slot, output))
        .unwrap()
}

fn send(fixture: &Fixture, path: &str, slot: Option<&str>) -> String {
    let options = [("delivery", "directive"), ("directive", slot.unwrap_or("null"))];
    fixture.call("send_file", json!({ "path": path }), &options).directive.unwrap()
}

#[test]
fn a_text_only_turn_is_untouched() {
    let fixture = Fixture::new();
    let turn = try_begin(&fixture, json!({ "message": "Hi \"é\"\n" }), &[]).unwrap();
    assert_eq!(turn.message, r#"{"role":"user","content":"Hi \"é\"\n"}"#);
    assert_eq!(fixture.resolve_text(&turn.message, ANTHROPIC).unwrap().0, turn.message);
    assert_eq!(finish(&fixture, RESPONSE, None).0, RESPONSE);
    assert_eq!(finish(&fixture, RESPONSE, Some("null")).0, RESPONSE);
    assert!(turn.dropped.is_empty() && fixture.folder().paths().is_empty());
}

#[test]
fn an_attachment_cannot_travel_alone() {
    let fixture = Fixture::new();
    for message in [Value::Null, json!(""), json!(" \n"), json!(7)] {
        let frame = json!({ "message": message, "files": [{ "name": "a", "url": "data:,a" }] });
        assert_eq!(try_begin(&fixture, frame, &[]).unwrap_err().code, Code::InvalidArgument);
    }
    assert!(fixture.folder().paths().is_empty());
}

#[test]
fn images_follow_the_text_and_files_never_reach_the_model() {
    let (fixture, url) = (Fixture::new(), data_url("image/png", &png(9, "", 0)));
    let images = json!([{ "url": url, "detail": "high" }, { "url": LINK }]);
    let turn = begin(&fixture, images, json!([{ "name": "a.txt", "url": "data:,secret" }]));
    assert_eq!(turn.text, "Hi");
    assert!(!turn.message.contains("base64"));
    let expected = json!({ "role": "user", "content": [
        { "type": "text", "text": "Hi" },
        { "type": "image_url", "image_url": { "url": url, "detail": "high" } },
        { "type": "image_url", "image_url": { "url": LINK } },
    ] });
    let (sent, _) = fixture.resolve(&parse(&turn.message), &[("provider", "openai-chat")]);
    assert_eq!(unlabelled(&sent["content"]), expected["content"]);
}

#[test]
fn a_field_that_is_null_or_no_array_is_empty() {
    let fixture = Fixture::new();
    assert!(begin(&fixture, Value::Null, json!([])).dropped.is_empty());
    let turn = begin(&fixture, json!("x"), json!([{ "name": "a", "url": LINK }]));
    assert_eq!((fields(&turn.dropped), turn.files.len()), (vec!["images"], 1));
    let turn = begin(&fixture, json!([{ "url": LINK }]), json!({ "name": "a", "url": LINK }));
    assert_eq!((fields(&turn.dropped), turn.images.len()), (vec!["files"], 1));
}

#[test]
fn a_malformed_entry_is_dropped_alone() {
    let (fixture, good) = (Fixture::new(), json!({ "name": "a", "url": LINK, "unknown": 1 }));
    let urls = json!([null, 7, "", "ftp://x/a", "file://.images/a.png", "satchel:x", "data:x"]);
    let with_url = urls.as_array().unwrap().iter().map(|url| json!({ "name": "a", "url": url }));
    for bad in
        [json!(7), json!("x"), Value::Null, json!({ "name": "a" })].into_iter().chain(with_url)
    {
        let turn = begin(&fixture, json!([good, bad, good]), json!([bad, good]));
        assert_eq!(fields(&turn.dropped), ["images[1]", "files[0]"], "{bad}");
        assert_eq!((turn.images.len(), turn.files.len()), (2, 1));
    }
    for name in [Value::Null, json!(7), json!(""), json!(" ")] {
        let files = json!([{ "name": name, "url": LINK }, good, { "url": LINK }]);
        assert_eq!(fields(&begin(&fixture, Value::Null, files).dropped), ["files[0]", "files[2]"]);
    }
    let turn = begin(&fixture, json!([{ "url": "data:image/png,text" }]), Value::Null);
    assert_eq!(turn.dropped[0].reason, "Its data is not an image.");
    assert!(fixture.folder().paths().is_empty());
}

#[test]
fn a_bad_detail_or_type_costs_only_that_key() {
    let images = json!([{ "url": LINK, "detail": "ultra" }, { "url": LINK, "detail": 7 }]);
    let turn = begin(&Fixture::new(), images, json!([{ "name": "a", "url": LINK, "mimeType": 7 }]));
    assert_eq!(
        fields(&turn.dropped),
        ["images[0].detail", "images[1].detail", "files[0].mimeType"]
    );
    assert!(turn.images.len() == 2 && turn.images.iter().all(|image| image.detail.is_none()));
    assert_eq!((turn.files[0].url.as_deref(), &turn.files[0].path), (Some(LINK), &None));
}

#[test]
fn files_land_under_safe_names_that_overwrite_nothing() {
    let fixture = Fixture::new();
    fixture.overwrite("files/a.txt", b"the agent's");
    let names = ["A.txt", "../../a.txt", "CON", "..", &"n".repeat(300)];
    let files =
        names.map(|name| json!({ "name": name, "mimeType": "text/csv", "url": "data:,new" }));
    let turn = begin(&fixture, Value::Null, json!(files));
    let paths: Vec<_> = turn.files.iter().map(|file| file.path.as_deref().unwrap()).collect();
    assert_eq!(paths[..4], ["files/A-2.txt", "files/a-3.txt", "files/_CON", "files/file"]);
    assert!(
        paths.iter().all(|path| fixture.folder().text(path).unwrap() == "new" && path.len() < 255)
    );
    assert_eq!(
        (turn.files[0].size, turn.files[0].mime_type.as_deref()),
        (Some(3), Some("text/csv"))
    );
    assert_eq!(fixture.folder().text("files/a.txt").unwrap(), "the agent's");
}

#[test]
fn limits_drop_entries_and_refuse_only_an_oversized_text() {
    let (fixture, file) = (Fixture::new(), json!({ "name": "a", "url": "data:,abc" }));
    let frame = json!({ "message": "Hello", "files": [file, file, file] });
    let begin = |limit| try_begin(&fixture, frame.clone(), &[(limit, "2")]);
    assert_eq!(begin("limits.maxFileBytes").unwrap().dropped.len(), 3);
    assert_eq!(fields(&begin("limits.maxReferences").unwrap().dropped), ["files[2]"]);
    assert_eq!(begin("limits.maxHeldBytes").unwrap_err().code, Code::TooLarge);
}

#[test]
fn any_directive_lands_in_the_response_unread() {
    let (fixture, slot) = (Fixture::new(), r#"{"type":"navigate","files":[{"url":"satchel:x"}]}"#);
    let expected = RESPONSE.replace("1.0", &format!("1.0,\"directive\":{slot}"));
    assert_eq!(finish(&fixture, RESPONSE, Some(slot)).0, expected);
    for data in ["{}", r#"{"directive":null}"#] {
        let (output, _) = finish(&fixture, &format!(r#"{{"data":{{"data":{data}}}}}"#), Some("{}"));
        assert_eq!(output, r#"{"data":{"data":{"directive":{}}}}"#);
    }
}

#[test]
fn two_sends_deliver_both_files_as_they_were() {
    let fixture = Fixture::new();
    fixture.overwrite("out/a.txt", b"first");
    let slot = send(&fixture, "out/a.txt", Some(r#"{"type":"navigate"}"#));
    fixture.overwrite("out/a.txt", b"second");
    let slot = send(&fixture, "out/a.txt", Some(&slot));
    fixture.folder().remove("out").unwrap();
    let file = |bytes| json!({ "name": "a.txt", "mimeType": "text/plain", "url": data_url("text/plain", bytes) });
    let (output, dropped) = finish(&fixture, RESPONSE, Some(&slot));
    let expected = json!({ "type": "send_file", "files": [file(b"first"), file(b"second")] });
    assert_eq!((&parse(&output)["data"]["data"]["directive"], dropped), (&expected, vec![]));

    let first = parse(&slot)["files"][0]["url"].as_str().unwrap().replace("satchel:", "");
    fixture.overwrite(&format!("uploads/{first}/a.txt"), b"wrong");
    let (output, dropped) = finish(&fixture, RESPONSE, Some(&slot));
    assert_eq!(parse(&output)["data"]["data"]["directive"]["files"], json!([file(b"second")]));
    assert_eq!(fields(&dropped), ["files[0]"]);
}

#[test]
fn a_directive_holds_only_what_fits_a_frame() {
    let fixture = Fixture::new();
    fixture.overwrite("a.txt", b"sixsix");
    let slot = send(&fixture, "a.txt", None);
    let options =
        [("delivery", "directive"), ("directive", &slot), ("limits.maxDirectiveBytes", "10")];
    let answer = fixture.call("send_file", json!({ "path": "a.txt" }), &options);
    assert!(answer.is_error && answer.directive.is_none());
    assert_has(&answer.text, "only 4 more");
}
