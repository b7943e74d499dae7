//! What `stat` says about sound.

use super::Audio;
use super::channel::{Channel, Place};
use super::music::Song;
use super::playhead::Playhead;
use super::score::CHANNELS;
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
        let number = match index {
            16..=26 => self.commanded(index as usize - 16),
            46..=56 => self.heard(index as usize - 46).or_else(|| self.commanded(index as usize - 46)),
            57 => return Some(Stat::Flag(self.music_plays())),
            108 => Some(self.pcm.queued() as i32),
            109 => Some(PCM_TARGET),
            _ => return None,
        };
        Some(Stat::Number(Fix::from_int(number.unwrap_or(-1))))
    }

    /// The older stats, which follow a command at once: each channel's sfx, each channel's note, then the
    /// music's pattern, patterns played and tick. [sound/legacy_stats, sound/stat_lag]
    fn commanded(&self, field: usize) -> Option<i32> {
        let playing = self.playing(field % CHANNELS);
        let song = leader(self.music.each_ref().map(Channel::place));
        let parts = self.music.iter().filter_map(|channel| channel.playhead);
        match field {
            0..4 => playing.map(|playhead| playhead.sfx.into()),
            // The note is looked up by the number of the sfx, and so may be that of another copy.
            4..8 => {
                let all = self.effects.iter().filter_map(|channel| channel.playhead).chain(parts);
                playing.and_then(|playhead| all.into_iter().find(|copy| copy.sfx == playhead.sfx)).map(Playhead::note)
            }
            8 => song.map(|song| song.pattern.into()),
            9 => song.map(|song| song.patterns_played),
            _ => song.map(|_| parts.map(|part| part.tick).max().unwrap_or(0)),
        }
    }

    /// The same fields, as they were when the last tick was played.
    fn heard(&self, field: usize) -> Option<i32> {
        let music = self.music.each_ref().map(Channel::heard);
        let playing = self.effects[field % CHANNELS].heard().playhead.or(music[field % CHANNELS].playhead);
        match field {
            0..4 => playing.map(|playhead| playhead.sfx.into()),
            4..8 => playing.map(Playhead::note),
            8 => leader(music).map(|song| song.pattern.into()),
            9 => leader(music).map(|song| song.patterns_played),
            _ => music.iter().filter_map(|place| Some(place.playhead.and(place.song)?.tick)).max(),
        }
    }
}

/// The music's channels part company when some run at half rate.
fn leader(places: [Place; CHANNELS]) -> Option<Song> {
    places.into_iter().filter_map(|place| place.song).max_by_key(|song| (song.patterns_played, song.tick))
}
