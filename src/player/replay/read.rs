//! From text to a [`Replay`].

use std::rc::Rc;
use std::str::SplitWhitespace;

use super::words::{self, Result, number, unescaped};
use super::{FIRST_FULL_VERSION, Replay, Start, VERSION};
use crate::console::{Diagnostic, Location};
use crate::spec::fix::Fix;

impl Replay {
    pub fn parse(file: &str, bytes: &[u8]) -> std::result::Result<Self, Box<Diagnostic>> {
        let mut replay = Self::default();
        for (line, number) in String::from_utf8_lossy(&crate::cart::decode_text(bytes)).lines().zip(1..) {
            let words = line.split('#').next().unwrap_or_default().split_whitespace();
            replay.read_line(words).map_err(|message| {
                let location =
                    Location { file: file.into(), line: number, text: line.into(), span: 0..line.len(), skipped: 0 };
                Diagnostic { location: Some(location), ..Diagnostic::new(message) }
            })?;
        }
        Ok(replay)
    }

    fn read_line(&mut self, mut words: SplitWhitespace) -> Result {
        let Some(first) = words.next() else { return Ok(()) };
        // No setting has as many as three words.
        let few = || words.clone().take(3).collect::<Vec<_>>();
        match (first.parse::<u64>(), &mut self.start) {
            (Ok(time), _) => self.read_moment(time, words),
            _ if first.eq_ignore_ascii_case("version") => self.read_version(&few()),
            (_, Some(start)) => read_setting(start, first, &few()),
            (_, None) => Err(format!(
                "`{first}` is not a frame number; settings need a first line of `version {FIRST_FULL_VERSION}`"
            )),
        }
    }

    fn read_version(&mut self, words: &[&str]) -> Result {
        if self.start.is_some() || self.timeline.last_time().is_some() {
            return Err("the version must come first, and once".to_owned());
        }
        match number::<u64>(&words.join(" "))? {
            1 => {}
            FIRST_FULL_VERSION..=VERSION => self.start = Some(Start::default()),
            other => return Err(format!("this bonk8 reads replays of versions 1 to {VERSION}, and this is {other}")),
        }
        Ok(())
    }

    fn read_moment(&mut self, time: u64, words: SplitWhitespace) -> Result {
        let before = self.timeline.last_time().unwrap_or(0);
        if time < before {
            return Err(format!("{time} comes after {before}: the lines must be in order"));
        }
        if self.end.is_some() {
            return Err("the replay has ended already".to_owned());
        }
        if words.clone().eq(["end"]) && self.start.is_some() {
            self.end = Some(time);
            return Ok(());
        }
        Rc::make_mut(&mut self.timeline).add(time, &words::read(words, self.start.is_some())?);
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
        ("state", [digits]) => start.state = Some(words::state(digits)?),
        ("save", [id, digits]) => drop(start.saves.insert(name_in(id)?, bytes_or_none(digits)?)),
        ("stored", [cart, digits]) => drop(start.stored.insert(name_in(cart)?, bytes_or_none(digits)?)),
        _ => {
            let known = "seed N, date N, zone N, param TEXT, unthrottled, state HEX, save ID HEX or stored CART HEX";
            return Err(format!("this line is neither a step with its buttons nor one of {known}"));
        }
    }
    Ok(())
}

fn bytes_or_none<const COUNT: usize>(digits: &str) -> Result<Option<Box<[u8; COUNT]>>> {
    match words::from_hex(digits).and_then(|bytes| bytes.try_into().ok()) {
        None if digits != "none" => Err(format!("the data must be {} hex digits, or `none`", 2 * COUNT)),
        bytes => Ok(bytes),
    }
}

fn name_in(word: &str) -> Result<String> {
    Ok(String::from_utf8_lossy(&unescaped(word)?).into_owned())
}
