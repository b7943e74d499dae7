//! What comes in front of the tabs: a question, a line to type, or the page of keys.

use super::commands::{self, Command};
use super::layout::{HEIGHT, WIDTH};
use super::properties::Move;
use super::ui::{ACCENT, BACKDROP, ROW_HEIGHT, Ui};
use crate::player::input::Key;
use crate::player::screens::colours::{BLACK, GREY, RED, WHITE, YELLOW};
use crate::player::screens::lettering::lettered;
use crate::player::screens::line_editor::LineEditor;
use crate::spec::area::{Area, Point};

const LONGEST_TEXT: usize = 48;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Quit,
    /// Another program has written over work that was saved.
    Erased,
    NewBox,
    RenameBox,
    CopyBox,
    BorrowMask,
    /// Whether so many tiles of the map are to follow their sprites.
    Follow(Move, usize),
    /// What `play from here` puts at the pointer.
    Object,
}

pub enum Dialog {
    Keys,
    Ask { question: Question, line: LineEditor<LONGEST_TEXT>, complaint: String },
}

pub enum Answer {
    Yes,
    No,
    Cancel,
    Paste,
}

impl Question {
    fn wording(self) -> String {
        let words = match self {
            Self::Quit => "save your changes before you quit?",
            Self::Erased => "another program has written over art that you saved",
            Self::NewBox => "a name for the new box, such as sword",
            Self::RenameBox => "a new name for the box",
            Self::CopyBox => "copy the box to which sprites? such as 4-7",
            Self::BorrowMask => "which sprite's pixels are this tile's shape?",
            Self::Follow(_, 1) => "a tile of the map shows what you moved",
            Self::Follow(_, count) => return format!("{count} tiles of the map show what you moved"),
            Self::Object => "what goes there? such as p1, or px,py. empty: the hero",
        };
        words.to_owned()
    }

    /// Each with its keys.
    fn buttons(self) -> Vec<(&'static str, &'static [&'static str], Answer)> {
        let cancel = ("cancel (esc)", &["escape"][..], Answer::Cancel);
        match self {
            Self::Quit => vec![
                ("save (s)", &["s", "ctrl+s", "enter"], Answer::Yes),
                ("drop them (d)", &["d"], Answer::No),
                cancel,
            ],
            Self::Erased => vec![
                ("bring mine back (ctrl+z)", &["ctrl+z", "enter"], Answer::Yes),
                ("keep the file's (k)", &["k"], Answer::No),
            ],
            Self::Follow(..) => vec![
                ("update the map (enter)", &["enter", "numpadenter"], Answer::Yes),
                ("leave it (esc)", &["escape"], Answer::Cancel),
            ],
            _ => vec![("ok (enter)", &["enter", "numpadenter"], Answer::Yes), cancel],
        }
    }
}

impl Dialog {
    pub fn ask(question: Question, text: &str) -> Self {
        Self::Ask { question, line: LineEditor::holding(text), complaint: String::new() }
    }

    /// Types text into its line. Names of boxes have no capitals, but names in code may.
    pub fn insert(&mut self, text: &str) {
        if let Self::Ask { question, line, .. } = self {
            let text = text.replace(|letter: char| !letter.is_ascii(), "");
            line.insert(&if *question == Question::Object { text } else { text.to_ascii_lowercase() });
        }
    }

    pub fn work(&mut self, ui: &mut Ui) -> Option<Answer> {
        ui.canvas.dim();
        self.insert(&ui.input.text);
        let Self::Ask { question, line, complaint } = self else {
            draw_keys(ui);
            return (ui.clicked || !ui.input.chords.is_empty()).then_some(Answer::Cancel);
        };
        let has_field = !matches!(question, Question::Quit | Question::Erased | Question::Follow(..));
        let corner = panel(ui, 232, if has_field { 62 } else { 42 }).corner() + Point::new(8, 9);
        ui.canvas.text(corner, question.wording().as_bytes(), WHITE);
        ui.cursor = corner + Point::new(0, if has_field { 35 } else { 15 });
        if has_field {
            for key in ui.input.chords.iter().filter_map(|chord| Key::from_name(chord)) {
                line.press(key);
            }
            let field = Area::sized(corner + Point::new(0, 10), 216, ROW_HEIGHT);
            ui.canvas.fill(field, BLACK);
            line.draw(&mut ui.canvas, field.corner() + Point::new(3, 3), field.width() - 6, 1, YELLOW);
            ui.canvas.text(corner + Point::new(0, 25), &lettered(complaint), RED);
        }
        let buttons = question.buttons();
        for (index, (label, ..)) in buttons.iter().enumerate() {
            ui.button(label, Command::Answer(index), index == 0);
        }
        let is_pressed = |keys: &[&str]| ui.input.chords.iter().any(|chord| keys.contains(&chord.as_str()));
        if has_field && is_pressed(&["ctrl+v"]) {
            return Some(Answer::Paste);
        }
        let mut buttons = buttons.into_iter().enumerate();
        buttons
            .find(|(index, (_, keys, _))| ui.command == Some(Command::Answer(*index)) || is_pressed(keys))
            .map(|(_, it)| it.2)
    }
}

fn panel(ui: &mut Ui, width: i32, height: i32) -> Area {
    let area = ui.layout.all.centred(width, height);
    ui.canvas.fill_rounded(area.grown(1, 1), ACCENT);
    ui.canvas.fill(area, BACKDROP);
    area
}

fn draw_keys(ui: &mut Ui) {
    const LINE: i32 = 7;
    let page = panel(ui, WIDTH - 12, HEIGHT - 12).grown(-6, -6);
    let mut at = page.corner();
    if ui.tab.is_audio() {
        let piano = b"z to m and q to p are a piano. as digits are notes too, ctrl+1 to 5 change tab";
        ui.canvas.text(Point::new(page.left, page.bottom - 5), piano, WHITE);
    }
    for group in commands::groups_for(ui.tab) {
        let key_width = group.bindings.iter().map(|binding| 4 * binding.main_key().len() as i32 + 6).max().unwrap_or(0);
        if at.y + LINE * group.bindings.len() as i32 > page.bottom - 2 * LINE {
            at = page.corner() + Point::new(160, 0);
        }
        ui.canvas.text(at, group.title.as_bytes(), ACCENT);
        for binding in group.bindings {
            at.y += LINE;
            ui.canvas.text(at, binding.main_key().as_bytes(), YELLOW);
            ui.canvas.text(at + Point::new(key_width, 0), binding.help.as_bytes(), GREY);
        }
        at.y += LINE + 4;
    }
}
