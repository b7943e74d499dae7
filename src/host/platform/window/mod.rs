//! A window that shows a small picture at a whole-number scale, and gives back keys, text and the mouse.

mod fullscreen;
mod keyboard;
mod pacer;
mod viewport;

use std::cell::RefCell;
use std::rc::Rc;

pub use keyboard::{KeyPress, KeySet, all_keys};
pub use minifb::Key;
use minifb::{MouseButton, MouseMode, Scale, ScaleMode, WindowOptions};
pub use pacer::Pacer;

use keyboard::{Keyboard, Listener};
use viewport::Viewport;

/// minifb does not say when a window has been uncovered, so even a still picture is sent again after this many frames.
const REPAINT_INTERVAL: u32 = 10;

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("cannot open a window, as there seems to be no display ({0}); --headless runs a cart without one")]
    Open(String),
    #[error("cannot draw in the window: {0}")]
    Draw(String),
}

impl From<minifb::Error> for WindowError {
    fn from(error: minifb::Error) -> Self {
        match error {
            minifb::Error::WindowCreate(cause) => Self::Open(cause),
            other => Self::Draw(format!("{other:?}")),
        }
    }
}

/// What happened since the last [`Window::poll`].
#[derive(Clone, Debug, Default)]
pub struct Events {
    /// The keys that are down, and any that were tapped meanwhile.
    pub held: KeySet,
    /// In order, with the repeats of a key that is held.
    pub presses: Vec<KeyPress>,
    /// What was typed, without control characters and shortcuts.
    pub text: String,
    pub mouse: Mouse,
    /// Stays set until [`Window::reopen`].
    pub close_requested: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mouse {
    /// In the picture's pixels; outside it when the pointer is.
    pub x: i32,
    pub y: i32,
    /// 1 is the left button, 2 the right and 4 the middle one.
    pub buttons: u8,
    /// 1 is up, -1 is down.
    pub wheel: i32,
}

pub struct Window {
    native: minifb::Window,
    title: String,
    picture_size: (usize, usize),
    /// The window's size when it is not full screen.
    windowed_size: (usize, usize),
    is_fullscreen: bool,
    shows_cursor: bool,
    had_focus: bool,
    keyboard: Rc<RefCell<Keyboard>>,
    mouse: Mouse,
    /// The picture and the window's size when it was last sent, and how many frames ago that was.
    sent: (Vec<u8>, (usize, usize)),
    frames_since_sent: u32,
    scaled: Vec<u32>,
}

impl Window {
    /// Opens a resizable window for pictures of `picture_size`, at first `scale` times as large.
    pub fn open(title: &str, picture_size: (usize, usize), scale: usize) -> Result<Self, WindowError> {
        let windowed_size = (picture_size.0 * scale, picture_size.1 * scale);
        let keyboard = Rc::default();
        Ok(Self {
            native: open_native(title, windowed_size, false, &keyboard)?,
            title: title.to_owned(),
            picture_size,
            windowed_size,
            is_fullscreen: false,
            shows_cursor: true,
            had_focus: false,
            keyboard,
            mouse: Mouse::default(),
            sent: Default::default(),
            frames_since_sent: 0,
            scaled: Vec::new(),
        })
    }

    /// Replaces the window with a new one like it. minifb has no other way to turn down a request to close.
    pub fn reopen(&mut self) -> Result<(), WindowError> {
        let size = if self.is_fullscreen { self.picture_size } else { self.windowed_size };
        self.native = open_native(&self.title, size, self.is_fullscreen, &self.keyboard)?;
        self.native.set_cursor_visibility(self.shows_cursor);
        self.keyboard.borrow_mut().release_all();
        (self.had_focus, self.sent) = Default::default();
        Ok(())
    }

    pub fn toggle_fullscreen(&mut self) -> Result<(), WindowError> {
        if fullscreen::toggle_through_window_manager(&self.native) {
            return Ok(());
        }
        if !self.is_fullscreen {
            self.windowed_size = self.native.get_size();
        }
        self.is_fullscreen = !self.is_fullscreen;
        self.reopen()
    }

    pub fn set_title(&mut self, title: &str) {
        let title: String = title.chars().filter(|character| !character.is_control()).collect();
        if title != self.title {
            self.native.set_title(&title);
            self.title = title;
        }
    }

    pub fn show_cursor(&mut self, visible: bool) {
        // On X11 each call leaks a cursor.
        if visible != self.shows_cursor {
            self.native.set_cursor_visibility(visible);
            self.shows_cursor = visible;
        }
    }

    pub fn poll(&mut self) -> Events {
        self.native.update();
        self.note_what_minifb_forgets();
        let mut events = self.keyboard.borrow_mut().take_events();
        if let Some(pointer) = self.native.get_unscaled_mouse_pos(MouseMode::Pass) {
            (self.mouse.x, self.mouse.y) = self.viewport().to_picture(pointer);
        }
        events.mouse = self.mouse;
        (self.mouse.buttons, self.mouse.wheel) = (0, 0);
        events.close_requested = !self.native.is_open();
        events
    }

    /// Shows rows of indices into [`crate::spec::palette::RGB`].
    pub fn show(&mut self, picture: &[u8]) -> Result<(), WindowError> {
        let size = self.native.get_size();
        self.frames_since_sent += 1;
        if self.sent.0 == picture && self.sent.1 == size && self.frames_since_sent < REPAINT_INTERVAL {
            return Ok(());
        }
        let (width, height) = self.viewport().enlarge(picture, &mut self.scaled);
        self.native.update_with_buffer(&self.scaled, width, height)?;
        self.note_what_minifb_forgets();
        (self.sent, self.frames_since_sent) = ((picture.to_vec(), size), 0);
        Ok(())
    }

    fn viewport(&self) -> Viewport {
        Viewport::fit(self.picture_size, self.native.get_size())
    }

    /// Every update of the native window reads its events, and drops what the one before it saw.
    fn note_what_minifb_forgets(&mut self) {
        for (bit, button) in [(1, MouseButton::Left), (2, MouseButton::Right), (4, MouseButton::Middle)] {
            self.mouse.buttons |= if self.native.get_mouse_down(button) { bit } else { 0 };
        }
        if let Some((_, notches)) = self.native.get_scroll_wheel().filter(|&(_, notches)| notches != 0.0) {
            self.mouse.wheel = notches.signum() as i32;
        }
        // A key that is let go in another window would stay down for ever.
        let has_focus = self.native.is_active();
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            self.keyboard.borrow_mut().release_all();
        }
    }
}

fn open_native(
    title: &str,
    (width, height): (usize, usize),
    fills_screen: bool,
    keyboard: &Rc<RefCell<Keyboard>>,
) -> Result<minifb::Window, WindowError> {
    let options = WindowOptions {
        resize: true,
        borderless: fills_screen,
        title: !fills_screen,
        topmost: fills_screen,
        scale: if fills_screen { Scale::FitScreen } else { Scale::X1 },
        scale_mode: ScaleMode::Center,
        ..WindowOptions::default()
    };
    let mut native = minifb::Window::new(title, width, height, options)?;
    // minifb's own pacing drifts, and sleeps after it has read the keys.
    native.set_target_fps(0);
    native.set_input_callback(Box::new(Listener(Rc::clone(keyboard))));
    Ok(native)
}
