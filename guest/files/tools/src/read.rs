//! `read_upload`.

use crate::{Input, Reply, max_answer_bytes};
use satchel_io::{Error, PageSet, Result};
use satchel_library::caveat_line;
use satchel_library::lines::Piece;
use satchel_uploads::landmarks::Headings;

/// So many headings are named to a model that asked for a sheet that does not exist.
const LISTED_HEADINGS: usize = 40;

pub(crate) fn run(input: &Input) -> Result<Reply> {
    let (name, text) = input.readable()?;
    let mut selection = Selection {
        pages: input.ranges("pages")?,
        lines: input.ranges("lines")?,
        section: input.text("sheet")?.map(Section::named),
    };
    let (cursor, max_bytes) = (input.cursor()?, max_answer_bytes(input.session));
    let mut lines = text.lines();
    let caveats = if cursor == 0 { caveat_line(&text.caveats) } else { String::new() };
    let (mut excerpt, mut extent) = (Excerpt::default(), (0, None));
    while let Some(piece) = lines.next()? {
        extent = (piece.line, piece.page);
        if !selection.holds(&piece) || piece.end <= cursor {
            continue;
        }
        if !excerpt.text.is_empty() && excerpt.text.len() + piece.text.len() > max_bytes {
            let more = format!("\n[More follows. Call again with \"cursor\": {}.]", piece.offset);
            return Ok((excerpt.headed(&name) + &caveats + &more).into());
        }
        excerpt.push(&piece);
    }
    if excerpt.text.is_empty() {
        return Err(selection.nothing_in(&name, extent, &text.caveats));
    }
    Ok((excerpt.headed(&name) + &caveats).into())
}

#[derive(Default)]
struct Excerpt {
    text: String,
    first_line: u64,
    last_line: u64,
    /// The page on which it starts, unless it starts with that page's marker.
    page: Option<u32>,
}

impl Excerpt {
    fn push(&mut self, piece: &Piece) {
        if self.text.is_empty() {
            (self.first_line, self.page) = (piece.line, piece.page.filter(|_| !piece.is_marker));
        }
        self.last_line = piece.line;
        self.text += &piece.text;
    }

    fn headed(&self, name: &str) -> String {
        let Self { text, first_line, last_line, page } = self;
        let page = page.map(|page| format!(", from within page {page}")).unwrap_or_default();
        format!("[{name}, lines {first_line}-{last_line}{page}]\n{text}")
    }
}

struct Selection {
    pages: Option<PageSet>,
    lines: Option<PageSet>,
    section: Option<Section>,
}

impl Selection {
    /// Must see every piece.
    fn holds(&mut self, piece: &Piece) -> bool {
        let has = |set: &Option<PageSet>, number: Option<u32>| {
            set.as_ref().is_none_or(|set| number.is_some_and(|number| set.contains(number)))
        };
        self.section.as_mut().is_none_or(|section| section.holds(piece))
            && has(&self.pages, piece.page)
            && has(&self.lines, piece.line.try_into().ok())
    }

    fn nothing_in(self, name: &str, (lines, pages): (u64, Option<u32>), caveats: &str) -> Error {
        let pages = pages.map_or("no pages".into(), |pages| format!("pages up to {pages}"));
        let mut message =
            format!("There is no such text. {name} has {lines} lines and {pages}.{caveats}");
        if let Some(section) = self.section {
            message += &format!(" Its first headings: {}.", section.headings.join("; "));
        }
        Error::not_found(message)
    }
}

/// From a heading to the next one of its level or above. Each sheet has a heading.
#[derive(Default)]
struct Section {
    wanted: String,
    /// The level of the wanted heading, while under it.
    level: Option<usize>,
    reader: Headings,
    headings: Vec<String>,
}

impl Section {
    fn named(name: String) -> Self {
        Self { wanted: name.trim().to_lowercase(), ..Self::default() }
    }

    fn holds(&mut self, piece: &Piece) -> bool {
        if piece.starts_line
            && let Some((level, title)) = self.reader.read(&piece.text)
        {
            let title = title.replace('\\', "");
            self.level = self.level.filter(|open| *open < level);
            let lower = title.to_lowercase();
            if [&*lower, lower.trim_end_matches(" (hidden)")].contains(&&*self.wanted) {
                self.level = self.level.or(Some(level));
            }
            if self.headings.len() < LISTED_HEADINGS {
                self.headings.push(title);
            }
        }
        self.level.is_some()
    }
}
