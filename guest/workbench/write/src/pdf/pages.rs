//! Deals strips out to pages, with their footnotes, numbers and outline.

use super::{BODY, MARGIN, PALE_INK, RULE_COLOUR, RULE_WIDTH, Setter, Strip};
use krilla::action::{Action, LinkAction};
use krilla::annotation::{Annotation, LinkAnnotation, Target};
use krilla::outline::{Outline, OutlineNode};
use krilla::{destination::XyzDestination, geom::Point, metadata::Metadata, page::PageSettings};
use satchel_io::{Error, Result};
use satchel_typeset::{Look, fill_box};
use std::collections::VecDeque;

/// Above a page's footnotes, with the rule in it.
const NOTES_GAP: f32 = 14.0;
/// Strips that should stay together move to the next page as one, up to this share of a page's
/// height. So does a footnote with the line that refers to it.
const KEPT_SHARE: f32 = 0.3;

#[derive(Default)]
pub(super) struct Pages {
    pdf: krilla::Document,
    count: usize,
    /// Those of the open page, each with its top.
    placed: Vec<(Strip, f32)>,
    used: f32,
    notes: Vec<Strip>,
    /// Lines of footnotes that have found no room yet.
    waiting_notes: VecDeque<Strip>,
    /// The highest number of a footnote so far.
    last_note: usize,
    /// Strips that wait for the one that they stay with.
    kept: Vec<Strip>,
    headings: Vec<(u8, OutlineNode)>,
}

impl Pages {
    pub fn add(&mut self, strip: Strip, setter: &mut Setter) -> Result<()> {
        let height = |strips: &[Strip]| strips.iter().map(|it| it.gap + it.height).sum::<f32>();
        let goes_on = strip.keeps_with_next && height(&self.kept) < KEPT_SHARE * setter.height;
        self.kept.push(strip);
        if goes_on { Ok(()) } else { self.place_kept(setter) }
    }

    /// Places the strips that stay together, on a new page if they and their footnotes do not fit
    /// this one. Footnotes then take what room is left, and their other lines wait for the next
    /// page.
    fn place_kept(&mut self, setter: &mut Setter) -> Result<()> {
        let (strips, mut notes) = (std::mem::take(&mut self.kept), Vec::new());
        for number in strips.iter().flat_map(|it| &it.lines).flat_map(|(line, ..)| line.notes()) {
            while self.last_note < number {
                self.last_note += 1;
                notes.extend(setter.note(self.last_note)?);
            }
        }
        let notes_height =
            notes.iter().map(|it| it.height).sum::<f32>().min(KEPT_SHARE * setter.height);
        let notes_gap = if self.notes.is_empty() && !notes.is_empty() { NOTES_GAP } else { 0.0 };
        let mut needed =
            strips.iter().map(|it| it.gap + it.height).sum::<f32>() + notes_height + notes_gap;
        for strip in strips {
            // A mere gap opens no page.
            if strip.height > 0.0
                && needed > self.room(setter)
                && !(self.placed.is_empty() && self.notes.is_empty())
            {
                self.end_page(setter)?;
                if let Some(header) = &strip.header {
                    self.place(Strip::clone(header));
                }
            }
            needed = 0.0;
            while strip.height > self.room(setter)
                && strip.height > 0.0
                && !(self.placed.len() <= 1 && self.notes.is_empty())
            {
                self.end_page(setter)?;
            }
            self.place(strip);
        }
        self.waiting_notes.extend(notes);
        self.take_notes(setter);
        Ok(())
    }

    fn place(&mut self, strip: Strip) {
        let top = if self.placed.is_empty() { 0.0 } else { self.used + strip.gap };
        self.used = top + strip.height;
        self.placed.push((strip, top));
    }

    fn notes_height(&self) -> f32 {
        self.notes.iter().map(|it| it.height).sum()
    }

    fn room(&self, setter: &Setter) -> f32 {
        setter.height
            - self.used
            - self.notes_height()
            - if self.notes.is_empty() { 0.0 } else { NOTES_GAP }
    }

    fn take_notes(&mut self, setter: &Setter) {
        let gap = |pages: &Self| if pages.notes.is_empty() { NOTES_GAP } else { 0.0 };
        while self
            .waiting_notes
            .front()
            .is_some_and(|it| it.height + gap(self) <= self.room(setter))
        {
            self.notes.extend(self.waiting_notes.pop_front());
        }
    }

    fn end_page(&mut self, setter: &mut Setter) -> Result<()> {
        self.count += 1;
        let mut top = setter.height - self.notes_height();
        let mut strips = std::mem::take(&mut self.placed);
        if !self.notes.is_empty() {
            let rule = ([0.0, -NOTES_GAP / 3.0, setter.width / 4.0, RULE_WIDTH], RULE_COLOUR);
            strips.push((Strip { boxes: vec![rule], ..Strip::default() }, top));
        }
        for note in self.notes.drain(..) {
            let height = note.height;
            strips.push((note, top));
            top += height;
        }
        let look = Look { size: 8.5, colour: PALE_INK, ..BODY };
        let number = setter
            .shape(&self.count.to_string().as_str().into(), look, 0.0)?
            .lines(setter.width)
            .remove(0);
        let left = (setter.width - number.width) / 2.0;
        strips.push((Strip::of_line(number, left), setter.height + MARGIN / 3.0));
        self.draw(&strips, setter)?;
        self.used = 0.0;
        self.take_notes(setter);
        Ok(())
    }

    fn draw(&mut self, strips: &[(Strip, f32)], setter: &Setter) -> Result<()> {
        let size = PageSettings::from_wh(setter.width + 2.0 * MARGIN, setter.height + 2.0 * MARGIN);
        let mut page = self.pdf.start_page_with(
            size.ok_or_else(|| Error::invalid_argument("The paper has no size."))?,
        );
        let mut surface = page.surface();
        for (strip, top) in strips {
            for ([x, y, width, height], colour) in &strip.boxes {
                fill_box(&mut surface, [MARGIN + x, MARGIN + top + y, *width, *height], *colour);
            }
            let place = XyzDestination::new(self.count - 1, Point::from_xy(MARGIN, MARGIN + top));
            self.headings.extend(
                strip.heading.clone().map(|(level, title)| (level, OutlineNode::new(title, place))),
            );
        }
        let lines = || {
            strips.iter().flat_map(|(strip, top)| {
                strip.lines.iter().map(move |(line, x, y)| (line, MARGIN + x, MARGIN + top + y))
            })
        };
        lines().for_each(|(line, x, y)| line.draw(&mut surface, x, y));
        surface.finish();
        for (rect, url) in lines().flat_map(|(line, x, y)| line.links(x, y)) {
            let target = Target::Action(Action::Link(LinkAction::new(url.into())));
            page.add_annotation(Annotation::new_link(LinkAnnotation::new(rect, target), None));
        }
        page.finish();
        Ok(())
    }

    /// The file, and the count of its pages.
    pub fn finish(mut self, setter: &mut Setter) -> Result<(Vec<u8>, usize)> {
        self.place_kept(setter)?;
        while self.count == 0 || !(self.placed.is_empty() && self.notes.is_empty()) {
            self.end_page(setter)?;
        }
        let mut outline = Outline::new();
        for node in nest(&mut self.headings.into_iter().peekable(), 0) {
            outline.push_child(node);
        }
        self.pdf.set_outline(outline);
        self.pdf.set_metadata(match setter.document.title() {
            Some(title) => Metadata::new().title(title.into()),
            None => Metadata::new(),
        });
        Ok((satchel_typeset::finish(self.pdf)?, self.count))
    }
}

/// The next headings that lie below this level, each with those below it.
fn nest(
    headings: &mut std::iter::Peekable<impl Iterator<Item = (u8, OutlineNode)>>,
    above: u8,
) -> Vec<OutlineNode> {
    let mut nodes = Vec::new();
    while let Some((level, mut node)) = headings.next_if(|(level, _)| *level > above) {
        nest(headings, level).into_iter().for_each(|child| node.push_child(child));
        nodes.push(node.with_open(level == 1));
    }
    nodes
}
