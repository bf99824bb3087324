//! Streams a workbook, sheet by sheet and row by row.

use super::cell::{Cell, Content, column_width};
use super::styles::{Font, Look, Styles};
use crate::escape::Escaped;
use crate::package::{DECLARATION, Package, Relationships, SCHEMAS};
use satchel_document::Position;
use satchel_io::{Error, Result, SinkWriter};
use std::fmt::Write;

const MAIN: &str = "xl/workbook.xml";
/// Excel's limits. It counts text in units of UTF-16.
const MAX_NAME_UNITS: usize = 31;
const MAX_TEXT_UNITS: usize = 32_767;
const MAX_COLUMNS: usize = 1 << 14;
const NOTES_WIDTH: f32 = 80.0;
/// A sheet that is wider is printed across the paper.
const MAX_PORTRAIT_WIDTH: f32 = 110.0;
/// In points. Not every program makes a row as high as its wrapped text.
const LINE_HEIGHT: usize = 15;
const MAX_ROW_HEIGHT: usize = 405;
const FLUSH_BYTES: usize = 64 << 10;

pub struct Book<'a> {
    package: Package<'a>,
    styles: Styles,
    /// Each sheet's name, and the range of its filter.
    sheets: Vec<(String, Option<String>)>,
    open: Option<Sheet>,
}

#[derive(Default)]
struct Sheet {
    xml: String,
    /// Each one's letters and width.
    columns: Vec<(String, f32)>,
    rows: u32,
    has_header: bool,
    links: Relationships,
    links_xml: String,
}

impl<'a> Book<'a> {
    pub fn new(out: &'a mut SinkWriter) -> Self {
        Self {
            package: Package::new(out),
            styles: Styles::default(),
            sheets: Vec::new(),
            open: None,
        }
    }

    /// Those of the open sheet, with its header.
    pub fn rows(&self) -> u32 {
        self.open.as_ref().map_or(0, |sheet| sheet.rows)
    }

    /// The columns fit these first rows. A sheet without a header is one column of notes.
    pub fn begin_sheet(
        &mut self,
        name: &str,
        header: Option<&[String]>,
        rows: &[Vec<Cell>],
    ) -> Result<()> {
        self.end_sheet()?;
        let widths = header.map_or(vec![NOTES_WIDTH], |header| {
            (0..header.len()).map(|at| column_width(&header[at], rows, at)).collect()
        });
        if widths.len() > MAX_COLUMNS {
            return Err(Error::unsupported(format!(
                "A sheet holds {MAX_COLUMNS} columns at most."
            )));
        }
        self.sheets.push((self.free_name(name), None));
        self.package.begin(&self.sheet_path(), Some("spreadsheetml.worksheet"))?;
        let pane = header.map_or(
            "",
            |_| r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>"#,
        );
        let mut xml = format!(
            r#"{DECLARATION}<worksheet {}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews><sheetView workbookViewId="0">{pane}</sheetView></sheetViews><cols>"#,
            namespaces()
        );
        for (number, width) in (1..).zip(&widths) {
            _ = write!(
                xml,
                r#"<col min="{number}" max="{number}" width="{width:.1}" customWidth="1"/>"#
            );
        }
        xml += "</cols><sheetData>";
        let columns = (0..).map(Position::column_letters).zip(widths).collect();
        self.open = Some(Sheet { xml, columns, has_header: header.is_some(), ..Sheet::default() });
        if let Some(header) = header {
            let is_number = |cell: &Cell| matches!(cell.content, Content::Number(_));
            let cells: Vec<Cell> =
                header.iter().map(|name| Content::Text(name.clone()).into()).collect();
            // A header stands right over a column that is mostly numbers.
            let has_numbers =
                |at: usize| 2 * rows.iter().filter(|row| is_number(&row[at])).count() > rows.len();
            let stand_right: Vec<_> = (0..header.len()).map(has_numbers).collect();
            self.write_row(&cells, Some(&stand_right))?;
        }
        rows.iter().try_for_each(|row| self.row(row))
    }

    pub fn row(&mut self, cells: &[Cell]) -> Result<()> {
        self.write_row(cells, None)
    }

    /// For the header row, `header` tells for each cell whether it is aligned right.
    fn write_row(&mut self, cells: &[Cell], header: Option<&[bool]>) -> Result<()> {
        let Some(Sheet { xml, columns, rows, links, links_xml, .. }) = &mut self.open else {
            return Ok(());
        };
        *rows += 1;
        let row = rows.to_string();
        xml.extend(["<row r=\"", &row]);
        let lines = cells.iter().zip(&*columns).map(|(cell, (_, width))| cell.lines(*width));
        if let Some(lines @ 2..) = lines.max() {
            _ = write!(xml, "\" ht=\"{}", (lines * LINE_HEIGHT).min(MAX_ROW_HEIGHT));
        }
        *xml += "\">";
        for (at, (cell, (letters, width))) in cells.iter().zip(&*columns).enumerate() {
            let is_header = header.is_some();
            let is_right = header.is_some_and(|stand_right| stand_right[at]);
            let wraps = cell.lines(*width) > 1;
            let font = if cell.link.is_some() {
                Font::Link
            } else if is_header || cell.is_bold {
                Font::Bold
            } else {
                Font::Plain
            };
            let style = self.styles.index_of(Look {
                format: &cell.format,
                font,
                is_header,
                is_right,
                wraps,
            });
            if matches!(&cell.content, Content::Text(text) if text.is_empty() && !is_header) {
                continue;
            }
            xml.extend(["<c r=\"", letters, &row]);
            if style > 0 {
                _ = write!(xml, "\" s=\"{style}");
            }
            match &cell.content {
                Content::Number(number) => _ = write!(xml, "\"><v>{number}</v></c>"),
                Content::Text(text)
                    if text.len() > MAX_TEXT_UNITS
                        && text.encode_utf16().count() > MAX_TEXT_UNITS =>
                {
                    return Err(Error::unsupported(format!(
                        "The cell {letters}{row} has more than the {MAX_TEXT_UNITS} characters that Excel allows."
                    )));
                }
                // Excel reads `_x000D_` as a character's number.
                Content::Text(text) if text.contains("_x") => {
                    push_text(xml, &text.replace("_x", "_x005F_x"))
                }
                Content::Text(text) => push_text(xml, text),
            }
            if let Some(url) = &cell.link {
                _ = write!(
                    links_xml,
                    r#"<hyperlink ref="{letters}{row}" r:id="{}"/>"#,
                    links.add("hyperlink", url)
                );
            }
        }
        *xml += "</row>";
        if xml.len() > FLUSH_BYTES {
            self.package.put(&*xml)?;
            xml.clear();
        }
        Ok(())
    }

    fn end_sheet(&mut self) -> Result<()> {
        let Some(Sheet { mut xml, columns, rows, has_header, links, links_xml }) = self.open.take()
        else {
            return Ok(());
        };
        xml += "</sheetData>";
        if let Some(((last, _), sheet)) =
            columns.last().zip(self.sheets.last_mut()).filter(|_| has_header)
        {
            xml += &format!(r#"<autoFilter ref="A1:{last}{rows}"/>"#);
            sheet.1 = Some(format!("$A$1:${last}${rows}"));
        }
        if !links.is_empty() {
            xml += &format!("<hyperlinks>{links_xml}</hyperlinks>");
        }
        let side = if columns.iter().map(|(_, width)| width).sum::<f32>() > MAX_PORTRAIT_WIDTH {
            "landscape"
        } else {
            "portrait"
        };
        self.package.put(format!(
            r#"{xml}<pageSetup orientation="{side}" fitToHeight="0"/></worksheet>"#
        ))?;
        if links.is_empty() { Ok(()) } else { self.package.add_links(&self.sheet_path(), &links) }
    }

    pub fn finish(mut self, title: Option<&str>) -> Result<()> {
        self.end_sheet()?;
        let (mut links, mut sheets, mut names) =
            (Relationships::default(), String::new(), String::new());
        for (index, (name, filter)) in self.sheets.iter().enumerate() {
            let id = links.add("worksheet", &format!("worksheets/sheet{}.xml", index + 1));
            sheets += &format!(
                r#"<sheet name="{}" sheetId="{}" r:id="{id}"/>"#,
                Escaped(name),
                index + 1
            );
            let quoted = Escaped(&name.replace('\'', "''")).to_string();
            names.extend(filter.iter().map(|range| format!(
                r#"<definedName name="_xlnm._FilterDatabase" localSheetId="{index}" hidden="1">'{quoted}'!{range}</definedName><definedName name="_xlnm.Print_Titles" localSheetId="{index}">'{quoted}'!$1:$1</definedName>"#
            )));
        }
        links.add("styles", "styles.xml");
        let book = format!(
            "<workbook {}><bookViews><workbookView/></bookViews><sheets>{sheets}</sheets><definedNames>{names}</definedNames></workbook>",
            namespaces()
        );
        self.package.add(MAIN, Some("spreadsheetml.sheet.main"), &book)?;
        self.package.add_links(MAIN, &links)?;
        self.package.add("xl/styles.xml", Some("spreadsheetml.styles"), &self.styles.finish())?;
        self.package.finish(MAIN, title)
    }

    fn sheet_path(&self) -> String {
        format!("xl/worksheets/sheet{}.xml", self.sheets.len())
    }

    fn free_name(&self, wanted: &str) -> String {
        let wanted = wanted.replace(|c: char| c.is_control() || "[]:*?/\\".contains(c), " ");
        let wanted = wanted.split_whitespace().collect::<Vec<_>>().join(" ");
        let numbered = |number: usize| {
            let ending = if number == 1 { String::new() } else { format!(" {number}") };
            let mut units = ending.len();
            let fits = |c: &char| {
                units += c.len_utf16();
                units <= MAX_NAME_UNITS
            };
            let start: String = wanted.chars().take_while(fits).collect();
            match start.trim_matches(['\'', ' ']) {
                "" => format!("Sheet{}", self.sheets.len() + number),
                start => format!("{start}{ending}"),
            }
        };
        // Excel keeps `History` for itself.
        let taken: Vec<_> = self
            .sheets
            .iter()
            .map(|(name, _)| name.to_lowercase())
            .chain(["history".into()])
            .collect();
        (1..).map(numbered).find(|name| !taken.contains(&name.to_lowercase())).unwrap_or_default()
    }
}

fn push_text(xml: &mut String, text: &str) {
    let is_padded = text.trim_ascii().len() < text.len() || text.contains('\n');
    let space = if is_padded { r#" xml:space="preserve""# } else { "" };
    _ = write!(xml, "\" t=\"inlineStr\"><is><t{space}>{}</t></is></c>", Escaped(text));
}

fn namespaces() -> String {
    format!(
        r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#
    )
}
