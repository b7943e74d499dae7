//! From text to a [`Replay`].

use std::str::FromStr;

use super::{Action, BUTTONS, Moment, Replay, Start, VERSION};
use crate::console::{Diagnostic, Location, MENU_ITEMS};
use crate::spec::fix::Fix;

type Result<T = ()> = std::result::Result<T, String>;

impl Replay {
    pub fn parse(file: &str, bytes: &[u8]) -> std::result::Result<Self, Box<Diagnostic>> {
        let mut replay = Self::default();
        for (line, number) in String::from_utf8_lossy(&crate::cart::decode_text(bytes)).lines().zip(1..) {
            let words: Vec<&str> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
            replay.read_line(&words).map_err(|message| {
                let location =
                    Location { file: file.into(), line: number, text: line.into(), span: 0..line.len(), skipped: 0 };
                Diagnostic { location: Some(location), ..Diagnostic::new(message) }
            })?;
        }
        Ok(replay)
    }

    fn read_line(&mut self, words: &[&str]) -> Result {
        let Some((&first, rest)) = words.split_first() else { return Ok(()) };
        match (first.parse::<u64>(), &mut self.start) {
            (Ok(time), _) => self.read_moment(time, rest),
            _ if first.eq_ignore_ascii_case("version") => self.read_version(rest),
            (_, Some(start)) => read_setting(start, first, rest),
            (_, None) => {
                Err(format!("`{first}` is not a frame number; settings need a first line of `version {VERSION}`"))
            }
        }
    }

    fn read_version(&mut self, words: &[&str]) -> Result {
        if self.start.is_some() || !self.moments.is_empty() {
            return Err("the version must come first, and once".to_owned());
        }
        match number::<u64>(&words.join(" "))? {
            1 => {}
            VERSION => self.start = Some(Start::default()),
            other => return Err(format!("this bonk8 reads replays of versions 1 to {VERSION}, and this is {other}")),
        }
        Ok(())
    }

    fn read_moment(&mut self, time: u64, words: &[&str]) -> Result {
        let before = self.moments.last().map_or(0, |(from, _)| *from);
        if time < before {
            return Err(format!("{time} comes after {before}: the lines must be in order"));
        }
        if self.end.is_some() {
            return Err("the replay has ended already".to_owned());
        }
        if words == ["end"] && self.start.is_some() {
            self.end = Some(time);
            return Ok(());
        }
        let mut moment = Moment::default();
        for word in words.iter().map(|word| word.trim_end_matches(',')) {
            if !(self.start.is_some() && read_device(&mut moment, word)?) {
                let (player, button) = button(word)?;
                moment.input.buttons[player] |= 1 << button;
            }
        }
        self.moments.push((time, moment));
        Ok(())
    }
}

fn read_setting(start: &mut Start, name: &str, words: &[&str]) -> Result {
    let options = &mut start.options;
    match (name, words) {
        ("seed", [seed] | [seed, "once"]) => {
            options.seed = Fix::parse(seed.as_bytes()).ok_or(format!("`{seed}` is not a number"))?.0;
            options.repeats_seed = words.len() == 1;
        }
        ("date", [date]) => options.date = number(date)?,
        ("zone", [offset]) => options.utc_offset = number(offset)?,
        ("param", [text]) => options.parameter = unescaped(text)?,
        ("unthrottled", []) => options.unthrottled = true,
        ("save", [id, digits]) => drop(start.saves.insert(name_in(id)?, bytes_or_none(digits)?)),
        ("stored", [cart, digits]) => drop(start.stored.insert(name_in(cart)?, bytes_or_none(digits)?)),
        _ => {
            let known = "seed N, date N, zone N, param TEXT, unthrottled, save ID HEX or stored CART HEX";
            return Err(format!("this line is neither a step with its buttons nor one of {known}"));
        }
    }
    Ok(())
}

/// Tells whether `word` was about anything but a button.
fn read_device(Moment { actions, input }: &mut Moment, word: &str) -> Result<bool> {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    match (name, &value.split(',').collect::<Vec<_>>()[..]) {
        ("reset", [""]) => actions.push(Action::Reset),
        ("back", [""]) => actions.push(Action::GoBack),
        ("menu", [item, buttons]) => {
            let item = number::<usize>(item)?.checked_sub(1).filter(|&item| item < MENU_ITEMS);
            let item = item.ok_or(format!("the menu has items 1 to {MENU_ITEMS}"))?;
            actions.push(Action::Menu { item, buttons: number(buttons)? });
        }
        ("mouse", [x, y, buttons]) => {
            (input.mouse.x, input.mouse.y, input.mouse.buttons) = (number(x)?, number(y)?, number(buttons)?);
        }
        ("wheel", [notches]) => input.mouse.wheel = number(notches)?,
        ("keys", codes) => input.keys = codes.iter().map(|code| number(code)).collect::<Result<_>>()?,
        ("type", _) => input.typed = unescaped(value)?,
        _ if word.contains('=') => {
            return Err(format!(
                "`{word}` is none of mouse=X,Y,BUTTONS wheel=N keys=N,N type=\"TEXT\" menu=ITEM,BUTTONS"
            ));
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// The player and the button, from 0.
fn button(word: &str) -> Result<(usize, usize)> {
    let lower_case = word.to_ascii_lowercase();
    let (player, name) = match lower_case.as_bytes() {
        [b'p', player @ b'1'..=b'8', b':', ..] => (usize::from(player - b'1'), &lower_case[3..]),
        _ => (0, &lower_case[..]),
    };
    let button = BUTTONS.iter().position(|known| *known == name);
    Ok((player, button.ok_or_else(|| format!("`{word}` is not a button: they are {}", BUTTONS.join(", ")))?))
}

fn number<Number: FromStr>(word: &str) -> Result<Number> {
    word.parse().map_err(|_| format!("`{word}` is not a whole number in the range for its place"))
}

fn hex_byte(digits: &[u8]) -> Option<u8> {
    let [high, low] = digits.first_chunk()?.map(|digit| char::from(digit).to_digit(16));
    Some((high? << 4 | low?) as u8)
}

fn bytes_or_none<const COUNT: usize>(digits: &str) -> Result<Option<Box<[u8; COUNT]>>> {
    let bytes: Option<Vec<u8>> = digits.as_bytes().chunks(2).map(hex_byte).collect();
    match bytes.and_then(|bytes| bytes.try_into().ok()) {
        None if digits != "none" => Err(format!("the data must be {} hex digits, or `none`", 2 * COUNT)),
        bytes => Ok(bytes),
    }
}

fn unescaped(word: &str) -> Result<Vec<u8>> {
    let text = word.strip_prefix('"').and_then(|word| word.strip_suffix('"'));
    let mut parts = text.ok_or("text goes in quotes, with %20 for a space")?.as_bytes().split(|&byte| byte == b'%');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for part in parts {
        bytes.push(hex_byte(part).ok_or("two hex digits must follow a %")?);
        bytes.extend(&part[2..]);
    }
    Ok(bytes)
}

fn name_in(word: &str) -> Result<String> {
    Ok(String::from_utf8_lossy(&unescaped(word)?).into_owned())
}
