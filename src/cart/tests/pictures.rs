use image::{DynamicImage, RgbaImage, imageops};

use super::*;

fn cart_picture() -> DynamicImage {
    image::load_from_memory(&to_png(&with_code(b"print(1) print(1) print(1) print(1)"))).unwrap()
}

#[test]
fn a_cart_picture_survives_16_bit_channels() {
    let wide = read(encode_png(cart_picture().into_rgba16()));
    assert!(content(&wide) == content(&read(encode_png(cart_picture()))));
}

#[test]
fn a_spoiled_cart_picture_is_refused_with_the_cause() {
    let whole = encode_png(cart_picture());
    assert!(refusal(&whole[..whole.len() / 2]).contains("damaged or cut off"));
    assert!(refusal(encode_png(cart_picture().resize(320, 410, imageops::Nearest))).contains("is 320x410"));
    assert!(refusal(encode_png(cart_picture().into_rgb8())).contains("without its alpha"));
    assert!(refusal(encode_png(DynamicImage::from(cart_picture().into_rgb8()).into_rgba8())).contains("holds no cart"));
    assert!(refusal(encode_png(RgbaImage::new(3000, 1))).contains("over the limit"));
}

#[test]
fn a_retouched_cart_picture_gives_a_warning() {
    let mut picture = cart_picture().into_rgba8();
    assert_eq!(read(encode_png(picture.clone())).warnings, [""; 0]);
    picture[(3, 3)].0[0] ^= 1;
    assert!(read(encode_png(picture)).warnings[0].contains("was changed"));
}

fn with_sheet(sheet: RgbaImage) -> Result<Cart, CartError> {
    let text = format!("{HEADER}__gfx__\n{}__meta:sheet__\n-- art\nart\\sheet.png\n", "77\n".repeat(128));
    read_with(text, &[("art/sheet.png", &encode_png(sheet))])
}

#[test]
fn a_named_sheet_takes_the_nearest_colours_and_counts_them() {
    let row = [[255, 0, 77, 255], [255, 0, 77, 0], [250, 240, 40, 255], [250, 240, 40, 255], [0, 230, 50, 255]];
    let mut sheet = RgbaImage::new(128, 128);
    sheet.pixels_mut().zip(row).for_each(|(pixel, colour)| pixel.0 = colour);
    let cart = with_sheet(sheet).unwrap();
    assert_eq!(cart.rom[..3], [0x08, 0xaa, 0x0b]);
    assert_eq!(cart.warnings, ["art/sheet.png: took the nearest in the palette for 2 colours in 3 pixels"]);
}

#[test]
fn a_half_sheet_leaves_the_shared_rows_and_other_sizes_are_refused() {
    let cart = with_sheet(RgbaImage::new(128, 64)).unwrap();
    assert_eq!([cart.rom[63 * 64], cart.rom[64 * 64]], [0, 0x77]);
    let message = with_sheet(RgbaImage::new(64, 64)).unwrap_err().to_string();
    assert!(message.starts_with("art/sheet.png: the sheet is 64x64, and must be 128x128"), "{message}");
}
