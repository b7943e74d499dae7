//! `__meta:sheet__`, which names a PNG picture as the sprite sheet.

use std::collections::HashMap;

use super::error::{CartError, Problem};
use super::picture::{self, SIDE};
use super::sections::Line;
use super::{Cart, Files, include};
use crate::spec::memory::SHEET;
use crate::spec::palette;

/// Draws the picture that `lines` name, if they name one, over the cart's sheet.
pub fn read<'a>(
    name: &str,
    lines: impl Iterator<Item = Line<'a>>,
    files: &mut dyn Files,
    cart: &mut Cart,
) -> Result<(), CartError> {
    let mut paths = lines.map(|line| (line, include::path_in(line.text))).filter(|(_, path)| !path.is_empty());
    let Some((line, path)) = paths.next() else { return Ok(()) };
    if let Some((second, _)) = paths.next() {
        return Err(CartError::on_line(name, second, Problem::SecondSheet));
    }
    let file = files.read(name, &path);
    let file = file.map_err(|cause| CartError::on_line(name, line, Problem::NamedFile { path, cause }))?;
    let strays =
        paint(&file.bytes, &mut cart.rom[SHEET..]).map_err(|problem| CartError::in_file(&file.name, problem))?;
    if strays.pixels > 0 {
        let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (colours, pixels) = (count(strays.colours, "colour"), count(strays.pixels, "pixel"));
        cart.warnings.push(format!("{}: took the nearest in the palette for {colours} in {pixels}", file.name));
    }
    Ok(())
}

/// What was not in the palette.
#[derive(Default)]
struct Strays {
    colours: usize,
    pixels: usize,
}

fn paint(png: &[u8], sheet: &mut [u8]) -> Result<Strays, Problem> {
    if !png.starts_with(picture::PNG_SIGNATURE) {
        return Err(Problem::SheetFormat);
    }
    let image = picture::decode(png)?.pixels;
    if image.width() as usize != SIDE || ![SIDE, SIDE / 2].contains(&(image.height() as usize)) {
        return Err(Problem::SheetSize(image.width(), image.height()));
    }
    let (mut matches, mut strays) = (HashMap::new(), Strays::default());
    let mut colour_of = |[red, green, blue, alpha]: [u8; 4]| {
        if alpha < 128 {
            return 0;
        }
        let rgb = [red, green, blue];
        let known = matches.len();
        let colour = *matches.entry(rgb).or_insert_with(|| picture::nearest(rgb, 16));
        if palette::RGB[usize::from(colour)] != rgb {
            strays.colours += matches.len() - known;
            strays.pixels += 1;
        }
        colour
    };
    for (byte, [left, right]) in sheet.iter_mut().zip(image.as_raw().as_chunks().0.as_chunks().0) {
        *byte = colour_of(*left) | colour_of(*right) << 4;
    }
    Ok(strays)
}
