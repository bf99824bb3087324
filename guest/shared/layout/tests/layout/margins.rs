//! What stands in a margin, and is content or is not.

use crate::canvas::*;

fn document(pages: usize, draw: impl Fn(&mut Canvas, usize)) -> String {
    let page = |number| {
        let mut canvas = Canvas::new();
        draw(canvas.text(50.0, 400.0, "Some text in the middle of the page."), number);
        canvas.page
    };
    markdown((1..=pages).map(page).collect())
}

#[test]
fn a_number_that_counts_up_and_is_not_the_pages_is_content() {
    for first in [0, 1000] {
        for label in ["Invoice no. ", "Invoice ", "Order #", "Northwind Traders, receipt number "] {
            let text = document(50, |canvas, page| {
                _ = canvas.text(50.0, 40.0, &format!("{label}{}", first + page))
            });
            assert!(
                (1..=50).all(|page| text.contains(&format!("{label}{}\n", first + page))),
                "{label}{first}"
            );
        }
        let text = document(50, |canvas, page| {
            _ = canvas.row(&[50.0, 200.0], 40.0, &format!("Invoice no.|{}", first + page))
        });
        assert_eq!(text.matches("Invoice no.").count(), 50);
    }
}

#[test]
fn a_figure_that_comes_again_on_a_later_page_stays() {
    let text = document(12, |canvas, page| {
        _ = canvas.text(50.0, 770.0, &format!("Account 77{}", page % 3))
    });
    assert_eq!(text.matches("Account 771").count(), 4);
}

#[test]
fn repeated_footnotes_and_labels_stay() {
    let text = document(8, |canvas, page| {
        canvas.text(50.0, 30.0, &format!("Bill to\n{}", "Acme ".repeat(page)));
        canvas.text(50.0, 730.0, "* Prices exclude tax\nand delivery.").text(
            50.0,
            780.0,
            "Harbour Works",
        );
    });
    assert_eq!(
        ["Bill to", "exclude tax", "delivery", "Harbour"].map(|it| text.matches(it).count()),
        [8, 8, 8, 1]
    );
    assert_eq!(
        document(8, |canvas, _| _ = canvas.text(50.0, 770.0, "Signature:"))
            .matches("Signature")
            .count(),
        8
    );
}

#[test]
fn line_numbers_do_not_join_the_text() {
    let line = "and the court finds that the claim runs on";
    for step in [1, 5] {
        let mut canvas = Canvas::new();
        for number in 1..=20 {
            let y = 100.0 + 12.0 * number as f32;
            canvas.text(90.0, y, line).text(
                50.0,
                y,
                &if number % step == 0 { number.to_string() } else { String::new() },
            );
        }
        assert_eq!(canvas.markdown(), [line; 20].join(" "));
    }
}

#[test]
fn the_numbers_of_a_tables_rows_stay() {
    let mut canvas = Canvas::new();
    for number in 1..=30 {
        canvas.row(
            &[50.0, 90.0, 300.0],
            100.0 + 12.0 * number as f32,
            &format!("{number}|bolt|{number}.50"),
        );
    }
    assert!(canvas.markdown().ends_with("| 30 | bolt | 30.50 |"));
}
