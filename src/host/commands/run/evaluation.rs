//! `--eval`: code and questions, after a headless run.

use crate::console::State;
use crate::debugger::{Answer, Condition, DebugError, Inquiry, Question};
use crate::host::interruption;
use crate::host::report::{self, Result};
use crate::machine::clock::TICKS_PER_SECOND;
use crate::session::Session;
use crate::spec::p8scii;

/// The minutes of the game's own time after which `until` gives up.
const PATIENCE: u64 = 10;

/// Whether a line needs the run's checkpoints.
pub fn is_question(line: &str) -> bool {
    Question::parse(line).is_some()
}

/// Prints the answer to each line. `play` runs one more step.
pub fn evaluate(lines: &[String], session: &mut Session, mut play: impl FnMut(&mut Session)) -> Result {
    let mut inquiry = Inquiry::default();
    for line in lines {
        let answer = match Question::parse(line) {
            Some(Ok(Question::Until(condition))) => {
                play_until(&condition, session, &mut play).map(|it| vec![it.to_string()])
            }
            Some(question) => question.and_then(|it| inquiry.ask(&it, session)).map(|answer| vec![answer.to_string()]),
            None => session.run_typed(&p8scii::from_unicode(line.as_bytes())).map_err(DebugError::from),
        };
        for text in answer.map_err(|cause| report::failure(format!("cannot evaluate `{line}`: {cause}")))? {
            report::print(&format!("{text}\n"));
        }
    }
    Ok(())
}

fn play_until(
    condition: &Condition,
    session: &mut Session,
    play: &mut impl FnMut(&mut Session),
) -> std::result::Result<Answer, DebugError> {
    let mut since = session.position();
    for _ in 0..PATIENCE * 60 * u64::from(TICKS_PER_SECOND) {
        if *session.console().state() != State::Running || interruption::is_asked() {
            return Err(DebugError::NeverTrue);
        }
        play(session);
        if session.step_on_screen() > since {
            if condition.holds(session)? {
                let clue = Inquiry::first_true(condition, session, since)?;
                return Ok(Answer::Found(vec![clue.ok_or(DebugError::NeverTrue)?]));
            }
            since = session.position();
        }
    }
    Err(DebugError::GaveUp(PATIENCE))
}
