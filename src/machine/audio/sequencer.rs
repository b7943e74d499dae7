//! What plays on which channel.

use super::score::{CHANNELS, LAST, NOTES, Pattern, Sfx};
use crate::spec::memory::Ram;

#[derive(Clone, Copy)]
struct Playhead {
    sfx: u8,
    tick: i32,
    speed: i32,
    ticks_left: Option<i32>,
    released: bool,
}

impl Playhead {
    fn new(ram: &Ram, sfx: u8, offset: i32, ticks_left: Option<i32>) -> Self {
        let speed = Sfx::read(ram, sfx).speed();
        Self { sfx, tick: offset * speed, speed, ticks_left, released: false }
    }

    fn advance(mut self, ram: &Ram) -> Option<Self> {
        let sfx = Sfx::read(ram, self.sfx);
        self.speed = sfx.speed();
        self.tick += 1;
        self.ticks_left = self.ticks_left.map(|ticks| ticks - 1);
        if let Some(notes) = sfx.loop_notes().filter(|notes| !self.released && self.tick >= notes.end * self.speed) {
            self.tick = notes.start * self.speed;
        }
        self.ticks_left.is_none_or(|ticks| ticks > 0).then_some(self)
    }
}

#[derive(Clone, Default)]
pub struct Sequencer {
    effects: [Option<Playhead>; CHANNELS],
    parts: [Option<Playhead>; CHANNELS],
    pattern: Option<u8>,
    played: i32,
    tick: i32,
    length: i32,
    reserved: i32,
}

impl Sequencer {
    /// `sfx(number, channel, offset, length)`: gives the channel taken.
    pub fn sfx(&mut self, ram: &Ram, number: i32, channel: i32, offset: i32, length: i32) -> Option<usize> {
        if number < 0 {
            for (_, slot) in (0..).zip(&mut self.effects).filter(|(index, _)| channel < 0 || *index == channel) {
                *slot = slot.filter(|_| number == -2).map(|head| Playhead { released: true, ..head });
            }
            return None;
        }
        let number = number.min(LAST.into()) as u8;
        self.effects.iter_mut().for_each(|slot| *slot = slot.filter(|head| head.sfx != number));
        let channel = match channel {
            -1 => (0..CHANNELS).find(|&index| self.effects[index].or(self.parts[index]).is_none()).or_else(|| {
                (0..CHANNELS).find(|&index| self.effects[index].is_none() && self.reserved >> index & 1 == 0)
            })?,
            0..4 => channel as usize,
            _ => return None,
        };
        let (sfx, offset) = (Sfx::read(ram, number), offset.clamp(0, NOTES - 1));
        let notes = if length > 0 {
            Some(length)
        } else {
            sfx.loop_notes().xor(Some(0..0)).map(|_| sfx.audible_length() - offset)
        };
        self.effects[channel] = Some(Playhead::new(ram, number, offset, notes.map(|notes| notes * sfx.speed())));
        Some(channel)
    }

    /// `music(pattern, fade, reserved)`.
    pub fn music(&mut self, ram: &Ram, pattern: i32, _fade_ms: i32, reserved: i32) {
        (self.played, self.reserved) = (0, reserved);
        self.enter(ram, (pattern >= 0).then_some(pattern.min(LAST.into()) as u8));
    }

    pub(super) fn advance(&mut self, ram: &Ram) {
        for slot in self.effects.iter_mut().chain(&mut self.parts) {
            *slot = slot.and_then(|head| head.advance(ram));
        }
        let Some(number) = self.pattern else { return };
        self.tick += 1;
        if self.tick >= self.length {
            let pattern = Pattern::read(ram, number);
            let next = match () {
                () if pattern.stops() => None,
                () if pattern.loops_back() => (0..=number).rfind(|&at| at == 0 || Pattern::read(ram, at).starts_loop()),
                () => Some(number + 1).filter(|&next| next <= LAST),
            };
            self.played += 1;
            self.enter(ram, next);
        }
    }

    fn enter(&mut self, ram: &Ram, number: Option<u8>) {
        let length = number.and_then(|number| Pattern::read(ram, number).ticks(ram));
        (self.pattern, self.tick, self.length) = (length.and(number), 0, length.unwrap_or(0));
        let parts = self.pattern.map(|number| Pattern::read(ram, number).parts()).unwrap_or_default();
        self.parts = parts.map(|part| part.map(|sfx| Playhead::new(ram, sfx, 0, None)));
    }

    pub(super) fn music_plays(&self) -> bool {
        self.pattern.is_some()
    }

    pub(super) fn position(&self, index: i32) -> i32 {
        let head = self.effects[index as usize % CHANNELS].or(self.parts[index as usize % CHANNELS]);
        match index {
            0..4 => head.map(|head| head.sfx.into()),
            4..8 => head.map(|head| head.tick / head.speed),
            8 => self.pattern.map(i32::from),
            9 => self.pattern.map(|_| self.played),
            _ => self.pattern.map(|_| self.tick),
        }
        .unwrap_or(-1)
    }
}
