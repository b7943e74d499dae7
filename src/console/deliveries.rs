//! What the person hands to a cart: pasted text and dropped files.

use super::Console;
use super::services::Paste;
use crate::cart::{self, Problem};
use crate::machine::drops::Stream;
use crate::machine::video::DISPLAY_PALETTE;
use crate::spec::memory::Ram;
use crate::spec::palette;

/// The longest string that a cart can work with.
pub const LONGEST_PASTE: usize = i16::MAX as usize;
/// In bytes, or an image's pixels.
pub const LARGEST_DROP: usize = 1 << 20;

/// Why a cart cannot have a dropped file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DropError {
    #[error("it is over the limit of {} MiB", LARGEST_DROP >> 20)]
    TooLarge,
    #[error("it has more pixels than 1024x1024")]
    TooManyPixels,
    #[error(transparent)]
    Picture(#[from] Problem),
}

impl Console {
    /// Sets what `stat(4)` gives, in P8SCII.
    pub(crate) fn paste(&mut self, text: &[u8]) {
        self.system_mut().clipboard = text.to_vec();
    }

    /// Holds text, in P8SCII, for the cart's next `stat(4)`. Gives any that the cart has not read so far.
    pub(crate) fn offer_paste(&mut self, text: Option<Vec<u8>>) -> Option<Vec<u8>> {
        match std::mem::replace(&mut self.services.paste, text.map_or(Paste::None, Paste::Offered)) {
            Paste::Offered(unread) => Some(unread),
            Paste::None | Paste::Read(_) => None,
        }
    }

    /// The text that was on offer, once, after the cart has read it.
    pub(crate) fn take_read_paste(&mut self) -> Option<Vec<u8>> {
        let Paste::Read(text) = &mut self.services.paste else { return None };
        let text = std::mem::take(text);
        self.services.paste = Paste::None;
        Some(text)
    }

    /// A PNG goes to `serial(0x802)` and any other file to `serial(0x800)`, in place of what is still unread there.
    pub(crate) fn drop_file(&mut self, bytes: &[u8]) -> Result<(), DropError> {
        let machine = &mut self.system_mut().machine;
        if bytes.len() > LARGEST_DROP {
            return Err(DropError::TooLarge);
        } else if bytes.starts_with(b"\x89PNG") {
            machine.drops.image = Stream::new(fitted(bytes, &machine.ram)?);
        } else {
            machine.drops.file = Stream::new(bytes.to_vec());
        }
        Ok(())
    }
}

/// As PICO-8's manual has it: the width and the height in two bytes each, then each pixel's nearest displayed colour.
fn fitted(png: &[u8], ram: &Ram) -> Result<Vec<u8>, DropError> {
    let image = cart::decode_png(png)?.pixels;
    if image.pixels().len() > LARGEST_DROP {
        return Err(DropError::TooManyPixels);
    }
    let shown: [_; 16] =
        std::array::from_fn(|it| palette::RGB[usize::from(palette::index_of(ram[DISPLAY_PALETTE + it]))]);
    let size = [image.width(), image.height()].map(|length| (length as u16).to_le_bytes());
    let colours = image.pixels().map(|pixel| match pixel.0 {
        [.., 0] => 0,
        [red, green, blue, _] => cart::nearest_among([red, green, blue], &shown),
    });
    Ok(size.into_iter().flatten().chain(colours).collect())
}
