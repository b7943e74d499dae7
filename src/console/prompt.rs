//! Code that the author types while the cart waits, or after it has failed.

use std::io;
use std::sync::Arc;

use super::{CartServices, Console, Event, State};
use crate::compiler::{self, Program};
use crate::lua::api;
use crate::lua::{System, Vm};
use crate::spec::p8scii;

/// Why code from the prompt did not run to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CodeError {
    #[error("{0}")]
    Syntax(String),
    /// With Lua's message.
    #[error("{0}")]
    Failed(String),
    #[error("a cart has `{0}` only if its own code uses it")]
    MissingFunction(&'static str),
    #[error("a running game cannot be given new functions: add them to its code")]
    NewFunction,
    #[error("cannot copy the game: {0}")]
    Copy(#[from] io::Error),
}

/// A line for the prompt, compiled.
pub struct Typed {
    program: Program,
    /// Code that is no statement is an expression, which only looks.
    pub is_statement: bool,
    makes_functions: bool,
}

impl Typed {
    /// `code` is in P8SCII. As in PICO-8, `?` may come before an expression.
    pub fn compile(code: &[u8]) -> Result<Self, CodeError> {
        let code = code.trim_ascii();
        let expression = compiler::compile(&[b"return ", code.strip_prefix(b"?").unwrap_or(code)].concat());
        let is_statement = expression.is_err();
        let program = expression.or_else(|as_expression| {
            // Whichever reading got further is likelier to be the one that was meant.
            let is_further =
                |error: &compiler::SyntaxError| error.span.start + "return ".len() > as_expression.span.start;
            compiler::compile(code)
                .map_err(|error| if is_further(&error) { error.message } else { as_expression.message.clone() })
        });
        let program = program.map_err(CodeError::Syntax)?;
        Ok(Self { makes_functions: program.map.has_functions(), program, is_statement })
    }

    /// Whether it names this global.
    #[cfg(feature = "editor")]
    pub fn uses(&self, name: &[u8]) -> bool {
        self.program.globals.contains_key(name)
    }

    /// Gives what it printed with `printh`, and then its values, as lines. Of its events, only changes to saves stay.
    fn run(&self, vm: &mut Vm, services: &mut CartServices) -> Result<Vec<String>, CodeError> {
        let earlier = vm.system().outbox.events.len();
        let values = vm.evaluate(&self.program.lua, &|name| self.program.globals.contains_key(name), services);
        let events = &mut vm.system_mut().outbox.events;
        let printed: Vec<_> =
            events.extract_if(earlier.min(events.len()).., |event| !matches!(event, Event::Saved(_))).collect();
        let values = values.map_err(|message| CodeError::Failed(p8scii::to_unicode(&message)))?;
        let printed =
            printed.into_iter().filter_map(|event| if let Event::Printed(line) = event { Some(line) } else { None });
        Ok(printed.chain((!values.is_empty()).then(|| p8scii::to_unicode(&values.join(&b", "[..])))).collect())
    }
}

impl Console {
    /// Runs the code in a copy of a running cart, so that nothing changes. A cart that is over has nothing to lose, and
    /// no copy. Neither reaches a save.
    pub(crate) fn look(&mut self, code: &Typed) -> Result<Vec<String>, CodeError> {
        let mut services = CartServices::new(self.services.game.clone(), Arc::default());
        let missing = api::functions().find(|it| {
            it.is_ours()
                && code.program.globals.contains_key(it.name().as_bytes())
                && !services.game.program.globals.contains_key(it.name().as_bytes())
        });
        if let Some(missing) = missing {
            return Err(CodeError::MissingFunction(missing.name()));
        }
        if self.state != State::Running {
            let events = self.take_events();
            let answer = code.run(&mut self.vm, &mut services);
            self.system_mut().outbox.events = events;
            return answer;
        }
        code.run(&mut self.copy_of_vm()?, &mut services)
    }

    /// As [`Self::look`], but it also refuses a statement that [`Self::evaluate`] would.
    pub(crate) fn try_out(&mut self, code: &Typed) -> Result<Vec<String>, CodeError> {
        if code.is_statement && code.makes_functions && self.state == State::Running {
            return Err(CodeError::NewFunction);
        }
        self.look(code)
    }

    /// An expression only looks. A statement changes the cart itself, unless it fails when it is tried.
    pub(crate) fn evaluate(&mut self, code: &[u8]) -> Result<Vec<String>, CodeError> {
        let code = Typed::compile(code)?;
        let answer = self.try_out(&code)?;
        if code.is_statement && self.state == State::Running {
            code.run(&mut self.vm, &mut self.services)
        } else {
            Ok(answer)
        }
    }

    fn copy_of_vm(&self) -> io::Result<Vm> {
        let mut system: System = borsh::from_slice(&borsh::to_vec(self.system())?)?;
        system.boxes = self.system().boxes.clone();
        let mut bytes = Vec::new();
        self.vm.write(&mut bytes)?;
        self.vm.read(&bytes, system)
    }
}
