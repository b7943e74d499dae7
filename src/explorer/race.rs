//! Races a route against itself, as a speedrunner races a ghost.
//!
//! It is a beam search through time. Each moment has a *forecast* of when it would finish, if it went on from where it is
//! as the ghost did, and those with the best are played on from. A forecast can be false, as the ghost may have had a key or
//! a jump to spare there. So some *shadows* run too, which press the ghost's own buttons from where they have joined it, and
//! keep the time that has been won so far.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::ExploreError;
use super::ghost::{Ghost, Keys, Strictness};
use super::hands::Hands;
use super::route::{Buttons, Point};
use super::runner::Runner;
use super::senses::{Dwell, Eye, Senses};
use super::shortening::{Aim, Shortener};

const JOBS: usize = 48;
const SHADOWS: usize = 3;
/// The frames before the front from which tries start.
const WINDOW: u32 = 10;
/// A moment whose forecast is this much worse than the best of its frame is not kept.
const WIDTH: u32 = 64;
/// A race that has got no further for this many frames is stuck. It then goes back to so many frames before that began,
/// up to so many times, each with more effort and less trust in forecasts.
const STUCK: u32 = 48;
const RUN_UP: u32 = 48;
const RETRIES: u32 = 3;

#[derive(Clone, Copy)]
struct Standing {
    keys: Keys,
    frame: u32,
    /// The ghost's frame that stands for how far it has come, and the frames that the ghost needed from there.
    progress: u32,
    to_go: u32,
    /// The ghost's frame whose buttons would suit best next.
    cue: u32,
    dwell: u32,
    /// It is on the ghost's own track, by the ghost's own buttons.
    is_in_step: bool,
}

impl Standing {
    fn forecast(&self) -> u32 {
        self.frame + self.to_go
    }
}

struct Contender {
    point: Point,
    standing: Standing,
    picks: u32,
}

/// The moments of one frame.
struct Layer {
    contenders: Vec<Contender>,
    least_to_go: u32,
}

/// One try.
struct Dash {
    seed: u64,
    from: Standing,
    held: Buttons,
    /// It presses the ghost's buttons from this frame of the ghost's on, and not random ones.
    copies_from: Option<u32>,
}

/// What came of a try.
#[derive(Default)]
struct Lap {
    buttons: Vec<Buttons>,
    standings: Vec<Standing>,
    /// Its last standing, if it had kept in step for as long as a try may.
    shadow: Option<Standing>,
    has_finished: bool,
}

/// All that a try reads.
struct Track {
    ghost: Ghost,
    strictness: Strictness,
    layers: Vec<Layer>,
    /// The earliest frame of each state.
    earliest: FxHashMap<u64, u32>,
    /// How often the race has gone back for the place where it is stuck.
    retries: u32,
    /// Frames in one thirtieth of a second.
    pace: u32,
}

pub struct Race<'s, 'a, 'c> {
    shortener: &'s mut Shortener<'a, 'c>,
    track: Track,
    shadows: Vec<(Point, Standing)>,
    rng: Rng,
}

impl<'s, 'a, 'c> Race<'s, 'a, 'c> {
    /// There is none if the search can tell too few of the route's places apart.
    pub fn new(shortener: &'s mut Shortener<'a, 'c>, strictness: Strictness) -> Result<Option<Self>, ExploreError> {
        let (senses, mut point) = (shortener.senses, shortener.best.clone());
        let buttons = point.route().0;
        let watch_ghost = |runner: &mut Runner, (): &()| {
            let (mut eye, mut dwell) = (Eye::new(senses, strictness != Strictness::Place), Dwell::default());
            let mut look = |runner: &mut Runner| {
                eye.look(runner);
                (Keys::of(&eye, strictness, &mut dwell), dwell.frames)
            };
            let mut sights = vec![look(runner)];
            for &held in buttons.split_last().map_or(&[][..], |(_, earlier)| earlier) {
                if runner.must_stop() || runner.play(held).is_last {
                    return None;
                }
                sights.push(look(runner));
            }
            Some((sights, runner.pace()))
        };
        let Some(Some(Some((sights, pace)))) = shortener.crew.run(&[(point.at(0), ())], watch_ghost)?.pop() else {
            return Ok(None);
        };
        let Some(ghost) = Ghost::new(buttons, sights.iter().map(|&(keys, _)| keys).collect()) else { return Ok(None) };
        let mut layers = Vec::new();
        for (frame, (keys, dwell)) in (0..sights.len() as u32).zip(sights).rev() {
            point = point.at(frame);
            let to_go = ghost.to_go(frame);
            let standing = Standing { keys, frame, progress: frame, to_go, cue: frame, dwell, is_in_step: true };
            layers.push(Layer {
                contenders: vec![Contender { point: point.clone(), standing, picks: 0 }],
                least_to_go: to_go,
            });
        }
        layers.reverse();
        let track = Track { ghost, strictness, layers, earliest: FxHashMap::default(), retries: 0, pace };
        Ok(Some(Self { rng: Rng::with_seed(shortener.crew.frames), shortener, track, shadows: Vec::new() }))
    }

    /// Runs about `effort` frames for each frame of the new route, and more where it is stuck.
    pub fn run(mut self, effort: u64) -> Result<(), ExploreError> {
        let (stuck, run_up) = (STUCK * self.track.pace, RUN_UP * self.track.pace);
        // How near the end the race has come, in which frame, and how near it had come when it was last stuck.
        let (mut front, mut to_go, mut latest_gain, mut stuck_at) = (0.0, u32::MAX, 0, 0);
        while (front as u32) < self.shortener.best.frame && self.shortener.frames_left() > 0 {
            let (frame, frames_before) = (front as u32, self.shortener.crew.frames);
            let is_exhausted = self.run_round(frame)?;
            let ahead = u64::from(to_go.min(self.shortener.best.frame.saturating_sub(frame))) * 2 + 1;
            let effort = effort.min(self.shortener.frames_left() / ahead).max(1) * 3_u64.pow(self.track.retries);
            let advance = (self.shortener.crew.frames - frames_before) as f64 / effort as f64;
            front += advance.clamp(if is_exhausted { 4.0 } else { 0.01 }, f64::from(WINDOW));

            let passed = self.track.layers.iter().take(front as usize + 1).skip(frame as usize);
            if let Some(nearer) = passed.map(|layer| layer.least_to_go).min().filter(|&least| least < to_go) {
                (to_go, latest_gain) = (nearer, frame);
                if to_go + stuck / 4 < stuck_at {
                    self.track.retries = 0;
                }
            } else if frame > latest_gain + stuck + self.track.retries * stuck / 2 && self.track.retries < RETRIES {
                self.track.retries += 1;
                (front, stuck_at) =
                    (latest_gain.saturating_sub(run_up + self.track.retries * run_up / 2).into(), to_go);
            } else if frame > latest_gain + 3 * stuck {
                // It is left to the shadows, or to the ghost itself. Nothing behind this is gone back to.
                self.track.retries = 0;
                (to_go, latest_gain) = (u32::MAX, frame);
            }
            self.track.forget_before(latest_gain.min(frame).saturating_sub(3 * run_up + WINDOW));
            self.shortener.show();
        }
        Ok(())
    }

    /// Tries from the frames up to `front`. Tells whether all that is there has been tried several times.
    fn run_round(&mut self, front: u32) -> Result<bool, ExploreError> {
        let (others, is_exhausted) = self.track.choose(front, &mut self.rng);
        let due = self.shadows.extract_if(.., |(_, standing)| standing.frame <= front + WINDOW);
        let copy = |(point, from): (Point, Standing)| {
            let held = point.held();
            (point, Dash { seed: 0, from, held, copies_from: Some(from.cue) })
        };
        let jobs: Vec<_> = due.map(copy).chain(others).collect();
        let Shortener { crew, senses, aim, allowed, best, .. } = &mut *self.shortener;
        let (track, finish) = (&self.track, best.frame);
        let laps = crew.run(&jobs, |runner, dash| dash.run(runner, track, senses, *aim, *allowed, finish))?;
        for ((from, _), lap) in jobs.iter().zip(laps) {
            let Some(lap) = lap else { continue };
            let end = crew.extend(from, &lap.buttons);
            for standing in lap.standings {
                self.track.admit(standing, &end);
            }
            self.shadows.extend(lap.shadow.map(|standing| (end.clone(), standing)));
            if lap.has_finished && end.frame < best.frame {
                *best = end;
            }
        }
        let time_won = |(_, standing): &(Point, Standing)| standing.cue - standing.frame;
        self.shadows.sort_by_key(|shadow| std::cmp::Reverse(time_won(shadow)));
        self.shadows.dedup_by_key(|shadow| time_won(shadow));
        self.shadows.truncate(SHADOWS);
        Ok(is_exhausted)
    }
}

impl Track {
    fn is_worth_keeping(&self, standing: &Standing) -> bool {
        let width = (WIDTH * self.pace) << self.retries;
        let is_in_beam = |layer: &Layer| standing.is_in_step || standing.to_go <= layer.least_to_go + width;
        self.layers.get(standing.frame as usize).is_some_and(is_in_beam)
            && self.earliest.get(&standing.keys.state).is_none_or(|&earliest| standing.frame < earliest)
    }

    /// `end` is a point that it lies on the way to.
    fn admit(&mut self, standing: Standing, end: &Point) {
        if self.is_worth_keeping(&standing) {
            self.earliest.insert(standing.keys.state, standing.frame);
            let layer = &mut self.layers[standing.frame as usize];
            layer.least_to_go = layer.least_to_go.min(standing.to_go);
            layer.contenders.push(Contender { point: end.at(standing.frame), standing, picks: 0 });
        }
    }

    fn forget_before(&mut self, frame: u32) {
        let stale = self.layers.iter_mut().take(frame as usize).rev().take_while(|layer| !layer.contenders.is_empty());
        for contender in stale.flat_map(|layer| std::mem::take(&mut layer.contenders)) {
            self.earliest.remove(&contender.standing.keys.state);
        }
    }

    fn choose(&mut self, front: u32, rng: &mut Rng) -> (Vec<(Point, Dash)>, bool) {
        let last = (front as usize).min(self.layers.len() - 1);
        let window = self.layers[last.saturating_sub(WINDOW as usize)..=last].iter_mut();
        let is_current = |contender: &&mut Contender| {
            let Standing { keys, frame, is_in_step, .. } = contender.standing;
            is_in_step || self.earliest.get(&keys.state).is_none_or(|&earliest| earliest >= frame)
        };
        let mut contenders: Vec<_> = window.flat_map(|layer| &mut layer.contenders).filter(is_current).collect();
        let mut crowds: FxHashMap<u64, u32> = FxHashMap::default();
        contenders.iter().for_each(|it| *crowds.entry(it.standing.keys.place).or_default() += it.picks);
        let all_picks = crowds.values().sum::<u32>();
        let mut jobs = Vec::new();
        for _ in 0..JOBS.min(2 * contenders.len()) {
            // A place's share of the tries halves with each so many frames by which its forecast is worse. Much trust polishes
            // the ghost's way, and little finds others.
            let doubt = ([3, 4, 8, 16][rng.usize(..4)] * self.pace) << self.retries;
            let cost = |it: &Contender| {
                it.standing.forecast() + doubt * ((1 + crowds[&it.standing.keys.place]).ilog2() + it.picks / 2)
            };
            let rivals = (0..[8, 32, 128, 256][rng.usize(..4)]).map(|_| rng.usize(..contenders.len()));
            let Some(winner) = rivals.min_by_key(|&number| cost(contenders[number])) else { break };
            let Contender { point, standing, picks } = &mut *contenders[winner];
            let has_joined = *picks == 0 && !standing.is_in_step && self.ghost.frame_of(standing.keys.state).is_some();
            let copies = rng.u8(..if has_joined { 2 } else { 12 }) == 0;
            let slip = if has_joined { 0 } else { rng.i32(-2..=3) };
            *picks += 1;
            *crowds.entry(standing.keys.place).or_default() += 1;
            let copies_from = copies.then(|| standing.cue.saturating_add_signed(slip));
            jobs.push((point.clone(), Dash { seed: rng.u64(..), from: *standing, held: point.held(), copies_from }));
        }
        (jobs, all_picks as usize >= 4 * contenders.len())
    }
}

impl Dash {
    /// It stops at the frame before `finish`.
    fn run(&self, runner: &mut Runner, track: &Track, senses: &Senses, aim: Aim, allowed: Buttons, finish: u32) -> Lap {
        let Track { ghost, strictness, pace, .. } = track;
        // In frames: how long it goes on with no sign of being any use, and at most.
        let (patience, longest) = (6 * pace, if self.copies_from.is_some() { 64 * pace } else { 24 * pace });
        let mut hands = Hands::new(self.seed, allowed, self.held, *pace);
        let (mut eye, mut dwell) = (Eye::new(senses, *strictness != Strictness::Place), Dwell::after(self.from.dwell));
        eye.look(runner);
        Keys::of(&eye, *strictness, &mut dwell);
        let (mut lap, mut now, mut idle) = (Lap::default(), self.from, 0);
        now.cue = self.copies_from.unwrap_or(now.cue);
        while idle < patience && now.frame + 1 < finish && !runner.must_stop() {
            if now.frame == self.from.frame + longest {
                lap.shadow = now.is_in_step.then_some(now);
                break;
            }
            let copied = self.copies_from.and_then(|_| ghost.buttons.get(now.cue as usize).copied());
            let buttons = copied.unwrap_or_else(|| hands.next_frame());
            let played = runner.play(buttons);
            lap.buttons.push(buttons);
            eye.look(runner);
            lap.has_finished = aim.is_met(&played, || eye.gap == Some(0));
            if lap.has_finished || played.is_last {
                break;
            }
            let (keys, frame) = (Keys::of(&eye, *strictness, &mut dwell), now.frame + 1);
            let progress = ghost.advance(now.progress, keys.place);
            let cue = copied.map(|_| now.cue + 1).or(ghost.frame_of(keys.state)).unwrap_or(progress);
            let is_in_step = copied.is_some() && cue > frame && ghost.was_at(cue, keys.place);
            now =
                Standing { keys, frame, progress, to_go: ghost.to_go(progress), cue, dwell: dwell.frames, is_in_step };
            let is_kept = track.is_worth_keeping(&now);
            lap.standings.extend(is_kept.then_some(now));
            idle = if is_in_step || is_kept && copied.is_none() { 0 } else { idle + 1 };
        }
        lap
    }
}
