//! Takes a sheet's cells, as a person sees them and as they are stored.

use super::grid::HeldCell;
use super::look::{self, Look};
use super::number::{Epoch, NumberFormat};
use super::writer::{HELD_BYTES, Sheet};
use crate::meter::check_block;
use satchel_document::{Position, Run, Style, Text, Value as Stored};
use satchel_draft::Draft;
use satchel_io::Result;

/// The most that Excel and LibreOffice allow.
const MAX_COLUMNS: u32 = 1 << 14;
/// What a run of styled text costs, in units of the work budget.
const STYLED_WORK: u64 = 200;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Text(&'a str),
    Number(f64, &'a NumberFormat, Epoch),
    /// An error or a date that the file gives only as it is shown.
    Shown(&'a str),
    /// A number or a date that the file gives both ways.
    Both {
        shown: &'a str,
        stored: &'a str,
    },
    Bool(bool),
}

impl Value<'_> {
    fn is_number(self) -> bool {
        !matches!(self, Self::Text(_))
    }

    fn stored(self) -> Stored {
        match self {
            Self::Text(_) | Self::Shown(_) => Stored::Text,
            Self::Both { stored, .. } => stored.parse().map_or(Stored::Text, Stored::Number),
            Self::Number(number, ..) => Stored::Number(number),
            Self::Bool(is_true) => Stored::Bool(is_true),
        }
    }

    #[inline]
    pub fn write(self, out: &mut String) {
        match self {
            Self::Text(shown) | Self::Shown(shown) | Self::Both { shown, .. } => {
                out.push_str(shown)
            }
            Self::Number(number, format, epoch) => format.write(number, epoch, out),
            Self::Bool(is_true) => out.push_str(if is_true { "TRUE" } else { "FALSE" }),
        }
    }

    /// Writes nothing for a value that is shown as it is stored.
    #[inline]
    fn write_stored(self, out: &mut String) {
        match self {
            Self::Number(number, format, epoch) if !format.is_general() => {
                format.write_stored(number, epoch, out)
            }
            Self::Both { stored, .. } => out.push_str(stored),
            _ => {}
        }
    }

    /// The error that a binary workbook gives by its number.
    pub fn error(code: u8) -> Self {
        Self::Shown(Self::error_name(code))
    }

    pub fn error_name(code: u8) -> &'static str {
        match code {
            0x00 => "#NULL!",
            0x07 => "#DIV/0!",
            0x0f => "#VALUE!",
            0x17 => "#REF!",
            0x1d => "#NAME?",
            0x24 => "#NUM!",
            _ => "#N/A",
        }
    }
}

impl Sheet<'_> {
    #[inline]
    pub fn cell(
        &mut self,
        draft: &mut Draft,
        at: Position,
        value: Value,
        look: &Look,
    ) -> Result<()> {
        self.enter_row(draft, at)?;
        let (start, text) = (self.grid.text.len(), &mut self.grid.text);
        // Where stored values are wanted, a number is kept however it is shown or hidden, since the
        // sheet's own formulas use it too.
        if draft.cells.is_some() && matches!(value, Value::Number(..) | Value::Both { .. }) {
            value.write_stored(text);
            // A held cell must not be empty, and one in the general format needs no text.
            text.push_str(if text.len() == start { "#" } else { "" });
            let cell = HeldCell::new(at, true, value.stored(), start..text.len());
            return draft.budget.spend(8).and_then(|()| self.hold(draft, cell));
        }
        value.write(text);
        let (end, shown) = (text.len(), &text[start..]);
        draft.budget.spend(8 + shown.len() as u64 / 2)?;
        if !look.is_plain()
            || (!value.is_number() && look::may_have_runs(shown))
            || shown.chars().all(char::is_whitespace)
        {
            let shown = text.split_off(start);
            return self.styled_cell(draft, at, value, &shown, look);
        }
        value.write_stored(text);
        self.hold(draft, HeldCell::new(at, value.is_number(), value.stored(), start..end))
    }

    /// Adds a cell that is more than its characters.
    pub fn text_cell(&mut self, draft: &mut Draft, at: Position, text: Text) -> Result<()> {
        self.enter_row(draft, at)?;
        self.hold_text(draft, at, Value::Text(""), text)
    }

    #[cold]
    fn styled_cell(
        &mut self,
        draft: &mut Draft,
        at: Position,
        value: Value,
        shown: &str,
        look: &Look,
    ) -> Result<()> {
        let mut text = Text::new();
        if shown.trim().is_empty() {
            // A format that hides zeros only tidies the sheet. Any other number that it hides is
            // hidden text.
            if !value.is_number() || value.stored() == Stored::Number(0.0) {
                return Ok(());
            }
            let mut stored = String::new();
            value.write_stored(&mut stored);
            draft.admit(&stored, Style::HIDDEN).inspect(|style| text.push(&stored, *style));
        }
        for (words, font) in look.runs(shown).filter(|(words, _)| !words.is_empty()) {
            draft.budget.spend(STYLED_WORK)?;
            let is_hidden = (look.hides_text && !value.is_number())
                || (look.hides_font(font) && !self.is_recoloured(at)?);
            let words = font.symbols.map_or(words.into(), |symbols| symbols.draw_all(words));
            let style = draft.admit(&words, font.style.with(Style::HIDDEN, is_hidden));
            style.inspect(|style| text.push(&words, *style));
        }
        self.hold_text(draft, at, value, text)
    }

    fn hold_text(&mut self, draft: &Draft, at: Position, value: Value, text: Text) -> Result<()> {
        if text.is_blank() {
            return Ok(());
        }
        let start = self.grid.text.len();
        spell_out(&text, &mut self.grid.text);
        let cell =
            HeldCell::new(at, value.is_number(), value.stored(), start..self.grid.text.len());
        value.write_stored(&mut self.grid.text);
        let styled = self.grid.keep_styled(text);
        self.hold(draft, HeldCell { styled, ..cell })
    }

    #[inline]
    fn hold(&mut self, draft: &Draft, cell: HeldCell) -> Result<()> {
        if cell.at.column >= MAX_COLUMNS {
            return Err(super::cell_outside_sheet());
        }
        self.grid.cells.push(HeldCell { stored_end: self.grid.text.len(), ..cell });
        check_block(&draft.options.limits, self.grid.bytes().saturating_sub(HELD_BYTES))
    }

    fn is_recoloured(&mut self, at: Position) -> Result<bool> {
        if let Some(find) = self.find_recoloured.take() {
            self.recoloured = match find() {
                Err(error) if error.is_damage() => super::Recoloured::everywhere(),
                found => found?,
            };
        }
        Ok(self.recoloured.has(at))
    }
}

/// Writes a text with its styles as plain signs, so that `468¹` does not become `4681`.
fn spell_out(text: &Text, out: &mut String) {
    for (range, run) in text.runs() {
        let words = &text.as_str()[range];
        match run {
            Run::Styled { style, .. } if style.has(Style::STRIKE) => {
                out.extend(["~~", words, "~~"])
            }
            Run::Styled { style, .. } if style.has(Style::SUPERSCRIPT) => out.extend(["^", words]),
            Run::Image(path) => out.push_str(path),
            _ => out.push_str(words),
        }
    }
}
