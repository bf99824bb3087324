use crate::file::{Container, File, assert_lines};

fn shape(id: u8, name: &str, height: u8, inner: &str) -> String {
    let cell = |name, value| format!(r#"<Cell N="{name}" V="{value}"/>"#);
    let cells =
        [cell("PinX", 2), cell("PinY", height), cell("Width", 1), cell("Height", 1)].concat();
    format!(r#"<Shape ID="{id}" Name="{name}">{cells}{inner}</Shape>"#)
}

pub fn sample() -> File {
    let shapes = [
        shape(1, "", 5, "<Text>Pay</Text>"),
        shape(2, "", 9, &format!("<Shapes>{}</Shapes>", shape(3, "", 0, "<Text>In stock?</Text>"))),
        shape(4, "Router.4", 1, ""),
        shape(5, "", 7, "<Text>Yes</Text>"),
        shape(6, "", 3, ""),
    ];
    let connect = |(line, cell, to)| {
        format!(r#"<Connect FromSheet="{line}" FromCell="{cell}" ToSheet="{to}"/>"#)
    };
    let connects =
        [(5, "BeginX", 2), (5, "EndX", 1), (6, "BeginX", 1), (6, "EndX", 4)].map(connect);
    let page = format!(
        "<PageContents><Shapes>{}</Shapes><Connects>{}</Connects></PageContents>",
        shapes.concat(),
        connects.concat()
    );
    File::new(media::VSDX, Container::Zip)
        .with(
            "visio/pages/pages.xml",
            r#"<Pages><Page Name="Orders"><Rel r:id="page"/></Page></Pages>"#,
        )
        .linking("visio/pages/pages.xml", &[("page", "page1.xml")])
        .with("visio/pages/page1.xml", page)
}

#[test]
fn a_drawing_gives_its_shapes_from_the_top_and_what_connects_them() {
    let lines = [
        "## Orders",
        "In stock?",
        "Pay",
        "**Connections:**",
        "- In stock? → Pay: Yes",
        "- Pay → (Router)",
    ];
    assert_lines(&sample().markdown(), &lines);
}
