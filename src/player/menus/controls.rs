//! The page on which keys and pad buttons are given other jobs.

use crate::machine::video::Picture;
use crate::player::context::Context;
use crate::player::input::{Device, REWIND, Reading, Shortcut, Trigger};
use crate::player::screens::menu::{Menu, Row};
use crate::player::screens::presses;
use crate::player::screens::view::MenuView;

const DEVICES: [(Device, &str); 3] =
    [(Device::Keyboard(0), "player 1's keys"), (Device::Keyboard(1), "player 2's keys"), (Device::Pad, "gamepads")];
/// The ticks for which a job waits for its key. Someone with only a pad has no other way out of asking for a key.
const PATIENCE: u32 = 300;

#[derive(Clone, Copy)]
enum Choice {
    Device,
    Job(usize),
    Restore,
    Back,
}

pub struct ControlsMenu {
    menu: Menu,
    /// A place in [`DEVICES`].
    device: usize,
    /// The job that the next press is for, and the ticks that are left.
    asking: Option<(usize, u32)>,
    /// What was just bound is still held, and its new job must not work the menu.
    is_settling: bool,
}

impl ControlsMenu {
    /// Opens on whatever the person is holding.
    pub fn for_hands(reading: &Reading) -> Self {
        let device = if reading.pad_pressed == 0 { 0 } else { DEVICES.len() - 1 };
        Self { menu: Menu::default(), device, asking: None, is_settling: false }
    }

    /// Tells whether the person has left the page.
    pub fn work(&mut self, reading: &Reading, context: &mut Context) -> bool {
        if let Some((job, ticks)) = self.asking.take() {
            self.listen(job, ticks, reading, context);
            return false;
        }
        if std::mem::take(&mut self.is_settling) {
            return false;
        }
        let Some((choice, pressed)) = self.menu.work(&self.rows(context), reading) else { return reading.goes_back() };
        match choice {
            Choice::Device => self.device = presses::cycled(self.device, DEVICES.len(), pressed),
            Choice::Job(job) => self.asking = Some((job, PATIENCE)),
            Choice::Restore => {
                context.settings.bindings.restore(DEVICES[self.device].0);
                self.is_settling = true;
            }
            Choice::Back => return true,
        }
        false
    }

    fn listen(&mut self, job: usize, ticks: u32, reading: &Reading, context: &mut Context) {
        let device = DEVICES[self.device].0;
        let trigger = match device {
            Device::Pad => reading.pad_buttons.first().copied().map(Trigger::Pad),
            Device::Keyboard(_) => reading.activity.presses.iter().find(|it| !it.repeat).map(|it| Trigger::Key(it.key)),
        };
        match trigger {
            _ if reading.goes_back() || reading.clicks() => {}
            Some(Trigger::Key(key)) if Shortcut::takes(key) => context.say("that key is bonk8's own"),
            Some(trigger) => {
                context.settings.bindings.rebind(device, job, trigger);
                self.is_settling = true;
            }
            None => self.asking = Some((job, ticks - 1)).filter(|_| ticks > 1),
        }
    }

    fn rows(&self, context: &Context) -> Vec<Row<Choice>> {
        let (device, name) = DEVICES[self.device];
        let mut rows = vec![Row::new(Choice::Device, &format!("⬅️ {name:15} ➡️")).sideways()];
        for (job, name) in
            device.jobs().iter().enumerate().filter(|(job, _)| *job != REWIND || context.setup.has_states)
        {
            let value = match self.asking {
                Some((asked, ticks)) if asked == job => format!("press one {}", ticks.div_ceil(60)),
                _ => context.settings.bindings.describe(device, job, if job < REWIND - 1 { 3 } else { 2 }),
            };
            let label = match *name {
                "o" => "🅾️",
                "x" => "❎",
                _ => &name.replace('_', " "),
            };
            rows.push(Row::new(Choice::Job(job), label).showing(&value));
        }
        rows.extend([Row::new(Choice::Restore, "restore these"), Row::new(Choice::Back, "back")]);
        rows
    }

    pub fn view(&self, context: &Context) -> MenuView {
        let mut view = self.menu.view("controls", &self.rows(context));
        // The front end has arrows of its own.
        view.rows[0].label = DEVICES[self.device].1.to_owned();
        MenuView { waits_for_key: self.asking.is_some(), ..view }
    }

    pub fn draw(&self, picture: &mut Picture, context: &Context) {
        self.menu.draw(picture, &self.rows(context));
    }
}
