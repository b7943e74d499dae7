//! bonk8 as a libretro core. This file is the edge with C: it holds the one game, and lets no panic out.
//!
//! The functions that are unsafe need what `libretro.h` says of their arguments.
#![allow(clippy::missing_safety_doc, reason = "that is said once, above")]

pub mod api;
mod controls;
mod game;
mod host;
mod screen;
mod state;
mod store;

use std::ffi::{c_char, c_uint, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::{Mutex, MutexGuard, PoisonError};

use game::{Game, RAM_SIZE};
use host::Host;
use screen::SIDE;

struct Loaded {
    game: Game,
    /// It has panicked. It stays, as the front end may still point into its memory.
    is_broken: bool,
}

// SAFETY: all that a game shares, it shares with itself, and the mutex hands it over whole.
unsafe impl Send for Loaded {}

static HOST: Mutex<Host> = Mutex::new(Host::ABSENT);
static LOADED: Mutex<Option<Loaded>> = Mutex::new(None);
/// What has been typed since the previous frame. The front end may report it at any moment, even from inside a call of ours.
static TYPED: Mutex<Vec<char>> = Mutex::new(Vec::new());

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives nothing if `action` panics.
fn guarded<T>(action: impl FnOnce(Host) -> T) -> Option<T> {
    let host = *locked(&HOST);
    catch_unwind(AssertUnwindSafe(|| action(host)))
        .inspect_err(|_| host.complain("bonk8 has hit a bug of its own"))
        .ok()
}

fn with_game<T>(action: impl FnOnce(&mut Game, Host) -> T) -> Option<T> {
    let mut loaded = locked(&LOADED);
    let loaded = loaded.as_mut().filter(|loaded| !loaded.is_broken)?;
    let result = guarded(|host| action(&mut loaded.game, host));
    loaded.is_broken = result.is_none();
    result
}

extern "C" fn on_key(is_down: bool, _key: c_uint, character: u32, _modifiers: u16) {
    locked(&TYPED).extend(char::from_u32(character).filter(|_| is_down));
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_api_version() -> c_uint {
    api::API_VERSION
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_environment(callback: Option<api::Environment>) {
    locked(&HOST).environment = callback;
    guarded(|host| host.introduce(&game::CHOICES));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_video_refresh(callback: Option<api::VideoRefresh>) {
    locked(&HOST).video = callback;
}

/// Sound goes in batches.
#[unsafe(no_mangle)]
pub extern "C" fn retro_set_audio_sample(_callback: Option<api::AudioSample>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_audio_sample_batch(callback: Option<api::AudioBatch>) {
    locked(&HOST).audio = callback;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_input_poll(callback: Option<api::InputPoll>) {
    locked(&HOST).poll = callback;
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_set_input_state(callback: Option<api::InputState>) {
    locked(&HOST).input = callback;
}

/// Every port is a pad, and the first has the mouse and the keyboard too.
#[unsafe(no_mangle)]
pub extern "C" fn retro_set_controller_port_device(_port: c_uint, _device: c_uint) {}

#[unsafe(no_mangle)]
pub extern "C" fn retro_init() {}

#[unsafe(no_mangle)]
pub extern "C" fn retro_deinit() {
    retro_unload_game();
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_get_system_info(info: *mut api::SystemInfo) {
    let ours = api::SystemInfo {
        name: c"bonk8".as_ptr(),
        version: concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast(),
        extensions: c"p8|png|rom|zip|m3u|lua".as_ptr(),
        // A game's includes and its other carts lie beside it, in its folder or its zip file.
        needs_path: true,
        blocks_extraction: true,
    };
    // SAFETY: the front end gives a place for it.
    unsafe { info.write(ours) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_get_system_av_info(info: *mut api::AvInfo) {
    let geometry = api::Geometry { size: [SIDE as c_uint; 2], largest_size: [SIDE as c_uint; 2], aspect_ratio: 1.0 };
    // SAFETY: the front end gives a place for it.
    unsafe { info.write(api::AvInfo { geometry, frames_per_second: 60.0, sample_rate: bonk8::SAMPLE_RATE.into() }) }
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_get_region() -> c_uint {
    api::REGION_NTSC
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_load_game(game: *const api::GameInfo) -> bool {
    retro_unload_game();
    // SAFETY: the game is null or a structure, whose path is null or a string.
    let path = unsafe { game.as_ref().and_then(|game| host::path_at(game.path)) };
    let start = |host: Host| {
        host.listen_to_keys(on_key);
        host.prepare(controls::names()).then(|| Game::start(host, path.as_deref()))
    };
    let Some(game) = guarded(start).flatten() else { return false };
    *locked(&LOADED) = Some(Loaded { game, is_broken: false });
    true
}

/// There are no subsystems.
#[unsafe(no_mangle)]
pub extern "C" fn retro_load_game_special(_kind: c_uint, _games: *const api::GameInfo, _count: usize) -> bool {
    false
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_unload_game() {
    *locked(&TYPED) = Vec::new();
    let loaded = locked(&LOADED).take();
    if let Some(loaded) = loaded {
        guarded(|host| loaded.game.finish(host));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_reset() {
    with_game(Game::reset);
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_run() {
    let host = *locked(&HOST);
    host.poll();
    let typed = std::mem::take(&mut *locked(&TYPED));
    if with_game(|game, host| game.run(host, typed)).is_none() {
        static BLACK: [[u32; SIDE]; SIDE] = [[0; SIDE]; SIDE];
        host.show(&BLACK);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_serialize_size() -> usize {
    if guarded(Host::wants_netplay_states) == Some(true) { state::NETPLAY_SIZE } else { state::SIZE }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_serialize(data: *mut c_void, size: usize) -> bool {
    // SAFETY: the front end lends so many bytes.
    let room = || unsafe { std::slice::from_raw_parts_mut(data.cast(), size) };
    !data.is_null() && with_game(|game, host| game.save(host, room())) == Some(true)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn retro_unserialize(data: *const c_void, size: usize) -> bool {
    // SAFETY: the front end lends so many bytes.
    let state = || unsafe { std::slice::from_raw_parts(data.cast(), size) };
    !data.is_null() && with_game(|game, host| game.load(host, state())) == Some(true)
}

/// PICO-8 has no cheat codes. The front end's own cheats work on the memory below.
#[unsafe(no_mangle)]
pub extern "C" fn retro_cheat_reset() {}

#[unsafe(no_mangle)]
pub extern "C" fn retro_cheat_set(_index: c_uint, _is_on: bool, _code: *const c_char) {}

#[unsafe(no_mangle)]
pub extern "C" fn retro_get_memory_data(kind: c_uint) -> *mut c_void {
    let mut loaded = locked(&LOADED);
    let exposed = loaded.as_mut().filter(|_| kind == api::MEMORY_SYSTEM_RAM);
    exposed.map_or(ptr::null_mut(), |loaded| loaded.game.ram().as_mut_ptr().cast())
}

#[unsafe(no_mangle)]
pub extern "C" fn retro_get_memory_size(kind: c_uint) -> usize {
    if retro_get_memory_data(kind).is_null() { 0 } else { RAM_SIZE }
}
