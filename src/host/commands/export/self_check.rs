//! Before `bonk8 export` writes a cart, it plays it beside the native game, and says what it found.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cart::{self, Cart};
use crate::console::{Diagnostic, Finding};
use crate::host::commands::explore::{IfLost, Routes};
use crate::host::commands::run::read_replay;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::companions::Gathered;
use crate::host::storage::{files, output, projects};
use crate::library::GameCarts;
use crate::session::{Replay, Timeline};
use crate::spec::fix::Fix;
use crate::spec::p8scii;
use crate::spec::source::Source;
use crate::studio::export::Target;
use crate::studio::export::comparison::{self, Comparison, Difference, End, Peak, RANDOM_SECONDS, Trial};
use crate::studio::reaching::Navigator;
use crate::studio::testing;

/// How a replay that the check has left starts. No other file is replaced by one.
const REPLAY_MARK: &str = "# left by bonk8 export, which may replace it\n";

#[derive(clap::Args, Debug)]
#[group(id = "self_check")]
pub struct Args {
    /// Check a cart for stock PICO-8 on this replay too, beside the game's tests and random buttons. It may be given several times
    #[arg(long, value_name = "FILE", requires = "out", conflicts_with = "no_check")]
    pub input: Vec<PathBuf>,
    /// Write a cart for stock PICO-8 without playing it first
    #[arg(long, requires = "out")]
    no_check: bool,
}

/// Fails if the export of `game` to `out` would play differently. It has those of `carts` that were `gathered`.
pub fn run(args: &Args, game: &Path, carts: &Arc<GameCarts>, gathered: &Gathered, out: &Path) -> Result {
    if args.no_check {
        return Ok(());
    }
    let replays: Vec<Replay> = args.input.iter().map(|path| read_stateless(path)).collect::<Result<_>>()?;
    let tests = tests_beside(game, &gathered.first().cart)?;
    let mut check = Check {
        game,
        gathered,
        carts,
        out,
        costliest: None,
        late_frames: 0,
        told: BTreeSet::new(),
        is_whole: true,
        replays: args.input.clone(),
    };
    let mut played = Vec::new();
    for TestFile { path, code, names } in &tests {
        for name in names {
            let shown = p8scii::to_unicode(name);
            let mut routes = Routes::of(path, &shown, IfLost::Fail);
            check.play(&Trial::Test { file: code, name }, shown, Some(&mut routes))?;
        }
    }
    let test_count = tests.iter().map(|file| file.names.len()).sum();
    played.extend((test_count > 0).then(|| report::count(test_count, "test")));
    for (replay, path) in replays.iter().zip(&args.input) {
        check.play(&Trial::Replay(replay), path.display().to_string(), None)?;
        played.push(path.display().to_string());
    }
    check.play(&Trial::RandomButtons, "the random buttons".to_owned(), None)?;
    played.push(format!("up to {RANDOM_SECONDS} seconds of random buttons"));

    check.tell_of_cpu();
    let extent = if check.is_whole { "" } else { ", as far as it was compared," };
    report::notice(&format!("the export plays the same{extent} in {}", played.join(", ")));
    Ok(())
}

fn read_stateless(path: &Path) -> Result<Replay> {
    let replay = read_replay(path)?;
    if replay.has_state() {
        return Err(cannot("check the export on", path)(
            "it holds a saved state, which fits only the cart that made it",
        ));
    }
    Ok(replay)
}

struct TestFile {
    path: PathBuf,
    code: Source,
    names: Vec<Vec<u8>>,
}

/// A mistake in a file of tests is no reason to refuse the game.
fn tests_beside(game: &Path, cart: &Cart) -> Result<Vec<TestFile>> {
    let folder = game.with_file_name(projects::TESTS);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let read = |path: &Path| -> Result<TestFile> {
        let code = files::load_cart(path)?.code;
        let names = testing::names(&code)?;
        Target::Stock.cart_under_test(cart.clone(), &code)?;
        Ok(TestFile { path: path.to_owned(), code, names })
    };
    let mut tests = Vec::new();
    for path in projects::lua_files_in(&folder).map_err(cannot("read", &folder))? {
        match read(&path) {
            Ok(file) => tests.push(file),
            Err(mistake) => report::warning(&prefixed(&format!("left out the tests of {}", path.display()), *mistake)),
        }
    }
    Ok(tests)
}

fn prefixed(lead: &str, error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{lead}: {}", error.message), ..error }
}

struct Check<'a> {
    game: &'a Path,
    gathered: &'a Gathered,
    carts: &'a Arc<GameCarts>,
    out: &'a Path,
    costliest: Option<(Peak, Played)>,
    late_frames: usize,
    /// The notices so far, which each trial may give again.
    told: BTreeSet<String>,
    /// No trial has been cut short.
    is_whole: bool,
    /// The replays that this command reads, or has left.
    replays: Vec<PathBuf>,
}

/// A trial, as a person can play it again.
struct Played {
    name: String,
    /// A test has none, as its own code is part of the run.
    timeline: Option<Timeline>,
}

impl Check<'_> {
    fn play(&mut self, trial: &Trial, name: String, navigator: Option<&mut dyn Navigator>) -> Result {
        let Comparison { end, frame, peak, late_frames, notices, timeline } =
            comparison::compare(&self.gathered.first().cart, self.carts, trial, navigator)?;
        for notice in notices.into_iter().filter(|notice| self.told.insert(notice.clone())) {
            report::notice(&format!("once exported, {notice}"));
        }
        self.require_carts(&timeline, &name)?;
        let place = format!("in frame {frame} of {name}");
        let played = Played { name, timeline: (!matches!(trial, Trial::Test { .. })).then_some(timeline) };
        self.late_frames += late_frames;
        self.is_whole &= matches!(end, End::Agreed);
        match end {
            End::Agreed => {}
            End::Parted(difference) => return Err(self.refusal(difference, &place, &played)),
            End::BothFailed(error) => {
                let mut warning = prefixed(&format!("the game and its export both stop {place}"), *error);
                add_help(&mut warning, format!("to see it: {}", self.command(&played, "")));
                report::warning(&warning);
            }
            End::Lost(cause) => {
                report::warning(&prefixed(&format!("the check stopped {place}"), *testing::without_driver(cause)))
            }
            End::OutOfTime => report::warning(&Diagnostic::new(format!(
                "the check stopped {place}, which takes stock PICO-8 several seconds, or never ends"
            ))),
        }
        if let Some(peak) = peak.filter(|peak| self.costliest.as_ref().is_none_or(|(known, _)| peak.load > known.load))
        {
            self.costliest = Some((peak, played));
        }
        Ok(())
    }

    /// A name that the game makes up as it runs may lead to a cart that was not gathered.
    fn require_carts(&self, timeline: &Timeline, trial: &str) -> Result {
        for finding in &timeline.start.findings {
            if let Finding::Cart { file: Some(file), .. } = finding
                && self.carts.cart(file).is_ok()
                && !self.gathered.games.iter().any(|(name, _)| name == file)
            {
                let mut error = report::failure(format!("the game opens {file} in {trial}, and the export lacks it"));
                let path = self.game.with_file_name(file);
                error.help = Some(format!("no cart was written; add that one with --with {}", path.display()));
                return Err(error);
            }
        }
        Ok(())
    }

    fn refusal(&mut self, difference: Difference, place: &str, played: &Played) -> report::Error {
        let mut error = match difference {
            Difference::Error(Target::Native, error) => {
                prefixed(&format!("the game stops {place}, and its export does not"), *error)
            }
            Difference::Error(Target::Stock, error) => {
                prefixed(&format!("the export stops {place}, and the game does not"), *error)
            }
            Difference::Output(words) => Diagnostic::new(format!("the export parts from the game {place}: {words}")),
        };
        add_help(&mut error, format!("to see it, with and without --stock: {}", self.command(played, " --stock")));
        add_help(&mut error, "no cart was written; --no-check writes it anyway".to_owned());
        Box::new(error)
    }

    fn tell_of_cpu(&mut self) {
        let Some((Peak { load, frame }, played)) = self.costliest.take() else { return };
        let percent = (load.0.max(0) as u64 * 100).div_ceil(Fix::ONE.0 as u64);
        let place = format!("frame {frame} of {}", played.name);
        report::print(&format!("{percent:>6}% of the CPU at its peak, in {place}\n"));
        if self.late_frames > 0 {
            let late = report::count(self.late_frames, "frame");
            let mut warning =
                Diagnostic::new(format!("stock PICO-8 will be late for {late}; {place} takes {percent}% of its CPU"));
            let flags = match played.timeline {
                Some(_) => format!(" --stock --headless --frames {frame} --profile cycles.svg"),
                None => " --stock".to_owned(),
            };
            add_help(&mut warning, format!("to see why: {}", self.command(&played, &flags)));
            report::warning(&warning);
        }
    }

    /// The command that plays a trial again, for which this leaves a replay.
    fn command(&mut self, played: &Played, flags: &str) -> String {
        let game = report::shell_word(self.game);
        match played.timeline.as_ref().map(|timeline| self.leave_replay(timeline)) {
            None => format!("bonk8 test {game} {}{flags}", played.name),
            Some(Ok(replay)) => format!("bonk8 run {game} --input {}{flags}", report::shell_word(&replay)),
            Some(Err(error)) => error.message,
        }
    }

    fn leave_replay(&mut self, timeline: &Timeline) -> Result<PathBuf> {
        let name = self.out.file_name().unwrap_or_default().to_string_lossy();
        let stem = cart::stem(&name);
        let with_number = |number| match number {
            1 => self.out.with_file_name(format!("{stem}-check.txt")),
            _ => self.out.with_file_name(format!("{stem}-check-{number}.txt")),
        };
        let is_free = |path: &PathBuf| {
            let is_stale = || files::read(path).is_ok_and(|text| text.starts_with(REPLAY_MARK.as_bytes()));
            path.symlink_metadata().is_err()
                || is_stale() && !self.replays.iter().any(|kept| files::is_same(kept, path))
        };
        let path = (1..).map(with_number).find(is_free).expect("some number is free");
        let written = std::fs::create_dir_all(files::folder_of(&path))
            .and_then(|()| output::write(&path, format!("{REPLAY_MARK}{timeline}").as_bytes()));
        written.map_err(cannot("write", &path))?;
        self.replays.push(path.clone());
        Ok(path)
    }
}

fn add_help(diagnostic: &mut Diagnostic, line: String) {
    diagnostic.help = Some(match diagnostic.help.take() {
        Some(help) => format!("{help}\n{line}"),
        None => line,
    });
}
