//! Turns MathML into LaTeX, an element at a time.

use super::{append, environment, fenced, group, over, root, scripts, symbols, text, under};

/// Whether a MathML element holds characters, and not further elements.
pub fn is_mathml_token(name: &str) -> bool {
    matches!(name, "mi" | "mn" | "mo" | "mtext" | "ms")
}

/// A MathML element. `parts` are its children as LaTeX or, for a token, its characters. `fences`
/// are its attributes `open` and `close`.
pub fn mathml(name: &str, fences: [Option<&str>; 2], parts: &[String]) -> String {
    let row = || {
        let mut out = String::new();
        parts.iter().for_each(|part| append(&mut out, part));
        out
    };
    match (name, parts) {
        ("mi" | "mn" | "mo", _) => symbols(parts.concat().trim()),
        ("mtext" | "ms", _) => text(&parts.concat()),
        ("annotation" | "annotation-xml" | "mphantom", _) => String::new(),
        ("mspace", _) => " ".into(),
        ("mfrac", [above, below]) => format!("\\frac{{{above}}}{{{below}}}"),
        ("mroot", [base, degree]) => root(base, degree),
        ("msqrt", _) => root(&row(), ""),
        ("msub", [base, below]) => group(base) + &scripts(below, ""),
        ("msup", [base, above]) => group(base) + &scripts("", above),
        ("msubsup" | "munderover" | "mmultiscripts", [base, below, above]) => {
            group(base) + &scripts(below, above)
        }
        // Scripts that stand before their base follow `mprescripts`, which is empty.
        ("mmultiscripts", [base, after @ .., _, below, above]) => {
            let after = after.as_chunks().0.iter().map(|[below, above]| scripts(below, above));
            format!("{{}}{}{}{}", scripts(below, above), group(base), after.collect::<String>())
        }
        ("munder", [base, mark]) => under(base, mark),
        ("mover", [base, mark]) => over(base, mark),
        ("mfenced", _) => {
            fenced(fences[0].unwrap_or("("), &parts.join(", "), fences[1].unwrap_or(")"))
        }
        ("mtable", _) => environment("matrix", &parts.join(" \\\\ ")),
        ("mtr" | "mlabeledtr", _) => parts.join(" & "),
        _ => row(),
    }
}
