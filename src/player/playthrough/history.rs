//! The recent past of a run: a compressed state every few steps, and the input in between.
//!
//! Any step is reached by running on from the state before it. That costs far less than keeping every step's state, and
//! gives each frame its hitboxes.

use std::collections::VecDeque;

use crate::player::replay::{Action, Moment, PackedState};

/// The oldest part is dropped beyond this many bytes.
pub const CAPACITY: usize = 64 << 20;
/// The fewest steps between two states.
const INTERVAL: usize = 10;
/// Large states are taken further apart, so that any cart has at least two minutes, and spends little time on them.
const BYTES_PER_STEP: usize = 8 << 10;

#[derive(Default)]
pub struct History {
    stretches: VecDeque<Stretch>,
    bytes: usize,
}

pub struct Stretch {
    /// The steps that had been taken when the state was.
    pub start: u64,
    pub state: PackedState,
    pub steps: Vec<Past>,
}

pub struct Past {
    pub moment: Moment,
    /// The step ended with a new picture.
    pub was_shown: bool,
}

impl Past {
    fn size(&self) -> usize {
        let carried = |action: &Action| match action {
            Action::Paste(bytes) | Action::Run(bytes) | Action::Drop(bytes) | Action::Load(PackedState(bytes)) => {
                bytes.len()
            }
            Action::Menu { .. } | Action::Reset | Action::GoBack => 0,
        };
        let Moment { actions, input } = &self.moment;
        size_of::<Self>() + input.keys.len() + input.typed.len() + actions.iter().map(carried).sum::<usize>()
    }
}

impl Stretch {
    fn size(&self) -> usize {
        self.state.0.len() + self.steps.iter().map(Past::size).sum::<usize>()
    }
}

impl History {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn wants_state(&self) -> bool {
        self.stretches.back().is_none_or(|last| last.steps.len() >= INTERVAL.max(last.state.0.len() / BYTES_PER_STEP))
    }

    pub fn add_state(&mut self, start: u64, state: PackedState) {
        self.bytes += state.0.len();
        self.stretches.push_back(Stretch { start, state, steps: Vec::with_capacity(INTERVAL) });
        self.trim();
    }

    pub fn add_step(&mut self, past: Past) {
        if let Some(last) = self.stretches.back_mut() {
            self.bytes += past.size();
            last.steps.push(past);
            self.trim();
        }
    }

    fn trim(&mut self) {
        while let Some(oldest) = self.stretches.pop_front_if(|_| self.bytes > CAPACITY) {
            self.bytes -= oldest.size();
        }
    }

    /// The earliest step that can be gone back to.
    pub fn earliest(&self) -> Option<u64> {
        self.stretches.front().map(|first| first.start)
    }

    /// The steps that ended with a new picture, the latest first.
    pub fn frames(&self) -> impl Iterator<Item = u64> {
        self.stretches.iter().rev().flat_map(|Stretch { start, steps, .. }| {
            steps
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, past)| past.was_shown)
                .map(move |(index, _)| start + index as u64 + 1)
        })
    }

    /// Forgets all after step `time`. Gives the stretches that lead to it from a state of `from` or earlier.
    pub fn cut(&mut self, time: u64, from: u64) -> impl Iterator<Item = &Stretch> {
        while let Some(later) = self.stretches.pop_back_if(|last| last.start > time) {
            self.bytes -= later.size();
        }
        if let Some(last) = self.stretches.back_mut() {
            let kept = last.steps.len().min((time - last.start) as usize);
            self.bytes -= last.steps.drain(kept..).map(|past| past.size()).sum::<usize>();
        }
        self.stretches.range(self.stretches.partition_point(|stretch| stretch.start <= from).saturating_sub(1)..)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_heap_keeps_its_minute_and_stays_under_the_cap() {
        let mut history = History::default();
        for step in 0..20_000 {
            if history.wants_state() {
                history.add_state(step, PackedState(vec![0; 3 << 20]));
            }
            history.add_step(Past { moment: Moment::default(), was_shown: true });
            assert!(history.bytes() <= CAPACITY && history.earliest() <= Some(step.saturating_sub(7200)));
        }
        assert_eq!(history.cut(19_000, 19_000).count(), 1);
        assert_eq!(history.bytes(), history.stretches.iter().map(Stretch::size).sum::<usize>());
        assert_eq!(history.frames().next(), Some(19_000));
    }
}
