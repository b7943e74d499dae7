//! The search's clock, Ctrl+C, and its bar.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::explorer::{Monitor, Progress, Stage};
use crate::host::{interruption, report};

const BAR_STEPS: u64 = 1000;

pub struct Terminal {
    began: Instant,
    limit: Option<Duration>,
    /// On standard error, if that is a terminal.
    bar: ProgressBar,
}

impl Terminal {
    pub fn new(limit: Option<Duration>) -> Self {
        let style = ProgressStyle::with_template("{bar:24} {elapsed} {wide_msg}").expect("the template is valid");
        Self { began: Instant::now(), limit, bar: ProgressBar::new(BAR_STEPS).with_style(style) }
    }

    /// Takes the bar away, and gives the time that has passed.
    pub fn finish(self) -> Duration {
        self.began.elapsed()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Monitor for Terminal {
    fn share_used(&self) -> f64 {
        match self.limit {
            _ if interruption::is_asked() => 1.0,
            Some(limit) => self.began.elapsed().div_duration_f64(limit).max(f64::MIN_POSITIVE),
            None => 0.0,
        }
    }

    fn show(&self, Progress { frames, share_used, stage }: &Progress) {
        let doing = match *stage {
            Stage::Searching { places, faults: 0 } => report::count(places, "place"),
            Stage::Searching { places, faults } => {
                format!("{}, {}", report::count(places, "place"), report::count(faults, "finding"))
            }
            Stage::Shortening { length } => {
                format!("shortening a route of {}", report::count(length as usize, "frame"))
            }
        };
        self.bar.set_message(format!("{frames} frames, {doing}"));
        self.bar.set_position((share_used * BAR_STEPS as f64) as u64);
    }
}
