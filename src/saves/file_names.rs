//! Names that every system takes for a file.

const MAX_NAME_LENGTH: usize = 160;

/// Whether Windows takes this name for a device, as it does `NUL` and `com1.txt`.
pub fn is_windows_device(name: &str) -> bool {
    let stem = name.split(['.', ':']).next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt")).and_then(|number| number.parse::<char>().ok());
    port.is_some_and(|number| "0123456789¹²³".contains(number))
        || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem)
}

/// Spells `name` so that it is one ordinary file name on every system, and so that different names stay different.
pub fn file_name(name: &[u8]) -> String {
    // A name with anything but letters and digits before its dot has that spelled out, and so is no device.
    let is_plain_stem = name.iter().take_while(|&&byte| byte != b'.').all(u8::is_ascii_alphanumeric);
    let is_windows_device = is_plain_stem && is_windows_device(&String::from_utf8_lossy(name));
    let spell = |(index, &byte): (usize, &u8)| {
        let is_plain = byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
        let is_bad_start = index == 0 && (byte == b'.' || is_windows_device);
        if is_plain && !is_bad_start { char::from(byte).to_string() } else { format!("%{byte:02x}") }
    };
    let spelled: String = name.iter().take(MAX_NAME_LENGTH + 1).enumerate().map(spell).collect();
    match spelled.get(..=MAX_NAME_LENGTH) {
        Some(start) => format!("{start}-{:08x}", crc32fast::hash(name)),
        None if spelled.is_empty() => "%".to_owned(),
        None => spelled,
    }
}

/// `path`, with `_` wherever some system would not take it for a plain file below a folder.
pub fn portable_path(path: &str) -> String {
    let portable = |name: &str| {
        let name = name.replace(|it: char| it.is_control() || "\\:*?\"<>|".contains(it), "_");
        let start = if name.trim_matches(['.', ' ']).is_empty() || is_windows_device(&name) { "_" } else { "" };
        [start, &name].concat()
    };
    path.split('/').map(portable).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_is_one_plain_file() {
        let names: [&[u8]; _] = [b"zep_jelpi", b"../up", b"/etc\\x", b"", b"nul.txt", b"\x1b[2J"];
        assert_eq!(names.map(file_name), ["zep_jelpi", "%2e.%2fup", "%2fetc%5cx", "%", "%6eul.txt", "%1b%5b2J"]);
        let long = [300, 301].map(|length| file_name(&vec![b'/'; length]));
        assert!(long[0] != long[1] && long[0].len() < 200);
    }

    #[test]
    fn a_portable_path_stays_below_its_folder() {
        let paths = ["a/game (1).p8", "../up", "/etc", "c:\\x", "a/nul.p8"];
        assert_eq!(paths.map(portable_path), ["a/game (1).p8", "_../up", "_/etc", "c__x", "a/_nul.p8"]);
    }
}
