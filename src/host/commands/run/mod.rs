//! `bonk8 run`: gathers what a run depends on, and hands it to the window or the headless runner.

mod evaluation;
mod headless;
pub mod outputs;

use std::path::{Path, PathBuf};

pub use headless::{DEFAULT_FRAMES, Limit};

use crate::console::Options;
use crate::host::commands::demos;
use crate::host::launch::Launch;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::bundle::{Bundle, Permissions};
use crate::host::storage::guard::{Content, Guard};
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::{companions, files};
use crate::player::camera::{AskedScales, Scales};
use crate::session::Replay;
use crate::spec::fix::Fix;
use crate::spec::p8scii;
use crate::studio::export::Target;

#[derive(clap::Args, Debug)]
#[group(id = "run")]
pub struct Args {
    /// A .p8, .p8.png, .p8.rom or .lua file, a .zip or .m3u of a game, or a folder of carts to choose from
    pub cart: Option<PathBuf>,
    /// Call srand(N) before the cart's first line [default when headless: 1]
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    seed: Option<Fix>,
    /// Play back a recording, or a file with lines of FRAME BUTTON...
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write the play-through as a replay for --input
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Hand the cart a file, as if it were dropped on the window: a PNG for serial(0x802), any other for 0x800
    #[arg(long, value_name = "FILE")]
    drop: Option<PathBuf>,
    /// Start from a saved state, which brings its own seed, date and parameter
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Write the console's whole state when the run ends
    #[arg(long, value_name = "FILE")]
    save_state: Option<PathBuf>,
    /// The text that stat(6) gives the cart
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    param: Option<String>,
    /// Keep saves and captures in this folder [default: the user's data folder; when headless, nowhere]
    #[arg(long, value_name = "FOLDER")]
    data_dir: Option<PathBuf>,
    /// Lift the CPU's budget, so that a heavy cart does not slow down
    #[arg(long)]
    unthrottled: bool,
    /// Run what `export` would write, under the limits of stock PICO-8
    #[arg(long)]
    stock: bool,
    /// Draw the boxes that the cart tests over each frame, as F2 does
    #[arg(long)]
    hitboxes: bool,
    /// Make screenshots N times 128 pixels [default: 1 for --screenshot; for others as in the options, at first 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=Scales::MOST.into()))]
    screenshot_scale: Option<u8>,
    /// Make GIFs N times 128 pixels [default: as in the options, and at first or when headless 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=Scales::MOST.into()))]
    gif_scale: Option<u8>,
    /// For the editor: follow the orders and the changes in this file, until standard input closes
    #[cfg(feature = "window")]
    #[arg(long, value_name = "FILE", hide = true)]
    trial: Option<PathBuf>,
    #[cfg(feature = "window")]
    #[command(flatten)]
    window: crate::host::desktop::Args,
    #[command(flatten)]
    headless: headless::Args,
}

fn parse_number(text: &str) -> std::result::Result<Fix, &'static str> {
    Fix::parse(text.as_bytes()).ok_or("it is not a number")
}

pub fn run(args: &Args) -> Result {
    if let Some(path) = &args.cart {
        return play(Origin::File(checked(path, args)?), args);
    }
    #[cfg(feature = "window")]
    if args.window.reloading() != crate::player::Reloading::Never {
        return play(Origin::File(crate::host::storage::projects::cart_or_only(None)?), args);
    }
    let Some(Bundle { carts, permissions }) = Bundle::own().map_err(report::failure)? else {
        return play(Origin::Packed(demos::FIRST.packed()), args);
    };
    if !permissions.states && (args.state.is_some() || args.save_state.is_some()) {
        return Err(report::failure("this game was exported without save states"));
    }
    let origin = Origin::Packed(carts);
    play_with(origin.clone(), args, permissions, Some(Library::new(origin).title()))
}

/// The title of this program's game and whether it has save states, if it is an exported one.
pub fn own_game() -> Option<(String, bool)> {
    let Bundle { carts, permissions } = Bundle::own().ok()??;
    Some((Library::new(Origin::Packed(carts)).title(), permissions.states))
}

pub fn play(origin: Origin, args: &Args) -> Result {
    play_with(origin, args, Permissions { states: true, prompt: true }, None)
}

fn play_with(origin: Origin, args: &Args, permissions: Permissions, title: Option<String>) -> Result {
    guard_outputs(&origin, args)?;
    let script = args.input.as_deref().map(read_replay).transpose()?;
    let options = Options {
        parameter: p8scii::from_unicode(args.param.as_deref().unwrap_or_default().as_bytes()),
        unthrottled: args.unthrottled,
        ..Options::default()
    };
    let launch = Launch {
        options,
        target: Target::stock_if(args.stock),
        seed: args.seed,
        is_headless: args.headless.headless,
        script,
        shows_hitboxes: args.hitboxes,
        hides_states: !permissions.states,
        hides_prompt: !permissions.prompt,
        title,
        scales: AskedScales { screenshot: args.screenshot_scale, gif: args.gif_scale },
        data_dir: args.data_dir.clone(),
        record: args.record.clone(),
        state: args.state.clone(),
        save_state: args.save_state.clone(),
        handed: args.drop.clone(),
        #[cfg(feature = "window")]
        trial: args.trial.clone(),
        ..Launch::default()
    };
    #[cfg(feature = "window")]
    if args.trial.is_some() {
        crate::host::interruption::at_end_of_input();
    }
    if args.headless.headless {
        return headless::run(origin, &launch, &args.headless);
    }
    #[cfg(feature = "window")]
    return crate::host::desktop::play(origin, launch, &args.window, args.headless.frames);
    #[cfg(not(feature = "window"))]
    Err(report::failure("this bonk8 was built without a window; --headless runs a cart without one"))
}

/// Catches what is not worth opening a window for.
fn checked(path: &Path, args: &Args) -> Result<PathBuf> {
    let is_folder = path.metadata().map_err(cannot("open", path))?.is_dir();
    let has_state = args.state.is_some() || args.save_state.is_some();
    if is_folder && (args.headless.headless || args.input.is_some() || args.record.is_some() || has_state) {
        return Err(report::failure(format!(
            "{} is a folder; --headless, replays and states need one cart",
            path.display()
        )));
    }
    Ok(path.to_owned())
}

fn guard_outputs(origin: &Origin, args: &Args) -> Result {
    let record = args.record.as_deref().map(|path| ("--record", path, Content::Other));
    let save_state = args.save_state.as_deref().map(|path| ("--save-state", path, Content::Other));
    let outputs: Vec<_> = save_state.into_iter().chain(record).chain(args.headless.outputs()).collect();
    let mut guard = Guard::new(args.input.iter().chain(&args.drop).cloned());
    guard.spare(companions::files_of(&Library::new(origin.clone()), outputs.iter().map(|(_, path, _)| *path)));
    // A run may put its last state in the place of its first, but nothing else.
    let (state, others) = outputs.split_at(save_state.iter().len());
    state.iter().try_for_each(|&(flag, path, content)| guard.allow(flag, path, content))?;
    guard.spare(args.state.clone());
    others.iter().try_for_each(|&(flag, path, content)| guard.allow(flag, path, content))
}

pub fn read_replay(path: &Path) -> Result<Replay> {
    /// Hours of mouse movement.
    const LARGEST: usize = 64 << 20;
    Replay::parse(&path.to_string_lossy(), &files::read_at_most(path, LARGEST).map_err(cannot("read", path))?)
}
