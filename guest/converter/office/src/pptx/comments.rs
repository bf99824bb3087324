//! The comments on a slide, with their replies.

use crate::container::Xml;
use crate::flow::Flow;
use crate::ooxml::{People, Relationships, drawing_text::plain_text};
use satchel_document::{Role, Style, Text};
use satchel_io::Result;

pub fn write(links: &Relationships, authors: &People, flow: &mut Flow) -> Result<()> {
    for path in links.parts("comments") {
        let mut xml = links.package.xml(path)?;
        while xml.find(1, "cm")? {
            write_thread(&mut xml, authors, flow)?;
        }
    }
    Ok(())
}

/// A comment's replies stand before its own text in the file.
fn write_thread(xml: &mut Xml, authors: &People, flow: &mut Flow) -> Result<()> {
    let opening = match authors.get(&xml.string("authorId")) {
        Some(name) => format!("Comment by {name}: "),
        None => "Comment: ".into(),
    };
    let (comment, mut text) = (xml.depth(), Text::from(opening.as_str()));
    flow.begin_capture();
    while xml.descendant(comment)? {
        match xml.name() {
            "reply" => write_thread(xml, authors, flow)?,
            "text" => flow.push(&mut text, &xml.text()?, Style::PLAIN, None)?,
            "txBody" => flow.push(&mut text, &plain_text(xml)?, Style::PLAIN, None)?,
            _ => {}
        }
    }
    let replies = flow.end_capture();
    flow.paragraph(Role::BULLET, &text)?;
    flow.replay(replies)
}
