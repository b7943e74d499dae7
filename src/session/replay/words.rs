//! One step's line of a replay, to words and back.

use std::str::FromStr;

use super::{BUTTONS, FIRST_FULL_VERSION, VERSION};
use crate::console::{Input, MENU_ITEMS};
use crate::session::{Action, PackedState, StepInput};

/// Of keys, and of actions, so that a line's meaning is never much larger than the line.
const MOST_IN_A_STEP: usize = 1 << 12;

/// What is wrong with a line.
#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("`{0}` is not a frame number; settings need a first line of `version {FIRST_FULL_VERSION}`")]
    NoVersion(String),
    #[error("the version must come first, and once")]
    LateVersion,
    #[error("this bonk8 reads replays of versions 1 to {VERSION}, and this is {0}")]
    UnknownVersion(u64),
    #[error("{time} comes after {previous}: the lines must be in order")]
    OutOfOrder { time: u64, previous: u64 },
    #[error("the replay has ended already")]
    AfterEnd,
    #[error(
        "this line is neither a step with its buttons nor one of seed N, date N, zone N, param TEXT, unthrottled, \
         state HEX, save ID HEX, stored CART HEX, cart NAME FILE or ls FOLDER NAMES"
    )]
    UnknownSetting,
    #[error("`{0}` is not a number")]
    Seed(String),
    #[error("the data must be {0} hex digits, or `none`")]
    SaveSize(usize),
    #[error("a step may have no more than {MOST_IN_A_STEP} keys or actions")]
    CrowdedStep,
    #[error("the menu has items 1 to {MENU_ITEMS}")]
    MenuItem,
    #[error(
        "`{0}` is none of mouse=X,Y,BUTTONS move=X,Y wheel=N keys=N,N type=\"TEXT\" paste=\"TEXT\" run=\"CODE\" drop=HEX \
         load=HEX menu=ITEM,BUTTONS poke=ADDRESS,HEX"
    )]
    UnknownWord(String),
    #[error("`{}` is not a button: they are {}", .0, BUTTONS.join(", "))]
    UnknownButton(String),
    #[error("{0} goes as hex digits")]
    NotHex(&'static str),
    #[error("`{0}` is not a whole number in the range for its place")]
    Number(String),
    #[error("text goes in quotes, with %20 for a space")]
    Unquoted,
    #[error("two hex digits must follow a %")]
    Escape,
}

/// The whole line for a step: its number, what is held from then on, and what happens in that step alone.
pub fn line(step: u64, StepInput { actions, input }: &StepInput) -> String {
    let Input { buttons, mouse, keys, typed, motion, is_stepping } = input;
    let mut words = vec![step.to_string()];
    for (player, buttons) in (1..).zip(buttons) {
        let prefix = if player == 1 { String::new() } else { format!("p{player}:") };
        let held = (0..).zip(BUTTONS).filter(|(bit, _)| buttons >> bit & 1 == 1);
        words.extend(held.map(|(_, name)| format!("{prefix}{name}")));
    }
    let codes = || keys.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
    let has_mouse = (mouse.x, mouse.y, mouse.buttons) != (0, 0, 0);
    words.extend(has_mouse.then(|| format!("mouse={},{},{}", mouse.x, mouse.y, mouse.buttons)));
    words.extend((!keys.is_empty()).then(|| format!("keys={}", codes())));
    words.extend(is_stepping.then(|| "stepping".to_owned()));
    words.extend(actions.iter().map(action_word));
    words.extend((mouse.wheel != 0).then(|| format!("wheel={}", mouse.wheel)));
    words.extend((*motion != (0, 0)).then(|| format!("move={},{}", motion.0, motion.1)));
    words.extend((!typed.is_empty()).then(|| format!("type={}", quoted(typed))));
    words.join(" ") + "\n"
}

fn action_word(action: &Action) -> String {
    match action {
        Action::Menu { item, buttons } => format!("menu={},{buttons}", item + 1),
        Action::Reset => "reset".to_owned(),
        Action::GoBack => "back".to_owned(),
        Action::Paste(text) => format!("paste={}", quoted(text)),
        Action::Run(code) => format!("run={}", quoted(code)),
        Action::Load(PackedState(state)) => format!("load={}", hex::encode(state)),
        Action::Drop(file) => format!("drop={}", hex::encode(file)),
        Action::Poke { address, bytes } => format!("poke={address},{}", hex::encode(bytes)),
        Action::Unthrottle(true) => "unthrottle".to_owned(),
        Action::Unthrottle(false) => "throttle".to_owned(),
    }
}

/// `is_full` is false for a plain list of buttons.
pub fn read<'a>(words: impl Iterator<Item = &'a str>, is_full: bool) -> Result<StepInput, Mistake> {
    let mut step = StepInput::default();
    for word in words.map(|word| word.trim_end_matches(',')) {
        if !(is_full && read_device(&mut step, word)?) {
            let (player, button) = button(word)?;
            step.input.buttons[player] |= 1 << button;
        }
        if step.actions.len().max(step.input.keys.len()) > MOST_IN_A_STEP {
            return Err(Mistake::CrowdedStep);
        }
    }
    Ok(step)
}

/// Tells whether `word` was about anything but a button.
fn read_device(StepInput { actions, input }: &mut StepInput, word: &str) -> Result<bool, Mistake> {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    match (name, &value.splitn(4, ',').collect::<Vec<_>>()[..]) {
        ("reset", [""]) => actions.push(Action::Reset),
        ("stepping", [""]) => input.is_stepping = true,
        ("back", [""]) => actions.push(Action::GoBack),
        ("throttle" | "unthrottle", [""]) => actions.push(Action::Unthrottle(name == "unthrottle")),
        ("menu", [item, buttons]) => {
            let item = number::<usize>(item)?.checked_sub(1).filter(|&item| item < MENU_ITEMS);
            actions.push(Action::Menu { item: item.ok_or(Mistake::MenuItem)?, buttons: number(buttons)? });
        }
        ("paste", _) => actions.push(Action::Paste(unquoted(value)?)),
        ("run", _) => actions.push(Action::Run(unquoted(value)?)),
        ("drop", _) => actions.push(Action::Drop(bytes("a dropped file", value)?)),
        ("load", _) => actions.push(Action::Load(state(value)?)),
        ("poke", [address, digits]) => {
            actions.push(Action::Poke { address: number(address)?, bytes: bytes("what is poked", digits)? });
        }
        ("mouse", [x, y, buttons]) => {
            input.mouse.x = number(x)?;
            input.mouse.y = number(y)?;
            input.mouse.buttons = number(buttons)?;
        }
        ("move", [x, y]) => input.motion = (number(x)?, number(y)?),
        ("wheel", [notches]) => input.mouse.wheel = number(notches)?,
        ("keys", _) => input.keys = value.split(',').map(number::<u8>).collect::<Result<_, _>>()?,
        ("type", _) => input.typed = unquoted(value)?,
        _ if word.contains('=') => return Err(Mistake::UnknownWord(word.to_owned())),
        _ => return Ok(false),
    }
    Ok(true)
}

/// The player and the button, from 0.
pub fn button(word: &str) -> Result<(usize, usize), Mistake> {
    let (player, name) = match word.as_bytes() {
        [b'p' | b'P', player @ b'1'..=b'8', b':', ..] => (usize::from(player - b'1'), &word[3..]),
        _ => (0, word),
    };
    let button = BUTTONS.iter().position(|known| known.eq_ignore_ascii_case(name));
    Ok((player, button.ok_or_else(|| Mistake::UnknownButton(word.to_owned()))?))
}

pub fn state(digits: &str) -> Result<PackedState, Mistake> {
    Ok(PackedState(bytes("a state", digits)?.into()))
}

fn bytes(what: &'static str, digits: &str) -> Result<Vec<u8>, Mistake> {
    hex::decode(digits).map_err(|_| Mistake::NotHex(what))
}

pub fn number<Number: FromStr>(word: &str) -> Result<Number, Mistake> {
    word.parse().map_err(|_| Mistake::Number(word.to_owned()))
}

/// Any bytes as one word.
pub fn quoted(bytes: &[u8]) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"#%".contains(&byte);
    let spell = |&byte: &u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02x}") };
    format!("\"{}\"", bytes.iter().map(spell).collect::<String>())
}

pub fn unquoted(word: &str) -> Result<Vec<u8>, Mistake> {
    let text = word.strip_prefix('"').and_then(|word| word.strip_suffix('"')).ok_or(Mistake::Unquoted)?;
    let mut parts = text.as_bytes().split(|&byte| byte == b'%');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        let (digits, rest) = part.split_at_checked(2).ok_or(Mistake::Escape)?;
        bytes.extend(hex::decode(digits).map_err(|_| Mistake::Escape)?);
        bytes.extend(rest);
    }
    Ok(bytes)
}
