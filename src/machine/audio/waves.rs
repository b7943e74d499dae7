//! The shapes of the pitched instruments, as a level for each phase. [sounds/instruments, sounds/buzz]

use super::score::Waveform;

pub const PERIOD: i32 = 1 << 16;
const HALF: i32 = PERIOD / 2;
const QUARTER: i32 = PERIOD / 4;

fn within_period(phase: i32) -> i32 {
    phase & (PERIOD - 1)
}

pub fn triangle(phase: i32) -> i32 {
    (QUARTER - (within_period(phase) - HALF).abs()) * 3 / 4
}

pub fn buzzy_triangle(phase: i32) -> i32 {
    (triangle(phase) * 3 + tilted_saw::<0xe000>(phase)) / 4
}

pub fn tilted_saw<const PEAK: i32>(phase: i32) -> i32 {
    const HEIGHT: u32 = 24572;
    let phase = within_period(phase);
    let rising = phase as u32 * HEIGHT / PEAK as u32;
    let falling = (PERIOD - 1 - phase) as u32 * HEIGHT / (PERIOD - PEAK) as u32;
    (if phase < PEAK { rising } else { falling }) as i32 - HEIGHT as i32 / 2
}

pub fn saw(phase: i32) -> i32 {
    (within_period(phase) - HALF) / 4
}

/// Adds a saw an octave down, for a phase that runs over more than one period.
pub fn buzzy_saw(phase: i32) -> i32 {
    (saw(phase) + (phase / 2 - HALF) / 4) / 2
}

pub fn pulse(phase: i32, edge: i32) -> i32 {
    if within_period(phase) < edge { -6143 } else { 6143 }
}

/// A tall triangle, then a short one.
pub fn organ(phase: i32) -> i32 {
    let height = QUARTER - ((phase & (HALF - 1)) - QUARTER).abs();
    (if within_period(phase) < HALF { height } else { height * 2 / 3 }) - QUARTER / 2
}

pub fn organ_buzz(phase: i32) -> i32 {
    pulse(phase, HALF) / 2
}

pub fn drawn(waveform: &Waveform, phase: i32) -> i32 {
    const SPAN: i32 = PERIOD / 64;
    let level = |index: i32| i32::from(waveform[index as usize % waveform.len()] as i8) * 128;
    let (index, along) = (within_period(phase) / SPAN, phase & (SPAN - 1));
    (level(index) * (SPAN - along) + level(index + 1) * along).div_euclid(SPAN)
}
