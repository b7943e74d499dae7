//! Runs a game's own tests: the `test_` functions of a Lua file, each in a new game.

use super::reaching::{Navigator, Pilot};
use crate::cart::Cart;
use crate::compiler;
use crate::console::{Diagnostic, Environment, Event, Game, Input, Options, State};
use crate::lua::Screenshot;
use crate::machine::clock::TICKS_PER_SECOND;
use crate::machine::video::Picture;
use crate::session::{Session, Start};
use crate::spec::p8scii;
use crate::spec::source::Source;

const DRIVER: &str = include_str!("test_driver.lua");
const GAME_MARK: &str = "--[[ the game, and one file of its tests ]]";
const DRIVER_NAME: &str = "(bonk8 test)";
/// In seconds of the game's time.
const LONGEST_FRAME: u64 = 10;
pub const LONGEST_TEST: u64 = 3600;

/// The names of the tests in a file, in its order.
pub fn names(tests: &Source) -> Result<Vec<Vec<u8>>, Box<Diagnostic>> {
    let program = compiler::compile(tests.text()).map_err(|error| Diagnostic::at(tests, error.span, error.message))?;
    let is_global = |name: &[u8]| program.globals.get(name).is_some_and(|usage| usage.assigned);
    let mut names: Vec<Vec<u8>> = Vec::new();
    for name in program.map.function_names().filter(|name| name.starts_with(b"test_") && is_global(name)) {
        if !names.iter().any(|known| known == name) {
            names.push(name.to_vec());
        }
    }
    Ok(names)
}

/// What a test needs from outside.
pub trait Bench {
    /// Compares the screen with the picture of this name, and says how they differ.
    fn compare(&mut self, name: &str, screen: &Picture) -> Result<(), String>;
    fn print(&mut self, line: &str);
}

/// A session that plays one test, when it is driven by [`step`].
pub fn start(
    mut cart: Cart,
    tests: &Source,
    name: &[u8],
    environment: Environment,
    options: Options,
) -> Result<Session, Box<Diagnostic>> {
    let driver = DRIVER.replace("THE_TEST", &p8scii::to_unicode(name));
    let halves = driver.split_once(GAME_MARK).expect("the driver has a place for the game");
    let [before, after] =
        <[_; 2]>::from(halves).map(|half| Source::new(DRIVER_NAME, &p8scii::from_unicode(half.as_bytes())));
    let game = std::mem::replace(&mut cart.code, before);
    [&game, tests, &after].into_iter().for_each(|part| cart.code.extend(part));
    let game = Game { is_test: true, ..Game::compile("", cart)? };
    let mut session = Session::start(game, environment, Start { options, ..Start::default() }, None)?;
    session.set_checkpoints(false);
    session.set_silent(true);
    Ok(session)
}

/// What came of one step of a test.
pub struct TestStep {
    pub flipped: bool,
    /// With the game's effects.
    pub events: Vec<Event>,
    pub screens: Vec<Screenshot>,
}

/// Runs a step with the input that a [`Pilot`] has given.
pub fn step(session: &mut Session, input: &Input) -> TestStep {
    let step = session.step(input);
    let (flipped, events) = (step.flipped, step.events);
    let events = session.take_effects().into_iter().map(|effect| effect.event).chain(events).collect();
    let screens = std::mem::take(&mut session.console_mut().system_mut().outbox.test.screens);
    TestStep { flipped, events, screens }
}

/// Plays a test to its end.
pub fn run(session: &mut Session, bench: &mut dyn Bench, navigator: &mut dyn Navigator) -> Result<(), Box<Diagnostic>> {
    play(session, bench, navigator).map_err(without_driver)
}

/// Leaves the driver's functions out of a failure, and the argument that it gives to a test.
pub fn without_driver(mut failure: Box<Diagnostic>) -> Box<Diagnostic> {
    failure.locals.retain(|(name, _)| name != "game");
    failure.traceback.retain(|(_, location)| location.file != DRIVER_NAME);
    failure
}

fn play(session: &mut Session, bench: &mut dyn Bench, navigator: &mut dyn Navigator) -> Result<(), Box<Diagnostic>> {
    let seconds = |ticks: u64| ticks / u64::from(TICKS_PER_SECOND);
    let (mut latest_flip, mut pilot) = (0, Pilot::default());
    loop {
        let input = pilot.input(session, navigator)?;
        let TestStep { flipped, events, screens } = step(session, &input);
        for event in events {
            if let Event::Printed(line) | Event::Notice(line) | Event::DataLost(line) = event {
                bench.print(&line);
            }
        }
        let console = session.console();
        for shot in screens {
            bench.compare(&shot.name, &shot.picture).map_err(|message| console.explain(&message, shot.levels))?;
        }
        if flipped {
            latest_flip = console.ticks();
        }
        let message = match console.state() {
            _ if console.system().outbox.test.has_passed => return Ok(()),
            State::Failed(failure) => return Err(failure.clone()),
            State::Ended => "the game ended before the test did".to_owned(),
            _ if seconds(console.ticks() - latest_flip) >= LONGEST_FRAME => {
                format!("a frame has taken {LONGEST_FRAME} seconds: is there an endless loop?")
            }
            _ if seconds(console.ticks()) >= LONGEST_TEST => "the test has not ended after an hour of play".to_owned(),
            _ => continue,
        };
        return Err(Box::new(Diagnostic::new(message)));
    }
}
