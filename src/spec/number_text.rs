//! Numbers to text and back.

use std::fmt;

use super::fix::Fix;

impl fmt::Display for Fix {
    /// At most four decimals. [strings/number_to_text, strings/number_to_text_near_whole]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(str::from_utf8(self.spell().as_bytes()).map_err(|_| fmt::Error)?)
    }
}

/// A number as text, with no allocation.
pub struct Spelling {
    bytes: [u8; 11],
    start: usize,
}

impl Spelling {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    fn prepend(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[self.start] = byte;
    }
}

impl Fix {
    pub fn spell(self) -> Spelling {
        /// A value this near to a whole number prints as that number.
        const NEAR_WHOLE: u32 = 6;
        let size = self.0.unsigned_abs();
        let (mut whole, fraction) = (size >> 16, size & 0xffff);
        let mut text = Spelling { bytes: [0; 11], start: 11 };
        if fraction >= 0x1_0000 - NEAR_WHOLE {
            whole += 1;
        } else if fraction > NEAR_WHOLE {
            let scaled = fraction * 10_000;
            let mut decimals = (scaled + 0x7fff + (scaled >> 16 & 1)) >> 16; // ties to even
            for _ in 0..4 {
                if decimals % 10 != 0 || !text.as_bytes().is_empty() {
                    text.prepend(b'0' + (decimals % 10) as u8);
                }
                decimals /= 10;
            }
            text.prepend(b'.');
        }
        loop {
            text.prepend(b'0' + (whole % 10) as u8);
            whole /= 10;
            if whole == 0 {
                break;
            }
        }
        if self.0 < 0 {
            text.prepend(b'-');
        }
        text
    }

    /// Reads text that stands where a number should. That costs a cart no cycles, and so must be quick.
    pub fn coerce(text: &[u8]) -> Option<Self> {
        const LONGEST: usize = 100;
        (text.len() <= LONGEST).then(|| Self::parse(text)).flatten()
    }

    /// Reads text as `tonum` does. [strings/tonum]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let is_space = |byte: &u8| matches!(byte, b' ' | b'\t'..=b'\r');
        let text =
            &text[text.iter().position(|byte| !is_space(byte))?..=text.iter().rposition(|byte| !is_space(byte))?];
        let unsigned = text.strip_prefix(b"-").or_else(|| text.strip_prefix(b"+")).unwrap_or(text);
        let size = match unsigned {
            [b'0', b'x' | b'X', digits @ ..] => parse_bits(digits, 4)?,
            [b'0', b'b' | b'B', digits @ ..] => parse_bits(digits, 1)?,
            [b'0'..=b'9' | b'.', ..] => parse_decimal(unsigned)?,
            _ => return None,
        };
        Some(if text[0] == b'-' { -size } else { size })
    }
}

/// The fraction is truncated and the whole part wraps. [numbers/decimal_literals, strings/tonum_rounding]
fn parse_decimal(text: &[u8]) -> Option<Fix> {
    if text.len() <= 9 && text.iter().all(u8::is_ascii_digit) {
        return Some(Fix::from_int(text.iter().fold(0, |whole, digit| whole * 10 + i32::from(digit - b'0'))));
    }
    let value: f64 = str::from_utf8(text).ok()?.parse().ok()?;
    Some(Fix((value % 65536.0 * 65536.0) as i64 as i32))
}

/// Digits of `bits` bits each. Those that do not fit are dropped. [numbers/hex_binary_literals]
fn parse_bits(text: &[u8], bits: u32) -> Option<Fix> {
    let point = text.iter().position(|&byte| byte == b'.').unwrap_or(text.len());
    let (whole, fraction) = (&text[..point], text.get(point + 1..).unwrap_or_default());
    let value_of = |digit: &u8| char::from(*digit).to_digit(1 << bits);
    let mut raw = 0u32;
    for digit in whole {
        raw = raw << bits | value_of(digit)? << 16;
    }
    let mut shift = 16u32;
    for digit in fraction {
        let value = value_of(digit)?;
        if shift > 0 {
            shift -= bits;
            raw |= value << shift;
        }
    }
    (whole.len() + fraction.len() > 0).then_some(Fix(raw as i32))
}
