//! Things that stand beside each other, and are read one after the other.

use crate::canvas::*;
use satchel_layout::{Rect, Shape};

#[test]
fn cards_are_read_one_by_one_even_if_drawn_line_by_line() {
    let mut canvas = Canvas::new();
    for left in [50.0, 250.0] {
        canvas.page.shapes.push(Shape::Fill(Rect::new(left, 100.0, left + 180.0, 160.0), 230));
    }
    canvas.row(&[60.0, 260.0], 120.0, "Revenue|Customers").row(
        &[60.0, 260.0],
        150.0,
        "$580K|1,247",
    );
    assert_eq!(canvas.markdown(), "Revenue\n\n$580K\n\nCustomers\n\n1,247");
}

#[test]
fn a_shaded_column_is_no_card() {
    let mut canvas = Canvas::new();
    for left in [190.0, 290.0] {
        canvas.page.shapes.push(Shape::Fill(Rect::new(left, 88.0, left + 80.0, 152.0), 230));
    }
    let rows = ["Port|2025|2026", "Oslo|412|430", "Bergen|468|455", "Narvik|97|120", "Bodø|14|19"];
    for (index, row) in rows.iter().enumerate() {
        canvas.row(&[50.0, 200.0, 300.0], 100.0 + 12.0 * index as f32, row);
    }
    assert!(canvas.markdown().contains("| Bergen | 468 | 455 |"));
}

#[test]
fn addresses_with_titles_are_no_table() {
    let mut canvas = Canvas::new();
    for (left, title, town) in [(50.0, "Bill to:", "Oslo"), (250.0, "Ship to:", "Bergen")] {
        canvas.font(10.0, BOLD).text(left, 100.0, title);
        canvas.font(10.0, PLAIN).text(left, 112.0, &format!("Harbour Ltd\n{town}"));
    }
    assert_eq!(
        canvas.markdown(),
        "**Bill to:**\n\nHarbour Ltd  \nOslo\n\n**Ship to:**\n\nHarbour Ltd  \nBergen"
    );
}

#[test]
fn a_tilted_block_is_read_in_its_lines() {
    let (mut canvas, angle) = (Canvas::new(), -0.15_f32);
    let lines =
        ["The ferry leaves the harbour at six and", "comes back with the tide in the evening."];
    for (row, line) in lines.iter().enumerate() {
        for (column, letter) in line.chars().enumerate() {
            let (along, down) = (5.0 * column as f32, 12.0 * row as f32);
            let x = 100.0 + along * angle.cos() - down * angle.sin();
            canvas
                .at(x, 300.0 + along * angle.sin() + down * angle.cos())
                .more(&letter.to_string());
        }
    }
    canvas.page.tilt_from(0, angle);
    canvas.page.straighten();
    assert_eq!(canvas.markdown(), lines.join(" "));
}

#[test]
fn the_values_of_bars_stand_with_their_labels() {
    let bars = [("Oslo", 15.0), ("Bergen", 5.0), ("Narvik", 25.0), ("Bodø", 12.0)];
    let expected =
        "| | |\n| --- | --- |\n| Oslo | 15% |\n| Bergen | 5% |\n| Narvik | 25% |\n| Bodø | 12% |";
    let (mut lying, mut standing) = (Canvas::new(), Canvas::new());
    for (index, (_, value)) in bars.iter().enumerate() {
        lying.text(120.0 + 8.0 * value, 100.0 + 25.0 * index as f32, &format!("{value}%"));
        standing.text(100.0 + 70.0 * index as f32, 300.0 - 6.0 * value, &format!("{value}%"));
    }
    for (index, (label, _)) in bars.iter().enumerate() {
        lying.text(70.0, 100.0 + 25.0 * index as f32, label);
        standing.text(95.0 + 70.0 * index as f32, 320.0, label);
    }
    assert_eq!([lying.markdown(), standing.markdown()], [expected; 2]);
}

#[test]
fn a_table_with_gaps_is_no_chart() {
    let mut canvas = Canvas::new();
    for (index, row) in ["Port|In|Out", "Oslo|48|", "Bergen||73", "Narvik|50|92"].iter().enumerate()
    {
        canvas.row(&[50.0, 200.0, 300.0], 100.0 + 14.0 * index as f32, row);
    }
    assert!(
        canvas.markdown().ends_with("| Oslo | 48 | |\n| Bergen | | 73 |\n| Narvik | 50 | 92 |")
    );
}

#[test]
fn nothing_stands_between_the_halves_of_a_paragraph_at_a_page_break() {
    let (mut first, mut second) = (Canvas::new(), Canvas::new());
    first.text(
        50.0,
        500.0,
        "The harbour was built in three stages, and\nthe last of them took longer than all the",
    );
    first.font(8.0, PLAIN).text(50.0, 560.0, "* As the survey has it.");
    second.text(50.0, 200.0, "Figure 2: The quay.").text(50.0, 260.0, "others did together.");
    assert_eq!(
        markdown(vec![first.page, second.page]),
        "\\* As the survey has it.\n\nThe harbour was built in three stages, and the last of them took \
         longer than all the\n\nothers did together.\n\nFigure 2: The quay."
    );
}
