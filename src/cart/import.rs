//! Pictures from elsewhere, as a cart's label or sheet.

use image::RgbaImage;
use image::imageops::crop_imm;

use super::error::Problem;
use super::picture::{self, Label, Matcher, SIDE};
use super::{Art, LABEL_AT, PICTURE_SIZE};
use crate::spec::memory::SHEET;

impl Art {
    /// Takes a picture of the screen, at any whole scale, or a cartridge's own label. Gives any warning.
    pub fn import_label(&mut self, png: &[u8]) -> Result<Option<String>, Problem> {
        let mut image = read(png)?;
        if image.dimensions() == PICTURE_SIZE {
            image = crop_imm(&image, LABEL_AT.0, LABEL_AT.1, SIDE as u32, SIDE as u32).to_image();
        }
        let small = shrunk(&image).filter(|small| small.height() == small.width());
        let small = small.ok_or(Problem::ImportSize(image.width(), image.height(), "a label is 128x128"))?;
        let (mut label, mut matcher) = (Label::default(), Matcher::new(32));
        label.0.iter_mut().zip(small.pixels()).for_each(|(colour, pixel)| *colour = matcher.colour(pixel.0));
        self.label = Some(label);
        Ok(matcher.warning())
    }

    /// Draws a picture from the sheet's top left corner, and leaves the rest. Gives any warning.
    pub fn import_sheet(&mut self, png: &[u8]) -> Result<Option<String>, Problem> {
        let image = read(png)?;
        let refusal = Problem::ImportSize(image.width(), image.height(), "a sheet is at most 128x128");
        let small = shrunk(&image).unwrap_or(image);
        if small.width().max(small.height()) as usize > SIDE {
            return Err(refusal);
        }
        let mut matcher = Matcher::new(16);
        for (x, y, pixel) in small.enumerate_pixels() {
            let (byte, shift) = (&mut self.data[SHEET + (y as usize * SIDE + x as usize) / 2], x % 2 * 4);
            *byte = *byte & !(0xf << shift) | matcher.colour(pixel.0) << shift;
        }
        Ok(matcher.warning())
    }
}

fn read(png: &[u8]) -> Result<RgbaImage, Problem> {
    if !png.starts_with(picture::PNG_SIGNATURE) {
        return Err(Problem::NotPng);
    }
    Ok(picture::decode(png)?.pixels)
}

/// A picture that is a whole number of times 128 wide, at that width.
fn shrunk(image: &RgbaImage) -> Option<RgbaImage> {
    let scale = image.width() / SIDE as u32;
    let is_whole = scale > 0 && image.width() == scale * SIDE as u32 && image.height().is_multiple_of(scale);
    let pixel = |x, y| image[(x * scale + scale / 2, y * scale + scale / 2)];
    is_whole.then(|| RgbaImage::from_fn(SIDE as u32, image.height() / scale, pixel))
}
