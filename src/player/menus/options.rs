//! The page of settings.

use super::controls::ControlsMenu;
use crate::machine::video::Picture;
use crate::player::Request;
use crate::player::camera::Scales;
use crate::player::context::Context;
use crate::player::input::{Reading, Stick};
use crate::player::screens::menu::{Menu, Row};
use crate::player::screens::presses::{self, CONFIRM, LEFT};
use crate::player::screens::view::MenuView;
use crate::player::volume::Volume;

const STICKS: [Option<Stick>; 3] = [Some(Stick::Right), Some(Stick::Left), None];

#[derive(Clone, Copy)]
enum Choice {
    Controls,
    Fullscreen,
    Scaling,
    MouseStick,
    ScreenshotScale,
    GifScale,
    Back,
}

#[derive(Default)]
pub struct OptionsMenu {
    menu: Menu,
    controls: Option<ControlsMenu>,
}

impl OptionsMenu {
    /// Tells whether the person has left the page.
    pub fn work(&mut self, reading: &Reading, context: &mut Context) -> bool {
        if self.controls.is_some() {
            self.controls.take_if(|controls| controls.work(reading, context));
            return false;
        }
        let Some((choice, pressed)) = self.menu.work(&rows(context), reading) else { return reading.goes_back() };
        let settings = &mut context.settings;
        let scale = |scale: u8| presses::cycled(usize::from(scale - 1), Scales::MOST.into(), pressed) as u8 + 1;
        match choice {
            Choice::Controls => self.controls = Some(ControlsMenu::for_hands(reading)),
            Choice::Fullscreen => context.requests.push(Request::ToggleFullscreen),
            Choice::Scaling => settings.has_whole_pixels = !settings.has_whole_pixels,
            Choice::MouseStick => {
                let now = STICKS.iter().position(|&stick| stick == settings.mouse_stick).unwrap_or(0);
                settings.mouse_stick = STICKS[presses::cycled(now, STICKS.len(), pressed)];
            }
            Choice::ScreenshotScale => settings.scales.screenshot = scale(settings.scales.screenshot),
            Choice::GifScale => settings.scales.gif = scale(settings.scales.gif),
            Choice::Back => return true,
        }
        false
    }

    pub fn view(&self, context: &Context) -> MenuView {
        match &self.controls {
            Some(controls) => controls.view(context),
            None => self.menu.view("options", &rows(context)),
        }
    }

    pub fn draw(&self, picture: &mut Picture, context: &Context) {
        match &self.controls {
            Some(controls) => controls.draw(picture, context),
            None => self.menu.draw(picture, &rows(context)),
        }
    }
}

fn rows(Context { settings, .. }: &Context) -> Vec<Row<Choice>> {
    let setting = |choice, label, value: &str| Row::new(choice, label).showing(value).sideways();
    vec![
        Row::new(Choice::Controls, "controls"),
        setting(Choice::Fullscreen, "full screen", if settings.is_fullscreen { "on" } else { "off" }),
        setting(Choice::Scaling, "scaling", if settings.has_whole_pixels { "whole pixels" } else { "fitted" }),
        setting(Choice::MouseStick, "stick as mouse", settings.mouse_stick_name()),
        setting(Choice::ScreenshotScale, "screenshot scale", &settings.scales.screenshot.to_string()),
        setting(Choice::GifScale, "gif scale", &settings.scales.gif.to_string()),
        Row::new(Choice::Back, "back"),
    ]
}

pub fn work_volume(volume: &mut Volume, pressed: u8) {
    if pressed & CONFIRM != 0 {
        volume.toggle_mute();
    } else {
        volume.turn(if pressed & LEFT != 0 { -1 } else { 1 });
    }
}
