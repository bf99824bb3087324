//! The subject, the people and the date of an Outlook message.

use super::CLASS;
use crate::properties::Store;
use crate::property_ids::{DISPLAY_NAME, SUBJECT};
use crate::{SENT_BY, mailbox, outlook_items, write_headers};
use satchel_draft::Draft;
use satchel_io::Result;

const SENDER_NAME: &[u16] = &[0x0c1a];
const SENDER_ADDRESS: &[u16] = &[0x5d01, 0x0c1f];
/// The one on whose behalf it was sent.
const AUTHOR_NAME: &[u16] = &[0x0042];
const AUTHOR_ADDRESS: &[u16] = &[0x5d02, 0x0065];
const RECIPIENT_ADDRESS: &[u16] = &[0x39fe, 0x3003];
const RECIPIENT_KIND: u16 = 0x0c15;
/// To, Cc and Bcc as Outlook shows them.
const RECIPIENT_NAMES: [u16; 3] = [0x0e04, 0x0e03, 0x0e02];
const SENT: u16 = 0x0039;
const DELIVERED: u16 = 0x0e06;

pub fn write_envelope(store: &mut Store, message: &str, draft: &mut Draft) -> Result<()> {
    let mut recipients: [Vec<String>; 3] = Default::default();
    for storage in store.children(message, "__recip_version1.0_")? {
        // 1 is To, 2 Cc and 3 Bcc.
        let kind = store.number(&storage, RECIPIENT_KIND)?.unwrap_or(1) & 3;
        let person = person(store, &storage, &[DISPLAY_NAME], RECIPIENT_ADDRESS)?;
        recipients[kind.saturating_sub(1) as usize].push(person);
    }
    if recipients.iter().all(Vec::is_empty) {
        for (list, id) in recipients.iter_mut().zip(RECIPIENT_NAMES) {
            list.extend(store.string(message, &[id])?);
        }
    }
    let [to, cc, bcc] = recipients.map(|people| people.join(", "));
    let date = store.number(message, SENT)?.or(store.number(message, DELIVERED)?);
    let date = date.and_then(outlook_items::time).map(|date| date.to_rfc822()).unwrap_or_default();
    let author = person(store, message, AUTHOR_NAME, AUTHOR_ADDRESS)?;
    let sender = person(store, message, SENDER_NAME, SENDER_ADDRESS)?;
    let (from, sender) = match is_same(&author, &sender) {
        true => (if author.len() > sender.len() { author } else { sender }, String::new()),
        false => (author, sender),
    };
    let mut fields = vec![
        ("From", from),
        (SENT_BY, sender),
        ("To", to),
        ("Cc", cc),
        ("Bcc", bcc),
        ("Date", date),
    ];
    let class = store.string(message, CLASS)?.unwrap_or_default();
    fields.extend(outlook_items::fields(store, message, &class)?);
    write_headers(1, &store.string(message, &[SUBJECT])?.unwrap_or_default(), &fields, draft)
}

fn person(store: &mut Store, storage: &str, name: &[u16], address: &[u16]) -> Result<String> {
    // Exchange's own addresses are directory paths, which tell a reader nothing.
    let address = store.string(storage, address)?.filter(|address| !address.starts_with('/'));
    Ok(mailbox(store.string(storage, name)?.as_deref(), address.as_deref()))
}

/// Whether two people are one, of whom the name or the address may be missing once.
fn is_same(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    let address = |person: &str| {
        Some(person.strip_suffix(')')?.rsplit_once('(')?.1.to_owned()).filter(|it| it.contains('@'))
    };
    one.contains(&other)
        || other.contains(&one)
        || address(&one).is_some_and(|it| Some(it) == address(&other))
}
