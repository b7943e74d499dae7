//! Tells what a search found, and writes its replays, its coverage and its chart.

use std::fs;
use std::path::{Path, PathBuf};

use super::Start;
use crate::explorer::{Attempt, Chart, Finding, Kind, Lines, Outcome, Report, Route};
use crate::host::report::{self, Result, cannot};
use crate::host::storage::guard::{Content, Guard};
use crate::host::storage::output;
use crate::player::pictures;
use crate::session::Session;

const LCOV: &str = "lcov.info";
/// The runs of lines of one file that are listed on the terminal.
const MOST_RUNS: usize = 40;

pub struct Results<'a> {
    pub guard: Guard,
    pub start: &'a Start,
    pub cart: &'a Path,
    /// A route's file, or the folder of the findings.
    pub out: &'a Path,
    pub is_plain: bool,
}

impl Results<'_> {
    /// Finds out before the search, and not after it, that its results cannot be written.
    pub fn prepare(&mut self, has_goal: bool, map: Option<&Path>) -> Result {
        let first = if has_goal { self.out.to_owned() } else { self.out.join(LCOV) };
        self.guard.allow("--out", &first, Content::Other)?;
        map.map_or(Ok(()), |map| self.guard.allow("--map", map, Content::Screenshot))?;
        if !has_goal {
            fs::create_dir_all(self.out).map_err(cannot("make", self.out))?;
        }
        for path in [&*first].into_iter().chain(map).filter(|path| !output::is_stream(path)) {
            output::Draft::new(path).map_err(cannot("write", path))?;
        }
        Ok(())
    }

    pub fn tell_of_goal(&mut self, goal: &str, outcome: &Outcome, errors: &[Finding]) -> Result {
        for error in errors {
            let place = error.diagnostic.to_string();
            report::notice(&format!("the search met an error, which it would write out with no --goal: {place}"));
        }
        let (nearest, furthest) = match outcome {
            Outcome::NotReached { nearest, furthest } => (nearest, furthest),
            Outcome::Reached { route, first_length } => {
                self.write_replay(self.out, route, &format!("reaches {goal}"))?;
                let length = report::count(route.0.len(), "frame");
                let shortened = format!(", down from {first_length}");
                let shortened = if *first_length > route.0.len() as u64 { &shortened[..] } else { "" };
                report::print(&format!(
                    "reached {goal} in {length}{shortened}\n{}\n",
                    self.command("watch it", self.out)
                ));
                return Ok(());
            }
            Outcome::Explored => return Ok(()),
        };
        for (which, attempt) in attempts(nearest.as_ref(), furthest) {
            report::print(&format!("{}\n", describe(which, attempt)));
            if !output::is_stream(self.out) {
                let path =
                    self.out.with_extension(which).with_added_extension(self.out.extension().unwrap_or_default());
                self.guard.allow("--out", &path, Content::Other)?;
                self.write_replay(&path, &attempt.route, &format!("does not reach {goal}"))?;
                report::print(&format!("{}\n", self.command("watch it", &path)));
            }
        }
        let mut failure = report::failure(format!("no route to {goal} was found, though there may be one"));
        failure.help =
            Some("give it longer with --seconds, name what matters with --by, or start nearer with --input".into());
        Err(failure)
    }

    pub fn tell_of_findings(&mut self, Report { findings, lines, .. }: &Report) -> Result {
        let mut taken = Vec::new();
        for Finding { kind, diagnostic, route } in findings {
            let path = self.path_for(*kind, diagnostic.location.as_ref().map(|at| at.line), &mut taken);
            self.guard.allow("--out", &path, Content::Other)?;
            let frame = self.write_replay(&path, route, &diagnostic.to_string())?;
            let mut diagnostic = diagnostic.clone();
            if *kind == Kind::CoroutineError {
                diagnostic.message.insert_str(0, "a coroutine stopped on an error: ");
            }
            let replay = self.command(&format!("see it in frame {frame}"), &path);
            diagnostic.help = Some(diagnostic.help.iter().chain([&replay]).cloned().collect::<Vec<_>>().join("\n"));
            if is_failure(*kind) { report::error(&diagnostic) } else { report::warning(&diagnostic) }
        }
        self.tell_of_lines(lines)?;
        let kinds = [Kind::Error, Kind::Hang, Kind::CoroutineError, Kind::Late];
        let counts = kinds.map(|kind| (findings.iter().filter(|finding| finding.kind == kind).count(), kind));
        let found =
            counts.iter().filter(|(count, _)| *count > 0).map(|&(count, kind)| report::count(count, noun(kind)));
        let found = found.collect::<Vec<_>>().join(", ");
        if findings.iter().any(|finding| is_failure(finding.kind)) {
            return Err(report::failure(format!("found {found}; the replays are in {}", self.out.display())));
        }
        report::print(&format!("found {}\n", if found.is_empty() { "no error, hang or late frame" } else { &found }));
        Ok(())
    }

    fn tell_of_lines(&self, lines: &Lines) -> Result {
        let (path, (run, all)) = (self.out.join(LCOV), lines.counts());
        output::write(&path, lines.lcov().as_bytes()).map_err(cannot("write", &path))?;
        report::print(&format!("ran {run} of {}, as {} lists\n", report::count(all, "line"), path.display()));
        for (file, mut runs) in lines.never_run() {
            if runs.len() > MOST_RUNS {
                runs.splice(MOST_RUNS.., ["and more".to_owned()]);
            }
            report::print(&format!("never ran in {file}: {}\n", runs.join(", ")));
        }
        Ok(())
    }

    /// Such as `error-line-12.txt`. A later search may write a shorter replay of the same finding over it.
    fn path_for(&self, kind: Kind, line: Option<usize>, taken: &mut Vec<String>) -> PathBuf {
        let name = noun(kind).replace(' ', "-") + &line.map(|line| format!("-line-{line}")).unwrap_or_default();
        let earlier = taken.iter().filter(|other| **other == name).count();
        taken.push(name.clone());
        self.out.join(if earlier == 0 { format!("{name}.txt") } else { format!("{name}-{}.txt", earlier + 1) })
    }

    /// `about` becomes a comment. Gives the number of the replay's last frame, as the debugger counts them.
    fn write_replay(&self, path: &Path, route: &Route, about: &str) -> Result<u64> {
        let mut session = self.start.session()?;
        let first_frame = session.console().flips();
        let list = route.play(&mut session);
        let is_plain = self.is_plain && (list == *route || self.plays_alike(&list, &session)?);
        if self.is_plain && !is_plain {
            report::notice(&format!("{} is a full replay, as its buttons change within a frame", path.display()));
        }
        let text = if is_plain { list.to_string() } else { session.timeline().to_string() };
        let text = format!("{text}# {}\n", about.replace(char::is_control, " "));
        output::write(path, text.as_bytes()).map_err(cannot("write", path))?;
        Ok(first_frame + list.0.len() as u64)
    }

    fn plays_alike(&self, list: &Route, played: &Session) -> Result<bool> {
        let mut session = self.start.session()?;
        list.play_by_flips(&mut session, played.position());
        Ok(session.console().ram() == played.console().ram() && session.console().state() == played.console().state())
    }

    fn command(&self, purpose: &str, replay: &Path) -> String {
        let [cart, replay] = [self.cart, replay].map(report::shell_word);
        let seed = self.start.launch.seed.filter(|_| self.is_plain).map(|seed| format!(" --seed {}", seed.int()));
        format!("to {purpose}: bonk8 run {cart} --input {replay}{}", seed.unwrap_or_default())
    }
}

/// Those that are worth telling of, each with a word for it.
pub fn attempts<'a>(
    nearest: Option<&'a Attempt>,
    furthest: &'a Attempt,
) -> impl Iterator<Item = (&'static str, &'a Attempt)> {
    let nearest = nearest.filter(|nearest| nearest.route != furthest.route).map(|nearest| ("nearest", nearest));
    nearest.into_iter().chain([("furthest", furthest)])
}

pub fn describe(which: &str, Attempt { route, values }: &Attempt) -> String {
    format!("the {which} it came, after {}: {}", report::count(route.0.len(), "frame"), values.join("; "))
}

fn is_failure(kind: Kind) -> bool {
    matches!(kind, Kind::Error | Kind::Hang)
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Error => "error",
        Kind::Hang => "hang",
        Kind::CoroutineError => "coroutine error",
        Kind::Late => "late frame",
    }
}

pub fn write_chart(path: &Path, chart: &Chart) -> Result {
    /// A picture narrower than this is enlarged.
    const LEAST_WIDTH: usize = 512;
    let (pixels, width) = chart.draw();
    let png = pictures::png_of_colours(&pixels, width, LEAST_WIDTH.div_ceil(width));
    output::write(path, &png).map_err(cannot("write", path))?;
    report::print(&match &chart.hero {
        Some([x, y]) => format!("{} shows where {x},{y} has been\n", path.display()),
        None => format!("{} shows only the map: no x and y were seen to answer to the buttons\n", path.display()),
    });
    Ok(())
}
