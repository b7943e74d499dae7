//! Changes on their way to the store. One that fails is tried again until the program ends, whichever game is playing
//! by then.

use std::io;
use std::sync::{Arc, Mutex};

use super::format::Format;
use super::record::Record;
use super::{Reason, SaveError, Store, copies, locked};

/// All games' saves in one [`Store`]. Copies of this share their queue, and any thread may [`flush`](Self::flush) it.
#[derive(Clone)]
pub struct Saves(Arc<Shared>);

struct Shared {
    store: Arc<dyn Store>,
    queue: Mutex<Queue>,
    /// Held while writing, when the queue must stay free.
    turn: Mutex<()>,
}

#[derive(Default)]
struct Queue {
    /// Only a flush takes any out.
    jobs: Vec<Job>,
    /// The keys that the latest flush could not write, each with the cause.
    failures: Vec<(String, String)>,
    news: Vec<News>,
}

/// Something that the player should hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum News {
    /// Saving has begun to fail. It is tried again at each flush.
    Failing { key: String, cause: String },
    /// A save could not be read, so the game starts without it. It is kept.
    Unreadable { key: String, cause: String },
    /// The game has saved over progress that it knew nothing of, which is now a kept copy.
    Kept { key: String },
}

impl std::fmt::Display for News {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Failing { key, cause } => write!(out, "cannot write {key} yet: {cause}"),
            Self::Unreadable { key, cause } => write!(out, "cannot read {key}, which is kept: {cause}"),
            Self::Kept { key } => write!(out, "the game has saved over {key}; the pause menu's saves have a copy"),
        }
    }
}

#[derive(Clone)]
pub(super) struct Job {
    pub key: String,
    pub change: Change,
    /// Why to keep a copy of what it replaces. With none, that is done only if the store holds a surprise.
    pub reason: Option<Reason>,
    /// A key that is removed once the job is done.
    pub source: Option<String>,
}

#[derive(Clone)]
pub(super) enum Change {
    /// Writes the units in which `new` differs from `known`. The others stay as another program may have left them.
    Merge {
        format: Format,
        known: Vec<u8>,
        new: Vec<u8>,
    },
    Replace(Vec<u8>),
    Remove,
    /// Takes the place if that is empty, and else becomes a copy.
    Offer(Vec<u8>),
    /// Becomes a copy.
    Shelve(Vec<u8>),
    /// Adds to the record that is there.
    Record(Box<Record>),
}

/// What becomes a copy, and why.
type Kept = (Vec<u8>, Reason);

impl Job {
    pub fn new(key: &str, change: Change, reason: Option<Reason>) -> Self {
        Self { key: key.to_owned(), change, reason, source: None }
    }

    /// What the key is to hold in place of `present`, and what must be kept first.
    fn outcome(&self, present: Option<Vec<u8>>) -> (Option<Vec<u8>>, Option<Kept>) {
        let (new, surprise) = match &self.change {
            Change::Merge { format, known, new } => {
                let (file, surprise) = merged(format, present.as_deref(), known, new);
                (Some(file), surprise)
            }
            Change::Replace(bytes) => (Some(bytes.clone()), None),
            Change::Remove => (None, None),
            Change::Offer(bytes) if present.as_ref().is_none_or(|present| present == bytes) => {
                (Some(bytes.clone()), None)
            }
            Change::Offer(bytes) | Change::Shelve(bytes) => {
                return (present, Some((bytes.clone(), self.reason.unwrap_or(Reason::Earlier))));
            }
            Change::Record(record) => match present.as_deref().map(|text| Record::read(&record.id, text)) {
                Some(None) => (Some(record.to_bytes()), Some(Reason::Damaged)),
                stored => (Some(record.joined(stored.flatten()).to_bytes()), None),
            },
        };
        let copy = present.filter(|present| Some(present) != new.as_ref()).zip(surprise.or(self.reason));
        (new, copy)
    }

    /// Tells whether it made a copy.
    fn carry_out(&self, store: &dyn Store) -> io::Result<bool> {
        let present = store.get(&self.key)?;
        let (new, copy) = self.outcome(present.clone());
        if let Some((bytes, reason)) = &copy {
            let date = self.source.as_ref().and_then(|source| store.about(source)?.date).unwrap_or(store.now());
            let kept = copies::keep(store, &self.key, bytes, *reason, date);
            // A player deletes things to make room, so a full store must not stand in the way of that.
            if *reason != Reason::Deleted {
                kept?;
            }
        }
        match &new {
            _ if new == present => {}
            Some(bytes) => store.put(&self.key, bytes)?,
            None => store.remove(&self.key)?,
        }
        if let Some(source) = &self.source {
            store.remove(source)?;
        }
        Ok(copy.is_some())
    }
}

/// The file with a game's changes in it, and any reason to keep the present one that the game could not know of.
fn merged(format: &Format, present: Option<&[u8]>, known: &[u8], new: &[u8]) -> (Vec<u8>, Option<Reason>) {
    let (mut bytes, mut surprise) = match present.map(|file| format.decode(file)) {
        Some(Ok(decoded)) => (decoded.bytes, decoded.is_overruled.then_some(Reason::NewVersion)),
        Some(Err(_)) => (known.to_vec(), Some(Reason::Damaged)),
        None => (known.to_vec(), None),
    };
    let unit = format.unit();
    for ((stored, known), new) in bytes.chunks_mut(unit).zip(known.chunks(unit)).zip(new.chunks(unit)) {
        if new != known && stored != new {
            if stored != known {
                surprise = surprise.or(Some(Reason::OtherWindow));
            }
            stored.copy_from_slice(new);
        }
    }
    (format.encode(&bytes), surprise)
}

impl Saves {
    pub fn new(store: Arc<dyn Store>) -> Self {
        Self(Arc::new(Shared { store, queue: Mutex::default(), turn: Mutex::default() }))
    }

    pub fn store(&self) -> &dyn Store {
        &*self.0.store
    }

    /// Tries every change that is waiting, in order. A front end calls this several times a second, and before it ends.
    pub fn flush(&self) {
        let _turn = locked(&self.0.turn);
        let jobs = locked(&self.0.queue).jobs.clone();
        if jobs.is_empty() {
            return;
        }
        let _lock = self.store().lock();
        let mut failures: Vec<(String, String)> = Vec::new();
        // Those that stay in the queue, before the job in hand.
        let mut staying = 0;
        for job in jobs {
            if failures.iter().any(|(key, _)| *key == job.key) {
                staying += 1;
                continue;
            }
            match job.carry_out(self.store()) {
                Ok(has_copied) => staying += usize::from(locked(&self.0.queue).finish(staying, job, has_copied)),
                Err(cause) => {
                    failures.push((job.key, cause.to_string()));
                    staying += 1;
                }
            }
        }
        let mut queue = locked(&self.0.queue);
        // A game's record is only a means to its saves, which come after it.
        if let Some((key, cause)) = failures.last().cloned().filter(|_| queue.failures.is_empty()) {
            queue.news.push(News::Failing { key, cause });
        }
        queue.failures = failures;
    }

    /// Whether a [`Self::flush`] has anything to write.
    pub fn has_changes(&self) -> bool {
        !locked(&self.0.queue).jobs.is_empty()
    }

    /// The keys that the latest flush could not write, each with the cause.
    pub fn failures(&self) -> Vec<(String, String)> {
        locked(&self.0.queue).failures.clone()
    }

    pub fn take_news(&self) -> Vec<News> {
        std::mem::take(&mut locked(&self.0.queue).news)
    }

    pub(super) fn tell(&self, news: News) {
        locked(&self.0.queue).tell(news);
    }

    /// A game may save on every frame, so a change that follows on from the previous one joins it.
    pub(super) fn add(&self, job: Job) {
        let jobs = &mut locked(&self.0.queue).jobs;
        if let Some(previous) = jobs.iter_mut().rev().find(|previous| previous.key == job.key)
            && let Change::Merge { new: so_far, format: same_format, .. } = &mut previous.change
            && let Change::Merge { format, known, new } = &job.change
            && (job.reason.is_none() && so_far == known && same_format == format)
        {
            so_far.clone_from(new);
        } else {
            jobs.push(job);
        }
    }

    /// What a key holds, or will hold once the queue has been written.
    pub(super) fn get(&self, key: &str) -> Result<Option<Vec<u8>>, SaveError> {
        // A job that is written between these two lines is applied twice, which gives the same.
        let jobs: Vec<Job> = locked(&self.0.queue).jobs.iter().filter(|job| job.key == key).cloned().collect();
        let stored = match self.store().get(key) {
            Err(cause) if jobs.is_empty() => return Err(SaveError::Read { key: key.to_owned(), cause }),
            stored => stored.unwrap_or_default(),
        };
        Ok(jobs.iter().fold(stored, |present, job| job.outcome(present).0))
    }

    /// The names in a folder, with those that are still on their way.
    pub(super) fn list(&self, folder: &str) -> Vec<String> {
        let queue = locked(&self.0.queue);
        let waiting = queue.jobs.iter().filter_map(|job| job.key.strip_prefix(folder));
        let waiting: Vec<String> = waiting.map(str::to_owned).collect();
        drop(queue);
        let mut names = self.store().list(folder);
        for name in waiting {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

impl Queue {
    /// Takes out the job at `index`, which has been written as `done`. Tells whether it stays, as the game has added
    /// to it meanwhile.
    fn finish(&mut self, index: usize, done: Job, has_copied: bool) -> bool {
        let Change::Merge { new: written, .. } = done.change else {
            self.jobs.remove(index);
            return false;
        };
        if has_copied && done.reason == Some(Reason::WentBack) {
            self.tell(News::Kept { key: done.key });
        }
        let job = &mut self.jobs[index];
        match &mut job.change {
            Change::Merge { known, new, .. } if *new != written => {
                *known = written;
                job.reason = None;
                true
            }
            _ => {
                self.jobs.remove(index);
                false
            }
        }
    }

    fn tell(&mut self, news: News) {
        /// A front end that never asks for the news must not fill the memory.
        const MOST: usize = 64;
        if !self.news.contains(&news) && self.news.len() < MOST {
            self.news.push(news);
        }
    }
}
