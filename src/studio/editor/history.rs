//! Undo and redo, by whole copies of the art.

use std::collections::VecDeque;

use super::audio::Choice;
use super::commands::Tab;
use super::picker::Picker;
use crate::cart::Art;

/// About 14 MB with a label.
const DEPTH: usize = 256;

/// Where a change was made, so that undoing it can be seen.
#[derive(Clone, Copy, Default)]
pub struct Focus {
    pub tab: Tab,
    pub picker: Picker,
    pub choice: Choice,
}

pub struct History {
    /// Each with where the change that led to it was made. There is always at least one.
    states: VecDeque<(Art, Focus)>,
    now: usize,
}

impl History {
    pub fn new(art: Art) -> Self {
        Self { states: [(art, Focus::default())].into(), now: 0 }
    }

    /// Makes one step of whatever has changed since the previous call.
    pub fn record(&mut self, art: &Art, focus: Focus) {
        if *art != self.states[self.now].0 {
            self.states.truncate(self.now + 1);
            self.states.push_back((art.clone(), focus));
            if self.states.len() > DEPTH + 1 {
                self.states.pop_front();
            }
            self.now = self.states.len() - 1;
        }
    }

    pub fn undo(&mut self) -> Option<(Art, Focus)> {
        self.now = self.now.checked_sub(1)?;
        Some((self.states[self.now].0.clone(), self.states[self.now + 1].1))
    }

    pub fn redo(&mut self) -> Option<(Art, Focus)> {
        self.states.get(self.now + 1).cloned().inspect(|_| self.now += 1)
    }

    /// Changes every state, as if it had always been so.
    pub fn rewrite(&mut self, change: impl Fn(&Art) -> Art) {
        self.states.iter_mut().for_each(|(art, _)| *art = change(art));
    }
}
