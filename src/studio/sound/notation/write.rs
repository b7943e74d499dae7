//! From memory to text.

use super::{FLAGS, USUAL_SPEED, VERSION};
use crate::cart::Cart;
use crate::machine::audio::score::{self, CHANNELS, FILTERS, LAST_SOUND, LOOP_END, LOOP_START, Note, SPEED, Sfx};
use crate::spec::memory::{MUSIC, Rom};
use crate::studio::sound::{self, EFFECTS, Field, HIGH_BIT, OFF, USUAL_VOLUME};

const HEADING: &str = "\
-- Notes go from c0 to d#5, and . is a rest. An instrument or a volume (v1 to v7) holds until the next.
-- Instruments: triangle tilted saw square pulse organ noise phaser inst0..inst7
-- Effects, as in c2:slide: slide vibrato drop fadein fadeout arp slowarp
-- A pattern: music NUMBER, an sfx or - for each of four channels, then any of start back stop
";

/// All that differs from a blank cart.
pub fn write(rom: &Rom) -> String {
    let blank = Cart::default().rom;
    let mut text = format!("version {VERSION}\n{HEADING}\nclear -- what is not named below is blank\n");
    for sfx in (0..=LAST_SOUND).filter(|&sfx| rom[score::sfx_addresses(sfx)] != blank[score::sfx_addresses(sfx)]) {
        text += &format!("\n{}\n", heading(rom, sfx));
        text.extend(body(rom, sfx).iter().map(|line| format!("  {line}\n")));
    }
    let [patterns, blanks] = [rom, &blank].map(|rom| rom[MUSIC..].as_chunks::<CHANNELS>().0);
    let used = (0..=usize::from(LAST_SOUND)).filter(|&number| patterns[number] != blanks[number]);
    let music: String = used.map(|number| pattern(number, patterns[number])).collect();
    if music.is_empty() { text } else { text + "\n" + &music }
}

fn heading(rom: &Rom, number: u8) -> String {
    let (sfx, bytes) = (Sfx::read(rom, number), &rom[score::sfx_addresses(number)]);
    let is_wave = sfx.waveform().is_some();
    let mut words = vec![format!("{} {number}", if is_wave { "wave" } else { "sfx" })];
    let speed = bytes[SPEED] - u8::from(is_wave && sfx.is_bass());
    words.extend((!is_wave || speed != USUAL_SPEED).then(|| format!("speed={speed}")));
    words.extend(match (bytes[LOOP_START] & !HIGH_BIT, bytes[LOOP_END]) {
        (0, 0) => None,
        (length, 0) => Some(format!("length={length}")),
        (start, end) => Some(format!("loop={start}-{end}")),
    });
    let filters = sfx.filters();
    // The byte has room for a fourth level, which sounds as the first.
    let levels = [("detune", filters.detune), ("reverb", filters.reverb), ("dampen", bytes[FILTERS] / 72)];
    words.extend(levels.iter().filter(|(_, level)| *level > 0).map(|(name, level)| format!("{name}={level}")));
    let is_tracked = bytes[FILTERS] & 1 != 0;
    let switches =
        [("noiz", filters.noiz), ("buzz", filters.buzz), ("bass", is_wave && sfx.is_bass()), ("tracker", is_tracked)];
    words.extend(switches.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| (*name).to_owned()));
    words.join(" ")
}

fn body(rom: &Rom, sfx: u8) -> Vec<String> {
    if let Some(wave) = Sfx::read(rom, sfx).waveform() {
        let line = |samples: &[u8]| samples.iter().map(|&it| format!("{:4}", it as i8)).collect::<Vec<_>>().join(" ");
        return wave.chunks(16).map(line).collect();
    }
    let mut notes: Vec<Note> = sound::notes(rom, sfx).collect();
    while notes.pop_if(|note| *note == Note::default()).is_some() {}
    let (mut instrument, mut volume) = (None, None);
    let mut spell = |&note: &Note| {
        if note == Note::default() {
            return ".".to_owned();
        }
        let [pitch, own_instrument, own_volume, effect] = Field::ALL.map(|field| field.of(note));
        let mut text = String::new();
        if instrument.replace(own_instrument) != Some(own_instrument) {
            text += &format!("{} ", sound::instrument_name(own_instrument));
        }
        if own_volume > 0 && volume.replace(own_volume).unwrap_or(USUAL_VOLUME) != own_volume {
            text += &format!("v{own_volume} ");
        }
        let effect = if effect == 0 { String::new() } else { format!(":{}", EFFECTS[usize::from(effect)]) };
        let name = sound::pitch_name(pitch) + &effect;
        text + &if own_volume == 0 { format!("({name})") } else { name }
    };
    notes.chunks(8).map(|bar| bar.iter().map(&mut spell).collect::<Vec<_>>().join(" ")).collect()
}

fn pattern(number: usize, bytes: [u8; CHANNELS]) -> String {
    let part = |channel: usize| match bytes[channel] & !HIGH_BIT {
        sfx @ ..OFF => sfx.to_string(),
        off if off == sound::unused_channel(channel) => "-".to_owned(),
        off => format!("({})", off - OFF),
    };
    let parts: String = (0..CHANNELS).map(|channel| format!(" {:>4}", part(channel))).collect();
    let flags = FLAGS.iter().zip(bytes).filter(|(_, byte)| byte & HIGH_BIT != 0).map(|(flag, _)| format!("  {flag}"));
    format!("music {number:<2}{parts}{}\n", flags.collect::<String>())
}
