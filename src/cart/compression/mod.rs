//! The code of a .p8.png or .p8.rom cart: plain, in the first compression, or in PXA.

mod bits;
mod legacy;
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

/// Adds `count` characters from `distance` back. They may overlap the ones being added.
fn repeat(code: &mut Vec<u8>, distance: usize, count: usize) -> Result<(), Damage> {
    let start = code.len().checked_sub(distance).filter(|_| distance > 0).ok_or(Damage::Reference)?;
    (start..start + count).for_each(|index| code.push(code[index]));
    Ok(())
}
