//! Projects on their way into the page and out of it. The page puts a file that is to be opened at [`PARCEL`], and takes what
//! has been made from there.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::cart::{self, Cart};
use crate::host::commands::demos;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::source_cart::SourceCart;
use crate::host::storage::{files, output};
use crate::library::{self, Tree};
use crate::studio::page;

const PARCEL: &str = "/.parcel";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    /// The file's own.
    name: String,
    /// In a zip file, the cart that starts, if that is known.
    cart: Option<String>,
    most_files: usize,
    most_bytes: usize,
}

impl Opening {
    /// Makes the parcel, which is a cart or a zip file, into the project. Gives the path of a .p8 file that starts it.
    pub fn open(&self) -> Result<String> {
        let (name, bytes) = (&self.name, fs::read(PARCEL).map_err(report::failure)?);
        let first = if library::is_archive(&bytes) {
            let tree = library::unzip(name, bytes)?;
            self.unpack(&*tree, "", &mut (0, 0))?;
            match &self.cart {
                Some(cart) => cart.clone(),
                None => library::game_in(name, tree)?.first_path().to_owned(),
            }
        } else if cart::is_cart(&bytes) {
            write(name, &bytes)?;
            name.clone()
        } else {
            Cart::read_alone(name, &bytes)?;
            return Err(report::failure(format!("{name} is not a cart or a zip file")));
        };
        editable(first)
    }

    /// `taken` counts the files so far, and their bytes.
    fn unpack(&self, tree: &dyn Tree, folder: &str, taken: &mut (usize, usize)) -> Result {
        const DEEPEST: usize = 16;
        let too_much = |what: String| Err(report::failure(format!("{} has over {what}", self.name)));
        for name in tree.list(folder).into_iter().filter(|name| ![".git/", ".DS_Store"].contains(&name.as_str())) {
            let path = format!("{folder}{name}");
            if path.matches('/').count() > DEEPEST {
                return too_much(format!("{DEEPEST} levels of folders"));
            } else if path.ends_with('/') {
                self.unpack(tree, &path, taken)?;
                continue;
            }
            let damaged = |cause| report::failure(format!("cannot read {path} in {}: {cause}", self.name));
            let bytes = tree.read(&path).map_err(damaged)?;
            *taken = (taken.0 + 1, taken.1 + bytes.len());
            if taken.0 > self.most_files {
                return too_much(format!("{} files", self.most_files));
            } else if taken.1 > self.most_bytes {
                return too_much(format!("{} MiB of files", self.most_bytes >> 20));
            }
            write(&path, &bytes)?;
        }
        Ok(())
    }
}

fn write(path: &str, bytes: &[u8]) -> Result {
    output::create_together(&[(Path::new(path), bytes)]).map_err(|(path, cause)| cannot("write", path)(cause))
}

/// A .p8 file is taken even with a mistake in it, which the studio is there to mend. Any other cart gets one beside it.
fn editable(path: String) -> Result<String> {
    let bytes = files::read(Path::new(&path)).map_err(cannot("read", Path::new(&path)))?;
    let is_text = str::from_utf8(&bytes).is_ok() && path.to_lowercase().ends_with(".p8");
    if is_text || SourceCart::open(Path::new(&path)).is_ok() {
        return Ok(path);
    }
    let text = files::load_cart(Path::new(&path))?.unstamped().to_p8().map_err(report::failure)?;
    let beside = PathBuf::from(format!("{}.p8", cart::stem(&path).trim_end_matches(".lua")));
    let beside = if beside.exists() { files::numbered(&beside) } else { beside }.to_string_lossy().into_owned();
    write(&beside, &text).map(|()| beside)
}

/// Makes the parcel a zip file of some files, each under another name.
pub fn zip(files: &[(String, PathBuf)]) -> Result {
    let read = |(name, path): &(String, PathBuf)| Ok((name.clone(), fs::read(path).map_err(cannot("read", path))?));
    let zip = page::zip_of(files.iter().map(read).collect::<Result<Vec<_>>>()?, "").map_err(report::failure)?;
    fs::write(PARCEL, zip).map_err(report::failure)
}

/// Makes the parcel one .p8 file, with a cart's includes and its sheet in it.
pub fn one_cart(cart: &Path) -> Result {
    fs::write(PARCEL, files::load_cart(cart)?.to_p8().map_err(report::failure)?).map_err(report::failure)
}

pub fn built_in_games() -> Result<Value> {
    let described = |(name, file): (String, Vec<u8>)| {
        let cart = Cart::read_alone(&name, &file)?;
        let ((title, byline), label) = (cart.title_text(), cart.label.as_ref().map(page::address_of));
        Ok(
            json!({"name": name, "title": title, "byline": byline, "label": label, "text": String::from_utf8_lossy(&file)}),
        )
    };
    demos::all().flatten().map(described).collect()
}
