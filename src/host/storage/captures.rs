//! Screenshots, GIFs and sound recordings, which the person or the cart asks for, in the data folder.

use std::io::{self, Cursor};
use std::path::PathBuf;

use crate::console::Event;
use crate::host::storage::files;
use crate::host::storage::saves::{Area, DataFolder};
use crate::machine::audio::SAMPLE_RATE;
use crate::machine::video::Picture;
use crate::player::film::Film;
use crate::player::pictures;

/// PICO-8's defaults.
const SCREENSHOT_SCALE: u8 = 3;
pub const GIF_SCALE: u8 = 2;
const GIF_SECONDS: usize = 8;
const MAX_SCALE: u8 = 8;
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

pub struct Captures {
    folder: DataFolder,
    /// `%d` in it stands for the first free number.
    name: String,
    film: Film,
    sound: Option<Vec<i16>>,
    /// Steps until the cart may next take a screenshot, and a GIF.
    rests: [u32; 2],
}

impl Captures {
    pub fn new(folder: DataFolder, game: &str) -> Self {
        Self { folder, name: format!("{game}_%d"), film: Film::new(GIF_SECONDS), sound: None, rests: [0; 2] }
    }

    pub fn add_step(&mut self, picture: &Picture, samples: &[i16]) {
        self.film.add(picture);
        self.rests = self.rests.map(|rest| rest.saturating_sub(1));
        if let Some(sound) = self.sound.as_mut().filter(|sound| sound.len() < MAX_SECONDS * SAMPLE_RATE as usize) {
            sound.extend(samples);
        }
    }

    /// Does what a cart asks, within its quota. Gives news of any file, or of why there is none.
    pub fn for_cart(&mut self, event: &Event, picture: &Picture) -> Option<io::Result<PathBuf>> {
        let (rest, length) = match event {
            Event::Screenshot { .. } => (&mut self.rests[0], 1),
            Event::SaveVideo { .. } => (&mut self.rests[1], REST),
            _ => return self.obey(event, picture, true),
        };
        if *rest > 0 {
            return None;
        }
        *rest = length;
        self.obey(event, picture, true)
    }

    /// The same for the person at the keys, who has no quota.
    pub fn for_person(&mut self, event: &Event, picture: &Picture) -> Option<io::Result<PathBuf>> {
        self.obey(event, picture, false)
    }

    fn obey(&mut self, event: &Event, picture: &Picture, has_quota: bool) -> Option<io::Result<PathBuf>> {
        let scale = |asked: &Option<u8>, usual| usize::from(asked.unwrap_or(usual).min(MAX_SCALE));
        let (extension, bytes) = match event {
            Event::Screenshot { scale: asked } => {
                (".png", Ok(pictures::png(picture, 128, scale(asked, SCREENSHOT_SCALE))))
            }
            Event::SaveVideo { scale: asked } => {
                let gif = self.film.to_gif(scale(asked, GIF_SCALE));
                self.film.keep(GIF_SECONDS);
                (".gif", gif.map_err(io::Error::other))
            }
            Event::SaveAudio => (".wav", wav(&self.sound.take()?).map_err(io::Error::other)),
            _ => {
                self.prepare(event);
                return None;
            }
        };
        Some(bytes.and_then(|bytes| self.save(extension, &bytes, has_quota)))
    }

    fn prepare(&mut self, event: &Event) {
        match event {
            Event::StartVideo => self.film = Film::new(MAX_SECONDS),
            Event::StartAudio => self.sound = Some(Vec::new()),
            Event::SetFileName(name) => self.name.clone_from(name),
            _ => {}
        }
    }

    fn save(&mut self, extension: &str, bytes: &[u8], has_quota: bool) -> io::Result<PathBuf> {
        let name = self.name.trim_end_matches(extension);
        // Unlike PICO-8, never over an older capture: it may be another game's.
        let numbered = |number: usize| match number {
            _ if name.contains("%d") => name.replace("%d", &number.to_string()),
            0 => name.to_owned(),
            _ => format!("{name}_{number}"),
        };
        let paths = (0..).map(|number| self.folder.path(Area::Captures, numbered(number).as_bytes(), extension));
        let path = paths.into_iter().find(|path| !path.exists()).unwrap_or_default();
        if has_quota {
            self.folder.reserve(Area::Captures, &path, |_| bytes.len() as u64)?;
        }
        std::fs::create_dir_all(files::folder_of(&path))?;
        files::write_atomically(&path, bytes).and(Ok(path))
    }
}

/// A line for the terminal about what became of a capture.
pub fn news(outcome: &io::Result<PathBuf>) -> String {
    match outcome {
        Ok(path) => format!("saved {}", path.display()),
        Err(cause) => format!("cannot save the capture: {cause}"),
    }
}

pub fn wav(samples: &[i16]) -> hound::Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, WAV_FORMAT)?;
    samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}
