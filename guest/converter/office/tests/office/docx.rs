use crate::file::{Container, File, PNG, assert_lines};
use satchel_io::{flag, role};

pub fn document(body: &str) -> File {
    let styles = r#"<w:styles>
        <w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Clause"><w:name w:val="Clause"/><w:basedOn w:val="berschrift1"/>
          <w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr></w:style>
        <w:style w:styleId="Second"><w:name w:val="List Number 2"/>
          <w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr></w:style>
        <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>
        <w:style w:styleId="Code"><w:name w:val="Source Code"/></w:style>
        <w:style w:styleId="Strong"><w:rPr><w:b/></w:rPr></w:style></w:styles>"#;
    let level = |depth, format, text| {
        format!(
            r#"<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{format}"/>
            <w:lvlText w:val="{text}"/></w:lvl>"#
        )
    };
    let numbering = format!(
        r#"<w:numbering><w:abstractNum w:abstractNumId="0">{}{}{}</w:abstractNum>
        <w:abstractNum w:abstractNumId="1">{}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/>
          <w:lvlOverride w:ilvl="0"><w:startOverride w:val="10"/></w:lvlOverride></w:num>
        <w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num></w:numbering>"#,
        level(0, "decimal", "%1."),
        level(1, "lowerLetter", "(%1%2)"),
        level(2, "bullet", "o"),
        level(0, "upperRoman", "Article %1"),
    );
    let notes = format!(
        r#"<w:footnotes><w:footnote w:id="0">{}</w:footnote>
        <w:footnote w:id="7">{}</w:footnote></w:footnotes>"#,
        p("Separator"),
        p("A source.")
    );
    File::new(media::DOCX, Container::Zip)
        .linking("", &[("officeDocument", "/word/main.xml")])
        .linking(
            "word/main.xml",
            &[
                ("styles", "styles.xml"),
                ("numbering", "numbering.xml"),
                ("footnotes", "footnotes.xml"),
                ("comments", "comments.xml"),
                ("header1", "header1.xml"),
                ("header2", "header2.xml"),
                ("footer", "footer.xml"),
                ("aFChunk", "chunk.html"),
                ("package", "embeddings/Costs.xlsx"),
                ("oleObject", "embeddings/object.bin"),
                ("image", "media/My%20Picture.tmp"),
                ("hyperlink", "https://example.com/?a=1&amp;b=2"),
            ],
        )
        .with("word/main.xml", format!("<w:document><w:body>{body}</w:body></w:document>"))
        .with("word/styles.xml", styles)
        .with("word/numbering.xml", numbering)
        .with("word/footnotes.xml", notes)
        .with("word/media/my picture.tmp", PNG)
}

pub fn p(text: &str) -> String {
    format!("<w:p>{}</w:p>", r(text))
}

pub fn r(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn styled(style: &str, text: &str) -> String {
    format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{}</w:p>"#, r(text))
}

pub fn item(list: u8, depth: u8, text: &str) -> String {
    let numbering = format!(r#"<w:ilvl w:val="{depth}"/><w:numId w:val="{list}"/>"#);
    format!("<w:p><w:pPr><w:numPr>{numbering}</w:numPr></w:pPr>{}</w:p>", r(text))
}

pub fn table(rows: &[&[&str]]) -> String {
    let cells = |row: &[&str]| row.iter().map(|cell| format!("<w:tc>{cell}</w:tc>")).collect();
    let rows: Vec<String> = rows.iter().map(|row| cells(row)).collect();
    format!("<w:tbl><w:tr>{}</w:tr></w:tbl>", rows.join("</w:tr><w:tr>"))
}

const PICTURE: &str = r#"<w:p><w:r><w:drawing><wp:docPr descr="A duck"/><a:blip r:embed="image"/>
    </w:drawing></w:r></w:p>"#;

const EQUATION: &str = r#"<w:p><m:oMathPara><m:oMath>
    <m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub><m:r><m:t>k=1</m:t></m:r></m:sub>
      <m:sup><m:r><m:t>∞</m:t></m:r></m:sup><m:e><m:f><m:num><m:r><m:t>αx</m:t></m:r></m:num>
      <m:den><m:rad><m:deg/><m:e><m:sSup><m:e><m:d><m:e><m:r><m:t>a−b</m:t></m:r></m:e></m:d></m:e>
      <m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:e></m:rad></m:den></m:f></m:e></m:nary>
    <m:m><m:mr><m:e><m:r><m:t>1</m:t></m:r></m:e><m:e><m:r><m:t>5%</m:t></m:r></m:e></m:mr></m:m>
    </m:oMath></m:oMathPara></w:p>"#;

pub fn sample() -> File {
    let table = table(&[&[&p("a"), &p("b")], &[&item(2, 1, "c"), PICTURE]]);
    document(&[&styled("Clause", "Scope"), &item(1, 0, "One"), &table, EQUATION].concat())
}

#[test]
fn headings_come_from_styles_in_any_language() {
    let body = [
        styled("berschrift1", "Einleitung"),
        styled("Clause", "Scope"),
        styled("Clause", "Term"),
        styled("Heading2", "Undefined style"),
        styled("Loop", "# Plain"),
        styled("Code", "if a:"),
        styled("Code", "  b"),
    ];
    let expected = ["# Einleitung", "# Article I Scope", "# Article II Term", "## Undefined style"];
    let rest = ["\\# Plain", "```", "if a:", "  b", "```"];
    assert_lines(&document(&body.concat()).markdown(), &[&expected[..], &rest].concat());
}

#[test]
fn lists_nest_carry_on_and_restart() {
    let body = [
        item(1, 0, "One"),
        item(1, 1, "Inner"),
        item(1, 2, "Deep"),
        p("Between"),
        item(1, 0, "Two"),
        item(2, 0, "Ten"),
        item(2, 0, "Eleven"),
        styled("Second", "Styled"),
        item(0, 0, "None"),
    ];
    assert_lines(
        &document(&body.concat()).markdown(),
        &[
            "1. One",
            "   - (1a) Inner",
            "     - Deep",
            "Between",
            "2. Two",
            "10. Ten",
            "11. Eleven",
            "    - Article I Styled",
            "None",
        ],
    );
}

#[test]
fn runs_keep_emphasis_links_and_field_results() {
    let body = r#"<w:p><w:r><w:rPr><w:rStyle w:val="Strong"/></w:rPr><w:t>Bold </w:t></w:r>
      <w:r><w:rPr><w:rStyle w:val="Strong"/><w:b w:val="0"/><w:i/></w:rPr><w:t>R&amp;D </w:t></w:r>

      <w:hyperlink r:id="hyperlink"><w:r><w:t>site</w:t></w:r></w:hyperlink>
      <w:r><w:tab/><w:sym w:font="Symbol" w:char="F0B1"/><w:fldChar w:fldCharType="begin"/></w:r>
      <w:r><w:instrText> HYPERLINK "https://b.example" \l "top"</w:instrText></w:r>
      <w:r><w:fldChar w:fldCharType="separate"/><w:t>field</w:t><w:fldChar w:fldCharType="end"/></w:r>
      <w:sdt><w:sdtPr><w:alias w:val="Name"/></w:sdtPr><w:sdtContent><w:r><w:t> Ann </w:t></w:r>
      </w:sdtContent></w:sdt><w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>
      <w:default w:val="0"/><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r></w:p>"#;
    assert_lines(
        &document(&format!("{body}{}", p("After an open field"))).markdown(),
        &[
            "**Bold** *R&D* [site](https://example.com/?a=1&b=2) ±[field](https://b.example#top) Ann ☒",
            "After an open field",
        ],
    );
}

#[test]
fn tables_keep_merged_and_nested_cells_in_their_columns() {
    let wide = format!(r#"<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{}"#, p("Wide"));
    let (lines, inner) = (p("a|b") + &item(1, 0, "c"), table(&[&[&p("x"), &p("y")]]));
    let body =
        table(&[&[&wide, &p("End")], &[&lines, "<w:tcPr><w:vMerge/></w:tcPr><w:p/>", &inner]]);
    let boxed = table(&[&[&styled("berschrift1", "In a box")]]);
    assert_lines(
        &document(&(body + &boxed)).markdown(),
        &["| Wide | | End |", "| --- | --- | --- |", "| a\\|b<br>1. c | | x; y |", "# In a box"],
    );
}

#[test]
fn a_nested_table_keeps_its_empty_cells() {
    let inner = table(&[&[&p("Month"), &p("Paid"), &p("Owed")], &[&p("May"), "", &p("120")]]);
    let markdown = document(&table(&[&[&p("Plot"), &inner]])).markdown();
    assert_lines(&markdown, &["| Plot | Month; Paid; Owed<br>May; ; 120 |", "| --- | --- |"]);
}

#[test]
fn a_column_of_blocks_is_only_a_frame() {
    let inner = table(&[&[&p("x"), &p("y")]]);
    let body = table(&[&[&p("Intro")], &[&inner]]) + &table(&[&[&p("Name")], &[&p("Ann")]]);
    assert_lines(
        &document(&body).markdown(),
        &["Intro", "| x | y |", "| --- | --- |", "| Name |", "| --- |", "| Ann |"],
    );
}

#[test]
fn a_long_table_streams_within_the_block_limit() {
    let (left, right) = (p(&"long ".repeat(200)), p("x"));
    let file = document(&table(&vec![&[left.as_str(), &right][..]; 3000]));
    let converted = file.convert(&[("limits.maxOfficeBlockBytes", "1500000")]).unwrap();
    assert_eq!(converted.markdown.lines().filter(|line| line.ends_with("| x |")).count(), 3000);
    assert_eq!(converted.markdown.matches("| --- | --- |").count(), 1);
}

#[test]
fn notes_margins_and_text_boxes_appear_once() {
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", p("Boxed"));
    let body = format!(
        r#"<w:p>{}<w:r><w:footnoteReference w:id="7"/><w:commentReference w:id="0"/>
        <mc:AlternateContent><mc:Choice><w:drawing>{text_box}</w:drawing></mc:Choice>
        <mc:Fallback><w:pict>{text_box}</w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>
        <w:altChunk r:id="aFChunk"/>"#,
        r("Claim")
    );
    let comment = format!(r#"<w:comment w:id="0" w:author="Ann">{}</w:comment>"#, p("Really?"));
    let file = document(&body)
        .with("word/comments.xml", format!("<w:comments>{comment}</w:comments>"))
        .with("word/header1.xml", format!("<w:hdr>{}</w:hdr>", p("Acme")))
        .with("word/header2.xml", format!("<w:hdr>{}</w:hdr>", p("Acme")))
        .with("word/footer.xml", format!("<w:ftr>{}{}</w:ftr>", p("Page 1 of 3"), p("Secret")))
        .with("word/chunk.html", "<h2>Imported</h2>");
    assert_lines(
        &file.markdown(),
        &[
            "Acme",
            "Claim[^1][^comment-1]",
            "Boxed",
            "## Imported",
            "Secret",
            "[^1]: A source.",
            "[^comment-1]: Ann: Really?",
        ],
    );
}

#[test]
fn a_picture_is_stored_once_or_described() {
    let file = document(&(p("A day at the pond") + &PICTURE.repeat(2)));
    let converted = file.convert(&[]).unwrap();
    let (words, shown) = ("A day at the pond", "![A duck](images/image-1.png)");
    assert_lines(&converted.markdown, &[words, shown, shown]);
    assert_eq!(converted.outcome.with_role(role::IMAGE).count(), 1);
    assert_eq!(converted.folder.bytes("images/image-1.png").unwrap(), PNG);

    let converted = file.convert(&[("images", "false")]).unwrap();
    assert_lines(&converted.markdown, &[words, "[Image: A duck]", "[Image: A duck]"]);
    assert!(converted.outcome.has(flag::EMBEDDED_IMAGES));
}

#[test]
fn a_document_of_only_a_picture_is_a_scan_however_that_is_described() {
    let file = document(PICTURE);
    assert_eq!(file.convert(&[]).unwrap().outcome.with_role(role::SCAN).count(), 1);
    assert!(file.convert(&[("images", "false")]).unwrap().outcome.has(flag::NEEDS_OCR));
}

#[test]
fn equations_become_latex() {
    assert_lines(
        &document(EQUATION).markdown(),
        &[concat!(
            r"$$\sum_{k=1}^{\infty} \frac{\alpha x}{\sqrt{{\left(a-b\right)}^{2}}}",
            r"\begin{matrix} 1 & 5\% \end{matrix}$$"
        )],
    );
}

#[test]
fn a_cut_off_body_keeps_its_text_and_says_so() {
    let cut = format!("<w:document><w:body>{}<w:p><w:r>", p("Kept"));
    let converted = document("").with("word/main.xml", cut).convert(&[]).unwrap();
    assert!(converted.markdown.starts_with("Kept\n\n*[The rest is missing."));
    assert!(converted.outcome.has(flag::TRUNCATED));
}
