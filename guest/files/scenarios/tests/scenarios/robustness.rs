//! Damaged input and failing stores.

use crate::converter::{pdf, png};
use crate::support::*;
use satchel_io::{Code, Limits};
use satchel_model::{documents, messages};
use satchel_protocols::{ag_ui, transfer};
use satchel_uploads::testing::{ChunkedBody, Fault};
use serde_json::{Value, json};

/// One input that every reader finds something in.
fn sample(fixture: &Fixture) -> String {
    let id = fixture.upload("a.txt", b"text");
    let (url, image) = (format!("satchel:{id}"), data_url("image/png", &png(9, "", 0)));
    let response =
        json!({ "functionResponse": { "parts": [{ "type": "upload", "uploadId": id }] } });
    json!({
        "type": "MESSAGES_SNAPSHOT", "message": "é\n\u{1}", "images": [{ "url": image }],
        "files": [{ "name": "a", "url": "data:,%41" }], "n": [-1.5e3, true, null, {}, []],
        "messages": [{ "id": "1", "role": "user", "content": [{ "type": "binary", "url": url }] }],
        "parts": [inline_pdf(&pdf(1, "", 0)), response, { "type": "file", "url": image }],
    })
    .to_string()
}

fn read_with_all(fixture: &Fixture, input: &[u8]) {
    let session = fixture.session(&[("provider", "gemini"), ("limits.uploadWaitMs", "0")]);
    let originals = r#"[{"id":"1"}]"#;
    let outputs = [
        pipe(input, |input, output| messages::for_model(&session, input, output).map(drop)),
        pipe(input, |input, output| messages::ingest(&session, input, output).map(drop)),
        pipe(input, |input, output| documents::store_messages(&session, input, output)),
        pipe(input, |input, output| ag_ui::inline_run(&session, input, output).map(drop)),
        pipe(input, |input, output| ag_ui::restore_event(originals, input, output)),
    ];
    if serde_json::from_slice::<Value>(input).is_ok() {
        assert!(outputs[0].is_ok());
        outputs.iter().flatten().for_each(|(output, ())| drop(parse(output)));
    }
    pipe(input, |input, _| transfer::begin_turn(&session, input)).ok();
    let stream = [b"data: ", input, b"\n\n"].concat();
    let (events, limits) = (ChunkedBody::new(&stream, 97), Limits::default());
    ag_ui::restore_stream(originals, &events, &limits, &mut Writes::default()).unwrap();
}

#[test]
fn cut_and_mutated_input_never_panics_and_sound_json_stays_sound() {
    const BYTES: &[u8] = b"\"\\{}[],:%#=u0 \n\r\xff";
    let fixture = Fixture::new();
    let sample = sample(&fixture).into_bytes();
    let mut seed = 1usize;
    for at in 0..sample.len() {
        seed = seed.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        let mut mutated = sample.clone();
        mutated[at] = BYTES[(seed >> 16) % BYTES.len()];
        read_with_all(&fixture, &mutated);
        read_with_all(&fixture, &sample[..at]);
    }
}

#[test]
fn deep_nesting_is_copied_or_refused() {
    let fixture = Fixture::new();
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(fixture.resolve_text(&nested(4000), ANTHROPIC).unwrap().0, nested(4000));
    assert_has(
        &fixture.resolve_text(&nested(100_000), ANTHROPIC).unwrap_err().message,
        "too deeply",
    );
}

#[test]
fn a_failing_store_fails_the_call_and_never_costs_a_file() {
    for call in 0.. {
        let fixture = Fixture::new();
        let items =
            [inline_pdf(&pdf(1, "damaged", 0)), fixture.upload_item("a.png", &png(3000, "", 0))];
        let history = user(items.each_ref()).to_string();
        let last = fixture.host.faults.calls() + call;
        fixture.host.faults.plan(call, Fault::Refuse);
        match fixture.resolve_text(&history, ANTHROPIC) {
            Ok((_, reports)) => {
                assert!(reports.iter().all(|file| file.outcome == "file"), "{call}")
            }
            Err(error) => assert_eq!(error.code, Code::Storage),
        }
        if fixture.host.faults.calls() < last {
            return assert!(call > 20);
        }
    }
}
