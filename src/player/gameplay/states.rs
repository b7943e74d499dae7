//! What the keys and the menu do with a game's slots and its past.

use super::{Gameplay, Outcome, Posture};
use crate::console::State;
use crate::player::context::Context;
use crate::player::input::{Reading, Shortcut};
use crate::player::menus::{PagePosture, PauseMenu};
use crate::player::speed::Speed;
use crate::saves::{SaveError, Slot};

/// The steps that are undone in a tick: at first, and once the key has been held for a while.
const REWIND_SPEEDS: [u64; 2] = [2, 6];
const HURRY_AFTER: u32 = 150;
/// In steps.
const BACKING_OFF: u64 = 180;

impl Gameplay {
    /// Before the first step, asks whose saves these are if that is in doubt, and then whether to go on from where the
    /// game was left.
    pub fn greet(&mut self, offers_to_continue: bool) {
        self.offers_to_continue = offers_to_continue && !self.session.is_replaying();
        let Some(saves) = self.saves.as_ref().filter(|_| self.session.has_saves()) else { return };
        self.menu =
            PauseMenu::asking(saves).or_else(|| PauseMenu::welcoming(saves).filter(|_| self.offers_to_continue));
    }

    /// Takes the person's word on whether this is a game that has saved before. With none, they are asked next time.
    pub(super) fn answer(&mut self, is_same_game: Option<bool>) -> Option<Outcome> {
        let saves = self.saves.as_ref()?;
        if let Some(is_same_game) = is_same_game {
            saves.answer(is_same_game);
        }
        self.menu = PauseMenu::welcoming(saves).filter(|_| self.offers_to_continue);
        (is_same_game == Some(true)).then_some(Outcome::Restart { greets: true })
    }

    /// Keeps the place for [`Gameplay::greet`], unless the game is over, has not begun, or is a recording.
    pub fn keep_place(&self) {
        let is_under_way = *self.console().state() == State::Running && self.session.position() > 0;
        if let Some(saves) =
            self.saves.as_ref().filter(|_| is_under_way && !self.has_shut_down && self.session.has_saves())
        {
            saves.save_slot(Slot::Left, &self.session);
        }
    }

    pub(super) fn continue_game(&mut self, context: &mut Context) {
        if let Some(Err(cause)) = self.saves.as_ref().map(|saves| saves.continue_game(&mut self.session)) {
            context.complain("cannot load the state", &cause);
        }
    }

    pub(super) fn obey_for_states(&mut self, shortcut: Shortcut, context: &mut Context) {
        match shortcut {
            Shortcut::SaveState if self.has_failed() => context.say("rewind to before the error first"),
            Shortcut::SaveState => self.save(Slot::Numbered(context.slot), context),
            Shortcut::LoadState => self.load(Slot::Numbered(context.slot), context),
            Shortcut::Undo => self.undo(context),
            Shortcut::Slot(index) => {
                context.slot = index;
                let is_empty = self.saves.as_ref().and_then(|saves| saves.view(Slot::Numbered(index))).is_none();
                context.say(&format!("slot {}{}", index + 1, if is_empty { ", which is empty" } else { "" }));
            }
            Shortcut::StepBack if self.menu.is_none() => self.go_back(None, context),
            Shortcut::Hitboxes if context.shows_hitboxes && context.speed == Speed::Frozen && !self.has_failed() => {
                self.session.console_mut().set_tracing(true);
                if let Err(cause) = self.session.retrace() {
                    context.complain("cannot show this frame's hitboxes", &cause);
                }
            }
            _ => {}
        }
    }

    pub(super) fn save(&mut self, slot: Slot, context: &mut Context) {
        let Some(saves) = &self.saves else { return context.say("there is nowhere to keep it") };
        let undo = saves.save_slot(slot, &self.session);
        match &undo {
            _ if !saves.saves().failures().is_empty() => context.say(&format!("{slot} is not saved yet")),
            Some(_) => context.offer_undo(&format!("saved in {slot}")),
            None => context.say(&format!("saved in {slot}")),
        }
        self.undo = undo.or(self.undo.take());
    }

    pub(super) fn load(&mut self, slot: Slot, context: &mut Context) {
        let Some(saves) = &self.saves else { return };
        match saves.load_slot(slot, &mut self.session) {
            Ok(undo) => {
                let is_other = saves.view(slot).is_some_and(|view| view.is_of_other_version);
                let what = if is_other { "old version".to_owned() } else { format!("loaded {slot}") };
                context.offer_undo(&what);
                self.undo = Some(undo);
                self.forget_moment();
            }
            Err(SaveError::Empty) => context.say(&format!("{slot} is empty")),
            Err(cause) => context.complain("cannot load the state", &cause),
        }
    }

    /// Doing it again undoes that.
    pub(super) fn undo(&mut self, context: &mut Context) {
        let (Some(saves), Some(undo)) = (&self.saves, &self.undo) else {
            return context.say("there is nothing to undo");
        };
        match saves.undo(undo, &mut self.session) {
            Ok(redo) => {
                context.say(if redo.is_of_load() { "the load is undone" } else { "the slot is as it was" });
                self.undo = Some(redo);
                self.forget_moment();
            }
            Err(cause) => context.complain("cannot undo that", &cause),
        }
    }

    /// Goes to a state that the front end has kept, without a word.
    pub fn take_up(
        &mut self,
        state: &[u8],
        postures: (Posture, PagePosture),
        context: &mut Context,
    ) -> Result<(), SaveError> {
        if !self.session.roll_back(state)? {
            self.settle(context);
            match self.saves.as_ref().filter(|_| self.needs_timeline(context)) {
                Some(saves) => self.undo = Some(saves.load_state(state, &mut self.session)?),
                None => self.session.begin_at(state)?,
            }
        }
        let menu = self.menu.take();
        self.forget_moment();
        self.take_posture(postures.0, postures.1, menu);
        Ok(())
    }

    /// Forgets what belonged to the moment that the game has just left.
    fn forget_moment(&mut self) {
        self.menu = None;
        self.waiting = <_>::default();
        self.is_catching_up = false;
    }

    /// Tells whether the person is rewinding. While the game is frozen, that goes a frame at a time, as a key repeats.
    pub(super) fn rewind(&mut self, reading: &Reading, context: &mut Context) -> bool {
        self.rewound_for = if reading.rewinds && context.setup.has_states { self.rewound_for + 1 } else { 0 };
        match (self.rewound_for, context.speed) {
            (0, _) => return false,
            (ticks, Speed::Frozen) if ticks == 1 || ticks > 18 => self.go_back(None, context),
            (_, Speed::Frozen) => {}
            (ticks, _) => self.go_back(Some(REWIND_SPEEDS[usize::from(ticks > HURRY_AFTER)]), context),
        }
        true
    }

    /// Goes far enough back from an error for the person to try something else, and waits in the menu.
    pub fn back_off(&mut self, context: &mut Context) {
        let target = self.session.position().saturating_sub(BACKING_OFF);
        match self.session.seek(target) {
            Ok(()) => self.session.forget_future(),
            Err(cause) => return context.complain("cannot rewind", &cause),
        }
        self.forget_moment();
        self.open_menu();
    }

    /// Goes back so many steps, or else one frame.
    fn go_back(&mut self, steps: Option<u64>, context: &mut Context) {
        // A game that went on would only fail again, before its author could look.
        if self.has_failed() && context.setup.lists_tools {
            context.speed = Speed::Frozen;
        }
        let position = self.session.position();
        let target = match steps {
            Some(steps) if !self.has_failed() => Some(position.saturating_sub(steps).max(self.session.first_step())),
            _ => self.session.previous_frame(),
        };
        self.session.console_mut().set_tracing(context.shows_hitboxes);
        match target.filter(|&target| target < position || self.has_failed()).map(|target| self.session.seek(target)) {
            Some(Ok(())) => self.session.forget_future(),
            Some(Err(cause)) => context.complain("cannot rewind", &cause),
            None => context.say("this is as far back as it goes"),
        }
        self.forget_moment();
        if let Some(camera) = &mut self.camera {
            camera.add_step(self.session.picture(), false, &[]);
        }
    }
}
