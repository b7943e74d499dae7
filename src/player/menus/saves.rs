//! The page that lists a game's saves, slots and kept copies, and restores or deletes one.

use borsh::{BorshDeserialize, BorshSerialize};
use jiff::Timestamp;
use jiff::tz::Offset;

use super::Verdict;
use crate::machine::video::Picture;
use crate::player::context::Context;
use crate::player::input::Reading;
use crate::player::screens::canvas::Canvas;
use crate::player::screens::colours::{GREY, NAVY, WHITE};
use crate::player::screens::lettered;
use crate::player::screens::menu::{Menu, Row};
use crate::player::screens::view::MenuView;
use crate::saves::{GameSaves, Item, Reason, Subject};
use crate::spec::area::SIDE;

/// As many as leave room for a line above and a line below.
const ROWS_ON_A_PAGE: usize = 11;

pub struct SavesMenu {
    items: Vec<Item>,
    utc_offset: i32,
    pub cursor: Cursor,
}

#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub struct Cursor {
    list: Menu<ROWS_ON_A_PAGE>,
    /// What can be done with the chosen item, while that is being asked.
    actions: Option<Menu>,
}

#[derive(Clone, Copy)]
enum Choice {
    Back,
    Load,
    Restore,
    Delete,
}

/// How the person leaves the page.
pub enum Leaving {
    Back,
    With(Verdict),
}

impl SavesMenu {
    pub fn open(saves: &GameSaves, utc_offset: i32) -> Self {
        Self { items: saves.items(), utc_offset, cursor: Cursor::default() }
    }

    pub fn work(&mut self, reading: &Reading, saves: &GameSaves, context: &mut Context) -> Option<Leaving> {
        let (Some(mut actions), Some(item)) = (self.cursor.actions.take(), self.chosen().cloned()) else {
            let rows = self.rows();
            match self.cursor.list.work(&rows, reading) {
                Some((true, _)) => self.cursor.actions = Some(Menu::default()),
                Some((false, _)) => return Some(Leaving::Back),
                None => {}
            }
            return reading.goes_back().then_some(Leaving::Back);
        };
        let Some((choice, _)) = actions.work(&action_rows(&item, context), reading) else {
            self.cursor.actions = Some(actions).filter(|_| !reading.goes_back());
            return None;
        };
        match (choice, &item.subject) {
            (Choice::Load, &Subject::Slot(slot)) => return Some(Leaving::With(Verdict::Load(slot))),
            (Choice::Back | Choice::Load, _) => return None,
            (Choice::Restore, _) => {
                if let Err(cause) = saves.restore(&item) {
                    context.complain("cannot restore that", &cause);
                    return None;
                }
                context.say("restored");
            }
            (Choice::Delete, _) => {
                saves.delete(&item);
                context.say("deleted");
            }
        }
        self.items = saves.items();
        needs_restart(&item, choice).then_some(Leaving::With(Verdict::Restart))
    }

    /// The first row leads back.
    fn chosen(&self) -> Option<&Item> {
        self.items.get(self.cursor.list.row().checked_sub(1)?)
    }

    /// Each tells whether it is an item.
    fn rows(&self) -> Vec<Row<bool>> {
        let mut rows = vec![Row::new(false, "back")];
        for (index, item) in self.items.iter().enumerate() {
            let follows_its_subject = index > 0 && self.items[index - 1].subject == item.subject;
            let label = match item.reason {
                Some(Reason::Damaged) if follows_its_subject => " damaged".to_owned(),
                Some(_) if follows_its_subject => " copy".to_owned(),
                Some(_) => format!("old {}", short_name(&item.subject)),
                None => short_name(&item.subject),
            };
            rows.push(Row::new(true, &label).showing(&self.date(item)));
        }
        rows
    }

    fn date(&self, item: &Item) -> String {
        const MONTHS: &str = "janfebmaraprmayjunjulaugsepoctnovdec";
        let Some(moment) = item.date.and_then(|seconds| Timestamp::from_second(seconds).ok()) else {
            return String::new();
        };
        let date = Offset::from_seconds(self.utc_offset).unwrap_or(Offset::UTC).to_datetime(moment);
        let month = &MONTHS[3 * (date.month() as usize - 1)..][..3];
        format!("{month} {:2} {:02}:{:02}", date.day(), date.hour(), date.minute())
    }

    /// The heading, and a line of detail, for an item or else for the whole list.
    fn captions(&self, item: Option<&Item>) -> (String, &'static str) {
        match item {
            Some(item) => (long_name(&item.subject), item.reason.map_or("in use", explained)),
            None if self.items.is_empty() => ("saves".to_owned(), "this game has saved nothing"),
            None => ("saves".to_owned(), "choose one to restore or delete"),
        }
    }

    pub fn view(&self, context: &Context) -> MenuView {
        let opened = self.cursor.actions.zip(self.chosen());
        let (heading, note) = self.captions(opened.map(|(_, item)| item));
        let view = match opened {
            Some((actions, item)) => actions.view(&heading, &action_rows(item, context)),
            None => self.cursor.list.view(&heading, &self.rows()),
        };
        MenuView { note: note.to_owned(), ..view }
    }

    pub fn draw(&self, picture: &mut Picture, context: &Context) {
        let (heading, detail) = self.captions(self.chosen());
        match (self.cursor.actions, self.chosen()) {
            (Some(actions), Some(item)) => actions.draw(picture, &action_rows(item, context)),
            _ => self.cursor.list.draw(picture, &self.rows()),
        }
        let mut canvas = Canvas::screen(picture);
        canvas.bar(0, &lettered(&heading), WHITE, NAVY);
        canvas.bar(SIDE - 9, detail.as_bytes(), GREY, NAVY);
    }
}

/// A running game has its saves in its memory, and reads them only as it starts.
fn needs_restart(item: &Item, choice: Choice) -> bool {
    let changes_save = matches!((choice, item.reason), (Choice::Restore, _) | (Choice::Delete, None));
    changes_save && !matches!(item.subject, Subject::Slot(_))
}

fn action_rows(item: &Item, context: &Context) -> Vec<Row<Choice>> {
    let row = |choice, label: &str| {
        Row::new(choice, &format!("{label}{}", if needs_restart(item, choice) { " and restart" } else { "" }))
    };
    let mut rows = vec![row(Choice::Back, "back")];
    match (item.reason, &item.subject) {
        (None, Subject::Slot(_)) if context.setup.has_states => rows.push(row(Choice::Load, "load")),
        (None | Some(Reason::Damaged), _) => {}
        (Some(_), _) => rows.push(row(Choice::Restore, "restore")),
    }
    rows.push(row(Choice::Delete, if item.reason.is_some() { "delete for good" } else { "delete" }));
    rows
}

fn short_name(subject: &Subject) -> String {
    match subject {
        Subject::CartData(_) => "save".to_owned(),
        Subject::Stored(_) => "data".to_owned(),
        Subject::Slot(slot) => slot.to_string(),
    }
}

fn long_name(subject: &Subject) -> String {
    match subject {
        Subject::CartData(id) => format!("save: {id}"),
        Subject::Stored(cart) if cart.is_empty() => "data in the cart itself".to_owned(),
        Subject::Stored(cart) => format!("data in: {cart}"),
        Subject::Slot(slot) => format!("state: {slot}"),
    }
}

fn explained(reason: Reason) -> &'static str {
    match reason {
        Reason::WentBack => "from before a load or rewind",
        Reason::OtherWindow => "from another window or tab",
        Reason::NewVersion => "from before a new version",
        Reason::Replaced => "from before it was replaced",
        Reason::Deleted => "from before it was deleted",
        Reason::Damaged => "this could not be read",
        Reason::Earlier => "from an earlier bonk8",
    }
}
