//! The API table as text: for the terminal, for docs/api.md and for the Lua language server.

use std::fmt::Write;

use crate::lua::api::{self, Availability, Function, SECTIONS};
use crate::spec::p8scii;

/// The globals that the console looks for, in the order that it first calls them.
pub const CALLBACKS: [(&str, &str); 4] = [
    ("_init", "Called once, as the cart starts."),
    ("_update", "Called 30 times a second."),
    ("_update60", "Called 60 times a second, in place of `_update`."),
    ("_draw", "Called after each update that there is time to show."),
];

/// The modes of the collision functions.
pub const MODES: [(&str, &str); 2] =
    [("screen", "Floors positions first, as drawing does."), ("pixel", "Also compares the sprites' pixels.")];

/// The keys of a table of rules, for `hbmove` and `hbpush`.
pub const RULES: [(&str, &str); 7] = [
    ("solid", "The flags of the tiles that block, as a bit mask. It is 1 if left out."),
    ("oneway", "The flags of the tiles that only stop a move down, as a bit mask."),
    ("list", "The objects that block."),
    ("push", "The objects that block, but give way if they can."),
    ("step", "The pixels of a step or a slope that it goes up and down."),
    ("nudge", "The pixels that it gives way by to get through a doorway."),
    ("nudge_up", "The pixels that it gives way by to jump past a corner."),
];

/// A field of what `bonk8 test` gives each test function.
pub struct TestFunction {
    pub name: &'static str,
    parameters: &'static str,
    /// The same, for the Lua language server.
    typed: &'static str,
    pub help: &'static str,
}

impl TestFunction {
    const fn new(name: &'static str, parameters: &'static str, typed: &'static str, help: &'static str) -> Self {
        Self { name, parameters, typed, help }
    }

    pub fn signature(&self) -> String {
        format!("game.{}({})", self.name, self.parameters)
    }
}

#[rustfmt::skip]
pub const TEST_FUNCTIONS: &[TestFunction] = &[
    TestFunction::new("hold", "...", "...: number", "Holds just these buttons from now on. Add 8 for the second player."),
    TestFunction::new("step", "[frames]", "frames?: number", "Lets the game run: one frame if left out."),
    TestFunction::new("equal", "actual,expected,[what]", "actual: any, expected: any, what?: string",
        "Fails unless the two are equal. Tables are compared by their contents."),
    TestFunction::new("reach", "goal,[options]", "goal: string|function, options?: table",
        "Plays the game until the goal is true, or fails. Options: `by`, `buttons`, `seconds`, `budget` and `seed`."),
    TestFunction::new("restart", "[parameter]", "parameter?: string", "Starts the game again, and keeps its save."),
    TestFunction::new("screen", "name", "name: string", "Compares the screen with `screens/NAME.png`."),
];

fn for_carts(functions: &[Function]) -> impl Iterator<Item = &Function> {
    functions.iter().filter(|function| function.availability != Availability::InTests)
}

pub fn functions() -> impl Iterator<Item = &'static Function> {
    SECTIONS.iter().flat_map(|section| for_carts(section.functions))
}

fn sections() -> impl Iterator<Item = &'static api::Section> {
    SECTIONS.iter().filter(|section| for_carts(section.functions).next().is_some())
}

/// Breaks text into indented lines that fit a terminal.
fn paragraph(text: &str) -> String {
    const WIDTH: usize = 76;
    let (mut lines, mut line) = (String::new(), String::new());
    for word in text.split_whitespace() {
        if !line.is_empty() && line.chars().count() + word.chars().count() >= WIDTH {
            let _ = writeln!(lines, "   {}", std::mem::take(&mut line));
        }
        let _ = write!(line, " {word}");
    }
    format!("{lines}   {line}\n")
}

/// Every function's name, by section.
pub fn index() -> String {
    let names = |functions| for_carts(functions).map(Function::name).collect::<Vec<_>>().join(" ");
    sections().map(|section| format!("{}\n{}", section.title, paragraph(&names(section.functions)))).collect()
}

pub fn help(name: &str) -> Option<String> {
    let section = sections().find(|section| for_carts(section.functions).any(|function| function.name() == name))?;
    let function = section.functions.iter().find(|function| function.name() == name)?;
    Some(format!("{}    [{}]\n{}", function.signature, section.title, paragraph(function.help)))
}

pub fn markdown() -> String {
    let mut page = "# Functions\n\n\
        Arguments in `[brackets]` may be left out. `bonk8 api NAME` prints one entry, and `bonk8 api --markdown` this \
        page.\n"
        .to_owned();
    for section in sections() {
        let _ = write!(page, "\n## {}\n\n| Call | What it does |\n|---|---|\n", section.title);
        for function in for_carts(section.functions) {
            let _ = writeln!(page, "| `{}` | {} |", function.signature, function.help.replace('|', "\\|"));
        }
    }
    page
}

/// For the Lua language server.
pub fn definitions() -> String {
    let mut lua = "---@meta\n-- Written by `bonk8 api --definitions`.\n\n---@class Game\n".to_owned();
    for TestFunction { name, typed, help, .. } in TEST_FUNCTIONS {
        let _ = writeln!(lua, "---@field {name} fun({typed}) {help}");
    }
    for function in functions() {
        let _ = write!(lua, "\n---{}\n", function.help);
        let inside = function.signature[function.name().len()..].trim_matches(['(', ')']);
        let mut names = Vec::new();
        for parameter in inside.split(',').filter(|parameter| !parameter.is_empty()) {
            let name = parameter.trim_matches(['[', ']']);
            let mark = if parameter.starts_with('[') && name != "..." { "?" } else { "" };
            let _ = writeln!(lua, "---@param {name}{mark} {}", type_of(name));
            names.push(name);
        }
        let _ = writeln!(lua, "---@return any ...\nfunction {}({}) end", function.name(), names.join(", "));
    }
    lua.push('\n');
    for (glyph, value) in api::glyph_constants() {
        let _ = writeln!(lua, "{} = {value}", p8scii::to_unicode(&[glyph]));
    }
    lua
}

/// The table's parameters keep to these names. The functions themselves take nearly anything.
fn type_of(parameter: &str) -> &'static str {
    match parameter {
        "table" | "metatable" | "as" | "bs" => "table",
        "action" => "function",
        "id" | "cart" | "file" | "folder" | "command" | "mode" | "name" | "label" | "breadcrumb" => "string",
        "flip_x" | "flip_y" | "convert" | "overwrite" => "boolean",
        "x" | "y" | "z" | "w" | "h" | "r" | "dx" | "dy" | "x0" | "y0" | "x1" | "y1" | "x2" | "y2" | "colour" => {
            "number"
        }
        "address" | "length" | "turns" | "seed" | "first" | "last" | "player" | "channel" | "flags" => "number",
        _ => "any",
    }
}
