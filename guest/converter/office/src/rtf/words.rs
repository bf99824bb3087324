//! What RTF's control words do.

use super::Reader;
use super::state::{Destination, OnClose, charset};
use super::vocabulary::{character, destination, picture_type};
use crate::container::code_page;
use crate::flow::Emphasis;
use satchel_document::{Paint, Style};
use satchel_io::Result;

/// Far more than the 63 that Word allows in a row.
const MAX_CELLS: usize = 1024;

impl Reader<'_, '_, '_> {
    pub(super) fn word(&mut self, word: &str, number: Option<i32>) -> Result<()> {
        let is_optional = std::mem::replace(&mut self.is_optional, word == "*");
        if word == "u" {
            return self.unit(number.unwrap_or(0) as u16);
        }
        self.flush()?;
        self.pending.skip = 0;
        let is_wrapped_tag = word == "htmltag" && self.html.is_some();
        let tag = is_wrapped_tag.then_some((Destination::Text, OnClose::Nothing));
        if let Some((destination, on_close)) = tag.or_else(|| destination(word)) {
            self.begin_destination(word, destination, on_close);
            return Ok(());
        }
        // A character style is marked as optional in the text too.
        if is_optional && (word != "cs" || self.state.destination == Destination::Styles) {
            self.state.destination = Destination::Skipped;
        } else if let Some(text) = character(word) {
            self.text(text)?;
        } else if self.state.destination == Destination::Picture {
            self.picture.mime_type = picture_type(word).or(self.picture.mime_type);
        } else if self.state.destination == Destination::Colours {
            self.colours.define(word, number.unwrap_or(0));
        } else {
            self.set_format(word, number);
            self.set_colours(word, number);
            self.set_encoding(word, number.unwrap_or(0))?;
            self.mark(word, number.unwrap_or(0))?;
        }
        Ok(())
    }

    fn set_format(&mut self, word: &str, number: Option<i32>) {
        let (character, paragraph) = (&mut self.state.character, &mut self.state.paragraph);
        let (is_on, small) = (number != Some(0), number.unwrap_or(0).clamp(0, 255) as u8);
        let style = &mut character.style;
        match word {
            "plain" => *character = Default::default(),
            "b" => *style = style.with(Style::BOLD, is_on),
            "i" => *style = style.with(Style::ITALIC, is_on),
            "strike" | "striked" => *style = style.with(Style::STRIKE, is_on),
            "super" | "sub" | "nosupersub" => {
                *style = style.with(Style::SUPERSCRIPT, is_on && word == "super");
                *style = style.with(Style::SUBSCRIPT, is_on && word == "sub");
            }
            // Six half points, unless it says otherwise.
            "up" => *style = *style | Emphasis::of_offset(number.unwrap_or(6)),
            "dn" => *style = *style | Emphasis::of_offset(number.unwrap_or(6).saturating_neg()),
            "v" => *style = style.with(Style::HIDDEN, is_on),
            "revised" | "mvt" => *style = style.with(Style::INSERTED, is_on),
            "deleted" | "mvf" => *style = style.with(Style::DELETED, is_on),
            "revauth" => character.authors[0] = number,
            "revauthdel" => character.authors[1] = number,
            "mvauth" => character.authors = [number; 2],
            "fromhtml" => self.html = self.html.take().or(is_on.then(String::new)),
            "htmlrtf" => self.state.is_stand_in = is_on,
            "fftype" => self.control.kind = number.unwrap_or(0),
            "ffres" => self.control.result = number,
            "ffdefres" => self.control.default = number.unwrap_or(0),
            "f" => character.font = number,
            "pard" => *paragraph = Default::default(),
            "s" => paragraph.style = number.unwrap_or(0),
            "outlinelevel" => paragraph.outline_level = Some(small),
            "ls" => paragraph.is_listed = is_on,
            "ilvl" => paragraph.list_depth = small,
            "intbl" => paragraph.table_depth = paragraph.table_depth.max(1),
            "itap" => paragraph.table_depth = small.into(),
            _ => {}
        }
    }

    fn set_colours(&mut self, word: &str, number: Option<i32>) {
        let (ink, paragraph) = (&mut self.state.character.ink, &mut self.state.paragraph);
        let (colour, is_on) = (|| self.colours.get(number), number != Some(0));
        match word {
            "cf" => ink.colour = colour(),
            "highlight" => ink.highlight = if is_on { colour() } else { Paint::Unset },
            "chcbpat" | "cb" => ink.shading = colour(),
            "chshdng" if is_on => ink.has_effect = true,
            "outl" | "shad" | "embo" | "impr" => ink.has_effect = is_on,
            "cbpat" if paragraph.background != Paint::Unknown => paragraph.background = colour(),
            "shading" if is_on => paragraph.background = Paint::Unknown,
            "clcbpat" | "clcbpatraw" | "trcbpat" => {
                self.story.has_shaded_cells |= colour().is_tinted();
            }
            "clshdng" => self.story.has_shaded_cells |= is_on,
            "trowd" => self.story.has_shaded_cells = false,
            _ => {}
        }
    }

    fn set_encoding(&mut self, word: &str, number: i32) -> Result<()> {
        match word {
            "ansicpg" => self.encoding = code_page(number as u16),
            "mac" => self.encoding = code_page(10000),
            "deff" => self.default_font = number,
            "uc" => self.state.fallback_bytes = usize::try_from(number).ok(),
            "fcharset" | "cpg" => {
                let encoding =
                    if word == "cpg" { Some(code_page(number as u16)) } else { charset(number) };
                self.fonts.entry(self.state.character.font.unwrap_or(0)).or_default().encoding =
                    encoding;
                self.meter.count_entry(0)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// The marks that end paragraphs, cells and rows.
    fn mark(&mut self, word: &str, number: i32) -> Result<()> {
        let depth = self.state.paragraph.table_depth;
        match word {
            _ if self.state.destination != Destination::Text => {}
            "par" if self.html.is_some() => self.show("\n")?,
            _ if self.html.is_some() => {}
            "par" | "sect" | "page" => self.mark_paragraph()?,
            "cell" | "nestcell" => {
                self.end_paragraph(if word == "cell" { 1 } else { depth.max(2) })?;
                self.story.tables.end_cell(self.flow)?;
            }
            "row" | "nestrow" => {
                let depth = if word == "row" { 1 } else { depth.max(2) };
                self.story.tables.set_depth(self.flow, depth)?;
                self.story.tables.end_row(self.flow, &self.story.cell_edges)?;
            }
            "trowd" => self.story.cell_edges.clear(),
            "cellx" if self.story.cell_edges.len() < MAX_CELLS => {
                self.story.cell_edges.push(number)
            }
            _ => {}
        }
        Ok(())
    }
}
