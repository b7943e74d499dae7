//! What opens in front of the shelf: its menu, the options, and letters for a pad to search with.

use super::{Shelf, presses_of};
use crate::machine::video::Picture;
use crate::player::context::Context;
use crate::player::input::{Key, Reading};
use crate::player::menus::OptionsMenu;
use crate::player::screens::canvas::Canvas;
use crate::player::screens::colours::{BLACK, LILAC, WHITE, YELLOW};
use crate::player::screens::lettering::lettered;
use crate::player::screens::menu::{Menu, Row};
use crate::player::screens::presses::{DOWN, LEFT, O, PAUSE, RIGHT, UP, X};
use crate::player::{Request, Source};
use crate::spec::area::{Area, Point};

const LETTERS: &[u8; 40] = b"abcdefghijklmnopqrstuvwxyz0123456789 -_.";
const LETTERS_IN_A_ROW: usize = 10;

pub enum Popup {
    Menu(Menu),
    Options(OptionsMenu),
    /// With the chosen one of [`LETTERS`].
    Letters(usize),
}

#[derive(Clone, Copy)]
enum Choice {
    Play,
    Favourite,
    Search,
    View,
    Up,
    Options,
    Back,
    Quit,
}

impl Shelf {
    pub(super) fn open_menu(&mut self) {
        self.popup = Some(Popup::Menu(Menu::default()));
    }

    pub(super) fn work_popup(&mut self, reading: &Reading, context: &mut Context) -> Option<Box<dyn Source>> {
        let (scale, Point { x: left, y: top }) = self.layout.menu();
        let pointed = reading.pointed.map(|(x, y)| ((x - left).div_euclid(scale), (y - top).div_euclid(scale)));
        match self.popup.take()? {
            Popup::Options(mut options) => {
                let has_left = options.work(&Reading { pointed, ..reading.clone() }, context);
                self.popup = (!has_left).then_some(Popup::Options(options));
            }
            _ if reading.goes_back() => {}
            Popup::Letters(chosen) => self.spell(chosen, reading),
            Popup::Menu(_) if reading.pad_pressed & (X | PAUSE) != 0 => {}
            Popup::Menu(mut menu) => {
                let reading = Reading { pointed, pressed: reading.pressed | presses_of(reading), ..reading.clone() };
                match menu.work(&self.rows(context), &reading) {
                    Some((choice, _)) => return self.choose(choice, menu, context),
                    None if reading.clicked != 0 => {}
                    None => self.popup = Some(Popup::Menu(menu)),
                }
            }
        }
        None
    }

    fn choose(&mut self, choice: Choice, menu: Menu, context: &mut Context) -> Option<Box<dyn Source>> {
        match choice {
            Choice::Play => return self.take_chosen(context),
            Choice::Favourite => self.toggle_favourite(context),
            Choice::Search => self.popup = Some(Popup::Letters(0)),
            Choice::View => {
                self.next_view();
                self.popup = Some(Popup::Menu(menu));
            }
            Choice::Up => drop(self.go_up(context)),
            Choice::Options => self.popup = Some(Popup::Options(OptionsMenu::default())),
            Choice::Back => {}
            Choice::Quit => context.requests.push(Request::Quit),
        }
        None
    }

    fn rows(&self, context: &Context) -> Vec<Row<Choice>> {
        // The rows that come and go with the choice are last, so that a change of view leaves its own row in place.
        let mut rows = vec![Row::new(Choice::Back, "back"), Row::new(Choice::Search, "search")];
        rows.push(Row::new(Choice::View, "show").showing(self.catalogue.view.name()));
        if let Some(path) = self.chosen_cart() {
            let is_favourite = self.catalogue.favourites.contains(path);
            rows.push(Row::new(
                Choice::Favourite,
                if is_favourite { "drop from favourites" } else { "add to favourites" },
            ));
            rows.push(Row::new(Choice::Play, "play"));
        }
        rows.extend(self.catalogue.above().map(|_| Row::new(Choice::Up, "up a folder")));
        rows.extend(context.setup.has_options.then(|| Row::new(Choice::Options, "options")));
        rows.extend(context.setup.can_quit.then(|| Row::new(Choice::Quit, "quit")));
        rows
    }

    fn spell(&mut self, chosen: usize, reading: &Reading) {
        let (pressed, row) = (reading.pad_pressed, LETTERS_IN_A_ROW);
        let steps = [(LEFT, LETTERS.len() - 1), (RIGHT, 1), (UP, LETTERS.len() - row), (DOWN, row)];
        let step: usize = steps.into_iter().filter(|(button, _)| pressed & button != 0).map(|(_, step)| step).sum();
        let chosen = (chosen + step) % LETTERS.len();
        if pressed & O != 0 {
            self.search_for(&char::from(LETTERS[chosen]).to_string());
        }
        let erases_nothing = pressed & X != 0 && !self.is_searching();
        if pressed & X != 0 {
            self.erase(Key::Backspace);
        }
        // Someone with a keyboard needs none of this.
        self.search_for(&reading.activity.text);
        let is_done = erases_nothing || pressed & PAUSE != 0 || !self.has_pad_in_hand;
        self.popup = (!is_done).then_some(Popup::Letters(chosen));
    }

    /// Tells whether the shelf behind is to be dimmed.
    pub(super) fn draw_popup(&self, popup: &Popup, picture: &mut Picture, context: &Context) -> bool {
        match popup {
            Popup::Menu(menu) => menu.draw(picture, &self.rows(context)),
            Popup::Options(options) => options.draw(picture, context),
            &Popup::Letters(chosen) => draw_letters(picture, chosen),
        }
        !matches!(popup, Popup::Letters(_))
    }
}

fn draw_letters(picture: &mut Picture, chosen: usize) {
    let mut canvas = Canvas::screen(picture);
    let Area { left, top, .. } = canvas.panel(106, 50);
    for (index, &letter) in LETTERS.iter().enumerate() {
        let (column, row) = ((index % LETTERS_IN_A_ROW) as i32, (index / LETTERS_IN_A_ROW) as i32);
        let (x, y) = (left + 6 + 10 * column, top + 4 + 9 * row);
        if index == chosen {
            canvas.fill(Area::sized(Point::new(x - 2, y - 1), 7, 7), YELLOW);
        }
        canvas.text(Point::new(x, y), &[letter], if index == chosen { BLACK } else { WHITE });
    }
    canvas.text(Point::new(left + 4, top + 42), &lettered("🅾️add ❎erase start:done"), LILAC);
}
