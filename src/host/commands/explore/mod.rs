//! `bonk8 explore`.

mod monitor;
mod results;
mod routes;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use monitor::Terminal;
use results::Results;
pub use routes::{IfLost, Routes};

use crate::console::{Input, State};
use crate::explorer::{self, BOTH_PLAYERS, Buttons, FIRST_PLAYER, Outcome, Plan};
use crate::host::commands::run::{Limit, read_replay};
use crate::host::launch::Launch;
use crate::host::report::{self, Result};
use crate::host::storage::guard::Guard;
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::{companions, files, projects};
use crate::session::Session;
use crate::spec::fix::Fix;

const DEFAULT_SECONDS: u64 = 60;

#[derive(clap::Args, Debug)]
#[group(id = "explore")]
pub struct Args {
    /// The game to play [default: the only cart in this folder]
    cart: Option<PathBuf>,
    /// Look for buttons that make this expression true. With no goal, look for errors, hangs and late frames
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    goal: Option<String>,
    /// A value that tells places apart, such as 'hero.x\4'. It may be given several times, the place first
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    by: Vec<String>,
    /// Stop after this long [default: 60]
    #[arg(long, value_name = "N", value_parser = parse_seconds, conflicts_with = "budget")]
    seconds: Option<Duration>,
    /// Stop after about this many frames, which gives the same result each time
    #[arg(long, value_name = "FRAMES")]
    budget: Option<NonZero<u64>>,
    /// Chooses the search's buttons, and with no --input or --state also the game's srand(N)
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true)]
    seed: i64,
    /// The file for the route, or with no goal the folder for the findings [default: route.txt, or findings]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Write the route as lines of FRAME BUTTON..., which other players of PICO-8 carts can be given too
    #[arg(long, conflicts_with_all = ["state", "input"])]
    plain: bool,
    /// Start from a saved state
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Start from the end of a replay
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Press only these, such as left,right,x or p2:o [default: the first player's, and with no goal the second's too]
    #[arg(long, value_name = "LIST", value_parser = explorer::buttons_named)]
    buttons: Option<Buttons>,
    /// Write a picture of where the hero has been, over the game's map
    #[arg(long, value_name = "PNG")]
    map: Option<PathBuf>,
    /// Use this many threads, which changes only the speed [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    threads: Option<u8>,
    /// Only press random buttons, as a yardstick
    #[arg(long, hide = true)]
    unguided: bool,
}

fn parse_seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|seconds| !seconds.is_zero()).ok_or("it is not a number above 0")
}

pub fn run(args: &Args) -> Result {
    let cart = projects::cart_or_only(args.cart.as_deref())?;
    let start = Start::new(&cart, args)?;
    let session = start.session()?;
    let out = args.out.clone().unwrap_or_else(|| free_name(if args.goal.is_some() { "route.txt" } else { "findings" }));
    let mut results = Results { guard: start.guard(args), start: &start, cart: &cart, out: &out, is_plain: args.plain };
    results.prepare(args.goal.is_some(), args.map.as_deref())?;

    let plan = Plan {
        goal: args.goal.clone(),
        hints: args.by.clone(),
        buttons: args.buttons.unwrap_or(if args.goal.is_some() { FIRST_PLAYER } else { BOTH_PLAYERS }),
        is_guided: !args.unguided,
        seed: args.seed as u64,
        budget: args.budget.map(NonZero::get),
        shortening_budget: None,
        threads: args.threads.and_then(|count| NonZero::new(count.into())).unwrap_or_else(all_cores),
    };
    let limit = args.budget.is_none().then(|| args.seconds.unwrap_or(Duration::from_secs(DEFAULT_SECONDS)));
    let terminal = Terminal::new(limit);
    let report = explorer::explore(&session, &plan, &terminal);
    let (report, took) = (report?, terminal.finish());
    report::print(&format!(
        "played {} in {:.1} s\n",
        report::count(report.frames as usize, "frame"),
        took.as_secs_f64()
    ));
    let verdict = match &report.outcome {
        Outcome::Explored => results.tell_of_findings(&report),
        outcome => results.tell_of_goal(args.goal.as_deref().unwrap_or_default(), outcome, &report.findings),
    };
    if let Some(path) = &args.map {
        results::write_chart(path, &report.chart)?;
    }
    verdict
}

fn all_cores() -> NonZero<usize> {
    std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// A name that no one has asked for must not cost a file.
fn free_name(name: &str) -> PathBuf {
    let path = Path::new(name);
    if path.symlink_metadata().is_ok() { files::numbered(path) } else { path.to_owned() }
}

/// How the game is brought to where the search begins. It has no saves but those that a replay or a state brings.
struct Start {
    library: Library,
    launch: Launch,
}

impl Start {
    fn new(cart: &Path, args: &Args) -> Result<Self> {
        let script = args.input.as_deref().map(read_replay).transpose()?;
        let seed = (script.is_none() && args.state.is_none()).then(|| Fix::from_int(args.seed as i32));
        let launch = Launch { seed, script, is_headless: true, state: args.state.clone(), ..Launch::default() };
        Ok(Self { library: Library::new(Origin::File(cart.to_owned())), launch })
    }

    fn session(&self) -> Result<Session> {
        let mut session = self.launch.start(&self.library, None)?.session;
        session.set_checkpoints(false);
        session.set_silent(true);
        if let Some(script) = &self.launch.script {
            let limit = Limit::new(&session, script.length(), script.end);
            let goes_on = |session: &Session| *session.console().state() == State::Running || session.may_recover();
            while session.is_replaying() && !limit.is_reached(&session) && goes_on(&session) {
                session.step(&Input::default());
                session.take_effects();
            }
            session.end_replay();
        }
        Ok(session)
    }

    fn guard(&self, args: &Args) -> Guard {
        let mut guard = Guard::new(args.input.iter().chain(&args.state).cloned());
        guard.spare(companions::all_files_of(&self.library));
        guard
    }
}
