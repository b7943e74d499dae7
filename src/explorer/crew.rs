//! The threads, and the bookmarks that take them to any point.
//!
//! Work comes in rounds. What a job gives depends only on the job and on what was known before its round, and results
//! are taken in the jobs' order. So the number of threads changes nothing but the time.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::route::{Buttons, Point, Route};
use super::runner::{Bookmark, Runner};
use super::{ExploreError, Monitor, Plan, Progress, Stage};
use crate::session::Session;

/// Bookmarks are taken only at multiples of this many frames, so that points near each other share one.
const GRID: u32 = 8;
/// Those at multiples of this are taken in passing and kept longer, as many later points depend on each.
const ANCHOR_GRID: u32 = 128;
/// How far back from a point its anchors count as used, and the rounds by which they outlast other bookmarks.
const ANCHOR_REACH: u32 = 4 * ANCHOR_GRID;
const ANCHOR_GRACE: u64 = 400;
/// What the bookmarks would take if they shared nothing.
const MOST_BOOKMARK_BYTES: usize = 512 << 20;
/// Lua's nested calls are native ones too.
const STACK_SIZE: usize = 8 << 20;

/// A leg's number, and a frame on it.
type Key = (u64, u32);

struct Kept {
    bookmark: Arc<Bookmark>,
    /// The latest round that had a use for it.
    round: u64,
}

pub struct Crew<'a> {
    session: &'a Session,
    plan: &'a Plan,
    monitor: &'a dyn Monitor,
    runners: Vec<Runner<'a>>,
    pub is_blind: bool,
    has_coverage: bool,
    first: Arc<Bookmark>,
    bookmarks: FxHashMap<Key, Kept>,
    bookmark_bytes: usize,
    round: u64,
    legs: u64,
    /// All that have been run.
    pub frames: u64,
}

/// How a runner gets to a point.
struct Approach {
    bookmark: Arc<Bookmark>,
    buttons: Vec<Buttons>,
    /// The bookmarks to take on the way, the last first.
    wanted: Vec<Key>,
}

/// What came of one job. It has no result if the time ran out first.
struct Done<R> {
    job: usize,
    result: Option<R>,
    taken: Vec<(Key, Arc<Bookmark>)>,
}

impl<'a> Crew<'a> {
    pub fn new(
        session: &'a Session,
        plan: &'a Plan,
        monitor: &'a dyn Monitor,
        is_blind: bool,
    ) -> Result<Self, ExploreError> {
        let first = Arc::new(Runner::new(session, monitor, is_blind)?.bookmark(None));
        let (runners, bookmarks) = (Vec::new(), FxHashMap::default());
        let (bookmark_bytes, round, legs, frames) = (0, 0, 0, 0);
        let has_coverage = true;
        Ok(Self {
            session,
            plan,
            monitor,
            runners,
            is_blind,
            has_coverage,
            first,
            bookmarks,
            bookmark_bytes,
            round,
            legs,
            frames,
        })
    }

    /// A runner at the start that paints and makes sound, as a replay does.
    pub fn faithful_runner(&self) -> Result<Runner<'a>, ExploreError> {
        Runner::new(self.session, self.monitor, false)
    }

    /// Spares all later rounds the cost of coverage.
    pub fn stop_covering(&mut self) {
        self.has_coverage = false;
        self.runners.clear();
    }

    /// Of the frames or the time, whichever is further gone.
    pub fn share_used(&self) -> f64 {
        let of_frames = self.plan.budget.map_or(0.0, |budget| self.frames as f64 / budget.max(1) as f64);
        of_frames.max(self.monitor.share_used())
    }

    /// About how many frames can still be run.
    pub fn frames_left(&self) -> u64 {
        let by_time = match self.monitor.share_used() {
            0.0 => u64::MAX,
            used => (self.frames as f64 * (1.0 - used) / used) as u64,
        };
        by_time.min(self.frames_left_in_budget())
    }

    pub fn frames_left_in_budget(&self) -> u64 {
        self.plan.budget.map_or(u64::MAX, |budget| budget.saturating_sub(self.frames))
    }

    pub fn show(&self, stage: Stage) {
        self.monitor.show(&Progress { frames: self.frames, share_used: self.share_used().min(1.0), stage });
    }

    /// The end of a new leg.
    pub fn extend(&mut self, from: &Point, buttons: &[Buttons]) -> Point {
        self.legs += 1;
        match from.frame {
            0 => from.extended(self.legs, &Route(buttons.into()).played_from(self.session.console()).0),
            _ => from.extended(self.legs, buttons),
        }
    }

    /// Does `work` for each job, with a runner that stands at its point. A job that the time ran out before has no result.
    pub fn run<J: Sync, R: Send>(
        &mut self,
        jobs: &[(Point, J)],
        work: impl Fn(&mut Runner, &J) -> R + Sync,
    ) -> Result<Vec<Option<R>>, ExploreError> {
        self.round += 1;
        while self.runners.len() < self.plan.threads.get().min(jobs.len()) {
            let runner = Runner::new(self.session, self.monitor, self.is_blind)?;
            self.runners.push(if self.has_coverage { runner.with_coverage() } else { runner });
        }
        let approaches: Vec<_> = jobs.iter().map(|(point, _)| self.approach(point)).collect();
        let next = AtomicUsize::new(0);
        let take_jobs = |runner: &mut Runner| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let do_job = |job: usize| {
                let (has_arrived, taken) = approaches[job].follow(runner);
                Done { job, result: has_arrived.then(|| work(runner, &jobs[job].1)), taken }
            };
            numbers.take_while(|&job| job < jobs.len()).map(do_job).collect::<Vec<_>>()
        };
        let mut done = in_parallel(&mut self.runners, take_jobs).map_err(ExploreError::Thread)?;
        for runner in &mut self.runners {
            self.frames += std::mem::take(&mut runner.spent);
        }
        if let Some(failure) = self.runners.iter_mut().find_map(|runner| runner.failure.take()) {
            return Err(failure);
        }
        if self.runners.iter_mut().any(|runner| runner.console().exploration().has_looked) {
            // The routes so far are good, as nothing looked on the way. Their bookmarks lack the screen.
            (self.is_blind, self.bookmark_bytes) = (false, 0);
            self.runners.clear();
            self.bookmarks.clear();
            return self.run(jobs, work);
        }
        done.sort_unstable_by_key(|done| done.job);
        for (key, bookmark) in done.iter_mut().flat_map(|done| done.taken.drain(..)) {
            self.keep(key, bookmark);
        }
        Ok(done.into_iter().map(|done| done.result).collect())
    }

    /// Keeps a bookmark that a job has taken at `point`.
    pub fn remember(&mut self, point: &Point, bookmark: Bookmark) {
        self.keep((point.leg.id, point.frame), Arc::new(bookmark));
    }

    /// The first frame from `frame` on that can have a bookmark.
    pub fn next_stop(frame: u32) -> u32 {
        frame.next_multiple_of(GRID)
    }

    fn keep(&mut self, key: Key, bookmark: Arc<Bookmark>) {
        self.bookmark_bytes += bookmark.size();
        if let Some(twin) = self.bookmarks.insert(key, Kept { bookmark, round: self.round }) {
            self.bookmark_bytes -= twin.bookmark.size();
        }
        if self.bookmark_bytes > MOST_BOOKMARK_BYTES {
            let worth =
                |key: Key, kept: &Kept| kept.round + if key.1.is_multiple_of(ANCHOR_GRID) { ANCHOR_GRACE } else { 0 };
            let mut keys: Vec<_> = self.bookmarks.iter().map(|(&key, kept)| (worth(key, kept), key)).collect();
            keys.sort_unstable();
            for (_, key) in &keys[..keys.len().div_ceil(8)] {
                self.bookmark_bytes -= self.bookmarks.remove(key).map_or(0, |kept| kept.bookmark.size());
            }
        }
    }

    fn approach(&mut self, point: &Point) -> Approach {
        let (mut found, mut wanted) = (None, Vec::new());
        'back: for Point { leg, frame: end } in point.way_back() {
            for frame in (leg.start() / GRID + 1..=end / GRID).rev().map(|line| line * GRID) {
                let is_anchor = frame.is_multiple_of(ANCHOR_GRID);
                if found.is_some() && frame + ANCHOR_REACH < point.frame {
                    break 'back;
                } else if found.is_some() && !is_anchor {
                    continue;
                }
                match self.bookmarks.get_mut(&(leg.id, frame)) {
                    Some(kept) => {
                        kept.round = self.round;
                        found.get_or_insert_with(|| kept.bookmark.clone());
                    }
                    None if found.is_none() && (is_anchor || wanted.is_empty()) => wanted.push((leg.id, frame)),
                    None => {}
                }
            }
        }
        let bookmark = found.unwrap_or_else(|| self.first.clone());
        Approach { buttons: point.buttons_since(bookmark.frame()), bookmark, wanted }
    }
}

impl Approach {
    /// Tells whether the runner got there with the game going on, and gives the bookmarks that it took.
    fn follow(&self, runner: &mut Runner) -> (bool, Vec<(Key, Arc<Bookmark>)>) {
        let (mut taken, mut wanted) = (Vec::new(), self.wanted.iter().rev().peekable());
        if let Err(failure) = runner.return_to(&self.bookmark) {
            runner.failure = Some(failure);
            return (false, taken);
        }
        for &buttons in &self.buttons {
            if runner.must_stop() || runner.play(buttons).is_last {
                return (false, taken);
            }
            if let Some(&key) = wanted.next_if(|&&(_, frame)| frame == runner.standing.frame) {
                taken.push((key, Arc::new(runner.bookmark(Some(&self.bookmark)))));
            }
        }
        // Another thread found these first, when it played the same frames.
        runner.take_gains();
        (true, taken)
    }
}

/// Gives all that `work` gives, for each runner on a thread of its own.
fn in_parallel<'a, T: Send>(
    runners: &mut [Runner<'a>],
    work: impl Fn(&mut Runner<'a>) -> Vec<T> + Sync,
) -> std::io::Result<Vec<T>> {
    let Some((own, others)) = runners.split_first_mut() else { return Ok(Vec::new()) };
    std::thread::scope(|scope| {
        let builder = || std::thread::Builder::new().stack_size(STACK_SIZE);
        let threads = others.iter_mut().map(|runner| builder().spawn_scoped(scope, || work(runner)));
        let threads = threads.collect::<Result<Vec<_>, _>>()?;
        let mut all = work(own);
        for thread in threads {
            all.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        Ok(all)
    })
}
