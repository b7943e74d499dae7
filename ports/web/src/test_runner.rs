//! What only the tests need: the model test of saves on the browser's store, and a run with no player round it, as
//! `bonk8 run --headless` makes. `ports/web/headless.js` holds this build to that one.

#[path = "../../../tests/saves/model.rs"]
mod model;

use std::cell::RefCell;
use std::sync::Arc;

use bonk8::player::FrameHasher;
use bonk8::{Diagnostic, Environment, Event, Input, Options, Replay, Session, State};

use crate::page::{self, News};
use crate::player::{carts_in, sound};
use crate::store::BrowserStore;
use crate::{take_bytes, take_files};

thread_local! {
    static RUN: RefCell<Option<(Session, FrameHasher)>> = const { RefCell::new(None) };
}

/// Panics if a rule is broken. The storage must be empty.
#[unsafe(no_mangle)]
extern "C" fn test_saves(seed: u32) {
    model::run(Arc::new(BrowserStore), seed.into());
}

fn start() -> Result<Session, Box<Diagnostic>> {
    let (script, state, carts) = (take_bytes(), take_bytes(), carts_in(take_files())?);
    let (cart, script) = (carts.first()?, Replay::parse("the script", &script)?);
    let mut session = Session::replaying(cart, Environment::new(carts, None), Options::default(), script)?;
    session.set_checkpoints(false);
    if !state.is_empty() {
        session.begin_at(&state)?;
    }
    Ok(session)
}

fn with_run<T>(action: impl FnOnce(&mut Session, &mut FrameHasher) -> T) -> T {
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
        let (has_flipped, has_quit) = (step.flipped, step.events.contains(&Event::Quit));
        sound(run.samples(), 1.0);
        let is_over = *run.console().state() != State::Running || has_quit;
        for effect in run.take_effects() {
            if let Event::Printed(line) = effect.event {
                page::tell(News::Printed, &line, &[]);
            }
        }
        if let State::Failed(error) = run.console().state() {
            page::tell(News::Error, &error.to_string(), &[]);
        }
        u32::from(has_flipped) | u32::from(is_over) << 1
    })
}

#[unsafe(no_mangle)]
extern "C" fn headless_hash() -> u32 {
    with_run(|run, hasher| hasher.hash(run.picture()))
}

#[unsafe(no_mangle)]
extern "C" fn headless_state() {
    with_run(|run, _| page::tell(News::File, "state", &run.console().save_state()));
}
