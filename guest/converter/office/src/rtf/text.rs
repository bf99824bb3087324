//! Decodes RTF text and hands it to its destination.

use super::Reader;
use super::state::Destination;
use crate::flow::{role_of_outline_level, role_of_style};
use crate::meter::check_block;
use satchel_document::{Paint, Style, SymbolFont};
use satchel_io::{Result, piece_too_long};

const MAX_NAME_BYTES: usize = 256;

/// Text that is not decoded yet: one character may come as several escapes.
#[derive(Default)]
pub struct Pending {
    bytes: Vec<u8>,
    units: Vec<u16>,
    /// Bytes still to drop after a `\u`.
    pub skip: usize,
}

impl Reader<'_, '_, '_> {
    pub(super) fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let skipped = self.pending.skip.min(bytes.len());
        self.pending.skip -= skipped;
        if skipped < bytes.len() && !self.pending.units.is_empty() {
            self.flush()?;
        }
        self.pending.bytes.extend_from_slice(&bytes[skipped..]);
        check_block(self.meter.limits, self.pending.bytes.len())
    }

    pub(super) fn unit(&mut self, unit: u16) -> Result<()> {
        if !self.pending.bytes.is_empty() {
            self.flush()?;
        }
        self.pending.units.push(unit);
        self.pending.skip = self.state.fallback_bytes.unwrap_or(1);
        check_block(self.meter.limits, 2 * self.pending.units.len())
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        if self.pending.bytes.is_empty() && self.pending.units.is_empty() {
            return Ok(());
        }
        let font = self.fonts.get(&self.state.character.font.unwrap_or(self.default_font));
        let font = font.copied().unwrap_or_default();
        let is_table_entry = matches!(
            self.state.destination,
            Destination::Fonts | Destination::Colours | Destination::Authors
        );
        let encoding = font.encoding.unwrap_or(self.encoding);
        // A control word may stand between the halves of a surrogate pair.
        let half = self.pending.units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
        let mut text = String::from_utf16_lossy(&self.pending.units);
        match font.symbols.filter(|_| !is_table_entry) {
            Some(font) => {
                let all =
                    text.chars().chain(self.pending.bytes.iter().map(|byte| char::from(*byte)));
                text = all.map(|c| font.draw(c)).collect();
            }
            None => text.push_str(&encoding.decode_without_bom_handling(&self.pending.bytes).0),
        }
        self.pending.bytes.clear();
        self.pending.units.clear();
        self.pending.units.extend(half);
        self.text(&text)
    }

    pub(super) fn text(&mut self, text: &str) -> Result<()> {
        match self.state.destination {
            Destination::Text => return self.show(text),
            Destination::Colours => {
                return text.matches(';').try_for_each(|_| self.colours.end_entry(self.meter));
            }
            Destination::Instruction => self.fields.add_instruction(text),
            Destination::Name | Destination::Fonts | Destination::Styles | Destination::Authors => {
                let room = MAX_NAME_BYTES.saturating_sub(self.name.len());
                self.name.push_str(&text[..text.floor_char_boundary(room)]);
                if self.state.destination != Destination::Name && text.contains(';') {
                    return self.end_entry();
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn show(&mut self, text: &str) -> Result<()> {
        let super::State { character, paragraph, is_stand_in, .. } = self.state;
        if let Some(html) = &mut self.html {
            html.push_str(if is_stand_in { "" } else { text });
            let is_too_long = html.len() as u64 > self.meter.limits.formats.max_piece_bytes;
            return if is_too_long { Err(piece_too_long("The HTML in the file")) } else { Ok(()) };
        }
        for (change, author) in [Style::INSERTED, Style::DELETED].into_iter().zip(character.authors)
        {
            let name = author.and_then(|number| self.authors.get(number as usize));
            if let Some(name) = name.filter(|_| character.style.has(change)) {
                self.flow.draft.note_author(name);
            }
        }
        // The cells of an inner table are described after their text.
        let may_be_shaded = self.story.is_text_box
            || paragraph.table_depth > 1
            || (paragraph.table_depth == 1 && self.story.has_shaded_cells);
        let background =
            paragraph.background.or(if may_be_shaded { Paint::Unknown } else { Paint::Unset });
        let is_page_white = || self.colours.is_page_white(self.cache, self.meter);
        let is_invisible = character.ink.is_invisible(background, is_page_white)?;
        let style = character.style | Style::PLAIN.with(Style::HIDDEN, is_invisible);
        self.flow.push(&mut self.story.text, text, style, self.fields.link())
    }

    /// Ends the entry of a font, a style or an author.
    fn end_entry(&mut self) -> Result<()> {
        let name = std::mem::take(&mut self.name);
        let name = name.trim().trim_end_matches(';');
        if self.state.destination == Destination::Styles {
            let outlined = self.state.paragraph.outline_level.map(role_of_outline_level);
            let style = self.state.paragraph.style;
            self.roles.extend(role_of_style(name).or(outlined).map(|role| (style, role)));
        } else if self.state.destination == Destination::Authors {
            self.meter.count_entry(name.len())?;
            self.authors.push(name.into());
        } else {
            let font = self.fonts.entry(self.state.character.font.unwrap_or(0)).or_default();
            font.symbols = SymbolFont::named(name);
        }
        self.meter.count_entry(0)
    }
}
