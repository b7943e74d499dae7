//! How loud the game is.

use super::screens::pause::VOLUME_STEPS;

pub struct Volume {
    steps: u8,
    is_muted: bool,
}

impl Default for Volume {
    fn default() -> Self {
        Self { steps: VOLUME_STEPS, is_muted: false }
    }
}

impl Volume {
    /// Out of [`VOLUME_STEPS`].
    pub fn steps(&self) -> u8 {
        if self.is_muted { 0 } else { self.steps }
    }

    /// Squared, so that the steps sound even.
    pub fn gain(&self) -> f32 {
        (f32::from(self.steps()) / f32::from(VOLUME_STEPS)).powi(2)
    }

    pub fn turn(&mut self, steps: i8) {
        self.steps = self.steps().saturating_add_signed(steps).min(VOLUME_STEPS);
        self.is_muted = false;
    }

    pub fn toggle_mute(&mut self) {
        self.is_muted = self.steps() > 0;
        if self.steps == 0 {
            self.steps = VOLUME_STEPS;
        }
    }
}
