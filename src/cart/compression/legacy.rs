//! The compression of PICO-8 before 0.2.0. It is only ever read.

use super::{Damage, repeat};

pub const SIGNATURE: &[u8] = b":c:\0";
/// What the bytes from 1 up stand for. Any higher byte starts a reference to earlier text.
const COMMON: &[u8; 59] = b"\n 0123456789abcdefghijklmnopqrstuvwxyz!#%(){}[]<>+=/*:;.,~_";
const FIRST_REFERENCE: usize = COMMON.len() + 1;

pub fn decompress(stream: &[u8], length: usize) -> Result<Vec<u8>, Damage> {
    let mut stream = stream.iter();
    let mut next = || stream.next().copied().ok_or(Damage::CutOff);
    let mut code = Vec::with_capacity(length);
    // Some versions stored a length that counts text past the closing NUL.
    while code.len() < length && code.last() != Some(&0) {
        match usize::from(next()?) {
            0 => code.push(next()?),
            common @ ..FIRST_REFERENCE => code.push(COMMON[common - 1]),
            high => {
                let low = usize::from(next()?);
                repeat(&mut code, (high - FIRST_REFERENCE) * 16 + low % 16, low / 16 + 2)?;
            }
        }
    }
    Ok(code)
}
