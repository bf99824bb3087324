use crate::canvas::{BOLD, Canvas, MONO, PLAIN};
use satchel_layout::{Bookmark, Rect, Role, Shape};

const BODY: &str = "Enough running text to show its size.";

#[test]
fn an_indent_or_a_gap_starts_a_paragraph() {
    let text = "The first paragraph runs on from one line to\nthe next one, and fills it to the very edge.\n  The second starts with an indent, and goes\non as well.\n\nThe third follows a gap.";
    assert_eq!(
        Canvas::new().text(50.0, 300.0, text).markdown(),
        "The first paragraph runs on from one line to the next one, and fills it to the very edge.\n\nThe second starts with an indent, and goes on as well.\n\nThe third follows a gap."
    );
}

#[test]
fn the_lines_of_an_address_stay_lines() {
    let text = Canvas::new()
        .text(50.0, 300.0, "Harbour Works Ltd\n12 Quay Street\n(415) 555-0199")
        .markdown();
    assert_eq!(text, "Harbour Works Ltd  \n12 Quay Street  \n(415) 555-0199");
}

#[test]
fn a_drop_cap_starts_its_word() {
    let mut canvas = Canvas::new();
    canvas.font(30.0, PLAIN).text(50.0, 312.0, "O").font(10.0, PLAIN);
    canvas.text(66.0, 300.0, "nce there was a town that stood\nbeside the sea.");
    assert_eq!(canvas.markdown(), "Once there was a town that stood beside the sea.");
}

#[test]
fn type_sizes_give_the_levels_of_headings() {
    let mut canvas = Canvas::new();
    canvas.font(20.0, PLAIN).text(50.0, 200.0, "Title").font(14.0, BOLD).text(50.0, 240.0, "Part");
    canvas.font(10.0, BOLD).text(50.0, 270.0, "Detail").font(10.0, PLAIN).text(50.0, 284.0, BODY);
    assert_eq!(canvas.markdown(), format!("# Title\n\n## Part\n\n### Detail\n\n{BODY}"));
}

#[test]
fn the_outline_and_tags_name_headings_that_look_like_text() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 200.0, "2.1 Scope").text(50.0, 212.0, BODY);
    canvas.page.bookmarks.push(Bookmark { title: "Scope".into(), level: 2, y: Some(188.0) });
    canvas.tag(Role::Heading(3), None, 0);
    canvas.text(50.0, 260.0, "Terms");
    assert_eq!(canvas.markdown(), format!("## 2.1 Scope\n\n{BODY}\n\n### Terms"));
}

#[test]
fn lists_nest_and_their_items_wrap() {
    let text = "1.  Mix the flour with the water and then\n    leave it\n    •  in the warm\n    •  under a cloth\n2.  Bake\n(a) Serve";
    assert_eq!(
        Canvas::new().text(50.0, 300.0, text).markdown(),
        "1. Mix the flour with the water and then leave it\n   - in the warm\n   - under a cloth\n2. Bake\n- (a) Serve"
    );
}

#[test]
fn a_number_that_wraps_to_the_start_of_a_line_opens_no_list() {
    let text = Canvas::new()
        .text(50.0, 300.0, "The count of all the boats in the bay rose to\n12. Then it fell.")
        .markdown();
    assert_eq!(text, "The count of all the boats in the bay rose to 12. Then it fell.");
}

#[test]
fn code_keeps_its_lines_and_indentation() {
    let code = "if (x) {      # one\n    y = 2;    # two\n\n}             # three";
    let mut canvas = Canvas::new();
    canvas.text(50.0, 280.0, BODY).font(10.0, MONO).text(70.0, 300.0, code);
    assert_eq!(canvas.markdown(), format!("{BODY}\n\n```\n{code}\n```"));
}

#[test]
fn a_typed_document_is_not_code() {
    assert_eq!(Canvas::new().font(10.0, MONO).text(50.0, 300.0, BODY).markdown(), BODY);
}

#[test]
fn a_table_of_contents_loses_its_dots() {
    let text = "Start . . . . . . . . 1\nMiddle............... 5\nEnd . . . . . . . . . 9";
    assert_eq!(
        Canvas::new().text(50.0, 300.0, text).markdown(),
        "Start … 1  \nMiddle … 5  \nEnd … 9"
    );
}

#[test]
fn a_painted_dot_is_a_bullet() {
    let mut canvas = Canvas::new();
    canvas.text(60.0, 300.0, "Rope\nNails");
    let dot = |y: f32| Shape::Drawing(Rect::new(50.0, y, 53.0, y + 3.0));
    canvas.page.shapes.extend([dot(295.0), dot(307.0)]);
    assert_eq!(canvas.markdown(), "- Rope\n- Nails");
}

#[test]
fn a_title_and_a_date_at_one_height_are_two_blocks() {
    let mut canvas = Canvas::new();
    canvas.font(20.0, BOLD).text(50.0, 200.0, "Order").font(10.0, PLAIN);
    canvas.text(400.0, 200.0, "First of May").text(50.0, 240.0, BODY);
    assert_eq!(canvas.markdown(), format!("# Order\n\nFirst of May\n\n{BODY}"));
}

#[test]
fn aligned_output_of_a_program_is_code_and_no_table() {
    let code = format!("      [,1]  [,2]{}", "\n[1,]    10    20".repeat(5));
    let mut canvas = Canvas::new();
    canvas.text(50.0, 280.0, BODY).font(10.0, MONO).text(70.0, 300.0, &code);
    assert_eq!(canvas.markdown(), format!("{BODY}\n\n```\n{code}\n```"));
}

#[test]
fn a_paragraph_under_an_item_belongs_to_it() {
    let text = Canvas::new().text(50.0, 300.0, "1.  Mix.\n\n    Wait.\n\n2.  Bake.").markdown();
    assert_eq!(text, "1. Mix.\n\n   Wait.\n2. Bake.");
}
