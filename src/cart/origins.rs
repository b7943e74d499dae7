//! Where the lines of a packed cart were written, so that an exported game's errors name the author's files.

use super::Cart;
#[cfg(feature = "cli")]
use super::{Metadata, WriteError};

const SECTION: &str = "origins";
const HEADING: &str = "version 1";

impl Cart {
    /// As [`Self::to_p8`], with a note of each line's file. That leaves out the folders, which are the author's own affair.
    #[cfg(feature = "cli")]
    pub(crate) fn to_p8_with_origins(&self) -> Result<Vec<u8>, WriteError> {
        let (mut cart, mut text) = (self.clone(), format!("{HEADING}\n"));
        for (lines_before, path, first_line) in self.code.origins() {
            let file = path.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, "?");
            text += &format!("{lines_before} {first_line} {file}\n");
        }
        cart.other_metadata.retain(|section| section.name != SECTION);
        cart.other_metadata.push(Metadata { name: SECTION.to_owned(), text: text.into_bytes() });
        cart.to_p8()
    }

    /// Goes by any such note. A cart in a file does not, as a tool that edits code must know where it really is.
    pub(crate) fn with_origins(mut self) -> Self {
        let note = self.other_metadata.iter().find(|section| section.name == SECTION);
        if let Some(lines) = note.and_then(|note| str::from_utf8(&note.text).ok()?.strip_prefix(HEADING)) {
            self.code.set_origins(lines.lines().filter_map(|line| {
                let mut words = line.splitn(3, ' ');
                let (lines_before, first_line) = (words.next()?.parse().ok()?, words.next()?.parse::<u32>().ok()?);
                Some((lines_before, words.next()?, first_line.min(1 << 30) as usize))
            }));
        }
        self
    }
}
