//! PICO-8's own command line, so that editor plug-ins and scripts can point at bonk8.

use std::ffi::OsString;

/// Each takes a value, and means nothing here.
#[rustfmt::skip]
const IGNORED: [&str; 19] = [
    "-width", "-height", "-volume", "-joystick", "-pixel_perfect", "-preblit_scale", "-draw_rect", "-root_path",
    "-desktop", "-screenshot_scale", "-gif_scale", "-gif_len", "-gui_theme", "-timeout", "-software_blit",
    "-foreground_sleep_ms", "-background_sleep_ms", "-accept_future", "-global_api",
];

/// The same command line in our own words.
pub fn translate(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let (mut words, mut ours) = (words.into_iter(), Vec::new());
    while let Some(word) = words.next() {
        match word.to_str().unwrap_or_default() {
            "-run" => {}
            "-x" => ours.push("--headless".into()),
            "-home" => ours.push("--data-dir".into()),
            "-windowed" => ours.extend(words.next().filter(|value| value == "0").map(|_| "--fullscreen".into())),
            // The parameter is the cart's, whatever it looks like.
            "-p" | "--param" => ours.extend([word].into_iter().chain(words.next())),
            flag if IGNORED.contains(&flag) => drop(words.next()),
            _ => ours.push(word),
        }
    }
    ours
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plug_ins_command_line_becomes_ours() {
        let ours = |line: &str| translate(line.split(' ').map(OsString::from)).join(" ".as_ref());
        assert_eq!(ours("pico8 -windowed 1 -width 512 -run a.p8 -p -x"), "pico8 a.p8 -p -x");
        assert_eq!(ours("pico8 -home h -windowed 0 -x a.p8"), "pico8 --data-dir h --fullscreen --headless a.p8");
    }
}
