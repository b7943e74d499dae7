//! `__meta:sheet__`, which names a PNG picture as the sprite sheet.

use super::error::{CartError, Problem};
use super::picture::{self, Matcher, SIDE};
use super::reach::{self, Purpose};
use super::sections::Line;
use super::{Cart, Files, include};
use crate::spec::memory::SHEET;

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
    let file = reach::read(files, name, name, &path, Purpose::Sheet);
    let file = file.map_err(|problem| CartError::on_line(name, line, problem))?;
    let warning =
        paint(&file.bytes, &mut cart.rom[SHEET..]).map_err(|problem| CartError::in_file(&file.name, problem))?;
    cart.warnings.extend(warning.map(|warning| format!("{}: {warning}", file.name)));
    Ok(())
}

/// Gives any warning.
fn paint(png: &[u8], sheet: &mut [u8]) -> Result<Option<String>, Problem> {
    if !png.starts_with(picture::PNG_SIGNATURE) {
        return Err(Problem::SheetFormat);
    }
    let image = picture::decode(png)?.pixels;
    if image.width() as usize != SIDE || ![SIDE, SIDE / 2].contains(&(image.height() as usize)) {
        return Err(Problem::SheetSize(image.width(), image.height()));
    }
    let mut matcher = Matcher::new(16);
    for (byte, [left, right]) in sheet.iter_mut().zip(image.as_raw().as_chunks().0.as_chunks().0) {
        *byte = matcher.colour(*left) | matcher.colour(*right) << 4;
    }
    Ok(matcher.warning())
}
