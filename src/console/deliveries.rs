//! What the person hands to a cart: pasted text and dropped files.

use super::Console;
use crate::cart;
use crate::machine::drops::Stream;
use crate::machine::video::DISPLAY_PALETTE;
use crate::spec::memory::Ram;
use crate::spec::palette;

/// The longest string that a cart can work with.
pub const LONGEST_PASTE: usize = i16::MAX as usize;
/// In bytes, or an image's pixels.
pub const LARGEST_DROP: usize = 1 << 20;

impl Console {
    /// Sets what `stat(4)` gives, in P8SCII.
    pub(crate) fn paste(&mut self, text: &[u8]) {
        self.system_mut().clipboard = text.to_vec();
    }

    /// A PNG goes to `serial(0x802)` and any other file to `serial(0x800)`, in place of what is still unread there.
    pub(crate) fn drop_file(&mut self, bytes: &[u8]) -> Result<(), String> {
        let machine = &mut self.system_mut().machine;
        if bytes.len() > LARGEST_DROP {
            return Err(format!("it is over the limit of {} MiB", LARGEST_DROP >> 20));
        } else if bytes.starts_with(b"\x89PNG") {
            machine.drops.image = Stream::new(fitted(bytes, &machine.ram)?);
        } else {
            machine.drops.file = Stream::new(bytes.to_vec());
        }
        Ok(())
    }
}

/// As PICO-8's manual has it: the width and the height in two bytes each, then each pixel's nearest displayed colour.
fn fitted(png: &[u8], ram: &Ram) -> Result<Vec<u8>, String> {
    let image = cart::decode_png(png).map_err(|problem| problem.to_string())?.pixels;
    if image.pixels().len() > LARGEST_DROP {
        return Err("it has more pixels than 1024x1024".to_owned());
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
