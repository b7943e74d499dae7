//! The .p8 format, and bare Lua.

use std::collections::HashMap;

use super::error::{CartError, Problem, WriteError};
use super::hex::{self, DataSection};
use super::sections::{self, Document};
use super::{Cart, Files, Metadata, has_extension, hitbox_text, include, sheet};
use crate::spec::p8scii;
use crate::spec::source::Source;

pub const MAX_METADATA_LINES: usize = 4096;
pub const HITBOX_SECTION: &str = "meta:hitbox";
pub const SHEET_SECTION: &str = "meta:sheet";

pub fn read(name: &str, bytes: &[u8], files: &mut dyn Files) -> Result<Cart, CartError> {
    let text = sections::decode(bytes);
    let document = Document::parse(&text);
    if document.sections.is_empty() && document.version.is_none() {
        return Err(CartError::in_file(name, Problem::NoSections));
    }
    if !sections::has_header(&text) && !has_extension(name, "lua") && is_binary(&text) {
        return Err(CartError::in_file(name, Problem::Binary));
    }

    let mut cart = Cart::default();
    cart.version = document.version.unwrap_or(cart.version);
    (cart.code, cart.foreign_lines) = include::expand(name, document.lines("lua").collect(), files)?;
    for section in DataSection::ALL {
        section.read(name, document.lines(section.name()), &mut cart.rom)?;
    }
    cart.label = hex::read_label(name, document.lines("label"))?;

    if let Some(line) = document.lines(HITBOX_SECTION).nth(MAX_METADATA_LINES) {
        return Err(CartError::on_line(name, line, Problem::MetadataTooLong("hitbox".to_owned())));
    }
    for line in document.lines(HITBOX_SECTION) {
        hitbox_text::read_line(line.text, &mut cart.hitboxes).map_err(|error| CartError::on_line(name, line, error))?;
    }
    sheet::read(name, document.lines(SHEET_SECTION), files, &mut cart)?;
    cart.other_metadata = other_metadata(&document);
    Ok(cart)
}

pub fn read_code(name: &str, bytes: &[u8], files: &mut dyn Files) -> Result<Source, CartError> {
    let text = sections::decode(bytes);
    Ok(include::expand(name, Document::parse(&text).lines("lua").collect(), files)?.0)
}

pub fn write(cart: &Cart) -> Result<Vec<u8>, WriteError> {
    let foreign: HashMap<&[u8], _> = cart.foreign_lines.iter().map(|line| (&line.code[..], &line.spelled)).collect();
    let mut code = Vec::new();
    for line in cart.code.text().split(|&byte| byte == b'\n') {
        code.extend(
            foreign.get(line).map_or_else(|| p8scii::to_unicode(line).into_bytes(), |spelled| spelled.to_vec()),
        );
        code.push(b'\n');
    }
    if let Some(line) = sections::lines(&code).find(|line| sections::section_name(line.text, true).is_some()) {
        return Err(WriteError::SectionInCode(line.number));
    }
    let mut parts = Vec::from(DataSection::ALL.map(|section| (section.name().to_owned(), section.write(&cart.rom))));
    parts.insert(1, ("label".to_owned(), cart.label.as_ref().map(hex::write_label).unwrap_or_default()));
    parts.push((HITBOX_SECTION.to_owned(), hitbox_text::write(&cart.hitboxes)));
    parts.retain(|(_, body)| !body.is_empty());

    let mut file =
        format!("{} // http://www.pico-8.com\nversion {}\n__lua__\n", sections::HEADER, cart.version).into_bytes();
    file.extend(code);
    file.extend(parts.iter().flat_map(|(name, body)| format!("__{name}__\n{body}").into_bytes()));
    for Metadata { name, text } in &cart.other_metadata {
        file.extend([format!("__meta:{name}__\n").as_bytes(), text].concat());
    }
    Ok(file)
}

fn other_metadata(document: &Document) -> Vec<Metadata> {
    let others = document.sections.iter().filter(|section| ![HITBOX_SECTION, SHEET_SECTION].contains(&&*section.name));
    others
        .filter_map(|section| {
            let name = section.name.strip_prefix("meta:")?.to_owned();
            let text = section.lines.iter().flat_map(|line| [line.text, b"\n"].concat()).collect();
            Some(Metadata { name, text })
        })
        .collect()
}

/// No code has a NUL inside it, and nearly every other kind of file has one.
fn is_binary(text: &[u8]) -> bool {
    text.iter().rev().skip_while(|&&byte| byte == 0).any(|&byte| byte == 0)
}
