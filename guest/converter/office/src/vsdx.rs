//! Visio drawings (VSDX): each page's shapes with their text, and what connects them.

use crate::container::{Package, Xml};
use crate::flow::Flow;
use crate::ooxml::Relationships;
use crate::slides::{Frame, Shape, in_reading_order};
use satchel_document::{Block, Role, Style, Text};
use satchel_draft::Draft;
use satchel_io::{Result, Source};
use std::collections::{BTreeMap, HashMap};

const PAGES: &str = "visio/pages/pages.xml";
/// A shape is named by so much of its text, in each of its connections.
const MAX_TITLE_CHARS: usize = 120;

#[derive(Default)]
struct Drawn {
    text: String,
    /// A group without text of its own is known by that of its first member with some.
    member_text: Option<String>,
    /// The name of its kind, for one without text.
    name: String,
    /// The group that it is in.
    parent: Option<u32>,
    /// Whether it is a line with an arrow at its start and at its end. Unset, its kind decides.
    arrows: [Option<bool>; 2],
}

#[derive(Default)]
struct Page {
    shapes: HashMap<u32, Drawn>,
    /// The shapes at the start and the end of each connector.
    connectors: BTreeMap<u32, [Option<u32>; 2]>,
}

/// Where a shape stands on its page or in its group.
struct Placed {
    id: u32,
    frame: Frame,
    members: Vec<Placed>,
}

pub fn convert(source: &dyn Source, draft: &mut Draft) -> Result<()> {
    let package = Package::open(source, draft)?;
    let (links, mut pages) = (Relationships::of(&package, PAGES)?, package.xml(PAGES)?);
    Flow::run(draft, |flow| {
        while pages.child(1)? {
            let name = pages
                .attribute("Name")
                .or(pages.attribute("NameU"))
                .unwrap_or_default()
                .into_owned();
            flow.heading(2, &name)?;
            if pages.find(2, "Rel")? {
                let id = pages.relationship_id().unwrap_or_default();
                flow.attempt(&format!("The page {name}"), |flow| {
                    write_page(&mut package.xml(links.require(&id)?)?, flow)
                })?;
            }
        }
        if flow.draft.has_text() { Ok(()) } else { flow.draft.notice("The drawing holds no text.") }
    })
}

fn write_page(xml: &mut Xml, flow: &mut Flow) -> Result<()> {
    let (mut page, mut placed) = (Page::default(), Vec::new());
    while xml.descendant(1)? {
        match xml.name() {
            "Shape" => placed.push(page.read_shape(xml, None, flow)?),
            "Connect" => {
                let end = ["BeginX", "EndX"].iter().position(|cell| xml.has("FromCell", cell));
                if let (Some(end), Some(connector)) = (end, xml.number("FromSheet")) {
                    flow.hold(0)?;
                    page.connectors.entry(connector).or_default()[end] = xml.number("ToSheet");
                }
            }
            _ => {}
        }
    }
    let blocks = page.blocks(&placed);
    flow.replay(blocks)?;
    let mut connections = page.connectors.keys().filter_map(|id| page.connection(*id)).peekable();
    if connections.peek().is_some() {
        flow.block(&Block::body(Text::styled("Connections:", Style::BOLD)))?;
    }
    connections.try_for_each(|line| flow.paragraph(Role::BULLET, &line.as_str().into()))
}

impl Page {
    fn read_shape(
        &mut self,
        xml: &mut Xml,
        parent: Option<u32>,
        flow: &mut Flow,
    ) -> Result<Placed> {
        let (id, element, mut members) = (xml.number("ID").unwrap_or(0), xml.depth(), Vec::new());
        let mut drawn = Drawn { name: xml.string("Name"), parent, ..Drawn::default() };
        let (mut x, mut y, mut frame) = (0.0, 0.0, Frame::default());
        while xml.descendant(element)? {
            match xml.name() {
                "Shape" => members.push(self.read_shape(xml, Some(id), flow)?),
                "Text" => drawn.text = xml.text()?.replace('\u{2028}', "\n").trim().into(),
                "Cell" if xml.depth() == element + 1 => {
                    let value: f64 = xml.number("V").unwrap_or_default();
                    match &*xml.attribute("N").unwrap_or_default() {
                        "PinX" => x = value,
                        "PinY" => y = value,
                        "Width" => frame.width = value.abs(),
                        "Height" => frame.height = value.abs(),
                        "BeginArrow" => drawn.arrows[0] = Some(value != 0.0),
                        "EndArrow" => drawn.arrows[1] = Some(value != 0.0),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        // A shape is pinned at its middle, and heights count upwards.
        (frame.left, frame.top) = (x - frame.width / 2.0, -y - frame.height / 2.0);
        flow.hold(3 * drawn.text.len() + drawn.name.len() + size_of::<Drawn>())?;
        let first = members.iter().find_map(|member| self.title(member.id));
        drawn.member_text = first.map(|text| text.chars().take(MAX_TITLE_CHARS).collect());
        self.shapes.entry(id).or_insert(drawn);
        Ok(Placed { id, frame, members })
    }

    fn blocks(&self, placed: &[Placed]) -> Vec<Block> {
        let shape = |Placed { id, frame, members }: &Placed| {
            let own = self.shapes.get(id).filter(|it| !it.text.is_empty());
            let own = own.map(|shape| Block::body(shape.text.as_str()));
            Shape::new(Some(*frame), own.into_iter().chain(self.blocks(members)).collect())
        };
        let shapes = placed.iter().filter(|it| self.connection(it.id).is_none()).map(shape);
        in_reading_order(shapes.filter(|shape| !shape.blocks.is_empty()).collect())
    }

    fn title(&self, id: u32) -> Option<&str> {
        let shape = self.shapes.get(&id)?;
        Some(&*shape.text).filter(|text| !text.is_empty()).or(shape.member_text.as_deref())
    }

    fn connection(&self, id: u32) -> Option<String> {
        let name = |end: Option<u32>| {
            let shape = self.shapes.get(&end?)?;
            let title = self.title(end?).or_else(|| self.title(shape.parent?));
            // Names run "Router", "Router.12".
            let kind = shape.name.rsplit('.').find(|it| it.contains(char::is_alphabetic));
            let title =
                title.map_or_else(|| format!("({})", kind.unwrap_or("a shape")), String::from);
            Some(title.chars().take(MAX_TITLE_CHARS).collect::<String>().replace('\n', " "))
        };
        let [from, to] = self.connectors.get(&id)?.map(name);
        let sign = match self.shapes.get(&id)?.arrows {
            [Some(true), Some(true)] => "↔",
            [Some(true), _] => "←",
            [_, Some(false)] => "—",
            _ => "→",
        };
        let label = self.title(id).map(|label| format!(": {}", label.replace('\n', " ")));
        Some(format!("{} {sign} {}{}", from?, to?, label.unwrap_or_default()))
    }
}
