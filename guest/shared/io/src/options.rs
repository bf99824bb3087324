//! The options of a conversion, and their form on the wire: a list of named strings.

use crate::{Error, Limits, PageSet, Region, Result};
use std::str::FromStr;

/// Named strings. Unknown names are ignored, so that the list can grow; a later entry wins.
pub type Properties = Vec<(String, String)>;

const LIMIT_PREFIX: &str = "limits.";
/// The setting in which a host states the bytes of memory that a conversion may have.
const HOST_MEMORY: &str = "hostMemory";

/// Who chooses an option for an upload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chooser {
    /// Anybody, through the routes too.
    Client,
    /// The host's own code.
    Host,
    /// Satchel itself, for each run. It is not kept with the upload.
    Pipeline,
}

/// Declares the options: `field "name": Type = default, Chooser;`.
macro_rules! options {
    ($($(#[$doc:meta])* $field:ident $name:literal: $type:ty = $default:expr, $chooser:ident;)*) => {
        /// The choices for one conversion.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Options {
            $($(#[$doc])* pub $field: $type,)*
            pub limits: Limits,
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)* limits: Limits::default() }
            }
        }

        impl Options {
            /// None if there is no option of this name.
            pub fn chooser(name: &str) -> Option<Chooser> {
                match name {
                    $($name => Some(Chooser::$chooser),)*
                    _ => name.starts_with(LIMIT_PREFIX).then_some(Chooser::Host),
                }
            }

            fn set(&mut self, name: &str, value: &str) -> Result<()> {
                match (name, name.strip_prefix(LIMIT_PREFIX)) {
                    $(($name, _) => self.$field = OptionValue::read(name, value)?,)*
                    (_, Some(limit)) => self.limits.set(limit, parse(name, value)?)?,
                    _ => {}
                }
                Ok(())
            }

            fn values(&self) -> Vec<(&'static str, Option<String>)> {
                vec![$(($name, self.$field.write()),)*]
            }
        }
    };
}

options! {
    /// Only these pages or slides.
    pages "pages": Option<PageSet> = None, Client;
    password "password": Option<String> = None, Client;
    /// The label of a text file's encoding, such as `windows-1250`.
    encoding "encoding": Option<String> = None, Client;
    /// Whether embedded images and model-sized copies are written.
    images "images": bool = true, Client;
    /// Whether the Markdown of members follows in the content, instead of being linked to.
    inline_members "inlineMembers": bool = false, Client;
    hidden_text "hiddenText": HiddenText = HiddenText::Omit, Client;
    revisions "revisions": Revisions = Revisions::Show, Client;
    /// Whether an upload is converted, and not only kept.
    convert "convert": bool = true, Client;
    /// For the file with all that is inside it.
    timeout_ms "processingTimeoutMs": Option<u64> = None, Host;
    /// Whether the images of scanned pages are written.
    scans "scans": bool = true, Pipeline;
    /// Whether the index is written.
    index "index": bool = true, Pipeline;
    /// Whether a preprocessor reads scans, so that all that may hold text is written as one.
    ocr "readsScans": bool = false, Pipeline;
    /// Whether a cut is to be edited, and so keeps fields, links and bookmarks as they are.
    editable "editable": bool = false, Pipeline;
    /// The part of a page or a picture that is drawn.
    region "region": Option<Region> = None, Pipeline;
}

impl Options {
    pub fn from_properties(properties: &[(String, String)]) -> Result<Self> {
        let mut options = Self::default();
        if let Some(bytes) = property::<u64>(properties, HOST_MEMORY)? {
            // The rest is for the code, the file's cache, and a decoder's own tables.
            options.limits.convert.max_image_memory = bytes / 8 * 5;
            options.limits.formats.max_decoder_memory = bytes / 8 * 5;
        }
        properties.iter().try_for_each(|(name, value)| options.set(name, value))?;
        Ok(options)
    }

    /// The one page that is drawn.
    pub fn first_page(&self) -> u32 {
        self.pages.as_ref().and_then(|pages| pages.within(u32::MAX).next()).unwrap_or(1)
    }

    /// Limits that have their default value are left out.
    pub fn to_properties(&self) -> Properties {
        let values = self.values().into_iter();
        let mut properties: Properties =
            values.filter_map(|(name, value)| Some((name.into(), value?))).collect();
        let limits = self.limits.values().into_iter().zip(Limits::default().values());
        properties.extend(
            limits
                .filter(|(limit, default)| limit != default)
                .map(|((name, value), _)| (format!("{LIMIT_PREFIX}{name}"), value.to_string())),
        );
        properties
    }
}

/// What an option can be.
trait OptionValue: Sized {
    fn read(name: &str, value: &str) -> Result<Self>;
    /// None if it is not set.
    fn write(&self) -> Option<String>;
}

/// Declares those that are parsed and shown as they are.
macro_rules! plain_values {
    ($($type:ty),*) => {$(
        impl OptionValue for $type {
            fn read(name: &str, value: &str) -> Result<Self> {
                parse(name, value)
            }

            fn write(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    )*};
}

plain_values!(bool, u64, String);

/// Declares a choice among words.
macro_rules! choice {
    ($(#[$doc:meta])* $type:ident { $($variant:ident $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($variant,)*
        }

        impl OptionValue for $type {
            fn read(name: &str, value: &str) -> Result<Self> {
                match value {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(Error::invalid_argument(format!(
                        "{value:?} is not a valid {name}. It is one of {}.",
                        [$($word,)*].join(", ")
                    ))),
                }
            }

            fn write(&self) -> Option<String> {
                Some(match self { $(Self::$variant => $word,)* }.into())
            }
        }
    };
}

choice! {
    /// What becomes of text that nobody can see.
    HiddenText { Omit "omit", Keep "keep", }
}

choice! {
    /// What becomes of tracked changes.
    Revisions { Show "show", Accept "accept", Reject "reject", }
}

/// Declares those that say themselves what is wrong with a value.
macro_rules! explained_values {
    ($($type:ty),*) => {$(
        impl OptionValue for $type {
            fn read(_: &str, value: &str) -> Result<Self> {
                value.parse()
            }

            fn write(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    )*};
}

explained_values!(PageSet, Region);

impl<T: OptionValue> OptionValue for Option<T> {
    fn read(name: &str, value: &str) -> Result<Self> {
        T::read(name, value).map(Some)
    }

    fn write(&self) -> Option<String> {
        self.as_ref()?.write()
    }
}

pub(crate) fn parse<T: FromStr>(name: &str, value: &str) -> Result<T> {
    value.parse().map_err(|_| Error::invalid_argument(format!("{value:?} is not a valid {name}.")))
}

/// The value of the last entry called `name`.
pub fn property<T: FromStr>(properties: &[(String, String)], name: &str) -> Result<Option<T>> {
    let entry = properties.iter().rfind(|(known, _)| known == name);
    entry.map(|(_, value)| parse(name, value)).transpose()
}
