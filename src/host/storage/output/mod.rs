//! Writes files whole or not at all, and leaves each the kind of thing that it was.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::files::folder_of;
use super::names;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
/// On Windows, a virus scanner or an indexer that has just opened a file stops it from being replaced for a moment.
const RENAME_TRIES: u32 = if cfg!(windows) { 5 } else { 1 };

/// A file's next contents. The file itself does not change until [`Draft::commit`].
pub struct Draft {
    target: PathBuf,
    file: NamedTempFile,
    /// Whether the draft can take the target's place with nothing lost.
    can_replace: bool,
}

impl Draft {
    /// Fails now if the file could not be written later.
    pub fn new(path: &Path) -> io::Result<Self> {
        Self::with_mode(path, 0o666)
    }

    #[cfg(feature = "cli")]
    pub fn executable(path: &Path) -> io::Result<Self> {
        Self::with_mode(path, 0o777)
    }

    fn with_mode(path: &Path, mode: u32) -> io::Result<Self> {
        let elsewhere = |target| Ok(Self { target, file: NamedTempFile::new()?, can_replace: false });
        if is_stream(path) {
            return elsewhere(path.to_owned());
        }
        let target = followed(path)?;
        let old = fs::metadata(&target).map(Some).or_else(|cause| is_missing(&cause).then_some(None).ok_or(cause))?;
        match &old {
            Some(old) => check_writable(&target, old)?,
            None if cfg!(windows) => names::check_for_windows(&target).map_err(io::Error::other)?,
            None => {}
        }
        // The crate's own `tempfile_in` would put the draft's name in each error.
        let file = tempfile::Builder::new().prefix(".bonk8-").make_in(folder_of(&target), |path| create(path, mode));
        match (file, old) {
            (Ok(file), old) => {
                // A program is always made anew, as the old one may be running or may not be runnable.
                let is_program = mode & 0o111 != 0;
                let can_replace = old.is_none_or(|old| {
                    take_after(file.as_file(), &old, mode) && (is_program || !has_other_names(&target, &old))
                });
                Ok(Self { target, file, can_replace })
            }
            (Err(cause), Some(_)) if cause.kind() == io::ErrorKind::PermissionDenied => elsewhere(target),
            (Err(cause), _) => Err(cause),
        }
    }

    pub fn holding(mut self, bytes: &[u8]) -> io::Result<Self> {
        self.write_all(bytes).and(Ok(self))
    }

    /// Another way to write to the draft.
    #[cfg(feature = "cli")]
    pub fn handle(&self) -> io::Result<File> {
        self.file.as_file().try_clone()
    }

    /// Renames the draft, so that at every moment the file is the old one or the new one. A stream, a file with
    /// other names or another owner, and one that cannot be renamed over are written in place.
    pub fn commit(self) -> io::Result<()> {
        let Self { target, mut file, can_replace } = self;
        if can_replace {
            file.as_file().sync_all()?;
            for attempt in 0..RENAME_TRIES {
                std::thread::sleep(Duration::from_millis(10) * attempt);
                match file.persist(&target) {
                    Ok(_) => return Ok(()),
                    Err(refusal) if !target.is_file() => return Err(refusal.error),
                    Err(refusal) => file = refusal.file,
                }
            }
        }
        if is_stream(&target) {
            file.rewind()?;
            return io::copy(file.as_file_mut(), &mut open_stream(&target)?).map(drop);
        }
        overwrite(&mut File::options().write(true).open(&target)?, file.as_file_mut())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Draft::new(path)?.holding(bytes)?.commit()
}

/// What went wrong, and with which of several files.
#[cfg(feature = "cli")]
pub type Failure<'a> = (&'a Path, io::Error);

/// Changes all of some small files, or none.
#[cfg(feature = "cli")]
pub fn write_together<'a>(files: &[(&'a Path, &[u8])]) -> Result<(), Failure<'a>> {
    let mut drafts = Vec::new();
    for &(path, bytes) in files {
        let draft = Draft::new(path).and_then(|draft| draft.holding(bytes));
        drafts.push((path, draft.map_err(|cause| (path, cause))?));
    }
    let mut done: Vec<(&Path, io::Result<Vec<u8>>)> = Vec::new();
    for (path, draft) in drafts {
        let old = (!is_stream(path)).then(|| (path, fs::read(path)));
        if let Err(cause) = draft.commit() {
            for (path, old) in done {
                // The first failure is the one to tell of.
                let _ = match old {
                    Ok(bytes) => write(path, &bytes),
                    Err(cause) if is_missing(&cause) => followed(path).and_then(fs::remove_file),
                    Err(cause) => Err(cause),
                };
            }
            return Err((path, cause));
        }
        done.extend(old);
    }
    Ok(())
}

/// Makes new files, and the folders that they need. After a failure, none of them is left.
#[cfg(feature = "cli")]
pub fn create_together<'a>(files: &[(&'a Path, &[u8])]) -> Result<(), Failure<'a>> {
    let mut made: Vec<&Path> = Vec::new();
    let mut make = |path: &'a Path, bytes: &[u8]| {
        let is_needed = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let folders: Vec<_> = path.ancestors().skip(1).take_while(is_needed).collect();
        made.extend(folders.into_iter().rev());
        fs::create_dir_all(folder_of(path))?;
        let mut file = File::create_new(path)?;
        made.push(path);
        file.write_all(bytes).and_then(|()| file.sync_all())
    };
    let outcome = files.iter().try_for_each(|&(path, bytes)| make(path, bytes).map_err(|cause| (path, cause)));
    for path in made.iter().rev().filter(|_| outcome.is_err()) {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
    }
    outcome
}

/// Whether this is a pipe, a device, or a name such as `/dev/stdout` for a file that is open already.
pub fn is_stream(path: &Path) -> bool {
    if cfg!(windows) {
        return names::is_windows_device(&path.to_string_lossy()) || path.to_string_lossy().starts_with(r"\\.\");
    }
    let is_open_already =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it));
    is_open_already || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

pub fn open_stream(path: &Path) -> io::Result<File> {
    File::options().write(true).append(cfg!(unix)).open(path)
}

/// Where a chain of links ends, whether or not there is a file there yet.
pub fn followed(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(next);
    }
    Err(io::Error::other("its links go round in a circle"))
}

fn is_missing(cause: &io::Error) -> bool {
    cause.kind() == io::ErrorKind::NotFound
}

/// A rename asks only the folder, so the file's own lock is respected here.
fn check_writable(path: &Path, found: &Metadata) -> io::Result<()> {
    if found.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    let is_denied = |cause: io::Error| cause.kind() == io::ErrorKind::PermissionDenied;
    // WASI has no permissions, and so shows none.
    let is_locked = found.permissions().readonly() && cfg!(not(target_os = "wasi"));
    if is_locked || File::options().write(true).open(path).is_err_and(is_denied) {
        return Err(io::Error::other("it is read-only"));
    }
    Ok(())
}

/// The part that needs more room goes first, so that a full disk leaves the old contents whole.
fn overwrite(target: &mut File, source: &mut File) -> io::Result<()> {
    let (old_length, new_length) = (target.metadata()?.len(), source.metadata()?.len());
    let mut copy = |target: &mut File, start: u64, end: u64| {
        source.seek(SeekFrom::Start(start))?;
        target.seek(SeekFrom::Start(start))?;
        io::copy(&mut source.take(end.saturating_sub(start)), target)
    };
    copy(target, old_length, new_length).inspect_err(|_| drop(target.set_len(old_length)))?;
    copy(target, 0, old_length.min(new_length))?;
    target.set_len(new_length)?;
    target.sync_all()
}

#[cfg(unix)]
fn create(path: &Path, mode: u32) -> io::Result<File> {
    std::os::unix::fs::OpenOptionsExt::mode(File::options().read(true).write(true).create_new(true), mode).open(path)
}

#[cfg(not(unix))]
fn create(path: &Path, _mode: u32) -> io::Result<File> {
    File::create_new(path)
}

/// Gives `draft` the owner and the permissions of `old`, and tells whether it is then as good.
#[cfg(unix)]
fn take_after(draft: &File, old: &Metadata, mode: u32) -> bool {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    // Whoever may read a program may run it.
    let runnable = (old.mode() & 0o444) >> 2 & mode;
    let is_owned = fchown(draft, Some(old.uid()), Some(old.gid())).is_ok();
    // Some file systems have no permissions to set.
    let _ = draft.set_permissions(PermissionsExt::from_mode(old.mode() | runnable));
    is_owned
}

/// A draft gets its rights from the folder.
#[cfg(not(unix))]
fn take_after(_draft: &File, _old: &Metadata, _mode: u32) -> bool {
    true
}

#[cfg(unix)]
fn has_other_names(_path: &Path, found: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(found) > 1
}

#[cfg(windows)]
fn has_other_names(path: &Path, _found: &Metadata) -> bool {
    File::open(path).and_then(winapi_util::file::information).is_ok_and(|found| found.number_of_links() > 1)
}

#[cfg(not(any(unix, windows)))]
fn has_other_names(_path: &Path, _found: &Metadata) -> bool {
    false
}

#[cfg(test)]
mod tests;
