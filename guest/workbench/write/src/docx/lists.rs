//! Word's own numbering, so that a list stays right when a person edits it.

use satchel_document::{Marker, check_box};

const LEVELS: usize = 9;
/// In twips.
const INDENT: u32 = 400;
const BULLETS: [char; 3] = ['•', '◦', '▪'];
/// How far a bullet or a check box stands before its text. A number needs the whole indent.
const BULLET_HANG: u32 = INDENT * 3 / 4;

#[derive(Default)]
pub struct Lists {
    /// For each numbered list, its level and its first number. The bullets have the id before them.
    numbered: Vec<(u8, u32)>,
    /// For each level, the open list's id and its next number.
    open: [Option<(usize, u32)>; LEVELS],
}

impl Lists {
    /// The properties of an item's paragraph, and what stands before its text.
    pub fn item(&mut self, depth: u8, marker: &Marker, is_last: bool) -> (String, &'static str) {
        let (level, left) = (usize::from(depth), INDENT * (u32::from(depth) + 1));
        self.open[level + 1..].fill(None);
        let spacing = if is_last { r#"<w:spacing w:after="140"/>"# } else { "" };
        let id = match *marker {
            Marker::Continuation => return (format!(r#"{spacing}<w:ind w:left="{left}"/>"#), ""),
            Marker::Task { done } => {
                return (
                    format!(r#"{spacing}<w:ind w:left="{left}" w:hanging="{}"/>"#, BULLET_HANG),
                    check_box(done),
                );
            }
            Marker::Number(number) => {
                let id = self.open[level]
                    .filter(|(_, next)| *next == number)
                    .map(|(id, _)| id)
                    .unwrap_or_else(|| {
                        self.numbered.push((depth, number));
                        self.numbered.len() + 1
                    });
                self.open[level] = Some((id, number + 1));
                id
            }
            _ => 1,
        };
        (
            format!(
                r#"<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{id}"/></w:numPr>{spacing}"#
            ),
            "",
        )
    }

    pub fn finish(self) -> String {
        let definition = |id: usize, format: &str| {
            let level = |level: usize| {
                let text = if id == 0 {
                    BULLETS[level % BULLETS.len()].into()
                } else {
                    format!("%{}.", level + 1)
                };
                let left = INDENT * (level as u32 + 1);
                let hanging = if id == 0 { BULLET_HANG } else { INDENT };
                format!(
                    r#"<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/><w:lvlJc w:val="left"/><w:pPr><w:ind w:left="{left}" w:hanging="{hanging}"/></w:pPr></w:lvl>"#
                )
            };
            let levels: String = (0..LEVELS).map(level).collect();
            format!(
                r#"<w:abstractNum w:abstractNumId="{id}"><w:multiLevelType w:val="hybridMultilevel"/>{levels}</w:abstractNum>"#
            )
        };
        // Word counts on through all lists of one definition, so those of each level have their own.
        let mut xml = definition(0, "bullet");
        xml.extend((1..=LEVELS).map(|id| definition(id, "decimal")));
        xml += r#"<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"#;
        for (id, (level, start)) in (2..).zip(self.numbered) {
            xml += &format!(
                r#"<w:num w:numId="{id}"><w:abstractNumId w:val="{}"/><w:lvlOverride w:ilvl="{level}"><w:startOverride w:val="{start}"/></w:lvlOverride></w:num>"#,
                level + 1
            );
        }
        xml
    }
}
