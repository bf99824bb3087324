//! Formulas as Excel shows them, from the forms in which files keep them.

mod codes;
mod functions;
mod tokens;

pub use tokens::{Names, SharedTokens, Tokens, Width};

use satchel_document::Position;
use satchel_tables::formula::{COLUMNS, Line, ROWS, Reference, rewrite};

/// Stands for one that a file keeps in a form that is not read.
pub const UNREAD: &str = "=(a formula that cannot be shown)";

/// A formula without the prefixes that files put before newer functions.
pub fn as_shown(formula: &str) -> String {
    const MARKS: [&str; 4] = ["_xlfn.", "_xlws.", "_xlpm.", "COM.MICROSOFT."];
    if !MARKS.iter().any(|mark| formula.contains(mark)) {
        return formula.into();
    }
    rewrite(formula, |_, rest| {
        MARKS.iter().find(|it| rest.starts_with(**it)).map(|it| (String::new(), it.len()))
    })
}

/// Translates OpenDocument's form, such as `of:=SUM([.A1:.A3];[$Other.B1])`.
pub fn from_open_document(formula: &str) -> String {
    let formula = &formula[formula.find('=').unwrap_or(0)..];
    let side = |side: &str| match side.rsplit_once('.') {
        Some(("", cell)) => cell.to_owned(),
        Some((sheet, cell)) => format!("{}!{cell}", sheet.trim_start_matches('$')),
        None => side.into(),
    };
    as_shown(&rewrite(formula, |_, rest| match rest.as_bytes()[0] {
        b';' => Some((",".into(), 1)),
        b'[' => {
            // One that never closes takes the rest, so that it is not looked for again.
            let end = rest.find(']').unwrap_or(rest.len());
            let sides: Vec<_> = rest[1..end].split(':').map(side).collect();
            Some((sides.join(":"), rest.len().min(end + 1)))
        }
        _ => None,
    }))
}

/// Translates the R1C1 form, such as `=SUM(R[-3]C:R[-1]C)`, for the cell `at`.
pub fn from_rows_and_columns(formula: &str, at: Position) -> String {
    let is_word = |c: char| c.is_alphanumeric() || "_.(".contains(c);
    rewrite(formula, |before, start| {
        let mut rest = Some(start).filter(|_| !before.ends_with(|c| c != '(' && is_word(c)))?;
        let row = take_line(&mut rest, 'R', at.row, ROWS);
        let column = take_line(&mut rest, 'C', at.column, COLUMNS);
        let reference = Reference { row, column };
        let is_alone = !(before.ends_with(':') || rest.starts_with(':'));
        let text = match (row, column) {
            _ if rest.starts_with(is_word) => return None,
            (None, None) => return None,
            (None, _) | (_, None) if is_alone => format!("{reference}:{reference}"),
            _ => reference.to_string(),
        };
        Some((text, start.len() - rest.len()))
    })
}

/// Takes a row or a column off `text`: `R5` is fixed, `R[-3]` counts from `own`, and `R` is `own`.
fn take_line(text: &mut &str, letter: char, own: u32, count: u32) -> Option<Line> {
    let rest = text.strip_prefix(letter)?;
    let number_end = |text: &str| text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    let (line, rest) = match rest.strip_prefix('[') {
        Some(inner) => {
            let sign = usize::from(inner.starts_with('-'));
            let (step, rest) = inner.split_at(sign + number_end(&inner[sign..]));
            let index = own.wrapping_add_signed(step.parse().ok()?) % count;
            (Line { index, is_fixed: false }, rest.strip_prefix(']')?)
        }
        None => match rest.split_at(number_end(rest)) {
            ("", rest) => (Line { index: own, is_fixed: false }, rest),
            (digits, rest) => {
                (Line { index: digits.parse::<u32>().ok()?.checked_sub(1)?, is_fixed: true }, rest)
            }
        },
    };
    *text = rest;
    Some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_notations_become_excels() {
        assert_eq!(
            from_open_document(
                r#"of:=IF([.$A$1]="a;[b]";SUM([$'Q 1'.B2:.B9]);COM.MICROSOFT.CONCAT([.C1]))"#
            ),
            r#"=IF($A$1="a;[b]",SUM('Q 1'!B2:B9),CONCAT(C1))"#
        );
        let at = Position::parse("D7").unwrap();
        assert_eq!(
            from_rows_and_columns(
                r#"=ROUND(SUM(R[-5]C:R[-1]C)*R1C2,2)&"RC"&COUNT(Rates!C[-1])+RC[1]"#,
                at
            ),
            r#"=ROUND(SUM(D2:D6)*$B$1,2)&"RC"&COUNT(Rates!C:C)+E7"#
        );
    }
}
