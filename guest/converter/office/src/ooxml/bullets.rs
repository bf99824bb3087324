//! The bullets and automatic numbers of DrawingML paragraphs.

use crate::container::Xml;
use crate::flow::{Counters, Level, Levels, MAX_LEVELS};
use satchel_document::{Marker, Numeral};
use satchel_io::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bullet {
    None,
    Symbol,
    Number { numeral: Numeral, affixes: (&'static str, &'static str), start: u32 },
}

/// The bullet that each level has, where one is set.
pub type Bullets = [Option<Bullet>; MAX_LEVELS];

/// Reads the current `lstStyle` or `bodyStyle` element.
pub fn read_bullets(xml: &mut Xml, bullets: &mut Bullets) -> Result<()> {
    let list = xml.depth();
    while xml.child(list)? {
        if let [b'l', b'v', b'l', digit @ b'1'..=b'9', ..] = *xml.name().as_bytes() {
            let level = &mut bullets[usize::from(digit - b'1')];
            *level = read_bullet(xml)?.or(*level);
        }
    }
    Ok(())
}

/// Where the numbering of one text body stands.
#[derive(Default)]
pub struct List {
    levels: Levels,
    bullets: Bullets,
    counters: Counters,
}

impl List {
    /// Numbering starts again wherever a level changes its kind of bullet.
    pub fn label(&mut self, depth: u8, bullet: Option<Bullet>) -> Option<Marker> {
        let index = usize::from(depth);
        if std::mem::replace(&mut self.bullets[index], bullet) != bullet {
            self.levels[index] = match bullet {
                Some(Bullet::Number { numeral, affixes: (before, after), start }) => {
                    let pattern = format!("{before}%{}{after}", index + 1);
                    Level { numeral, start, pattern, is_legal: false }
                }
                _ => Level::default(),
            };
            self.counters.restart(depth, self.levels[index].start);
        }
        let label = self.counters.next(&self.levels, depth);
        label.filter(|_| bullet.is_some_and(|bullet| bullet != Bullet::None))
    }
}

/// The bullet that the current element of paragraph properties sets, if any.
pub fn read_bullet(xml: &mut Xml) -> Result<Option<Bullet>> {
    let (properties, mut bullet) = (xml.depth(), None);
    while xml.child(properties)? {
        bullet = match xml.name() {
            "buNone" => Some(Bullet::None),
            "buChar" | "buBlip" => Some(Bullet::Symbol),
            "buAutoNum" => Some(numbered(&xml.string("type"), xml.number("startAt").unwrap_or(1))),
            _ => bullet,
        };
    }
    Ok(bullet)
}

fn numbered(scheme: &str, start: u32) -> Bullet {
    let numeral = match scheme.get(..7) {
        Some("alphaLc") => Numeral::LowerLetter,
        Some("alphaUc") => Numeral::UpperLetter,
        Some("romanLc") => Numeral::LowerRoman,
        Some("romanUc") => Numeral::UpperRoman,
        _ => Numeral::Decimal,
    };
    let affixes = match scheme {
        _ if scheme.ends_with("ParenBoth") => ("(", ")"),
        _ if scheme.ends_with("ParenR") => ("", ")"),
        _ => ("", "."),
    };
    Bullet::Number { numeral, affixes, start }
}
