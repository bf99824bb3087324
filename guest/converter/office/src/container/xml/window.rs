//! The stretch of a part that is being read, decoded once and in bulk.

use crate::container::Part;
use crate::meter::check_block;
use encoding_rs::{Decoder, DecoderResult, UTF_8, UTF_16BE, UTF_16LE};
use satchel_io::{Error, Limits, Result};
use std::io::BufRead;

pub struct Window<'a> {
    pub text: String,
    part: Part<'a>,
    decoder: Decoder,
    /// Whether bytes that are no text follow.
    is_at_damage: bool,
}

impl<'a> Window<'a> {
    pub fn new(mut part: Part<'a>) -> Result<Self> {
        let encoding = match part.fill_buf()? {
            [0xfe | 0, ..] => UTF_16BE,
            [0xff, ..] | [_, 0, ..] => UTF_16LE,
            _ => UTF_8,
        };
        let decoder = encoding.new_decoder_with_bom_removal();
        Ok(Self { text: String::new(), part, decoder, is_at_damage: false })
    }

    /// Drops the text before `start`, and reads on. What is kept is an unfinished token, which
    /// will be searched again: so a long one doubles each time.
    #[cold]
    pub fn advance(&mut self, start: usize, limits: &Limits) -> Result<()> {
        self.text.drain(..start);
        let kept = self.text.len();
        check_block(limits, kept)?;
        let wanted = (2 * kept as u64).min(limits.office.max_office_block_bytes);
        while self.text.len() as u64 <= wanted && self.decode()? {}
        if self.text.len() > kept {
            return Ok(());
        }
        Err(Error::corrupt(match self.is_at_damage {
            true => "A part of the file is not valid XML: it has bytes that are no text.",
            false => "A part of the file is cut off.",
        }))
    }

    /// Adds the part's next bytes, and tells whether there were any.
    fn decode(&mut self) -> Result<bool> {
        if self.is_at_damage {
            return Ok(false);
        }
        let bytes = self.part.fill_buf()?;
        let room = self.decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        self.text.reserve(room.unwrap_or(0));
        let (result, count) =
            self.decoder.decode_to_string_without_replacement(bytes, &mut self.text, false);
        self.is_at_damage = matches!(result, DecoderResult::Malformed(..));
        self.part.consume(count);
        Ok(count > 0)
    }
}
