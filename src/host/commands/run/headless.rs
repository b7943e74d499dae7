//! Runs a cart with no window or device, as fast as it goes.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indicatif::{ProgressBar, ProgressStyle};

use crate::console::{Console, Event, Input, State};
use crate::host::interruption;
use crate::host::launch::Launch;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::captures;
use crate::host::storage::guard::Content;
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::output::Draft;
use crate::host::storage::saves::Area;
use crate::machine::video::Picture;
use crate::player::camera::{self, AskedScales, Camera, Scales, WAV_FORMAT};
use crate::player::film::Film;
use crate::player::frame_hash::FrameHasher;
use crate::player::overlay;
use crate::player::pictures;
use crate::spec::p8scii;
use crate::studio::profile::Profile;

/// The frames of a headless run that does not say how many.
const DEFAULT_FRAMES: u64 = 1800;

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Headless")]
pub struct Args {
    /// Run with no window or sound device, as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Stop after N flips, or 2N+600 sixtieths of a second [default when headless: 1800, or a recording's length]
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Write the CRC-32 of each frame's RGB bytes, one to a line
    #[arg(long, value_name = "FILE", requires = "headless")]
    hashes: Option<PathBuf>,
    /// Write the last picture as a PNG
    #[arg(long, value_name = "FILE", requires = "headless")]
    screenshot: Option<PathBuf>,
    /// Write all the sound as a WAV file
    #[arg(long, value_name = "FILE", requires = "headless")]
    wav: Option<PathBuf>,
    /// Write the run, or its last two minutes, as an animated GIF
    #[arg(long, value_name = "FILE", requires = "headless")]
    gif: Option<PathBuf>,
    /// Write where the cycles went as folded stacks, or to a .svg file as a flame graph, and print the dearest parts
    #[arg(long, value_name = "FILE", requires = "headless")]
    profile: Option<PathBuf>,
    /// After the run, evaluate this among the game's variables and print the result. It may be given several times
    #[arg(long, value_name = "CODE", requires = "headless", allow_hyphen_values = true)]
    eval: Vec<String>,
    /// Started by PICO-8's -x, whose users expect a cart to run to its end and to write files
    #[arg(long, hide = true)]
    as_tool: bool,
}

impl Args {
    /// The files to write, each with its flag.
    pub fn outputs(&self) -> impl Iterator<Item = (&'static str, &Path, Content)> {
        let outputs = [
            ("--hashes", &self.hashes, Content::Other),
            ("--screenshot", &self.screenshot, Content::Screenshot),
            ("--profile", &self.profile, Content::Other),
            ("--wav", &self.wav, Content::Other),
            ("--gif", &self.gif, Content::Other),
        ];
        outputs.into_iter().filter_map(|(flag, path, content)| Some((flag, path.as_deref()?, content)))
    }
}

pub fn run(origin: Origin, launch: &Launch, args: &Args) -> Result {
    let library = Rc::new(Library::new(origin));
    let mut quit = interruption::is_asked();
    let mut game = launch.start(&library, None)?;
    game.set_tracing(launch.shows_hitboxes);
    let mut camera = launch.data_dir.is_some().then(|| Camera::new(&library.name()));
    let scales = launch.scales.or(Scales::default());
    let mut data = launch.data_folder();
    let replay_end = launch.script.as_ref().and_then(|script| script.end).filter(|_| args.frames.is_none());
    let frames = args.frames.or(replay_end).unwrap_or(DEFAULT_FRAMES);
    let ticks = frames.saturating_mul(2).saturating_add(600);
    // From a state, both count on from where that is, but a recording's end stays where it is.
    let (first_flip, first_tick) = (game.console().flips(), game.steps());
    let (last_flip, last_tick) = (
        replay_end.map_or(first_flip.saturating_add(frames), |_| u64::MAX),
        replay_end.unwrap_or(first_tick.saturating_add(ticks)),
    );
    let mut outputs = Outputs::create(args)?;
    let state = launch.save_state.as_deref().map(|path| Draft::new(path).map_err(cannot("write", path))).transpose()?;
    let profile =
        args.profile.as_deref().map(|path| Draft::new(path).map(|it| (path, it)).map_err(cannot("write", path)));
    let mut profile = profile.transpose()?.map(|file| (file, Profile::default()));
    if profile.is_some() {
        game.console_mut().start_counting();
    }
    let mut printed = BufWriter::new(io::stdout().lock());
    let progress = Progress::new(frames);
    while game.console().flips() < last_flip && game.steps() < last_tick && !quit {
        let step = game.step(&Input::default());
        game.discard_recording();
        let console = game.console();
        let overlaid = launch.shows_hitboxes.then(|| Box::new(overlay::draw(console)));
        outputs.add_step(overlaid.as_deref().unwrap_or(console.picture()), &step.samples)?;
        camera.iter_mut().for_each(|camera| camera.add_step(console.picture(), step.flipped, &step.samples));
        for event in step.events {
            match event {
                // Whoever closes the pipe has heard enough, and the files are still wanted.
                Event::Printed(line) => drop(writeln!(printed, "{}", report::harmless(&line))),
                Event::Notice(text) => progress.0.suspend(|| report::notice(&text)),
                Event::DataLost(text) => progress.0.suspend(|| report::loss(&text)),
                Event::Quit => quit = true,
                Event::Screenshot { .. } | Event::SaveVideo { .. } | Event::SaveAudio | Event::Label
                    if camera.is_none() =>
                {
                    launch.dropped.borrow_mut().insert(Area::Captures);
                }
                _ => {
                    let capture = camera.as_mut().and_then(|camera| camera.for_cart(&event, console.picture(), scales));
                    let kept = capture.map(|capture| captures::keep(&mut data, &capture));
                    kept.inspect(|outcome| progress.0.suspend(|| captures::tell(outcome)));
                }
            }
        }
        if !printed.buffer().is_empty() {
            let _ = progress.0.suspend(|| printed.flush());
        }
        if step.flipped {
            profile.iter_mut().for_each(|(_, profile)| profile.add_frame(console));
            outputs.add_frame(console.picture())?;
        }
        progress.show(if replay_end.is_some() { game.steps() } else { console.flips().saturating_sub(first_flip) });
        // A recording may go on to reset a cart that has ended, or to load a state into one that has failed.
        quit |= *console.state() != State::Running && !(replay_end.is_some() && game.may_recover());
        quit |= interruption::is_asked();
    }
    progress.0.finish_and_clear();
    // Other scripts have asked for just this, and may take anything on standard error for a fault.
    if args.as_tool || io::stderr().is_terminal() {
        if !quit && args.frames.or(replay_end).is_none() {
            report::notice(&format!(
                "stopped after {} while the cart was running; --frames N runs longer",
                report::count(game.console().flips() as usize, "frame")
            ));
        }
        launch.dropped.borrow().iter().for_each(|&area| tell_of_dropped(area, launch, args));
    }
    if let Some((path, draft)) = launch.save_state.as_deref().zip(state) {
        draft.holding(&game.console().save_state()).and_then(Draft::commit).map_err(cannot("write", path))?;
    }
    outputs.finish(&overlay::draw(game.console()), launch.scales)?;
    if let Some(((path, draft), mut profile)) = profile {
        profile.finish(game.console_mut());
        let is_picture = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
        let text = if is_picture { profile.flame_graph() } else { profile.folded() };
        draft.holding(text.as_bytes()).and_then(Draft::commit).map_err(cannot("write", path))?;
        report::notice(profile.summary().trim_end());
    }
    let evaluated = args.eval.iter().try_for_each(|code| evaluate(game.console_mut(), code));
    match game.console().state() {
        State::Failed(diagnostic) => {
            evaluated.err().inspect(|error| report::error(error));
            Err(diagnostic.clone())
        }
        _ => evaluated,
    }
}

fn evaluate(console: &mut Console, code: &str) -> Result {
    let lines = console.evaluate(&p8scii::from_unicode(code.as_bytes()));
    let lines = lines.map_err(|cause| report::failure(format!("cannot evaluate `{code}`: {cause}")))?;
    lines.iter().for_each(|line| report::print(&format!("{line}\n")));
    Ok(())
}

fn tell_of_dropped(area: Area, launch: &Launch, args: &Args) {
    let what = match area {
        Area::CartData => "the numbers of cartdata",
        Area::StoredCarts => "what cstore wrote",
        Area::Logs => "what printh wrote to files",
        _ => "the cart's captures",
    };
    let flag = if args.as_tool { "-home" } else { "--data-dir" };
    let remedy = match launch.has_own_saves() && area != Area::Captures {
        true => "a recording leaves the data folder alone".to_owned(),
        false => format!("with `{flag} FOLDER` that goes to FOLDER/{}", area.folder_name()),
    };
    report::notice(&format!("dropped {what}; {remedy}"));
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

/// The files that a run writes. Each is tried first, so that a bad path costs no run, and changes only at the end.
struct Outputs<'a> {
    hashes: Option<(&'a Path, BufWriter<Draft>, FrameHasher)>,
    screenshot: Option<(&'a Path, Draft)>,
    /// The writer has a second handle on the draft, as it never gives its own back.
    wav: Option<(&'a Path, hound::WavWriter<BufWriter<File>>, Draft)>,
    gif: Option<((&'a Path, Draft), Film)>,
}

impl<'a> Outputs<'a> {
    fn create(args: &'a Args) -> Result<Self> {
        let draft = |path: &'a Option<PathBuf>| {
            path.as_deref().map(|path| Draft::new(path).map(|it| (path, it)).map_err(cannot("write", path))).transpose()
        };
        let start_wav = |(path, draft): (&'a Path, Draft)| -> Result<_> {
            let file = BufWriter::with_capacity(64 << 10, draft.handle().map_err(cannot("write", path))?);
            Ok((path, hound::WavWriter::new(file, WAV_FORMAT).map_err(cannot("write", path))?, draft))
        };
        Ok(Self {
            hashes: draft(&args.hashes)?.map(|(path, draft)| (path, BufWriter::new(draft), FrameHasher::default())),
            screenshot: draft(&args.screenshot)?,
            wav: draft(&args.wav)?.map(start_wav).transpose()?,
            gif: draft(&args.gif)?.map(|file| (file, Film::new(camera::MAX_SECONDS))),
        })
    }

    fn add_step(&mut self, picture: &Picture, samples: &[i16]) -> Result {
        self.gif.iter_mut().for_each(|(_, film)| film.add(picture));
        let Some((path, wav, _)) = &mut self.wav else { return Ok(()) };
        let mut block = wav.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|&sample| block.write_sample(sample));
        block.flush().map_err(cannot("write", path))
    }

    fn add_frame(&mut self, picture: &Picture) -> Result {
        let Some((path, file, hasher)) = &mut self.hashes else { return Ok(()) };
        writeln!(file, "{:08x}", hasher.hash(picture)).map_err(cannot("write", path))
    }

    fn finish(self, picture: &Picture, scales: AskedScales) -> Result {
        if let Some((path, file, _)) = self.hashes {
            file.into_inner().map_err(io::Error::from).and_then(Draft::commit).map_err(cannot("write", path))?;
        }
        if let Some((path, wav, draft)) = self.wav {
            wav.finalize().map_err(cannot("write", path))?;
            draft.commit().map_err(cannot("write", path))?;
        }
        if let Some((path, draft)) = self.screenshot {
            draft
                .holding(&pictures::png(picture, 128, scales.screenshot.unwrap_or(1).into()))
                .and_then(Draft::commit)
                .map_err(cannot("write", path))?;
        }
        if let Some(((path, draft), film)) = self.gif {
            let gif = film.to_gif(scales.or(Scales::default()).gif.into()).map_err(cannot("write", path))?;
            draft.holding(&gif).and_then(Draft::commit).map_err(cannot("write", path))?;
        }
        Ok(())
    }
}
