//! The values of charts, as their labels and axes show them.

use crate::file::File;
use crate::{odf, pptx};

fn chart(plot: &str) -> File {
    let chart =
        format!("<c:chartSpace><c:chart><c:plotArea>{plot}</c:plotArea></c:chart></c:chartSpace>");
    pptx::presentation(&[r#"<p:graphicFrame><c:chart r:id="chart"/></p:graphicFrame>"#])
        .with("ppt/chart.xml", chart)
}

fn points(values: &[(u8, &str)]) -> String {
    values
        .iter()
        .map(|(index, value)| format!(r#"<c:pt idx="{index}"><c:v>{value}</c:v></c:pt>"#))
        .collect()
}

fn numbers(name: &str, value: &str) -> String {
    format!("<c:{name}><c:numCache>{}</c:numCache></c:{name}>", points(&[(0, value)]))
}

fn last_row(file: &File) -> String {
    file.markdown().lines().last().unwrap().into()
}

#[test]
fn a_share_has_the_per_cent_of_its_labels_or_its_axis() {
    let format = |code| format!(r#"<c:numFmt formatCode="{code}" sourceLinked="0"/>"#);
    let (labels, value) =
        (format!("<c:dLbls>{}</c:dLbls>", format("0.00%")), numbers("val", "0.184"));
    let bars = |more: &str| {
        format!(
            r#"<c:barChart><c:ser>{value}</c:ser>{more}<c:axId val="1"/><c:axId val="2"/></c:barChart>
            <c:valAx><c:axId val="2"/>{}</c:valAx>"#,
            format("0%")
        )
    };
    let slices = format!(r#"<c:dLbls>{}<c:showPercent val="1"/></c:dLbls>"#, format("0%"));
    for (plot, expected) in [
        (format!("<c:barChart><c:ser>{labels}{value}</c:ser></c:barChart>"), "| 18.40% |"),
        (bars(&labels), "| 18.40% |"),
        (bars(""), "| 18.4% |"),
        (bars(r#"<c:grouping val="percentStacked"/>"#), "| 0.184 |"),
        (format!("<c:pieChart><c:ser>{slices}{value}</c:ser></c:pieChart>"), "| 0.184 |"),
    ] {
        assert_eq!(last_row(&chart(&plot)), expected, "{plot}");
    }
}

#[test]
fn each_row_has_all_its_categories_and_a_bubble_its_size() {
    let (inner, outer) = (points(&[(0, "Apples"), (1, "Pears")]), points(&[(0, "East")]));
    let grouped = format!(
        "<c:ser><c:cat><c:lvl>{inner}</c:lvl><c:lvl>{outer}</c:lvl></c:cat><c:val>{}</c:val></c:ser>",
        points(&[(0, "4"), (1, "2")])
    );
    assert_eq!(last_row(&chart(&grouped)), "| East | Pears | 2 |");
    let bubble = [numbers("xVal", "1"), numbers("yVal", "2"), numbers("bubbleSize", "3")].concat();
    assert_eq!(last_row(&chart(&format!("<c:ser>{bubble}</c:ser>"))), "| 1 | 2 | 3 |");
}

pub fn open_sample() -> File {
    let content = r#"<content><office:automatic-styles><number:percentage-style style:name="N1"/>
        <style:style style:name="y" style:data-style-name="N1"><style:chart-properties
        chart:link-data-style-to-source="false"/></style:style></office:automatic-styles><office:body><office:chart>
        <chart:axis chart:name="primary-y" chart:style-name="y"/>
        <chart:series chart:values-cell-range-address="local-table.$B$2:.$B$2"/>
        <table:table><table:table-row><table:table-cell/><table:table-cell><text:p>Share</text:p></table:table-cell>
        </table:table-row><table:table-row><table:table-cell><text:p>East Pears</text:p><text:list><text:p>East</text:p>
        </text:list></table:table-cell><table:table-cell office:value="0.184"/></table:table-row></table:table>
        </office:chart></office:body></content>"#;
    odf::text(r#"<draw:frame><draw:object xlink:href="./Object 1"/></draw:frame>"#)
        .with("Object 1/content.xml", content)
}

#[test]
fn an_open_document_chart_does_so_too() {
    assert_eq!(last_row(&open_sample()), "| East Pears | 18.4% |");
}
