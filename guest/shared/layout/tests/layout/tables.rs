use crate::canvas::{Canvas, PLAIN};
use satchel_layout::{Direction, Rect, Role, Shape};

const LEFTS: [f32; 3] = [55.0, 205.0, 305.0];
const EDGES: [f32; 4] = [50.0, 200.0, 300.0, 400.0];

/// The Markdown without the line under a table's head.
fn rows(canvas: &mut Canvas) -> Vec<String> {
    canvas.markdown().lines().filter(|line| !line.contains("---")).map(String::from).collect()
}

#[test]
fn a_ruled_table_keeps_the_lines_of_a_cell_together() {
    let mut canvas = Canvas::new();
    canvas.grid(&EDGES, &[200.0, 220.0, 250.0, 270.0]).row(&LEFTS, 214.0, "Part|Maker|Note");
    canvas.row(&LEFTS, 232.0, "Front\nWheel|North\nWorks|New").row(&LEFTS, 264.0, "Bell||Old");
    assert_eq!(
        rows(&mut canvas),
        ["| Part | Maker | Note |", "| Front Wheel | North Works | New |", "| Bell | | Old |"]
    );
}

#[test]
fn a_spanning_cell_stands_in_its_first_slot() {
    let mut canvas = Canvas::new();
    canvas
        .grid(&[50.0, 200.0, 400.0], &[200.0, 240.0, 280.0, 300.0])
        .rule(300.0, 220.0, 300.0, 300.0);
    canvas.rule(200.0, 220.0, 400.0, 220.0).rule(200.0, 260.0, 400.0, 260.0);
    canvas.text(55.0, 224.0, "Town").text(310.0, 214.0, "Rain").row(&LEFTS, 234.0, "|May|June");
    canvas.row(&LEFTS, 254.0, "|1|2").text(55.0, 266.0, "Hull").row(&LEFTS, 274.0, "|3|4");
    canvas.row(&LEFTS, 294.0, "York|5|6");
    assert_eq!(
        rows(&mut canvas),
        [
            "| Town | Rain | |",
            "| | May | June |",
            "| Hull | 1 | 2 |",
            "| | 3 | 4 |",
            "| York | 5 | 6 |"
        ]
    );
}

#[test]
fn rows_of_figures_need_no_rules_between_them() {
    let mut canvas = Canvas::new();
    canvas.grid(&EDGES, &[200.0, 220.0, 250.0, 270.0]).row(&LEFTS, 214.0, "Town|May|June");
    canvas.row(&LEFTS, 232.0, "Hull\nYork|1\n3|2\n4").row(&LEFTS, 264.0, "All|4|6");
    assert_eq!(rows(&mut canvas)[1..], ["| Hull | 1 | 2 |", "| York | 3 | 4 |", "| All | 4 | 6 |"]);
}

#[test]
fn a_table_with_level_rules_only_has_its_heads_stacked() {
    let mut canvas = Canvas::new();
    for y in [200.0, 244.0, 280.0] {
        canvas.rule(50.0, y, 400.0, y);
    }
    canvas.text(260.0, 211.0, "Rain").rule(200.0, 215.0, 400.0, 215.0);
    canvas.row(&LEFTS, 226.0, "\nTown|Early\nMay|Late\nJune");
    canvas.row(&LEFTS, 258.0, "Hull|1|2").row(&LEFTS, 272.0, "York|3|4");
    assert_eq!(
        rows(&mut canvas),
        [
            "| Town | Rain | |",
            "| | Early May | Late June |",
            "| Hull | 1 | 2 |",
            "| York | 3 | 4 |"
        ]
    );
}

#[test]
fn an_unruled_table_has_wrapped_and_empty_cells_and_leaves_the_text_around_it() {
    let mut canvas = Canvas::new();
    canvas.text(55.0, 180.0, "These are the goods that were sent to you in the month of May.");
    canvas.row(&LEFTS, 200.0, "Item|Count|Price").row(
        &LEFTS,
        216.0,
        "Rope of hemp, sold\nby the yard|2|$     9.50",
    );
    canvas.row(&LEFTS, 244.0, "Carriage||$     4.00").row(&LEFTS, 260.0, "Nails|40|$     1.20");
    canvas.text(55.0, 280.0, "Please pay for them within thirty days of the date of this note.");
    assert_eq!(
        rows(&mut canvas)[2..7],
        [
            "| Item | Count | Price |",
            "| Rope of hemp, sold by the yard | 2 | $ 9.50 |",
            "| Carriage | | $ 4.00 |",
            "| Nails | 40 | $ 1.20 |",
            ""
        ]
    );
}

#[test]
fn shaded_cells_need_no_rules() {
    let mut canvas = Canvas::new();
    for (top, grey) in [(200.0, 90), (230.0, 200)] {
        let cell = |pair: &[f32]| Shape::Fill(Rect::new(pair[0], top, pair[1], top + 30.0), grey);
        canvas.page.shapes.extend(EDGES[..3].windows(2).map(cell));
    }
    canvas.row(&LEFTS, 212.0, "Long\nName|Kind").row(&LEFTS, 242.0, "Red\nKite|Bird");
    assert_eq!(rows(&mut canvas), ["| Long Name | Kind |", "| Red Kite | Bird |"]);
}

#[test]
fn turned_heads_stay_in_their_cells() {
    let mut canvas = Canvas::new();
    canvas
        .grid(&EDGES, &[170.0, 220.0, 240.0])
        .row(&LEFTS, 234.0, "Kingston upon Hull|1|2")
        .text(55.0, 214.0, "Town");
    canvas.pen.direction = Direction::Up;
    canvas.row(&[220.0, 320.0], 215.0, "May|June");
    assert_eq!(rows(&mut canvas), ["| Town | May | June |", "| Kingston upon Hull | 1 | 2 |"]);
}

#[test]
fn tags_make_a_table_of_what_alignment_alone_would_not() {
    let mut canvas = Canvas::new();
    let table = canvas.tag(Role::Table, None, 0);
    for (rank, cells) in (0..).zip([["Name", "Kind"], ["Red\nKite", "Bird"]]) {
        let row = canvas.tag(Role::Row, table, rank);
        for (column, cell) in (0..).zip(cells) {
            canvas.tag(Role::Cell, row, column);
            canvas.text(LEFTS[column as usize], 200.0 + 12.0 * rank as f32, cell);
        }
    }
    assert_eq!(rows(&mut canvas), ["| Name | Kind |", "| Red Kite | Bird |"]);
}

#[test]
fn the_labels_of_a_chart_are_no_table() {
    let mut canvas = Canvas::new();
    canvas.font(8.0, PLAIN).grid(&EDGES, &[200.0, 220.0, 240.0]);
    canvas.row(&LEFTS, 214.0, "10|20|30").row(&LEFTS, 234.0, "40|50|60");
    canvas.page.shapes.push(Shape::Drawing(Rect::new(90.0, 205.0, 290.0, 235.0)));
    assert!(!canvas.markdown().contains('|'));
}

#[test]
fn labels_with_their_values_get_no_head() {
    let mut canvas = Canvas::new();
    canvas.row(&LEFTS, 200.0, "Name:\nTown:\nDate:|Harbour Works\nHull\n12/20/2024");
    assert_eq!(
        rows(&mut canvas),
        ["| | |", "| Name: | Harbour Works |", "| Town: | Hull |", "| Date: | 12/20/2024 |"]
    );
}

#[test]
fn a_typed_rule_closes_the_head() {
    let text = "Town      May    June\n---------------------\nHull      1.5     2.5\nYork      3.5     4.5";
    assert_eq!(
        rows(Canvas::new().text(50.0, 300.0, text)),
        ["| Town | May | June |", "| Hull | 1.5 | 2.5 |", "| York | 3.5 | 4.5 |"]
    );
}

#[test]
fn wide_spaces_in_justified_cells_make_no_column() {
    let mut canvas = Canvas::new();
    for (y, term) in [(200.0, "path"), (230.0, "mode"), (260.0, "size")] {
        canvas.text(55.0, y, term).text(
            105.0,
            y,
            "The first part.    Then the\nsecond part of it runs on below",
        );
    }
    assert_eq!(
        rows(&mut canvas).last().unwrap(),
        "| size | The first part. Then the second part of it runs on below |"
    );
}

#[test]
fn a_currency_sign_belongs_to_its_figure() {
    let mut canvas = Canvas::new();
    let lefts = [50.0, 200.0, 230.0, 266.0, 300.0];
    for (index, row) in [
        "Item||Spring||Autumn",
        "Sales|$|14,210|$|12,904",
        "Costs||(9,48)||(8,77)",
        "Net|$|10,506|$|14,141",
    ]
    .iter()
    .enumerate()
    {
        canvas.row(&lefts, 100.0 + 14.0 * index as f32, row);
    }
    let expected = "| Item | Spring | Autumn |\n| --- | --- | --- |\n| Sales | $ 14,210 | $ 12,904 |\n\
        | Costs | (9,48) | (8,77) |\n| Net | $ 10,506 | $ 14,141 |";
    assert_eq!(canvas.markdown(), expected);
}

#[test]
fn a_total_right_under_the_rules_is_a_row() {
    let mut canvas = Canvas::new();
    canvas.grid(&[45.0, 145.0, 245.0, 345.0], &[88.0, 103.0, 117.0, 131.0]);
    for (index, row) in
        ["Town|Rain|Sun", "Hull|1.5|2.5", "York|3.5|4.5", "Sum|5.0|7.0"].iter().enumerate()
    {
        canvas.row(&[50.0, 150.0, 250.0], 100.0 + 14.0 * index as f32, row);
    }
    assert!(canvas.markdown().ends_with("| York | 3.5 | 4.5 |\n| Sum | 5.0 | 7.0 |"));
}
