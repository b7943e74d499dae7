//! The pause menu.

use super::OptionsMenu;
use super::slots::{Pick, SlotsMenu};
use crate::console::Console;
use crate::machine::video::Picture;
use crate::player::Source;
use crate::player::input::Reading;
use crate::player::playthrough::Playthrough;
use crate::player::replay::Action;
use crate::player::run::Exit;
use crate::player::screens::canvas::Canvas;
use crate::player::screens::menu::{Menu, Row};
use crate::player::screens::presses::{CONFIRM, LEFT, RIGHT};
use crate::player::slots::Slot;
use crate::player::stage::Stage;

#[derive(Clone, Copy)]
enum Choice {
    Continue,
    /// One of the cart's own, from `menuitem`.
    Item(usize),
    Slots {
        saves: bool,
    },
    UndoLoad,
    Volume,
    Options,
    Reset,
    /// The way back to the cart that loaded this one.
    Breadcrumb,
    Leave(Exit),
}

/// What the menu needs done, after which it closes.
#[derive(Clone, Copy)]
pub enum Verdict {
    Continue,
    Save(Slot),
    Load(Slot),
    UndoLoad,
    Leave(Exit),
}

#[derive(Default)]
pub struct PauseMenu {
    pub menu: Menu,
    /// Whether there is a load to undo.
    pub can_undo: bool,
    page: Option<Page>,
}

enum Page {
    Options(OptionsMenu),
    Slots(SlotsMenu),
    /// Before the first step, with a picture of where the game was left.
    Welcome(Box<Picture>),
}

impl PauseMenu {
    pub fn welcoming(picture: Box<Picture>) -> Self {
        Self { page: Some(Page::Welcome(picture)), ..Self::default() }
    }

    pub fn work(
        &mut self,
        reading: &Reading,
        play: &mut Playthrough,
        source: &mut dyn Source,
        stage: &mut Stage,
    ) -> Option<Verdict> {
        match &mut self.page {
            Some(Page::Options(options)) => {
                if options.work(reading, stage) {
                    self.page = None;
                }
                None
            }
            Some(Page::Slots(slots)) => {
                let Pick::Slot(index) = slots.work(reading)? else {
                    self.page = None;
                    return None;
                };
                stage.slot = index;
                Some(if slots.saves { Verdict::Save } else { Verdict::Load }(Slot::Numbered(index)))
            }
            Some(Page::Welcome(_)) if reading.goes_back() => Some(Verdict::Leave(Exit::Shelf)),
            Some(Page::Welcome(_)) => self.menu.work(&welcome_rows(), reading).map(|(verdict, _)| verdict),
            None if reading.goes_back() => Some(Verdict::Continue),
            None => {
                let (choice, pressed) = self.menu.work(&rows(play.console(), self.can_undo, stage), reading)?;
                self.choose(choice, pressed, play, source, stage)
            }
        }
    }

    fn choose(
        &mut self,
        choice: Choice,
        pressed: u8,
        play: &mut Playthrough,
        source: &mut dyn Source,
        stage: &mut Stage,
    ) -> Option<Verdict> {
        let confirms = pressed & CONFIRM != 0;
        let stays_open = match choice {
            Choice::Continue => false,
            Choice::Item(item) => {
                // Carts expect any confirming button as all three of them. No probe can reach the real menu.
                let buttons = if confirms { CONFIRM } else { pressed & (LEFT | RIGHT) };
                let ignored = play.console().menu()[item].as_ref().map_or(0, |item| item.ignored_buttons);
                pressed & !ignored == 0 || play.choose(Action::Menu { item, buttons }) || !confirms
            }
            Choice::Slots { saves } => {
                self.page = Some(Page::Slots(SlotsMenu::open(saves, stage.slot, source, play.console())));
                true
            }
            Choice::UndoLoad => return Some(Verdict::UndoLoad),
            Choice::Volume => {
                super::options::work_volume(&mut stage.settings.volume, pressed);
                true
            }
            Choice::Options => {
                self.page = Some(Page::Options(OptionsMenu::default()));
                true
            }
            Choice::Reset => play.choose(Action::Reset),
            Choice::Breadcrumb => play.choose(Action::GoBack),
            Choice::Leave(exit) => return Some(Verdict::Leave(exit)),
        };
        (!stays_open).then_some(Verdict::Continue)
    }

    pub fn draw(&self, picture: &mut Picture, console: &Console, stage: &Stage) {
        Canvas::screen(picture).dim();
        match &self.page {
            Some(Page::Options(options)) => options.draw(picture, stage),
            Some(Page::Slots(slots)) => slots.draw(picture),
            Some(Page::Welcome(left)) => {
                *picture = **left;
                self.menu.draw(picture, &welcome_rows());
            }
            None => self.menu.draw(picture, &rows(console, self.can_undo, stage)),
        }
    }
}

fn welcome_rows() -> [Row<Verdict>; 3] {
    [
        Row::new(Verdict::Load(Slot::Left), "continue"),
        Row::new(Verdict::Continue, "start anew"),
        Row::new(Verdict::Leave(Exit::Shelf), "back"),
    ]
}

fn rows(console: &Console, can_undo: bool, stage: &Stage) -> Vec<Row<Choice>> {
    let mut rows = vec![Row::new(Choice::Continue, "continue")];
    for (index, item) in console.menu().iter().enumerate() {
        rows.extend(item.as_ref().map(|item| Row::lettered(Choice::Item(index), &item.label).sideways()));
    }
    if stage.setup.has_states {
        rows.push(Row::new(Choice::Slots { saves: true }, "save state"));
        rows.push(Row::new(Choice::Slots { saves: false }, "load state"));
        rows.extend(can_undo.then(|| Row::new(Choice::UndoLoad, "undo the load")));
    }
    rows.push(Row::new(Choice::Volume, "volume").with_meter(stage.settings.volume.heard()));
    rows.extend(stage.setup.has_options.then(|| Row::new(Choice::Options, "options")));
    rows.push(Row::new(Choice::Reset, "reset cart"));
    let breadcrumb = console.breadcrumb().filter(|label| !label.is_empty());
    rows.extend(breadcrumb.map(|label| Row::lettered(Choice::Breadcrumb, label)));
    rows.extend(stage.way_to_shelf.map(|label| Row::new(Choice::Leave(Exit::Shelf), label)));
    rows.extend(stage.setup.can_quit.then(|| Row::new(Choice::Leave(Exit::Quit), "quit")));
    rows
}
