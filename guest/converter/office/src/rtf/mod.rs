//! Rich Text Format, streamed. Outlook also wraps HTML in it, which is then read as HTML.
//!
//! A file is text, control words such as `\b`, and groups in braces. A group inherits the state
//! around it, which is restored at its end. Some words give their group a destination: its text is
//! then a font's name, a picture or a footnote, and not part of the body.

mod colours;
mod lexer;
mod picture;
mod state;
mod story;
mod text;
mod vocabulary;
mod words;

use crate::container::code_page;
use crate::flow::{Fields, Flow, FormControl, HeaderFilter, Notes};
use crate::meter::{Meter, check_depth};
use colours::Colours;
use encoding_rs::Encoding;
use lexer::{Lexer, Token};
use picture::PictureData;
use satchel_document::{Block, Role};
use satchel_draft::Draft;
use satchel_io::{BlockCache, Error, Result, Source};
use satchel_web::html::{self, Pictures};
use state::{Destination, Font, OnClose, State};
use std::collections::HashMap;
use story::Story;
use text::Pending;

struct Reader<'r, 'f, 'd> {
    flow: &'r mut Flow<'f, 'd>,
    meter: &'r Meter<'r>,
    cache: &'r BlockCache<'r>,
    /// The page so far, if the file wraps one.
    html: Option<String>,
    colours: Colours,
    /// Those who made changes.
    authors: Vec<String>,
    control: FormControl,
    state: State,
    outer_states: Vec<State>,
    /// Whether `\*` came last, so that an unknown word hides its group.
    is_optional: bool,
    encoding: &'static Encoding,
    default_font: i32,
    fonts: HashMap<i32, Font>,
    roles: HashMap<i32, Role>,
    pending: Pending,
    /// The text of a group that names something: a font, a style, a label or an author.
    name: String,
    author: String,
    picture: PictureData,
    fields: Fields,
    story: Story,
    outer_stories: Vec<Story>,
    notes: Notes,
    headers: HeaderFilter,
    /// They come before their section in the file, and after all text in the output.
    footers: Vec<Block>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    write(source, draft, &mut |_, _| Ok(None))
}

/// `pictures` are those that wrapped HTML may refer to.
pub fn write(source: &dyn Source, draft: &mut Draft, pictures: Pictures) -> Result<()> {
    let (cache, meter) = (BlockCache::new(source), Meter::new(draft));
    let mut lexer = Lexer::new(cache.reader(0), meter.budget);
    Flow::run(draft, |flow| {
        flow.finds_headings = flow.draft.mime_type == media::RTF;
        let mut reader = Reader::new(flow, &cache, &meter);
        let mut is_closed = false;
        while let Some(token) = lexer.next()? {
            is_closed |= matches!(token, Token::Close) && reader.outer_states.len() == 1;
            reader.token(token)?;
            meter.budget.reach(lexer.position(), cache.size());
        }
        reader.finish()?;
        if let Some(page) = reader.html {
            html::write_fragment(&page, flow.draft, pictures)?;
        }
        if is_closed { Ok(()) } else { Err(Error::corrupt("The file is cut off.")) }
    })
}

impl<'r, 'f, 'd> Reader<'r, 'f, 'd> {
    fn new(flow: &'r mut Flow<'f, 'd>, cache: &'r BlockCache<'r>, meter: &'r Meter<'r>) -> Self {
        Self {
            flow,
            meter,
            cache,
            html: None,
            colours: Colours::default(),
            authors: Vec::new(),
            control: FormControl::default(),
            state: State::default(),
            outer_states: Vec::new(),
            is_optional: false,
            encoding: code_page(1252),
            default_font: 0,
            fonts: HashMap::new(),
            roles: HashMap::new(),
            pending: Pending::default(),
            name: String::new(),
            author: String::new(),
            picture: PictureData::default(),
            fields: Fields::default(),
            story: Story::default(),
            outer_stories: Vec::new(),
            notes: Notes::default(),
            headers: HeaderFilter::default(),
            footers: Vec::new(),
        }
    }

    fn token(&mut self, token: Token) -> Result<()> {
        match (token, self.state.destination) {
            (Token::Open, _) => self.open(),
            (Token::Close, _) => self.close(),
            (_, Destination::Skipped) => Ok(()),
            (Token::Word(word, number), _) => self.word(word, number),
            (Token::Text(digits), Destination::Picture) => {
                self.picture.add_digits(digits, self.meter);
                Ok(())
            }
            (Token::Binary(bytes), Destination::Picture) => {
                self.picture.add(bytes, self.meter);
                Ok(())
            }
            (Token::Binary(_), _) | (_, Destination::Container) => Ok(()),
            (Token::Text(bytes), _) => self.bytes(bytes),
            (Token::Escaped(byte), _) => self.token(Token::Text(&[byte])),
        }
    }

    fn open(&mut self) -> Result<()> {
        self.flush()?;
        self.pending.skip = 0;
        self.outer_states.push(self.state);
        self.state.on_close = OnClose::Nothing;
        check_depth(self.meter.limits, self.outer_states.len())
    }

    fn close(&mut self) -> Result<()> {
        self.flush()?;
        (self.pending.skip, self.is_optional) = (0, false);
        // The last paragraph needs no mark of its own.
        if self.outer_states.len() == 1 && !self.story.text.is_blank() {
            self.end_paragraph(self.state.paragraph.table_depth)?;
        }
        self.end_destination()?;
        // What follows the document's group is not text.
        let outside = State { destination: Destination::Container, ..State::default() };
        self.state =
            self.outer_states.pop().filter(|_| !self.outer_states.is_empty()).unwrap_or(outside);
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        while !self.outer_states.is_empty() {
            self.close()?;
        }
        self.end_paragraph(0)?;
        self.flow.replay(std::mem::take(&mut self.footers))?;
        self.notes.write(self.flow)
    }
}
