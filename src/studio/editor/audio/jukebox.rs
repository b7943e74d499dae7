//! Plays the sounds as they are at this moment, on the console's own sound machine.

use crate::machine::audio::score::{self, CHANNELS, Effect, FILTERS, LAST_SOUND, NOTES, Note, SPEED, Sfx};
use crate::machine::audio::{Audio, Passage, SAMPLE_RATE, Stat};
use crate::machine::clock::TICKS_PER_SECOND;
use crate::player::screens::colours::{BLACK, GREEN, LILAC, NAVY};
use crate::spec::area::{Area, Point};
use crate::spec::memory::{MUSIC, RAM_SIZE, ROM_SIZE, Ram, Rom};
use crate::studio::editor::ui::Ui;
use crate::studio::sound::{self, Field, USUAL_VOLUME};

/// The first of each run of `stat` numbers about what is heard.
const SFX_STAT: usize = 46;
const NOTE_STAT: usize = 50;
const PATTERN_STAT: usize = 54;

struct Deck {
    ram: Box<Ram>,
    audio: Audio,
}

impl Default for Deck {
    fn default() -> Self {
        Self { ram: Box::new([0; RAM_SIZE]), audio: Audio::default() }
    }
}

impl Deck {
    fn load(&mut self, rom: &Rom) {
        self.ram[MUSIC..ROM_SIZE].copy_from_slice(&rom[MUSIC..]);
    }

    fn stat(&self, index: usize) -> Option<u8> {
        let Stat::Number(number) = self.audio.stat(index as i32)? else { return None };
        number.int().try_into().ok()
    }
}

#[derive(Default)]
pub struct Jukebox {
    main: Deck,
    /// For single notes, which sound over whatever else plays.
    aside: Deck,
    /// Whether the person started what is playing, and not an edit.
    was_asked: bool,
    /// A bit for each of the music's channels.
    pub muted: u8,
    pub has_no_device: bool,
    steps: u64,
    samples: Vec<i16>,
    /// The loudest step of the latest sound, which stays on show.
    remembered: Vec<i16>,
}

impl Jukebox {
    pub fn play_sfx(&mut self, rom: &Rom, sfx: u8, offset: i32) {
        self.start(rom, Passage { sfx, offset, length: 0 });
        self.was_asked = true;
    }

    pub fn play_music(&mut self, rom: &Rom, pattern: u8) {
        self.stop();
        self.main.load(rom);
        self.main.audio.play_music(&self.main.ram, pattern, 0, 0);
        self.was_asked = true;
    }

    pub fn stop(&mut self) {
        self.main.audio = Audio::default();
        self.was_asked = false;
    }

    fn start(&mut self, rom: &Rom, passage: Passage) {
        if Sfx::read(rom, passage.sfx).waveform().is_some() {
            return self.hear_note(rom, passage.sfx, sound::note([24, 8 + passage.sfx % 8, USUAL_VOLUME, 0]));
        }
        self.stop();
        self.remembered.clear();
        self.main.load(rom);
        self.main.audio.play(&self.main.ram, passage, Some(0));
    }

    /// Plays an sfx that has just been changed once through, unless the change will be heard in what is playing.
    pub fn hear_sfx(&mut self, rom: &Rom, sfx: u8) {
        if !self.is_playing() {
            self.start(
                rom,
                Passage { sfx, offset: 0, length: if Sfx::read(rom, sfx).loop_notes().is_some() { NOTES } else { 0 } },
            );
        }
    }

    /// Plays one note for a moment, with the filters of `sfx`.
    pub fn hear_note(&mut self, rom: &Rom, sfx: u8, note: Note) {
        let needs_neighbours = matches!(note.effect(), Effect::Slide | Effect::FastArpeggio | Effect::SlowArpeggio);
        let note = if needs_neighbours { Field::Effect.set(note, 0) } else { note };
        self.aside.load(rom);
        let bytes = &mut self.aside.ram[score::sfx_addresses(LAST_SOUND)];
        bytes.fill(0);
        bytes[..2].copy_from_slice(&note.to_bytes());
        bytes[FILTERS] = rom[score::sfx_addresses(sfx)][FILTERS];
        bytes[SPEED] = Sfx::read(rom, sfx).speed().clamp(20, 40) as u8;
        self.aside.audio.play(&self.aside.ram, Passage { sfx: LAST_SOUND, offset: 0, length: 1 }, Some(0));
        self.remembered.clear();
    }

    /// Whether what the person started is still going.
    pub fn is_playing(&self) -> bool {
        self.was_asked && (self.main.audio.music_plays() || self.main.stat(SFX_STAT).is_some())
    }

    pub fn pattern(&self) -> Option<u8> {
        self.main.stat(PATTERN_STAT)
    }

    /// The note of `sfx` that is sounding.
    pub fn playhead(&self, sfx: u8) -> Option<i32> {
        let channel = (0..CHANNELS).find(|channel| self.main.stat(SFX_STAT + channel) == Some(sfx))?;
        self.main.stat(NOTE_STAT + channel).map(i32::from)
    }

    /// Makes a sixtieth of a second.
    pub fn step(&mut self, rom: &Rom) {
        let samples_by = |step: u64| step * u64::from(SAMPLE_RATE) / u64::from(TICKS_PER_SECOND);
        let mut aside = vec![0; (samples_by(self.steps + 1) - samples_by(self.steps)) as usize];
        self.samples.resize(aside.len(), 0);
        self.steps += 1;
        self.main.load(rom);
        self.main.audio.render_without(self.muted, &self.main.ram, &mut self.samples);
        self.aside.audio.render(&self.aside.ram, &mut aside);
        self.samples.iter_mut().zip(aside).for_each(|(sample, aside)| *sample = sample.saturating_add(aside));
        let fullness = |samples: &[i16]| samples.iter().map(|sample| u32::from(sample.unsigned_abs())).sum::<u32>();
        if fullness(&self.samples) > fullness(&self.remembered) {
            self.remembered.clone_from(&self.samples);
        }
    }

    pub fn samples(&self) -> &[i16] {
        &self.samples
    }

    pub fn draw_wave(&self, ui: &mut Ui, area: Area) {
        /// One channel at full volume comes to about this.
        const LOUD: i32 = 12_500;
        ui.canvas.fill(area, BLACK);
        let middle = (area.top + area.bottom) / 2;
        ui.canvas.fill(area.row(middle), NAVY);
        let (samples, colour) =
            if peak(&self.samples) > 0 { (&self.samples, GREEN) } else { (&self.remembered, LILAC) };
        // Starting where the wave rises through 0 keeps a steady note still.
        let start =
            samples.windows(2).take(samples.len() / 3).position(|pair| pair[0] < 0 && pair[1] >= 0).unwrap_or(0);
        let loudest = LOUD.max(peak(samples).into());
        let height = |x: i32| {
            let sample =
                samples.get(start + (x - area.left) as usize * samples.len() * 2 / 3 / area.width() as usize)?;
            Some(middle - i32::from(*sample) * (area.height() / 2 - 1) / loudest)
        };
        let heights: Vec<i32> = area.columns().map_while(height).collect();
        for (x, pair) in area.columns().zip(heights.windows(2)) {
            ui.canvas.fill(Area::between(Point::new(x, pair[0]), Point::new(x, pair[1])).within(area), colour);
        }
    }
}

fn peak(samples: &[i16]) -> u16 {
    samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap_or(0)
}
