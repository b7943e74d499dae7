//! The queue between the game's clock and the device's, which never quite agree.
//!
//! The queue is played a little fast or slow so that it stays short and never runs dry.

use std::collections::VecDeque;

use super::resampler::Resampler;
use crate::machine::audio::SAMPLE_RATE;

/// The mean length to hold the queue at, in seconds. It swings by a frame and a device period around this.
const SHORTEST: f64 = 0.022;
/// A game or a device that keeps stalling is given more, by steps, and loses it again slowly.
const LONGEST: f64 = 0.15;
const GROWTH: f64 = 0.006;
const SHRINKAGE_PER_SECOND: f64 = 0.0002;
/// A gap longer than this was a pause, not a stall.
const PAUSE: f64 = 0.1;
/// With this much too much, as in fast-forward, the queue is cut back.
const EXCESS: f64 = 0.06;

/// The speed follows the queue's smoothed length, and its integral.
const SMOOTHING_SECONDS: f64 = 0.2;
const PROPORTIONAL_GAIN: f64 = 1.0;
const INTEGRAL_GAIN: f64 = 0.2;
const MOST_TRIM: f64 = 0.02;

/// How much of a level is left one sample later, when it must change without a click.
const GLIDE: f32 = 0.98;

pub struct Stream {
    pub volume: f32,
    gain: f32,
    queue: VecDeque<i16>,
    level: f32,
    /// While the queue is filling up again, the seconds since it ran dry.
    dry_for: Option<f64>,
    target: f64,
    error: f64,
    /// How much faster the game's clock has been found to be.
    drift: f64,
}

impl Default for Stream {
    fn default() -> Self {
        let queue = VecDeque::new();
        Self {
            volume: 1.0,
            gain: 0.0,
            queue,
            level: 0.0,
            dry_for: Some(PAUSE),
            target: SHORTEST,
            error: 0.0,
            drift: 0.0,
        }
    }
}

impl Stream {
    /// Starts afresh, for another device.
    pub fn reconnect(&mut self) {
        *self = Self { volume: self.volume, ..Self::default() };
    }

    pub fn push(&mut self, samples: &[i16]) {
        self.queue.extend(samples);
        if self.seconds() > self.target + EXCESS {
            self.queue.drain(..self.queue.len() - (self.target * f64::from(SAMPLE_RATE)) as usize);
        }
    }

    pub fn pull(&mut self, resampler: &mut Resampler, out: &mut [f32]) {
        let elapsed = out.len() as f64 / resampler.rate();
        let speed = match self.dry_for {
            Some(dry_for) => self.refill(dry_for + elapsed),
            None => self.steer(elapsed),
        };
        out.fill_with(|| resampler.next(speed, || self.next_level()));
    }

    fn seconds(&self) -> f64 {
        self.queue.len() as f64 / f64::from(SAMPLE_RATE)
    }

    fn refill(&mut self, dry_for: f64) -> f64 {
        let is_full = self.seconds() >= self.target;
        if is_full && dry_for < PAUSE {
            self.target = (self.target + GROWTH).min(LONGEST);
        }
        (self.dry_for, self.error) = ((!is_full).then_some(dry_for), 0.0);
        1.0
    }

    fn steer(&mut self, elapsed: f64) -> f64 {
        self.target = (self.target - SHRINKAGE_PER_SECOND * elapsed).max(SHORTEST);
        self.error += (self.seconds() - self.target - self.error) * elapsed / SMOOTHING_SECONDS;
        self.drift = (self.drift + INTEGRAL_GAIN * self.error * elapsed).clamp(-MOST_TRIM, MOST_TRIM);
        1.0 + (self.drift + PROPORTIONAL_GAIN * self.error).clamp(-MOST_TRIM, MOST_TRIM)
    }

    fn next_level(&mut self) -> f32 {
        let sample = if self.dry_for.is_none() { self.queue.pop_front() } else { None };
        if let Some(sample) = sample {
            self.gain = self.volume + glide(self.gain - self.volume);
            self.level = f32::from(sample) / 32768.0 * self.gain;
        } else {
            self.dry_for.get_or_insert(0.0);
            (self.level, self.gain) = (glide(self.level), 0.0);
        }
        self.level
    }
}

/// Ends at exactly 0, as denormal numbers are slow.
fn glide(level: f32) -> f32 {
    if level.abs() < 1e-6 { 0.0 } else { level * GLIDE }
}

#[cfg(test)]
mod tests {
    use super::super::device;
    use super::*;

    const RATE: u32 = 48_000;
    const PERIOD: usize = device::PERIOD as usize;
    const LEVEL: i16 = 16384;

    /// A game that sends a steady level, up to 3 ms late, to a device with its own clock.
    struct Bench {
        stream: Stream,
        resampler: Resampler,
        period_seconds: f64,
        frames: u32,
        periods: u32,
        silent_samples: usize,
        longest_queue: f64,
    }

    impl Bench {
        fn new(device_speed: f64) -> Self {
            let (stream, resampler) = (Stream::default(), Resampler::new(RATE));
            let period_seconds = PERIOD as f64 / f64::from(RATE) / device_speed;
            Self { stream, resampler, period_seconds, frames: 0, periods: 0, silent_samples: 0, longest_queue: 0.0 }
        }

        fn run(&mut self, frames: u32, steps_a_frame: usize) {
            (self.silent_samples, self.longest_queue) = (0, 0.0);
            for _ in 0..frames {
                self.frames += 1;
                let now = f64::from(self.frames) / 60.0 + f64::from(self.frames * 7919 % 31) / 10_000.0;
                while f64::from(self.periods) * self.period_seconds < now {
                    self.periods += 1;
                    let mut period = [0.0; PERIOD];
                    period.chunks_mut(device::BLOCK).for_each(|block| self.stream.pull(&mut self.resampler, block));
                    self.silent_samples += period.iter().filter(|&&level| level < 0.499).count();
                }
                (0..steps_a_frame).for_each(|_| self.stream.push(&[LEVEL; 368][self.frames as usize % 2..]));
                self.longest_queue = self.longest_queue.max(self.stream.seconds());
            }
        }

        fn assert_steady(&self) {
            assert_eq!(self.silent_samples, 0);
            let buffered = self.longest_queue + 2.0 * self.period_seconds;
            assert!(buffered < 0.06, "{buffered} s buffered");
        }
    }

    #[test]
    fn ten_minutes_against_a_wrong_clock_have_no_gap_and_no_drift() {
        for speed in [0.995, 1.005] {
            let mut bench = Bench::new(speed);
            bench.run(6, 1);
            bench.run(10 * 60 * 60, 1);
            bench.assert_steady();
            assert!(((1.0 + bench.stream.drift) * speed - 1.0).abs() < 0.0005, "{}", bench.stream.drift);
        }
    }

    #[test]
    fn a_pause_or_fast_forward_leaves_no_delay_behind() {
        for steps_a_frame in [0, 8] {
            let mut bench = Bench::new(1.0);
            bench.run(60, 1);
            bench.run(60, steps_a_frame);
            assert!(bench.longest_queue <= SHORTEST + EXCESS);
            bench.run(15 * 60, 1);
            bench.run(60, 1);
            bench.assert_steady();
        }
    }

    #[test]
    fn a_game_that_keeps_stalling_is_given_a_longer_queue() {
        let mut bench = Bench::new(1.0);
        let mut gaps = Vec::new();
        for _ in 0..40 {
            let mut silent_samples = 0;
            for (frames, steps_a_frame) in [(2, 0), (1, 3), (30, 1)] {
                bench.run(frames, steps_a_frame);
                silent_samples += bench.silent_samples;
            }
            gaps.push(silent_samples > 0);
        }
        assert!(gaps[1] && gaps[20..].iter().filter(|&&gap| gap).count() <= 1, "{gaps:?}");
    }
}
