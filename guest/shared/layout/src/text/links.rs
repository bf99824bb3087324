//! Finds the words that each link covers.

use super::{Sheet, Word};
use crate::Page;
use crate::frame::Frame;
use satchel_io::{Budget, Result};

impl Sheet {
    /// Gives each word the link that covers it. An address that is spelled out needs no second copy.
    pub(super) fn read_links(&mut self, page: &Page, frame: Frame, budget: &Budget) -> Result<()> {
        for (index, link) in (0..=u16::MAX).zip(&page.links) {
            budget.spend(self.drawn.len() as u64 / 2)?;
            let area = frame.rect(link.rect);
            let is_covered = |word: &Word| area.holds_center_of(word.rect());
            let covered = self.drawn.iter().filter(|word| is_covered(word));
            let text: String = covered.map(|word| self.text(word)).collect();
            // A link that wraps comes as one link for each of its lines.
            let with_neighbours =
                page.links.iter().skip(usize::from(index).saturating_sub(1)).take(3);
            let is_wrapped = with_neighbours.filter(|near| near.target == link.target).count() > 1;
            if !spells_out(&text, &link.target, is_wrapped) {
                for word in self.drawn.iter_mut().filter(|word| is_covered(word)) {
                    word.link = Some(index);
                }
            }
        }
        Ok(())
    }
}

/// Whether `text` is the address `target`, or one line of it if it `is_wrapped`.
fn spells_out(text: &str, target: &str, is_wrapped: bool) -> bool {
    fn without_scheme(address: &str) -> &str {
        let address = address.trim_matches(|c: char| !c.is_alphanumeric());
        ["https://", "http://", "mailto:"]
            .iter()
            .find_map(|scheme| address.strip_prefix(scheme))
            .unwrap_or(address)
    }
    let is_piece = is_wrapped && text.contains(['/', '.']) && target.contains(without_scheme(text));
    is_piece || text.contains(without_scheme(target))
}
