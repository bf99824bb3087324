//! Finds the blocks that differ, and loads only those.
//!
//! Each block is hashed, and Myers' diff runs on the two lists of hashes. It gives *runs*: a range
//! of blocks in the old file, and the range that took its place in the new one. A block in a run
//! whose hash is also in a run of the other file was only moved. A second pass over each file then
//! keeps the blocks that are in a run, as far as there is memory for them.

use crate::columns::Projection;
use crate::{Block, Blocks, Place};
use imara_diff::{Algorithm, Diff, Token};
use satchel_io::{Error, Limits, Result};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// Of the blocks that differ, in each file. A model would not read through more.
const MAX_HELD_BYTES: usize = 3 << 19;
/// About what a held block, and each of its cells, takes in memory beside its text.
const BLOCK_BYTES: usize = 128;
const CELL_BYTES: usize = 40;

/// A block that the other file does not have in its place.
pub struct DiffBlock {
    pub block: Block,
    /// Among all blocks of its file.
    pub index: usize,
    /// Numbers the run of differing blocks, alike in both files.
    pub run: usize,
    /// Where that run starts in the second file.
    pub anchor: usize,
    /// If it was only moved, its index in the other file.
    pub other_index: Option<usize>,
}

pub struct Differing {
    pub blocks: [Vec<DiffBlock>; 2],
    /// How many more differ, and could not be held.
    pub unseen: usize,
    pub moved_rows: Option<MovedRows>,
}

/// Rows that were only moved are counted and not held, since sorting a table moves them all.
pub struct MovedRows {
    pub count: usize,
    /// Of the first, in the new file.
    pub index: usize,
    pub place: Place,
}

/// The indexes of a run's blocks in the old file and in the new one.
type Run = [Range<u32>; 2];

pub fn align(files: [Blocks; 2], projection: &Projection, limits: &Limits) -> Result<Differing> {
    let max = limits.tables.max_compared_blocks;
    let old_hashes = hash(files[0], 0, projection, max)?;
    let new_hashes = hash(files[1], 1, projection, max)?;
    let (tokens, count) = number([old_hashes, new_hashes]);
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &tokens[0], &tokens[1], count);
    let runs: Vec<Run> = diff.hunks().map(|hunk| [hunk.before, hunk.after]).collect();
    let moves = moves(&tokens, &runs);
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
            let found = moves[side].binary_search_by_key(&index, |(own, _)| *own);
            let other_index = found.ok().map(|at| moves[side][at].1 as usize);
            if other_index.is_some() && block.header.is_some() {
                if side == 1 {
                    let first = MovedRows { count: 0, index: index as usize, place: block.place };
                    differing.moved_rows.get_or_insert(first).count += 1;
                }
                return Ok(());
            }
            bytes += held_bytes(&block);
            if bytes > MAX_HELD_BYTES {
                bytes = MAX_HELD_BYTES;
                differing.unseen += 1;
                return Ok(());
            }
            let (block, anchor) = (projection.apply(side, block), ranges[1].start as usize);
            differing.blocks[side].push(DiffBlock {
                block,
                index: index as usize,
                run,
                anchor,
                other_index,
            });
            Ok(())
        })?;
    }
    Ok(differing)
}

fn held_bytes(block: &Block) -> usize {
    let cells = block.cells.iter().map(|cell| CELL_BYTES + cell.text.len() + cell.key.len());
    BLOCK_BYTES + cells.sum::<usize>()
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

/// Turns hashes into the small numbers that the diff takes, and says how many of those there are.
fn number(hashes: [Vec<u64>; 2]) -> ([Vec<Token>; 2], u32) {
    let mut known = hashes[0].clone();
    known.sort_unstable();
    known.dedup();
    // All that only the second file has can share a number.
    let token = |hash: &u64| Token(known.binary_search(hash).unwrap_or(known.len()) as u32);
    (hashes.map(|all| all.iter().map(token).collect()), known.len() as u32 + 1)
}

/// For each file, in order: the index of a block that was moved, and its index in the other file.
fn moves(tokens: &[Vec<Token>; 2], runs: &[Run]) -> [Vec<(u32, u32)>; 2] {
    let token = |side: usize, index: u32| tokens[side][index as usize].0;
    // With both sides sorted by token, one merging pass pairs the equal ones.
    let [old, new] = [0, 1].map(|side| {
        let mut indices: Vec<u32> = runs.iter().flat_map(|run| run[side].clone()).collect();
        indices.sort_by_key(|index| token(side, *index));
        indices
    });
    let mut new = new.into_iter().peekable();
    let mut old_to_new = Vec::new();
    for index in old {
        let wanted = token(0, index);
        while new.next_if(|other| token(1, *other) < wanted).is_some() {}
        if let Some(other) = new.next_if(|other| token(1, *other) == wanted) {
            old_to_new.push((index, other));
        }
    }
    let mut new_to_old: Vec<_> = old_to_new.iter().map(|(old, new)| (*new, *old)).collect();
    old_to_new.sort_unstable();
    new_to_old.sort_unstable();
    [old_to_new, new_to_old]
}
