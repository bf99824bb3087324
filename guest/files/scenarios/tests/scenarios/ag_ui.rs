//! AG-UI's and OpenBot's contracts, row by row.

use crate::converter::{pdf, png};
use crate::support::*;
use satchel_io::{Code, Limits, Result};
use satchel_protocols::ag_ui::{self, InlinedRun};
use satchel_uploads::testing::ChunkedBody;
use serde_json::{Value, json};

fn reference(id: &str) -> Value {
    json!({ "type": "document", "source": { "type": "url", "value": format!("/api/attachments/{id}") },
        "metadata": { "attachmentId": id, "filename": "shown" } })
}

fn message(id: &str, parts: &[&Value]) -> Value {
    json!({ "id": id, "role": "user", "content": parts })
}

fn run(fixture: &Fixture, messages: Value, options: Options) -> Result<(Value, InlinedRun)> {
    let input = json!({ "threadId": "t", "runId": "r", "messages": messages });
    let session = fixture.session(options);
    let (output, run) =
        pipe(input.to_string(), |input, output| ag_ui::inline_run(&session, input, output))?;
    Ok((parse(&output)["messages"].take(), run))
}

fn inline(fixture: &Fixture, part: &Value) -> Value {
    run(fixture, json!([message("m", &[part])]), &[]).unwrap().0[0]["content"][0].take()
}

fn inline_file(name: &str, bytes: &[u8]) -> Value {
    let fixture = Fixture::new();
    inline(&fixture, &reference(&fixture.upload(name, bytes)))
}

fn restore_stream(originals: &str, stream: &str, chunk_bytes: usize) -> Writes {
    let (events, mut output) =
        (ChunkedBody::new(stream.as_bytes(), chunk_bytes), Writes::default());
    ag_ui::restore_stream(originals, &events, &Limits::default(), &mut output).unwrap();
    output
}

#[test]
fn an_image_is_the_same_part_with_its_bytes_whatever_type_the_part_claims() {
    let (fixture, image) = (Fixture::new(), png(4000, "photo", 0));
    let mut part = reference(&fixture.upload("a.png", &image));
    let inlined = inline(&fixture, &part);
    part["type"] = json!("image");
    part["source"] = json!({ "type": "data", "value": base64(&image), "mimeType": "image/png" });
    assert_eq!(inlined, part);
}

#[test]
fn an_image_over_eight_mebibytes_goes_as_its_model_sized_copy() {
    let part = inline_file("a.png", &png(4000, "photo", (8 << 20) + 1));
    assert_eq!(part["source"]["value"], base64(&png(1500, "model-sized", 0)));
}

#[test]
fn a_pdf_goes_as_bytes_in_the_shape_that_it_came_in() {
    let (fixture, file) = (Fixture::new(), pdf(1, "", 0));
    let id = fixture.upload("a.pdf", &file);
    let source = json!({ "type": "data", "value": base64(&file), "mimeType": "application/pdf" });
    assert_eq!(inline(&fixture, &reference(&id))["source"], source);
    for url in
        [format!("satchel:{id}"), format!("https://app/x/sessions/s1/uploads/{id}/a.pdf?t=1")]
    {
        let legacy = json!({ "type": "binary", "mimeType": "x/y", "url": url, "filename": "f" });
        let expected = json!({ "type": "binary", "mimeType": "application/pdf", "data": base64(&file), "filename": "f" });
        assert_eq!(inline(&fixture, &legacy), expected);
    }
}

#[test]
fn text_goes_as_it_is_and_other_files_as_their_markdown() {
    for name in ["a.txt", "a.md", "a.csv", "a.json"] {
        let expected = format!("Attached file \"{name}\":\n\n[\"é\", 1]");
        assert_eq!(
            inline_file(name, "[\"é\", 1]".as_bytes()),
            json!({ "type": "text", "text": expected })
        );
    }
    assert_has(text(&inline_file("a.html", b"<html><p>x")), "\"a.html\":\n\nConverted:");
    assert_has(text(&inline_file("a.txt", b"caf\xe9 au lait")), "Converted:");
}

#[test]
fn long_text_is_cut_outside_a_surrogate_pair() {
    let kept = "я".repeat(119_999);
    let expected = format!(
        "Attached file \"a.txt\":\n\n{kept}\n\n[attachment truncated at 119999 characters]"
    );
    assert!(text(&inline_file("a.txt", format!("{kept}😀").as_bytes())) == expected);
    assert!(text(&inline_file("a.txt", format!("{kept}x").as_bytes())).ends_with("яx"));
}

#[test]
fn a_file_without_text_is_named() {
    let note = "[attachment \"shown\" is a application/octet-stream file, which cannot be put in front of the model]";
    assert_eq!(text(&inline_file("a", &[0, 1, 0xff])), note);
    let failed = inline_file("a.pdf", &pdf(1, "locked", 0));
    assert_has(text(&failed), "could not be read: Processing it failed: The PDF needs a password]");
}

#[test]
fn a_missing_file_is_a_note_in_history_and_fails_the_message_being_asked() {
    let (fixture, mut gone) = (Fixture::new(), reference("gone"));
    let error = run(&fixture, json!([message("1", &[&gone])]), &[]).unwrap_err();
    assert_eq!((error.code, error.message.contains("\"shown\"")), (Code::NotFound, true));
    gone["metadata"].take();
    let (messages, _) =
        run(&fixture, json!([message("1", &[&gone]), message("2", &[])]), &[]).unwrap();
    assert_eq!(text(&messages[0]["content"][0]), "[attachment \"gone\" is no longer available]");
}

#[test]
fn the_budget_is_charged_per_part_and_ends_at_the_first_file_that_does_not_fit() {
    let fixture = Fixture::new();
    let [small, large] =
        [50, 400].map(|size| reference(&fixture.upload("a.png", &png(9, "", size))));
    let options = [("limits.requestBudgetBytes", "1000")];
    let thread =
        json!([message("1", &[&small]), message("2", &[&large]), message("3", &[&large, &large])]);
    let (messages, inlined) = run(&fixture, thread, &options).unwrap();
    let outcomes: Vec<_> = inlined.files.iter().map(|file| file.outcome).collect();
    assert_eq!(outcomes, ["omitted", "omitted", "file", "file"]);
    let note = "[attachment \"shown\" from an earlier message was not included in this turn]";
    assert_eq!(text(&messages[0]["content"][0]), note);
    let error = run(&fixture, json!([message("1", &[&large; 3])]), &options).unwrap_err();
    assert_eq!((error.code, error.message.contains("\"shown\"")), (Code::TooLarge, true));
}

#[test]
fn only_the_url_makes_a_reference() {
    let fixture = Fixture::new();
    let parts = json!([
        { "type": "text", "text": "/api/attachments/x" },
        { "type": "image", "source": { "type": "url", "value": "https://example.com/a.png" } },
        { "type": "image", "source": { "type": "url", "value": "/sessions/s2/uploads/x/a.png" } },
        { "type": "image", "source": { "type": "data", "value": "YQ==", "mimeType": "image/png" } },
        { "type": "document", "source": { "type": "file", "value": "/api/attachments/x" } },
        { "type": "binary", "mimeType": "x/y", "id": "x" },
        { "type": "binary", "mimeType": "x/y", "data": "YQ==", "url": "/api/attachments/x" },
    ]);
    let thread = json!([{ "id": "1", "role": "user", "content": parts }, { "role": "user", "content": "Hi" }]);
    let (messages, inlined) = run(&fixture, thread.clone(), &[]).unwrap();
    assert_eq!((messages, &*inlined.originals), (thread, "[]"));
    let moved =
        run(&fixture, json!([message("1", &[&reference("x")])]), &[("urlPrefix", "/files/")]);
    assert!(moved.unwrap().1.files.is_empty());
}

#[test]
fn a_snapshot_gets_back_every_message_that_carried_a_file() {
    let fixture = Fixture::new();
    let part = reference(&fixture.upload("a.pdf", &pdf(1, "", 0)));
    let tool = json!({ "id": "3", "role": "tool", "toolCallId": "c", "content": [part] });
    let mut thread =
        json!([message("1", &[&part]), message("2", &[]), tool, message("4", &[&part])]);
    let (mut echoed, inlined) = run(&fixture, thread.clone(), &[]).unwrap();
    assert_eq!(inlined.files.len(), 3);
    (echoed[1]["name"], thread[1]["name"]) = (json!("edited"), json!("edited"));
    let restore = |kind: &str, messages: &Value| {
        let event = json!({ "messages": messages, "type": kind, "timestamp": 1 }).to_string();
        let restored =
            pipe(event, |event, output| ag_ui::restore_event(&inlined.originals, event, output));
        parse(&restored.unwrap().0)["messages"].take()
    };
    assert_eq!(restore("MESSAGES_SNAPSHOT", &echoed), thread);
    assert_eq!(restore("CUSTOM", &echoed), thread);
    let held = run(&fixture, thread, &[("limits.maxHeldBytes", "100")]);
    assert_eq!(held.unwrap_err().code, Code::TooLarge);
}

#[test]
fn a_stream_is_restored_whatever_its_line_ends_and_chunks() {
    let originals = "[{\"id\":\"1\",\n\"content\":\"kept\"}]";
    let restored = "id: 7\ndata: {\"type\":\"MESSAGES_SNAPSHOT\",\"messages\":[{\"id\":\"1\",\"content\":\"kept\"}]}\n\n";
    for end in ["\n", "\r\n", "\r"] {
        let before =
            ": ping\n\ndata: {\"delta\":\"MESSAGES_SNAPSHOT\"}\n\ndata: MESSAGES_SNAPSHOT\n\n";
        let snapshot = "data: {\"type\":\"MESSAGES_SNAPSHOT\",\nid: 7\ndata:\"messages\":[{\"id\":\"1\"}]}\n\n";
        let [before, snapshot, after] =
            [before, snapshot, "data: {}\n\ndata: cut"].map(|text| text.replace('\n', end));
        let stray = if end == "\r\n" { "\n" } else { "" };
        for chunk_bytes in [1, 2, 7, 1000] {
            let output =
                restore_stream(originals, &format!("{before}{snapshot}{after}"), chunk_bytes);
            assert_eq!(output.text(), format!("{before}{restored}{stray}{after}"));
        }
    }
}

#[test]
fn a_large_snapshot_is_restored_from_long_and_short_lines() {
    let long = json!({ "id": "2", "content": "x".repeat(700_000) });
    let others: Vec<_> = (3..20_000).map(|id| json!({ "id": id.to_string() })).collect();
    let snapshot = |first: Value| {
        let messages = [&[long.clone(), first], &others[..]].concat();
        json!({ "type": "MESSAGES_SNAPSHOT", "messages": messages })
    };
    let echoed = format!("{:#}", snapshot(json!({ "id": "1" }))).replace('\n', "\r\ndata: ");
    let original = json!({ "id": "1", "content": "kept" });
    let output = restore_stream(&format!("[{original}]"), &format!("data: {echoed}\n\n"), 9999);
    assert!(parse(output.text().strip_prefix("data: ").unwrap()) == snapshot(original));
}

#[test]
fn each_event_is_written_once_it_is_whole_and_none_grows_without_end() {
    assert_eq!(
        restore_stream("[]", "data: 1\n\ndata: 2\n\n", 100).0,
        [b"data: 1\n\n", b"data: 2\n\n"]
    );
    let mut limits = Limits::default();
    limits.messages.max_event_bytes = 100;
    let endless = ChunkedBody::new(&[b'x'; 101], 10);
    let error = ag_ui::restore_stream("[]", &endless, &limits, &mut Writes::default()).unwrap_err();
    assert_eq!(error.code, Code::TooLarge);
}

#[test]
fn contents_give_way_to_references_in_any_event_and_any_wrapping() {
    let (fixture, file) = (Fixture::new(), pdf(1, &"secret words ".repeat(20), 0));
    let ids = [fixture.upload("a.pdf", &file), fixture.upload("a.txt", b"secret words")];
    let parts = ids.each_ref().map(|id| reference(id));
    let (sent, inlined) = run(&fixture, json!([message("1", &parts.each_ref())]), &[]).unwrap();
    let restore = |event: &Value| {
        let restored = pipe(event.to_string(), |event, output| {
            ag_ui::restore_event(&inlined.originals, event, output)
        });
        parse(&restored.unwrap().0)
    };
    let words = text(&sent[0]["content"][1]);
    let raw = json!({ "type": "RAW", "event": {
        "by id": { "type": "human", "id": "1", "content": "all of it", "kept": true },
        "wrapped": [data_url("application/pdf", &file), format!("Summarise: {words} Thanks.")],
    } });
    let expected = json!({
        "by id": { "type": "human", "id": "1", "content": parts, "kept": true },
        "wrapped": ids.map(|id| format!("satchel:{id}")),
    });
    assert_eq!(restore(&raw)["event"], expected);
    let patch = json!([{ "op": "add", "path": "/messages/0/base64", "value": base64(&file) }]);
    let delta = restore(&json!({ "type": "STATE_DELTA", "delta": patch }));
    assert_eq!(delta["delta"][0]["value"], expected["wrapped"][0]);

    let other_file = base64(&pdf(1, &"public words ".repeat(30), 0));
    for unrelated in [
        json!({ "type": "STATE_SNAPSHOT", "snapshot": { "todo": { "id": "1", "content": "Shop" }, "made": other_file } }),
        json!({ "type": "TEXT_MESSAGE_CONTENT", "delta": words }),
        json!({ "type": "MESSAGES_SNAPSHOT", "messages": [{ "id": "2", "role": "assistant", "content": words }] }),
    ] {
        assert_eq!(restore(&unrelated), unrelated);
    }
    let started = json!({ "type": "RUN_STARTED", "input": { "messages": sent } });
    let streamed = restore_stream(&inlined.originals, &format!("data: {started}\n\n"), 50).text();
    assert_eq!(parse(&streamed["data: ".len()..])["input"]["messages"][0]["content"], json!(parts));
}

#[test]
fn contents_that_a_client_holds_in_its_state_are_not_sent_after_a_purge() {
    let (fixture, gone) = (Fixture::new(), reference("gone"));
    let state = json!({ "messages": [{ "type": "human", "id": "1", "content": "secret" }] });
    let input = json!({ "state": state, "messages": [message("1", &[&gone]), message("2", &[])] });
    let session = fixture.session(&[]);
    let (sent, _) =
        pipe(input.to_string(), |input, output| ag_ui::inline_run(&session, input, output))
            .unwrap();
    assert_eq!(parse(&sent)["state"]["messages"][0]["content"], json!([gone]));
}

#[test]
fn a_file_past_the_token_budget_does_not_fail_the_run() {
    assert_has(
        text(&inline_file("a.pdf", &pdf(2000, "", 0))),
        "(as text: over the request budget of 100000 tokens)",
    );
    assert_has(text(&inline_file("a.txt", "龘".repeat(100_000).as_bytes())), "It starts:");
}
