//! Plays a game by itself: to a goal, or in search of errors, hangs and late frames.
//!
//! | File | Does |
//! |---|---|
//! | `search`, `rollout`, `archive`, `landmarks`, `hands` | Return to a place that has seldom been seen, and press buttons from there |
//! | `senses`, `formula`, `heroes`, `variables` | Tell places apart, by the author's hints and by what can be guessed |
//! | `shortening`, `race`, `ghost` | Make a route short |
//! | `crew`, `runner`, `route` | Take a thread to any moment, quickly and repeatably |
//! | `faults`, `coverage`, `chart` | Say what was found |
//! | `placing` | Start a game with its hero at a place on the map, for the editor |

mod archive;
mod chart;
mod coverage;
mod crew;
mod faults;
mod formula;
mod ghost;
mod hands;
mod heroes;
mod landmarks;
#[cfg(feature = "editor")]
mod placing;
mod race;
mod rollout;
mod route;
mod runner;
mod search;
mod senses;
mod shortening;
#[cfg(test)]
mod tests;
mod variables;

use std::io;
use std::num::NonZero;

pub use chart::Chart;
use chart::Spot;
pub use coverage::Lines;
use crew::Crew;
pub use faults::{Finding, Kind};
#[cfg(feature = "editor")]
pub use placing::Placement;
use route::Point;
pub use route::{BOTH_PLAYERS, Buttons, FIRST_PLAYER, Playback, Route, buttons_named};
use runner::Runner;
use search::Search;
use senses::{Eye, Senses};
use shortening::{Aim, Shortener};

use self::archive::Family;
use crate::console::{Diagnostic, State};
use crate::lua::Query;
use crate::session::Session;
use crate::spec::fix::Fix;
use crate::spec::p8scii;

/// The share of the budget that is kept for shortening the routes to faults, once there are any.
const SHORTENING_SHARE: f64 = 0.15;

const TRIES_OF_FIRST_FRAME: u64 = 1000;

pub struct Plan {
    /// An expression to make true.
    pub goal: Option<String>,
    /// Lists of expressions whose values tell places apart.
    pub hints: Vec<String>,
    /// Those that may be pressed.
    pub buttons: Buttons,
    /// If not, it only plays long games with random buttons, to show what the rest is worth.
    pub is_guided: bool,
    pub seed: u64,
    /// The frames to run, in all and on shortening the route to the goal.
    pub budget: Option<u64>,
    pub shortening_budget: Option<u64>,
    pub threads: NonZero<usize>,
}

/// The clock and the person, which the explorer has none of its own of.
pub trait Monitor: Sync {
    /// Of the time that the search may take. It is 0 if there is no limit, and 1 once the search is to stop.
    fn share_used(&self) -> f64 {
        0.0
    }

    fn show(&self, _: &Progress) {}
}

pub struct Progress {
    pub frames: u64,
    pub share_used: f64,
    pub stage: Stage,
}

pub enum Stage {
    Searching {
        places: usize,
        faults: usize,
    },
    /// The route is so many frames long.
    Shortening {
        length: u64,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum ExploreError {
    #[error("cannot read `{0}`: {1}")]
    Syntax(String, String),
    #[error("`{text}` uses `{name}`, which is nowhere in the game's code")]
    UnknownName { text: String, name: String, help: Option<String> },
    #[error("`{0}` is none of left, right, up, down, o and x, with p2: in front for the second player")]
    Button(String),
    #[error("the goal and the hints have over {} parts", Query::MOST)]
    TooMany,
    #[error("`{0}` took too long: is there an endless loop?")]
    Endless(String),
    #[error("the route that was found does not work when it is played again: does the goal or a hint change the game?")]
    Unrepeatable,
    #[error("the game is over before the search begins")]
    Over,
    #[error("cannot copy the game: {0}")]
    Copy(io::Error),
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    #[error(transparent)]
    Game(#[from] Box<Diagnostic>),
}

impl From<ExploreError> for Box<Diagnostic> {
    fn from(error: ExploreError) -> Self {
        let message = error.to_string();
        match error {
            ExploreError::Game(diagnostic) => diagnostic,
            ExploreError::UnknownName { help, .. } => Box::new(Diagnostic { help, ..Diagnostic::new(message) }),
            _ => Box::new(Diagnostic::new(message)),
        }
    }
}

pub struct Report {
    pub outcome: Outcome,
    /// All that were run.
    pub frames: u64,
    /// With a goal, only the errors, and their routes are not shortened.
    pub findings: Vec<Finding>,
    pub lines: Lines,
    pub chart: Chart,
}

pub enum Outcome {
    /// There was no goal.
    Explored,
    Reached {
        route: Route,
        /// The frames of the first route that was found.
        first_length: u64,
    },
    /// The moment at which the goal's numbers were nearest, if it has any, and the one that lay furthest into the game.
    NotReached { nearest: Option<Attempt>, furthest: Attempt },
}

pub struct Attempt {
    pub route: Route,
    /// The parts of the goal, and the hints or else the hero's place, at its end, as in `hero.x is 412`.
    pub values: Vec<String>,
}

/// Searches from where `session` is, and leaves that as it was.
pub fn explore(session: &Session, plan: &Plan, monitor: &dyn Monitor) -> Result<Report, ExploreError> {
    match session.console().state() {
        State::Running => {}
        State::Failed(error) => return Err(error.clone().into()),
        State::Ended => return Err(ExploreError::Over),
    }
    let mut crew = Crew::new(session, plan, monitor, true)?;
    match explore_with(&mut crew, session, plan) {
        // The game has seen its screen in some way that went unnoticed.
        Err(ExploreError::Unrepeatable) if crew.is_blind && crew.share_used() < 1.0 => {
            let mut sighted = Crew::new(session, plan, monitor, false)?;
            sighted.frames = crew.frames;
            explore_with(&mut sighted, session, plan)
        }
        report => report,
    }
}

/// Plays a route from where `session` is, and gives as much of it as it takes to reach the plan's goal.
pub fn try_route(session: &Session, plan: &Plan, route: Route) -> Result<Option<Route>, ExploreError> {
    let mut route = route.played_from(session.console());
    let senses = Senses::new(session.console().game(), plan)?;
    let length = frames_to_goal(Runner::new(session, &Unhurried, false)?, &senses, &route)?;
    route.0.truncate(length.unwrap_or_default());
    Ok(length.map(|_| route))
}

/// A monitor with no limit and no one to tell.
struct Unhurried;

impl Monitor for Unhurried {}

fn explore_with(crew: &mut Crew, session: &Session, plan: &Plan) -> Result<Report, ExploreError> {
    let mut search = Search::new(Senses::new(session.console().game(), plan)?, plan);
    loop {
        search.run_round(crew)?;
        let faults = search.faults.0.len();
        crew.show(Stage::Searching { places: search.archive.cell_count(), faults });
        let reserve = if plan.goal.is_none() && faults > 0 { SHORTENING_SHARE } else { 0.0 };
        // A game whose first frame is its last, whatever is pressed, has nothing more to show.
        let ends_at_once = search.archive.cell_count() == 0 && crew.frames > TRIES_OF_FIRST_FRAME;
        if ends_at_once || search.found().is_some() || crew.share_used() >= 1.0 - reserve {
            break;
        }
    }
    crew.stop_covering();
    let furthest = search.archive.furthest(if plan.hints.is_empty() { Family::Screens } else { Family::Stages });
    let furthest = furthest.cloned().unwrap_or_else(Point::start);
    let outcome = match search.found() {
        Some(found) => reach(crew, &search.senses, plan, found)?,
        None if plan.goal.is_some() => {
            let nearest = search.nearest.as_ref().filter(|(gap, _)| formula::is_measured(*gap));
            let nearest = nearest.map(|(_, point)| attempt(crew, &search.senses, point)).transpose()?;
            let furthest = attempt(crew, &search.senses, &furthest)?;
            let is_news =
                |nearest: &Attempt| nearest.route.0.len() > 1 || nearest.values.first() != furthest.values.first();
            Outcome::NotReached { nearest: nearest.filter(is_news), furthest }
        }
        None => Outcome::Explored,
    };
    let findings = confirm_faults(crew, &mut search, plan)?;
    let chart = match &outcome {
        Outcome::Reached { route, .. } => chart(crew, &mut search, route, true)?,
        _ => chart(crew, &mut search, &furthest.route(), false)?,
    };
    Ok(Report { outcome, frames: crew.frames, findings, lines: search.covered.lines(), chart })
}

fn reach(crew: &mut Crew, senses: &Senses, plan: &Plan, found: &Point) -> Result<Outcome, ExploreError> {
    let works = |crew: &Crew, point: &Point| -> Result<bool, ExploreError> {
        let mut runner = crew.faithful_runner()?;
        // The goal is read only at the end, as it is by whoever plays the replay.
        runner.play_through(&point.route());
        Ok(senses.goal.as_ref().is_some_and(|goal| goal.holds(&mut runner)))
    };
    if !works(crew, found)? {
        return Err(ExploreError::Unrepeatable);
    }
    let limit = crew.frames.saturating_add(plan.shortening_budget.unwrap_or(u64::MAX));
    let shortest =
        Shortener { crew, senses, aim: Aim::Goal, allowed: plan.buttons, best: found.clone(), limit }.run()?;
    let route = if works(crew, &shortest)? { shortest.route() } else { found.route() };
    Ok(Outcome::Reached { route, first_length: found.frame.into() })
}

fn frames_to_goal(mut runner: Runner, senses: &Senses, route: &Route) -> Result<Option<usize>, ExploreError> {
    for (count, &buttons) in (1..).zip(&route.0) {
        let played = runner.play(buttons);
        if senses.goal.as_ref().is_some_and(|goal| goal.holds(&mut runner)) {
            return Ok(Some(count));
        } else if played.is_last || runner.failure.is_some() {
            break;
        }
    }
    runner.failure.map_or(Ok(None), Err)
}

fn attempt(crew: &Crew, senses: &Senses, point: &Point) -> Result<Attempt, ExploreError> {
    let (mut runner, route) = (crew.faithful_runner()?, point.route());
    runner.play_through(&route);
    let mut values: Vec<String> = Vec::new();
    for formula in senses.goal.iter().flat_map(|goal| goal.parts()).chain(&senses.hints) {
        let value = formula.show(&mut runner);
        values.extend((!values.contains(&value)).then_some(value));
    }
    if let Some((hero, position)) = senses.heroes.find(&runner.console().view()).filter(|_| senses.hints.is_empty()) {
        for (name, bits) in hero.names().into_iter().zip(position) {
            let value = format!("{name} is {}", p8scii::to_unicode(Fix(bits).spell().as_bytes()));
            values.extend((!values.contains(&value)).then_some(value));
        }
    }
    Ok(Attempt { route, values })
}

/// Shortens the way to each fault, the gravest first, and plays it again as a replay would.
fn confirm_faults(crew: &mut Crew, search: &mut Search, plan: &Plan) -> Result<Vec<Finding>, ExploreError> {
    let mut faults = std::mem::take(&mut search.faults.0);
    faults.retain(|(symptom, _)| plan.goal.is_none() || symptom.kind == Kind::Error);
    faults.sort_by_key(|(symptom, point)| (symptom.kind, point.frame));
    let mut findings: Vec<Finding> = Vec::new();
    for (number, (symptom, found)) in faults.iter().enumerate() {
        let as_grave = faults[number..].iter().filter(|(other, _)| other.kind == symptom.kind).count() as u64;
        // Each kind leaves a quarter for the lesser ones, as one long route would use up any number of frames.
        let for_lesser = if faults[number..].len() as u64 > as_grave { crew.frames_left() / 4 } else { 0 };
        let share = if plan.goal.is_none() { (crew.frames_left() - for_lesser) / as_grave } else { 0 };
        let (senses, limit) = (&search.senses, crew.frames.saturating_add(share));
        let shortest =
            Shortener { crew, senses, aim: Aim::Fault(symptom.key), allowed: plan.buttons, best: found.clone(), limit }
                .run()?;
        let mut finding = Finding::confirm(crew.faithful_runner()?, shortest.route(), symptom.key);
        if finding.is_none() && shortest.route() != found.route() {
            finding = Finding::confirm(crew.faithful_runner()?, found.route(), symptom.key);
        }
        // Frames that ran out of cycles in different places may have been late for one reason.
        let is_known = |new: &Finding| {
            findings.iter().any(|known| known.kind == new.kind && known.diagnostic.location == new.diagnostic.location)
        };
        findings.extend(finding.filter(|finding| finding.kind != Kind::Late || !is_known(finding)));
    }
    Ok(findings)
}

/// The map is as it stands half way along `route`, since many games make theirs as they go, and the next at its end.
fn chart(crew: &Crew, search: &mut Search, route: &Route, shows_route: bool) -> Result<Chart, ExploreError> {
    let (mut runner, mut eye, mut spots) = (crew.faithful_runner()?, Eye::new(&search.senses, false), Vec::new());
    let mut ram = Box::new(*runner.console().ram());
    for (frame, &buttons) in route.0.iter().enumerate() {
        runner.play(buttons);
        if frame == route.0.len() / 2 {
            *ram = *runner.console().ram();
        }
        eye.look(&mut runner);
        spots.extend(eye.hero.filter(|_| shows_route).map(Spot::from));
    }
    let hero = search.senses.heroes.followed.first().map(|hero| hero.names());
    Ok(Chart { hero, ram, spots: std::mem::take(&mut search.spots), route: spots })
}

/// A hash of two numbers, by the finish of SplitMix64.
fn mix(first: u64, second: u64) -> u64 {
    let bits = first.rotate_left(23).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ second.wrapping_add(0x2545_f491_4f6c_dd1d);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
