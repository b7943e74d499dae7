//! The debugger in the window: questions at the prompt, the timeline to drag, and a click on a pixel.

use super::context::Context;
use super::input::Reading;
use super::screens::canvas::Canvas;
use super::speed::Speed;
use super::timeline_bar::{self, BAR, Plot};
use super::{Capture, MouseButton, Request};
use crate::console::State;
use crate::debugger::{Answer, Clue, Condition, DebugError, Inquiry, Question};
use crate::session::Session;
use crate::spec::area::{Area, Point};

/// What the screen shows of an answer, and all of it for the terminal.
pub struct Reply {
    pub brief: String,
    pub whole: String,
}

#[derive(Default)]
pub struct Inspector {
    inquiry: Inquiry,
    /// What `until` is waiting for, and the step at which it was last false.
    awaited: Option<(Condition, u64)>,
    is_dragging: bool,
    plot: Option<Plot>,
}

impl Inspector {
    /// Gives nothing for a line that is code.
    pub fn answer(
        &mut self,
        line: &str,
        session: &mut Session,
        context: &mut Context,
    ) -> Option<Result<Reply, DebugError>> {
        // The line may be a statement, which changes what is plotted.
        self.plot = None;
        if line == "replay" {
            let bytes = session.timeline().to_string().into_bytes();
            let name = session.console().game().file_name().split('.').next().unwrap_or_default().to_owned();
            context.requests.push(Request::Keep(Capture { name, extension: ".replay", bytes, is_carts_own: false }));
            return Some(Ok(Reply::plain("--input plays it again")));
        }
        Some(Question::parse(line)?.and_then(|question| match question {
            Question::Until(_) if *session.console().state() != State::Running => Err(DebugError::NeverTrue),
            Question::Until(condition) => {
                self.awaited = Some((condition, session.position()));
                context.speed = Speed::Normal;
                Ok(Reply::plain("playing on"))
            }
            Question::Drew(_) => self.inquiry.ask(&question, session).map(Reply::of),
            _ => self.inquiry.ask(&question, session).and_then(|answer| go_to(answer, session, context)),
        }))
    }

    /// To be called after each tick. Gives the answer of `until`, once it has one.
    pub fn wait(&mut self, session: &mut Session, context: &mut Context) -> Option<Result<Reply, DebugError>> {
        let (condition, since) = self.awaited.take().filter(|_| context.speed != Speed::Frozen)?;
        let is_between_frames = session.position() > since && session.step_on_screen() > since;
        let found = match is_between_frames.then(|| condition.holds(session)) {
            Some(Ok(true)) => Inquiry::first_true(&condition, session, since),
            Some(Err(cause)) => Err(cause),
            _ if *session.console().state() != State::Running => Err(DebugError::NeverTrue),
            _ => Ok(None),
        };
        let Some(found) = found.transpose() else {
            let since = if is_between_frames { session.step_on_screen() } else { since.min(session.position()) };
            self.awaited = Some((condition, since));
            return None;
        };
        context.speed = Speed::Frozen;
        Some(found.and_then(|clue| go_to(Answer::Found(vec![clue]), session, context)))
    }

    /// Follows the mouse over a game that is still, and gives the pixel that it has clicked on.
    pub fn follow_mouse(&mut self, reading: &Reading, session: &mut Session, context: &mut Context) -> Option<Point> {
        let (pointer, left) = (reading.activity.pointer, MouseButton::Left as u8);
        let (at, has_clicked) = (Point::new(pointer.x, pointer.y), reading.clicked & left != 0);
        self.is_dragging = if has_clicked { BAR.contains(at) } else { self.is_dragging && pointer.buttons & left != 0 };
        let target = if self.is_dragging && reading.pointed.is_some() {
            timeline_bar::marked_step_at(at.x, session).unwrap_or_else(|| timeline_bar::step_at(at.x, session))
        } else if !BAR.contains(at) || pointer.wheel == 0 {
            return (has_clicked && Area::WHOLE.contains(at)).then_some(at);
        } else if pointer.wheel > 0 {
            session.previous_frame()?
        } else {
            session.position() + 1
        };
        context.speed = Speed::Frozen;
        session.console_mut().set_tracing(context.shows_hitboxes);
        if let Err(cause) = session.seek(session.end_of_frame(target)) {
            context.complain("cannot go there", &cause);
        }
        None
    }

    /// Works on the plot of an expression, or with none drops it.
    pub fn plot(&mut self, code: Option<&str>, session: &Session) {
        self.plot.take_if(|plot| code.is_none_or(|code| !plot.is_of(code, session)));
        if let Some(code) = code {
            self.plot.get_or_insert_with(|| Plot::new(code, session)).extend();
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, session: &Session) {
        timeline_bar::draw(canvas, session);
        if let Some(plot) = self.plot.as_ref().filter(|_| !matches!(session.console().state(), State::Failed(_))) {
            plot.draw(canvas, session);
        }
    }
}

/// Freezes the game at the end of the frame that an answer is about. What came after stays on the timeline.
fn go_to(answer: Answer, session: &mut Session, context: &mut Context) -> Result<Reply, DebugError> {
    if let Answer::Found(clues) = &answer {
        context.speed = Speed::Frozen;
        session.console_mut().set_tracing(context.shows_hitboxes);
        session.seek(session.end_of_frame(clues[0].moment.step))?;
    }
    Ok(Reply::of(answer))
}

impl Reply {
    fn plain(text: &str) -> Self {
        Self { brief: text.to_owned(), whole: text.to_owned() }
    }

    fn of(answer: Answer) -> Self {
        let Answer::Found(clues) = &answer else { return Self::plain(&answer.to_string()) };
        let brief = |Clue { what, stack, .. }: &Clue| match stack.first() {
            Some((_, at)) => format!("{}:{} {what}", at.file.rsplit(['/', '\\']).next().unwrap_or_default(), at.line),
            None => what.clone(),
        };
        Self { brief: clues.iter().map(brief).collect::<Vec<_>>().join("\n"), whole: answer.to_string() }
    }
}
