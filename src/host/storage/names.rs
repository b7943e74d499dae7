//! What a file may be called on Windows, which allows the least.

use std::path::{Component, Path};

pub use crate::saves::file_names::is_windows_device;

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
