//! Earlier messages stay as they were sent, and a request is accepted when they do not.

use crate::converter::{pdf, png};
use crate::support::*;
use serde_json::{Value, json};

/// Signs a thinking block with all that came before it, as Claude does.
struct Conversation<'a> {
    fixture: &'a Fixture,
    options: Options<'a>,
    history: Vec<Value>,
    /// Each request, by the signature of its answer.
    requests: Vec<Vec<Value>>,
}

impl<'a> Conversation<'a> {
    fn new(fixture: &'a Fixture, options: Options<'a>) -> Self {
        Self { fixture, options, history: Vec::new(), requests: Vec::new() }
    }

    /// Sends the history, and returns how many thinking blocks went with it.
    fn send(&mut self) -> usize {
        let request =
            self.fixture.resolve(&json!(self.history), self.options).0.as_array().unwrap().clone();
        let signed = |(index, message): (usize, &Value)| {
            let signature: usize = message["content"][0]["signature"].as_str()?.parse().unwrap();
            assert_eq!(
                request[..index],
                self.requests[signature],
                "the block of message {index} is void"
            );
            Some(())
        };
        let kept = request.iter().enumerate().filter_map(signed).count();
        self.requests.push(request);
        kept
    }

    fn answer(&mut self, request: usize) {
        let thought =
            json!({ "type": "thinking", "thinking": "", "signature": request.to_string() });
        self.history.push(json!({ "role": "assistant", "content": [thought, { "type": "text", "text": "Yes." }] }));
    }

    fn turn(&mut self, item: &Value) -> usize {
        self.history.push(user([item]));
        let kept = self.send();
        self.answer(self.requests.len() - 1);
        kept
    }

    fn changes(&self) -> usize {
        self.requests.windows(2).filter(|pair| !pair[1].starts_with(&pair[0])).count()
    }
}

fn words() -> Value {
    json!({ "type": "text", "text": "And?" })
}

#[test]
fn earlier_content_changes_in_one_turn_of_three_at_most() {
    let bedrock = [("provider", "bedrock")];
    for (options, pages) in [(ANTHROPIC, 1), (ANTHROPIC, 10), (ANTHROPIC, 19), (&bedrock, 1)] {
        let fixture = Fixture::new();
        let mut conversation = Conversation::new(&fixture, options);
        for turn in 0..30 {
            conversation.turn(&fixture.upload_item(&format!("{turn}.pdf"), &pdf(pages, "", 0)));
            let newest = conversation.requests[turn].last().unwrap().to_string();
            assert_has(&newest, "JVBER");
        }
        let changes = conversation.changes();
        assert!(
            changes <= 10 && (changes == 0) == (options == ANTHROPIC && pages == 1),
            "{pages}: {changes}"
        );
    }
}

#[test]
fn when_room_runs_out_half_of_it_is_freed_and_older_files_go_as_text() {
    let fixture = Fixture::new();
    let history: Vec<_> =
        (0..7).map(|_| user([&fixture.upload_item("a.pdf", &pdf(10, "", 0))])).collect();
    assert_eq!(outcomes(&fixture.resolve(&json!(history[..6]), ANTHROPIC).1), ["file"; 6]);
    let (_, reports) = fixture.resolve(&json!(history), ANTHROPIC);
    assert!(reports.iter().map(|report| report.tokens).sum::<u64>() <= 50_000);
    assert_eq!(outcomes(&reports), ["text", "text", "text", "text", "file", "file", "file"]);
}

#[test]
fn only_the_blocks_after_a_change_are_left_out_and_those_for_good() {
    let fixture = Fixture::new();
    let mut conversation = Conversation::new(&fixture, ANTHROPIC);
    let [kept, purged] = ["a.png", "b.png"].map(|name| fixture.upload_item(name, &png(9, name, 0)));
    let late = fixture.queue("late.txt", b"Late").upload_id;
    assert_eq!(
        [&words(), &kept, &purged, &words()].map(|item| conversation.turn(item)),
        [0, 1, 2, 3]
    );
    fixture.uploads().purge(purged["uploadId"].as_str().unwrap()).unwrap();
    assert_eq!([(); 2].map(|()| conversation.turn(&words())), [2, 3]);

    assert_eq!(conversation.turn(&json!({ "type": "upload", "uploadId": late })), 4);
    fixture.uploads().process(&late).unwrap();
    assert_eq!([(); 2].map(|()| conversation.turn(&words())), [4, 5]);

    // Processed anew, it reads the same.
    fixture.uploads().reprocess(&late, &[]).unwrap();
    fixture.uploads().process(&late).unwrap();
    assert_eq!(conversation.turn(&words()), 6);
    fixture.uploads().fork_session("s2").unwrap();
    let fork = fixture.try_session("s2", ANTHROPIC).unwrap();
    let history = json!(conversation.history).to_string();
    let (forked, _) =
        pipe(history, |input, output| satchel_model::messages::for_model(&fork, input, output))
            .unwrap();
    assert_eq!(forked.matches("signature").count(), 7);
}

#[test]
fn an_answer_that_may_come_from_either_of_two_requests_loses_its_block() {
    let fixture = Fixture::new();
    let mut conversation = Conversation::new(&fixture, ANTHROPIC);
    let late = fixture.queue("late.txt", b"Late").upload_id;
    conversation.history.push(user([&json!({ "type": "upload", "uploadId": late })]));
    conversation.send();
    fixture.uploads().process(&late).unwrap();
    conversation.send();
    conversation.answer(0);
    assert_eq!([(); 2].map(|()| conversation.turn(&words())), [0, 1]);
}

#[test]
fn blocks_of_an_unknown_request_go_in_every_shape_and_no_message_is_left_empty() {
    let fixture = Fixture::new();
    let first = user([&fixture.upload_item("a.txt", b"a")]);
    let routed = |details: Value| json!({ "openrouter": { "reasoning_details": details } });
    let (claudes, geminis) =
        (json!({ "format": "anthropic-claude-v1" }), json!({ "format": "google-gemini-v1" }));
    let signed =
        json!({ "type": "reasoning", "providerOptions": { "anthropic": { "signature": "s" } } });
    let foreign =
        json!({ "type": "reasoning", "providerOptions": { "openai": { "itemId": "i" } } });
    let redacted = json!({ "type": "redacted_thinking" });
    for (member, before, after) in [
        ("content", json!([redacted, words(), { "reasoningContent": {} }]), json!([words()])),
        ("content", json!([signed, foreign]), json!([foreign])),
        (
            "content",
            json!([redacted, redacted]),
            json!([{ "type": "text", "text": "[No answer.]" }]),
        ),
        ("reasoning_details", json!([claudes, geminis]), json!([geminis])),
        ("providerOptions", routed(json!([claudes, claudes])), routed(json!([]))),
    ] {
        let history = json!([first, { "role": "assistant", member: before }]);
        assert_eq!(fixture.resolve(&history, ANTHROPIC).0[1][member], after);
        assert_eq!(fixture.resolve(&history, &[("provider", "gemini")]).0[1][member], before);
    }
}
