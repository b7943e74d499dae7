//! The flags of `bonk8 export` that write something other than a cart: a program, a picture or a sound.

use std::path::{Path, PathBuf};

use super::{Kind, Product};
use crate::cart::Cart;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::bundle::{Bundle, Permissions};
use crate::host::storage::companions::Gathered;
use crate::host::storage::library::Library;
use crate::host::storage::runtime::{Package, Runtime};
use crate::machine::audio::{self, LAST_SOUND, Piece};
use crate::player::{camera, pictures};
use crate::studio::sound::notation;

#[derive(clap::Args, Debug)]
#[group(id = "files", multiple = true, args = ["bin", "sheet", "map", "label", "sounds", "wav"])]
pub struct Args {
    /// Write one executable that plays the game, or for macOS an .app
    #[arg(long, value_name = "FILE")]
    bin: Option<PathBuf>,
    /// Build it on this version of bonk8 for another system: the program, or the zip file that it came in [default: this program]
    #[arg(long, value_name = "PATH", requires = "bin")]
    pub runtime: Option<PathBuf>,
    /// Export this cart from the game's folder too, if the game makes up its name as it runs
    #[arg(long, value_name = "CART", num_args = 1..)]
    pub with: Vec<PathBuf>,
    /// Let the exported game's players save states and rewind
    #[arg(long)]
    states: bool,
    /// Let the exported game's players open the prompt, with Ctrl+E
    #[arg(long)]
    prompt: bool,
    /// Write the sprite sheet as a 128x128 PNG
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// Write the map as a 1024x512 PNG
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Write the label as a 128x128 PNG
    #[arg(long, value_name = "FILE")]
    label: Option<PathBuf>,
    /// Write the sounds and music as text, which `bonk8 import` reads
    #[arg(long, value_name = "FILE")]
    sounds: Option<PathBuf>,
    /// Write the sound that --sfx or --music names, until it ends or is about to repeat. With %d in FILE, write each sfx
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
    #[command(flatten)]
    piece: PieceArgs,
}

impl Args {
    pub fn permissions(&self) -> Permissions {
        Permissions { states: self.states, prompt: self.prompt }
    }

    pub fn has_program(&self) -> bool {
        self.bin.is_some()
    }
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
    fn to_wavs(&self, source: &Path, cart: &Cart, path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let chosen = self.sfx.map(Piece::Sfx).or(self.music.map(Piece::Music));
        let pattern = path.to_string_lossy().replace("%D", "%d");
        let numbered = |sfx: u8| (PathBuf::from(pattern.replace("%d", &sfx.to_string())), Piece::Sfx(sfx));
        let pieces = match chosen {
            Some(piece) => vec![(path.to_owned(), piece)],
            None if pattern.contains("%d") => (0..=LAST_SOUND).map(numbered).collect(),
            None => return Err(report::failure("--wav needs --sfx N, --music N, or %d in its file's name")),
        };
        let mut wavs = Vec::new();
        for (path, piece) in pieces {
            let samples: Vec<_> = audio::record(&cart.rom, piece).into_iter().map(audio::at_full_volume).collect();
            if !samples.is_empty() {
                wavs.push((path.clone(), camera::wav(&samples).map_err(cannot("write", &path))?));
            }
        }
        if wavs.is_empty() {
            let what = chosen.map_or("every sfx".to_owned(), |piece| piece.to_string());
            return Err(report::failure(format!("{what} of {} is empty", source.display())));
        }
        Ok(wavs)
    }
}

/// What `args` ask for of `cart`, which is the first of `library` and was read from `source`.
pub fn make(
    source: &Path,
    library: &Library,
    cart: &Cart,
    gathered: Option<&Gathered>,
    args: &Args,
) -> Result<Vec<Product>> {
    let mut products = Vec::new();
    let mut add =
        |asker, path: &Path, bytes, kind| products.push(Product { asker, path: path.to_owned(), bytes, kind });
    if let Some(path) = &args.label {
        let no_label = || report::failure(super::no_label(source));
        add("--label", path, pictures::label_png(cart).ok_or_else(no_label)?, Kind::Other);
    }
    if let Some(path) = &args.sheet {
        add("--sheet", path, pictures::sheet_png(cart), Kind::Other);
    }
    if let Some(path) = &args.map {
        add("--map", path, pictures::map_png(cart), Kind::Other);
    }
    if let Some(path) = &args.sounds {
        add("--sounds", path, notation::write(&cart.rom).into_bytes(), Kind::Other);
    }
    if let Some(path) = &args.wav {
        for (path, wav) in args.piece.to_wavs(source, cart, path)? {
            add("--wav", &path, wav, Kind::Other);
        }
    }
    // The studio's page has no program to build on, and is smaller without this.
    if let Some((path, gathered)) = args.bin.as_ref().zip(gathered).filter(|_| cfg!(not(target_os = "wasi"))) {
        let carts = gathered.packed()?;
        let bundle = Bundle { carts, permissions: args.permissions() };
        let Package { program: (path, program), others } =
            Runtime::open(args.runtime.as_deref())?.package(path, &library.title(), cart.label.as_ref(), &bundle)?;
        let carts = bundle.carts.into_iter().map(|(name, _)| name).collect();
        let kind = Kind::Program { carts, is_in_app: !others.is_empty() };
        for (path, bytes) in others {
            add("--bin", &path, bytes, Kind::PartOfApp);
        }
        add("--bin", &path, program, kind);
    }
    Ok(products)
}
