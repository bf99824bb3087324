//! The exact Markdown of each block, and what a draft makes of failures and files.

use satchel_document::{Block, Cell, CellText, Marker, Origin, Role, Style, Text};
use satchel_draft::{Convert, Verbatim, convert_bytes};
use satchel_io::memory::MemoryFolder;
use satchel_io::{Code, Context, Error, Options, Outcome, Result, flag};

fn run(format: Convert, limits: &[(&str, u64)]) -> Result<(Outcome, MemoryFolder)> {
    let mut options = Options::default();
    limits.iter().try_for_each(|(name, value)| options.limits.set(name, *value))?;
    convert_bytes(format, b"x", media::TEXT, &Context::new("a.txt", options))
}

fn markdown(format: Convert) -> String {
    run(format, &[]).unwrap().1.text("content.md").unwrap()
}

fn styled(runs: &[(&str, Style)]) -> Text {
    let mut text = Text::new();
    runs.iter().for_each(|(words, style)| text.push(words, *style));
    text
}

#[test]
fn ordinary_text_gets_no_backslashes() {
    const TEXT: &str = r"snake_case, 2 * 3 < 7, AT&T, C:\Users, [1], #tag, a|b, p<0.05!";
    assert_eq!(markdown(|_, draft| draft.block(&Block::body(TEXT))), format!("{TEXT}\n"));
}

#[test]
fn markup_and_spaces_are_found_anywhere_in_a_long_line() {
    let format: Convert = |_, draft| {
        draft.begin_table(1)?;
        for at in 1..40 {
            for middle in ["  ", " \t", "`", "|", "\x7f"] {
                let text = format!("{}{middle}{} ", "a".repeat(at), "b".repeat(40 - at));
                draft.table_row(
                    1,
                    [Cell::new(CellText::Plain(&text))].into_iter(),
                    &Origin::NONE,
                )?;
            }
        }
        Ok(())
    };
    let expected = (1..40).flat_map(|at| {
        [" ", " ", "\\`", "\\|", ""]
            .map(|middle| format!("| {}{middle}{} |", "a".repeat(at), "b".repeat(40 - at)))
    });
    let written = markdown(format);
    assert!(written.lines().filter(|line| *line != "| --- |").eq(expected), "{written}");
}

#[test]
fn a_page_marker_in_text_is_not_found_by_a_search() {
    let written = markdown(|_, draft| {
        draft.block(&Block::Page(1))?;
        draft.block(&Block::body("<!-- page 2 -->"))?;
        draft.begin_verbatim(Verbatim::Plain)?;
        draft.verbatim("<!-- page 3 -->")?;
        draft.begin_verbatim(Verbatim::Markdown)?;
        draft.verbatim("<!-- page 4 -->")
    });
    assert_eq!(written.matches("<!-- page").count(), 1, "{written}");
}

#[test]
fn marks_leave_out_the_punctuation_that_would_break_them() {
    let written = markdown(|_, draft| {
        let plain = Style::PLAIN;
        let runs = [("Note:", Style::BOLD), ("a ", plain), ("Note: ", Style::BOLD), ("H", plain)];
        let mut text = styled(&runs);
        text.push("2", Style::SUBSCRIPT);
        text.push(" a`b", Style::CODE);
        draft.block(&Block::body(text))
    });
    assert_eq!(written, "**Note**:a **Note:** H<sub>2</sub> `` a`b ``\n");
}

#[test]
fn links_cannot_run_code_or_leave_their_parentheses() {
    let written = markdown(|_, draft| {
        let mut text = Text::new();
        text.push_linked("one ", Style::PLAIN, Some("java\tscript:alert(1)"));
        text.push_linked("two", Style::PLAIN, Some("https://example.com/a b)"));
        text.push_note("1");
        text.push("(three)", Style::PLAIN);
        draft.block(&Block::body(text))
    });
    assert_eq!(written, "one [two](https://example.com/a%20b%29)[^1] (three)\n");
}

#[test]
fn code_in_a_link_cannot_turn_it_into_a_definition() {
    let written = markdown(|_, draft| {
        let mut text = Text::new();
        text.push_linked("a[i]:", Style::CODE, Some("url"));
        draft.block(&Block::body(text))
    });
    assert_eq!(written, "[a\\[i\\]:](url)\n");
}

#[test]
fn lists_nest_under_the_width_of_their_markers() {
    let written = markdown(|_, draft| {
        let items = [
            (0, Marker::Number(10)),
            (1, Marker::Task { done: true }),
            (1, Marker::Continuation),
            (0, Marker::Label("b)".into())),
        ];
        let text = &"x".into();
        items
            .into_iter()
            .try_for_each(|(depth, marker)| draft.paragraph(&Role::Item { depth, marker }, text))
    });
    assert_eq!(written, "10. x\n    - [x] x\n\n      x\n- b) x\n");
}

#[test]
fn short_rows_are_padded_and_cells_keep_their_lines() {
    let written = markdown(|_, draft| {
        let row = |cells: &[&str]| cells.iter().map(|text| Cell::new(Text::from(*text))).collect();
        draft.block(&Block::Table(vec![row(&["a"]), row(&["1|2", "x\ny"])]))
    });
    assert_eq!(written, "| a | |\n| --- | --- |\n| 1\\|2 | x<br>y |\n");
}

#[test]
fn a_fence_that_markdown_leaves_open_is_closed() {
    let written = markdown(|_, draft| {
        draft.begin_verbatim(Verbatim::Markdown)?;
        draft.verbatim("~~~~ sh\r")?;
        draft.verbatim("\nls")?;
        draft.block(&Block::body("after"))
    });
    assert_eq!(written, "~~~~ sh\nls\n~~~~\n\nafter\n");
}

#[test]
fn damage_after_some_text_is_a_partial_result_and_before_it_an_error() {
    let late: Convert =
        |_, draft| draft.block(&Block::body("kept")).and(Err(Error::corrupt("Cut.")));
    let (outcome, folder) = run(late, &[]).unwrap();
    assert!(outcome.has(flag::TRUNCATED));
    assert_eq!(folder.text("content.md").unwrap(), "kept\n\n*[The rest is missing. Cut.]*\n");

    let early: Convert = |_, draft| draft.block(&Block::Page(1)).and(Err(Error::corrupt("Cut.")));
    assert_eq!(run(early, &[]).err().unwrap().code, Code::Corrupt);
    let store: Convert =
        |_, draft| draft.block(&Block::body("a")).and(Err(Error::storage("Full.")));
    assert_eq!(run(store, &[]).err().unwrap().code, Code::Storage);
}

#[test]
fn the_output_limit_ends_endless_text() {
    let endless: Convert = |_, draft| (0..).try_for_each(|_| draft.block(&Block::body("again")));
    let (outcome, _) = run(endless, &[("maxOutputBytes", 1000)]).unwrap();
    assert!(outcome.has(flag::TRUNCATED) && outcome.content().unwrap().size < 1200);
}

#[test]
fn insertions_follow_a_picture_and_end_a_members_line() {
    let format: Convert = |_, draft| {
        let mut text = Text::new();
        text.push_image(
            "cat",
            &draft.add_image(media::PNG, None, |file| file.put(b"png"))?.unwrap(),
        );
        draft.block(&Block::body(text))?;
        draft.add_member("a.txt", &mut &b"abc"[..])
    };
    let (outcome, folder) = run(format, &[]).unwrap();
    let content = folder.text("content.md").unwrap();
    let places = outcome.insertions.iter().map(|it| {
        (&content[..it.offset as usize], outcome.artifacts[it.artifact as usize].path.as_str())
    });
    let expected = [
        ("![cat](images/image-1.png)\n", "images/image-1.png"),
        ("![cat](images/image-1.png)\n\n- a.txt (3B)", "members/a.txt"),
    ];
    assert_eq!(places.collect::<Vec<_>>(), expected);
}

#[test]
fn a_streamed_table_starts_again_under_its_header() {
    let written = markdown(|_, draft| {
        let row = |cells: &[&str]| cells.iter().map(|text| Cell::new(Text::from(*text))).collect();
        draft.begin_table(1)?;
        draft.table_rows(&[row(&["h"]), row(&["1"]), row(&["2", "3"])])?;
        draft.notice("Between")?;
        draft.table_rows(&[row(&["4"])])
    });
    let wide = "| h | |\n| --- | --- |\n";
    assert_eq!(
        written,
        format!("| h |\n| --- |\n| 1 |\n\n{wide}| 2 | 3 |\n\n*[Between]*\n\n{wide}| 4 | |\n")
    );
}
