//! The editor for sprites, flags, hitboxes and the map: input goes in, and a picture and requests come out.

mod boxes;
mod canvas;
mod commands;
mod dialog;
mod gestures;
mod grid;
mod history;
mod map;
mod painter;
mod picker;
mod shapes;
mod slot;
mod sprites;
#[cfg(test)]
mod tests;
mod ui;

use boxes::Boxes;
use canvas::{ALL, Canvas};
pub use canvas::{HEIGHT, WIDTH};
use commands::{Command, Tab};
use dialog::{Answer, Dialog, Question};
pub use gestures::Gestures;
use history::{Focus, History};
use map::Map;
use sprites::Sprites;
use ui::{BACKDROP, STATUS_BAR, TOP_BAR, Ui};

use crate::cart::Art;
use crate::player::screens::paint::{self, BLACK, GREY, LILAC, RED, WHITE, YELLOW, lettered};
use crate::spec::area::Point;

/// The frames for which news is shown. A warning stays until the next click or key.
const NEWS_TIME: u32 = 150;

/// What only the host can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    Save,
    Run,
    SaveAndQuit,
    Quit,
}

enum Message {
    News(String, u32),
    Warning(String),
}

pub struct Editor {
    name: String,
    art: Art,
    /// What the files held when they were last read.
    saved: Art,
    history: History,
    focus: Focus,
    sprites: Sprites,
    boxes: Boxes,
    map: Map,
    dialog: Option<Dialog>,
    message: Option<Message>,
    was_pressing: bool,
    canvas: Canvas,
}

impl Editor {
    pub fn new(name: &str, art: Art) -> Self {
        let (focus, sprites, boxes, map, canvas) = Default::default();
        let (name, saved, history) = (name.to_owned(), art.clone(), History::new(art.clone()));
        let (dialog, message, was_pressing) = Default::default();
        let mut editor =
            Self { name, art, saved, history, focus, sprites, boxes, map, dialog, message, was_pressing, canvas };
        editor.focus.picker.choose(&editor.art, editor.focus.picker.sprite());
        editor
    }

    pub fn art(&self) -> &Art {
        &self.art
    }

    pub fn has_changes(&self) -> bool {
        self.art != self.saved
    }

    /// Rows of [`WIDTH`] indices into the palette.
    pub fn picture(&self) -> &[u8] {
        &self.canvas.pixels
    }

    pub fn tell(&mut self, news: &str) {
        self.message = Some(Message::News(news.to_owned(), NEWS_TIME));
    }

    pub fn warn(&mut self, warning: &str) {
        self.message = Some(Message::Warning(warning.to_owned()));
    }

    /// Takes in what the files hold now. Where both sides changed the same thing, the files win, as a step that can
    /// be undone, and the answer is `false`.
    pub fn merge(&mut self, on_disk: Art) -> bool {
        let mine_on_top = on_disk.with_changes(&self.saved, &self.art);
        let theirs_on_top = self.art.with_changes(&self.saved, &on_disk);
        self.history.record(&self.art, self.focus);
        self.history.rewrite(|art| on_disk.with_changes(&self.saved, art));
        self.history.record(&theirs_on_top, self.focus);
        let agrees = mine_on_top == theirs_on_top;
        if !agrees {
            self.warn("changes made outside have replaced some of yours; ctrl+z brings yours back");
        }
        (self.art, self.saved) = (theirs_on_top, on_disk);
        agrees
    }

    /// The files now hold the art as it is.
    pub fn mark_saved(&mut self) {
        self.saved.clone_from(&self.art);
        self.tell("saved");
    }

    /// Asks first if there are changes.
    pub fn quit(&mut self) -> Option<Wish> {
        self.dialog = self.has_changes().then(|| Dialog::ask(Question::Quit, String::new()));
        self.dialog.is_none().then_some(Wish::Quit)
    }

    /// Runs one frame.
    pub fn step(&mut self, input: &Gestures) -> Option<Wish> {
        let clicked = !std::mem::replace(&mut self.was_pressing, input.left) && input.left;
        self.age_message(clicked || !input.chords.is_empty());
        let mut canvas = std::mem::take(&mut self.canvas);
        let request = if let Some(dialog) = self.dialog.take() {
            self.work(&mut Ui::new(
                &mut canvas,
                &Gestures { pointer: Point::new(-1, -1), ..Gestures::default() },
                false,
            ));
            self.work_dialog(dialog, &mut Ui::new(&mut canvas, input, clicked))
        } else {
            let mut ui = Ui::new(&mut canvas, input, clicked);
            self.work(&mut ui);
            // In the middle of a stroke, a key could pull the grid from under it.
            let chords = input.chords.iter().filter(|_| !input.left);
            let mut request = ui.command.and_then(|command| self.obey(command));
            for chord in chords {
                request = Command::for_chord(chord, self.focus.tab).and_then(|command| self.obey(command)).or(request);
            }
            request
        };
        self.canvas = canvas;
        if !input.left {
            self.history.record(&self.art, self.focus);
        }
        request
    }

    fn age_message(&mut self, is_dismissed: bool) {
        self.message.take_if(|message| match message {
            Message::News(_, frames) => {
                *frames -= 1;
                *frames == 0
            }
            Message::Warning(_) => is_dismissed,
        });
    }

    fn work(&mut self, ui: &mut Ui) {
        ui.canvas.fill(ALL, BACKDROP);
        self.top_bar(ui);
        let Self { art, focus: Focus { tab, picker }, .. } = self;
        picker.work(ui, art);
        match tab {
            Tab::Sprites => self.sprites.work(ui, art, picker),
            Tab::Boxes => self.boxes.work(ui, art, picker),
            Tab::Map => self.map.work(ui, art, picker),
        }
        picker.draw_choice(ui);
        self.status_bar(ui);
    }

    fn obey(&mut self, command: Command) -> Option<Wish> {
        self.history.record(&self.art, self.focus);
        let Self { art, focus: Focus { tab, picker }, .. } = self;
        let outcome = match command {
            Command::Save => return Some(Wish::Save),
            Command::Run => return Some(Wish::Run),
            Command::Quit => return self.quit(),
            Command::Undo | Command::Redo => self.retrace(command),
            Command::Show(_)
            | Command::NextTab
            | Command::Help
            | Command::NewBox
            | Command::RenameBox
            | Command::CopyBox
            | Command::BorrowMask => self.open(command),
            _ => match tab {
                Tab::Sprites => self.sprites.obey(command, art, picker),
                Tab::Boxes => self.boxes.obey(command, art, picker),
                Tab::Map => self.map.obey(command, art, picker),
            },
        };
        match outcome {
            Ok(()) if command == Command::Copy => self.tell("copied"),
            Ok(()) => {}
            Err(reason) => self.tell(reason),
        }
        None
    }

    fn retrace(&mut self, command: Command) -> Result<(), &'static str> {
        (self.art, self.focus) = match command {
            Command::Undo => self.history.undo().ok_or("nothing to undo")?,
            _ => self.history.redo().ok_or("nothing to redo")?,
        };
        Ok(())
    }

    fn open(&mut self, command: Command) -> Result<(), &'static str> {
        match (command, self.focus.tab) {
            (Command::Show(tab), _) => self.focus.tab = tab,
            (Command::NextTab, Tab::Sprites) => self.focus.tab = Tab::Boxes,
            (Command::NextTab, Tab::Boxes) => self.focus.tab = Tab::Map,
            (Command::NextTab, Tab::Map) => self.focus.tab = Tab::Sprites,
            (Command::NewBox, _) => self.dialog = Some(Dialog::ask(Question::NewBox, String::new())),
            (Command::CopyBox, _) => self.dialog = Some(Dialog::ask(Question::CopyBox, String::new())),
            (Command::BorrowMask, _) => self.dialog = Some(Dialog::ask(Question::BorrowMask, String::new())),
            (Command::RenameBox, _) => {
                let name = self
                    .boxes
                    .name(&self.art, self.focus.picker.sprite())
                    .ok_or("choose a named box first (q and w)")?;
                let plain = name.iter().copied().filter(u8::is_ascii).map(char::from);
                self.dialog = Some(Dialog::ask(Question::RenameBox, plain.collect()));
            }
            _ => self.dialog = Some(Dialog::Keys),
        }
        Ok(())
    }

    fn work_dialog(&mut self, mut dialog: Dialog, ui: &mut Ui) -> Option<Wish> {
        let sprite = self.focus.picker.sprite();
        match (dialog.work(ui), &mut dialog) {
            (None, _) => {}
            (Some(Answer::No), _) => return Some(Wish::Quit),
            (Some(Answer::Yes), Dialog::Ask { question, text, complaint }) => {
                *complaint = match question {
                    Question::Quit => return Some(Wish::SaveAndQuit),
                    Question::CopyBox => self.boxes.copy(&mut self.art, sprite, text),
                    Question::BorrowMask => boxes::borrow_mask(&mut self.art, sprite, text),
                    _ => self.boxes.add(&mut self.art, sprite, text.trim(), *question == Question::RenameBox),
                }
                .err()?;
            }
            (Some(_), _) => return None,
        }
        self.dialog = Some(dialog);
        None
    }

    fn top_bar(&self, ui: &mut Ui) {
        ui.canvas.fill(TOP_BAR, BLACK);
        ui.cursor = Point::new(ui::TOOLS.x, 1);
        for (label, tab) in [("sprites", Tab::Sprites), ("hitboxes", Tab::Boxes), ("map", Tab::Map)] {
            ui.button(label, Command::Show(tab), self.focus.tab == tab);
        }
        let room = ui.take_room(ui::SHEET.left - ui.cursor.x - 2);
        let mut name = paint::fitted(&lettered(&self.name), room.width() - 8);
        name.extend(self.has_changes().then_some(b'*'));
        ui.centred(room, &name, if self.has_changes() { YELLOW } else { LILAC });
        let buttons =
            [("undo", Command::Undo), ("redo", Command::Redo), ("save", Command::Save), ("play", Command::Run)];
        for (label, command) in buttons.into_iter().chain([("keys", Command::Help)]) {
            ui.cursor.x += if matches!(command, Command::Save | Command::Help) { 7 } else { 0 };
            ui.button(label, command, false);
        }
    }

    fn status_bar(&self, ui: &mut Ui) {
        let (text, place, ink, paper) = match &self.message {
            Some(Message::Warning(text)) => (text, "", WHITE, RED),
            Some(Message::News(text, _)) => (text, &*ui.place, YELLOW, BLACK),
            None => (&ui.hint, &*ui.place, GREY, BLACK),
        };
        let (left, right) = (STATUS_BAR.corner() + Point::new(3, 2), WIDTH - 2 - paint::width(place.as_bytes()));
        ui.canvas.fill(STATUS_BAR, paper);
        ui.canvas.text(left, &paint::fitted(&lettered(text), right - left.x), ink);
        ui.canvas.text(Point::new(right, left.y), place.as_bytes(), LILAC);
    }
}
