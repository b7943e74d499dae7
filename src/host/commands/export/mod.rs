//! `bonk8 export`.

mod companions;
mod other_files;

use std::path::{Path, PathBuf};

use crate::cart::{Cart, WriteError};
use crate::console::Game;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::files;
use crate::studio::cartridge;
use crate::studio::export::{self, Count};

#[derive(clap::Args, Debug)]
#[group(id = "export")]
pub struct Args {
    /// The game: a .p8, .p8.png, .p8.rom or .lua file
    game: PathBuf,
    /// The cart to write for stock PICO-8: a .p8, .p8.png or .p8.rom file
    #[arg(required_unless_present = "files")]
    out: Option<PathBuf>,
    #[command(flatten)]
    files: other_files::Args,
}

type Encoder = fn(&Cart) -> std::result::Result<Vec<u8>, WriteError>;

pub fn run(args: &Args) -> Result {
    let cart = files::load_cart(&args.game)?;
    cart.warnings.iter().for_each(|warning| report::notice(warning));
    let converted =
        args.out.as_deref().map(|out| convert(&args.game, &cart, out).map(|bytes| (out, bytes))).transpose()?;
    other_files::write(&args.game, &cart, &args.files)?;
    if let Some((out, bytes)) = converted {
        files::write_atomically(out, &bytes).map_err(cannot("write", out))?;
        report::notice(&format!("wrote {}", out.display()));
    }
    Ok(())
}

/// The bytes for `out`, if PICO-8 would take them.
fn convert(source: &Path, cart: &Cart, out: &Path) -> Result<Vec<u8>> {
    let encode = encoder(out)?;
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
    encode(&exported.cart).map_err(cannot("write", out))
}

fn encoder(out: &Path) -> Result<Encoder> {
    let formats: [(&str, Encoder); 3] =
        [(".p8", Cart::to_p8), (".p8.png", cartridge::to_png), (".p8.rom", Cart::to_rom)];
    let name = out.to_string_lossy().to_lowercase();
    let found = formats.into_iter().find(|(extension, _)| name.ends_with(extension)).map(|(_, encoder)| encoder);
    found.ok_or_else(|| report::failure(format!("{} does not end in .p8, .p8.png or .p8.rom", out.display())))
}
