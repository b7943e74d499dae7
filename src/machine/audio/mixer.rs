//! Adds the channels up, squeezing what is too loud. [sounds/loud]

use super::BATCH;

/// Above this, a sum grows only a fifth as fast.
const KNEE: i32 = 24576;

/// A batch of samples, or none for silence.
pub type Lane = Option<[i32; BATCH]>;

/// Adds in pairs, and leaves the sum in the first lane. A lane is squeezed even when it meets silence.
pub fn mix(lanes: &mut [Lane]) {
    if lanes.len() < 2 {
        return;
    }
    let (left, right) = lanes.split_at_mut(lanes.len() / 2);
    mix(left);
    mix(right);
    match (&mut left[0], &right[0]) {
        (Some(sum), Some(other)) => sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other),
        (sum @ None, Some(other)) => *sum = Some(*other),
        (_, None) => {}
    }
    if let Some(sum) = &mut left[0] {
        squeeze(sum);
    }
}

fn squeeze(samples: &mut [i32]) {
    // With no early exit, this test runs on several samples at a time.
    if samples.iter().fold(false, |is_loud, sample| is_loud | !(-KNEE..=KNEE).contains(sample)) {
        for sample in samples {
            let within = (*sample).clamp(-KNEE, KNEE);
            *sample = within + (*sample - within) / 5;
        }
    }
}

pub fn master_volume(sample: i32) -> i16 {
    ((sample * 3) >> 2).clamp(-32767, 32767) as i16
}

/// Undoes [`master_volume`], as PICO-8's own exports of sound are made without it.
#[cfg(feature = "cli")]
pub fn at_full_volume(sample: i16) -> i16 {
    (i32::from(sample) * 4 / 3).clamp(-32767, 32767) as i16
}
