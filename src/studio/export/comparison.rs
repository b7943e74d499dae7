//! Plays a game natively and as exported, side by side, to see that they do the same, and what the export costs.
//!
//! Both have the CPU's budget lifted, so that each step is the same moment of the game on both sides.

use std::sync::Arc;

use super::Target;
use crate::cart::Cart;
use crate::console::{Console, Diagnostic, Event, Input, Options, State};
use crate::library::GameCarts;
use crate::lua::Gauges;
use crate::machine::clock::TICKS_PER_SECOND;
use crate::machine::random;
use crate::session::{Inputs, Replay, Session, Start, Timeline};
use crate::spec::area::SIDE;
use crate::spec::fix::Fix;
use crate::spec::memory::{Ram, SCREEN, SCREEN_SIZE};
use crate::spec::source::Source;
use crate::studio::reaching::{Navigator, Pilot};
use crate::studio::testing::{self, TestStep};

/// How long the random buttons are pressed for.
pub const RANDOM_SECONDS: u64 = 30;
/// How long a plain list of buttons is played on after its last line.
const SECONDS_AFTER_LIST: u64 = 5;

/// What plays the game.
pub enum Trial<'a> {
    Test { file: &'a Source, name: &'a [u8] },
    Replay(&'a Replay),
    RandomButtons,
}

/// What came of a trial.
pub struct Comparison {
    pub end: End,
    /// The frame that it ended in, counted from 1.
    pub frame: u64,
    /// The exported game's costliest frame, apart from the start of a cart.
    pub peak: Option<Peak>,
    /// How many of its frames were over budget.
    pub late_frames: usize,
    /// What the exported game was told of PICO-8's limits, and the native one was not.
    pub notices: Vec<String>,
    /// The run so far.
    pub timeline: Timeline,
}

pub enum End {
    Agreed,
    Parted(Difference),
    /// Both stopped on an error, and this is the native game's.
    BothFailed(Box<Diagnostic>),
    /// A frame outran even the lifted budget, after which the two are no longer at the same moment.
    OutOfTime,
    /// A test has called `game.reach`, and this is why it has no route.
    Lost(Box<Diagnostic>),
}

pub enum Difference {
    /// Only this side stopped on an error.
    Error(Target, Box<Diagnostic>),
    /// What differs, in words.
    Output(String),
}

#[derive(Clone, Copy)]
pub struct Peak {
    /// As `stat(1)` gives it, so that over 1 is over budget.
    pub load: Fix,
    pub frame: u64,
}

/// `cart` is the first of `carts`. Only a test needs a `navigator`.
pub fn compare(
    cart: &Cart,
    carts: &Arc<GameCarts>,
    trial: &Trial,
    mut navigator: Option<&mut dyn Navigator>,
) -> Result<Comparison, Box<Diagnostic>> {
    let (mut native, mut stock) = (trial.start(cart, carts, Target::Native)?, trial.start(cart, carts, Target::Stock)?);
    let (mut peak, mut notices, mut length) = (None::<Peak>, Vec::new(), Length::default());
    let (mut late_frames, mut pilot) = (0, Pilot::default());
    let (end, frame) = loop {
        let frame = stock.console().flips() + 1;
        let input = match navigator.as_mut().map(|navigator| pilot.input(&native, *navigator)).transpose() {
            Ok(input) => input.unwrap_or_default(),
            Err(cause) => break (End::Lost(cause), frame),
        };
        let [native_step, stock_step] = step_both(&mut native, &mut stock, &input);
        let own_events = stock_step.events.iter().filter(|event| !native_step.events.contains(event));
        notices.extend(own_events.filter_map(notice_in).map(str::to_owned));

        let load = trial.load_of_frame(stock.console_mut(), stock_step.flipped);
        if let Some(load) = load.filter(|&load| peak.is_none_or(|peak| load > peak.load)) {
            peak = Some(Peak { load, frame });
        }
        late_frames += usize::from(load.is_some_and(|load| load > Fix::ONE));
        length.add_step(&stock, load);
        if let Some(end) = judge([(native.console(), &native_step), (stock.console(), &stock_step)]) {
            break (end, frame);
        }
        if trial.is_over(&stock, &length) {
            break (End::Agreed, frame);
        }
    };
    Ok(Comparison { end, frame, peak, late_frames, notices, timeline: stock.timeline() })
}

/// The exported game goes first, so that the native one can be given its readings of the CPU and the memory.
fn step_both(native: &mut Session, stock: &mut Session, input: &Input) -> [TestStep; 2] {
    let step = |session: &mut Session, gauges: Gauges| {
        // A replay may have put the budget back.
        session.console_mut().set_unthrottled(true);
        session.console_mut().system_mut().outbox.gauges = gauges;
        (testing::step(session, input), session.console_mut().system_mut().outbox.gauges.take_readings())
    };
    let (stock_step, readings) = step(stock, Gauges::Noted(<_>::default()));
    [step(native, Gauges::Given(readings)).0, stock_step]
}

/// How far a trial has gone.
#[derive(Default)]
struct Length {
    steps: u64,
    /// Those that were taken with a replay at the controls.
    replayed: u64,
    /// The further steps that stock PICO-8 would have taken for the frames that were over budget.
    overrun: u64,
}

impl Length {
    fn add_step(&mut self, session: &Session, load: Option<Fix>) {
        self.steps += 1;
        self.replayed += u64::from(session.is_replaying());
        self.overrun += load.map_or(0, |load| load.int().max(0) as u64);
    }
}

impl Trial<'_> {
    fn start(&self, cart: &Cart, carts: &Arc<GameCarts>, target: Target) -> Result<Session, Box<Diagnostic>> {
        let environment = target.environment(carts.clone(), None).compared();
        let script = match *self {
            Self::Test { file, name } => {
                let options = Options { unthrottled: true, ..Options::default() };
                return testing::start(target.cart_under_test(cart.clone(), file)?, file, name, environment, options);
            }
            Self::Replay(replay) => replay.clone(),
            Self::RandomButtons => random_buttons(),
        };
        let mut start = script.start.clone().unwrap_or_default();
        start.options.unthrottled = true;
        let mut session = Session::start(target.compile(cart.clone())?, environment, start, Some(script))?;
        session.set_checkpoints(false);
        session.set_silent(true);
        Ok(session)
    }

    fn is_over(&self, session: &Session, length: &Length) -> bool {
        let is_running = *session.console().state() == State::Running;
        let seconds = |steps: u64| steps / u64::from(TICKS_PER_SECOND);
        match self {
            Self::Test { .. } => !is_running || seconds(length.steps) >= testing::LONGEST_TEST,
            // A recording may go on to reset a cart that has ended.
            Self::Replay(Replay { end: Some(end), .. }) => length.steps >= *end,
            // A list counts frames, which a cart may never finish.
            Self::Replay(list) => {
                let most_steps = list.length().saturating_mul(4).saturating_add(600);
                !is_running
                    || seconds(length.steps - length.replayed) >= SECONDS_AFTER_LIST
                    || length.steps >= most_steps
            }
            Self::RandomButtons => !is_running || seconds(length.steps + length.overrun) >= RANDOM_SECONDS,
        }
    }

    /// What the game took of the frame that has just ended, if one has and it counts.
    fn load_of_frame(&self, console: &mut Console, has_flipped: bool) -> Option<Fix> {
        let system = console.system_mut();
        // A test's own code runs between the main loop's draw and its flip.
        let counts_whole_frame =
            has_flipped && !system.machine.clock.is_starting() && !matches!(self, Self::Test { .. });
        let whole_frame = counts_whole_frame.then_some(system.cpu_load);
        system.outbox.loop_load.take().or(whole_frame)
    }
}

/// The same each time. Two players each hold some buttons for up to half a second, and never the one that pauses.
fn random_buttons() -> Replay {
    let (mut inputs, mut state) = (Inputs::default(), [0x9e37_79b9, 0x7f4a_7c15]);
    while inputs.last_step() < RANDOM_SECONDS * u64::from(TICKS_PER_SECOND) {
        state = random::step(state);
        let [first, second, _, steps] = state[0].to_le_bytes();
        let mut input = Input::default();
        input.buttons[..2].copy_from_slice(&[first & 0x3f, second & 0x3f]);
        for _ in 0..=steps % 30 {
            inputs.push(input.clone().into());
        }
    }
    Replay::from(Timeline { start: Start::default(), inputs })
}

fn notice_in(event: &Event) -> Option<&str> {
    if let Event::Notice(text) = event { Some(text) } else { None }
}

/// Why the comparison ends with this step, if it does. The native side is the first.
fn judge(sides: [(&Console, &TestStep); 2]) -> Option<End> {
    let [(native, _), (stock, _)] = sides;
    if native.is_catching_up() || stock.is_catching_up() {
        return Some(End::OutOfTime);
    }
    let own_code = |error: &Diagnostic| testing::without_driver(Box::new(error.clone()));
    let difference = match (native.state(), stock.state()) {
        (State::Failed(error), State::Failed(_)) => match difference_in_output(sides) {
            Some(words) => Difference::Output(words),
            None => return Some(End::BothFailed(own_code(error))),
        },
        (State::Failed(error), _) => Difference::Error(Target::Native, own_code(error)),
        (_, State::Failed(error)) => Difference::Error(Target::Stock, own_code(error)),
        _ => Difference::Output(difference_in_output(sides)?),
    };
    Some(End::Parted(difference))
}

fn difference_in_output(sides: [(&Console, &TestStep); 2]) -> Option<String> {
    let [(native, native_step), (stock, stock_step)] = sides;
    // Only the native functions remark on their arguments.
    let events = sides.map(|(_, step)| Vec::from_iter(step.events.iter().filter(|event| notice_in(event).is_none())));
    if events[0] != events[1] {
        let index = events[0].iter().zip(&events[1]).take_while(|(native, stock)| native == stock).count();
        return Some(match (events[0].get(index), events[1].get(index)) {
            (Some(Event::Printed(native)), Some(Event::Printed(stock))) => {
                format!("it prints `{stock}` in place of `{native}`")
            }
            (Some(Event::Printed(native)), _) => format!("it does not print `{native}`"),
            (_, Some(Event::Printed(stock))) => format!("it also prints `{stock}`"),
            _ => "it saves, logs or asks the player for something else".to_owned(),
        });
    }
    if native.ram() != stock.ram() {
        return Some(difference_in_memory(native.ram(), stock.ram()));
    }
    let [native_sound, stock_sound] =
        [native, stock].map(|console| borsh::to_vec(&console.system().machine.audio).ok());
    if native_sound != stock_sound {
        return Some("it plays other sounds".to_owned());
    }
    let is_running = |console: &Console| *console.state() == State::Running;
    (is_running(native) != is_running(stock) || native_step.flipped != stock_step.flipped)
        .then(|| "it ends a frame, or the game, at another moment".to_owned())
}

/// The screen is looked at first, as it means more to a person than an address does.
fn difference_in_memory(native: &Ram, stock: &Ram) -> String {
    let differs = |&address: &usize| native[address] != stock[address];
    if let Some(address) = (SCREEN..SCREEN + SCREEN_SIZE).find(differs) {
        let pixel = 2 * (address - SCREEN) + usize::from(native[address] & 0xf == stock[address] & 0xf);
        return format!("the screen differs, first at {},{}", pixel % SIDE as usize, pixel / SIDE as usize);
    }
    let address = (0..native.len()).find(differs).unwrap_or_default();
    format!("memory has {} at {address:#06x} in place of {}", stock[address], native[address])
}
