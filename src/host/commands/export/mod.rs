//! `bonk8 export`.

mod other_files;
mod replacing;
mod web;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::cart::{Cart, WriteError, provenance};
use crate::console::Game;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::guard::{Content, Guard};
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::output::Draft;
use crate::host::storage::{companions, files};
use crate::studio::cartridge;
use crate::studio::export::{self, Count};

#[derive(clap::Args, Debug)]
#[group(id = "export")]
pub struct Args {
    /// The game: a .p8, .p8.png, .p8.rom or .lua file
    #[arg(required_unless_present = "web_player")]
    game: Option<PathBuf>,
    /// A cart for stock PICO-8 (.p8, .p8.png or .p8.rom), or a web page (.html, or .zip for itch.io)
    #[arg(required_unless_present_any = ["files", "web_player"])]
    out: Option<PathBuf>,
    /// Replace a cart, page or program even if it is not an unedited earlier export
    #[arg(long)]
    force: bool,
    /// Write a web page that plays any cart, in place of a game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "files"])]
    web_player: Option<PathBuf>,
    #[command(flatten)]
    files: other_files::Args,
}

/// A file to write.
struct Product {
    /// The flag that asked for it.
    asker: &'static str,
    path: PathBuf,
    bytes: Vec<u8>,
    kind: Kind,
}

enum Kind {
    Cart(Format),
    Program {
        carts: Vec<String>,
        is_in_app: bool,
    },
    /// A file that goes with such a program.
    PartOfApp,
    /// With the names of its carts.
    Page(Vec<String>),
    Other,
}

impl Kind {
    /// An app's folders are the only ones that export makes.
    fn is_in_app(&self) -> bool {
        matches!(self, Self::PartOfApp | Self::Program { is_in_app: true, .. })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Text,
    Png,
    Rom,
}

/// Any refusal comes before the first file changes.
pub fn run(args: &Args) -> Result {
    let products = match (&args.game, &args.web_player) {
        (Some(game), _) => make(args, game)?,
        (None, Some(out)) => {
            let player = web::of_player(out)?;
            Guard::new([]).allow(player.asker, out, player.content())?;
            vec![player]
        }
        (None, None) => return Err(report::failure("name a game to export")),
    };
    if !args.force {
        products.iter().try_for_each(replacing::check)?;
    }
    write(&products)
}

impl Product {
    fn content(&self) -> Content {
        match self.kind {
            Kind::Cart(_) => Content::Cart,
            Kind::Page(_) => Content::Page,
            _ => Content::Other,
        }
    }
}

fn make(args: &Args, game: &Path) -> Result<Vec<Product>> {
    let library = Library::new(Origin::File(game.to_owned()));
    let cart = library.first()?.unstamped();
    cart.warnings.iter().for_each(|warning| report::notice(warning));
    let converted = args.out.as_deref().map(|out| match web::is_page(out) {
        true => web::of_game(args, game, &library, &cart, out),
        false => convert(game, &cart, out),
    });
    let converted = converted.transpose()?;
    if !args.files.with.is_empty() && !args.files.has_program() && !args.out.as_deref().is_some_and(web::is_page) {
        return Err(report::failure("--with adds carts to a page or to --bin, and this makes neither"));
    }
    let mut products = other_files::make(game, &library, &cart, &args.files)?;
    let files_read = library.take_files_read();
    name_outside_files(game, &files_read);
    let mut guard = Guard::new(files_read);
    if let Some(product) = &converted {
        guard.allow(product.asker, &product.path, product.content())?;
    }
    guard.spare(companions::files_of(&library, products.iter().map(|product| product.path.as_path())));
    guard.spare(args.files.runtime.clone());
    products.iter().try_for_each(|Product { asker, path, .. }| guard.allow(asker, path, Content::Other))?;
    products.extend(converted);
    Ok(products)
}

/// An export is made to be given away, so its maker must know of all that goes into it.
fn name_outside_files(game: &Path, files_read: &[PathBuf]) {
    let Ok(folder) = files::folder_of(game).canonicalize() else { return };
    let others = files_read.iter().filter(|path| *path != game).filter_map(|path| path.canonicalize().ok());
    for path in others.filter(|path| !path.starts_with(&folder)).collect::<BTreeSet<_>>() {
        report::notice(&format!("the game includes {}, from outside its folder", path.display()));
    }
}

fn write(products: &[Product]) -> Result {
    for Product { path, .. } in products.iter().filter(|product| product.kind.is_in_app()) {
        std::fs::create_dir_all(files::folder_of(path)).map_err(cannot("write", path))?;
    }
    let draft = |Product { path, bytes, kind, .. }: &Product| {
        let draft = if matches!(kind, Kind::Program { .. }) { Draft::executable(path) } else { Draft::new(path) };
        draft.and_then(|draft| draft.holding(bytes)).map_err(cannot("write", path))
    };
    for (draft, Product { path, kind, .. }) in
        products.iter().map(draft).collect::<Result<Vec<_>>>()?.into_iter().zip(products)
    {
        draft.commit().map_err(cannot("write", path))?;
        let contents = if let Kind::Program { carts, .. } | Kind::Page(carts) = kind {
            format!(", with {}", carts.join(", "))
        } else {
            String::new()
        };
        report::notice(&format!("wrote {}{contents}", path.display()));
    }
    Ok(())
}

/// The cart for `out`, if PICO-8 would take it.
fn convert(source: &Path, cart: &Cart, out: &Path) -> Result<Product> {
    let format = Format::of(out)?;
    if files::is_same(source, out) {
        return Err(report::failure(format!("{} is the game itself; export it under another name", out.display())));
    }
    let game = Game::compile("", cart.clone())?;
    game.outdated().for_each(|old| report::warning(&old));
    let exported = export::for_pico8(&game)?;
    exported.counts.iter().for_each(|count| report::print(&format!("{count}\n")));
    let functions = exported.functions.join(", ");
    let added = exported.counts[0].used - game.program.tokens;
    if !functions.is_empty() {
        report::notice(&format!("in Lua, at {added} tokens and far more CPU than here: {functions}"));
    }
    if let Some(Count { unit, used, limit }) = exported.counts.iter().find(|count| count.used > count.limit) {
        return Err(report::failure(format!(
            "the cart has {used} {unit}, and PICO-8 takes {limit}; nothing was written"
        )));
    }
    let bytes = format.encode(&exported.cart).map_err(cannot("write", out))?;
    format
        .losses(cart, !functions.is_empty())
        .iter()
        .for_each(|loss| report::notice(&format!("{} {loss}", out.display())));
    if format == Format::Png && cart.label.is_none() {
        report::notice(&no_label(source));
    }
    Ok(Product { asker: "export", path: out.to_owned(), bytes, kind: Kind::Cart(format) })
}

pub fn no_label(game: &Path) -> String {
    let game = game.display();
    format!("{game} has no label: press Ctrl+7 and then Ctrl+0 as it plays, or use `bonk8 import {game} --label PNG`")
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
