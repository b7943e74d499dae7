//! Finding the boxes that overlap one box, among thousands.

use super::body::overlap;
use crate::spec::fix::Fix;
use crate::spec::hitbox::Hitbox;

/// This many of the largest boxes may be left out of the cells, so that a boss does not set the size of them all.
const OUTSIZED: usize = 16;
const NONE: u32 = u32::MAX;

struct Entry {
    bounds: Hitbox,
    id: u32,
    /// The next entry in the same cell.
    next: u32,
}

/// Each box is filed once, under the cell of its top left corner. The cells repeat in both directions, so their number
/// depends only on that of the boxes, however far apart these are.
pub struct Grid {
    entries: Vec<Entry>,
    /// The first entry of each cell, by rows; then the first of those that are too large for a cell.
    firsts: Vec<u32>,
    /// Cells each way: a power of two.
    side: usize,
    /// The largest width or height in the cells, in 16.16.
    reach: i64,
    cell_bits: u32,
}

impl Grid {
    /// Takes boxes, each with the number that [`Self::overlapping`] knows it by.
    pub fn new(boxes: impl Iterator<Item = (u32, Hitbox)>) -> Self {
        let mut entries: Vec<Entry> = boxes.map(|(id, bounds)| Entry { bounds, id, next: NONE }).collect();
        let mut sizes: Vec<i64> = entries.iter().map(|entry| size(entry.bounds)).collect();
        let ordinary = sizes.len().checked_sub(OUTSIZED + 1);
        let reach = ordinary.map_or(0, |largest| *sizes.select_nth_unstable(largest).1);
        let side = (2 * entries.len()).isqrt().next_power_of_two();
        let cell_bits = (2 * reach).max(2 << 16).ilog2() + 1;
        let mut grid = Self { entries: Vec::new(), firsts: vec![NONE; side * side + 1], side, reach, cell_bits };
        for (index, entry) in entries.iter_mut().enumerate() {
            let Hitbox { x1, y1, .. } = entry.bounds;
            let fits = size(entry.bounds) <= reach;
            let cell = if fits { grid.cell(raw(x1) >> cell_bits, raw(y1) >> cell_bits) } else { side * side };
            entry.next = std::mem::replace(&mut grid.firsts[cell], index as u32);
        }
        Self { entries, ..grid }
    }

    /// Calls `found` for each box that overlaps `bounds`, in no order. Gives the number of boxes that it looked at.
    #[inline]
    pub fn overlapping(&self, bounds: Hitbox, mut found: impl FnMut(u32)) -> u32 {
        let mut looked_at = 0;
        let mut search = |cell: usize| {
            let mut next = self.firsts[cell];
            while let Some(entry) = self.entries.get(next as usize) {
                if overlap(bounds, entry.bounds) {
                    found(entry.id);
                }
                (next, looked_at) = (entry.next, looked_at + 1);
            }
        };
        search(self.side * self.side);
        let span = |low: Fix, high: Fix| {
            let first = (raw(low) - self.reach) >> self.cell_bits;
            first..((raw(high) >> self.cell_bits) + 1).min(first + self.side as i64)
        };
        for y in span(bounds.y1, bounds.y2) {
            span(bounds.x1, bounds.x2).for_each(|x| search(self.cell(x, y)));
        }
        looked_at
    }

    #[inline]
    fn cell(&self, x: i64, y: i64) -> usize {
        (y as usize & (self.side - 1)) * self.side + (x as usize & (self.side - 1))
    }
}

fn raw(number: Fix) -> i64 {
    number.0.into()
}

fn size(bounds: Hitbox) -> i64 {
    (raw(bounds.x2) - raw(bounds.x1)).max(raw(bounds.y2) - raw(bounds.y1)).max(0)
}
