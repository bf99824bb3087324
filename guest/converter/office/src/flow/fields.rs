//! Word's fields, alike in DOCX, DOC and RTF: an instruction that is hidden, then a result.

/// Word itself nests no deeper than 20.
const MAX_DEPTH: usize = 64;
const MAX_INSTRUCTION_BYTES: usize = 8 << 10;

#[derive(Default)]
struct Field {
    instruction: String,
    is_in_result: bool,
    link: Option<String>,
}

/// The fields that are open at a point of the text.
#[derive(Default)]
pub struct Fields {
    open: Vec<Field>,
}

impl Fields {
    pub fn begin(&mut self) {
        if self.open.len() < MAX_DEPTH {
            self.open.push(Field::default());
        }
    }

    /// Adds to the instruction that is being read.
    pub fn add_instruction(&mut self, text: &str) {
        let field = self.open.iter_mut().rfind(|field| !field.is_in_result);
        if let Some(field) = field.filter(|field| field.instruction.len() < MAX_INSTRUCTION_BYTES) {
            field.instruction.push_str(&text[..text.floor_char_boundary(MAX_INSTRUCTION_BYTES)]);
        }
    }

    /// Ends the instruction and starts the result.
    pub fn separate(&mut self) {
        let Some(field) = self.open.last_mut() else { return };
        field.is_in_result = true;
        let mut words = words(&field.instruction);
        if words.next().is_some_and(|name| name.eq_ignore_ascii_case("HYPERLINK")) {
            field.link = hyperlink(words);
        }
    }

    pub fn end(&mut self) {
        self.open.pop();
    }

    pub fn is_in_instruction(&self) -> bool {
        self.open.iter().any(|field| !field.is_in_result)
    }

    /// Whether the innermost field is one of a form.
    pub fn is_form(&self) -> bool {
        self.open.last().is_some_and(|field| field.instruction.trim_start().starts_with("FORM"))
    }

    pub fn link(&self) -> Option<&str> {
        self.open.iter().rev().find_map(|field| field.link.as_deref())
    }
}

/// Splits at spaces, except between quotes.
fn words(instruction: &str) -> impl Iterator<Item = &str> {
    instruction.split('"').enumerate().flat_map(|(index, part)| {
        part.split(move |c: char| index % 2 == 0 && c.is_whitespace()).filter(|w| !w.is_empty())
    })
}

/// None for a link to a place in the document itself.
fn hyperlink<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<String> {
    let (mut url, mut anchor) = (None, None);
    while let Some(word) = words.next() {
        match word {
            "\\l" => anchor = words.next(),
            "\\o" | "\\t" | "\\*" => drop(words.next()),
            _ if word.len() == 2 && word.starts_with('\\') => {}
            _ => url = url.or(Some(word)),
        }
    }
    let url = url?.replace("\\\\", "\\");
    Some(anchor.map_or(url.clone(), |anchor| format!("{url}#{anchor}")))
}
