//! One executable that plays one game: a copy of this program with the game's carts after its end.
//!
//! The tail is `(name length, name, file length, file)...`, its own length, and [`MARK`]. Lengths are 32 bits, low
//! byte first. Only the program that wrote a tail ever reads it, so the layout needs no version.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::host::storage::files;

const MARK: &[u8; 12] = b"bonk8 bundle";
const FOOTER_SIZE: usize = 4 + MARK.len();

/// Carts by their paths from the game's folder. The first one starts.
pub type Carts = Vec<(String, Vec<u8>)>;

/// Writes this program with `carts` inside it.
pub fn write(path: &Path, carts: &Carts) -> io::Result<()> {
    let program = std::env::current_exe()?;
    files::write_atomically(path, &[fs::read(&program)?, pack(carts)].concat())?;
    fs::set_permissions(path, fs::metadata(program)?.permissions())
}

/// The carts inside this program, if it is an exported game.
pub fn own_carts() -> Option<Carts> {
    unpack(File::open(std::env::current_exe().ok()?).ok()?)
}

fn pack(carts: &Carts) -> Vec<u8> {
    let length = |bytes: &[u8]| (bytes.len() as u32).to_le_bytes();
    let fields = carts.iter().flat_map(|(name, file)| [name.as_bytes(), file]);
    let body: Vec<u8> = fields.flat_map(|field| [&length(field), field].concat()).collect();
    [&body[..], &length(&body), MARK].concat()
}

fn unpack(mut program: impl Read + Seek) -> Option<Carts> {
    let mut footer = [0; FOOTER_SIZE];
    let end = program.seek(SeekFrom::End(-(FOOTER_SIZE as i64))).ok()?;
    program.read_exact(&mut footer).ok()?;
    let length = u32::from_le_bytes(footer.strip_suffix(MARK)?.try_into().ok()?);
    program.seek(SeekFrom::Start(end.checked_sub(length.into())?)).ok()?;
    let mut body = vec![0; length as usize];
    program.read_exact(&mut body).ok()?;

    let mut rest = &body[..];
    let mut field = || {
        let (length, after) = rest.split_first_chunk()?;
        let field;
        (field, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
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
        let program = b"a program that is longer than a footer".to_vec();
        assert_eq!(unpack(io::Cursor::new([program.clone(), pack(&carts)].concat())), Some(carts));
        assert_eq!(unpack(io::Cursor::new(program)), None);
    }
}
