//! The bars above and below every tab.

use super::commands::{Command, Tab};
use super::layout::TOOLS;
use super::ui::Ui;
use crate::player::screens::colours::{BLACK, GREY, LILAC, RED, WHITE, YELLOW};
use crate::player::screens::lettering::{self, lettered};
use crate::spec::area::Point;

pub enum Message {
    /// With the frames that it has left.
    News(String, u32),
    Warning(String),
}

impl Message {
    /// Lets a frame pass.
    pub fn is_over(&mut self, is_dismissed: bool) -> bool {
        match self {
            Self::News(_, frames) => {
                *frames -= 1;
                *frames == 0
            }
            Self::Warning(_) => is_dismissed,
        }
    }
}

/// `has_changes` is there only if it is up to the person to save.
pub fn top(ui: &mut Ui, name: &str, has_changes: Option<bool>) {
    let (can_save, has_changes) = (has_changes.is_some(), has_changes == Some(true));
    ui.canvas.fill(ui.layout.top_bar(), BLACK);
    ui.cursor = Point::new(TOOLS.x, 1);
    Tab::ALL.into_iter().for_each(|tab| ui.button(tab.name(), Command::Show(tab), ui.tab == tab));
    let room = ui.take_room(ui.layout.panel().left - ui.cursor.x - 2);
    let mut name = lettering::fitted(&lettered(name), room.width() - 4);
    name.extend(has_changes.then_some(b'*'));
    ui.centred(room, &name, if has_changes { YELLOW } else { LILAC });
    let buttons = [("undo", Command::Undo), ("redo", Command::Redo), ("save", Command::Save), ("play", Command::Run)];
    let buttons = buttons.into_iter().filter(|&(_, command)| can_save || command != Command::Save);
    for (label, command) in buttons.chain([("help", Command::Help)]) {
        ui.cursor.x += if matches!(command, Command::Save | Command::Help) { 7 } else { 0 };
        ui.button(label, command, false);
    }
}

pub fn status(ui: &mut Ui, message: Option<&Message>) {
    let (text, place, ink, paper) = match message {
        Some(Message::Warning(text)) => (text, "", WHITE, RED),
        Some(Message::News(text, _)) => (text, &*ui.place, YELLOW, BLACK),
        None => (&ui.hint, &*ui.place, GREY, BLACK),
    };
    let bar = ui.layout.status_bar();
    let (left, right) = (bar.corner() + Point::new(3, 2), bar.right - 2 - lettering::width(place.as_bytes()));
    ui.canvas.fill(bar, paper);
    ui.canvas.text(left, &lettering::fitted(&lettered(text), right - left.x - 2), ink);
    ui.canvas.text(Point::new(right, left.y), place.as_bytes(), LILAC);
}
