//! Sets the lines that were read as the glyphs of a straight page, whose body is in 10 points.

use crate::geometry::Point;
use crate::straighten::Frame;
use crate::words::{Text, is_ideograph};
use crate::{Grey, rules, sizes};
use satchel_io::Context;
use satchel_layout::{Direction, Face, Glyph, Page, Rect};

const BODY_SIZE: f32 = 10.0;
/// In ems: the room that a letter has beside its ink, and a space at most.
const BEARING: f32 = 0.04;
const SPACE: f32 = 0.25;
/// In ems: how far ink reaches above and below the baseline.
const ASCENT: f32 = 0.8;
const DESCENT: f32 = 0.2;
/// The cosine of the widest angle at which a line is still laid out with the others.
const NEARLY_PARALLEL: f32 = 0.94;

/// Maps points between the picture and the straightened page.
#[derive(Clone)]
struct Mapping {
    frame: Frame,
    /// The page's top left corner in the frame.
    corner: Point,
    points_per_pixel: f32,
}

impl Mapping {
    fn on_page(&self, point: Point) -> Point {
        (self.frame.straight(point) - self.corner) * self.points_per_pixel
    }

    fn in_picture(&self, point: Point) -> Point {
        self.frame.in_picture(point * (1.0 / self.points_per_pixel) + self.corner)
    }
}

pub fn of(picture: &Grey, mut lines: Vec<Text>, context: &Context) -> Page {
    let (em, pixels) = (sizes::settle(&mut lines), picture.size());
    let frame = Frame::fit(pixels, &lines, em);
    let bounds = around(Rect::new(0.0, 0.0, pixels.x, pixels.y), |it| frame.straight(it));
    let corner = Point::new(bounds.left, bounds.top);
    let mapping = Mapping { frame, corner, points_per_pixel: BODY_SIZE / em };
    let size = Point::new(bounds.width(), bounds.height()) * mapping.points_per_pixel;

    let mut page = Page::default();
    page.reset(size.x, size.y);
    page.number = context.page.unwrap_or(1);
    let top = |text: &Text| mapping.on_page(text.line.at(0.5)).y;
    lines.sort_by(|a, b| top(a).total_cmp(&top(b)));
    let (bold_weight, mut boxes) = (sizes::bold_weight(&lines), Vec::new());
    for text in &lines {
        let face = Face { bold: sizes::is_bold(text, bold_weight), ..Face::default() };
        add_glyphs(text, face, &mapping, &mut page, &mut boxes);
    }
    page.shapes = rules::find(picture, size, |it| mapping.in_picture(it), &boxes);
    page.as_shown = context.place.map(|place| -> Box<dyn Fn(Rect) -> Rect> {
        Box::new(move |rect| {
            around(rect, |corner| {
                let Point { x, y } = mapping.in_picture(corner);
                let (x, y) = place.on_page(x / pixels.x, y / pixels.y);
                Point::new(x, y)
            })
        })
    });
    page
}

/// Adds a line's glyphs, all on one baseline, and the boxes of its words.
fn add_glyphs(text: &Text, face: Face, mapping: &Mapping, page: &mut Page, boxes: &mut Vec<Rect>) {
    let drop = text.line.direction().clockwise() * text.baseline;
    let at = |share: f32| mapping.on_page(text.line.at(share) + drop);
    let (heading, size) = ((at(1.0) - at(0.0)).unit(), text.em * mapping.points_per_pixel);
    let ways = [
        (Direction::Right, Point::RIGHT),
        (Direction::Down, Point::RIGHT.clockwise()),
        (Direction::Left, -Point::RIGHT),
        (Direction::Up, -Point::RIGHT.clockwise()),
    ];
    let way = ways.into_iter().find(|(_, axis)| axis.dot(heading) > NEARLY_PARALLEL);
    let (direction, axis) = way.unwrap_or((Direction::Slanted, heading));
    let baseline = at(0.5).relative_to(axis).y;
    let point = |along: f32, down: f32| Point::new(along, baseline + down * size).along(axis);
    let mut push = |letter: char, along: f32, advance: f32| {
        let Point { x, y } = point(along, 0.0);
        let glyph = Glyph { x, y, advance, size, direction, face, tag: None };
        page.push(letter.encode_utf8(&mut [0; 4]), glyph);
    };
    let mut reached = None;
    for word in &text.words {
        let [from, to] = [word.from, word.to].map(|share| at(share).dot(axis));
        let mut pen = (from - BEARING * size).max(reached.unwrap_or(f32::MIN));
        if let Some(end) = reached {
            push(' ', end, (pen - end).min(SPACE * size));
        }
        let room = (to + BEARING * size - pen).max(SPACE * size);
        let unit = room / word.text.chars().map(width).sum::<f32>();
        for letter in word.text.chars() {
            push(letter, pen, unit * width(letter));
            pen += unit * width(letter);
        }
        reached = Some(pen);
        let [a, b] = [point(pen - room, -ASCENT), point(pen, DESCENT)];
        boxes.push(Rect::new(a.x, a.y, b.x, b.y));
    }
}

/// Roughly, in ems.
fn width(letter: char) -> f32 {
    match letter {
        '.' | ',' | ':' | ';' | '\'' | 'i' | 'j' | 'l' | 'I' | '(' | ')' => 0.28,
        _ if is_ideograph(letter) => 1.0,
        _ if letter.is_uppercase() => 0.68,
        _ => 0.52,
    }
}

/// The box around a rectangle's corners, once they are moved.
fn around(Rect { left, top, right, bottom }: Rect, moved: impl Fn(Point) -> Point) -> Rect {
    let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
    Rect::around(
        corners.map(|(x, y)| moved(Point::new(x, y))).map(|it| Rect::new(it.x, it.y, it.x, it.y)),
    )
}
