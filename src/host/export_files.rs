//! The flags of `bonk8 export` that write something other than a cart: a program, a picture or a sound.

use std::path::{Path, PathBuf};

use super::library::{Library, Origin};
use super::report::{self, Result, cannot};
use super::{bundle, captures, files};
use crate::cart::Cart;
use crate::console::Game;
use crate::machine::audio::{self, LAST_SOUND, Piece};
use crate::tools::pictures;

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
        captures::wav(&samples).map_err(|cause| report::failure(format!("cannot encode {piece}: {cause}")))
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
        let carts = gather(source, cart, &args.with)?;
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

/// The first cart and those that it may open, directly or through others, each as one .p8 file.
fn gather(source: &Path, first: &Cart, extras: &[PathBuf]) -> Result<bundle::Carts> {
    let library = Library::new(Origin::File(source.to_owned()));
    let first_name = source.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (mut queue, mut carts) = (vec![(first_name.clone(), first.clone())], Vec::new());
    let mut unclaimed = carts_below(&library, "", 0);
    unclaimed.retain(|other| *other != first_name);
    for extra in extras.iter().filter(|extra| !files::is_same(extra, source)) {
        let is_it = |other: &mut String| files::is_same(extra, &source.with_file_name(other));
        let not_found = || cannot("pack", extra)("it is not a cart in or below the game's folder, or is named twice");
        let name = unclaimed.extract_if(.., is_it).next().ok_or_else(not_found)?;
        queue.insert(0, (name.clone(), library.cart(&name).map_err(report::failure)?));
    }
    let mut opens_carts = false;
    while let Some((name, cart)) = queue.pop() {
        let text = cart.to_p8().map_err(|cause| report::failure(format!("cannot pack {name}: {cause}")))?;
        let game = Game::compile(&name, cart)?;
        if ["load", "reload"].iter().any(|function| game.program.globals.contains_key(function.as_bytes())) {
            let code = String::from_utf8_lossy(game.cart.code.text()).to_lowercase();
            opens_carts |= code.contains(".p8") || game.program.globals.contains_key(&b"load"[..]);
            for other in unclaimed.extract_if(.., |other| may_name(&code, other)) {
                match library.cart(&other) {
                    Ok(cart) => queue.push((other, cart)),
                    Err(cause) => report::notice(&format!("left out {other}: {cause}")),
                }
            }
        }
        carts.push((name, text));
    }
    if let Some(example) = unclaimed.first().filter(|_| opens_carts) {
        let count = unclaimed.len();
        report::notice(&format!(
            "left out what the code does not name ({count}, such as {example}); --with adds a cart"
        ));
    }
    Ok(carts)
}

fn carts_below(library: &Library, folder: &str, depth: usize) -> Vec<String> {
    const DEEPEST: usize = 3;
    let paths = library.list(folder).into_iter().map(|name| format!("{folder}{name}"));
    let carts_at = |path: String| match path.ends_with('/') {
        true if depth < DEEPEST => carts_below(library, &path, depth + 1),
        true => Vec::new(),
        false => vec![path],
    };
    paths.flat_map(carts_at).collect()
}

/// Whether a string in `code` starts as the cart's path does, less any number that the game may add: `"level"..n`.
fn may_name(code: &str, path: &str) -> bool {
    let stem = crate::cart::stem(path).to_lowercase();
    let unnumbered = stem.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_followed_by = |name: &str, ends: &[char]| {
        let mut places = code.match_indices(name).map(|(place, _)| (&code[..place], &code[place + name.len()..]));
        places.any(|(before, after)| before.ends_with(['"', '\'', '#', '/', ',']) && after.starts_with(ends))
    };
    match unnumbered {
        // `n..".p8"`
        "" => is_followed_by(".p8", &['"', '\'', '.']) || is_followed_by(&stem, &['.']),
        _ => is_followed_by(&stem, &['"', '\'', '.', ',']) || is_followed_by(unnumbered, &['"', '\'']),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cart_is_packed_if_a_string_could_name_it() {
        let code = "load('levels/l'..n) reload(0,0,9,\"art.p8\") load'#title' -- boss\nprint'artist'";
        let paths = ["levels/L12.p8", "art.p8.png", "title.p8", "boss.p8", "artis.p8", "old/art.p8", "7.p8"];
        assert_eq!(paths.map(|path| may_name(code, path)), [true, true, true, false, false, false, false]);
        assert!(may_name("load(n..'.p8')", "7.p8"));
    }
}
