//! The looks that a workbook's cells have.

use crate::escape::Escaped;
use crate::package::SCHEMAS;

/// Below this, the numbers of formats are Excel's own.
const FIRST_FORMAT: usize = 164;
/// Excel takes some 250 formats.
const MAX_LOOKS: usize = 200;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Font {
    #[default]
    Plain,
    Bold,
    Link,
}

#[derive(Clone, Default, PartialEq)]
pub struct Look<Format> {
    /// Empty for the general one.
    pub format: Format,
    pub font: Font,
    pub is_header: bool,
    pub is_right: bool,
    pub wraps: bool,
}

pub struct Styles(Vec<Look<String>>);

impl Default for Styles {
    fn default() -> Self {
        Self(vec![Look::default()])
    }
}

impl Styles {
    pub fn index_of(
        &mut self,
        Look { format, font, is_header, is_right, wraps }: Look<&str>,
    ) -> usize {
        let is_same = |it: &Look<String>| {
            (&*it.format, it.font, it.is_header, it.is_right, it.wraps)
                == (format, font, is_header, is_right, wraps)
        };
        self.0.iter().position(is_same).unwrap_or_else(|| {
            // A date must not become a bare number, and has few formats.
            if self.0.len() >= MAX_LOOKS && !format.is_empty() && !format.starts_with('y') {
                return 0;
            }
            self.0.push(Look { format: format.into(), font, is_header, is_right, wraps });
            self.0.len() - 1
        })
    }

    pub fn finish(self) -> String {
        let (mut formats, mut looks, mut codes) = (String::new(), String::new(), Vec::new());
        for Look { format, font, is_header, is_right, wraps } in &self.0 {
            if !format.is_empty() && !codes.contains(&format) {
                formats += &format!(
                    r#"<numFmt numFmtId="{}" formatCode="{}"/>"#,
                    FIRST_FORMAT + codes.len(),
                    Escaped(format)
                );
                codes.push(format);
            }
            let id = codes.iter().position(|it| *it == format).map_or(0, |at| FIRST_FORMAT + at);
            let (font, [border, wraps]) = (*font as u8, [*is_header, *wraps].map(u8::from));
            let (fill, side) = (2 * border, if *is_right { "right" } else { "general" });
            // An indent keeps a header's name clear of its filter's button.
            let indent = if *is_header && *is_right { 2 } else { 0 };
            looks += &format!(
                r#"<xf numFmtId="{id}" fontId="{font}" fillId="{fill}" borderId="{border}" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"><alignment horizontal="{side}" vertical="top" wrapText="{wraps}" indent="{indent}"/></xf>"#
            );
        }
        let formats = if codes.is_empty() {
            formats
        } else {
            format!(r#"<numFmts count="{}">{formats}</numFmts>"#, codes.len())
        };
        format!(
            include_str!("styles.xml"),
            schemas = SCHEMAS,
            formats = formats,
            count = self.0.len(),
            looks = looks
        )
    }
}
