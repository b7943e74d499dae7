//! The routes of one test's calls of `game.reach`, which are kept in `routes` beside its file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::monitor::Terminal;
use super::{DEFAULT_SECONDS, all_cores, results};
use crate::explorer::{self, Outcome, Plan, Route};
use crate::host::commands::run::read_replay;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::{files, output};
use crate::lua::Reach;
use crate::session::Session;
use crate::studio::reaching::{self, Navigator};
use crate::studio::testing::LONGEST_TEST;

/// What to do for a call whose route is missing, or no longer works.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfLost {
    Fail,
    /// In silence, and keeping nothing.
    Search,
    SearchAndKeep,
}

pub struct Routes {
    folder: PathBuf,
    /// Of the file of tests and the test, as in `game.test_win`.
    name: String,
    if_lost: IfLost,
}

impl Routes {
    pub fn of(tests: &Path, test: &str, if_lost: IfLost) -> Self {
        let name = format!("{}.{test}", tests.file_stem().unwrap_or_default().to_string_lossy());
        Self { folder: tests.with_file_name("routes"), name, if_lost }
    }

    fn path(&self, number: u32) -> PathBuf {
        self.folder.join(if number == 1 { format!("{}.txt", self.name) } else { format!("{}.{number}.txt", self.name) })
    }

    /// A file that cannot be read may be half of a merge, so it is the author's to mend, and is not written over.
    fn kept(&self, path: &Path) -> Result<Option<Route>> {
        if files::if_there(path.metadata()).map_err(cannot("read", path))?.is_none() {
            return Ok(None);
        }
        let route = Route::from_list(&read_replay(path)?, LONGEST_TEST * 60);
        route.map(Some).ok_or_else(|| cannot("read", path)("it is not a plain list of up to an hour of buttons"))
    }

    fn search(&self, session: &Session, reach: &Reach, plan: Plan) -> Result<Route> {
        let seconds = reach.seconds.or(reach.budget.is_none().then_some(DEFAULT_SECONDS as f64));
        let terminal = Terminal::new(seconds.map(Duration::from_secs_f64));
        let report = explorer::explore(session, &Plan { threads: all_cores(), ..plan }, &terminal)?;
        let (nearest, furthest) = match report.outcome {
            Outcome::Reached { route, .. } => return Ok(route),
            Outcome::NotReached { nearest, furthest } => (nearest, furthest),
            Outcome::Explored => unreachable!("the plan has a goal"),
        };
        let mut failure = report::failure("no route to this goal was found, though there may be one");
        let attempts = results::attempts(nearest.as_ref(), &furthest).map(|(which, it)| results::describe(which, it));
        let errors = report.findings.iter().map(|error| format!("the search met an error: {}", error.diagnostic));
        let advice = "the options `seconds` and `by` give it longer, and tell it what matters".to_owned();
        failure.help = Some(attempts.chain(errors).chain([advice]).collect::<Vec<_>>().join("\n"));
        Err(failure)
    }
}

impl Navigator for Routes {
    fn route(&mut self, session: &Session, reach: &Reach) -> Result<Route> {
        let (path, plan) = (self.path(reach.number), reaching::plan_of(reach));
        let kept = self.kept(&path)?.filter(|route| route.0.iter().all(|held| held & !plan.buttons == 0));
        if let Some(route) = kept.map(|route| explorer::try_route(session, &plan, route)).transpose()?.flatten() {
            return Ok(route);
        } else if self.if_lost == IfLost::Fail {
            return Err(report::failure("it has no route that works yet, which `bonk8 test` looks for"));
        }
        let route = self.search(session, reach, plan)?;
        if self.if_lost == IfLost::SearchAndKeep {
            let text = format!("version 1\n# The frames count from the call of game.reach.\n{route}");
            let written = fs::create_dir_all(&self.folder).and_then(|()| output::write(&path, text.as_bytes()));
            let length = report::count(route.0.len(), "frame");
            match written {
                Ok(()) => {
                    report::print(&format!("       found a route of {length}, and kept it in {}\n", path.display()))
                }
                Err(cause) => report::notice(&cannot("keep the route in", &path)(cause).message),
            }
        }
        Ok(route)
    }
}
