//! Changes one section of a .p8 file, and keeps every other byte.

use super::sections::{self, KNOWN};

/// `file` with `body`, whose lines end in `\n`, as the section `name`. An empty body removes the section.
///
/// A new section goes where PICO-8 would put it. That keeps metadata last, where people add lines to it.
pub fn replace_section(file: &[u8], name: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let lines: Vec<&[u8]> = file.split_inclusive(|&byte| byte == b'\n').collect();
    let is_crlf = lines.iter().filter(|line| line.ends_with(b"\r\n")).count() * 2 > lines.len();
    let line_end: &[u8] = if is_crlf { b"\r\n" } else { b"\n" };
    let mut current = String::new();
    let owner = |line: &&[u8]| {
        current = sections::section_name(line, current == "lua").unwrap_or(std::mem::take(&mut current));
        current.clone()
    };
    let owners: Vec<String> = lines.iter().map(owner).collect();

    let rank = |name: &str| KNOWN.iter().position(|known| *known == name).unwrap_or(KNOWN.len());
    let after_code = owners.iter().rposition(|owner| owner == "lua").map_or(0, |last| last + 1);
    let first_later = || (after_code..lines.len()).find(|&it| !owners[it].is_empty() && rank(&owners[it]) > rank(name));
    let place = owners.iter().position(|owner| owner == name).or_else(first_later).unwrap_or(lines.len());

    let mut rewritten = lines[..place].concat();
    if !body.as_ref().is_empty() {
        if rewritten.last().is_some_and(|&byte| byte != b'\n') {
            rewritten.extend(line_end);
        }
        let section = [format!("__{name}__\n").as_bytes(), body.as_ref()].concat();
        rewritten.extend(section.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(line_end));
    }
    rewritten.extend((place..lines.len()).filter(|&index| owners[index] != name).flat_map(|index| lines[index]));
    rewritten
}
