//! The files in the user's configuration folder.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Table, TableLike};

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
        let previous = std::mem::replace(&mut self.kept, settings.clone());
        if let Some(Err(error)) = self.path.as_ref().map(|path| write_changes(path, &previous, settings)) {
            report::notice(&error.message);
        }
    }
}

/// Writes only what differs, into the file as it is now, so that comments and another window's changes stay.
fn write_changes(path: &Path, previous: &Settings, settings: &Settings) -> Result {
    let parse = |text: String| text.parse::<DocumentMut>().map_err(|cause| cannot("change", path)(cause.message()));
    let (present, new) = (text_of(path)?, parse(settings.to_text())?);
    let mut file = if present.trim().is_empty() { new.clone() } else { parse(present)? };
    copy_changes(parse(previous.to_text())?.as_table(), new.as_table(), file.as_table_mut());
    let made = fs::create_dir_all(files::folder_of(path));
    made.and_then(|()| output::write(path, file.to_string().as_bytes())).map_err(cannot("write", path))
}

fn copy_changes(previous: &Table, new: &Table, file: &mut dyn TableLike) {
    let none = Table::new();
    let dropped = previous.iter().filter(|(key, _)| !new.contains_key(key));
    for (key, item) in new.iter().chain(dropped) {
        let (before, after) = (previous.get(key), new.get(key));
        if before.map(Item::to_string) == after.map(Item::to_string) {
            continue;
        }
        if item.is_table() {
            let [before, after] = [before, after].map(|it| it.and_then(Item::as_table).unwrap_or(&none));
            if let Some(table) = file.entry(key).or_insert_with(toml_edit::table).as_table_like_mut() {
                copy_changes(before, after, table);
            }
            continue;
        }
        match (file.get_mut(key).and_then(Item::as_value_mut), after.and_then(Item::as_value)) {
            (Some(old), Some(value)) => {
                let comments = old.decor().clone();
                *old = value.clone();
                *old.decor_mut() = comments;
            }
            (None, Some(_)) => _ = file.insert(key, item.clone()),
            (_, None) => _ = file.remove(key),
        }
    }
}

/// A file that is not there is empty.
fn text_of(path: &Path) -> Result<String> {
    let bytes = files::if_there(files::read(path)).map_err(cannot("read", path))?;
    Ok(String::from_utf8_lossy(&cart::decode_text(&bytes.unwrap_or_default())).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::input::{Device, Key, Trigger};

    #[test]
    fn two_windows_keep_each_others_changes_and_the_comments() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        fs::write(&path, "# mine\nversion = 1\nwidth = 512 # not too wide\n").unwrap();
        let [mut first, mut second] = [(); 2].map(|()| SettingsFile { path: Some(path.clone()), kept: <_>::default() });
        let mut muted = Settings::default();
        muted.volume.is_muted = true;
        muted.bindings.rebind(Device::Keyboard(0), 4, Trigger::Key(Key::Space));
        first.keep(&muted);
        second.keep(&Settings { window_size: (700, 512), ..Settings::default() });
        let start = "# mine\nversion = 1\nwidth = 700 # not too wide\nmuted = true\n\n[player1]\n";
        assert_eq!(fs::read_to_string(&path).unwrap(), format!("{start}o = [\"Space\"]\n"));
        muted.bindings.restore(Device::Keyboard(0));
        first.keep(&muted);
        assert_eq!(fs::read_to_string(&path).unwrap(), start);
    }
}
