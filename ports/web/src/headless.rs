//! A run with no player round it, as `bonk8 run --headless` makes. `ports/web/headless.js` holds this build to that one.

use std::cell::RefCell;
use std::rc::Rc;

use bonk8::front_end::{FrameHasher, Locker, Playthrough, PortGame, Replay, Source};
use bonk8::{Diagnostic, Event, Input, Options, State};

use crate::page::{self, News};
use crate::{carts_in, take_bytes, take_files};

thread_local! {
    static RUN: RefCell<Option<(Playthrough, FrameHasher)>> = const { RefCell::new(None) };
}

struct Forgetful;

impl Locker for Forgetful {
    fn get(&self, _key: &str) -> Option<Vec<u8>> {
        None
    }

    fn put(&self, _key: &str, _bytes: &[u8]) -> Result<(), String> {
        Ok(())
    }
}

fn start() -> Result<Playthrough, Box<Diagnostic>> {
    let (script, state, files) = (take_bytes(), take_bytes(), take_files());
    let game = PortGame::new(carts_in(&files), Rc::new(Forgetful), Box::new(Options::default));
    let mut run = game.replaying(Some(Replay::parse("the script", &script)?)).start(None)?;
    if !state.is_empty() {
        run.restore(&state)?;
    }
    Ok(run)
}

fn with_run<T>(action: impl FnOnce(&mut Playthrough, &mut FrameHasher) -> T) -> T {
    RUN.with_borrow_mut(|run| run.as_mut().map(|(run, hasher)| action(run, hasher))).expect("a run has started")
}

/// Takes a script and a state, of which either may be empty, and a game's files. Tells whether the game loaded.
#[unsafe(no_mangle)]
extern "C" fn headless_start() -> bool {
    let run = start().inspect_err(|error| page::tell(News::Error, &error.to_string(), &[]));
    RUN.set(run.ok().map(|run| (run, FrameHasher::default())));
    RUN.with_borrow(Option::is_some)
}

/// Gives 1 if the cart flipped, plus 2 if it is over.
#[unsafe(no_mangle)]
extern "C" fn headless_step() -> u32 {
    with_run(|run, _| {
        let step = run.step(&Input::default());
        run.discard_recording();
        page::sound(&step.samples, 1.0);
        let is_over = *run.console().state() != State::Running || step.events.contains(&Event::Quit);
        for event in step.events {
            if let Event::Printed(line) = event {
                page::tell(News::Printed, &line, &[]);
            }
        }
        if let State::Failed(error) = run.console().state() {
            page::tell(News::Error, &error.to_string(), &[]);
        }
        u32::from(step.flipped) | u32::from(is_over) << 1
    })
}

#[unsafe(no_mangle)]
extern "C" fn headless_hash() -> u32 {
    with_run(|run, hasher| hasher.hash(run.console().picture()))
}

#[unsafe(no_mangle)]
extern "C" fn headless_state() {
    with_run(|run, _| page::tell(News::File, "state", &run.console().save_state()));
}
