//! The four questions about a run: `changed`, `drew`, `when` and `until`.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::breakpoints::{Code, Formula, Traps};
use super::expression::{Datum, Expression, Trouble};
use super::frozen::{self, Frozen};
use super::motion::Stretches;
use super::scan::{Scan, Sight};
use super::{DebugError, pixels, shown, watchable};
use crate::console::{CodeError, Console, Input, Location, State, Typed};
use crate::lua::{Flow, Instruction, Observer, TOO_LONG, View};
use crate::session::{Moment, Session};
use crate::spec::fix::Fix;
use crate::spec::p8scii;

/// `drew` looks through at most so many steps of a frame that never ends.
const LONGEST_FRAME: u64 = 600;

/// An expression that is true or not, among the globals and the locals of the top level.
#[derive(Clone, Debug)]
pub struct Condition(Formula);

impl Condition {
    /// One that fails is false, as its tables may not have been made yet.
    pub fn holds(&self, session: &mut Session) -> Result<bool, DebugError> {
        match self.read(session.console_mut()) {
            Err(DebugError::Code(CodeError::Failed(message))) if message != TOO_LONG => Ok(false),
            other => other,
        }
    }

    fn read(&self, console: &mut Console) -> Result<bool, DebugError> {
        match self.0.direct.as_ref().map(|direct| direct.evaluate(&console.view(), None).map(Datum::is_true)) {
            Some(Ok(truth)) => Ok(truth),
            Some(Err(Trouble::Fails)) => Ok(false),
            _ => Ok(look(console, &format!("not not ({}\n)", self.0.text))? == "true"),
        }
    }
}

/// The values of some code, as a line.
fn look(console: &mut Console, code: &str) -> Result<String, DebugError> {
    Ok(console.look(&Typed::compile(&p8scii::from_unicode(code.as_bytes()))?)?.pop().unwrap_or_default())
}

#[derive(Clone, Debug)]
pub enum Question {
    /// Which statement last changed this?
    Changed(String),
    /// Which calls touched the pixel at these two expressions in this frame?
    Drew(String),
    /// In which frame was this first true?
    When(Condition),
    /// The front end plays on while this does not hold, and then asks [`Inquiry::first_true`].
    Until(Condition),
}

impl Question {
    /// Gives nothing for a line that is code, such as `when=3`.
    pub fn parse(line: &str) -> Option<Result<Self, DebugError>> {
        let (word, rest) = line.trim().split_once(char::is_whitespace)?;
        let is_code = |text: &str| Typed::compile(&p8scii::from_unicode(text.as_bytes())).is_ok();
        let (rest, formula) = (rest.trim().to_owned(), Formula::parse(rest));
        Some(match word {
            _ if formula.is_err() && is_code(line) => return None,
            "changed" => watchable(&rest).map(|_| Self::Changed(rest)),
            "drew" => formula.map(|_| Self::Drew(rest)),
            "when" => formula.map(|formula| Self::When(Condition(formula))),
            "until" => formula.map(|formula| Self::Until(Condition(formula))),
            _ => return None,
        })
    }
}

/// Something that happened at a moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clue {
    /// Such as `hero.life went from 3 to 2`.
    pub what: String,
    pub moment: Moment,
    /// Counted from 1.
    pub frame: u64,
    /// The functions that were running, innermost first.
    pub stack: Vec<(String, Location)>,
}

#[derive(Clone, Debug)]
pub enum Answer {
    /// The latest first.
    Found(Vec<Clue>),
    Nothing(String),
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let clues = match self {
            Self::Found(clues) => clues,
            Self::Nothing(why) => return out.write_str(why),
        };
        let mut text = String::new();
        for Clue { what, frame, stack, .. } in clues {
            if let Some((_, at)) = stack.first() {
                write!(text, "{}:{}: ", at.file, at.line)?;
            }
            writeln!(text, "frame {frame}: {what}")?;
            for (depth, (function, at)) in stack.iter().enumerate() {
                let lead = if depth == 0 { "in" } else { "called from" };
                writeln!(text, "  {lead} {function} at {}:{}: {}", at.file, at.line, at.text.trim())?;
            }
        }
        out.write_str(text.trim_end())
    }
}

/// Answers questions about a session, which it never changes. The session must keep checkpoints.
#[derive(Default)]
pub struct Inquiry {
    /// The latest `changed`, what it found, and the steps at which asking again goes on from there.
    latest: Option<(String, Moment, [u64; 2])>,
}

impl Inquiry {
    /// About the run up to where the session is. `until` is answered as `when` is.
    pub fn ask(&mut self, question: &Question, session: &Session) -> Result<Answer, DebugError> {
        self.ask_at(question, session, None)
    }

    pub(super) fn ask_at(
        &mut self,
        question: &Question,
        session: &Session,
        now: Option<Moment>,
    ) -> Result<Answer, DebugError> {
        let position = session.position();
        let (latest, end) = (self.latest.take(), now.unwrap_or(Moment { step: position, instruction: u64::MAX }));
        match question {
            Question::Changed(path) => {
                let again = latest.filter(|(asked, _, steps)| asked == path && steps.contains(&position));
                let answer = changed(path, session, again.as_ref().map_or(end, |&(_, found, _)| found))?;
                self.latest = match &answer {
                    Answer::Found(clues) => clues.first().map(|Clue { moment, .. }| {
                        (path.clone(), *moment, [position, session.end_of_frame(moment.step)])
                    }),
                    Answer::Nothing(_) => again,
                };
                Ok(answer)
            }
            Question::Drew(pixel) => drew(pixel, session, now),
            Question::When(condition) | Question::Until(condition) => {
                let clue = match first_true(condition, session, session.first_step(), end.step)? {
                    None => first_true_for_a_moment(condition, session, end.step)?,
                    found => found,
                };
                let never =
                    || Answer::Nothing(format!("{} has not been true at the end of any frame", condition.0.text));
                Ok(clue.map_or_else(never, |clue| Answer::Found(vec![clue])))
            }
        }
    }

    /// What made a condition true in the first frame that ended so, after the step `since`.
    pub fn first_true(condition: &Condition, session: &Session, since: u64) -> Result<Option<Clue>, DebugError> {
        first_true(condition, session, since, session.position())
    }
}

fn clue_at(frozen: &mut Frozen, what: &str) -> Clue {
    let by = frozen.instruction().and_then(Instruction::built_in_name).map(|name| format!(", by {name}"));
    let stack = frozen.stack(&Code::of(&frozen.game()));
    Clue {
        what: format!("{what}{}", by.unwrap_or_default()),
        moment: frozen.moment(),
        frame: frozen.frame_number(),
        stack,
    }
}

fn changed(path: &str, session: &Session, before: Moment) -> Result<Answer, DebugError> {
    let expression = Arc::new(watchable(path)?);
    let (traps, mut copy) = (Arc::new(Traps::watching(vec![expression.clone()])), session.silent_fork()?);
    for steps in Stretches::back_from(session, before.step) {
        copy.return_to(steps.start() - 1)?;
        let mut latest = None;
        for step in steps {
            for (_, sight) in copy.observe(Scan::new(traps.clone()), &Input::default()).sightings {
                let Sight::Change { change, writer, .. } = sight else { continue };
                let moment = Moment { step, instruction: writer.unwrap_or(0) };
                if moment < before {
                    latest = Some((moment, change, writer.is_some()));
                }
            }
        }
        let Some((moment, change, has_writer)) = latest else { continue };
        let what = format!("{path} went from {} to {}", change.old, change.new);
        let mut clue = clue_at(&mut Frozen::at(session, moment)?, &what);
        if !has_writer {
            (clue.what, clue.stack) = (format!("{what}, from outside the cart's code"), Vec::new());
        }
        return Ok(Answer::Found(vec![clue]));
    }
    copy.return_to(0)?;
    let view = copy.console_mut().view();
    let first = expression.evaluate(&view, None).and_then(Datum::value).map_or_else(|_| "nil".to_owned(), shown);
    Ok(Answer::Nothing(format!("there is no earlier change: {path} began as {first}")))
}

fn drew(pixel: &str, session: &Session, now: Option<Moment>) -> Result<Answer, DebugError> {
    let last = now.map_or(session.step_on_screen(), |now| now.step);
    let mut copy = session.silent_fork()?;
    // A seek would leave a cart that is over with no variables.
    copy.return_to(last.saturating_sub(1))?;
    copy.seek(last)?;
    let values = look(copy.console_mut(), pixel)?;
    let coordinate = |text: &str| u8::try_from(Fix::parse(text.as_bytes())?.int()).ok().filter(|&it| it < 128);
    let (x, y) =
        values.split_once(", ").and_then(|(x, y)| coordinate(x).zip(coordinate(y))).ok_or(DebugError::NoPixel)?;
    let first = (*session.frame_up_to(last).start()).max(last.saturating_sub(LONGEST_FRAME));
    let ram = Box::new(*copy.console().ram());
    copy.return_to(first - 1)?;
    let (frame, code) = (copy.console().flips() + 1, Code::of(copy.console().game()));
    let touches = pixels::touches(&mut copy, first..=last, &ram, x, y)?;
    let clues = touches.into_iter().rev().filter(|touch| now.is_none_or(|now| touch.moment < now)).map(|touch| {
        let name = touch.instruction.built_in_name().unwrap_or_default();
        let what = format!("{name}({}) gave {x},{y} colour {}", touch.arguments.join(","), touch.colour);
        let stack = touch.levels.into_iter().filter_map(|level| frozen::describe(&code, level, None)).collect();
        Clue { what, moment: touch.moment, frame, stack }
    });
    let clues: Vec<_> = clues.collect();
    Ok(if !clues.is_empty() {
        Answer::Found(clues)
    } else if now.is_none() && session.shows_older_picture() {
        Answer::Nothing("this picture is older than the timeline: play on for a frame, and ask again".to_owned())
    } else {
        Answer::Nothing(format!("nothing has touched {x},{y} in frame {frame}"))
    })
}

/// Counts the instructions of a step.
#[derive(Default)]
struct Counter(u64);

impl Observer for Counter {
    fn before_instruction(&mut self, _: &Instruction, _: &mut View) -> Flow {
        self.0 += 1;
        Flow::Run
    }
}

fn first_true(condition: &Condition, session: &Session, since: u64, last: u64) -> Result<Option<Clue>, DebugError> {
    let mut copy = session.silent_fork()?;
    copy.return_to(since)?;
    let mut frame_start = since;
    while copy.position() < last {
        let end = session.end_of_frame(copy.position() + 1).min(last);
        copy.run_on_to(end);
        if condition.holds(&mut copy)? {
            return cause_of(condition, &mut copy, frame_start + 1, end).map(Some);
        } else if *copy.console().state() != State::Running && !copy.may_be_revived() {
            break;
        }
        frame_start = end;
    }
    Ok(None)
}

/// As for a hero who falls off the screen and is put back in the same frame. A condition that needs Lua is never found.
fn first_true_for_a_moment(condition: &Condition, session: &Session, last: u64) -> Result<Option<Clue>, DebugError> {
    let Some(direct) = condition.0.direct.clone() else { return Ok(None) };
    let is_false = Arc::new(Expression::Unary("not", Box::new(direct)));
    let (traps, mut copy) = (Arc::new(Traps::watching(vec![is_false])), session.silent_fork()?);
    copy.return_to(0)?;
    for step in copy.position() + 1..=last {
        for (_, sight) in copy.observe(Scan::new(traps.clone()), &Input::default()).sightings {
            if let Sight::Change { change, writer: Some(instruction), .. } = sight
                && change.new == "false"
            {
                let what = format!("{} became true, for part of the frame", condition.0.text);
                return Ok(Some(clue_at(&mut Frozen::at(session, Moment { step, instruction })?, &what)));
            }
        }
    }
    Ok(None)
}

/// Finds by bisection an instruction in these steps after which the condition holds, and before which it does not.
fn cause_of(condition: &Condition, copy: &mut Session, first: u64, last: u64) -> Result<Clue, DebugError> {
    copy.return_to(first - 1)?;
    let mut count = copy.observe(Counter::default(), &Input::default()).0;
    while copy.position() < last && !condition.holds(copy)? {
        count = copy.observe(Counter::default(), &Input::default()).0;
    }
    let at = |instruction| Moment { step: copy.position(), instruction };
    let mut frozen = Frozen::at(copy, at(0))?;
    let holds = |frozen: &mut Frozen| frozen.with_value(&condition.0, None, |value| value.is_true()).unwrap_or(false);
    let was_true = holds(&mut frozen);
    let (mut false_at, mut true_at) = (0, if was_true { 0 } else { count });
    while true_at - false_at > 1 {
        let middle = u64::midpoint(false_at, true_at);
        frozen.move_to(at(middle))?;
        *if holds(&mut frozen) { &mut true_at } else { &mut false_at } = middle;
    }
    frozen.move_to(at(false_at))?;
    let mut clue = clue_at(&mut frozen, &format!("{} became true", condition.0.text));
    if was_true {
        (clue.what, clue.stack) = (format!("{} was true already", condition.0.text), Vec::new());
    }
    Ok(clue)
}

/// The value of an expression in a cart at rest, if that is a number.
pub(crate) fn number_in(console: &mut Console, code: &str) -> Option<Fix> {
    let direct = Expression::parse(code);
    match direct.as_ref().map(|direct| Ok(direct.evaluate(&console.view(), None)?.value()?.as_number())) {
        Some(Ok(number)) => number,
        Some(Err(Trouble::Fails)) => None,
        _ => Fix::parse(look(console, code).ok()?.as_bytes()),
    }
}
