//! The labels of a list's items.

use super::Builder;
use crate::html::css::Declared;
use crate::html::element::Kind;
use crate::html::tag::Tag;
use satchel_document::{Marker, Numeral};

/// How an ordered list counts.
pub(super) struct Count {
    next: u32,
    numeral: Numeral,
    is_reversed: bool,
}

impl Count {
    /// None for a list of bullets. One that counts down from its length, which is not known before
    /// its end, gets bullets too.
    pub fn of(tag: &Tag, declared: &Declared) -> Option<Self> {
        let is_list = matches!(&tag.name[..], b"ol" | b"ul");
        let numeral = declared
            .numeral
            .or((tag.name == b"ol").then_some(Numeral::Decimal))
            .filter(|_| is_list)?;
        let is_reversed = tag.get("reversed").is_some();
        let next = tag.number("start").or((!is_reversed).then_some(1))?;
        Some(Self { next, numeral, is_reversed })
    }
}

impl Builder<'_, '_> {
    pub(super) fn begin_item(&mut self, tag: &Tag, declared: &Declared) {
        let list = self.stack.iter_mut().rfind(|open| open.kind == Kind::List);
        let label = list.and_then(|list| list.count.as_mut()).and_then(|count| {
            let number = tag.number("value").unwrap_or(count.next);
            count.next = number.saturating_add_signed(if count.is_reversed { -1 } else { 1 });
            match declared.numeral.unwrap_or(count.numeral) {
                Numeral::Decimal => Some(Marker::Number(number)),
                numeral => Marker::parse(&format!("{}.", numeral.spell(number))),
            }
        });
        self.marker = Some(label.unwrap_or(Marker::Bullet));
        self.format.in_item = true;
    }
}
