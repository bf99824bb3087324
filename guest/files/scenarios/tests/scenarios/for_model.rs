use crate::converter::{gif, pdf, png};
use crate::support::*;
use satchel_io::{Code, Folder, Outcome, flag};
use satchel_model::messages;
use satchel_uploads::testing::{answer, properties};
use serde_json::{Value, json};

fn of(provider: &str) -> [(&str, &str); 1] {
    [("provider", provider)]
}

#[test]
fn each_format_has_its_shape() {
    let (fixture, file, image) = (Fixture::new(), pdf(1, "", 0), png(9, "", 0));
    let history = user([&fixture.store("a.pdf", &file), &fixture.store("b.png", &image)]);
    let (pdf64, png64) = (base64(&file), base64(&image));
    let (pdf_url, png_url) = (data_url("application/pdf", &file), data_url("image/png", &image));
    let uri = format!("satchel:{}", history["content"][0]["document"]["path"].as_str().unwrap());
    let chat = json!([
        { "type": "file", "file": { "filename": "a.pdf", "file_data": pdf_url } },
        { "type": "image_url", "image_url": { "url": png_url } },
    ]);
    let shapes = json!({
        "provider": {
            "anthropic": [
                { "type": "document", "title": "a.pdf",
                  "source": { "type": "base64", "media_type": "application/pdf", "data": pdf64 } },
                { "type": "image",
                  "source": { "type": "base64", "media_type": "image/png", "data": png64 } },
            ],
            "openai-chat": chat,
            "openrouter": chat,
            "openai-responses": [
                { "type": "input_file", "filename": "a.pdf", "file_data": pdf_url },
                { "type": "input_image", "image_url": png_url, "detail": "auto" },
            ],
            "gemini": [
                { "inlineData": { "mimeType": "application/pdf", "data": pdf64 } },
                { "inlineData": { "mimeType": "image/png", "data": png64 } },
            ],
            "bedrock": [
                { "document": { "format": "pdf", "name": "a", "source": { "bytes": pdf64 } } },
                { "image": { "format": "png", "source": { "bytes": png64 } } },
            ],
        },
        "format": {
            "ai-sdk": [
                { "type": "file", "mediaType": "application/pdf", "filename": "a.pdf", "data": pdf64 },
                { "type": "file", "mediaType": "image/png", "filename": "b.png", "data": png64 },
            ],
            "mcp": [
                { "type": "resource",
                  "resource": { "uri": uri, "mimeType": "application/pdf", "blob": pdf64 } },
                { "type": "image", "mimeType": "image/png", "data": png64 },
            ],
        },
    });
    for (option, shapes) in shapes.as_object().unwrap() {
        for (name, parts) in shapes.as_object().unwrap() {
            let sent = fixture.resolve(&history, &[(option, name)]).0["content"].take();
            assert_eq!(&unlabelled(&sent), parts, "{name}");
            assert_has(text(&sent[1]), "[The file above is \"a.pdf\" (upload \".documents/");
            assert_has(text(&sent[3]), "[The file above is \"b.png\" (upload \".images/");
        }
    }
}

#[test]
fn all_else_is_copied_byte_for_byte() {
    let fixture = Fixture::new();
    let item = fixture.store("a.png", &png(9, "", 0));
    let before = r#" [ {"role" : "user", "n": 12345678901234567890.10, "content": [
        {"type":"document","source":{"type":"url","url":"x"}}, {"text":"\u00e9\/\ud800"}, 7, "#;
    let after = r#" ] }, null,
        {"role":"assistant","content":[{"type":"tool_use","input":{"type":"upload","uploadId":"x"}}]} ] "#;
    let (output, reports) =
        fixture.resolve_text(&format!("{before}{item}{after}"), ANTHROPIC).unwrap();
    assert!(output.starts_with(before) && output.ends_with(after), "{output}");
    assert_eq!(reports.len(), 1);
}

#[test]
fn a_second_inference_gives_the_same_bytes_without_the_converter() {
    let fixture = Fixture::new();
    let items = [
        fixture.store("a.png", &png(5000, "", 0)),
        fixture.upload_item("b.pdf", &pdf(2, "damaged", 0)),
        inline_pdf(&pdf(3, "encrypted", 0)),
    ];
    let history = user(items.each_ref()).to_string();
    let first = fixture.resolve_text(&history, ANTHROPIC).unwrap();
    assert!(first.1.iter().all(|report| report.outcome == "file"));
    fixture.converter.calls.set(0);
    assert_eq!(fixture.resolve_text(&history, ANTHROPIC).unwrap(), first);
    assert_eq!(fixture.converter.calls.get(), 0);
    for copy in fixture.folder().paths().iter().filter(|path| path.contains(".model/")) {
        fixture.overwrite(copy, b"forged");
    }
    assert_eq!(fixture.resolve_text(&history, ANTHROPIC).unwrap(), first);
}

#[test]
fn a_file_that_is_missing_or_fails_its_hash_becomes_a_line() {
    let fixture = Fixture::new();
    let item = fixture.store("a.pdf", &pdf(1, "", 90));
    let path = item["document"]["path"].as_str().unwrap();
    assert_eq!(fixture.part(&item, ANTHROPIC)["type"], "document");
    fixture.overwrite(path, &pdf(2, "", 90));
    for provider in ["anthropic", "text-only"] {
        assert_has(text(&fixture.part(&item, &of(provider))), "fails its hash]");
    }
    fixture.folder().remove(path).unwrap();
    assert_has(text(&fixture.part(&item, ANTHROPIC)), "[Document unavailable: a.pdf - ");
    let outside = json!({ "type": "image_url", "imageUrl": { "url": "file:///secret.png" } });
    assert_has(text(&fixture.part(&outside, ANTHROPIC)), "[Image unavailable: ");
}

#[test]
fn what_does_not_fit_says_how_to_read_it_and_an_older_smaller_file_still_goes() {
    let fixture = Fixture::new();
    let items = [100, 700, 800].map(|size| fixture.store("a.pdf", &pdf(1, "", size)));
    let history = json!(items.each_ref().map(|item| user([item])));
    let options = [("provider", "anthropic"), ("limits.requestBudgetBytes", "1000")];
    let (output, reports) = fixture.resolve(&history, &options);
    let sent: Vec<_> =
        reports.iter().map(|file| (file.message, file.outcome, file.bytes)).collect();
    assert_eq!(sent, [(0, "file", 100), (1, "omitted", 0), (2, "file", 800)]);
    let (line, path) = (text(&output[1]["content"][0]), &items[1]["document"]["path"]);
    let roj =
        format!("{}, 700 bytes, over the request budget of 1000 bytes]", path.as_str().unwrap());
    assert_has(line, &format!("[Document omitted: {roj}"));
    assert_has(line, &format!("read_upload (upload {path})"));
    assert_has(
        &fixture.call("read_upload", json!({ "upload": path }), &[]).text,
        "Text of page 1.",
    );
}

#[test]
fn a_pdf_that_can_never_fit_goes_as_its_text() {
    let fixture = Fixture::new();
    let long = pdf(101, "", 0);
    for item in [fixture.store("a.pdf", &long), fixture.upload_item("a.pdf", &long)] {
        assert_has(
            text(&fixture.part(&item, ANTHROPIC)),
            "(as text: over the request budget of 100000 tokens)",
        );
        let roomy = [("provider", "anthropic"), ("tokenBudget", "400000")];
        let part = fixture.part(&item, &roomy);
        assert_has(text(&part), "(as text: over anthropic's limit of 100 PDF pages a request)");
        assert_has(text(&part), "Text of page 101.");
        assert_has(text(&part), "use view_pages");
        let raised = [roomy[0], roomy[1], ("providers.anthropic.maxPages", "600")];
        assert_eq!(fixture.part(&item, &raised)["type"], "document");
        assert_has(text(&fixture.part(&item, &of("text-only"))), "the model takes no PDF");
    }
    let large = fixture.store("a.pdf", &pdf(1, "", 4_500_001));
    assert_has(text(&fixture.part(&large, &of("bedrock"))), "4500000 bytes for one PDF");
}

#[test]
fn images_are_fitted_to_the_provider() {
    let fixture = Fixture::new();
    let data = |item: &Value| fixture.part(item, ANTHROPIC)["source"]["data"].take();
    assert_eq!(data(&fixture.store("a.png", &png(2001, "", 0))), base64(&png(2000, "fitted", 0)));
    assert_eq!(data(&fixture.store("a.png", &png(9, "", 4_000_000))), base64(&png(9, "fitted", 0)));
    assert_eq!(data(&fixture.store("a.png", &png(8, "rotated", 0))), base64(&png(8, "fitted", 0)));
    let photo = fixture.upload_item("a.png", &png(6000, "photo", 0));
    assert_eq!(data(&photo), base64(&png(1500, "model-sized", 0)));
    assert_has(text(&fixture.part(&photo, &of("text-only"))), "A picture.");
    let gif = fixture.store("a.gif", &gif(9));
    assert_eq!(fixture.part(&gif, ANTHROPIC)["source"]["media_type"], "image/gif");
    assert_eq!(fixture.part(&gif, &of("gemini"))["inlineData"]["mimeType"], "image/png");
}

#[test]
fn an_image_too_large_to_decode_goes_only_within_the_providers_limits() {
    let fixture = Fixture::new();
    let sent =
        |edge, size| fixture.part(&fixture.store("a.png", &png(edge, "vast", size)), ANTHROPIC);
    assert_eq!(sent(2000, 3_750_000)["type"], "image");
    for part in [sent(2001, 0), sent(2000, 3_750_001)] {
        assert_has(text(&part), "[Image unavailable: a.png - Decoding takes too much memory]");
    }
}

#[test]
fn a_linked_image_passes_where_the_format_has_a_part_for_it() {
    let (fixture, url) = (Fixture::new(), "https://example.com/a.png");
    let item = json!({ "type": "image_url", "imageUrl": { "url": url } });
    assert_eq!(fixture.part(&item, ANTHROPIC)["source"], json!({ "type": "url", "url": url }));
    assert_has(text(&fixture.part(&item, &of("bedrock"))), "takes no image by its URL");
    assert_has(text(&fixture.part(&item, &of("text-only"))), "[Image omitted: a.png");
}

#[test]
fn other_uploads_go_as_their_markdown_or_as_a_line() {
    let fixture = Fixture::new();
    let sheet = fixture.upload_item("a.csv", b"a,b\n1,\"2\"\n");
    let whole = "Attached file \"a.csv\":\n\nConverted:\na,b\n1,\"2\"\n";
    let label = format!("\n\n[The text above is \"a.csv\" (upload {}).]", sheet["uploadId"]);
    assert_eq!(text(&fixture.part(&sheet, ANTHROPIC)), format!("{whole}{label}"));
    let cut = fixture.part(&sheet, &[("provider", "anthropic"), ("limits.maxTextBytes", "13")]);
    assert_has(
        text(&cut),
        "a,\n\n[attachment truncated at 13 characters] Read on with read_upload",
    );
    let binary = fixture.upload_item("a.bin", &[0, 1, 0xff]);
    assert_has(text(&fixture.part(&binary, ANTHROPIC)), "place_upload");
    let failed = fixture.upload_item("a.pdf", &pdf(1, "locked", 0));
    assert_has(
        text(&fixture.part(&failed, ANTHROPIC)),
        "a.pdf - Processing it failed: The PDF needs a password]",
    );
}

#[test]
fn long_texts_together_stay_within_a_context_window() {
    let fixture = Fixture::new();
    let long = fixture.upload_item("long.txt", "漢字\n".repeat(100_000).as_bytes());
    let short = fixture.upload_item("short.txt", b"x");
    let (output, reports) = fixture.resolve(
        &user([&long, &long, &short]),
        &[("provider", "anthropic"), ("tokenBudget", "999999")],
    );
    assert_eq!(outcomes(&reports), ["text", "omitted", "text"]);
    assert!((400_000..400_400).contains(&text(&output["content"][0]).len()));
    assert_has(text(&output["content"][1]), "over the request budget of 500000 bytes of text]");
}

#[test]
fn a_partial_conversion_says_so() {
    let fixture = Fixture::new();
    fixture.host.preprocess("any", &["*/*"], &[], |_, _, _, folder| {
        answer(folder, "Start").map(|all| Outcome { flags: vec![flag::TRUNCATED.into()], ..all })
    });
    let part = fixture.part(&fixture.upload_item("a.bin", &[0, 1, 0xff]), ANTHROPIC);
    assert!(text(&part).ends_with("Only a part of this file was converted.]"), "{part}");
}

#[test]
fn uploads_in_process_share_one_bounded_wait() {
    let fixture = Fixture::new();
    let queued =
        |name| json!({ "type": "upload", "uploadId": fixture.queue(name, b"x").upload_id });
    let (history, start) = (user([&queued("a.txt"), &queued("b.txt")]), fixture.host.clock.get());
    let (output, _) =
        fixture.resolve(&history, &[("provider", "anthropic"), ("limits.uploadWaitMs", "1234")]);
    assert_eq!(fixture.host.clock.get() - start, 1234);
    assert_has(text(&output["content"][1]), "still being processed] Try read_upload");
}

#[test]
fn a_file_that_a_tool_result_cannot_carry_follows_the_last_result() {
    let fixture = Fixture::new();
    let item = fixture.store("a.pdf", &pdf(1, "", 0));
    let result = |content| json!({ "role": "tool", "tool_call_id": "c", "content": content });
    let history = json!([result(json!([item])), result(json!("done")), { "role": "assistant" }]);
    let (output, _) = fixture.resolve(&history, &of("openai-chat"));
    let roles: Vec<_> = output.as_array().unwrap().iter().map(|message| &message["role"]).collect();
    assert_eq!(roles, ["tool", "tool", "user", "assistant"]);
    assert_has(text(&output[0]["content"][0]), "follows after the tool results");
    assert_eq!(output[2]["content"][1]["file"]["filename"], "a.pdf");
    assert_eq!(fixture.resolve(&history[0], &of("openai-chat")).0, json!([output[0], output[2]]));
}

#[test]
fn other_tool_results_carry_their_files() {
    let fixture = Fixture::new();
    let item = fixture.store("a.pdf", &pdf(1, "", 0));
    let anthropic =
        user([&json!({ "type": "tool_result", "tool_use_id": "c", "content": [item] })]);
    assert_eq!(
        fixture.resolve(&anthropic, ANTHROPIC).0["content"][0]["content"][0]["type"],
        "document"
    );
    let moved = [("provider", "anthropic"), ("providers.anthropic.filesInToolResults", "false")];
    assert_eq!(fixture.resolve(&anthropic, &moved).0["content"][2]["type"], "document");
    let responses = json!({ "type": "function_call_output", "call_id": "c", "output": [item] });
    assert_eq!(
        fixture.resolve(&responses, &of("openai-responses")).0["output"][0]["type"],
        "input_file"
    );
}

#[test]
fn geminis_parts_hold_only_files_and_its_response_only_text() {
    let fixture = Fixture::new();
    let (file, sheet) = (fixture.store("a.pdf", &pdf(1, "", 0)), fixture.store("a.csv", b"a,b"));
    let resolve = |response: Value| {
        let history = json!([{ "role": "user", "parts": [{ "functionResponse": response }] }]);
        fixture.resolve(&history, &of("gemini")).0
    };
    let output = resolve(json!({ "parts": [sheet, sheet, file, sheet, file, sheet] }));
    let kept = output[0]["parts"][0]["functionResponse"]["parts"].as_array().unwrap();
    assert!(kept.len() == 2 && kept.iter().all(|part| part["inlineData"].is_object()));
    assert_eq!(output[1]["parts"].as_array().unwrap().len(), 8);
    let output = resolve(json!({ "response": { "content": [file] } }));
    assert!(output[1]["parts"][1]["inlineData"].is_object());
    let output = resolve(json!({ "parts": [file] }));
    assert_has(text(&output[0]["parts"][1]), "is \"a.pdf\"");
}

#[test]
fn bedrock_gets_unique_plain_names_and_five_documents() {
    let fixture = Fixture::new();
    let names = ["old.pdf", "Q3_report v1.2.pdf", "q3 report v1 2.pdf", "报告.pdf", "mine.pdf"];
    let items = names.map(|name| fixture.store(name, &pdf(1, "", 0)));
    let other = json!({ "document": { "name": "mine", "format": "txt" } });
    let history = [user([&items[0]]), user([&items[1], &items[2], &items[3], &items[4], &other])];
    let (output, reports) = fixture.resolve(&json!(history), &of("bedrock"));
    assert_eq!(reports[0].reason.as_deref(), Some("over bedrock's limit of 5 PDFs a request"));
    let sent = [0, 2, 4, 6].map(|index| &output[1]["content"][index]["document"]["name"]);
    assert_has(text(&output[1]["content"][5]), "is \"报告.pdf\"");
    assert_eq!(sent, ["Q3 report v1 2", "q3 report v1 2 (2)", "document", "mine (2)"]);
    let (sdk, _) = fixture.resolve(&history[1], &[("provider", "bedrock"), ("format", "ai-sdk")]);
    assert_eq!(sdk["content"][0]["filename"], "Q3 report v1 2");
    assert_eq!(sdk["content"][1]["type"], "text");
}

#[test]
fn the_ai_sdks_prompt_resolves_under_the_provider_behind_it() {
    let fixture = Fixture::new();
    let (file, cache) = (pdf(1, "", 0), json!({ "anthropic": { "cacheControl": {} } }));
    let url = format!("satchel:{}", fixture.upload("a.pdf", &file));
    let part =
        json!({ "type": "file", "data": { "type": "url", "url": url }, "providerOptions": cache });
    let result = json!({ "type": "tool-result", "output": { "type": "content", "value": [part] } });
    let prompt = json!([{ "role": "tool", "content": [result] }]);
    let resolve = |provider, model| {
        let options = [("format", "ai-sdk"), ("sdkProvider", provider), ("sdkModelId", model)];
        fixture.resolve(&prompt, &options).0
    };
    let sent = json!({ "type": "file", "mediaType": "application/pdf", "filename": "a.pdf",
        "data": { "type": "data", "data": base64(&file) }, "providerOptions": cache });
    let in_result = |output: Value| output[0]["content"][0]["output"]["value"][0].clone();
    assert_eq!(in_result(resolve("anthropic.messages", "claude")), sent);
    assert_eq!(in_result(resolve("gateway", "anthropic/claude")), sent);
    assert_eq!(resolve("openai.chat", "gpt")[1]["content"][1], sent);
    assert_eq!(resolve("google.generative-ai", "gemini-2.5-pro")[1]["content"][1], sent);
    assert_has(text(&in_result(resolve("workersai.chat", "llama"))), "Text of page 1.");
}

#[test]
fn wrong_calls_are_refused() {
    let fixture = Fixture::new();
    let code = |history, options| fixture.resolve_text(history, options).unwrap_err().code;
    let misspelt = [("provider", "gemini"), ("providers.bedrock.maxPage", "1")];
    for options in [&[][..], &[("provider", "acme")], &[("format", "acme")], &misspelt] {
        assert_eq!(code("[]", options), Code::InvalidArgument);
    }
    for history in ["", "[", "[1,]", "{\"a\"}", "[] x", "7", "[nul]"] {
        assert_eq!(code(history, ANTHROPIC), Code::InvalidArgument, "{history}");
    }
    let one_message = [("format", "mcp"), ("limits.maxMessages", "1")];
    assert_eq!(
        fixture.resolve_text("[{},{}]", &one_message).unwrap_err().code,
        Code::LimitExceeded
    );
    let two = r#"{"content":[{"type":"upload"},{"type":"upload"}]}"#;
    assert_eq!(code(two, &[("format", "mcp"), ("limits.maxReferences", "1")]), Code::LimitExceeded);
}

#[test]
fn a_user_message_has_its_files_first() {
    let item = r#"{"type":"upload","uploadId":"u"}"#;
    let message = |text, references: &[String]| {
        messages::user_message(Vec::new(), text, references, &properties(&of("gemini")))
    };
    let expected = json!({ "role": "user", "parts": [parse(item), { "text": "Hi" }] });
    assert_eq!(parse(&message(Some("Hi"), &[item.into()]).unwrap()), expected);
    assert!(message(None, &[]).is_err() && message(None, &["{},{}".into()]).is_err());
}
