//! Deals signals out to frames, so that no tap or click is too short to be seen.

use std::collections::VecDeque;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Key, KeySet, PadChange, RowAction, Shortcut, Signal};

/// The pointer's signals that may wait for frames of their own. Any more are hurried through.
const LONGEST_QUEUE: usize = 1024;

/// What the person did in one frame.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// The keys that are down, and any that were tapped meanwhile, by their labels.
    pub held: KeySet,
    /// Each of the held keys, with its place before its label.
    pub places: Vec<(Key, Key)>,
    /// In order, with the repeats of a key that is held.
    pub presses: Vec<KeyPress>,
    /// What was typed, without control characters and shortcuts.
    pub text: String,
    pub pointer: Pointer,
    pub pads: Vec<(usize, PadChange)>,
    /// From [`Signal::Buttons`], with any that were tapped meanwhile.
    pub buttons: [u8; 8],
    pub shortcuts: Vec<Shortcut>,
    pub rewinds: bool,
    pub row: Option<(usize, RowAction)>,
    pub pasted: Option<String>,
    pub dropped: Option<Vec<u8>>,
}

impl Activity {
    /// What was typed or pasted.
    pub fn typed(&self) -> String {
        [&self.text, self.pasted.as_deref().unwrap_or_default()].concat()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyPress {
    pub key: Key,
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
    /// The key was down already.
    pub repeat: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Pointer {
    pub x: i32,
    pub y: i32,
    /// The bits of each [`super::MouseButton`] that is down.
    pub buttons: u8,
    /// Notches upwards.
    pub wheel: i32,
    /// How far it has moved while locked, in the desktop's pixels.
    pub motion: (i32, i32),
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Inbox {
    /// Places and labels. A key keeps the label that it went down with, even if the layout changes.
    down: Vec<(Key, Key)>,
    buttons: [u8; 8],
    #[borsh(skip)]
    is_rewinding: bool,
    #[borsh(skip)]
    pending: Activity,
    pointer: Pointer,
    pointer_queue: VecDeque<PointerStep>,
}

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
enum PointerStep {
    To(i32, i32),
    /// With the buttons' bits.
    Press(u8),
    Release(u8),
}

impl Inbox {
    pub fn add(&mut self, signal: Signal) {
        match signal {
            Signal::Key { place, label, is_down: true } => self.press(place, label),
            Signal::Key { place, is_down: false, .. } => self.down.retain(|down| down.0 != place),
            // Some systems report AltGr as Ctrl with Alt.
            Signal::Text(character) if character.is_control() || (self.labels().ctrl() && !self.labels().alt()) => {}
            Signal::Text(character) => self.pending.text.push(character),
            Signal::Wheel(notches) => self.pointer.wheel = self.pointer.wheel.saturating_add(notches),
            Signal::PointerBy(x, y) => {
                let motion = &mut self.pointer.motion;
                *motion = (motion.0.saturating_add(x), motion.1.saturating_add(y));
            }
            Signal::Pad(id, change) => self.pending.pads.push((id, change)),
            Signal::PointerAt(x, y) => {
                self.pointer_queue.pop_back_if(|last| matches!(last, PointerStep::To(..)));
                self.pointer_queue.push_back(PointerStep::To(x, y));
            }
            Signal::Click(button, true) => self.pointer_queue.push_back(PointerStep::Press(button as u8)),
            Signal::Click(button, false) => self.pointer_queue.push_back(PointerStep::Release(button as u8)),
            Signal::Buttons(buttons) => {
                let before = std::mem::replace(&mut self.buttons, buttons);
                (0..buttons.len()).for_each(|player| self.pending.buttons[player] |= buttons[player] & !before[player]);
            }
            Signal::Paste(text) => self.pending.pasted = Some(text),
            Signal::Drop(bytes) => self.pending.dropped = Some(bytes),
            Signal::Shortcut(shortcut) => self.pending.shortcuts.push(shortcut),
            Signal::Rewind(is_held) => {
                self.is_rewinding = is_held;
                self.pending.rewinds |= is_held;
            }
            Signal::Row(row, action) => {
                if action != RowAction::Focus || self.pending.row.is_none_or(|(_, first)| first == RowAction::Focus) {
                    self.pending.row = Some((row, action));
                }
            }
            Signal::FocusLost => {
                self.is_rewinding = false;
                self.down.clear();
                self.pointer_queue.push_back(PointerStep::Release(u8::MAX));
            }
        }
    }

    /// One frame's worth. A mouse button's press and release each get a frame, with the pointer where it then was.
    pub fn take(&mut self) -> Activity {
        while let Some(step) = self.pointer_queue.pop_front() {
            let before = self.pointer.buttons;
            match step {
                PointerStep::To(x, y) => (self.pointer.x, self.pointer.y) = (x, y),
                PointerStep::Press(buttons) => self.pointer.buttons |= buttons,
                PointerStep::Release(buttons) => self.pointer.buttons &= !buttons,
            }
            if self.pointer.buttons != before && self.pointer_queue.len() < LONGEST_QUEUE {
                break;
            }
        }
        let mut activity = std::mem::take(&mut self.pending);
        activity.places.extend(&self.down);
        activity.places.sort();
        activity.places.dedup();
        activity.held = activity.places.iter().map(|&(_, label)| label).collect();
        activity.buttons.iter_mut().zip(self.buttons).for_each(|(tapped, held)| *tapped |= held);
        activity.rewinds |= self.is_rewinding;
        activity.pointer = self.pointer;
        self.pointer.wheel = 0;
        self.pointer.motion = (0, 0);
        activity
    }

    fn labels(&self) -> KeySet {
        self.down.iter().map(|&(_, label)| label).collect()
    }

    fn press(&mut self, place: Key, key: Key) {
        let (held, repeat) = (self.labels(), self.down.iter().any(|down| down.0 == place));
        self.pending.presses.push(KeyPress { key, ctrl: held.ctrl(), shift: held.shift(), alt: held.alt(), repeat });
        if !repeat {
            self.down.push((place, key));
            self.pending.places.push((place, key));
        }
    }
}

impl Extend<Signal> for Inbox {
    fn extend<Signals: IntoIterator<Item = Signal>>(&mut self, signals: Signals) {
        signals.into_iter().for_each(|signal| self.add(signal));
    }
}

#[cfg(test)]
mod tests {
    use super::super::MouseButton;
    use super::*;

    #[test]
    fn a_tap_between_two_frames_is_held_for_one() {
        let mut inbox = Inbox::default();
        inbox.extend([Signal::key(Key::X, true), Signal::key(Key::X, false)]);
        assert!(inbox.take().held.contains(Key::X));
        assert!(!inbox.take().held.contains(Key::X));
    }

    #[test]
    fn a_repeat_does_not_outlast_its_key() {
        let mut inbox = Inbox::default();
        inbox.add(Signal::key(Key::X, true));
        inbox.take();
        inbox.extend([Signal::key(Key::X, true), Signal::key(Key::X, false)]);
        let activity = inbox.take();
        assert!(activity.presses[0].repeat && !activity.held.contains(Key::X));
    }

    #[test]
    fn instant_clicks_are_each_seen_where_they_were_made() {
        let mut inbox = Inbox::default();
        for x in [10, 20] {
            inbox.add(Signal::PointerAt(x, 5));
            inbox.extend([true, false].map(|is_down| Signal::Click(MouseButton::Left, is_down)));
        }
        inbox.add(Signal::PointerAt(30, 5));
        let seen = [(); 5].map(|()| inbox.take().pointer).map(|pointer| (pointer.x, pointer.buttons));
        assert_eq!(seen, [(10, 1), (10, 0), (20, 1), (20, 0), (30, 0)]);
    }
}
