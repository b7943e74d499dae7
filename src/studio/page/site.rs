//! A page as a zip file, with all that a browser needs to put it on the home screen and start it with no network.

use std::io::{self, Cursor, Write};

use serde_json::json;

use super::{Page, without_comments};
use crate::cart::provenance;
use crate::player::pictures;
use crate::player::screens::canvas::Canvas;
use crate::player::screens::colours::{NAVY, YELLOW};
use crate::player::screens::lettering::{self, TEXT_HEIGHT, lettered};
use crate::spec::area::{Point, SIDE};

pub const INDEX: &str = "index.html";
/// `assets/web/worker.js` lists the same files.
const LINKS: &str = "<link rel=\"manifest\" href=\"manifest.webmanifest\">\n\
                     <link rel=\"apple-touch-icon\" href=\"icon-256.png\">\n";
const BACKGROUND: &str = "#111118";

impl Page<'_> {
    /// As itch.io and static hosts take it.
    pub fn to_zip(&self) -> io::Result<Vec<u8>> {
        let picture = self.label.clone().map_or_else(|| initial(&self.title), |label| label.0.to_vec());
        let (mut files, mut icons) = (vec![(INDEX.to_owned(), self.html(LINKS).into_bytes())], Vec::new());
        for side in [256, 512] {
            let name = format!("icon-{side}.png");
            icons.push(json!({ "src": name, "sizes": format!("{side}x{side}"), "type": "image/png" }));
            files.push((name, pictures::png(&picture, SIDE as usize, side / SIDE as usize)));
        }
        let manifest = json!({
            "name": self.title,
            "description": self.byline,
            "start_url": INDEX,
            "display": "standalone",
            "background_color": BACKGROUND,
            "theme_color": BACKGROUND,
            "icons": icons,
        });
        files.push(("manifest.webmanifest".to_owned(), format!("{manifest:#}\n").into_bytes()));
        files.push(("worker.js".to_owned(), without_comments(&[asset!("worker.js")]).into_bytes()));

        let mut file = zip_of(files, &" ".repeat(provenance::STAMP_SIZE))?;
        provenance::stamp_end(&mut file);
        Ok(file)
    }
}

pub fn zip_of(files: Vec<(String, Vec<u8>)>, comment: &str) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    zip.set_comment(comment)?;
    Ok(zip.finish()?.into_inner())
}

/// The icon of a game with no label: the first letter of its title, within the part that a round icon keeps.
fn initial(title: &str) -> Vec<u8> {
    const SCALE: i32 = 14;
    let mut picture = vec![NAVY; (SIDE * SIDE) as usize];
    let letter = lettered(&title.chars().take(1).collect::<String>());
    let corner = Point::new((SIDE - (lettering::width(&letter) - 1) * SCALE) / 2, (SIDE - TEXT_HEIGHT * SCALE) / 2);
    Canvas::new(&mut picture, SIDE).large_text(corner, &letter, SCALE, YELLOW);
    picture
}
