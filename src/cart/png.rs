//! The .p8.png format: a .p8.rom hidden in the two low bits of each channel of a picture.

use image::RgbaImage;
use sha1_smol::{DIGEST_LENGTH, Sha1};

use super::error::{Problem, WriteError};
use super::picture::{self, Decoded, Label, SIDE};
use super::{CURRENT_VERSION, Cart, rom};

pub const PICTURE_SIZE: (u32, u32) = (160, 205);
/// The top left corner of the label.
pub const LABEL_AT: (u32, u32) = (16, 24);
/// Where in a byte the low bits of red, green, blue and alpha go.
const SHIFTS: [u8; 4] = [4, 2, 0, 6];
/// After the ROM and its version: the release of PICO-8 that this is written for, a platform letter and a revision.
const WRITER: [u8; 5] = [0, 2, 7, b'l', 0];
/// Then comes the ROM's SHA-1, which is all zeros before 0.2.1.
const DIGEST_AT: usize = rom::SIZE + 1 + WRITER.len();
/// PICO-8 0.2.0, the first that reads PXA.
const FIRST_PXA_VERSION: u8 = 19;

pub fn read(name: &str, bytes: &[u8]) -> Result<Cart, Problem> {
    let Decoded { pixels, has_alpha } = picture::decode(bytes)?;
    if pixels.dimensions() != PICTURE_SIZE {
        return Err(Problem::CartPictureSize(pixels.width(), pixels.height()));
    }
    if !has_alpha {
        return Err(Problem::NoAlpha);
    }
    let reveal =
        |channels: [u8; 4]| -> u8 { channels.iter().zip(SHIFTS).map(|(channel, shift)| (channel & 3) << shift).sum() };
    let hidden: Vec<u8> = pixels.pixels().map(|pixel| reveal(pixel.0)).collect();
    let (image, version) = (&hidden[..rom::SIZE], hidden[rom::SIZE]);
    // Every cart has a byte below 0xc0 in its code, if only the one that ends it. Opaque pixels give none.
    if version >= 0xc0 || rom::code_area(image).iter().all(|&byte| byte >= 0xc0) {
        return Err(Problem::OrdinaryPicture);
    }
    let mut cart = Cart { version, label: Some(label(&pixels)), ..rom::read(name, image)? };
    let digest = &hidden[DIGEST_AT..][..DIGEST_LENGTH];
    if digest != [0; DIGEST_LENGTH] && digest != Sha1::from(image).digest().bytes() {
        cart.warnings.push(format!("{name}: the picture was changed after it was saved, so the cart may be damaged"));
    }
    Ok(cart)
}

pub fn write(cart: &Cart, mut artwork: RgbaImage) -> Result<Vec<u8>, WriteError> {
    let image = rom::write(cart)?;
    let version = cart.version.clamp(FIRST_PXA_VERSION, CURRENT_VERSION);
    let hidden = [&image[..], &[version], &WRITER, &Sha1::from(&image).digest().bytes()].concat();
    for (pixel, byte) in artwork.pixels_mut().zip(hidden.into_iter().chain(std::iter::repeat(0))) {
        pixel.0.iter_mut().zip(SHIFTS).for_each(|(channel, shift)| *channel = *channel & !3 | byte >> shift & 3);
    }
    Ok(picture::encode(artwork))
}

fn label(pixels: &RgbaImage) -> Label {
    let mut label = Label::default();
    // A label has few colours, and finding the nearest to each pixel would take longer than all the rest of loading.
    let mut known = [None; 256];
    for (index, colour) in (0..).zip(label.0.iter_mut()) {
        let [red, green, blue, _] = pixels[(LABEL_AT.0 + index % SIDE as u32, LABEL_AT.1 + index / SIDE as u32)].0;
        let rgb = [red, green, blue].map(|channel| channel & !3 | 2);
        let place =
            &mut known[(u32::from_le_bytes([rgb[0], rgb[1], rgb[2], 0]).wrapping_mul(0x9e37_79b1) >> 24) as usize];
        *colour =
            place.filter(|&(same, _)| same == rgb).map_or_else(|| picture::nearest(rgb, 32), |(_, colour)| colour);
        *place = Some((rgb, *colour));
    }
    label
}
