//! Runs a cart with no window or device, as fast as it goes.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::evaluation;
use super::outputs::Outputs;
use crate::console::{Console, Event, Input, SaveName, State};
use crate::host::interruption;
use crate::host::launch::Launch;
use crate::host::report::{self, Result};
use crate::host::storage::captures;
use crate::host::storage::data_folder::Area;
use crate::host::storage::guard::Content;
use crate::host::storage::library::{Library, Origin};
use crate::player::Started;
use crate::player::camera::{Camera, Scales};
use crate::saves::GameSaves;
use crate::session::Session;
use crate::studio::profile::Frames;

/// The frames of a headless run that does not say how many.
pub const DEFAULT_FRAMES: u64 = 1800;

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
    pub hashes: Option<PathBuf>,
    /// Write the last picture as a PNG
    #[arg(long, value_name = "FILE", requires = "headless")]
    pub screenshot: Option<PathBuf>,
    /// Write all the sound as a WAV file
    #[arg(long, value_name = "FILE", requires = "headless")]
    pub wav: Option<PathBuf>,
    /// Write the run, or its last two minutes, as an animated GIF
    #[arg(long, value_name = "FILE", requires = "headless")]
    pub gif: Option<PathBuf>,
    /// Write where the cycles went as folded stacks, or to a .svg file as a flame graph, and print the costliest parts
    #[arg(long, value_name = "FILE", requires = "headless")]
    pub profile: Option<PathBuf>,
    /// Limit the profile to the worst frame after the first, to one frame, or to a range such as 100-200
    #[arg(long, value_name = "worst|N|N-M", requires = "profile")]
    pub profile_frames: Option<Frames>,
    /// After the run, evaluate this among the game's variables, or ask `changed X`, `drew X,Y`, `when X` or `until X`. It may be given several times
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

/// Where a run ends: at so many flips, or so many steps.
pub struct Limit {
    last_flip: u64,
    last_step: u64,
}

impl Limit {
    /// From a state, frames count on from where that is, but a recording's end stays where it is.
    pub fn new(session: &Session, frames: u64, replay_end: Option<u64>) -> Self {
        let steps = frames.saturating_mul(2).saturating_add(600);
        let last_flip = if replay_end.is_some() { u64::MAX } else { session.console().flips().saturating_add(frames) };
        Self { last_flip, last_step: replay_end.unwrap_or(session.position().saturating_add(steps)) }
    }

    pub fn is_reached(&self, session: &Session) -> bool {
        session.console().flips() >= self.last_flip || session.position() >= self.last_step
    }
}

pub fn run(origin: Origin, launch: &Launch, args: &Args) -> Result {
    let library = Library::new(origin);
    let mut is_over = interruption::is_asked();
    let Started { mut session, saves } = launch.start(&library, None)?;
    if let Some(other) = saves.as_ref().and_then(|saves| saves.question()) {
        report::notice(&format!("this may be a version of {other}, whose saves stay apart; a window would ask"));
    }
    let replay_end = launch.script.as_ref().and_then(|script| script.end).filter(|_| args.frames.is_none());
    let frames = args.frames.or(replay_end).unwrap_or(DEFAULT_FRAMES);
    let (first_flip, limit) = (session.console().flips(), Limit::new(&session, frames, replay_end));
    let mut outputs = Outputs::create(args, launch, session.console_mut())?;
    let mut handler = Handler {
        launch,
        saves: saves.as_deref(),
        camera: launch.data_dir.is_some().then(|| Camera::new(&library.name())),
        printed: BufWriter::new(io::stdout().lock()),
        progress: Progress::new(frames),
        dropped: BTreeSet::new(),
    };
    session.set_checkpoints(args.eval.iter().any(|line| evaluation::is_question(line)));
    session.set_silent(args.wav.is_none() && handler.camera.is_none());
    while !limit.is_reached(&session) && !is_over {
        let (has_flipped, has_quit) = handler.step(&mut session);
        let console = session.console();
        outputs.add_step(console, has_flipped)?;
        is_over = has_quit;
        let done = if replay_end.is_some() { session.position() } else { console.flips().saturating_sub(first_flip) };
        handler.progress.show(done);
        // A recording may go on to reset a cart that has ended, or to load a state into one that has failed.
        is_over |= *console.state() != State::Running && !(replay_end.is_some() && session.may_recover());
        is_over |= interruption::is_asked();
    }
    handler.progress.0.finish_and_clear();
    // Other scripts have asked for just this, and may take anything on standard error for a fault.
    if args.as_tool || io::stderr().is_terminal() {
        if !is_over && args.frames.or(replay_end).is_none() {
            let frames = report::count(session.console().flips() as usize, "frame");
            report::notice(&format!("stopped after {frames} while the cart was running; --frames N runs longer"));
        }
        for &area in &handler.dropped {
            tell_of_dropped(area, launch, args);
        }
    }
    outputs.finish(&mut session)?;
    let evaluated = evaluation::evaluate(&args.eval, &mut session, |session| _ = handler.step(session));
    let changes = session.take_effects().into_iter().map(|effect| effect.event);
    let console = session.console();
    handler.obey(console, changes);
    let State::Failed(diagnostic) = console.state() else { return evaluated };
    if let Err(error) = evaluated {
        report::error(&error);
    }
    Err(diagnostic.clone())
}

/// Carries out what a game writes and asks for.
struct Handler<'a> {
    launch: &'a Launch,
    saves: Option<&'a GameSaves>,
    camera: Option<Camera>,
    printed: BufWriter<StdoutLock<'static>>,
    progress: Progress,
    /// The areas that the game wrote to in a run that has no data folder.
    dropped: BTreeSet<Area>,
}

impl Handler<'_> {
    /// Runs a step. Tells whether the cart flipped, and whether it asked to quit.
    fn step(&mut self, session: &mut Session) -> (bool, bool) {
        let step = session.step(&Input::default());
        let (has_flipped, has_quit, events) = (step.flipped, step.events.contains(&Event::Quit), step.events);
        let effects = session.take_effects().into_iter().map(|effect| effect.event);
        let console = session.console();
        if let Some(camera) = &mut self.camera {
            camera.add_step(console.picture(), has_flipped, console.samples());
        }
        self.obey(console, effects.chain(events));
        (has_flipped, has_quit)
    }

    fn obey(&mut self, console: &Console, events: impl IntoIterator<Item = Event>) {
        let (bar, launch) = (&self.progress.0, self.launch);
        for event in events {
            match (event, self.saves, &mut self.camera) {
                // Whoever closes the pipe has heard enough, and the files are still wanted.
                (Event::Printed(line), ..) => _ = writeln!(self.printed, "{}", report::harmless(&line)),
                (Event::Notice(text), ..) => bar.suspend(|| report::notice(&text)),
                (Event::DataLost(text), ..) => bar.suspend(|| report::loss(&text)),
                (Event::Saved(change), Some(saves), _) => saves.apply(&change),
                (Event::Saved(change), None, _) => {
                    let is_cartdata = matches!(change.name, SaveName::CartData(_));
                    self.dropped.insert(if is_cartdata { Area::CartData } else { Area::StoredCarts });
                }
                (Event::Logged { file, line, overwrites }, Some(_), _) => {
                    captures::log(launch.data_folder(), &file, &line, overwrites);
                }
                (Event::Logged { .. }, None, _) => _ = self.dropped.insert(Area::Logs),
                (event, _, Some(camera)) => {
                    if let Some(capture) =
                        camera.for_cart(&event, console.picture(), launch.scales.or(Scales::default()))
                    {
                        bar.suspend(|| captures::tell(&captures::keep(launch.data_folder(), &capture)));
                    }
                }
                (Event::Screenshot { .. } | Event::SaveVideo { .. } | Event::SaveAudio | Event::Label, _, None) => {
                    self.dropped.insert(Area::Captures);
                }
                _ => {}
            }
        }
        if !self.printed.buffer().is_empty() {
            let _ = bar.suspend(|| self.printed.flush());
        }
    }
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
