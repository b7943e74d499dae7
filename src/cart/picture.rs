//! PNG pictures, and their colours as the console's.

use std::collections::HashMap;
use std::io::Cursor;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageError, ImageFormat, ImageReader, Limits, RgbaImage};

use super::error::Problem;
use crate::spec::palette;

pub const PNG_SIGNATURE: &[u8] = b"\x89PNG";
/// The widest or tallest picture that is decoded, if only to say that its size is wrong.
pub const MAX_SIDE: u32 = 2048;
/// The side of the label and of the sheet.
pub const SIDE: usize = 128;

/// The picture on the cartridge, in rows. Colours 16 to 31 are the secret ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label(pub Box<[u8; SIDE * SIDE]>);

impl Default for Label {
    fn default() -> Self {
        Self(Box::new([0; SIDE * SIDE]))
    }
}

pub struct Decoded {
    pub pixels: RgbaImage,
    pub has_alpha: bool,
}

pub fn decode(bytes: &[u8]) -> Result<Decoded, Problem> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(MAX_SIDE);
    limits.max_image_height = Some(MAX_SIDE);
    limits.max_alloc = Some(64 << 20);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
    reader.limits(limits);
    let image = reader.decode().map_err(|error| match error {
        ImageError::Limits(_) => Problem::PictureTooLarge,
        _ => Problem::DamagedPicture(error.to_string()),
    })?;
    let has_alpha = image.color().has_alpha();
    let pixels = match image {
        // Rounding would change the low bits where a tool widened them by shifting.
        DynamicImage::ImageRgba16(wide) => RgbaImage::from_fn(wide.width(), wide.height(), |x, y| {
            wide.get_pixel(x, y).0.map(|channel| (channel >> 8) as u8).into()
        }),
        _ => image.into_rgba8(),
    };
    Ok(Decoded { pixels, has_alpha })
}

pub fn encode(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive);
    image.into().write_with_encoder(encoder).expect("memory takes any 8-bit picture");
    bytes
}

/// Which of the first `choices` colours is closest.
pub fn nearest(rgb: [u8; 3], choices: u8) -> u8 {
    nearest_among(rgb, &palette::RGB[..choices.into()])
}

pub fn nearest_among(rgb: [u8; 3], colours: &[[u8; 3]]) -> u8 {
    let distance = |&colour: &u8| -> u32 {
        // The eye is keenest on green and dullest on blue.
        let channels = colours[usize::from(colour)].into_iter().zip(rgb).zip([3, 4, 2]);
        channels.map(|((ours, theirs), weight)| u32::from(ours.abs_diff(theirs)).pow(2) * weight).sum()
    };
    (0..colours.len() as u8).min_by_key(distance).unwrap_or_default()
}

/// Finds the console's colours for a picture's, and counts those that were not exact.
pub struct Matcher {
    choices: u8,
    known: HashMap<[u8; 3], u8>,
    stray_colours: usize,
    stray_pixels: usize,
}

impl Matcher {
    pub fn new(choices: u8) -> Self {
        Self { choices, known: HashMap::new(), stray_colours: 0, stray_pixels: 0 }
    }

    pub fn colour(&mut self, [red, green, blue, alpha]: [u8; 4]) -> u8 {
        if alpha < 128 {
            return 0;
        }
        let (rgb, known) = ([red, green, blue], self.known.len());
        let colour = *self.known.entry(rgb).or_insert_with(|| nearest(rgb, self.choices));
        if palette::RGB[usize::from(colour)] != rgb {
            self.stray_colours += self.known.len() - known;
            self.stray_pixels += 1;
        }
        colour
    }

    pub fn warning(&self) -> Option<String> {
        let count = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (colours, pixels) = (count(self.stray_colours, "colour"), count(self.stray_pixels, "pixel"));
        (self.stray_pixels > 0).then(|| format!("took the nearest in the palette for {colours} in {pixels}"))
    }
}
