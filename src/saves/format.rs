//! The two kinds of file that hold what a cart has saved. `docs/formats.md` describes them.

use crate::cart::{Cart, CartError, Metadata};
use crate::spec::memory::{CART_DATA_SIZE, Rom};

/// The section of a `cstore` file that has the author's own bytes wherever the game has written others.
const ORIGINAL_SECTION: &str = "original";
const ORIGINAL_HEADING: &str = "version 1";

#[derive(Clone, PartialEq, Eq)]
pub enum Format {
    /// PICO-8's .p8d.txt: the 64 saved numbers in hex, eight to a line.
    CartData,
    /// A .p8 file with no code, for a cart whose author has given it this data.
    Stored(Box<Rom>),
}

#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("it is not hex digits")]
    NotHex,
    #[error("it has {0} hex digits and not {digits}", digits = 2 * CART_DATA_SIZE)]
    Length(usize),
    #[error("{}", .0.problem)]
    Cart(#[from] CartError),
    #[error("its __meta:{ORIGINAL_SECTION}__ is wrong, or from a later bonk8")]
    Original,
}

/// What a file holds for the game.
pub struct Decoded {
    pub bytes: Vec<u8>,
    /// The author has changed some bytes that the game had written too.
    pub is_overruled: bool,
}

impl Format {
    /// What a game finds if it has saved nothing.
    pub fn blank(&self) -> Vec<u8> {
        match self {
            Self::CartData => vec![0; CART_DATA_SIZE],
            Self::Stored(original) => original.to_vec(),
        }
    }

    /// The bytes that change together.
    pub fn unit(&self) -> usize {
        match self {
            Self::CartData => size_of::<u32>(),
            Self::Stored(_) => 1,
        }
    }

    pub fn encode(&self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::CartData => write_numbers(bytes).into_bytes(),
            Self::Stored(original) => write_cart(&original[..], bytes),
        }
    }

    pub fn decode(&self, file: &[u8]) -> Result<Decoded, Damage> {
        let Self::Stored(original) = self else {
            return Ok(Decoded { bytes: read_numbers(file)?, is_overruled: false });
        };
        let cart = Cart::read_alone("", file)?;
        // A file with no such section is one that was made for this very data.
        let earlier = match cart.other_metadata.iter().find(|section| section.name == ORIGINAL_SECTION) {
            Some(section) => read_original(&cart.rom[..], &section.text).ok_or(Damage::Original)?,
            None => original.to_vec(),
        };
        let bytes = carried_over(&earlier, &cart.rom[..], &original[..]);
        let is_overruled = (0..bytes.len()).any(|at| cart.rom[at] != earlier[at] && cart.rom[at] != bytes[at]);
        Ok(Decoded { bytes, is_overruled })
    }
}

/// What a game has `written` over an `earlier` version of a cart's data, as it stands over the `current` version. Where
/// the author has changed a byte, the author wins.
pub fn carried_over(earlier: &[u8], written: &[u8], current: &[u8]) -> Vec<u8> {
    (0..current.len()).map(|at| if current[at] == earlier[at] { written[at] } else { current[at] }).collect()
}

fn write_numbers(bytes: &[u8]) -> String {
    let spell = |number: &[u8; 4]| format!("{:08x}", u32::from_le_bytes(*number));
    bytes.as_chunks().0.chunks(8).map(|line| line.iter().map(spell).collect::<String>() + "\n").collect()
}

fn read_numbers(file: &[u8]) -> Result<Vec<u8>, Damage> {
    let mut digits = String::from_utf8_lossy(&crate::cart::decode_text(file)).into_owned();
    digits.retain(|character| !character.is_whitespace() && character != '\0');
    let mut bytes = match hex::decode(&digits) {
        Ok(bytes) if bytes.len() == CART_DATA_SIZE => bytes,
        Err(hex::FromHexError::InvalidHexCharacter { .. }) => return Err(Damage::NotHex),
        _ => return Err(Damage::Length(digits.len())),
    };
    for number in bytes.chunks_mut(size_of::<u32>()) {
        number.reverse();
    }
    Ok(bytes)
}

fn write_cart(original: &[u8], bytes: &[u8]) -> Vec<u8> {
    const ROW: usize = 64;
    let mut text = format!("{ORIGINAL_HEADING}\n");
    for (index, (original, written)) in original.chunks(ROW).zip(bytes.chunks(ROW)).enumerate() {
        if original != written {
            text += &format!("{:04x} {}\n", index * ROW, hex::encode(original));
        }
    }
    let other_metadata = vec![Metadata { name: ORIGINAL_SECTION.to_owned(), text: text.into_bytes() }];
    let rom = bytes.to_vec().try_into().expect("it is a cart's data");
    Cart { rom, other_metadata, ..Cart::default() }.to_p8().expect("a cart with no code is written")
}

/// The data as it was before the game wrote to it.
fn read_original(written: &[u8], section: &[u8]) -> Option<Vec<u8>> {
    let mut lines = str::from_utf8(section).ok()?.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut original = (lines.next()? == ORIGINAL_HEADING).then(|| written.to_vec())?;
    for line in lines {
        let (address, digits) = line.split_once(' ')?;
        let (address, bytes) = (usize::from_str_radix(address, 16).ok()?, hex::decode(digits).ok()?);
        original.get_mut(address..)?.get_mut(..bytes.len())?.copy_from_slice(&bytes);
    }
    Some(original)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_they_read() {
        let mut data = vec![0; CART_DATA_SIZE];
        data[..4].copy_from_slice(&0x002a_8000_u32.to_le_bytes());
        let text = write_numbers(&data);
        assert!(text.starts_with("002a8000000") && text.lines().map(str::len).eq([64; 8]));
        let from_notepad = format!("\u{feff}{}", text.replace('\n', "\r\n").to_uppercase());
        assert_eq!(read_numbers(from_notepad.as_bytes()).unwrap(), data);
        assert_eq!(read_numbers(&text.as_bytes()[..65]).unwrap_err().to_string(), "it has 64 hex digits and not 512");
    }

    #[test]
    fn the_author_wins_where_the_cart_has_changed_and_the_game_elsewhere() {
        let original = Cart::default().rom;
        let written: Vec<u8> = (0..original.len()).map(|at| if at < 2 { 0 } else { (at * 7 % 251) as u8 }).collect();
        let file = Format::Stored(original.clone()).encode(&written);
        let same = Format::Stored(original.clone()).decode(&file).unwrap();
        assert!(same.bytes == written && !same.is_overruled);

        let mut newer = original;
        newer[1] = 200;
        assert!(!Format::Stored(newer.clone()).decode(&file).unwrap().is_overruled);
        newer[2] = 201;
        let merged = Format::Stored(newer).decode(&file).unwrap();
        assert!(merged.is_overruled && merged.bytes[..3] == [0, 200, 201] && merged.bytes[3..] == written[3..]);
    }
}
