//! The pause menu.

use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::OptionsMenu;
use super::greetings::Greeting;
use super::saves::{Cursor, Leaving, SavesMenu};
use super::slots::{Pick, SlotsMenu};
use crate::console::Console;
use crate::machine::video::Picture;
use crate::player::context::Context;
use crate::player::gameplay::Exit;
use crate::player::input::Reading;
use crate::player::screens::canvas::Canvas;
use crate::player::screens::menu::{Menu, Row};
use crate::player::screens::presses::{CONFIRM, LEFT, RIGHT};
use crate::player::screens::view::MenuView;
use crate::saves::{GameSaves, Slot, Undo};
use crate::session::{Action, Session};

#[derive(Clone, Copy)]
enum Choice {
    /// One of the cart's own, from `menuitem`.
    Item(usize),
    Slots {
        saves: bool,
    },
    Volume,
    Options,
    Reset,
    /// The way back to the cart that loaded this one.
    Breadcrumb,
    Decide(Verdict),
}

/// What the menu needs done.
#[derive(Clone, Copy)]
pub enum Verdict {
    Continue,
    Save(Slot),
    Load(Slot),
    /// Go on from where the game was left.
    ContinueGame,
    Undo,
    /// The only one after which the menu stays open.
    ShowSaves,
    /// Whether this is the game that it is like, if the person will say.
    Answer(Option<bool>),
    /// Start the game again, as its saves have changed.
    Restart,
    Leave(Exit),
}

pub struct PauseMenu {
    menu: Menu,
    saves: Option<Arc<GameSaves>>,
    /// The row for what can be undone, if anything can.
    undo: Option<&'static str>,
    page: Option<Page>,
}

enum Page {
    Options(OptionsMenu),
    Slots(SlotsMenu),
    Saves(SavesMenu),
    Greeting(Greeting),
}

/// The open page, as far as a bare player has pages, for a front end that loads a state on every frame.
#[derive(Clone, Copy, Default, BorshSerialize, BorshDeserialize)]
pub enum PagePosture {
    #[default]
    None,
    Question,
    Saves(Cursor),
}

impl PauseMenu {
    pub fn new(saves: Option<Arc<GameSaves>>, undo: Option<&Undo>) -> Self {
        let undo = undo.map(|undo| if undo.is_of_load() { "undo the load" } else { "undo the save" });
        Self { menu: Menu::default(), saves, undo, page: None }
    }

    /// Offers to go on from where the game was left, if it was.
    pub fn welcoming(saves: &Arc<GameSaves>) -> Option<Self> {
        let page = Page::Greeting(Greeting::Welcome(saves.view(Slot::Left)?));
        Some(Self { page: Some(page), ..Self::new(Some(saves.clone()), None) })
    }

    /// Asks whether this is a game that has saved before, if that is in doubt.
    pub fn asking(saves: &Arc<GameSaves>) -> Option<Self> {
        let page = Page::Greeting(Greeting::Question(saves.question()?));
        Some(Self { page: Some(page), ..Self::new(Some(saves.clone()), None) })
    }

    pub fn show_saves(&mut self, session: &Session) {
        let utc_offset = session.console().options().utc_offset;
        self.page = self.saves.as_ref().map(|saves| Page::Saves(SavesMenu::open(saves, utc_offset)));
    }

    pub fn posture(&self) -> (Menu, PagePosture) {
        let page = match &self.page {
            Some(Page::Greeting(Greeting::Question(_))) => PagePosture::Question,
            Some(Page::Saves(page)) => PagePosture::Saves(page.cursor),
            _ => PagePosture::None,
        };
        (self.menu, page)
    }

    /// Reads the store only for a page that is not open already.
    pub fn take_posture(&mut self, menu: Menu, page: PagePosture, session: &Session) {
        self.menu = menu;
        match (page, &self.page) {
            (PagePosture::Question, Some(Page::Greeting(_))) | (PagePosture::Saves(_), Some(Page::Saves(_))) => {}
            (PagePosture::Question, _) => self.page = self.saves.as_ref().and_then(Self::asking).and_then(|it| it.page),
            (PagePosture::Saves(_), _) => self.show_saves(session),
            (PagePosture::None, _) => self.page = None,
        }
        if let (PagePosture::Saves(cursor), Some(Page::Saves(page))) = (page, &mut self.page) {
            page.cursor = cursor;
        }
    }

    pub fn work(&mut self, reading: &Reading, session: &mut Session, context: &mut Context) -> Option<Verdict> {
        match &mut self.page {
            Some(Page::Options(options)) => {
                if !options.work(reading, context) {
                    return None;
                }
            }
            Some(Page::Slots(slots)) => {
                if let Pick::Slot(index) = slots.work(reading)? {
                    context.slot = index;
                    return Some(if slots.saves { Verdict::Save } else { Verdict::Load }(Slot::Numbered(index)));
                }
            }
            Some(Page::Saves(page)) => {
                if let Leaving::With(verdict) = page.work(reading, self.saves.as_ref()?, context)? {
                    return Some(verdict);
                }
            }
            Some(Page::Greeting(greeting)) if reading.goes_back() => return Some(greeting.on_escape()),
            Some(Page::Greeting(greeting)) => {
                return self.menu.work(&greeting.rows(), reading).map(|(verdict, _)| verdict);
            }
            None if reading.goes_back() => return Some(Verdict::Continue),
            None => {
                let rows = self.rows(session.console(), context);
                let (choice, pressed) = self.menu.work(&rows, reading)?;
                return self.choose(choice, pressed, session, context);
            }
        }
        self.page = None;
        None
    }

    fn choose(&mut self, choice: Choice, pressed: u8, session: &mut Session, context: &mut Context) -> Option<Verdict> {
        let confirms = pressed & CONFIRM != 0;
        let action = match choice {
            Choice::Decide(verdict) => return Some(verdict),
            Choice::Item(item) => {
                let ignored = session.console().menu()[item].as_ref().map_or(0, |item| item.ignored_buttons);
                // Carts expect any confirming button as all three of them. No probe can reach the real menu.
                let buttons = if confirms { CONFIRM } else { pressed & (LEFT | RIGHT) };
                (pressed & !ignored != 0).then_some(Action::Menu { item, buttons })?
            }
            Choice::Reset => Action::Reset,
            Choice::Breadcrumb => Action::GoBack,
            Choice::Slots { saves } => {
                self.page = Some(Page::Slots(SlotsMenu::open(saves, context.slot, self.saves.as_ref()?)));
                return None;
            }
            Choice::Volume => {
                super::options::work_volume(&mut context.settings.volume, pressed);
                return None;
            }
            Choice::Options => {
                self.page = Some(Page::Options(OptionsMenu::default()));
                return None;
            }
        };
        let stays_open = session.act(action).unwrap_or(false) || !confirms;
        (!stays_open).then_some(Verdict::Continue)
    }

    pub fn view(&self, console: &Console, context: &Context) -> MenuView {
        match &self.page {
            Some(Page::Options(options)) => options.view(context),
            Some(Page::Slots(slots)) => slots.view(),
            Some(Page::Saves(page)) => page.view(context),
            Some(Page::Greeting(greeting)) => greeting.view(&self.menu),
            None => self.menu.view("paused", &self.rows(console, context)),
        }
    }

    pub fn draw(&self, picture: &mut Picture, console: &Console, context: &Context) {
        Canvas::screen(picture).dim();
        match &self.page {
            Some(Page::Options(options)) => options.draw(picture, context),
            Some(Page::Slots(slots)) => slots.draw(picture),
            Some(Page::Saves(page)) => page.draw(picture, context),
            Some(Page::Greeting(greeting)) => {
                greeting.draw(picture);
                self.menu.draw(picture, &greeting.rows());
            }
            None => self.menu.draw(picture, &self.rows(console, context)),
        }
    }

    fn rows(&self, console: &Console, context: &Context) -> Vec<Row<Choice>> {
        let deciding = |verdict, label| Row::new(Choice::Decide(verdict), label);
        let mut rows = vec![deciding(Verdict::Continue, "continue")];
        for (index, item) in console.menu().iter().enumerate() {
            rows.extend(item.as_ref().map(|item| Row::lettered(Choice::Item(index), &item.label).sideways()));
        }
        if context.setup.has_states && self.saves.is_some() {
            rows.push(Row::new(Choice::Slots { saves: true }, "save state"));
            rows.push(Row::new(Choice::Slots { saves: false }, "load state"));
            rows.extend(self.undo.map(|label| deciding(Verdict::Undo, label)));
        }
        rows.extend(self.saves.is_some().then(|| deciding(Verdict::ShowSaves, "saves and copies")));
        rows.push(Row::new(Choice::Volume, "volume").with_meter(context.settings.volume.heard()));
        rows.extend(context.setup.has_options.then(|| Row::new(Choice::Options, "options")));
        rows.push(Row::new(Choice::Reset, "reset cart"));
        let breadcrumb = console.breadcrumb().filter(|label| !label.is_empty());
        rows.extend(breadcrumb.map(|label| Row::lettered(Choice::Breadcrumb, label)));
        rows.extend(context.way_to_shelf.map(|label| deciding(Verdict::Leave(Exit::Shelf), label)));
        rows.extend(context.setup.can_quit.then(|| deciding(Verdict::Leave(Exit::Quit), "quit")));
        rows
    }
}
