//! All of a store as one zip file, laid out as the desktop's data folder is. `docs/formats.md` describes it.

use std::io::{self, Cursor, Read, Write};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::file_names::portable_path;
use super::queue::{Change, Job};
use super::record::Record;
use super::{Reason, SaveError, Saves};
use crate::console::LARGEST_STATE;

const MARK: &str = "backup.txt";
const HEADING: &str = "bonk8 backup, version 1";
/// A zip file can unpack to a thousand times its size.
const LARGEST_CONTENTS: usize = 1 << 30;

/// What happens when the store already has something else under a key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Clash {
    /// The backup wins, and what was there becomes a kept copy.
    Replace,
    /// What is there stays. These are named for their contents, or are no one's work.
    Stay,
    JoinRecords,
    JoinLines,
}

/// The folders and files that a backup has.
const PARTS: [(&str, Clash); 11] = [
    ("cdata/", Clash::Replace),
    ("cstore/", Clash::Replace),
    ("states/", Clash::Replace),
    (Record::FOLDER, Clash::JoinRecords),
    ("carts/", Clash::Stay),
    ("cstore-notes/", Clash::Stay),
    ("kept/", Clash::Stay),
    ("pages/", Clash::Stay),
    ("versions/", Clash::Stay),
    ("favourites", Clash::JoinLines),
    ("recent", Clash::JoinLines),
];

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BackupError {
    #[error("this is not a zip file, or it is damaged or cut off ({0})")]
    Zip(#[from] ZipError),
    #[error("the zip file is damaged ({0})")]
    Damaged(#[from] io::Error),
    #[error("the zip file holds no saves or carts of bonk8's")]
    Foreign,
    #[error("the backup is from a newer bonk8: this one reads version 1")]
    Newer,
    #[error("the backup unpacks to over the limit of {} MiB, or has a file of over {} MiB", LARGEST_CONTENTS >> 20, LARGEST_STATE >> 20)]
    TooLarge,
    #[error(transparent)]
    Save(#[from] SaveError),
}

/// The keys that a backup has changed.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Restored {
    pub added: Vec<String>,
    /// Each has a kept copy of what it held.
    pub replaced: Vec<String>,
}

impl Saves {
    /// A zip file of every game's saves, slots and kept copies, and of any carts that the store has.
    pub fn back_up(&self) -> Result<Vec<u8>, BackupError> {
        self.flush();
        let (_lock, mut zip) = (self.store().lock(), ZipWriter::new(Cursor::new(Vec::new())));
        zip.start_file(MARK, SimpleFileOptions::default())?;
        writeln!(zip, "{HEADING}")?;
        for key in PARTS.iter().flat_map(|(part, _)| self.keys_below(part)) {
            if let Some(bytes) = self.get(&key)? {
                zip.start_file(&key, SimpleFileOptions::default())?;
                zip.write_all(&bytes)?;
            }
        }
        Ok(zip.finish()?.into_inner())
    }

    /// Adds what a backup has, or a zip file of a data folder. Nothing is lost, and a bad file changes nothing.
    pub fn take_back(&self, zip: &[u8]) -> Result<Restored, BackupError> {
        let (mut restored, mut jobs) = (Restored::default(), Vec::new());
        for (key, clash, bytes) in read(zip)? {
            let change = match (self.get(&key)?, clash) {
                (None, _) => {
                    restored.added.push(key.clone());
                    Change::Replace(bytes)
                }
                (Some(present), _) if present == bytes => continue,
                (Some(_), Clash::Stay) => continue,
                (Some(_), Clash::Replace) => {
                    restored.replaced.push(key.clone());
                    Change::Replace(bytes)
                }
                (Some(present), Clash::JoinRecords) => {
                    let id = key.trim_start_matches(Record::FOLDER).trim_end_matches(".txt");
                    let Some(record) = Record::read(id, &present) else { continue };
                    Change::Record(Box::new(record.joined(Record::read(id, &bytes))))
                }
                (Some(present), Clash::JoinLines) => Change::Replace(joined_lines(&present, &bytes)),
            };
            jobs.push(Job::new(&key, change, (clash == Clash::Replace).then_some(Reason::Replaced)));
        }
        for job in jobs {
            self.add(job);
        }
        self.flush();
        Ok(restored)
    }

    /// The keys in and below a folder. Anything else is taken for a key itself.
    pub(super) fn keys_below(&self, path: &str) -> Vec<String> {
        if !path.ends_with('/') {
            return vec![path.to_owned()];
        }
        // A game may include a hidden file. Anywhere else, such a one is the system's, or is still being written.
        let names = self.list(path).into_iter().filter(|name| !name.starts_with('.') || path.starts_with("carts/"));
        names.flat_map(|name| self.keys_below(&format!("{path}{name}"))).collect()
    }
}

fn read(zip: &[u8]) -> Result<Vec<(String, Clash, Vec<u8>)>, BackupError> {
    let mut zip = ZipArchive::new(Cursor::new(zip))?;
    let (mut files, mut room, mut is_marked) = (Vec::new(), LARGEST_CONTENTS, false);
    for index in 0..zip.len() {
        let file = zip.by_index(index)?;
        let path = file.name().replace('\\', "/");
        // A folder that someone has zipped is often inside the zip file whole.
        let inner = path.split_once('/').map_or("", |(_, inner)| inner);
        let part = [&path[..], inner].into_iter().find_map(|key| Some((key, clash_of(key)?)));
        if !file.is_file() || part.is_none() && path != MARK && inner != MARK {
            continue;
        }
        let mut bytes = Vec::new();
        file.take(LARGEST_STATE as u64 + 1).read_to_end(&mut bytes)?;
        room = room.checked_sub(bytes.len()).filter(|_| bytes.len() <= LARGEST_STATE).ok_or(BackupError::TooLarge)?;
        match part {
            Some((key, clash)) => files.push((key.to_owned(), clash, bytes)),
            None if crate::cart::decode_text(&bytes).trim_ascii() == HEADING.as_bytes() => is_marked = true,
            None => return Err(BackupError::Newer),
        }
    }
    let has_saves = files.iter().any(|(_, clash, _)| *clash == Clash::Replace);
    if is_marked || has_saves { Ok(files) } else { Err(BackupError::Foreign) }
}

/// There is none for what is no part of a backup, nor for a path that could lead out of a folder.
fn clash_of(key: &str) -> Option<Clash> {
    let is_in = |part: &str| if part.ends_with('/') { key.starts_with(part) } else { key == part };
    PARTS.into_iter().find(|(part, _)| is_in(part) && portable_path(key) == key).map(|(_, clash)| clash)
}

fn joined_lines(present: &[u8], more: &[u8]) -> Vec<u8> {
    let mut lines: Vec<&[u8]> = Vec::new();
    for line in [present, more].into_iter().flat_map(|text| text.split(|&byte| byte == b'\n')).map(<[u8]>::trim_ascii) {
        if !line.is_empty() && !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.join(&b'\n')
}
