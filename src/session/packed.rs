//! A console's state, compressed with LZ4, which is quick enough to be used during play.

use std::sync::Arc;

use crate::console::{LARGEST_STATE, StateError};

/// A state as a timeline holds it. Copies share their bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackedState(pub(super) Arc<[u8]>);

impl PackedState {
    /// Takes what [`crate::Console::save_state`] gave.
    pub fn new(state: &[u8]) -> Self {
        Self(lz4_flex::compress_prepend_size(state).into())
    }

    pub fn unpack(&self) -> Result<Vec<u8>, StateError> {
        unpack(&self.0).ok_or_else(|| StateError::damaged("it cannot be unpacked"))
    }
}

/// Undoes `lz4_flex::compress_prepend_size`, unless that would take more room than any state.
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let (size, block) = lz4_flex::block::uncompressed_size(packed).ok().filter(|(size, _)| *size <= LARGEST_STATE)?;
    lz4_flex::decompress(block, size).ok()
}
