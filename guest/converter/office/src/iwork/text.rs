//! A story: its characters, and tables that say what holds from which of them on.

use super::Reader;
use super::message::Message;
use super::schema::story;
use super::styles::Label;
use crate::flow::MAX_LEVELS;
use crate::meter::check_depth;
use satchel_document::{Block, Marker, Role, Style, Text};
use satchel_io::Result;

const ATTACHMENT: char = '\u{fffc}';
const SHAPE_ATTACHMENT: u64 = 2003;
const HYPERLINK: u64 = 2032;

/// Where each entry starts, in units of UTF-16, and the object or number that it gives.
struct Changes(Vec<(u64, Option<u64>)>);

impl Changes {
    fn of_objects(table: Message) -> Self {
        Self(table.all(1).map(|entry| (entry.number(1).unwrap_or(0), entry.link(2))).collect())
    }

    fn of_numbers(table: Message) -> Self {
        Self(table.all(1).map(|entry| (entry.number(1).unwrap_or(0), entry.number(2))).collect())
    }

    /// For paragraphs, where an entry without a style keeps the one before.
    fn without_gaps(mut self) -> Self {
        self.0.retain(|(_, value)| value.is_some());
        self
    }

    fn last(&self, at: u64) -> Option<(u64, u64)> {
        let (start, value) = self.0[..self.0.partition_point(|(start, _)| *start <= at)].last()?;
        Some((*start, (*value)?))
    }

    fn covering(&self, at: u64) -> Option<u64> {
        Some(self.last(at)?.1)
    }

    fn starting_at(&self, at: u64) -> Option<u64> {
        Some(self.last(at).filter(|(start, _)| *start == at)?.1)
    }
}

/// The open paragraph.
#[derive(Default)]
struct Paragraph {
    start: u64,
    text: Text,
    /// The characters that are not in `text` yet, and what they share.
    run: String,
    /// Their style, link, insertion and deletion.
    look: [Option<u64>; 4],
    anchored: Vec<Block>,
}

impl Reader<'_, '_, '_> {
    pub(super) fn story(&mut self, id: Option<u64>) -> Result<()> {
        let story = self.objects.get(id)?;
        let (story, meter) = (story.fields(), &self.objects.package.meter);
        // Its tables take a few times the room of their bytes.
        meter.check_size(4 * story.0.len() as u64)?;
        let table = |field| Changes::of_objects(story.get(field));
        let styles = table(story::PARAGRAPH_STYLES).without_gaps();
        let lists = table(story::LIST_STYLES).without_gaps();
        let depths = Changes::of_numbers(story.get(story::LIST_DEPTHS));
        let looks =
            [story::CHARACTER_STYLES, story::LINKS, story::INSERTIONS, story::DELETIONS].map(table);
        let attachments = table(story::ATTACHMENTS);
        let notes = table(story::FOOTNOTES);
        let (mut open, mut counters, mut at) = (Paragraph::default(), [0; MAX_LEVELS], 0);
        let pieces =
            story.all(story::TEXT).map(|piece| str::from_utf8(piece.0).unwrap_or_default());
        for character in pieces.flat_map(str::chars).chain(['\n']) {
            let (look, note) =
                (looks.each_ref().map(|table| table.covering(at)), notes.starting_at(at));
            let is_end =
                matches!(character, '\n' | '\r' | '\u{2029}' | '\u{4}' | '\u{5}' | '\u{c}');
            if look != open.look || is_end || note.is_some() {
                self.end_run(&mut open)?;
                open.look = look;
            }
            match character {
                _ if note.is_some() => self.footnote(note, &mut open.text)?,
                ATTACHMENT => {
                    let attachment = self.objects.get(attachments.starting_at(at))?;
                    let [.., deletion] = look;
                    let is_shown = attachment.kind == SHAPE_ATTACHMENT && deletion.is_none();
                    if let Some(id) = attachment.fields().link(1).filter(|_| is_shown) {
                        open.anchored.extend(self.shape(id)?.blocks);
                    }
                }
                _ if is_end => {
                    let depth =
                        depths.covering(open.start).unwrap_or(0).min(MAX_LEVELS as u64 - 1) as u8;
                    let label = if open.text.is_blank() {
                        Label::None
                    } else {
                        self.label(lists.covering(open.start), depth)?
                    };
                    let role = if self.flow.is_capturing() {
                        Role::Body
                    } else {
                        self.role(styles.covering(open.start))?
                    };
                    self.flow.paragraph(
                        role.listed(depth, count(label, depth, &mut counters)),
                        &open.text,
                    )?;
                    self.flow.replay(open.anchored)?;
                    open = Paragraph { start: at + 1, ..Paragraph::default() };
                }
                '\u{2028}' => open.run.push('\n'),
                _ => open.run.push(character),
            }
            at += character.len_utf16() as u64;
        }
        Ok(())
    }

    fn end_run(&mut self, open: &mut Paragraph) -> Result<()> {
        let ([style, field, inserted, deleted], run) = (open.look, std::mem::take(&mut open.run));
        if run.is_empty() {
            return Ok(());
        }
        let style = self
            .emphasis(style)?
            .with(Style::INSERTED, inserted.is_some())
            .with(Style::DELETED, deleted.is_some());
        let field = self.objects.get(field)?;
        let link =
            Some(field.fields().text(2)).filter(|url| field.kind == HYPERLINK && !url.is_empty());
        self.flow.push(&mut open.text, &run, style, link)
    }

    fn footnote(&mut self, id: Option<u64>, text: &mut Text) -> Result<()> {
        let meter = &self.objects.package.meter;
        self.depth += 1;
        check_depth(meter.limits, self.depth)?;
        self.flow.begin_capture();
        self.story(self.objects.get(id)?.fields().link(2))?;
        self.depth -= 1;
        text.push_note(&self.notes.keep(self.flow.end_note(""), false, meter)?);
        Ok(())
    }
}

/// A paragraph without a number ends the count at its depth.
fn count(label: Label, depth: u8, counters: &mut [u32; MAX_LEVELS]) -> Option<Marker> {
    let (depth, is_numbered) = (usize::from(depth), label == Label::Number);
    counters[depth + usize::from(is_numbered)..].fill(0);
    counters[depth] += u32::from(is_numbered);
    match label {
        Label::None => None,
        Label::Bullet => Some(Marker::Bullet),
        Label::Number => Some(Marker::Number(counters[depth])),
    }
}
