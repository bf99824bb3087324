//! Documents, providers, transfer, AG-UI and tools, under wasmtime with the real converter.

use satchel::{Code, Delivery, FileInfo, Format, Options, Provider, Satchel, Session};
use satchel::{Upload, UploadSource};
use serde_json::{Value, json};
use std::io::{Cursor, Seek};
use std::process::Command;

/// A page for each text, and a stream of `padding` bytes that no page uses.
fn pdf(texts: &[&str], padding: usize) -> Vec<u8> {
    let stream = |data: &str| format!("<< /Length {} >>\nstream\n{data}\nendstream", data.len());
    let kids: String = (0..texts.len()).map(|page| format!("{} 0 R ", 5 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 600 800] >>", texts.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".into(),
        stream(&"x".repeat(padding)),
    ];
    for text in texts {
        let (contents, font) = (objects.len() + 2, "<< /Font << /F 3 0 R >> >>");
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Resources {font} /Contents {contents} 0 R >>"
        ));
        objects.push(stream(&format!("BT /F 12 Tf 72 400 Td ({text}) Tj ET")));
    }
    let (mut file, mut table) = (String::from("%PDF-1.4\n"), String::new());
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    let (size, start) = (objects.len() + 1, file.len());
    file += &format!("xref\n0 {size}\n0000000000 65535 f \n{table}");
    file += &format!("trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n");
    file.into()
}

/// A grey square as a BMP, which no provider takes.
fn bmp(edge: u32) -> Vec<u8> {
    let pixels = edge * edge * 3;
    let header = [54 + pixels, 0, 54, 40, edge, edge, 1 | 24 << 16, 0, pixels, 0, 0, 0, 0];
    [&b"BM"[..], header.map(u32::to_le_bytes).as_flattened(), &vec![128; pixels as usize]].concat()
}

fn session() -> Session {
    Satchel::builder().build().unwrap().session("s1")
}

fn anthropic() -> Options {
    Options::new().provider(Provider::Anthropic)
}

fn upload(session: &Session, name: &str, bytes: Vec<u8>) -> Upload {
    let queued = session.uploads().add(FileInfo::new(name), Cursor::new(bytes), &Options::new());
    session.uploads().process(&queued.unwrap().id).unwrap()
}

fn store(session: &Session, name: &str, bytes: Vec<u8>) -> Value {
    session.documents().store(UploadSource::from_bytes(bytes), name, &Options::new()).unwrap()
}

fn user(parts: &[Value]) -> Value {
    json!({ "role": "user", "content": parts })
}

fn sent_bytes(block: &Value) -> Vec<u8> {
    let alphabet = || (b'A'..=b'Z').chain(b'a'..=b'z').chain(b'0'..=b'9').chain(*b"+/");
    let value = |digit: &u8| alphabet().position(|known| known == *digit).unwrap() as u32;
    let decode = |group: &[u8]| {
        let bits = group.iter().fold(0, |bits, digit| bits << 6 | value(digit));
        (bits << (32 - 6 * group.len())).to_be_bytes().into_iter().take(group.len() - 1)
    };
    let base64 = block["source"]["data"].as_str().unwrap().trim_end_matches('=');
    base64.as_bytes().chunks(4).flat_map(decode).collect()
}

fn markdown(pdf: Vec<u8>) -> String {
    satchel::convert(UploadSource::from_bytes(pdf), "a.pdf", &Options::new()).unwrap().markdown
}

#[test]
fn stored_files_reach_the_model_in_a_form_that_it_takes() {
    let (session, sound) = (session(), pdf(&["Sound"], 0));
    let mut cut_off = pdf(&["Rescued"], 0);
    cut_off.truncate(cut_off.len() - 120);
    let items = [
        store(&session, "a.pdf", sound.clone()),
        store(&session, "b.pdf", cut_off),
        store(&session, "c.bmp", bmp(64)),
    ];
    let message = session.user_message(Some("Compare."), &items, &anthropic()).unwrap();
    let options = anthropic().set("providers.anthropic.maxImageEdge", 32);
    let parts =
        &session.fork("s2").unwrap().for_model(&message, &options).unwrap().messages["content"];
    assert_eq!(sent_bytes(&parts[0]), sound);
    assert!(sent_bytes(&parts[2]).trim_ascii_end().ends_with(b"%%EOF"));
    assert!(markdown(sent_bytes(&parts[2])).contains("Rescued"));
    assert_eq!(parts[4]["source"]["media_type"], "image/png");
    assert_eq!(sent_bytes(&parts[4])[16..24], [0, 0, 0, 32, 0, 0, 0, 32]);
    assert_eq!(parts[6]["text"], "Compare.");
}

#[test]
fn the_log_holds_no_payload_and_a_text_only_model_gets_the_text() {
    let session = session();
    let escaped: String =
        pdf(&["Minutes"], 5000).iter().map(|byte| format!("%{byte:02x}")).collect();
    let data = format!("data:application/pdf,{escaped}");
    let inline = user(&[json!({ "type": "document", "document": { "data": data } })]);
    let logged = session.documents().store_messages(&inline, &Options::new()).unwrap();
    assert!(logged.to_string().len() < 300);
    session.documents().fork("s2").unwrap();
    let resolved =
        session.for_model(&logged, &Options::new().provider(Provider::TextOnly)).unwrap();
    assert_eq!(resolved.files[0].outcome, Delivery::Text);
    assert!(resolved.messages.to_string().contains("Minutes"));
    assert_eq!(
        session.for_model(&logged, &Options::new()).unwrap_err().code,
        Code::InvalidArgument
    );
}

#[test]
fn sixteen_mebibytes_of_documents_stream_through_six_of_memory() {
    let data = tempfile::tempdir().unwrap();
    let open = || Satchel::builder().data_folder(&data).unwrap();
    let history = {
        let session = open().build().unwrap().session("s1");
        let item = |text| store(&session, "a.pdf", pdf(&[text], (8 << 20) - 1000));
        let [oldest, older, newest] = ["Oldest", "Older", "Newest"].map(item);
        let sent = session.for_model(&user(&[newest]), &anthropic()).unwrap().messages;
        let base64 = &sent["content"][0]["source"]["data"];
        let inline = json!({ "type": "document", "document": { "data": base64 } });
        let history = json!([user(&[oldest]), user(&[older, inline])]);
        // Only the first sight of an inline file needs the converter.
        session.documents().store_messages(&history, &Options::new()).unwrap();
        history
    };
    let session = open().max_memory(6 << 20).build().unwrap().session("s1");
    let (history, output) =
        (UploadSource::from_bytes(history.to_string()), tempfile::tempfile().unwrap());
    let files =
        session.for_model_stream(history, &anthropic(), output.try_clone().unwrap()).unwrap();
    let outcomes: Vec<_> = files.into_iter().map(|file| file.outcome).collect();
    assert_eq!(outcomes, [Delivery::Omitted, Delivery::File, Delivery::File]);
    assert!(output.metadata().unwrap().len() > 21 << 20);
}

#[test]
fn the_tools_find_read_and_show_a_page() {
    let session = session();
    upload(&session, "report.pdf", pdf(&["Apples", "Pears are ripe", "Plums"], 0));
    let call = |name, input| session.tools().call(name, &input, &anthropic()).unwrap();
    assert_eq!(
        session.tools().definitions().unwrap()[1].input_schema["required"],
        json!(["upload"])
    );
    let found = call("search_upload", json!({ "upload": "report.pdf", "query": "pears" }));
    assert!(found.text.contains("page 2,"), "{}", found.text);
    let page = json!({ "upload": "report.pdf", "pages": "2" });
    assert!(call("read_upload", page.clone()).text.trim_end().ends_with("Pears are ripe"));
    let result = json!({ "type": "tool_result", "content": call("view_pages", page).content });
    let request = session.for_model(&user(&[result]), &anthropic()).unwrap().messages;
    let shown = markdown(sent_bytes(&request["content"][0]["content"][1]));
    assert!(shown.contains("Pears") && !shown.contains("Apples") && !shown.contains("Plums"));
}

#[test]
fn a_turn_takes_a_file_in_and_sends_it_back() {
    let frame = json!({ "message": "Hi", "files": [{ "name": "a.txt", "url": "data:,milk" }, 7] });
    let mut turn = session().begin_turn(frame.to_string(), &Options::new()).unwrap();
    assert_eq!(turn.dropped[0].field, "files[1]");
    let input = json!({ "path": turn.files[0].path });
    for _ in 0..2 {
        assert_eq!(
            turn.call_tool("send_file", &input, &Options::new()).unwrap().sent.unwrap().size,
            4
        );
    }
    let response = json!({ "type": "eventual_response", "data": { "data": {} } });
    let file = json!({ "name": "a.txt", "mimeType": "text/plain", "url": "data:text/plain;base64,bWlsaw==" });
    let directive = json!({ "type": "send_file", "files": [file, file] });
    assert_eq!(turn.finish(&response).unwrap()["data"]["data"]["directive"], directive);
    assert_eq!(turn.finish(&response).unwrap(), response);
}

#[test]
fn an_endpoint_gets_the_contents_and_the_thread_keeps_the_references() {
    let session = session();
    let url = format!("/api/attachments/{}", upload(&session, "a.txt", b"milk".into()).id);
    let part = json!({ "type": "document", "source": { "type": "url", "value": url } });
    let thread = json!([{ "id": "m1", "role": "user", "content": [part] }]);
    let run = session.inline_run(&json!({ "messages": thread }), &Options::new()).unwrap();
    assert_eq!(run.input["messages"][0]["content"][0]["text"], "Attached file \"a.txt\":\n\nmilk");
    let snapshot = |messages: &Value| json!({ "type": "MESSAGES_SNAPSHOT", "messages": messages });
    let (echoed, restored) = (snapshot(&run.input["messages"]), snapshot(&thread));
    assert_eq!(run.restore_event(&echoed).unwrap(), restored);
    let mut output = tempfile::tempfile().unwrap();
    run.restore_stream(Cursor::new(format!("data: {echoed}\n\n")), output.try_clone().unwrap())
        .unwrap();
    output.rewind().unwrap();
    assert_eq!(std::io::read_to_string(output).unwrap(), format!("data: {restored}\n\n"));
}

#[test]
fn an_inference_waits_for_an_ingested_file() {
    let satchel = Satchel::builder().build().unwrap();
    let (session, worker) = (satchel.session("s1"), satchel.start_worker().unwrap());
    let file =
        json!({ "type": "file", "filename": "a.csv", "url": "data:,city,people%0AOslo,717710" });
    let ingested =
        session.ingest(&json!([{ "id": "m1", "parts": [file] }]), &Options::new()).unwrap();
    let part = json!({ "type": "file", "data": ingested.messages[0]["parts"][0]["url"] });
    let resolved = session.for_model(&user(&[part]), &anthropic().format(Format::AiSdk)).unwrap();
    assert!(resolved.messages.to_string().contains("| Oslo | 717710 |"));
    worker.drain();
}

#[test]
fn the_command_line_prints_a_message() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.pdf"), pdf(&["One", "Two"], 0)).unwrap();
    std::fs::write(folder.path().join("b.pdf"), "%PDF-1.4 and no more").unwrap();
    let run = |args: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_satchel"));
        command.arg("message").args(args.split(' ')).current_dir(&folder).output().unwrap()
    };
    let done = run("--provider anthropic --text Hi --pages 2 a.pdf b.pdf");
    let parts = &serde_json::from_slice::<Value>(&done.stdout).unwrap()["content"];
    let shown = markdown(sent_bytes(&parts[0]));
    assert!(done.status.success() && shown.contains("Two") && !shown.contains("One"));
    assert!(parts[2]["text"].as_str().unwrap().starts_with("[Document unavailable: b.pdf - "));
    assert!(String::from_utf8_lossy(&done.stderr).contains("warning: b.pdf (unavailable)"));
    assert_eq!(run("--provider acme a.pdf").status.code(), Some(2));
    assert_eq!(run("--provider anthropic missing.pdf").status.code(), Some(1));
}
