//! Carts as people save them, broken ones, and round trips.

mod as_saved;
mod hitboxes;
mod includes;
mod pictures;
mod round_trips;

use super::*;

const HEADER: &str = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n";

fn read_with(bytes: impl AsRef<[u8]>, mut files: &[(&str, &[u8])]) -> Result<Cart, CartError> {
    Cart::read("game.p8", bytes.as_ref(), &mut files)
}

fn read(bytes: impl AsRef<[u8]>) -> Cart {
    read_with(bytes, &[]).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_with(bytes, &[]).unwrap_err().to_string()
}

fn with_code(code: &[u8]) -> Cart {
    Cart { code: Source::new("game.p8", code), ..Cart::default() }
}

fn to_png(cart: &Cart) -> Vec<u8> {
    cart.to_png(image::RgbaImage::from_pixel(PICTURE_SIZE.0, PICTURE_SIZE.1, [0, 0, 0, 255].into())).unwrap()
}

/// All that decides how a cart plays.
fn content(cart: &Cart) -> (&[u8], &[u8], &Hitboxes) {
    (cart.code.text(), &cart.rom[..], &cart.hitboxes)
}
