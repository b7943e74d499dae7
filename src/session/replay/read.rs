//! From text to a [`Replay`].

use std::str::SplitWhitespace;
use std::sync::Arc;

use super::words::{self, Mistake, number, unquoted};
use super::{FIRST_FULL_VERSION, Replay, VERSION};
use crate::console::{Diagnostic, Finding, Location, SaveName};
use crate::library::MOST_LISTED;
use crate::session::Start;
use crate::spec::fix::Fix;
use crate::spec::memory::{CART_DATA_SIZE, ROM_SIZE};

impl Replay {
    /// Reads any version. `file` is for messages.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let mut replay = Self::default();
        for (line, number) in String::from_utf8_lossy(&crate::cart::decode_text(bytes)).lines().zip(1..) {
            let words = line.split('#').next().unwrap_or_default().split_whitespace();
            if let Err(mistake) = replay.read_line(words) {
                let location =
                    Location { file: file.into(), line: number, text: line.into(), span: 0..line.len(), skipped: 0 };
                return Err(Box::new(Diagnostic { location: Some(location), ..Diagnostic::new(mistake.to_string()) }));
            }
        }
        Ok(replay)
    }

    fn read_line(&mut self, mut words: SplitWhitespace) -> Result<(), Mistake> {
        let Some(first) = words.next() else { return Ok(()) };
        // No setting has more words than the listing of a folder.
        let rest = || words.clone().take(MOST_LISTED + 1).collect::<Vec<_>>();
        match (first.parse::<u64>(), &mut self.start) {
            (Ok(time), _) => self.read_step(time, words),
            _ if first.eq_ignore_ascii_case("version") => self.read_version(&rest()),
            (_, Some(start)) => read_setting(start, first, &rest()),
            (_, None) => Err(Mistake::NoVersion(first.to_owned())),
        }
    }

    fn read_version(&mut self, words: &[&str]) -> Result<(), Mistake> {
        if self.start.is_some() || self.inputs.change_count() > 0 {
            return Err(Mistake::LateVersion);
        }
        match number::<u64>(&words.join(" "))? {
            1 => {}
            FIRST_FULL_VERSION..=VERSION => self.start = Some(Start::default()),
            other => return Err(Mistake::UnknownVersion(other)),
        }
        Ok(())
    }

    fn read_step(&mut self, time: u64, words: SplitWhitespace) -> Result<(), Mistake> {
        let previous = self.inputs.last_step();
        if time < previous {
            return Err(Mistake::OutOfOrder { time, previous });
        }
        if self.end.is_some() {
            return Err(Mistake::AfterEnd);
        }
        if words.clone().eq(["end"]) && self.start.is_some() {
            self.end = Some(time);
        } else {
            Arc::make_mut(&mut self.inputs).set_last(time, words::read(words, self.start.is_some())?);
        }
        Ok(())
    }
}

fn read_setting(start: &mut Start, name: &str, words: &[&str]) -> Result<(), Mistake> {
    let Start { options, state, findings } = start;
    match (name, words) {
        ("seed", [seed] | [seed, "once"]) => {
            options.seed = Fix::parse(seed.as_bytes()).ok_or_else(|| Mistake::Seed((*seed).to_owned()))?.0;
            options.repeats_seed = words.len() == 1;
        }
        ("date", [date]) => options.date = number(date)?,
        ("zone", [offset]) => options.utc_offset = number(offset)?,
        ("param", [text]) => options.parameter = unquoted(text)?,
        ("unthrottled", []) => options.unthrottled = true,
        ("state", [digits]) => *state = Some(words::state(digits)?),
        ("save", [id, digits]) => findings.push(save(SaveName::CartData(name_in(id)?), digits, CART_DATA_SIZE)?),
        ("stored", [cart, digits]) => findings.push(save(SaveName::Stored(name_in(cart)?), digits, ROM_SIZE)?),
        ("cart", [name, "none"]) => findings.push(Finding::Cart { name: name_in(name)?, file: None }),
        ("cart", [name, file]) => findings.push(Finding::Cart { name: name_in(name)?, file: Some(name_in(file)?) }),
        ("ls", [folder, names @ ..]) => {
            let names = names.iter().filter(|&&name| name != "none").map(|name| name_in(name));
            findings.push(Finding::Listing { folder: name_in(folder)?, names: names.collect::<Result<_, _>>()? });
        }
        _ => return Err(Mistake::UnknownSetting),
    }
    Ok(())
}

fn save(name: SaveName, digits: &str, size: usize) -> Result<Finding, Mistake> {
    match hex::decode(digits).ok().filter(|bytes| bytes.len() == size) {
        None if digits != "none" => Err(Mistake::SaveSize(2 * size)),
        bytes => Ok(Finding::Save { name, bytes }),
    }
}

fn name_in(word: &str) -> Result<String, Mistake> {
    Ok(String::from_utf8_lossy(&unquoted(word)?).into_owned())
}
