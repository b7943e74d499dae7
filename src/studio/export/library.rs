//! Cuts `assets/collision.lua` down to what one game needs.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::inference::Inference;
use super::parts::Parts;
use crate::cart::Cart;
use crate::collision::{Sheet, SheetBoxes};
use crate::compiler;
use crate::console::Game;
use crate::lua::api::{self, Availability};
use crate::spec::area::{Area, CELL, Point};
use crate::spec::hitbox::{Cells, Hitbox};

/// Paragraphs that each define one name, in an order where each needs only those before it.
const LIBRARY: &str = include_str!("../../../assets/collision.lua");
/// The text in it that stands for the cart's boxes.
const BOXES: &str = "BOXES";

/// A tab of code that defines `functions`, and no other global.
pub fn tab(game: &Game, inference: &Inference, functions: &[&str]) -> String {
    let Game { cart, program, .. } = game;
    let parts = Parts::of(cart, inference, functions);
    let mut needed: BTreeSet<Vec<u8>> = functions.iter().map(|name| name.as_bytes().to_vec()).collect();
    let mut code = String::new();
    for paragraph in LIBRARY.rsplit("\n\n") {
        let paragraph = chosen_lines(paragraph, &parts);
        let Some(name) = defined_name(&paragraph).filter(|name| needed.contains(name.as_bytes())) else { continue };
        let compiled = compiler::compile(paragraph.as_bytes()).expect("the library is valid Lua");
        needed.extend(compiled.globals.into_keys());
        match paragraph.trim_end().strip_prefix(&format!("local {name}=")) {
            Some(original) if original.chars().all(is_in_name) => code = renamed(&code, name, original),
            _ => code.insert_str(0, &paragraph),
        }
    }
    // A game may well have a variable called `type`, or change what `_ENV` is.
    let may_change = |function: &&api::Function| {
        let name = function.name().as_bytes();
        let is_assigned = program.globals.get(name).is_some_and(|usage| usage.assigned);
        needed.contains(name)
            && match function.availability {
                Availability::Global => is_assigned || inference.has_open_env,
                Availability::Local => is_assigned,
                _ => false,
            }
    };
    let kept = api::functions().filter(may_change).map(api::Function::name).collect::<Vec<_>>().join(",");
    let keep = if kept.is_empty() { String::new() } else { format!("local {kept}={kept}\n") };
    // A comment on a line of its own would be taken for the title of a cart that has none.
    format!("do -- collision, from bonk8\n{keep}{}end\n-->8\n", code.replace(BOXES, &boxes(cart, &parts)))
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn defined_name(paragraph: &str) -> Option<&str> {
    paragraph.split(|character| !is_in_name(character)).find(|word| !["local", "function"].contains(word))
}

/// The library has no field, string or inner variable that is called as one of its paragraphs is.
fn renamed(code: &str, old: &str, new: &str) -> String {
    let mut renamed = String::new();
    for piece in code.split_inclusive(|character| !is_in_name(character)) {
        let (word, end) = piece.split_at(piece.trim_end_matches(|character| !is_in_name(character)).len());
        renamed.extend([if word == old { new } else { word }, end]);
    }
    renamed
}

/// Where a line stands among `--if`, `--elseif`, `--else` and `--end`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Chosen,
    /// No branch so far was chosen.
    Open,
    /// An earlier branch was chosen.
    Closed,
}

/// Leaves out comments, and the lines whose conditions do not hold.
fn chosen_lines(paragraph: &str, parts: &Parts) -> String {
    let choose = |is_chosen| if is_chosen { Branch::Chosen } else { Branch::Open };
    let (mut text, mut branches) = (String::new(), Vec::new());
    for line in paragraph.lines() {
        let Some(comment) = line.trim_start().strip_prefix("--") else {
            if branches.iter().all(|&branch| branch == Branch::Chosen) {
                text.extend([line, "\n"]);
            }
            continue;
        };
        match comment.split_once(' ').unwrap_or((comment, "")) {
            ("if", condition) => branches.push(choose(holds(condition, parts))),
            (word @ ("elseif" | "else"), condition) => {
                let is_open = branches.pop() == Some(Branch::Open);
                branches.push(if is_open { choose(word == "else" || holds(condition, parts)) } else { Branch::Closed });
            }
            ("end", _) => _ = branches.pop(),
            _ => {}
        }
    }
    text
}

/// A condition has the names of parts, and `not`, `and` and `or`.
fn holds(condition: &str, parts: &Parts) -> bool {
    let is_true = |term: &str| term.strip_prefix("not ").map_or_else(|| parts.has(term), |part| !parts.has(part));
    condition.split(" or ").any(|terms| terms.split(" and ").all(is_true))
}

/// The inside of a Lua string, as the library's first paragraph describes it.
fn boxes(cart: &Cart, parts: &Parts) -> String {
    let sheet = cart.rom.first_chunk().expect("a cart's data starts with its sheet");
    let boxes = SheetBoxes::new(cart.hitboxes.clone(), Sheet(sheet));
    let edges = |Hitbox { x1, y1, x2, y2 }| format!("{},{},{},{}", x1.int(), y1.int(), x2.int(), y2.int());
    let flush_edges = |piece: &Area| format!(",{},{},{},{}", piece.left - 1, piece.top - 1, piece.right, piece.bottom);
    let mut entries = Vec::new();
    for sprite in 0..=u8::MAX {
        let (described, size, tile) = (&cart.hitboxes[sprite], boxes.size(sprite), boxes.tile(sprite));
        if let Some(body) = boxes.get(sprite, None).filter(|_| parts.has("sprites")) {
            entries.push(format!("{sprite},{}", edges(body)));
        }
        if described.size != Cells::default() && parts.has("sizes") {
            entries.push(format!("{sprite}.25,{},{}", size.x - 1, size.y - 1));
        }
        let fills_cell = tile == [Area::sized(Point::default(), CELL, CELL)];
        if parts.may_be_tile(sprite) && (described.mask.is_some() || !fills_cell) {
            let fraction = if described.mask.is_some() { 75 } else { 5 };
            entries.push(format!("{sprite}.{fraction}{}", tile.iter().map(flush_edges).collect::<String>()));
        }
        for (name, hitbox) in described.all_named().filter(|_| parts.has("names")) {
            entries.push(format!("{sprite}:{},{}", escaped(name), edges(hitbox)));
        }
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
