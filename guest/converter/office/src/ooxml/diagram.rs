//! SmartArt, as a nested list.

use super::drawing_text::plain_text;
use crate::container::Xml;
use crate::flow::Flow;
use satchel_document::{Marker, Role};
use satchel_io::Result;
use std::collections::{HashMap, HashSet};

pub fn write(xml: &mut Xml, flow: &mut Flow) -> Result<()> {
    let mut order = Vec::new();
    let mut texts = HashMap::new();
    let mut children: HashMap<String, Vec<(u32, String)>> = HashMap::new();
    while xml.descendant(1)? {
        match xml.name() {
            "pt" if !xml.has("type", "pres") => {
                let (id, text) = (xml.string("modelId"), plain_text(xml)?);
                flow.hold(2 * id.len() + text.len())?;
                order.push(id.clone());
                texts.insert(id, text);
            }
            "cxn" if xml.attribute("type").is_none_or(|kind| kind == "parOf") => {
                let (parent, child) = (xml.string("srcId"), xml.string("destId"));
                flow.hold(parent.len() + child.len())?;
                children
                    .entry(parent)
                    .or_default()
                    .push((xml.number("srcOrd").unwrap_or(0), child));
            }
            _ => {}
        }
    }
    children.values_mut().for_each(|siblings| siblings.sort());
    let nested: HashSet<_> = children.values().flatten().map(|(_, id)| id).collect();
    let roots = order.iter().filter(|id| !nested.contains(id));
    let mut pending: Vec<_> = roots.rev().map(|id| (0u8, id)).collect();
    while let Some((depth, id)) = pending.pop() {
        // Each point is taken once, which ends a cycle.
        let Some(text) = texts.remove(id) else { continue };
        flow.paragraph(Role::Item { depth, marker: Marker::Bullet }, &text.as_str().into())?;
        let below = children.get(id).into_iter().flatten().rev();
        pending.extend(below.map(|(_, child)| (depth.saturating_add(1), child)));
    }
    Ok(())
}
