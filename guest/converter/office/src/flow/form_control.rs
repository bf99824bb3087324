//! What a check box or a drop-down list of a Word form shows.

use satchel_document::check_box;

/// A field of a form, as DOC and RTF describe it.
#[derive(Default)]
pub struct FormControl {
    pub kind: i32,
    /// Whether the box is checked, or which entry is chosen.
    pub result: Option<i32>,
    pub default: i32,
    pub entries: Vec<String>,
}

impl FormControl {
    const CHECK_BOX: i32 = 1;
    pub const LIST: i32 = 2;
    /// The result of a control that nobody has changed.
    const UNCHANGED: i32 = 25;

    /// Empty for a text field, whose value is in the text.
    pub fn shown(self) -> String {
        let result = self.result.filter(|it| *it != Self::UNCHANGED).unwrap_or(self.default);
        match self.kind {
            Self::CHECK_BOX => check_box(result != 0).into(),
            Self::LIST => self.entries.into_iter().nth(result as usize).unwrap_or_default(),
            _ => String::new(),
        }
    }
}
