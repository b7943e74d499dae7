//! What the editor tells the game that it has started: a line of orders, and then its unsaved work. The file lasts only as
//! long as that game.

use std::io::{self, Write};
use std::path::Path;

use super::storage::{backups, files};
use crate::cart::Work;
use crate::explorer::Placement;

/// The game starts again whenever these change.
#[derive(Clone, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Orders {
    /// How often the author has asked to play.
    pub starts: u32,
    pub placement: Option<Placement>,
}

/// Replaces the file in one step, but does not wait for the disk, as it is written all through a stroke of the pencil.
pub fn write(path: &Path, orders: &Orders, work: &Work) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(files::folder_of(path))?;
    file.write_all(&[serde_json::to_vec(orders)?, b"\n".into(), backups::text_of(work)].concat())?;
    Ok(file.into_temp_path().persist(path)?)
}

pub fn read(path: &Path) -> io::Result<(Orders, Work)> {
    let text = std::fs::read_to_string(path)?;
    let (orders, work) = text.split_once('\n').unwrap_or_default();
    Ok((serde_json::from_str(orders)?, backups::work_in(work)?))
}
