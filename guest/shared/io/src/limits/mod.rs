//! Every limit, with its reason. A host sets one by its camel-case name, such as `maxPages`.
//! Each default lies above what people really bring.

use crate::{Error, Group, Result};

const KIB: u64 = 1 << 10;
const MIB: u64 = KIB << 10;
const GIB: u64 = MIB << 10;

/// Declares one group of limits: `field "name" = default`.
macro_rules! limits {
    ($(#[doc = $group_doc:literal])+ $group:ident $title:literal {
        $($(#[doc = $doc:literal])+ $field:ident $name:literal = $default:expr,)*
    }) => {
        $(#[doc = $group_doc])+
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $group {
            $($(#[doc = $doc])+ pub $field: u64,)*
        }

        impl Default for $group {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $group {
            pub(super) fn declared() -> crate::Group {
                let defaults = Self::default();
                let items = vec![$(crate::Declared {
                    name: $name,
                    values: "number",
                    default: Some(defaults.$field.to_string()),
                    doc: concat!($($doc),+),
                },)*];
                crate::Group { title: $title, doc: concat!($($group_doc),+), items }
            }

            pub(super) fn slots(&mut self) -> impl Iterator<Item = (&'static str, &mut u64)> {
                [$(($name, &mut self.$field),)*].into_iter()
            }
        }
    };
}

mod convert;
mod formats;
mod messages;
mod office;
mod pdf;
mod tables;
mod uploads;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub convert: convert::Convert,
    pub pdf: pdf::Pdf,
    pub office: office::Office,
    pub formats: formats::Formats,
    pub uploads: uploads::Uploads,
    pub messages: messages::Messages,
    pub tables: tables::Tables,
}

impl Limits {
    pub fn set(&mut self, name: &str, value: u64) -> Result<()> {
        let slot = self.slots().find(|(known, _)| *known == name);
        let unknown = || Error::invalid_argument(format!("There is no limit called {name}."));
        *slot.ok_or_else(unknown)?.1 = value;
        Ok(())
    }

    /// Every limit by name.
    pub fn values(&self) -> Vec<(&'static str, u64)> {
        self.clone().slots().map(|(name, value)| (name, *value)).collect()
    }

    /// Every limit with its doc comment.
    pub fn declared() -> Vec<Group> {
        vec![
            convert::Convert::declared(),
            pdf::Pdf::declared(),
            office::Office::declared(),
            formats::Formats::declared(),
            uploads::Uploads::declared(),
            messages::Messages::declared(),
            tables::Tables::declared(),
        ]
    }

    fn slots(&mut self) -> impl Iterator<Item = (&'static str, &mut u64)> {
        let Self { convert, pdf, office, formats, uploads, messages, tables } = self;
        let reading =
            convert.slots().chain(pdf.slots()).chain(office.slots()).chain(formats.slots());
        reading.chain(uploads.slots()).chain(messages.slots()).chain(tables.slots())
    }
}
