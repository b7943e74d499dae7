//! Makes the screenshots, GIFs and sound recordings that the person or the cart asks for.

use std::io::Cursor;

use super::film::Film;
use super::pictures;
use crate::console::Event;
use crate::machine::audio::SAMPLE_RATE;
use crate::machine::video::Picture;

const GIF_SECONDS: usize = 8;
/// The longest GIF or sound from a marked start.
pub const MAX_SECONDS: usize = 120;
/// The steps that a cart must let pass between two GIFs, which are slow to make.
const REST: u32 = 60;

pub const WAV_FORMAT: hound::WavSpec = hound::WavSpec {
    channels: 1,
    sample_rate: SAMPLE_RATE,
    bits_per_sample: 16,
    sample_format: hound::SampleFormat::Int,
};

/// How many times 128 pixels a capture is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scales {
    pub screenshot: u8,
    pub gif: u8,
}

impl Scales {
    pub const MOST: u8 = 8;
}

impl Default for Scales {
    /// PICO-8's.
    fn default() -> Self {
        Self { screenshot: 3, gif: 2 }
    }
}

/// The scales for one run, which come before those of the settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct AskedScales {
    pub screenshot: Option<u8>,
    pub gif: Option<u8>,
}

impl AskedScales {
    pub fn or(self, usual: Scales) -> Scales {
        Scales { screenshot: self.screenshot.unwrap_or(usual.screenshot), gif: self.gif.unwrap_or(usual.gif) }
    }
}

/// A file that is ready to be kept.
#[derive(Debug)]
pub struct Capture {
    /// Without its extension. It may be a cart's choice, and `%d` in it stands for the first free number.
    pub name: String,
    /// With its dot.
    pub extension: &'static str,
    pub bytes: Vec<u8>,
    /// A cart asked for it, so it should count towards a quota.
    pub is_carts_own: bool,
}

pub struct Camera {
    name: String,
    film: Film,
    /// Whether the film has a picture for each flip, and not for each thirtieth of a second.
    films_flips: bool,
    /// What the last step flipped. It joins the film after that step's commands, which all came before the flip.
    flipped: Option<Box<Picture>>,
    sound: Option<Vec<i16>>,
    /// Steps until the cart may next take a screenshot, and a GIF.
    rests: [u32; 2],
}

impl Camera {
    pub fn new(game: &str) -> Self {
        Self {
            name: format!("{game}_%d"),
            film: Film::new(GIF_SECONDS),
            films_flips: false,
            flipped: None,
            sound: None,
            rests: [0; 2],
        }
    }

    pub fn add_step(&mut self, picture: &Picture, has_flipped: bool, samples: &[i16]) {
        let before = std::mem::replace(&mut self.flipped, has_flipped.then(|| Box::new(*picture)));
        match before {
            _ if !self.films_flips => self.film.add(picture),
            Some(flipped) => self.film.add_frame(&flipped),
            None => {}
        }
        self.rests = self.rests.map(|rest| rest.saturating_sub(1));
        if let Some(sound) = self.sound.as_mut().filter(|sound| sound.len() < MAX_SECONDS * SAMPLE_RATE as usize) {
            sound.extend(samples);
        }
    }

    /// Does what a cart asks, unless it asks too often.
    pub fn for_cart(&mut self, event: &Event, picture: &Picture, scales: Scales) -> Option<Capture> {
        let rest = match event {
            Event::Screenshot { .. } | Event::Label => Some((&mut self.rests[0], 1)),
            Event::SaveVideo { .. } => Some((&mut self.rests[1], REST)),
            _ => None,
        };
        match rest {
            Some((1.., _)) => return None,
            Some((rest, length)) => *rest = length,
            None => {}
        }
        self.for_person(event, picture, scales).map(|capture| Capture { is_carts_own: true, ..capture })
    }

    pub fn for_person(&mut self, event: &Event, picture: &Picture, scales: Scales) -> Option<Capture> {
        let scale = |asked: &Option<u8>, usual| usize::from(asked.unwrap_or(usual).min(Scales::MOST));
        let (extension, bytes) = match event {
            Event::Screenshot { scale: asked } => {
                (".png", pictures::png(picture, 128, scale(asked, scales.screenshot)))
            }
            Event::SaveVideo { scale: asked } => {
                let gif = self.film.to_gif(scale(asked, scales.gif)).expect("memory takes any GIF");
                self.film.keep(GIF_SECONDS);
                self.films_flips = false;
                (".gif", gif)
            }
            Event::Label => (".png", pictures::png(picture, 128, 1)),
            Event::SaveAudio => (".wav", wav(&self.sound.take()?).expect("memory takes any sound")),
            _ => {
                self.prepare(event);
                return None;
            }
        };
        Some(Capture { name: self.name.trim_end_matches(extension).to_owned(), extension, bytes, is_carts_own: false })
    }

    fn prepare(&mut self, event: &Event) {
        match event {
            Event::StartVideo | Event::StartVideoOfFlips => {
                self.film = Film::new(MAX_SECONDS);
                self.films_flips = *event == Event::StartVideoOfFlips;
            }
            Event::StartAudio => self.sound = Some(Vec::new()),
            Event::SetFileName(name) => self.name.clone_from(name),
            _ => {}
        }
    }
}

pub fn wav(samples: &[i16]) -> hound::Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, WAV_FORMAT)?;
    samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}
