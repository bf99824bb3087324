//! Draws what fields hold, so that every viewer shows it.
//!
//! Each widget's text is set on a page of one small PDF, which embeds the fonts once. Those pages
//! then become the widgets' appearances.

use crate::field::{Field, Filling, Kind};
use crate::frame::Frame;
use crate::objects::{self, dictionary, get, set, shift, text};
use crate::widget_text::{PlacedLine, Setter, look};
use krilla::page::PageSettings;
use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};
use satchel_io::Result;
use satchel_typeset::{Colour, Fonts, fill_box};

const HIGHLIGHT: Colour = [0x99, 0xc1, 0xda];

#[derive(Default)]
pub struct Appearances {
    pdf: krilla::Document,
    /// For each page of that.
    drawn: Vec<Drawn>,
}

struct Drawn {
    widget: ObjectId,
    frame: Frame,
    /// For a box, the state that this is the look of.
    state: Option<Vec<u8>>,
}

impl Appearances {
    pub fn draw(
        &mut self,
        document: &Document,
        field: &Field,
        filling: &Filling,
        fonts: &mut Fonts,
    ) -> Result<()> {
        for (index, id) in field.widgets.iter().enumerate() {
            let widget = document.get_dictionary(*id).cloned().unwrap_or_default();
            let frame = Frame::of(document, &widget);
            let Some(settings) = PageSettings::from_wh(frame.width, frame.height) else { continue };
            let inherited = |key| {
                if widget.has(str::as_bytes(key)) {
                    get(document, &widget, key)
                } else {
                    get(document, &field.entries, key)
                }
            };
            // `Q` is 0 for text on the left, 1 for centred text, and 2 for text on the right.
            let share = inherited("Q").as_float().unwrap_or(0.0).clamp(0.0, 2.0) / 2.0;
            let mut setter =
                Setter { frame: &frame, look: look(&text(inherited("DA"))), share, fonts };
            let choice = field.choices.get(index).filter(|_| field.kind == Kind::Boxes);
            let state = choice.and_then(|it| it.stored.as_name().ok());
            let states = dictionary(document, &dictionary(document, &widget, "AP"), "N");
            let has_appearance =
                |state| states.get_deref(state, document).is_ok_and(|it| it.as_stream().is_ok());
            let lines = match state {
                Some(state) if has_appearance(state) => continue,
                Some(_) => setter.tick()?,
                None => setter.value(field, filling, field.max_length(document))?,
            };
            let mut page = self.pdf.start_page_with(settings);
            let mut surface = page.surface();
            for PlacedLine { line, left, top, is_highlighted } in lines {
                if is_highlighted {
                    fill_box(&mut surface, [1.0, top, frame.width - 2.0, line.height], HIGHLIGHT);
                }
                line.draw(&mut surface, left, top);
            }
            surface.finish();
            page.finish();
            self.drawn.push(Drawn { widget: *id, frame, state: state.map(Into::into) });
        }
        Ok(())
    }

    pub fn attach(self, document: &mut Document) -> Result<()> {
        if self.drawn.is_empty() {
            return Ok(());
        }
        let (pages, base) = (objects::load(&satchel_typeset::finish(self.pdf)?)?, document.max_id);
        document.max_id += pages.max_id;
        let mut replaced = Vec::new();
        for (Drawn { widget, frame, state }, page) in self.drawn.into_iter().zip(pages.page_iter())
        {
            let mut resources = pages
                .get_dictionary(page)
                .and_then(|it| it.get(b"Resources"))
                .cloned()
                .unwrap_or(Dictionary::new().into());
            shift(&mut resources, base);
            replaced.extend(pages.get_page_contents(page).into_iter().chain([page]));
            let content = pages.get_page_content(page);
            let mut add = |content: &[u8]| {
                Object::from(document.add_object(frame.form(content, resources.clone())))
            };
            let normal = match state {
                Some(state) => {
                    Dictionary::from_iter([(state, add(&content)), (b"Off".to_vec(), add(b""))])
                        .into()
                }
                None => add(&[b"/Tx BMC\n", &content[..], b"\nEMC"].concat()),
            };
            set(document, widget, "AP", Some(dictionary! { "N" => normal }.into()));
        }
        replaced.sort_unstable();
        for ((number, _), mut object) in
            objects::contents(pages).filter(|(id, _)| replaced.binary_search(id).is_err())
        {
            shift(&mut object, base);
            document.objects.insert((base + number, 0), object);
        }
        Ok(())
    }
}
