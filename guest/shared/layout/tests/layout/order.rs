use crate::canvas::{Canvas, PLAIN, markdown};
use satchel_layout::{Comment, Direction, Field, Picture, Rect, Role, Value};

const LEFT: &str = "The river rises in the hills and\nflows to the south past the mills\nand the farms of the lower valley\nuntil it meets the tide, where it";
const RIGHT: &str = "widens into a bay that shelters a\nfleet of small boats from most of\nthe storms that winter brings to\nthis part of the northern coast.";

fn flowed(text: &str) -> String {
    text.replace('\n', " ")
}

#[test]
fn columns_are_read_one_after_the_other_and_are_no_table() {
    let mut canvas = Canvas::new();
    canvas.text(230.0, 300.0, RIGHT).text(50.0, 300.0, LEFT);
    canvas.text(50.0, 260.0, "A line above both of the columns that reaches across their gutter.");
    let expected = format!("their gutter.\n\n{} {}", flowed(LEFT), flowed(RIGHT));
    assert!(canvas.markdown().ends_with(&expected));
}

#[test]
fn columns_that_are_drawn_line_by_line_are_columns_too() {
    let mut canvas = Canvas::new();
    for (index, (left, right)) in LEFT.lines().zip(RIGHT.lines()).enumerate() {
        canvas.row(&[50.0, 230.0], 300.0 + 12.0 * index as f32, &format!("{left}|{right}"));
    }
    assert_eq!(canvas.markdown(), format!("{} {}", flowed(LEFT), flowed(RIGHT)));
}

#[test]
fn a_sidebar_is_not_mixed_into_the_text() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 300.0, &format!("{LEFT}\n{RIGHT}")).text(260.0, 317.0, "Length\nForty miles");
    assert_eq!(
        canvas.markdown(),
        format!("{} {}\n\nLength  \nForty miles", flowed(LEFT), flowed(RIGHT))
    );
}

#[test]
fn a_footnote_does_not_cut_a_paragraph_that_goes_on_in_the_next_column() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 300.0, LEFT).font(5.0, PLAIN).text(50.0, 357.0, "1");
    canvas.font(8.0, PLAIN).text(53.0, 360.0, "In dry years it is only a brook.");
    canvas.font(10.0, PLAIN).text(230.0, 300.0, RIGHT);
    let note = "<sup>1</sup>In dry years it is only a brook.";
    assert_eq!(canvas.markdown(), format!("{} {}\n\n{note}", flowed(LEFT), flowed(RIGHT)));
}

#[test]
fn right_to_left_columns_start_at_the_right() {
    let column = |word: &str| format!("{}\n", [word; 8].join(" ")).repeat(4);
    let text = Canvas::new()
        .text(50.0, 300.0, &column("ףוס"))
        .text(230.0, 300.0, &column("שאר"))
        .markdown();
    assert!(text.rfind("ראש").unwrap() < text.find("סוף").unwrap(), "{text}");
}

#[test]
fn sound_tags_decide_the_order_and_unsound_ones_do_not() {
    let tagged = |first: (f32, f32), second: (f32, f32)| {
        let mut canvas = Canvas::new();
        canvas.tag(Role::Paragraph, None, 1);
        canvas.text(second.0, second.1, "Second");
        canvas.tag(Role::Paragraph, None, 0);
        canvas.text(first.0, first.1, "First").markdown()
    };
    assert_eq!(tagged((50.0, 400.0), (300.0, 300.0)), "First\n\nSecond");
    assert_eq!(tagged((50.0, 400.0), (50.0, 300.0)), "Second\n\nFirst");
}

fn document(count: usize, draw: impl Fn(&mut Canvas, usize)) -> String {
    let page = |number| {
        let mut canvas = Canvas::new();
        draw(canvas.text(50.0, 300.0, "Body."), number);
        canvas.page
    };
    markdown((1..=count).map(page).collect())
}

#[test]
fn running_lines_appear_once_and_page_numbers_never() {
    let text = document(40, |canvas, number| {
        canvas.text(50.0, 40.0, "Annual report").text(500.0, 40.0, &(number + 100).to_string());
        canvas.text(50.0, 770.0, &format!("05/06/2012 Page {number} of 40"));
    });
    assert_eq!(
        text,
        format!("Annual report\n\nBody.\n\n05/06/2012 Page 1 of 40{}", "\n\nBody.".repeat(39))
    );
}

#[test]
fn a_line_in_the_margin_whose_figures_change_is_content() {
    let text = document(3, |canvas, number| {
        canvas.text(50.0, 40.0, &format!("Invoice 500{number}"));
        canvas.text(50.0, 770.0, &format!("Carried forward {}.50", 70 * number));
    });
    assert_eq!((text.matches("Invoice").count(), text.matches("Carried").count()), (3, 3));
}

#[test]
fn a_watermark_appears_once_and_outside_the_text() {
    let text = document(3, |canvas, _| {
        canvas.pen.direction = Direction::Slanted;
        canvas.text(60.0, 300.0, "DRAFT");
    });
    assert_eq!(text, "Body.\n\nDRAFT\n\nBody.\n\nBody.");
}

#[test]
fn pictures_and_comments_stand_in_place() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 200.0, "Before.").text(50.0, 400.0, "Figure 1: A map");
    let rect = Rect::new(50.0, 220.0, 300.0, 380.0);
    canvas.page.pictures.push(Picture { rect, id: 7, alt: "Map".into() });
    let rect = Rect::new(50.0, 190.0, 90.0, 204.0);
    canvas.page.comments.push(Comment { rect, author: "Editor".into(), text: "Why?".into() });
    assert_eq!(
        canvas.markdown(),
        "Before.\n\n> Comment by Editor: Why?\n\n![Map](7.png)\n\nFigure 1: A map"
    );
}

#[test]
fn the_values_of_a_form_stand_beside_their_labels() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 200.0, "Town:").text(70.0, 250.0, "I agree").text(70.0, 264.0, "Send news");
    canvas.page.fields.extend([
        Field { rect: Rect::new(90.0, 187.0, 200.0, 203.0), value: Value::Text("Leeds".into()) },
        Field { rect: Rect::new(50.0, 242.0, 60.0, 252.0), value: Value::Check(true) },
        Field { rect: Rect::new(50.0, 256.0, 60.0, 266.0), value: Value::Check(false) },
    ]);
    assert_eq!(canvas.markdown(), "Town: Leeds\n\n- [x] I agree\n- [ ] Send news");
}

#[test]
fn a_header_that_changes_with_the_chapter_appears_once_for_each() {
    let chapters = ["Ports", "Ships", "Crews", "Cargo", "Tides", "Winds", "Reefs", "Maps"];
    let headers: [fn(&mut Canvas, &str, usize); 5] = [
        |canvas, name, _| _ = canvas.text(50.0, 40.0, name),
        |canvas, name, _| _ = canvas.text(50.0, 100.0, name),
        |canvas, name, _| _ = canvas.text(50.0, 700.0, name),
        |canvas, name, number| _ = canvas.text(50.0, 40.0, &format!("{name}, page {number}")),
        |canvas, name, number| {
            canvas.text(50.0, 100.0, [name, "The sea", "", "The sea", name, "The sea"][number % 6]);
        },
    ];
    for (index, header) in headers.iter().enumerate() {
        let text =
            document(96, |canvas, number| header(canvas, chapters[(number - 1) / 12], number));
        assert_eq!(chapters.map(|name| text.matches(name).count()), [1; 8], "header {index}");
    }
}

#[test]
fn a_typed_rule_parts_a_header_from_the_text_right_below_it() {
    let text = document(6, |canvas, number| {
        let (header, rule) = (["The sea", "Ports"][number % 2], "_".repeat(40));
        canvas.text(50.0, 40.0, &format!("{header}\n{rule}\n{}", "Word ".repeat(number)));
    });
    assert_eq!(["The sea", "Ports", "Word"].map(|it| text.matches(it).count()), [1, 1, 21]);
}

#[test]
fn the_head_of_a_table_is_kept_on_each_page() {
    let text = document(3, |canvas, number| {
        canvas.row(&[50.0, 200.0], 60.0, "Town|Rain");
        canvas.row(&[50.0, 200.0], 80.0, &format!("{}Hull\nYork|1.5\n2.5", "New ".repeat(number)));
    });
    assert_eq!(text.matches("| Town | Rain |").count(), 3);
}

#[test]
fn addresses_side_by_side_are_read_one_after_the_other() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 300.0, "Bill to\nHarbour Works\nQuay Street\nHull").text(
        300.0,
        300.0,
        "Ship to\nDock Road\nLeeds",
    );
    assert_eq!(
        canvas.markdown(),
        "Bill to  \nHarbour Works  \nQuay Street  \nHull\n\nShip to  \nDock Road  \nLeeds"
    );
}

#[test]
fn numbered_headings_and_lone_lines_are_no_running_lines() {
    let text = document(20, |canvas, number| {
        canvas.text(50.0, 90.0, &format!("Question {number}"));
    });
    assert_eq!(text.matches("Question").count(), 20);
    let page = |number| {
        std::mem::take(&mut Canvas::new().text(50.0, 40.0, &format!("Page {number}")).page)
    };
    assert_eq!(markdown((1..=3).map(page).collect()), "Page 1\n\nPage 2\n\nPage 3");
}

#[test]
fn a_date_in_the_header_is_no_page_number() {
    let text = document(4, |canvas, _| {
        canvas.text(50.0, 40.0, "Printed 12/25/26");
    });
    assert_eq!(text.matches("Printed").count(), 1);
}

#[test]
fn a_heading_that_happens_to_open_many_pages_is_kept() {
    let text = document(12, |canvas, number| {
        canvas.text(50.0, 40.0, "Manual").text(50.0, 90.0, ["Usage", ""][number % 2]);
    });
    assert_eq!((text.matches("Manual").count(), text.matches("Usage").count()), (1, 6));
}
