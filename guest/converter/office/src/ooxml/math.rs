//! Office equations (OMML) as LaTeX.

use crate::container::Xml;
use crate::flow::Flow;
use satchel_document::latex::{self, group};
use satchel_io::{Result, Revisions};

/// The LaTeX of the current `oMath` element, or of an argument inside one.
pub fn latex(xml: &mut Xml, flow: &mut Flow) -> Result<String> {
    flow.hold(0)?;
    let (parent, mut out) = (xml.depth(), String::new());
    while xml.child(parent)? {
        let piece = match xml.name() {
            "r" => run(xml)?,
            // LaTeX has no marks for changes, so an equation is as accepted unless they are
            // rejected.
            name if is_rejected(name, flow) => continue,
            "Fallback" => continue,
            name if name.ends_with("Pr") => continue,
            "ins" | "del" | "moveTo" | "moveFrom" | "sdt" | "sdtContent" | "AlternateContent"
            | "Choice" => latex(xml, flow)?,
            _ => Structure::read(xml, flow)?.latex(),
        };
        flow.hold(piece.len())?;
        latex::append(&mut out, &piece);
    }
    Ok(out.trim().into())
}

fn is_rejected(name: &str, flow: &Flow) -> bool {
    match flow.draft.options.revisions {
        Revisions::Reject => matches!(name, "ins" | "moveTo"),
        _ => matches!(name, "del" | "moveFrom"),
    }
}

fn run(xml: &mut Xml) -> Result<String> {
    let (run, mut text, mut font) = (xml.depth(), String::new(), None);
    while xml.descendant(run)? {
        match (xml.name(), &*xml.attribute("val").unwrap_or_default()) {
            ("nor", "" | "1" | "on" | "true") => font = Some("\\text"),
            ("scr", "double-struck") => font = Some("\\mathbb"),
            ("scr", "script") => font = Some("\\mathcal"),
            ("scr", "fraktur") => font = Some("\\mathfrak"),
            ("t", _) => xml.text_into(&mut text)?,
            _ => {}
        }
    }
    Ok(match font {
        Some("\\text") => latex::text(&text),
        Some(font) => format!("{font}{{{}}}", latex::symbols(&text)),
        None => latex::symbols(&text),
    })
}

/// A fraction, a root or the like: its properties and its arguments, each by name.
struct Structure {
    kind: String,
    properties: Vec<(String, String)>,
    arguments: Vec<(String, String)>,
}

impl Structure {
    fn read(xml: &mut Xml, flow: &mut Flow) -> Result<Self> {
        let (element, kind) = (xml.depth(), xml.name().into());
        let mut structure = Self { kind, properties: Vec::new(), arguments: Vec::new() };
        while xml.child(element)? {
            let (name, child) = (xml.name().to_owned(), xml.depth());
            flow.hold(name.len())?;
            if name.ends_with("Pr") {
                while xml.child(child)? {
                    let (name, value) = (xml.name().to_owned(), xml.string("val"));
                    flow.hold(name.len() + value.len())?;
                    structure.properties.push((name, value));
                }
            } else if name == "mr" {
                structure.arguments.push((name, Self::read(xml, flow)?.join("e", " & ")));
            } else {
                structure.arguments.push((name, latex(xml, flow)?));
            }
        }
        Ok(structure)
    }

    fn latex(&self) -> String {
        let argument = |name| self.join(name, "");
        let (base, sub, sup) = (argument("e"), argument("sub"), argument("sup"));
        let is_on_top = self.property("pos") == Some("top");
        match self.kind.as_str() {
            "f" => self.fraction(&argument("num"), &argument("den")),
            "rad" => latex::root(&base, &argument("deg")),
            "sSub" | "sSup" | "sSubSup" => group(&base) + &latex::scripts(&sub, &sup),
            "sPre" => format!("{{}}{}{base}", latex::scripts(&sub, &sup)),
            "nary" => {
                let operator = latex::symbols(self.property("chr").unwrap_or("∫"));
                format!("{operator}{} {base}", latex::scripts(&sub, &sup))
            }
            "d" => self.delimited(),
            "func" => format!("{} {base}", argument("fName")),
            "limLow" => latex::under(&base, &argument("lim")),
            "limUpp" => latex::over(&base, &argument("lim")),
            "acc" => latex::over(&base, self.property("chr").unwrap_or("^")),
            "bar" if is_on_top => format!("\\overline{{{base}}}"),
            "bar" => format!("\\underline{{{base}}}"),
            "groupChr" if is_on_top => latex::over(&base, self.property("chr").unwrap_or("⏞")),
            "groupChr" => latex::under(&base, self.property("chr").unwrap_or("⏟")),
            "borderBox" => format!("\\boxed{{{base}}}"),
            "m" => latex::environment("matrix", &self.join("mr", " \\\\ ")),
            "eqArr" => latex::environment("aligned", &self.join("e", " \\\\ ").replace("\\&", "&")),
            _ => base,
        }
    }

    fn fraction(&self, above: &str, below: &str) -> String {
        match self.property("type") {
            Some("lin" | "skw") => format!("{}/{}", group(above), group(below)),
            Some("noBar") => format!("{{{above} \\atop {below}}}"),
            _ => format!("\\frac{{{above}}}{{{below}}}"),
        }
    }

    fn delimited(&self) -> String {
        let sign = |name, usual| self.property(name).unwrap_or(usual);
        let separator: String = sign("sepChr", "|").chars().take(1).collect();
        let inside = self.join("e", &format!(" {} ", latex::symbols(&separator)));
        latex::fenced(sign("begChr", "("), &inside, sign("endChr", ")"))
    }

    fn property(&self, wanted: &str) -> Option<&str> {
        self.properties.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str())
    }

    fn join(&self, wanted: &str, separator: &str) -> String {
        let named = self.arguments.iter().filter(|(name, _)| name == wanted);
        named.map(|(_, latex)| latex.as_str()).collect::<Vec<_>>().join(separator)
    }
}
