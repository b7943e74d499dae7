//! The commands that start and stop sfx and music, and the rules that pick a channel.

use std::cmp::Reverse;

use super::Audio;
use super::channel::Channel;
use super::music::{Fade, Song};
use super::playhead::{Passage, Playhead};
use super::score::CHANNELS;
use crate::spec::memory::Ram;

impl Audio {
    /// Plays on the given channel or on a spare one, and says which. [sound/sfx_channels]
    pub fn play(&mut self, ram: &Ram, passage: Passage, channel: Option<usize>) -> Option<usize> {
        let channel = channel.or_else(|| self.spare_channel(passage.sfx))?;
        self.stop_sfx(passage.sfx);
        self.effects[channel].playhead = Some(Playhead::effect(ram, passage));
        Some(channel)
    }

    /// Stops the sfx on one channel or on all. Music goes on. [sound/sfx_stopping]
    pub fn stop(&mut self, channel: Option<usize>) {
        self.addressed(channel).for_each(|channel| channel.playhead = None);
    }

    /// Lets the sfx on one channel, or on all, run on past its loop.
    pub fn release(&mut self, channel: Option<usize>) {
        self.addressed(channel).filter_map(|channel| channel.playhead.as_mut()).for_each(Playhead::release);
    }

    /// Stops an sfx wherever it plays, even as a part of the music.
    pub fn stop_sfx(&mut self, sfx: u8) {
        for channel in self.effects.iter_mut().chain(&mut self.music) {
            channel.playhead.take_if(|playhead| playhead.sfx == sfx);
        }
    }

    /// `reserved` has a bit for each channel that an sfx gets only by asking for it.
    pub fn play_music(&mut self, ram: &Ram, pattern: u8, fade_ms: i32, reserved: u8) {
        let song = Song::at(ram, pattern);
        self.music.iter_mut().for_each(|channel| channel.follow(ram, song));
        (self.fade, self.reserved) = (Fade::rising(fade_ms), reserved);
    }

    pub fn stop_music(&mut self, fade_ms: i32) {
        self.fade = self.fade.falling(fade_ms);
        self.run_fade(0);
    }

    pub fn music_plays(&self) -> bool {
        self.music.iter().any(|channel| channel.place().song.is_some())
    }

    pub(super) fn run_fade(&mut self, ms: i64) {
        self.fade.pass(ms);
        if self.fade.has_died() {
            self.music.iter_mut().for_each(Channel::leave_song);
        }
    }

    /// An sfx hides the music's part on the channel of the same number.
    pub(super) fn playing(&self, channel: usize) -> Option<Playhead> {
        self.effects[channel].playhead.or(self.music[channel].playhead)
    }

    fn addressed(&mut self, channel: Option<usize>) -> impl Iterator<Item = &mut Channel> {
        self.effects[channel.map_or(0..CHANNELS, |channel| channel..channel + 1)].iter_mut()
    }

    /// A channel that is idle or has this sfx; or one of the music's; or that of the fastest sfx.
    /// [sound/music_and_sfx, sound/sfx_stealing]
    fn spare_channel(&self, sfx: u8) -> Option<usize> {
        let reserved = if self.music_plays() { self.reserved } else { 0 };
        let allowed = || (0..CHANNELS).filter(|channel| reserved >> channel & 1 == 0);
        let claim = |channel: usize| self.effects[channel].playhead.map(|effect| (effect.speed, Reverse(channel)));
        let idle = allowed().find(|&channel| self.playing(channel).is_none_or(|playhead| playhead.sfx == sfx));
        idle.or_else(|| allowed().min_by_key(|&channel| claim(channel)))
    }
}
