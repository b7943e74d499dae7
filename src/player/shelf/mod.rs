//! The shelf: a grid of the carts in a folder. Only those on screen are read here, so a large folder opens at once.

mod built_in;
mod catalogue;
mod drawing;
mod folders;
mod layout;
mod marks;
mod popup;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::io;

use super::Source;
use super::context::Context;
use super::input::{Key, MouseButton, PadButton, Reading};
use super::screens::presses::{self, DOWN, LEFT, O, PAUSE, RIGHT, UP, X};
use crate::cart::Label;
use crate::saves::Saves;
use crate::spec::area::Point;
pub use built_in::BuiltInGames;
use catalogue::{Catalogue, Entry, Kind, View};
pub use folders::{Folders, Title};
use layout::Layout;
use marks::{Mark, Marks};
use popup::Popup;

/// Carts that are read in one tick, so that scrolling never waits for a whole page.
const READS_PER_TICK: usize = 3;
const MOST_COVERS: usize = 256;
/// The ticks that the person must have been still for, before titles that have come in change the order.
const STILLNESS: u32 = 45;

/// What reading a cart showed. Text is P8SCII.
struct Cover {
    label: Option<Label>,
    title: Vec<u8>,
    byline: Vec<u8>,
}

pub struct Shelf {
    folders: Box<dyn Folders>,
    marks: Marks,
    catalogue: Catalogue,
    entries: Vec<Entry>,
    chosen: usize,
    top_row: usize,
    layout: Layout,
    /// By path. A cart that cannot be read has none.
    covers: HashMap<String, Option<Cover>>,
    popup: Option<Popup>,
    is_reading_titles: bool,
    /// Titles have come in since the entries were sorted.
    is_stale: bool,
    still_for: u32,
    /// The hints are for whatever was last touched.
    has_pad_in_hand: bool,
}

/// The player has its shelf behind this, so that a front end which opens none is built without the code for one.
pub trait Browsing {
    /// One tick, in a window of `room`. Gives the game that the person has chosen, if any.
    fn update(&mut self, reading: &Reading, room: (usize, usize), context: &mut Context) -> Option<Box<dyn Source>>;

    /// Gives the size of the picture.
    fn draw(&self, picture: &mut Vec<u8>, context: &Context) -> (usize, usize);
}

impl Browsing for Shelf {
    fn update(&mut self, reading: &Reading, room: (usize, usize), context: &mut Context) -> Option<Box<dyn Source>> {
        self.tick(reading, room, context)
    }

    fn draw(&self, picture: &mut Vec<u8>, context: &Context) -> (usize, usize) {
        self.paint(picture, context)
    }
}

impl Shelf {
    pub fn open(mut folders: Box<dyn Folders>, saves: Saves) -> io::Result<Self> {
        let (mut catalogue, marks) = (Catalogue::default(), Marks { saves, home: folders.home() });
        catalogue.enter("", &mut *folders, &marks)?;
        let mut shelf = Self {
            folders,
            marks,
            catalogue,
            entries: Vec::new(),
            chosen: 0,
            top_row: 0,
            layout: Layout::new((0, 0)),
            covers: HashMap::new(),
            popup: None,
            is_reading_titles: true,
            is_stale: false,
            still_for: 0,
            has_pad_in_hand: false,
        };
        shelf.take_titles();
        shelf.arrange(None);
        if shelf.entries.is_empty() { Err(io::Error::other("the folder has no carts")) } else { Ok(shelf) }
    }

    fn tick(&mut self, reading: &Reading, room: (usize, usize), context: &mut Context) -> Option<Box<dyn Source>> {
        self.layout = Layout::new(room);
        let has_typed = !reading.activity.presses.is_empty() || reading.clicked != 0;
        let has_used_pad = reading.pad_pressed != 0 || !reading.pad_buttons.is_empty();
        self.has_pad_in_hand = has_used_pad || (self.has_pad_in_hand && !has_typed);
        let is_still = !has_typed && !has_used_pad && reading.pointed.is_none() && reading.activity.pointer.wheel == 0;
        self.still_for = if is_still { self.still_for + 1 } else { 0 };

        let game = if self.popup.is_some() { self.work_popup(reading, context) } else { self.browse(reading, context) };
        self.take_titles();
        if self.is_stale && self.popup.is_none() && (self.still_for > STILLNESS || !self.is_reading_titles) {
            self.still_for = 0;
            self.rearrange();
        }
        self.scroll_to_chosen();
        self.read_covers();
        game
    }

    fn browse(&mut self, reading: &Reading, context: &mut Context) -> Option<Box<dyn Source>> {
        let (pressed, page) = (presses_of(reading), self.layout.page() as isize);
        let columns = self.layout.columns as isize;
        for (button, step) in [(LEFT, -1), (RIGHT, 1), (UP, -columns), (DOWN, columns)] {
            self.step(if pressed & button == 0 { 0 } else { step });
        }
        for button in &reading.pad_buttons {
            match button {
                PadButton::LeftShoulder => self.scroll(-page),
                PadButton::RightShoulder => self.scroll(page),
                PadButton::LeftTrigger => self.leap(-1),
                PadButton::RightTrigger => self.leap(1),
                PadButton::Select => self.next_view(),
                _ => {}
            }
        }
        self.scroll(-columns * reading.activity.pointer.wheel as isize);
        self.search_for(&reading.activity.typed());
        for press in &reading.activity.presses {
            match press.key {
                // Without Ctrl, these keys move among the carts.
                Key::Left | Key::Right | Key::Home | Key::End if press.ctrl => self.catalogue.search.press(press.key),
                Key::PageUp => self.scroll(-page),
                Key::PageDown => self.scroll(page),
                Key::Home => self.chosen = 0,
                Key::End => self.chosen = self.entries.len().saturating_sub(1),
                Key::Tab if !press.alt => self.next_view(),
                Key::F if press.ctrl => self.toggle_favourite(context),
                Key::Backspace | Key::Delete if self.is_searching() => self.erase(press.key),
                Key::Backspace if !press.repeat => drop(self.go_up(context)),
                _ => {}
            }
        }
        let pressed = pressed | self.follow_mouse(reading);
        let backs = pressed & X != 0 || reading.goes_back();
        if pressed & PAUSE != 0 || (backs && !self.clear_search() && (reading.goes_back() || !self.go_up(context))) {
            self.open_menu();
        }
        if pressed & O != 0 { self.open_chosen(context) } else { None }
    }

    /// Gives a click on a cart as the button that it stands for.
    fn follow_mouse(&mut self, reading: &Reading) -> u8 {
        let Some(point) = reading.pointed.map(|(x, y)| Point::new(x, y)) else { return 0 };
        let clicks = |button: MouseButton| reading.clicked & button as u8 != 0;
        if let Some(view) = View::ALL.into_iter().find(|&view| self.layout.tab(view).contains(point)) {
            if clicks(MouseButton::Left) {
                self.show(view);
            }
            return 0;
        }
        let under = self.visible().zip(0..).find(|&(_, place)| self.layout.cell(place).contains(point));
        self.chosen = under.map_or(self.chosen, |(index, _)| index);
        match under {
            Some(_) if clicks(MouseButton::Left) => O,
            _ if clicks(MouseButton::Right) => PAUSE,
            _ => 0,
        }
    }

    fn visible(&self) -> std::ops::Range<usize> {
        let first = self.top_row * self.layout.columns;
        first..self.entries.len().min(first + self.layout.page())
    }

    /// A step off the top stays where it is, and one off the bottom goes to the last cart.
    fn step(&mut self, by: isize) {
        self.chosen =
            self.chosen.checked_add_signed(by).unwrap_or(self.chosen).min(self.entries.len().saturating_sub(1));
    }

    /// Moves the page and the choice together, by whole rows' worth of carts.
    fn scroll(&mut self, by: isize) {
        self.top_row = self.top_row.saturating_add_signed(by / self.layout.columns as isize);
        self.chosen = self.chosen.saturating_add_signed(by).min(self.entries.len().saturating_sub(1));
    }

    /// Far enough to cross any list in twenty presses.
    fn leap(&mut self, direction: isize) {
        self.scroll(direction * (self.entries.len() / 20).max(1).next_multiple_of(self.layout.page()) as isize);
    }

    fn scroll_to_chosen(&mut self) {
        let (row, Layout { columns, rows, .. }) = (self.chosen / self.layout.columns, self.layout);
        let last_top = self.entries.len().div_ceil(columns).saturating_sub(rows);
        self.top_row = self.top_row.clamp((row + 1).saturating_sub(rows), row).min(last_top);
    }

    /// Lists the entries anew, with the one at `path` chosen, or else the first.
    fn arrange(&mut self, path: Option<&str>) {
        self.entries = self.catalogue.entries();
        self.chosen = self.entries.iter().position(|entry| Some(&*entry.path) == path).unwrap_or(0);
        self.is_stale = false;
    }

    /// Lists the entries anew, keeping the choice unless it has not left the start.
    fn rearrange(&mut self) {
        let path = self.entries.get(self.chosen).filter(|_| self.chosen > 0).map(|entry| entry.path.clone());
        self.arrange(path.as_deref());
    }

    fn is_searching(&self) -> bool {
        !self.catalogue.search.text().is_empty()
    }

    fn search_for(&mut self, more: &str) {
        let more = if self.is_searching() { more } else { more.trim_start() };
        if !more.is_empty() {
            self.catalogue.search.insert(more);
            self.arrange(None);
        }
    }

    fn erase(&mut self, key: Key) {
        self.catalogue.search.press(key);
        self.arrange(None);
    }

    /// Tells whether there was one.
    fn clear_search(&mut self) -> bool {
        let had_search = !std::mem::take(&mut self.catalogue.search).text().is_empty();
        if had_search {
            self.rearrange();
        }
        had_search
    }

    fn next_view(&mut self) {
        self.show(View::ALL[presses::cycled(self.catalogue.view as usize, View::ALL.len(), 0)]);
    }

    fn show(&mut self, view: View) {
        self.catalogue.view = view;
        self.arrange(None);
    }

    /// Tells whether there was anywhere to go.
    fn go_up(&mut self, context: &mut Context) -> bool {
        match self.catalogue.above().map(str::to_owned) {
            _ if self.catalogue.view != View::All => self.show(View::All),
            Some(above) => self.enter(&above, context),
            None => return false,
        }
        true
    }

    fn enter(&mut self, folder: &str, context: &mut Context) {
        let came_from = self.catalogue.folder().to_owned();
        match self.catalogue.enter(folder, &mut *self.folders, &self.marks) {
            Ok(()) => self.arrange(Some(&came_from).filter(|it| it.len() > folder.len()).map(String::as_str)),
            Err(cause) => context.say(&cause.to_string()),
        }
    }

    fn chosen_cart(&self) -> Option<&str> {
        self.entries.get(self.chosen).filter(|entry| entry.kind == Kind::Cart).map(|entry| &*entry.path)
    }

    fn open_chosen(&mut self, context: &mut Context) -> Option<Box<dyn Source>> {
        let Entry { kind, path, .. } = self.entries.get(self.chosen)?.clone();
        if kind != Kind::Cart {
            self.enter(&path, context);
            return None;
        }
        self.take_chosen(context)
    }

    fn take_chosen(&mut self, context: &mut Context) -> Option<Box<dyn Source>> {
        let path = self.chosen_cart()?.to_owned();
        self.mark(Mark::Recent, &path, true, context);
        Some(self.folders.open(&path))
    }

    fn toggle_favourite(&mut self, context: &mut Context) {
        if let Some(path) = self.chosen_cart().map(str::to_owned) {
            self.mark(Mark::Favourite, &path, !self.catalogue.favourites.contains(&path), context);
        }
    }

    fn mark(&mut self, mark: Mark, path: &str, is_on: bool, context: &mut Context) {
        if let Err(cause) = self.marks.set(mark, path, is_on) {
            context.complain("the shelf cannot keep its lists", &cause);
        }
        self.catalogue.read_marks(&*self.folders, &self.marks);
        self.arrange(Some(path));
    }

    fn take_titles(&mut self) {
        if self.is_reading_titles {
            let (titles, has_more) = self.folders.take_titles();
            self.is_stale |= !titles.is_empty();
            self.is_reading_titles = has_more;
            titles.into_iter().for_each(|it| self.catalogue.learn(it.path, (it.title, it.byline)));
        }
    }

    fn read_covers(&mut self) {
        let visible = &self.entries[self.visible()];
        if self.covers.len() > MOST_COVERS.max(2 * visible.len()) {
            self.covers.retain(|path, _| visible.iter().any(|entry| entry.path == *path));
        }
        let unread = visible.iter().filter(|entry| entry.kind == Kind::Cart && !self.covers.contains_key(&entry.path));
        for entry in unread.take(READS_PER_TICK).collect::<Vec<_>>() {
            let cover = self.folders.peek(&entry.path).map(|cart| {
                let (title, byline) = cart.title();
                Cover { label: cart.label, title, byline }
            });
            self.covers.insert(entry.path.clone(), cover);
        }
    }
}

/// The pads' buttons, and the keys that do not type: on the shelf, letters are for searching.
fn presses_of(reading: &Reading) -> u8 {
    reading.activity.presses.iter().fold(reading.pad_pressed, |pressed, press| match press.key {
        Key::Left if !press.ctrl => pressed | LEFT,
        Key::Right if !press.ctrl => pressed | RIGHT,
        Key::Up => pressed | UP,
        Key::Down => pressed | DOWN,
        Key::Enter | Key::NumPadEnter if !press.repeat && !press.alt => pressed | O,
        _ => pressed,
    })
}
