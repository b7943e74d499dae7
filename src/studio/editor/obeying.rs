//! What the editor does about a key, a button or a dialog's answer.

use super::commands::{Command, Tab};
use super::dialog::{Answer, Dialog, Question};
use super::history::Focus;
use super::ui::Ui;
use super::{Editor, Wish, boxes};

impl Editor {
    pub(super) fn press(&mut self, chord: &str, place: &str) -> Option<Wish> {
        self.history.record(&self.art, self.focus);
        let Focus { tab, choice, .. } = &mut self.focus;
        let is_plain = tab.is_audio() && !chord.contains('+');
        match is_plain.then(|| self.audio.type_key(*tab, (chord, place), &mut self.art.data, choice)).flatten() {
            Some(outcome) => outcome.unwrap_or_else(|reason| self.tell(reason)),
            None => return Command::for_chord(chord, *tab).and_then(|command| self.obey(command)),
        }
        None
    }

    pub(super) fn obey(&mut self, command: Command) -> Option<Wish> {
        self.history.record(&self.art, self.focus);
        let Self { art, focus: Focus { tab, picker, choice }, .. } = self;
        let outcome = match command {
            Command::Save => return Some(Wish::Save),
            Command::Run => {
                self.audio.desk.jukebox.stop();
                return Some(Wish::Run(None));
            }
            Command::PlayFromHere => return self.map.placement().map(|placement| Wish::Run(Some(placement))),
            Command::Copy | Command::Cut => {
                return self.copy(command == Command::Cut).inspect_err(|reason| self.tell(reason)).ok();
            }
            Command::Paste => return Some(Wish::Paste),
            Command::Quit => return self.quit(),
            Command::Undo | Command::Redo => self.retrace(command),
            Command::Show(_)
            | Command::NextTab
            | Command::Help
            | Command::Animate
            | Command::OnionSkin
            | Command::NewBox
            | Command::RenameBox
            | Command::CopyBox
            | Command::ChooseObject
            | Command::BorrowMask => self.open(command),
            _ => match tab {
                Tab::Sprites => self.sprites.obey(command, art, picker),
                Tab::Boxes => self.boxes.obey(command, art, picker),
                Tab::Map => self.map.obey(command, art, picker),
                Tab::Sounds | Tab::Music => self.audio.obey(*tab, command, &mut art.data, choice),
            },
        };
        if let Err(reason) = outcome {
            self.tell(reason);
        }
        None
    }

    pub(super) fn retrace(&mut self, command: Command) -> Result<(), &'static str> {
        (self.art, self.focus) = match command {
            Command::Undo => self.history.undo().ok_or("nothing to undo")?,
            _ => self.history.redo().ok_or("nothing to redo")?,
        };
        Ok(())
    }

    fn open(&mut self, command: Command) -> Result<(), &'static str> {
        match (command, self.focus.tab) {
            (Command::Show(tab), _) => self.show(tab),
            (Command::NextTab, tab) => self.show(Tab::ALL[(tab as usize + 1) % Tab::ALL.len()]),
            (Command::Animate, _) => self.animation.toggle(&self.art, self.focus.picker),
            (Command::OnionSkin, _) => self.animation.has_onion_skin ^= true,
            (Command::NewBox, _) => self.dialog = Some(Dialog::ask(Question::NewBox, "")),
            (Command::CopyBox, _) => self.dialog = Some(Dialog::ask(Question::CopyBox, "")),
            (Command::BorrowMask, _) => self.dialog = Some(Dialog::ask(Question::BorrowMask, "")),
            (Command::ChooseObject, _) => self.dialog = Some(Dialog::ask(Question::Object, &self.map.object)),
            (Command::RenameBox, _) => {
                let name = self
                    .boxes
                    .name(&self.art, self.focus.picker.sprite())
                    .ok_or("choose a named box first (q and w)")?;
                let plain = name.iter().copied().filter(u8::is_ascii).map(char::from);
                self.dialog = Some(Dialog::ask(Question::RenameBox, &plain.collect::<String>()));
            }
            _ => self.dialog = Some(Dialog::Keys),
        }
        Ok(())
    }

    fn show(&mut self, tab: Tab) {
        if std::mem::replace(&mut self.focus.tab, tab) != tab {
            self.audio.rewind();
        }
        if !tab.is_audio() {
            self.audio.desk.jukebox.stop();
        }
    }

    pub(super) fn work_dialog(&mut self, mut dialog: Dialog, ui: &mut Ui) -> Option<Wish> {
        let (sprite, mut wish) = (self.focus.picker.sprite(), None);
        match (dialog.work(ui), &mut dialog) {
            (None, _) => {}
            (Some(Answer::Paste), _) => wish = Some(Wish::Paste),
            (Some(answer), Dialog::Ask { question: Question::Erased, .. }) => {
                self.saved_work.give_way_to(&self.saved);
                if matches!(answer, Answer::Yes) && self.retrace(Command::Undo).is_ok() {
                    self.warn("your art is back; ctrl+s saves it again");
                }
                return None;
            }
            (Some(Answer::No), _) => return Some(Wish::Quit),
            (Some(Answer::Yes), Dialog::Ask { question, line, complaint }) => {
                let text = line.text();
                *complaint = match question {
                    Question::Quit => return Some(Wish::SaveAndQuit),
                    Question::Follow(step, _) => {
                        self.map.with_tiles(&mut self.art, |_, map| step.update(map));
                        Ok(())
                    }
                    Question::Object => {
                        self.map.object = text.trim().to_owned();
                        Ok(())
                    }
                    Question::CopyBox => self.boxes.copy(&mut self.art, sprite, text),
                    Question::BorrowMask => boxes::borrow_mask(&mut self.art, sprite, text),
                    _ => self.boxes.add(&mut self.art, sprite, text.trim(), *question == Question::RenameBox),
                }
                .err()?;
            }
            (Some(_), _) => return None,
        }
        self.dialog = Some(dialog);
        wish
    }
}
