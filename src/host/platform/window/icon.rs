//! The window's icon: two boxes that overlap.

use crate::spec::palette::RGB;

/// Rows of `side` pixels, as `ARGB`.
pub fn pixels(side: usize) -> Vec<u32> {
    let pixel = |index: usize| {
        let (x, y) = (index % side * 16 / side, index / side * 16 / side);
        let is_in = |span: std::ops::Range<usize>| span.contains(&x) && span.contains(&y);
        let [red, green, blue] = RGB[match (is_in(2..10), is_in(6..14)) {
            (true, true) => 7,
            (true, false) => 12,
            (false, true) => 8,
            (false, false) => 1,
        }];
        u32::from_be_bytes([0xff, red, green, blue])
    };
    (0..side * side).map(pixel).collect()
}
