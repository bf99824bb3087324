use crate::file::{Container, File, PNG, assert_lines};
use satchel_io::{Code, flag, role};

pub fn presentation(slides: &[&str]) -> File {
    let ids: Vec<_> =
        (1..=slides.len()).map(|n| (format!("slide{n}"), format!("{n}.xml"))).collect();
    let list: String =
        ids.iter().map(|(id, _)| format!(r#"<p:sldId id="9" r:id="{id}"/>"#)).collect();
    let links: Vec<_> = ids.iter().map(|(id, path)| (id.as_str(), path.as_str())).collect();
    let master = r#"<p:sldMaster><p:bodyStyle><a:lvl1pPr><a:buChar/></a:lvl1pPr>
        <a:lvl2pPr><a:buChar/></a:lvl2pPr></p:bodyStyle></p:sldMaster>"#;
    let layout =
        format!(r#"<p:sldLayout><p:sp><p:ph idx="1"/>{}</p:sp></p:sldLayout>"#, at(0, 10, 10));
    let mut file = File::new(media::PPTX, Container::Zip)
        .with("ppt/presentation.xml", format!("<p:presentation>{list}</p:presentation>"))
        .linking("ppt/presentation.xml", &links)
        .linking("ppt/layout.xml", &[("slideMaster", "master.xml")])
        .with("ppt/layout.xml", layout)
        .with("ppt/master.xml", master);
    for ((_, path), shapes) in ids.iter().zip(slides) {
        let path = format!("ppt/{path}");
        file = file.with(&path, format!("<p:sld><p:spTree>{shapes}</p:spTree></p:sld>")).linking(
            &path,
            &[
                ("slideLayout", "layout.xml"),
                ("notesSlide", "notes.xml"),
                ("comments", "comments.xml"),
                ("chart", "chart.xml"),
                ("diagramData", "diagram.xml"),
                ("image", "picture.png"),
                ("package", "Costs.xlsx"),
            ],
        );
    }
    file
}

pub fn at(left: u32, top: u32, height: u32) -> String {
    format!(r#"<a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="40" cy="{height}"/></a:xfrm>"#)
}

fn p(properties: &str, text: &str) -> String {
    format!("<a:p>{properties}<a:r><a:t>{text}</a:t></a:r></a:p>")
}

pub fn shape(properties: &str, text: &str) -> String {
    format!("<p:sp>{properties}<p:txBody>{}</p:txBody></p:sp>", p("", text))
}

pub fn sample() -> File {
    let points = |values: [&str; 2]| {
        format!(
            r#"<c:pt idx="0"><c:v>{}</c:v></c:pt><c:pt idx="1"><c:v>{}</c:v></c:pt>"#,
            values[0], values[1]
        )
    };
    let chart = format!(
        "<c:chartSpace><c:chart><c:title>{}</c:title><c:ser><c:tx><c:v>Share</c:v></c:tx>
        <c:cat><c:strCache>{}</c:strCache></c:cat>
        <c:val><c:numCache><c:formatCode>0%</c:formatCode>{}</c:numCache></c:val></c:ser></c:chart></c:chartSpace>",
        p("", "Sales"), points(["Q1", "Q2"]), points(["0.25", "0.75"]),
    );
    let diagram = format!(
        r#"<dgm:dataModel><dgm:pt modelId="2">{}</dgm:pt><dgm:pt modelId="1">{}</dgm:pt>
        <dgm:cxn srcId="1" destId="2"/></dgm:dataModel>"#,
        p("", "Staff"),
        p("", "Boss"),
    );
    let cell = |attributes, text| {
        format!("<a:tc {attributes}><a:txBody>{}</a:txBody></a:tc>", p("", text))
    };
    let shapes = format!(
        r#"<p:graphicFrame><a:tbl><a:tr>{}{}</a:tr></a:tbl></p:graphicFrame>
        <p:graphicFrame><c:chart r:id="chart"/></p:graphicFrame>
        <p:graphicFrame><dgm:relIds r:dm="diagramData"/></p:graphicFrame>
        <p:pic><p:cNvPr descr="Logo"/><a:blip r:embed="image"/></p:pic>"#,
        cell(r#"gridSpan="2""#, "Wide"),
        cell(r#"hMerge="1""#, "Covered"),
    );
    let notes = shape(r#"<p:ph type="body"/>"#, "Smile") + &shape(r#"<p:ph type="sldNum"/>"#, "1");
    presentation(&[&shapes])
        .with("ppt/chart.xml", chart)
        .with("ppt/diagram.xml", diagram)
        .with("ppt/picture.png", PNG)
        .with("ppt/notes.xml", format!("<p:notes>{notes}</p:notes>"))
        .with("ppt/comments.xml", "<p:cmLst><p:cm><p:text>Nice</p:text></p:cm></p:cmLst>")
}

#[test]
fn tables_charts_diagrams_pictures_and_notes_stay_with_their_slide() {
    let converted = sample().convert(&[]).unwrap();
    assert_lines(
        &converted.markdown,
        &[
            "<!-- slide 1 -->",
            "| Wide | |",
            "| --- | --- |",
            "Chart: Sales",
            "| | Share |",
            "| --- | --- |",
            "| Q1 | 25% |",
            "| Q2 | 75% |",
            "- Boss",
            "  - Staff",
            "![Logo](images/image-1.png)",
            "**Speaker notes:**",
            "Smile",
            "- Comment: Nice",
        ],
    );
    assert_eq!(converted.outcome.with_role(role::IMAGE).next().unwrap().page, Some(1));
}

#[test]
fn shapes_are_read_in_the_order_in_which_they_lie() {
    let members = shape(&at(0, 9, 5), "Second") + &shape(&at(0, 0, 5), "First");
    let shapes = [
        format!("<p:grpSp><p:grpSpPr>{}</p:grpSpPr>{members}</p:grpSp>", at(0, 90, 10)),
        shape(&at(50, 20, 50), "Right body"),
        shape(&at(0, 20, 50), "Left body"),
        shape(&at(50, 10, 10), "Right head"),
        shape(&at(0, 11, 9), "Left head"),
        shape(r#"<p:ph type="ctrTitle"/>"#, "Title"),
    ];
    assert_lines(
        &presentation(&[&shapes.concat()]).markdown(),
        &[
            "<!-- slide 1 -->",
            "## Title",
            "Left head",
            "Left body",
            "Right head",
            "Right body",
            "First",
            "Second",
        ],
    );
}

#[test]
fn bullets_are_inherited_or_set() {
    let number = r#"<a:pPr><a:buAutoNum type="arabicPeriod" startAt="3"/></a:pPr>"#;
    let body = [
        p("", "Point"),
        p(r#"<a:pPr lvl="1"/>"#, "Detail"),
        p("<a:pPr><a:buNone/></a:pPr>", "Plain"),
        p(number, "Three"),
        p(number, "Four"),
    ];
    let slide = format!(r#"<p:sp><p:ph idx="1"/><p:txBody>{}</p:txBody></p:sp>"#, body.concat());
    let expected = ["<!-- slide 1 -->", "- Point", "  - Detail", "Plain", "3. Three", "4. Four"];
    assert_lines(&presentation(&[&slide]).markdown(), &expected);
}

#[test]
fn only_the_chosen_slides_are_read() {
    let file = presentation(&["", &shape("", "Two"), ""]).with("ppt/1.xml", "<damaged");
    let converted = file.convert(&[("pages", "2")]).unwrap();
    assert_lines(&converted.markdown, &["<!-- slide 2 -->", "Two"]);
    assert_eq!((converted.outcome.pages, converted.outcome.has(flag::TRUNCATED)), (Some(3), false));
    assert_eq!(file.convert(&[("pages", "9")]).err().unwrap().code, Code::InvalidArgument);

    let converted = file.convert(&[]).unwrap();
    assert!(converted.markdown.contains("Two") && converted.outcome.has(flag::TRUNCATED));
}

#[test]
fn a_background_picture_is_kept() {
    let file = presentation(&[
        r#"<p:bg><p:bgPr><a:blipFill><a:blip r:embed="image"/></a:blipFill></p:bgPr></p:bg>"#,
    ])
    .with("ppt/picture.png", PNG);
    let notice = "*[The picture image-1.png may hold text and needs OCR.]*";
    assert_lines(&file.markdown(), &["<!-- slide 1 -->", "![](images/image-1.png)", notice]);
}

#[test]
fn a_hidden_slide_is_marked() {
    let file = presentation(&[""]).with("ppt/1.xml", r#"<p:sld show="0"/>"#);
    assert_lines(&file.markdown(), &["<!-- slide 1 -->", "*[This slide is hidden.]*"]);
}
