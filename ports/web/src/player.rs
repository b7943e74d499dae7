//! The player, and the game that it plays.

use std::cell::RefCell;
use std::sync::Arc;

use bonk8::library::{GameCarts, MemoryTree, names};
use bonk8::player::{FixedGame, MenuView, Player, Request, RowKind, Settings, Setup, Signal};
use bonk8::saves::{Place, Saves};
use bonk8::{CartError, Diagnostic, Options, PALETTE, Replay};

use crate::page::{self, News};
use crate::store::BrowserStore;
use crate::{Files, take_bytes, take_files, take_text};

const GPIO: u16 = 0x5f80;
/// Release 0.1.0 had one for all the pages of a site. A page starts from that until it has its own.
const SHARED_SETTINGS: &str = "settings.toml";

mod imported {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        pub fn show(pixels: *const [u8; 4]);
        pub fn sound(samples: *const i16, count: usize, gain: f32);
        /// The seconds that local time is ahead.
        pub safe fn offset() -> i32;
        pub safe fn seed() -> i32;
    }
}

pub struct Page {
    pub player: Player,
    saves: Saves,
    /// The game that is playing, for a replay to start again.
    game: Option<(Arc<GameCarts>, Option<Place>)>,
    settings_key: String,
    /// As the store has them.
    settings: Settings,
    /// What the page was last told to show.
    menu: Option<MenuView>,
    message: String,
}

thread_local! {
    static PAGE: RefCell<Option<Page>> = const { RefCell::new(None) };
}

pub fn with_page<T>(action: impl FnOnce(&mut Page) -> T) -> T {
    PAGE.with_borrow_mut(|page| action(page.as_mut().expect("the page calls set_up first")))
}

pub fn send(signal: Signal) {
    with_page(|page| page.player.send(signal));
}

/// The first file starts the game.
pub fn carts_in(files: Files) -> Result<Arc<GameCarts>, CartError> {
    let first = files.first().map(|(name, _)| name.clone()).unwrap_or_default();
    GameCarts::from_loose_files(Box::new(MemoryTree::from_iter(files)), &first).map(Arc::new)
}

pub fn sound(samples: &[i16], gain: f32) {
    // SAFETY: the page only reads these, during the call.
    unsafe { imported::sound(samples.as_ptr(), samples.len(), gain) }
}

fn live_options() -> Options {
    let mut options = Options::default();
    options.date = page::now();
    options.utc_offset = imported::offset();
    options.seed = imported::seed();
    options.repeats_seed = false;
    options
}

/// Takes the page's own path.
#[unsafe(no_mangle)]
extern "C" fn set_up(has_states: bool, has_prompt: bool, plays_any_cart: bool) {
    let setup = Setup {
        can_quit: false,
        has_options: true,
        has_states,
        has_prompt,
        lists_tools: plays_any_cart,
        is_in_browser: true,
        has_own_menus: true,
        has_own_shelf: plays_any_cart,
        ..Setup::default()
    };
    let saves = Saves::new(Arc::new(BrowserStore));
    let mut page = Page {
        player: Player::new(setup, Settings::default(), saves.clone()),
        saves,
        game: None,
        settings_key: format!("pages/{:08x}.toml", crc32fast::hash(&take_bytes())),
        settings: Settings::default(),
        menu: None,
        message: String::new(),
    };
    page.exchange_settings();
    PAGE.set(Some(page));
}

/// Takes the page's own path, and the files of the game that it was exported with.
#[unsafe(no_mangle)]
extern "C" fn play_exported() {
    let place = Some(Place { path: take_text(), folder: None });
    with_page(|page| {
        let mut game = page.source(carts_in(take_files()), place);
        game.is_private = true;
        page.player.play(game);
    });
}

/// Takes the files of a game on the shelf, by their keys.
#[unsafe(no_mangle)]
extern "C" fn play() {
    let files = take_files();
    let place = |(path, _): &(String, _)| Place { path: path.clone(), folder: Some(names::split(path).0.to_owned()) };
    let place = files.first().map(place);
    with_page(|page| {
        let game = page.source(carts_in(files), place);
        page.player.play(game);
    });
}

/// Takes a file's name and its bytes. Tells whether it was meant as a state or a replay of the game that is playing.
#[unsafe(no_mangle)]
extern "C" fn open_state_or_replay() -> bool {
    let (name, bytes) = (take_text(), take_bytes());
    with_page(|page| page.open_state_or_replay(&name, &bytes)).unwrap_or_else(|error| {
        page::tell(News::Error, &error.to_string(), &[]);
        true
    })
}

impl Page {
    fn source(&mut self, carts: Result<Arc<GameCarts>, CartError>, place: Option<Place>) -> Box<FixedGame> {
        self.game = carts.as_ref().ok().map(|carts| (carts.clone(), place.clone()));
        let mut game = FixedGame::new(carts, self.saves.clone(), Box::new(live_options));
        game.place = place;
        Box::new(game)
    }

    fn open_state_or_replay(&mut self, name: &str, bytes: &[u8]) -> Result<bool, Box<Diagnostic>> {
        if bytes.starts_with(b"bonk8 state") {
            return self.player.load_state(bytes).map(|()| true);
        }
        let is_text = name.to_lowercase().ends_with(".txt") && self.player.has_game();
        let Some((carts, place)) = self.game.clone().filter(|_| is_text) else { return Ok(false) };
        let replay = match Replay::parse(name, bytes) {
            Ok(replay) if replay.length() > 0 => replay,
            Err(error) if bytes.starts_with(b"version ") => return Err(error),
            _ => return Ok(false),
        };
        let mut game = self.source(Ok(carts), place);
        game.replay = Some(replay);
        self.player.play(game);
        Ok(true)
    }

    /// Whether the screen is filled is the browser's to say, and is not kept.
    fn chosen_settings(&self) -> Settings {
        Settings { is_fullscreen: false, ..self.player.settings().clone() }
    }

    /// Stores what the person has changed here, or else takes up what they have changed in another tab.
    fn exchange_settings(&mut self) {
        let (store, chosen) = (self.saves.store(), self.chosen_settings());
        if chosen != self.settings {
            // The page says so itself if it cannot store anything.
            let _ = store.put(&self.settings_key, chosen.to_text().as_bytes());
            self.settings = chosen;
        } else if let Some(text) = [&self.settings_key, SHARED_SETTINGS].iter().find_map(|key| store.get(key).ok()?) {
            let stored = Settings::default().with("", &String::from_utf8_lossy(&text)).unwrap_or(chosen);
            self.settings = Settings { is_fullscreen: false, ..stored };
            let is_fullscreen = self.player.settings().is_fullscreen;
            *self.player.settings_mut() = Settings { is_fullscreen, ..self.settings.clone() };
        }
    }

    fn tell_of_menu(&mut self) {
        let (menu, message) = (self.player.menu(), self.player.message().unwrap_or_default());
        if menu != self.menu {
            let (text, pictures) = menu.as_ref().map(described).unwrap_or_default();
            page::tell(News::Menu, &text, pictures.as_flattened());
            self.menu = menu;
        }
        if message != self.message {
            page::tell(News::Message, message, &[]);
            self.message = message.to_owned();
        }
    }
}

/// The table that `assets/web/menu.js` reads, and the rows' pictures one after another.
fn described(menu: &MenuView) -> (String, Vec<[u8; 4]>) {
    let flag = |is_on: bool, word: &str| if is_on { word.to_owned() } else { String::new() };
    let head = [menu.heading.clone(), menu.note.clone(), menu.chosen.to_string(), flag(menu.waits_for_key, "waits")];
    let (mut rows, mut pictures) = (vec![head.to_vec()], Vec::new());
    for row in &menu.rows {
        let kind = match row.kind {
            RowKind::Button => "button",
            RowKind::Adjustable => "adjustable",
            RowKind::Disabled => "disabled",
            RowKind::Fact => "fact",
        };
        rows.push(vec![kind.to_owned(), row.label.clone(), row.value.clone(), flag(row.picture.is_some(), "picture")]);
        pictures.extend(row.picture.iter().flat_map(|picture| coloured(&picture[..])));
    }
    (page::table(&rows), pictures)
}

fn coloured(picture: &[u8]) -> Vec<[u8; 4]> {
    let mut colours = [[0; 4]; 256];
    for (colour, [red, green, blue]) in colours.iter_mut().zip(PALETTE) {
        *colour = [red, green, blue, u8::MAX];
    }
    picture.iter().map(|&index| colours[usize::from(index)]).collect()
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

#[unsafe(no_mangle)]
extern "C" fn set_fullscreen(is_on: bool) {
    with_page(|page| page.player.settings_mut().is_fullscreen = is_on);
}

/// Runs a sixtieth of a second. Gives a bit for each of `STATUS` in `assets/web/game.js`.
#[unsafe(no_mangle)]
extern "C" fn tick(is_shown: bool) -> u32 {
    with_page(|page| {
        let frame = page.player.tick();
        if is_shown {
            // SAFETY: the page only reads the 128x128 pixels, during the call. It has no shelf of another size.
            unsafe { imported::show(coloured(frame.picture).as_ptr()) };
        }
        sound(frame.samples, frame.gain);
        frame.requests.into_iter().for_each(obey);
        page.tell_of_menu();
        let player = &page.player;
        let status = [
            player.has_game(),
            player.hides_cursor(),
            player.locks_pointer(),
            player.settings().has_whole_pixels,
            player.is_fast(),
            page.saves.has_changes() || page.chosen_settings() != page.settings,
        ];
        status.into_iter().rev().fold(0, |bits, is_on| bits << 1 | u32::from(is_on))
    })
}

/// Writes what is waiting into the store. The page calls this with the store up to date, and locked if it can.
#[unsafe(no_mangle)]
extern "C" fn flush() {
    with_page(|page| {
        page.saves.flush();
        page.exchange_settings();
    });
}

#[unsafe(no_mangle)]
extern "C" fn keep_place() {
    with_page(|page| page.player.keep_place());
}

/// Ends the game, and keeps its place.
#[unsafe(no_mangle)]
extern "C" fn leave() {
    with_page(|page| page.player.close()).into_iter().for_each(obey);
}

fn obey(request: Request) {
    match request {
        Request::Print(line) => page::tell(News::Printed, &line, &[]),
        // The menu shows an error, and the page knows best why it cannot store something.
        Request::Notice(text) | Request::Loss(text) => page::tell(News::Notice, &text, &[]),
        Request::Report(error) => page::tell(News::Notice, &error.to_string(), &[]),
        Request::Copy(text) => page::tell(News::Copied, &text, &[]),
        Request::Keep(file) => {
            let news = if file.is_carts_own { News::CartsFile } else { News::File };
            page::tell(news, &(file.name.replace("%d", "0") + file.extension), &file.bytes);
        }
        Request::ToggleFullscreen => page::tell(News::Fullscreen, "", &[]),
        _ => {}
    }
}
