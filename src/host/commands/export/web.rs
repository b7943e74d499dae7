//! `bonk8 export` to a web page.

use std::path::Path;

use super::{Args, Kind, Product, no_label};
use crate::host::commands::demos;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::companions::Gathered;
use crate::host::storage::library::Library;
use crate::studio::page::Page;

pub fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

pub fn is_page(path: &Path) -> bool {
    ends_in(path, &["html", "htm", "zip"])
}

pub fn of_game(args: &Args, source: &Path, library: &Library, gathered: &Gathered, out: &Path) -> Result<Product> {
    let (carts, cart) = (gathered.packed()?, &gathered.first().cart);
    if cart.label.is_none() {
        report::notice(&no_label(source));
    }
    let page = Page::of_game(&library.name(), cart, &carts, &args.files.permissions().names());
    let bytes = encode(&page, out)?;
    Ok(Product {
        asker: "export",
        path: out.to_owned(),
        bytes,
        kind: Kind::Page(carts.into_iter().map(|(name, _)| name).collect()),
    })
}

pub fn of_player(out: &Path) -> Result<Product> {
    if !is_page(out) {
        return Err(report::failure(format!("{} does not end in .html or .zip", out.display())));
    }
    let carts: Vec<_> = demos::all().flatten().collect();
    let bytes = encode(&Page::of_player(&carts), out)?;
    Ok(Product {
        asker: "--web-player",
        path: out.to_owned(),
        bytes,
        kind: Kind::Page(carts.into_iter().map(|(name, _)| name).collect()),
    })
}

fn encode(page: &Page, out: &Path) -> Result<Vec<u8>> {
    if ends_in(out, &["zip"]) { page.to_zip().map_err(cannot("write", out)) } else { Ok(page.to_html().into_bytes()) }
}
