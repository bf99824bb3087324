//! The colours of a Word document, as far as they hide text.

use crate::container::Xml;
use crate::ooxml::Relationships;
use satchel_document::Paint;
use satchel_io::Result;

/// The current `color` element.
pub fn text(xml: &Xml) -> Paint {
    Paint::from_hex(&xml.attribute("val").unwrap_or_default())
}

/// The current `highlight` element.
pub fn highlight(xml: &Xml) -> Paint {
    match &*xml.attribute("val").unwrap_or_default() {
        "none" => Paint::Unset,
        "black" => Paint::BLACK,
        "white" => Paint::WHITE,
        "red" => Paint::rgb([255, 0, 0]),
        "yellow" => Paint::rgb([255, 255, 0]),
        _ => Paint::Unknown,
    }
}

/// The current `shd` element.
pub fn shading(xml: &Xml) -> Paint {
    let named = |name| xml.attribute(name).filter(|it| it != "auto").map(|it| Paint::from_hex(&it));
    match xml.attribute("val").as_deref() {
        Some("nil") => Paint::Unset,
        Some("clear") | None => named("fill").unwrap_or_default(),
        Some("solid") => named("color").unwrap_or(Paint::BLACK),
        _ => Paint::Unknown,
    }
}

/// Whether the pages have no colour, and no shape or picture behind their text. A shape that fills
/// a cover page may be anchored anywhere, so this reads the whole document once more.
pub fn is_page_white(links: &Relationships, main: &str) -> Result<bool> {
    for path in links.parts("header").chain(links.parts("footer")).chain([main]) {
        match has_backdrop(&mut links.package.xml(path)?, path != main) {
            Ok(false) => {}
            Err(error) if !error.is_damage() => return Err(error),
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// All that floats in a header or a footer is behind the body.
fn has_backdrop(xml: &mut Xml, is_header_or_footer: bool) -> Result<bool> {
    /// Eight centimetres. What is smaller both ways is a logo.
    const LOGO_SIDE: u64 = 2_880_000;
    while xml.descendant(1)? {
        if xml.name() == "Fallback" {
            xml.skip()?;
            continue;
        }
        let is_behind = match xml.name() {
            "background" => !Paint::from_hex(&xml.string("color")).is_lost_on(Paint::WHITE),
            "anchor" if xml.flag("behindDoc") == Some(true) => true,
            "anchor" if is_header_or_footer => {
                xml.find(xml.depth(), "extent")?
                    && xml.number("cx").max(xml.number("cy")) > Some(LOGO_SIDE)
            }
            "shape" | "rect" | "roundrect" | "oval" | "group" => {
                let is_watermark = xml.string("id").contains("WaterMark");
                xml.string("style").contains(if is_header_or_footer {
                    "z-index"
                } else {
                    "z-index:-"
                }) && !is_watermark
            }
            _ => false,
        };
        if is_behind {
            return Ok(true);
        }
    }
    Ok(false)
}
