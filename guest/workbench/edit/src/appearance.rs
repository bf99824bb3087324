//! Draws what fields hold, so that every viewer shows it.
//!
//! Each widget's text is set on a page of one small PDF, which embeds the fonts once. Those pages
//! then become the widgets' appearances.

use crate::field::{COMB, DROP_DOWN, Field, Filling, Kind, MULTILINE, PASSWORD};
use crate::objects::{self, dictionary, get, number, numbers, set, shift, text};
use krilla::page::PageSettings;
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};
use satchel_document::Style;
use satchel_io::{Error, Result};
use satchel_typeset::{Colour, Fonts, Line, Look, NoInserts, Paragraph, fill_box};

/// Between a widget's edge and its text, in points.
const PADDING: f32 = 2.0;
const LEADING: f32 = 1.2;
/// Where the size is left to the viewer, and the least that text shrinks to.
const USUAL_SIZE: f32 = 11.0;
const MIN_SIZE: f32 = 4.0;
const HIGHLIGHT: Colour = [0x99, 0xc1, 0xda];

#[derive(Default)]
pub struct Appearances {
    pdf: krilla::Document,
    /// For each page of that.
    drawn: Vec<Drawn>,
}

struct Drawn {
    widget: ObjectId,
    frame: Frame,
    /// For a box, the state that this is the look of.
    state: Option<Vec<u8>>,
}

/// A widget, as its text stands upright.
struct Frame {
    width: f32,
    height: f32,
    turns: u32,
    /// Instructions for its background and border.
    ground: String,
}

/// Lines, each with its left and its top, and whether it is highlighted.
type Lines = Vec<(Line, f32, f32, bool)>;

impl Appearances {
    pub fn draw(
        &mut self,
        document: &Document,
        field: &Field,
        filling: &Filling,
        fonts: &mut Fonts,
    ) -> Result<()> {
        for (index, id) in field.widgets.iter().enumerate() {
            let widget = document.get_dictionary(*id).cloned().unwrap_or_default();
            let frame = Frame::of(document, &widget);
            let Some(settings) = PageSettings::from_wh(frame.width, frame.height) else { continue };
            let inherited = |key| {
                if widget.has(str::as_bytes(key)) {
                    get(document, &widget, key)
                } else {
                    get(document, &field.entries, key)
                }
            };
            let share = inherited("Q").as_float().unwrap_or(0.0).clamp(0.0, 2.0) / 2.0;
            let mut setter =
                Setter { frame: &frame, look: look(&text(inherited("DA"))), share, fonts };
            let state = field
                .choices
                .get(index)
                .and_then(|it| it.stored.as_name().ok())
                .filter(|_| field.kind == Kind::Boxes);
            let states = dictionary(document, &dictionary(document, &widget, "AP"), "N");
            let lines = match (state, filling) {
                (Some(state), _)
                    if states.get_deref(state, document).is_ok_and(|it| it.as_stream().is_ok()) =>
                {
                    continue;
                }
                (Some(_), _) => setter.tick()?,
                (_, Filling::Chosen(chosen)) if field.flags & DROP_DOWN == 0 => {
                    setter.list(field, chosen)?
                }
                (_, Filling::Chosen(chosen)) => {
                    setter.text(field, chosen.first().map_or("", |at| &field.choices[*at].label))?
                }
                (_, Filling::Text(text)) if field.flags & PASSWORD != 0 => {
                    setter.text(field, &"•".repeat(text.chars().count()))?
                }
                (_, Filling::Text(text)) => {
                    match field.max_length(document).filter(|_| field.flags & COMB != 0) {
                        Some(cells) => setter.comb(text, cells)?,
                        None if field.kind == Kind::List && field.flags & DROP_DOWN == 0 => {
                            setter.list(field, &[])?
                        }
                        None => setter.text(field, text)?,
                    }
                }
            };
            let mut page = self.pdf.start_page_with(settings);
            let mut surface = page.surface();
            for (line, left, top, is_highlighted) in lines {
                if is_highlighted {
                    fill_box(&mut surface, [1.0, top, frame.width - 2.0, line.height], HIGHLIGHT);
                }
                line.draw(&mut surface, left, top);
            }
            surface.finish();
            page.finish();
            self.drawn.push(Drawn { widget: *id, frame, state: state.map(Into::into) });
        }
        Ok(())
    }

    pub fn attach(self, document: &mut Document) -> Result<()> {
        if self.drawn.is_empty() {
            return Ok(());
        }
        let (pages, base) = (objects::load(&satchel_typeset::finish(self.pdf)?)?, document.max_id);
        document.max_id += pages.max_id;
        let mut own = Vec::new();
        for (Drawn { widget, frame, state }, page) in self.drawn.into_iter().zip(pages.page_iter())
        {
            let mut resources = pages
                .get_dictionary(page)
                .and_then(|it| it.get(b"Resources"))
                .cloned()
                .unwrap_or(Dictionary::new().into());
            shift(&mut resources, base);
            own.extend(pages.get_page_contents(page).into_iter().chain([page]));
            let content = pages.get_page_content(page);
            let mut add = |content: &[u8]| {
                Object::from(document.add_object(frame.form(content, resources.clone())))
            };
            let normal = match state {
                Some(state) => {
                    Dictionary::from_iter([(state, add(&content)), (b"Off".to_vec(), add(b""))])
                        .into()
                }
                None => add(&[b"/Tx BMC\n", &content[..], b"\nEMC"].concat()),
            };
            set(document, widget, "AP", Some(dictionary! { "N" => normal }.into()));
        }
        own.sort_unstable();
        for ((number, _), mut object) in
            objects::contents(pages).filter(|(id, _)| own.binary_search(id).is_err())
        {
            shift(&mut object, base);
            document.objects.insert((base + number, 0), object);
        }
        Ok(())
    }
}

impl Frame {
    fn of(document: &Document, widget: &Dictionary) -> Self {
        let [left, bottom, right, top] =
            numbers(document, widget, "Rect").try_into().unwrap_or([0.0; 4]);
        let (marks, across, down) =
            (dictionary(document, widget, "MK"), (right - left).abs(), (top - bottom).abs());
        let turns = (number(document, &marks, "R").unwrap_or(0.0) as i32 / 90).rem_euclid(4) as u32;
        let (width, height) = if turns % 2 == 1 { (down, across) } else { (across, down) };
        let colour = |key, operators: [&str; 3]| {
            let parts = numbers(document, &marks, key);
            let operator = operators[[1, 3, 4].iter().position(|count| *count == parts.len())?];
            Some(parts.iter().map(|part| format!("{part} ")).collect::<String>() + operator)
        };
        let line = number(document, &dictionary(document, widget, "BS"), "W").unwrap_or(1.0);
        let fill =
            colour("BG", ["g", "rg", "k"]).map(|it| format!("{it} 0 0 {width} {height} re f "));
        let inset = line / 2.0;
        let border = colour("BC", ["G", "RG", "K"]).filter(|_| line > 0.0);
        let border = border.map(|it| {
            format!("{it} {line} w {inset} {inset} {} {} re S ", width - line, height - line)
        });
        Self {
            width,
            height,
            turns,
            ground: format!("q {}{}Q\n", fill.unwrap_or_default(), border.unwrap_or_default()),
        }
    }

    fn form(&self, content: &[u8], resources: Object) -> Stream {
        let (cosine, sine) = [(1, 0), (0, 1), (-1, 0), (0, -1)][self.turns as usize];
        let entries = dictionary! {
            "Type" => "XObject",
            "Subtype" => "Form",
            "BBox" => Vec::from([0.0, 0.0, self.width, self.height].map(Object::from)),
            "Matrix" => Vec::from([cosine, sine, -sine, cosine, 0, 0].map(Object::Integer)),
            "Resources" => resources,
        };
        Stream::new(entries, [self.ground.as_bytes(), content].concat())
    }
}

struct Setter<'a, 'f> {
    frame: &'a Frame,
    look: Look,
    /// The share of a line's spare room that goes before it.
    share: f32,
    fonts: &'a mut Fonts<'f>,
}

impl Setter<'_, '_> {
    fn lines(&mut self, text: &str, size: f32, width: f32) -> Result<Vec<Line>> {
        Ok(Paragraph::new(&text.into(), Look { size, ..self.look }, self.fonts, &NoInserts)?
            .lines(width))
    }

    /// It shrinks until all of it shows.
    fn text(&mut self, field: &Field, text: &str) -> Result<Lines> {
        let (&Frame { width, height, .. }, wraps) =
            (self.frame, field.kind == Kind::Text && field.flags & MULTILINE != 0);
        let (room, mut size) = (width - 2.0 * PADDING, self.look.size.min(height.max(MIN_SIZE)));
        while size >= MIN_SIZE || text.is_empty() {
            let lines = self.lines(&text.replace("\r\n", "\n").replace('\r', "\n"), size, room)?;
            let needed = lines.len() as f32 * size * LEADING;
            if lines.len() == 1 || (wraps && needed <= height - PADDING) {
                let top = if wraps && needed < height - PADDING {
                    PADDING
                } else {
                    (height - needed) / 2.0
                };
                let place = |(index, line): (u16, Line)| {
                    let left = PADDING + (room - line.width) * self.share;
                    (line, left, top + f32::from(index) * size * LEADING, false)
                };
                return Ok((0..=u16::MAX).zip(lines).map(place).collect());
            }
            size *= 0.92;
        }
        Err(Error::invalid_argument(format!(
            "The text is too long to show in the field {:?}.",
            field.name
        )))
    }

    /// A cell for each character.
    fn comb(&mut self, text: &str, cells: usize) -> Result<Lines> {
        let (cell, size) = (self.frame.width / cells as f32, self.look.size.min(self.frame.height));
        let start = ((cells.saturating_sub(text.chars().count())) as f32 * self.share).floor();
        let place = |(index, character): (usize, char)| {
            let line = self.lines(&character.to_string(), size, f32::MAX)?.remove(0);
            let (left, top) = (
                (start + index as f32 + 0.5) * cell - line.width / 2.0,
                (self.frame.height - line.height) / 2.0,
            );
            Ok((line, left, top, false))
        };
        text.chars().enumerate().map(place).collect()
    }

    /// As many choices as fit, with the first that is chosen among them.
    fn list(&mut self, field: &Field, chosen: &[usize]) -> Result<Lines> {
        let (size, step) = (self.look.size, self.look.size * LEADING);
        let count = ((self.frame.height - PADDING) / step).max(1.0) as usize;
        let first = chosen.iter().min().map_or(0, |first| (first + 1).saturating_sub(count));
        let place = |(index, choice): (usize, &crate::field::Choice)| {
            let line = self.lines(&choice.label, size, f32::MAX)?.remove(0);
            Ok((line, PADDING, 1.0 + (index - first) as f32 * step, chosen.contains(&index)))
        };
        field.choices.iter().enumerate().skip(first).take(count).map(place).collect()
    }

    fn tick(&mut self) -> Result<Lines> {
        let Frame { width, height, .. } = *self.frame;
        let line = self.lines("✓", width.min(height), f32::MAX)?.remove(0);
        let (left, top) = ((width - line.width) / 2.0, (height - line.height) / 2.0);
        Ok(vec![(line, left, top, false)])
    }
}

/// From instructions such as `/Helv 9 Tf 0 0 0.5 rg`.
fn look(style: &str) -> Look {
    let words: Vec<_> = style.split_whitespace().collect();
    let operands = |operator: &str, count: usize| -> Option<Vec<f32>> {
        let end = words.iter().rposition(|word| *word == operator)?;
        words[end.checked_sub(count)?..end].iter().map(|word| word.parse().ok()).collect()
    };
    let size =
        operands("Tf", 1).map(|size| size[0]).filter(|size| (MIN_SIZE..200.0).contains(size));
    let colour =
        operands("rg", 3).or_else(|| Some(operands("g", 1)?.repeat(3))).unwrap_or(vec![0.0; 3]);
    let colour = [0, 1, 2].map(|part| (colour[part] * 255.0) as u8);
    Look { size: size.unwrap_or(USUAL_SIZE), leading: LEADING, style: Style::PLAIN, colour }
}
