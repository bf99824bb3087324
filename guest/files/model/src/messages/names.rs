//! The names under which documents are sent.

use super::Item;
use satchel_io::names::split_extension;
use satchel_providers::Provider;
use std::collections::HashMap;

/// One name for each item. They are given oldest first, so a longer history keeps them.
pub(super) fn assign(
    provider: &Provider,
    others: &[Option<String>],
    items: &[Item],
) -> Vec<String> {
    if !provider.plain_names {
        return items.iter().map(with_extension).collect();
    }
    let mut counts: HashMap<_, _> =
        others.iter().flatten().map(|name| (name.to_ascii_lowercase(), 1)).collect();
    let mut claim = |item: &Item| {
        let mut name = bedrock_name(&item.name);
        while let Some(count) = counts.get_mut(&name.to_ascii_lowercase()) {
            *count += 1;
            name = format!("{name} ({count})");
        }
        counts.insert(name.to_ascii_lowercase(), 1);
        name
    };
    let is_document = |item: &Item| is_pdf(item) || item.packed.is_cited_text();
    items
        .iter()
        .map(|item| if is_document(item) { claim(item) } else { item.name.clone() })
        .collect()
}

fn is_pdf(item: &Item) -> bool {
    item.subject.as_ref().is_some_and(|subject| subject.is_pdf())
}

/// OpenAI goes by the extension.
fn with_extension(item: &Item) -> String {
    let name = item.name.clone();
    let lacks_it = is_pdf(item)
        && !item.packed.is_cited_text()
        && !split_extension(&name).1.eq_ignore_ascii_case(".pdf");
    if lacks_it { name + ".pdf" } else { name }
}

/// ASCII letters, digits, hyphens and single spaces.
fn bedrock_name(name: &str) -> String {
    let words = split_extension(name).0.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if name.is_empty() { "document".into() } else { name }
}
