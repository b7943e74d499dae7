//! Brings a state of an earlier version up to the current one, so that only the current one needs a reader.
//!
//! To change the format, raise [`VERSION`], add the step from the previous version to [`STEPS`], and keep states of the
//! previous version in `tests/states`. A step works on bytes, and must use no type that a later version may change.

use std::borrow::Cow;

pub const VERSION: u32 = STEPS.len() as u32 + 1;

/// Each turns the body of a state into that of the next version, from version 1 on.
const STEPS: [fn(&mut Vec<u8>); 1] = [add_listings];

/// The body of a state of `version`, which is from 1 to [`VERSION`], as the current version has it.
pub fn upgrade(version: u32, body: &[u8]) -> Cow<'_, [u8]> {
    let mut body = Cow::Borrowed(body);
    for step in &STEPS[version as usize - 1..] {
        step(body.to_mut());
    }
    body
}

/// Version 2 ends with what `ls` has given, and the length of that. An earlier state has no such listings.
fn add_listings(body: &mut Vec<u8>) {
    let no_listings = 0_u32.to_le_bytes();
    body.extend(no_listings);
    body.extend((no_listings.len() as u32).to_le_bytes());
}
