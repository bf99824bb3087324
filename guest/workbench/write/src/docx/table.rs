//! A table whose header repeats on each page.

use super::{runs::Runs, twips};
use crate::columns::{self, MIN_SCALE, estimate_width};
use crate::package::Package;
use pulldown_cmark::Alignment;
use satchel_document::Row;
use satchel_io::Result;

/// In points, as the styles have them: of the text, and on both sides of it.
const SIZE: f32 = 10.0;
const PADDING: f32 = 11.0;
/// A reader may have a wider font in place of the one that is named.
const SLACK: f32 = 1.2;
/// A row with more text may be cut by a page's end.
const MAX_UNCUT_BYTES: usize = 600;
/// Keeps two tables apart, and the next paragraph off this one.
const GAP: &str =
    r#"<w:p><w:pPr><w:spacing w:after="0" w:line="160" w:lineRule="exact"/></w:pPr></w:p>"#;

pub fn scale_to_fit(rows: &[Row], width: f32) -> f32 {
    columns::scale_to_fit(&measure(rows, SIZE), width)
}

fn measure(rows: &[Row], size: f32) -> Vec<(f32, f32)> {
    let column = |at: usize| {
        let texts = || rows.iter().map(move |row| row[at].content.as_str());
        let word = texts().flat_map(str::split_whitespace).map(estimate_width).fold(1.0, f32::max);
        let line = texts().map(estimate_width).fold(word, f32::max);
        (word * size * SLACK + PADDING, line * size * SLACK + PADDING)
    };
    (0..rows[0].len()).map(column).collect()
}

pub fn write(
    rows: &[Row],
    alignments: &[Alignment],
    room: (f32, f32),
    runs: &mut Runs,
    package: &mut Package,
) -> Result<()> {
    let size = SIZE * scale_to_fit(rows, room.0).max(MIN_SCALE);
    let widths = columns::share(&measure(rows, size), room.0);
    runs.size = (size < SIZE).then_some((2.0 * size) as u32);
    let grid: String =
        widths.iter().map(|width| format!(r#"<w:gridCol w:w="{}"/>"#, twips(*width))).collect();
    package.put(format!(
        r#"<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/><w:tblLook w:val="0020" w:firstRow="1"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"#
    ))?;
    for (index, row) in rows.iter().enumerate() {
        let is_short = row.iter().all(|cell| cell.content.as_str().len() <= MAX_UNCUT_BYTES);
        let (style, repeats, shade) = match index {
            0 => (
                "TableHeading",
                "<w:tblHeader/>",
                r#"<w:shd w:val="clear" w:color="auto" w:fill="E9EDF3"/>"#,
            ),
            _ => ("TableText", "", ""),
        };
        let mut xml = format!(
            "<w:tr><w:trPr>{}{repeats}</w:trPr>",
            if is_short { "<w:cantSplit/>" } else { "" }
        );
        for ((cell, width), alignment) in row.iter().zip(&widths).zip(alignments) {
            let properties = match alignment {
                Alignment::Right => r#"<w:jc w:val="right"/>"#,
                Alignment::Center => r#"<w:jc w:val="center"/>"#,
                _ => "",
            };
            let paragraph = runs.paragraph(
                style,
                properties,
                "",
                &cell.content,
                ((width - PADDING).max(SIZE), room.1 / 3.0),
            );
            xml += &format!(
                r#"<w:tc><w:tcPr><w:tcW w:w="{}" w:type="dxa"/>{shade}</w:tcPr>{paragraph}</w:tc>"#,
                twips(*width)
            );
        }
        package.put(xml + "</w:tr>")?;
    }
    runs.size = None;
    package.put(format!("</w:tbl>{GAP}"))
}
