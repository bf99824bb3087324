//! Parses declarations, such as `display: none`, into properties.

use super::property::{Display, Property};
use satchel_document::{Numeral, Paint, Style, SymbolFont};

/// Pixels. What is moved this far to the left or up is meant to be off the page.
const OFF_PAGE: f32 = -900.0;
/// Text with less opacity cannot be seen.
const MAX_HIDDEN_OPACITY: f32 = 0.03;
/// About the width of a space, at the usual font size.
const SPACE_PIXELS: f32 = 4.0;
/// The usual font size.
const EM_PIXELS: f32 = 16.0;
/// Hands each property in a list of declarations to `add`, with whether it is important.
pub fn read(declarations: &str, add: &mut dyn FnMut(Property, bool)) {
    for (name, value) in declarations.split(';').filter_map(|it| it.split_once(':')) {
        let (name, value) = (name.trim().to_ascii_lowercase(), value.to_ascii_lowercase());
        let (value, is_important) =
            value.split_once('!').map_or((&*value, false), |it| (it.0, true));
        declare(&name, value.trim(), &mut |property| add(property, is_important));
    }
}

fn declare(name: &str, value: &str, add: &mut dyn FnMut(Property)) {
    use Property::*;
    let is_at_most = |most: f32| pixels(value).is_some_and(|length| length <= most);
    let is_set = !matches!(value, "none" | "normal" | "initial" | "unset" | "inherit");
    match name.trim_start_matches("-webkit-") {
        "display" => add(Display(display(value))),
        "visibility" => add(Invisible(matches!(value, "hidden" | "collapse"))),
        "opacity" => add(Transparent(value.parse::<f32>().is_ok_and(|it| it < MAX_HIDDEN_OPACITY))),
        "font-size" => add(Tiny(is_at_most(1.0))),
        "font" => add(Tiny(value.starts_with("0/"))),
        "height" | "max-height" => add(Flat(is_at_most(1.0))),
        "min-height" => add_if(!is_at_most(1.0), Stretched, add),
        "flex" | "flex-grow" => add(Stretched),
        "bottom" | "right" => add_if(is_at_most(OFF_PAGE), Stretched, add),
        "width" | "min-width" => add_if(value != "auto" && !is_at_most(1.0), SetApart, add),
        "overflow" | "overflow-y" => add(CutsOverflow(matches!(value, "hidden" | "clip"))),
        "clip" => {
            let mut edges = value
                .trim_start_matches("rect")
                .split(['(', ')', ',', ' '])
                .filter(|it| !it.is_empty());
            add(Clipped(edges.all(|edge| pixels(edge).is_some_and(|it| it <= 1.0))));
        }
        "clip-path" => add(Clipped(matches!(value, "inset(50%)" | "inset(100%)"))),
        "left" | "top" | "text-indent" => add(OffPage(is_at_most(OFF_PAGE))),
        "position" => add(Placed(matches!(value, "absolute" | "fixed"))),
        "transition"
        | "transition-property"
        | "animation"
        | "animation-name"
        | "transform"
        | "will-change" => {
            add_if(is_set, Animated, add);
        }
        "float" => add_if(is_set, SetApart, add),
        "padding-top" | "padding-bottom" => add_if(value.ends_with('%'), Stretched, add),
        "margin-top" if pixels(value).is_some_and(|it| it < 0.0) => add(Placed(true)),
        "margin-left" | "margin-right" | "padding-left" | "padding-right" => {
            add_if(is_gap(value), SetApart, add)
        }
        "margin" | "padding" => {
            let mut sides =
                value.split_whitespace().skip(usize::from(value.contains(' '))).step_by(2);
            add_if(sides.any(is_gap), SetApart, add);
        }
        "text-shadow" | "text-stroke" | "text-stroke-width" | "text-fill-color"
        | "mix-blend-mode" | "background-clip" | "filter" | "color-scheme" => {
            add_if(is_set, Effect, add)
        }
        "box-shadow" => add_if(value.contains("inset"), Picture, add),
        "color" => add(Colour(paint(value))),
        "background" | "background-color" => {
            add(Background(if is_set { paint(value) } else { Paint::Unset }))
        }
        "background-image" => add_if(is_set, Picture, add),
        "text-decoration" | "text-decoration-line" => add(Struck(value.contains("line-through"))),
        "vertical-align" if value == "super" => add(Script(Style::SUPERSCRIPT)),
        "vertical-align" if value == "sub" => add(Script(Style::SUBSCRIPT)),
        "font-family" => add(Font(value.split(',').next().and_then(SymbolFont::named))),
        "list-style" | "list-style-type" => {
            value.split(' ').filter_map(numeral).for_each(|it| add(Numeral(it)))
        }
        _ => {}
    }
}

fn add_if(holds: bool, property: Property, add: &mut dyn FnMut(Property)) {
    if holds {
        add(property);
    }
}

/// Unset if it is transparent.
pub fn paint(value: &str) -> Paint {
    match csscolorparser::parse(value).map(|colour| colour.to_rgba8()) {
        Ok([.., 0]) => Paint::Unset,
        Ok([red, green, blue, 255]) => Paint::rgb([red, green, blue]),
        _ => Paint::Unknown,
    }
}

/// A length, if its unit does not depend on other elements.
pub fn pixels(value: &str) -> Option<f32> {
    let (number, unit) = value.split_at(value.find(char::is_alphabetic).unwrap_or(value.len()));
    let unit = match unit {
        "" | "px" => 1.0,
        "pt" => 4.0 / 3.0,
        "em" | "rem" => EM_PIXELS,
        _ => return None,
    };
    Some(number.parse::<f32>().ok()? * unit)
}

/// Whether a margin is as wide as a space.
fn is_gap(value: &str) -> bool {
    value == "auto" || pixels(value).is_some_and(|length| length >= SPACE_PIXELS)
}

fn display(value: &str) -> Display {
    match value {
        "none" => Display::None,
        "inline-block" => Display::InlineBlock,
        "block" | "list-item" | "table-cell" | "table-row" | "table" => Display::Block,
        _ if value.ends_with("flex") || value.ends_with("grid") || value.ends_with("box") => {
            Display::Boxes
        }
        _ => Display::Inline,
    }
}

/// By its name in CSS, or by the `type` of a list.
pub fn numeral(name: &str) -> Option<Numeral> {
    Some(match name {
        "1" | "decimal" => Numeral::Decimal,
        "decimal-leading-zero" => Numeral::TwoDigits,
        "a" | "lower-alpha" | "lower-latin" => Numeral::LowerLetter,
        "A" | "upper-alpha" | "upper-latin" => Numeral::UpperLetter,
        "i" | "lower-roman" => Numeral::LowerRoman,
        "I" | "upper-roman" => Numeral::UpperRoman,
        _ => return None,
    })
}
