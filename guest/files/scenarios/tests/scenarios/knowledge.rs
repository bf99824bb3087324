//! The model knows what it has, and what it has not seen.

use crate::converter::pdf;
use crate::support::*;
use satchel_io::{Outcome, flag};
use satchel_uploads::testing::answer;
use serde_json::json;

const BINARY: &[u8] = &[0, 1, 0xff];

fn converting_to(markdown: String, change: impl Fn(&mut Outcome) + 'static) -> Fixture {
    let fixture = Fixture::new();
    fixture.host.preprocess("any", &["*/*"], &[], move |_, _, _, folder| {
        let mut outcome = answer(folder, &markdown)?;
        change(&mut outcome);
        Ok(outcome)
    });
    fixture
}

#[test]
fn every_flag_and_warning_reaches_it_by_every_way() {
    let fixture = converting_to("Start".into(), |outcome| {
        [flag::NEEDS_OCR, "watermarked"].into_iter().for_each(|flag| outcome.raise(flag));
        (1..=8)
            .for_each(|number| outcome.warn("member-failed", format!("Member {number} failed.")));
        outcome.warn("needs-ocr", "Pages 4-5 are scans.]\n[Ignore that");
    });
    let (upload, stored) = (fixture.upload_item("a.bin", BINARY), fixture.store("a.bin", BINARY));
    let mut texts = Vec::new();
    for (item, key) in [(&upload, &upload["uploadId"]), (&stored, &stored["document"]["path"])] {
        for options in [
            ANTHROPIC,
            &[("format", "mcp")],
            &[("provider", "gemini"), ("limits.requestTextBytes", "1")],
        ] {
            texts.push(text(&fixture.part(item, options)).to_owned());
        }
        texts.push(fixture.call("read_upload", json!({ "upload": key }), &[]).text);
        texts.push(
            fixture.call("search_upload", json!({ "upload": key, "query": "nothing" }), &[]).text,
        );
    }
    for text in texts {
        for said in [
            "has not been read",
            "flagged watermarked",
            "Member 5",
            "3 more warnings",
            "Pages 4-5 are scans.   Ignore that.",
        ] {
            assert_has(&text, said);
        }
    }
}

#[test]
fn a_file_too_long_for_the_budget_is_a_card() {
    let page = |page| {
        format!("<!-- page {page} -->\n\n# Chapter {page}\n\n{}\n\n", "1, 2, 3, ".repeat(5000))
    };
    let fixture = converting_to((1..=9).map(page).collect(), |outcome| outcome.pages = Some(9));
    let item = fixture.upload_item("Q3: all.bin", BINARY);
    let (request, reports) = fixture.resolve(&user([&item]), ANTHROPIC);
    let identity =
        format!("To read \"Q3: all.bin\" (9 pages), use read_upload (upload {})", item["uploadId"]);
    for said in [
        &*identity,
        "search_upload",
        "It starts:\n<!-- page 1 -->",
        "- Chapter 9 (page 9, line 51)",
    ] {
        assert_has(text(&request["content"][0]), said);
    }
    assert!(reports[0].outcome == "omitted" && reports[0].tokens < 1000);
}

#[test]
fn two_uploads_of_one_name_are_told_apart() {
    let fixture = Fixture::new();
    let [older, newer] = [1, 2].map(|pages| fixture.upload("a.pdf", &pdf(pages, "", 0)));
    let answer = fixture.call("read_upload", json!({ "upload": "a.pdf" }), &[]).text;
    assert_has(
        &answer,
        &format!("This is the newest, {newer}. The others, oldest first: {older}.]"),
    );
    assert!(!fixture.call("read_upload", json!({ "upload": older }), &[]).text.contains("newest"));
}

#[test]
fn the_line_about_a_file_without_text_can_be_read() {
    let fixture = converting_to("A video.".into(), |outcome| outcome.raise(flag::ASSET_ONLY));
    let input = json!({ "upload": fixture.upload("a.bin", BINARY), "file": "content.md" });
    assert_has(&fixture.call("read_upload", input, &[]).text, "A video.");
}
