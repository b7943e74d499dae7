//! Writes saves on a thread of its own, so that a slow disk never costs a frame.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::host::report;
use crate::host::storage::data_folder::DataFolder;
use crate::saves::Saves;

/// A cart may change its save on every frame. Only the latest is written, this often.
const INTERVAL: Duration = Duration::from_millis(200);

/// When this is dropped, it tries once more, and reports what is lost.
pub struct Saving {
    pub saves: Saves,
    root: PathBuf,
    /// The thread ends when the sender is dropped.
    writer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Saving {
    /// With no player to show the news, the thread prints it.
    pub fn start(folder: Arc<DataFolder>, has_player: bool) -> Self {
        let (root, saves, (stop, stopped)) = (folder.root().to_owned(), Saves::new(folder), mpsc::channel());
        let shared = saves.clone();
        let thread = thread::spawn(move || {
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                shared.flush();
                if !has_player {
                    print_news(&shared);
                }
            }
        });
        Self { saves, root, writer: Some((stop, thread)) }
    }
}

fn print_news(saves: &Saves) {
    for news in saves.take_news() {
        report::notice(&news.to_string());
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.writer.take() {
            drop(stop);
            // If it has panicked, that has been printed, and the saves are still to be written.
            let _ = thread.join();
        }
        self.saves.flush();
        print_news(&self.saves);
        for (key, cause) in self.saves.failures() {
            report::loss(&format!("{} was not saved: {cause}", self.root.join(key).display()));
        }
    }
}
