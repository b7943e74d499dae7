//! Which files `export` may replace unasked: only its own earlier work, unedited.

use std::io::{self, Cursor};

use super::{Format, Kind, Product};
use crate::cart::{Cart, provenance};
use crate::host::report::{self, Result, cannot};
use crate::host::storage::{files, runtime};
use crate::studio::{cartridge, page};

/// Refuses a product that would take the place of someone's work.
pub fn check(product: &Product) -> Result {
    let path = &product.path;
    if matches!(product.kind, Kind::Other) || !path.is_file() {
        return Ok(());
    }
    let present = files::read_at_most(path, runtime::LARGEST).map_err(cannot("replace", path))?;
    if present.is_empty() || present == product.bytes || is_unedited_export(&present, product) {
        return Ok(());
    }
    let mut error = report::failure(format!("{} is not an earlier export, or was edited since", path.display()));
    error.help = Some("nothing was written; export under another name, or replace it anyway with --force".to_owned());
    Err(error)
}

fn is_unedited_export(present: &[u8], product: &Product) -> bool {
    /// How the programs of bonk8 0.1.0 end, unless something has been added to them.
    const UNSTAMPED_BUNDLE: &[u8] = b"bonk8 bundle";
    if provenance::is_stamped(present) {
        return true;
    }
    // A file with no stamp loses nothing if the product only adds one.
    let only_gains_a_stamp = || product.bytes.strip_prefix(present).is_some_and(provenance::is_only_a_stamp);
    match product.kind {
        Kind::Cart(Format::Png) => cartridge::is_own_work(present),
        Kind::Cart(Format::Rom) => {
            let unstamped = Cart::read_alone(".rom", &product.bytes).ok().and_then(|cart| cart.to_rom().ok());
            unstamped.is_some_and(|unstamped| unstamped == present)
        }
        Kind::Cart(Format::Text) => only_gains_a_stamp(),
        Kind::Page(_) => {
            page::is_unstamped_export(&only_page_in(present).unwrap_or_else(|| String::from_utf8_lossy(present).into()))
        }
        // An app's program is bonk8 itself, unchanged.
        Kind::Program { is_in_app: true, .. } => runtime::release_of(present).is_some(),
        Kind::Program { .. } | Kind::PartOfApp => present.ends_with(UNSTAMPED_BUNDLE) || only_gains_a_stamp(),
        Kind::Other => true,
    }
}

/// The page in a zip file that holds nothing else.
fn only_page_in(zip: &[u8]) -> Option<String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).ok().filter(|zip| zip.len() == 1)?;
    let page = zip.by_name(page::INDEX).ok()?;
    io::read_to_string(io::Read::take(page, runtime::LARGEST as u64)).ok()
}
