//! Gamepads, through gilrs.

use gilrs::{Axis, Button, EventType, Gilrs};

use crate::player::input::{PadAxis, PadButton, PadChange, Signal};

pub struct Gamepads {
    /// A system with no way to read gamepads has only its keyboard.
    source: Option<Gilrs>,
    signals: Vec<Signal>,
}

impl Gamepads {
    pub fn open() -> Self {
        let source = Gilrs::new().ok();
        let present = source.iter().flat_map(Gilrs::gamepads);
        let signals = present.map(|(id, _)| Signal::Pad(id.into(), PadChange::Connected)).collect();
        Self { source, signals }
    }

    pub fn poll(&mut self) -> Vec<Signal> {
        while let Some(event) = self.source.as_mut().and_then(Gilrs::next_event) {
            self.signals.extend(change(event.event).map(|change| Signal::Pad(event.id.into(), change)));
        }
        std::mem::take(&mut self.signals)
    }
}

fn change(event: EventType) -> Option<PadChange> {
    Some(match event {
        EventType::Connected => PadChange::Connected,
        EventType::Disconnected => PadChange::Disconnected,
        EventType::ButtonPressed(pressed, _) => PadChange::Button(button(pressed)?, true),
        EventType::ButtonReleased(released, _) => PadChange::Button(button(released)?, false),
        EventType::AxisChanged(Axis::LeftStickX, value, _) => PadChange::Axis(PadAxis::LeftX, value),
        EventType::AxisChanged(Axis::LeftStickY, value, _) => PadChange::Axis(PadAxis::LeftY, -value),
        EventType::AxisChanged(Axis::RightStickX, value, _) => PadChange::Axis(PadAxis::RightX, value),
        EventType::AxisChanged(Axis::RightStickY, value, _) => PadChange::Axis(PadAxis::RightY, -value),
        _ => return None,
    })
}

fn button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::Start => PadButton::Start,
        Button::Select => PadButton::Select,
        Button::LeftTrigger => PadButton::LeftShoulder,
        Button::RightTrigger => PadButton::RightShoulder,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        _ => return None,
    })
}
