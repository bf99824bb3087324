//! One page that needs no other file, and has no script.

use crate::{document::Document, escape::Escaped};
use base64::{Engine, engine::general_purpose::STANDARD};
use pulldown_cmark::Alignment;
use satchel_document::{Block, Marker, Role, Row, Run, Style, Text, check_box};
use satchel_io::{Result, SinkWriter};
use std::io::Write;

const TAGS: [(Style, &str); 7] = [
    (Style::BOLD, "strong"),
    (Style::ITALIC, "em"),
    (Style::STRIKE, "s"),
    (Style::INSERTED, "u"),
    (Style::SUPERSCRIPT, "sup"),
    (Style::SUBSCRIPT, "sub"),
    (Style::CODE, "code"),
];

struct Page<'a> {
    document: &'a Document<'a>,
    out: &'a mut SinkWriter,
    /// The tags of the open lists, each of which has an open item.
    lists: Vec<&'static str>,
}

pub fn write(document: &Document, out: &mut SinkWriter) -> Result<String> {
    let title = Escaped(document.title().unwrap_or("Document"));
    let style = include_str!("page.css");
    writeln!(out, "<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
    writeln!(
        out,
        "<title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body dir=\"auto\">"
    )?;
    let mut page = Page { document, out, lists: Vec::new() };
    document.blocks.iter().enumerate().try_for_each(|(index, block)| page.block(index, block))?;
    page.close_lists(0)?;
    if !document.notes.is_empty() {
        writeln!(page.out, "<hr>\n<ol class=\"notes\">")?;
        for (number, (_, note)) in (1..).zip(&document.notes) {
            page.element("li", &format!(" id=\"note-{number}\""), note)?;
        }
        writeln!(page.out, "</ol>")?;
    }
    writeln!(page.out, "</body>\n</html>")?;
    Ok(String::new())
}

impl Page<'_> {
    fn block(&mut self, index: usize, block: &Block) -> Result<()> {
        if let Block::Paragraph(Role::Item { depth, marker }, text) = block {
            return self.item(usize::from(*depth), marker, text);
        }
        self.close_lists(0)?;
        match block {
            Block::Paragraph(Role::Heading { level, .. }, text) => {
                self.element(&format!("h{level}"), "", text)
            }
            Block::Paragraph(Role::Quote, text) => self.element("blockquote", "", text),
            Block::Paragraph(Role::Code { .. }, code) => {
                Ok(writeln!(self.out, "<pre><code>{}</code></pre>", Escaped(code.as_str()))?)
            }
            Block::Paragraph(_, text) => self.element("p", "", text),
            Block::Table(rows) => self.table(rows, &self.document.alignments(index, rows)),
            _ => Ok(writeln!(self.out, "<hr>")?),
        }
    }

    fn item(&mut self, depth: usize, marker: &Marker, text: &Text) -> Result<()> {
        self.close_lists(depth + 1)?;
        let (list, opening) = match marker {
            Marker::Continuation => return self.element("p", "", text),
            Marker::Number(number) => ("ol", format!("<li value=\"{number}\">")),
            Marker::Task { done } => ("ul", format!("<li class=\"task\">{} ", check_box(*done))),
            _ => ("ul", "<li>".into()),
        };
        if self.lists.get(depth) == Some(&list) {
            writeln!(self.out, "</li>")?;
        } else {
            self.close_lists(depth)?;
            self.lists.push(list);
            writeln!(self.out, "<{list}>")?;
        }
        self.out.put(opening.as_bytes())?;
        self.text(text)
    }

    fn close_lists(&mut self, kept: usize) -> Result<()> {
        for list in self.lists.split_off(kept.min(self.lists.len())).iter().rev() {
            writeln!(self.out, "</li>\n</{list}>")?;
        }
        Ok(())
    }

    fn table(&mut self, rows: &[Row], alignments: &[Alignment]) -> Result<()> {
        for (index, row) in rows.iter().enumerate() {
            writeln!(self.out, "{}<tr>", if index == 0 { "<table>\n<thead>" } else { "" })?;
            for (cell, alignment) in row.iter().zip(alignments) {
                let class = match alignment {
                    Alignment::Right => " class=\"right\"",
                    Alignment::Center => " class=\"center\"",
                    _ => "",
                };
                self.element(if index == 0 { "th" } else { "td" }, class, &cell.content)?;
            }
            writeln!(self.out, "</tr>{}", if index == 0 { "</thead>" } else { "" })?;
        }
        Ok(writeln!(self.out, "</table>")?)
    }

    fn element(&mut self, name: &str, attributes: &str, text: &Text) -> Result<()> {
        write!(self.out, "<{name}{attributes}>")?;
        self.text(text)?;
        Ok(writeln!(self.out, "</{name}>")?)
    }

    fn text(&mut self, text: &Text) -> Result<()> {
        for (range, run) in text.runs() {
            let words = Escaped(&text.as_str()[range]).to_string();
            let html = match run {
                Run::Styled { style, link } => {
                    let tags = TAGS.iter().filter(|(mark, _)| style.has(*mark));
                    let html = tags.fold(words.replace('\n', "<br>"), |html, (_, tag)| {
                        format!("<{tag}>{html}</{tag}>")
                    });
                    match link {
                        Some(url) => format!("<a href=\"{}\">{html}</a>", Escaped(url)),
                        None => html,
                    }
                }
                Run::Note(label) => match self.document.note_number(label) {
                    Some(number) => format!("<sup><a href=\"#note-{number}\">{number}</a></sup>"),
                    None => format!("<sup>{}</sup>", Escaped(label)),
                },
                Run::Image(target) if let Some((_, picture)) = self.document.picture(target) => {
                    let kind = if picture.is_png { "png" } else { "jpeg" };
                    let data = STANDARD.encode(picture.bytes()?);
                    format!("<img alt=\"{words}\" src=\"data:image/{kind};base64,{data}\">")
                }
                _ => words,
            };
            self.out.put(html.as_bytes())?;
        }
        Ok(())
    }
}
