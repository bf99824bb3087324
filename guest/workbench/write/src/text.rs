//! Plain text, without Markdown's marks.

use crate::document::Document;
use pulldown_cmark::Alignment;
use satchel_document::{Block, Marker, Role, Row, Run, Style, Text};
use satchel_io::{Result, SinkWriter};

/// A column is padded no wider, and a longer cell just sticks out.
const MAX_PADDED: usize = 60;

pub fn write(document: &Document, out: &mut SinkWriter) -> Result<String> {
    let mut was_item = false;
    for (index, block) in document.blocks.iter().enumerate() {
        let is_item = matches!(block, Block::Paragraph(Role::Item { .. }, _));
        let text = match block {
            Block::Paragraph(role, text) => paragraph(role, &with_targets(text, document)),
            Block::Table(rows) => table(rows, &document.alignments(index, rows), document),
            _ => "* * *".into(),
        };
        let gap = if index == 0 || (is_item && was_item) { "" } else { "\n" };
        out.put(format!("{gap}{text}\n").as_bytes())?;
        was_item = is_item;
    }
    for (number, (_, note)) in (1..).zip(&document.notes) {
        out.put(format!("\n[{number}] {}\n", with_targets(note, document)).as_bytes())?;
    }
    Ok(if document.pictures.is_empty() {
        String::new()
    } else {
        " Its pictures are left out.".into()
    })
}

/// The words, with those marks that change their meaning.
pub fn plain(text: &Text, document: &Document) -> String {
    spell_out(text, document, false)
}

fn with_targets(text: &Text, document: &Document) -> String {
    spell_out(text, document, true)
}

fn spell_out(text: &Text, document: &Document, has_targets: bool) -> String {
    let run = |(range, run): (std::ops::Range<usize>, &Run)| match (&text.as_str()[range], run) {
        (_, Run::Note(label)) => format!(
            "[{}]",
            document.note_number(label).map_or(label.to_string(), |it| it.to_string())
        ),
        (words, Run::Styled { style, .. }) if style.has(Style::STRIKE) => format!("~~{words}~~"),
        (words, Run::Styled { style, .. }) if style.has(Style::SUPERSCRIPT) => format!("^{words}"),
        (words, Run::Styled { link: Some(url), .. }) if has_targets && !url.ends_with(words) => {
            format!("{words} ({url})")
        }
        (words, _) => words.into(),
    };
    text.runs().map(run).collect()
}

fn paragraph(role: &Role, text: &str) -> String {
    let (lead, indent) = match role {
        Role::Heading { level: level @ ..3, .. } => {
            return format!(
                "{text}\n{}",
                if *level == 1 { "=" } else { "-" }.repeat(text.chars().count())
            );
        }
        Role::Item { depth, marker } => {
            let own = match marker {
                Marker::Number(number) => format!("{number}."),
                Marker::Task { done } => if *done { "[x]" } else { "[ ]" }.into(),
                Marker::Continuation => String::new(),
                _ => "-".into(),
            };
            let lead = format!("{}{own:<2} ", "   ".repeat((*depth).into()));
            (lead.clone(), " ".repeat(lead.len()))
        }
        Role::Quote => ("> ".into(), "> ".into()),
        Role::Code { .. } => ("    ".into(), "    ".into()),
        _ => Default::default(),
    };
    lead + &text.replace('\n', &format!("\n{indent}"))
}

fn table(rows: &[Row], alignments: &[Alignment], document: &Document) -> String {
    let texts = |row: &Row| {
        row.iter().map(|it| with_targets(&it.content, document).replace('\n', " ")).collect()
    };
    let mut rows: Vec<Vec<String>> = rows.iter().map(texts).collect();
    let width = |at: usize| {
        rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0).min(MAX_PADDED)
    };
    let widths: Vec<_> = (0..alignments.len()).map(width).collect();
    rows.insert(1, widths.iter().map(|width| "-".repeat(*width)).collect());
    let line = |row: &Vec<String>| {
        let pad = |((text, width), alignment): ((&String, &usize), &Alignment)| match alignment {
            Alignment::Right => format!("{text:>width$}"),
            _ => format!("{text:<width$}"),
        };
        let cells: Vec<_> = row.iter().zip(&widths).zip(alignments).map(pad).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
