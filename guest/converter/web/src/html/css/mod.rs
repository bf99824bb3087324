//! The page's own style sheets, as they hold on a wide screen. In doubt, text is shown.
//!
//! `simplecss` skips the rules under `@media`, where pages show again what they hid for phones.

mod declaration;
mod property;
mod selector;

pub use declaration::{numeral, paint};
pub use property::{Declared, Display, Property};
pub use selector::Identity;

use satchel_io::{Budget, Result};
use selector::Selector;
use std::collections::HashMap;
use std::rc::Rc;

const SCREEN_PIXELS: f32 = 1280.0;
/// A page with more than this of style sheets, or of rules that matter, is read without any.
pub const MAX_SHEET_BYTES: usize = 2 << 20;
const MAX_RULES: usize = 20_000;
const MAX_SELECTOR_BYTES: usize = 300;
const MAX_PROPERTIES: usize = 64;
const MAX_NESTING: usize = 8;

struct Rule {
    selector: Selector,
    /// Its specificity, then its place in the page.
    rank: (usize, usize),
    properties: Rc<[(Property, bool)]>,
}

#[derive(Default)]
pub struct Sheets {
    /// By the key of their selectors.
    rules: HashMap<Box<[u8]>, Vec<Rule>>,
    count: usize,
    bytes: usize,
    /// Whether the page has rules that are not known, by which any class may mean anything.
    pub has_unknown_rules: bool,
    /// Whether a script may show what the rules fold away.
    pub has_script: bool,
}

impl Sheets {
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn add(&mut self, sheet: &str, budget: &Budget) -> Result<()> {
        budget.spend(4 * sheet.len() as u64)?;
        self.bytes = self.bytes.saturating_add(sheet.len());
        if self.bytes <= MAX_SHEET_BYTES {
            let mut pieces = sheet.split("/*");
            let first = pieces.next().into_iter();
            let plain: String =
                first.chain(pieces.filter_map(|it| Some(it.split_once("*/")?.1))).collect();
            self.add_rules(&plain.replace("<!--", "").replace("-->", ""), 0);
        }
        if self.bytes > MAX_SHEET_BYTES || self.count > MAX_RULES {
            (self.rules, self.has_unknown_rules) = (HashMap::new(), true);
        }
        Ok(())
    }

    /// Lays the rules for an element, and then its `style`, over what its attributes declare.
    /// `elements` are that one, and those around it from the inside out.
    pub fn apply<'a>(
        &self,
        elements: impl Iterator<Item = &'a Identity> + Clone,
        style: Option<&str>,
        declared: &mut Declared,
        budget: &Budget,
    ) -> Result<()> {
        let mut properties = Vec::new();
        for rule in self.matching(elements, budget)? {
            properties.extend_from_slice(&rule.properties);
        }
        if let Some(style) = style {
            budget.spend(style.len() as u64)?;
            declaration::read(style, &mut |property, is_important| {
                properties.push((property, is_important))
            });
        }
        properties.sort_by_key(|(_, is_important)| *is_important);
        properties.into_iter().for_each(|(property, _)| declared.set(property));
        Ok(())
    }

    fn matching<'a>(
        &self,
        elements: impl Iterator<Item = &'a Identity> + Clone,
        budget: &Budget,
    ) -> Result<Vec<&Rule>> {
        let mut found: Vec<&Rule> = Vec::new();
        let Some(own) = elements.clone().next().filter(|_| !self.is_empty()) else {
            return Ok(found);
        };
        let names =
            own.classes.split_ascii_whitespace().chain([&*own.id]).filter(|it| !it.is_empty());
        let looked_at = std::cell::Cell::new(0);
        let counted = elements
            .inspect(|it| looked_at.set(looked_at.get() + 2 + it.classes.len() as u64 / 16));
        for key in names.map(str::as_bytes).chain([&own.name[..], b""]) {
            for rule in self.rules.get(key).into_iter().flatten() {
                found.extend(rule.selector.matches(counted.clone()).then_some(rule));
                budget.spend(looked_at.take())?;
            }
            budget.spend(found.len() as u64)?;
            found.sort_by_key(|rule| (rule.selector.is_uncertain, rule.rank));
            found.dedup_by_key(|rule| rule.rank);
        }
        Ok(found)
    }

    fn add_rules(&mut self, mut rest: &str, depth: usize) {
        while let Some(at) = rest.find(['{', ';']) {
            let (head, block) = (rest[..at].trim(), &rest[at..]);
            rest = if block.starts_with('{') { after_block(block) } else { &block[1..] };
            let body = block[1..block.len() - rest.len()].strip_suffix('}').unwrap_or_default();
            match head
                .strip_prefix('@')
                .map(|it| it.split_at(it.find([' ', '(', '"']).unwrap_or(it.len())))
            {
                Some(("media", query)) if !is_for_screen(query) => {}
                Some(("media" | "supports" | "layer", _)) if depth < MAX_NESTING => {
                    self.add_rules(body, depth + 1)
                }
                Some(("import" | "container" | "scope", _)) => self.has_unknown_rules = true,
                Some(_) => {}
                None if body.contains('{') => self.has_unknown_rules = true,
                None => self.add_rule(head, body),
            }
        }
    }

    /// Adds a rule for each selector. One that may or may not match keeps only the properties that
    /// can show text, and none that hide it.
    fn add_rule(&mut self, selectors: &str, declarations: &str) {
        let mut properties = Vec::new();
        declaration::read(declarations, &mut |property, is_important| {
            let may_be_undone = self.has_script && property.folds_away();
            if properties.len() < MAX_PROPERTIES && !may_be_undone {
                properties.push((property, is_important));
            }
        });
        let weakened = |keep: fn(&Property) -> bool| -> Rc<[_]> {
            properties
                .iter()
                .filter_map(|(it, is_important)| {
                    Some((it.if_uncertain().filter(keep)?, *is_important))
                })
                .collect()
        };
        // What is put before an element may be the dark band behind its text.
        let of_pseudo = weakened(|it| matches!(it, Property::Picture));
        let if_uncertain = weakened(|_| true);
        let sure: Rc<[_]> = properties.into();
        let mut depth = 0i32;
        let is_outer_comma = |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            c == ',' && depth == 0
        };
        for text in selectors.split(is_outer_comma).filter(|_| !sure.is_empty()) {
            if text.len() > MAX_SELECTOR_BYTES || self.count > MAX_RULES {
                self.has_unknown_rules = true;
                continue;
            }
            let selector = Selector::parse(text);
            let properties = match (selector.is_pseudo, selector.is_uncertain) {
                (true, _) if selector.key().is_empty() => continue,
                (true, _) => &of_pseudo,
                (_, true) => &if_uncertain,
                _ => &sure,
            };
            if !properties.is_empty() {
                self.count += 1;
                let (rank, properties) =
                    ((selector.specificity(), self.count), Rc::clone(properties));
                let key = selector.key().as_bytes().into();
                self.rules.entry(key).or_default().push(Rule { selector, rank, properties });
            }
        }
    }
}

/// Whether a list of media queries holds on a wide screen in its usual settings.
pub fn is_for_screen(queries: &str) -> bool {
    let holds = |condition: &str| {
        let condition = condition.trim_matches(['(', ')', ' ', '\n']);
        let Some(at) = condition.find([':', '<', '>']) else {
            return matches!(condition.trim_start_matches("only "), "" | "all" | "screen");
        };
        let value = condition[at + 1..].trim_start_matches('=').trim();
        let length = declaration::pixels(value).unwrap_or(0.0);
        match (condition[..at].trim(), &condition[at..=at]) {
            ("min-width" | "min-device-width", _) | ("width", ">") => length <= SCREEN_PIXELS,
            ("max-width" | "max-device-width", _) | ("width", "<") => length >= SCREEN_PIXELS,
            _ => matches!(value, "landscape" | "light" | "no-preference" | "hover"),
        }
    };
    queries.to_ascii_lowercase().split(',').any(|query| {
        let positive = query.trim().strip_prefix("not ");
        positive.unwrap_or(query).split("and ").all(holds) != positive.is_some()
    })
}

/// What follows the bracket that closes the one with which `text` starts.
fn after_block(text: &str) -> &str {
    let (open, mut depth) = (text.as_bytes()[0], 0usize);
    // In ASCII, `]` and `}` are two after their opening brackets.
    let close = if open == b'(' { b')' } else { open + 2 };
    let end = text.bytes().position(|byte| {
        depth = depth + usize::from(byte == open) - usize::from(byte == close);
        depth == 0
    });
    end.map_or("", |end| &text[end + 1..])
}
