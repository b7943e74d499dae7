//! The code of a .p8.png or .p8.rom cart: plain, in the first compression, or in PXA.

mod bits;
mod legacy;
mod packer;
mod pxa;

/// A signature, the length of the code, and two more bytes.
const HEADER_SIZE: usize = 8;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("it ends too soon")]
    CutOff,
    #[error("it refers to text before its start")]
    Reference,
    #[error("it holds a character that does not exist")]
    Character,
}

pub fn is_compressed(area: &[u8]) -> bool {
    area.starts_with(pxa::SIGNATURE) || area.starts_with(legacy::SIGNATURE)
}

/// The code in `area`. Its length is stored in 16 bits, so no input gives more than 64 KiB.
pub fn unpack(area: &[u8]) -> Result<Vec<u8>, Damage> {
    let mut code = if is_compressed(area) {
        let (header, stream) = area.split_at_checked(HEADER_SIZE).ok_or(Damage::CutOff)?;
        let length = u16::from_be_bytes([header[4], header[5]]).into();
        let decompress = if header.starts_with(pxa::SIGNATURE) { pxa::decompress } else { legacy::decompress };
        let mut code = decompress(stream, length)?;
        code.truncate(length);
        code
    } else {
        area.to_vec()
    };
    code.truncate(code.iter().position(|&byte| byte == 0).unwrap_or(code.len()));
    Ok(code)
}

/// The smallest form of `code`. Its header is only right for code of at most 65535 characters.
pub fn pack(code: &[u8]) -> Vec<u8> {
    let stream = packer::compress(code);
    let lengths = [code.len(), HEADER_SIZE + stream.len()].map(|length| (length as u16).to_be_bytes());
    let packed = [pxa::SIGNATURE, lengths.as_flattened(), &stream].concat();
    let plain = [code, b"\0"].concat();
    if plain.len() < packed.len() && !is_compressed(&plain) { plain } else { packed }
}

/// Adds `count` characters from `distance` back. They may overlap the ones being added.
fn repeat(code: &mut Vec<u8>, distance: usize, count: usize) -> Result<(), Damage> {
    let start = code.len().checked_sub(distance).filter(|_| distance > 0).ok_or(Damage::Reference)?;
    (start..start + count).for_each(|index| code.push(code[index]));
    Ok(())
}
