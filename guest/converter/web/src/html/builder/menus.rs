//! Leaves out the menus of a page that marks its main content.

use super::{Builder, Presence};
use crate::html::Find;
use crate::html::tag::Tag;
use satchel_io::Result;

#[derive(Default)]
pub(super) struct Menus<'a> {
    /// Taken when the first menu is met. A part of another file has none.
    find_main: Option<Find<'a>>,
    has_main: bool,
}

impl<'a> Menus<'a> {
    pub fn new(find_main: Find<'a>) -> Self {
        Self { find_main: Some(find_main), has_main: false }
    }
}

impl Builder<'_, '_> {
    pub(super) fn is_left_out_as_menu(&mut self, tag: &Tag) -> Result<bool> {
        // A menu that was never closed must not swallow the content.
        if tag.is_main()
            && let Some(depth) = self.stack.iter().position(|open| open.is_menu)
        {
            self.unwind(depth)?;
        }
        if !tag.is_menu() || self.format.presence != Presence::Shown {
            return Ok(false);
        }
        if let Some(find_main) = self.menus.find_main.take() {
            self.menus.has_main = find_main(self.flow.draft)?;
        }
        Ok(self.menus.has_main)
    }

    pub(super) fn report_menus(&mut self) -> Result<()> {
        if self.menus.has_main {
            self.flow.draft.notice("The page's menus are left out.")
        } else {
            Ok(())
        }
    }
}
