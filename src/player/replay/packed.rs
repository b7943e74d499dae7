//! A console's state, compressed with LZ4, which is quick enough to be used during play.

use crate::console::{Console, LARGEST_STATE};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedState(pub(in crate::player) Vec<u8>);

impl PackedState {
    pub fn new(state: &[u8]) -> Self {
        let mut bytes = lz4_flex::compress_prepend_size(state);
        bytes.shrink_to_fit();
        Self(bytes)
    }

    pub fn load_into(&self, console: &mut Console) -> Result<(), String> {
        let size = self.0.first_chunk().map(|size| u32::from_le_bytes(*size) as usize);
        let state =
            size.filter(|&size| size <= LARGEST_STATE).and_then(|_| lz4_flex::decompress_size_prepended(&self.0).ok());
        console.load_state(&state.ok_or("the state is damaged: it cannot be unpacked")?).map_err(|error| error.message)
    }
}
