//! The .p8.rom format: the cart's data as in memory, and then its code.

use super::error::{Problem, WriteError};
use super::{Cart, compression};
use crate::spec::memory::ROM_SIZE;
use crate::spec::source::Source;

pub const SIZE: usize = 0x8000;
/// The room for code, once compressed.
pub const MAX_COMPRESSED_SIZE: usize = SIZE - ROM_SIZE;
pub const MAX_CHARACTERS: usize = u16::MAX as usize;

/// Old versions added one of these on saving, so that still older ones could play a 60 fps cart.
const COMPATIBILITY_TAILS: [&[u8]; 2] = [
    b"if(_update60)_update=function()_update60()_update60()end",
    b"if(_update60)_update=function()_update60()_update_buttons()_update60()end",
];

/// Whether a file that is not named as a ROM is one all the same.
pub fn is_likely(bytes: &[u8]) -> bool {
    bytes.len() == SIZE && compression::is_compressed(code_area(bytes))
}

pub fn code_area(image: &[u8]) -> &[u8] {
    &image[ROM_SIZE..SIZE]
}

pub fn read(name: &str, bytes: &[u8]) -> Result<Cart, Problem> {
    let mut cart = Cart::default();
    let code = if bytes.len() >= SIZE {
        cart.rom.copy_from_slice(&bytes[..ROM_SIZE]);
        compression::unpack(code_area(bytes))?
    } else if compression::is_compressed(bytes) {
        // `export -t` writes a "tiny" ROM of the code alone.
        compression::unpack(bytes)?
    } else {
        return Err(Problem::RomSize(bytes.len()));
    };
    let tailless = COMPATIBILITY_TAILS.iter().find_map(|tail| code.trim_ascii_end().strip_suffix(*tail));
    // On a line of its own it does no harm, and other tools count its tokens.
    cart.code = Source::new(name, tailless.filter(|code| !code.ends_with(b"\n")).unwrap_or(&code));
    Ok(cart)
}

pub fn write(cart: &Cart) -> Result<Vec<u8>, WriteError> {
    let code = cart.code.text();
    if code.len() > MAX_CHARACTERS {
        return Err(WriteError::Characters(code.len()));
    }
    let packed = compression::pack(code);
    if packed.len() > MAX_COMPRESSED_SIZE {
        return Err(WriteError::Compressed(packed.len()));
    }
    let mut image = [&cart.rom[..], &packed].concat();
    image.resize(SIZE, 0);
    Ok(image)
}
