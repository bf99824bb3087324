//! Describes the lines of text that differ: those that were moved, those that were moved and
//! changed, and the rest word by word.

use crate::align::DiffBlock;
use crate::{Changes, abridged, words};
use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// A shorter line is too like others to say that it was moved and changed.
const MIN_WORDS: usize = 8;
/// The share of their words that two lines have in common, if one became the other.
const MIN_LIKENESS: f32 = 0.6;
/// Of each file. They are compared each with each.
const MAX_CANDIDATES: usize = 300;

/// Of a moved line, which only has to be recognisable.
const MAX_MOVED_BYTES: usize = 100;
/// Up to so many lines with only a new number are listed each. More are summed up.
const MAX_LISTED_RENUMBERINGS: usize = 2;

/// An old line and a new one that have most words in common, by their indexes in the lists.
struct Likeness {
    from: usize,
    to: usize,
    share: f32,
    is_same_run: bool,
}

pub fn describe(old: Vec<DiffBlock>, new: Vec<DiffBlock>, changes: &mut Changes) {
    let [(old_moved, mut old), (new_moved, mut new)] =
        [old, new].map(|all| all.into_iter().partition::<Vec<_>, _>(|it| it.other_index.is_some()));
    describe_moves(&old_moved, &new_moved, changes);
    let pairs = moved_and_changed(&old, &new);
    for (from, to) in pairs.iter().map(|(from, to)| (&old[*from], &new[*to])) {
        let edits: Vec<_> =
            words::edits(&[from], &[to]).into_iter().map(|edit| edit.text).collect();
        let places = format!("from {} to {}", from.block.place, to.block.place);
        changes.push((to.index, format!("Moved and changed {places}: {}", edits.join(" "))));
    }
    let (old_paired, new_paired): (HashSet<_>, HashSet<_>) =
        pairs.iter().map(|(from, to)| (old[*from].index, new[*to].index)).unzip();
    old.retain(|line| !old_paired.contains(&line.index));
    new.retain(|line| !new_paired.contains(&line.index));
    describe_runs(&old, &new, changes);
}

fn describe_moves(old: &[DiffBlock], new: &[DiffBlock], changes: &mut Changes) {
    let follows = |one: &DiffBlock, next: &DiffBlock| {
        next.index == one.index + 1 && next.other_index == one.other_index.map(|it| it + 1)
    };
    for group in new.chunk_by(follows) {
        let DiffBlock { block, index, other_index, .. } = &group[0];
        let origin = old.binary_search_by_key(other_index, |it| Some(it.index));
        let from = origin.map_or(String::new(), |at| format!("from {} ", old[at].block.place));
        let more = if group.len() > 1 {
            format!(" (and the next {})", group.len() - 1)
        } else {
            String::new()
        };
        let start = abridged(&block.cells[0].text, MAX_MOVED_BYTES);
        changes.push((*index, format!("Moved {from}to {}: {start}{more}", block.place)));
    }
}

/// The lines of a run are compared as one text, so that it does not matter where they are broken.
fn describe_runs(mut old: &[DiffBlock], mut new: &[DiffBlock], changes: &mut Changes) {
    let mut renumbered = Vec::new();
    while let Some(run) = old.first().into_iter().chain(new.first()).map(|it| it.run).min() {
        let (before, after) = (take_run(&mut old, run), take_run(&mut new, run));
        for edit in words::edits(&before, &after) {
            let change = (edit.index, format!("{} {}: {}", edit.verb, edit.place, edit.text));
            let list = if edit.is_renumbering { &mut renumbered } else { &mut *changes };
            list.push(change);
        }
    }
    // One clause that is put in gives all later ones another number.
    if renumbered.len() > MAX_LISTED_RENUMBERINGS {
        let more = renumbered.split_off(1).len();
        renumbered[0].1 +=
            &format!(" (and {more} more lines, of which only the leading number changed)");
    }
    changes.extend(renumbered);
}

fn take_run<'a>(lines: &mut &'a [DiffBlock], run: usize) -> Vec<&'a DiffBlock> {
    lines.split_off(..lines.partition_point(|it| it.run == run)).into_iter().flatten().collect()
}

/// Pairs of an old line and a new one, by their indexes, that are alike but in different runs.
///
/// Pairs are taken greedily, and each line is in one at most. Those within a run go first, so that
/// a line that was changed in its place does not count as moved. Then the most alike go first.
fn moved_and_changed(old: &[DiffBlock], new: &[DiffBlock]) -> Vec<(usize, usize)> {
    let [old_words, new_words] = [old, new].map(vocabularies);
    let mut pairs = Vec::new();
    for &(from, ref one) in &old_words {
        for &(to, ref other) in &new_words {
            let Some(share) = shared_words(one, other) else { continue };
            pairs.push(Likeness { from, to, share, is_same_run: old[from].run == new[to].run });
        }
    }
    pairs.sort_by(|a, b| b.is_same_run.cmp(&a.is_same_run).then(b.share.total_cmp(&a.share)));
    let (mut old_taken, mut new_taken) = (HashSet::new(), HashSet::new());
    let mut moved = Vec::new();
    for Likeness { from, to, is_same_run, .. } in pairs {
        if old_taken.contains(&from) || new_taken.contains(&to) {
            continue;
        }
        old_taken.insert(from);
        new_taken.insert(to);
        if !is_same_run {
            moved.push((from, to));
        }
    }
    moved
}

/// The Jaccard index of two vocabularies, unless it is below [`MIN_LIKENESS`].
fn shared_words(one: &[u64], other: &[u64]) -> Option<f32> {
    let [fewer, more] = if one.len() < other.len() { [one, other] } else { [other, one] };
    // The sizes alone rule most pairs out.
    if (fewer.len() as f32) < MIN_LIKENESS * more.len() as f32 {
        return None;
    }
    let common = fewer.iter().filter(|word| more.binary_search(word).is_ok()).count();
    let share = common as f32 / (one.len() + other.len() - common) as f32;
    (share >= MIN_LIKENESS).then_some(share)
}

/// The lines that are long enough, each as its index and the sorted hashes of its words.
fn vocabularies(lines: &[DiffBlock]) -> Vec<(usize, Vec<u64>)> {
    let vocabulary = |line: &DiffBlock| {
        let hash = |word| BuildHasherDefault::<DefaultHasher>::new().hash_one(word);
        let mut hashes: Vec<_> = words::split(&line.block.cells[0].text).map(hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        hashes
    };
    let all = lines.iter().map(vocabulary).enumerate();
    all.filter(|(_, words)| words.len() >= MIN_WORDS).take(MAX_CANDIDATES).collect()
}
