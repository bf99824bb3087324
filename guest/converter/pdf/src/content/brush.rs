//! The colours and the opacity with which things are painted.

use super::{Interpreter, numbers};
use crate::syntax::{Dict, Object, Token};
use satchel_document::Paint;

/// Less opacity than this leaves no trace, and more than `OPAQUE` lets nothing through.
const CLEAR: f32 = 0.02;
const OPAQUE: f32 = 0.98;
/// How much red, green and blue add to lightness, as PDF converts RGB to grey.
const LUMA: [f32; 3] = [0.3, 0.59, 0.11];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Space {
    /// Grey, RGB or CMYK, by the number of its values.
    Direct,
    /// Amounts of inks.
    Tint,
    Other,
}

/// How areas are filled, or how lines are drawn.
#[derive(Clone, Copy)]
pub struct Brush {
    colour: Paint,
    space: Space,
    opacity: f32,
}

#[derive(Clone, Copy)]
pub struct Brushes {
    fill: Brush,
    stroke: Brush,
    /// The fill colour, from black at 0 to white at 1.
    pub grey: f32,
    pub line_width: f32,
    blends: bool,
    is_masked: bool,
    /// What the form that is being drawn is painted with as a whole: unset if that leaves no
    /// trace, and unknown if it mixes with what lies below.
    group: Option<Paint>,
}

impl Default for Brushes {
    fn default() -> Self {
        let brush = Brush { colour: Paint::BLACK, space: Space::Direct, opacity: 1. };
        Self {
            fill: brush,
            stroke: brush,
            grey: 0.,
            line_width: 1.,
            blends: false,
            is_masked: false,
            group: None,
        }
    }
}

impl Brushes {
    /// Unset if it leaves no trace.
    #[inline]
    pub fn fill(&self) -> Paint {
        self.paint(self.fill)
    }

    pub fn stroke(&self) -> Paint {
        self.paint(self.stroke)
    }

    /// A form that is a group cannot undo the opacity with which it is drawn.
    pub fn enter_group(&mut self) {
        let paint = self.paint(Brush { colour: Paint::BLACK, ..self.fill });
        // Black comes back unchanged only if the group is opaque, and then its own colours hold.
        self.group = Some(paint).filter(|it| *it != Paint::BLACK);
    }

    /// A pattern's cell may have no colours of its own, and is cut to the area that it fills.
    pub fn enter_pattern(&mut self) {
        self.group = Some(Paint::Unknown);
    }

    #[inline]
    fn paint(&self, brush: Brush) -> Paint {
        let is_mixed = brush.opacity < OPAQUE || self.blends || self.is_masked;
        match self.group {
            _ if brush.opacity < CLEAR => Paint::Unset,
            Some(paint) => paint,
            None if is_mixed => Paint::Unknown,
            None => brush.colour,
        }
    }

    /// Operators in upper case set the stroke, and those in lower case the fill.
    fn brush(&mut self, operator: &[u8]) -> &mut Brush {
        if operator[0].is_ascii_uppercase() { &mut self.stroke } else { &mut self.fill }
    }
}

impl Interpreter<'_> {
    /// Runs `cs` or `CS`.
    pub(super) fn set_space(&mut self, operator: &[u8], operands: &[Token]) {
        let space = self.document.resolve(&self.resource("ColorSpace", operands));
        let space = match space.array().first().map(Object::bytes) {
            Some(b"Separation" | b"DeviceN") => Space::Tint,
            Some(b"Indexed" | b"Lab" | b"Pattern") => Space::Other,
            _ => Space::Direct,
        };
        let brush = self.state.brushes.brush(operator);
        brush.space = space;
        brush.colour = if space == Space::Direct { Paint::BLACK } else { Paint::Unknown };
    }

    /// Runs an operator that sets a colour.
    pub(super) fn set_colour(&mut self, operator: &[u8], operands: &[Token]) {
        let brush = self.state.brushes.brush(operator);
        if !operator[0].eq_ignore_ascii_case(&b's') {
            brush.space = Space::Direct;
        }
        let is_tint = brush.space == Space::Tint;
        let channels = match operands.len() {
            1 => numbers(operands).map(|[value]| [if is_tint { 1. - value } else { value }; 3]),
            3 => numbers(operands),
            _ => numbers(operands).map(|[c, m, y, black]| [c, m, y].map(|ink| 1. - ink - black)),
        };
        let exact = channels.filter(|_| brush.space == Space::Direct);
        brush.colour = exact.map_or(Paint::Unknown, paint_of);
        if operator[0].is_ascii_lowercase() {
            // A pattern has no one colour, and counts as middle grey.
            let lightness =
                |[red, green, blue]: [f32; 3]| LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue;
            self.state.brushes.grey = channels.map_or(0.5, lightness);
            self.state.pattern = if channels.is_none() { self.pattern(operands) } else { None };
        }
    }

    /// Takes what a set of graphics parameters says of opacity.
    pub(super) fn set_opacity(&mut self, parameters: &Dict) {
        let (brushes, get) = (&mut self.state.brushes, |key| self.document.get(parameters, key));
        brushes.fill.opacity = get("ca").number().unwrap_or(brushes.fill.opacity);
        brushes.stroke.opacity = get("CA").number().unwrap_or(brushes.stroke.opacity);
        brushes.line_width = get("LW").number().unwrap_or(brushes.line_width);
        if parameters.has("BM") {
            brushes.blends = !matches!(get("BM").bytes(), b"Normal" | b"Compatible");
        }
        if parameters.has("SMask") {
            brushes.is_masked = !get("SMask").is("None");
        }
    }
}

/// Red, green and blue, each from 0 to 1.
pub fn paint_of(channels: [f32; 3]) -> Paint {
    Paint::rgb(channels.map(|value| (value * 255. + 0.5) as u8))
}
