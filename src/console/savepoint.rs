//! States that never leave memory, for a search that takes and loads thousands each second.
//!
//! Beside a saved state, one has no checksum, no code and no picture, and shares most of its RAM with an earlier one.

use std::io;
use std::sync::Arc;

use borsh::BorshDeserialize;

use super::ledger::Ledger;
use super::{Console, Game, State};
use crate::collision::SheetBoxes;
use crate::lua::{Save, System, VmCopy};
use crate::spec::memory::SCREEN_SIZE;

const PAGE_SIZE: usize = 2048;

/// A running console, which any other of the same run can return to.
pub struct Savepoint {
    /// The [`System`]'s bytes.
    pages: Vec<Arc<[u8]>>,
    vm: VmCopy,
    boxes: SheetBoxes,
    loaded_sheet: Arc<[u8; SCREEN_SIZE]>,
    ticks: u64,
    flips: u64,
    due: u64,
    game: Arc<Game>,
    trail: Vec<(Arc<Game>, Vec<u8>)>,
    open_save: Option<(String, Save)>,
    ledger: Ledger,
}

impl Savepoint {
    /// The most memory that it can hold on to, which is when it shares nothing.
    pub fn size(&self) -> usize {
        self.pages.len() * PAGE_SIZE + self.vm.size() + self.ledger.size()
    }
}

impl Console {
    /// It shares the pages that are as they were in `earlier`.
    pub(crate) fn savepoint(&self, earlier: Option<&Savepoint>) -> Savepoint {
        let mut system = Vec::with_capacity(64 * PAGE_SIZE);
        borsh::to_writer(&mut system, self.system()).expect("writing to memory cannot fail");
        let page = |(number, bytes): (usize, &[u8])| {
            let same = earlier.and_then(|earlier| earlier.pages.get(number)).filter(|page| ***page == *bytes);
            same.cloned().unwrap_or_else(|| bytes.into())
        };
        Savepoint {
            pages: system.chunks(PAGE_SIZE).enumerate().map(page).collect(),
            vm: self.vm.copy(),
            boxes: self.system().boxes.clone(),
            loaded_sheet: self.loaded_sheet.clone(),
            ticks: self.ticks,
            flips: self.flips,
            due: self.due,
            game: self.services.game.clone(),
            trail: self.services.trail.clone(),
            open_save: self.services.open_save.clone(),
            ledger: self.services.ledger.clone(),
        }
    }

    pub(crate) fn return_to(&mut self, point: &Savepoint) -> io::Result<()> {
        let mut system = System::deserialize_reader(&mut Pages { page: &[], rest: &point.pages })?;
        system.boxes = point.boxes.clone();
        self.take_up(self.vm.revive(&point.vm, system)?);
        self.state = State::Running;
        self.loaded_sheet = point.loaded_sheet.clone();
        (self.ticks, self.flips, self.due) = (point.ticks, point.flips, point.due);
        self.services.game = point.game.clone();
        self.services.trail.clone_from(&point.trail);
        self.services.open_save.clone_from(&point.open_save);
        self.services.ledger = point.ledger.clone();
        Ok(())
    }
}

/// Reads one page after another.
struct Pages<'a> {
    page: &'a [u8],
    rest: &'a [Arc<[u8]>],
}

impl io::Read for Pages<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.page.is_empty()
            && let Some(next) = self.rest.split_off_first()
        {
            self.page = next;
        }
        self.page.read(buffer)
    }
}
