use crate::file::{File, convert};
use crate::{doc, docx, odf, pptx, rtf, xlsx};
use satchel_io::{Code, flag};

/// The conversion must fail, or be marked as partial, and name the limit either way.
#[track_caller]
fn assert_stopped(file: &File, limit: &str, value: Option<u64>) {
    let setting = value.map(|value| (format!("limits.{limit}"), value.to_string()));
    let options: Vec<_> =
        setting.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    let message = match file.convert(&options) {
        Ok(converted) => {
            assert!(converted.outcome.has(flag::TRUNCATED), "{limit} did not strike");
            converted.markdown
        }
        Err(error) => {
            assert!(matches!(error.code, Code::LimitExceeded | Code::TooLarge), "{error}");
            error.message
        }
    };
    assert!(message.contains(limit), "{limit} is not named");
}

#[test]
fn deep_nesting_ends_within_a_small_stack() {
    let check = || {
        let text_box = "<w:p><w:r><w:pict><w:txbxContent>";
        for opening in ["<w:tbl><w:tr><w:tc>", text_box, "<w:p><w:hyperlink>", "<m:oMath><m:f>"] {
            assert_stopped(&docx::document(&opening.repeat(5000)), "maxOfficeDepth", None);
        }
        assert_stopped(&pptx::presentation(&[&"<p:grpSp>".repeat(5000)]), "maxOfficeDepth", None);
        assert_stopped(&rtf::document(&r"{\footnote".repeat(5000)), "maxOfficeDepth", None);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn no_block_grows_without_end() {
    let bodies = [
        docx::p(&"a".repeat(500_000)),
        format!(r#"<w:p w:rsid="{}"/>"#, "a".repeat(500_000)),
        format!("<w:p>{}</w:p>", "<w:r><w:tab/></w:r>".repeat(20_000)),
        format!("<w:p>{}</w:p>", "<m:oMath/>".repeat(20_000)),
        docx::table(&[&[""; 20_000]])
            .replace("<w:tc>", r#"<w:tc><w:gridSpan w:val="4000000000"/>"#),
    ];
    for body in bodies {
        assert_stopped(&docx::document(&body), "maxOfficeBlockBytes", Some(100_000));
    }
    assert_stopped(&rtf::document(&"a".repeat(500_000)), "maxOfficeBlockBytes", Some(100_000));
}

#[test]
fn lookup_tables_are_bounded() {
    let styles = format!("<styles><cellXfs>{}</cellXfs></styles>", "<xf/>".repeat(2000));
    assert_stopped(
        &xlsx::sample().with("xl/styles.xml", styles),
        "maxOfficeIndexBytes",
        Some(50_000),
    );
    let strings = format!("<sst>{}</sst>", "<si><t>some text</t></si>".repeat(2000));
    assert_stopped(
        &xlsx::sample().with("xl/strings.xml", strings),
        "maxSharedStringBytes",
        Some(20_000),
    );
    assert_stopped(&doc::sample(), "maxLegacyBytes", Some(1000));
}

#[test]
fn repeated_cells_and_slides_are_counted() {
    let bomb = odf::spreadsheet(
        r#"<table:table-row table:number-rows-repeated="10000">
        <table:table-cell table:number-columns-repeated="100"><text:p>x</text:p></table:table-cell></table:table-row>"#,
    );
    assert_stopped(&bomb, "maxCells", Some(100_000));
    assert_stopped(&bomb, "maxWork", Some(1_000_000));
    assert_stopped(&bomb, "maxOutputBytes", Some(100_000));
    assert_stopped(
        &pptx::presentation(&[pptx::shape("", "Text").as_str(); 3]),
        "maxPages",
        Some(2),
    );
}

#[test]
fn repeats_past_the_limit_are_never_written() {
    let row = |rows: u32, columns: u32, text: &str| {
        format!(
            r#"<table-row number-rows-repeated="{rows}">
            <table-cell number-columns-repeated="{columns}"><p>{text}</p></table-cell></table-row>"#
        )
    };
    let (long, last) = ("x".repeat(30_000), row(1, 1, "Last"));
    let bombs = [
        (row(4_000_000_000, 100, "x"), true),
        (row(1_000_000, 1, &long), true),
        // Each short row would be padded to the width of the first.
        (row(1, 5000, "x") + &row(1_000_000, 1, "x"), true),
        (row(1, 16_000, &long), false),
        (row(1, u32::MAX, "x"), false),
    ];
    for (rows, carries_on) in bombs {
        let rows = rows + &last;
        let text = odf::text(&format!("<p>First</p><table>{rows}</table>"));
        for file in [odf::spreadsheet(&rows), text] {
            assert_stopped(&file, "maxRepeatedBytes", None);
            let markdown = file.convert(&[]).unwrap().markdown;
            assert!(markdown.len() < 100_000, "{} bytes", markdown.len());
            assert_eq!(markdown.contains("Last"), carries_on);
        }
    }
    // The limit is for the whole file.
    let many = odf::spreadsheet(&row(100, 10, "x").repeat(100));
    assert_stopped(&many, "maxRepeatedBytes", Some(100_000));
}

#[test]
fn a_chart_with_too_many_values_leaves_the_rest_whole() {
    assert_stopped(&pptx::sample(), "maxChartValues", Some(3));
    let converted = pptx::sample().convert(&[("limits.maxChartValues", "3")]).unwrap();
    assert!(converted.markdown.contains("| Q1 | 25% |") && converted.markdown.contains("Smile"));
}

#[test]
fn a_bomb_spends_the_budget() {
    assert_stopped(&docx::document(&"<w:p/>".repeat(500_000)), "maxWork", Some(1_000_000));
    assert_stopped(&docx::document(&"<w:p/>".repeat(50_000)), "maxExpandedBytes", Some(100_000));
    let picture = [crate::file::PNG, &[0; 1_000_000]].concat();
    assert_stopped(
        &pptx::sample().with("ppt/picture.png", picture),
        "maxExpandedBytes",
        Some(100_000),
    );
}

#[test]
fn a_file_of_another_kind_is_corrupt() {
    let (zip, ole) = (xlsx::sample().bytes(), doc::sample().bytes());
    for mime_type in [media::DOCX, media::PPTX, media::ODT, media::EPUB, media::XLS, media::PPT] {
        for bytes in [&zip[..], &ole, b"text"] {
            assert_eq!(
                convert(bytes, mime_type, &[]).err().unwrap().code,
                Code::Corrupt,
                "{mime_type}"
            );
        }
    }
}
