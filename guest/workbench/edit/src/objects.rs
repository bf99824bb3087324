//! Lenient access to lopdf's objects. What is missing or of another kind is empty.

use lopdf::{Dictionary, Document, Object, ObjectId};
use satchel_io::{Error, Result};

pub fn load(bytes: &[u8]) -> Result<Document> {
    Document::load_mem(bytes)
        .map_err(|cause| Error::corrupt(format!("The PDF cannot be edited: {cause}")))
}

pub fn resolve<'a>(document: &'a Document, object: &'a Object) -> &'a Object {
    document.dereference(object).map_or(&Object::Null, |(_, object)| object)
}

pub fn get<'a>(document: &'a Document, owner: &'a Dictionary, key: &str) -> &'a Object {
    owner.get_deref(key.as_bytes(), document).unwrap_or(&Object::Null)
}

pub fn dictionary(document: &Document, owner: &Dictionary, key: &str) -> Dictionary {
    get(document, owner, key).as_dict().cloned().unwrap_or_default()
}

pub fn array<'a>(document: &'a Document, owner: &'a Dictionary, key: &str) -> &'a [Object] {
    get(document, owner, key).as_array().map_or(&[], |items| items)
}

pub fn number(document: &Document, owner: &Dictionary, key: &str) -> Option<f32> {
    get(document, owner, key).as_float().ok()
}

pub fn numbers(document: &Document, owner: &Dictionary, key: &str) -> Vec<f32> {
    array(document, owner, key)
        .iter()
        .filter_map(|it| resolve(document, it).as_float().ok())
        .collect()
}

/// Of a string or a name.
pub fn text(object: &Object) -> String {
    match object {
        Object::Name(name) => String::from_utf8_lossy(name).into(),
        other => lopdf::decode_text_string(other).unwrap_or_default(),
    }
}

pub fn catalog(document: &Document) -> Dictionary {
    document.catalog().cloned().unwrap_or_default()
}

pub fn set(document: &mut Document, id: ObjectId, key: &str, value: Option<Object>) {
    match (document.get_dictionary_mut(id), value) {
        (Ok(owner), Some(value)) => owner.set(key, value),
        (Ok(owner), None) => _ = owner.remove(key.as_bytes()),
        (Err(_), _) => {}
    }
}

/// Adds to the number in each reference.
pub fn shift(object: &mut Object, by: u32) {
    match object {
        Object::Reference((number, _)) => *number = number.saturating_add(by),
        Object::Array(items) => items.iter_mut().for_each(|item| shift(item, by)),
        Object::Dictionary(entries) | Object::Stream(lopdf::Stream { dict: entries, .. }) => {
            entries.iter_mut().for_each(|(_, value)| shift(value, by));
        }
        _ => {}
    }
}

/// All but those that hold the others together.
pub fn contents(document: Document) -> impl Iterator<Item = (ObjectId, Object)> {
    let is_frame =
        |object: &Object| matches!(object.type_name(), Ok(b"Catalog" | b"Pages" | b"XRef"));
    document.objects.into_iter().filter(move |(_, object)| !is_frame(object))
}

/// lopdf wants random bytes only to encrypt, which is never asked of it.
#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
extern "Rust" fn __getrandom_v03_custom(
    _: *mut u8,
    _: usize,
) -> std::result::Result<(), getrandom::Error> {
    Err(getrandom::Error::UNSUPPORTED)
}
