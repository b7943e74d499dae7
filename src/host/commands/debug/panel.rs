//! The game beside the code, in the studio's page. It always runs under the debugger, and follows each change to its files.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::inspection::Handles;
use super::launch::Run;
use super::{Adapter, wire};
use crate::cart::{Art, Label};
use crate::console::{Environment, Input, Options, State};
use crate::debugger::{Answer, Clue, Debugger, Reason};
use crate::explorer::Placement;
use crate::host::browser::Reply;
use crate::host::report::{self, Result};
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::source_cart::SourceCart;
use crate::machine::video::Picture;
use crate::player::input::{self, Audience};
use crate::player::{Settings, Setup, overlay};
use crate::session::{Inputs, Mark, Session, StepInput};

/// How long a tick may take, with going back or catching up, before the page gets a turn.
const SLICE: Duration = Duration::from_millis(8);
/// Hitboxes are drawn in thin lines, on a picture that is so many times as large.
const OVERLAY_SCALE: usize = 4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// Starts the game from nothing.
    Start(Beginning),
    /// Brings the game to the same moment with its files as they are now. With `true`, only its art has changed.
    Follow(bool),
    /// Tells whether there is time to go back or to catch up too, which there is not if the page is behind.
    Tick(bool),
    /// Of the Debug Adapter Protocol. Its response and its events come back at once.
    Debug(wire::Request),
    GoTo(u64),
    Marks(()),
    Drew([u8; 2]),
    ShowHitboxes(bool),
    /// Writes the picture into the cart.
    TakeLabel(()),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Beginning {
    cart: PathBuf,
    /// The seconds that local time is ahead.
    utc_offset: i32,
    placement: Option<Placement>,
}

pub struct GamePanel {
    pub inbox: input::Inbox,
    controls: input::Devices,
    settings: Settings,
    adapter: Adapter,
    cart: PathBuf,
    /// With `story`, what leads any version of the game to this moment. The session's own timeline will not do: new art
    /// makes it begin anew, at a state of the old code.
    options: Options,
    story: Inputs,
    /// Whether this version failed part way through the story, whose rest is kept for the next.
    has_fallen_short: bool,
    /// A new version on its way through the story. The old one plays on meanwhile.
    successor: Option<Session>,
    shows_hitboxes: bool,
    picture: Box<Picture>,
}

impl Default for GamePanel {
    fn default() -> Self {
        let mut adapter = Adapter { is_configured: true, ..Adapter::new() };
        adapter.sender.waiting = Some(Vec::new());
        let (inbox, controls, settings, cart, options, story) = Default::default();
        Self {
            inbox,
            controls,
            settings,
            adapter,
            cart,
            options,
            story,
            has_fallen_short: false,
            successor: None,
            shows_hitboxes: false,
            picture: Box::new([0; _]),
        }
    }
}

impl GamePanel {
    pub fn obey(&mut self, request: Request, reply: &mut Reply) -> Result<Value> {
        match request {
            Request::Start(beginning) => self.start(beginning)?,
            Request::Follow(is_only_art) => self.follow(is_only_art)?,
            Request::Tick(has_time) => return Ok(self.tick(has_time, reply)),
            Request::Debug(request) => return Ok(self.debug(request)),
            Request::GoTo(step) => {
                self.debugger()?.go_to(step).map_err(report::failure)?;
                self.adapter.handles = Handles::default();
            }
            Request::Marks(()) => return Ok(self.debugger()?.session().marks().iter().map(described_mark).collect()),
            Request::Drew(pixel) => {
                return match self.debugger()?.drew(pixel).map_err(report::failure)? {
                    Answer::Found(clues) => Ok(clues.iter().map(described_clue).collect()),
                    Answer::Nothing(why) => Err(report::failure(why)),
                };
            }
            Request::ShowHitboxes(is_on) => self.shows_hitboxes = is_on,
            Request::TakeLabel(()) => {
                let source = SourceCart::open(&self.cart)?;
                source.write(&Art { label: Some(Label(self.picture.clone())), ..source.art() })?;
            }
        }
        Ok(Value::Null)
    }

    fn debugger(&mut self) -> Result<&mut Debugger> {
        self.adapter.debugger().map_err(|_| report::failure("the game is not running"))
    }

    fn debug(&mut self, request: wire::Request) -> Value {
        // A test takes the game's place, until the next change or start.
        if request.command == "launch" {
            self.record();
            (self.adapter.run, self.successor) = (None, None);
        }
        self.adapter.serve(Ok(request));
        self.take_messages()
    }

    fn take_messages(&mut self) -> Value {
        self.adapter.sender.waiting.replace(Vec::new()).unwrap_or_default().into()
    }

    fn start(&mut self, Beginning { cart, utc_offset, placement }: Beginning) -> Result {
        (self.cart, self.options) = (cart, Options { utc_offset, ..Options::default().at_present() });
        (self.story, self.adapter.run, self.successor) = Default::default();
        let mut session = new_session(&self.cart, &self.options)?;
        if let Some(placement) = placement {
            placement.apply(&mut session).map_err(report::failure)?;
        }
        self.has_fallen_short = false;
        self.adopt(session);
        Ok(())
    }

    /// A version that does not compile leaves the old one playing.
    fn follow(&mut self, is_only_art: bool) -> Result {
        self.record();
        if is_only_art && self.successor.is_none() && self.is_game() {
            let cart = Library::new(Origin::File(self.cart.clone())).first()?;
            if self.debugger()?.take_art_of(cart) {
                return Ok(());
            }
        }
        let mut session = new_session(&self.cart, &self.options)?;
        session.set_silent(true);
        self.successor = Some(session);
        Ok(())
    }

    /// Whether there is a run, and it is no test.
    fn is_game(&self) -> bool {
        self.adapter.run.as_ref().is_some_and(Run::outlasts_cart)
    }

    /// Makes the story end at this moment. A step that has only begun is left out, unless it has failed.
    fn record(&mut self) {
        let Some(run) = self.adapter.run.as_mut().filter(|run| run.outlasts_cart()) else { return };
        let stop = run.debugger.stop().map(|stop| (stop.moment().step, matches!(stop.reason, Reason::Error(_))));
        let session = run.debugger.session();
        let now = match stop {
            Some((_, true)) if self.has_fallen_short => return,
            Some((step, has_failed)) => step - u64::from(!has_failed),
            None => session.position(),
        };
        self.story.end_at(session.first_step().min(self.story.last_step()));
        extend(&mut self.story, session, now);
    }

    fn adopt(&mut self, mut session: Session) {
        session.set_silent(false);
        self.adapter.run = Some(Run::of(session));
        self.adapter.handles = Handles::default();
        self.adapter.launched = <_>::default();
        self.adapter.files.clear();
        self.adapter.follow_cart();
    }

    /// Takes the successor a step on, and has it take over when it has arrived or failed.
    fn catch_up(&mut self) {
        let Some(mut session) = self.successor.take() else { return };
        let has_failed = matches!(session.console().state(), State::Failed(_));
        if !has_failed && session.position() < self.story.last_step() {
            let StepInput { actions, input } = self.story.at(session.position() + 1);
            // An action that the new code has no use for changes nothing.
            actions.into_iter().for_each(|action| _ = session.act(action));
            session.step(&input);
            session.take_effects();
            self.successor = Some(session);
            return;
        }
        // The debugger is to meet the error itself, and stop before it.
        if has_failed && session.return_to(session.position().saturating_sub(1)).is_err() {
            return;
        }
        let stop = self.is_game().then(|| self.debugger().ok()?.stop()).flatten();
        let was_paused = stop.is_some_and(|stop| !matches!(stop.reason, Reason::Error(_) | Reason::Breakpoint(..)));
        self.has_fallen_short = has_failed;
        self.adopt(session);
        if let Some(run) = self.adapter.run.as_mut().filter(|_| was_paused && !has_failed) {
            let _ = run.debugger.interrupt(Reason::Pause);
        }
        self.adapter.sender.event("continued", json!({}));
    }

    fn tick(&mut self, has_time: bool, reply: &mut Reply) -> Value {
        let (began, input) = (Instant::now(), self.input());
        if self.adapter.is_running() && !self.adapter.is_going_back() {
            self.play(input, reply);
        }
        while has_time && began.elapsed() < SLICE && (self.adapter.is_going_back() || self.successor.is_some()) {
            if self.adapter.is_going_back() { self.adapter.advance(Input::default()) } else { self.catch_up() }
        }
        reply.picture = self.draw();
        let mut status = json!({"messages": self.take_messages(), "isTest": !self.is_game()});
        if let Some(successor) = &self.successor {
            status["caughtUp"] = (successor.position() as f64 / self.story.last_step().max(1) as f64).into();
        }
        if let Some(Run { debugger, .. }) = &mut self.adapter.run {
            let stop = debugger.stop().map(|stop| (stop.moment().step - 1, stop.frame_number()));
            let session = debugger.session();
            let (step, frame) = stop.unwrap_or((session.position(), session.console().flips()));
            let (first, last) = (session.first_step(), session.inputs().last_step());
            status["run"] =
                json!({"isStopped": stop.is_some(), "frame": frame, "step": step, "first": first, "last": last});
        }
        status
    }

    fn input(&mut self) -> Input {
        let reads_mouse = self.adapter.run.as_ref().is_some_and(|run| run.debugger.session().console().reads_mouse());
        let audience = if reads_mouse { Audience::Devkit { is_locked: false } } else { Audience::Cart };
        let setup = Setup { is_bare: true, ..Setup::default() };
        let input = self.controls.read(self.inbox.take(), audience, &self.settings, &setup).input;
        if reads_mouse { input } else { Input { buttons: input.buttons, ..Input::default() } }
    }

    fn play(&mut self, input: Input, reply: &mut Reply) {
        let is_game = self.is_game();
        if let Some(Run { debugger, .. }) = &mut self.adapter.run {
            debugger.set_tracing(self.shows_hitboxes);
            if is_game && input.buttons != Input::default().buttons {
                debugger.take_over();
            }
        }
        self.adapter.advance(input);
        let Some(Run { debugger, .. }) = &self.adapter.run else { return };
        if debugger.is_stopped() {
            // The run may be gone before the next change, if the person goes on from an error.
            return self.record();
        }
        reply.samples = debugger.session().samples().to_vec();
        if is_game && self.successor.is_some() {
            extend(&mut self.story, debugger.session(), debugger.session().position());
        }
    }

    fn draw(&mut self) -> Vec<u8> {
        let Some(Run { debugger, .. }) = &mut self.adapter.run else { return self.picture.to_vec() };
        let console = if debugger.is_stopped() {
            debugger.stop().expect("it is stopped").console()
        } else {
            debugger.session().console()
        };
        *self.picture = *console.picture();
        if self.shows_hitboxes {
            overlay::draw_enlarged(&self.picture, console, OVERLAY_SCALE)
        } else {
            self.picture.to_vec()
        }
    }
}

/// It has no saves, so a game can reach nothing but its own project's files.
fn new_session(cart: &Path, options: &Options) -> Result<Session> {
    let library = Library::new(Origin::File(cart.to_owned()));
    Session::new(library.first()?, Environment::new(library.carts()?.clone(), None), options.clone())
}

/// Adds the session's steps that a story lacks, up to `last`.
fn extend(story: &mut Inputs, session: &Session, last: u64) {
    while story.last_step() < last {
        story.push(session.inputs().at(story.last_step() + 1));
    }
}

fn described_mark(&(step, mark): &(u64, Mark)) -> Value {
    let kind = match mark {
        Mark::Failed | Mark::Notice => "error",
        Mark::Late => "late",
        Mark::Saved => "saved",
        Mark::Printed => "printed",
    };
    json!({"step": step, "kind": kind})
}

fn described_clue(Clue { what, stack, .. }: &Clue) -> Value {
    let stack = stack.iter().map(|(function, at)| json!({"name": function, "file": at.file, "line": at.line}));
    json!({"what": what, "stack": stack.collect::<Value>()})
}
