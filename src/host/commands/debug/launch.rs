//! What `launch` asks for, and the run that it starts.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::console::{Environment, Input, Options};
use crate::debugger::Debugger;
use crate::host::commands::explore::{IfLost, Routes};
use crate::host::commands::lsp::real_name;
use crate::host::commands::run::{DEFAULT_FRAMES, Limit, read_replay};
use crate::host::commands::test::test_files;
use crate::host::launch::Launch;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::{files, projects};
use crate::session::Session;
use crate::spec::p8scii;
use crate::studio::reaching::Pilot;
use crate::studio::testing;

/// The end of the name of the file that a failed test leaves, which holds [`Arguments`].
pub const FAILED_TEST: &str = ".failed.json";
const FAILED_TEST_VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Arguments {
    program: Option<PathBuf>,
    input: Option<PathBuf>,
    state: Option<PathBuf>,
    headless: bool,
    frames: Option<u64>,
    pub stop_on_entry: bool,
    pub stop_at_frame: Option<u64>,
    pub no_debug: bool,
    /// The name of a test to run, and the file or the folder that has it.
    test: Option<String>,
    tests: Option<PathBuf>,
    /// What the other paths start from.
    cwd: Option<PathBuf>,
}

/// What opens the debugger where a test failed. Its paths start from its own folder.
#[derive(Serialize, Deserialize)]
pub struct FailedTest {
    version: u32,
    program: PathBuf,
    tests: PathBuf,
    test: String,
    /// There is none for an error, at which the debugger stops by itself.
    frame: Option<u64>,
}

impl FailedTest {
    pub fn text(program: &Path, tests: &Path, test: &str, frame: Option<u64>) -> String {
        let [program, folder] =
            [program, files::folder_of(tests)].map(|it| std::path::absolute(it).unwrap_or_default());
        let way_up = folder.strip_prefix(files::folder_of(&program)).map(|below| below.iter().map(|_| "..").collect());
        let program = way_up.map_or(program.clone(), |up: PathBuf| up.join(program.file_name().unwrap_or_default()));
        let (tests, test) = (tests.file_name().unwrap_or_default().into(), test.to_owned());
        let failed = Self { version: FAILED_TEST_VERSION, program, tests, test, frame };
        serde_json::to_string_pretty(&failed).unwrap_or_default() + "\n"
    }
}

/// A game under the debugger.
pub struct Run {
    pub debugger: Debugger,
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window has one"))]
    pub title: String,
    pub is_headless: bool,
    /// What presses the buttons of a test.
    test: Option<(Pilot, Routes)>,
    limit: Limit,
    /// It holds the saves that the game reads.
    _launch: Launch,
}

impl Arguments {
    /// Puts what a failed test has left in the place of its file's name.
    pub fn resolved(mut self) -> Result<Self> {
        let folder = std::path::absolute(self.cwd.as_deref().unwrap_or(".".as_ref())).map_err(report::failure)?;
        for path in [&mut self.program, &mut self.input, &mut self.state, &mut self.tests].into_iter().flatten() {
            *path = folder.join(&path);
        }
        let Some(path) = self.program.clone().filter(|path| path.to_string_lossy().ends_with(FAILED_TEST)) else {
            return Ok(self);
        };
        let bytes = files::read(&path).map_err(cannot("read", &path))?;
        let failed: FailedTest = serde_json::from_slice(&bytes).map_err(cannot("read", &path))?;
        if failed.version > FAILED_TEST_VERSION {
            return Err(cannot("read", &path)("it is from a later bonk8"));
        }
        let [program, tests] =
            [failed.program, failed.tests].map(|file| Some(real_name(&files::folder_of(&path).join(file)).into()));
        Ok(Self { program, tests, test: Some(failed.test), stop_at_frame: failed.frame, ..self })
    }

    pub fn start(&self) -> Result<Run> {
        let program = self.program.as_deref().ok_or_else(|| report::failure("`program` must name a cart"))?;
        let library = Library::new(Origin::File(program.to_owned()));
        let script = self.input.as_deref().map(read_replay).transpose()?;
        let replay_end = script.as_ref().and_then(|script| script.end).filter(|_| self.frames.is_none());
        let is_headless = self.headless || cfg!(not(feature = "window"));
        let launch = Launch { is_headless, script, state: self.state.clone(), ..Launch::default() };
        let (mut session, test) = match &self.test {
            Some(name) => {
                let (session, routes) = self.start_test(&library, program, name)?;
                (session, Some((Pilot::default(), routes)))
            }
            // The studio's page starts a game by itself, and is smaller without all that the command line can ask of one.
            None if cfg!(target_os = "wasi") => return Err(report::failure("`test` must name a test")),
            None => (launch.start(&library, None)?.session, None),
        };
        session.set_checkpoints(true);
        session.set_silent(is_headless);
        let frames = self.frames.or((is_headless && test.is_none()).then_some(DEFAULT_FRAMES)).unwrap_or(u64::MAX);
        let limit = Limit::new(&session, frames, replay_end.filter(|_| is_headless));
        let (debugger, title) = (Debugger::new(session), library.name());
        Ok(Run { debugger, title, is_headless, test, limit, _launch: launch })
    }

    fn start_test(&self, library: &Library, program: &Path, name: &str) -> Result<(Session, Routes)> {
        let place = self.tests.clone().unwrap_or_else(|| program.with_file_name(projects::TESTS));
        let (cart, wanted) = (library.first()?, p8scii::from_unicode(name.as_bytes()));
        for file in test_files(&place)? {
            let tests = files::load_cart(&file)?.code;
            if testing::names(&tests)?.contains(&wanted) {
                let environment = Environment::new(library.carts()?.clone(), None);
                let session = testing::start(cart, &tests, &wanted, environment, Options::default())?;
                // A search would hold the studio's page, where the tests' own run does that in a worker.
                let if_lost = if cfg!(target_os = "wasi") { IfLost::Fail } else { IfLost::Search };
                return Ok((session, Routes::of(&file, name, if_lost)));
            }
        }
        Err(report::failure(format!("there is no test `{name}` in {}", place.display())))
    }
}

impl Run {
    /// A game that a person plays, for as long as they like.
    #[cfg(target_os = "wasi")]
    pub fn of(session: Session) -> Self {
        let (limit, debugger) = (Limit::new(&session, u64::MAX / 4, None), Debugger::new(session));
        Self { debugger, title: String::new(), is_headless: false, test: None, limit, _launch: Launch::default() }
    }

    /// Whether it has had all the frames that were asked for.
    pub fn is_done(&self) -> bool {
        self.debugger.is_live() && self.limit.is_reached(self.debugger.session())
    }

    /// A test holds its own buttons.
    pub fn input(&mut self, persons: Input) -> Result<Input> {
        match &mut self.test {
            Some((pilot, routes)) => pilot.input(self.debugger.session(), routes),
            None => Ok(persons),
        }
    }

    /// Whether a person may want to look at the cart, or listen to it, after it has ended.
    pub fn outlasts_cart(&self) -> bool {
        !self.is_headless && self.test.is_none()
    }
}
