//! One step's line of a replay, to words and back.

use std::str::FromStr;

use super::{Action, BUTTONS, Moment, PackedState};
use crate::console::{Input, MENU_ITEMS};

pub type Result<T = ()> = std::result::Result<T, String>;

/// Of keys, and of actions, so that a line's meaning is never much larger than the line.
const MOST_IN_A_STEP: usize = 1 << 12;

/// The words for what lasts until the next line.
pub fn held(Input { buttons, mouse, keys, is_stepping, .. }: &Input) -> Vec<String> {
    let mut words = Vec::new();
    for (player, buttons) in (1..).zip(buttons).filter(|(_, buttons)| **buttons != 0) {
        let prefix = if player == 1 { String::new() } else { format!("p{player}:") };
        let held = (0..).zip(BUTTONS).filter(|(bit, _)| buttons >> bit & 1 == 1);
        words.extend(held.map(|(_, name)| format!("{prefix}{name}")));
    }
    let codes = || keys.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
    let has_mouse = (mouse.x, mouse.y, mouse.buttons) != (0, 0, 0);
    words.extend(has_mouse.then(|| format!("mouse={},{},{}", mouse.x, mouse.y, mouse.buttons)));
    words.extend((!keys.is_empty()).then(|| format!("keys={}", codes())));
    words.extend(is_stepping.then(|| "stepping".to_owned()));
    words
}

/// The words for what happens in this step alone.
pub fn once(Moment { actions, input: Input { mouse, typed, motion, .. } }: &Moment) -> Vec<String> {
    let action = |action: &Action| match action {
        Action::Menu { item, buttons } => format!("menu={},{buttons}", item + 1),
        Action::Reset => "reset".to_owned(),
        Action::GoBack => "back".to_owned(),
        Action::Paste(text) => format!("paste={}", escaped(text)),
        Action::Run(code) => format!("run={}", escaped(code)),
        Action::Load(PackedState(state)) => format!("load={}", to_hex(state)),
        Action::Drop(file) => format!("drop={}", to_hex(file)),
    };
    let mut words: Vec<String> = actions.iter().map(action).collect();
    words.extend((mouse.wheel != 0).then(|| format!("wheel={}", mouse.wheel)));
    words.extend((*motion != (0, 0)).then(|| format!("move={},{}", motion.0, motion.1)));
    words.extend((!typed.is_empty()).then(|| format!("type={}", escaped(typed))));
    words
}

/// `is_full` is false for a plain list of buttons.
pub fn read<'a>(words: impl Iterator<Item = &'a str>, is_full: bool) -> Result<Moment> {
    let mut moment = Moment::default();
    for word in words.map(|word| word.trim_end_matches(',')) {
        if !(is_full && read_device(&mut moment, word)?) {
            let (player, button) = button(word)?;
            moment.input.buttons[player] |= 1 << button;
        }
        if moment.actions.len().max(moment.input.keys.len()) > MOST_IN_A_STEP {
            return Err(format!("a step may have no more than {MOST_IN_A_STEP} keys or actions"));
        }
    }
    Ok(moment)
}

/// Tells whether `word` was about anything but a button.
fn read_device(Moment { actions, input }: &mut Moment, word: &str) -> Result<bool> {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    match (name, &value.splitn(4, ',').collect::<Vec<_>>()[..]) {
        ("reset", [""]) => actions.push(Action::Reset),
        ("stepping", [""]) => input.is_stepping = true,
        ("back", [""]) => actions.push(Action::GoBack),
        ("menu", [item, buttons]) => {
            let item = number::<usize>(item)?.checked_sub(1).filter(|&item| item < MENU_ITEMS);
            let item = item.ok_or(format!("the menu has items 1 to {MENU_ITEMS}"))?;
            actions.push(Action::Menu { item, buttons: number(buttons)? });
        }
        ("paste", _) => actions.push(Action::Paste(unescaped(value)?)),
        ("run", _) => actions.push(Action::Run(unescaped(value)?)),
        ("drop", _) => actions.push(Action::Drop(from_hex(value).ok_or("a dropped file goes as hex digits")?)),
        ("load", _) => actions.push(Action::Load(state(value)?)),
        ("mouse", [x, y, buttons]) => {
            input.mouse.x = number(x)?;
            input.mouse.y = number(y)?;
            input.mouse.buttons = number(buttons)?;
        }
        ("move", [x, y]) => input.motion = (number(x)?, number(y)?),
        ("wheel", [notches]) => input.mouse.wheel = number(notches)?,
        ("keys", _) => input.keys = value.split(',').map(number::<u8>).collect::<Result<_>>()?,
        ("type", _) => input.typed = unescaped(value)?,
        _ if word.contains('=') => {
            let known = "mouse=X,Y,BUTTONS move=X,Y wheel=N keys=N,N type=\"TEXT\" paste=\"TEXT\" drop=HEX load=HEX menu=ITEM,BUTTONS";
            return Err(format!("`{word}` is none of {known}"));
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// The player and the button, from 0.
fn button(word: &str) -> Result<(usize, usize)> {
    let (player, name) = match word.as_bytes() {
        [b'p' | b'P', player @ b'1'..=b'8', b':', ..] => (usize::from(player - b'1'), &word[3..]),
        _ => (0, word),
    };
    let button = BUTTONS.iter().position(|known| known.eq_ignore_ascii_case(name));
    Ok((player, button.ok_or_else(|| format!("`{word}` is not a button: they are {}", BUTTONS.join(", ")))?))
}

pub fn state(digits: &str) -> Result<PackedState> {
    Ok(PackedState(from_hex(digits).ok_or("a state goes as hex digits")?))
}

pub fn number<Number: FromStr>(word: &str) -> Result<Number> {
    word.parse().map_err(|_| format!("`{word}` is not a whole number in the range for its place"))
}

fn hex_byte(digits: &[u8]) -> Option<u8> {
    let [high, low] = digits.first_chunk()?.map(|digit| char::from(digit).to_digit(16));
    Some((high? << 4 | low?) as u8)
}

pub fn from_hex(digits: &str) -> Option<Vec<u8>> {
    digits.as_bytes().chunks(2).map(hex_byte).collect()
}

pub fn to_hex(bytes: &[u8]) -> String {
    let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
    bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xf]).map(digit).collect()
}

pub fn escaped(bytes: &[u8]) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"#%".contains(&byte);
    let spell = |&byte: &u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02x}") };
    format!("\"{}\"", bytes.iter().map(spell).collect::<String>())
}

pub fn unescaped(word: &str) -> Result<Vec<u8>> {
    let text = word.strip_prefix('"').and_then(|word| word.strip_suffix('"'));
    let mut parts = text.ok_or("text goes in quotes, with %20 for a space")?.as_bytes().split(|&byte| byte == b'%');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        bytes.push(hex_byte(part).ok_or("two hex digits must follow a %")?);
        bytes.extend(&part[2..]);
    }
    Ok(bytes)
}
