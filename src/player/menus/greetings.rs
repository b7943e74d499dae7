//! What the person is asked before a game's first step.

use super::Verdict;
use crate::machine::video::Picture;
use crate::player::gameplay::Exit;
use crate::player::screens::canvas::Canvas;
use crate::player::screens::colours::{BLACK, GREY, NAVY, WHITE};
use crate::player::screens::lettering::{self, lettered};
use crate::player::screens::menu::{Menu, Row};
use crate::player::screens::view::MenuView;
use crate::saves::SlotView;
use crate::spec::area::{Point, SIDE};

const BEHIND_SAVE: &str = "the game has saved since this";
const OTHER_VERSION: &str = "left in an earlier version";
const QUESTION: &str = "is this the same game?";
const SAVES_STAY: &str = "either way, its saves stay.";

pub enum Greeting {
    /// Whether to go on from where the game was left.
    Welcome(SlotView),
    /// Whether this is another version of the game with that name, which has saves.
    Question(String),
}

impl Greeting {
    pub fn rows(&self) -> [Row<Verdict>; 3] {
        let back = Row::new(self.on_escape(), "back");
        match self {
            // The first row is the one that a press of a button takes, and that must never take a save back.
            Self::Welcome(left) if left.is_behind_save => [
                Row::new(Verdict::Continue, "start with your save"),
                Row::new(Verdict::ContinueGame, "go to this older place"),
                back,
            ],
            Self::Welcome(left) if left.is_of_other_version => [
                Row::new(Verdict::ContinueGame, "continue earlier version"),
                Row::new(Verdict::Continue, "start this version"),
                back,
            ],
            Self::Welcome(_) => {
                [Row::new(Verdict::ContinueGame, "continue"), Row::new(Verdict::Continue, "start anew"), back]
            }
            Self::Question(_) => [
                Row::new(Verdict::Answer(None), "ask me next time"),
                Row::new(Verdict::Answer(Some(true)), "yes: use its saves"),
                Row::new(Verdict::Answer(Some(false)), "no: another game"),
            ],
        }
    }

    pub fn on_escape(&self) -> Verdict {
        match self {
            Self::Welcome(_) => Verdict::Leave(Exit::Shelf),
            Self::Question(_) => Verdict::Answer(None),
        }
    }

    pub fn view(&self, menu: &Menu) -> MenuView {
        match self {
            Self::Welcome(left) => {
                let notes = [(left.is_behind_save, BEHIND_SAVE), (left.is_of_other_version, OTHER_VERSION)];
                let notes: Vec<&str> = notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
                let mut view = MenuView { note: notes.join("\n"), ..menu.view("welcome back", &self.rows()) };
                view.rows[usize::from(left.is_behind_save)].picture = Some(left.picture.clone());
                view
            }
            Self::Question(other) => {
                let note = format!("this cart is much like \"{other}\", which has saves here. {SAVES_STAY}");
                MenuView { note, ..menu.view(QUESTION, &self.rows()) }
            }
        }
    }

    /// Draws what stands behind the rows.
    pub fn draw(&self, picture: &mut Picture) {
        match self {
            Self::Welcome(left) => {
                *picture = *left.picture;
                let mut canvas = Canvas::screen(picture);
                if left.is_behind_save {
                    canvas.bar(0, BEHIND_SAVE.as_bytes(), WHITE, NAVY);
                }
                if left.is_of_other_version {
                    canvas.bar(SIDE - 9, OTHER_VERSION.as_bytes(), WHITE, NAVY);
                }
            }
            Self::Question(other) => {
                picture.fill(BLACK);
                let mut canvas = Canvas::screen(picture);
                canvas.bar(0, QUESTION.as_bytes(), WHITE, NAVY);
                let name = lettering::fitted(&lettered(other), SIDE - 16);
                let text = [b"this cart is much like \"", &name[..], b"\", which has saves here."].concat();
                for (line, y) in lettering::wrapped(&text).zip((15..).step_by(7)) {
                    canvas.text(Point::new(4, y), line, WHITE);
                }
                canvas.text(Point::new(4, 96), SAVES_STAY.as_bytes(), GREY);
            }
        }
    }
}
