//! What the person did in one frame.

use crate::player::input::{Activity, Key, KeyPress};
use crate::spec::area::Point;

#[derive(Clone, Debug, Default)]
pub struct Gestures {
    pub pointer: Point,
    /// The mouse buttons that are down.
    pub left: bool,
    pub right: bool,
    pub middle: bool,
    /// Notches upwards.
    pub wheel: i32,
    /// The keys that change what the mouse does.
    pub shift: bool,
    pub space: bool,
    /// Key presses, spelled as in the table of commands: `f`, `ctrl+shift+z`.
    pub chords: Vec<String>,
    /// For each chord, the key that a US keyboard has in the same place. The piano goes by these.
    pub places: Vec<String>,
    pub text: String,
}

impl Gestures {
    pub fn of(events: &Activity) -> Self {
        let presses = || events.presses.iter().filter(|press| !press.alt);
        let place =
            |press: &KeyPress| events.places.iter().find(|(_, label)| *label == press.key).map_or(press.key, |it| it.0);
        let mouse = events.pointer;
        Self {
            pointer: Point::new(mouse.x, mouse.y),
            left: mouse.buttons & 1 != 0,
            right: mouse.buttons & 2 != 0,
            middle: mouse.buttons & 4 != 0,
            wheel: mouse.wheel,
            shift: events.held.shift(),
            space: events.held.contains(Key::Space),
            chords: presses().map(chord).collect(),
            places: presses().map(|press| place(press).name().to_lowercase()).collect(),
            text: events.typed(),
        }
    }
}

fn chord(press: &KeyPress) -> String {
    let held = |is_held, name| if is_held { name } else { "" };
    [held(press.ctrl, "ctrl+"), held(press.shift, "shift+"), &press.key.name().to_lowercase()].concat()
}
