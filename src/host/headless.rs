//! Runs a cart with no window or device, as fast as it goes.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::report::{self, Result, cannot};
use crate::console::{Console, Event, State};
use crate::machine::audio::SAMPLE_RATE;
use crate::machine::video::Picture;
use crate::spec::palette::RGB;
use crate::tools::replay::Replay;

/// The frames of a headless run that does not say how many.
const DEFAULT_FRAMES: u64 = 1800;

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Headless")]
pub struct Args {
    /// Run with no window or sound device, as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Stop after N flips, or 2N+600 sixtieths of a second [default when headless: 1800]
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Write the CRC-32 of each frame's RGB bytes, one to a line
    #[arg(long, value_name = "FILE", requires = "headless")]
    hashes: Option<PathBuf>,
    /// Write the last picture as a 128x128 PNG
    #[arg(long, value_name = "FILE", requires = "headless")]
    screenshot: Option<PathBuf>,
    /// Write all the sound as a WAV file
    #[arg(long, value_name = "FILE", requires = "headless")]
    wav: Option<PathBuf>,
}

pub fn run(console: &mut Console, replay: &Replay, args: &Args) -> Result {
    let frames = args.frames.unwrap_or(DEFAULT_FRAMES);
    let mut outputs = Outputs::create(args)?;
    let mut printed = BufWriter::new(io::stdout().lock());
    let progress = Progress::new(frames);
    let mut quit = false;
    while console.flips() < frames && console.ticks() < frames.saturating_mul(2).saturating_add(600) && !quit {
        let step = console.step(&replay.input(console.flips() + 1));
        let flipped = step.flipped;
        outputs.add_sound(step.samples)?;
        for event in step.events {
            match event {
                // Whoever closes the pipe has heard enough, and the files are still wanted.
                Event::Printed(line) => drop(writeln!(printed, "{}", report::harmless(&line))),
                Event::Notice(text) => progress.0.suspend(|| report::notice(&text)),
                Event::Quit => quit = true,
                _ => {}
            }
        }
        if !printed.buffer().is_empty() {
            let _ = progress.0.suspend(|| printed.flush());
        }
        if flipped {
            outputs.add_frame(console.picture())?;
            progress.show(console.flips());
        }
        quit |= *console.state() != State::Running;
    }
    progress.0.finish_and_clear();
    outputs.finish(console.picture())?;
    match console.state() {
        State::Failed(diagnostic) => Err(diagnostic.clone()),
        _ => Ok(()),
    }
}

/// A bar on standard error, if that is a terminal and the run turns out to be long.
struct Progress(ProgressBar);

impl Progress {
    fn new(frames: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} frames, {eta} left");
        Self(ProgressBar::new(frames).with_style(style.expect("the template is valid")))
    }

    fn show(&self, frames: u64) {
        if frames.is_multiple_of(16) && self.0.elapsed().as_secs() > 0 {
            self.0.set_position(frames);
        }
    }
}

/// The files that a run writes. Each is created first, so that a bad path costs no run.
struct Outputs<'a> {
    hashes: Option<(&'a Path, BufWriter<File>)>,
    screenshot: Option<(&'a Path, BufWriter<File>)>,
    wav: Option<(&'a Path, hound::WavWriter<BufWriter<File>>)>,
}

impl<'a> Outputs<'a> {
    fn create(args: &'a Args) -> Result<Self> {
        let create = |path: &'a Option<PathBuf>| -> Result<_> {
            let Some(path) = path.as_deref() else { return Ok(None) };
            Ok(Some((path, BufWriter::new(File::create(path).map_err(cannot("write", path))?))))
        };
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let wav = match create(&args.wav)? {
            Some((path, file)) => Some((path, hound::WavWriter::new(file, format).map_err(cannot("write", path))?)),
            None => None,
        };
        Ok(Self { hashes: create(&args.hashes)?, screenshot: create(&args.screenshot)?, wav })
    }

    fn add_sound(&mut self, samples: &[i16]) -> Result {
        let Some((path, wav)) = &mut self.wav else { return Ok(()) };
        samples.iter().try_for_each(|&sample| wav.write_sample(sample)).map_err(cannot("write", path))
    }

    fn add_frame(&mut self, picture: &Picture) -> Result {
        let Some((path, file)) = &mut self.hashes else { return Ok(()) };
        writeln!(file, "{:08x}", crc32fast::hash(rgb(picture).as_flattened())).map_err(cannot("write", path))
    }

    fn finish(self, picture: &Picture) -> Result {
        if let Some((path, mut file)) = self.hashes {
            file.flush().map_err(cannot("write", path))?;
        }
        if let Some((path, wav)) = self.wav {
            wav.finalize().map_err(cannot("write", path))?;
        }
        if let Some((path, mut file)) = self.screenshot {
            let (pixels, colours) = (rgb(picture), image::ColorType::Rgb8);
            image::write_buffer_with_format(
                &mut file,
                pixels.as_flattened(),
                128,
                128,
                colours,
                image::ImageFormat::Png,
            )
            .map_err(cannot("write", path))?;
            file.flush().map_err(cannot("write", path))?;
        }
        Ok(())
    }
}

fn rgb(picture: &Picture) -> Vec<[u8; 3]> {
    picture.iter().map(|&colour| RGB[usize::from(colour) % RGB.len()]).collect()
}
