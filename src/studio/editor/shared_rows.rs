//! Keeps the map's tools out of rows 32 to 63 while that memory, which is also sprites 128 to 255, holds other art.

use std::collections::HashSet;

use super::grid::{MAP_AREA, SHARED_ROW};
use crate::spec::area::Area;
use crate::spec::memory::{MAP, Rom, SHARED};

#[derive(Default)]
pub struct SharedRows {
    is_unlocked: bool,
    /// The checksums of what the map's tools have drawn there since it was blank. Nothing else tells tiles from pixels.
    known_as_map: HashSet<u32>,
}

impl SharedRows {
    pub fn are_open(&self, data: &Rom) -> bool {
        self.is_unlocked || self.hold_no_sprites(data)
    }

    pub fn toggle(&mut self, data: &Rom) -> Result<(), &'static str> {
        if self.hold_no_sprites(data) && !self.is_unlocked {
            return Err("rows 32-63 are open, as sprites 128-255 hold no art");
        }
        self.is_unlocked ^= true;
        Ok(())
    }

    /// Runs a tool, and gives it the part of the map that it may change.
    pub fn guard<T>(&mut self, data: &mut Rom, tool: impl FnOnce(&mut Rom, Area) -> T) -> T {
        let held_no_sprites = self.hold_no_sprites(data);
        let bounds = if self.are_open(data) { MAP_AREA } else { Area { bottom: SHARED_ROW, ..MAP_AREA } };
        let outcome = tool(data, bounds);
        if held_no_sprites {
            self.known_as_map.insert(crc32fast::hash(&data[SHARED..MAP]));
        }
        outcome
    }

    fn hold_no_sprites(&self, data: &Rom) -> bool {
        let shared = &data[SHARED..MAP];
        shared.iter().all(|&byte| byte == 0) || self.known_as_map.contains(&crc32fast::hash(shared))
    }
}
