//! The whole studio as one web page.

use super::{base_91, escaped, only_on_desktop, packed};
use crate::cart::provenance;
use crate::spec::licenses;

/// `npm run build` in ports/studio makes the first two, and `ports/build studio` the third.
const TEMPLATE: &[u8] = only_on_desktop(include_bytes!("../../../assets/web/studio.html"));
const SCRIPT: &[u8] = only_on_desktop(include_bytes!("../../../assets/web/studio.js.gz"));
const MODULE: &[u8] = only_on_desktop(include_bytes!("../../../assets/web/studio.wasm.xz"));
const NOTICES: &[u8] = only_on_desktop(licenses::NOTICES.as_bytes());

/// `game` is a project for it to open on: a zip file, and the path in that of the cart that starts.
pub fn studio_page(game: Option<(&[u8], &str)>) -> String {
    let element = |attributes: &str, text: String| {
        format!("<script type=\"application/octet-stream\" {attributes}>{text}</script>\n")
    };
    let mut files = element("id=\"packed-script\"", base_91(SCRIPT));
    files += &element("id=\"packed-module\"", base_91(MODULE));
    files += &element("id=\"packed-notices\"", packed(NOTICES));
    files.extend(
        game.map(|(zip, cart)| element(&format!("id=\"packed-game\" data-cart=\"{}\"", escaped(cart)), packed(zip))),
    );
    provenance::stamp_markup(&String::from_utf8_lossy(TEMPLATE).replacen("{{files}}", &files, 1))
}
