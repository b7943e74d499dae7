//! Finding the boxes that overlap one box, among thousands.

use std::ops::Range;

use super::body::overlap;
use crate::spec::fix::Fix;
use crate::spec::hitbox::Hitbox;

/// This many of the largest boxes may be left out of the cells, so that a boss does not set the size of them all.
const OUTSIZED: usize = 16;

/// Each box is filed once, under the cell of its top left corner. The cells repeat in both directions, so their number
/// depends only on that of the boxes, however far apart these are.
pub struct Grid {
    /// By cell, in rows; then those that are too large for a cell.
    boxes: Vec<(u32, Hitbox)>,
    /// Where each cell's boxes start.
    starts: Vec<u32>,
    /// Cells each way: a power of two.
    side: usize,
    /// The largest width or height in the cells, in 16.16.
    reach: i64,
    cell_bits: u32,
}

impl Grid {
    /// Takes boxes, each with the number that [`Self::overlapping`] knows it by.
    pub fn new(boxes: &[(u32, Hitbox)]) -> Self {
        let mut sizes: Vec<u32> = boxes.iter().map(|&(_, bounds)| size(bounds)).collect();
        let reach = boxes.len().checked_sub(OUTSIZED + 1).map_or(0, |largest| *sizes.select_nth_unstable(largest).1);
        let side = boxes.len().isqrt().next_power_of_two();
        let cell_bits = (2 * u64::from(reach)).max(2 << 16).ilog2() + 1;
        let wrap = |edge: Fix| (raw(edge) >> cell_bits) as usize & (side - 1);
        let cell =
            |bounds: Hitbox| if size(bounds) <= reach { wrap(bounds.y1) * side + wrap(bounds.x1) } else { side * side };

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

    /// All the boxes, neighbours together. Asking about them in this order is kindest to the cache.
    pub fn boxes(&self) -> &[(u32, Hitbox)] {
        &self.boxes
    }

    /// Calls `found` for each box that overlaps `bounds`, in no order. Gives the number of boxes that it looked at.
    #[inline]
    pub fn overlapping(&self, bounds: Hitbox, mut found: impl FnMut(u32)) -> usize {
        let mut search = |boxes: &[(u32, Hitbox)]| {
            boxes.iter().filter(|&&(_, other)| overlap(bounds, other)).for_each(|&(id, _)| found(id));
            boxes.len()
        };
        let (columns, side) = (self.span(bounds.x1, bounds.x2), self.side);
        let mut looked_at = search(&self.boxes[self.starts[side * side] as usize..]);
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
