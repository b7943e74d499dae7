//! The commands that start and stop sfx and music, and the rules that pick a channel.

use std::cmp::Reverse;
use std::ops::Range;

use super::Audio;
use super::channel::Channel;
use super::music::Song;
use super::playhead::{Passage, Playhead};
use super::score::CHANNELS;
use crate::spec::memory::Ram;

fn addressed(channel: Option<usize>) -> Range<usize> {
    channel.map_or(0..CHANNELS, |channel| channel..channel + 1)
}

impl Audio {
    /// Plays on the given channel or on a spare one, and says which. [sound/sfx_channels]
    pub fn play(&mut self, ram: &Ram, passage: Passage, channel: Option<usize>) -> Option<usize> {
        self.stop_sfx(passage.sfx);
        self.start(ram, passage, channel)
    }

    pub(super) fn start(&mut self, ram: &Ram, passage: Passage, channel: Option<usize>) -> Option<usize> {
        let channel = channel.or_else(|| self.spare_channel())?;
        self.effects[channel].playhead = Some(Playhead::effect(ram, passage));
        Some(channel)
    }

    /// Stops the sfx on one channel or on all. Music goes on. [sound/sfx_stopping]
    pub fn stop(&mut self, channel: Option<usize>) {
        self.effects[addressed(channel)].iter_mut().for_each(|channel| channel.playhead = None);
    }

    /// Lets the sfx on one channel run on past its loop; or everything that plays, music included.
    pub fn release(&mut self, channel: Option<usize>) {
        let music = if channel.is_none() { &mut self.music[..] } else { &mut [] };
        let released = self.effects[addressed(channel)].iter_mut().chain(music);
        released.filter_map(|channel| channel.playhead.as_mut()).for_each(Playhead::release);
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
        (self.fade, self.reserved) = (self.fade.rising(fade_ms), reserved);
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

    /// One whose part of the music was stopped, reserved or not; or an idle one; or one of the music's; or that of
    /// the fastest sfx. [sound/music_and_sfx, sound/sfx_stealing, sound/sfx_from_music]
    fn spare_channel(&self) -> Option<usize> {
        let reserved = if self.music_plays() { self.reserved } else { 0 };
        let allowed = || (0..CHANNELS).filter(|channel| reserved >> channel & 1 == 0);
        let is_idle = |&channel: &usize| self.playing(channel).is_none();
        let claim = |&channel: &usize| self.effects[channel].playhead.map(|effect| (effect.speed, Reverse(channel)));
        let vacated = (0..CHANNELS).filter(is_idle).find(|&channel| self.music[channel].has_part());
        vacated.or_else(|| allowed().find(is_idle)).or_else(|| allowed().min_by_key(claim))
    }
}
