//! The picture of a cartridge that a .p8.png file shows.

use image::{Rgba, RgbaImage};

use crate::cart::{self, Cart, LABEL_AT, PICTURE_SIZE, WriteError};
use crate::machine::video::Picture;
use crate::player::screens::canvas::Canvas;
use crate::spec::area::Point;
use crate::spec::palette;

const SIDE: u32 = 128;
const SHELL: u8 = 1;
const SHADOW: u8 = 17;
const HIGHLIGHT: u8 = 13;
const CONTACT: u8 = 9;
/// The top right corner is cut off by this much.
const BEVEL: u32 = 12;
const CAPTION_TOP: u32 = LABEL_AT.1 + SIDE + 9;
const CONTACTS_TOP: u32 = 189;

/// The bytes of a .p8.png file.
pub fn to_png(cart: &Cart) -> Result<Vec<u8>, WriteError> {
    cart.to_png(draw(cart))
}

/// Whether a file is pixel for pixel what [`to_png`] makes of the cart in it. Another program that saves a cart draws
/// and compresses it in its own way.
pub fn is_own_work(file: &[u8]) -> bool {
    let pixels = |file: &[u8]| Some(cart::decode_png(file).ok()?.pixels);
    let written_again = Cart::read_alone("", file).ok().and_then(|cart| pixels(&to_png(&cart).ok()?));
    written_again.is_some() && written_again == pixels(file)
}

fn draw(cart: &Cart) -> RgbaImage {
    let mut image = RgbaImage::from_fn(PICTURE_SIZE.0, PICTURE_SIZE.1, |x, y| shell(x, y).map_or(Rgba([0; 4]), opaque));
    let mut stick = |picture: &Picture, top: u32, height: u32| {
        for (index, &colour) in (0..SIDE * height).zip(picture) {
            image[(LABEL_AT.0 + index % SIDE, top + index / SIDE)] = opaque(colour);
        }
    };
    stick(cart.label.as_ref().map_or(&[0; _], |label| &label.0), LABEL_AT.1, SIDE);

    let mut brand = [SHELL; _];
    Canvas::screen(&mut brand).text(Point::new(0, 0), b"bonk", 7);
    Canvas::screen(&mut brand).text(Point::new(16, 0), b"8", 8);
    stick(&brand, 10, 5);

    let mut caption = [SHADOW; _];
    let (title, byline) = cart.title();
    Canvas::screen(&mut caption).text(Point::new(3, 3), &title, 7);
    Canvas::screen(&mut caption).text(Point::new(3, 11), &byline, HIGHLIGHT);
    stick(&caption, CAPTION_TOP, 19);
    image
}

fn opaque(colour: u8) -> Rgba<u8> {
    let [red, green, blue] = palette::RGB[usize::from(colour)];
    Rgba([red, green, blue, u8::MAX])
}

/// The colour of the bare cartridge at a point, if the point is on it.
fn shell(x: u32, y: u32) -> Option<u8> {
    let (right, bottom) = (PICTURE_SIZE.0 - 1 - x, PICTURE_SIZE.1 - 1 - y);
    let side = x.min(right);
    let bevel = (right + y).checked_sub(BEVEL)?;
    let corner = (side + y.min(bottom)).checked_sub(2)?;
    let around_label = side >= LABEL_AT.0 - 2 && (LABEL_AT.1 - 2..LABEL_AT.1 + SIDE + 2).contains(&y);
    let in_slot = side >= LABEL_AT.0 && y >= CONTACTS_TOP;
    let on_grip = (4..10).contains(&side) && (LABEL_AT.1..LABEL_AT.1 + SIDE).contains(&y) && y % 4 == 1;
    Some(if in_slot {
        if y > CONTACTS_TOP + 2 && bottom > 0 && (2..6).contains(&(x % 8)) { CONTACT } else { 0 }
    } else if x == 0 || y == 0 || bevel == 0 || (corner == 0 && y < bottom) {
        HIGHLIGHT
    } else if right < 2 || bottom < 2 || around_label || on_grip {
        SHADOW
    } else {
        SHELL
    })
}
