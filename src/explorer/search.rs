//! The search itself: return to somewhere promising, try random buttons from there, and keep what is new.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::archive::{Archive, Family, Odds};
use super::chart::Spot;
use super::coverage::Covered;
use super::crew::Crew;
use super::faults::Faults;
use super::landmarks::Landmarks;
use super::rollout::{Rollout, Trip};
use super::route::{Buttons, Point};
use super::senses::Senses;
use super::{ExploreError, Plan, mix};

/// Early rounds are short, as each can build on the one before. Later ones keep many threads busy.
const FIRST_JOBS: usize = 8;
const MOST_JOBS: usize = 128;
/// The long games that are played beside the rest, for faults that only time brings. The way to a goal would be the longer
/// for them.
const WANDERERS: usize = 4;
/// The frames that each plays in a round, for each other try in it. They then get about two fifths of the time: in a short
/// search, what takes patience is worth as much as what takes aim.
const WANDER_PER_JOB: u32 = 8;
/// The frames of any other try, at 30 to a second.
const LONGEST_TRY: u32 = 300;
/// Each starts anew after so many frames, which are an hour at 30 to a second.
const LONGEST_WANDER: u32 = 108_000;
const MOST_SPOTS: usize = 400_000;

/// Where a try starts, the try, and the wanderer that it continues.
type Job = (Point, (Rollout, Option<usize>));

/// What a start is chosen from.
#[derive(Clone, Copy)]
enum Source {
    Family(Family),
    AnyFact,
    AnyProp,
    Landmarks,
}

pub struct Search {
    pub senses: Senses,
    pub archive: Archive,
    pub covered: Covered,
    pub faults: Faults,
    /// The goal's smallest gap, and the shortest way to it.
    pub nearest: Option<(u64, Point)>,
    pub spots: Vec<Spot>,
    landmarks: Landmarks,
    wanderers: [Point; WANDERERS],
    allowed: Buttons,
    is_guided: bool,
    rng: Rng,
    rounds: usize,
    epoch: u64,
}

impl Search {
    pub fn new(senses: Senses, plan: &Plan) -> Self {
        Self {
            senses,
            archive: Archive::default(),
            covered: Covered::default(),
            faults: Faults::default(),
            nearest: None,
            spots: Vec::new(),
            landmarks: Landmarks::default(),
            wanderers: std::array::from_fn(|_| Point::start()),
            allowed: plan.buttons,
            is_guided: plan.is_guided,
            rng: Rng::with_seed(plan.seed),
            rounds: 0,
            epoch: 0,
        }
    }

    /// The way to the goal, once there is one.
    pub fn found(&self) -> Option<&Point> {
        self.nearest.as_ref().filter(|(gap, _)| *gap == 0).map(|(_, point)| point)
    }

    pub fn run_round(&mut self, crew: &mut Crew) -> Result<(), ExploreError> {
        let jobs = self.plan_round(crew.frames_left_in_budget());
        let (senses, archive, hangs) = (&self.senses, &self.archive, self.faults.hangs());
        let trips = crew.run(&jobs, |runner, (rollout, _)| rollout.run(runner, senses, archive, &hangs))?;
        self.rounds += 1;
        let mut trips: Vec<_> = jobs.into_iter().zip(trips).filter_map(|(job, trip)| Some((job, trip?))).collect();
        let are_stages_stale = self.learn(trips.iter_mut().map(|(_, trip)| trip));
        for ((from, (_, wanderer)), mut trip) in trips {
            let end = crew.extend(&from, &trip.buttons);
            if let Some(wanderer) = wanderer {
                self.wanderers[wanderer] = Point::start();
                if let Some(bookmark) = trip.bookmark.take().filter(|_| end.frame < LONGEST_WANDER) {
                    crew.remember(&end, bookmark);
                    self.wanderers[wanderer] = end.clone();
                }
            }
            self.take_in(trip, &end, are_stages_stale);
        }
        Ok(())
    }

    /// The share of the tries that each source gets, in hundredths. The author's hints are trusted above all that is
    /// guessed.
    fn shares(&self) -> [(Source, usize); 6] {
        let has_hints = !self.senses.hints.is_empty();
        let [stages, screens, nearness, facts, props, landmarks] = match self.senses.goal {
            Some(_) if has_hints => [75, 7, 5, 5, 4, 4],
            Some(_) => [10, 26, 18, 22, 12, 12],
            None if has_hints => [40, 10, 0, 15, 5, 30],
            None => [0, 24, 0, 30, 8, 38],
        };
        [
            (Source::Family(Family::Stages), stages),
            (Source::Family(Family::Screens), screens),
            (Source::Family(Family::Nearness), nearness),
            (Source::AnyFact, facts),
            (Source::AnyProp, props),
            (Source::Landmarks, landmarks),
        ]
    }

    fn job(&mut self, from: Point, dwell: u32, wanderer: Option<usize>) -> Job {
        let surveys_one_in = if self.senses.heroes.followed.is_empty() && self.rounds < 64 { 3 } else { 20 };
        let length = [1, 1, 2, 4, self.rng.u32(2..40)][self.rng.usize(..5)];
        let repeats = wanderer.is_none() && self.rng.u8(..8) == 0;
        let refrain = if repeats { from.buttons_since(from.frame.saturating_sub(length)) } else { Vec::new() };
        let wander = (WANDER_PER_JOB * self.jobs_in_round() as u32).max(LONGEST_TRY);
        let rollout = Rollout {
            seed: self.rng.u64(..),
            allowed: self.allowed,
            held: from.held(),
            refrain,
            dwell,
            patience: if wanderer.is_some() { u16::MAX.into() } else { self.patience(dwell) },
            longest: if wanderer.is_some() { wander } else { LONGEST_TRY },
            wanders: wanderer.is_some(),
            surveys: wanderer.is_none() && self.rng.u8(..surveys_one_in) == 0,
            epoch: self.epoch,
        };
        (from, (rollout, wanderer))
    }

    fn jobs_in_round(&self) -> usize {
        (FIRST_JOBS + self.rounds).min(MOST_JOBS)
    }

    fn plan_round(&mut self, frames_left: u64) -> Vec<Job> {
        /// About what a try costs.
        const FRAMES: u64 = 64;
        let affordable = (frames_left / FRAMES).min(MOST_JOBS as u64) as usize + 1;
        let count = if self.is_guided { self.jobs_in_round().min(affordable) } else { 0 };
        let wanderers = if self.senses.goal.is_some() && self.is_guided { 0 } else { WANDERERS.min(affordable) };
        let mut jobs: Vec<_> = (0..wanderers).map(|it| self.job(self.wanderers[it].clone(), 0, Some(it))).collect();

        let is_prop = |family: &Family| matches!(*family, Family::Props(id) if self.senses.heroes.has_prop(id));
        let props: Vec<_> = self.archive.families().filter(is_prop).collect();
        let facts: Vec<_> = self.archive.families().filter(|family| matches!(family, Family::Facts(_))).collect();
        let hundredths = self.shares().into_iter().flat_map(|(source, share)| std::iter::repeat_n(source, share));
        let (sources, mut odds): (Vec<_>, _) = (hundredths.collect(), BTreeMap::new());
        for _ in 0..count {
            let family = match sources[self.rng.usize(..sources.len())] {
                Source::Family(family) => Some(family),
                Source::AnyFact => self.rng.choice(&facts).copied(),
                Source::AnyProp => self.rng.choice(&props).copied(),
                Source::Landmarks => None,
            };
            let (from, dwell) =
                self.choose_start(family.map(|it| &*odds.entry(it).or_insert_with(|| self.archive.odds(it))));
            jobs.push(self.job(from, dwell, None));
        }
        // The longest go first, so that no thread is left waiting for one at the end.
        jobs.sort_by_key(|(_, (rollout, _))| std::cmp::Reverse(rollout.patience));
        jobs
    }

    /// A cell's point and how long the game had stood still there, or with no odds a landmark's.
    fn choose_start(&mut self, odds: Option<&Odds>) -> (Point, u32) {
        let rng = &mut self.rng;
        let (point, dwell) = match odds.and_then(|odds| self.archive.pick(odds, rng)) {
            Some(cell) if rng.u8(..6) == 0 => (&cell.latest, 0),
            Some(cell) => (&cell.shortest, cell.dwell),
            None => match self.landmarks.pick(rng) {
                Some(point) => (point, 0),
                None => return (Point::start(), 0),
            },
        };
        // A cell may be past saving, half way down a pit.
        let back = [0, 0, 0, rng.u32(..4), rng.u32(..8), rng.u32(..32)][rng.usize(..6)];
        (point.at(point.frame.saturating_sub(back)), dwell.saturating_sub(back))
    }

    /// Mostly short, but with no upper bound to speak of, and enough to wait as long again.
    fn patience(&mut self, dwell: u32) -> u32 {
        let doublings = self.rng.u32(..).trailing_zeros().min(8) / 2;
        (16 << doublings).max(dwell + 8)
    }

    /// Takes in what the tries have learnt of how to tell places apart. Tells whether their stages are out of date.
    fn learn<'t>(&mut self, trips: impl Iterator<Item = &'t mut Trip>) -> bool {
        let (mut are_stages_stale, mut has_surveyed) = (false, false);
        for trip in trips {
            are_stages_stale |= self.senses.learn(&trip.hint_news);
            if let Some(survey) = trip.survey.take() {
                self.senses.heroes.learn(survey);
                has_surveyed = true;
            }
        }
        if has_surveyed {
            self.senses.heroes.choose();
        }
        if are_stages_stale {
            self.epoch += 1;
            for (number, entry) in (0..).zip(self.archive.abandon(Family::Stages)) {
                self.landmarks.add(mix(self.epoch, number), entry);
            }
        }
        are_stages_stale
    }

    /// `end` is where the trip ended.
    fn take_in(&mut self, trip: Trip, end: &Point, are_stages_stale: bool) {
        let variables = &mut self.senses.variables;
        for (fact, frame) in trip.variable_news.values {
            if variables.add_value(fact) {
                self.landmarks.add(mix(end.leg.id, (frame / 16).into()), end.at(frame));
            }
        }
        for name in trip.variable_news.restless {
            if variables.add_restless(name) {
                self.archive.abandon(Family::Facts(name));
            }
        }
        for visit in trip.visits {
            let is_stale = match visit.place.family {
                Family::Stages => are_stages_stale,
                Family::Facts(name) => !variables.is_calm(name),
                _ => false,
            };
            if !is_stale && self.archive.visit(visit.place, end.at(visit.frame), visit.dwell) {
                self.spots.extend(visit.spot.filter(|_| self.spots.len() < MOST_SPOTS));
            }
        }
        for gains in trip.gains {
            let (cart, coverage) = self.covered.of(&gains.game);
            for (place, gap) in gains.gaps.into_iter().filter(|&(place, gap)| coverage.narrow(place, gap)) {
                // All the code that a frame runs for the first time is one landmark, and each comparison is its own.
                let key = if gap == 0 { mix(end.leg.id, !u64::from(gains.frame)) } else { mix(!cart, place.into()) };
                self.landmarks.add(key, end.at(gains.frame));
            }
        }
        for (frame, symptom) in trip.symptoms {
            self.faults.add(symptom, end.at(frame));
        }
        let is_nearer =
            |&nearest: &(u64, u32)| self.nearest.as_ref().is_none_or(|(gap, it)| nearest < (*gap, it.frame));
        if let Some((gap, frame)) = trip.nearest.filter(is_nearer) {
            self.nearest = Some((gap, end.at(frame)));
        }
    }
}
