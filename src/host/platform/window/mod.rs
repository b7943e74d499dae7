//! A window that shows a small picture at a whole-number scale, and gives back keys, text and the mouse.

mod fullscreen;
mod keyboard;
mod pacer;
mod viewport;

use std::cell::RefCell;
use std::rc::Rc;

use minifb::{MouseMode, Scale, ScaleMode, WindowOptions};
pub use pacer::Pacer;

use crate::player::input::{MouseButton, Signal};
use keyboard::Listener;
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

pub struct Window {
    native: minifb::Window,
    title: String,
    picture_size: (usize, usize),
    /// The window's size when it is not full screen.
    windowed_size: (usize, usize),
    is_fullscreen: bool,
    shows_cursor: bool,
    had_focus: bool,
    signals: Rc<RefCell<Vec<Signal>>>,
    buttons_down: [bool; 3],
    /// The picture and the window's size when it was last sent, and how many frames ago that was.
    sent: (Vec<u8>, (usize, usize)),
    frames_since_sent: u32,
    scaled: Vec<u32>,
}

impl Window {
    /// Opens a resizable window for pictures of `picture_size`, at first `scale` times as large.
    pub fn open(title: &str, picture_size: (usize, usize), scale: usize) -> Result<Self, WindowError> {
        let windowed_size = (picture_size.0 * scale, picture_size.1 * scale);
        let signals = Rc::default();
        Ok(Self {
            native: open_native(title, windowed_size, false, &signals)?,
            title: title.to_owned(),
            picture_size,
            windowed_size,
            is_fullscreen: false,
            shows_cursor: true,
            had_focus: false,
            signals,
            buttons_down: [false; 3],
            sent: Default::default(),
            frames_since_sent: 0,
            scaled: Vec::new(),
        })
    }

    /// Replaces the window with a new one like it. minifb has no other way to turn down a request to close.
    pub fn reopen(&mut self) -> Result<(), WindowError> {
        let size = if self.is_fullscreen { self.picture_size } else { self.windowed_size };
        self.native = open_native(&self.title, size, self.is_fullscreen, &self.signals)?;
        self.native.set_cursor_visibility(self.shows_cursor);
        self.signals.borrow_mut().push(Signal::FocusLost);
        self.had_focus = false;
        self.sent = Default::default();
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

    /// What has happened since the last call.
    pub fn poll(&mut self) -> Vec<Signal> {
        self.native.update();
        self.note_what_minifb_forgets();
        self.signals.take()
    }

    /// Stays so until [`Window::reopen`].
    pub fn is_asked_to_close(&self) -> bool {
        !self.native.is_open()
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
        use minifb::MouseButton::{Left, Middle, Right};
        let pointer = self.native.get_unscaled_mouse_pos(MouseMode::Pass).map(|at| self.viewport().to_picture(at));
        let mut signals = self.signals.borrow_mut();
        signals.extend(pointer.map(|(x, y)| Signal::PointerAt(x, y)));
        let buttons = [(Left, MouseButton::Left), (Right, MouseButton::Right), (Middle, MouseButton::Middle)];
        for ((native, button), was_down) in buttons.into_iter().zip(&mut self.buttons_down) {
            let is_down = self.native.get_mouse_down(native);
            signals.extend((std::mem::replace(was_down, is_down) != is_down).then_some(Signal::Click(button, is_down)));
        }
        if let Some((_, notches)) = self.native.get_scroll_wheel().filter(|&(_, notches)| notches != 0.0) {
            signals.push(Signal::Wheel(notches.signum() as i32));
        }
        // A key that is let go in another window would stay down for ever.
        let has_focus = self.native.is_active();
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            signals.push(Signal::FocusLost);
        }
    }
}

fn open_native(
    title: &str,
    (width, height): (usize, usize),
    fills_screen: bool,
    signals: &Rc<RefCell<Vec<Signal>>>,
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
    native.set_input_callback(Box::new(Listener(Rc::clone(signals))));
    Ok(native)
}
