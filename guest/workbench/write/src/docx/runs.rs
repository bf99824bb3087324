//! A paragraph's runs: styled words, links, pictures and footnotes.

use crate::document::{Document, Picture};
use crate::escape::Escaped;
use crate::package::Relationships;
use satchel_document::{Run, Style, Text};

const EMUS_PER_POINT: f32 = 12_700.0;
const NOTE_STYLE: &str = r#"<w:rPr><w:rStyle w:val="FootnoteReference"/></w:rPr>"#;

pub struct Runs<'a> {
    document: &'a Document<'a>,
    /// Of the part that is being written.
    pub links: Relationships,
    /// In half points, where it is not that of the paragraph's style.
    pub size: Option<u32>,
    pictures: usize,
    /// Word lets only one place refer to a footnote.
    referred_notes: usize,
}

impl<'a> Runs<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            links: Relationships::default(),
            size: None,
            pictures: 0,
            referred_notes: 0,
        }
    }

    /// A picture must fit `room`, in points.
    pub fn paragraph(
        &mut self,
        style: &str,
        properties: &str,
        lead: &str,
        text: &Text,
        room: (f32, f32),
    ) -> String {
        let is_right_to_left =
            text.as_str().chars().find(|c| c.is_alphabetic()).is_some_and(is_right_to_left);
        // The schema wants the direction before these.
        let later = ["<w:spacing", "<w:ind", "<w:jc"].iter().find_map(|tag| properties.find(tag));
        let (before, after) = properties.split_at(later.unwrap_or(properties.len()));
        let direction = if is_right_to_left { "<w:bidi/>" } else { "" };
        let lead = if lead.is_empty() {
            String::new()
        } else {
            self.words(&format!("{lead} "), Style::PLAIN, false)
        };
        let runs = self.runs(text, room);
        format!(
            r#"<w:p><w:pPr><w:pStyle w:val="{style}"/>{before}{direction}{after}</w:pPr>{lead}{runs}</w:p>"#
        )
    }

    pub fn note(&mut self, number: usize, text: &Text, room: (f32, f32)) -> String {
        let space = self.words(" ", Style::PLAIN, false);
        // A picture in a note takes a quarter of the page at most.
        let runs = self.runs(text, (room.0, room.1 / 4.0));
        format!(
            r#"<w:footnote w:id="{number}"><w:p><w:pPr><w:pStyle w:val="FootnoteText"/></w:pPr><w:r>{NOTE_STYLE}<w:footnoteRef/></w:r>{space}{runs}</w:p></w:footnote>"#
        )
    }

    fn runs(&mut self, text: &Text, room: (f32, f32)) -> String {
        let run = |(range, run): (_, &Run)| {
            let words: &str = &text.as_str()[range as std::ops::Range<usize>];
            match run {
                Run::Styled { style, link: Some(url) } => {
                    let id = self.links.add("hyperlink", url);
                    format!(
                        r#"<w:hyperlink r:id="{id}">{}</w:hyperlink>"#,
                        self.words(words, *style, true)
                    )
                }
                Run::Styled { style, .. } => self.words(words, *style, false),
                Run::Note(label) => self.reference(label),
                Run::Image(target)
                    if let Some((index, picture)) = self.document.picture(target) =>
                {
                    self.picture(index, picture, words, room)
                }
                _ => self.words(words, Style::PLAIN, false),
            }
        };
        text.runs().map(run).collect()
    }

    fn words(&self, words: &str, style: Style, is_link: bool) -> String {
        let size = self.size.map(|size| format!(r#"<w:sz w:val="{size}"/>"#)).unwrap_or_default();
        // In the order that the schema demands.
        let marks = [
            (style.has(Style::CODE), r#"<w:rStyle w:val="VerbatimChar"/>"#),
            (is_link && !style.has(Style::CODE), r#"<w:rStyle w:val="Hyperlink"/>"#),
            (style.has(Style::BOLD), "<w:b/><w:bCs/>"),
            (style.has(Style::ITALIC), "<w:i/><w:iCs/>"),
            (style.has(Style::STRIKE), "<w:strike/>"),
            (true, &size),
            (style.has(Style::INSERTED), r#"<w:u w:val="single"/>"#),
            (style.has(Style::SUPERSCRIPT), r#"<w:vertAlign w:val="superscript"/>"#),
            (
                style.has(Style::SUBSCRIPT) && !style.has(Style::SUPERSCRIPT),
                r#"<w:vertAlign w:val="subscript"/>"#,
            ),
            (words.chars().any(is_right_to_left), "<w:rtl/>"),
        ];
        let marks: String =
            marks.iter().filter(|(is_on, _)| *is_on).map(|(_, mark)| *mark).collect();
        const OPEN: &str = r#"<w:t xml:space="preserve">"#;
        let text = Escaped(words).to_string();
        let text = text
            .replace('\n', &format!("</w:t><w:br/>{OPEN}"))
            .replace('\t', &format!("</w:t><w:tab/>{OPEN}"));
        format!("<w:r><w:rPr>{marks}</w:rPr>{OPEN}{text}</w:t></w:r>")
    }

    fn reference(&mut self, label: &str) -> String {
        match self.document.note_number(label) {
            Some(number) if number > self.referred_notes => {
                self.referred_notes = number;
                format!(r#"<w:r>{NOTE_STYLE}<w:footnoteReference w:id="{number}"/></w:r>"#)
            }
            number => self.words(
                &number.map_or(label.into(), |it| it.to_string()),
                Style::SUPERSCRIPT,
                false,
            ),
        }
    }

    fn picture(
        &mut self,
        index: usize,
        picture: &Picture,
        description: &str,
        room: (f32, f32),
    ) -> String {
        let (width, height) = picture.size_within(room.0, room.1);
        let [width, height] = [width, height].map(|points| (points * EMUS_PER_POINT) as u64);
        self.pictures += 1;
        let id = self.links.add("image", &picture_path(index, picture));
        format!(
            include_str!("picture.xml"),
            width = width,
            height = height,
            id = id,
            number = self.pictures,
            description = Escaped(description)
        )
    }
}

pub fn picture_path(index: usize, picture: &Picture) -> String {
    format!("media/image{}.{}", index + 1, if picture.is_png { "png" } else { "jpg" })
}

/// Hebrew, Arabic and their neighbours.
fn is_right_to_left(character: char) -> bool {
    ('\u{590}'..='\u{8ff}').contains(&character)
}
