//! For a front end in which a person plays, edits and debugs the same run.

use super::motion::Travel;
use super::{Answer, DebugError, Debugger, Inquiry, Question, Reason};
use crate::cart::Cart;

impl Debugger {
    /// Has the run stop at the first statement after this step. [`Self::advance`] then gets there.
    pub(crate) fn go_to(&mut self, step: u64) -> Result<(), DebugError> {
        self.session.return_to(step.min(self.session.inputs().last_step()))?;
        self.stop = None;
        self.trail.clear();
        self.travel = Travel::Forward { skipped: None, stepper: None, reason: Reason::Step };
        self.interrupt(Reason::Pause)
    }

    /// Gives the controls back to the person, if steps that have been played are being played again. A step that was stopped
    /// part way is first finished as it began.
    pub(crate) fn take_over(&mut self) {
        if self.stop.is_none() && matches!(self.travel, Travel::Forward { skipped: None, stepper: None, .. }) {
            self.session.forget_future();
        }
    }

    /// See `Session::take_art_of`. A cart that is stopped cannot.
    pub(crate) fn take_art_of(&mut self, cart: Cart) -> bool {
        self.trail.clear();
        self.is_live() && self.session.take_art_of(cart)
    }

    pub(crate) fn set_tracing(&mut self, is_on: bool) {
        self.session.console_mut().set_tracing(is_on);
    }

    /// What drew a pixel that is to be seen at the stop: in this frame so far, or else in the one before.
    pub(crate) fn drew(&mut self, [x, y]: [u8; 2]) -> Result<Answer, DebugError> {
        let (question, step) = (Question::Drew(format!("{x},{y}")), self.stopped()?.moment().step);
        if let found @ Answer::Found(_) = self.ask(&question)? {
            return Ok(found);
        }
        let mut before = self.session.silent_fork()?;
        before.return_to(step - 1)?;
        Inquiry::default().ask(&question, &before)
    }
}
