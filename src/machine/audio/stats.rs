//! What `stat` says about sound.

use super::Audio;
use super::channel::Position;
use crate::spec::fix::Fix;

/// How many PCM samples a cart is asked to keep queued.
const PCM_TARGET: i32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stat {
    Number(Fix),
    Flag(bool),
}

impl Audio {
    /// `stat(index)`, if that is about sound.
    pub fn stat(&self, index: i32) -> Option<Stat> {
        let commanded = || self.channels.each_ref().map(|channel| channel.position());
        let heard = || self.channels.each_ref().map(|channel| channel.heard());
        let legacy = |index| match index {
            4..8 => furthest_note(commanded(), index as usize - 4),
            10 => commanded()
                .iter()
                .filter_map(|channel| channel.song)
                .map(|song| song.part.map_or(0, |part| part.tick))
                .max(),
            _ => field(commanded(), index),
        };
        let number = match index {
            16..=26 => legacy(index - 16),
            // These do not follow a command until it has been heard, unless there was silence. [sound/stat_lag]
            46..=56 => field(heard(), index - 46).or_else(|| legacy(index - 46)),
            57 => return Some(Stat::Flag(self.music_plays())),
            108 => Some(self.pcm.queued() as i32),
            109 => Some(PCM_TARGET),
            _ => return None,
        };
        Some(Stat::Number(Fix::from_int(number.unwrap_or(-1))))
    }
}

/// Of all the copies of a channel's sfx.
fn furthest_note(channels: [Position; 4], channel: usize) -> Option<i32> {
    let sfx = channels[channel].playing?.sfx;
    channels.iter().filter_map(|other| other.playing).filter(|copy| copy.sfx == sfx).map(|copy| copy.note()).max()
}

/// Each channel's sfx, each channel's note, then the music's pattern, patterns played and tick.
fn field(channels: [Position; 4], index: i32) -> Option<i32> {
    let playing = channels[index as usize % 4].playing;
    // Channels part company only when some run at half rate.
    let songs = || channels.iter().filter_map(|channel| channel.song);
    let leader = || songs().max_by_key(|song| song.patterns_played);
    match index {
        0..4 => playing.map(|playhead| playhead.sfx.into()),
        4..8 => playing.map(|playhead| playhead.note()),
        8 => leader().map(|song| song.pattern.into()),
        9 => leader().map(|song| song.patterns_played),
        _ => songs().map(|song| song.tick).max(),
    }
}
