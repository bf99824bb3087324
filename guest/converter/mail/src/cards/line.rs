//! The lines that vCard and iCalendar share: `NAME;PARAMETER=x:value`, folded over several.

use encoding_rs::Encoding;
use satchel_io::{Result, piece_too_long};
use satchel_text::{charset, transfer};
use std::io::{BufRead, Read};

/// More than any real line has, of parameters or of parts.
const MAX_PARAMETERS: usize = 64;

pub(super) struct Line {
    /// In upper case, without its group.
    pub name: String,
    /// Each with its name in upper case. Version 2.1 may leave the name out, which makes it `TYPE`.
    parameters: Vec<(String, String)>,
    /// Still escaped.
    pub value: String,
}

impl Line {
    pub fn read(text: &mut impl BufRead, max_bytes: u64) -> Result<Option<Self>> {
        let (mut bytes, mut is_quoted_printable) = (Vec::new(), None);
        loop {
            let room = (max_bytes + 1).saturating_sub(bytes.len() as u64);
            let count = text.by_ref().take(room).read_until(b'\n', &mut bytes)?;
            if bytes.len() as u64 > max_bytes {
                return Err(piece_too_long("A field"));
            }
            while bytes.pop_if(|byte| matches!(byte, b'\r' | b'\n')).is_some() {}
            let is_encoded = *is_quoted_printable
                .get_or_insert_with(|| Self::parse(&bytes).has("QUOTED-PRINTABLE"));
            if count == 0 && bytes.is_empty() {
                return Ok(None);
            } else if count > 0 && is_encoded && bytes.ends_with(b"=") {
                bytes.pop();
            } else if matches!(text.fill_buf()?.first(), Some(b' ' | b'\t')) {
                text.consume(1);
            } else {
                return Self::parse(&bytes).decoded().map(Some);
            }
        }
    }

    fn parse(bytes: &[u8]) -> Self {
        let (line, mut is_quoted) = (String::from_utf8_lossy(bytes), false);
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (at, character) in line.char_indices() {
            is_quoted ^= character == '"';
            if !is_quoted && matches!(character, ';' | ':') {
                pieces.push(&line[std::mem::replace(&mut start, at + 1)..at]);
                if character == ':' || pieces.len() > MAX_PARAMETERS {
                    break;
                }
            }
        }
        let name = pieces.first().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
        let parameters =
            pieces.iter().skip(1).map(|piece| piece.split_once('=').unwrap_or(("TYPE", piece)));
        let parameters =
            parameters.map(|(name, value)| (name.to_uppercase(), value.replace('"', ""))).collect();
        Self { name: name.trim().to_uppercase(), parameters, value: line[start..].into() }
    }

    fn decoded(mut self) -> Result<Self> {
        if self.has("QUOTED-PRINTABLE") {
            let mut bytes = Vec::new();
            transfer::quoted_printable(self.value.as_bytes()).read_to_end(&mut bytes)?;
            let named =
                self.parameter("CHARSET").and_then(|label| Encoding::for_label(label.as_bytes()));
            self.value = charset::decode(&bytes, named);
        }
        Ok(self)
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        self.parameters
            .iter()
            .filter(move |(known, _)| known == name)
            .map(|(_, value)| value.as_str())
    }

    fn has(&self, value: &str) -> bool {
        self.parameters.iter().any(|(_, known)| known.eq_ignore_ascii_case(value))
    }

    /// The value, if it is a file in base64.
    pub fn base64(&self) -> Option<&str> {
        let in_url = self.value.strip_prefix("data:").and_then(|url| url.split_once("base64"));
        let in_url = in_url.map(|(_, data)| data.trim_start_matches(['\\', ',']));
        in_url.or((self.has("BASE64") || self.has("B")).then_some(&self.value))
    }

    /// The parts of the value between semicolons, without their escapes.
    pub fn parts(&self) -> Vec<String> {
        let (mut parts, mut part, mut characters) =
            (Vec::new(), String::new(), self.value.chars().peekable());
        while let Some(character) = characters.next() {
            let escaped = characters.next_if(|next| character == '\\' && r"nN\,;:".contains(*next));
            match (character, escaped) {
                (_, Some('n' | 'N')) => part.push('\n'),
                (';', None) if parts.len() < MAX_PARAMETERS => {
                    parts.push(std::mem::take(&mut part))
                }
                (character, escaped) => part.push(escaped.unwrap_or(character)),
            }
        }
        parts.push(part);
        parts
    }

    pub fn text(&self) -> String {
        self.parts().join(";")
    }
}
