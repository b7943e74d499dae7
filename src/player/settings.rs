//! What the person has chosen, and is remembered. `docs/formats.md` describes the file.

use std::ops::RangeInclusive;

use toml::de::DeValue;

use super::camera::Scales;
use super::input::{Bindings, Stick};
use super::toml_file::{self, Mistake};
use super::volume::{self, Volume};
use crate::console::Diagnostic;

const VERSION: usize = 1;
const SCALINGS: [&str; 2] = ["fit", "whole"];
const STICKS: [(&str, Option<Stick>); 3] = [("none", None), ("left", Some(Stick::Left)), ("right", Some(Stick::Right))];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub volume: Volume,
    pub window_size: (usize, usize),
    pub is_fullscreen: bool,
    /// If not, the picture is as large as will fit.
    pub has_whole_pixels: bool,
    pub scales: Scales,
    /// The stick that moves the pointer of a cart that reads the mouse.
    pub mouse_stick: Option<Stick>,
    pub bindings: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            volume: Volume::default(),
            window_size: (512, 512),
            is_fullscreen: false,
            has_whole_pixels: true,
            scales: Scales::default(),
            mouse_stick: Some(Stick::Right),
            bindings: Bindings::default(),
        }
    }
}

impl Settings {
    /// These settings, but for what the text of a `settings.toml` says. `file` is for messages.
    pub fn with(&self, file: &str, text: &str) -> Result<Self, Box<Diagnostic>> {
        self.clone().parse(text).map_err(|mistake| mistake.in_file(file, text))
    }

    fn parse(mut self, text: &str) -> Result<Self, Mistake> {
        let mut tables = toml_file::parse(text)?;
        let mut plain: Vec<_> = tables.clone().into_iter().filter(|(_, value)| !value.get_ref().is_table()).collect();
        // A newer file is refused for its version, and not for what that version has added.
        plain.sort_by_key(|(name, _)| name.get_ref() != "version");
        for (name, value) in plain {
            self.set(name.get_ref(), value.get_ref()).map_err(|message| Mistake::new(value.span(), message))?;
            tables.remove(&name);
        }
        self.bindings.change(&tables)?;
        Ok(self)
    }

    fn set(&mut self, name: &str, value: &DeValue) -> Result<(), String> {
        let number = |range: RangeInclusive<usize>| {
            let number = value.as_integer().and_then(|it| usize::from_str_radix(it.as_str(), it.radix()).ok());
            let wrong = format!("`{name}` is a whole number from {} to {}", range.start(), range.end());
            number.filter(|number| range.contains(number)).ok_or(wrong)
        };
        let flag = || value.as_bool().ok_or(format!("`{name}` is true or false"));
        let choice = |words: &[&str]| {
            let found = words.iter().position(|&word| value.as_str() == Some(word));
            found.ok_or(format!("`{name}` is one of {words:?}"))
        };
        match name {
            "version" => drop(number(1..=VERSION).or(Err(format!("this bonk8 reads settings of version {VERSION}")))?),
            "volume" => self.volume.level = number(0..=volume::STEPS.into())? as u8,
            "muted" => self.volume.is_muted = flag()?,
            "width" => self.window_size.0 = number(1..=16384)?,
            "height" => self.window_size.1 = number(1..=16384)?,
            "fullscreen" => self.is_fullscreen = flag()?,
            "scaling" => self.has_whole_pixels = choice(&SCALINGS)? == 1,
            "screenshot_scale" => self.scales.screenshot = number(1..=Scales::MOST.into())? as u8,
            "gif_scale" => self.scales.gif = number(1..=Scales::MOST.into())? as u8,
            "mouse_stick" => self.mouse_stick = STICKS[choice(&STICKS.map(|(name, _)| name))?].1,
            _ => return Err(format!("there is no setting called `{name}`")),
        }
        Ok(())
    }

    pub fn to_text(&self) -> String {
        let Self { volume: Volume { level, is_muted }, window_size: (width, height), is_fullscreen, .. } = self;
        let Scales { screenshot, gif } = self.scales;
        let (scaling, stick) = (SCALINGS[usize::from(self.has_whole_pixels)], self.mouse_stick_name());
        format!(
            "version = {VERSION}\nvolume = {level}\nmuted = {is_muted}\nwidth = {width}\nheight = {height}\n\
             fullscreen = {is_fullscreen}\nscaling = \"{scaling}\"\nscreenshot_scale = {screenshot}\n\
             gif_scale = {gif}\nmouse_stick = \"{stick}\"\n{}",
            self.bindings.changes()
        )
    }

    pub fn mouse_stick_name(&self) -> &'static str {
        STICKS.into_iter().find(|(_, stick)| *stick == self.mouse_stick).map_or("", |(name, _)| name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::input::{Device, Key, PadButton, Trigger};

    /// People keep their settings, so this file must always mean what it means here.
    #[test]
    fn version_1_reads_and_is_written_back() {
        let mut expected = Settings {
            volume: Volume { level: 3, is_muted: true },
            window_size: (700, 600),
            is_fullscreen: true,
            has_whole_pixels: false,
            scales: Scales { screenshot: 5, gif: 1 },
            mouse_stick: Some(Stick::Left),
            ..Settings::default()
        };
        expected.bindings.rebind(Device::Keyboard(0), 4, Trigger::Key(Key::Space));
        expected.bindings.rebind(Device::Pad, 4, Trigger::Pad(PadButton::East));
        for text in [include_str!("../../tests/settings/version_1.toml"), &expected.to_text()] {
            assert_eq!(Settings::default().with("settings.toml", text).unwrap(), expected);
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, cause) in [
            ("\nvolume = 9", "from 0 to 8"),
            ("\nscaling = 'smooth'", "\"fit\", \"whole\""),
            ("bloom = true\nversion = 2", "settings of version 1"),
            ("[pad]\njump = 'South'", "is not a button"),
        ] {
            let message = Settings::default().with("settings.toml", text).unwrap_err().to_string();
            assert!(message.starts_with("settings.toml:2:") && message.contains(cause), "{message}");
        }
    }
}
