//! What the keys and the menu do with a run's states and its past.

use super::Run;
use crate::console::State;
use crate::player::Source;
use crate::player::input::{Reading, Shortcut};
use crate::player::menus::PauseMenu;
use crate::player::slots::Slot;
use crate::player::speed::Speed;
use crate::player::stage::Stage;

/// The steps that are undone in a tick: at first, and once the key has been held for a while.
const REWIND_SPEEDS: [u64; 2] = [2, 6];
const HURRY_AFTER: u32 = 150;

impl Run {
    /// Asks the person whether to go on from where the game was left, if it was.
    pub fn offer_to_continue(&mut self, source: &mut dyn Source) {
        self.menu = Slot::Left.picture(source, self.console()).map(PauseMenu::welcoming);
    }

    /// Keeps the place for [`Run::offer_to_continue`], unless the game is over or has not begun.
    pub fn keep_place(&self, source: &mut dyn Source, stage: &mut Stage) {
        if *self.console().state() == State::Running && self.play.steps() > 0 && !self.has_shut_down {
            Slot::Left.save(source, self.console(), stage);
        }
    }

    pub(super) fn obey_for_states(&mut self, shortcut: Shortcut, source: &mut dyn Source, stage: &mut Stage) {
        match shortcut {
            Shortcut::SaveState if self.has_failed() => stage.say("rewind to before the error first"),
            Shortcut::SaveState => Slot::Numbered(stage.slot).save(source, self.console(), stage),
            Shortcut::LoadState => self.load(Slot::Numbered(stage.slot), source, stage),
            Shortcut::UndoLoad => self.undo_load(stage),
            Shortcut::Slot(index) => {
                stage.slot = index;
                let is_empty = Slot::Numbered(index).picture(source, self.console()).is_none();
                stage.say(&format!("slot {}{}", index + 1, if is_empty { ", which is empty" } else { "" }));
            }
            Shortcut::StepBack if self.menu.is_none() => self.go_back(None, stage),
            Shortcut::Hitboxes if stage.shows_hitboxes && stage.speed == Speed::Frozen && !self.has_failed() => {
                self.play.set_tracing(true);
                self.play.retrace().unwrap_or_else(|cause| stage.complain("cannot show this frame's hitboxes", &cause));
            }
            _ => {}
        }
    }

    pub(super) fn load(&mut self, slot: Slot, source: &mut dyn Source, stage: &mut Stage) {
        if let Some(before) = slot.load(source, &mut self.play, stage) {
            self.before_load = Some(before).filter(|_| slot != Slot::Left);
            self.settle();
        }
    }

    /// Doing it again undoes that.
    pub(super) fn undo_load(&mut self, stage: &mut Stage) {
        let Some(before) = &self.before_load else { return stage.say("there is no load to undo") };
        let now = self.console().save_state();
        match self.play.load(before) {
            Ok(()) => {
                self.before_load = Some(now);
                self.settle();
                stage.say("the load is undone");
            }
            Err(cause) => stage.complain("cannot undo the load", &cause),
        }
    }

    /// Forgets what belonged to the moment that the run has just left.
    pub(super) fn settle(&mut self) {
        self.menu = None;
        self.waiting = <_>::default();
        self.is_catching_up = false;
    }

    /// Tells whether the person is rewinding. While the game is frozen, that goes a frame at a time, as a key repeats.
    pub(super) fn rewind(&mut self, reading: &Reading, stage: &mut Stage) -> bool {
        self.rewound_for = if reading.rewinds && stage.setup.has_states { self.rewound_for + 1 } else { 0 };
        match (self.rewound_for, stage.speed) {
            (0, _) => return false,
            (ticks, Speed::Frozen) if ticks == 1 || ticks > 18 => self.go_back(None, stage),
            (_, Speed::Frozen) => {}
            (ticks, _) => self.go_back(Some(REWIND_SPEEDS[usize::from(ticks > HURRY_AFTER)]), stage),
        }
        true
    }

    /// So many steps, or else one frame.
    fn go_back(&mut self, steps: Option<u64>, stage: &mut Stage) {
        // A game that went on would only fail again, before its author could look.
        if self.has_failed() {
            stage.speed = Speed::Frozen;
        }
        self.play.set_tracing(stage.shows_hitboxes);
        let went = match steps {
            Some(steps) if !self.has_failed() => self.play.rewind(steps),
            _ => self.play.step_back(),
        };
        match went {
            Ok(true) => {}
            Ok(false) => stage.say("this is as far back as it goes"),
            Err(cause) => stage.complain("cannot rewind", &cause),
        }
        self.settle();
        self.camera.iter_mut().for_each(|camera| camera.add_step(self.play.console().picture(), false, &[]));
    }
}
