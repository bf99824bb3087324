//! Hands the tokenizer's output to the builder as it comes. The library's own emitters hold a
//! run of text whole, and a report's script can be longer than all the memory there is.

use super::builder::Builder;
use super::tag::Tag;
use html5gum::{Emitter, State};
use satchel_io::{Error, Result, piece_too_long};
use std::cell::Cell;
use std::io::{self, Read};

/// Text goes on to the builder in pieces of about this size.
const TEXT_BYTES: usize = 32 << 10;

pub(super) struct Tokens<'b, 'a, 'd> {
    builder: &'b mut Builder<'a, 'd>,
    max_piece_bytes: u64,
    text: Vec<u8>,
    tag: Tag,
    is_end_tag: bool,
    is_self_closing: bool,
    last_start_tag: Vec<u8>,
    failure: Option<Error>,
    has_input_ended: &'b Cell<bool>,
}

/// A reader that notes its end.
pub(super) struct Input<'a> {
    pub utf8: &'a mut dyn Read,
    pub has_ended: &'a Cell<bool>,
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.utf8.read(buffer).inspect(|count| self.has_ended.set(*count == 0))
    }
}

impl<'b, 'a, 'd> Tokens<'b, 'a, 'd> {
    pub fn new(builder: &'b mut Builder<'a, 'd>, has_input_ended: &'b Cell<bool>) -> Self {
        Self {
            max_piece_bytes: builder.limits().formats.max_piece_bytes,
            builder,
            text: Vec::new(),
            tag: Tag::default(),
            is_end_tag: false,
            is_self_closing: false,
            last_start_tag: Vec::new(),
            failure: None,
            has_input_ended,
        }
    }

    fn check(&mut self, result: Result<()>) {
        self.failure = self.failure.take().or(result.err());
    }

    fn pass_text(&mut self, length: usize) {
        if length > 0 {
            let passed = self.builder.text(&String::from_utf8_lossy(&self.text[..length]));
            self.text.drain(..length);
            self.check(passed);
        }
    }

    fn begin_tag(&mut self, is_end_tag: bool) {
        self.tag.clear();
        (self.is_end_tag, self.is_self_closing) = (is_end_tag, false);
    }

    fn pass_tag(&mut self) -> Result<()> {
        if self.is_end_tag {
            return self.builder.close(&self.tag.name);
        }
        self.last_start_tag.clone_from(&self.tag.name);
        self.builder.open(&self.tag)?;
        if self.is_self_closing { self.builder.close_empty(&self.tag.name) } else { Ok(()) }
    }
}

impl Emitter for Tokens<'_, '_, '_> {
    /// The first failure, which ends the parsing.
    type Token = Error;

    fn pop_token(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// Looking for errors takes a tenth of the time, and only those at the end matter.
    fn should_emit_errors(&mut self) -> bool {
        self.has_input_ended.get()
    }

    fn emit_string(&mut self, text: &[u8]) {
        self.text.extend_from_slice(text);
        if self.text.len() > TEXT_BYTES {
            let last = |wanted: fn(&u8) -> bool| self.text.iter().rposition(wanted);
            let after_gap = last(|it| *it == b'\n').or(last(|it| *it == b' ')).map(|at| at + 1);
            let starts_character = |byte: &u8| byte & 0xc0 != 0x80;
            self.pass_text(after_gap.or(last(starts_character)).unwrap_or(0));
        }
    }

    fn emit_eof(&mut self) {
        self.pass_text(self.text.len());
    }

    fn emit_error(&mut self, error: html5gum::Error) {
        use html5gum::Error::{EofInComment, EofInTag};
        if matches!(error, EofInTag | EofInComment) {
            self.pass_text(self.text.len());
            self.check(Err(Error::corrupt("The page ends in the middle of a tag or a comment.")));
        }
    }

    fn init_start_tag(&mut self) {
        self.begin_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.begin_tag(true);
    }

    fn push_tag_name(&mut self, name: &[u8]) {
        self.tag.name.extend_from_slice(name);
        if self.tag.name.len() as u64 > self.max_piece_bytes {
            self.check(Err(piece_too_long("A tag")));
        }
    }

    fn set_self_closing(&mut self) {
        self.is_self_closing = true;
    }

    fn init_attribute(&mut self) {
        self.tag.end_attribute();
    }

    fn push_attribute_name(&mut self, name: &[u8]) {
        self.tag.push_attribute_name(name);
    }

    fn push_attribute_value(&mut self, value: &[u8]) {
        self.tag.push_attribute_value(value, self.max_piece_bytes);
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.tag.end_attribute();
        self.pass_text(self.text.len());
        let passed = self.pass_tag();
        self.check(passed);
        self.tag.content_state().filter(|_| !self.is_end_tag && !self.is_self_closing)
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.is_end_tag && self.tag.name == self.last_start_tag
    }

    // Comments, document types and processing instructions hold no text.
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
