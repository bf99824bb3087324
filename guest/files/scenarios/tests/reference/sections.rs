//! The parts of the reference that come from declarations.

use crate::markdown::{amount, code, default, description, doc, name, table, values};
use satchel_io::{Chooser, Code, Declared, Group, Limits, Options, setting};
use satchel_providers::Provider;
use satchel_tools::{Definition, Effect};
use serde_json::Value;

pub fn options() -> String {
    let rows = Options::declared().into_iter().filter_map(|(option, chooser)| {
        let who = match chooser {
            Chooser::Client => "Anybody",
            Chooser::Host => "The host",
            Chooser::Pipeline => return None,
        };
        Some([name(&option), values(&option), default(&option), who.into(), doc(&option)])
    });
    table(["Option", "Values", "Default", "Set by", "What it does"], rows)
}

pub fn preprocessor_options() -> String {
    let options = Options::declared().into_iter();
    let own = options.filter(|(_, chooser)| *chooser == Chooser::Pipeline);
    choices("Option", &own.map(|(option, _)| option).collect::<Vec<_>>())
}

pub fn settings() -> String {
    groups(setting::declared(), |settings| choices("Setting", settings))
}

pub fn model_entries() -> String {
    let row = |entry: &Declared| [name(entry), values(entry), doc(entry)];
    table(["Entry", "Values", "Meaning"], Provider::declared().iter().map(row))
}

pub fn limits() -> String {
    let row = |limit: &Declared| [name(limit), amount(limit), doc(limit)];
    let header = ["Limit", "Default", "What it bounds"];
    groups(Limits::declared(), |limits| table(header, limits.iter().map(row)))
}

pub fn errors() -> String {
    let row = |(error, status): &(Declared, u16)| [name(error), status.to_string(), doc(error)];
    table(["Code", "HTTP status", "Cause"], Code::declared().iter().map(row))
}

pub fn meanings(kind: &str, items: &[Declared]) -> String {
    table([kind, "Meaning"], items.iter().map(|item| [name(item), doc(item)]))
}

pub fn tools() -> String {
    satchel_tools::definitions().iter().map(tool).collect::<Vec<_>>().join("\n\n")
}

fn tool(tool: &Definition) -> String {
    let effect = match tool.effect {
        Effect::Reads => "It changes nothing.",
        Effect::Adds => "It adds a file, and replaces none.",
        Effect::Replaces => "It adds a file, and can replace one.",
    };
    // One description shows the Markdown of a picture, which must not become a picture here.
    let told = description(tool.name, tool.description).replace("![", "!\\[");
    let schema = serde_json::from_str(&tool.input_schema).unwrap();
    let inputs = table(["Input", "Type", "Required", "Description"], inputs(&schema, ""));
    format!("### {}\n\n> {told}\n\n{effect}\n\n{inputs}", tool.name)
}

/// A row for each property of a JSON Schema, and for those of a list's items.
fn inputs(schema: &Value, prefix: &str) -> Vec<[String; 4]> {
    let mut rows = Vec::new();
    for (key, property) in schema["properties"].as_object().unwrap() {
        let path = format!("{prefix}{key}");
        let is_required = schema["required"].as_array().unwrap().iter().any(|name| name == key);
        rows.push([
            code(&path),
            property["type"].as_str().unwrap().into(),
            if is_required { "yes" } else { "" }.into(),
            description(&path, property["description"].as_str().unwrap()),
        ]);
        if let Some(items) = property.get("items") {
            rows.extend(inputs(items, &format!("{path}[].")));
        }
    }
    rows
}

fn choices(kind: &str, items: &[Declared]) -> String {
    let row = |item: &Declared| [name(item), values(item), default(item), doc(item)];
    table([kind, "Values", "Default", "What it does"], items.iter().map(row))
}

fn groups(groups: Vec<Group>, table_of: impl Fn(&[Declared]) -> String) -> String {
    let section = |Group { title, doc, items }: &Group| {
        format!("### {title}\n\n{}\n\n{}", description(title, doc), table_of(items))
    };
    groups.iter().map(section).collect::<Vec<_>>().join("\n\n")
}
