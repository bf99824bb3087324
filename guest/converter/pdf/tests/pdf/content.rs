//! Drawing instructions.

use crate::build::*;

fn text_of(content: &str) -> String {
    let mut pdf = Pdf::default();
    pdf.page(content, "", "");
    pdf.convert().text()
}

#[test]
fn strings_are_unescaped_and_spaced_by_their_places() {
    assert_eq!(
        text_of(&show(
            r"a\(b\) \101(c)\
d"
        )),
        "a(b) A(c)d"
    );
    assert_eq!(text_of("BT/F1 12 Tf 72 600 Td[(Ke)20(rn)-400<676170>]TJ ET"), "Kern gap");
    assert_eq!(text_of("BT/F1 12 Tf 14 TL 72 600 Td(a)Tj(b)' 0 0(c)\" T*(d)Tj ET"), "a b c d");
}

#[test]
fn an_instruction_may_span_streams_and_windows() {
    let mut pdf = Pdf::default();
    let first = pdf.stream("", "BT /F1 12 Tf 72 600 Td (Split)");
    let second = pdf.stream("", format!("Tj {}( far) Tj ET", "0 Tc ".repeat(40_000)));
    pdf.page_of(&format!("[{first} 0 R {second} 0 R]"), "", "");
    assert_eq!(pdf.convert().text(), "Split far");
    for padding in (65_536 - 40..65_536).step_by(3) {
        assert_eq!(text_of(&(" ".repeat(padding) + &show("Edge"))), "Edge");
    }
}

#[test]
fn rotated_pages_read_from_their_top() {
    let turns = [(90, "0 1 -1 0 612 0"), (180, "-1 0 0 -1 612 792"), (-90, "0 -1 1 0 0 792")];
    for (degrees, matrix) in turns {
        let mut pdf = Pdf::default();
        let content =
            format!("{matrix} cm BT /F1 12 Tf 72 300 Td (below) Tj 0 200 Td (Above) Tj ET");
        pdf.page(&content, "", &format!("/Rotate {degrees}"));
        assert_eq!(pdf.convert().text(), "Above below");
    }
}

#[test]
fn forms_are_drawn_where_their_matrix_puts_them() {
    let mut pdf = Pdf::default();
    let form =
        pdf.stream("/Subtype/Form/BBox[0 0 612 792]/Matrix[1 0 0 1 0 -200]", show("form") + "Q Q");
    pdf.page(&format!("q /X Do Q {}", show("Page")), &format!("/XObject<</X {form} 0 R>>"), "");
    assert_eq!(pdf.convert().text(), "Page form");
}

#[test]
fn what_is_off_the_page_or_on_a_hidden_layer_is_left_out() {
    let mut pdf = Pdf::default();
    let layer = pdf.add("<</Type/OCG/Name(Draft)>>");
    pdf.catalog = format!("/OCProperties<</OCGs[{layer} 0 R]/D<</OFF[{layer} 0 R]>>>>");
    let content = format!(
        "/OC /L BDC {} EMC {} 1 0 0 1 900 0 cm {}",
        show("hidden"),
        show("Shown"),
        show("off")
    );
    pdf.page(&content, &format!("/Properties<</L {layer} 0 R>>"), "");
    assert_eq!(pdf.convert().text(), "Shown");
}

#[test]
fn actual_text_replaces_its_glyphs() {
    let content = "BT /F1 12 Tf 72 600 Td (Dru) Tj /Span<</ActualText<FEFF0063006B>>>BDC (kk) Tj EMC (er) Tj ET";
    assert_eq!(text_of(content), "Drucker");
}

#[test]
fn an_inline_image_does_not_swallow_the_text_after_it() {
    let content = format!("BI /W 8 /H 1 /BPC 8 /CS /G ID ( EI (((\nEI {}", show("After"));
    assert_eq!(text_of(&content), "After");
}

#[test]
fn stroked_and_filled_rules_make_a_table() {
    let cells =
        "BT /F1 12 Tf 80 585 Td (A) Tj 100 0 Td (B) Tj -100 -20 Td (1) Tj 100 0 Td (2) Tj ET";
    let rules = "72 560 200 40 re S 72 580 m 272 580 l S 172 560 .5 40 re f";
    assert_eq!(text_of(&format!("{rules} {cells}")), "| A | B | | --- | --- | | 1 | 2 |");
}

fn body() -> String {
    let line = "(The text of the section runs on for some lines in the same type.) ' ";
    format!("BT /F1 12 Tf 14 TL 72 570 Td {} ET", line.repeat(4))
}

#[test]
fn a_tag_makes_a_heading_through_the_role_map() {
    let mut pdf = Pdf::default();
    let (root, title) = (pdf.next_id(), pdf.next_id() + 1);
    pdf.add(format!(
        "<</K[{title} 0 R]/RoleMap<</Chapter/H2>>/ParentTree<</Nums[0[{title} 0 R]]>>>>"
    ));
    pdf.add(format!("<</S/Chapter/P {root} 0 R/K 0>>"));
    pdf.catalog = format!("/StructTreeRoot {root} 0 R");
    pdf.page(
        &format!("/H2<</MCID 0>>BDC {} EMC {}", show("Tagged"), body()),
        "",
        "/StructParents 0",
    );
    assert!(pdf.convert().markdown.contains("## Tagged\n"));
}

#[test]
fn an_elements_actual_text_stands_in_for_glyphs_that_cannot_be_read() {
    let catalog = "/StructTreeRoot<</ParentTree<</Nums[0[3 0 R]]>>>>".into();
    let mut pdf = Pdf { catalog, ..Pdf::default() };
    pdf.add("<</S/Span/K 0/ActualText(Logo)>>");
    pdf.page(&format!("/Span<</MCID 0>>BDC {} EMC", show(r"\1\2")), "", "/StructParents 0");
    assert_eq!(pdf.convert().text(), "Logo");
}

#[test]
fn the_outline_makes_headings_also_for_chosen_pages_of_a_long_file() {
    let mut pdf = Pdf::default();
    let title = |index: usize| {
        format!(
            "Topic {}{}",
            (b'a' + (index / 26) as u8) as char,
            (b'a' + (index % 26) as u8) as char
        )
    };
    let pages: Vec<_> =
        (0..260).map(|index| pdf.page(&(show(&title(index)) + &body()), "", "")).collect();
    let (first, mut names) = (pdf.next_id(), String::new());
    for (index, page) in pages.iter().enumerate() {
        pdf.add(format!("<</Title({0})/Dest({0})/Next {1} 0 R>>", title(index), first + index + 1));
        names += &format!("({})[{page} 0 R/XYZ 0 620 0]", title(index));
    }
    pdf.catalog = format!("/Outlines<</First {first} 0 R>>/Names<</Dests<</Names[{names}]>>>>");
    let markdown = convert(&pdf.bytes(), options(&[("pages", "105-106")])).unwrap().markdown;
    assert!(markdown.contains("# Topic ea\n") && markdown.contains("# Topic eb\n"), "{markdown}");
}

/// A page with the pattern `P`, whose cell of 100 by 20 points says "Top secret", and the form
/// `X`, which fills with it.
pub fn patterned(entries: &str, content: &str) -> Pdf {
    let mut pdf = Pdf::default();
    let cell = pdf.stream(
        &format!("/PatternType 1/BBox[0 0 100 20]/XStep 100/YStep 20{entries}"),
        "0 0 100 20 re B BT /F1 12 Tf 5 5 Td (Top secret) Tj ET",
    );
    let form = pdf.stream("/Subtype/Form", "/P scn 0 0 100 20 re f");
    let resources = format!("/Pattern<</P {cell} 0 R>>/XObject<</X {form} 0 R>>");
    let around = "BT /F1 12 Tf 72 600 Td (Above) Tj 0 -400 Td (Below) Tj ET";
    pdf.page(&format!("{around} /Pattern cs {content}"), &resources, "");
    pdf
}

#[test]
fn text_in_a_pattern_stands_where_it_is_painted() {
    for (entries, content) in [
        ("", "/P scn 100 400 100 20 re f"),
        ("/Matrix[2 0 0 2 -900 0]", "1 0 0 /P scn 100 400 200 40 re B"),
        ("", "1 0 0 1 72 410 cm /X Do"),
    ] {
        assert_eq!(
            patterned(entries, content).convert().text().replace("# ", ""),
            "Above Top secret Below"
        );
    }
}

#[test]
fn text_that_a_pattern_repeats_is_read_once_and_outside_the_lines() {
    let pdf = patterned("", "/P scn 0 0 612 792 re f 0 500 300 200 re f");
    assert_eq!(pdf.convert().text(), "Above Below Top secret");
}

#[test]
fn a_pattern_that_paints_nothing_is_not_read() {
    for unused in ["/P scn 0 0 99 99 re n", "/P scn 0 g 0 0 99 99 re f", "/P scn 900 0 9 9 re f"] {
        assert_eq!(patterned("", unused).convert().text(), "Above Below");
    }
}

#[test]
fn a_marker_pen_strikes_nothing() {
    let mut pdf = Pdf::default();
    pdf.page(
        "1 1 0 RG 11 w 72 603.5 m 110 603.5 l S BT /F1 12 Tf 72 600 Td (Marked) Tj ET",
        "",
        "",
    );
    assert_eq!(pdf.convert().text(), "Marked");
}

#[test]
fn a_hyphen_that_is_not_drawn_is_not_written() {
    let mut pdf = Pdf::default();
    let unused = "/Span<</ActualText<feff00ad>>>BDC ( ) Tj EMC";
    pdf.page(&format!("BT /F1 12 Tf 72 600 Td {unused} 0 0 Td (access) Tj ET"), "", "");
    assert_eq!(pdf.convert().text(), "access");
}

#[test]
fn small_images_of_check_boxes_are_read() {
    let image = |is_crossed: bool| {
        let is_ink = |x: usize, y: usize| {
            x.min(y) < 2 || x.max(y) > 17 || (is_crossed && (x == y || x + y == 19))
        };
        let pixels: String =
            (0..400).map(|at| if is_ink(at % 20, at / 20) { "00" } else { "ff" }).collect();
        format!("BI /W 20 /H 20 /BPC 8 /CS /G /F /AHx ID {pixels}> EI")
    };
    let row = |y: u32, is_crossed: bool, label: &str| {
        format!(
            "q 12 0 0 12 72 {y} cm {} Q BT /F1 12 Tf 90 {} Td ({label}) Tj ET ",
            image(is_crossed),
            y + 2
        )
    };
    let mut pdf = Pdf::default();
    pdf.page(&(row(600, true, "Post") + &row(580, false, "Ferry")), "", "");
    assert_eq!(pdf.convert().text(), "- [x] Post - [ ] Ferry");
}

#[test]
fn a_line_reads_alike_however_its_strings_and_numbers_are_written() {
    let pieces = ["Of", "f", "a(b)", "back\\slash", "incomprehensibilities", "", "x", "eighteight"];
    let literal = |text: &str| format!("({})", text.replace('\\', "\\\\"));
    let hex = |text: &str| {
        format!("<{}>", text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>())
    };
    let expected = r"Of f a(b) back\slash incomprehensibilities x eighteight";
    for gap in ["-300", " -300 ", "-300.5", "-00000300", "-000000000300", "--300", "20-320"] {
        for string in [&literal as &dyn Fn(&str) -> String, &hex] {
            let line = pieces.map(string).join(gap);
            // The second line finds each code decoded.
            let content = format!("BT /F1 12 Tf 72 600 Td [{line}]TJ 0 -14 Td [{line}]TJ ET");
            assert_eq!(text_of(&content), format!("{expected} {expected}"), "{line}");
        }
    }
}

#[test]
fn a_line_that_leaves_the_page_and_comes_back_keeps_what_is_on_it() {
    let line = "[(near)-90000(near)89500(nearer)90000(near)]TJ";
    assert_eq!(text_of(&format!("BT /F1 12 Tf 72 600 Td {line} ET")), "near nearer");
}
