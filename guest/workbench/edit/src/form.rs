//! Fills the forms of one file after another, and keeps a list of their fields.

use crate::appearance::Appearances;
use crate::field::{self, Field, Filling, Kind};
use crate::objects::{self, array, dictionary, get, set, text};
use lopdf::{Document, Object, ObjectId, text_string};
use satchel_io::{Error, Result};
use satchel_typeset::Fonts;
use serde_json::{Map, Value};
use std::collections::{HashMap, HashSet};

/// An error names no more of the fields that do not exist.
const MAX_UNKNOWN_NAMES: usize = 10;

#[derive(Default)]
pub struct Form {
    /// The values whose fields have not been found yet.
    wanted: Map<String, Value>,
    /// A line for each field, with its page's index.
    lines: Vec<(usize, String)>,
    /// Of the files so far: the names of their topmost fields, and the short ones that were listed.
    names: HashSet<String>,
    has_signature: bool,
}

impl Form {
    pub fn new(values: &str) -> Result<Self> {
        let malformed =
            |_| Error::invalid_argument("\"fields\" must be an object of names and values.");
        Ok(Self { wanted: serde_json::from_str(values).map_err(malformed)?, ..Self::default() })
    }

    pub fn fill(
        &mut self,
        document: &mut Document,
        pages: &[(usize, ObjectId)],
        fonts: &mut Fonts,
    ) -> Result<()> {
        let form = dictionary(document, &objects::catalog(document), "AcroForm");
        let fields = self.read_fields(document, &form);
        let short_names = self.short_names(&fields);
        let places = places_of_widgets(document, pages);
        // The viewer was to draw the values, which not every one does.
        let is_stale = get(document, &form, "NeedAppearances").as_bool().unwrap_or(false);
        let mut appearances = Appearances::default();
        for (field, short_name) in fields.iter().zip(&short_names) {
            let (place, corner) = places.get(&field.widgets[0]).cloned().unwrap_or_default();
            self.lines
                .push((place, format!("\n- {short_name:?}{corner}{}", field.describe(document))));
            let lacks_appearance =
                |id: &ObjectId| document.get_dictionary(*id).is_ok_and(|it| !it.has(b"AP"));
            self.has_signature |=
                field.kind == Kind::Signature && !field.widgets.iter().all(lacks_appearance);
            let is_undrawn = field.kind != Kind::Signature
                && (is_stale || field.widgets.iter().any(lacks_appearance));
            match self.take_value(field, short_name, &fields) {
                Some(value) => {
                    let filling = field.accept(document, &value)?;
                    store(document, field, &filling);
                    appearances.draw(document, field, &filling, fonts)?;
                }
                // What no font here can show is left to the viewer, as it was.
                None if is_undrawn => {
                    _ = appearances.draw(document, field, &field.current(document), fonts)
                }
                None => {}
            }
        }
        for entries in document.objects.values_mut().filter_map(|it| it.as_dict_mut().ok()) {
            entries.remove(satchel_io::LABEL_KEY.as_bytes());
        }
        appearances.attach(document)
    }

    /// The value that was given for a field: by its full name, by its short name, or by its label if
    /// no other of `all` has that.
    fn take_value(&mut self, field: &Field, short_name: &str, all: &[Field]) -> Option<Value> {
        let by_name = self.wanted.remove(&field.name).or_else(|| self.wanted.remove(short_name));
        if by_name.is_some() || field.label.is_empty() || !self.wanted.contains_key(&field.label) {
            return by_name;
        }
        let has_own_label = all.iter().filter(|it| it.label == field.label).count() == 1;
        if has_own_label { self.wanted.remove(&field.label) } else { None }
    }

    /// Fields of one name have one value, so those of a later file get a number.
    fn read_fields(&mut self, document: &mut Document, form: &lopdf::Dictionary) -> Vec<Field> {
        let roots: Vec<_> = array(document, form, "Fields")
            .iter()
            .filter_map(|it| it.as_reference().ok())
            .collect();
        let (mut fields, mut own_names) = (Vec::new(), Vec::new());
        for id in roots {
            let own = document.get_dictionary(id).cloned().unwrap_or_default();
            let name = text(get(document, &own, "T"));
            let numbered = (2..).map(|number| format!("{name} ({number})"));
            let free = [name.clone()]
                .into_iter()
                .chain(numbered)
                .find(|it| !self.names.contains(it))
                .unwrap_or_default();
            if free != name {
                set(document, id, "T", Some(text_string(&free)));
            }
            own_names.push(free);
            for key in ["DA", "Q"].into_iter().filter(|key| !own.has(key.as_bytes())) {
                set(document, id, key, form.get(key.as_bytes()).ok().cloned());
            }
            field::collect(document, id, "", form, 0, &mut fields);
        }
        self.names.extend(own_names);
        fields
    }

    /// The last part of each name, where that tells the field from all others.
    fn short_names(&mut self, fields: &[Field]) -> Vec<String> {
        let last = |field: &Field| field.name.rsplit('.').next().unwrap_or_default().to_owned();
        let mut counts = HashMap::<_, usize>::new();
        fields.iter().for_each(|field| *counts.entry(last(field)).or_default() += 1);
        let short = |field: &Field| {
            Some(last(field))
                .filter(|it| counts[it] == 1 && self.names.insert(it.clone()))
                .unwrap_or(field.name.clone())
        };
        fields.iter().map(short).collect()
    }

    pub fn check_all_filled(&mut self, max_bytes: usize) -> Result<()> {
        let unknown: Vec<_> =
            self.wanted.keys().take(MAX_UNKNOWN_NAMES).map(|name| format!("{name:?}")).collect();
        match unknown.is_empty() {
            true => Ok(()),
            false => Err(Error::invalid_argument(format!(
                "There is no field {}. {}",
                unknown.join(", "),
                self.list(max_bytes)
            ))),
        }
    }

    pub fn list(&mut self, max_bytes: usize) -> String {
        if self.lines.is_empty() {
            return "These pages have no fields.".into();
        }
        self.lines.sort_by_key(|(page, _)| *page);
        let mut text = String::from(
            "The fields, each with its place on the page, the words near it, and what it takes:",
        );
        let mut last_page = None;
        for (done, (page, line)) in self.lines.iter().enumerate() {
            if text.len() + line.len() > max_bytes * 9 / 10 {
                return format!(
                    "{text}\n[{} more follow. List fewer pages at a time.]",
                    self.lines.len() - done
                );
            }
            if last_page.replace(page) != Some(page) {
                text += &format!("\nPage {}:", page + 1);
            }
            text += line;
        }
        text
    }

    pub fn remarks(&self) -> String {
        if self.has_signature {
            " A digital signature on these pages no longer holds.".into()
        } else {
            String::new()
        }
    }
}

/// For each annotation, the index of its page and its [`corner`].
fn places_of_widgets(
    document: &Document,
    pages: &[(usize, ObjectId)],
) -> HashMap<ObjectId, (usize, String)> {
    let mut places = HashMap::new();
    for &(index, id) in pages {
        let Ok(page) = document.get_dictionary(id) else { continue };
        let annotations =
            array(document, page, "Annots").iter().filter_map(|it| it.as_reference().ok());
        places.extend(annotations.map(|id| (id, (index, corner(document, page, id)))));
    }
    places
}

/// A widget's top left, as shares of its page. A label may be wrong, and with this a model can
/// check it against the picture of the page.
fn corner(document: &Document, page: &lopdf::Dictionary, widget: ObjectId) -> String {
    let sides = |owner, key| <[f32; 4]>::try_from(objects::numbers(document, owner, key)).ok();
    let own = document.get_dictionary(widget).ok().and_then(|it| sides(it, "Rect"));
    let boxes = own.zip(sides(page, "CropBox").or_else(|| sides(page, "MediaBox")));
    let Some((own, [left, bottom, right, top])) = boxes else { return String::new() };
    let place =
        ((own[0].min(own[2]) - left) / (right - left), (top - own[1].max(own[3])) / (top - bottom));
    let turns = objects::number(document, page, "Rotate").unwrap_or(0.0) as usize / 90;
    let (x, y) = (0..turns).fold(place, |(x, y), _| (1.0 - y, x));
    format!(" at {x:.2},{y:.2}")
}

fn store(document: &mut Document, field: &Field, filling: &Filling) {
    let stored = |at: &usize| field.choices[*at].stored.clone();
    let (value, indices) = match filling {
        Filling::Text(text) => (text_string(text), None),
        Filling::Chosen(chosen) if field.kind == Kind::Boxes => {
            (chosen.first().map_or("Off".into(), stored), None)
        }
        Filling::Chosen(chosen) => {
            let mut indices = chosen.clone();
            indices.sort_unstable();
            let value = match &chosen[..] {
                [] => text_string(""),
                [one] => stored(one),
                _ => Object::Array(indices.iter().map(stored).collect()),
            };
            (value, Some(Object::Array(indices.into_iter().map(|at| (at as i64).into()).collect())))
        }
    };
    if field.kind == Kind::Boxes {
        for (widget, choice) in field.widgets.iter().zip(&field.choices) {
            let state = if choice.stored == value { value.clone() } else { "Off".into() };
            set(document, *widget, "AS", Some(state));
        }
    }
    for widget in &field.widgets {
        set(document, *widget, "V", None);
    }
    set(document, field.id, "V", Some(value));
    set(document, field.id, "I", indices);
    // The value as rich text would be the old one.
    set(document, field.id, "RV", None);
}
