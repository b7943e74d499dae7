//! What the person asks of a run between its steps: captures, the label, pasted text and dropped files.

use super::{LABEL_HINT, Run};
use crate::cart::Label;
use crate::console::{Event, LONGEST_PASTE};
use crate::player::input::Shortcut;
use crate::player::replay::Action;
use crate::player::stage::Stage;
use crate::player::{Errand, Source};
use crate::spec::p8scii;

impl Run {
    pub fn obey(&mut self, shortcut: Shortcut, source: &mut dyn Source, stage: &mut Stage) {
        let scales = stage.scales();
        let mut capture =
            |event| self.camera.as_mut()?.for_person(&event, self.play.console().picture(), scales).map(Errand::Keep);
        match shortcut {
            Shortcut::Screenshot => stage.errands.extend(capture(Event::Screenshot { scale: None })),
            Shortcut::SaveGif => stage.errands.extend(capture(Event::SaveVideo { scale: None })),
            Shortcut::Label => {
                self.label = Some(Label(Box::new(*self.console().picture())));
                stage.say(LABEL_HINT);
            }
            Shortcut::StartGif => {
                capture(Event::StartVideo);
                stage.say("the gif starts here");
            }
            Shortcut::Restart => {
                self.menu = None;
                self.play.choose(Action::Reset);
            }
            _ if stage.setup.has_states => self.obey_for_states(shortcut, source, stage),
            _ => {}
        }
    }

    /// Puts any label that was taken in the cart. If that cannot be done, it is kept as a capture.
    pub fn keep_label(&mut self, source: &mut dyn Source, stage: &mut Stage) {
        let Some(label) = self.label.take() else { return };
        match source.set_label(&label) {
            Ok(()) => stage.say("the label is in the cart"),
            Err(cause) => {
                stage.complain("cannot change the cart", &cause);
                let capture =
                    self.camera.as_mut().and_then(|it| it.for_person(&Event::Label, &label.0, stage.scales()));
                stage.errands.extend(capture.map(Errand::Keep));
            }
        }
    }

    pub(super) fn paste(&mut self, text: &str, stage: &mut Stage) {
        let text = p8scii::from_unicode(text.replace("\r\n", "\n").as_bytes());
        if text.len() > LONGEST_PASTE {
            return stage.say("that is too long to paste");
        }
        self.play.choose(Action::Paste(text));
    }

    pub(super) fn drop_file(&mut self, bytes: Vec<u8>, stage: &mut Stage) {
        if let Err(cause) = self.play.drop_file(bytes) {
            stage.complain("cannot take that file", &cause);
        }
    }
}
