//! What a person sees of a sheet, alike in every format of workbook.

use crate::file::{Container, File, LEFT_OUT, PNG, art, u16s, u32s, utf16};
use crate::xlsx::{self, SHEET};
use crate::{odf, xls, xlsb};

const RED_ONLY: &str = "#,##0;[Red]#,##0";

/// A negative number that only red would show, a raised mark, a struck cell, a hidden row with a
/// sign of the Symbol font, a hidden column, and a white figure.
const EXPECTED: [&str; 7] = [
    "## Data",
    "| Net | Note (hidden column) |",
    "| --- | --- |",
    "| -4,200 | 468<sup>1</sup> |",
    "| ~~42~~ | |",
    "| μ (hidden row) | |",
    LEFT_OUT,
];

fn xlsx(more: &str) -> File {
    let styles = format!(
        r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="{RED_ONLY}"/></numFmts>
        <fonts><font/><font><strike/></font><font><color rgb="FFFFFFFF"/></font><font><name val="Symbol"/></font></fonts>
        <fills><fill><patternFill/></fill></fills>
        <cellXfs><xf/><xf numFmtId="164"/><xf fontId="1"/><xf fontId="2"/><xf fontId="3"/></cellXfs></styleSheet>"#
    );
    let cells = r#"<cols><col min="2" max="2" hidden="1"/></cols><row><c t="str"><v>Net</v></c><c t="str"><v>Note</v></c></row>
        <row><c s="1"><v>-4200</v></c><c t="s"><v>0</v></c></row><row><c s="2"><v>42</v></c><c s="3"><v>777</v></c></row>
        <row hidden="1"><c s="4" t="str"><v>m</v></c></row>"#;
    let strings = r#"<sst><si><r><t>468</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r></si></sst>"#;
    xlsx::workbook(&format!("{cells}{more}"))
        .with("xl/styles.xml", styles)
        .with("xl/strings.xml", strings)
}

fn xlsb() -> File {
    use xlsb::{record, string};
    let font = |flags, script, colour: [u8; 8], name| {
        record(43, &[u16s(&[0, flags, 0, script, 0, 0]), colour.into(), vec![0], string(name)])
    };
    let (automatic, white) = ([0; 8], [5, 0, 0, 0, 255, 255, 255, 255]);
    let fonts = [
        font(0, 0, automatic, ""),
        font(8, 0, automatic, ""),
        font(0, 0, white, ""),
        font(0, 0, automatic, "Symbol"),
        font(0, 1, automatic, ""),
    ];
    let styles = [(0, 0), (164, 0), (0, 1), (0, 2), (0, 3)]
        .map(|(format, font)| record(47, &[u16s(&[0, format, font, 0])]));
    let styles = [
        record(44, &[u16s(&[164]), string(RED_ONLY)]),
        fonts.concat(),
        record(45, &[u32s(&[0])]),
        record(617, &[]),
        styles.concat(),
    ];
    let row = |number, flags| record(0, &[u32s(&[number, 0]), u16s(&[0, flags])]);
    let text = |column, style, text| record(6, &[u32s(&[column, style]), string(text)]);
    let number = |column, style, value: f64| {
        record(5, &[u32s(&[column, style]), value.to_le_bytes().into()])
    };
    let cells = [
        record(60, &[u32s(&[1, 1, 0, 0, 1])]),
        [row(0, 0), text(0, 0, "Net"), text(1, 0, "Note")].concat(),
        [row(1, 0), number(0, 1, -4200.0), record(7, &[u32s(&[1, 0, 0])])].concat(),
        [row(2, 0), number(0, 2, 42.0), number(1, 3, 777.0), row(3, 0x1000), text(0, 4, "m")]
            .concat(),
    ];
    xlsb::sample()
        .linking("xl/1.bin", &[])
        .with("xl/workbook.bin", record(156, &[u32s(&[0, 1]), string("worksheet"), string("Data")]))
        .with("xl/strings.bin", record(19, &[vec![1], string("4681"), u32s(&[1]), u16s(&[3, 4])]))
        .with("xl/styles.bin", styles.concat())
        .with("xl/1.bin", cells.concat())
}

fn xls(more: Vec<u8>) -> File {
    use xls::{record, string};
    let font = |flags, colour, script, name: &str| {
        record(
            0x31,
            &[u16s(&[0, flags, colour, 0, script, 0, 0]), vec![name.len() as u8, 0], name.into()],
        )
    };
    let fonts = [
        font(0, 8, 0, ""),
        font(8, 8, 0, ""),
        font(0, 9, 0, ""),
        font(0, 8, 0, "Symbol"),
        font(0, 8, 1, ""),
    ];
    let styles = [(0, 0), (0, 164), (1, 0), (2, 0), (3, 0)]
        .map(|(font, format)| record(0xe0, &[u16s(&[font, format])]));
    let strings = record(
        0xfc,
        &[u32s(&[1, 1]), u16s(&[4]), vec![8], u16s(&[1]), b"4681".into(), u16s(&[3, 5])],
    );
    let text = |at: [u16; 3], text| record(0x204, &[u16s(&at), string(text)]);
    let number = |at: [u16; 3], value: f64| record(0x203, &[u16s(&at), value.to_le_bytes().into()]);
    let cells = [
        record(0x7d, &[u16s(&[1, 1, 0, 0, 1])]),
        record(0x208, &[u16s(&[3, 0, 0, 0, 0, 0, 0x20])]),
        [text([0, 0, 0], "Net"), text([0, 1, 0], "Note")].concat(),
        [number([1, 0, 1], -4200.0), record(0xfd, &[u16s(&[1, 1, 0]), u32s(&[0])])].concat(),
        [number([2, 0, 2], 42.0), number([2, 1, 3], 777.0), text([3, 0, 4], "m"), more].concat(),
    ];
    let format = record(0x41e, &[u16s(&[164]), string(RED_ONLY)]);
    xls::workbook(0x600, b"\x04\0Data", &[fonts.concat(), format, styles.concat(), strings], &cells)
}

fn ods(rows: &str) -> File {
    odf::document(
        media::ODS,
        "spreadsheet",
        &format!(r#"<table:table table:name="Data">{rows}</table:table>"#),
    )
}

fn ods_sample(more: &str) -> File {
    let cell = |attributes, text| {
        format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
    };
    ods(&format!(
        r#"<table:table-column/><table:table-column table:visibility="collapse"/><table:table-row>{}{}</table:table-row>
        <table:table-row>{}{}</table:table-row><table:table-row>{}{}</table:table-row>
        <table:table-row table:visibility="filter">{}</table:table-row>{more}"#,
        cell("", "Net"),
        cell("", "Note"),
        cell(r#"office:value-type="float" office:value="-4200""#, "4,200"),
        cell("", r#"468<text:span text:style-name="raised">1</text:span>"#),
        cell(r#"table:style-name="struck""#, "42"),
        cell(r#"table:style-name="white""#, "777"),
        cell(r#"table:style-name="symbol""#, "m"),
    ))
}

fn xml_spreadsheet(rows: &str) -> File {
    let book = format!(
        r##"<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
        <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Styles>
        <Style ss:ID="red"><NumberFormat ss:Format="{RED_ONLY}"/></Style><Style ss:ID="struck"><Font ss:StrikeThrough="1"/></Style>
        <Style ss:ID="white"><Font ss:Color="#FFFFFF"/></Style><Style ss:ID="symbol"><Font ss:FontName="Symbol"/></Style>
        <Style ss:ID="day"><NumberFormat ss:Format="Short Date"/></Style></Styles>
        <Worksheet ss:Name="Data"><Table>{rows}</Table></Worksheet></Workbook>"##
    );
    File::new(media::XML_SPREADSHEET, Container::Bare).with("", book)
}

fn xml_cell(attributes: &str, kind: &str, text: &str) -> String {
    format!(r#"<Cell {attributes}><Data ss:Type="{kind}">{text}</Data></Cell>"#)
}

pub fn samples() -> [File; 5] {
    let rows = format!(
        r#"<Column ss:Index="2" ss:Hidden="1"/><Row>{}{}</Row><Row>{}{}</Row><Row>{}{}</Row><Row ss:Hidden="1">{}</Row>"#,
        xml_cell("", "String", "Net"),
        xml_cell("", "String", "Note"),
        xml_cell(r#"ss:StyleID="red""#, "Number", "-4200"),
        xml_cell("", "String", "468<Sup>1</Sup>"),
        xml_cell(r#"ss:StyleID="struck""#, "Number", "42"),
        xml_cell(r#"ss:StyleID="white""#, "Number", "777"),
        xml_cell(r#"ss:StyleID="symbol""#, "String", "m"),
    );
    [xlsx(""), xlsb(), xls(Vec::new()), ods_sample(""), xml_spreadsheet(&rows)]
}

#[test]
fn signs_marks_strikes_and_hidden_lines_show() {
    for file in samples() {
        file.check(&[], &EXPECTED, &["hidden-text"]);
        let kept = file.convert(&[("hiddenText", "keep")]).unwrap().markdown;
        assert!(kept.contains("| ~~42~~ | <hidden>777</hidden> |"), "{kept}");
    }
}

#[test]
fn white_text_stays_where_a_condition_may_colour_its_cell() {
    for file in [
        xlsx(r#"<conditionalFormatting sqref="D1 B2:B9"/>"#),
        xls(xls::record(0x1b0, &[u16s(&[1, 0, 1, 8, 1, 1])])),
        ods_sample("<calcext:conditional-format/>"),
    ] {
        assert!(file.markdown().contains("| ~~42~~ | 777 |"), "{}", file.mime_type);
    }
    assert!(
        !xlsx(r#"<conditionalFormatting sqref="A1:A9"/>"#)
            .convert(&[])
            .unwrap()
            .markdown
            .contains("777")
    );
}

#[test]
fn the_data_csv_has_the_stored_values() {
    let excel = r#"<row><c s="3"><v>0.0049</v></c><c s="1"><v>45351.5</v></c></row>"#;
    let open = r#"<table:table-row table:number-rows-repeated="1001"><table:table-cell office:value-type="percentage"
        office:value="0.0049"><text:p>0%</text:p></table:table-cell><table:table-cell office:value-type="date"
        office:date-value="2024-02-29 12:00:00"><text:p>29 Feb</text:p></table:table-cell></table:table-row>"#;
    let xml = xml_cell(r#"ss:StyleID="red""#, "Number", "0.0049")
        + &xml_cell(r#"ss:StyleID="day""#, "DateTime", "2024-02-29T12:00:00.000");
    for file in [
        xlsx::workbook(&excel.repeat(1001)),
        ods(open),
        xml_spreadsheet(&format!("<Row>{xml}</Row>").repeat(1001)),
    ] {
        let converted = file.convert(&[]).unwrap();
        assert_eq!(
            converted.folder.text("sheets/Data.csv").unwrap(),
            "0.0049,2024-02-29 12:00:00\n".repeat(1001)
        );
        assert!(!converted.markdown.contains("0.0049"));
    }
}

pub fn check_boxes() -> [File; 3] {
    let drawing = r#"<xml><v:shape><v:textbox><div><font>Paid<br>in full</font></div></v:textbox>
        <x:ClientData ObjectType="Checkbox"><x:Anchor>1, 2, 0, 18, 2, 9, 2, 1</x:Anchor><x:Checked>1</x:Checked></x:ClientData></v:shape></xml>"#;
    let text = |at: [u16; 3], text| xls::record(0x204, &[u16s(&at), xls::string(text)]);
    let shape = art(0xf004, 0, &[art(0xf010, 0, &[u16s(&[0, 1, 0, 0, 230, 2, 0, 2, 10])])]);
    let cells = [
        [text([0, 0, 0], "Bill"), text([0, 1, 0], "State"), text([1, 0, 0], "Rent")].concat(),
        xls::record(0xec, &[shape]),
        xls::record(0x5d, &[u16s(&[0x15, 4, 0x0b, 5, 0x12, 2, 1])]),
        xls::record(0x1b6, &[u16s(&[0, 0, 0, 0, 0, 12])]),
        xls::record(0x3c, &[vec![1], utf16("Paid in full")]),
    ];
    let cell = |text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>");
    let open = format!(
        r#"<office:forms><form:checkbox form:id="a" form:label="Paid in full" form:current-state="checked"/></office:forms>
        <table:table-row>{}{}</table:table-row><table:table-row>{}<table:table-cell><draw:control draw:control="a"/>
        </table:table-cell></table:table-row>"#,
        cell("Bill"),
        cell("State"),
        cell("Rent")
    );
    [
        xlsx::workbook(&xlsx::rows("Bill,State\nRent"))
            .linking(SHEET, &[("vmlDrawing", "/1.vml")])
            .with("1.vml", drawing),
        xls::workbook(0x600, b"\x04\0Data", &[], &cells),
        ods(&open),
    ]
}

#[test]
fn a_check_box_stands_in_the_cell_under_it() {
    for file in check_boxes() {
        file.check(
            &[],
            &["## Data", "| Bill | State |", "| --- | --- |", "| Rent | ☒ Paid in full |"],
            &[],
        );
    }
}

#[test]
fn a_list_over_a_sheet_shows_its_entry() {
    let drawing = r#"<xml><v:shape><x:ClientData ObjectType="Drop"><x:Anchor>1, 0, 0, 0, 2, 0, 1, 0</x:Anchor>
        <x:FmlaRange>$A$1:$A$2</x:FmlaRange><x:Sel>2</x:Sel></x:ClientData></v:shape></xml>"#;
    let file = xlsx::workbook(&xlsx::rows("Small\nLarge"))
        .linking(SHEET, &[("vmlDrawing", "/1.vml")])
        .with("1.vml", drawing);
    assert!(file.markdown().contains("| Small | Large |"));
}

pub fn rich_values() -> File {
    let links = [
        ("worksheet1", "worksheets/1.xml"),
        ("sheetMetadata", "meta.xml"),
        ("rdRichValue", "values.xml"),
        ("rdRichValueStructure", "kinds.xml"),
        ("richValueRel", "pictures.xml"),
    ];
    xlsx::workbook(r#"<row><c t="e" vm="2"><v>#VALUE!</v></c><c t="e" vm="1"><v>#VALUE!</v></c></row>"#)
        .linking("xl/workbook.xml", &links)
        .with("xl/meta.xml", r#"<metadata><rvb i="0"/><rvb i="1"/><rc v="1"/><rc v="0"/></metadata>"#)
        .with("xl/values.xml", r#"<rvData><rv s="0"><v>0</v><v>A trowel</v></rv><rv s="1"><v>Acme Ltd</v></rv></rvData>"#)
        .with("xl/kinds.xml", r#"<kinds><s><k n="_rvRel:LocalImageIdentifier"/><k n="Text"/></s><s><k n="_DisplayString"/></s></kinds>"#)
        .with("xl/pictures.xml", r#"<rels><rel r:id="image"/></rels>"#)
        .linking("xl/pictures.xml", &[("image", "1.png")])
        .with("xl/1.png", PNG)
}

#[test]
fn a_picture_in_a_cell_is_a_picture() {
    rich_values().check(
        &[],
        &["## Data", "| ![A trowel](images/image-1.png) | Acme Ltd |", "| --- | --- |"],
        &[],
    );
    let lines = ["## Data", "| [Image: A trowel] | Acme Ltd |", "| --- | --- |"];
    rich_values().check(&[("images", "false")], &lines, &[]);
}

#[test]
fn an_xml_spreadsheet_is_known_under_any_name() {
    let source = satchel_io::memory::MemorySource::new(xml_spreadsheet("").bytes());
    for name in ["a.xls", "a.xml", "a.xlsx", "a.csv", "a"] {
        assert_eq!(media::sniff(&source, name, None).unwrap(), media::XML_SPREADSHEET, "{name}");
    }
}

#[test]
fn a_binary_workbook_has_its_pictures_and_check_boxes_too() {
    use xlsb::{record, string};
    let cells = [
        record(0, &[u32s(&[0])]),
        record(50, &[u32s(&[1])]),
        record(3, &[u32s(&[0, 0]), vec![0x0f]]),
    ];
    let drawing = r#"<xml><v:shape><div>Paid</div><x:ClientData ObjectType="Checkbox">
        <x:Anchor>1, 0, 0, 0, 2, 0, 1, 0</x:Anchor></x:ClientData></v:shape></xml>"#;
    let links = [
        ("worksheet", "1.bin"),
        ("rdRichValue", "values.xml"),
        ("rdRichValueStructure", "kinds.xml"),
        ("richValueRel", "pictures.xml"),
    ];
    let file = rich_values()
        .linking("", &[("officeDocument", "xl/workbook.bin")])
        .linking("xl/workbook.bin", &links)
        .with("xl/workbook.bin", record(156, &[u32s(&[0, 1]), string("worksheet"), string("Data")]))
        .linking("xl/1.bin", &[("vmlDrawing", "1.vml")])
        .with("xl/1.bin", cells.concat())
        .with("xl/1.vml", drawing);
    let lines = ["## Data", "| ![A trowel](images/image-1.png) | ☐ Paid |", "| --- | --- |"];
    File { mime_type: media::XLSB, ..file }.check(&[], &lines, &[]);
}
