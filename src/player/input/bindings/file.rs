//! Bindings as the tables of `keys.toml` and `settings.toml`.

use toml::de::{DeTable, DeValue};

use super::{Bindings, CLICK, Device, JOBS, Table, Trigger};
use crate::console::Diagnostic;
use crate::machine::controls::PLAYERS;
use crate::player::input::{Key, PadButton, Shortcut};
use crate::player::toml_file::{self, Mistake};

impl Device {
    fn heading(self) -> String {
        match self {
            Self::Keyboard(player) => format!("player{}", player + 1),
            Self::Pad => "pad".to_owned(),
        }
    }

    pub fn jobs(self) -> &'static [&'static str] {
        if self == Self::Pad { &JOBS } else { &JOBS[..CLICK] }
    }
}

impl Bindings {
    /// Reads the text of a `keys.toml`. `file` is for messages.
    pub fn read(file: &str, text: &str) -> Result<Self, Box<Diagnostic>> {
        Self::parse(text).map_err(|mistake| mistake.in_file(file, text))
    }

    fn parse(text: &str) -> Result<Self, Mistake> {
        let mut bindings = Self::default();
        bindings.change(&toml_file::parse(text)?)?;
        bindings.given.clone_from(&bindings.active);
        Ok(bindings)
    }

    pub(in crate::player) fn change(&mut self, tables: &DeTable) -> Result<(), Mistake> {
        let mut chosen = Table::new();
        for (heading, table) in tables {
            let mut devices = (0..PLAYERS).map(Device::Keyboard).chain([Device::Pad]);
            let device = devices.find(|device| heading.get_ref().eq_ignore_ascii_case(&device.heading()));
            let (Some(device), DeValue::Table(table)) = (device, table.get_ref()) else {
                let message = format!("`{heading}` is not a table from [player1] to [player{PLAYERS}], or [pad]");
                return Err(Mistake::new(heading.span(), message));
            };
            for (name, value) in table {
                let job = device.jobs().iter().position(|job| job.eq_ignore_ascii_case(name.get_ref()));
                let unknown = || format!("`{name}` is not a button; there are {}", device.jobs().join(", "));
                let job = job.ok_or_else(|| Mistake::new(name.span(), unknown()))?;
                let names = value.get_ref().as_array().map_or(std::slice::from_ref(value), |names| names);
                let triggers =
                    names.iter().map(|it| trigger(device, it.get_ref()).map_err(|why| Mistake::new(it.span(), why)));
                chosen.insert((device, job), triggers.collect::<Result<_, _>>()?);
            }
        }
        self.lay(chosen);
        Ok(())
    }

    /// The tables that [`Bindings::change`] needs to do again what was done in the menu.
    pub(in crate::player) fn changes(&self) -> String {
        let (mut text, mut last) = (String::new(), None);
        for (&(device, job), triggers) in self.active.iter().filter(|(job, it)| self.given.get(job) != Some(it)) {
            if last.replace(device) != Some(device) {
                text += &format!("\n[{}]\n", device.heading());
            }
            text += &format!("{} = {:?}\n", JOBS[job], triggers.iter().map(|it| it.name()).collect::<Vec<_>>());
        }
        text
    }
}

fn trigger(device: Device, value: &DeValue) -> Result<Trigger, String> {
    let written = value.as_str().ok_or("a key's name goes in quotes, as in o = \"Z\" or o = [\"Z\", \"1\"]")?;
    let wanted = written.replace([' ', '_'], "").to_lowercase();
    let (known, kind): (Vec<_>, _) = match device {
        Device::Keyboard(_) => (Key::ALL.iter().copied().map(Trigger::Key).collect(), "a key"),
        Device::Pad => (PadButton::ALL.map(Trigger::Pad).into(), "a pad's button"),
    };
    let remoteness = |trigger: &Trigger| {
        let name = trigger.name().to_lowercase();
        (name != wanted, !(wanted.len() > 2 && name.contains(&wanted)), strsim::damerau_levenshtein(&name, &wanted))
    };
    let nearest = known.into_iter().min_by_key(remoteness).expect("there are keys and buttons");
    match (nearest, nearest.name()) {
        (_, name) if name.to_lowercase() != wanted && wanted.len() > 1 => {
            Err(format!("`{written}` is not {kind}; the nearest is `{name}`"))
        }
        (_, name) if name.to_lowercase() != wanted => {
            Err(format!("`{written}` is not {kind}; they go by name, such as `Comma` or, on a pad, `South`"))
        }
        (Trigger::Key(key), name) if Shortcut::takes(key) => Err(format!("`{name}` is one of bonk8's own keys")),
        _ => Ok(nearest),
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::pressing;
    use super::*;

    #[test]
    fn a_chosen_key_leaves_its_usual_job() {
        let text =
            "\u{feff}[Player1]\r\nleft = 'a'\r\nO = ['space', 'Left Ctrl']\nx = 'F10'\n[pad]\nx = 'left shoulder'";
        let bindings = Bindings::parse(text).unwrap();
        assert_eq!(pressing(&bindings, &[Key::A, Key::Space, Key::Right]), [0b01_0011, 0]);
        assert_eq!(pressing(&bindings, &[Key::Left, Key::Z, Key::Q, Key::F10]), [0b10_0000, 0b10_0000]);
        assert_eq!(bindings.jobs(Device::Pad, |it| it == Trigger::Pad(PadButton::LeftShoulder)), 0b10_0000);
    }

    #[test]
    fn a_mistake_is_pointed_at() {
        for (text, culprit, cause) in [
            ("[player1]\nleft = ['A', 'Spcae']", "'Spcae'", "the nearest is `Space`"),
            ("[player1]\nleft = 'shift'", "'shift'", "the nearest is `LeftShift`"),
            ("[player1]\njump = 'A'", "jump", "is not a button"),
            ("[player1]\npause = 'f1'", "'f1'", "bonk8's own keys"),
            ("[player9]", "player9", "[player1] to [player8]"),
            ("[player1]\nx = 1", "1", "in quotes"),
            ("[player1]\nx = Z", "Z", "quoted"),
            ("[pad]\nx = 'suoth'", "'suoth'", "the nearest is `South`"),
        ] {
            let Mistake { span, message } = Bindings::parse(text).unwrap_err();
            assert!(&text[span.clone()] == culprit && message.contains(cause), "{}: {message}", &text[span]);
        }
    }
}
