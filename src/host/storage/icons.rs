//! A cart's label as the icon of an exported game.

use crate::cart::{Label, provenance};
use crate::player::pictures;

fn png(label: &Label, scale: usize) -> Vec<u8> {
    pictures::png(&label.0[..], 128, scale)
}

/// Adds it to the program's resources, in the usual sizes.
#[cfg(not(target_os = "wasi"))]
pub fn in_windows_program(program: &[u8], label: &Label) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut program = editpe::Image::parse(program)?;
    let mut resources = program.resource_directory().cloned().unwrap_or_default();
    resources.set_main_icon(image::load_from_memory(&png(label, 2))?)?;
    program.set_resource_directory(resources)?;
    Ok(program.data().to_vec())
}

/// An .icns file, which is a chunk of chunks. The last, of a type that macOS passes over, holds the stamp of an export.
pub fn for_macos(label: &Label) -> Vec<u8> {
    let chunk = |kind: &[u8; 4], bytes: &[u8]| [kind, &(8 + bytes.len() as u32).to_be_bytes(), bytes].concat();
    let sizes = [(b"ic07", 1), (b"ic08", 2), (b"ic09", 4), (b"ic10", 8)];
    let pictures = sizes.map(|(kind, scale)| chunk(kind, &png(label, scale)));
    let mut file = chunk(b"icns", &[pictures.concat(), chunk(b"bnk8", &[b' '; provenance::STAMP_SIZE])].concat());
    provenance::stamp_end(&mut file);
    file
}
