//! bonk8's player as WebAssembly. `assets/web/machine.js` is the other side of each function here.
//!
//! Bytes go in through [`argument`], and each function takes those that it needs in the order that they were given.
#![cfg(target_family = "wasm")]

mod allocator;
mod page;
mod signals;
mod store;
#[cfg(feature = "test-runner")]
mod test_runner;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use bonk8::library::{GameCarts, MemoryTree, names};
use bonk8::player::{BuiltInGames, FixedGame, Player, Request, Settings, Setup, Signal, Source};
use bonk8::saves::{Place, Saves};
use bonk8::{CartError, Diagnostic, PALETTE, Replay};
use page::News;
use store::BrowserStore;

const GPIO: u16 = 0x5f80;
const SETTINGS: &str = "settings.toml";
/// The ticks between two tries at a save that has failed.
const RETRY_INTERVAL: u32 = 60;

type Files = Vec<(String, Vec<u8>)>;

struct Page {
    player: Player,
    saves: Saves,
    /// The latest game to be chosen, for a replay to start again.
    files: Files,
    /// As they are in storage.
    settings: Settings,
    ticks: u32,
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

/// What the page has passed in answer to a question, whatever arguments are still waiting.
fn take_answer() -> Vec<u8> {
    ARGUMENTS.with_borrow_mut(VecDeque::pop_back).unwrap_or_default()
}

/// The first file starts the game.
fn carts_in(files: &Files) -> Result<Arc<GameCarts>, CartError> {
    let first = files.first().map_or("", |(name, _)| name);
    GameCarts::open(Box::new(MemoryTree::from_iter(files.clone())), first).map(Arc::new)
}

fn game_in(files: &Files, saves: &Saves) -> Box<FixedGame> {
    Box::new(FixedGame::new(carts_in(files), saves.clone(), Box::new(page::live_options)))
}

fn report_panics() {
    std::panic::set_hook(Box::new(|panic| page::tell(News::Error, &format!("bonk8 has a bug: {panic}"), &[])));
}

#[unsafe(no_mangle)]
extern "C" fn set_up(has_states: bool, has_prompt: bool) {
    report_panics();
    let saves = Saves::new(Arc::new(BrowserStore));
    let stored = saves.store().get(SETTINGS).ok().flatten().and_then(|text| String::from_utf8(text).ok());
    let settings = stored.and_then(|text| Settings::default().with(SETTINGS, &text).ok()).unwrap_or_default();
    let setup = Setup { can_quit: false, has_states, has_prompt, ..Setup::default() };
    let player = Player::new(setup, settings.clone(), saves.clone());
    PAGE.set(Some(Page { player, saves, files: Files::new(), settings, ticks: 0 }));
}

/// Takes the page's own path, and the files of the game that it was exported with.
#[unsafe(no_mangle)]
extern "C" fn play() {
    let (path, files) = (take_text(), take_files());
    with_page(|page| {
        let mut game = game_in(&files, &page.saves);
        game.place = Some(Place { path, folder: None });
        game.is_private = true;
        page.player.play(game);
    });
}

/// Takes the carts that the shelf is to offer.
#[unsafe(no_mangle)]
extern "C" fn shelve() {
    with_page(|page| {
        let saves = page.saves.clone();
        let source_of = move |cart| game_in(&vec![cart], &saves) as Box<dyn Source>;
        if let Err(cause) = page.player.shelve(Box::new(BuiltInGames::new(take_files(), Box::new(source_of)))) {
            page::tell(News::Error, &cause.to_string(), &[]);
        }
    });
}

/// Takes what the person chose or dropped: a game, or a state or a replay of the one that is playing.
#[unsafe(no_mangle)]
extern "C" fn open_chosen() {
    if let Err(error) = with_page(|page| page.open(take_files())) {
        page::tell(News::Error, &error.to_string(), &[]);
    }
}

impl Page {
    fn open(&mut self, files: Files) -> Result<(), Box<Diagnostic>> {
        match &files[..] {
            [(_, state)] if state.starts_with(b"bonk8 state") => return self.player.load_state(state),
            [(name, replay)] if name.to_lowercase().ends_with(".txt") && !self.files.is_empty() => {
                let mut game = game_in(&self.files, &self.saves);
                game.replay = Some(Replay::parse(name, replay)?);
                self.player.play(game);
            }
            // What is no game leaves the one that is playing alone, and goes to it if it reads such things.
            _ => match (carts_in(&files).and_then(|carts| carts.first()), &files[..]) {
                (Ok(_), _) => {
                    self.player.play(game_in(&files, &self.saves));
                    self.files = files;
                }
                (Err(_), [(name, bytes)]) if self.player.hides_cursor() && !names::is_game(name) => {
                    self.player.send(Signal::Drop(bytes.clone()));
                }
                (Err(error), _) => return Err(error.into()),
            },
        }
        Ok(())
    }
}

/// The room for the picture, in the screen's pixels.
#[unsafe(no_mangle)]
extern "C" fn resize(width: usize, height: usize) {
    with_page(|page| page.player.resize((width, height)));
}

/// Takes what the cart's GPIO pins are to hold.
#[unsafe(no_mangle)]
extern "C" fn set_pins() {
    with_page(|page| page.player.write_ram(GPIO, &take_bytes()));
}

/// The address of the cart's GPIO pins until the next call, or null.
#[unsafe(no_mangle)]
extern "C" fn pins() -> *const u8 {
    with_page(|page| page.player.console().map_or(std::ptr::null(), |console| &console.ram()[usize::from(GPIO)]))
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
        frame.requests.into_iter().for_each(obey);
        // A tab may be closed at any moment, so a save is written at once.
        page.ticks = (page.ticks + 1) % RETRY_INTERVAL;
        if page.ticks == 0 || page.saves.failures().is_empty() {
            page.saves.flush();
        }
        if *page.player.settings() != page.settings {
            page.settings = page.player.settings().clone();
            // The page has said so already if it cannot store anything.
            let _ = page.saves.store().put(SETTINGS, page.settings.to_text().as_bytes());
        }
        u32::from(page.player.hides_cursor()) | u32::from(page.player.locks_pointer()) << 1
    })
}

fn obey(request: Request) {
    match request {
        Request::Print(line) => page::tell(News::Printed, &line, &[]),
        Request::Notice(text) => page::tell(News::Notice, &text, &[]),
        Request::Loss(text) => page::tell(News::Error, &text, &[]),
        Request::Report(error) => page::tell(News::Error, &error.to_string(), &[]),
        Request::Copy(text) => page::tell(News::Copied, &text, &[]),
        Request::Keep(file) => page::tell(News::File, &(file.name.replace("%d", "0") + file.extension), &file.bytes),
        Request::ToggleFullscreen => page::tell(News::Fullscreen, "", &[]),
        _ => {}
    }
}
