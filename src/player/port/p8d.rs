//! PICO-8's .p8d.txt format: the 64 saved numbers in hex, eight to a line.

use crate::spec::memory::CART_DATA_SIZE;

pub type Data = [u8; CART_DATA_SIZE];

pub fn write(data: &Data) -> String {
    let spell = |number: &[u8; 4]| format!("{:08x}", u32::from_le_bytes(*number));
    data.as_chunks().0.chunks(8).map(|line| line.iter().map(spell).collect::<String>() + "\n").collect()
}

/// The error says how the text is damaged.
pub fn read(text: &[u8]) -> Result<Data, String> {
    let text = String::from_utf8_lossy(text);
    let digits = text.chars().filter(|&character| !character.is_whitespace() && !"\u{feff}\0".contains(character));
    let digits: Vec<u32> =
        digits.map(|digit| digit.to_digit(16)).collect::<Option<_>>().ok_or("it is not hex digits")?;
    if digits.len() != 2 * CART_DATA_SIZE {
        return Err(format!("it has {} hex digits and not {}", digits.len(), 2 * CART_DATA_SIZE));
    }
    let mut data = [0; CART_DATA_SIZE];
    for (number, digits) in data.as_chunks_mut().0.iter_mut().zip(digits.chunks(8)) {
        *number = digits.iter().fold(0, |number, digit| number << 4 | digit).to_le_bytes();
    }
    Ok(data)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_they_read() {
        let mut data = [0; CART_DATA_SIZE];
        data[..4].copy_from_slice(&0x002a_8000_u32.to_le_bytes());
        let text = write(&data);
        assert!(text.starts_with("002a8000000") && text.lines().map(str::len).eq([64; 8]));
        assert_eq!(read(format!("\u{feff}{}", text.replace('\n', "\r\n").to_uppercase()).as_bytes()), Ok(data));
        assert_eq!(read(&text.as_bytes()[..65]).unwrap_err(), "it has 64 hex digits and not 512");
    }
}
