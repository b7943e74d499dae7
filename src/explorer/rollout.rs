//! One try: random buttons from some point, for as long as they lead anywhere new.

use super::archive::{Archive, Family, Place};
use super::chart::Spot;
use super::crew::Crew;
use super::faults::{Kind, Symptom};
use super::hands::Hands;
use super::heroes::Survey;
use super::mix;
use super::route::Buttons;
use super::runner::{Bookmark, Gains, Runner};
use super::senses::{COARSE, Dwell, Eye, FINE, HintNews, Senses};
use super::variables::News;
use crate::spec::area::SIDE;

/// The views of the hints that a frame is seen in.
const MOST_VIEWS: usize = 5;

pub struct Rollout {
    pub seed: u64,
    pub allowed: Buttons,
    /// What was held in the frame before, and for how many frames the game had stood still.
    pub held: Buttons,
    pub dwell: u32,
    /// Buttons to press again and again at first, as what has just brought something nearer may do so once more.
    pub refrain: Vec<Buttons>,
    /// It ends after so many frames with no news, or so many in all, at 30 to a second.
    pub patience: u32,
    pub longest: u32,
    /// It is part of one long game, and leaves a bookmark to go on from.
    pub wanders: bool,
    /// It looks at every object, to find the hero.
    pub surveys: bool,
    /// Changes whenever stages come to mean something else.
    pub epoch: u64,
}

/// What a try saw. Its frames count from the start of the search.
#[derive(Default)]
pub struct Trip {
    pub buttons: Vec<Buttons>,
    pub visits: Vec<Visit>,
    pub gains: Vec<Gains>,
    pub symptoms: Vec<(u32, Symptom)>,
    /// The goal's smallest gap, and its first frame.
    pub nearest: Option<(u64, u32)>,
    pub hint_news: HintNews,
    pub variable_news: News,
    pub survey: Option<Survey>,
    /// At its end.
    pub bookmark: Option<Bookmark>,
}

pub struct Visit {
    pub place: Place,
    pub frame: u32,
    pub dwell: u32,
    /// For the chart.
    pub spot: Option<Spot>,
}

impl Rollout {
    /// `hangs` are the keys of those that are known.
    pub fn run(&self, runner: &mut Runner, senses: &Senses, archive: &Archive, hangs: &[u64]) -> Trip {
        let (first, pace) = (runner.standing.frame, runner.pace());
        let mut hands = Hands::new(self.seed, self.allowed, self.held, pace);
        let mut refrain = self.refrain.iter().cycle().take((self.patience * pace) as usize);
        let mut trip = Trip { survey: self.surveys.then(Survey::default), ..Trip::default() };
        let mut eye = Eye::new(senses, true);
        let mut sorter = Sorter { epoch: self.epoch, dwell: Dwell::after(self.dwell), keys: Vec::new(), square: None };
        eye.look(runner);
        sorter.sort(&eye, runner, |_, _| {});
        let (longest, mut end) = (first + self.longest * pace, first + self.patience * pace);
        while runner.standing.frame < Crew::next_stop(end.min(longest)) {
            if runner.must_stop() {
                break;
            }
            let buttons = refrain.next().copied().unwrap_or_else(|| hands.next_frame());
            let (played, frame) = (runner.play_unless_hung(buttons, hangs), runner.standing.frame);
            trip.buttons.push(buttons);
            trip.gains.extend(runner.take_gains());
            trip.add_symptom(played.symptom, frame);
            eye.look(runner);
            if let Some(gap) = eye.gap.filter(|&gap| trip.nearest.is_none_or(|(least, _)| gap < least)) {
                trip.nearest = Some((gap, frame));
            }
            if played.is_last || eye.gap == Some(0) {
                break;
            }
            if let Some(survey) = &mut trip.survey {
                survey.look(&runner.console().view(), buttons);
            }
            sorter.sort(&eye, runner, |place, dwell| {
                if !matches!(place.family, Family::Facts(_) | Family::Props(_)) && archive.is_news(place, frame) {
                    end = end.max(frame + self.patience.min(16) * pace);
                }
                let spot = eye.hero.filter(|_| place.family == Family::Screens && place.view == 1).map(Spot::from);
                trip.visits.push(Visit { place, frame, dwell, spot });
            });
            if self.wanders && frame == Crew::next_stop(end.min(longest)) {
                trip.bookmark = Some(runner.bookmark(None));
            }
        }
        (trip.hint_news, trip.variable_news) = eye.into_news();
        trip
    }
}

impl Trip {
    /// A game that is always late, or whose coroutines keep failing, has no more to say the second time.
    fn add_symptom(&mut self, symptom: Option<Symptom>, frame: u32) {
        let is_like =
            |new: &Symptom, old: &Symptom| new.key == old.key || new.kind == Kind::Late && old.kind == Kind::Late;
        if let Some(symptom) = symptom.filter(|new| !self.symptoms.iter().any(|(_, old)| is_like(new, old))) {
            self.symptoms.push((frame, symptom));
        }
    }
}

/// Sorts each frame into cells.
struct Sorter {
    epoch: u64,
    dwell: Dwell,
    /// The cells of the previous frame, but for those of facts.
    keys: Vec<u64>,
    square: Option<u64>,
}

impl Sorter {
    /// Hands over each cell that the game has just entered, with the frames for which it has stood still.
    fn sort(&mut self, eye: &Eye, runner: &Runner, mut enter: impl FnMut(Place, u32)) {
        let origin = runner.standing.origin;
        let screen = mix(origin.x.div_euclid(SIDE) as u64, origin.y.div_euclid(SIDE) as u64);
        let coarse = eye.hero.map_or(screen, |hero| hero.square(COARSE));
        let fine = eye.hero.map_or(screen, |hero| mix(hero.square(FINE), hero.heading()));
        self.dwell.update(eye.details.iter().fold(mix(eye.stage, fine), |key, &detail| mix(key, detail)));
        let dwell = self.dwell.frames;
        let waited = u64::from((dwell / runner.pace() / 8).checked_ilog2().map_or(0, |doublings| doublings.min(5) + 1));
        let fine = mix(fine, waited);

        let mut count = 0;
        let mut add = |family: Family, region: u64, view: usize, cell: u64| {
            let place = place(family, region, view, cell);
            self.keys.resize(self.keys.len().max(count + 1), 0);
            if std::mem::replace(&mut self.keys[count], place.key) != place.key {
                enter(place, dwell);
            }
            count += 1;
        };
        let mut add_views_of_hero = |family: Family, region: u64| {
            add(family, region, 0, coarse);
            add(family, region, 1, fine);
        };
        add_views_of_hero(Family::Screens, mix(screen, eye.hero.map_or(0, |hero| hero.screen())));
        if let Some(gap) = eye.gap {
            add_views_of_hero(Family::Nearness, nearness(gap));
        }
        let stage = mix(self.epoch, eye.stage);
        if eye.details.len() >= 2 {
            // The first two are taken for the place, and each further view adds some of the rest.
            let (rest, views) = (eye.details.len() - 2, MOST_VIEWS.min(eye.details.len() - 1));
            for view in 0..views {
                let seen = &eye.details[..2 + rest * view / (views - 1).max(1)];
                let key = seen.iter().fold(if view == 0 { waited } else { 0 }, |key, &detail| mix(key, detail));
                add(Family::Stages, stage, view, key);
            }
        } else if eye.stage != 0 || !eye.details.is_empty() {
            let detail = eye.details.first().copied().unwrap_or_default();
            add(Family::Stages, stage, 0, mix(coarse, detail));
            add(Family::Stages, stage, 1, mix(fine, detail));
        }

        if self.square.replace(coarse) != Some(coarse) || eye.has_new_facts {
            for fact in eye.facts() {
                enter(place(Family::Facts(fact.name), fact.value.into(), 0, coarse), dwell);
            }
            for prop in &eye.props {
                enter(place(Family::Props(prop.name), prop.value.into(), 0, coarse), dwell);
            }
        }
    }
}

fn place(family: Family, region: u64, view: usize, cell: u64) -> Place {
    let of_family = match family {
        Family::Stages => 0,
        Family::Screens => 1,
        Family::Nearness => 2,
        Family::Facts(name) => mix(3, name),
        Family::Props(id) => mix(4, id),
    };
    Place { family, region, view, key: mix(mix(mix(of_family, region), view as u64), cell) }
}

/// The whole part of a gap, to five significant bits: each of a few coins is a region, and each of 1,000 pixels is not.
fn nearness(gap: u64) -> u64 {
    let whole = gap >> 16;
    let dropped = whole.checked_ilog2().unwrap_or(0).saturating_sub(4);
    whole >> dropped << dropped
}
