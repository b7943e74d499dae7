//! Puts changed art back into the files that it came from, and disturbs nothing else in them.

mod hitbox_lines;
mod rows;
#[cfg(test)]
mod tests;

use std::io;

use image::DynamicImage;

use super::hex::{self, DataSection};
use super::sections::{self, Document};
use super::text::{HITBOX_SECTION, SHEET_SECTION};
use super::{Art, Cart, CartError, File, Files, hitbox_text, include, picture, replace_section};
use crate::spec::memory::{self, FLAGS, MAP, SHEET};
use crate::spec::palette;

#[derive(Debug, thiserror::Error)]
#[error("only a .p8 file in UTF-8 can be edited")]
pub struct NotEditable;

/// A cart with the files that it was read from.
pub struct Original {
    pub cart: Cart,
    name: String,
    text: Vec<u8>,
    /// In the order that they were asked for, which puts any sheet last.
    named: Vec<File>,
    has_sheet: bool,
}

/// What to write, for each file that has changed.
#[derive(Default)]
pub struct Rewritten {
    pub text: Option<Vec<u8>>,
    pub sheet: Option<Vec<u8>>,
}

impl Original {
    pub fn read(name: &str, text: Vec<u8>, files: &mut dyn Files) -> Result<Self, CartError> {
        let mut keeper = Keeper { files, kept: Vec::new() };
        let cart = Cart::read(name, &text, &mut keeper)?;
        let names_file = |line: sections::Line| !include::path_in(line.text).is_empty();
        let has_sheet = Document::parse(&sections::decode(&text)).lines(SHEET_SECTION).any(names_file);
        Ok(Self { cart, name: name.to_owned(), text, named: keeper.kept, has_sheet })
    }

    /// Finds out by trying, so that no one draws for an hour first.
    pub fn check_editable(&self) -> Result<(), NotEditable> {
        let mut art = Art::of(&self.cart);
        art.data[FLAGS] ^= 1;
        self.rewritten(&art).map(drop)
    }

    /// Gives only files that have been read back as this cart with that art.
    pub fn rewritten(&self, art: &Art) -> Result<Rewritten, NotEditable> {
        let mut wanted = self.cart.clone();
        art.put_in(&mut wanted);
        let sheet = self.named.last().filter(|_| self.has_sheet).and_then(|file| picture::decode(&file.bytes).ok());
        let in_picture = sheet.as_ref().map_or(0, |sheet| sheet.pixels.len() / 8);
        let sheet = sheet.and_then(|sheet| repainted(sheet, &self.cart.rom[SHEET..MAP], &art.data[SHEET..MAP]));

        // Under a picture, `__gfx__` keeps what it has.
        let (mut old, mut new, mut own) = (self.cart.rom.clone(), wanted.rom.clone(), hex::blank_rom());
        let decoded = sections::decode(&self.text);
        let document = Document::parse(&decoded);
        DataSection::Gfx.read(&self.name, document.lines(DataSection::Gfx.name()), &mut own).or(Err(NotEditable))?;
        for rom in [&mut old, &mut new] {
            rom[SHEET..][..in_picture].copy_from_slice(&own[SHEET..][..in_picture]);
        }

        // The light touch fails where one line or section overrides another, as an old 64-row map does.
        for is_thorough in [false, true] {
            let mut text = self.text.clone();
            for section in DataSection::ALL {
                let (name, is) = (section.name(), section.write(&new));
                let is_sound = matches!(section, DataSection::Sfx | DataSection::Music);
                if is_thorough && !is_sound {
                    text = replace_section(&text, name, &is);
                } else if section.write(&old) != is {
                    let lines: Vec<_> = document.lines(name).collect();
                    text = replace_section(&text, name, rows::revised(section, &lines, &old, &new));
                }
            }
            if art.label != self.cart.label {
                text = replace_section(&text, "label", art.label.as_ref().map(hex::write_label).unwrap_or_default());
            }
            if art.hitboxes != self.cart.hitboxes {
                let lines = document.lines(HITBOX_SECTION);
                let body = hitbox_lines::revised(lines, &self.cart.hitboxes, &art.hitboxes);
                text = replace_section(
                    &text,
                    HITBOX_SECTION,
                    body.unwrap_or_else(|| hitbox_text::write(&art.hitboxes).into()),
                );
            }
            if self.reads_as(&text, sheet.as_deref(), &wanted) {
                return Ok(Rewritten { text: (text != self.text).then_some(text), sheet });
            }
        }
        Err(NotEditable)
    }

    fn reads_as(&self, text: &[u8], sheet: Option<&[u8]>, wanted: &Cart) -> bool {
        let mut named = self.named.clone();
        if let (Some(file), Some(sheet)) = (named.last_mut(), sheet) {
            file.bytes = sheet.to_vec();
        }
        Cart::read(&self.name, text, &mut InTurn(named.into_iter()))
            .is_ok_and(|cart| Art::of(&cart) == Art::of(wanted) && cart.code.text() == wanted.code.text())
    }
}

/// The picture with just the changed pixels painted, so that any others keep colours from outside the palette.
fn repainted(mut sheet: picture::Decoded, old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    let uses_alpha = sheet.pixels.pixels().any(|pixel| pixel[3] < u8::MAX);
    let mut is_changed = false;
    for (index, pixel) in sheet.pixels.pixels_mut().enumerate() {
        let [old, new] = [old, new].map(|sheet| memory::pixel(sheet, index));
        if old != new {
            let [red, green, blue] = palette::RGB[usize::from(new)];
            pixel.0 = [red, green, blue, if new == 0 && uses_alpha { 0 } else { u8::MAX }];
            is_changed = true;
        }
    }
    let image = DynamicImage::from(sheet.pixels);
    is_changed.then(|| if sheet.has_alpha { picture::encode(image) } else { picture::encode(image.into_rgb8()) })
}

struct Keeper<'a> {
    files: &'a mut dyn Files,
    kept: Vec<File>,
}

impl Files for Keeper<'_> {
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File> {
        self.files.read(beside, path).inspect(|file| self.kept.push(file.clone()))
    }
}

struct InTurn(std::vec::IntoIter<File>);

impl Files for InTurn {
    fn read(&mut self, _beside: &str, _path: &str) -> io::Result<File> {
        self.0.next().ok_or(io::ErrorKind::NotFound.into())
    }
}
