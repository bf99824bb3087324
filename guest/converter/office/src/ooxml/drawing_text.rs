//! The text and tables of DrawingML shapes.

use super::bullets::{Bullet, Bullets, List, read_bullet, read_bullets};
use super::{Relationships, math};
use crate::container::Xml;
use crate::flow::{Flow, Ink, Table};
use satchel_document::{Paint, Role, Style, SymbolFont, SymbolFonts, Text};
use satchel_io::Result;

/// DrawingML has nine levels, counted from 0.
const DEEPEST_LEVEL: u8 = 8;

/// All text inside the current element, a line for each paragraph.
pub fn plain_text(xml: &mut Xml) -> Result<String> {
    let (element, mut text) = (xml.depth(), String::new());
    while xml.descendant(element)? {
        match xml.name() {
            "t" | "v" | "text" => xml.text_into(&mut text)?,
            "p" | "br" | "pt" if !text.is_empty() && !text.ends_with('\n') => text.push('\n'),
            _ => {}
        }
    }
    Ok(text)
}

/// Writes the current `txBody` element. `bullets` are those that its shape inherits.
pub fn write_body(
    xml: &mut Xml,
    links: &Relationships,
    flow: &mut Flow,
    mut bullets: Bullets,
) -> Result<()> {
    let (body, mut list) = (xml.depth(), List::default());
    while xml.child(body)? {
        match xml.name() {
            "lstStyle" => read_bullets(xml, &mut bullets)?,
            "p" => {
                let (depth, bullet, text) = read_paragraph(xml, links, flow)?;
                if !text.is_blank() {
                    let label = list.label(depth, bullet.or(bullets[usize::from(depth)]));
                    flow.paragraph(Role::Body.listed(depth, label), &text)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Writes the current `tbl` element.
pub fn write_table(xml: &mut Xml, links: &Relationships, flow: &mut Flow) -> Result<()> {
    let (element, mut table) = (xml.depth(), Table::default());
    // A cell's fill comes after its text, or from a style.
    flow.background = Paint::Unknown;
    while xml.find(element, "tr")? {
        let row = xml.depth();
        while xml.find(row, "tc")? {
            let is_covered = ["hMerge", "vMerge"].iter().any(|name| xml.flag(name) == Some(true));
            flow.begin_capture();
            if !is_covered && xml.find(xml.depth(), "txBody")? {
                write_body(xml, links, flow, Bullets::default())?;
            }
            let blocks = flow.end_capture();
            table.cell(flow, blocks, 1)?;
        }
        table.end_row(flow)?;
    }
    table.finish(flow)
}

fn read_paragraph(
    xml: &mut Xml,
    links: &Relationships,
    flow: &mut Flow,
) -> Result<(u8, Option<Bullet>, Text)> {
    let (paragraph, mut depth, mut bullet, mut text) = (xml.depth(), 0, None, Text::new());
    while xml.descendant(paragraph)? {
        match xml.name() {
            "pPr" => {
                depth = xml.number("lvl").unwrap_or(0).min(DEEPEST_LEVEL);
                bullet = read_bullet(xml)?;
            }
            "r" | "fld" => read_run(xml, links, flow, &mut text)?,
            "br" => flow.push(&mut text, "\n", Style::PLAIN, None)?,
            "oMath" => {
                let latex = math::latex(xml, flow)?;
                flow.push_math(&mut text, &latex, Style::PLAIN);
            }
            "Fallback" => xml.skip()?,
            _ => {}
        }
    }
    Ok((depth, bullet, text))
}

fn read_run(xml: &mut Xml, links: &Relationships, flow: &mut Flow, text: &mut Text) -> Result<()> {
    let (run, mut look) = (xml.depth(), Look::default());
    while xml.child(run)? {
        match xml.name() {
            "rPr" => look = Look::read(xml, links, flow)?,
            "t" => {
                let words = xml.text()?.replace("_x000B_", "\n");
                let words: String = words.chars().map(|c| look.fonts.draw(c)).collect();
                flow.push(text, &words, look.style, look.link)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// What the properties of a run make of its text.
#[derive(Default)]
struct Look<'a> {
    style: Style,
    link: Option<&'a str>,
    fonts: SymbolFonts,
}

impl<'a> Look<'a> {
    fn read(xml: &mut Xml, links: &'a Relationships, flow: &Flow) -> Result<Self> {
        let baseline = xml.string("baseline").trim_end_matches('%').parse().unwrap_or(0);
        let style = Style::PLAIN
            .with(Style::BOLD, xml.flag("b") == Some(true))
            .with(Style::ITALIC, xml.flag("i") == Some(true))
            .with(Style::STRIKE, xml.attribute("strike").is_some_and(|s| s != "noStrike"))
            .with(Style::SUPERSCRIPT, baseline > 0)
            .with(Style::SUBSCRIPT, baseline < 0);
        let (properties, mut look) = (xml.depth(), Self::default());
        let (mut ink, mut is_unfilled) = (Ink { colour: Paint::Unknown, ..Ink::default() }, false);
        while xml.child(properties)? {
            match xml.name() {
                "hlinkClick" => {
                    look.link = xml.relationship_id().and_then(|id| links.url(&id));
                    ink.has_effect = true;
                }
                "latin" => look.fonts.for_letters = SymbolFont::named(&xml.string("typeface")),
                "sym" => look.fonts.for_private_range = SymbolFont::named(&xml.string("typeface")),
                "noFill" => is_unfilled = true,
                "solidFill" => ink.colour = flow.theme.colour(xml)?,
                "highlight" => ink.highlight = flow.theme.colour(xml)?,
                "ln" | "effectLst" => {
                    ink.has_effect |= xml.child(xml.depth())? && xml.name() != "noFill";
                }
                _ => {}
            }
        }
        let is_invisible =
            (is_unfilled && !ink.has_effect) || ink.is_invisible(flow.background, || Ok(false))?;
        Ok(Self { style: style.with(Style::HIDDEN, is_invisible), ..look })
    }
}
