//! A game and its timeline. Every front end and tool runs its carts through a [`Session`].

#[cfg(feature = "cli")]
mod branch;
mod checkpoints;
mod effects;
#[cfg(feature = "cli")]
mod observing;
mod packed;
mod replay;
mod seeking;
#[cfg(test)]
mod tests;
mod timeline;

use std::sync::Arc;

#[cfg(feature = "cli")]
pub(crate) use branch::Branch;
use checkpoints::Checkpoints;
pub use effects::Effect;
use effects::Effects;
#[cfg(feature = "cli")]
pub use observing::{Mark, Moment};
pub use packed::{PackedState, unpack};
use replay::Recording;
pub use replay::{Recorder, Replay};
pub use timeline::{Action, Inputs, Start, StepInput, Timeline};

use crate::cart::Cart;
use crate::console::{CodeError, Console, Diagnostic, DropError, Environment, Event, Game, Input, Options};
use crate::console::{State, StateError, Step, Typed};
use crate::machine::video::Picture;

/// A game and its [`Timeline`], which it can move in.
///
/// ```
/// use bonk8::{Input, Options, Session};
///
/// let code = b"x=0 function _update60() if (btn(1)) x+=1\n poke(0x4300,x) end";
/// let mut session = Session::load("walk.lua", code, Options::default())?;
/// let x = |session: &Session| session.console().ram()[0x4300];
/// let mut right = Input::default();
/// right.buttons[0] = 2;
/// for _ in 0..100 {
///     session.step(&right);
/// }
/// assert_eq!(x(&session), 100);
///
/// session.seek(40)?;
/// assert_eq!(x(&session), 40);
///
/// // Another thread tries what happens if the button is let go here.
/// let mut fork = session.fork()?;
/// let tried = std::thread::spawn(move || {
///     fork.step(&Input::default());
///     x(&fork)
/// });
/// assert_eq!(tried.join().unwrap(), 40);
///
/// // The past can be changed too: nothing is held from step 11 on.
/// session.amend(11, vec![Input::default().into(); 90])?;
/// assert_eq!((session.position(), x(&session)), (40, 10));
/// # Ok::<(), Box<bonk8::Diagnostic>>(())
/// ```
///
/// A session touches no file, clock or device. It reads through its [`Environment`], and what the game writes comes out
/// of [`Session::take_effects`].
pub struct Session {
    console: Console,
    /// The cart that the timeline begins with.
    game: Arc<Game>,
    environment: Arc<Environment>,
    /// Its findings are in the environment, which goes on adding to them.
    start: Start,
    /// The steps that came before the start's state.
    first_step: u64,
    inputs: Inputs,
    position: u64,
    /// What has been done since the latest step, and so belongs to the next.
    actions: Vec<Action>,
    /// A replay that supplies the input.
    script: Option<Replay>,
    checkpoints: Option<Checkpoints>,
    /// While there are checkpoints, the steps that ended with a new picture.
    frames: Vec<u64>,
    #[cfg(feature = "cli")]
    history: observing::History,
    effects: Effects,
    /// The events that are no effects, until a step gives them out.
    events: Vec<Event>,
    recording: Option<Recording>,
}

/// Why an [`Action`] changed nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ActionError {
    #[error(transparent)]
    Code(#[from] CodeError),
    #[error(transparent)]
    Drop(#[from] DropError),
    #[error(transparent)]
    State(#[from] StateError),
}

impl Session {
    /// Starts a cart in any format that includes no other file, with no saves. `name` is for messages.
    pub fn load(name: &str, bytes: &[u8], options: Options) -> Result<Self, Box<Diagnostic>> {
        Self::new(Cart::read_alone(name, bytes).map_err(Diagnostic::from)?, Environment::default(), options)
    }

    pub fn new(cart: Cart, environment: Environment, options: Options) -> Result<Self, Box<Diagnostic>> {
        Self::start(Game::compile("", cart)?, environment, Start { options, ..Start::default() }, None)
    }

    /// Starts a cart with a replay at its controls, until the replay is over. `options` serve a plain list of
    /// buttons, which has none of its own.
    pub fn replaying(
        cart: Cart,
        environment: Environment,
        options: Options,
        replay: Replay,
    ) -> Result<Self, Box<Diagnostic>> {
        let start = replay.start.clone().unwrap_or(Start { options, ..Start::default() });
        Self::start(Game::compile("", cart)?, environment, start, Some(replay))
    }

    pub(crate) fn start(
        game: Game,
        environment: Environment,
        mut start: Start,
        script: Option<Replay>,
    ) -> Result<Self, Box<Diagnostic>> {
        let (game, environment) =
            (Arc::new(game), Arc::new(environment.with_findings(std::mem::take(&mut start.findings))));
        let mut console = Console::new(game.clone(), start.options.clone(), environment.clone())?;
        if let Some(state) = &start.state {
            let loaded = state.unpack().and_then(|state| console.restore(&state));
            loaded.map_err(|cause| Diagnostic::new(format!("cannot start the replay: {cause}")))?;
        }
        let position = console.ticks();
        Ok(Self {
            console,
            game,
            environment,
            start,
            first_step: position,
            inputs: Inputs::after(position),
            position,
            actions: Vec::new(),
            script,
            checkpoints: Some(Checkpoints::default()),
            frames: Vec::new(),
            #[cfg(feature = "cli")]
            history: <_>::default(),
            effects: Effects::default(),
            events: Vec::new(),
            recording: None,
        })
    }

    /// Runs a sixtieth of a second, with `input` unless a replay has the controls. After a [`Self::seek`] back, the
    /// timeline goes another way from here, and its later steps are forgotten.
    ///
    /// What the step writes is not among its events: see [`Self::take_effects`].
    pub fn step(&mut self, input: &Input) -> Step<'_> {
        self.forget_future();
        let has_ended = self.script.as_ref().is_some_and(|script| script.end.is_some());
        if !self.is_replaying() && (has_ended || *input != Input::default()) {
            self.script = None;
        }
        let (flipped, shown) = self.add_step(self.scripted().unwrap_or_else(|| input.clone().into()));
        let mut events = std::mem::take(&mut self.events);
        if self.is_replaying() {
            // The recorded visit to the menu is in the replay already.
            events.retain(|event| *event != Event::Pause);
        }
        self.take_checkpoint_if_due(0);
        Step { flipped, shown, samples: self.console.samples(), events }
    }

    /// Does something to the cart before the next step, and ends any replay. An action that fails has changed nothing.
    /// Tells whether a menu item asked for the menu to stay open.
    pub fn act(&mut self, action: Action) -> Result<bool, ActionError> {
        let ends_replay = !matches!(action, Action::Drop(_) | Action::Poke { .. } | Action::Unthrottle(_));
        let keeps_menu_open = self.apply_and_note(action)?;
        if ends_replay {
            self.script = None;
        }
        Ok(keeps_menu_open)
    }

    /// Runs a line from the prompt, in P8SCII, and gives its output. A statement for a running game goes into the
    /// timeline, so that replays and rewinding repeat it.
    pub(crate) fn run_typed(&mut self, line: &[u8]) -> Result<Vec<String>, CodeError> {
        let code = Typed::compile(line)?;
        let answer = self.console.try_out(&code)?;
        if code.is_statement
            && *self.console.state() == State::Running
            && let Err(ActionError::Code(cause)) = self.act(Action::Run(line.to_vec()))
        {
            return Err(cause);
        }
        Ok(answer)
    }

    /// Offers text, in P8SCII, to the cart's `stat(4)`, and ends any replay. It enters the timeline and the states only
    /// if the cart reads it.
    pub fn paste(&mut self, text: Vec<u8>) {
        self.script = None;
        self.console.offer_paste(Some(text));
    }

    /// Forgets the timeline, and begins a new one at a state of the same cart. A replay goes on from that state's step.
    pub fn begin_at(&mut self, state: &[u8]) -> Result<(), StateError> {
        self.console.restore(state)?;
        self.position = self.console.ticks();
        self.effects.settle();
        self.restart_timeline(state);
        Ok(())
    }

    /// Frees the memory of the timeline so far, by beginning it anew here. Provisional states stay good.
    pub(crate) fn forget_past(&mut self) {
        self.restart_timeline(&self.console.save_state());
    }

    /// Goes on with the sprites, boxes, map and sounds of another version of the first cart, and tells whether it could:
    /// the code must be the same. The steps so far were another cart's, so the timeline begins anew.
    #[cfg(feature = "editor")]
    pub(crate) fn take_art_of(&mut self, cart: Cart) -> bool {
        let old = &self.game.cart;
        if cart.code.text() != old.code.text() || *self.console.state() != State::Running {
            return false;
        } else if (&cart.rom, &cart.hitboxes) == (&old.rom, &old.hitboxes) {
            return true;
        }
        let Ok(game) = Game::compile("", cart) else { return false };
        self.game = Arc::new(game);
        self.console.take_art_of(&self.game);
        self.forget_past();
        true
    }

    fn restart_timeline(&mut self, state: &[u8]) {
        self.start = Start { options: self.console.options().clone(), ..Start::default() };
        self.start.state = Some(PackedState::new(state));
        self.first_step = self.position;
        self.inputs = Inputs::after(self.position);
        self.actions.clear();
        self.frames.clear();
        #[cfg(feature = "cli")]
        self.history.end_at(0);
        self.set_checkpoints(self.checkpoints.is_some());
        if let Some(recording) = &mut self.recording {
            recording.clear();
        }
    }

    /// The steps that have been taken. Loading a state with [`Action::Load`] moves this neither on nor back.
    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn console(&self) -> &Console {
        &self.console
    }

    /// For tools, whose changes are no part of play and go into no timeline.
    pub(crate) fn console_mut(&mut self) -> &mut Console {
        &mut self.console
    }

    /// The picture on display, as from [`Console::picture`]. It is made only when it is asked for.
    pub fn picture(&self) -> &Picture {
        self.console.picture()
    }

    /// The sound of the step that led here, by [`Self::step`] or by [`Self::seek`].
    pub fn samples(&self) -> &[i16] {
        self.console.samples()
    }

    /// A silent session mixes no samples, and is otherwise the same.
    pub fn set_silent(&mut self, is_silent: bool) {
        self.console.set_silent(is_silent);
    }

    /// A copy of the whole timeline, with any steps after [`Self::position`].
    pub fn timeline(&self) -> Timeline {
        let start = Start { findings: self.environment.findings().clone(), ..self.start.clone() };
        Timeline { start, inputs: self.inputs.clone() }
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// Writes the timeline as a replay from now on, and closes that when the session is dropped.
    pub fn record(&mut self, recorder: Box<dyn Recorder>) {
        self.recording = Some(Recording::new(recorder));
    }

    /// Whether the game reads stored saves, so that its changes to them are to be stored too.
    pub(crate) fn has_saves(&self) -> bool {
        self.environment.has_saves()
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// The replay that has the controls, while it has more to say.
    pub fn replay(&self) -> Option<&Replay> {
        self.script.as_ref().filter(|script| self.time_in(script) <= script.length())
    }

    /// Takes the controls from a replay.
    #[cfg(feature = "cli")]
    pub(crate) fn end_replay(&mut self) {
        self.script = None;
    }

    pub fn is_replaying(&self) -> bool {
        self.replay().is_some()
    }

    /// Whether a cart that has stopped may yet be set going by the replay.
    #[cfg(feature = "cli")]
    pub(crate) fn may_recover(&self) -> bool {
        let loads = |next: StepInput| next.actions.iter().any(|action| matches!(action, Action::Load(_)));
        *self.console.state() == State::Ended || self.scripted().is_some_and(loads)
    }

    /// The number that the next step has in a replay.
    fn time_in(&self, script: &Replay) -> u64 {
        1 + if script.start.is_some() { self.position } else { self.console.flips() }
    }

    /// What the replay has for the next step.
    fn scripted(&self) -> Option<StepInput> {
        let script = self.script.as_ref().filter(|script| script.end.is_none() || self.is_replaying())?;
        Some(script.inputs.at(self.time_in(script)))
    }

    /// Runs a step at the end of the timeline, and adds it. Tells whether it flipped, and whether it has a new picture.
    fn add_step(&mut self, StepInput { actions, input }: StepInput) -> (bool, bool) {
        for action in actions {
            if let Err(cause) = self.apply_and_note(action) {
                self.events.push(Event::Notice(format!("the replay has gone astray: {cause}")));
            }
        }
        let (flipped, shown, events) = self.advance(&input);
        self.effects.sort(self.position, events, &mut self.events);
        self.actions.extend(self.console.take_read_paste().map(Action::Paste));
        self.inputs.push(StepInput { actions: std::mem::take(&mut self.actions), input });
        self.update_recording();
        (flipped, shown)
    }

    fn advance(&mut self, input: &Input) -> (bool, bool, Vec<Event>) {
        const PAUSE: u8 = 1 << 6;
        let Step { flipped, shown, mut events, .. } = self.console.step(input);
        if self.console.pause_is_due(input.buttons.iter().any(|buttons| buttons & PAUSE != 0), shown) {
            events.push(Event::Pause);
        }
        self.position += 1;
        if shown && self.checkpoints.is_some() && self.frames.last() < Some(&self.position) {
            self.frames.push(self.position);
        }
        #[cfg(feature = "cli")]
        {
            self.console.restart_for_test();
            self.add_to_history(flipped, &events);
        }
        (flipped, shown, events)
    }

    fn apply_and_note(&mut self, action: Action) -> Result<bool, ActionError> {
        let keeps_menu_open = self.apply(&action)?;
        self.actions.extend(self.console.take_read_paste().map(Action::Paste));
        self.actions.push(action);
        self.effects.sort(self.position + 1, self.console.take_events(), &mut self.events);
        Ok(keeps_menu_open)
    }

    fn apply(&mut self, action: &Action) -> Result<bool, ActionError> {
        let console = &mut self.console;
        match action {
            &Action::Menu { item, buttons } => return Ok(console.choose_menu_item(item, buttons)),
            Action::Reset => console.restart(),
            Action::GoBack => _ = console.go_back(),
            Action::Paste(text) => console.paste(text),
            Action::Run(code) => _ = console.evaluate(code)?,
            Action::Drop(bytes) => console.drop_file(bytes)?,
            Action::Load(state) => console.restore(&state.unpack()?)?,
            Action::Poke { address, bytes } => console.poke(*address, bytes),
            &Action::Unthrottle(is_on) => console.set_unthrottled(is_on),
        }
        Ok(false)
    }

    fn update_recording(&mut self) {
        if let Some(recording) = &mut self.recording {
            recording.follow(&self.start, &self.environment.findings(), &self.inputs);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.update_recording();
        if let Some(recording) = &mut self.recording {
            recording.close(self.inputs.last_step());
        }
    }
}
