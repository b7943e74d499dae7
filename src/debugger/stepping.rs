//! Where a step in, over, out or back ends.

use std::sync::Arc;

use super::breakpoints::Code;
use super::statements;
use crate::lua::{Deed, Instruction, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    AnyStatement,
    /// The next statement of this function, or of its caller once it has returned.
    Over,
    /// The caller, as soon as it goes on.
    Out,
    /// Every statement with at most so many frames under way, for the last of them to be chosen.
    Back(usize),
}

/// The function that a step began in. A coroutine's step goes on across its yields.
#[derive(Clone, Copy)]
struct Home {
    thread: usize,
    depth: usize,
    /// It has returned, or given its frame to a tail call.
    is_left: bool,
}

pub struct Stepper {
    pub code: Arc<Code>,
    goal: Goal,
    /// The number of the instruction that it begins at, until that has come.
    origin: Option<u64>,
    home: Option<Home>,
}

impl Stepper {
    pub fn new(code: Arc<Code>, goal: Goal, origin: u64) -> Self {
        Self { code, goal, origin: Some(origin), home: None }
    }

    pub fn goes_forward(&self) -> bool {
        !matches!(self.goal, Goal::Back(_))
    }

    /// The function that it began in may never go on, as after an error or a restart.
    pub fn lose_thread(&mut self) {
        if self.goes_forward() && self.origin.is_none() {
            self.goal = Goal::AnyStatement;
        }
    }

    pub fn has_arrived(&mut self, instruction: &Instruction, view: &View) -> bool {
        self.origin.take_if(|origin| instruction.number >= *origin);
        let is_statement = self.code.statements.point_at(instruction).is_some();
        match self.goal {
            _ if self.origin.is_some() => false,
            Goal::AnyStatement => is_statement,
            Goal::Back(depth) => is_statement && view.stack().nth(depth).is_none(),
            Goal::Over | Goal::Out => self.has_come_home(instruction, is_statement, view),
        }
    }

    fn has_come_home(&mut self, instruction: &Instruction, is_statement: bool, view: &View) -> bool {
        let threads = view.running_threads();
        let Some(&thread) = threads.last() else { return false };
        let home = self.home.get_or_insert_with(|| Home {
            thread: thread.address(),
            depth: view.frames(thread).count(),
            is_left: false,
        });
        let depth = view.frames(thread).take(home.depth + 1).count();
        let is_in_thread = thread.address() == home.thread;
        let has_thread_ended = home.is_left && !threads.iter().any(|it| it.address() == home.thread) && home.depth == 1;
        if has_thread_ended || (is_in_thread && depth < home.depth) {
            // The console's own code, such as the main loop, is no place to stop.
            let is_authors = statements::is_authors(&self.code.game, instruction.line());
            if is_authors && self.goal == Goal::Out {
                return true;
            } else if is_authors {
                *home = Home { thread: thread.address(), depth: view.frames(thread).count(), is_left: false };
            } else {
                self.goal = Goal::AnyStatement;
                return false;
            }
        } else if !is_in_thread || depth > home.depth || home.is_left {
            return false;
        }
        home.is_left = matches!(instruction.deed(), Deed::Returns | Deed::Ends | Deed::TailCalls);
        is_statement && self.goal == Goal::Over
    }
}
