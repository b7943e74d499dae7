//! `bonk8 data`: the data folder as one zip file, which the web player takes and gives too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::host::report::{self, Result, cannot, count};
use crate::host::storage::data_folder::DataFolder;
use crate::host::storage::{files, output};
use crate::saves::Saves;

const LARGEST_BACKUP: usize = 1 << 30;

#[derive(clap::Args, Debug)]
#[group(id = "data")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The folder of saves [default: the user's data folder]
    #[arg(long, value_name = "FOLDER", global = true)]
    data_dir: Option<PathBuf>,
}

#[derive(clap::Subcommand, Debug)]
enum Action {
    /// Write all saves, slots and kept copies to a new zip file
    Backup { zip: PathBuf },
    /// Add what such a file holds. What it replaces is kept, and each game's pause menu offers that
    Restore { zip: PathBuf },
}

pub fn run(args: &Args) -> Result {
    let folder = Arc::new(DataFolder::new(args.data_dir.as_deref()));
    let saves = Saves::new(folder.clone());
    match &args.action {
        Action::Backup { zip } => {
            let bytes = saves.back_up().map_err(cannot("back up", folder.root()))?;
            output::create_together(&[(zip, &bytes)]).map_err(|(path, cause)| cannot("create", path)(cause))?;
            report::notice(&format!("wrote {}", zip.display()));
            Ok(())
        }
        Action::Restore { zip } => restore(zip, &saves, folder.root()),
    }
}

fn restore(zip: &Path, saves: &Saves, root: &Path) -> Result {
    let bytes = files::read_at_most(zip, LARGEST_BACKUP).map_err(cannot("read", zip))?;
    let restored = saves.take_back(&bytes).map_err(cannot("restore", zip))?;
    if let Some((key, cause)) = saves.failures().pop() {
        return Err(cannot("write", &root.join(key))(cause));
    }
    report::notice(&format!("added {} to {}", count(restored.added.len(), "file"), root.display()));
    for key in &restored.replaced {
        report::notice(&format!("replaced {key}; the pause menu's saves have a copy"));
    }
    if restored.added.iter().any(|key| key.starts_with("carts/")) {
        report::notice(&format!("its carts are in {}, which bonk8 opens as a shelf", root.join("carts").display()));
    }
    Ok(())
}
