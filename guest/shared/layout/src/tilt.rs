//! Sets tilted blocks of text level, so that they can be read in lines.
//!
//! Glyphs that have one angle and stand near each other are a block. Each block is turned about its
//! own middle, and becomes a panel. A steep one that crosses level text is a watermark, and stays.

use crate::{Direction, Glyph, Page, Rect};

/// In radians: how much the angles of one block's glyphs differ.
const SAME_ANGLE: f32 = 0.005;
/// In ems: how far a line may start from the rest of its block.
const REACH: f32 = 3.0;
/// More blocks than this on a page are the names on a map, or letters along a curve.
const MAX_BLOCKS: usize = 32;
/// A steep block with fewer glyphs is a stamp or a label.
const MIN_STEEP_GLYPHS: usize = 60;

struct Block {
    angle: f32,
    /// Around the origins of its glyphs.
    rect: Rect,
    glyphs: Vec<usize>,
}

impl Page {
    /// To be called once, when all glyphs are there.
    pub fn straighten(&mut self) {
        let Some(blocks) = self.tilted_blocks().filter(|it| !it.is_empty()) else { return };
        let mut glyphs: Vec<Glyph> = self.glyphs().map(|(glyph, _)| glyph).collect();
        for block in blocks {
            let is_steep = glyphs[block.glyphs[0]].direction == Direction::Slanted;
            if !is_steep || (block.glyphs.len() >= MIN_STEEP_GLYPHS && !self.is_crossed(&block)) {
                self.straightened.push(block.turn(&mut glyphs));
            }
        }
        let tilted = std::mem::take(&mut self.glyphs);
        tilted.iter_from(0).zip(glyphs).for_each(|((_, text), glyph)| self.push(text, glyph));
    }

    fn tilted_blocks(&self) -> Option<Vec<Block>> {
        let mut blocks: Vec<Block> = Vec::new();
        for (index, (&angle, (glyph, _))) in self.tilts.iter().zip(self.glyphs()).enumerate() {
            if angle == 0.0 {
                continue;
            }
            let origin = Rect::point(glyph.x, glyph.y);
            let takes = |block: &Block| {
                (block.angle - angle).abs() < SAME_ANGLE
                    && block.rect.grown(REACH * glyph.size).contains(origin)
            };
            match blocks.iter().position(takes) {
                Some(at) => {
                    blocks[at].rect = blocks[at].rect.union(origin);
                    blocks[at].glyphs.push(index);
                }
                None if blocks.len() == MAX_BLOCKS => return None,
                None => blocks.push(Block { angle, rect: origin, glyphs: vec![index] }),
            }
        }
        Some(blocks)
    }

    fn is_crossed(&self, block: &Block) -> bool {
        self.glyphs().enumerate().any(|(index, (glyph, _))| {
            self.tilts.get(index).is_none_or(|angle| *angle == 0.0)
                && block.rect.contains(Rect::point(glyph.x, glyph.y))
        })
    }
}

impl Block {
    /// Sets its glyphs level, and tells where they are then.
    fn turn(&self, glyphs: &mut [Glyph]) -> Rect {
        let (sin, cos) = self.angle.sin_cos();
        let (middle_x, middle_y) = (self.rect.center_x(), self.rect.center_y());
        let turned = self.glyphs.iter().map(|index| {
            let glyph = &mut glyphs[*index];
            let (x, y) = (glyph.x - middle_x, glyph.y - middle_y);
            (glyph.x, glyph.y) = (middle_x + x * cos + y * sin, middle_y + y * cos - x * sin);
            glyph.direction = Direction::Right;
            Rect::new(glyph.x, glyph.y - glyph.size, glyph.x + glyph.advance, glyph.y)
        });
        Rect::around(turned)
    }
}
