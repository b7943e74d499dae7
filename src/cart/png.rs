//! The .p8.png format: a .p8.rom hidden in the two low bits of each channel of a picture.

use image::RgbaImage;

use super::error::Problem;
use super::picture::{self, Decoded, Label, SIDE};
use super::{Cart, rom};

pub const WIDTH: u32 = 160;
pub const HEIGHT: u32 = 205;
/// The top left corner of the label.
pub const LABEL_AT: (u32, u32) = (16, 24);
/// Where in a byte the low bits of red, green, blue and alpha go.
const SHIFTS: [u8; 4] = [4, 2, 0, 6];

pub fn read(name: &str, bytes: &[u8]) -> Result<Cart, Problem> {
    let Decoded { pixels, has_alpha } = picture::decode(bytes)?;
    if pixels.dimensions() != (WIDTH, HEIGHT) {
        return Err(Problem::CartPictureSize(pixels.width(), pixels.height()));
    }
    if !has_alpha {
        return Err(Problem::NoAlpha);
    }
    let reveal = |channels: [u8; 4]| channels.iter().zip(SHIFTS).map(|(channel, shift)| (channel & 3) << shift).sum();
    let hidden: Vec<u8> = pixels.pixels().map(|pixel| reveal(pixel.0)).collect();
    let (image, version) = (&hidden[..rom::SIZE], hidden[rom::SIZE]);
    // Every cart has a byte below 0xc0 in its code, if only the one that ends it. Opaque pixels give none.
    if version >= 0xc0 || rom::code_area(image).iter().all(|&byte| byte >= 0xc0) {
        return Err(Problem::OrdinaryPicture);
    }
    Ok(Cart { version, label: Some(label(&pixels)), ..rom::read(name, image)? })
}

fn label(pixels: &RgbaImage) -> Label {
    let mut label = Label::default();
    let mut last = None;
    for (index, colour) in (0..).zip(label.0.iter_mut()) {
        let [red, green, blue, _] = pixels[(LABEL_AT.0 + index % SIDE as u32, LABEL_AT.1 + index / SIDE as u32)].0;
        let rgb = [red, green, blue].map(|channel| channel & !3 | 2);
        *colour = match last {
            Some((same, colour)) if same == rgb => colour,
            _ => picture::nearest(rgb, 32),
        };
        last = Some((rgb, *colour));
    }
    label
}
