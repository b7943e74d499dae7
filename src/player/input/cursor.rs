//! The pointer that a cart sees, which the mouse and a stick both move.

use borsh::{BorshDeserialize, BorshSerialize};

use super::inbox::Pointer;
use crate::spec::area::SIDE;

const DEAD_ZONE: f32 = 0.15;
/// In a tick at full lean: the console's pixels, and the desktop's for a locked pointer.
const SPEED: f32 = 2.5;
const LOCKED_SPEED: f32 = 14.0;

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Cursor {
    mouse_was_at: (i32, i32),
    place: (f32, f32),
    /// What is left over of a pixel of locked movement.
    drift: (f32, f32),
}

impl Cursor {
    /// The mouse as it would be if the stick had pushed it.
    pub fn follow(&mut self, mouse: Pointer, stick: (f32, f32), is_locked: bool) -> Pointer {
        if std::mem::replace(&mut self.mouse_was_at, (mouse.x, mouse.y)) != (mouse.x, mouse.y) {
            self.place = (mouse.x as f32, mouse.y as f32);
        }
        // Squared, so that a slight lean can pick out one pixel.
        let (x, y) = if stick.0.hypot(stick.1) < DEAD_ZONE { (0.0, 0.0) } else { stick };
        let (x, y) = (x * x.hypot(y), y * x.hypot(y));
        let mut motion = mouse.motion;
        if is_locked {
            let (x, y) = (self.drift.0 + x * LOCKED_SPEED, self.drift.1 + y * LOCKED_SPEED);
            self.drift = (x.fract(), y.fract());
            motion = (motion.0.saturating_add(x as i32), motion.1.saturating_add(y as i32));
        } else if (x, y) != (0.0, 0.0) {
            let on_screen = |place: f32| place.clamp(0.0, (SIDE - 1) as f32);
            self.place = (on_screen(self.place.0 + x * SPEED), on_screen(self.place.1 + y * SPEED));
        }
        Pointer { x: self.place.0 as i32, y: self.place.1 as i32, motion, ..mouse }
    }
}
