//! Turns the notes of an sfx into tones: effects, and the instruments that are sfx themselves.

use borsh::{BorshDeserialize, BorshSerialize};

use super::score::{Effect, Filters, Note, Sfx};
use super::tone::{FULL_VOLUME, SEMITONE, Tone, VOLUME_STEP, Wave, step_for};
use crate::spec::memory::Ram;
use crate::spec::stored::possible;

/// The pitch that leaves an instrument untransposed, and that a first note slides from.
const MIDDLE_C: i32 = 24;
/// In 128ths of the frequency, for two ticks each.
const VIBRATO: [i32; 8] = [0, 1, 2, 1, 0, -1, -2, -1];

/// One tick of an sfx.
#[derive(Clone, Copy)]
struct Moment<'a> {
    sfx: Sfx<'a>,
    tick: i32,
    index: i32,
    /// The ticks of this note that have been played.
    elapsed: i32,
    note: Note,
}

impl<'a> Moment<'a> {
    fn new(sfx: Sfx<'a>, tick: i32) -> Self {
        let index = tick / sfx.speed();
        Self { sfx, tick, index, elapsed: tick % sfx.speed(), note: sfx.note(index) }
    }

    fn ends_note(self) -> bool {
        self.elapsed == self.sfx.speed() - 1
    }

    /// Where a line from `from` to `to`, over the length of the note, is now.
    fn between(self, from: i32, to: i32) -> i32 {
        (from * (self.sfx.speed() - self.elapsed) + to * self.elapsed) / self.sfx.speed()
    }

    fn pitch(self, previous: Note) -> i32 {
        let arpeggio = |ticks: i32| {
            let ticks = if self.sfx.speed() <= 8 { ticks / 2 } else { ticks };
            self.sfx.note(self.index / 4 * 4 + self.tick / ticks % 4).pitch() * SEMITONE
        };
        let pitch = self.note.pitch() * SEMITONE;
        match self.note.effect() {
            Effect::Slide if self.index == 0 => self.between(MIDDLE_C * SEMITONE, pitch),
            Effect::Slide => self.between(previous.pitch() * SEMITONE, pitch),
            Effect::FastArpeggio => arpeggio(4),
            Effect::SlowArpeggio => arpeggio(8),
            _ => pitch,
        }
    }

    fn volume(self, previous: Note) -> i32 {
        let volume = self.note.volume() * VOLUME_STEP;
        match self.note.effect() {
            Effect::Slide if self.index > 0 => self.between(previous.volume() * VOLUME_STEP, volume),
            Effect::FadeIn => self.between(0, volume),
            Effect::FadeOut => self.between(volume, 0),
            _ => volume,
        }
    }

    fn has(self, effect: Effect) -> bool {
        self.note.effect() == effect
    }

    /// Bends a frequency by `depth` vibratos.
    fn vibrate(self, step: i32, depth: i32) -> i32 {
        step * (128 + depth * VIBRATO[self.tick as usize / 2 % VIBRATO.len()]) / 128
    }

    fn step(self, pitch: i32) -> i32 {
        let step = self.vibrate(step_for(pitch), self.has(Effect::Vibrato).into());
        if self.has(Effect::Drop) { self.between(step, 0) } else { step }
    }
}

/// The wave that a note names, and how far that moves its pitch. An sfx instrument may play a drawn one, but the
/// number of another sfx instrument is taken for a built-in one there. [sounds/drawn_in_instruments]
fn wave_of(ram: &Ram, note: Note) -> (Wave, i32) {
    let instrument = Sfx::read(ram, note.instrument());
    match instrument.waveform().filter(|_| note.is_custom()) {
        Some(waveform) => (Wave::Drawn(*waveform), if instrument.is_bass() { -12 * SEMITONE } else { 0 }),
        None => (Wave::built_in(note.instrument()), 0),
    }
}

/// What a channel remembers from note to note, even of another sfx.
#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Voice {
    previous: Note,
    previous_in_instrument: Note,
    instrument_tick: i32,
    instrument_filters: Filters,
}

possible!(Voice { instrument_tick: 0.., instrument_filters });

impl Voice {
    /// The tone of a tick of an sfx, moved by `transpose` semitones.
    pub fn tone(&mut self, ram: &Ram, sfx: Sfx, tick: i32, transpose: i32) -> Tone {
        let now = Moment::new(sfx, tick);
        let (pitch, volume) = (now.pitch(self.previous) + transpose * SEMITONE, now.volume(self.previous));
        let instrument = now.note.is_custom().then(|| Sfx::read(ram, now.note.instrument()));
        let (wave, shift) = wave_of(ram, now.note);
        let plain = Tone {
            wave,
            pitch,
            written_pitch: now.note.pitch(),
            step: now.step(pitch + shift),
            volume,
            crackle: volume,
            ..Tone::default()
        };
        let late_filters =
            std::mem::replace(&mut self.instrument_filters, instrument.map(Sfx::filters).unwrap_or_default());
        let tone = match instrument {
            None => {
                self.instrument_tick = 0;
                plain
            }
            Some(instrument) if instrument.waveform().is_some() => plain,
            Some(instrument) => self.play_instrument(ram, instrument, now, plain),
        };
        if now.ends_note() {
            self.previous = now.note;
        }
        self.filtered(tone, sfx.filters(), late_filters)
    }

    /// The tone of a tick with no sfx.
    pub fn idle(&self) -> Tone {
        Tone { filters: Filters { dampen: self.instrument_filters.dampen, ..Filters::default() }, ..Tone::default() }
    }

    /// Adds an sfx's filters and its instrument's. Some of the latter are those of the tick before.
    /// [sounds/instrument_filters]
    fn filtered(&self, tone: Tone, own: Filters, late: Filters) -> Tone {
        let late = own.with(late);
        let filters = Filters { dampen: late.dampen, ..own.with(self.instrument_filters) };
        Tone { filters, rings: late.reverb > 0, ..tone }
    }

    /// [sounds/instrument_effects]
    fn play_instrument(&mut self, ram: &Ram, instrument: Sfx, now: Moment, plain: Tone) -> Tone {
        let inner = self.advance_instrument(instrument, now);
        // Inside an instrument, a slide arrives one tick early.
        if inner.ends_note() {
            self.previous_in_instrument = inner.note;
        }
        let pitch = plain.pitch + inner.pitch(self.previous_in_instrument) - MIDDLE_C * SEMITONE;
        let volume = inner.volume(self.previous_in_instrument);
        let vibratos = i32::from(now.has(Effect::Vibrato)) + i32::from(inner.has(Effect::Vibrato));
        let undropped = if inner.has(Effect::Drop) { inner.between(256, 0) } else { 256 };
        let (wave, shift) = wave_of(ram, inner.note);
        // A drawn instrument's filters take the place of those of the one that plays it.
        if matches!(wave, Wave::Drawn(_)) {
            self.instrument_filters = Sfx::read(ram, inner.note.instrument()).filters();
        }
        Tone {
            wave,
            pitch,
            written_pitch: plain.written_pitch + inner.note.pitch() - MIDDLE_C,
            step: now.vibrate(step_for(pitch + shift), vibratos) * undropped / 256,
            volume: plain.volume * volume / FULL_VOLUME,
            crackle: volume * 7 / inner.note.volume().max(1),
            ..plain
        }
    }

    fn advance_instrument<'a>(&mut self, instrument: Sfx<'a>, now: Moment) -> Moment<'a> {
        let has_ended =
            |tick: i32| instrument.loop_notes().is_none() && tick >= instrument.length() * instrument.speed();
        self.instrument_tick = instrument.looped(self.instrument_tick.saturating_add(1));
        if now.elapsed == 0 && self.restarts(now, has_ended(self.instrument_tick)) {
            self.instrument_tick = 0;
        }
        let inner = Moment::new(instrument, self.instrument_tick);
        let silence = Note::new(MIDDLE_C as u8, 0, 0, 0);
        if has_ended(inner.tick) { Moment { note: silence, ..inner } } else { inner }
    }

    /// Whether a new note starts its instrument again. A fade-in does, a rest before it does not,
    /// and a drop turns the answer round. [sounds/instrument_restarts]
    fn restarts(&self, now: Moment, has_ended: bool) -> bool {
        let is_new = now.index == 0 || now.note.pitch() != self.previous.pitch();
        let is_due = has_ended || now.has(Effect::FadeIn) || (is_new && !now.has(Effect::Slide));
        now.note.instrument() != self.previous.instrument() || is_due != now.has(Effect::Drop)
    }
}
