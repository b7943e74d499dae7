//! `bonk8 export` to carts for stock PICO-8.

use std::path::Path;

use super::{Kind, Product, no_label};
use crate::cart::{Cart, WriteError, provenance};
use crate::console::{Diagnostic, Game};
use crate::host::report::{self, Result, cannot};
use crate::host::storage::companions::Gathered;
use crate::host::storage::files;
use crate::host::storage::guard::{Content, Guard};
use crate::studio::cartridge;
use crate::studio::export::{self, Exported};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Png,
    Rom,
}

/// The game's first cart at `out`, and the others beside that under their own names, by which its code opens them.
pub fn make(source: &Path, gathered: &Gathered, out: &Path, guard: &mut Guard) -> Result<Vec<Product>> {
    let format = Format::of(out)?;
    if files::is_same(source, out) {
        return Err(report::failure(format!("{} is the game itself; export it under another name", out.display())));
    }
    guard.allow("export", out, Content::Cart)?;
    let (first_name, first) = &gathered.games[0];
    let mut products = vec![convert(first, out, format)?];
    if format == Format::Png && first.cart.label.is_none() {
        report::notice(&no_label(source));
    }
    let is_renamed = out.with_file_name(first_name) != out;
    for (name, game) in gathered.games.iter().skip(usize::from(!(gathered.names_first && is_renamed))) {
        let (original, path) = (source.with_file_name(name), out.with_file_name(name));
        let in_other_cart = |mut error: report::Error| {
            error.message = format!("cannot export {name}, which the game may open: {}", error.message);
            error
        };
        if !files::is_same(&original, &path) {
            guard.allow("export", &path, Content::Cart)?;
            report::print(&format!("{name}:\n"));
            products.push(convert(game, &path, Format::of(&path).unwrap_or(Format::Png)).map_err(in_other_cart)?);
        } else if runs_as_it_is(game, &original).map_err(in_other_cart)? {
            report::notice(&format!("{} needs {name} beside it", out.display()));
        } else {
            let mut error = report::failure(format!("the game opens {name}, which must be exported too"));
            error.help = Some("export into another folder, where each of its carts can keep its name".to_owned());
            return Err(error);
        }
    }
    Ok(products)
}

/// Whether the file of a cart is all that stock PICO-8 needs of it.
fn runs_as_it_is(game: &Game, file: &Path) -> Result<bool> {
    let bytes = files::read(file).map_err(cannot("read", file))?;
    let stands_alone = Cart::read_alone(&file.to_string_lossy(), &bytes).is_ok();
    Ok(stands_alone && export::for_pico8(game)?.within_limits()?.functions.is_empty())
}

fn convert(game: &Game, out: &Path, format: Format) -> Result<Product> {
    for old in game.outdated() {
        report::warning(&old);
    }
    if let Some(doubt) = export::doubt(game) {
        report::warning(&Diagnostic::new(doubt));
    }
    let exported = export::for_pico8(game)?;
    for count in &exported.counts {
        report::print(&format!("{count}\n"));
    }
    if !exported.functions.is_empty() {
        report::notice(&format!("in Lua, at {} tokens: {}", exported.library_tokens, exported.functions.join(", ")));
    }
    let Exported { cart, functions, .. } = exported.within_limits().map_err(|mut error| {
        error.message += "; nothing was written";
        error
    })?;
    let bytes = format.encode(&cart).map_err(cannot("write", out))?;
    for loss in format.losses(&game.cart, !functions.is_empty()) {
        report::notice(&format!("{} {loss}", out.display()));
    }
    Ok(Product { asker: "export", path: out.to_owned(), bytes, kind: Kind::Cart(format) })
}

impl Format {
    fn of(out: &Path) -> Result<Self> {
        let name = out.to_string_lossy().to_lowercase();
        let formats = [(".p8", Self::Text), (".p8.png", Self::Png), (".p8.rom", Self::Rom)];
        let found = formats.into_iter().find(|(extension, _)| name.ends_with(extension)).map(|(_, format)| format);
        found.ok_or_else(|| {
            report::failure(format!("{} does not end in .p8, .p8.png or .p8.rom, nor in .html or .zip", out.display()))
        })
    }

    fn encode(self, cart: &Cart) -> std::result::Result<Vec<u8>, WriteError> {
        match self {
            Self::Text => cart.to_p8().map(|file| provenance::stamp_p8(&file)),
            Self::Png => cartridge::to_png(cart),
            Self::Rom => {
                let mut image = cart.to_rom()?;
                provenance::stamp_rom(&mut image);
                Ok(image)
            }
        }
    }

    /// What a file in this format has no place for.
    fn losses(self, cart: &Cart, has_boxes_in_code: bool) -> Vec<String> {
        /// More lines than these are only counted.
        const MOST_NAMED: usize = 5;
        if self == Self::Text {
            return Vec::new();
        }
        let mut dropped = Vec::from_iter((self == Self::Rom && cart.label.is_some()).then(|| "the label".to_owned()));
        dropped.extend(
            (cart.hitboxes != <_>::default()).then(|| {
                format!("__meta:hitbox__{}", if has_boxes_in_code { " (its code has the boxes)" } else { "" })
            }),
        );
        dropped.extend(cart.other_metadata.iter().map(|other| format!("__meta:{}__", other.name)));
        let mut lines: Vec<_> =
            cart.foreign_lines.iter().map(|line| format!("{}:{}", line.file, line.number)).collect();
        if lines.len() > MOST_NAMED {
            let rest = lines.split_off(MOST_NAMED);
            lines.push(format!("and {} more", rest.len()));
        }
        let losses = [("has no place for", dropped), ("has kana in place of the letters that P8SCII lacks, at", lines)];
        losses
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(what, list)| format!("{what} {}", list.join(", ")))
            .collect()
    }
}
