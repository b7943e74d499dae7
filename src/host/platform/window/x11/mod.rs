//! X11. minifb polls the mouse and gives keys only by their Latin symbols, so both are read on a connection of our own.

mod drop;
mod keymap;
#[allow(unsafe_code, reason = "it calls Xlib, and sets a variable of the environment for it")]
mod xlib;

use std::cell::RefCell;
use std::rc::Rc;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux,
    EventMask, GrabMode, GrabStatus, KeyButMask, KeyPressEvent, PropMode, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::{Sighting, icon};
use crate::player::input::{MouseButton, Signal};
use keymap::Keymap;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_SUPPORTED, _NET_WM_ICON, _NET_WM_STATE, _NET_WM_STATE_FULLSCREEN,
        XdndActionCopy, XdndAware, XdndDrop, XdndFinished, XdndPosition, XdndProxy, XdndSelection, XdndStatus,
        URI_LIST: b"text/uri-list",
    }
}

/// If the server goes, Xlib ends the process. So a request that fails here is only ever let go.
pub struct System {
    server: RustConnection,
    atoms: Atoms,
    root: Window,
    window: Window,
    /// An invisible child that covers the window, since only one client may listen for a window's clicks.
    cover: Window,
    keymap: Keymap,
    /// From minifb, which composes it well.
    text: Rc<RefCell<String>>,
    last_key_had_ctrl: bool,
    has_focus: bool,
    wants_lock: bool,
    is_locked: bool,
    /// Where the window was before it filled a screen that has no window manager.
    windowed: Option<ConfigureWindowAux>,
    /// The window that something is being dropped from.
    drop_source: Window,
}

struct TextListener(Rc<RefCell<String>>);

impl minifb::InputCallback for TextListener {
    fn add_char(&mut self, code_point: u32) {
        self.0.borrow_mut().extend(char::from_u32(code_point));
    }
}

impl System {
    /// minifb crashes on its way out of a window that it cannot open, so whatever it will need is tried first.
    pub fn prepare() -> std::result::Result<(), String> {
        let (server, screen) =
            x11rb::connect(None).map_err(|cause| format!("there seems to be no display ({cause})"))?;
        let depth = server.setup().roots[screen].root_depth;
        if !server.setup().pixmap_formats.iter().any(|format| format.depth == depth && format.bits_per_pixel == 32) {
            return Err(format!("the display has {depth}-bit colour, and it takes 24-bit colour"));
        }
        xlib::prepare_input_method()
    }

    /// The screen's pixels for each of a window's nominal ones.
    pub fn density() -> f32 {
        1.0
    }

    pub fn attach(native: &mut minifb::Window) -> std::result::Result<Self, String> {
        let system = Self::connect(native.get_window_handle() as Window);
        let system = system.map_err(|cause| format!("the display does not answer ({cause})"))?;
        native.set_input_callback(Box::new(TextListener(system.text.clone())));
        Ok(system)
    }

    fn connect(window: Window) -> Result<Self> {
        let (server, screen) = x11rb::connect(None)?;
        let (atoms, cover) = (Atoms::new(&server)?.reply()?, server.generate_id()?);
        // minifb has sent its window to the server, but has not waited for it.
        let keys = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::FOCUS_CHANGE;
        let listen = || -> Result {
            Ok(server.change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(keys))?.check()?)
        };
        (0..100).find_map(|_| listen().ok()).map_or_else(listen, Ok)?;
        let mouse = CreateWindowAux::new().event_mask(Self::mouse_events() | EventMask::ENTER_WINDOW);
        let side = i16::MAX as u16;
        server.create_window(0, cover, window, 0, 0, side, side, 0, WindowClass::INPUT_ONLY, 0, &mouse)?;
        server.map_window(cover)?;

        server.change_property8(PropMode::REPLACE, window, AtomEnum::WM_CLASS, AtomEnum::STRING, b"bonk8\0bonk8\0")?;
        let icons = [16, 32, 64].map(|side| [vec![side as u32; 2], icon::pixels(side)].concat()).concat();
        server.change_property32(PropMode::REPLACE, window, atoms._NET_WM_ICON, AtomEnum::CARDINAL, &icons)?;
        let has_focus = server.get_input_focus()?.reply()?.focus == window;
        let system = Self {
            root: server.setup().roots[screen].root,
            keymap: Keymap::read(&server)?,
            server,
            atoms,
            window,
            cover,
            text: Rc::default(),
            last_key_had_ctrl: false,
            has_focus,
            wants_lock: false,
            is_locked: false,
            windowed: None,
            drop_source: NONE,
        };
        system.accept_drops()?;
        system.server.sync()?;
        Ok(system)
    }

    fn mouse_events() -> EventMask {
        EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE | EventMask::POINTER_MOTION
    }

    pub fn poll(&mut self, size: (usize, usize)) -> Vec<Sighting> {
        let mut seen = Vec::new();
        let events: Vec<Event> = std::iter::from_fn(|| self.server.poll_for_event().ok()?).collect();
        for (index, event) in events.iter().enumerate() {
            match (event, events.get(index + 1)) {
                // A key that repeats is let go and pressed again in the same instant.
                (Event::KeyRelease(up), Some(Event::KeyPress(down)))
                    if (up.detail, up.time) == (down.detail, down.time) => {}
                _ => drop(self.notice(event, &mut seen)),
            }
        }
        let text = self.text.take();
        seen.extend(text.chars().filter(|_| !self.last_key_had_ctrl).map(|it| Sighting::Signal(Signal::Text(it))));
        seen.extend(self.hold_pointer(size).ok().flatten().map(Sighting::Signal));
        let _ = self.server.flush();
        seen
    }

    fn notice(&mut self, event: &Event, seen: &mut Vec<Sighting>) -> Result {
        let at = |x: i16, y: i16| Sighting::PointerAt(x.into(), y.into());
        match event {
            Event::KeyPress(key) => {
                self.last_key_had_ctrl = key.state.contains(KeyButMask::CONTROL);
                seen.extend(self.key(key, true));
            }
            Event::KeyRelease(key) => seen.extend(self.key(key, false)),
            Event::ButtonPress(click) | Event::ButtonRelease(click) => {
                let is_down = matches!(event, Event::ButtonPress(_));
                seen.extend((!self.is_locked).then(|| at(click.event_x, click.event_y)));
                seen.extend(button(click.detail, is_down).map(Sighting::Signal));
            }
            Event::MotionNotify(motion) if !self.is_locked => seen.push(at(motion.event_x, motion.event_y)),
            Event::EnterNotify(entry) if !self.is_locked => seen.push(at(entry.event_x, entry.event_y)),
            Event::FocusIn(_) => self.has_focus = true,
            Event::FocusOut(_) => {
                self.has_focus = false;
                seen.push(Sighting::Signal(Signal::FocusLost));
            }
            Event::MappingNotify(_) => self.keymap = Keymap::read(&self.server)?,
            Event::ClientMessage(message) => self.answer_drag(message)?,
            Event::SelectionNotify(_) => seen.extend(self.finish_drop()?.into_iter().map(Sighting::Dropped)),
            _ => {}
        }
        Ok(())
    }

    fn key(&mut self, event: &KeyPressEvent, is_down: bool) -> Option<Sighting> {
        // With no window manager, keys come without the focus ever being given.
        self.has_focus |= is_down;
        let (place, label) = self.keymap.key(event.detail)?;
        Some(Sighting::Signal(Signal::Key { place, label, is_down }))
    }

    pub fn show_cursor(&mut self, native: &mut minifb::Window, is_shown: bool) {
        native.set_cursor_visibility(is_shown);
    }

    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    pub fn lock_pointer(&mut self, is_locked: bool) {
        self.wants_lock = is_locked;
    }

    /// Takes a locked pointer back to the middle, and tells how far it had gone.
    fn hold_pointer(&mut self, (width, height): (usize, usize)) -> Result<Option<Signal>> {
        let middle = ((width / 2) as i16, (height / 2) as i16);
        match (self.wants_lock && self.has_focus, self.is_locked) {
            (true, true) => {
                let pointer = self.server.query_pointer(self.window)?.reply()?;
                let (x, y) = (pointer.win_x - middle.0, pointer.win_y - middle.1);
                // By an offset, so that a movement since the question is not lost.
                self.server.warp_pointer(NONE, NONE, 0, 0, 0, 0, -x, -y)?;
                return Ok(Some(Signal::PointerBy(x.into(), y.into())));
            }
            (true, false) => {
                let (mode, events) = (GrabMode::ASYNC, Self::mouse_events());
                let grab =
                    self.server.grab_pointer(false, self.cover, events, mode, mode, self.window, NONE, CURRENT_TIME);
                self.is_locked = grab?.reply()?.status == GrabStatus::SUCCESS;
                if self.is_locked {
                    self.server.warp_pointer(NONE, self.window, 0, 0, 0, 0, middle.0, middle.1)?;
                }
            }
            (false, true) => {
                self.is_locked = false;
                self.server.ungrab_pointer(CURRENT_TIME)?;
            }
            (false, false) => {}
        }
        Ok(None)
    }

    pub fn set_fullscreen(&mut self, fills_screen: bool) {
        let _ = self.try_fullscreen(fills_screen);
    }

    /// Sends the `_NET_WM_STATE` message of the Extended Window Manager Hints, if there is anyone to read it.
    fn try_fullscreen(&mut self, fills_screen: bool) -> Result {
        const FROM_APPLICATION: u32 = 1;
        let (server, state) = (&self.server, self.atoms._NET_WM_STATE_FULLSCREEN);
        let hints =
            server.get_property(false, self.root, self.atoms._NET_SUPPORTED, AtomEnum::ATOM, 0, 4096)?.reply()?;
        if hints.value32().is_some_and(|mut hints| hints.any(|hint| hint == state)) {
            let words = [fills_screen.into(), state, 0, FROM_APPLICATION, 0];
            let message = ClientMessageEvent::new(32, self.window, self.atoms._NET_WM_STATE, words);
            let to_manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
            return Ok(server.send_event(false, self.root, to_manager, message)?.check()?);
        }
        let place_of = |window| -> Result<_> {
            let it = server.get_geometry(window)?.reply()?;
            let corner = ConfigureWindowAux::new().x(i32::from(it.x)).y(i32::from(it.y));
            Ok(corner.width(u32::from(it.width)).height(u32::from(it.height)))
        };
        let place = self.windowed.take().map_or_else(|| place_of(self.root), Ok)?;
        self.windowed = fills_screen.then(|| place_of(self.window)).transpose()?;
        Ok(server.configure_window(self.window, &place)?.check()?)
    }
}

fn button(number: u8, is_down: bool) -> Option<Signal> {
    match number {
        1 => Some(Signal::Click(MouseButton::Left, is_down)),
        2 => Some(Signal::Click(MouseButton::Middle, is_down)),
        3 => Some(Signal::Click(MouseButton::Right, is_down)),
        4 if is_down => Some(Signal::Wheel(1)),
        5 if is_down => Some(Signal::Wheel(-1)),
        _ => None,
    }
}
