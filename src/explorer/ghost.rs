//! A route as something to race against.

use rustc_hash::FxHashMap;

use super::mix;
use super::route::Buttons;
use super::senses::{Dwell, Eye};

/// What must be the same for the hero to count as being where the ghost was. Too little rewards skipping a key, and too
/// much asks for each of the ghost's blunders, so races take turns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    Place,
    /// And the props, and the facts that are not numbers.
    Flags,
    /// And all facts.
    Counts,
}

/// The keys of a frame.
#[derive(Clone, Copy)]
pub struct Keys {
    /// Roughly where the hero is.
    pub place: u64,
    /// All that the search can see. Of two moments with the same, only the earlier is worth going on from.
    pub state: u64,
}

impl Keys {
    pub fn of(eye: &Eye, strictness: Strictness, dwell: &mut Dwell) -> Self {
        let facts =
            eye.facts().iter().chain(&eye.props).filter(|fact| strictness == Strictness::Counts || !fact.is_count);
        let stage = facts.fold(eye.stage, |key, fact| key.wrapping_add(mix(fact.name, fact.value.into())));
        let with_details = |key: u64, count: usize| eye.details.iter().take(count).fold(key, |key, &it| mix(key, it));
        let (place, state) = match eye.hero {
            Some(hero) => {
                let [x, y] = hero.movement.map(|distance| (distance >> hero.stride.saturating_sub(1)) as u64);
                (mix(stage, hero.square(2)), mix(mix(mix(stage, hero.square(0)), x), y))
            }
            None => (with_details(stage, 2), stage),
        };
        let state = with_details(state, usize::MAX);
        dwell.update(state);
        Self { place, state: mix(state, dwell.frames.into()) }
    }
}

pub struct Ghost {
    pub buttons: Vec<Buttons>,
    /// By frame.
    keys: Vec<Keys>,
    /// The frames that it would still have needed, had it left out every loop.
    to_go: Vec<u32>,
    /// The frame in which it last came to each place, and in which it was last in each state.
    arrivals: FxHashMap<u64, u32>,
    states: FxHashMap<u64, u32>,
}

impl Ghost {
    /// `keys` are for the start, and for each frame but the last. There is no ghost if they tell too few places apart.
    pub fn new(buttons: Vec<Buttons>, keys: Vec<Keys>) -> Option<Self> {
        let (mut arrivals, mut states) = (FxHashMap::default(), FxHashMap::default());
        for (frame, now) in keys.iter().enumerate() {
            if frame == 0 || keys[frame - 1].place != now.place {
                arrivals.insert(now.place, frame as u32);
            }
            states.insert(now.state, frame as u32);
        }
        let mut to_go = vec![0; keys.len() + 1];
        for (frame, now) in keys.iter().enumerate().rev() {
            let arrival = arrivals[&now.place] as usize;
            to_go[frame] = (to_go[frame + 1] + 1).min(if arrival > frame { to_go[arrival] } else { u32::MAX });
        }
        (arrivals.len() >= 3).then_some(Self { buttons, keys, to_go, arrivals, states })
    }

    pub fn to_go(&self, progress: u32) -> u32 {
        self.to_go[progress as usize]
    }

    /// The ghost's frame that stands for the best that a run has done, after one more frame that ends at `place`. While
    /// the ghost stayed somewhere, staying is progress.
    pub fn advance(&self, progress: u32, place: u64) -> u32 {
        let next = self.was_at(progress + 1, place).then_some(progress + 1);
        let candidates = [progress].into_iter().chain(next).chain(self.arrivals.get(&place).copied());
        candidates.min_by_key(|&frame| (self.to_go(frame), !frame)).unwrap_or(progress)
    }

    pub fn was_at(&self, frame: u32, place: u64) -> bool {
        self.keys.get(frame as usize).is_some_and(|keys| keys.place == place)
    }

    /// The last frame in which it was in just this state.
    pub fn frame_of(&self, state: u64) -> Option<u32> {
        self.states.get(&state).copied()
    }
}
