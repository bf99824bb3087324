use crate::{convert, convert_with, limited, utf16};
use satchel_io::flag;

/// The rows of the Markdown, without the line under the header.
fn rows(csv: &str) -> Vec<String> {
    let markdown = convert("a.csv", csv).markdown;
    let lines = markdown.lines().filter(|line| !line.is_empty() && !line.starts_with("| ---"));
    lines.map(|line| line.trim_matches(['|', ' ']).into()).collect()
}

#[test]
fn every_separator_and_line_end_gives_the_same_table() {
    let expected = "| id | note |\n| --- | --- |\n| 007 | a,b;c\\|\"d\"<br>e |\n| 1.10 | 1e5 |\n";
    for separator in [",", ";", "\t", "|"] {
        for end in ["\n", "\r\n", "\r"] {
            let csv = "id_note\n007_\"a,b;c|\"\"d\"\"\ne\"\n\n_\n1.10_1e5\n";
            let csv = csv.replace('_', separator).replace('\n', end);
            assert_eq!(convert("a.csv", &csv).markdown, expected, "{csv:?}");
            let stated = utf16(&format!("\u{feff}sep={separator}{end}{csv}"));
            assert_eq!(convert("a.csv", stated).markdown, expected, "{csv:?}");
        }
    }
}

#[test]
fn commas_inside_values_are_no_separators() {
    assert_eq!(rows("1,5;2,5\n3,5;4,5\n"), ["1,5 | 2,5", "3,5 | 4,5"]);
    assert_eq!(rows("price\n1,5\n2,5\n"), ["price", "1,5", "2,5"]);
    assert_eq!(rows("name\nAda\nBo, Jr.\nCy\n"), ["name", "Ada", "Bo, Jr.", "Cy"]);
    assert_eq!(rows("Doe, Ada;3\nRoe, Bo;4\n"), ["Doe, Ada | 3", "Roe, Bo | 4"]);
    assert_eq!(rows("1,a,x;y,b\n2,c,x;z,d\n"), ["1 | a | x;y | b", "2 | c | x;z | d"]);
}

#[test]
fn titles_stand_above_the_table() {
    let csv = "Sales,,\nAccount,12\n\na,b,c\n1,2,3\n4,5,6\n";
    let markdown = convert("a.csv", csv).markdown;
    assert!(markdown.starts_with("Sales\n\nAccount,12\n\n| a | b | c |\n| ---"), "{markdown}");
    assert!(convert("a.csv", ",a\n0,x\n1,y\n").markdown.starts_with("| | a |\n| ---"));
}

#[test]
fn ragged_rows_lose_no_cell() {
    let markdown = convert("a.csv", "a,b\n1\n1,2,3\n4,5\n").markdown;
    assert_eq!(
        markdown,
        "| a | b | |\n| --- | --- | --- |\n| 1 | | |\n| 1 | 2 | 3 |\n| 4 | 5 | |\n"
    );
    assert_eq!(rows("a,b,c\n1\n\n1,2,3,4,5\n"), ["a | b | c", "1", "1 | 2 | 3 | 4 | 5"]);
    let stacked = format!("a,b,c\n1,2,3\n\n{}", "1,2,3,4,5,6,7\n".repeat(3));
    assert_eq!(rows(&stacked)[..2], ["a | b | c", "1 | 2 | 3"]);
    let late = convert("a.csv", format!("a,b\n{}1,2,3\n", "\"1\n1\",2222222\r\n".repeat(40_000)));
    assert_eq!(late.markdown.matches("| 1<br>1 | 2222222 |\n").count(), 40_000);
    assert!(late.markdown.ends_with("\n\n| a | b | |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n"));
}

#[test]
fn stray_quotes_are_text() {
    let csv = "a,b\n5\" nail,\"Al\" Smith\n\"open,x\n1, \"y, z\"\n\"say \\\"hi\\\"\",\"C:\\\"\n";
    let expected =
        ["a | b", "5\" nail | \"Al\" Smith", "\"open | x", "1 | y, z", "say \"hi\" | C:\\\\"];
    assert_eq!(rows(csv), expected);
}

#[test]
fn a_file_that_ends_inside_quotes_is_flagged() {
    let converted = convert("a.csv", "a,b\n1,\"half a sen");
    assert!(converted.outcome.has(flag::TRUNCATED) && converted.markdown.contains("half a sen"));
}

#[test]
fn a_stray_quote_does_not_end_a_file_that_is_too_long_to_hold() {
    let csv = format!("a,b\n\"open,x\n{}", "1111111111,2222222222\n".repeat(60_000));
    let converted = convert_with("a.csv", csv.as_bytes(), limited("maxPieceBytes", 1000)).unwrap();
    assert!(converted.markdown == convert("a.csv", csv).markdown && converted.warns("quote"));
    assert_eq!(converted.markdown.lines().count(), 60_003);
}

#[test]
fn a_terminals_colour_codes_are_left_out() {
    assert_eq!(rows("a;b\n\x1b[1;32m\"x;y\"\x1b[0m;[1m\n"), ["a | b", "x;y | [1m"]);
}
