//! Memory as a cart's `peek` and `poke` see it: addresses wrap, and the screen and the sheet may have been moved.

use super::video::{is_remapped, remap};
use crate::spec::fix::Fix;
use crate::spec::memory::{RAM_SIZE, Ram};

/// How many bytes make one value: 1, 2 or 4.
pub type Width = u16;

pub fn read(ram: &Ram, address: u16) -> u8 {
    ram[usize::from(if is_remapped(ram) { remap(ram, address) } else { address })]
}

pub fn write(ram: &mut Ram, address: u16, byte: u8) {
    ram[usize::from(if is_remapped(ram) { remap(ram, address) } else { address })] = byte;
}

#[inline]
pub fn peek(ram: &Ram, address: u16, width: Width) -> Fix {
    let bits = (0..width).fold(0, |bits, byte| bits | u32::from(read(ram, address.wrapping_add(byte))) << (8 * byte));
    if width == 4 { Fix(bits as i32) } else { Fix::from_int(bits as i32) }
}

#[inline]
pub fn poke(ram: &mut Ram, address: u16, width: Width, value: Fix) {
    let bits = if width == 4 { value.0 } else { value.int() };
    for byte in 0..width {
        write(ram, address.wrapping_add(byte), (bits >> (8 * byte)) as u8);
    }
}

/// The start of a range, if it is one unbroken piece of RAM.
fn unbroken(ram: &Ram, address: u16, length: usize) -> Option<usize> {
    /// The sheet and the screen move in whole blocks of this size.
    const BLOCK: usize = 0x2000;
    let start = usize::from(address);
    match is_remapped(ram) {
        false => (start + length <= RAM_SIZE).then_some(start),
        true => (start % BLOCK + length <= BLOCK).then(|| usize::from(remap(ram, address))),
    }
    .filter(|start| start + length <= RAM_SIZE)
}

pub fn read_many(ram: &Ram, address: u16, length: usize) -> Vec<u8> {
    (0..length).map(|offset| read(ram, address.wrapping_add(offset as u16))).collect()
}

pub fn write_many(ram: &mut Ram, address: u16, bytes: &[u8]) {
    match unbroken(ram, address, bytes.len()) {
        Some(start) => ram[start..][..bytes.len()].copy_from_slice(bytes),
        None => bytes.iter().zip(0..).for_each(|(&byte, offset)| write(ram, address.wrapping_add(offset), byte)),
    }
}

/// The ranges may overlap. [memory/memcpy_memset]
pub fn copy(ram: &mut Ram, to: u16, from: u16, length: usize) {
    match (unbroken(ram, to, length), unbroken(ram, from, length)) {
        (Some(to), Some(from)) => ram.copy_within(from..from + length, to),
        _ => write_many(ram, to, &read_many(ram, from, length)),
    }
}

pub fn fill(ram: &mut Ram, address: u16, byte: u8, length: usize) {
    match unbroken(ram, address, length) {
        Some(start) => ram[start..][..length].fill(byte),
        None => (0..length).for_each(|offset| write(ram, address.wrapping_add(offset as u16), byte)),
    }
}
