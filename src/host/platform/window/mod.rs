//! A window that shows a small picture enlarged, and gives back keys, text and the mouse.
//!
//! minifb opens it and draws in it. What minifb loses or lacks is made up by a `System`, of which there is one for each
//! of X11, Windows and macOS, all with the same methods.

#[cfg(not(target_os = "macos"))]
mod icon;
#[cfg(target_os = "macos")]
mod macos;
mod pacer;
#[cfg(not(target_os = "macos"))]
mod scancodes;
mod viewport;
#[cfg(windows)]
mod windows;
#[cfg(all(unix, not(target_os = "macos")))]
mod x11;

use std::path::PathBuf;

use minifb::{ScaleMode, WindowOptions};
pub use pacer::Pacer;

use crate::player::input::Signal;
#[cfg(target_os = "macos")]
use macos::System;
use viewport::Viewport;
#[cfg(windows)]
use windows::System;
#[cfg(all(unix, not(target_os = "macos")))]
use x11::System;

/// minifb does not say when a window has been uncovered, so even a still picture is sent again after this many frames.
const REPAINT_INTERVAL: u32 = 10;

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("cannot open a window, as {0}; --headless runs a cart without one")]
    Open(String),
    #[error("cannot draw in the window: {0}")]
    Draw(String),
}

impl From<minifb::Error> for WindowError {
    fn from(error: minifb::Error) -> Self {
        match error {
            minifb::Error::WindowCreate(cause) => Self::Open(format!("there seems to be no display ({cause})")),
            other => Self::Draw(format!("{other:?}")),
        }
    }
}

/// What a `System` has seen.
enum Sighting {
    Signal(Signal),
    /// In the window's own pixels.
    PointerAt(f32, f32),
    #[cfg_attr(target_os = "macos", expect(dead_code, reason = "minifb's view takes no drops there"))]
    Dropped(PathBuf),
}

pub struct Window {
    /// Comes first, so that it is dropped while its window is still there.
    system: System,
    native: minifb::Window,
    title: String,
    picture_size: (usize, usize),
    has_whole_pixels: bool,
    /// The size to come back to, while the window fills the screen.
    windowed_size: Option<(usize, usize)>,
    shows_cursor: bool,
    signals: Vec<Signal>,
    dropped: Vec<PathBuf>,
    /// The picture as it was last sent, where it went, and how many frames ago that was.
    sent: Option<(Vec<u8>, Viewport)>,
    frames_since_sent: u32,
    scaled: Vec<u32>,
}

impl Window {
    /// Opens a resizable window for pictures of `picture_size`, at first `scale` times as large.
    pub fn open(title: &str, picture_size: (usize, usize), scale: usize) -> Result<Self, WindowError> {
        let (native, system) = open_native(title, (picture_size.0 * scale, picture_size.1 * scale))?;
        Ok(Self {
            system,
            native,
            title: title.to_owned(),
            picture_size,
            has_whole_pixels: true,
            windowed_size: None,
            shows_cursor: true,
            signals: Vec::new(),
            dropped: Vec::new(),
            sent: None,
            frames_since_sent: 0,
            scaled: Vec::new(),
        })
    }

    /// Replaces the window with a new one like it. minifb has no other way to turn down a request to close.
    pub fn reopen(&mut self) -> Result<(), WindowError> {
        self.show_cursor(true);
        let (native, system) = open_native(&self.title, self.windowed_size())?;
        self.system = system;
        self.native = native;
        self.windowed_size = None;
        self.sent = None;
        self.signals.push(Signal::FocusLost);
        Ok(())
    }

    /// In the screen's own pixels.
    pub fn size(&self) -> (usize, usize) {
        cfg_select! {
            target_os = "macos" => self.system.size(),
            _ => self.native.get_size(),
        }
    }

    /// What to open a window with for it to have the size that this one has when it does not fill the screen.
    pub fn windowed_size(&self) -> (usize, usize) {
        let (width, height) = self.windowed_size.unwrap_or(self.size());
        let plain = |length: usize| (length as f32 / System::density()).round() as usize;
        (plain(width), plain(height))
    }

    pub fn has_focus(&self) -> bool {
        self.system.has_focus()
    }

    pub fn is_fullscreen(&self) -> bool {
        self.windowed_size.is_some()
    }

    pub fn set_fullscreen(&mut self, fills_screen: bool) {
        if fills_screen != self.windowed_size.is_some() {
            self.windowed_size = fills_screen.then(|| self.size());
            self.system.set_fullscreen(fills_screen);
        }
    }

    /// For the pictures to come. Without whole pixels, they are as large as will fit.
    pub fn set_layout(&mut self, picture_size: (usize, usize), has_whole_pixels: bool) {
        self.picture_size = picture_size;
        self.has_whole_pixels = has_whole_pixels;
    }

    pub fn set_title(&mut self, title: &str) {
        let title: String = title.chars().filter(|character| !character.is_control()).collect();
        if title != self.title {
            self.native.set_title(&title);
            self.title = title;
        }
    }

    pub fn show_cursor(&mut self, is_shown: bool) {
        // On X11 each call leaks a cursor.
        if is_shown != self.shows_cursor {
            self.system.show_cursor(&mut self.native, is_shown);
            self.shows_cursor = is_shown;
        }
    }

    /// Keeps the pointer in the window for as long as that has the focus, and reports how it moves.
    pub fn lock_pointer(&mut self, is_locked: bool) {
        self.system.lock_pointer(is_locked);
    }

    /// What has happened since the last call.
    pub fn poll(&mut self) -> Vec<Signal> {
        #[cfg(target_os = "macos")]
        let size_before = self.size();
        self.native.update();
        #[cfg(target_os = "macos")]
        if let Some(fills_screen) = self.system.take_fullscreen_change() {
            self.windowed_size = fills_screen.then(|| self.windowed_size.unwrap_or(size_before));
        }
        let viewport = self.viewport();
        for sighting in self.system.poll(self.size()) {
            match sighting {
                Sighting::Signal(signal) => self.signals.push(signal),
                Sighting::PointerAt(x, y) => {
                    let (x, y) = viewport.to_picture((x, y));
                    self.signals.push(Signal::PointerAt(x, y));
                }
                Sighting::Dropped(path) => self.dropped.push(path),
            }
        }
        std::mem::take(&mut self.signals)
    }

    /// The files that were dropped on the window since the last call.
    pub fn take_dropped(&mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.dropped)
    }

    /// Stays so until [`Window::reopen`].
    pub fn is_asked_to_close(&self) -> bool {
        #[cfg(target_os = "macos")]
        if self.system.is_asked_to_quit() {
            return true;
        }
        !self.native.is_open()
    }

    /// Shows rows of indices into [`crate::spec::palette::RGB`].
    pub fn show(&mut self, picture: &[u8]) -> Result<(), WindowError> {
        self.show_in_detail(picture, 1)
    }

    /// How many times as large as the layout a picture can be, with none of it lost in the window.
    pub fn finest_detail(&self) -> usize {
        /// More would take too long to draw.
        const MOST: usize = 8;
        let scale = self.viewport().scale().max(1);
        scale / scale.div_ceil(MOST)
    }

    /// Shows a picture that is `detail` times as large as the layout, in the same place.
    pub fn show_in_detail(&mut self, picture: &[u8], detail: usize) -> Result<(), WindowError> {
        let viewport = self.viewport().in_detail(detail);
        self.frames_since_sent += 1;
        let is_as_sent = self.sent.as_ref().is_some_and(|sent| sent.0 == picture && sent.1 == viewport);
        if is_as_sent && self.frames_since_sent < REPAINT_INTERVAL {
            return Ok(());
        }
        let (width, height) = viewport.enlarge(picture, &mut self.scaled);
        self.native.update_with_buffer(&self.scaled, width, height)?;
        self.sent = Some((picture.to_vec(), viewport));
        self.frames_since_sent = 0;
        Ok(())
    }

    fn viewport(&self) -> Viewport {
        Viewport::fit(self.picture_size, self.size(), self.has_whole_pixels)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.show_cursor(true);
    }
}

fn open_native(title: &str, (width, height): (usize, usize)) -> Result<(minifb::Window, System), WindowError> {
    System::prepare().map_err(WindowError::Open)?;
    let dense = |length: usize| (length as f32 * System::density()).round() as usize;
    let options = WindowOptions { resize: true, scale_mode: ScaleMode::Center, ..WindowOptions::default() };
    let mut native = minifb::Window::new("", dense(width), dense(height), options)?;
    // minifb's own pacing drifts, and sleeps after it has read the keys.
    native.set_target_fps(0);
    let system = System::attach(&mut native).map_err(WindowError::Open)?;
    // Last, so that whatever waits for a window of this name finds one that listens.
    native.set_title(title);
    Ok((native, system))
}
