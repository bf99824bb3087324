//! What styles say of a paragraph or a run. Each may leave a matter to its parent.

use super::Reader;
use super::message::Message;
use super::schema::character;
use crate::flow::{MAX_ANCESTORS, role_of_style};
use satchel_document::{Role, Style};
use satchel_io::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    None,
    Bullet,
    Number,
}

impl Reader<'_, '_, '_> {
    fn inherited<T>(
        &self,
        mut id: Option<u64>,
        read: impl Fn(Message) -> Option<T>,
    ) -> Result<Option<T>> {
        for _ in 0..MAX_ANCESTORS {
            let style = self.objects.get(id)?;
            let found = read(style.fields());
            id = style.fields().get(1).link(3);
            if found.is_some() || id.is_none() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// A style's name is in the user's language. Its identifier ends with the English one.
    pub(super) fn role(&self, style: Option<u64>) -> Result<Role> {
        let role = self.inherited(style, |style| {
            let (name, identifier) = (style.get(1).text(1), style.get(1).text(2));
            let english = identifier.rsplit('-').next().unwrap_or_default();
            (!name.is_empty()).then(|| role_of_style(name).or_else(|| role_of_style(english)))
        })?;
        Ok(role.flatten().unwrap_or_default())
    }

    pub(super) fn emphasis(&self, style: Option<u64>) -> Result<Style> {
        let setting = |field| self.inherited(style, |style| style.get(11).number(field));
        let script = setting(character::SCRIPT)?;
        Ok(Style::PLAIN
            .with(Style::BOLD, setting(character::BOLD)? > Some(0))
            .with(Style::ITALIC, setting(character::ITALIC)? > Some(0))
            .with(Style::STRIKE, setting(character::STRIKE)? > Some(0))
            .with(Style::SUPERSCRIPT, script == Some(1))
            .with(Style::SUBSCRIPT, script == Some(2)))
    }

    pub(super) fn label(&self, list_style: Option<u64>, depth: u8) -> Result<Label> {
        let kind = self
            .inherited(list_style, |style| style.all(11).nth(depth.into())?.0.first().copied())?;
        Ok(match kind {
            None | Some(0) => Label::None,
            Some(3) => Label::Number,
            Some(_) => Label::Bullet,
        })
    }
}
