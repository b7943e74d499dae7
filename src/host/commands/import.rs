//! `bonk8 import`.

use std::path::{Path, PathBuf};

use crate::cart::{Art, CartError, Problem};
use crate::host::report::{self, Result, cannot};
use crate::host::storage::files;
use crate::host::storage::source_cart::SourceCart;
use crate::studio::sound::notation;

#[derive(clap::Args, Debug)]
#[group(id = "import", required = true, multiple = true, args = ["sounds", "label", "sheet"])]
pub struct Args {
    /// The .p8 file to change
    cart: PathBuf,
    /// Put in the sounds and music of a text file, as `export --sounds` writes it
    #[arg(long, value_name = "FILE")]
    sounds: Option<PathBuf>,
    /// Make this the picture on the cartridge: 128x128, or a screenshot at any scale
    #[arg(long, value_name = "PNG")]
    label: Option<PathBuf>,
    /// Draw this on the sprite sheet, from its top left corner
    #[arg(long, value_name = "PNG")]
    sheet: Option<PathBuf>,
}

type Importer = fn(&mut Art, &[u8]) -> std::result::Result<Option<String>, Problem>;

pub fn run(args: &Args) -> Result {
    let source = SourceCart::open(&args.cart)?;
    let mut art = source.art();
    let read = |path: &Path| files::read(path).map_err(cannot("read", path));
    if let Some(path) = &args.sounds {
        art.data = notation::read(&path.to_string_lossy(), &read(path)?, &art.data)?;
    }
    let pictures: [(_, Importer); 2] = [(&args.label, Art::import_label), (&args.sheet, Art::import_sheet)];
    for (path, import) in pictures {
        let Some(path) = path else { continue };
        let warning =
            import(&mut art, &read(path)?).map_err(|problem| CartError::in_file(&path.to_string_lossy(), problem))?;
        warning.inspect(|warning| report::notice(&format!("{}: {warning}", path.display())));
    }
    let changed = source.write(&art)?;
    changed.iter().for_each(|path| report::notice(&format!("wrote {}", path.display())));
    if changed.is_empty() {
        report::notice(&format!("{} has all of that already", args.cart.display()));
    }
    Ok(())
}
