//! What a file may be called on Windows, which allows the least.

use std::path::{Component, Path};

/// Whether Windows takes this name for a device, as it does `NUL` and `com1.txt`.
pub fn is_windows_device(name: &str) -> bool {
    let stem = name.split(['.', ':']).next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt")).and_then(|number| number.parse::<char>().ok());
    port.is_some_and(|number| "0123456789¹²³".contains(number))
        || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem)
}

/// Says why Windows could not have a file at `path`.
pub fn check_for_windows(path: &Path) -> Result<(), String> {
    path.components().try_for_each(|component| {
        let Component::Normal(name) = component else { return Ok(()) };
        let name = name.to_string_lossy();
        if let Some(forbidden) = name.chars().find(|&it| it.is_ascii_control() || r#"<>:"\|?*"#.contains(it)) {
            Err(format!("Windows allows no `{forbidden}` in a file's name"))
        } else if name.ends_with(['.', ' ']) {
            Err("Windows allows no name that ends in a dot or a space".to_owned())
        } else if is_windows_device(&name) {
            Err(format!("Windows keeps the name `{name}` for a device"))
        } else {
            Ok(())
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_and_forbidden_characters_are_refused() {
        for name in ["aux", "games/CON.p8", "lpt1 .txt", "what?", "ab:c", "dot.", "space "] {
            assert!(check_for_windows(Path::new(name)).is_err(), "{name}");
        }
        for name in ["../console.p8", "com10", "null", ".luarc.json", "déjà vu"] {
            assert_eq!(check_for_windows(Path::new(name)), Ok(()), "{name}");
        }
    }
}
