//! Stacks as an SVG picture, with callers above what they call. The usual crate for this is under the CDDL.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::spec::palette::RGB;

const WIDTH: f64 = 1200.0;
const ROW_HEIGHT: usize = 20;
const LETTER_WIDTH: f64 = 7.3;
/// Those of the palette that black can be read on.
const COLOURS: [usize; 6] = [9, 10, 11, 12, 14, 15];

/// `percent` gives cycles as a share of a frame.
pub fn draw(stacks: &BTreeMap<Vec<String>, i64>, percent: impl Fn(i64) -> f64) -> String {
    let stacks: Vec<_> = stacks.iter().map(|(stack, &cycles)| (&stack[..], cycles)).collect();
    let (total, depth) = (cycles_of(&stacks), stacks.iter().map(|(stack, _)| stack.len()).max().unwrap_or_default());
    let height = (depth + 1) * ROW_HEIGHT;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" height=\"{height}\" \
         font-family=\"monospace\" font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    );
    let scale = WIDTH / total.max(1) as f64;
    let mut bar = |name: &str, row: usize, start: i64, cycles: i64| {
        let (x, y, width) = (start as f64 * scale, row * ROW_HEIGHT, cycles as f64 * scale);
        let [red, green, blue] = RGB[COLOURS[crc32fast::hash(name.as_bytes()) as usize % COLOURS.len()]];
        let label = format!("{name} {:.1}%", percent(cycles));
        let fitted: String = label.chars().take(((width - 4.0) / LETTER_WIDTH) as usize).collect();
        let _ = writeln!(
            svg,
            "<g><title>{} of a frame, {cycles} cycles in all</title><rect x=\"{x:.2}\" y=\"{y}\" width=\"{width:.2}\" \
             height=\"{ROW_HEIGHT}\" fill=\"rgb({red},{green},{blue})\" stroke=\"white\" stroke-width=\".5\"/>\
             <text x=\"{:.2}\" y=\"{}\">{}</text></g>",
            escaped(&label),
            x + 3.0,
            y + 14,
            escaped(&fitted),
        );
    };
    bar("all", 0, 0, total);
    for row in 0..depth {
        let mut start = 0;
        for like in stacks.chunk_by(|a, b| a.0.get(..=row) == b.0.get(..=row)) {
            like[0].0.get(row).inspect(|name| bar(name, row + 1, start, cycles_of(like)));
            start += cycles_of(like);
        }
    }
    svg + "</svg>\n"
}

fn cycles_of(stacks: &[(&[String], i64)]) -> i64 {
    stacks.iter().map(|(_, cycles)| cycles).sum()
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
