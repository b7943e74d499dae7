//! Which keys and pad buttons do which jobs: PICO-8's, unless `keys.toml` or the menu says otherwise.

mod file;

use std::collections::BTreeMap;

use super::{Key, PadButton};

/// In the order of their bits. The first seven are the console's buttons.
pub const JOBS: [&str; 10] = ["left", "right", "up", "down", "o", "x", "pause", "rewind", "click", "right_click"];
pub const REWIND: usize = 7;
/// The mouse's buttons, for a stick that is the mouse.
pub const CLICK: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    /// One player's share of it, from 0.
    Keyboard(usize),
    /// Every pad is bound alike.
    Pad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Key(Key),
    Pad(PadButton),
}

type Table = BTreeMap<(Device, usize), Vec<Trigger>>;

/// Each of the first player's buttons has a key that is not a letter, for layouts that move its letters.
const KEYS: [&[&[Key]]; 2] = {
    use Key::*;
    [
        &[
            &[Left],
            &[Right],
            &[Up],
            &[Down],
            &[Z, C, N, Insert, NumPadMinus],
            &[X, V, M, Delete, NumPadAsterisk],
            &[Enter, P, NumPadEnter],
            &[Backspace, F10],
        ],
        &[&[S], &[F], &[E], &[D], &[LeftShift, Tab], &[A, Q, W]],
    ]
};

/// Opposite face buttons are alike, so that both of the usual grips reach O and X.
const PAD: [&[PadButton]; JOBS.len()] = {
    use PadButton::*;
    [
        &[Left],
        &[Right],
        &[Up],
        &[Down],
        &[South, North],
        &[East, West],
        &[Start],
        &[LeftShoulder],
        &[RightShoulder, RightTrigger],
        &[LeftTrigger],
    ]
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings {
    /// Before any change in the menu.
    given: Table,
    active: Table,
}

impl Default for Bindings {
    fn default() -> Self {
        let mut table = Table::new();
        for (player, jobs) in KEYS.into_iter().enumerate() {
            for (job, keys) in jobs.iter().enumerate() {
                table.insert((Device::Keyboard(player), job), keys.iter().copied().map(Trigger::Key).collect());
            }
        }
        for (job, buttons) in PAD.into_iter().enumerate() {
            table.insert((Device::Pad, job), buttons.iter().copied().map(Trigger::Pad).collect());
        }
        Self { given: table.clone(), active: table }
    }
}

impl Trigger {
    pub fn name(self) -> String {
        match self {
            Self::Key(key) => key.name().to_owned(),
            Self::Pad(button) => format!("{button:?}"),
        }
    }
}

impl Bindings {
    /// A bit for each of a device's jobs that is being done.
    pub fn jobs(&self, device: Device, is_held: impl Fn(Trigger) -> bool) -> u16 {
        let held = self.active.range((device, 0)..(device, JOBS.len()));
        held.filter(|(_, triggers)| triggers.iter().any(|&it| is_held(it)))
            .fold(0, |bits, ((_, job), _)| bits | 1 << job)
    }

    /// The names of the first `count` of a job's keys or buttons.
    pub fn describe(&self, device: Device, job: usize, count: usize) -> String {
        let triggers = self.active.get(&(device, job)).into_iter().flatten().take(count);
        triggers.map(|trigger| trigger.name()).collect::<Vec<_>>().join(" ").to_lowercase()
    }

    /// Makes `trigger` the only one for a job. A job that it leaves with none gets the old ones, so none is stranded.
    pub fn rebind(&mut self, device: Device, job: usize, trigger: Trigger) {
        let old = self.active.remove(&(device, job)).unwrap_or_default();
        self.active.values_mut().filter(|triggers| **triggers == [trigger]).for_each(|it| it.clone_from(&old));
        self.lay(Table::from([((device, job), vec![trigger])]));
    }

    /// Undoes what was done to one device in the menu.
    pub fn restore(&mut self, device: Device) {
        let changed = self.active.iter().filter(|(job, it)| job.0 != device && self.has_gained(job, it));
        let kept: Table = changed.map(|(&job, triggers)| (job, triggers.clone())).collect();
        self.active.clone_from(&self.given);
        self.lay(kept);
    }

    fn has_gained(&self, job: &(Device, usize), triggers: &[Trigger]) -> bool {
        triggers.iter().any(|trigger| self.given.get(job).is_none_or(|given| !given.contains(trigger)))
    }

    /// A job in `chosen` has just the triggers that it gives, and those lose their usual jobs.
    fn lay(&mut self, chosen: Table) {
        let taken: Vec<Trigger> = chosen.values().flatten().copied().collect();
        self.active.values_mut().for_each(|triggers| triggers.retain(|trigger| !taken.contains(trigger)));
        self.active.extend(chosen);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn pressing(bindings: &Bindings, keys: &[Key]) -> [u16; 2] {
        let is_held = |trigger| keys.iter().any(|&key| trigger == Trigger::Key(key));
        [0, 1].map(|player| bindings.jobs(Device::Keyboard(player), is_held))
    }

    #[test]
    fn two_players_share_the_keyboard() {
        assert_eq!(pressing(&Bindings::default(), &[Key::Left, Key::M, Key::E, Key::Tab]), [0b10_0001, 0b01_0100]);
    }

    #[test]
    fn rebinding_strands_no_job_and_can_be_undone() {
        let mut bindings = Bindings::default();
        bindings.rebind(Device::Pad, 4, Trigger::Pad(PadButton::Start));
        assert_eq!([4, 6].map(|job| bindings.describe(Device::Pad, job, 9)), ["start", "south north"]);
        bindings.rebind(Device::Keyboard(0), 0, Trigger::Key(Key::A));
        assert_eq!(pressing(&bindings, &[Key::A]), [1, 0]);
        [Device::Keyboard(0), Device::Pad].into_iter().for_each(|device| bindings.restore(device));
        assert_eq!(bindings, Bindings::default());
    }
}
