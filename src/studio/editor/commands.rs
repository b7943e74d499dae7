//! Everything that a key or a button can ask for. The keys, the hints and the help page all come from one table.

use super::layout::Layout;
use super::painter::Tool;
use crate::spec::area::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Sprites,
    Boxes,
    Map,
    Sounds,
    Music,
}

impl Tab {
    pub const ALL: [Self; 5] = [Self::Sprites, Self::Boxes, Self::Map, Self::Sounds, Self::Music];

    pub fn name(self) -> &'static str {
        ["sprites", "hitboxes", "map", "sounds", "music"][self as usize]
    }

    /// With room under the view for this tab's controls.
    pub const fn layout(self, whole: Layout) -> Layout {
        whole.with_strip(match self {
            Self::Boxes => 1,
            Self::Map => 3,
            _ => 0,
        })
    }

    pub fn is_audio(self) -> bool {
        matches!(self, Self::Sounds | Self::Music)
    }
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
    /// The next or the previous colour, box, tile, sfx or pattern.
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
    PlayFromHere,
    ChooseObject,
    UnlockSharedRows,
    Animate,
    OnionSkin,
    Play,
    PlayHere,
    /// Moves the selection's end.
    Extend(Point),
    /// Up and down by a semitone, right and left by an octave.
    Transpose(Point),
    Octave(i32),
    Snap,
    Vary,
    SwitchView,
    InsertPattern,
    RemovePattern,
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
pub const GROUPS: [Group; 9] = {
    use Command::*;
    [
        Group { title: "everywhere", tabs: &Tab::ALL, bindings: &[
            key("1 ctrl+1", Show(Tab::Sprites), "sprites and flags"),
            key("2 ctrl+2", Show(Tab::Boxes), "hitboxes"),
            key("3 ctrl+3", Show(Tab::Map), "the map"),
            key("4 ctrl+4", Show(Tab::Sounds), "sounds"),
            key("5 ctrl+5", Show(Tab::Music), "music"),
            key("tab", NextTab, "the next tab"),
            key("ctrl+s", Save, "save"),
            key("ctrl+r", Run, "play the game, saved or not"),
            key("ctrl+z", Undo, "undo"),
            key("ctrl+y ctrl+shift+z", Redo, "redo"),
            key("ctrl+q", Quit, "quit"),
            key("f1", Help, "list this tab's keys"),
        ]},
        Group { title: "drawing", tabs: &[Tab::Sprites, Tab::Boxes, Tab::Map], bindings: &[
            key("q", Cycle(-1), "previous colour/box/tile"),
            key("w", Cycle(1), "next colour/box/tile"),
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
            key("g", PlayFromHere, "play from the pointer"),
            key("shift+g", ChooseObject, "choose what is put there"),
            key("u", UnlockSharedRows, "unlock or lock rows 32-63"),
        ]},
        Group { title: "animation", tabs: &[Tab::Sprites, Tab::Boxes], bindings: &[
            key("a", Animate, "animate from this sprite"),
            key("i", OnionSkin, "a ghost of the frame before"),
        ]},
        Group { title: "sounds and music", tabs: &[Tab::Sounds, Tab::Music], bindings: &[
            key("space", Play, "listen, or stop"),
            key("shift+space", PlayHere, "play from the cursor"),
            key("minus pageup", Cycle(-1), "previous sound or pattern"),
            key("equal pagedown", Cycle(1), "next sound or pattern"),
            key("leftbracket", Octave(-1), "the piano an octave down"),
            key("rightbracket", Octave(1), "the piano an octave up"),
            arrows("arrows", Go, "move the cursor"),
            arrows("shift+arrows", Extend, "select notes"),
            arrows("ctrl+arrows", Transpose, "by a semitone or octave"),
            key("ctrl+k", Snap, "snap notes to the scale"),
            key("delete backspace", Clear, "make it a rest"),
            key("ctrl+a", SelectAll, "select all"),
            key("escape", Deselect, "select nothing"),
            key("ctrl+c", Copy, "copy notes, or the whole"),
            key("ctrl+x", Cut, "cut"),
            key("ctrl+v", Paste, "paste"),
        ]},
        Group { title: "sounds", tabs: &[Tab::Sounds], bindings: &[
            key("enter", SwitchView, "the graph or the notes"),
            key("ctrl+g", Vary, "vary the sound a little"),
        ]},
        Group { title: "music", tabs: &[Tab::Music], bindings: &[
            key("ctrl+d", InsertPattern, "repeat this pattern"),
            key("ctrl+delete", RemovePattern, "take this pattern out"),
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

pub fn groups_for(tab: Tab) -> impl Iterator<Item = &'static Group> {
    GROUPS.iter().filter(move |group| group.tabs.contains(&tab))
}

impl Command {
    pub fn for_chord(chord: &str, tab: Tab) -> Option<Self> {
        let bindings = groups_for(tab).flat_map(|group| group.bindings);
        bindings.flat_map(Binding::chords).find(|(known, _)| known == chord).map(|(_, command)| command)
    }

    pub fn hint(self, tab: Tab) -> String {
        let mut bindings = groups_for(tab).flat_map(|group| group.bindings);
        let binding = bindings.find(|binding| binding.chords().iter().any(|&(_, command)| command == self));
        binding.map(|binding| format!("{} ({})", binding.help, binding.main_key())).unwrap_or_default()
    }
}
