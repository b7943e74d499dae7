//! Gamepads, through gilrs.

use gilrs::{Axis, Button, Event, EventType, Gilrs};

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
        let Some(source) = &mut self.source else { return Vec::new() };
        while let Some(Event { id, event, .. }) = source.next_event() {
            let pad = source.gamepad(id);
            let changes = match half_axis(event, |button| pad.button_code(button).is_some()) {
                Some(changes) => changes,
                None => change(event).into_iter().collect(),
            };
            self.signals.extend(changes.into_iter().map(|change| Signal::Pad(id.into(), change)));
        }
        std::mem::take(&mut self.signals)
    }
}

/// Mends an event of a D-pad that is two axes, as in `dpleft:-a0,dpright:+a0`.
///
/// gilrs drops the signs, so the later name takes the whole axis, from 0 to 1, and the other has no code at all.
fn half_axis(event: EventType, has_code: impl Fn(Button) -> bool) -> Option<Vec<PadChange>> {
    let (button, value) = match event {
        EventType::ButtonChanged(button, value, _) => (button, Some(value)),
        EventType::ButtonPressed(button, _) | EventType::ButtonReleased(button, _) => (button, None),
        _ => return None,
    };
    along_axis(button, value, has_code)
}

fn along_axis(named: Button, value: Option<f32>, has_code: impl Fn(Button) -> bool) -> Option<Vec<PadChange>> {
    let axes = [[Button::DPadLeft, Button::DPadRight], [Button::DPadUp, Button::DPadDown]];
    let [low, high] = axes.into_iter().find(|ends| ends.contains(&named))?;
    let ends = value.into_iter().flat_map(|value| [(low, value < 0.25), (high, value > 0.75)]);
    let changes = ends.filter_map(|(end, is_down)| Some(PadChange::Button(button(end)?, is_down)));
    (has_code(low) != has_code(high)).then(|| changes.collect())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_d_pad_of_half_axes_has_all_four_ways() {
        let has_code = |button| matches!(button, Button::DPadRight | Button::DPadUp);
        let held = |named, value| {
            let changes = along_axis(named, Some(value), has_code).unwrap();
            changes.into_iter().find(|change| matches!(change, PadChange::Button(_, true)))
        };
        let ways = [PadButton::Left, PadButton::Right, PadButton::Up, PadButton::Down];
        let leans = [(Button::DPadRight, 0.0), (Button::DPadRight, 1.0), (Button::DPadUp, 0.0), (Button::DPadUp, 1.0)];
        assert_eq!(leans.map(|(named, value)| held(named, value)), ways.map(|way| Some(PadChange::Button(way, true))));
        assert_eq!(held(Button::DPadUp, 0.5), None);
        assert_eq!(along_axis(Button::DPadUp, None, has_code), Some(Vec::new()));
        assert_eq!(along_axis(Button::DPadUp, Some(0.0), |_| true), None);
    }
}
