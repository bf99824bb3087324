//! MathML formulas as LaTeX.

use crate::container::Xml;
use crate::flow::Flow;
use crate::latex::{self, group, scripts};
use satchel_io::Result;

/// The LaTeX of the current element.
pub fn latex(xml: &mut Xml, flow: &mut Flow) -> Result<String> {
    flow.hold(0)?;
    let (element, name) = (xml.depth(), xml.name().to_owned());
    let sign = |name, usual: &str| xml.attribute(name).map_or(usual.into(), String::from);
    let (open, close) = (sign("open", "("), sign("close", ")"));
    match name.as_str() {
        "mi" | "mn" | "mo" => return Ok(latex::symbols(xml.text()?.trim())),
        "mtext" | "ms" => return Ok(latex::text(&xml.text()?)),
        "annotation" | "annotation-xml" | "mphantom" => return Ok(String::new()),
        _ => {}
    }
    let mut parts = Vec::new();
    while xml.child(element)? {
        let part = latex(xml, flow)?;
        flow.hold(part.len())?;
        parts.push(part);
    }
    Ok(match (name.as_str(), &parts[..]) {
        ("mfrac", [above, below]) => format!("\\frac{{{above}}}{{{below}}}"),
        ("mroot", [base, degree]) => latex::root(base, degree),
        ("msqrt", _) => latex::root(&row(&parts), ""),
        ("msub", [base, below]) => group(base) + &scripts(below, ""),
        ("msup", [base, above]) => group(base) + &scripts("", above),
        ("msubsup" | "munderover", [base, below, above]) => group(base) + &scripts(below, above),
        ("munder", [base, mark]) => latex::under(base, mark),
        ("mover", [base, mark]) => latex::over(base, mark),
        ("mfenced", _) => latex::fenced(&open, &parts.join(", "), &close),
        ("mtable", _) => latex::environment("matrix", &parts.join(" \\\\ ")),
        ("mtr", _) => parts.join(" & "),
        _ => row(&parts),
    })
}

fn row(parts: &[String]) -> String {
    let mut out = String::new();
    parts.iter().for_each(|part| latex::append(&mut out, part));
    out
}
