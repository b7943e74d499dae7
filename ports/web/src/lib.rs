//! bonk8's player as WebAssembly. `assets/web/machine.js` is the other side of each function here.
//!
//! Bytes go in through [`argument`], and each function takes those that it needs in the order that they were given.
#![cfg(target_family = "wasm")]

mod allocator;
mod headless;
mod page;
mod shelf;
mod signals;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use bonk8::PALETTE;
use bonk8::front_end::{
    CartError, Errand, GameCarts, Locker, MemoryTree, Player, PortGame, Replay, Settings, Setup, Signal, is_game,
};
use page::{News, Storage};

const GPIO: std::ops::Range<usize> = 0x5f80..0x6000;
const SETTINGS: &str = "settings.toml";

type Files = Vec<(String, Vec<u8>)>;

struct Page {
    player: Player,
    /// What was last chosen, for a replay to start again.
    files: Files,
    /// As they are in storage.
    settings: Settings,
}

thread_local! {
    static PAGE: RefCell<Option<Page>> = const { RefCell::new(None) };
    static ARGUMENTS: RefCell<VecDeque<Vec<u8>>> = const { RefCell::new(VecDeque::new()) };
}

fn with_page<T>(action: impl FnOnce(&mut Page) -> T) -> T {
    PAGE.with_borrow_mut(|page| action(page.as_mut().expect("the page calls set_up first")))
}

/// Makes room for the next argument, and gives its address.
#[unsafe(no_mangle)]
extern "C" fn argument(length: usize) -> *mut u8 {
    ARGUMENTS.with_borrow_mut(|arguments| arguments.push_back_mut(vec![0; length]).as_mut_ptr())
}

fn take_bytes() -> Vec<u8> {
    ARGUMENTS.with_borrow_mut(VecDeque::pop_front).unwrap_or_default()
}

fn take_text() -> String {
    String::from_utf8_lossy(&take_bytes()).into_owned()
}

/// All the arguments that are left, as each file's name and then its bytes.
fn take_files() -> Files {
    (0..ARGUMENTS.with_borrow(VecDeque::len) / 2).map(|_| (take_text(), take_bytes())).collect()
}

/// The first file starts the game.
fn carts_in(files: &Files) -> Result<GameCarts, CartError> {
    GameCarts::open(Box::new(MemoryTree::from_iter(files.clone())), files.first().map_or("", |(name, _)| name))
}

fn game_in(files: &Files) -> PortGame {
    let carts = carts_in(files);
    let storage = Storage::of_game(&carts.as_ref().map(GameCarts::name).unwrap_or_default());
    PortGame::new(carts, Rc::new(storage), Box::new(page::live_options))
}

#[unsafe(no_mangle)]
extern "C" fn set_up(has_states: bool) {
    std::panic::set_hook(Box::new(|panic| page::tell(News::Error, &format!("bonk8 has a bug: {panic}"), &[])));
    let stored = Storage::shared().get(SETTINGS).and_then(|text| String::from_utf8(text).ok());
    let settings = stored.and_then(|text| Settings::default().with(SETTINGS, &text).ok()).unwrap_or_default();
    let player = Player::new(Setup { can_quit: false, has_states, ..Setup::default() }, settings.clone());
    PAGE.set(Some(Page { player, files: Files::new(), settings }));
}

/// Takes a game's files.
#[unsafe(no_mangle)]
extern "C" fn play() {
    with_page(|page| {
        page.files = take_files();
        page.player.play(Box::new(game_in(&page.files)));
    });
}

/// Takes the carts that the shelf is to offer.
#[unsafe(no_mangle)]
extern "C" fn shelve() {
    let shelved = with_page(|page| page.player.shelve(Box::new(shelf::BuiltIn::new(take_files()))));
    shelved.unwrap_or_else(|cause| page::tell(News::Error, &cause, &[]));
}

/// Takes what the person chose or dropped: a game, or a state or a replay of the one that is playing.
#[unsafe(no_mangle)]
extern "C" fn open_chosen() {
    let files = take_files();
    let opened = with_page(|page| match &files[..] {
        [(_, state)] if state.starts_with(b"bonk8 state") => {
            page.player.load_state(state).map_err(|error| error.to_string())
        }
        [(name, replay)] if name.to_lowercase().ends_with(".txt") && !page.files.is_empty() => {
            let script = Replay::parse(name, replay).map_err(|error| error.to_string())?;
            page.player.play(Box::new(game_in(&page.files).replaying(Some(script))));
            Ok(())
        }
        // What is no game leaves the one that is playing alone, and goes to it if it reads such things.
        _ => match (carts_in(&files).and_then(|carts| carts.first()), &files[..]) {
            (Ok(_), _) => {
                page.player.play(Box::new(game_in(&files)));
                page.files.clone_from(&files);
                Ok(())
            }
            (Err(_), [(name, bytes)]) if page.player.hides_cursor() && !is_game(name) => {
                page.player.send(Signal::Drop(bytes.clone()));
                Ok(())
            }
            (Err(error), _) => Err(error.to_string()),
        },
    });
    opened.unwrap_or_else(|cause| page::tell(News::Error, &cause, &[]));
}

/// The room for the picture, in the screen's pixels.
#[unsafe(no_mangle)]
extern "C" fn resize(width: usize, height: usize) {
    with_page(|page| page.player.resize((width, height)));
}

/// The address of the cart's GPIO pins until the next call, or null.
#[unsafe(no_mangle)]
extern "C" fn pins() -> *mut u8 {
    with_page(|page| page.player.ram_mut().map_or(std::ptr::null_mut(), |ram| ram[GPIO].as_mut_ptr()))
}

/// Runs a sixtieth of a second. Gives 1 if the cart draws its own pointer, plus 2 if it wants it locked.
#[unsafe(no_mangle)]
extern "C" fn tick(is_shown: bool) -> u32 {
    with_page(|page| {
        let frame = page.player.tick();
        if is_shown {
            let mut colours = [[0; 4]; 256];
            colours.iter_mut().zip(PALETTE).for_each(|(colour, [r, g, b])| *colour = [r, g, b, u8::MAX]);
            page::show(
                &frame.picture.iter().map(|&index| colours[usize::from(index)]).collect::<Vec<_>>(),
                frame.size.0,
            );
        }
        page::sound(frame.samples, frame.gain);
        frame.errands.into_iter().for_each(run_errand);
        if *page.player.settings() != page.settings {
            page.settings = page.player.settings().clone();
            // The page has said so already if it cannot store anything.
            let _ = Storage::shared().put(SETTINGS, page.settings.to_text().as_bytes());
        }
        u32::from(page.player.hides_cursor()) | u32::from(page.player.locks_pointer()) << 1
    })
}

fn run_errand(errand: Errand) {
    match errand {
        Errand::Print(line) => page::tell(News::Printed, &line, &[]),
        Errand::Notice(text) => page::tell(News::Notice, &text, &[]),
        Errand::Loss(text) => page::tell(News::Error, &text, &[]),
        Errand::Report(error) => page::tell(News::Error, &error.to_string(), &[]),
        Errand::Copy(text) => page::tell(News::Copied, &text, &[]),
        Errand::Keep(file) => page::tell(News::File, &(file.name.replace("%d", "0") + file.extension), &file.bytes),
        Errand::ToggleFullscreen => page::tell(News::Fullscreen, "", &[]),
        _ => {}
    }
}
