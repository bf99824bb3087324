//! Tells lines that were moved from those that were changed.

use crate::align::Held;
use crate::{Changes, abridged, words};
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A shorter line is too like others to say that it was moved and changed.
const MIN_WORDS: usize = 8;
/// The share of their words that two lines have in common, if one became the other.
const MIN_LIKENESS: f32 = 0.6;
/// Of each file. They are compared each with each.
const MAX_CANDIDATES: usize = 300;

pub fn describe(old: Vec<Held>, new: Vec<Held>, changes: &mut Changes) {
    let [(old_moved, mut old), (new_moved, mut new)] =
        [old, new].map(|all| all.into_iter().partition::<Vec<_>, _>(|it| it.twin.is_some()));
    describe_moves(&old_moved, &new_moved, changes);
    let pairs = moved_and_changed(&old, &new);
    for (from, to) in pairs.iter().map(|(from, to)| (&old[*from], &new[*to])) {
        let edits: Vec<_> =
            words::edits(&[from], &[to]).into_iter().map(|edit| edit.text).collect();
        let places = format!("from {} to {}", from.block.place, to.block.place);
        changes.push((to.index, format!("Moved and changed {places}: {}", edits.join(" "))));
    }
    let taken: (HashSet<_>, HashSet<_>) =
        pairs.iter().map(|(from, to)| (old[*from].index, new[*to].index)).unzip();
    old.retain(|it| !taken.0.contains(&it.index));
    new.retain(|it| !taken.1.contains(&it.index));
    describe_runs(&old, &new, changes);
}

fn describe_moves(old: &[Held], new: &[Held], changes: &mut Changes) {
    let follows = |one: &Held, next: &Held| {
        next.index == one.index + 1 && next.twin == one.twin.map(|it| it + 1)
    };
    for group in new.chunk_by(follows) {
        let Held { block, index, twin, .. } = &group[0];
        let origin = old.binary_search_by_key(twin, |it| Some(it.index));
        let from = origin.map_or(String::new(), |at| format!("from {} ", old[at].block.place));
        let more = if group.len() > 1 {
            format!(" (and the next {})", group.len() - 1)
        } else {
            String::new()
        };
        let start = abridged(&block.cells[0].text, 100);
        changes.push((*index, format!("Moved {from}to {}: {start}{more}", block.place)));
    }
}

/// The lines of a run are compared as one text, so that it does not matter where they are broken.
fn describe_runs(mut old: &[Held], mut new: &[Held], changes: &mut Changes) {
    let mut renumbered = Vec::new();
    while let Some(run) = old.first().into_iter().chain(new.first()).map(|it| it.run).min() {
        let (before, after) = (take_run(&mut old, run), take_run(&mut new, run));
        for edit in words::edits(&before, &after) {
            let change = (edit.index, format!("{} {}: {}", edit.verb, edit.place, edit.text));
            if edit.is_renumbering { &mut renumbered } else { &mut *changes }.push(change);
        }
    }
    // One clause that is put in gives all later ones another number.
    if renumbered.len() > 2 {
        let more = renumbered.split_off(1).len();
        renumbered[0].1 +=
            &format!(" (and {more} more lines, of which only the leading number changed)");
    }
    changes.extend(renumbered);
}

fn take_run<'a>(lines: &mut &'a [Held], run: usize) -> Vec<&'a Held> {
    lines.split_off(..lines.partition_point(|it| it.run == run)).into_iter().flatten().collect()
}

/// Indices into both, of lines whose best likeness lies in another run.
fn moved_and_changed(old: &[Held], new: &[Held]) -> Vec<(usize, usize)> {
    let [old_words, new_words] = [old, new].map(vocabularies);
    let mut likenesses = Vec::new();
    for (from, one) in &old_words {
        for (to, other) in &new_words {
            let [fewer, more] = if one.len() < other.len() { [one, other] } else { [other, one] };
            if fewer.len() as f32 >= MIN_LIKENESS * more.len() as f32 {
                let common = fewer.iter().filter(|word| more.binary_search(word).is_ok()).count();
                let likeness = common as f32 / (one.len() + other.len() - common) as f32;
                let is_near = old[*from].run == new[*to].run;
                likenesses
                    .extend((likeness >= MIN_LIKENESS).then_some((is_near, likeness, *from, *to)));
            }
        }
    }
    likenesses.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let (mut froms, mut tos) = (HashSet::new(), HashSet::new());
    likenesses
        .retain(|(_, _, from, to)| !froms.contains(from) && tos.insert(*to) && froms.insert(*from));
    likenesses
        .into_iter()
        .filter(|(is_near, ..)| !is_near)
        .map(|(.., from, to)| (from, to))
        .collect()
}

/// Each with its index, and the sorted hashes of its words.
fn vocabularies(lines: &[Held]) -> Vec<(usize, Vec<u64>)> {
    let vocabulary = |line: &Held| {
        let hash = |word| BuildHasherDefault::<DefaultHasher>::new().hash_one(word);
        let mut hashes: Vec<_> = words::split(&line.block.cells[0].text).map(hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        hashes
    };
    let all = lines.iter().map(vocabulary).enumerate();
    all.filter(|(_, words)| words.len() >= MIN_WORDS).take(MAX_CANDIDATES).collect()
}
