//! Reading through the index: how little it reads, and that a wrong one does no harm.

use crate::support::{ANTHROPIC, Fixture, assert_has, outcomes, parse, user};
use satchel_blocks::View;
use satchel_io::{Folder, Result};
use satchel_uploads::testing::properties;
use serde_json::{Value, json};

/// Some 600 KB, with a heading every hundred paragraphs.
fn long_text() -> String {
    let part = |number: u32| match number % 100 {
        0 => format!("## Part {}\n\n", number / 100),
        _ => format!("Paragraph {number} says that 2\\*3 is **six**, and goes on a little.\n\n"),
    };
    (0..10_000).map(part).collect()
}

fn items(fixture: &Fixture, id: &str, view: &str, options: &[(&str, &str)]) -> Result<Vec<Value>> {
    let (mut all, mut cursor) = (Vec::new(), Some(0));
    while let Some(at) = cursor {
        let options = properties(&[options, &[("cursor", &at.to_string())]].concat());
        let page =
            satchel_library::read_upload(&fixture.session(&[]), id, &View::new(view, &options)?)?;
        all.extend(page.items.iter().map(|item| parse(item)));
        cursor = page.next;
    }
    Ok(all)
}

fn answers(fixture: &Fixture, id: &str) -> [String; 4] {
    [
        ("read_upload", json!({ "upload": id, "sheet": "Part 77" })),
        ("read_upload", json!({ "upload": id, "lines": "15003-15004" })),
        ("read_upload", json!({ "upload": id, "lines": "99999" })),
        ("search_upload", json!({ "upload": id, "query": "9998 says that 2*3 is six" })),
    ]
    .map(|(tool, input)| fixture.call(tool, input, &[]).text)
}

#[test]
fn the_tools_answer_the_same_whatever_became_of_the_index() {
    let fixture = Fixture::new();
    let id = fixture.upload("a.md", long_text().as_bytes());
    let path = format!("uploads/{id}/content.index");
    let (index, expected) = (fixture.folder().bytes(&path).unwrap(), answers(&fixture, &id));
    assert_has(&expected[0], "lines 15402-15601]\n## Part 77\n");
    assert_has(&expected[1], "lines 15003-15004]\n\nParagraph 7501 ");
    assert_has(&expected[2], "has 20001 lines");
    assert_has(&expected[3], "line 19998, under \"Part 99\": Paragraph 9998 says that 2*3 is six,");
    assert!(
        !fixture.uploads().attachment_block(std::slice::from_ref(&id)).unwrap().contains("index")
    );

    let zeroed = [&vec![0; index.len() / 2], &index[index.len() / 2..]].concat();
    for wrong in [&zeroed[..], &index[..index.len() - 1], b"../../other/content.md", b""] {
        fixture.overwrite(&path, wrong);
        assert_eq!(answers(&fixture, &id), expected);
    }
    fixture.folder().remove(&path).unwrap();
    fixture.overwrite(&format!("{path}/folder"), b"x");
    assert_eq!(answers(&fixture, &id), expected);
}

#[test]
fn a_long_text_without_an_index_gets_one_that_is_erased_with_it() {
    let fixture = Fixture::new();
    let id = fixture.upload("a.md", long_text().as_bytes());
    fixture.folder().remove(&format!("uploads/{id}/content.index")).unwrap();
    answers(&fixture, &id);
    let made = fixture.folder().paths().into_iter().filter(|path| path.contains("/.model/"));
    assert_eq!(made.count(), 1);
    fixture.uploads().purge(&id).unwrap();
    assert_eq!(fixture.folder().paths(), [""; 0]);
}

#[test]
fn search_takes_a_phrase_as_it_is_read_or_as_it_is_written() {
    let fixture = Fixture::new();
    let id = fixture
        .upload("a.md", b"\nIt is 23, or 2\\*3.\n\nOnly 23 in [`a_b`](https://example.com/x).");
    let search =
        |query| fixture.call("search_upload", json!({ "upload": id, "query": query }), &[]).text;
    for query in ["2*3", r"2\*3"] {
        assert_eq!(search(query), "1 line of a.md matches:\n- \"a.md\", line 3: It is 23, or 2*3.");
    }
    for query in ["in a_b", "in `a_b`", "example.com/x"] {
        assert_has(&search(query), "line 5: Only 23 in a_b. (https://example.com/x)");
    }
}

#[test]
fn pages_of_blocks_and_chunks_miss_nothing_and_repeat_nothing() {
    let fixture = Fixture::new();
    let id = fixture.upload("a.md", long_text().as_bytes());
    let markdown = fixture.folder().text(&format!("uploads/{id}/content.md")).unwrap();
    let span = |it: &Value| {
        &markdown[it["start"].as_u64().unwrap() as usize..it["end"].as_u64().unwrap() as usize]
    };

    let blocks = items(&fixture, &id, "blocks", &[]).unwrap();
    assert_eq!(blocks.len(), 10_001);
    assert_eq!(
        blocks[10_000]["text"],
        "Paragraph 9999 says that 2*3 is six, and goes on a little."
    );
    assert!(blocks.iter().skip(1).map(span).eq(long_text().trim_end().split("\n\n")));

    let chunks = items(&fixture, &id, "chunks", &[("tokens", "200")]).unwrap();
    assert_eq!(chunks.iter().map(span).collect::<Vec<_>>().join("\n\n"), markdown.trim_end());
    for chunk in &chunks {
        assert_eq!(chunk["text"], span(chunk));
        assert!(
            chunk["tokens"].as_u64().unwrap() <= 210
                && !span(chunk).lines().last().unwrap().starts_with('#')
        );
    }
    assert_eq!(chunks.last().unwrap()["headings"], json!(["Part 99"]));

    let found = items(&fixture, &id, "locate", &[("quote", "A LITTLE. Paragraph 9")]).unwrap();
    assert_eq!(found.len(), 1089);
    assert_eq!(items(&fixture, &id, "locate", &[("quote", "goes on")]).unwrap().len(), 9900);
    assert!(items(&fixture, &id, "locate", &[("quote", " ")]).is_err());
    assert!(items(&fixture, &id, "chunks", &[("tokens", "0")]).is_err());
}

#[test]
fn each_chunk_of_a_table_has_its_header() {
    let fixture = Fixture::new();
    let rows: Vec<_> = (0..3000).map(|row| format!("| Item {row} | {} |", row * 7)).collect();
    let header = "| Name | Price |\n| --- | --- |\n";
    let id =
        fixture.upload("a.md", format!("\n# Prices\n\n{header}{}", rows.join("\n")).as_bytes());
    let chunks = items(&fixture, &id, "chunks", &[]).unwrap();
    let bodies = chunks.iter().filter_map(|it| Some(it["text"].as_str()?.split_once(header)?.1));
    assert!(bodies.flat_map(str::lines).eq(&rows));
    assert!(
        chunks[1..]
            .iter()
            .all(|it| it["headings"] == json!(["Prices"]) && it["tokens"].as_u64() < Some(520))
    );
}

#[test]
fn what_an_inference_remembers_ends_with_erasing_and_reprocessing() {
    let fixture = Fixture::new();
    let upload = |number| fixture.upload_item(&format!("{number}.txt"), b"Some text.");
    let files: Vec<_> = (0..30).map(upload).collect();
    let history: Value = files.iter().map(|file| user([file])).collect();
    let first = fixture.resolve(&history, ANTHROPIC);
    assert_eq!(fixture.resolve(&history, ANTHROPIC), first);

    let id = |index: usize| files[index]["uploadId"].as_str().unwrap();
    fixture.uploads().purge(id(0)).unwrap();
    fixture.uploads().reprocess(id(1), &properties(&[("convert", "false")])).unwrap();
    fixture.uploads().process(id(1)).unwrap();
    let reports = fixture.resolve(&history, ANTHROPIC).1;
    assert_eq!(outcomes(&reports[..3]), ["unavailable", "unavailable", "text"]);
}
