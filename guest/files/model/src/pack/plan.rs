//! Shares a request's room out among its files, so that earlier messages stay as they were sent for
//! as long as they can. A provider's prompt cache holds only up to the first change.
//!
//! Nothing is stored for that. Each request goes through the history from its start, and decides at
//! each message what was decided when that message was the last. A message's files come first. If
//! the earlier ones still fit beside them, those stay. If not, they shrink to half the room in one
//! step, the oldest first, so that the next few messages fit without another change. What has
//! shrunk never grows again.

use super::offer::Offer;
use super::room::Room;
use super::{Cost, Packed, Reader};
use satchel_io::Result;
use satchel_library::Session;

/// More than the JSON around any file, and the line that stands for it or follows it.
const PART_BYTES: u64 = 1536;
/// After a step, so many messages like the last one should fit, that one included.
const MESSAGES_BETWEEN_STEPS: u64 = 3;
/// This share of the room is kept for the cards of files that do not fit.
const CARDS_DIVISOR: u64 = 20;

pub struct Plan<'a> {
    room: Room,
    /// What is left for files, after all else in the messages so far.
    left: Cost,
    /// In the order in which they came.
    offers: Vec<Offer<'a>>,
    /// The indexes of the offers that take room, newest message first.
    live: Vec<usize>,
    /// What those take together.
    used: Cost,
}

impl<'a> Plan<'a> {
    pub fn new(session: &Session, reader: Reader) -> Self {
        let room = Room::new(&session.settings, reader);
        Self {
            left: room.whole(),
            room,
            offers: Vec::new(),
            live: Vec::new(),
            used: Cost::default(),
        }
    }

    /// Takes the next message: its files, and what it holds beside them.
    pub fn add(&mut self, spent: Cost, offers: Vec<Offer<'a>>) -> Result<()> {
        let parts = Cost { sent_bytes: offers.len() as u64 * PART_BYTES, ..Cost::default() };
        self.left = self.left - spent - parts;
        if offers.is_empty() && self.used.fits(self.left) {
            return Ok(());
        }
        let first = self.offers.len();
        for mut offer in offers {
            offer.begin(&self.room)?;
            self.offers.push(offer);
        }
        let new: Vec<_> = (first..self.offers.len()).collect();
        let taken = self.fill(&new, self.left)?;
        let old = std::mem::take(&mut self.live);
        if !(self.used + taken).fits(self.left) {
            let share = self.left.zip(taken, share_of_earlier);
            let at_least_cards = share.zip(self.cards_share(), u64::max);
            let at_most_the_rest = at_least_cards.zip(self.left - taken, u64::min);
            self.used = self.fill(&old, at_most_the_rest)?;
        }
        self.used = self.used + taken;
        self.live =
            new.into_iter().chain(old).filter(|index| self.offers[*index].takes_room()).collect();
        Ok(())
    }

    /// What becomes of each file, in the order in which they came.
    pub fn finish(self) -> Result<Vec<Packed>> {
        self.offers.into_iter().map(Offer::finish).collect()
    }

    /// Shrinks these offers until they fit together, and returns what they then take. The first has
    /// the first pick, once a card is set aside for each of the others.
    fn fill(&mut self, indices: &[usize], mut left: Cost) -> Result<Cost> {
        let sum = |offers: &[Offer]| {
            indices.iter().fold(Cost::default(), |sum, index| sum + offers[*index].cost())
        };
        if sum(&self.offers).fits(left) {
            return Ok(sum(&self.offers));
        }
        let mut cards = Vec::new();
        let mut for_cards = self.cards_share().zip(left, u64::min);
        for index in indices {
            let card = self.offers[*index].card_cost()?;
            if !card.fits(for_cards) {
                break;
            }
            (for_cards, left) = (for_cards - card, left - card);
            cards.push(card);
        }
        for (place, index) in indices.iter().enumerate() {
            let offer = &mut self.offers[*index];
            let own_card = cards.get(place).copied().unwrap_or_default();
            offer.shrink_into(left + own_card, &self.room)?;
            left = left + own_card - offer.cost();
        }
        Ok(sum(&self.offers))
    }

    fn cards_share(&self) -> Cost {
        let Cost { tokens, sent_bytes, .. } = self.left;
        Cost {
            tokens: tokens / CARDS_DIVISOR,
            sent_bytes: sent_bytes / CARDS_DIVISOR,
            ..Cost::default()
        }
    }
}

/// In one measure: what the earlier files keep of `room` when the last message takes `newest`. With
/// that message they fill at most half of it, and leave room for more messages of that size.
fn share_of_earlier(room: u64, newest: u64) -> u64 {
    let fitting = room.checked_div(newest).unwrap_or(u64::MAX).min(MESSAGES_BETWEEN_STEPS);
    let spare = room - fitting * newest;
    match fitting {
        // The last message has over half by itself.
        0 | 1 => spare / 2,
        _ => spare.min(room / 2 - newest),
    }
}
