//! Feeds instructions to the interpreter through a window, so that no stream is held whole.

use super::Interpreter;
use crate::syntax::{Lexer, Stream, Token, is_space};
use satchel_codecs::filter::Reader;
use satchel_io::Error;
use std::rc::Rc;

/// The window is run whenever it has grown by this much.
const WINDOW: usize = 64 << 10;
/// The items of a `TJ` array are operands too; a line has a few hundred.
const MAX_OPERANDS: usize = 16 << 10;

impl Interpreter<'_> {
    /// Runs streams as if they were one.
    pub(super) fn run_streams(&mut self, streams: &[Rc<Stream>]) {
        let document = self.document;
        let mut window = Vec::new();
        for stream in streams {
            match document.tolerate(document.decoded(stream)) {
                Some(reader) => self.feed(reader, &mut window),
                None => document.note_loss(),
            }
            window.push(b'\n');
        }
        self.run(&window, true);
    }

    fn feed(&mut self, mut reader: Reader, window: &mut Vec<u8>) {
        let mut threshold = WINDOW;
        while self.content.cut_short.is_none() {
            let chunk = self.document.tolerate(reader.fill_buf().map_err(Error::from));
            let Some(chunk) = chunk else { return self.document.note_loss() };
            let length = chunk.len().min(WINDOW);
            if length == 0 {
                return;
            }
            window.extend_from_slice(&chunk[..length]);
            reader.consume(length);
            if window.len() >= threshold {
                let used = self.run(window, false);
                window.drain(..used);
                // What is left is one unfinished instruction, which is read again next time.
                threshold = WINDOW.max(window.len() * 3 / 2);
                if (self.held_bytes + window.len()) as u64
                    > self.document.limits.pdf.max_stream_bytes / 2
                {
                    self.content.cut_short = Some("maxStreamBytes");
                }
            }
        }
    }

    /// Runs the whole instructions in `bytes`, and returns how many bytes they took.
    pub(super) fn run(&mut self, bytes: &[u8], is_last: bool) -> usize {
        if !self.charge(bytes.len()) {
            return bytes.len();
        }
        let mut lexer = Lexer::new(bytes);
        let mut operands = vec![Token::ArrayEnd; 32];
        let (mut used, mut count) = (0, 0);
        self.held_bytes += bytes.len();
        loop {
            let (more, operator) = lexer.instruction(&mut operands[count..]);
            count += more;
            match operator {
                Some(_) if lexer.is_at_end() && !is_last => break,
                Some(b"BI") => match self.draw_inline_image(lexer.rest(), is_last) {
                    Some(length) => lexer.at += length,
                    None => break,
                },
                Some(operator) => self.execute(operator, &operands[..count]),
                // Without an operator, either the bytes have ended or `operands` is full.
                None if count < operands.len() => break,
                None if count > MAX_OPERANDS => self.show(&operands),
                None => {
                    operands.resize((2 * count).min(MAX_OPERANDS + 1), Token::ArrayEnd);
                    continue;
                }
            }
            (used, count) = (lexer.at, 0);
        }
        self.held_bytes -= bytes.len();
        used + bytes[used..].iter().take_while(|byte| is_space(**byte)).count()
    }

    /// Counts bytes of instructions, and tells whether to go on.
    pub(super) fn charge(&mut self, bytes: usize) -> bool {
        match self.bytes_left.checked_sub(bytes as u64) {
            Some(left) => self.bytes_left = left,
            None => self.content.cut_short = Some("maxPageBytes"),
        }
        self.content.cut_short.is_none() && self.document.spend(bytes)
    }
}
