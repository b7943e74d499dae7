//! The `sfx` and `music` commands: what starts and stops on which channel.

use std::cmp::Reverse;

use super::Audio;
use super::music::{Fade, Song};
use super::playhead::Playhead;
use super::score::{CHANNELS, LAST};
use crate::spec::memory::Ram;

/// Sfx numbers that are commands.
const STOP: i32 = -1;
const RELEASE: i32 = -2;
/// Channel numbers that are not channels.
pub const ANY_CHANNEL: i32 = -1;
const NO_CHANNEL: i32 = -2;

impl Audio {
    /// Gives the channel that it took. [sound/sfx_channels, sound/sfx_stopping]
    pub fn sfx(&mut self, ram: &Ram, number: i32, channel: i32, offset: i32, length: i32) -> Option<usize> {
        let slots = self.channels.iter_mut().map(|channel| &mut channel.effect);
        let addressed = (0..).zip(slots).filter(|&(index, _)| channel < 0 || index == channel);
        match number {
            STOP => addressed.for_each(|(_, slot)| *slot = None),
            RELEASE => addressed.filter_map(|(_, slot)| slot.as_mut()).for_each(Playhead::release),
            0.. if (NO_CHANNEL..CHANNELS as i32).contains(&channel) => {
                let number = number.min(LAST.into()) as u8;
                let channel =
                    if channel == ANY_CHANNEL { Some(self.spare_channel(number)?) } else { channel.try_into().ok() };
                self.stop_copies(number);
                let channel = channel?;
                self.channels[channel].effect =
                    Some(Playhead::effect(ram, number, offset, (length > 0).then_some(length)));
                return Some(channel);
            }
            _ => {}
        }
        None
    }

    /// A negative pattern stops the music. `reserved` has a bit for each channel that sfx must ask for by number.
    pub fn music(&mut self, ram: &Ram, pattern: i32, fade_ms: i32, reserved: i32) {
        if pattern < 0 {
            self.fade = self.fade.falling(fade_ms);
            return self.run_fade(0);
        }
        for (number, channel) in self.channels.iter_mut().enumerate() {
            channel.song = Song::at(ram, pattern.min(LAST.into()) as u8, number);
        }
        (self.fade, self.reserved) = (Fade::rising(fade_ms), reserved);
    }

    pub(super) fn music_plays(&self) -> bool {
        self.channels.iter().any(|channel| channel.song.is_some())
    }

    pub(super) fn run_fade(&mut self, ms: i64) {
        self.fade.pass(ms);
        if self.fade.has_died() {
            self.channels.iter_mut().for_each(|channel| channel.song = None);
        }
    }

    fn stop_copies(&mut self, number: u8) {
        for channel in &mut self.channels {
            channel.effect.take_if(|effect| effect.sfx == number);
            channel.song.as_mut().and_then(|song| song.part.take_if(|part| part.sfx == number));
        }
    }

    /// A channel that is idle or has this sfx; or one of the music's; or that of the fastest sfx. [sound/music_and_sfx, sound/sfx_stealing]
    fn spare_channel(&self, sfx: u8) -> Option<usize> {
        let reserved = if self.music_plays() { self.reserved } else { 0 };
        let allowed = || self.channels.iter().enumerate().filter(|(number, _)| reserved >> number & 1 == 0);
        let idle = self.channels.iter().enumerate().find(|(number, channel)| match channel.playing() {
            Some(playhead) => playhead.sfx == sfx,
            None => reserved >> number & 1 == 0,
        });
        let busy = || allowed().min_by_key(|&(number, channel)| channel.effect.map(|it| (it.speed, Reverse(number))));
        idle.or_else(busy).map(|(number, _)| number)
    }
}
