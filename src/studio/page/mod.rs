//! A game, or the player itself, as one web page that asks nothing of the network.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::write::GzEncoder;

use crate::cart::{Cart, Label, provenance};
use crate::player::pictures;

macro_rules! asset {
    ($name:literal) => {
        include_str!(concat!("../../../assets/web/", $name))
    };
}

mod site;
mod studio;

pub use site::{INDEX, zip_of};
pub use studio::studio_page;

/// `ports/build web` and `ports/build web-library` make these.
const PLAYER: &[u8] = include_bytes!("../../../assets/web/player.wasm.gz");
const LIBRARY: &[u8] = only_on_desktop(include_bytes!("../../../assets/web/library.wasm.gz"));
/// The licences of what is in the web player, which is less than is in the program.
const NOTICES: &str = include_str!("../../../assets/licenses-web.txt");
/// The modules that every page has. Each comes after those that it imports.
const MODULES: [&str; 17] = [
    asset!("clock.js"),
    asset!("elements.js"),
    asset!("keyboard.js"),
    asset!("machine.js"),
    asset!("screen.js"),
    asset!("sound.js"),
    asset!("storage.js"),
    asset!("touch.js"),
    asset!("typing.js"),
    asset!("unpack.js"),
    asset!("notices.js"),
    asset!("clipboard.js"),
    asset!("gamepads.js"),
    asset!("layouts.js"),
    asset!("menu.js"),
    asset!("game.js"),
    asset!("page.js"),
];
const GAME_MODULES: [&str; 1] = [asset!("exported.js")];
const PLAYER_MODULES: [&str; 4] =
    [asset!("library.js"), asset!("shelf.js"), asset!("holdings.js"), asset!("player.js")];

/// The studio's page makes only games' pages, and would be twice as large with what the others hold.
const fn only_on_desktop(file: &[u8]) -> &[u8] {
    if cfg!(target_os = "wasi") { &[] } else { file }
}

pub struct Page<'a> {
    title: String,
    byline: String,
    label: Option<Label>,
    /// Each file with its name. A game starts with the first.
    carts: &'a [(String, Vec<u8>)],
    /// What the script and the style go by.
    classes: String,
    plays_any_cart: bool,
}

impl<'a> Page<'a> {
    /// `name` serves if the first cart's comments give no title. `permissions` name what the author lets players do.
    pub fn of_game(name: &str, first: &Cart, carts: &'a [(String, Vec<u8>)], permissions: &[&str]) -> Self {
        let (title, byline) = first.title_text();
        let title = if title.is_empty() { name.to_owned() } else { title };
        Self { title, byline, label: first.label.clone(), carts, classes: permissions.join(" "), plays_any_cart: false }
    }

    /// The page that plays any cart, and offers these.
    pub fn of_player(carts: &'a [(String, Vec<u8>)]) -> Self {
        let [title, byline, classes] = ["bonk8", "Plays PICO-8 carts", "player states prompt"].map(str::to_owned);
        Self { title, byline, label: None, carts, classes, plays_any_cart: true }
    }

    pub fn to_html(&self) -> String {
        self.html("")
    }

    /// `links` are the elements that name any files beside it.
    fn html(&self, links: &str) -> String {
        // One pass over the template, so that nothing that goes in is itself taken for a gap.
        let mut parts = asset!("page.html").split("{{");
        let mut page = parts.next().unwrap_or_default().to_owned();
        for (gap, rest) in parts.filter_map(|part| part.split_once("}}")) {
            page += &if gap == "links" { links.to_owned() } else { self.filling(gap) };
            page += rest;
        }
        provenance::stamp_markup(&page)
    }

    fn filling(&self, gap: &str) -> String {
        let module =
            |id: &str, file| format!("<script type=\"application/gzip\" id=\"{id}\">{}</script>\n", base_91(file));
        match (gap, self.plays_any_cart) {
            ("title", _) => escaped(&self.title),
            ("classes", _) => self.classes.clone(),
            ("style", false) => without_comments(&[asset!("page.css")]),
            ("style", true) => without_comments(&[asset!("page.css"), asset!("shelf.css")]),
            ("shelf", true) => asset!("shelf.html").to_owned(),
            ("hidden", true) => " hidden".to_owned(),
            ("start", false) => self.start_button(),
            ("shelf" | "hidden" | "start", _) => String::new(),
            ("carts", _) => self.carts.iter().map(|(name, file)| self.cart_element(name, file)).collect(),
            ("modules", false) => module("packed-player", PLAYER),
            ("modules", true) => module("packed-player", PLAYER) + &module("packed-library", LIBRARY),
            ("notices", _) => packed(NOTICES.as_bytes()),
            ("script", false) => packed(without_comments(&[&MODULES[..], &GAME_MODULES].concat()).as_bytes()),
            ("script", true) => packed(without_comments(&[&MODULES[..], &PLAYER_MODULES].concat()).as_bytes()),
            ("loader", _) => without_comments(&[asset!("unpack.js"), asset!("loader.js")]),
            _ => unreachable!("the template has no gap called {gap}"),
        }
    }

    fn start_button(&self) -> String {
        let label = self.label.as_ref().map(|label| format!("<img alt=\"\" src=\"{}\">", address_of(label)));
        format!(
            "<button id=\"start\">{}<div><b>{}</b><small>{}</small><span class=\"with-touch\">&#9654;&#xfe0e; Tap to play</span>\
             <span class=\"without-touch\">&#9654;&#xfe0e; Click or press a key to play</span></div></button>\n",
            label.unwrap_or_default(),
            escaped(&self.title),
            escaped(&self.byline),
        )
    }

    /// The shelf shows a cart before anything is there to read it, so the element says what is on its cover.
    fn cart_element(&self, name: &str, file: &[u8]) -> String {
        let mut attributes = vec![("cart", name.to_owned())];
        if self.plays_any_cart
            && let Ok(cart) = Cart::read_alone(name, file)
        {
            let (title, byline) = cart.title_text();
            attributes.extend([("title", title), ("byline", byline)]);
            attributes.extend(cart.label.map(|label| ("label", address_of(&label))));
        }
        let attributes: String =
            attributes.iter().map(|(name, value)| format!(" data-{name}=\"{}\"", escaped(value))).collect();
        format!("<script type=\"application/gzip\"{attributes}>{}</script>\n", packed(file))
    }
}

pub fn address_of(label: &Label) -> String {
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(pictures::png(&label.0[..], 128, 1)))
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

/// Scripts or style sheets as one, without their imports, their indentation and the lines that hold only a comment.
fn without_comments(files: &[&str]) -> String {
    // A rule of a style sheet may start with a star too.
    let is_in_comment = |line: &str| line.starts_with('*') && !line.starts_with("* {");
    let is_comment = |line: &str| line.starts_with("//") || is_in_comment(line) || is_block_comment(line);
    let lines = files.iter().flat_map(|file| file.lines()).map(str::trim);
    let code = lines.filter(|line| !(line.is_empty() || is_comment(line) || line.starts_with("import ")));
    code.flat_map(|line| [line.trim_start_matches("export "), "\n"]).collect()
}

/// Whether a line starts a comment, and has nothing after it.
fn is_block_comment(line: &str) -> bool {
    line.starts_with("/*") && line.split_once("*/").is_none_or(|(_, rest)| rest.is_empty())
}

fn packed(file: &[u8]) -> String {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::best());
    base_91(&gzip.write_all(file).and_then(|()| gzip.finish()).expect("writing to memory cannot fail"))
}

/// Thirteen bits in two characters, lowest first, which makes a page 60 KB smaller than base 64 does. The digits are `#` to
/// `~` without `<`, which could end the element. They come after the number of bytes and a colon.
fn base_91(bytes: &[u8]) -> String {
    let character = |digit: u32| char::from(b'#' + digit as u8 + u8::from(b'#' + digit as u8 >= b'<'));
    let byte = |index: usize| u32::from(bytes.get(index).copied().unwrap_or(0));
    let group = |bit: usize| (byte(bit / 8) | byte(bit / 8 + 1) << 8 | byte(bit / 8 + 2) << 16) >> (bit % 8) & 0x1fff;
    let digits = (0..8 * bytes.len()).step_by(13).map(group).flat_map(|group| [group % 91, group / 91].map(character));
    format!("{}:{}", bytes.len(), String::from_iter(digits))
}

/// Text that stays text, in an element or between quotes.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(char::is_control, " ")).into_owned()
}
