//! A console with a person or a replay at its controls. Everything that reaches the cart is recorded.

mod history;
mod rewinding;
#[cfg(test)]
mod tests;
mod witness;

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use history::History;
use witness::Witness;

use crate::cart::Cart;
use crate::console::{Console, Diagnostic, Event, Input, State, Storage};
use crate::player::Tape;
use crate::player::replay::{Action, Moment, PackedState, Recording, Replay, Start};
use crate::player::screens::presses::PAUSE;

pub struct Playthrough {
    console: Console,
    /// Until it is over and the person touches a button.
    script: Option<Replay>,
    recording: Rc<RefCell<Recording>>,
    tape: Option<Box<dyn Tape>>,
    /// Since the last step.
    actions: Vec<Action>,
    history: Option<History>,
    is_rerunning: Rc<Cell<bool>>,
}

/// What a step made.
pub struct Output {
    pub flipped: bool,
    pub shown: bool,
    pub samples: Vec<i16>,
    pub events: Vec<Event>,
}

impl Playthrough {
    /// What `start` says is in storage comes before what `storage` has.
    pub fn new(
        cart: Cart,
        mut start: Start,
        storage: Box<dyn Storage>,
        script: Option<Replay>,
    ) -> Result<Self, Box<Diagnostic>> {
        let recording = Rc::new(RefCell::new(Recording::new(&start.options)));
        let (options, state, is_rerunning) = (start.options.clone(), start.state.take(), Rc::<Cell<bool>>::default());
        let witness = Witness::new(storage, start, recording.clone(), is_rerunning.clone());
        let console = Console::with_storage(cart, options, Box::new(witness))?;
        let mut play =
            Self { console, script, recording, tape: None, actions: Vec::new(), history: None, is_rerunning };
        if let Some(state) = state {
            state
                .load_into(&mut play.console)
                .map_err(|cause| Diagnostic::new(format!("cannot start the replay: {cause}")))?;
            play.recording.borrow_mut().begin_at(&state, play.console.ticks());
        }
        Ok(play)
    }

    /// Keeps the recording on `tape` from now on, and closes it when the playthrough is dropped.
    pub fn record_on(&mut self, tape: Box<dyn Tape>) {
        self.tape = Some(tape);
    }

    pub fn is_taped(&self) -> bool {
        self.tape.is_some()
    }

    pub fn console(&self) -> &Console {
        &self.console
    }

    /// For what is no part of play, and goes into no recording.
    pub(crate) fn console_mut(&mut self) -> &mut Console {
        &mut self.console
    }

    /// Begins from a saved state, before the first step. A script goes on from that state's frame.
    pub fn restore(&mut self, state: &[u8]) -> Result<(), Box<Diagnostic>> {
        self.console.load_state(state)?;
        self.recording.borrow_mut().begin_at(&PackedState::new(state), self.console.ticks());
        if self.history.is_some() {
            self.keep_history();
        }
        Ok(())
    }

    /// Goes to a saved state in the middle of play, which ends any replay.
    pub fn load(&mut self, state: &[u8]) -> Result<(), String> {
        self.act(Action::Load(PackedState::new(state)))?;
        self.script = None;
        Ok(())
    }

    /// As a recording counts them: loading a state does not move this on or back.
    pub fn steps(&self) -> u64 {
        self.recording().steps()
    }

    pub fn set_tracing(&mut self, on: bool) {
        self.console.set_tracing(on);
    }

    pub fn recording(&self) -> Ref<'_, Recording> {
        self.recording.borrow()
    }

    /// Keeps a long run from growing, when only a tape will ask for its recording.
    pub fn discard_recording(&mut self) {
        if self.tape.is_none() {
            self.recording.borrow_mut().clear();
        }
    }

    /// Whether a replay has more to say.
    pub fn is_replaying(&self) -> bool {
        self.script.as_ref().is_some_and(|script| self.time_in(script) <= script.length())
    }

    /// Whether a replay that states its end has reached it.
    pub fn replay_has_ended(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.end.is_some()) && !self.is_replaying()
    }

    /// Whether a cart that has stopped may yet be set going by the replay.
    pub fn may_recover(&self) -> bool {
        let next = |script: &Replay| script.at(self.time_in(script)).actions;
        let loads_next = self.script.iter().flat_map(next).any(|action| matches!(action, Action::Load(_)));
        loads_next || *self.console.state() == State::Ended
    }

    fn time_in(&self, script: &Replay) -> u64 {
        1 + if script.start.is_some() { self.steps() } else { self.console.flips() }
    }

    /// A replay that would run on from here, or the one that is still running.
    pub fn so_far(&self) -> Result<Replay, Box<Diagnostic>> {
        let recording = self.recording();
        match &self.script {
            Some(script) if self.is_replaying() => Ok(script.clone()),
            _ => Replay::parse("the recording", (recording.text().to_owned() + &recording.last_line()).as_bytes()),
        }
    }

    /// Does what the person chose in the pause menu, which ends any replay. Tells whether the menu is to stay open.
    pub fn choose(&mut self, action: Action) -> bool {
        self.script = None;
        self.act(action).unwrap_or(false)
    }

    /// Gives the cart a file, as if it had been dropped on the window, or says why not. A replay goes on.
    pub fn drop_file(&mut self, bytes: Vec<u8>) -> Result<(), String> {
        self.act(Action::Drop(bytes)).map(drop)
    }

    /// What fails has changed nothing, and is not recorded.
    fn act(&mut self, action: Action) -> Result<bool, String> {
        let keeps_menu = apply(&mut self.console, &action)?;
        self.actions.push(action);
        Ok(keeps_menu)
    }

    /// Runs a sixtieth of a second, with `live` as the input unless a replay has the controls.
    pub fn step(&mut self, live: &Input) -> Output {
        if self.replay_has_ended() || (!self.is_replaying() && *live != Input::default()) {
            self.script = None;
        }
        let scripted = self.script.as_ref().map(|script| script.at(self.time_in(script)));
        let Moment { actions, input } = scripted.unwrap_or_else(|| Moment { actions: Vec::new(), input: live.clone() });
        let failures: Vec<String> = actions.into_iter().filter_map(|action| self.act(action).err()).collect();
        let moment = Moment { actions: std::mem::take(&mut self.actions), input };
        self.recording.borrow_mut().add_step(&moment);

        let mut output = advance(&mut self.console, &moment.input);
        let astray = |cause| Event::Notice(format!("the replay has gone astray: {cause}"));
        output.events.extend(failures.into_iter().map(astray));
        self.remember(moment, output.shown);
        // The recorded person's visit to the menu is in the replay already.
        output.events.retain(|event| *event != Event::Pause || !self.is_replaying());
        self.update_tape();
        output
    }

    fn update_tape(&mut self) {
        if let Some((tape, (start, text))) = self.tape.as_mut().zip(self.recording.borrow_mut().take_change()) {
            tape.write(start, text);
        }
    }
}

/// Tells whether the menu is to stay open.
fn apply(console: &mut Console, action: &Action) -> Result<bool, String> {
    match action {
        &Action::Menu { item, buttons } => return Ok(console.choose_menu_item(item, buttons)),
        Action::Reset => console.restart(),
        Action::GoBack => drop(console.go_back()),
        Action::Paste(text) => console.paste(text),
        Action::Run(code) => drop(console.evaluate(code)?),
        Action::Drop(bytes) => console.drop_file(bytes)?,
        Action::Load(state) => state.load_into(console)?,
    }
    Ok(false)
}

fn advance(console: &mut Console, input: &Input) -> Output {
    let step = console.step(input);
    let mut output =
        Output { flipped: step.flipped, shown: step.shown, samples: step.samples.to_vec(), events: step.events };
    if console.pause_is_due(input.buttons.iter().any(|buttons| buttons & PAUSE != 0), output.shown) {
        output.events.push(Event::Pause);
    }
    output
}

impl Drop for Playthrough {
    fn drop(&mut self) {
        self.update_tape();
        let recording = self.recording.borrow();
        self.tape.iter_mut().for_each(|tape| tape.write(recording.text().len(), &recording.last_line()));
    }
}
