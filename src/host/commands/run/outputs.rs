//! The files that a headless run writes. Each is tried first, so that a bad path costs no run, and changes only at the
//! end.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::headless::Args;
use crate::console::Console;
use crate::host::launch::Launch;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::output::Draft;
use crate::player::camera::{self, Scales, WAV_FORMAT};
use crate::player::film::Film;
use crate::player::frame_hash::FrameHasher;
use crate::player::{overlay, pictures};
use crate::session::Session;
use crate::studio::profile::{Frames, Profile};

pub struct Outputs<'a> {
    launch: &'a Launch,
    state: Option<Output<'a>>,
    hashes: Option<(&'a Path, BufWriter<Draft>, FrameHasher)>,
    screenshot: Option<Output<'a>>,
    /// The writer has a second handle on the draft, as it never gives its own back.
    wav: Option<(Output<'a>, hound::WavWriter<BufWriter<File>>)>,
    gif: Option<(Output<'a>, Film)>,
    profile: Option<(Output<'a>, Profile)>,
    profile_frames: Option<Frames>,
}

/// A file that has been asked for.
pub struct Output<'a> {
    path: &'a Path,
    draft: Draft,
}

impl<'a> Output<'a> {
    pub fn at(path: &'a Option<PathBuf>) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        Ok(Some(Self { path, draft: Draft::new(path).map_err(cannot("write", path))? }))
    }

    pub fn finish(self, bytes: &[u8]) -> Result {
        self.draft.holding(bytes).and_then(Draft::commit).map_err(cannot("write", self.path))
    }
}

impl<'a> Outputs<'a> {
    /// Also has the console note what the outputs need.
    pub fn create(args: &'a Args, launch: &'a Launch, console: &mut Console) -> Result<Self> {
        let start_wav = |output: Output<'a>| -> Result<_> {
            let file = BufWriter::with_capacity(64 << 10, output.draft.handle().map_err(cannot("write", output.path))?);
            let writer = hound::WavWriter::new(file, WAV_FORMAT).map_err(cannot("write", output.path))?;
            Ok((output, writer))
        };
        console.set_tracing(launch.shows_hitboxes);
        if args.profile.is_some() && args.profile_frames.is_none() {
            console.start_counting();
        }
        Ok(Self {
            launch,
            hashes: Output::at(&args.hashes)?.map(|it| (it.path, BufWriter::new(it.draft), FrameHasher::default())),
            screenshot: Output::at(&args.screenshot)?,
            wav: Output::at(&args.wav)?.map(start_wav).transpose()?,
            gif: Output::at(&args.gif)?.map(|output| (output, Film::new(camera::MAX_SECONDS))),
            state: Output::at(&launch.save_state)?,
            profile: Output::at(&args.profile)?.map(|output| (output, Profile::default())),
            profile_frames: args.profile_frames,
        })
    }

    pub fn add_step(&mut self, console: &Console, has_flipped: bool) -> Result {
        if let Some((_, film)) = &mut self.gif {
            film.add(&if self.launch.shows_hitboxes { overlay::draw(console) } else { *console.picture() });
        }
        if let Some((output, wav)) = &mut self.wav {
            let mut block = wav.get_i16_writer(console.samples().len() as u32);
            for &sample in console.samples() {
                block.write_sample(sample);
            }
            block.flush().map_err(cannot("write", output.path))?;
        }
        if let Some((_, profile)) = self.profile.as_mut().filter(|_| has_flipped) {
            profile.add_frame(console);
        }
        if let Some((path, file, hasher)) = self.hashes.as_mut().filter(|_| has_flipped) {
            writeln!(file, "{:08x}", hasher.hash(console.picture())).map_err(cannot("write", path))?;
        }
        Ok(())
    }

    pub fn finish(self, session: &mut Session) -> Result {
        let (scales, console) = (self.launch.scales, session.console());
        if let Some(output) = self.state {
            output.finish(&console.save_state())?;
        }
        if let Some((path, file, _)) = self.hashes {
            file.into_inner().map_err(io::Error::from).and_then(Draft::commit).map_err(cannot("write", path))?;
        }
        if let Some((output, wav)) = self.wav {
            wav.finalize().map_err(cannot("write", output.path))?;
            output.finish(&[])?;
        }
        if let Some(output) = self.screenshot {
            output.finish(&pictures::png(&overlay::draw(console), 128, scales.screenshot.unwrap_or(1).into()))?;
        }
        if let Some((output, film)) = self.gif {
            let gif = film.to_gif(scales.or(Scales::default()).gif.into()).map_err(cannot("write", output.path))?;
            output.finish(&gif)?;
        }
        if let Some((output, mut profile)) = self.profile {
            match self.profile_frames {
                Some(frames) => profile = profile.narrowed(frames, session)?,
                None => profile.finish(session.console_mut()),
            }
            let is_picture = output.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
            output.finish(if is_picture { profile.flame_graph() } else { profile.folded() }.as_bytes())?;
            report::notice(profile.summary().trim_end());
        }
        Ok(())
    }
}
