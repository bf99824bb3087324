//! Finds the blocks that differ, by their hashes, and loads those.

use crate::columns::Projection;
use crate::{Block, Blocks, Place};
use imara_diff::{Algorithm, Diff, Token};
use satchel_io::{Error, Limits, Result};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Of the blocks that differ, in each file. A model would not read through more.
const MAX_HELD_BYTES: usize = 3 << 19;
const BLOCK_BYTES: usize = 128;
const CELL_BYTES: usize = 40;

/// A block that the other file does not have in its place.
pub struct Held {
    pub block: Block,
    pub index: usize,
    /// Numbers the run of differing blocks, alike in both files.
    pub run: usize,
    /// Where that run starts in the second file.
    pub anchor: usize,
    /// The index of the same block elsewhere in the other file.
    pub twin: Option<usize>,
}

pub struct Differing {
    pub blocks: [Vec<Held>; 2],
    pub unseen: usize,
    /// How many, and the first one's index and place.
    pub moved_rows: Option<(usize, usize, Place)>,
}

pub fn align(files: [Blocks; 2], projection: &Projection, limits: &Limits) -> Result<Differing> {
    let max = limits.tables.max_compared_blocks;
    let (tokens, count) =
        number([hash(files[0], 0, projection, max)?, hash(files[1], 1, projection, max)?]);
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &tokens[0], &tokens[1], count);
    let runs: Vec<_> = diff.hunks().map(|hunk| [hunk.before, hunk.after]).collect();
    let twins = twins(&tokens, &runs);
    drop((tokens, diff));

    let mut differing = Differing { blocks: Default::default(), unseen: 0, moved_rows: None };
    for (side, file) in files.into_iter().enumerate().filter(|_| !runs.is_empty()) {
        let (mut indices, mut run, mut bytes) = (0.., 0, 0);
        file(&mut |block| {
            let index: u32 = indices.next().unwrap_or_default();
            while runs.get(run).is_some_and(|it| it[side].end <= index) {
                run += 1;
            }
            let Some(ranges) = runs.get(run).filter(|it| it[side].contains(&index)) else {
                return Ok(());
            };
            let twin = twins[side]
                .binary_search_by_key(&index, |it| it.0)
                .ok()
                .map(|at| twins[side][at].1 as usize);
            if twin.is_some() && block.header.is_some() {
                if side == 1 {
                    differing.moved_rows.get_or_insert((0, index as usize, block.place)).0 += 1;
                }
                return Ok(());
            }
            bytes += BLOCK_BYTES
                + block
                    .cells
                    .iter()
                    .map(|it| CELL_BYTES + it.text.len() + it.key.len())
                    .sum::<usize>();
            if bytes > MAX_HELD_BYTES {
                bytes = MAX_HELD_BYTES;
                differing.unseen += 1;
                return Ok(());
            }
            let (block, anchor) = (projection.apply(side, block), ranges[1].start as usize);
            differing.blocks[side].push(Held { block, index: index as usize, run, anchor, twin });
            Ok(())
        })?;
    }
    Ok(differing)
}

fn hash(file: Blocks, side: usize, projection: &Projection, max: u64) -> Result<Vec<u64>> {
    let (mut hashes, mut key) = (Vec::new(), String::new());
    file(&mut |block| {
        if hashes.len() as u64 == max {
            return Err(Error::limit_exceeded(format!(
                "A file has more than {max} paragraphs and rows, too many to compare (maxComparedBlocks). \
                 For tables, use EXCEPT in query_upload."
            )));
        }
        let (block, mut hasher) = (projection.apply(side, block), DefaultHasher::new());
        key.clear();
        for cell in &block.cells {
            cell.words().for_each(|word| key.extend([&*word, " "]));
            key.push('\t');
        }
        (key.trim_end(), block.header.is_some()).hash(&mut hasher);
        hashes.push(hasher.finish());
        Ok(())
    })?;
    Ok(hashes)
}

/// Gives equal hashes one small number, and counts those.
fn number(hashes: [Vec<u64>; 2]) -> ([Vec<Token>; 2], u32) {
    let mut known = hashes[0].clone();
    known.sort_unstable();
    known.dedup();
    // All that only the second file has can share a number.
    let token = |hash: &u64| Token(known.binary_search(hash).unwrap_or(known.len()) as u32);
    (hashes.map(|all| all.iter().map(token).collect()), known.len() as u32 + 1)
}

/// For each file, in order: the index of a block that was moved, and its index in the other file.
fn twins(tokens: &[Vec<Token>; 2], runs: &[[std::ops::Range<u32>; 2]]) -> [Vec<(u32, u32)>; 2] {
    let [old, new] = [0, 1].map(|side| {
        let mut indices: Vec<u32> = runs.iter().flat_map(|run| run[side].clone()).collect();
        indices.sort_by_key(|index| tokens[side][*index as usize].0);
        indices
    });
    let (mut new, mut forth) = (new.into_iter().peekable(), Vec::new());
    for index in old {
        let wanted = tokens[0][index as usize].0;
        while new.next_if(|it| tokens[1][*it as usize].0 < wanted).is_some() {}
        forth.extend(
            new.next_if(|it| tokens[1][*it as usize].0 == wanted).map(|twin| (index, twin)),
        );
    }
    let back = forth.iter().map(|(index, twin)| (*twin, *index)).collect();
    [forth, back].map(|mut pairs: Vec<_>| {
        pairs.sort_unstable();
        pairs
    })
}
