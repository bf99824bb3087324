//! MathML formulas as LaTeX.

use crate::container::Xml;
use crate::flow::Flow;
use satchel_document::latex;
use satchel_io::Result;

/// The LaTeX of the current element.
pub fn latex(xml: &mut Xml, flow: &mut Flow) -> Result<String> {
    flow.hold(0)?;
    let (element, name) = (xml.depth(), xml.name().to_owned());
    let fences = ["open", "close"].map(|side| xml.attribute(side).map(String::from));
    let mut parts = Vec::new();
    if latex::is_mathml_token(&name) {
        parts.push(xml.text()?);
    }
    while xml.child(element)? {
        let part = latex(xml, flow)?;
        flow.hold(part.len())?;
        parts.push(part);
    }
    Ok(latex::mathml(&name, fences.each_ref().map(Option::as_deref), &parts))
}
