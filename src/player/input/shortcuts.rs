//! The keys that belong to the player and not to the game.

use super::{Bindings, Device, Key, KeyPress};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    Slow,
    Fast,
}

#[derive(Clone, Copy)]
enum Chord {
    Plain(Key),
    Ctrl(Key),
    Alt(Key),
}

/// Each with its keys and its line in the help. PICO-8's F6, F8 and F9 serve layouts in which digits need Shift.
const SHORTCUTS: [(Shortcut, &[Chord], &str, &str); 18] = {
    use Chord::*;
    [
        (Shortcut::Menu, &[Plain(Key::Escape)], "esc", "menu"),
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
        (Shortcut::Step, &[Plain(Key::F4)], "f4", "step one frame"),
        (Shortcut::Slow, &[Plain(Key::F5)], "f5", "slow"),
        (Shortcut::Fast, &[Plain(Key::F7)], "f7", "fast"),
    ]
};

impl Shortcut {
    /// Whether `key` is a shortcut on its own, and so can never be a button.
    pub fn takes(key: Key) -> bool {
        Self::of(KeyPress { key, ctrl: false, shift: false, alt: false, repeat: false }).is_some()
    }

    pub fn of(press: KeyPress) -> Option<Self> {
        let matches = |chord: &Chord| match *chord {
            Chord::Plain(key) => key == press.key && !press.alt,
            // Windows reports AltGr as Ctrl with Alt.
            Chord::Ctrl(key) => key == press.key && press.ctrl && !press.alt,
            Chord::Alt(key) => key == press.key && press.alt,
        };
        let (shortcut, ..) = SHORTCUTS.into_iter().find(|(_, chords, ..)| chords.iter().any(matches))?;
        (!press.repeat || shortcut == Self::Step).then_some(shortcut)
    }
}

/// The keys and their jobs, the first player's buttons first.
pub fn help(bindings: &Bindings) -> Vec<(String, &'static str)> {
    let directions = [0, 1, 2, 3].map(|button| bindings.describe(Device::Keyboard(0), button, 1)).join(" ");
    let directions = if directions == "left right up down" { "arrows".to_owned() } else { directions };
    let buttons = [(4, 3, "🅾️ button"), (5, 3, "❎ button"), (6, 2, "pause")];
    let buttons = buttons.map(|(button, count, job)| (bindings.describe(Device::Keyboard(0), button, count), job));
    let shortcuts = SHORTCUTS.map(|(_, _, keys, job)| (keys.to_owned(), job));
    [(directions, "move")].into_iter().chain(buttons).chain(shortcuts).collect()
}
