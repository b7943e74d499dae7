//! Drives the core as RetroArch would.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::fs;
use std::path::Path;
use std::ptr;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use bonk8::{Console, Input, Options, PALETTE};
use bonk8_libretro::api::{self, device, request};
use bonk8_libretro::*;

const B: u16 = 1;
const START: u16 = 1 << 3;
const DOWN: u16 = 1 << 5;
const RIGHT: u16 = 1 << 7;
const A: u16 = 1 << 8;

struct Counting;
static BLOCKS: AtomicIsize = AtomicIsize::new(0);

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BLOCKS.fetch_add(1, Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BLOCKS.fetch_sub(1, Ordering::Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[derive(Default)]
struct Outside {
    saves: CString,
    pads: [u16; 8],
    /// What other devices answer: the device, the index, the id and the value.
    others: Vec<(c_uint, c_uint, c_uint, i16)>,
    picture: Vec<u32>,
    sound: Vec<i16>,
    messages: Vec<String>,
    is_second_instance: bool,
    is_in_netplay: bool,
    on_key: Option<api::KeyboardEvent>,
}

static OUTSIDE: Mutex<Option<Outside>> = Mutex::new(None);

fn outside<T>(action: impl FnOnce(&mut Outside) -> T) -> T {
    action(OUTSIDE.lock().unwrap().get_or_insert_default())
}

unsafe extern "C" fn environment(asked: c_uint, data: *mut c_void) -> bool {
    outside(|outside| unsafe {
        match asked {
            request::GET_SAVE_DIRECTORY => *data.cast::<*const c_char>() = outside.saves.as_ptr(),
            request::GET_AUDIO_VIDEO_ENABLE if outside.is_second_instance => *data.cast() = api::HARD_DISABLE_AUDIO,
            request::GET_SAVESTATE_CONTEXT if outside.is_in_netplay => *data.cast() = api::CONTEXT_NETPLAY,
            request::SET_KEYBOARD_CALLBACK => outside.on_key = Some(*data.cast()),
            request::SET_MESSAGE => {
                outside.messages.push(CStr::from_ptr((*data.cast::<api::Message>()).text).to_string_lossy().into())
            }
            _ => return asked == request::SET_PIXEL_FORMAT,
        }
        true
    })
}

unsafe extern "C" fn video(pixels: *const c_void, width: c_uint, height: c_uint, _: usize) {
    outside(|it| it.picture = unsafe { std::slice::from_raw_parts(pixels.cast(), (width * height) as usize) }.to_vec());
}

unsafe extern "C" fn audio(samples: *const i16, frames: usize) -> usize {
    outside(|it| it.sound = unsafe { std::slice::from_raw_parts(samples, 2 * frames) }.to_vec());
    frames
}

unsafe extern "C" fn input(port: c_uint, kind: c_uint, index: c_uint, id: c_uint) -> i16 {
    outside(|it| match kind {
        device::JOYPAD => (it.pads[port as usize] >> id & 1) as i16,
        _ => it.others.iter().find(|it| (0, it.0, it.1, it.2) == (port, kind, index, id)).map_or(0, |it| it.3),
    })
}

/// There is one core to a process, so the tests take turns.
struct FrontEnd {
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl FrontEnd {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let folder = tempfile::tempdir().unwrap();
        outside(|it| *it = Outside { saves: c_path(&folder.path().join("saves")), ..Outside::default() });
        unsafe {
            retro_set_environment(Some(environment));
            retro_set_video_refresh(Some(video));
            retro_set_audio_sample_batch(Some(audio));
            retro_set_input_state(Some(input));
        }
        Self { folder, _turn }
    }

    fn playing(code: &str) -> Self {
        let front = Self::new();
        front.write("game.p8", code);
        front.load("game.p8");
        front
    }

    fn write(&self, name: &str, code: &str) {
        let path = self.folder.path().join(name);
        let head = if name.ends_with(".p8") { "pico-8 cartridge\nversion 43\n__lua__\n" } else { "" };
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, format!("{head}{code}")).unwrap();
    }

    fn load(&self, name: &str) {
        let path = c_path(&self.folder.path().join(name));
        let game = api::GameInfo { path: path.as_ptr(), data: ptr::null(), size: 0, meta: ptr::null() };
        assert!(unsafe { retro_load_game(&game) });
    }

    fn run(&self, pad: u16) -> (Vec<u32>, Vec<i16>) {
        outside(|it| it.pads[0] = pad);
        retro_run();
        outside(|it| (it.picture.clone(), it.sound.clone()))
    }

    fn hold(&self, pad: u16, frames: usize) {
        (0..frames).for_each(|_| drop(self.run(pad)));
    }

    /// From 0x4300 on.
    fn memory(&self) -> &'static mut [u8] {
        assert_eq!(retro_get_memory_size(api::MEMORY_SYSTEM_RAM), 0x10000);
        unsafe {
            std::slice::from_raw_parts_mut(retro_get_memory_data(api::MEMORY_SYSTEM_RAM).cast::<u8>().add(0x4300), 8)
        }
    }

    fn saved(&self) -> Option<String> {
        Some(fs::read_to_string(self.folder.path().join("saves/cdata/g.p8d.txt")).ok()?[..4].to_owned())
    }
}

impl Drop for FrontEnd {
    fn drop(&mut self) {
        retro_deinit();
    }
}

fn c_path(path: &Path) -> CString {
    CString::new(path.to_str().unwrap()).unwrap()
}

fn save(state: &mut Vec<u8>) {
    state.resize(retro_serialize_size(), 0);
    assert!(unsafe { retro_serialize(state.as_mut_ptr().cast(), state.len()) });
}

fn load(state: &[u8]) -> bool {
    unsafe { retro_unserialize(state.as_ptr().cast(), state.len()) }
}

#[test]
fn with_no_content_it_plays_the_demo_as_the_console_does() {
    let front = FrontEnd::new();
    assert!(unsafe { retro_load_game(ptr::null()) });
    let mut console =
        Console::load("demo.p8", include_bytes!("../../../carts/collide.p8"), Options::default()).unwrap();
    let mut input = Input::default();
    input.buttons[0] = 2 | 32;
    for _ in 0..40 {
        let (picture, sound) = front.run(RIGHT | A);
        let samples: Vec<_> = console.step(&input).samples.iter().flat_map(|&sample| [sample; 2]).collect();
        let colours = console.picture().map(|index| PALETTE[usize::from(index)]);
        assert!(picture == colours.map(|[r, g, b]| u32::from_be_bytes([0, r, g, b])) && sound == samples);
    }
}

#[test]
fn running_ahead_changes_nothing_even_through_the_pause_menu() {
    let code = "n=0 menuitem(1,'more',function() n+=50 end)
        function _update60() n+=rnd(2) if (btnp(4)) print('\\ac')\nend function _draw() cls(n) print(n) end";
    let pads = [0, B, 0, START, 0, 0, DOWN, 0, B, 0, B, 0].map(|pad| [pad; 3]).concat();
    let plain: Vec<_> = {
        let front = FrontEnd::playing(code);
        pads.iter().map(|&pad| front.run(pad)).collect()
    };
    assert!(plain.iter().any(|(_, sound)| sound.iter().any(|&sample| sample != 0)) && plain[15].0 == plain[16].0);
    let (front, mut state) = (FrontEnd::playing(code), Vec::new());
    for (frame, (&pad, wanted)) in pads.iter().zip(&plain).enumerate() {
        assert!(front.run(pad) == *wanted, "frame {frame}");
        save(&mut state);
        front.hold(START | B | DOWN, 2);
        assert!(load(&state));
    }
}

#[test]
fn a_save_is_written_in_pico8s_format_but_not_from_frames_that_were_undone() {
    let front = FrontEnd::playing(
        "cartdata('g') poke(0x4300,dget(0)) function _update60() if (btn(4)) dset(0,7)\nif (btn(5)) dset(0,9)\nend",
    );
    let mut state = Vec::new();
    front.hold(B, 3);
    assert_eq!(front.saved(), None);
    for _ in 0..30 {
        front.run(0);
        save(&mut state);
        front.hold(A, 2);
        assert!(load(&state));
    }
    assert_eq!(front.saved().as_deref(), Some("0007"));
    front.hold(A, 2);
    front.load("game.p8");
    front.run(0);
    assert_eq!((front.saved().as_deref(), front.memory()[0]), (Some("0009"), 9));
}

#[test]
fn frames_that_netplay_takes_back_are_never_saved_and_two_instances_keep_each_others_numbers() {
    let front =
        FrontEnd::playing("cartdata('g') function _update60() if (btn(4)) dset(0,7)\nif (btn(5)) dset(1,9)\nend");
    let mut states = vec![Vec::new(); 30];
    front.hold(0, 40);
    for state in &mut states {
        save(state);
        front.run(B);
    }
    assert!(load(&states[0]));
    front.write("saves/cdata/g.p8d.txt", &format!("{:0<512}", "0005"));
    front.hold(A, 200);
    assert!(fs::read_to_string(front.folder.path().join("saves/cdata/g.p8d.txt")).unwrap().starts_with("000500000009"));
}

/// It opens its save only once player 2 has pressed X, and stirs that, the date and chance into what it shows.
const DUEL: &str = "n=rnd(99) function _update60() n+=stat(95)+rnd(3)+btn()
    if (btnp(5,1) and not is_open) is_open=cartdata('g') or true
    if (btnp(5,1)) dset(0,dget(0)+1) poke(0x4300,dget(0))
    end function _draw() cls(n) end";

/// Plays a script of both pads, with a reset and a visit to the pause menu. Gives the state after each frame. Before every third,
/// it guesses wrongly for `guesses` frames, and goes back.
fn duel(front: &FrontEnd, guesses: usize) -> Vec<Vec<u8>> {
    let first = [RIGHT, 0, 0, START, 0, DOWN, 0, B, 0, START, 0, B].map(|pad| [pad; 4]).concat();
    let mut states: Vec<Vec<u8>> = Vec::new();
    for (frame, pad) in first.into_iter().enumerate() {
        if let Some(state) = states.last().filter(|_| frame % 3 == 0) {
            front.hold(A | START, guesses);
            assert!(load(state));
        }
        if frame == 9 {
            // RetroArch resets each side where it is, with no going back.
            outside(|it| it.pads[1] = 0);
            front.hold(B, guesses);
            retro_reset();
        }
        outside(|it| it.pads[1] = if frame % 5 == 4 { A } else { 0 });
        front.run(pad);
        save(states.push_mut(Vec::new()));
    }
    states
}

#[test]
fn in_netplay_both_sides_have_the_same_states_and_only_the_host_saves() {
    let join = |saved: &str| {
        let front = FrontEnd::new();
        front.write("game.p8", DUEL);
        front.write("saves/cdata/g.p8d.txt", &format!("{saved:0<512}"));
        front.load("game.p8");
        outside(|it| it.is_in_netplay = true);
        front
    };
    let (host, mut start) = (join("0064"), Vec::new());
    host.hold(0, 30);
    save(&mut start);
    let hosts_states = duel(&host, 0);
    let shown = host.memory()[0];
    retro_unload_game();
    assert!(shown > 100 && host.saved() == Some(format!("{shown:04x}")), "{shown}");
    drop(host);

    let guest = join("0007");
    save(&mut Vec::new());
    assert!(load(&start) && start.len() < 1 << 20);
    let first_other = duel(&guest, 2).iter().zip(&hosts_states).position(|(ours, theirs)| ours != theirs);
    assert_eq!(first_other, None);
    outside(|it| it.is_in_netplay = false);
    guest.hold(0, 200);
    retro_reset();
    outside(|it| it.pads[1] = 0);
    guest.hold(0, 2);
    retro_unload_game();
    assert_eq!(guest.saved().as_deref(), Some("0007"));
    assert!(!guest.folder.path().join("saves/kept").exists());
}

#[test]
fn typing_goes_to_the_first_instance_alone() {
    let front = FrontEnd::playing("poke(0x5f2d,1) function _update60() if (stat(30)) poke(0x4300,ord(stat(31)))\nend");
    let types = |character: u8| {
        outside(|it| it.on_key).unwrap()(true, 0, character.into(), 0);
        front.hold(0, 3);
        front.memory()[0]
    };
    front.hold(0, 2);
    outside(|it| it.is_second_instance = true);
    assert_eq!(types(b'1'), 0);
    outside(|it| (it.is_second_instance, it.on_key) = (false, None));
    save(&mut Vec::new());
    front.hold(0, 60);
    assert_eq!(types(b'2'), b'2');
}

#[test]
fn a_click_leaves_the_pointer_where_it_is_and_a_touch_moves_it() {
    let front = FrontEnd::playing("poke(0x5f2d,1) function _update60() poke(0x4300,stat(32),stat(34)) end");
    let touch = [(device::POINTER, 0, 2, 1), (device::POINTER, 0, 0, 0x7fff)];
    outside(|it| it.others = [&touch[..], &[(device::MOUSE, 0, 2, 1)]].concat());
    front.hold(0, 4);
    assert_eq!(front.memory()[..2], [0, 1]);
    outside(|it| it.others = touch.into());
    front.hold(0, 4);
    assert_eq!(front.memory()[..2], [127, 1]);
}

#[test]
fn a_cart_is_found_by_retroarchs_name_for_it_in_a_zip_file() {
    let front = FrontEnd::new();
    let mut zip = zip::ZipWriter::new(fs::File::create(front.folder.path().join("game.zip")).unwrap());
    for (name, code) in [("main.p8", "poke(0x4300,1)"), ("other.p8", "poke(0x4300,2)")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::copy(&mut code.as_bytes(), &mut zip).unwrap();
    }
    zip.finish().unwrap();
    front.load("game.zip#other.p8");
    front.hold(0, 2);
    assert_eq!(front.memory()[0], 2);
}

#[test]
fn a_second_instance_that_runs_ahead_writes_nothing() {
    let front = FrontEnd::playing("cartdata('g') function _update60() dset(0,7) end");
    outside(|it| it.is_second_instance = true);
    front.hold(0, 130);
    retro_unload_game();
    assert!(!front.folder.path().join("saves").exists());
}

/// That core wrote it at level 1, with the pause menu open.
#[test]
fn a_state_of_release_0_1_0_loads_and_the_later_save_is_kept() {
    let front = FrontEnd::new();
    fs::write(front.folder.path().join("quest.p8"), include_bytes!("../../../tests/saves/0.1.0/quest.p8")).unwrap();
    front.write("saves/cdata/quest.p8d.txt", include_str!("../../../tests/saves/0.1.0/core/cdata/quest.p8d.txt"));
    front.load("quest.p8");
    let (mut state, packed) = (Vec::new(), include_bytes!("../../../tests/saves/0.1.0/core-paused.state.gz"));
    std::io::copy(&mut flate2::read::GzDecoder::new(&packed[..]), &mut state).unwrap();
    assert!(load(&state));
    for pad in [0, B, 0, B, 0] {
        front.hold(pad, 3);
    }
    assert_eq!(front.memory()[1..5], [2, 2, 7, 2]);
    retro_unload_game();
    let mut copies = fs::read_dir(front.folder.path().join("saves/kept/cdata/quest.p8d.txt")).unwrap();
    assert!(fs::read_to_string(copies.next().unwrap().unwrap().path()).unwrap().starts_with("0003"));
}

#[test]
fn eight_pads_the_mouse_a_stick_and_the_keys_reach_the_cart() {
    let front = FrontEnd::playing(
        "poke(0x5f2d,1) function _update60() poke(0x4300,tonum(btn(5,7)),stat(32),stat(34),tonum(stat(28,4)),stat(33)) end",
    );
    front.hold(0, 2);
    outside(|it| it.pads[7] = A);
    outside(|it| it.others = vec![(device::MOUSE, 0, 0, 40), (device::MOUSE, 0, 3, 1), (device::KEYBOARD, 0, 97, 1)]);
    front.hold(0, 3);
    assert_eq!(front.memory()[..5], [1, 30, 2, 1, 0]);
    outside(|it| it.others = vec![(device::ANALOG, 1, 1, 32767)]);
    front.hold(0, 10);
    assert!(front.memory()[4] > 5 && front.memory()[2..4] == [0, 0]);
}

#[test]
fn memory_stays_in_place_and_takes_cheats() {
    let front = FrontEnd::playing("function _update60() poke(0x4301,@0x4300+1) end");
    let (memory, mut state) = (front.memory(), Vec::new());
    save(&mut state);
    assert!(load(&state));
    retro_reset();
    memory[0] = 41;
    front.hold(0, 2);
    assert_eq!(memory[1], 42);
}

#[test]
fn includes_other_carts_and_playlists_are_found() {
    let front = FrontEnd::new();
    front.write("lib.lua", "poke(0x4300,1)");
    front.write("game/one.p8", "#include ../LIB.lua\nload('two')");
    front.write("game/two.p8", "poke(0x4301,2)");
    front.write("game/all.m3u", "one.p8\r\ntwo.p8\r\n");
    for name in ["game/one.p8", "game/all.m3u"] {
        front.load(name);
        front.hold(0, 3);
        assert_eq!(front.memory()[..2], [1, 2], "{name}");
    }
}

#[test]
fn a_bad_cart_an_error_and_a_bad_state_each_show_their_message() {
    let front = FrontEnd::playing("function _draw() sprr() end");
    assert!(!load(b"nonsense"));
    front.hold(0, 3);
    front.load("missing.p8");
    let (picture, sound) = front.run(0);
    let messages = outside(|it| it.messages.join("\n"));
    assert!(["not a bonk8 state", "sprr", "missing.p8"].iter().all(|part| messages.contains(part)), "{messages}");
    assert!(picture.iter().any(|&pixel| pixel != picture[0]) && !sound.is_empty());
}

#[test]
fn a_state_has_room_for_all_that_pico8_can_hold() {
    let front = FrontEnd::playing(
        "s='0123456789abcdef' for i=1,6 do s..=s end t={} for i=1,1950 do t[i]=s..i end poke(0x4300,1)
         s=sub(s,1,34) function _update60() for i=1,300 do x=s..rnd(1) end end",
    );
    let mut state = Vec::new();
    for _ in 0..12 {
        front.hold(0, 10);
        save(&mut state);
    }
    assert!(front.memory()[0] == 1 && load(&state));
    outside(|it| it.is_in_netplay = true);
    save(&mut state);
    assert!(state.starts_with(b"bonk8 packed 1") && load(&state));
}

#[test]
fn a_packed_state_of_version_1_loads() {
    let front =
        FrontEnd::playing("s='ab' for i=1,19 do s..=s end n=0 function _update60() n+=1 poke(0x4300,n,ord(s,2)) end");
    let (mut state, file) = (Vec::new(), include_bytes!("../../../tests/kept/core-packed-1.state.gz"));
    std::io::copy(&mut flate2::read::GzDecoder::new(&file[..]), &mut state).unwrap();
    assert!(state.starts_with(b"bonk8 packed 1") && load(&state));
    front.hold(0, 1);
    assert_eq!(front.memory()[..2], [101, b'b']);
}

#[test]
fn even_if_none_of_it_can_be_packed() {
    let front = FrontEnd::playing(
        "t={} for i=1,1950 do for at=0x8000,0x83fc,4 do poke4(at,rnd(-1)) end t[i]=chr(peek(0x8000,1024)) end poke(0x4300,1)",
    );
    while front.memory()[0] == 0 {
        front.hold(0, 10);
    }
    let mut state = Vec::new();
    save(&mut state);
    assert!(load(&state));
}

#[test]
fn loading_and_unloading_a_hundred_times_leaks_nothing() {
    let front = FrontEnd::playing("cartdata('g') function _update60() dset(0,rnd()) end");
    let blocks_after = |rounds: usize| {
        for _ in 0..rounds {
            front.load("game.p8");
            front.hold(0, 2);
            retro_unload_game();
        }
        BLOCKS.load(Ordering::Relaxed)
    };
    // The other tests' threads, which wait for their turns, hold a few.
    let before = blocks_after(5);
    assert!(blocks_after(100) - before < 50);
}
