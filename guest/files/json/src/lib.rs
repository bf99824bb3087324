//! JSON that is read in place. A history may hold more base64 than fits in memory, and whatever
//! is not replaced must come out byte for byte, so values are spans of a source, not a tree.

mod envelope;
mod node;
mod output;
mod scan;
mod splice;
mod string;

pub use envelope::{Envelope, HOLE};
pub use node::{Kind, Node};
pub use output::Output;
pub use splice::{Place, Splicer};
pub use string::StringReader;

use satchel_io::{BlockCache, Error, Result, Source};
use scan::Scanner;
use std::{cell::RefCell, collections::BTreeMap, io::BufRead, ops::Range};

/// A source that is known to hold one JSON value.
pub struct Document<'a> {
    cache: BlockCache<'a>,
    /// Where each large value ends, by its start, so that it is read only once.
    ends: BTreeMap<u64, u64>,
    root: Range<u64>,
    /// A store's failure during a look-up. A look-up returns no error, so that look-ups can be
    /// chained. The failure is kept here instead, and [`Self::check`] reports it.
    fault: RefCell<Option<Error>>,
}

impl<'a> Document<'a> {
    /// `what` names the input in the error.
    pub fn parse(source: &'a dyn Source, what: &str) -> Result<Self> {
        let cache = BlockCache::small(source);
        let (root, ends) = Scanner::new(&cache, 0).document().map_err(|error| {
            if error.is_damage() {
                Error::invalid_argument(format!("The {what} is not JSON: {error}."))
            } else {
                error
            }
        })?;
        Ok(Self { cache, ends, root, fault: RefCell::default() })
    }

    pub fn root(&self) -> Node<'_> {
        self.keep_fault(Node::at(self, self.root.clone())).unwrap_or(Node::missing(self))
    }

    pub fn size(&self) -> u64 {
        self.cache.size()
    }

    /// Writes a span as it is.
    pub fn copy(&self, span: Range<u64>, output: &mut Output) -> Result<()> {
        let mut reader = self.cache.reader(span.start);
        while reader.position() < span.end {
            let wanted = span.end - reader.position();
            let bytes = reader.fill_buf()?;
            let length = wanted.min(bytes.len() as u64) as usize;
            output.bytes(&bytes[..length])?;
            reader.consume(length);
        }
        Ok(())
    }

    /// Fails if a look-up did.
    pub fn check(&self) -> Result<()> {
        self.fault.borrow().clone().map_or(Ok(()), Err)
    }

    fn keep_fault<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.fault.replace(Some(error))).ok()
    }
}

/// `text` as a JSON string.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Adds members, each written `,"name":value`, before the brace that ends `json`.
pub fn with_members(mut json: String, members: &str) -> String {
    json.insert_str(json.len() - 1, members);
    json
}
