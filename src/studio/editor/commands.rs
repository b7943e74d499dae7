//! Everything that a key or a button can ask for. The keys, the hints and the help page all come from one table.

use super::painter::Tool;
use crate::spec::area::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Sprites,
    Boxes,
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Show(Tab),
    NextTab,
    Save,
    Run,
    Undo,
    Redo,
    Help,
    Quit,
    /// The next or the last colour, box or tile.
    Cycle(i32),
    Go(Point),
    Nudge(Point),
    Clear,
    Use(Tool),
    SelectAll,
    Deselect,
    Copy,
    Cut,
    Paste,
    FlipX,
    FlipY,
    Turn,
    Zoom(i32),
    Fit,
    NewBox,
    RenameBox,
    CopyBox,
    ToggleMask,
    BorrowMask,
    ShowSolids,
    Resize(Point),
    /// A dialog's button, by its place.
    Answer(usize),
}

pub struct Binding {
    /// Alternatives, with spaces between.
    pub keys: &'static str,
    pub help: &'static str,
    action: Action,
}

enum Action {
    Plain(Command),
    /// The key's name ends in `arrows`.
    Directed(fn(Point) -> Command),
}

pub struct Group {
    pub title: &'static str,
    tabs: &'static [Tab],
    pub bindings: &'static [Binding],
}

const fn key(keys: &'static str, command: Command, help: &'static str) -> Binding {
    Binding { keys, help, action: Action::Plain(command) }
}

const fn arrows(keys: &'static str, command: fn(Point) -> Command, help: &'static str) -> Binding {
    Binding { keys, help, action: Action::Directed(command) }
}

#[rustfmt::skip]
pub const GROUPS: [Group; 4] = {
    use Command::*;
    [
        Group { title: "everywhere", tabs: &[Tab::Sprites, Tab::Boxes, Tab::Map], bindings: &[
            key("1", Show(Tab::Sprites), "sprites and flags"),
            key("2", Show(Tab::Boxes), "hitboxes"),
            key("3", Show(Tab::Map), "the map"),
            key("tab", NextTab, "the next tab"),
            key("ctrl+s", Save, "save"),
            key("ctrl+r", Run, "play, saved or not"),
            key("ctrl+z", Undo, "undo"),
            key("ctrl+y ctrl+shift+z", Redo, "redo"),
            key("ctrl+q", Quit, "quit"),
            key("f1", Help, "the keys"),
            key("q", Cycle(-1), "last colour, box or tile"),
            key("w", Cycle(1), "next colour, box or tile"),
            arrows("arrows", Go, "change sprite, or scroll"),
            arrows("shift+arrows", Nudge, "nudge the pixels or box"),
            key("delete backspace", Clear, "clear, or delete the box"),
        ]},
        Group { title: "hitboxes", tabs: &[Tab::Boxes], bindings: &[
            key("f", Fit, "fit the box to the pixels"),
            key("n", NewBox, "add a named box"),
            key("e", RenameBox, "rename the box"),
            key("c", CopyBox, "copy it to other sprites"),
            key("m", ToggleMask, "shape the tile by its pixels"),
            key("u", BorrowMask, "or use another sprite's"),
            arrows("ctrl+arrows", Resize, "the sprite's size in cells"),
        ]},
        Group { title: "sprites and map", tabs: &[Tab::Sprites, Tab::Map], bindings: &[
            key("p", Use(Tool::Pencil), "pencil"),
            key("l", Use(Tool::Line), "line"),
            key("r", Use(Tool::Rectangle), "rectangle; shift fills it"),
            key("o", Use(Tool::Oval), "oval; shift fills it"),
            key("f", Use(Tool::Fill), "fill; shift replaces all"),
            key("s", Use(Tool::Select), "select, then drag to move"),
            key("ctrl+a", SelectAll, "select all"),
            key("escape", Deselect, "select nothing"),
            key("ctrl+c", Copy, "copy"),
            key("ctrl+x", Cut, "cut"),
            key("ctrl+v", Paste, "paste"),
            key("h", FlipX, "flip left to right"),
            key("v", FlipY, "flip top to bottom"),
            key("t", Turn, "turn a square clockwise"),
            key("z", Zoom(1), "zoom in"),
            key("x", Zoom(-1), "zoom out"),
        ]},
        Group { title: "map", tabs: &[Tab::Map], bindings: &[
            key("b", ShowSolids, "show all that is solid"),
        ]},
    ]
};

const DIRECTIONS: [(&str, Point); 4] =
    [("left", Point::new(-1, 0)), ("right", Point::new(1, 0)), ("up", Point::new(0, -1)), ("down", Point::new(0, 1))];

impl Binding {
    /// Each chord, with what it asks for.
    fn chords(&self) -> Vec<(String, Command)> {
        match self.action {
            Action::Plain(command) => self.keys.split(' ').map(|chord| (chord.to_owned(), command)).collect(),
            Action::Directed(command) => {
                DIRECTIONS.map(|(name, step)| (self.keys.replace("arrows", name), command(step))).into()
            }
        }
    }

    pub fn main_key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or_default()
    }
}

impl Command {
    pub fn for_chord(chord: &str, tab: Tab) -> Option<Self> {
        let bindings = GROUPS.iter().filter(|group| group.tabs.contains(&tab)).flat_map(|group| group.bindings);
        bindings.flat_map(Binding::chords).find(|(known, _)| known == chord).map(|(_, command)| command)
    }

    pub fn hint(self) -> String {
        let mut bindings = GROUPS.iter().flat_map(|group| group.bindings);
        let binding = bindings.find(|binding| binding.chords().iter().any(|&(_, command)| command == self));
        binding.map(|binding| format!("{} ({})", binding.help, binding.main_key())).unwrap_or_default()
    }
}
