//! What a model gets follows from its adapter and its id.

use crate::converter::{pdf, png};
use crate::support::*;
use satchel_io::Code;
use satchel_uploads::testing::properties;
use serde_json::{Value, json};

fn through<'a>(adapter: &'a str, model: &'a str) -> Vec<(&'a str, &'a str)> {
    vec![("format", "ai-sdk"), ("sdkProvider", adapter), ("sdkModelId", model)]
}

/// Which of a picture and a PDF go as themselves.
fn taken(fixture: &Fixture, options: Options) -> [bool; 2] {
    [png(9, "", 0), pdf(1, "", 0)].map(|bytes| {
        fixture.resolve(&user([&fixture.store("a", &bytes)]), options).1[0].outcome == "file"
    })
}

#[test]
fn the_adapter_and_the_model_both_have_a_say() {
    let fixture = Fixture::new();
    for (adapter, model, expected) in [
        ("amazon-bedrock", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", [true, true]),
        ("amazon-bedrock", "arn:aws:bedrock:eu:1:application-inference-profile/x", [true, true]),
        ("amazon-bedrock", "us.amazon.nova-micro-v1:0", [false, false]),
        ("amazon-bedrock", "meta.llama3-1-70b-instruct-v1:0", [false, false]),
        ("openrouter", "openai/gpt-oss-120b", [false, false]),
        ("gateway", "anthropic/claude-opus-5.5", [true, true]),
        ("cloudflare", "anthropic/claude-opus-5.5", [true, false]),
        ("openai.chat", "o3-mini", [false, false]),
        ("openai.completion", "gpt-5", [false, false]),
        ("azure.responses", "my-deployment", [true, true]),
        ("mistral.chat", "codestral-latest", [false, false]),
        ("mistral.chat", "mistral-large-2411", [false, false]),
        ("groq.chat", "llama-3.3-70b-versatile", [false, false]),
        // Names of the user's choice.
        ("google.chat", "gemini-3-pro", [true, false]),
        ("anthropic-proxy.chat", "some-model", [false, false]),
        ("acme", "claude-opus-5-5", [false, false]),
    ] {
        assert_eq!(taken(&fixture, &through(adapter, model)), expected, "{adapter} {model}");
    }
}

#[test]
fn a_host_can_add_rows() {
    let fixture = Fixture::new();
    fixture.host.set("models.acme.chat eye-*.maxDocuments", 0);
    fixture.host.set("models.acme.chat eye-*.provider", "openai-chat");
    assert_eq!(taken(&fixture, &through("acme.chat", "eye-1.5")), [true, false]);
    assert_eq!(taken(&fixture, &through("acme.chat", "ear-1")), [false, false]);
    let misspelt = [&through("a", "b")[..], &[("models.other.maxImage", "1")]].concat();
    assert_eq!(fixture.resolve_text("[]", &misspelt).unwrap_err().code, Code::InvalidArgument);
}

#[test]
fn the_budget_grows_with_a_known_context_window() {
    let fixture = Fixture::new();
    let history = user([&fixture.upload_item("a.pdf", &pdf(150, "", 0))]);
    for (provider, model, outcome) in [
        ("anthropic", "claude-haiku-4-5", "text"),
        ("anthropic", "claude-opus-5-5", "file"),
        ("bedrock", "anthropic.claude-opus-5-5", "text"),
        ("openai-responses", "gpt-4o", "text"),
        ("openai-responses", "gpt-5.5", "file"),
    ] {
        let (_, reports) = fixture.resolve(&history, &[("provider", provider), ("model", model)]);
        assert_eq!(reports[0].outcome, outcome, "{model}");
    }
    let picture = user([&fixture.store("a.png", &png(300, "", 0))]);
    assert!(
        (1120..1220).contains(&fixture.resolve(&picture, &[("provider", "gemini")]).1[0].tokens)
    );
}

#[test]
fn a_model_that_cannot_see_is_offered_no_view() {
    let names = |options| -> Vec<_> {
        satchel_tools::usable(Vec::new(), &properties(options))
            .unwrap()
            .iter()
            .map(|tool| tool.name)
            .collect()
    };
    let (mut all, blind) = (names(ANTHROPIC), names(&[("provider", "text-only")]));
    all.retain(|name| !blind.contains(name));
    assert_eq!((all, blind.len()), (vec!["view_pages"], 9));
}

#[test]
fn gemini_gets_recordings_and_its_own_picture_as_they_are() {
    let fixture = Fixture::new();
    let (sound, gemini) = (b"RIFF\0\0\0\0WAVEfmt \0\0\0\0", [("provider", "gemini")]);
    let item = fixture.upload_item("a.wav", sound);
    assert_eq!(
        fixture.part(&item, &gemini),
        json!({ "inlineData": { "mimeType": "audio/wav", "data": base64(sound) } })
    );
    assert_has(text(&fixture.part(&item, ANTHROPIC)), "place_upload");

    let picture = png(4096, "photo", 0);
    let mut own = fixture.upload_item("made.png", &picture);
    own["thoughtSignature"] = json!("s".repeat(100_000));
    let history = json!([{ "role": "model", "parts": [own] }]);
    let sent = json!({ "inlineData": { "mimeType": "image/png", "data": base64(&picture) }, "thoughtSignature": own["thoughtSignature"] });
    assert!(fixture.resolve(&history, &gemini).0[0]["parts"] == json!([sent]));
    fixture.uploads().purge(own["uploadId"].as_str().unwrap()).unwrap();
    assert_eq!(
        fixture.resolve(&history, &gemini).0[0]["parts"][0]["thoughtSignature"],
        Value::Null
    );
}

#[test]
fn claude_on_bedrock_gets_citations_on_all_documents_or_none() {
    let fixture = Fixture::new();
    let (item, options) = (
        fixture.store("a.pdf", &pdf(1, "", 0)),
        [("provider", "bedrock"), ("model", "anthropic.claude-opus-5-5")],
    );
    assert_eq!(fixture.part(&item, &options)["document"]["citations"], json!({ "enabled": true }));
    let beside_another = user([&item, &json!({ "document": { "name": "b" } })]);
    assert_eq!(
        fixture.resolve(&beside_another, &options).0["content"][0]["document"]["citations"],
        Value::Null
    );
}
