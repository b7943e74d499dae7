//! The files in the user's configuration folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::cart;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::{files, output};
use crate::player::Settings;
use crate::player::input::Bindings;

/// `settings.toml`, which is written only when a setting changes.
pub struct SettingsFile {
    /// A file that could not be read is never written over.
    path: Option<PathBuf>,
    pub kept: Settings,
}

impl SettingsFile {
    /// Reads it over `keys.toml`. Only a mistake in that one, which people write themselves, keeps a game from starting.
    pub fn read() -> Result<Self> {
        let folders = directories::ProjectDirs::from("", "", "bonk8");
        let Some(folder) = folders.as_ref().map(|folders| folders.config_dir()) else {
            return Ok(Self { path: None, kept: Settings::default() });
        };
        let (keys, path) = (folder.join("keys.toml"), folder.join("settings.toml"));
        let bindings = Bindings::read(&keys.display().to_string(), &text_of(&keys)?)?;
        let usual = Settings { bindings, ..Settings::default() };
        Ok(match text_of(&path).and_then(|text| usual.with(&path.display().to_string(), &text)) {
            Ok(kept) => Self { path: Some(path), kept },
            Err(mut mistake) => {
                mistake.help =
                    Some("the usual settings are used, and none is kept, until it is mended or removed".into());
                report::warning(&mistake);
                Self { path: None, kept: usual }
            }
        })
    }

    pub fn keep(&mut self, settings: &Settings) {
        if *settings == self.kept {
            return;
        }
        self.kept = settings.clone();
        if let Some(path) = &self.path {
            let made = fs::create_dir_all(files::folder_of(path));
            if let Err(cause) = made.and_then(|()| output::write(path, settings.to_text().as_bytes())) {
                report::notice(&cannot("write", path)(cause).message);
            }
        }
    }
}

/// A file that is not there is empty.
fn text_of(path: &Path) -> Result<String> {
    match files::read(path) {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(String::new())
        }
        read => Ok(String::from_utf8_lossy(&cart::decode_text(&read.map_err(cannot("read", path))?)).into_owned()),
    }
}
