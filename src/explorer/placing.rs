//! Play from here: takes a game past its title, and puts an object at a place on the map.

use super::hands::{DOWN, Hands, LEFT, RIGHT, UP};
use super::heroes::{Heroes, Survey};
use super::route::{Buttons, FIRST_PLAYER, Playback, Route};
use super::runner::Runner;
use super::{ExploreError, Unhurried};
use crate::console::{State, Typed};
use crate::session::{Action, Session};
use crate::spec::area::{CELL, Point};
use crate::spec::fix::Fix;
use crate::spec::p8scii;

/// The hero is looked for in stints of random buttons, each of so many frames.
const STINT: u32 = 200;
const FEWEST_STINTS: u64 = 6;
const MOST_STINTS: u64 = 30;
/// In frames: how often O or X is tapped to get past a title, how often the hero is tried, and for how long in all.
const TAP_INTERVAL: usize = 16;
const TRY_INTERVAL: usize = 4;
const LONGEST_INTRODUCTION: usize = 1200;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Placement {
    /// Of the map.
    pub cell: [i32; 2],
    /// An object with `x` and `y`, two variables such as `px,py`, or code that uses `x` and `y`. If it is empty, it is the
    /// object that the buttons move.
    pub object: String,
}

#[derive(Debug, thiserror::Error)]
pub enum PlacingError {
    #[error("nothing with an x and a y was seen to move with the buttons: choose what is put there, in the editor")]
    NoHero,
    #[error("`{0}` cannot be put there: {1}")]
    Object(String, String),
    #[error(transparent)]
    Explore(#[from] ExploreError),
}

impl Placement {
    /// Plays the session on to where the hero first answers to the buttons, and moves the object. A game that fails before
    /// then is left as it was, to show its own error.
    pub fn apply(&self, session: &mut Session) -> Result<(), PlacingError> {
        let mut runner = Runner::new(session, &Unhurried, false)?;
        let start = runner.bookmark(None);
        let heroes = find_heroes(&mut runner)?;
        runner.return_to(&start)?;
        let (mut route, mut fallback, mut failure) = (Vec::new(), None, PlacingError::NoHero);
        let found = loop {
            route.push(tap_in(route.len()));
            if runner.play(route[route.len() - 1]).is_last || route.len() > LONGEST_INTRODUCTION {
                break fallback;
            } else if route.len() % TRY_INTERVAL != 1 {
                continue;
            }
            match self.statement(&mut runner, &heroes) {
                Ok(statement) if heroes.followed.is_empty() || answers(&mut runner, &heroes)? => {
                    break Some((route.len(), statement));
                }
                Ok(statement) => _ = fallback.get_or_insert((route.len(), statement)),
                Err(cause) => failure = cause,
            }
        };
        let Some((length, statement)) = found else {
            return if matches!(runner.console().state(), State::Failed(_)) { Ok(()) } else { Err(failure) };
        };
        route.truncate(length);
        let mut playback = Playback::new(Route(route));
        while let Some(input) = playback.input() {
            let has_flipped = session.step(&input).flipped;
            playback.after_step(session.console(), has_flipped);
        }
        session.act(Action::Run(statement)).map(drop).map_err(|cause| self.failure(&cause))
    }

    /// The code that would move the object at this moment, once that has worked on a copy of the game.
    fn statement(&self, runner: &mut Runner, heroes: &Heroes) -> Result<Vec<u8>, PlacingError> {
        let (origin, pace, view) = (runner.standing.origin, runner.pace(), runner.console().view());
        let (hero, corner) = (heroes.find(&view), Point::new(self.cell[0], self.cell[1]).cell_corner());
        let Point { x, y } = corner - origin;
        let [x, y] = match hero.filter(|(hero, _)| hero.counts_in_cells(pace)) {
            // Such a game may go by an object's middle or its feet, which its place within its cell shows.
            Some((_, [old_x, old_y])) => {
                [(x, old_x), (y, old_y)].map(|(pixel, old)| Fix::from_int(pixel.div_euclid(CELL)) + Fix(old & 0xffff))
            }
            None => [x, y].map(Fix::from_int),
        }
        .map(|number| p8scii::to_unicode(number.spell().as_bytes()));
        let object = match self.object.as_str() {
            "" => hero.and_then(|(hero, _)| hero.variables(&view)).ok_or(PlacingError::NoHero)?.join(","),
            named => named.to_owned(),
        };
        let compile = |code: String| {
            let code = p8scii::from_unicode(code.as_bytes());
            Typed::compile(&code).map(|typed| (code, typed))
        };
        let is_pair = object.contains(',') && compile(format!("{object}=0,0")).is_ok() && !object.contains('=');
        let is_code = compile(object.clone()).is_ok_and(|(_, it)| it.is_statement || it.uses(b"x") || it.uses(b"y"));
        // The sums fail unless there are numbers there already.
        let code = match (is_pair, is_code) {
            (true, _) => format!("do local a,b={object} a+=b end {object}={x},{y}"),
            (_, true) => format!("local x,y={},{} {object}", corner.x, corner.y),
            _ => format!("local it={object} it.x+=it.y it.x,it.y={x},{y}"),
        };
        let (code, typed) = compile(code).map_err(|cause| self.failure(&cause))?;
        runner.console().try_out(&typed).map_err(|cause| self.failure(&cause))?;
        Ok(code)
    }

    fn failure(&self, cause: &dyn std::error::Error) -> PlacingError {
        PlacingError::Object(self.object.clone(), cause.to_string())
    }
}

fn find_heroes(runner: &mut Runner) -> Result<Heroes, ExploreError> {
    let (mut heroes, start) = (Heroes::default(), runner.bookmark(None));
    for stint in 0..MOST_STINTS {
        let (mut hands, mut survey) = (Hands::new(stint, FIRST_PLAYER, 0, runner.pace()), Survey::default());
        for _ in 0..STINT {
            let buttons = hands.next_frame();
            if runner.play(buttons).is_last {
                runner.return_to(&start)?;
                break;
            }
            survey.look(&runner.console().view(), buttons);
        }
        heroes.learn(survey);
        heroes.choose();
        if stint >= FEWEST_STINTS && !heroes.followed.is_empty() {
            break;
        }
    }
    Ok(heroes)
}

/// O and X take turns, and neither comes at once, as a game with no title would take it for a jump.
fn tap_in(frame: usize) -> Buttons {
    if frame % TAP_INTERVAL >= TAP_INTERVAL - 2 { 16 << (frame / TAP_INTERVAL % 2) } else { 0 }
}

/// Whether the directions take the hero to different places from here.
fn answers(runner: &mut Runner, heroes: &Heroes) -> Result<bool, ExploreError> {
    let position = |runner: &mut Runner| heroes.find(&runner.console().view()).map(|(_, position)| position);
    if position(runner).is_none() {
        return Ok(false);
    }
    let (here, mut ends) = (runner.bookmark(None), Vec::new());
    for direction in [LEFT, RIGHT, UP, DOWN] {
        let route = Route(vec![direction; TRY_INTERVAL * runner.pace() as usize]);
        runner.play_through(&route);
        ends.push(position(runner));
        runner.return_to(&here)?;
    }
    Ok(ends.iter().any(|end| *end != ends[0]))
}
