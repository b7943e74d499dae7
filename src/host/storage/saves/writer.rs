//! Writes saves on a thread of its own, so that a slow disk never costs a frame. One that fails is tried again until
//! the program ends, whichever game is playing by then.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{io, thread};

use super::Format;
use crate::host::report;
use crate::host::storage::{files, output};

/// A cart may change its save on every frame. Only the latest is written, at most this often.
const INTERVAL: Duration = Duration::from_millis(200);
/// A program that has held the lock for this many milliseconds is taken to be stopped.
const LOCK_PATIENCE: u32 = 2000;
/// Refusals that are named at the end.
const MOST_REFUSALS: usize = 16;

/// A file's next data.
#[derive(Clone, PartialEq, Eq)]
struct Job {
    format: Format,
    data: Vec<u8>,
    /// For each byte, whether this program changed it. The others stay as another program may have left them.
    changed: Vec<bool>,
}

#[derive(Default)]
struct Queue {
    jobs: BTreeMap<PathBuf, Job>,
    /// Why each file is not yet as it should be.
    failures: BTreeMap<PathBuf, String>,
    /// The first of those that the window has not shown.
    trouble: Option<String>,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { jobs: BTreeMap::new(), failures: BTreeMap::new(), trouble: None });
static HAS_JOBS: Condvar = Condvar::new();
/// Held while writing, when the queue must stay free.
static TURN: Mutex<()> = Mutex::new(());

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has `data` written to `path`: all of it, or if it is known what the cart found there, what differs from that.
pub fn write(path: PathBuf, format: Format, before: Option<&[u8]>, data: &[u8]) {
    static START: Once = Once::new();
    START.call_once(|| drop(thread::spawn(work)));
    let mut queue = queue();
    let blank = || Job { format, data: Vec::new(), changed: vec![false; data.len()] };
    let job = queue.jobs.entry(path).or_insert_with(blank);
    job.data = data.to_vec();
    for (start, changed) in (0..).step_by(format.unit()).zip(job.changed.chunks_mut(format.unit())) {
        let unit = start..start + changed.len();
        if before.is_none_or(|before| before[unit.clone()] != data[unit]) {
            changed.fill(true);
        }
    }
    HAS_JOBS.notify_one();
}

/// What is still on its way to `path`.
pub fn pending(path: &Path) -> Option<Vec<u8>> {
    queue().jobs.get(path).map(|job| job.data.clone())
}

/// Notes that data for `path` was turned away, unless a later write makes up for it.
pub fn refuse(path: &Path, cause: &str) {
    let mut queue = queue();
    if queue.failures.len() < MOST_REFUSALS {
        queue.failures.insert(path.to_owned(), cause.to_owned());
    }
}

/// News of a save that has begun to fail, for the window. The terminal has had it.
#[cfg(feature = "window")]
pub fn take_trouble() -> Option<String> {
    queue().trouble.take()
}

/// Tries every write that is waiting.
pub fn flush() {
    let _turn = TURN.lock();
    let jobs = queue().jobs.clone();
    for (path, job) in jobs {
        let outcome = job.write(&path);
        let mut queue = queue();
        match outcome {
            Ok(()) => {
                queue.failures.remove(&path);
                if queue.jobs.get(&path) == Some(&job) {
                    queue.jobs.remove(&path);
                }
            }
            Err(cause) => {
                if queue.failures.is_empty() {
                    report::notice(&format!("cannot write {} yet: {cause}", path.display()));
                    queue.trouble = Some(format!("cannot save: {cause}"));
                }
                queue.failures.insert(path, cause.to_string());
            }
        }
    }
}

/// For the end of the program: tries once more, and reports what is lost.
pub fn finish() {
    flush();
    // The thread must not be ended with a draft half made.
    let _turn = TURN.lock();
    let Queue { failures, .. } = std::mem::take(&mut *queue());
    failures.iter().for_each(|(path, cause)| report::loss(&format!("{} was not saved: {cause}", path.display())));
}

fn work() {
    loop {
        drop(HAS_JOBS.wait_while(queue(), |queue| queue.jobs.is_empty()));
        flush();
        thread::sleep(INTERVAL);
    }
}

impl Job {
    fn write(&self, path: &Path) -> io::Result<()> {
        let folder = files::folder_of(path);
        fs::create_dir_all(folder)?;
        let _lock = lock(&folder.with_file_name(".lock"));
        let mut data = self.data.clone();
        let present = files::read(path).ok().and_then(|bytes| self.format.decode(&bytes).ok()).unwrap_or_default();
        for ((byte, present), _) in data.iter_mut().zip(present).zip(&self.changed).filter(|(_, changed)| !**changed) {
            *byte = present;
        }
        output::write(path, &self.format.encode(&data))
    }
}

/// Keeps other copies of the program from writing between our reading and our writing. A save matters more than that.
fn lock(path: &Path) -> Option<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path).ok()?;
    for _ in 0..LOCK_PATIENCE {
        let Err(TryLockError::WouldBlock) = file.try_lock() else { break };
        thread::sleep(Duration::from_millis(1));
    }
    Some(file)
}
