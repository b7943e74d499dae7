//! Keeps a loop to 60 passes a second.

use std::time::{Duration, Instant};

const RATE: u32 = 60;
/// After a longer stall, such as a dragged window, the lost time is let go rather than rushed through.
const MAX_DEBT: Duration = Duration::from_millis(100);

/// Counts its deadlines from one start, so that late wake-ups never add up.
pub struct Pacer {
    start: Instant,
    frames: u32,
}

impl Pacer {
    pub fn start() -> Self {
        Self { start: Instant::now(), frames: 0 }
    }

    /// Sleeps until the next frame is due.
    pub fn wait(&mut self) {
        std::thread::sleep(self.advance(Instant::now()));
    }

    fn advance(&mut self, now: Instant) -> Duration {
        self.frames = self.frames.wrapping_add(1);
        let deadline = self.start + Duration::from_secs(self.frames.into()) / RATE;
        if now > deadline + MAX_DEBT {
            *self = Self { start: now, frames: 0 };
        }
        deadline.saturating_duration_since(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn late_wake_ups_do_not_add_up() {
        let mut pacer = Pacer::start();
        let (start, late) = (pacer.start, Duration::from_millis(3));
        let end = (0..3600).fold(start, |now, _| now + pacer.advance(now) + late);
        assert_eq!(end - start, Duration::from_secs(60) + late);
    }

    #[test]
    fn a_stall_is_not_made_up_for() {
        let mut pacer = Pacer::start();
        let now = pacer.start + Duration::from_secs(5);
        assert_eq!([pacer.advance(now), pacer.advance(now)], [Duration::ZERO, Duration::from_secs(1) / 60]);
    }
}
