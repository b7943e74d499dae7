//! Buttons, a frame at a time: as a plain list, and as a tree in which routes share their beginnings.

use std::fmt;
use std::sync::Arc;

use super::ExploreError;
use crate::console::{Console, Input, State};
use crate::session::{Replay, Session};

/// A bit for each held button, as `btn()` gives them: the second player's are in the high byte.
pub type Buttons = u16;

/// The four directions, O and X of the first player.
pub const FIRST_PLAYER: Buttons = 0x3f;
pub const BOTH_PLAYERS: Buttons = FIRST_PLAYER << 8 | FIRST_PLAYER;

/// Reads a list such as `left,right,p2:x`.
pub fn buttons_named(list: &str) -> Result<Buttons, ExploreError> {
    let bit = |word: &str| match Replay::button(word) {
        Some((player @ 0..2, button @ 0..6)) => Ok(1 << (8 * player + button)),
        _ => Err(ExploreError::Button(word.to_owned())),
    };
    list.split([',', ' ']).filter(|word| !word.is_empty()).try_fold(0, |buttons, word| Ok(buttons | bit(word)?))
}

pub fn input_of(buttons: Buttons) -> Input {
    let mut input = Input::default();
    input.buttons[..2].copy_from_slice(&buttons.to_le_bytes());
    input
}

fn buttons_of(input: &Input) -> Buttons {
    Buttons::from_le_bytes([input.buttons[0], input.buttons[1]])
}

/// Nothing is pressed as a cart starts: PICO-8 ignores a button that is down by then, so the route would not work there.
pub fn takes_buttons(console: &Console) -> bool {
    console.ticks() > 0
}

/// Whether a frame is over after so many steps. It lasts until the cart flips, but the buttons must be able to change for
/// a cart that never does, or that waits for one in a loop.
pub fn ends_frame(console: &Console, has_flipped: bool, steps: u32) -> bool {
    const LONGEST: u32 = 120;
    has_flipped || steps >= LONGEST || steps >= 2 && !is_meant_to_flip(console)
}

pub fn is_meant_to_flip(console: &Console) -> bool {
    let defines = |name: &[u8]| console.game().program.globals.get(name).is_some_and(|usage| usage.assigned);
    console.flips() > 0 || [&b"_update"[..], b"_update60", b"_draw"].into_iter().any(defines)
}

/// What is held in each frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route(pub Vec<Buttons>);

impl Route {
    /// Reads what [`fmt::Display`] wrote, unless it is of more than `most` frames.
    pub fn from_list(list: &Replay, most: u64) -> Option<Self> {
        let held = |frame| buttons_of(&list.inputs.at(frame).input);
        (list.start.is_none() && list.length() <= most).then(|| Self((1..list.length()).map(held).collect()))
    }

    /// As a search plays it from where `console` is.
    pub(super) fn played_from(mut self, console: &Console) -> Self {
        if let Some(first) = self.0.first_mut().filter(|_| !takes_buttons(console)) {
            *first = 0;
        }
        self
    }

    /// Adds it to a session's timeline, as far as the cart goes on. Gives what it began each flip's frame with, which is
    /// the route itself unless a frame took seconds.
    pub fn play(&self, session: &mut Session) -> Self {
        let (mut playback, mut by_flips, mut has_flipped) = (Playback::new(self.clone()), Vec::new(), true);
        while let Some(input) = playback.input().filter(|_| *session.console().state() == State::Running) {
            by_flips.extend(has_flipped.then(|| buttons_of(&input)));
            has_flipped = session.step(&input).flipped;
            session.take_effects();
            playback.after_step(session.console(), has_flipped);
        }
        Self(by_flips)
    }

    /// Plays it as a plain list is played, which goes by flips alone, up to a step.
    pub fn play_by_flips(&self, session: &mut Session, last_step: u64) {
        let first = session.console().flips();
        while session.position() < last_step {
            let frame = (session.console().flips() - first) as usize;
            session.step(&input_of(self.0.get(frame).copied().unwrap_or_default()));
            session.take_effects();
        }
    }
}

/// As a plain list of buttons, which lets go of all of them in the frame after its last.
impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut frame = 1;
        for held in self.0.chunk_by(Buttons::eq).chain([&[0][..]]) {
            out.write_str(&Replay::line(frame, input_of(held[0])))?;
            frame += held.len() as u64;
        }
        Ok(())
    }
}

/// A route that is being played, a step at a time.
pub struct Playback {
    route: Route,
    frame: usize,
    steps: u32,
}

impl Playback {
    pub fn new(route: Route) -> Self {
        Self { route, frame: 0, steps: 0 }
    }

    /// For the next step, unless the route is over.
    pub fn input(&self) -> Option<Input> {
        self.route.0.get(self.frame).copied().map(input_of)
    }

    pub fn is_in_last_frame(&self) -> bool {
        self.frame + 1 == self.route.0.len()
    }

    pub fn after_step(&mut self, console: &Console, has_flipped: bool) {
        self.steps += 1;
        if ends_frame(console, has_flipped, self.steps) {
            (self.frame, self.steps) = (self.frame + 1, 0);
        }
    }
}

/// Frames that were played in one go, from a point on an earlier leg.
pub(super) struct Leg {
    pub id: u64,
    /// Only the first leg, which is empty, has none.
    from: Option<Point>,
    buttons: Box<[Buttons]>,
}

impl Leg {
    /// The frames that come before it.
    pub fn start(&self) -> u32 {
        self.from.as_ref().map_or(0, |from| from.frame)
    }
}

/// A long chain of legs would overflow the stack if each dropped the one before it.
impl Drop for Leg {
    fn drop(&mut self) {
        let mut earlier = self.from.take();
        while let Some(mut leg) = earlier.and_then(|point| Arc::into_inner(point.leg)) {
            earlier = leg.from.take();
        }
    }
}

/// A moment of the game, known by the way there.
#[derive(Clone)]
pub(super) struct Point {
    /// The one on which its latest frame was played.
    pub leg: Arc<Leg>,
    /// The frames since the start.
    pub frame: u32,
}

impl Point {
    pub fn start() -> Self {
        Self { leg: Arc::new(Leg { id: 0, from: None, buttons: Box::default() }), frame: 0 }
    }

    /// The end of a new leg from here.
    pub fn extended(&self, id: u64, buttons: &[Buttons]) -> Self {
        let leg = Leg { id, from: Some(self.clone()), buttons: buttons.into() };
        Self { leg: Arc::new(leg), frame: self.frame + buttons.len() as u32 }.at(u32::MAX)
    }

    /// The point on the way here that is so many frames from the start.
    pub fn at(&self, frame: u32) -> Self {
        let frame = frame.min(self.frame);
        let owner = self.way_back().find(|point| frame > point.leg.start() || point.leg.from.is_none());
        Self { leg: owner.expect("every way begins with the first leg").leg.clone(), frame }
    }

    /// This point, and then the one that each leg on the way here began at.
    pub fn way_back(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |point| point.leg.from.as_ref())
    }

    /// What was held on the way here, from so many frames after the start.
    pub fn buttons_since(&self, frame: u32) -> Vec<Buttons> {
        let mut buttons = Vec::new();
        for Self { leg, frame: end } in self.way_back().take_while(|point| point.frame > frame) {
            let part = frame.saturating_sub(leg.start()) as usize..(end - leg.start()) as usize;
            buttons.extend(leg.buttons[part].iter().rev());
        }
        buttons.reverse();
        buttons
    }

    /// In its latest frame.
    pub fn held(&self) -> Buttons {
        (self.frame - self.leg.start()).checked_sub(1).map_or(0, |latest| self.leg.buttons[latest as usize])
    }

    pub fn route(&self) -> Route {
        Route(self.buttons_since(0))
    }
}
