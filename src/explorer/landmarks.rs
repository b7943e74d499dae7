//! Moments at which something happened for the first time, or came nearer than ever to happening.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::route::Point;

const MOST: usize = 100_000;
/// A landmark is fresh until it has had this many tries since it last moved.
const FRESH_PICKS: u32 = 12;

#[derive(Default)]
pub struct Landmarks {
    all: Vec<Landmark>,
    numbers: FxHashMap<u64, usize>,
    fresh: Vec<usize>,
}

struct Landmark {
    point: Point,
    /// Since it last moved, and in all.
    picks: u32,
    all_picks: u32,
}

impl Landmarks {
    /// It takes the place of any other with its key.
    pub fn add(&mut self, key: u64, point: Point) {
        let number = self.numbers.get(&key).copied().unwrap_or(self.all.len());
        match self.all.get_mut(number) {
            Some(landmark) => {
                self.fresh.extend((landmark.picks >= FRESH_PICKS).then_some(number));
                (landmark.point, landmark.picks) = (point, 0);
            }
            None if number < MOST => {
                self.numbers.insert(key, number);
                self.fresh.push(number);
                self.all.push(Landmark { point, picks: 0, all_picks: 0 });
            }
            None => {}
        }
    }

    /// Mostly a fresh one, so that a count is followed for as long as it keeps coming nearer. A clock always does, so of
    /// those the less tried is taken.
    pub fn pick(&mut self, rng: &mut Rng) -> Option<&Point> {
        let takes_fresh = !self.fresh.is_empty() && rng.u8(..3) > 0;
        let mut draw = || if takes_fresh { rng.choice(&self.fresh).copied() } else { rng.choice(0..self.all.len()) };
        let rivals = (0..if takes_fresh { 2 } else { 6 }).filter_map(|_| draw());
        let number = rivals.min_by_key(|&number| self.all[number].all_picks)?;
        let landmark = &mut self.all[number];
        landmark.picks = landmark.picks.saturating_add(1);
        landmark.all_picks = landmark.all_picks.saturating_add(1);
        if landmark.picks == FRESH_PICKS {
            self.fresh.retain(|&fresh| fresh != number);
        }
        Some(&landmark.point)
    }
}
