//! A game, or the player itself, as one web page that asks nothing of the network.

use std::io::{self, Cursor, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::write::GzEncoder;

use crate::cart::{Cart, provenance};
use crate::player::pictures;
use crate::spec::p8scii;

macro_rules! asset {
    ($name:literal) => {
        include_str!(concat!("../../assets/web/", $name))
    };
}

/// `ports/build web` makes it.
const PLAYER: &[u8] = include_bytes!("../../assets/web/player.wasm.gz");
/// The licences of what is in the web player, which is less than is in the program.
const NOTICES: &str = include_str!("../../assets/licenses-web.txt");
pub const NAME_IN_ZIP: &str = "index.html";
/// Each comes after those that it imports.
const MODULES: [&str; 10] = [
    asset!("machine.js"),
    asset!("clock.js"),
    asset!("gamepads.js"),
    asset!("keyboard.js"),
    asset!("screen.js"),
    asset!("sound.js"),
    asset!("storage.js"),
    asset!("touch.js"),
    asset!("unpack.js"),
    asset!("main.js"),
];

pub struct Page<'a> {
    title: String,
    byline: String,
    /// As a PNG file.
    label: Option<Vec<u8>>,
    /// Each file with its name. A game starts with the first.
    carts: &'a [(String, Vec<u8>)],
    /// What the script and the style go by.
    classes: String,
}

impl<'a> Page<'a> {
    /// `name` serves if the first cart's comments give no title. `permissions` name what the author lets players do.
    pub fn of_game(name: &str, first: &Cart, carts: &'a [(String, Vec<u8>)], permissions: &[&str]) -> Self {
        let (title, byline) = first.title();
        let title = if title.is_empty() { name.to_owned() } else { p8scii::to_unicode(&title) };
        let classes = permissions.join(" ");
        Self { title, byline: p8scii::to_unicode(&byline), label: pictures::label_png(first), carts, classes }
    }

    /// The page that plays any cart, and offers these.
    pub fn of_player(carts: &'a [(String, Vec<u8>)]) -> Self {
        let byline = "Plays PICO-8 carts. Drop a cart or a zip file here, or choose a built-in game.".to_owned();
        Self { title: "bonk8".to_owned(), byline, label: None, carts, classes: "player states prompt".to_owned() }
    }

    pub fn to_html(&self) -> String {
        // One pass over the template, so that nothing that goes in is itself taken for a gap.
        let mut parts = asset!("page.html").split("{{");
        let mut page = parts.next().unwrap_or_default().to_owned();
        for (gap, rest) in parts.filter_map(|part| part.split_once("}}")) {
            page.extend([&self.filling(gap), rest]);
        }
        provenance::stamp_markup(&page)
    }

    /// As itch.io takes it.
    pub fn to_zip(&self) -> io::Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(NAME_IN_ZIP, zip::write::SimpleFileOptions::default())?;
        zip.write_all(self.to_html().as_bytes())?;
        Ok(zip.finish()?.into_inner())
    }

    fn filling(&self, gap: &str) -> String {
        let label = self.label.as_ref().map(|png| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)));
        let cart = |(name, file): &(String, Vec<u8>)| {
            format!("<script type=\"application/gzip\" data-cart=\"{}\">{}</script>\n", escaped(name), packed(file))
        };
        match gap {
            "title" => escaped(&self.title),
            "byline" => escaped(&self.byline),
            "classes" => self.classes.clone(),
            "label" => label.map(|label| format!("<img alt=\"\" src=\"{label}\">")).unwrap_or_default(),
            "style" => asset!("page.css").to_owned(),
            "script" => script(),
            "carts" => self.carts.iter().map(cart).collect(),
            "notices" => packed(NOTICES.as_bytes()),
            "player" => base_85(PLAYER),
            _ => unreachable!("the template has no gap called {gap}"),
        }
    }
}

/// Whether this is a page as bonk8 0.1.0 wrote it, with no stamp. All of those are alike but for their games.
pub fn is_unstamped_export(page: &str) -> bool {
    const CHECKSUM_WITHOUT_GAME: u32 = 0xa185_abf7;
    /// What comes before and after each of the game's parts.
    const PARTS: [(&str, &str); 6] = [
        ("<title>", "</title>"),
        ("<body class=\"", "\">"),
        ("<img alt=\"\" src=\"data:", "\">"),
        ("<b>", "</b>"),
        ("<small>", "</small>"),
        ("<script type=\"application/gzip\" data-cart=", "</script>\n"),
    ];
    let (mut page, mut parts) = (page.to_owned(), Vec::new());
    for (before, after) in PARTS {
        while let Some((start, rest)) = page.split_once(before)
            && let Some((part, end)) = rest.split_once(after).filter(|(part, _)| !part.contains('<'))
        {
            parts.push((before, part.to_owned()));
            page = [start, end].concat();
        }
    }
    let part = |wanted| parts.iter().find(|(before, _)| *before == wanted).map(|(_, part)| part);
    crc32fast::hash(page.as_bytes()) == CHECKSUM_WITHOUT_GAME && part("<title>") == part("<b>")
}

/// The modules as one, without their indentation and the lines that hold only a comment.
fn script() -> String {
    let is_comment = |line: &str| line.starts_with("//") || line.starts_with('*') || is_block_comment(line);
    let lines = MODULES.iter().flat_map(|module| module.lines()).map(str::trim);
    let code = lines.filter(|line| !(line.is_empty() || is_comment(line) || line.starts_with("import ")));
    code.flat_map(|line| [line.trim_start_matches("export "), "\n"]).collect()
}

/// Whether a line starts a comment, and has nothing after it.
fn is_block_comment(line: &str) -> bool {
    line.starts_with("/*") && line.split_once("*/").is_none_or(|(_, rest)| rest.is_empty())
}

fn packed(file: &[u8]) -> String {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::best());
    base_85(&gzip.write_all(file).and_then(|()| gzip.finish()).expect("writing to memory cannot fail"))
}

/// Four bytes in five characters, which makes a page 50 KB smaller than base 64 does. The digits are `(` to `}` without `<`,
/// which could end the element. As in Ascii85, a short last group has as many characters fewer as it lacks bytes.
fn base_85(bytes: &[u8]) -> String {
    let character = |digit: u8| char::from(b'(' + digit + u8::from(b'(' + digit >= b'<'));
    let group = |bytes: &[u8]| {
        let number = u32::from_be_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)));
        (0..5).rev().take(bytes.len() + 1).map(move |place| character((number / 85_u32.pow(place) % 85) as u8))
    };
    bytes.chunks(4).flat_map(group).collect()
}

/// Text that stays text, in an element or between quotes.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(char::is_control, " ")).into_owned()
}
