//! Changes one section of a .p8 file, and keeps every other byte.

use super::sections;

/// `file` with `body`, whose lines end in `\n`, as the section `name`. An empty body removes the section.
pub fn replace_section(file: &[u8], name: &str, body: &str) -> Vec<u8> {
    let lines = || file.split_inclusive(|&byte| byte == b'\n');
    let is_crlf = lines().filter(|line| line.ends_with(b"\r\n")).count() * 2 > lines().count();
    let line_end = if is_crlf { "\r\n" } else { "\n" };
    let mut replacement = (!body.is_empty()).then(|| format!("__{name}__\n{body}").replace('\n', line_end));

    let (mut rewritten, mut current) = (Vec::with_capacity(file.len()), String::new());
    for line in lines() {
        current = sections::section_name(line, current == "lua").unwrap_or(current);
        if current == name {
            rewritten.extend(replacement.take().unwrap_or_default().bytes());
        } else {
            rewritten.extend(line);
        }
    }
    if let Some(section) = replacement {
        if rewritten.last().is_some_and(|&byte| byte != b'\n') {
            rewritten.extend(line_end.bytes());
        }
        rewritten.extend(section.bytes());
    }
    rewritten
}
