//! The volume, and the speaker if this build has one.

#[cfg(feature = "sound")]
use crate::host::platform::speaker::Speaker;
use crate::player::screens::pause::VOLUME_STEPS;

pub struct Sound {
    volume: u8,
    is_muted: bool,
    #[cfg(feature = "sound")]
    speaker: Speaker,
}

impl Sound {
    pub fn open() -> Self {
        Self {
            volume: VOLUME_STEPS,
            is_muted: false,
            #[cfg(feature = "sound")]
            speaker: Speaker::open(),
        }
    }

    #[cfg(feature = "sound")]
    pub fn play(&mut self, samples: &[i16]) {
        // Squared, so that the steps sound even.
        self.speaker.set_volume((f32::from(self.volume()) / f32::from(VOLUME_STEPS)).powi(2));
        self.speaker.play(samples);
    }

    #[cfg(not(feature = "sound"))]
    pub fn play(&mut self, _samples: &[i16]) {}

    /// Out of [`VOLUME_STEPS`].
    pub fn volume(&self) -> u8 {
        if self.is_muted { 0 } else { self.volume }
    }

    pub fn turn(&mut self, steps: i8) {
        self.volume = self.volume().saturating_add_signed(steps).min(VOLUME_STEPS);
        self.is_muted = false;
    }

    pub fn toggle_mute(&mut self) {
        self.is_muted = self.volume() > 0;
        if self.volume == 0 {
            self.volume = VOLUME_STEPS;
        }
    }
}
