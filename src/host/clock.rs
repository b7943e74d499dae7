//! The real date, for a run that a person plays.

use crate::console::Options;

impl Options {
    /// These options with the present date and zone, and a seed that differs each time.
    pub fn at_present(self) -> Self {
        let now = jiff::Timestamp::now();
        let utc_offset = cfg_select! {
            // It has no zones, and the studio's page knows its own.
            target_os = "wasi" => self.utc_offset,
            _ => jiff::tz::TimeZone::system().to_offset(now).seconds(),
        };
        let date = now.as_second();
        Self { date, utc_offset, seed: now.subsec_nanosecond() ^ date as i32, repeats_seed: false, ..self }
    }
}
