//! Sets of marked pixels that touch.

use crate::Grey;

/// A pixel of a blob, and how strongly it is marked.
#[derive(Clone, Copy)]
pub struct Mark {
    pub x: u16,
    pub y: u16,
    pub strength: u8,
}

/// Visits each blob of pixels that are at least `floor`, which is above 0.
pub fn each(mut map: Grey, floor: u8, mut visit: impl FnMut(&[Mark])) {
    let (width, height, mut blob) = (map.width, map.height(), Vec::new());
    let mut take = |x: usize, y: usize, blob: &mut Vec<Mark>| {
        if x < width && y < height && map.pixels[y * width + x] >= floor {
            let strength = std::mem::take(&mut map.pixels[y * width + x]);
            blob.push(Mark { x: x as u16, y: y as u16, strength });
        }
    };
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        take(x, y, &mut blob);
        let mut next = 0;
        while let Some(&Mark { x, y, .. }) = blob.get(next) {
            let around =
                |at: u16| [usize::from(at).wrapping_sub(1), at.into(), usize::from(at) + 1];
            for y in around(y) {
                around(x).into_iter().for_each(|x| take(x, y, &mut blob));
            }
            next += 1;
        }
        if !blob.is_empty() {
            visit(&blob);
            blob.clear();
        }
    }
}
