//! From a run to the text of its replay.

use super::{Action, BUTTONS, Moment, VERSION};
use crate::console::{Input, Options};

/// Text that only ever grows by whole lines, so that a file can follow it and be a replay at every moment.
#[derive(Debug)]
pub struct Recording {
    text: String,
    held: Input,
    steps: u64,
}

impl Recording {
    pub fn new(Options { seed, repeats_seed, date, utc_offset, parameter, unthrottled }: &Options) -> Self {
        let seed =
            format!("{:#06x}.{:04x}{}", (seed >> 16) as u16, *seed as u16, if *repeats_seed { "" } else { " once" });
        let mut text = format!("version {VERSION}\nseed {seed}\ndate {date}\nzone {utc_offset}\n");
        if !parameter.is_empty() {
            text += &format!("param {}\n", escaped(parameter));
        }
        if *unthrottled {
            text += "unthrottled\n";
        }
        Self { text, held: Input::default(), steps: 0 }
    }

    /// Notes what storage held the first time that the cart looked. `kind` is `save` or `stored`.
    pub fn add_found(&mut self, kind: &str, name: &str, bytes: Option<&[u8]>) {
        let digits = bytes.map_or("none".to_owned(), |bytes| bytes.iter().map(|byte| format!("{byte:02x}")).collect());
        self.text += &format!("{kind} {} {digits}\n", escaped(name.as_bytes()));
    }

    pub fn add_step(&mut self, Moment { actions, input }: &Moment) {
        self.steps += 1;
        if actions.is_empty() && *input == self.held {
            return;
        }
        let mut words = vec![self.steps.to_string()];
        words.extend(actions.iter().map(|action| match action {
            Action::Menu { item, buttons } => format!("menu={},{buttons}", item + 1),
            Action::Reset => "reset".to_owned(),
            Action::GoBack => "back".to_owned(),
        }));
        for (player, buttons) in (1..).zip(input.buttons) {
            let prefix = if player == 1 { String::new() } else { format!("p{player}:") };
            let held = (0..).zip(BUTTONS).filter(|(bit, _)| buttons >> bit & 1 == 1);
            words.extend(held.map(|(_, name)| format!("{prefix}{name}")));
        }
        let Input { mouse, keys, typed, .. } = input;
        let codes = || keys.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
        let has_mouse = (mouse.x, mouse.y, mouse.buttons) != (0, 0, 0);
        words.extend(has_mouse.then(|| format!("mouse={},{},{}", mouse.x, mouse.y, mouse.buttons)));
        words.extend((mouse.wheel != 0).then(|| format!("wheel={}", mouse.wheel)));
        words.extend((!keys.is_empty()).then(|| format!("keys={}", codes())));
        words.extend((!typed.is_empty()).then(|| format!("type={}", escaped(typed))));
        self.text += &(words.join(" ") + "\n");
        self.held = input.still_held();
    }

    pub fn clear(&mut self) {
        self.text.clear();
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that closes the replay, if it were to stop now.
    pub fn last_line(&self) -> String {
        format!("{} end\n", self.steps)
    }
}

fn escaped(bytes: &[u8]) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"#%".contains(&byte);
    let spell = |&byte: &u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02x}") };
    format!("\"{}\"", bytes.iter().map(spell).collect::<String>())
}
