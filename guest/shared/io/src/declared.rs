//! What the declarations in this crate say of themselves. `docs/reference.md` is written from
//! that. No component asks for it, so none holds its text.

/// An option, a limit or a code, with its doc comment.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    pub name: &'static str,
    /// The type, or the words that are allowed, with `|` between them.
    pub values: &'static str,
    pub default: Option<String>,
    /// The lines of the doc comment, joined.
    pub doc: &'static str,
}

/// Declarations that the manual shows under one heading.
#[derive(Clone, Debug)]
pub struct Group {
    pub title: &'static str,
    pub doc: &'static str,
    pub items: Vec<Declared>,
}

/// Declares strings that go on the wire: `CONSTANT "string",`.
macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $constant:ident $name:literal,)*) => {
        $($(#[doc = $doc])+ pub const $constant: &str = $name;)*

        /// Those that a user meets.
        pub fn declared() -> Vec<crate::Declared> {
            vec![$(crate::Declared { name: $name, doc: concat!($($doc),+), ..Default::default() },)*]
        }
    };
}

pub(crate) use codes;
