//! How loud the game is.

pub const STEPS: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volume {
    /// Out of [`STEPS`], when it is not muted.
    pub level: u8,
    pub is_muted: bool,
}

impl Default for Volume {
    fn default() -> Self {
        Self { level: STEPS, is_muted: false }
    }
}

impl Volume {
    pub fn heard(self) -> u8 {
        if self.is_muted { 0 } else { self.level }
    }

    /// Squared, so that the steps sound even.
    pub fn gain(self) -> f32 {
        (f32::from(self.heard()) / f32::from(STEPS)).powi(2)
    }

    pub fn turn(&mut self, steps: i8) {
        *self = Self { level: self.heard().saturating_add_signed(steps).min(STEPS), is_muted: false };
    }

    pub fn toggle_mute(&mut self) {
        self.is_muted = self.heard() > 0;
        if self.level == 0 {
            self.level = STEPS;
        }
    }
}
