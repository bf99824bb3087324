//! Selectors, as far as they can be matched against the open elements of a stream.

/// What a selector can ask of an element.
#[derive(Clone, Default)]
pub struct Identity {
    pub name: Box<[u8]>,
    pub id: Box<str>,
    pub classes: Box<str>,
}

#[derive(Default)]
struct Compound {
    name: String,
    id: String,
    classes: Vec<String>,
    /// Whether it must be the child of the one before.
    is_child: bool,
}

pub struct Selector {
    /// From the outside in.
    compounds: Vec<Compound>,
    /// Whether it has conditions that are not tested, such as a state, a sibling or an attribute.
    pub is_uncertain: bool,
    /// Whether it is for `::before` or the like, and not for the element.
    pub is_pseudo: bool,
}

impl Selector {
    pub fn parse(text: &str) -> Self {
        let mut selector =
            Self { compounds: vec![Compound::default()], is_uncertain: false, is_pseudo: false };
        let mut rest = text.trim();
        while let Some(first) = rest.chars().next() {
            rest = selector.read(first, rest);
        }
        // Groups of rows are not among the open elements.
        let outer = &selector.compounds[..selector.compounds.len() - 1];
        let is_group = |it: &Compound| matches!(it.name.as_str(), "thead" | "tbody" | "tfoot");
        if outer.iter().any(is_group) {
            let last = selector.compounds.pop();
            selector.compounds.retain(|it| !is_group(it));
            selector.compounds.extend(last);
            selector.compounds.iter_mut().for_each(|it| it.is_child = false);
            selector.is_uncertain = true;
        }
        selector
    }

    /// Reads one part, and returns what follows it.
    fn read<'a>(&mut self, first: char, text: &'a str) -> &'a str {
        let (after, last) = (&text[first.len_utf8()..], self.compounds.len() - 1);
        let compound = &mut self.compounds[last];
        match first {
            '.' | '#' | ':' => {
                let (name, rest) = identifier(after);
                match (first, name.as_str()) {
                    ('.', _) => compound.classes.push(name),
                    ('#', _) => compound.id = name,
                    (_, "root") => compound.name = "html".into(),
                    (_, "" | "before" | "after" | "first-letter" | "first-line") => {
                        self.is_pseudo = true
                    }
                    _ => self.is_uncertain = true,
                }
                rest
            }
            '[' | '(' => {
                self.is_uncertain = true;
                super::after_block(text)
            }
            '*' => after,
            _ if is_combinator(first) => {
                let rest = text.trim_start_matches(is_combinator);
                let signs = &text[..text.len() - rest.len()];
                if signs.contains(['+', '~']) {
                    (*compound, self.is_uncertain) = (Compound::default(), true);
                } else {
                    self.compounds
                        .push(Compound { is_child: signs.contains('>'), ..Compound::default() });
                }
                rest
            }
            _ => {
                let (name, rest) = identifier(text);
                self.is_uncertain |= name.is_empty();
                compound.name = name.to_ascii_lowercase();
                if name.is_empty() { after } else { rest }
            }
        }
    }

    /// The part of an element's identity without which this cannot match it; empty if there is
    /// none.
    pub fn key(&self) -> &str {
        let Some(last) = self.compounds.last() else { return "" };
        [&last.id]
            .into_iter()
            .chain(&last.classes)
            .chain([&last.name])
            .find(|it| !it.is_empty())
            .map_or("", |it| it)
    }

    /// Ids count before classes, and those before names, so each has its own bits.
    pub fn specificity(&self) -> usize {
        let of = |it: &Compound| {
            (usize::from(!it.id.is_empty()) << 16)
                + (it.classes.len() << 8)
                + usize::from(!it.name.is_empty())
        };
        self.compounds.iter().map(of).fold(0, usize::saturating_add)
    }

    /// `elements` are the one in question, and those around it from the inside out.
    ///
    /// The selector is matched from its end. Compounds that are joined by `>` form a family, which
    /// must match neighbouring elements. The last family must start at the element itself, and each
    /// earlier one anywhere further out.
    pub fn matches<'a>(&self, mut elements: impl Iterator<Item = &'a Identity> + Clone) -> bool {
        let mut is_first = true;
        // Parents and their children are looked for together.
        self.compounds.chunk_by(|_, next| next.is_child).rev().all(|family| {
            loop {
                let mut tried = elements.clone();
                if family
                    .iter()
                    .rev()
                    .all(|it| tried.next().is_some_and(|element| it.matches(element)))
                {
                    (elements, is_first) = (tried, false);
                    return true;
                }
                if is_first || elements.next().is_none() {
                    return false;
                }
            }
        })
    }
}

impl Compound {
    fn matches(&self, element: &Identity) -> bool {
        let has = |class: &String| element.classes.split_ascii_whitespace().any(|it| it == class);
        (self.name.is_empty() || *self.name.as_bytes() == *element.name)
            && (self.id.is_empty() || *self.id == *element.id)
            && self.classes.iter().all(has)
    }
}

fn is_combinator(character: char) -> bool {
    character.is_ascii_whitespace() || matches!(character, '>' | '+' | '~')
}

/// The name that `text` starts with, and what follows it.
fn identifier(text: &str) -> (String, &str) {
    let (mut name, mut characters) = (String::new(), text.chars());
    loop {
        let rest = characters.as_str();
        match characters.next() {
            Some('\\') => name.extend(characters.next()),
            Some(c) if c.is_alphanumeric() || matches!(c, '-' | '_') => name.push(c),
            _ => return (name, rest),
        }
    }
}
