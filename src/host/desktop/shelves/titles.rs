//! Reads the title of every cart below a folder on a thread of its own, and keeps them in an index for the next time.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use crate::host::storage::{files, output};
use crate::player::Title;
use crate::spec::p8scii;

const HEADING: &str = "bonk8 titles, version 1";
/// So that a shelf on a whole disk comes to an end.
const MOST_FILES: usize = 200_000;
const LONGEST_TITLE: usize = 80;
/// How long the first picture waits for the titles, so that a small or known folder never changes its order.
const FIRST_WAIT: Duration = Duration::from_millis(100);

/// Titles and bylines, by a checksum of the file's path, size and time.
type Index = HashMap<u64, [Vec<u8>; 2]>;

pub struct TitleReader {
    titles: Receiver<Title>,
    deadline: Instant,
}

impl TitleReader {
    pub fn start(root: PathBuf, index: PathBuf) -> Self {
        let (sender, titles) = mpsc::channel();
        // With no thread, the carts go by their files' names.
        let _ = std::thread::Builder::new().name("titles".into()).spawn(move || read_all(root, &index, &sender));
        Self { titles, deadline: Instant::now() + FIRST_WAIT }
    }

    /// Those that have come in, and whether more may.
    pub fn take(&mut self) -> (Vec<Title>, bool) {
        let mut titles = Vec::new();
        loop {
            match self.titles.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
                Ok(title) => titles.push(title),
                Err(why) => return (titles, why == RecvTimeoutError::Timeout),
            }
        }
    }
}

fn read_all(root: PathBuf, index_path: &Path, sender: &Sender<Title>) -> Option<()> {
    /// A first reading that is cut short loses no more than this many.
    const BATCH: usize = 500;
    let (mut old, mut index) = (read_index(index_path).unwrap_or_default(), Index::new());
    let send = |path, [title, byline]: [Vec<u8>; 2]| sender.send(Title { path, title, byline }).ok();
    let mut unknown = Vec::new();
    for (path, file) in games_below(root) {
        let Some(key) = key(&path, &file) else { continue };
        match old.remove(&key) {
            Some(known) => send(path, index.entry(key).or_insert(known).clone())?,
            None => unknown.push((key, path, file)),
        }
    }
    for batch in unknown.chunks(BATCH) {
        for (key, path, file) in batch {
            let title = super::first_cart(file.clone()).map(|cart| cart.title()).unwrap_or_default();
            let printable = |text: Vec<u8>| text.into_iter().filter(|&it| it >= 16).take(LONGEST_TITLE).collect();
            send(path.clone(), index.entry(*key).or_insert(<[_; 2]>::from(title).map(printable)).clone())?;
        }
        // The index only saves time, so a failure to write it is no loss.
        let _ = write_index(index_path, &index);
    }
    Some(())
}

/// The nearest first. Links to folders are not followed, as they may lead in a circle.
fn games_below(root: PathBuf) -> Vec<(String, PathBuf)> {
    let (mut games, mut folders, mut budget) = (Vec::new(), VecDeque::from([(String::new(), root)]), MOST_FILES);
    while let Some((above, folder)) = folders.pop_front() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(budget) {
            budget -= 1;
            match super::name_on_shelf(&entry) {
                Some(name) if !name.ends_with('/') => games.push((format!("{above}{name}"), entry.path())),
                Some(name) if !entry.path().is_symlink() => folders.push_back((format!("{above}{name}"), entry.path())),
                _ => {}
            }
        }
    }
    games
}

fn key(path: &str, file: &Path) -> Option<u64> {
    let metadata = fs::metadata(file).ok()?;
    let stamp = format!("{} {:?}", metadata.len(), metadata.modified().ok()?);
    Some(u64::from(crc32fast::hash(path.as_bytes())) << 32 | u64::from(crc32fast::hash(stamp.as_bytes())))
}

fn read_index(path: &Path) -> Option<Index> {
    let text = String::from_utf8(files::read_at_most(path, 128 << 20).ok()?).ok()?;
    let line = |line: &str| {
        let (key, names) = line.split_once('\t')?;
        let names = <[&str; 2]>::from(names.split_once('\t')?).map(|name| p8scii::from_unicode(name.as_bytes()));
        Some((u64::from_str_radix(key, 16).ok()?, names))
    };
    Some(text.strip_prefix(HEADING)?.lines().filter_map(line).collect())
}

fn write_index(path: &Path, index: &Index) -> std::io::Result<()> {
    let line = |(key, names): (&u64, &[Vec<u8>; 2])| {
        format!("{key:x}\t{}\t{}\n", p8scii::to_unicode(&names[0]), p8scii::to_unicode(&names[1]))
    };
    fs::create_dir_all(files::folder_of(path))?;
    output::write(path, format!("{HEADING}\n{}", index.iter().map(line).collect::<String>()).as_bytes())
}
