//! `bonk8 debug`: the debugger's side of the Debug Adapter Protocol.

mod breakpoints;
mod inspection;
mod launch;
#[cfg(target_os = "wasi")]
pub mod panel;
#[cfg(feature = "window")]
mod window;
mod wire;

use std::sync::mpsc::TryRecvError;

use inspection::{Handles, MAIN_THREAD};
use launch::Run;
pub use launch::{FAILED_TEST, FailedTest};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::{Garbled, Request, Sender};

use crate::console::{Input, State};
use crate::debugger::{DebugError, Debugger, Motion, Progress, Reason};
use crate::host::report;

type Outcome = Result<Value, Failure>;

#[derive(clap::Args, Debug)]
#[group(id = "debug")]
pub struct Args {}

/// Why a request was not carried out.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("bonk8 does not know the request `{0}`")]
    UnknownCommand(String),
    #[error("the arguments are not the protocol's: {0}")]
    Arguments(#[from] serde_json::Error),
    #[error("no game is running: send `launch` first")]
    NoGame,
    #[error("a game has been launched already")]
    SecondGame,
    #[error("there is no {0} with the number {1}")]
    Unknown(&'static str, usize),
    #[error("`{0}` is not an address, such as 0x6000")]
    Address(String),
    #[error("the game has not stopped on an error")]
    NoError,
    #[error("`until` is for the game's own prompt: here, give a breakpoint a condition")]
    Until,
    #[error(transparent)]
    Launch(#[from] report::Error),
    #[error(transparent)]
    Debug(#[from] DebugError),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Greeting {
    lines_start_at1: Option<bool>,
    columns_start_at1: Option<bool>,
}

#[derive(Deserialize)]
struct Filters {
    filters: Vec<String>,
}

#[derive(Default)]
struct Adapter {
    sender: Sender,
    /// What follows the response that is being made.
    events: Vec<(&'static str, Value)>,
    /// The editor's numbers for the first line and column: 0 or 1.
    first_line: usize,
    first_column: usize,
    launched: launch::Arguments,
    run: Option<Run>,
    /// The editor has set its breakpoints, so the game may begin.
    is_configured: bool,
    is_disconnected: bool,
    stops_on_errors: bool,
    breakpoints: Vec<breakpoints::Placed>,
    latest_breakpoint_id: usize,
    /// Of the carts that have run, as their errors name them.
    files: Vec<String>,
    handles: Handles,
}

pub fn run(_: &Args) -> report::Result {
    let inbox = wire::listen();
    let mut adapter = Adapter::new();
    while !adapter.is_disconnected {
        #[cfg(feature = "window")]
        if adapter.run.as_ref().is_some_and(|run| !run.is_headless) {
            let outcome = window::serve(&mut adapter, &inbox);
            if let Err(cause) = &outcome {
                adapter.sender.output("important", &format!("{cause}; `\"headless\": true` needs no window"));
            }
            adapter.end(outcome.is_err());
            if crate::host::interruption::is_asked() {
                break;
            }
            continue;
        }
        match if adapter.is_running() { inbox.try_recv() } else { inbox.recv().map_err(TryRecvError::from) } {
            Ok(request) => adapter.serve(request),
            Err(TryRecvError::Empty) => adapter.advance(Input::default()),
            Err(TryRecvError::Disconnected) => break,
        }
    }
    Ok(())
}

impl Adapter {
    fn new() -> Self {
        Self { first_line: 1, first_column: 1, stops_on_errors: true, ..Self::default() }
    }

    fn debugger(&mut self) -> Result<&mut Debugger, Failure> {
        self.run.as_mut().map(|run| &mut run.debugger).ok_or(Failure::NoGame)
    }

    fn is_running(&self) -> bool {
        self.is_configured && self.run.as_ref().is_some_and(|run| !run.debugger.is_stopped())
    }

    #[cfg(feature = "editor")]
    fn is_going_back(&self) -> bool {
        self.is_running() && self.run.as_ref().is_some_and(|run| !run.debugger.is_going_forward())
    }

    /// Whether it is on its way to `stopAtFrame`, which no one wants to watch.
    #[cfg(feature = "window")]
    fn is_seeking_frame(&self) -> bool {
        self.is_running() && self.launched.stop_at_frame.is_some()
    }

    fn serve(&mut self, request: Result<Request, Garbled>) {
        let request = match request {
            Ok(request) => request,
            Err(cause) => return self.sender.respond(&Request::default(), Err(cause.to_string())),
        };
        let outcome = self.obey(&request);
        self.sender.respond(&request, outcome.map_err(|cause| cause.to_string()));
        for (event, body) in std::mem::take(&mut self.events) {
            self.sender.event(event, body);
        }
    }

    fn obey(&mut self, request: &Request) -> Outcome {
        fn arguments<T: DeserializeOwned>(request: &Request) -> Result<T, Failure> {
            Ok(serde_json::from_value(if request.arguments.is_null() { json!({}) } else { request.arguments.clone() })?)
        }
        match request.command.as_str() {
            "initialize" => return Ok(self.initialize(&arguments(request)?)),
            "launch" => self.launch(arguments(request)?)?,
            "configurationDone" => self.is_configured = true,
            "setBreakpoints" => return self.set_breakpoints(arguments(request)?),
            "setExceptionBreakpoints" => {
                self.stops_on_errors = !arguments::<Filters>(request)?.filters.is_empty();
                self.arm();
            }
            "dataBreakpointInfo" => return self.data_breakpoint_info(arguments(request)?),
            "setDataBreakpoints" => return self.set_data_breakpoints(arguments(request)?),
            "continue" => return self.resume(Motion::Continue),
            "next" => return self.resume(Motion::StepOver),
            "stepIn" => return self.resume(Motion::StepIn),
            "stepOut" => return self.resume(Motion::StepOut),
            "stepBack" => return self.resume(Motion::StepBack),
            "reverseContinue" => return self.resume(Motion::ReverseContinue),
            "pause" => self.debugger()?.interrupt(Reason::Pause)?,
            "threads" => return Ok(self.threads()),
            "stackTrace" => return self.stack_trace(&arguments(request)?),
            "scopes" => return self.scopes(&arguments(request)?),
            "variables" => return self.variables(&arguments(request)?),
            "setVariable" => return self.set_variable(&arguments(request)?),
            "evaluate" => return self.evaluate(&arguments(request)?),
            "readMemory" => return self.read_memory(&arguments(request)?),
            "exceptionInfo" => return self.exception_info(),
            "terminate" => self.events.extend(self.run.take().map(|_| ("terminated", json!({})))),
            "disconnect" => (self.run, self.is_disconnected) = (None, true),
            other => return Err(Failure::UnknownCommand(other.to_owned())),
        }
        Ok(json!({}))
    }

    fn initialize(&mut self, greeting: &Greeting) -> Value {
        self.first_line = greeting.lines_start_at1.unwrap_or(true).into();
        self.first_column = greeting.columns_start_at1.unwrap_or(true).into();
        self.events.push(("initialized", json!({})));
        json!({
            "supportsConfigurationDoneRequest": true,
            "supportsConditionalBreakpoints": true,
            "supportsHitConditionalBreakpoints": true,
            "supportsLogPoints": true,
            "supportsDataBreakpoints": true,
            "supportsStepBack": true,
            "supportsSetVariable": true,
            "supportsEvaluateForHovers": true,
            "supportsReadMemoryRequest": true,
            "supportsExceptionInfoRequest": true,
            "supportsTerminateRequest": true,
            "exceptionBreakpointFilters": [{"filter": "error", "label": "Errors, in coroutines too", "default": true}],
        })
    }

    fn launch(&mut self, arguments: launch::Arguments) -> Result<(), Failure> {
        if self.run.is_some() {
            return Err(Failure::SecondGame);
        }
        self.launched = arguments.resolved()?;
        let run = self.run.insert(self.launched.start()?);
        if self.launched.stop_on_entry && !self.launched.no_debug {
            run.debugger.interrupt(Reason::Entry)?;
        }
        self.files.clear();
        self.follow_cart();
        Ok(())
    }

    fn resume(&mut self, motion: Motion) -> Outcome {
        self.debugger()?.resume(motion)?;
        self.handles = Handles::default();
        let stopped = self.stopped_event();
        self.events.extend(stopped.map(|body| ("stopped", body)));
        Ok(json!({"allThreadsContinued": true}))
    }

    /// Moves a running game a little.
    fn advance(&mut self, input: Input) {
        let Some(run) = &mut self.run else { return };
        if run.is_done() {
            return self.end(false);
        }
        let frame = run.debugger.session().console().flips() + 1;
        let is_wanted_frame = self.launched.stop_at_frame.take_if(|wanted| frame >= *wanted).is_some();
        let interrupted = if is_wanted_frame { run.debugger.interrupt(Reason::Pause) } else { Ok(()) };
        let input = match run.input(input) {
            Ok(input) => input,
            Err(error) => {
                self.sender.output("stderr", &error.to_string());
                return self.end(true);
            }
        };
        let progress = interrupted.and_then(|()| run.debugger.advance(&input));
        for line in run.debugger.take_output() {
            self.sender.output("stdout", &line);
        }
        match (progress, run.debugger.session().console().state()) {
            (Ok(Progress::Ended), State::Failed(error)) => {
                self.sender.output("stderr", &error.to_string());
                self.end(true);
            }
            (Ok(Progress::Ended), _) if !run.outlasts_cart() => self.end(false),
            (Ok(Progress::Going | Progress::Ended), _) => self.follow_cart(),
            (Ok(Progress::Stopped), _) => {
                if let Some(body) = self.stopped_event() {
                    self.sender.event("stopped", body);
                }
            }
            (Err(cause), _) => {
                self.sender.output("important", &cause.to_string());
                self.end(true);
            }
        }
    }

    /// Numbers the threads of a cart that has just stopped, and says why it has.
    fn stopped_event(&mut self) -> Option<Value> {
        let stop = self.run.as_mut()?.debugger.stop()?;
        let ((threads, current), frame, reason) = (stop.threads(), stop.frame_number(), stop.reason.clone());
        self.handles.threads = threads;
        let (word, text, hit) = match reason {
            Reason::Entry => ("entry", None, None),
            Reason::Step => ("step", None, None),
            Reason::Pause => ("pause", None, None),
            Reason::Breakpoint(index, trouble) => {
                let text = trouble.map(|cause| format!("cannot work out the breakpoint's expression: {cause}"));
                ("breakpoint", text, self.breakpoint_id(index))
            }
            Reason::Change(_, change) => ("data breakpoint", Some(change), None),
            Reason::Error(message) => ("exception", Some(message), None),
        };
        let mut body = json!({
            "reason": word,
            "description": format!("Paused in frame {frame}"),
            "threadId": MAIN_THREAD + current,
            "allThreadsStopped": true,
            "hitBreakpointIds": Vec::from_iter(hit),
        });
        if let Some(text) = text {
            self.sender.output("console", &format!("frame {frame}: {text}"));
            body["text"] = text.into();
        }
        Some(body)
    }

    fn end(&mut self, has_failed: bool) {
        if self.run.take().is_some() {
            self.sender.event("exited", json!({"exitCode": u8::from(has_failed)}));
            self.sender.event("terminated", json!({}));
        }
    }
}
