//! States along a timeline. Any step is reached by running on from the checkpoint before it, which costs a tenth of
//! keeping every step's state, and gives each frame its hitboxes.

use super::PackedState;

/// Beyond this many bytes, checkpoints are thinned out.
const CAPACITY: usize = 64 << 20;
/// The fewest steps between two checkpoints.
const INTERVAL: u64 = 10;
/// Large states are taken further apart, so that no cart spends much time on them.
const BYTES_PER_STEP: usize = 8 << 10;

#[derive(Clone, Default)]
pub struct Checkpoints {
    /// Each with the steps that had been taken, in that order.
    states: Vec<(u64, PackedState)>,
    bytes: usize,
}

impl Checkpoints {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The latest checkpoint that is not after `step`.
    pub fn before(&self, step: u64) -> Option<&(u64, PackedState)> {
        self.states[..self.count_through(step)].last()
    }

    /// Whether `step` is far enough from the previous checkpoint: by `least_gap`, and by what a state of its size needs.
    pub fn is_due(&self, step: u64, least_gap: u64) -> bool {
        let (previous, size) = self.before(step).map_or((0, 0), |(previous, state)| (*previous, state.0.len()));
        step - previous >= least_gap.max(INTERVAL).max((size / BYTES_PER_STEP) as u64)
    }

    pub fn add(&mut self, step: u64, state: PackedState) {
        self.bytes += state.0.len();
        self.states.insert(self.count_through(step), (step, state));
        while self.bytes > CAPACITY {
            self.drop_least_needed(step);
        }
    }

    /// Forgets those after `step`.
    pub fn end_at(&mut self, step: u64) {
        for (_, state) in self.states.split_off(self.count_through(step)) {
            self.bytes -= state.0.len();
        }
    }

    /// Drops the checkpoint that leaves the smallest gap for its distance from `now`. So the recent past stays dense
    /// for rewinding, and no part of a long run is far from a checkpoint.
    fn drop_least_needed(&mut self, now: u64) {
        /// Within about so many steps, all checkpoints are equally worth keeping.
        const NEAR: u64 = 3600;
        let mut least = (f64::INFINITY, 0);
        for (index, (step, _)) in self.states.iter().enumerate() {
            let previous = index.checked_sub(1).map_or(0, |index| self.states[index].0);
            let Some((next, _)) = self.states.get(index + 1) else { break };
            let need = (next - previous) as f64 / (step.abs_diff(now) + NEAR) as f64;
            if need < least.0 {
                least = (need, index);
            }
        }
        self.bytes -= self.states.remove(least.1).1.0.len();
    }

    fn count_through(&self, step: u64) -> usize {
        self.states.partition_point(|(taken, _)| *taken <= step)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_stays_under_the_cap_with_its_end_dense_and_no_long_gap() {
        const HOUR: u64 = 216_000;
        let (mut checkpoints, state) = (Checkpoints::default(), PackedState(vec![0; 100_000].into()));
        for step in 1..=HOUR {
            if checkpoints.is_due(step, 0) {
                checkpoints.add(step, state.clone());
            }
        }
        let gap_at = |step: u64| step - checkpoints.before(step).map_or(0, |(taken, _)| *taken);
        assert!(checkpoints.bytes() <= CAPACITY);
        assert!((HOUR - 600..HOUR).all(|step| gap_at(step) < 30) && (0..HOUR).all(|step| gap_at(step) < 2400));
        checkpoints.end_at(HOUR / 2);
        assert_eq!(checkpoints.bytes(), checkpoints.states.len() * 100_000);
    }
}
