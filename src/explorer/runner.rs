//! One thread's copy of the game, played a frame at a time.

use std::sync::Arc;

use super::faults::{Kind, Symptom};
use super::route::{self, Buttons, Route};
use super::{ExploreError, Monitor};
use crate::console::{Console, Game, Savepoint, State};
use crate::lua::Coverage;
use crate::lua::Level;
use crate::machine::clock::TICKS_PER_SECOND;
use crate::session::{Branch, Session};
use crate::spec::area::Point as Pixel;

/// A cart hangs if it does not flip for so many seconds, or before its first frame for so many.
const LONGEST_STALL: u32 = 10;
const LONGEST_START: u32 = 60;

pub struct Runner<'a> {
    branch: Branch,
    monitor: &'a dyn Monitor,
    pub standing: Standing,
    /// The work that has been done since this was taken, in frames.
    pub spent: u64,
    /// What has stopped the search.
    pub failure: Option<ExploreError>,
    /// The coverage of each cart so far, if that is wanted. The running cart's is in the console.
    coverages: Option<Vec<(Arc<Game>, Option<Coverage>)>>,
    /// The place there of the cart that ran last.
    running: usize,
}

/// What a runner knows of its moment beside the console.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// Since the start of the search.
    pub frame: u32,
    /// The pixel of the map that was last drawn at the game's 0,0.
    pub origin: Pixel,
    /// The steps since the latest flip.
    pub stalled: u32,
}

/// A moment that any runner can return to.
pub struct Bookmark {
    savepoint: Savepoint,
    standing: Standing,
}

impl Bookmark {
    pub fn size(&self) -> usize {
        self.savepoint.size()
    }

    pub fn frame(&self) -> u32 {
        self.standing.frame
    }
}

/// The places in a cart's coverage that gained in one frame, each with its gap.
pub struct Gains {
    pub game: Arc<Game>,
    pub frame: u32,
    pub gaps: Vec<(u32, u32)>,
}

/// What came of a frame.
pub struct Played {
    /// The game has ended, failed or hung.
    pub is_last: bool,
    pub symptom: Option<Symptom>,
}

impl<'a> Runner<'a> {
    pub fn new(session: &Session, monitor: &'a dyn Monitor, is_blind: bool) -> Result<Self, ExploreError> {
        let mut branch = session.branch()?;
        branch.console.exploration().is_blind = is_blind;
        Ok(Self {
            branch,
            monitor,
            standing: Standing::default(),
            spent: 0,
            failure: None,
            coverages: None,
            running: 0,
        })
    }

    pub fn with_coverage(self) -> Self {
        Self { coverages: Some(Vec::new()), ..self }
    }

    pub fn console(&mut self) -> &mut Console {
        &mut self.branch.console
    }

    /// The game's frames in a thirtieth of a second.
    pub fn pace(&self) -> u32 {
        if self.branch.console.system().machine.clock.ticks_per_frame() == 1 { 2 } else { 1 }
    }

    /// Whether the time is up. That costs a little to find out, so it is not noticed in every frame.
    pub fn must_stop(&self) -> bool {
        let is_due = self.spent.is_multiple_of(16) || self.standing.stalled > 0;
        self.failure.is_some() || is_due && self.monitor.share_used() >= 1.0
    }

    pub fn bookmark(&self, earlier: Option<&Bookmark>) -> Bookmark {
        let savepoint = self.branch.console.savepoint(earlier.map(|earlier| &earlier.savepoint));
        Bookmark { savepoint, standing: self.standing }
    }

    pub fn return_to(&mut self, bookmark: &Bookmark) -> Result<(), ExploreError> {
        self.standing = bookmark.standing;
        self.branch.console.return_to(&bookmark.savepoint).map_err(ExploreError::Copy)
    }

    pub fn play(&mut self, buttons: Buttons) -> Played {
        self.play_unless_hung(buttons, &[])
    }

    /// Plays every frame of a route, and looks at none.
    pub fn play_through(&mut self, route: &Route) {
        for &buttons in &route.0 {
            self.play(buttons);
        }
    }

    /// Gives up early on a frame that is stuck where one of these hangs was. Each would cost as much as thousands of frames.
    pub fn play_unless_hung(&mut self, buttons: Buttons, hangs: &[u64]) -> Played {
        const SUSPECT: u32 = 12;
        let input = route::input_of(if route::takes_buttons(self.console()) { buttons } else { 0 });
        let (mut steps, mut late, mut stuck_in) = (0, None, None);
        self.standing.frame += 1;
        loop {
            self.choose_coverage();
            let has_flipped = self.branch.step(&input);
            steps += 1;
            self.standing.stalled = if has_flipped { 0 } else { self.standing.stalled + 1 };
            let console = &mut self.branch.console;
            if console.is_catching_up() && !has_flipped && route::is_meant_to_flip(console) {
                let levels = stack_of(console);
                if late.is_none() && console.flips() > 0 && console.system().machine.clock.in_main_loop {
                    late = Some(levels.clone());
                }
                stuck_in = Some(stuck_in.map_or(levels.clone(), |earlier: Vec<Level>| still_running(&earlier, levels)));
            }
            let console = &self.branch.console;
            if steps == SUSPECT
                && stuck_in.as_ref().is_some_and(|levels| hangs.contains(&Symptom::key_of_hang(console, levels)))
            {
                self.spent += u64::from(steps / 2);
                return Played { is_last: true, symptom: None };
            }
            if !self.branch.goes_on() || route::ends_frame(&self.branch.console, has_flipped, steps) {
                break;
            }
        }
        self.spent += u64::from(steps.div_ceil(2));
        if let Some(map) = self.console().exploration().map.take() {
            self.standing.origin = map.origin;
        }
        self.judge(late, stuck_in)
    }

    /// `late` is where the frame ran out of cycles, and `stuck_in` what has been running ever since.
    fn judge(&mut self, late: Option<Vec<Level>>, stuck_in: Option<Vec<Level>>) -> Played {
        let (stalled, goes_on) = (self.standing.stalled, self.branch.goes_on());
        let console = &mut self.branch.console;
        let patience = if console.flips() > 0 { LONGEST_STALL } else { LONGEST_START };
        let caught = console.take_caught_error();
        let symptom = if let State::Failed(error) = console.state() {
            Some(Symptom::of_error(Kind::Error, error.clone()))
        } else if let Some(levels) = stuck_in.filter(|_| goes_on && stalled >= patience * TICKS_PER_SECOND) {
            Some(Symptom::of_hang(console, levels, patience))
        } else if let Some(error) = caught {
            Some(Symptom::of_error(Kind::CoroutineError, error))
        } else {
            late.filter(|_| stalled == 0).map(|levels| Symptom::of_late_frame(console, &levels))
        };
        Played { is_last: !goes_on || symptom.as_ref().is_some_and(|it| it.kind == Kind::Hang), symptom }
    }

    /// Gives the console the coverage of the cart that it is about to run.
    fn choose_coverage(&mut self) {
        let (Some(coverages), console) = (&mut self.coverages, &mut self.branch.console) else { return };
        let game = console.game();
        let is_running =
            |(other, _): &(Arc<Game>, _)| Arc::ptr_eq(other, game) || other.fingerprint() == game.fingerprint();
        if coverages.get(self.running).is_some_and(is_running) {
            return;
        }
        let place = coverages.iter().position(is_running).unwrap_or_else(|| {
            coverages.push((game.clone(), Some(console.new_coverage())));
            coverages.len() - 1
        });
        let previous = std::mem::replace(&mut console.exploration().coverage, coverages[place].1.take());
        if previous.is_some() {
            coverages[self.running].1 = previous;
        }
        self.running = place;
    }

    /// Those since the previous call, of the cart that ran last.
    pub fn take_gains(&mut self) -> Option<Gains> {
        let coverage = self.branch.console.exploration().coverage.as_mut().filter(|it| !it.gains.is_empty())?;
        let mut places = std::mem::take(&mut coverage.gains);
        // Their order depends on what this thread had seen before.
        places.sort_unstable();
        places.dedup();
        let gaps = places.into_iter().map(|place| (place, coverage.gap(place))).collect();
        Some(Gains { game: self.coverages.as_ref()?[self.running].0.clone(), frame: self.standing.frame, gaps })
    }
}

/// Innermost first.
fn stack_of(console: &mut Console) -> Vec<Level> {
    /// Enough to tell places apart, however deep a recursion is.
    const DEEPEST: usize = 200;
    console.view().stack().take(DEEPEST).map(|frame| frame.level()).collect()
}

/// The outer part of `now` whose functions were running `earlier` too.
fn still_running(earlier: &[Level], mut now: Vec<Level>) -> Vec<Level> {
    let pairs = earlier.iter().rev().zip(now.iter().rev());
    let count = pairs.take_while(|(earlier, now)| earlier.function_line == now.function_line).count();
    now.split_off(now.len() - count)
}
