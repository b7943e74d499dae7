//! The front end's callbacks, as safe methods.

use std::ffi::{CStr, CString, c_char, c_uint};
use std::path::PathBuf;
use std::ptr;

use crate::api::{self, LogLevel, request};

#[derive(Clone, Copy)]
pub struct Host {
    pub environment: Option<api::Environment>,
    pub video: Option<api::VideoRefresh>,
    pub audio: Option<api::AudioBatch>,
    pub poll: Option<api::InputPoll>,
    pub input: Option<api::InputState>,
}

/// A core option: its key, and its description and values with the default first.
pub type Choice = (&'static CStr, &'static CStr);

impl Host {
    pub const ABSENT: Self = Self { environment: None, video: None, audio: None, poll: None, input: None };

    /// # Safety
    /// `data` must be what libretro says that `request` takes.
    unsafe fn ask<T>(self, request: c_uint, data: *mut T) -> bool {
        // SAFETY: as the caller promises.
        self.environment.is_some_and(|environment| unsafe { environment(request, data.cast()) })
    }

    /// What a front end wants to hear before it loads a game.
    pub fn introduce(self, choices: &[Choice]) {
        let listed = choices.iter().map(|(key, value)| (key.as_ptr(), value.as_ptr()));
        let ended = listed.chain([(ptr::null(), ptr::null())]);
        let mut variables: Vec<_> = ended.map(|(key, value)| api::Variable { key, value }).collect();
        // SAFETY: these take a flag, and a list that ends in nulls.
        unsafe {
            self.ask(request::SET_SUPPORT_NO_GAME, &mut true);
            self.ask(request::SET_VARIABLES, variables.as_mut_ptr());
        }
    }

    /// Tells whether the front end can show the core's pictures.
    pub fn prepare(self, mut names: Vec<api::InputDescriptor>) -> bool {
        names.push(api::InputDescriptor { port: 0, device: 0, index: 0, id: 0, description: ptr::null() });
        // SAFETY: these take a list that ends in a null, a flag and an enum.
        unsafe {
            self.ask(request::SET_INPUT_DESCRIPTORS, names.as_mut_ptr());
            self.ask(request::SET_SUPPORT_ACHIEVEMENTS, &mut true);
            self.ask(request::SET_PIXEL_FORMAT, &mut { api::PIXEL_FORMAT_XRGB8888 })
        }
    }

    pub fn has_chosen(self, (key, _): Choice, value: &CStr) -> bool {
        let mut variable = api::Variable { key: key.as_ptr(), value: ptr::null() };
        // SAFETY: it takes a variable, and leaves null or a string in it.
        unsafe { self.ask(request::GET_VARIABLE, &mut variable) && text_at(variable.value) == Some(value) }
    }

    pub fn has_new_choices(self) -> bool {
        let mut has_changed = false;
        // SAFETY: it takes a flag.
        unsafe { self.ask(request::GET_VARIABLE_UPDATE, &mut has_changed) && has_changed }
    }

    pub fn save_folder(self) -> Option<PathBuf> {
        let mut folder: *const c_char = ptr::null();
        // SAFETY: it takes a place for a string, and leaves null or a string in it.
        unsafe { self.ask(request::GET_SAVE_DIRECTORY, &mut folder).then(|| path_at(folder))? }
    }

    /// Whether the state that it is taking will stay in memory, as for run-ahead.
    pub fn wants_fast_states(self) -> bool {
        self.audio_video_bits() & api::WANTS_FAST_STATES != 0
    }

    /// Whether the state that it is asking about is for other machines.
    pub fn wants_netplay_states(self) -> bool {
        let mut context: c_uint = 0;
        // SAFETY: it takes a place for an int.
        unsafe { self.ask(request::GET_SAVESTATE_CONTEXT, &mut context) && context == api::CONTEXT_NETPLAY }
    }

    /// A front end has one listener for all instances of a core, and the latest to ask gets the keys.
    pub fn listen_to_keys(self, mut on_key: api::KeyboardEvent) {
        // SAFETY: it takes a structure of one callback.
        unsafe { self.ask(request::SET_KEYBOARD_CALLBACK, &mut on_key) };
    }

    /// Whether this core runs ahead beside another, which has the real input. Only such a one is never to be heard.
    pub fn is_second_instance(self) -> bool {
        self.audio_video_bits() & api::HARD_DISABLE_AUDIO != 0
    }

    fn audio_video_bits(self) -> c_uint {
        let mut bits: c_uint = 0;
        // SAFETY: it takes a place for an int.
        if unsafe { self.ask(request::GET_AUDIO_VIDEO_ENABLE, &mut bits) } { bits } else { 0 }
    }

    pub fn gives_pads_whole(self) -> bool {
        // SAFETY: front ends answer by their result, and some write a flag too.
        unsafe { self.ask(request::GET_INPUT_BITMASKS, &mut false) }
    }

    pub fn shut_down(self) {
        // SAFETY: it takes nothing.
        unsafe { self.ask(request::SHUTDOWN, ptr::null_mut::<()>()) };
    }

    pub fn log(self, level: LogLevel, text: &str) {
        let mut log: Option<api::Log> = None;
        // SAFETY: it takes a structure of one callback, which formats as printf does.
        unsafe {
            if let (true, Some(log)) = (self.ask(request::GET_LOG_INTERFACE, &mut log), log) {
                log(level, c"[bonk8] %s\n".as_ptr(), plain(text).as_ptr());
            }
        }
    }

    /// Logs an error, and shows it over the game for five seconds.
    pub fn complain(self, text: &str) {
        self.log(LogLevel::Error, text);
        let text = plain(text);
        // SAFETY: it takes a message, which the front end copies.
        unsafe { self.ask(request::SET_MESSAGE, &mut api::Message { text: text.as_ptr(), frames: 300 }) };
    }

    pub fn poll(self) {
        // SAFETY: the front end gave it for this.
        self.poll.inspect(|poll| unsafe { poll() });
    }

    pub fn input(self, port: usize, device: c_uint, index: c_uint, id: c_uint) -> i16 {
        // SAFETY: it takes any numbers.
        self.input.map_or(0, |input| unsafe { input(port as c_uint, device, index, id) })
    }

    pub fn show<const SIDE: usize>(self, rows: &[[u32; SIDE]; SIDE]) {
        // SAFETY: the sizes are those of the pixels.
        self.video.inspect(|video| unsafe { video(rows.as_ptr().cast(), SIDE as _, SIDE as _, 4 * SIDE) });
    }

    pub fn play(self, frames: &[[i16; 2]]) {
        // SAFETY: the count is that of the frames.
        self.audio.map(|audio| unsafe { audio(frames.as_ptr().cast(), frames.len()) });
    }
}

/// A cart's text may hold anything, and a log may go to a terminal.
fn plain(text: &str) -> CString {
    CString::new(text.replace(char::is_control, " ")).expect("a zero is a control character")
}

/// # Safety
/// `text` must be null, or a string that lasts for `'a`.
unsafe fn text_at<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: as the caller promises.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// # Safety
/// `text` must be null or a string.
pub unsafe fn path_at(text: *const c_char) -> Option<PathBuf> {
    // SAFETY: as the caller promises.
    let bytes = unsafe { text_at(text) }.filter(|text| !text.is_empty())?.to_bytes();
    #[cfg(unix)]
    return Some(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into());
    #[cfg(not(unix))]
    Some(String::from_utf8_lossy(bytes).as_ref().into())
}
