//! Whatever a file says, a GFM parser must read it back as the same text in the same place.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use satchel_document::index::IndexWriter;
use satchel_document::{Block, Cell, Marker, Origin, Role, Style, Text};
use satchel_io::memory::MemoryFolder;
use satchel_io::{Folder, Limits, Result};
use satchel_markdown::{Reader, Syntax, Writer, plain_text};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    " ", " ", " ", "\n", "\n", "\r\n", "\t", "    ", "a", "b", "é", "1", "1.", "2)", "#", "## ", "-", "- ",
    "---", "+", "=", "===", "*", "**", "_", "__", "~", "~~", "~~~", "`", "```", "|", ":", ":-", ">", "<",
    "<b>", "</b>", "<!-- page 3 -->", "<1@b.c>", "<x:y>", "[", "]", "[x]", "[ ]", "[^", "(", ")", "(u)",
    "!", "&", "&amp;", "amp;", "&#35;", "\\", ".", "\"", "\u{1}", "\u{a0}",
];

fn words() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(WORDS), 0..8).prop_map(|words| words.concat())
}

#[derive(Clone, Debug)]
enum Run {
    Styled(Style),
    Linked(Style),
    Image,
}

fn runs() -> impl Strategy<Value = Vec<(String, Run)>> {
    use Style as S;
    let styles = vec![
        S::PLAIN,
        S::PLAIN,
        S::BOLD,
        S::ITALIC,
        S::BOLD | S::ITALIC,
        S::STRIKE,
        S::CODE,
        S::SUPERSCRIPT,
        S::INSERTED | S::BOLD,
        S::DELETED,
        S::HIDDEN | S::CODE,
    ];
    let style = || prop::sample::select(styles.clone());
    let run = prop_oneof![6 => style().prop_map(Run::Styled), 2 => style().prop_map(Run::Linked), 1 => Just(Run::Image)];
    prop::collection::vec((words(), run), 1..5)
}

fn write(fill: impl FnOnce(&mut Writer) -> Result<()>) -> String {
    let folder = MemoryFolder::default();
    let index = IndexWriter::new(&folder, "index");
    let mut writer = Writer::new(folder.create("out").unwrap(), Some(index), &Limits::default());
    fill(&mut writer).unwrap();
    writer.block(&Block::body("end"), &Origin::NONE).unwrap();
    let (size, index) = writer.finish().unwrap();
    index.unwrap().finish(size).unwrap();
    let markdown = folder.text("out").unwrap();
    check_way_back(&folder, &markdown);
    markdown
}

/// With the index and without it, the plain text of the entries is what a parser reads.
fn check_way_back(folder: &MemoryFolder, markdown: &str) {
    let (text, index) = (folder.open("out").unwrap(), folder.open("index").unwrap());
    let comparable = |text: &str| {
        let names = ["del>", "ins>", "hidden>"];
        let tags = names.iter().flat_map(|name| [format!("<{name}"), format!("</{name}")]);
        tags.fold(visible(text).replace(['~', '^'], ""), |text, tag| text.replace(&tag, ""))
    };
    for index in [Some(&*index), None] {
        let reader = Reader::new(&*text, Syntax::Markdown, index).unwrap();
        assert_eq!(reader.has_index(), index.is_some());
        let entries = reader.entries().map(Result::unwrap);
        let plain: String =
            entries.map(|it| plain_text(it.kind, &reader.text(it.span).unwrap()).text).collect();
        assert_eq!(comparable(&plain), comparable(&read(markdown).text), "{markdown:?}");
    }
}

/// What a parser makes of Markdown.
#[derive(Default)]
struct Reading {
    text: String,
    blocks: Vec<&'static str>,
    /// Emphasis, code and links.
    spans: usize,
    targets: Vec<String>,
}

fn read(markdown: &str) -> Reading {
    let gfm = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let mut reading = Reading::default();
    for event in Parser::new_ext(markdown, gfm) {
        match event {
            Event::Text(text) => reading.text.push_str(&text),
            Event::Code(text) => {
                reading.text.push_str(&text);
                reading.spans += 1;
            }
            Event::InlineHtml(tag) if &*tag == "<br>" => reading.text.push(' '),
            Event::InlineHtml(tag)
                if matches!(
                    &*tag,
                    "<sup>"
                        | "</sup>"
                        | "<del>"
                        | "</del>"
                        | "<ins>"
                        | "</ins>"
                        | "<hidden>"
                        | "</hidden>"
                ) =>
            {
                reading.spans += 1
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough) => reading.spans += 1,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                reading.targets.push(dest_url.into_string());
                reading.spans += 1;
            }
            Event::Start(tag) => reading.blocks.push(match tag.to_end() {
                TagEnd::Paragraph => "p",
                TagEnd::Heading(_) => "h",
                TagEnd::BlockQuote(_) => "quote",
                TagEnd::CodeBlock => "code",
                TagEnd::List(_) => "list",
                TagEnd::Item => "item",
                TagEnd::Table => "table",
                TagEnd::TableHead | TagEnd::TableRow => "row",
                TagEnd::TableCell => "cell",
                _ => "other",
            }),
            Event::SoftBreak | Event::HardBreak | Event::End(_) => reading.text.push(' '),
            _ => reading.blocks.push("other"),
        }
    }
    reading
}

fn visible(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !c.is_control()).collect()
}

/// Writes `text` in every place that takes text, and reads it back.
fn check_places(text: &Text, may_have_spans: bool) -> Result<(), TestCaseError> {
    let rows = vec![vec![Cell::new(text.clone()), Cell::new("x".into())]];
    let paragraph = |role| Block::Paragraph(role, text.clone());
    let item = |marker| paragraph(Role::Item { depth: 0, marker });
    let places: [(Block, &[&str], &str); 6] = [
        (paragraph(Role::Body), &["p", "p"], "end"),
        (paragraph(Role::heading(2)), &["h", "p"], "end"),
        (paragraph(Role::Quote), &["quote", "p", "p"], "end"),
        (item(Marker::Bullet), &["list", "item", "p"], "end"),
        (item(Marker::Number(10)), &["list", "item", "p"], "end"),
        (Block::Table(rows), &["table", "row", "cell", "cell", "p"], "xend"),
    ];
    for (block, blocks, tail) in places {
        let markdown = write(|writer| writer.block(&block, &Origin::NONE));
        let reading = read(&markdown);
        prop_assert_eq!(visible(&reading.text), visible(text.as_str()) + tail, "{:?}", markdown);
        prop_assert!(text.is_blank() || reading.blocks == blocks, "{:?}", markdown);
        prop_assert!(may_have_spans || reading.spans == 0, "{:?}", markdown);
        prop_assert!(reading.targets.iter().all(|it| it == "target"), "{:?}", markdown);
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn unstyled_text_stays_text(words in words()) {
        check_places(&words.as_str().into(), false)?;
    }

    #[test]
    fn styled_text_stays_text(runs in runs()) {
        let mut text = Text::new();
        for (words, run) in &runs {
            match run {
                Run::Styled(style) => text.push(words, *style),
                Run::Linked(style) => text.push_linked(words, *style, Some("target")),
                Run::Image => text.push_image(words, "target"),
            }
        }
        check_places(&text, true)?;
    }

    #[test]
    fn a_notice_stays_one_paragraph(words in words()) {
        let markdown = write(|writer| writer.paragraph(&Role::Notice, &words.as_str().into(), &Origin::NONE));
        let reading = read(&markdown);
        prop_assert_eq!(visible(&reading.text), format!("[{}]end", visible(&words)), "{:?}", markdown);
        prop_assert_eq!(reading.blocks, ["p", "p"]);
    }

    #[test]
    fn a_plain_file_stays_text(pieces in prop::collection::vec(words(), 1..4)) {
        let markdown = write(|writer| {
            writer.begin_plain()?;
            pieces.iter().try_for_each(|piece| writer.verbatim(piece))
        });
        let reading = read(&markdown);
        prop_assert_eq!(visible(&reading.text), visible(&pieces.concat()) + "end", "{:?}", markdown);
        prop_assert!(reading.blocks.iter().all(|it| matches!(*it, "p" | "code")), "{:?}", markdown);
        prop_assert_eq!(reading.spans, 0, "{:?}", markdown);
    }

    #[test]
    fn code_stays_in_its_fence(pieces in prop::collection::vec(words(), 1..4)) {
        let markdown = write(|writer| {
            writer.begin_code("text", "", &Origin::NONE)?;
            pieces.iter().try_for_each(|piece| writer.verbatim(piece))
        });
        let reading = read(&markdown);
        prop_assert_eq!(visible(&reading.text), visible(&pieces.concat()) + "end");
        prop_assert_eq!(reading.blocks, ["code", "p"], "{:?}", markdown);
        prop_assert!(!markdown.contains("\n<!-- page"), "{:?}", markdown);
    }
}

#[test]
fn a_target_is_read_as_it_was_given_whatever_references_it_spells() {
    let spelt =
        ["&#106;avascript:a", "&#x6A;avascript:a", "javascript&colon;a", "java&Tab;script:a"];
    for target in spelt.into_iter().chain(["&#106avascript:a", "/?a=1&b=2&amp;c", "R&D;.png"]) {
        let mut text = Text::new();
        text.push_linked("link", Style::PLAIN, Some(target));
        text.push_image("picture", target);
        let markdown = write(|writer| writer.paragraph(&Role::Body, &text, &Origin::NONE));
        assert_eq!(read(&markdown).targets, [target; 2], "{markdown}");
        assert!(!markdown.contains("(&#"), "{markdown}");
    }
}
