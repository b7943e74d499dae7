//! Making a cart that runs on stock PICO-8: Lua versions of the collision functions that it uses, and its boxes.

mod needs;

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::cart::{Cart, MAX_CHARACTERS, MAX_COMPRESSED_SIZE};
use crate::collision::{Sheet, SheetBoxes};
use crate::compiler;
use crate::console::{Diagnostic, Game};
use crate::lua::api::{self, Availability};
use crate::spec::area::Area;
use crate::spec::hitbox::{Cells, Hitbox};
use crate::spec::source::Source;

/// Paragraphs that each define one name, in an order where each needs only those before it.
const LIBRARY: &str = include_str!("../../../assets/collision.lua");
/// The text in it that stands for the cart's boxes.
const BOXES: &str = "BOXES";
pub const MAX_TOKENS: usize = 8192;

pub struct Exported {
    pub cart: Cart,
    /// The functions that it now has in Lua.
    pub functions: Vec<&'static str>,
    pub counts: [Count; 3],
}

/// How much of one of PICO-8's limits a cart takes.
pub struct Count {
    pub unit: &'static str,
    pub used: usize,
    pub limit: usize,
}

impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { unit, used, limit } = self;
        write!(f, "{used:>6} of {limit:>5} {unit} ({}%)", 100 * used / limit)
    }
}

pub fn counts(cart: &Cart, tokens: usize, compressed_size: usize) -> [Count; 3] {
    [
        Count { unit: "tokens", used: tokens, limit: MAX_TOKENS },
        Count { unit: "characters", used: cart.code.text().len(), limit: MAX_CHARACTERS },
        Count { unit: "compressed bytes", used: compressed_size, limit: MAX_COMPRESSED_SIZE },
    ]
}

/// A game that uses none of bonk8's own functions keeps its code as it is.
pub fn for_pico8(game: &Game) -> Result<Exported, Box<Diagnostic>> {
    let ours = api::functions().filter(|function| function.is_ours());
    let functions: Vec<_> = ours
        .filter(|function| game.wants(function.name(), function.availability))
        .map(|function| function.name())
        .collect();
    let mut cart = game.cart.clone();
    let mut tokens = game.program.tokens;
    if !functions.is_empty() {
        let (title, code) = cart.code.text().split_at(title_length(cart.code.text()));
        cart.code = Source::new("the exported code", &[title, library(game, &functions).as_bytes(), code].concat());
        tokens = Game::compile("", cart.clone())?.program.tokens;
    }
    Ok(Exported { counts: counts(&cart, tokens, cart.compressed_size()), cart, functions })
}

/// PICO-8 takes a cart's title from comments on its first two lines, so those must stay first.
fn title_length(code: &[u8]) -> usize {
    let is_title = |line: &&[u8]| line.starts_with(b"--") && !line.starts_with(b"--[") && line.ends_with(b"\n");
    code.split_inclusive(|&byte| byte == b'\n').take(2).take_while(is_title).map(<[u8]>::len).sum()
}

/// A tab of code that defines `functions`, and no other global.
fn library(game: &Game, functions: &[&str]) -> String {
    let mut needed: BTreeSet<Vec<u8>> = functions.iter().map(|name| name.as_bytes().to_vec()).collect();
    let mut code = String::new();
    let parts = needs::optional_parts(game, functions);
    for paragraph in LIBRARY.rsplit("\n\n") {
        let paragraph = chosen_lines(paragraph, &parts);
        let mut words = paragraph.split(|character: char| !character.is_ascii_alphanumeric());
        if words.find(|word| !["local", "function"].contains(word)).is_some_and(|name| needed.contains(name.as_bytes()))
        {
            needed
                .extend(compiler::compile(paragraph.as_bytes()).expect("the library is valid Lua").globals.into_keys());
            code.insert_str(0, &paragraph);
        }
    }
    // A game may well have a variable called `count` or `type`.
    let is_taken = |name: &&str| {
        needed.contains(name.as_bytes())
            && game.program.globals.get(name.as_bytes()).is_some_and(|usage| usage.assigned)
    };
    let built_in =
        api::functions().filter(|function| matches!(function.availability, Availability::Global | Availability::Local));
    let taken = built_in.map(|function| function.name()).filter(is_taken).collect::<Vec<_>>().join(",");
    let keep = if taken.is_empty() { String::new() } else { format!("local {taken}={taken}\n") };
    format!("-- collision, from bonk8\ndo\n{keep}{}end\n-->8\n", code.replace(BOXES, &boxes(&game.cart)))
}

/// Leaves out comments, and what lies between `--if PART`, `--else` and `--end` unless it is for these parts.
fn chosen_lines(paragraph: &str, parts: &[&str]) -> String {
    let (mut text, mut conditions) = (String::new(), Vec::new());
    for line in paragraph.lines() {
        match line.trim_start().strip_prefix("--").map(|comment| (comment, comment.strip_prefix("if "))) {
            Some((_, Some(part))) => conditions.push(parts.contains(&part)),
            Some(("else", _)) => conditions.iter_mut().last().into_iter().for_each(|holds| *holds ^= true),
            Some(("end", _)) => _ = conditions.pop(),
            None if !conditions.contains(&false) => text.extend([line, "\n"]),
            _ => {}
        }
    }
    text
}

/// The inside of a Lua string: see the library's first paragraph.
fn boxes(cart: &Cart) -> String {
    let sheet = cart.rom.first_chunk().expect("a cart's data starts with its sheet");
    let boxes = SheetBoxes::new(cart.hitboxes.clone(), Sheet(sheet));
    let edges = |Hitbox { x1, y1, x2, y2 }| format!("{},{},{},{}", x1.int(), y1.int(), x2.int(), y2.int());
    let mut entries = Vec::new();
    for sprite in 0..=u8::MAX {
        let (described, size) = (&cart.hitboxes[sprite], boxes.size(sprite));
        entries.extend(boxes.get(sprite, None).map(|body| format!("{sprite},{}", edges(body))));
        entries.extend(described.body.map(|tile| format!("{sprite}.5,{}", edges(tile))));
        entries.extend(described.mask.map(|_| {
            let piece = |it: &Area| format!(",{},{},{},{}", it.left, it.top, it.right - 1, it.bottom - 1);
            format!("{sprite}.75{}", boxes.tile(sprite).iter().map(piece).collect::<String>())
        }));
        entries
            .extend((described.size != Cells::default()).then(|| format!("{sprite}.25,{},{}", size.x - 1, size.y - 1)));
        entries.extend(
            described.all_named().map(|(name, hitbox)| format!("{sprite}:{},{}", escaped(name), edges(hitbox))),
        );
    }
    entries.join(" ")
}

fn escaped(name: &[u8]) -> String {
    let mut text = String::new();
    for &byte in name {
        let _ = if byte.is_ascii_alphanumeric() { text.write_char(byte.into()) } else { write!(text, "\\{byte:03}") };
    }
    text
}
