//! What a reader of a file's text should know about it, in words.

use satchel_io::{Warning, flag};
use std::collections::{BTreeMap, BTreeSet};

/// What each known flag means for a reader.
const MEANINGS: [(&str, &str); 5] = [
    (flag::ASSET_ONLY, "No text was taken from this file."),
    (flag::TRUNCATED, "Only a part of this file was converted."),
    (flag::NEEDS_OCR, "Some pages are scans whose text has not been read."),
    (flag::OCR, "Some of the text comes from OCR and may be wrong."),
    (flag::EMBEDDED_IMAGES, "The file holds pictures, which are not shown here."),
];
/// Of one code. An archive can have a warning for each member.
const MAX_WARNINGS: usize = 5;

/// A sentence for each flag and warning. Many warnings of one code are counted.
pub fn caveats(flags: &[&str], warnings: &[Warning]) -> Vec<String> {
    let raised = MEANINGS.iter().filter(|(name, _)| flags.contains(name));
    let mut sentences: Vec<String> = raised.map(|(_, meaning)| (*meaning).into()).collect();
    let is_known = |flag: &str| MEANINGS.iter().any(|(name, _)| *name == flag);
    let others = flags.iter().filter(|flag| !is_known(flag));
    sentences.extend(others.map(|flag| format!("It is flagged {flag}.")));

    let (mut counts, mut seen) = (BTreeMap::<_, usize>::new(), BTreeSet::new());
    for Warning { code, message } in warnings.iter().filter(|it| seen.insert(&it.message)) {
        let count = counts.entry(code).or_default();
        *count += 1;
        sentences.extend((*count <= MAX_WARNINGS).then(|| message.clone()));
    }
    for (code, count) in counts.into_iter().filter(|(_, count)| *count > MAX_WARNINGS) {
        let more = count - MAX_WARNINGS;
        sentences.push(format!("There are {more} more warnings of the kind {code}."));
    }
    sentences
}
