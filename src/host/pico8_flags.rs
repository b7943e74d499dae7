//! PICO-8's own command line, so that editor plug-ins and scripts can point at bonk8.

use std::ffi::OsString;

use crate::cart;

/// Each takes a value, and means nothing here.
#[rustfmt::skip]
const IGNORED: [&str; 16] = [
    "-width", "-height", "-volume", "-joystick", "-pixel_perfect", "-preblit_scale", "-draw_rect", "-desktop",
    "-gif_len", "-gui_theme", "-timeout", "-software_blit",
    "-foreground_sleep_ms", "-background_sleep_ms", "-accept_future", "-global_api",
];

#[derive(Default)]
pub struct Translation {
    pub words: Vec<OsString>,
    /// What was asked for that bonk8 goes on without.
    pub notes: Vec<String>,
}

/// The same command line in our own words, or what bonk8 cannot do.
pub fn translate(words: impl IntoIterator<Item = OsString>) -> Result<Translation, String> {
    let (mut words, mut line) = (words.into_iter(), Translation::default());
    let (mut export, mut root, mut splores) = (None, None, false);
    // What tells how to play, and so is no concern of an export.
    let mut manner: Vec<OsString> = Vec::new();
    while let Some(word) = words.next() {
        let mut value = || words.next().ok_or_else(|| format!("{} needs a value after it", word.display()));
        match word.to_str().unwrap_or_default() {
            "-run" => {}
            "-x" => manner.extend(["--headless", "--as-tool"].map(OsString::from)),
            "-home" => manner.extend(["--data-dir".into(), value()?]),
            "-screenshot_scale" => manner.extend(["--screenshot-scale".into(), value()?]),
            "-gif_scale" => manner.extend(["--gif-scale".into(), value()?]),
            "-windowed" => manner.extend((value()? == "0").then(|| "--fullscreen".into())),
            // The parameter is the cart's, whatever it looks like.
            "-p" | "--param" => manner.extend([word.clone(), value()?]),
            "-export" => export = Some(value()?),
            "-root_path" => root = Some(value()?),
            "-splore" => splores = true,
            flag @ ("-i" | "-o") => {
                let channel = if flag == "-i" { "0x806" } else { "0x807" };
                line.notes.push(format!("{flag} {} is ignored, as bonk8 has no serial({channel})", value()?.display()));
            }
            flag if IGNORED.contains(&flag) => drop(words.next()),
            flag if is_single_dashed(flag) => {
                return Err(format!("bonk8 has no flag {flag}; `bonk8 --help` lists them"));
            }
            "--" => line.words.extend([word].into_iter().chain(words.by_ref())),
            _ => line.words.push(word),
        }
    }
    if let Some(request) = export {
        line.add_export(&request.to_string_lossy())?;
        return Ok(line);
    }
    if splores {
        line.notes.push("there is no Splore or BBS in bonk8, so this is the shelf of your own carts".to_owned());
        line.words.extend((line.words.len() == 1).then(|| root.unwrap_or(".".into())));
    }
    let end_of_flags = line.words.iter().position(|word| word == "--").unwrap_or(line.words.len());
    line.words.splice(end_of_flags..end_of_flags, manner);
    Ok(line)
}

/// A word such as `-export`, which would else be refused for its first letter. `-pTEXT` is a short flag with its value.
fn is_single_dashed(word: &str) -> bool {
    let is_word = |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    word.strip_prefix('-').is_some_and(|name| is_word(name) && !name.starts_with(['p', 'h']))
}

impl Translation {
    /// `request` is what would follow `EXPORT` at PICO-8's prompt: switches, a file's name, and other carts.
    fn add_export(&mut self, request: &str) -> Result<(), String> {
        let (mut words, mut names, mut is_label) = (request.split_whitespace(), Vec::new(), false);
        while let Some(word) = words.next() {
            let (what, takes_value) = match word.to_lowercase().as_str() {
                "-l" => {
                    is_label = true;
                    continue;
                }
                "-i" | "-s" | "-c" => ("icons", true),
                "-e" => ("extra files", true),
                "-p" => ("page templates", true),
                "-f" => ("folders", false),
                "-w" => ("choice of wasm", false),
                "-t" => ("tiny ROMs", false),
                _ if word.starts_with('-') => return Err(format!("-export has no switch {word}")),
                _ => {
                    names.push(word);
                    continue;
                }
            };
            takes_value.then(|| words.next());
            self.notes.push(format!("-export's {word} is ignored, as bonk8's exports have no {what}"));
        }
        let ([name, others @ ..], [_, _, ..]) = (&names[..], &self.words[..]) else {
            return Err("-export needs a cart and a name, as in `bonk8 game.p8 -export game.p8.png`".to_owned());
        };
        let lower_case = name.to_lowercase();
        let is = |ending: &str| lower_case.ends_with(ending);
        let flags: &[&str] = match () {
            () if cart::stem(name) != *name || is(".html") => &[],
            () if is(".lua.png") => return Err("bonk8 cannot export code as a picture".to_owned()),
            () if is(".map.png") => &["--map"],
            () if is(".png") && is_label => &["--label"],
            () if is(".png") => &["--sheet"],
            () if is(".wav") && lower_case.contains("%d") => &["--wav"],
            () if is(".wav") => &["--sfx", "0", "--wav"],
            () if is(".bin") => &["--bin"],
            () => return Err(format!("bonk8 cannot export {name}; `bonk8 export --help` lists what it can")),
        };
        self.words.insert(1, "export".into());
        self.words.extend(flags.iter().chain([name]).map(OsString::from));
        if is(".bin") {
            self.notes.push(format!("{name} will be one program for this system, not a folder of them for each"));
        }
        if is(".bin") || is(".html") {
            self.words.extend(others.iter().flat_map(|other| ["--with", other]).map(OsString::from));
        } else if let Some(other) = others.first() {
            return Err(format!("-export takes other carts, such as {other}, only for a .bin or an .html"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `+` stands for a space inside a word.
    fn ours(line: &str) -> String {
        let words = format!("pico8 {line}");
        let translated = translate(words.split(' ').map(|word| word.replace('+', " ").into()));
        translated.map_or_else(|refusal| refusal, |line| line.words[1..].join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn a_plug_ins_command_line_becomes_ours() {
        assert_eq!(ours("-windowed 1 -width 512 -run a.p8 -p -x"), "a.p8 -p -x");
        assert_eq!(ours("-home h -windowed 0 -x a.p8"), "a.p8 --data-dir h --fullscreen --headless --as-tool");
        assert_eq!(ours("-i in.txt -x -- -x"), "--headless --as-tool -- -x");
        assert_eq!([ours("-splore"), ours("-splore -root_path carts")], [".", "carts"]);
    }

    #[test]
    fn an_export_goes_by_its_name() {
        assert_eq!(ours("a.p8 -home h -export b.p8.png"), "export a.p8 b.p8.png");
        assert_eq!(ours("-export -L+b.png a.p8"), "export a.p8 --label b.png");
        assert_eq!(ours("a.p8 -export b.map.png"), "export a.p8 --map b.map.png");
        assert_eq!(ours("a.p8 -export -i+32+-s+2+b.bin+c.p8"), "export a.p8 --bin b.bin --with c.p8");
    }

    #[test]
    fn what_cannot_be_done_is_named() {
        assert!(ours("a.p8 -export a.lua.png").contains("code as a picture"));
        assert!(ours("-export a.p8.png").contains("needs a cart"));
        assert!(ours("a.p8 -scancodes").contains("no flag -scancodes"));
    }
}
