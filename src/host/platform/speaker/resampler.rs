//! From the console's rate to the device's, through a windowed sinc filter, at a speed that can be trimmed.

use std::f64::consts::PI;

use crate::machine::audio::SAMPLE_RATE;

const TAPS: usize = 64;
/// The filter is tabulated for this many places between two samples, and interpolated between those.
const PHASES: usize = 128;
/// As a share of the lower rate. It leaves room for the filter to close before half that rate.
const CUTOFF: f64 = 0.457;

pub struct Resampler {
    rate: f64,
    filters: Vec<[f32; TAPS]>,
    /// The latest input, oldest first.
    window: [f32; TAPS],
    /// How far the next output is past the middle of the window, in input samples.
    position: f64,
}

impl Resampler {
    pub fn new(rate: u32) -> Self {
        let cutoff = CUTOFF * f64::from(rate.min(SAMPLE_RATE)) / f64::from(SAMPLE_RATE);
        let filters = (0..=PHASES).map(|phase| filter(phase as f64 / PHASES as f64, cutoff)).collect();
        Self { rate: rate.into(), filters, window: [0.0; TAPS], position: 0.0 }
    }

    /// Output samples a second.
    pub fn rate(&self) -> f64 {
        self.rate
    }

    /// The next sample, taking input `speed` times as fast as is nominal.
    pub fn next(&mut self, speed: f64, mut input: impl FnMut() -> f32) -> f32 {
        while self.position >= 1.0 {
            self.window.copy_within(1.., 0);
            self.window[TAPS - 1] = input();
            self.position -= 1.0;
        }
        let place = self.position * PHASES as f64;
        let through = |filter: &[f32; TAPS]| filter.iter().zip(&self.window).map(|(a, b)| a * b).sum::<f32>();
        let (before, after) = (through(&self.filters[place as usize]), through(&self.filters[place as usize + 1]));
        self.position += speed * f64::from(SAMPLE_RATE) / self.rate;
        before + (after - before) * place.fract() as f32
    }
}

/// A low-pass under a Blackman window, centred `offset` past the middle.
fn filter(offset: f64, cutoff: f64) -> [f32; TAPS] {
    std::array::from_fn(|tap| {
        let distance = tap as f64 - (TAPS / 2 - 1) as f64 - offset;
        let sinc = if distance == 0.0 { 2.0 * cutoff } else { (2.0 * PI * cutoff * distance).sin() / (PI * distance) };
        let angle = 2.0 * PI * distance / TAPS as f64;
        (sinc * (0.42 + 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos())) as f32
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The level of a resampled tone, and of all else that comes out, in decibels.
    fn tone_and_rest(hertz: f64, rate: u32) -> (f64, f64) {
        let angle = |sample: usize, rate: u32| 2.0 * PI * hertz * sample as f64 / f64::from(rate);
        let mut input = (0..).map(|sample| angle(sample, SAMPLE_RATE).sin() as f32);
        let mut resampler = Resampler::new(rate);
        let output = std::iter::repeat_with(|| f64::from(resampler.next(1.0, || input.next().unwrap())));
        let second: Vec<_> = output.skip(500).take(rate as usize).enumerate().collect();
        let mean = |of: &dyn Fn(f64, f64) -> f64| {
            second.iter().map(|&(sample, level)| of(angle(sample, rate), level)).sum::<f64>() / f64::from(rate)
        };
        let (sine, cosine) = (2.0 * mean(&|at, level| level * at.sin()), 2.0 * mean(&|at, level| level * at.cos()));
        let rest = 2.0 * mean(&|at, level| (level - sine * at.sin() - cosine * at.cos()).powi(2));
        (20.0 * sine.hypot(cosine).log10(), 10.0 * rest.log10())
    }

    #[test]
    fn tones_keep_their_level_and_gain_no_images() {
        for rate in [44_100, 48_000, 96_000] {
            for hertz in [65.0, 440.0, 5000.0, 8000.0, 9000.0, 10_000.0, 11_000.0] {
                let (tone, rest) = tone_and_rest(hertz, rate);
                assert!(hertz > 9000.0 || tone.abs() < 0.01, "{hertz} Hz at {rate}: level {tone} dB");
                assert!(rest < -70.0, "{hertz} Hz at {rate}: images at {rest} dB");
            }
        }
    }

    #[test]
    fn a_slow_device_gets_nothing_that_would_fold_back() {
        let (folded, _) = tone_and_rest(10_000.0, 16_000);
        assert!(folded < -70.0, "{folded} dB");
    }
}
