//! `game.reach`: plays a test's game along a route to its goal.

use crate::console::{Diagnostic, Input};
use crate::explorer::{self, Plan, Playback, Route};
use crate::lua::Reach;
use crate::machine::controls::PLAYERS;
use crate::session::Session;
use crate::spec::p8scii;

/// The driver knows a route's last frame by this bit of the last player's buttons, which no pad has. As it is input, a
/// debugger that runs those steps again finds it there too.
const ARRIVES: u8 = 1 << 7;
/// A route that is only kept for the next run need not be the shortest.
const SHORTENING_BUDGET: u64 = 100_000;

/// Finds the way for a call of `game.reach`, from where the session is.
pub trait Navigator {
    fn route(&mut self, session: &Session, reach: &Reach) -> Result<Route, Box<Diagnostic>>;
}

/// What a call asks for, with one thread.
pub fn plan_of(reach: &Reach) -> Plan {
    Plan {
        goal: Some(p8scii::to_unicode(&reach.goal)),
        hints: reach.hints.iter().map(|hint| p8scii::to_unicode(hint)).collect(),
        buttons: reach.buttons.unwrap_or(explorer::FIRST_PLAYER),
        is_guided: true,
        seed: reach.seed.into(),
        budget: reach.budget,
        shortening_budget: Some(SHORTENING_BUDGET),
        threads: std::num::NonZero::<usize>::MIN,
    }
}

/// Presses a test's buttons: those that it holds, or those of a route.
#[derive(Default)]
pub struct Pilot {
    /// The number of the latest call of `game.reach` that has got its route.
    answered: u32,
    /// For each step after `first_step`.
    inputs: Vec<Input>,
    first_step: u64,
}

impl Pilot {
    /// For the session's next step. A call that has no route fails at its place in the test.
    pub fn input(&mut self, session: &Session, navigator: &mut dyn Navigator) -> Result<Input, Box<Diagnostic>> {
        let console = session.console();
        let test = &console.system().outbox.test;
        if let Some(reach) = test.reach.as_ref().filter(|reach| reach.number > self.answered) {
            let at_call = |error: Box<Diagnostic>| {
                Box::new(Diagnostic {
                    help: error.help.clone(),
                    ..console.explain(&error.to_string(), reach.levels.clone())
                })
            };
            self.follow(session, navigator.route(session, reach).map_err(at_call)?)?;
            self.answered = reach.number;
        }
        let on_route = session.position().checked_sub(self.first_step).and_then(|step| self.inputs.get(step as usize));
        Ok(on_route.cloned().unwrap_or(Input { buttons: test.buttons, ..Input::default() }))
    }

    /// How many steps each frame takes is found by playing a copy.
    fn follow(&mut self, session: &Session, route: Route) -> Result<(), Box<Diagnostic>> {
        let (mut branch, mut playback) = (session.branch()?, Playback::new(route));
        (self.inputs, self.first_step) = (Vec::new(), session.position());
        while let Some(input) = playback.input() {
            let mut marked = input.clone();
            marked.buttons[PLAYERS - 1] = if playback.is_in_last_frame() { ARRIVES } else { 0 };
            self.inputs.push(marked);
            let has_flipped = branch.step(&input);
            playback.after_step(&branch.console, has_flipped);
        }
        Ok(())
    }
}
