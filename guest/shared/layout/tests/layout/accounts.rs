//! Statements and invoices, whose tables look like several.

use crate::canvas::*;
use satchel_layout::{Rect, Shape};

const LEFTS: [f32; 3] = [50.0, 300.0, 400.0];

#[test]
fn sections_and_shaded_rows_stay_under_their_heads() {
    let mut canvas = Canvas::new();
    let rows = [
        "|2026|2025",
        "Sales:",
        "Goods|1,200|1,100",
        "Services|300|280",
        "",
        "Costs:",
        "Wages|700|650",
        "Rent|90|85",
    ];
    for (index, row) in rows.iter().enumerate() {
        let y = 100.0 + 13.0 * index as f32;
        canvas.row(&LEFTS, y, row);
        for [left, right] in [[48.0, 290.0], [290.0, 390.0], [390.0, 450.0]] {
            let cell = Shape::Fill(Rect::new(left, y - 10.0, right, y + 3.0), 230);
            canvas.page.shapes.extend((index % 2 == 0).then_some(cell));
        }
    }
    assert_eq!(
        canvas.markdown(),
        "| | 2026 | 2025 |\n| --- | --- | --- |\n| Sales: | | |\n| Goods | 1,200 | 1,100 |\n\
         | Services | 300 | 280 |\n| Costs: | | |\n| Wages | 700 | 650 |\n| Rent | 90 | 85 |"
    );
}

#[test]
fn a_per_cent_sign_in_its_own_column_stays_with_its_figure() {
    let mut canvas = Canvas::new();
    for (index, row) in
        ["Region|Change||Sales", "North|12|%|1,200", "South|17|%|900"].iter().enumerate()
    {
        canvas.row(&[50.0, 200.0, 222.0, 300.0], 100.0 + 13.0 * index as f32, row);
    }
    assert!(canvas.markdown().ends_with("| North | 12 % | 1,200 |\n| South | 17 % | 900 |"));
}

#[test]
fn totals_whose_labels_are_outside_the_grid_keep_their_rows() {
    let mut canvas = Canvas::new();
    canvas.grid(&[45.0, 295.0, 395.0, 470.0], &[88.0, 104.0, 120.0]);
    canvas.grid(&[395.0, 470.0], &[120.0, 136.0, 152.0]);
    for (index, row) in
        ["Item|Price|Sum", "Rope|50.00|100.00", "|Tax|10.00", "|Due|110.00"].iter().enumerate()
    {
        canvas.row(&LEFTS, 100.0 + 16.0 * index as f32, row);
    }
    assert!(canvas.markdown().ends_with("| | Tax | 10.00 |\n| | Due | 110.00 |"));
}

#[test]
fn a_grid_with_one_entry_is_a_table() {
    let mut canvas = Canvas::new();
    canvas.grid(&[45.0, 295.0, 395.0, 470.0], &[88.0, 104.0, 120.0]);
    canvas.row(&LEFTS, 100.0, "Seller|Order|Terms").row(&LEFTS, 116.0, "|PO-3|");
    assert_eq!(canvas.markdown(), "| Seller | Order | Terms |\n| --- | --- | --- |\n| | PO-3 | |");
}

#[test]
fn a_column_without_a_rule_has_its_own_head() {
    let mut canvas = Canvas::new();
    canvas.grid(&[45.0, 195.0, 395.0, 470.0], &[88.0, 104.0, 120.0, 136.0]);
    for (index, row) in
        ["Item|Price|Off|Sum", "Rope|4.55|10%|32.76", "Tar|3.20||64.00"].iter().enumerate()
    {
        canvas.row(&[50.0, 200.0, 300.0, 400.0], 100.0 + 16.0 * index as f32, row);
    }
    assert!(canvas.markdown().ends_with("| Rope | 4.55 | 10% | 32.76 |\n| Tar | 3.20 | | 64.00 |"));
}
