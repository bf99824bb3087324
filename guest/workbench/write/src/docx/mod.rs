//! Word documents.

mod lists;
mod runs;
mod table;

use crate::columns::MIN_SCALE;
use crate::document::Document;
use crate::package::{DECLARATION, Package, SCHEMAS};
use lists::Lists;
use runs::Runs;
use satchel_document::{Block, Role};
use satchel_io::{Result, SinkWriter};

/// In points.
const MARGIN: f32 = 72.0;
const TWIPS_PER_POINT: f32 = 20.0;
/// In half points, by level.
const HEADING_SIZES: [u32; 6] = [40, 30, 25, 22, 22, 22];
const MAIN: &str = "word/document.xml";
const RULE: &str = r#"<w:p><w:pPr><w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1" w:color="C4CAD3"/></w:pBdr></w:pPr></w:p>"#;
const FOOTER: &str = r#"<w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr><w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p>"#;
const SEPARATORS: &str = r#"<w:footnote w:type="separator" w:id="-1"><w:p><w:r><w:separator/></w:r></w:p></w:footnote><w:footnote w:type="continuationSeparator" w:id="0"><w:p><w:r><w:continuationSeparator/></w:r></w:p></w:footnote>"#;
/// Without the mode, Word opens the file as one of 2007.
const SETTINGS: &str = r#"<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr><w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;

pub fn write(document: &Document, out: &mut SinkWriter) -> Result<String> {
    document.check_table_widths()?;
    let (width, height) = document.setting.paper;
    let is_turned = document
        .tables()
        .any(|(_, rows)| table::scale_to_fit(rows, width - 2.0 * MARGIN) < MIN_SCALE);
    let (width, height) = if is_turned { (height, width) } else { (width, height) };
    let room = (width - 2.0 * MARGIN, height - 3.0 * MARGIN);
    let mut package = Package::new(out);
    let mut runs = Runs::new(document);
    let mut lists = Lists::default();

    package.begin(MAIN, Some("wordprocessingml.document.main"))?;
    package.put(format!("{DECLARATION}{}<w:body>", open_tag("document")))?;
    for (index, block) in document.blocks.iter().enumerate() {
        let is_in_list = |block: &Block| matches!(block, Block::Paragraph(Role::Item { .. }, _));
        match block {
            Block::Paragraph(Role::Item { depth, marker }, text) => {
                let is_last = !document.blocks.get(index + 1).is_some_and(is_in_list);
                let (properties, lead) = lists.item(*depth, marker, is_last);
                package.put(runs.paragraph("ListParagraph", &properties, lead, text, room))?;
            }
            Block::Paragraph(role, text) => {
                package.put(runs.paragraph(&style_of(role), "", "", text, room))?
            }
            Block::Table(rows) => table::write(
                rows,
                &document.alignments(index, rows),
                room,
                &mut runs,
                &mut package,
            )?,
            _ => package.put(RULE)?,
        }
    }
    let footer = runs.links.add("footer", "footer.xml");
    let [width, height, margin] = [width, height, MARGIN].map(twips);
    let orientation = if is_turned { r#" w:orient="landscape""# } else { "" };
    package.put(format!(
        r#"<w:sectPr><w:footerReference w:type="default" r:id="{footer}"/><w:pgSz w:w="{width}" w:h="{height}"{orientation}/><w:pgMar w:top="{margin}" w:right="{margin}" w:bottom="{margin}" w:left="{margin}" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr></w:body></w:document>"#
    ))?;

    let mut links = std::mem::take(&mut runs.links);
    let notes: String = (1..)
        .zip(&document.notes)
        .map(|(number, (_, text))| runs.note(number, text, room))
        .collect();
    let parts = [
        ("styles", styles()),
        ("numbering", lists.finish()),
        ("footnotes", format!("{SEPARATORS}{notes}")),
        ("settings", SETTINGS.into()),
    ];
    for (name, content) in parts {
        links.add(name, &format!("{name}.xml"));
        let xml = format!("{}{content}</w:{name}>", open_tag(name));
        package.add(
            &format!("word/{name}.xml"),
            Some(&format!("wordprocessingml.{name}")),
            &xml,
        )?;
    }
    package.add(
        "word/footer.xml",
        Some("wordprocessingml.footer"),
        &format!("{}{FOOTER}</w:ftr>", open_tag("ftr")),
    )?;
    package.add_links(MAIN, &links)?;
    if !runs.links.is_empty() {
        package.add_links("word/footnotes.xml", &runs.links)?;
    }
    for (index, picture) in document.pictures.iter().enumerate() {
        package.begin(&format!("word/{}", runs::picture_path(index, picture)), None)?;
        package.put(picture.bytes()?)?;
    }
    package.finish(MAIN, document.title()).map(|()| String::new())
}

fn style_of(role: &Role) -> String {
    match role {
        Role::Heading { level, .. } => format!("Heading{level}"),
        Role::Quote => "Quote".into(),
        Role::Code { .. } => "SourceCode".into(),
        _ => "Normal".into(),
    }
}

fn styles() -> String {
    let heading = |(level, size): (u32, u32)| {
        let (before, outline) = (if level < 3 { 360 } else { 240 }, level - 1);
        format!(
            r#"<w:style w:type="paragraph" w:styleId="Heading{level}"><w:name w:val="heading {level}"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/><w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="{before}" w:after="100" w:line="240" w:lineRule="auto"/><w:outlineLvl w:val="{outline}"/></w:pPr><w:rPr><w:b/><w:bCs/><w:color w:val="1B2F4E"/><w:sz w:val="{size}"/><w:szCs w:val="{size}"/></w:rPr></w:style>"#
        )
    };
    let mut styles = String::from(include_str!("styles.xml"));
    styles.extend((1..).zip(HEADING_SIZES).map(heading));
    styles
}

fn open_tag(name: &str) -> String {
    format!(
        r#"<w:{name} xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships" xmlns:wp="{SCHEMAS}/drawingml/2006/wordprocessingDrawing">"#
    )
}

fn twips(points: f32) -> u32 {
    (points * TWIPS_PER_POINT).round() as u32
}
