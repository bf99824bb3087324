use crate::converter::{pdf, png};
use crate::support::*;
use satchel_io::{Artifact, Code, Folder, role};
use satchel_uploads::testing::{answer, properties};
use serde_json::{Value, json};

/// Follows the cursor to the end, and returns each answer.
fn all_answers(fixture: &Fixture, tool: &str, mut input: Value, options: Options) -> Vec<String> {
    let mut answers = Vec::new();
    loop {
        let answer = fixture.call(tool, input.clone(), options);
        assert!(!answer.is_error, "{}", answer.text);
        let cursor = answer
            .text
            .rsplit_once("\"cursor\": ")
            .map(|(_, rest)| parse(rest.trim_end_matches(".]")));
        answers.push(answer.text);
        let Some(cursor) = cursor else { return answers };
        input["cursor"] = cursor;
    }
}

#[track_caller]
fn assert_refused(fixture: &Fixture, tool: &str, input: Value, why: &str) {
    let answer = fixture.call(tool, input, &[]);
    assert!(answer.is_error, "{}", answer.text);
    assert_has(&answer.text, why);
}

#[test]
fn every_definition_is_a_tool_that_names_what_it_lacks() {
    let fixture = Fixture::new();
    assert_eq!(satchel_tools::definitions().len(), 10);
    for definition in satchel_tools::definitions() {
        let first = &parse(&definition.input_schema)["required"][0];
        if first.is_string() {
            assert_refused(&fixture, definition.name, json!({}), &format!("{first} is required"));
        }
        assert_refused(&fixture, definition.name, json!([]), "not a JSON object");
    }
    assert_refused(&fixture, "erase", json!({}), "no tool");
    let wrong = satchel_tools::call(&fixture.session(&[("delivery", "post")]), "send_file", "{}");
    assert_eq!(wrong.unwrap_err().code, Code::InvalidArgument);
}

#[test]
fn an_upload_is_read_by_page_or_line() {
    let fixture = Fixture::new();
    let id = fixture.upload("Report.pdf", &pdf(9, "", 0));
    let read = |input| fixture.call("read_upload", input, &[]).text;
    let second = "[Report.pdf, lines 5-8]\n<!-- page 2 -->\n\nText of page 2.\n\n";
    for upload in
        [&id, "report.pdf", &format!("satchel:{id}"), &format!("/s/uploads/{id}/Report.pdf")]
    {
        assert_eq!(
            read(json!({ "upload": upload, "pages": 2, "sheet": "", "lines": null })),
            second
        );
    }
    let line = "[Report.pdf, lines 7-7, from within page 2]\nText of page 2.\n";
    assert_eq!(read(json!({ "upload": id, "lines": "7" })), line);
    assert_refused(
        &fixture,
        "read_upload",
        json!({ "upload": id, "pages": "10" }),
        "pages up to 9",
    );
    assert_refused(&fixture, "read_upload", json!({ "upload": id, "pages": "x" }), "like 7");
    assert_refused(
        &fixture,
        "read_upload",
        json!({ "upload": "x" }),
        &format!("{id} (Report.pdf)"),
    );
}

#[test]
fn a_sheet_is_read_by_its_name() {
    let fixture = Fixture::new();
    fixture.upload(
        "a.md",
        b"## One\n1\n## Q\\_2 (hidden)\n```\n# code\n```\n### Notes\n2\n## Three\n3\n",
    );
    let answer = fixture.call("read_upload", json!({ "upload": "a.md", "sheet": "q_2" }), &[]);
    assert!(answer.text.ends_with("]\n## Q\\_2 (hidden)\n```\n# code\n```\n### Notes\n2\n"));
    let missing = json!({ "upload": "a.md", "sheet": "Four" });
    assert_refused(&fixture, "read_upload", missing, "One; Q_2 (hidden); Notes; Three.");
}

/// A `.bin` holds `old/a.pdf` of one page, `a.pdf` of two and, at the top, an `in.bin`.
fn with_archives() -> Fixture {
    let fixture = Fixture::new();
    fixture.host.preprocess(
        "archive",
        &["*/*"],
        &[role::UPLOAD, role::MEMBER],
        |_, _, context, folder| {
            let mut outcome = answer(folder, "A listing of page counts\n")?;
            let mut files = vec![
                ("members/old/a.pdf", media::PDF, role::MEMBER, pdf(1, "", 0)),
                ("members/a.pdf", media::PDF, role::MEMBER, pdf(2, "", 0)),
            ];
            if context.role == role::UPLOAD {
                files.push(("members/in.bin", media::BINARY, role::MEMBER, vec![0, 1, 0xff]));
            }
            for (path, mime_type, role, bytes) in files {
                folder.write_file(path, &bytes)?;
                outcome.artifacts.push(Artifact::new(path, mime_type, role, 0));
            }
            Ok(outcome)
        },
    );
    fixture
}

#[test]
fn a_search_goes_through_members_and_names_them() {
    let fixture = with_archives();
    let id = fixture.upload("a.bin", &[0, 1, 0xff]);
    let search = |query, options| {
        all_answers(&fixture, "search_upload", json!({ "upload": id, "query": query }), options)
    };
    assert_has(
        &search("page 2", &[])[0],
        "2 lines of a.bin match:\n\
          - \"a.bin\", file \"a.pdf\", page 2, line 7: Text of page 2.\n\
          - \"a.bin\", file \"in.bin/a.pdf\", page 2, line 7: Text of page 2.\n\nOther passages",
    );
    let one_by_one = search("of page", &[("limits.maxToolAnswerBytes", "10")]);
    assert_eq!((one_by_one.len(), one_by_one.concat().matches("\n- ").count()), (8, 8));
    let in_one = json!({ "upload": id, "query": "text", "file": "in.bin/old/a.pdf" });
    assert_has(&fixture.call("search_upload", in_one, &[]).text, "1 line of in.bin/old/a.pdf");
    fixture.folder().remove(&format!("uploads/{id}/converted/members/a.pdf")).unwrap();
    assert_has(&search("page 2", &[])[0], "[1 of the files in a.bin are gone");
}

#[test]
fn a_model_is_told_how_to_read_the_members_that_it_does_not_get() {
    let fixture = with_archives();
    let sent = || fixture.part(&fixture.upload_item("a.bin", &[0, 1, 0xff]), ANTHROPIC);
    assert_has(text(&sent()), "To read a file in it, use read_upload");
    fixture.host.set("inlineMembers", true);
    assert!(!text(&sent()).contains("read_upload"));
}

#[test]
fn an_upload_cannot_take_the_name_of_the_folder_for_its_copies() {
    let fixture = Fixture::new();
    let upload = fixture.queue(satchel_uploads::MODEL_COPIES, &pdf(1, "", 0));
    assert_eq!(upload.original_name, ".model-2");
}

#[test]
fn inlined_members_are_searched_once() {
    let fixture = with_archives();
    fixture.host.set("inlineMembers", true);
    let input =
        json!({ "upload": fixture.upload("a.bin", &[0, 1, 0xff]), "query": "text of page 2" });
    assert_has(&fixture.call("search_upload", input, &[]).text, "2 lines of a.bin");
}

#[test]
fn a_member_is_read_by_its_name_or_by_the_path_of_its_markdown() {
    let fixture = with_archives();
    let id = fixture.upload("a.bin", &[0, 1, 0xff]);
    for file in ["a.pdf", "in.bin/a.pdf", "members/a.pdf", "converted/members/a.pdf/content.md"] {
        let input = json!({ "upload": id, "file": file, "pages": 2 });
        assert!(fixture.call("read_upload", input, &[]).text.ends_with("Text of page 2.\n\n"));
    }
}

#[test]
fn a_long_text_comes_in_bounded_parts_that_add_up() {
    let (fixture, content) =
        (Fixture::new(), format!("{}\n{}", "é😀".repeat(50_000), "row\n".repeat(9000)));
    fixture.upload("a.txt", content.as_bytes());
    let answers = all_answers(&fixture, "read_upload", json!({ "upload": "a.txt" }), &[]);
    assert!(answers.iter().all(|answer| answer.len() < 24_200));
    let body = |answer: &String| {
        answer.split_once("]\n").unwrap().1.split("\n[More follows").next().unwrap().to_owned()
    };
    assert!(answers.iter().map(body).collect::<String>() == format!("Converted:\n{content}"));
}

#[test]
fn a_search_answers_with_pages() {
    let fixture = Fixture::new();
    fixture.upload("a.pdf", &pdf(120, "", 0));
    let search = |query, options| {
        all_answers(
            &fixture,
            "search_upload",
            json!({ "upload": "a.pdf", "query": query }),
            options,
        )
    };
    assert_has(
        &search("OF  page 77", &[])[0],
        "1 line of a.pdf matches:\n- \"a.pdf\", page 77, line 307: Text of page 77.\n",
    );
    assert_has(&search("<!-- page", &[])[0], "No line of a.pdf");
    for options in [&[][..], &[("limits.maxToolAnswerBytes", "500")]] {
        let answers = search("text", options);
        assert!(answers.len() > 2 && answers[0].starts_with("120 lines"));
        assert_eq!(answers.concat().matches("\n- \"a.pdf\", page").count(), 120);
    }
}

#[test]
fn a_search_sees_through_markup_and_line_breaks() {
    let fixture = Fixture::new();
    let content = format!(
        "Die **GRÖßTE**\nZahl\\_1\nit’s 1–2\n{} needle {}",
        "x".repeat(2044),
        "y".repeat(500)
    );
    fixture.upload("a.txt", content.as_bytes());
    let search = |query| {
        fixture.call("search_upload", json!({ "upload": "a.txt", "query": query }), &[]).text
    };
    assert_has(&search("It's 1-2"), "line 4");
    assert_has(&search("größte zahl_1"), "line 3: GRÖßTE Zahl_1");
    assert!(search("needle").contains("needle yyy") && search("needle").len() < 400);
}

#[test]
fn viewed_pages_are_a_reference_that_becomes_a_small_pdf() {
    let (fixture, file) = (Fixture::new(), pdf(300, "", 0));
    let id = fixture.upload("a.pdf", &file);
    for upload in [json!(id), fixture.store("a.pdf", &file)["document"]["path"].take()] {
        let answer =
            fixture.call("view_pages", json!({ "upload": upload, "pages": "281-" }), ANTHROPIC);
        assert_has(&answer.text, "Pages 281-300 of ");
        let item = &parse(&answer.content)[1];
        assert_eq!(
            fixture.part(item, ANTHROPIC)["source"]["data"],
            base64(&pdf(20, "cut=281-300", 0))
        );
        let as_text = fixture.part(item, &[("provider", "text-only")]);
        assert!(text(&as_text).contains("page 281.") && !text(&as_text).contains("page 280."));
    }
    let sdk = fixture.call("view_pages", json!({ "upload": id }), &[("format", "ai-sdk")]);
    assert_has(&sdk.text, "\"pages\": \"21-300\"");
    assert_eq!(parse(&sdk.content)[1]["url"], format!("satchel:{id}?pages=1-20&view=pictures"));
    assert_refused(&fixture, "view_pages", json!({ "upload": id, "pages": 301 }), "only 300 pages");
    fixture.uploads().purge(&id).unwrap();
    assert!(!fixture.folder().paths().iter().any(|path| path.starts_with("uploads/")));
}

#[test]
fn an_image_can_be_viewed_and_a_text_cannot() {
    let fixture = Fixture::new();
    fixture.upload("a.png", &png(9, "", 0));
    fixture.upload("a.txt", b"x");
    let answer = fixture.call("view_pages", json!({ "upload": "a.png" }), &[]);
    assert_eq!(fixture.part(&parse(&answer.content)[1], ANTHROPIC)["type"], "image");
    assert_refused(&fixture, "view_pages", json!({ "upload": "a.txt" }), "Use read_upload");
}

#[test]
fn an_original_is_placed_without_overwriting_even_if_it_failed() {
    let (fixture, file) = (Fixture::new(), pdf(1, "locked", 0));
    fixture.upload("a.pdf", &file);
    let places = [
        ("", "files/a.pdf"),
        ("", "files/a-2.pdf"),
        ("in/", "in/a.pdf"),
        (".", "a.pdf"),
        ("./b", "b"),
    ];
    for (wanted, path) in places {
        assert_has(
            &fixture.call("place_upload", json!({ "upload": "a.pdf", "path": wanted }), &[]).text,
            path,
        );
        assert_eq!(fixture.folder().bytes(path).unwrap(), file);
    }
}

#[test]
fn a_sent_file_is_a_snapshot_on_the_download_route() {
    let fixture = Fixture::new();
    fixture.overwrite("out/r.csv", b"a,b\n1,2\n");
    let input = json!({ "path": "out/r.csv", "name": "../Q 3.csv" });
    let answer = fixture.call("send_file", input, &[("baseUrl", "https://app/")]);
    let sent = answer.sent.unwrap();
    assert_eq!(sent.url, format!("https://app/sessions/s1/uploads/{}/Q%203.csv", sent.upload_id));
    assert!(answer.text.ends_with(&sent.url) && answer.directive.is_none());
    fixture.overwrite("out/r.csv", b"changed");
    let snapshot = fixture.uploads().open(&sent.upload_id, None).unwrap();
    assert_eq!(snapshot.read(0, 99).unwrap(), b"a,b\n1,2\n");
    assert!(
        fixture.uploads().list(&properties(&[("pending", "true")])).unwrap().uploads.is_empty()
    );
}

#[test]
fn an_upload_that_no_message_has_used_can_be_hidden_from_every_tool() {
    let fixture = Fixture::new();
    let sent = fixture.upload("sent.txt", b"The code is public.");
    let draft = fixture.upload("draft.txt", b"The code is 4711.");
    fixture.uploads().mark_used(std::slice::from_ref(&sent), "m1").unwrap();
    let call = |tool, input| fixture.call(tool, input, &[("usedOnly", "true")]);

    let path = format!("uploads/{draft}/draft.txt");
    for (tool, input) in [
        ("read_upload", json!({ "upload": draft })),
        ("read_upload", json!({ "upload": "draft.txt" })),
        ("read_upload", json!({ "upload": path })),
        ("search_upload", json!({ "upload": draft, "query": "code" })),
        ("compare_uploads", json!({ "upload": sent, "with": draft })),
        ("place_upload", json!({ "upload": draft, "path": "copy.txt" })),
        ("send_file", json!({ "path": path })),
        ("send_file", json!({ "path": format!("uploads/{draft}/content.md") })),
    ] {
        let answer = call(tool, input);
        assert!(answer.is_error && !answer.text.contains("4711"), "{tool}: {}", answer.text);
    }
    for (tool, input) in [
        ("list_uploads", json!({})),
        ("search_upload", json!({ "query": "code" })),
        ("read_upload", json!({ "upload": "missing.txt" })),
    ] {
        let text = call(tool, input).text;
        assert!(text.contains("sent.txt") && !text.contains("draft"), "{tool}: {text}");
    }

    fixture.uploads().mark_used(std::slice::from_ref(&draft), "m2").unwrap();
    assert_has(&call("read_upload", json!({ "upload": "draft.txt" })).text, "4711");
    assert!(call("send_file", json!({ "path": path })).sent.is_some());
}

#[test]
fn no_path_leaves_the_session() {
    let fixture = Fixture::new();
    let id = fixture.upload("a.txt", b"x");
    for path in ["../s2/a", "/outside", "a/../../s2/a", "a\\..\\b"] {
        assert_refused(&fixture, "send_file", json!({ "path": path }), "does not stay");
        assert_refused(
            &fixture,
            "place_upload",
            json!({ "upload": id, "path": path }),
            "does not stay",
        );
        assert_refused(
            &fixture,
            "read_upload",
            json!({ "upload": id, "file": path }),
            "no text file",
        );
    }
    let other = fixture.try_session("s2", &[]).unwrap();
    assert!(
        satchel_tools::call(&other, "read_upload", &json!({ "upload": id }).to_string())
            .unwrap()
            .is_error
    );
}

#[test]
fn a_file_that_was_sent_back_does_not_hide_the_upload_of_its_name() {
    let fixture = Fixture::new();
    fixture.upload("a.txt", b"theirs");
    for name in ["a.txt", "b.txt"] {
        fixture.overwrite(name, b"mine");
        fixture.call("send_file", json!({ "path": name }), &[]);
    }
    assert_has(&fixture.call("read_upload", json!({ "upload": "a.txt" }), &[]).text, "theirs");
    assert!(!fixture.call("place_upload", json!({ "upload": "b.txt" }), &[]).is_error);
}

#[test]
fn a_cursor_moves_on_through_text_that_is_not_utf8() {
    let fixture = Fixture::new();
    let id = fixture.upload("a.txt", b"x");
    fixture.overwrite(&format!("uploads/{id}/content.md"), b"\xff\xff\nlast\n");
    let answer = fixture.call("read_upload", json!({ "upload": id, "cursor": 3 }), &[]);
    assert_eq!(answer.text, "[a.txt, lines 2-2]\nlast\n");
}
