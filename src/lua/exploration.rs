//! What the explorer needs of a running cart: frames that are not painted, and news of the code that they ran.

use std::ffi::c_int;

use mlua::ffi::lua_State;

use super::vm::Vm;
use crate::spec::area::{Area, CELL, Point, SIDE};

unsafe extern "C" {
    fn bonk8_set_gaps(state: *mut lua_State, gaps: *mut u32, count: usize);
    fn bonk8_set_blind(state: *mut lua_State, is_blind: c_int);
}

#[derive(Default)]
pub struct Exploration {
    /// The screen is not kept up to date, and no sound is made. The cart goes just the same way until it `has_looked`.
    pub is_blind: bool,
    /// The cart has read from the screen while it was blind.
    pub has_looked: bool,
    /// That of the running cart.
    pub coverage: Option<Coverage>,
    /// Of the `map` calls since this was taken, the latest of those that fill most of a screen.
    pub map: Option<DrawnMap>,
}

#[derive(Clone, Copy)]
pub struct DrawnMap {
    /// The pixel of the map that is drawn at the game's 0,0.
    pub origin: Point,
    cells: i32,
}

impl Exploration {
    pub(super) fn note_gain(&mut self, place: u32) {
        let gains = self.coverage.as_mut().map(|coverage| &mut coverage.gains);
        // A loop may narrow one gap on each of its passes.
        if let Some(gains) = gains.filter(|gains| !gains.iter().rev().take(8).any(|&noted| noted == place)) {
            gains.push(place);
        }
    }

    pub(super) fn note_map(&mut self, cells: Area, corner: Point) {
        let on_a_screen = |count: i32| count.clamp(0, SIDE / CELL);
        let origin = cells.corner().cell_corner() - corner;
        let drawn = DrawnMap { origin, cells: on_a_screen(cells.width()) * on_a_screen(cells.height()) };
        if self.map.is_none_or(|earlier| drawn.cells >= earlier.cells) {
            self.map = Some(drawn);
        }
    }
}

/// How near a cart has come to running each of its instructions, and to each outcome of its comparisons of numbers.
#[derive(Clone)]
pub struct Coverage {
    /// Two for each of [`Vm::instructions`]: see `vm/coverage.c`. It is 0 for what has happened.
    gaps: Box<[u32]>,
    /// The places in `gaps` that have shrunk since this was emptied.
    pub gains: Vec<u32>,
}

impl Coverage {
    pub fn of(vm: &Vm) -> Self {
        Self { gaps: vec![u32::MAX; 2 * vm.instructions().len()].into(), gains: Vec::new() }
    }

    pub fn gap(&self, place: u32) -> u32 {
        self.gaps[place as usize]
    }

    /// Tells whether that is a gain.
    pub fn narrow(&mut self, place: u32, gap: u32) -> bool {
        let known = &mut self.gaps[place as usize];
        gap < std::mem::replace(known, gap.min(*known))
    }

    pub fn has_run(&self, instruction: usize) -> bool {
        self.gaps[2 * instruction..][..2].contains(&0)
    }
}

impl Vm {
    /// Does `run`, in which the cart's own code runs, with what the explorer has asked for.
    pub(super) fn explored<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let Exploration { is_blind, coverage, .. } = &mut self.system_mut().outbox.exploration;
        let (is_blind, gaps) = (*is_blind, coverage.as_mut().map(|it| (it.gaps.as_mut_ptr(), it.gaps.len())));
        let (gaps, count) = gaps.unwrap_or_default();
        // SAFETY: the heap is idle, C checks the count, and the gaps stay where they are while the cart runs.
        unsafe {
            bonk8_set_blind(self.heap.0, is_blind.into());
            bonk8_set_gaps(self.heap.0, gaps, count);
        }
        let outcome = run(self);
        // SAFETY: the heap is idle.
        unsafe { bonk8_set_gaps(self.heap.0, std::ptr::null_mut(), 0) };
        outcome
    }
}
