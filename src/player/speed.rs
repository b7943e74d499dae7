//! How fast the game runs against the clock: frozen, a frame at a time, slow or fast.

use super::input::Shortcut;

const SLOWDOWN: u32 = 4;
const SPEEDUP: u32 = 4;
/// The most steps that one frame is given, for a cart that never flips.
const LONGEST_FRAME: u32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Speed {
    #[default]
    Normal,
    Frozen,
    /// Frozen after one more frame.
    Stepping,
    /// With the count of ticks since the last step.
    Slow(u32),
    Fast,
}

impl Speed {
    /// The key of the speed that is on turns it off.
    pub fn after(self, shortcut: Shortcut) -> Self {
        match (shortcut, self) {
            (Shortcut::Freeze, Self::Frozen) | (Shortcut::Slow, Self::Slow(_)) | (Shortcut::Fast, Self::Fast) => {
                Self::Normal
            }
            (Shortcut::Freeze | Shortcut::StepBack, _) => Self::Frozen,
            (Shortcut::Step, _) => Self::Stepping,
            (Shortcut::Slow, _) => Self::Slow(0),
            (Shortcut::Fast, _) => Self::Fast,
            _ => self,
        }
    }

    /// Does one tick's worth of `step`, which tells whether the cart flipped.
    pub fn run(&mut self, mut step: impl FnMut() -> bool) {
        match *self {
            Self::Normal => _ = step(),
            Self::Frozen => {}
            Self::Stepping => {
                (0..LONGEST_FRAME).find(|_| step());
                *self = Self::Frozen;
            }
            Self::Slow(waited) => {
                if waited == 0 {
                    step();
                }
                *self = Self::Slow((waited + 1) % SLOWDOWN);
            }
            Self::Fast => (0..SPEEDUP).for_each(|_| _ = step()),
        }
    }

    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Normal => None,
            Self::Frozen | Self::Stepping => Some("frozen"),
            Self::Slow(_) => Some("slow"),
            Self::Fast => Some("fast"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_speed_takes_its_share_of_steps() {
        let steps_in_8_frames = |shortcut| {
            let (mut speed, mut steps) = (Speed::Normal.after(shortcut), 0);
            for _ in 0..8 {
                speed.run(|| {
                    steps += 1;
                    steps % 2 == 0
                });
            }
            steps
        };
        let shortcuts = [Shortcut::Mute, Shortcut::Freeze, Shortcut::Step, Shortcut::Slow, Shortcut::Fast];
        assert_eq!(shortcuts.map(steps_in_8_frames), [8, 0, 2, 2, 32]);
    }
}
