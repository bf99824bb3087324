//! Formulas and check boxes: what lines and places say that the glyphs do not.

use crate::canvas::*;
use satchel_layout::{Rect, Shape};

#[test]
fn a_fraction_in_a_line_is_latex() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 100.0, "The share is").text(127.5, 93.0, "a").text(117.5, 108.0, "a + b");
    canvas.text(147.0, 100.0, "of all.").rule(117.0, 97.3, 143.0, 97.3);
    assert_eq!(canvas.markdown(), r"The share is $\frac{a}{a + b}$ of all.");
}

#[test]
fn a_sum_under_its_rule_is_no_fraction() {
    let mut canvas = Canvas::new();
    canvas
        .text(100.0, 100.0, "120\n300")
        .rule(100.0, 115.0, 115.0, 115.0)
        .text(100.0, 126.0, "420");
    assert!(!canvas.markdown().contains("frac"));
}

#[test]
fn a_displayed_sum_keeps_its_limits() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 100.0, "The mean of the samples is given by this sum:");
    canvas.font(10.0, ITALIC).text(150.0, 140.0, "m =");
    canvas.font(7.0, ITALIC).text(171.0, 126.0, "n").font(10.0, PLAIN).text(170.0, 131.0, "∑");
    canvas.font(7.0, ITALIC).text(167.0, 152.0, "i=1").font(10.0, ITALIC).text(181.0, 140.0, "x");
    canvas.font(7.0, ITALIC).text(186.0, 142.0, "i");
    assert!(canvas.markdown().ends_with(r"$$m = \sum_{i=1}^{n} x_{i}$$"));
}

#[test]
fn drawn_check_boxes_show_whether_they_are_ticked() {
    let mut canvas = Canvas::new();
    for (top, label) in [(100.0, "By post"), (120.0, "By ferry"), (160.0, "Key to a chart")] {
        canvas.grid(&[50.0, 60.0], &[top, top + 10.0]).text(
            if top < 150.0 { 66.0 } else { 72.0 },
            top + 8.0,
            label,
        );
    }
    canvas.page.shapes.push(Shape::Drawing(Rect::new(51.0, 121.0, 59.0, 129.0)));
    canvas.page.shapes.push(Shape::Fill(Rect::new(50.0, 160.0, 60.0, 170.0), 90));
    assert_eq!(canvas.markdown(), "- [ ] By post\n- [x] By ferry\n\nKey to a chart");
}

#[test]
fn a_squeezed_line_keeps_its_spaces() {
    let mut canvas = Canvas::new();
    canvas.at(50.0, 100.0);
    for word in ["Long", "lines", "have", "narrow", "spaces"] {
        canvas.more(word).pen.x += 1.1;
    }
    assert_eq!(canvas.markdown(), "Long lines have narrow spaces");
}

#[test]
fn small_capitals_make_a_heading() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 100.0, "This was the last of the proofs in this paper.");
    canvas.text(50.0, 130.0, "R").font(8.0, PLAIN).more("EFERENCES");
    canvas.font(10.0, PLAIN).text(50.0, 150.0, "The works are listed in the order of their use.");
    assert!(canvas.markdown().contains("# REFERENCES\n"));
}
