//! The flags of `bonk8 export` that write something other than a cart: a program, a picture or a sound.

use std::path::{Path, PathBuf};

use crate::cart::Cart;
use crate::host::commands::export::companions;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::bundle;

use crate::host::storage::files;
use crate::machine::audio::{self, LAST_SOUND, Piece};
use crate::player::{camera, pictures};

#[derive(clap::Args, Debug)]
#[group(id = "files", multiple = true, args = ["bin", "sheet", "map", "label", "wav"])]
pub struct Args {
    /// Write one executable that plays the game on this kind of machine
    #[arg(long, value_name = "FILE")]
    bin: Option<PathBuf>,
    /// Put this cart from the game's folder in the executable too, if the game makes up its name as it runs
    #[arg(long, value_name = "CART", requires = "bin", num_args = 1..)]
    with: Vec<PathBuf>,
    /// Write the sprite sheet as a 128x128 PNG
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// Write the map as a 1024x512 PNG
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Write the label as a 128x128 PNG
    #[arg(long, value_name = "FILE")]
    label: Option<PathBuf>,
    /// Write the sound that --sfx or --music names, until it ends or is about to repeat
    #[arg(long, value_name = "FILE", requires = "piece")]
    wav: Option<PathBuf>,
    #[command(flatten)]
    piece: PieceArgs,
}

#[derive(clap::Args, Debug)]
#[group(id = "piece", multiple = false, requires = "wav")]
struct PieceArgs {
    /// The sfx for --wav
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(LAST_SOUND)))]
    sfx: Option<u8>,
    /// The first pattern of the music for --wav
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(LAST_SOUND)))]
    music: Option<u8>,
}

impl PieceArgs {
    fn to_wav(&self, source: &Path, cart: &Cart) -> Result<Vec<u8>> {
        let piece = self.sfx.map_or(Piece::Music(self.music.unwrap_or_default()), Piece::Sfx);
        let samples = audio::record(&cart.rom, piece);
        if samples.is_empty() {
            return Err(report::failure(format!("{piece} of {} is empty", source.display())));
        }
        camera::wav(&samples).map_err(|cause| report::failure(format!("cannot encode {piece}: {cause}")))
    }
}

/// Writes what `args` ask for of `cart`, which was read from `source`. Any refusal comes before the first file.
pub fn write(source: &Path, cart: &Cart, args: &Args) -> Result {
    let mut outputs = [&args.bin, &args.sheet, &args.map, &args.label, &args.wav].into_iter().flatten();
    if let Some(path) = outputs.find(|path| files::is_source_name(path) || files::is_same(path, source)) {
        return Err(report::failure(format!("{} is named like a cart, and this would not write one", path.display())));
    }
    let no_label = || report::failure(format!("{} has no label", source.display()));
    let label =
        args.label.as_ref().map(|path| Ok::<_, report::Error>((path, pictures::label_png(cart).ok_or_else(no_label)?)));
    let sheet = args.sheet.as_ref().map(|path| (path, pictures::sheet_png(cart)));
    let map = args.map.as_ref().map(|path| (path, pictures::map_png(cart)));
    let wav = args.wav.as_ref().map(|path| args.piece.to_wav(source, cart).map(|bytes| (path, bytes)));
    let media = [label.transpose()?, sheet, map, wav.transpose()?];

    if let Some(path) = &args.bin {
        let carts = companions::gather(source, cart, &args.with)?;
        let path = if path.extension().is_none() {
            path.with_extension(std::env::consts::EXE_EXTENSION)
        } else {
            path.clone()
        };
        bundle::write(&path, &carts).map_err(cannot("write", &path))?;
        let names: Vec<&str> = carts.iter().map(|(name, _)| name.as_str()).collect();
        report::notice(&format!("wrote {}, with {}", path.display(), names.join(", ")));
    }
    for (path, bytes) in media.into_iter().flatten() {
        files::write_atomically(path, &bytes).map_err(cannot("write", path))?;
        report::notice(&format!("wrote {}", path.display()));
    }
    Ok(())
}
