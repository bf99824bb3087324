//! Tables that run on to the next page.

use crate::canvas::*;
use satchel_layout::Page;

const LEFTS: [f32; 4] = [50.0, 200.0, 300.0, 400.0];
const FIRST: [&str; 5] = [
    "Details|Paid out|Paid in|Balance",
    "Rent|65.00||10.00",
    "Wages||36.00|46.00",
    "Fuel|12.00||34.00",
    "Fees||11.00|45.00",
];

fn page(rows: &[&str]) -> Page {
    let mut canvas = Canvas::new();
    for (index, row) in rows.iter().enumerate() {
        canvas.row(&LEFTS, 300.0 + 14.0 * index as f32, row);
    }
    canvas.page
}

fn rest(first: &[&str], second: &[&str]) -> String {
    markdown(vec![page(first), page(second)]).split_once("\n\n").unwrap().1.into()
}

#[test]
fn the_rest_keeps_the_columns_and_the_head() {
    let head = "| Details | Paid out | Paid in | Balance |\n| --- | --- | --- | --- |";
    for count in 1..5 {
        let expected = format!("{head}{}", "\n| Seeds | | 18.00 | 63.00 |".repeat(count));
        assert_eq!(rest(&FIRST, &vec!["Seeds||18.00|63.00"; count]), expected);
    }
    let mixed = rest(&FIRST, &["Seeds||18.00|63.00", "Tools|10.00||53.00", "Seeds||18.00|71.00"]);
    assert!(mixed.contains("| Tools | 10.00 | | 53.00 |"), "{mixed}");
}

#[test]
fn a_table_with_a_head_of_its_own_is_another() {
    let other = rest(&FIRST, &["Town||2020|2021", "Hull||1.5|2.5", "York||3.5|4.5"]);
    assert!(other.starts_with("| Town | 2020 | 2021 |"), "{other}");
}

#[test]
fn a_first_row_of_data_is_not_repeated_as_a_head() {
    let text =
        markdown(vec![page(&["Hull|7|1|2", "York|8|3|4", "Bath|9|5|6"]), page(&["Ely|6|7|8"; 3])]);
    assert_eq!((text.matches("Hull").count(), text.matches("| Ely |").count()), (1, 3));
}
