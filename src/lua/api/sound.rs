//! Sound effects and music.

use super::binding::*;
use crate::machine::Machine;
use crate::machine::audio::{CHANNELS, LAST_SOUND, Passage};

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Sound", functions: &[
    Function::new("sfx(n,[channel],[offset],[length])", native!(sfx),
        "Plays sound `n` (0 to 63) from note `offset`, for `length` notes, and gives its channel. Channel -1, the \
         default, is whichever is free, and channel -2 stops that sound. Sound -1 stops a channel, or all of them, \
         and sound -2 lets it out of its loop."),
    Function::new("music(n,[fade],[reserved])", native!(music),
        "Plays the music from pattern `n` (0 to 63), or stops it if `n` is -1, fading over `fade` milliseconds. \
         `reserved` has a bit for each channel that `sfx` must leave alone unless it names it."),
]};

const CYCLES: i64 = 8;
/// Numbers that are commands, in place of a sound or a pattern.
const STOP: i32 = -1;
const RELEASE: i32 = -2;
/// Numbers that are commands, in place of a channel.
const ANY_CHANNEL: i32 = -1;
const NO_CHANNEL: i32 = -2;

fn within_range(number: i32) -> u8 {
    number.clamp(0, LAST_SOUND.into()) as u8
}

/// [sound/sfx_arguments]
fn sfx(call: &mut Call) -> Outcome {
    call.charge_system(CYCLES);
    let (number, channel) = (call.int(0), call.int_or(1, ANY_CHANNEL));
    if call.count() == 0 || !(NO_CHANNEL..CHANNELS as i32).contains(&channel) {
        return NOTHING;
    }
    let passage = Passage { sfx: within_range(number), offset: call.int(2), length: call.int(3) };
    let given = usize::try_from(channel).ok();
    let Machine { ram, audio, .. } = call.machine();
    let taken = match (number, channel) {
        (RELEASE, _) => {
            audio.release(given);
            return NOTHING;
        }
        (STOP, _) => {
            audio.stop(given);
            None
        }
        (_, NO_CHANNEL) => {
            audio.stop_sfx(passage.sfx);
            return NOTHING;
        }
        _ => audio.play(ram, passage, given),
    };
    call.give(taken.map_or(-1, |channel| channel as i32))
}

fn music(call: &mut Call) -> Outcome {
    call.charge_system(CYCLES);
    let (pattern, fade_ms, reserved) = (call.int(0), call.int(1), call.int(2));
    let Machine { ram, audio, .. } = call.machine();
    match pattern {
        STOP => audio.stop_music(fade_ms),
        _ => audio.play_music(ram, within_range(pattern), fade_ms, reserved as u8),
    }
    NOTHING
}
