//! Writes saves on a thread of its own, so that a slow disk never costs a frame.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::host::report;
use crate::host::storage::files;

/// A cart may change its save on every frame. Only the latest is written, at most this often.
const INTERVAL: Duration = Duration::from_millis(200);

type Job = (PathBuf, Vec<u8>);

/// Finishes its writes when it is dropped.
#[derive(Default)]
pub struct Writer(Option<(Sender<Job>, JoinHandle<()>)>);

impl Writer {
    pub fn write(&mut self, path: PathBuf, bytes: Vec<u8>) {
        let (sender, _) = self.0.get_or_insert_with(|| {
            let (sender, jobs) = mpsc::channel();
            (sender, thread::spawn(move || work(&jobs)))
        });
        // The thread lives for as long as the sender does.
        let _ = sender.send((path, bytes));
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn work(jobs: &Receiver<Job>) {
    let (mut next_turn, mut has_complained) = (Instant::now(), false);
    while let Ok(first) = jobs.recv() {
        let more = std::iter::from_fn(|| jobs.recv_timeout(next_turn.checked_duration_since(Instant::now())?).ok());
        let mut latest = BTreeMap::from([first]);
        latest.extend(more);
        latest.extend(jobs.try_iter().take(4096));
        for (path, bytes) in latest {
            if let Err(cause) = files::write_atomically(&path, &bytes)
                && !std::mem::replace(&mut has_complained, true)
            {
                report::notice(&format!("cannot write {}: {cause}", path.display()));
            }
        }
        next_turn = Instant::now() + INTERVAL;
    }
}
