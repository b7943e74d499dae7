//! macOS. A monitor sees each event before minifb does, and a delegate turns Quit into a request to close.
#![allow(unsafe_code, reason = "it calls AppKit")]

use std::cell::{Cell, RefCell};
use std::ptr::{NonNull, null_mut};
use std::rc::Rc;

use block2::RcBlock;
use objc2::rc::Retained;
use objc2::runtime::{AnyObject, NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{
    NSApplication, NSApplicationDelegate, NSApplicationTerminateReply, NSCursor, NSEvent, NSEventMask, NSEventType,
    NSWindow, NSWindowCollectionBehavior, NSWindowStyleMask,
};
use objc2_foundation::NSPoint;

use super::Sighting;
use crate::player::input::{Key, MouseButton, Signal};

/// How far a trackpad scrolls for one notch of a wheel, in points.
const NOTCH: f64 = 20.0;
/// The code of the key left of 1, which minifb does not know.
const BACKQUOTE: u16 = 0x32;

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGAssociateMouseAndMouseCursorPosition(is_connected: u32) -> i32;
}

define_class!(
    // SAFETY: `NSObject` asks nothing of its subclasses, and this has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[ivars = Cell<bool>]
    struct QuitDelegate;

    unsafe impl NSObjectProtocol for QuitDelegate {}

    unsafe impl NSApplicationDelegate for QuitDelegate {
        /// minifb's menu calls `terminate:`, which would end the process with its saves and its art unwritten.
        #[unsafe(method(applicationShouldTerminate:))]
        fn should_terminate(&self, _: &NSApplication) -> NSApplicationTerminateReply {
            self.ivars().set(true);
            NSApplicationTerminateReply::TerminateCancel
        }
    }
);

struct Shared {
    window: Retained<NSWindow>,
    seen: RefCell<Vec<Sighting>>,
    /// minifb has set the pointers that its window calls through without checking.
    is_ready: Cell<bool>,
    is_locked: Cell<bool>,
    /// What the layout calls the key that minifb is about to report by its place.
    character: Cell<char>,
    /// What is left over of a notch, and of a pixel each way.
    wheel: Cell<f64>,
    motion: [Cell<f64>; 2],
    /// The buttons that were last reported as down. Their bits are AppKit's too.
    buttons: Cell<usize>,
}

pub struct System {
    shared: Rc<Shared>,
    monitor: Option<Retained<AnyObject>>,
    /// The application holds it only weakly.
    delegate: Retained<QuitDelegate>,
    had_focus: bool,
    wants_lock: bool,
    wants_cursor: bool,
    hides_cursor: bool,
    was_fullscreen: bool,
}

struct KeyListener(Rc<Shared>);

impl minifb::InputCallback for KeyListener {
    fn add_char(&mut self, code_point: u32) {
        // AppKit gives the arrows and their like characters of private use.
        let character = char::from_u32(code_point).filter(|_| !(0xf700..0xf900).contains(&code_point));
        character.into_iter().for_each(|character| self.0.signal(Signal::Text(character)));
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        if let Some(place) = Key::from_name(format!("{key:?}").trim_start_matches("Key")) {
            self.0.signal(Signal::Key { place, label: place.labelled(self.0.character.take()), is_down });
        }
    }
}

impl System {
    pub fn prepare() -> Result<(), String> {
        MainThreadMarker::new().map(drop).ok_or_else(|| "this is not the main thread".to_owned())
    }

    /// Sizes are in points, which AppKit scales.
    pub fn density() -> f32 {
        1.0
    }

    pub fn attach(native: &mut minifb::Window) -> Result<Self, String> {
        // SAFETY: minifb's handle is its subclass of `NSWindow`, and is alive.
        let window = unsafe { Retained::retain(native.get_window_handle().cast::<NSWindow>()) };
        let window = window.ok_or("AppKit gave none")?;
        window.setCollectionBehavior(NSWindowCollectionBehavior::FullScreenPrimary);
        let main_thread = window.mtm();
        // SAFETY: that is the signature of `NSObject`'s `init`.
        let delegate: Retained<QuitDelegate> =
            unsafe { msg_send![super(QuitDelegate::alloc(main_thread).set_ivars(Cell::new(false))), init] };
        NSApplication::sharedApplication(main_thread).setDelegate(Some(ProtocolObject::from_ref(&*delegate)));

        let shared = Rc::new(Shared {
            window,
            seen: RefCell::default(),
            is_ready: Cell::new(false),
            is_locked: Cell::new(false),
            character: Cell::default(),
            wheel: Cell::default(),
            motion: Default::default(),
            buttons: Cell::default(),
        });
        let watcher = shared.clone();
        // SAFETY: AppKit hands the block a live event, and takes that event or null back.
        let monitor = unsafe {
            let block = RcBlock::new(
                move |event: NonNull<NSEvent>| {
                    if watcher.notice(event.as_ref()) { event.as_ptr() } else { null_mut() }
                },
            );
            NSEvent::addLocalMonitorForEventsMatchingMask_handler(NSEventMask::Any, &block)
        };
        native.set_input_callback(Box::new(KeyListener(shared.clone())));
        native.update();
        shared.is_ready.set(true);
        let [had_focus, wants_lock, hides_cursor, was_fullscreen] = [false; 4];
        Ok(Self { shared, monitor, delegate, had_focus, wants_lock, wants_cursor: true, hides_cursor, was_fullscreen })
    }

    pub fn poll(&mut self, _size: (usize, usize)) -> Vec<Sighting> {
        let shared = &self.shared;
        // minifb's own `is_active` is upside down, and does not change when the window resigns.
        let has_focus = shared.window.isKeyWindow();
        if std::mem::replace(&mut self.had_focus, has_focus) && !has_focus {
            shared.signal(Signal::FocusLost);
        }
        // The pointer is held where it is, so it must be inside, or a click would land in another window.
        let is_inside = shared.inside(shared.window.mouseLocationOutsideOfEventStream());
        let locks = self.wants_lock && has_focus && is_inside;
        if shared.is_locked.replace(locks) != locks {
            CGAssociateMouseAndMouseCursorPosition((!locks).into());
        }
        // AppKit's own loop takes the release of a press at the window's edge, which resizes it.
        let released = shared.buttons.get() & !NSEvent::pressedMouseButtons();
        for button in [MouseButton::Left, MouseButton::Right, MouseButton::Middle] {
            if released & button as usize != 0 {
                shared.report_click(button, false);
            }
        }
        let seen = shared.seen.take();
        self.hide_cursor(!self.wants_cursor && has_focus && is_inside);
        seen
    }

    /// AppKit hides it over the whole screen, and counts the calls.
    fn hide_cursor(&mut self, is_hidden: bool) {
        match (std::mem::replace(&mut self.hides_cursor, is_hidden), is_hidden) {
            (false, true) => NSCursor::hide(),
            (true, false) => NSCursor::unhide(),
            _ => {}
        }
    }

    /// minifb learns of a new size only at the end of a drag, and never of one that the green button or a tiling gave.
    pub fn size(&self) -> (usize, usize) {
        let size = self.shared.window.contentLayoutRect().size;
        (size.width as usize, size.height as usize)
    }

    /// Whether it now fills the screen, if that has changed since the previous call, as by the green button.
    pub fn take_fullscreen_change(&mut self) -> Option<bool> {
        let is_fullscreen = self.shared.window.styleMask().contains(NSWindowStyleMask::FullScreen);
        (std::mem::replace(&mut self.was_fullscreen, is_fullscreen) != is_fullscreen).then_some(is_fullscreen)
    }

    pub fn is_asked_to_quit(&self) -> bool {
        self.delegate.ivars().get()
    }

    pub fn show_cursor(&mut self, _: &mut minifb::Window, is_shown: bool) {
        self.wants_cursor = is_shown;
    }

    pub fn has_focus(&self) -> bool {
        self.had_focus
    }

    pub fn lock_pointer(&mut self, is_locked: bool) {
        self.wants_lock = is_locked;
    }

    pub fn set_fullscreen(&mut self, fills_screen: bool) {
        if self.shared.window.styleMask().contains(NSWindowStyleMask::FullScreen) != fills_screen {
            self.shared.window.toggleFullScreen(None);
        }
    }
}

impl Drop for System {
    fn drop(&mut self) {
        CGAssociateMouseAndMouseCursorPosition(1);
        self.hide_cursor(false);
        if let Some(monitor) = &self.monitor {
            // SAFETY: this is what adding the monitor gave, and it is removed once.
            unsafe { NSEvent::removeMonitor(monitor) };
        }
    }
}

impl Shared {
    fn signal(&self, signal: Signal) {
        self.seen.borrow_mut().push(Sighting::Signal(signal));
    }

    /// Tells whether the event is to go on to minifb.
    fn notice(&self, event: &NSEvent) -> bool {
        if event.windowNumber() != self.window.windowNumber() {
            return true;
        }
        match event.r#type() {
            kind @ (NSEventType::KeyDown | NSEventType::KeyUp) if event.keyCode() == BACKQUOTE => {
                self.signal(Signal::key(Key::Backquote, kind == NSEventType::KeyDown));
            }
            NSEventType::KeyDown => {
                let characters = event.charactersIgnoringModifiers().map(|text| text.to_string());
                self.character.set(characters.and_then(|text| text.chars().next()).unwrap_or_default());
            }
            NSEventType::LeftMouseDown => self.click(event, MouseButton::Left, true),
            NSEventType::LeftMouseUp => self.click(event, MouseButton::Left, false),
            NSEventType::RightMouseDown => self.click(event, MouseButton::Right, true),
            NSEventType::RightMouseUp => self.click(event, MouseButton::Right, false),
            NSEventType::OtherMouseDown if event.buttonNumber() == 2 => self.click(event, MouseButton::Middle, true),
            NSEventType::OtherMouseUp if event.buttonNumber() == 2 => self.click(event, MouseButton::Middle, false),
            NSEventType::MouseMoved
            | NSEventType::LeftMouseDragged
            | NSEventType::RightMouseDragged
            | NSEventType::OtherMouseDragged => self.moved(event),
            NSEventType::ScrollWheel => {
                let turned = event.scrollingDeltaY();
                // A wheel that is turned slowly gives a tenth for each notch.
                let at_least_one = turned.abs().ceil().copysign(turned);
                let notches = if event.hasPreciseScrollingDeltas() { turned / NOTCH } else { at_least_one };
                self.signal(Signal::Wheel(whole_part(&self.wheel, notches)));
            }
            NSEventType::FlagsChanged => {}
            _ => return true,
        }
        self.is_ready.get()
    }

    fn click(&self, event: &NSEvent, button: MouseButton, is_down: bool) {
        // The title bar is the window's too.
        if !is_down || self.inside(event.locationInWindow()) {
            self.point_at(event.locationInWindow());
            self.report_click(button, is_down);
        }
    }

    fn report_click(&self, button: MouseButton, is_down: bool) {
        self.buttons.update(|held| if is_down { held | button as usize } else { held & !(button as usize) });
        self.signal(Signal::Click(button, is_down));
    }

    fn moved(&self, event: &NSEvent) {
        if self.is_locked.get() {
            let [x, y] = &self.motion;
            self.signal(Signal::PointerBy(whole_part(x, event.deltaX()), whole_part(y, event.deltaY())));
        } else {
            self.point_at(event.locationInWindow());
        }
    }

    fn inside(&self, point: NSPoint) -> bool {
        let size = self.window.contentLayoutRect().size;
        (0.0..size.width).contains(&point.x) && (0.0..size.height).contains(&point.y)
    }

    /// AppKit counts from the bottom.
    fn point_at(&self, point: NSPoint) {
        let height = self.window.contentLayoutRect().size.height;
        self.seen.borrow_mut().push(Sighting::PointerAt(point.x as f32, (height - point.y) as f32));
    }
}

/// Adds `more` to what was left over, and takes the whole part away.
fn whole_part(left_over: &Cell<f64>, more: f64) -> i32 {
    let sum = left_over.get() + more;
    left_over.set(sum.fract());
    sum as i32
}
