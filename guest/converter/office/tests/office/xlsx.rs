use crate::file::{Container, File, PNG, assert_lines};
use satchel_io::{flag, role};

pub const SHEET: &str = "xl/worksheets/1.xml";

/// Styles 1 to 3 are a date, a currency and a percentage.
pub fn workbook(sheet: &str) -> File {
    let styles = r##"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="&quot;$&quot;#,##0.00"/>
        </numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>
        <cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="9"/></cellXfs>
        <dxfs><dxf><numFmt numFmtId="164" formatCode="0"/></dxf></dxfs></styleSheet>"##;
    let strings = "<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si>
        <si><t>a_x000A_b|c _x005F_x000A_</t></si></sst>";
    File::new(media::XLSX, Container::Zip)
        .with("xl/workbook.xml", book(r#"<sheet name="Data" r:id="worksheet1"/>"#, false))
        .linking(
            "xl/workbook.xml",
            &[
                ("worksheet1", "worksheets/1.xml"),
                ("worksheet2", "/xl/worksheets/2.xml"),
                ("styles", "styles.xml"),
                ("sharedStrings", "strings.xml"),
                ("person", "people.xml"),
            ],
        )
        .with("xl/styles.xml", styles)
        .with("xl/strings.xml", strings)
        .with(SHEET, format!("<worksheet>{sheet}</worksheet>"))
}

fn book(sheets: &str, is_1904: bool) -> String {
    format!(r#"<workbook><workbookPr date1904="{is_1904}"/><sheets>{sheets}</sheets></workbook>"#)
}

/// A row for each line, of the numbers or texts between its commas.
pub fn rows(lines: &str) -> String {
    let cell = |value: &str| match value.parse::<f64>() {
        Ok(_) => format!("<c><v>{value}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{value}</t></is></c>"#),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
    format!("<sheetData>{}</sheetData>", lines.lines().map(row).collect::<String>())
}

pub fn sample() -> File {
    workbook(
        r#"<x:sheetData><x:row r="2"><x:c r="B2" t="s"><x:v>0</x:v></x:c><x:c t="s"><x:v>1</x:v></x:c>
        <x:c t="b"><x:v>1</x:v></x:c><x:c t="e"><x:v>#DIV/0!</x:v></x:c></x:row>
        <row><c r="C3" s="2"><v>1234.5</v></c><c r="B3" s="1"><v>45351</v></c>
        <c r="D3" s="3"><v>0.25</v></c><c><f>0.1+0.2</f><v>0.30000000000000004</v></c></row>
        <row><c r="B4" t="d" s="1"><v>2024-03-01T00:00:00</v></c><c t="str"><f>A1</f><v>007</v></c>
        <c t="str"><f>""</f><v/></c><c r="Z4" s="2"/></row></x:sheetData>"#,
    )
}

#[test]
fn values_show_as_in_excel() {
    assert_lines(
        &sample().markdown(),
        &[
            "## Data",
            r"| 東京 | a<br>b\|c \_x000A\_ | TRUE | #DIV/0! |",
            "| --- | --- | --- | --- |",
            "| 2024-02-29 | $1,234.50 | 25% | 0.3 |",
            "| 2024-03-01 | 007 | | |",
        ],
    );
}

#[test]
fn hidden_sheets_are_marked_and_the_epoch_counts() {
    let sheets = r#"<sheet name="Old" state="veryHidden" r:id="worksheet1"/>"#;
    let file =
        workbook(r#"<row><c s="1"><v>1</v></c></row>"#).with("xl/workbook.xml", book(sheets, true));
    assert_lines(&file.markdown(), &["## Old (hidden)", "1904-01-02"]);
}

#[test]
fn titles_tables_and_far_cells_are_told_apart() {
    let cells = rows(
        "Report\n\n,Item,Cost\n,Tea,1\n\n,Cake,2\n\nStaff\nName,Age,City\nAnn,30,Oslo\n\nA note",
    );
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>7</v></c></row>"#;
    assert_lines(
        &workbook(&(cells + far)).markdown(),
        &[
            "## Data",
            "Report",
            "| Item | Cost |",
            "| --- | --- |",
            "| Tea | 1 |",
            "| Cake | 2 |",
            "Staff",
            "| Name | Age | City |",
            "| --- | --- | --- |",
            "| Ann | 30 | Oslo |",
            "A note",
            "XFD1048576: 7",
        ],
    );
    let column = workbook(&rows("Name\nAnn\nBob")).markdown();
    assert_lines(&column, &["## Data", "| Name |", "| --- |", "| Ann |", "| Bob |"]);
}

#[test]
fn merges_hide_values_and_links_stay() {
    let after = r#"<mergeCells><mergeCell ref="A2:B2"/></mergeCells>
        <hyperlinks><hyperlink ref="C2" r:id="hyperlink"/></hyperlinks>"#;
    let file = workbook(&(rows("a,b,c\nboth,both,site") + after))
        .linking(SHEET, &[("hyperlink", "https://example.com")]);
    assert!(file.markdown().ends_with("| both | | [site](https://example.com) |\n"));
}

#[test]
fn comments_and_drawings_follow_the_cells() {
    let notes = r#"<comments><authors><author>Ann</author><author>tc={1}</author></authors>
        <comment ref="B2" authorId="0"><text><r><t>Ann:</t></r><r><t> Check</t></r></text></comment>
        <comment ref="C3" authorId="1"><text><t>[Threaded comment]</t></text></comment></comments>"#;
    let thread =
        r#"<all><threadedComment ref="C3" personId="1"><text>Why?</text></threadedComment></all>"#;
    let drawing = r#"<wsDr><pic><cNvPr descr="Logo"/><a:blip r:embed="image"/></pic>
        <sp><txBody><a:p><a:r><a:t>Boxed</a:t></a:r></a:p></txBody></sp></wsDr>"#;
    let file = workbook("")
        .linking(
            SHEET,
            &[("comments", "../c.xml"), ("threadedComment", "../t.xml"), ("drawing", "../d.xml")],
        )
        .linking("xl/d.xml", &[("image", "logo.png")])
        .with("xl/people.xml", r#"<people><person id="1" displayName="Bob"/></people>"#)
        .with("xl/c.xml", notes)
        .with("xl/t.xml", thread)
        .with("xl/d.xml", drawing)
        .with("xl/logo.png", PNG);
    assert_lines(
        &file.markdown(),
        &[
            "## Data",
            "- Comment on B2 by Ann: Check",
            "- Comment on C3 by Bob: Why?",
            "![Logo](images/image-1.png)",
            "Boxed",
        ],
    );
}

#[test]
fn a_formula_without_a_result_is_shown_and_reported() {
    let converted = workbook("<row><c><f>SUM(B1:B2)</f><v/></c></row>").convert(&[]).unwrap();
    assert_lines(&converted.markdown, &["## Data", "=SUM(B1:B2)"]);
    assert_eq!(converted.outcome.warnings[0].code, "formulas-not-calculated");
}

#[test]
fn a_long_sheet_is_whole_in_markdown_and_in_csv() {
    let middle: String = (1..=2000).map(|number| format!("{number},say \"hi\"\n")).collect();
    let converted = workbook(&rows(&format!("Id,Text\n{middle}2001,,late"))).convert(&[]).unwrap();
    assert!(converted.markdown.contains("It is also in sheets/Data.csv."));
    assert_eq!(converted.markdown.matches("| say \"hi\" |").count(), 2000);
    assert!(
        converted.markdown.ends_with("| Id | Text | |\n| --- | --- | --- |\n| 2001 | | late |\n")
    );

    let csv = converted.outcome.with_role(role::DATA).next().unwrap();
    let text = converted.folder.text(&csv.path).unwrap();
    assert!(
        text.starts_with("Id,Text\n1,\"say \"\"hi\"\"\"\n") && text.ends_with("\n2001,,late\n")
    );
    assert_eq!((text.lines().count(), text.len() as u64), (2002, csv.size));
}

#[test]
fn a_damaged_sheet_leaves_the_others_whole() {
    let sheets = r#"<sheet name="Cut" r:id="worksheet2"/><sheet name="Whole" r:id="worksheet1"/>"#;
    let file = workbook(&rows("kept"))
        .with("xl/workbook.xml", book(sheets, false))
        .with("xl/worksheets/2.xml", "<worksheet><row><c><v>1</v></c><c>");
    let converted = file.convert(&[]).unwrap();
    let notice = "*[The sheet Cut could not be read in full. A part of the file is cut off.]*";
    assert_lines(&converted.markdown, &["## Cut", "1", notice, "## Whole", "kept"]);
    assert!(converted.outcome.has(flag::TRUNCATED));
}

#[test]
fn no_cell_becomes_a_formula_in_the_csv() {
    let cases = [
        ("=1+1", "'=1+1"),
        (" =1+1", "' =1+1"),
        ("@SUM(1)", "'@SUM(1)"),
        ("+1+1", "'+1+1"),
        ("-1+A1", "'-1+A1"),
        ("=A(1,2)", "\"'=A(1,2)\""),
        ("-", "-"),
        ("-1.5", "-1.5"),
        ("a=1", "a=1"),
    ];
    let text = |text| format!(r#"<row><c t="inlineStr"><is><t>{text}</t></is></c></row>"#);
    let mut sheet: String = cases.iter().map(|(cell, _)| text(cell)).collect();
    sheet += r#"<row><c><f>SUM(B1)</f></c></row>"#;
    sheet += &r#"<row><c s="2"><v>-5</v></c></row>"#.repeat(1000);
    let csv = workbook(&sheet).convert(&[]).unwrap().folder.text("sheets/Data.csv").unwrap();
    let expected = cases.iter().map(|(_, field)| *field).chain(["'=SUM(B1)", "-5"]);
    assert_eq!(csv.lines().take(cases.len() + 2).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}

#[test]
fn a_cell_reads_alike_however_it_is_spelled() {
    let cells = r#"<sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" s="1"><v>45351</v></c>
        <c r="C1" s="2" t="n"><v>-1234.5</v></c><c><v>4</v></c><c r="E1"><v>1E3</v></c></row><row r="2"/>
        <row r="3"><c r="A3" t="str"><v>007</v></c><c r="B3"><v></v></c><c r="C3"><v>1/2</v></c>
        <c r="D3" s="3"><v>.25</v></c><c r="E3" t="b"><v>1</v></c></row></sheetData>"#;
    let markdown = workbook(cells).markdown();
    assert_lines(
        &markdown,
        &[
            "## Data",
            "| 東京 | 2024-02-29 | -$1,234.50 | 4 | 1000 |",
            "| --- | --- | --- | --- | --- |",
            "| 007 | | 1/2 | 25% | TRUE |",
        ],
    );
    for (usual, other) in [("\"", "'"), ("<c ", "<c  "), ("><v>", "> <v>"), ("</v>", "</v><!---->")]
    {
        assert_eq!(workbook(&cells.replace(usual, other)).markdown(), markdown, "{other}");
    }
}
