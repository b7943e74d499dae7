//! What the game and the person ask for between two steps: writes, captures, the label, pasted text and dropped files.

use super::Gameplay;
use crate::cart::Label;
use crate::console::{Event, LONGEST_PASTE};
use crate::player::context::Context;
use crate::player::input::{Activity, Shortcut};
use crate::player::{Request, Source};
use crate::session::Action;
use crate::spec::p8scii;

const LABEL_HINT: &str = "ctrl+zero makes this the label";

impl Gameplay {
    /// Carries out all that the game has written, including what a front end might still have taken back.
    pub fn settle(&mut self, context: &mut Context) {
        self.session.settle();
        self.carry_out_effects(context);
    }

    pub(super) fn carry_out_effects(&mut self, context: &mut Context) {
        for effect in self.session.take_effects() {
            self.handle(effect.event, context);
        }
    }

    pub(super) fn handle(&mut self, event: Event, context: &mut Context) {
        match event {
            Event::Saved(_) | Event::Logged { .. } if !self.session.has_saves() => {}
            Event::Saved(change) => {
                if let Some(saves) = &self.saves {
                    saves.apply(&change);
                }
            }
            Event::Logged { file, line, overwrites } => context.requests.push(Request::Log { file, line, overwrites }),
            Event::Printed(line) => context.requests.push(Request::Print(line)),
            Event::Notice(text) => context.requests.push(Request::Notice(text)),
            Event::DataLost(text) => context.report_loss(text),
            Event::Copied(text) => context.requests.push(Request::Copy(text)),
            Event::MissingCart(name) => context.say(&format!("missing: {name}")),
            Event::Label => {
                // A cart may offer every frame.
                if self.label.replace(Label(Box::new(*self.session.picture()))).is_none() {
                    context.say(LABEL_HINT);
                }
            }
            Event::ShowFolder => self.wants_folder = true,
            Event::Pause => self.open_menu(),
            Event::Quit => self.has_shut_down = true,
            Event::SetTitle(title) => self.title = Some(title),
            _ => {
                let (picture, scales) = (self.session.picture(), context.scales());
                let capture = self.camera.as_mut().and_then(|camera| camera.for_cart(&event, picture, scales));
                context.requests.extend(capture.map(Request::Keep));
            }
        }
    }

    pub fn obey(&mut self, shortcut: Shortcut, source: &mut dyn Source, context: &mut Context) {
        match shortcut {
            Shortcut::Screenshot => self.capture(Event::Screenshot { scale: None }, context),
            Shortcut::SaveGif => self.capture(Event::SaveVideo { scale: None }, context),
            Shortcut::StartGif => {
                self.capture(Event::StartVideo, context);
                context.say("the gif starts here");
            }
            Shortcut::Label => {
                self.label = Some(Label(Box::new(*self.session.picture())));
                context.say(LABEL_HINT);
            }
            Shortcut::KeepLabel => self.keep_label(source, context),
            Shortcut::Restart => {
                self.menu = None;
                self.session.act(Action::Reset).expect("a reset cannot fail");
            }
            _ if context.setup.has_states => self.obey_for_states(shortcut, context),
            _ => {}
        }
    }

    fn capture(&mut self, event: Event, context: &mut Context) {
        let (picture, scales) = (self.session.picture(), context.scales());
        let capture = self.camera.as_mut().and_then(|camera| camera.for_person(&event, picture, scales));
        context.requests.extend(capture.map(Request::Keep));
    }

    /// Puts any label that was taken in the cart. If that cannot be done, it is kept as a capture.
    fn keep_label(&mut self, source: &mut dyn Source, context: &mut Context) {
        let Some(label) = self.label.take() else { return };
        match source.set_label(&label) {
            Ok(()) => context.say("the label is in the cart"),
            Err(cause) => {
                context.complain("cannot change the cart", &cause.message);
                let capture =
                    self.camera.as_mut().and_then(|it| it.for_person(&Event::Label, &label.0, context.scales()));
                context.requests.extend(capture.map(Request::Keep));
            }
        }
    }

    pub(super) fn take_deliveries(&mut self, Activity { pasted, dropped, .. }: &Activity, context: &mut Context) {
        match pasted.as_ref().map(|text| p8scii::from_unicode(text.replace("\r\n", "\n").as_bytes())) {
            Some(text) if text.len() > LONGEST_PASTE => context.say("that is too long to paste"),
            Some(text) => self.session.paste(text),
            None => {}
        }
        if let Some(Err(cause)) = dropped.clone().map(|bytes| self.session.act(Action::Drop(bytes))) {
            context.complain("cannot take that file", &cause);
        }
    }
}
