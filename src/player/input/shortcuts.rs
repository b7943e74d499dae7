//! The keys that belong to the player and not to the game.

use super::{Bindings, Device, Key, KeyPress, REWIND};
use crate::player::Setup;

/// A job of the player's own, such as F1 lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortcut {
    Menu,
    Restart,
    Paste,
    Mute,
    CpuMeter,
    Screenshot,
    Label,
    KeepLabel,
    StartGif,
    SaveGif,
    Fullscreen,
    Quit,
    Help,
    Hitboxes,
    Freeze,
    Step,
    StepBack,
    Prompt,
    Slow,
    Fast,
    SaveState,
    LoadState,
    Undo,
    /// From 0.
    Slot(usize),
}

#[derive(Clone, Copy)]
enum Chord {
    Plain(Key),
    Ctrl(Key),
    Alt(Key),
    Shift(Key),
}

/// Each with its keys and its line in the help. PICO-8's F6, F8 and F9 serve layouts in which digits need Shift.
const SHORTCUTS: &[(Shortcut, &[Chord], &str, &str)] = {
    use Chord::*;
    &[
        (Shortcut::Menu, &[Plain(Key::Escape)], "esc", "menu"),
        (Shortcut::SaveState, &[Ctrl(Key::S)], "ctrl+s", "save a state"),
        (Shortcut::LoadState, &[Ctrl(Key::L)], "ctrl+l", "load it"),
        (Shortcut::Undo, &[Ctrl(Key::U)], "ctrl+u", "undo load or save"),
        (Shortcut::Slot(0), &[Ctrl(Key::Key1)], "ctrl+1 to 4", "choose a slot"),
        (Shortcut::Slot(1), &[Ctrl(Key::Key2)], "", ""),
        (Shortcut::Slot(2), &[Ctrl(Key::Key3)], "", ""),
        (Shortcut::Slot(3), &[Ctrl(Key::Key4)], "", ""),
        (Shortcut::Restart, &[Ctrl(Key::R)], "ctrl+r", "restart"),
        (Shortcut::Paste, &[Ctrl(Key::V)], "ctrl+v", "paste"),
        (Shortcut::Mute, &[Ctrl(Key::M)], "ctrl+m", "mute"),
        (Shortcut::CpuMeter, &[Ctrl(Key::P)], "ctrl+p", "cpu meter"),
        (Shortcut::Screenshot, &[Ctrl(Key::Key6), Plain(Key::F6)], "ctrl+6", "screenshot"),
        (Shortcut::Label, &[Ctrl(Key::Key7)], "ctrl+7", "take a label"),
        (Shortcut::KeepLabel, &[Ctrl(Key::Key0)], "ctrl+0", "keep the label"),
        (Shortcut::StartGif, &[Ctrl(Key::Key8), Plain(Key::F8)], "ctrl+8", "start a gif"),
        (Shortcut::SaveGif, &[Ctrl(Key::Key9), Plain(Key::F9)], "ctrl+9", "save a gif"),
        (Shortcut::Quit, &[Ctrl(Key::Q)], "ctrl+q", "quit"),
        (Shortcut::Fullscreen, &[Alt(Key::Enter), Plain(Key::F11)], "alt+enter", "full screen"),
        (Shortcut::Help, &[Plain(Key::F1)], "f1", "these keys"),
        (Shortcut::Hitboxes, &[Plain(Key::F2)], "f2", "hitboxes"),
        (Shortcut::Freeze, &[Plain(Key::F3)], "f3", "freeze"),
        (Shortcut::StepBack, &[Shift(Key::F4)], "shift+f4", "one frame back"),
        (Shortcut::Step, &[Plain(Key::F4)], "f4", "step one frame"),
        (Shortcut::Prompt, &[Ctrl(Key::E)], "ctrl+e", "see values"),
        (Shortcut::Slow, &[Plain(Key::F5)], "f5", "slow"),
        (Shortcut::Fast, &[Plain(Key::F7)], "f7", "fast"),
    ]
};

impl Shortcut {
    /// Whether `key` is a shortcut on its own, and so can never be a button.
    pub(crate) fn takes(key: Key) -> bool {
        Self::of(KeyPress { key, ctrl: false, shift: false, alt: false, repeat: false }).is_some()
    }

    pub(crate) fn exists_in(self, setup: &Setup) -> bool {
        match self {
            _ if setup.is_bare => false,
            Self::SaveState | Self::LoadState | Self::Undo | Self::Slot(_) | Self::StepBack => setup.has_states,
            Self::Prompt => setup.has_prompt,
            _ => true,
        }
    }

    /// Whether it is for making a game, and not for playing one.
    fn is_tool(self) -> bool {
        use Shortcut::*;
        matches!(self, CpuMeter | Label | KeepLabel | Hitboxes | Freeze | Step | StepBack | Slow | Fast)
    }

    /// Whether a page leaves its keys to the browser.
    fn is_browsers(self) -> bool {
        matches!(self, Self::LoadState | Self::Restart | Self::KeepLabel | Self::Slow | Self::Quit)
    }

    pub(crate) fn of(press: KeyPress) -> Option<Self> {
        let matches = |chord: &Chord| match *chord {
            Chord::Plain(key) => key == press.key && !press.alt,
            // Windows reports AltGr as Ctrl with Alt.
            Chord::Ctrl(key) => key == press.key && press.ctrl && !press.alt,
            Chord::Shift(key) => key == press.key && press.shift && !press.alt,
            Chord::Alt(key) => key == press.key && press.alt,
        };
        let &(shortcut, ..) = SHORTCUTS.iter().find(|(_, chords, ..)| chords.iter().any(matches))?;
        (!press.repeat || matches!(shortcut, Self::Step | Self::StepBack)).then_some(shortcut)
    }
}

/// The keys and their jobs, the first player's buttons first.
pub fn help(bindings: &Bindings, setup: &Setup) -> Vec<(String, &'static str)> {
    let directions = [0, 1, 2, 3].map(|button| bindings.describe(Device::Keyboard(0), button, 1)).join(" ");
    let directions = if directions == "left right up down" { "arrows".to_owned() } else { directions };
    let buttons = [(4, 3, "🅾️ button"), (5, 3, "❎ button"), (6, 2, "pause")];
    let buttons = buttons.map(|(button, count, job)| (bindings.describe(Device::Keyboard(0), button, count), job));
    let rewind = setup.has_states.then(|| (bindings.describe(Device::Keyboard(0), REWIND, 2), "hold to rewind"));
    let shortcuts = SHORTCUTS.iter().filter(|(shortcut, _, keys, _)| shortcut.exists_in(setup) && !keys.is_empty());
    let shortcuts = shortcuts.filter(|(shortcut, ..)| setup.lists_tools || !shortcut.is_tool());
    let shortcuts = shortcuts.filter(|(shortcut, ..)| !(setup.is_in_browser && shortcut.is_browsers()));
    let shortcuts = shortcuts.map(|&(_, _, keys, job)| (keys.to_owned(), job));
    [(directions, "move")].into_iter().chain(buttons).chain(rewind).chain(shortcuts).collect()
}
