//! The options of a conversion, and their form on the wire: a list of named strings.

use crate::{Declared, Error, Limits, PageSet, Region, Result, setting};
use std::str::FromStr;

/// Named strings. Unknown names are ignored, so that the list can grow; a later entry wins.
pub type Properties = Vec<(String, String)>;

const LIMIT_PREFIX: &str = "limits.";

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
    ($($(#[doc = $doc:literal])+ $field:ident $name:literal: $type:ty = $default:expr, $chooser:ident;)*) => {
        /// The choices for one conversion.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Options {
            $($(#[doc = $doc])+ pub $field: $type,)*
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

            /// Each option, with who may set it.
            pub fn declared() -> Vec<(Declared, Chooser)> {
                let defaults = Self::default();
                vec![$((
                    Declared {
                        name: $name,
                        values: <$type>::VALUES,
                        default: defaults.$field.write(),
                        doc: concat!($($doc),+),
                    },
                    Chooser::$chooser,
                ),)*]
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
    /// Converts only these pages or slides, such as `1-5,9,12-`. Satchel then shows a model no
    /// other page of the upload, in a request or through a tool. The stored original stays whole.
    pages "pages": Option<PageSet> = None, Client;
    /// Opens a locked file. An upload keeps the password only while it is being converted. For the
    /// tools, the pages of a PDF and the values of a workbook are then stored without it, as an
    /// artifact with the role `unlocked`.
    password "password": Option<String> = None, Client;
    /// Names the encoding of a text file, such as `windows-1250`, for when [detecting
    /// it](formats.md#encodings) goes wrong.
    encoding "encoding": Option<String> = None, Client;
    /// Keeps the pictures in a document as artifacts, and makes copies of images in a size for
    /// models.
    images "images": bool = true, Client;
    /// Puts the Markdown of the members of an archive or a mail into the file's own Markdown, under
    /// headings. Otherwise they are only linked to.
    inline_members "inlineMembers": bool = false, Client;
    /// Says whether [text that a reader cannot see](formats.md#hidden-text-and-tracked-changes) is
    /// left out, or kept and marked.
    hidden_text "hiddenText": HiddenText = HiddenText::Omit, Client;
    /// Says whether [tracked changes](formats.md#hidden-text-and-tracked-changes) are shown as
    /// changes, all accepted, or all rejected.
    revisions "revisions": Revisions = Revisions::Show, Client;
    /// With `false`, an upload is only stored, and gets no Markdown.
    convert "convert": bool = true, Client;
    /// Bounds the milliseconds for converting a file and all that is inside it. Unless set, an
    /// upload has 10 minutes for each run; the time of [Satchel's own OCR](ocr.md#time-and-memory)
    /// does not count.
    timeout_ms "processingTimeoutMs": Option<u64> = None, Host;
    /// Tells a preprocessor to write a picture of each scanned page.
    scans "scans": bool = true, Pipeline;
    /// Tells a preprocessor to write the [index of blocks](blocks.md#the-index) beside the
    /// Markdown.
    index "index": bool = true, Pipeline;
    /// Tells a preprocessor that OCR follows, so that it writes every picture that may hold text as
    /// a scan.
    ocr "readsScans": bool = false, Pipeline;
    /// Says that the pages cut from a PDF are going to be edited, so that they keep their form
    /// fields, links and bookmarks as they are.
    editable "editable": bool = false, Pipeline;
    /// Draws only this part of a page or a picture: its left, top, right and bottom, each from 0 to
    /// 1. A call that draws pages takes it from its caller.
    region "region": Option<Region> = None, Pipeline;
}

impl Options {
    pub fn from_properties(properties: &[(String, String)]) -> Result<Self> {
        let mut options = Self::default();
        if let Some(bytes) = property::<u64>(properties, setting::HOST_MEMORY)? {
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
    /// As in [`Declared::values`].
    const VALUES: &str;

    fn read(name: &str, value: &str) -> Result<Self>;
    /// None if it is not set.
    fn write(&self) -> Option<String>;
}

/// Declares values that are parsed and shown as they are.
macro_rules! plain_values {
    ($($type:ty: $values:literal),*) => {$(
        impl OptionValue for $type {
            const VALUES: &str = $values;

            fn read(name: &str, value: &str) -> Result<Self> {
                parse(name, value)
            }

            fn write(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    )*};
}

plain_values!(bool: "boolean", u64: "number", String: "string");

/// Declares a choice among words.
macro_rules! choice {
    ($(#[$doc:meta])* $type:ident { $($variant:ident $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type {
            $($variant,)*
        }

        impl OptionValue for $type {
            const VALUES: &str = concat!($($word, "|"),*);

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

/// Declares values whose parser has its own message for a wrong one.
macro_rules! explained_values {
    ($($type:ty: $values:literal),*) => {$(
        impl OptionValue for $type {
            const VALUES: &str = $values;

            fn read(_: &str, value: &str) -> Result<Self> {
                value.parse()
            }

            fn write(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    )*};
}

explained_values!(PageSet: "string", Region: "string");

impl<T: OptionValue> OptionValue for Option<T> {
    const VALUES: &str = T::VALUES;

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
