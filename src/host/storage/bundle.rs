//! One executable that plays one game: a copy of bonk8 with the game's carts after its end, or in a macOS app in a
//! file of their own.
//!
//! The tail is `(name length, name, file length, file)...`, its own length, its CRC-32, and [`MARK`]. Numbers are 32
//! bits, low byte first. Only the release that wrote a tail ever reads it, so the layout needs no version.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;

const MARK: &[u8; 12] = b"bonk8 bundle";
/// Its last byte is changed in an exported game, which so knows that it is one even if its tail is cut off.
static STAMP: [u8; 24] = *b"bonk8 has a game: \x8a\xc5\x1f\xe2\x97n";
const STAMPED: u8 = b'y';
const CAN_STAMP: bool = !cfg!(target_os = "macos");
/// How far from its end a program that cannot be stamped looks for a tail.
const REACH: u64 = 1 << 20;
/// The places of the program and of the tail, in an app's `Contents`.
pub const APP_PROGRAMS: &str = "MacOS";
pub const APP_CARTS: &str = "Resources/game.bonk8";

/// Carts by their paths from the game's folder. The first one starts.
pub type Carts = Vec<(String, Vec<u8>)>;

/// An entry that no cart's path can be, which says that the author has allowed save states and rewinding.
const STATES: &str = "/states";

pub fn with_states(carts: &Carts, is_allowed: bool) -> Carts {
    carts.iter().cloned().chain(is_allowed.then(|| (STATES.to_owned(), Vec::new()))).collect()
}

/// Undoes [`with_states`], and tells whether they are allowed.
pub fn take_states(carts: &mut Carts) -> bool {
    carts.pop_if(|(name, _)| name == STATES).is_some()
}

pub fn stamp(program: &mut [u8]) {
    let stamp = black_box(&STAMP);
    if let Some(start) = program.windows(stamp.len()).position(|bytes| bytes == stamp) {
        program[start + stamp.len() - 1] = STAMPED;
    }
}

pub fn has_game(program: &[u8]) -> bool {
    unpack(program).is_some()
}

/// The carts inside this program, if it is an exported game. The error says that they should be there and are not.
pub fn own_carts() -> Result<Option<Carts>, &'static str> {
    if let Some(path) = own_app_carts() {
        let carts = fs::read(path).ok().and_then(|tail| unpack(&tail));
        return carts.map(Some).ok_or("this app's game is missing: Contents/Resources/game.bonk8 was changed");
    }
    if black_box(&STAMP).ends_with(&[STAMPED]) {
        let carts = own_end(u64::MAX).ok().and_then(|program| unpack(&program));
        return carts.map(Some).ok_or("this program's game is missing: the file was stripped, cut short or changed");
    }
    Ok(if CAN_STAMP { None } else { own_end(REACH).ok().and_then(|end| unpack(&end)) })
}

fn own_app_carts() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?;
    let contents = program.parent().filter(|folder| folder.ends_with(APP_PROGRAMS))?.parent()?;
    Some(contents.join(APP_CARTS)).filter(|path| path.exists())
}

/// The last `reach` bytes of this program, or all of it if those have a tail's mark.
fn own_end(reach: u64) -> io::Result<Vec<u8>> {
    let mut program = File::open(std::env::current_exe()?)?;
    let start = program.metadata()?.len().saturating_sub(reach);
    program.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    program.read_to_end(&mut bytes)?;
    if start > 0 && marks(&bytes).next().is_some() { own_end(u64::MAX) } else { Ok(bytes) }
}

pub fn pack(carts: &Carts) -> Vec<u8> {
    let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    let fields = carts.iter().flat_map(|(name, file)| [name.as_bytes(), file]);
    let body: Vec<u8> = fields.flat_map(|field| [&length(field), field].concat()).collect();
    [&body[..], &length(&body), &crc32fast::hash(&body).to_le_bytes(), MARK].concat()
}

/// What comes before each [`MARK`], last first. Installers and signatures add bytes after a program.
fn marks(program: &[u8]) -> impl Iterator<Item = &[u8]> {
    program.windows(MARK.len()).enumerate().rev().filter(|(_, bytes)| bytes == MARK).map(|(at, _)| &program[..at])
}

fn unpack(program: &[u8]) -> Option<Carts> {
    let mut rest = marks(program).find_map(|before| {
        let (before, checksum) = before.split_last_chunk()?;
        let (before, length) = before.split_last_chunk()?;
        let body = &before[before.len().checked_sub(u32::from_le_bytes(*length) as usize)?..];
        (!body.is_empty() && crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(body)
    })?;
    let mut field = || {
        let (length, after) = rest.split_first_chunk()?;
        let (field, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after;
        Some(field.to_vec())
    };
    Some(std::iter::from_fn(|| Some((String::from_utf8(field()?).ok()?, field()?))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carts_are_found_after_a_program_and_only_there() {
        let carts = vec![("a.p8".to_owned(), b"x=1".to_vec()), ("levels/b.p8".to_owned(), Vec::new())];
        let program = [b"a program, which has the mark: ", &MARK[..]].concat();
        assert_eq!(unpack(&[&program[..], &pack(&carts), b"a signature", MARK].concat()), Some(carts));
        assert_eq!(unpack(&program), None);
    }
}
