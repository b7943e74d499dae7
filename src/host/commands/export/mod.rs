//! `bonk8 export`.

mod carts;
mod other_files;
mod replacing;
mod self_check;
mod studio;
mod web;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use carts::Format;

use crate::host::report::{self, Result, cannot};
use crate::host::storage::guard::{Content, Guard};
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::output::Draft;
use crate::host::storage::{companions, files};
use crate::studio::export;

#[derive(clap::Args, Debug)]
#[group(id = "export")]
pub struct Args {
    /// The game: a .p8, .p8.png, .p8.rom or .lua file
    #[arg(required_unless_present_any = ["web_player", "studio"])]
    game: Option<PathBuf>,
    /// A cart for stock PICO-8 (.p8, .p8.png or .p8.rom), or a web page (.html, or .zip for itch.io)
    #[arg(required_unless_present_any = ["files", "web_player", "studio"])]
    out: Option<PathBuf>,
    /// Replace a cart, page or program even if it is not an unedited earlier export
    #[arg(long)]
    force: bool,
    /// Write a web page that plays any cart, in place of a game
    #[arg(long, value_name = "FILE", conflicts_with_all = ["game", "files"])]
    web_player: Option<PathBuf>,
    /// Write the whole studio as one web page, which opens on the game if one is named
    #[arg(long, value_name = "FILE", conflicts_with_all = ["out", "files", "web_player", "input"])]
    studio: Option<PathBuf>,
    #[command(flatten)]
    check: self_check::Args,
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
    /// The folders of an app, and those of a game's carts, are the only ones that export makes.
    fn makes_folders(&self) -> bool {
        matches!(self, Self::Cart(_) | Self::PartOfApp | Self::Program { is_in_app: true, .. })
    }
}

/// Any refusal comes before the first product is written.
pub fn run(args: &Args) -> Result {
    if let Some(out) = &args.studio {
        let page = [studio::make(args.game.as_deref(), out)?];
        refuse_to_replace_work(args, &page)?;
        return write(&page);
    }
    match (&args.game, &args.web_player) {
        (Some(game), _) => write(&make(args, game)?),
        (None, Some(out)) => {
            let player = [web::of_player(out)?];
            Guard::new([]).allow(player[0].asker, out, Content::Page)?;
            refuse_to_replace_work(args, &player)?;
            write(&player)
        }
        (None, None) => Err(report::failure("name a game to export")),
    }
}

fn refuse_to_replace_work(args: &Args, products: &[Product]) -> Result {
    if args.force { Ok(()) } else { products.iter().try_for_each(replacing::check) }
}

fn make(args: &Args, game: &Path) -> Result<Vec<Product>> {
    let stock_cart = args.out.as_deref().filter(|out| !web::is_page(out));
    if stock_cart.is_none() && !args.check.input.is_empty() {
        return Err(report::failure("--input checks a cart for stock PICO-8, and this makes none"));
    }
    let library = &Library::new(Origin::File(game.to_owned()));
    let cart = library.first()?.unstamped();
    for warning in &cart.warnings {
        report::notice(warning);
    }
    let is_whole_game = args.out.is_some() || args.files.has_program();
    if !args.files.with.is_empty() && !is_whole_game {
        return Err(report::failure("--with adds carts to an exported game, and this makes none"));
    }
    let gathered = is_whole_game.then(|| companions::gather(game, library, &args.files.with, export::opens_carts));
    let gathered = gathered.transpose()?;
    let files_read = library.take_files_read();
    name_outside_files(game, &files_read);
    let mut guard = Guard::new(files_read);
    guard.spare(args.check.input.clone());
    let converted = match (&args.out, &gathered) {
        (Some(out), Some(gathered)) if web::is_page(out) => {
            guard.allow("export", out, Content::Page)?;
            vec![web::of_game(args, game, library, gathered, out)?]
        }
        (Some(out), Some(gathered)) => carts::make(game, gathered, out, &mut guard)?,
        _ => Vec::new(),
    };
    let mut products = other_files::make(game, library, &cart, gathered.as_ref(), &args.files)?;
    guard.spare(companions::files_of(library, products.iter().map(|product| product.path.as_path())));
    guard.spare(args.files.runtime.clone());
    for Product { asker, path, .. } in &products {
        guard.allow(asker, path, Content::Other)?;
    }
    products.extend(converted);
    refuse_to_replace_work(args, &products)?;
    if let Some((out, gathered)) = stock_cart.zip(gathered.as_ref()) {
        self_check::run(&args.check, game, library.carts()?, gathered, out)?;
    }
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
    for Product { path, .. } in products.iter().filter(|product| product.kind.makes_folders()) {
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
        let contents = if let Kind::Program { carts, .. } | Kind::Page(carts) = kind
            && !carts.is_empty()
        {
            format!(", with {}", carts.join(", "))
        } else {
            String::new()
        };
        report::notice(&format!("wrote {}{contents}", path.display()));
    }
    Ok(())
}

pub fn no_label(game: &Path) -> String {
    let game = game.display();
    format!("{game} has no label: press Ctrl+7 and then Ctrl+0 as it plays, or use `bonk8 import {game} --label PNG`")
}
