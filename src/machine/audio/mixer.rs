//! Adds the channels up, squeezing what is too loud.

/// Above this, a sum grows only a fifth as fast.
const KNEE: i32 = 24576;

fn add(a: i32, b: i32) -> i32 {
    let within = (a + b).clamp(-KNEE, KNEE);
    within + (a + b - within) / 5
}

/// Adds in pairs, and is squeezed at each level. [sound/loud]
pub fn mix([a, b, c, d]: [i32; 4], [e, f, g, h]: [i32; 4]) -> i32 {
    add(add(add(a, b), add(c, d)), add(add(e, f), add(g, h)))
}

pub fn master_volume(sample: i32) -> i16 {
    ((sample * 3) >> 2).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
