//! Writes one item as the parts of a provider's message: the file or its text, its pictures, and
//! the note after them.

use super::Item;
use super::layout::Layout;
use crate::history::Slot;
use crate::pack::{Delivery, SentPicture, notes};
use satchel_io::Result;
use satchel_json::Output;
use satchel_providers::{FilePart, Format};

impl Layout<'_> {
    pub(super) fn write_item(&self, index: usize, slot: Slot, output: &mut Output) -> Result<()> {
        let item = &self.items[index];
        let reference = &item.site.reference;
        let uri = item.subject.as_ref().map_or_else(|| item.url(), |subject| subject.address.url());
        let part = FilePart {
            mime_type: "",
            name: &self.names[index],
            uri: &uri,
            detail: reference.detail.as_deref(),
            in_tool_result: slot == Slot::Tool,
            tagged: reference.tagged,
            citations: self.citations,
        };
        let file = |mime_type| {
            let is_cited =
                self.citations && self.format == Format::AiSdk && mime_type == media::PDF;
            self.format
                .file(&FilePart { mime_type, ..part })
                .with_members(&reference.kept_members(is_cited))
        };
        // The signature on a picture that the model made is not valid for a text in its place.
        let text = match slot {
            Slot::Assistant => self.format.text(true),
            _ => self.format.text(false).with_members(&reference.kept_members(false)),
        };
        let note = self.note(item);
        match &item.packed.delivery {
            Delivery::File { source, facts, .. } => {
                output.within(&file(facts.mime_type()), |output| output.base64(&**source))?;
            }
            Delivery::Text { excerpt, .. } if excerpt.is_cited => {
                output.within(&file(media::TEXT), |output| {
                    output.base64_of(|write| excerpt.stream(&mut |text| write(text.as_bytes())))
                })?
            }
            Delivery::Text { excerpt, .. } => {
                output.within(&text, |output| excerpt.stream(&mut |text| output.escaped(text)))?;
            }
            Delivery::Link => output.json(&self.format.link(&part))?,
            Delivery::Pictures => {}
            Delivery::Omitted { .. } | Delivery::Unavailable(_) => {
                return output.json(&text.holding_text(&note.unwrap_or_default()));
            }
        }
        self.write_pictures(item, &part, slot, output)?;
        match note {
            Some(note) if slot != Slot::ToolFiles => self.write_after(&note, output),
            _ => Ok(()),
        }
    }

    fn write_pictures(
        &self,
        item: &Item,
        part: &FilePart,
        slot: Slot,
        output: &mut Output,
    ) -> Result<()> {
        let pictures = &item.packed.showing.pictures;
        let has_only_pictures = matches!(item.packed.delivery, Delivery::Pictures);
        for (number, SentPicture { source, mime_type, caption, .. }) in (1..).zip(pictures) {
            output.json(if has_only_pictures && number == 1 { "" } else { "," })?;
            let extension = media::extension(mime_type).unwrap_or_default();
            let name = format!("picture-{number}.{extension}");
            // The reference's own members, such as a mark for the prompt cache, may stand only
            // once. If no other part has them, the last picture does.
            let has_members = has_only_pictures && number == pictures.len();
            let members =
                if has_members { item.site.reference.kept_members(false) } else { String::new() };
            let envelope = self.format.file(&FilePart { mime_type, name: &name, ..*part });
            output.within(&envelope.with_members(&members), |output| output.base64(&**source))?;
            if let Some(caption) = caption.as_ref().filter(|_| slot != Slot::ToolFiles) {
                self.write_after(caption, output)?;
            }
        }
        Ok(())
    }

    /// Adds a text part after another part.
    pub(super) fn write_after(&self, note: &str, output: &mut Output) -> Result<()> {
        output.json(&format!(",{}", self.format.text_part(note)))
    }

    /// The text part that follows an item, or that stands for it.
    pub(super) fn note(&self, Item { site, name, subject, packed }: &Item) -> Option<String> {
        match (&packed.delivery, subject) {
            (Delivery::File { label, .. }, _) => label.clone(),
            (Delivery::Text { excerpt, .. }, _) => {
                let trail = excerpt.is_cited.then(|| excerpt.trail.trim().into());
                let notes: Vec<String> =
                    trail.into_iter().chain(packed.showing.note.clone()).collect();
                (!notes.is_empty()).then(|| notes.join("\n\n"))
            }
            (Delivery::Pictures, _) => packed.showing.note.clone(),
            (Delivery::Link, _) => None,
            (Delivery::Omitted { reason, details, .. }, Some(subject)) => {
                Some(notes::omitted(subject, reason, self.provider) + details)
            }
            (Delivery::Omitted { reason, .. }, None) => Some(notes::omitted_link(name, reason)),
            (Delivery::Unavailable(error), Some(subject)) => {
                Some(notes::unavailable(subject.is_image(), name, Some(&subject.address), error))
            }
            (Delivery::Unavailable(error), None) => Some(notes::unavailable(
                site.reference.is_image,
                name,
                site.reference.address(),
                error,
            )),
        }
    }
}
