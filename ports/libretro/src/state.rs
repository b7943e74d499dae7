//! The core's states: the player's, then blanks, then an end of our own. docs/formats.md describes them.

use std::borrow::Cow;
use std::num::NonZero;

use crate::controls::Desk;

/// Room for the machine, its code, and PICO-8's 2 MiB of Lua even if none of that can be packed.
pub const SIZE: usize = 5 << 19;
/// RetroArch keeps over 120 states in netplay. This is twice what the largest public cart takes, even before it is packed.
pub const NETPLAY_SIZE: usize = 640 << 10;
/// No run that is within PICO-8's limits comes near this.
const LARGEST_UNPACKED: usize = 64 << 20;

/// Each holds its version. The first starts a state that did not fit as it was, and the second ends every one.
const PACKED_MARK: &[u8] = b"bonk8 packed 1\n";
const END_MARK: &[u8; 11] = b"libretro 1\n";

/// What tells one running core from all others.
pub type Instance = NonZero<u64>;

pub struct State<'a> {
    pub player: Cow<'a, [u8]>,
    pub desk: Desk,
    /// In netplay, the core whose game and saves these are.
    pub host: Option<Instance>,
}

impl<'a> State<'a> {
    /// Gives the length of the start, or nothing if there is no room. After the start, `room` is blanked only up to `dirty`.
    pub fn write(&self, room: &mut [u8], dirty: usize) -> Option<usize> {
        let host = self.host.map_or(0, NonZero::get).to_le_bytes();
        let end = [&host[..], &self.desk.to_bytes(), END_MARK].concat();
        let (room, last) = room.split_at_mut_checked(room.len().checked_sub(end.len())?)?;
        let start =
            if self.player.len() <= room.len() { Cow::from(&*self.player) } else { packed(&self.player).into() };
        room.get_mut(..start.len())?.copy_from_slice(&start);
        let blanks = start.len()..dirty.clamp(start.len(), room.len());
        room[blanks].fill(0);
        last.copy_from_slice(&end);
        Some(start.len())
    }

    /// A state from the desktop has no end of ours. One that cannot be unpacked is left for the player to refuse.
    pub fn read(bytes: &'a [u8]) -> Self {
        let parts = bytes.strip_suffix(END_MARK).and_then(<[u8]>::split_last_chunk);
        let start = parts.map_or(bytes, |(start, _)| start);
        Self {
            player: unpacked(start).map_or(start.into(), Cow::from),
            desk: parts.map(|(_, desk)| Desk::from_bytes(desk)).unwrap_or_default(),
            host: parts.and_then(|(start, _)| NonZero::new(u64::from_le_bytes(*start.last_chunk()?))),
        }
    }
}

fn packed(state: &[u8]) -> Vec<u8> {
    let block = lz4_flex::compress(state);
    let lengths = [state.len(), block.len()].map(|length| (length as u32).to_le_bytes());
    [PACKED_MARK, lengths.as_flattened(), &block].concat()
}

fn unpacked(start: &[u8]) -> Option<Vec<u8>> {
    let (whole, rest) = start.strip_prefix(PACKED_MARK)?.split_first_chunk()?;
    let (length, block) = rest.split_first_chunk()?;
    let [whole, length] = [whole, length].map(|bytes| u32::from_le_bytes(*bytes) as usize);
    lz4_flex::decompress(block.get(..length)?, whole.min(LARGEST_UNPACKED)).ok()
}
