//! Finding the boxes that overlap, among thousands.

use std::ops::Range;

use super::body::overlap;
use crate::spec::fix::Fix;
use crate::spec::hitbox::Hitbox;

/// A box, with the number that the results know it by.
type Numbered = (u32, Hitbox);

/// The pairs of a first and a second box that overlap, in no order; or with no `seconds`, those among `firsts`, the
/// lower number first. It gives up with None when there are more than `most`. Also counts the boxes that it looked at.
///
/// Boxes of like size share a grid, and the larger of a pair looks for the smaller. So a boss neither sets the size of
/// the bullets' cells, nor is tested by each of them.
pub fn overlapping_pairs(
    firsts: &[Numbered],
    seconds: Option<&[Numbered]>,
    most: usize,
) -> (Option<Vec<[u32; 2]>>, usize) {
    let (firsts, seconds) = (grids_by_size(firsts), seconds.map(grids_by_size));
    let (mut pairs, mut looked_at) = (Vec::new(), 0);
    for (class, first) in &firsts {
        for (other_class, second) in seconds.as_ref().unwrap_or(&firsts) {
            let is_first_larger = class >= other_class;
            if seconds.is_none() && !is_first_larger {
                continue;
            }
            let (larger, smaller) = if is_first_larger { (first, second) } else { (second, first) };
            // Neighbours come together, which is kindest to the cache.
            for &(a, bounds) in &larger.boxes {
                looked_at += smaller.overlapping(bounds, |b| match seconds {
                    Some(_) => pairs.push(if is_first_larger { [a, b] } else { [b, a] }),
                    None if class != other_class || a < b => pairs.push([a.min(b), a.max(b)]),
                    None => {}
                });
                if pairs.len() > most {
                    return (None, looked_at);
                }
            }
        }
    }
    (Some(pairs), looked_at)
}

/// Class 0 is up to 16 pixels, and each one after it four times as large.
fn grids_by_size(boxes: &[Numbered]) -> Vec<(u32, Grid)> {
    let class = |&(_, bounds): &Numbered| (u32::BITS - (size(bounds) >> 20).leading_zeros()).div_ceil(2);
    if let Some(only) = boxes.first().map(class).filter(|&first| boxes.iter().all(|other| class(other) == first)) {
        return vec![(only, Grid::new(boxes))];
    }
    let mut sorted = boxes.to_vec();
    sorted.sort_unstable_by_key(class);
    sorted.chunk_by(|a, b| class(a) == class(b)).map(|like| (class(&like[0]), Grid::new(like))).collect()
}

/// Each box is filed once, under the cell of its top left corner. The cells repeat in both directions, so their number
/// depends only on that of the boxes, however far apart these are.
struct Grid {
    /// By cell, in rows.
    boxes: Vec<Numbered>,
    /// Where each cell's boxes start.
    starts: Vec<u32>,
    /// Cells each way: a power of two.
    side: usize,
    /// The largest width or height, in 16.16.
    reach: i64,
    cell_bits: u32,
}

impl Grid {
    fn new(boxes: &[Numbered]) -> Self {
        let reach = boxes.iter().map(|&(_, bounds)| size(bounds)).max().unwrap_or_default();
        let side = boxes.len().isqrt().next_power_of_two();
        let cell_bits = (2 * u64::from(reach)).max(2 << 16).ilog2() + 1;
        let wrap = |edge: Fix| (raw(edge) >> cell_bits) as usize & (side - 1);
        let cell = |bounds: Hitbox| wrap(bounds.y1) * side + wrap(bounds.x1);

        // A counting sort: each cell's count becomes its end, and then, as it fills backwards, its start.
        let mut starts = vec![0; side * side + 1];
        boxes.iter().for_each(|&(_, bounds)| starts[cell(bounds)] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut sorted = boxes.to_vec();
        for &(id, bounds) in boxes {
            let start = &mut starts[cell(bounds)];
            *start -= 1;
            sorted[*start as usize] = (id, bounds);
        }
        Self { boxes: sorted, starts, side, reach: reach.into(), cell_bits }
    }

    /// Calls `found` for each box that overlaps `bounds`, in no order. Gives the number of boxes that it looked at.
    #[inline]
    fn overlapping(&self, bounds: Hitbox, mut found: impl FnMut(u32)) -> usize {
        let mut search = |boxes: &[Numbered]| {
            boxes.iter().filter(|&&(_, other)| overlap(bounds, other)).for_each(|&(id, _)| found(id));
            boxes.len()
        };
        let (columns, side) = (self.span(bounds.x1, bounds.x2), self.side);
        let mut looked_at = 0;
        for y in self.span(bounds.y1, bounds.y2) {
            let row = &self.starts[(y & (side - 1)) * side..];
            let cells = |first: usize, end: usize| &self.boxes[row[first] as usize..row[end] as usize];
            looked_at += search(cells(columns.start, columns.end.min(side)));
            if columns.end > side {
                looked_at += search(cells(0, columns.end - side));
            }
        }
        looked_at
    }

    /// The cells where a box that overlaps these edges may be filed. Those from `side` on have wrapped.
    #[inline]
    fn span(&self, low: Fix, high: Fix) -> Range<usize> {
        let (first, last) = ((raw(low) - self.reach) >> self.cell_bits, raw(high) >> self.cell_bits);
        let start = first as usize & (self.side - 1);
        start..start + (last + 1 - first).clamp(0, self.side as i64) as usize
    }
}

fn raw(number: Fix) -> i64 {
    number.0.into()
}

fn size(bounds: Hitbox) -> u32 {
    (raw(bounds.x2) - raw(bounds.x1)).max(raw(bounds.y2) - raw(bounds.y1)).max(0) as u32
}
