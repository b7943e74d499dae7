//! The ways on from an error, for a front end that shows the menus itself.

use crate::console::Diagnostic;
use crate::player::context::Context;
use crate::player::input::Reading;
use crate::player::screens::menu::{Menu, Row};
use crate::player::screens::view::{MenuView, RowKind};

#[derive(Clone, Copy)]
pub enum WayOn {
    Rewind,
    Restart,
    Shelf,
}

#[derive(Default)]
pub struct FailureMenu(Menu);

impl FailureMenu {
    pub fn work(&mut self, reading: &Reading, can_go_back: bool, context: &Context) -> Option<WayOn> {
        self.0.work(&rows(can_go_back, context), reading).map(|(way, _)| way)
    }

    /// Until it `is_ready`, its rows are only shown.
    pub fn view(&self, error: &Diagnostic, is_ready: bool, can_go_back: bool, context: &Context) -> MenuView {
        let mut lines = vec![error.message.clone()];
        if let Some(at) = &error.location {
            let file = at.file.rsplit(['/', '\\']).next().unwrap_or_default();
            lines.push(if at.line == 0 { file.to_owned() } else { format!("{file} line {}:", at.line) });
            lines.push(at.text.trim().to_owned());
        }
        lines.extend(error.help.clone());
        let mut view = self.0.view("the game has stopped on an error", &rows(can_go_back, context));
        view.note = lines.join("\n");
        for row in view.rows.iter_mut().filter(|_| !is_ready) {
            row.kind = RowKind::Disabled;
        }
        view
    }
}

fn rows(can_go_back: bool, context: &Context) -> Vec<Row<WayOn>> {
    let mut rows = Vec::from_iter(can_go_back.then(|| Row::new(WayOn::Rewind, "go back three seconds")));
    rows.push(Row::new(WayOn::Restart, "start again"));
    rows.extend(context.way_to_shelf.map(|label| Row::new(WayOn::Shelf, label)));
    rows
}
