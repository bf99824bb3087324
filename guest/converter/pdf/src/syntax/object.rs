//! Parsed objects. Cloning one is cheap, and a getter of the wrong type answers with nothing.

use super::{decode_text, unescape_name};
use std::ops::Deref;
use std::rc::Rc;

/// An object's number.
pub type Id = u32;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Object {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Real(f64),
    Name(Name),
    String(Rc<[u8]>),
    Array(Rc<[Object]>),
    Dict(Dict),
    Stream(Rc<Stream>),
    Ref(Id),
}

pub type Entry = (Name, Object);

/// A dictionary with no more entries than this is searched from end to end, and not sorted.
const FEW_ENTRIES: usize = 12;
/// With one byte for the length, a name of this many bytes fills a `u128`.
const SHORT_NAME: usize = 15;

/// Most of what a file holds is short names, so those take no allocation, and compare as two
/// numbers.
#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    Short(ShortName),
    Long(Rc<[u8]>),
}

/// The bytes, zeros, and in the last place the length.
#[derive(Clone, Copy, Debug)]
pub struct ShortName([u8; SHORT_NAME + 1]);

impl ShortName {
    /// `None` if the name is too long. The bytes are read as a first and a last chunk, of eight or
    /// four bytes, that may overlap. A loop or a call to copy costs several times as much.
    #[inline(always)]
    fn new(bytes: &[u8]) -> Option<Self> {
        let length = bytes.len() as u32;
        let (low, high) = if bytes.len() > SHORT_NAME {
            return None;
        } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            (u64::from_le_bytes(*first), u64::from_le_bytes(*last).unbounded_shr(128 - 8 * length))
        } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            let [first, last] = [first, last].map(|it| u64::from(u32::from_le_bytes(*it)));
            (first | last << (8 * length - 32), 0)
        } else {
            let byte = |at: usize| bytes.get(at).map_or(0, |byte| u64::from(*byte) << (8 * at));
            (byte(0) | byte(1) | byte(2), 0)
        };
        let high = high | u64::from(length) << 56;
        Some(Self((u128::from(high) << 64 | u128::from(low)).to_le_bytes()))
    }
}

impl PartialEq for ShortName {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        u128::from_le_bytes(self.0) == u128::from_le_bytes(other.0)
    }
}

impl Name {
    /// From a name as it is written.
    #[inline]
    pub(super) fn unescaped(raw: &[u8]) -> Self {
        match ShortName::new(raw) {
            Some(short) if short.0.iter().fold(true, |is_plain, it| is_plain & (*it != b'#')) => {
                Self::Short(short)
            }
            _ => (*unescape_name(raw)).into(),
        }
    }
}

impl From<&[u8]> for Name {
    fn from(bytes: &[u8]) -> Self {
        ShortName::new(bytes).map_or_else(|| Self::Long(bytes.into()), Self::Short)
    }
}

impl Deref for Name {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Short(ShortName(bytes)) => &bytes[..usize::from(bytes[SHORT_NAME]) & SHORT_NAME],
            Self::Long(bytes) => bytes,
        }
    }
}

/// Entries sorted by key, unless they are so few that reading them all is faster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dict(Option<Rc<[Entry]>>);

/// A stream's dictionary and where its bytes are. They are read only when asked for.
#[derive(Debug, PartialEq)]
pub struct Stream {
    pub dict: Dict,
    pub id: Id,
    pub generation: u16,
    pub offset: u64,
}

impl Dict {
    /// Of two entries with one key, the later wins.
    pub fn new(mut entries: Vec<Entry>) -> Self {
        if entries.len() > FEW_ENTRIES {
            entries.reverse();
            entries.sort_by(|a, b| order(&a.0, &b.0));
            entries.dedup_by(|a, b| a.0 == b.0);
        } else {
            for at in (1..entries.len()).rev() {
                if entries[at..].iter().any(|(later, _)| *later == entries[at - 1].0) {
                    entries.remove(at - 1);
                }
            }
        }
        Self(Some(entries.into()))
    }

    pub fn entries(&self) -> &[Entry] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The entry as written, which may be a reference.
    pub fn raw(&self, key: impl AsRef<[u8]>) -> &Object {
        self.find(key.as_ref()).map_or(&Object::Null, |(_, value)| value)
    }

    fn find(&self, key: &[u8]) -> Option<&Entry> {
        let entries = self.entries();
        match ShortName::new(key) {
            _ if entries.len() > FEW_ENTRIES => {
                entries.get(entries.binary_search_by(|(known, _)| order(known, key)).ok()?)
            }
            Some(key) => {
                entries.iter().find(|it| matches!(it.0, Name::Short(known) if known == key))
            }
            None => entries.iter().find(|(known, _)| **known == *key),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        !self.raw(key).is_null()
    }

    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    /// A copy with one entry set.
    pub fn with(&self, key: &str, value: Object) -> Self {
        Self::new([self.entries(), &[(key.as_bytes().into(), value)]].concat())
    }

    /// A copy with only the entries whose keys are wanted.
    pub fn filtered(&self, wanted: impl Fn(&[u8]) -> bool) -> Self {
        Self(Some(self.entries().iter().filter(|(key, _)| wanted(key)).cloned().collect()))
    }

    /// A copy in which `fallback` supplies the entries that this one lacks.
    pub fn or(&self, fallback: &Self) -> Self {
        let own = self.entries().iter().filter(|(_, value)| !value.is_null());
        Self::new(fallback.entries().iter().chain(own).cloned().collect())
    }
}

/// Keys are short, so a loop beats a call to `memcmp`.
fn order(a: &[u8], b: &[u8]) -> std::cmp::Ordering {
    a.len().cmp(&b.len()).then_with(|| a.iter().cmp(b))
}

impl Object {
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The number, if it fits the type. A real is cut to its whole part.
    pub fn int<T: TryFrom<i64>>(&self) -> Option<T> {
        match *self {
            Self::Int(value) => value.try_into().ok(),
            Self::Real(value) => (value as i64).try_into().ok(),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f32> {
        match *self {
            Self::Int(value) => Some(value as f32),
            Self::Real(value) => Some(value as f32),
            _ => None,
        }
    }

    pub fn id(&self) -> Option<Id> {
        if let Self::Ref(id) = self { Some(*id) } else { None }
    }

    /// The bytes of a name or a string.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Name(name) => name,
            Self::String(bytes) => bytes,
            _ => &[],
        }
    }

    pub fn is(&self, name: &str) -> bool {
        self.bytes() == name.as_bytes()
    }

    pub fn text(&self) -> String {
        decode_text(self.bytes())
    }

    pub fn array(&self) -> &[Self] {
        if let Self::Array(items) = self { items } else { &[] }
    }

    /// The items of an array; any other value is a list of one.
    pub fn list(&self) -> &[Self] {
        match self {
            Self::Null | Self::Array(_) => self.array(),
            _ => std::slice::from_ref(self),
        }
    }

    /// A dictionary, or that of a stream.
    pub fn dict(&self) -> Dict {
        match self {
            Self::Dict(dict) => dict.clone(),
            Self::Stream(stream) => stream.dict.clone(),
            _ => Dict::default(),
        }
    }

    pub fn stream(&self) -> Option<&Rc<Stream>> {
        if let Self::Stream(stream) = self { Some(stream) } else { None }
    }
}
