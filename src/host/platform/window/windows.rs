//! Windows. A procedure of our own stands in front of minifb's, which drops Alt, swallows Alt+F4 and polls the mouse.
#![allow(unsafe_code, reason = "it calls Win32")]

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::ptr::{null, null_mut};
use std::rc::Rc;

use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, POINT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    ClientToScreen, GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, GetDpiForSystem, SetProcessDpiAwarenessContext,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetFocus, GetKeyState, MAPVK_VK_TO_CHAR, MAPVK_VK_TO_VSC, MapVirtualKeyW, ReleaseCapture, SetCapture, VK_F4,
    VK_LSHIFT, VK_RSHIFT,
};
use windows_sys::Win32::UI::Shell::{
    DefSubclassProc, DragAcceptFiles, DragFinish, DragQueryFileW, HDROP, RemoveWindowSubclass, SetWindowSubclass,
};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::{Sighting, icon, scancodes};
use crate::player::input::{Key, MouseButton, Signal};

const SHIFTS: [(Key, u16); 2] = [(Key::LeftShift, VK_LSHIFT), (Key::RightShift, VK_RSHIFT)];

/// What the window's procedure shares with the [`System`]. Windows may call the procedure from inside itself.
#[derive(Default)]
struct Shared {
    seen: RefCell<Vec<Sighting>>,
    hides_cursor: Cell<bool>,
    is_locked: Cell<bool>,
    /// The part of a notch that a smooth wheel has turned so far.
    wheel: Cell<i32>,
    /// For each of [`SHIFTS`], whether it was last reported as down.
    shifts: [Cell<bool>; 2],
}

pub struct System {
    window: HWND,
    shared: Rc<Shared>,
    icon: HICON,
    wants_lock: bool,
    /// How the window was before it filled the screen.
    windowed: Option<(i32, WINDOWPLACEMENT)>,
}

struct TextListener(Rc<Shared>);

impl minifb::InputCallback for TextListener {
    fn add_char(&mut self, code_point: u32) {
        char::from_u32(code_point).into_iter().for_each(|character| self.0.signal(Signal::Text(character)));
    }
}

// SAFETY, for all that follows: every pointer is to a local that outlives the call, and Windows checks its handles.
impl System {
    pub fn prepare() -> Result<(), String> {
        // Or Windows would blur the picture on a scaled display. It refuses a second time, which does no harm.
        unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
        Ok(())
    }

    /// The screen's pixels for each of a window's nominal ones.
    pub fn density() -> f32 {
        unsafe { GetDpiForSystem() as f32 / USER_DEFAULT_SCREEN_DPI as f32 }
    }

    pub fn attach(native: &mut minifb::Window) -> Result<Self, String> {
        const SIDE: usize = 32;
        let (window, shared) = (native.get_window_handle(), Rc::<Shared>::default());
        if unsafe { SetWindowSubclass(window, Some(procedure), 0, Rc::as_ptr(&shared) as usize) } == 0 {
            return Err("Windows will not pass on its messages".to_owned());
        }
        native.set_input_callback(Box::new(TextListener(shared.clone())));
        let (mask, pixels, side) = ([0; SIDE * SIDE / 8], icon::pixels(SIDE), SIDE as i32);
        let icon = unsafe { CreateIcon(null_mut(), side, side, 1, 32, mask.as_ptr(), pixels.as_ptr().cast()) };
        unsafe {
            // An exported game has its label under this name.
            let label = LoadIconW(GetModuleHandleW(null()), windows_sys::w!("MAINICON"));
            SendMessageW(window, WM_SETICON, ICON_BIG as WPARAM, if label.is_null() { icon } else { label } as LPARAM);
            DragAcceptFiles(window, 1);
        }
        Ok(Self { window, shared, icon, wants_lock: false, windowed: None })
    }

    pub fn poll(&mut self, size: (usize, usize)) -> Vec<Sighting> {
        self.hold_pointer(size);
        // While both Shift keys are held, Windows sends nothing for the first to be let go.
        for ((key, code), is_held) in SHIFTS.into_iter().zip(&self.shared.shifts) {
            if unsafe { GetKeyState(code.into()) } >= 0 && is_held.take() {
                self.shared.signal(Signal::key(key, false));
            }
        }
        self.shared.seen.take()
    }

    /// Not by minifb's `ShowCursor`, which is a counter, and holds over the title bar too.
    pub fn show_cursor(&mut self, _: &mut minifb::Window, is_shown: bool) {
        self.shared.hides_cursor.set(!is_shown);
        let mut pointer = POINT::default();
        // Moving it nowhere has Windows ask what it should look like.
        unsafe {
            if GetCursorPos(&mut pointer) != 0 && WindowFromPoint(pointer) == self.window {
                SetCursorPos(pointer.x, pointer.y);
            }
        }
    }

    pub fn has_focus(&self) -> bool {
        // SAFETY: it takes nothing.
        self.window == unsafe { GetFocus() }
    }

    pub fn lock_pointer(&mut self, is_locked: bool) {
        self.wants_lock = is_locked;
    }

    /// Takes a locked pointer back to the middle, and tells how far it had gone.
    fn hold_pointer(&mut self, (width, height): (usize, usize)) {
        let locks = self.wants_lock && self.has_focus();
        let was_locked = self.shared.is_locked.replace(locks);
        if !locks {
            if was_locked {
                unsafe { ClipCursor(null()) };
            }
            return;
        }
        let (mut corner, mut pointer) = (POINT::default(), POINT::default());
        unsafe { ClientToScreen(self.window, &mut corner) };
        let inside =
            RECT { left: corner.x, top: corner.y, right: corner.x + width as i32, bottom: corner.y + height as i32 };
        let (x, y) = (inside.left.midpoint(inside.right), inside.top.midpoint(inside.bottom));
        if unsafe { GetCursorPos(&mut pointer) } != 0 && was_locked {
            self.shared.signal(Signal::PointerBy(pointer.x - x, pointer.y - y));
        }
        unsafe {
            ClipCursor(&inside);
            SetCursorPos(x, y);
        }
    }

    /// A window with no frame that covers its monitor exactly, which Windows takes for full screen.
    pub fn set_fullscreen(&mut self, fills_screen: bool) {
        let (window, flags) = (self.window, SWP_FRAMECHANGED | SWP_NOOWNERZORDER);
        let mut place = WINDOWPLACEMENT { length: size_of::<WINDOWPLACEMENT>() as u32, ..Default::default() };
        let mut monitor = MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
        unsafe {
            if let Some((style, place)) = self.windowed.take() {
                SetWindowLongW(window, GWL_STYLE, style);
                SetWindowPlacement(window, &place);
                SetWindowPos(window, null_mut(), 0, 0, 0, 0, flags | SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER);
            }
            if fills_screen
                && GetWindowPlacement(window, &mut place) != 0
                && GetMonitorInfoW(MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST), &mut monitor) != 0
            {
                let (style, RECT { left, top, right, bottom }) = (GetWindowLongW(window, GWL_STYLE), monitor.rcMonitor);
                self.windowed = Some((style, place));
                SetWindowLongW(window, GWL_STYLE, style & !(WS_OVERLAPPEDWINDOW | WS_MAXIMIZE) as i32);
                SetWindowPos(window, HWND_TOP, left, top, right - left, bottom - top, flags);
            }
        }
    }
}

impl Drop for System {
    fn drop(&mut self) {
        self.wants_lock = false;
        self.hold_pointer((0, 0));
        unsafe {
            RemoveWindowSubclass(self.window, Some(procedure), 0);
            DestroyIcon(self.icon);
        }
    }
}

unsafe extern "system" fn procedure(
    window: HWND,
    message: u32,
    first: WPARAM,
    second: LPARAM,
    _id: usize,
    shared: usize,
) -> LRESULT {
    // SAFETY: the system takes this procedure away before it lets go of `shared`. The rest is as Windows documents it.
    unsafe {
        let shared = &*(shared as *const Shared);
        match message {
            WM_SYSKEYDOWN if first == WPARAM::from(VK_F4) => return DefWindowProcW(window, message, first, second),
            WM_KEYDOWN | WM_SYSKEYDOWN => shared.key(first, second, true),
            WM_KEYUP | WM_SYSKEYUP => shared.key(first, second, false),
            WM_KILLFOCUS => shared.signal(Signal::FocusLost),
            WM_MOUSEFIRST..=WM_MOUSELAST => shared.mouse(window, message, first, second),
            WM_SETCURSOR if shared.hides_cursor.get() && second as u16 == HTCLIENT as u16 => {
                SetCursor(null_mut());
                return 1;
            }
            WM_DPICHANGED => {
                let RECT { left, top, right, bottom } = *(second as *const RECT);
                SetWindowPos(window, null_mut(), left, top, right - left, bottom - top, SWP_NOZORDER | SWP_NOACTIVATE);
            }
            WM_DROPFILES => shared.take_files(first as HDROP),
            _ => {}
        }
        DefSubclassProc(window, message, first, second)
    }
}

impl Shared {
    fn signal(&self, signal: Signal) {
        self.seen.borrow_mut().push(Sighting::Signal(signal));
    }

    fn key(&self, virtual_key: WPARAM, details: LPARAM, is_down: bool) {
        let look_up = |table| unsafe { MapVirtualKeyW(virtual_key as u32, table) };
        // Keys that a program sends may come with no scancode.
        let scancode = (details >> 16) as u32 & 0x1ff;
        let scancode = if scancode & 0xff == 0 { scancode | look_up(MAPVK_VK_TO_VSC) } else { scancode };
        if let Some(place) = scancodes::key(scancode) {
            let label = place.labelled(char::from_u32(look_up(MAPVK_VK_TO_CHAR)).unwrap_or_default());
            self.signal(Signal::Key { place, label, is_down });
            if let Some(index) = SHIFTS.iter().position(|&(key, _)| key == place) {
                self.shifts[index].set(is_down);
            }
        }
    }

    fn mouse(&self, window: HWND, message: u32, state: WPARAM, place: LPARAM) {
        /// `MK_LBUTTON`, `MK_RBUTTON` and `MK_MBUTTON`.
        const ANY_BUTTON: WPARAM = 0x13;
        let button = match message {
            WM_LBUTTONDOWN | WM_LBUTTONUP => Some(MouseButton::Left),
            WM_RBUTTONDOWN | WM_RBUTTONUP => Some(MouseButton::Right),
            WM_MBUTTONDOWN | WM_MBUTTONUP => Some(MouseButton::Middle),
            WM_MOUSEMOVE => None,
            WM_MOUSEWHEEL => {
                let turned = self.wheel.get() + i32::from((state >> 16) as i16);
                self.wheel.set(turned % WHEEL_DELTA as i32);
                return self.signal(Signal::Wheel(turned / WHEEL_DELTA as i32));
            }
            _ => return,
        };
        if !self.is_locked.get() {
            self.seen.borrow_mut().push(Sighting::PointerAt((place as i16).into(), ((place >> 16) as i16).into()));
        }
        if let Some(button) = button {
            self.signal(Signal::Click(button, matches!(message, WM_LBUTTONDOWN | WM_RBUTTONDOWN | WM_MBUTTONDOWN)));
            // So that a drag that leaves the window still ends.
            if state & ANY_BUTTON == 0 {
                unsafe { ReleaseCapture() };
            } else {
                unsafe { SetCapture(window) };
            }
        }
    }

    /// `files` must be those of a `WM_DROPFILES`.
    unsafe fn take_files(&self, files: HDROP) {
        unsafe {
            for index in 0..DragQueryFileW(files, u32::MAX, null_mut(), 0) {
                let mut name = vec![0; DragQueryFileW(files, index, null_mut(), 0) as usize + 1];
                let length = DragQueryFileW(files, index, name.as_mut_ptr(), name.len() as u32);
                self.seen.borrow_mut().push(Sighting::Dropped(OsString::from_wide(&name[..length as usize]).into()));
            }
            DragFinish(files);
        }
    }
}
