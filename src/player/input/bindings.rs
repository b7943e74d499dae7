//! Which keys are which buttons: PICO-8's, unless `keys.toml` says otherwise.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::{Key, KeySet, Shortcut};
use crate::console::{Diagnostic, Location};
use crate::machine::controls::PLAYERS;
use crate::player::replay::BUTTONS;

/// Each of the first player's buttons has a key that is not a letter, for layouts that move or lack its letters.
const DEFAULTS: [&[&[Key]]; 2] = {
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
        ],
        &[&[S], &[F], &[E], &[D], &[LeftShift, Tab], &[A, Q]],
    ]
};

/// The keys for each player and button.
#[derive(Debug)]
pub struct Bindings(BTreeMap<(usize, usize), Vec<Key>>);

/// Something wrong in the file, and the bytes that it is in.
#[derive(Debug)]
struct Mistake {
    span: Range<usize>,
    message: String,
}

impl Mistake {
    fn in_file(self, file: &str, text: &str) -> Box<Diagnostic> {
        let start = text[..self.span.start].rfind('\n').map_or(0, |line_end| line_end + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let location = Location {
            file: file.to_owned(),
            line: text[..start].lines().count() + 1,
            text: line.to_owned(),
            span: (self.span.start - start).min(line.len())..(self.span.end - start).min(line.len()),
            skipped: 0,
        };
        Box::new(Diagnostic { location: Some(location), ..Diagnostic::new(self.message) })
    }
}

impl Default for Bindings {
    fn default() -> Self {
        let of_player = |(player, buttons): (usize, &'static [&[Key]])| {
            buttons.iter().enumerate().map(move |(button, keys)| ((player, button), keys.to_vec()))
        };
        Self(DEFAULTS.into_iter().enumerate().flat_map(of_player).collect())
    }
}

impl Bindings {
    /// Reads the text of a `keys.toml`. `file` is for messages.
    pub fn read(file: &str, text: &str) -> Result<Self, Box<Diagnostic>> {
        Self::parse(text).map_err(|mistake| mistake.in_file(file, text))
    }

    /// A button that `text` names has just the keys that it gives, and those keys lose their usual jobs.
    fn parse(text: &str) -> Result<Self, Mistake> {
        let mistake = |span, message: String| Mistake { span, message };
        let file =
            DeTable::parse(text).map_err(|it| mistake(it.span().unwrap_or_default(), it.message().to_owned()))?;
        let mut chosen = BTreeMap::new();
        for (heading, table) in file.get_ref() {
            let player =
                (0..PLAYERS).find(|player| heading.get_ref().eq_ignore_ascii_case(&format!("player{}", player + 1)));
            let (Some(player), DeValue::Table(table)) = (player, table.get_ref()) else {
                let message = format!("`{heading}` is not a table from [player1] to [player{PLAYERS}]");
                return Err(mistake(heading.span(), message));
            };
            for (name, value) in table {
                let button = BUTTONS.iter().position(|button| button.eq_ignore_ascii_case(name.get_ref()));
                let unknown = || format!("`{name}` is not a button; there are {}", BUTTONS.join(", "));
                let names = value.get_ref().as_array().map_or(std::slice::from_ref(value), |names| names);
                let keys =
                    names.iter().map(|name| key(name.get_ref()).map_err(|message| mistake(name.span(), message)));
                chosen.insert(
                    (player, button.ok_or_else(|| mistake(name.span(), unknown()))?),
                    keys.collect::<Result<Vec<_>, _>>()?,
                );
            }
        }
        let taken: KeySet = chosen.values().flatten().copied().collect();
        let mut bindings = Self::default();
        bindings.0.values_mut().for_each(|keys| keys.retain(|&key| !taken.contains(key)));
        bindings.0.extend(chosen);
        Ok(bindings)
    }

    /// Each player's buttons, as bits.
    pub fn buttons(&self, held: KeySet) -> [u8; PLAYERS] {
        let mut buttons = [0; PLAYERS];
        for (&(player, button), keys) in &self.0 {
            buttons[player] |= u8::from(held.any(keys)) << button;
        }
        buttons
    }

    /// The names of the first `count` keys of one of the first player's buttons.
    pub fn describe(&self, button: usize, count: usize) -> String {
        let keys = self.0.get(&(0, button)).into_iter().flatten().take(count);
        let names = keys.map(|key| key.name());
        names.collect::<Vec<_>>().join(" ").to_lowercase()
    }
}

fn key(value: &DeValue) -> Result<Key, String> {
    let written = value.as_str().ok_or("a key's name goes in quotes, as in o = \"Z\" or o = [\"Z\", \"1\"]")?;
    let wanted = written.replace([' ', '_'], "").to_lowercase();
    let distances =
        Key::ALL.iter().map(|&key| (strsim::damerau_levenshtein(&key.name().to_lowercase(), &wanted), key, key.name()));
    match distances.min_by_key(|(distance, _, name)| {
        (*distance > 0, !(wanted.len() > 2 && name.to_lowercase().contains(&wanted)), *distance)
    }) {
        Some((0, key, name)) if Shortcut::takes(key) => Err(format!("`{name}` is one of bonk8's own keys")),
        Some((0, key, _)) => Ok(key),
        Some((_, _, nearest)) if wanted.len() > 1 => {
            Err(format!("`{written}` is not a key; the nearest is `{nearest}`"))
        }
        _ => Err(format!("`{written}` is not a key; signs go by name, such as `Comma` or `Slash`")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pressing(bindings: &Bindings, keys: &[Key]) -> [u8; 2] {
        let buttons = bindings.buttons(keys.iter().copied().collect());
        [buttons[0], buttons[1]]
    }

    #[test]
    fn two_players_share_the_keyboard() {
        assert_eq!(pressing(&Bindings::default(), &[Key::Left, Key::M, Key::E, Key::Tab]), [0b10_0001, 0b01_0100]);
    }

    #[test]
    fn a_chosen_key_leaves_its_usual_job() {
        let bindings = Bindings::parse("\u{feff}[Player1]\r\nleft = 'a'\r\nO = ['space', 'Left Ctrl']").unwrap();
        assert_eq!(pressing(&bindings, &[Key::A, Key::Space, Key::Right]), [0b01_0011, 0]);
        assert_eq!(pressing(&bindings, &[Key::Left, Key::Z, Key::Q]), [0, 0b10_0000]);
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
        ] {
            let Mistake { span, message } = Bindings::parse(text).unwrap_err();
            assert!(&text[span.clone()] == culprit && message.contains(cause), "{}: {message}", &text[span]);
        }
    }
}
