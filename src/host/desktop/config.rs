//! The files in the user's configuration folder.

use crate::cart;
use crate::host::report::{Result, cannot};
use crate::host::storage::files;
use crate::player::input::Bindings;

/// Reads `keys.toml`, if there is one.
pub fn bindings() -> Result<Bindings> {
    let path = directories::ProjectDirs::from("", "", "bonk8").map(|folders| folders.config_dir().join("keys.toml"));
    let Some(path) = path.filter(|path| path.exists()) else { return Ok(Bindings::default()) };
    let bytes = files::read(&path).map_err(cannot("read", &path))?;
    Bindings::read(&path.display().to_string(), &String::from_utf8_lossy(&cart::decode_text(&bytes)))
}
