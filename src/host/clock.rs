//! The real date, for a run that a person plays.

use crate::console::Options;

impl Options {
    /// These options with the present date and zone, and a seed that differs each time.
    pub fn at_present(self) -> Self {
        let now = jiff::Zoned::now();
        let (date, utc_offset) = (now.timestamp().as_second(), now.offset().seconds());
        Self { date, utc_offset, seed: now.subsec_nanosecond() ^ date as i32, repeats_seed: false, ..self }
    }
}
