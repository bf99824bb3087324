use crate::file::{Container, File, PNG, assert_lines};

pub fn document(mime_type: &'static str, kind: &str, body: &str) -> File {
    let styles = r##"<office:automatic-styles>
        <style:style style:name="T1"><style:text-properties fo:font-weight="bold"/></style:style>
        <style:style style:name="P1" style:parent-style-name="Quotations"/>
        <style:style style:name="Quotations"/>
        <style:style style:name="hidden"><style:table-properties table:display="false"/></style:style>
        <style:style style:name="white"><style:text-properties fo:color="#ffffff"/></style:style>
        <style:style style:name="unseen"><style:text-properties text:display="none"/></style:style>
        <style:style style:name="struck"><style:text-properties style:text-line-through-type="single"/></style:style>
        <style:style style:name="raised"><style:text-properties style:text-position="super 58%"/></style:style>
        <style:style style:name="symbol"><style:text-properties style:font-name="Symbol"/></style:style>
        <style:style style:name="dark"><style:paragraph-properties fo:background-color="#003366"/>
          <style:text-properties fo:color="#ffffff"/></style:style>
        <style:style style:name="black"><style:graphic-properties draw:fill="solid" draw:fill-color="#000000"/></style:style>
        <text:list-style style:name="L1">
          <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
          <text:list-level-style-bullet text:level="2"/></text:list-style></office:automatic-styles>"##;
    let content = format!(
        "<content>{styles}<office:body><office:{kind}>{body}</office:{kind}></office:body></content>"
    );
    File::new(mime_type, Container::Zip).with("content.xml", content).with("Pictures/1.png", PNG)
}

pub fn text(body: &str) -> File {
    document(media::ODT, "text", body)
}

pub fn spreadsheet(rows: &str) -> File {
    let sheet =
        format!(r#"<table:table table:name="Data" table:style-name="hidden">{rows}</table:table>"#);
    document(media::ODS, "spreadsheet", &sheet)
}

pub fn text_sample() -> File {
    let body = r#"<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes>
        <text:h text:outline-level="2">Title</text:h>
        <text:p><text:span text:style-name="T1">Bold</text:span><text:note><text:note-citation>9</text:note-citation><text:note-body><text:p>A source.</text:p></text:note-body></text:note><text:s/><text:a xlink:href="https://example.com">a
        site</text:a></text:p>
        <text:p text:style-name="P1">Quoted</text:p>
        <text:list text:style-name="L1"><text:list-item><text:p>One</text:p><text:p>More</text:p>
          <text:list><text:list-item><text:p>Inner</text:p></text:list-item></text:list></text:list-item></text:list>
        <table:table><table:table-row><table:table-cell><text:p>Wide</text:p></table:table-cell>
          <table:covered-table-cell><text:p>Covered</text:p></table:covered-table-cell></table:table-row></table:table>
        <text:list text:style-name="L1" text:continue-numbering="true">
          <text:list-item><text:p>Two</text:p></text:list-item></text:list>
        <text:p><draw:frame><draw:image xlink:href="Pictures/1.png"/><svg:desc>Logo</svg:desc></draw:frame>
          <draw:frame><draw:object xlink:href="./Object 1"/><draw:image xlink:href="Pictures/1.png"/></draw:frame></text:p>"#;
    let formula = "<math><mfrac><mi>π</mi><msup><mi>x</mi><mn>2</mn></msup></mfrac><annotation>pi</annotation></math>";
    let styles = "<styles><style:master-page><style:footer><text:p>Secret</text:p></style:footer></style:master-page></styles>";
    text(body).with("Object 1/content.xml", formula).with("styles.xml", styles)
}

pub fn sheet_sample() -> File {
    spreadsheet(
        r#"<table:table-row><table:table-cell table:number-columns-repeated="2"><text:p>Same</text:p></table:table-cell>
          <table:table-cell table:number-columns-repeated="16382"/></table:table-row>
        <table:table-row table:number-rows-repeated="2">
          <table:table-cell office:value-type="percentage" office:value="0.25"><office:annotation>
            <dc:creator>Ann</dc:creator><text:p>Check</text:p></office:annotation><text:p>25 %</text:p></table:table-cell>
          <table:table-cell office:value-type="float" office:value="7"/></table:table-row>
        <table:table-row table:number-rows-repeated="1048573"><table:table-cell/></table:table-row>"#,
    )
}

pub fn slides_sample() -> File {
    let frame = |class: &str, top: u8, text: &str| {
        format!(
            r#"<draw:frame presentation:class="{class}" svg:x="0cm" svg:y="{top}cm" svg:width="9cm" svg:height="5mm">
            <draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"#
        )
    };
    let shapes = [
        frame("", 5, "Below"),
        frame("", 2, "Above"),
        frame("title", 9, "Title"),
        frame("page-number", 9, "1"),
    ];
    let notes = format!("<presentation:notes>{}</presentation:notes>", frame("notes", 0, "Smile"));
    document(
        media::ODP,
        "presentation",
        &format!("<draw:page>{}{notes}</draw:page><draw:page/>", shapes.concat()),
    )
}

#[test]
fn a_text_keeps_its_structure() {
    assert_lines(
        &text_sample().markdown(),
        &[
            "## Title",
            "**Bold**[^1] [a site](https://example.com)",
            "> Quoted",
            "1. One",
            "   More",
            "   - Inner",
            "| Wide | |",
            "| --- | --- |",
            "2. Two",
            r"![Logo](images/image-1.png) $\frac{\pi}{x^{2}}$",
            "Secret",
            "[^1]: A source.",
        ],
    );
}

#[test]
fn a_table_repeats_its_rows_and_cells_but_not_its_empty_end() {
    let table = r#"<table><table-row number-rows-repeated="2"><table-cell number-columns-repeated="2"/>
        <table-cell number-columns-repeated="2"><p>7</p></table-cell>
        <table-cell number-columns-repeated="1020"/></table-row></table>"#;
    let row = "| | | 7 | 7 |";
    assert_lines(&text(table).markdown(), &[row, "| --- | --- | --- | --- |", row]);
}

#[test]
fn a_sheet_repeats_only_cells_that_hold_something() {
    assert_lines(
        &sheet_sample().markdown(),
        &[
            "## Data (hidden)",
            "| Same | Same |",
            "| --- | --- |",
            "| 25 % | 7 |",
            "| 25 % | 7 |",
            "- Comment on A2 by Ann: Check",
        ],
    );
}

#[test]
fn a_row_past_the_last_is_reported() {
    let rows = r#"<table-row number-rows-repeated="4294967295"/>
        <table-row><table-cell><p>Lost</p></table-cell></table-row>"#;
    assert!(spreadsheet(rows).convert(&[]).unwrap().markdown.contains("outside the sheet"));
}

#[test]
fn a_value_without_text_is_unescaped() {
    let row = r#"<table-row><table-cell office:string-value="R&amp;D"/></table-row>"#;
    assert_lines(&spreadsheet(row).markdown(), &["## Data (hidden)", "R&D"]);
}

#[test]
fn slides_have_markers_titles_and_notes() {
    let converted = slides_sample().convert(&[]).unwrap();
    assert_lines(
        &converted.markdown,
        &[
            "<!-- slide 1 -->",
            "## Title",
            "Above",
            "Below",
            "**Speaker notes:**",
            "Smile",
            "<!-- slide 2 -->",
        ],
    );
    assert_eq!(converted.outcome.pages, Some(2));
}
