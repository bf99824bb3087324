//! What stands in a line and is not its text: breaks, pictures, the fields of forms, equations.

use super::{Builder, Presence};
use crate::html::capture::{Capture, Choice, Math};
use crate::html::css;
use crate::html::element::Kind;
use crate::html::tag::Tag;
use crate::picture;
use satchel_document::{Block, Marker, Style, check_box};
use satchel_io::{Result, warning};
use satchel_text::transfer;

impl Builder<'_, '_> {
    pub(super) fn void(&mut self, tag: &Tag) -> Result<()> {
        let ends_line = || self.text.as_str().trim_end_matches([' ', '\t']).ends_with('\n');
        match &tag.name[..] {
            b"br" if ends_line() && !self.format.in_code => self.end_block()?,
            b"br" => self.push("\n"),
            b"hr" => self.end_block().and_then(|()| self.flow.add(Block::Rule))?,
            b"img" => self.image(tag)?,
            b"input" => self.input(tag),
            _ => {}
        }
        self.end_long_block()
    }

    fn image(&mut self, tag: &Tag) -> Result<()> {
        let description = tag.get("alt").unwrap_or_default();
        let src =
            tag.get("data-src").filter(|it| !it.is_empty()).or(tag.get("src")).unwrap_or_default();
        if tag.number("height").is_some_and(|height| height <= 1) {
            return Ok(());
        }
        let draft = &mut *self.flow.draft;
        if tag.has_lost_picture {
            let message = "A picture is longer than allowed (maxPieceBytes) and was left out.";
            draft.outcome.warn(warning::IMAGE_SKIPPED, message);
        }
        let stored = match src.strip_prefix("data:").and_then(|url| url.split_once(";base64,")) {
            Some((mime_type, text)) => {
                picture::store(mime_type, &mut transfer::base64(text.as_bytes()), draft)?
            }
            None => (self.pictures)(src, draft)?,
        };
        let is_remote = ["http:", "https:", "//"].iter().any(|start| src.starts_with(start));
        match stored {
            Some(path) => self.text.push_image(description, &path),
            None if description.is_empty() => {}
            None if is_remote => self.text.push_image(description, src),
            None => {
                draft.note_description(description);
                self.push(&format!(" {description} "));
            }
        }
        Ok(())
    }

    fn input(&mut self, tag: &Tag) {
        let done = tag.get("checked").is_some();
        match tag.get("type").unwrap_or("text").to_ascii_lowercase().as_str() {
            "checkbox" if self.marker == Some(Marker::Bullet) && self.text.is_blank() => {
                self.marker = Some(Marker::Task { done });
            }
            "checkbox" | "radio" => self.push(&format!(" {} ", check_box(done))),
            "hidden" | "password" | "submit" | "button" | "reset" => {}
            _ => self.push(&format!(" {} ", tag.get("value").unwrap_or_default())),
        }
    }

    /// Starts to gather the content of the element that was just opened, if it is no running text.
    pub(super) fn begin_capture(&mut self, kind: Kind, tag: &Tag) {
        if !matches!(kind, Kind::NoText | Kind::Spaced | Kind::Math) {
            return;
        }
        self.capture = match &tag.name[..] {
            b"style" if css::is_for_screen(tag.get("media").unwrap_or_default()) => {
                Some(Capture::Sheet(String::new()))
            }
            _ if self.format.presence != Presence::Shown => None,
            b"select" => Some(Capture::Choice(Choice::new(tag))),
            _ => (kind == Kind::Math).then(|| Capture::Math(Math::new(tag))),
        };
    }

    #[inline]
    pub(super) fn end_capture(&mut self) -> Result<()> {
        if self.capture.is_some() { self.write_capture() } else { Ok(()) }
    }

    #[cold]
    fn write_capture(&mut self) -> Result<()> {
        match self.capture.take() {
            None => return Ok(()),
            Some(Capture::Sheet(sheet)) => {
                let may_fold = ["none", "hidden", "opacity", "height", "left"]
                    .iter()
                    .any(|it| sheet.contains(it));
                if let Some(find) = self.find_script.take_if(|_| may_fold) {
                    self.sheets.has_script = find(self.flow.draft)?;
                }
                self.sheets.add(&sheet, self.flow.draft.budget)?;
                self.style_page()?;
            }
            Some(Capture::Choice(choice)) => self.text(&choice.shown)?,
            Some(Capture::Math(math)) if self.style().has(Style::HIDDEN | Style::STRIKE) => {
                self.push(&math.into_latex());
            }
            Some(Capture::Math(math)) => self.text.push_math(&math.into_latex()),
        }
        self.end_long_block()
    }
}
