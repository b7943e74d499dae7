//! Code that the author types while the cart waits, or after it has failed.

use super::surroundings::Surroundings;
use super::{Console, Event, MemoryStorage, State};
use crate::compiler::{self, Program};
use crate::lua::api;
use crate::lua::{System, Vm};
use crate::spec::p8scii;

/// A line for the prompt, compiled.
pub(crate) struct Typed {
    program: Program,
    /// Or else it is an expression, which only looks.
    pub is_statement: bool,
    makes_functions: bool,
}

impl Typed {
    /// `code` is in P8SCII. As in PICO-8, `?` may come before an expression.
    pub fn compile(code: &[u8]) -> Result<Self, String> {
        let code = code.trim_ascii();
        let expression = compiler::compile(&[b"return ", code.strip_prefix(b"?").unwrap_or(code)].concat());
        let is_statement = expression.is_err();
        let program = expression.or_else(|as_expression| {
            // Whichever reading got further is likelier to be the one that was meant.
            let is_further =
                |error: &compiler::SyntaxError| error.span.start + "return ".len() > as_expression.span.start;
            compiler::compile(code)
                .map_err(|error| if is_further(&error) { error.message } else { as_expression.message.clone() })
        })?;
        Ok(Self { makes_functions: program.map.has_functions(), program, is_statement })
    }

    /// Gives what it printed with `printh`, and then its values, as lines.
    fn run(&self, vm: &mut Vm, around: &mut Surroundings) -> Result<Vec<String>, String> {
        let earlier = std::mem::take(&mut vm.system_mut().outbox.events);
        let values = vm.evaluate(&self.program.lua, &|name| self.program.globals.contains_key(name), around);
        let events = std::mem::replace(&mut vm.system_mut().outbox.events, earlier);
        let values = values.map_err(|message| p8scii::to_unicode(&message))?;
        let printed =
            events.into_iter().filter_map(|event| if let Event::Printed(line) = event { Some(line) } else { None });
        Ok(printed.chain((!values.is_empty()).then(|| p8scii::to_unicode(&values.join(&b", "[..])))).collect())
    }
}

impl Console {
    /// Runs the code in a copy of a running cart, so that nothing changes. A cart that is over has nothing to lose, and
    /// no copy. Neither reaches the storage.
    pub(crate) fn look(&mut self, code: &Typed) -> Result<Vec<String>, String> {
        let mut around = Surroundings::new(self.around.game.clone(), Box::<MemoryStorage>::default());
        let missing = api::functions().find(|it| {
            it.is_ours()
                && code.program.globals.contains_key(it.name().as_bytes())
                && !around.game.program.globals.contains_key(it.name().as_bytes())
        });
        if let Some(missing) = missing {
            return Err(format!("a cart has `{}` only if its own code uses it", missing.name()));
        }
        if self.state != State::Running {
            return code.run(&mut self.vm, &mut around);
        }
        code.run(&mut self.copy_of_vm().map_err(|cause| format!("cannot copy the game: {cause}"))?, &mut around)
    }

    /// As [`Self::look`], but it also refuses a statement that [`Self::evaluate`] would.
    pub(crate) fn try_out(&mut self, code: &Typed) -> Result<Vec<String>, String> {
        if code.is_statement && code.makes_functions && self.state == State::Running {
            return Err("a running game cannot be given new functions: add them to its code".to_owned());
        }
        self.look(code)
    }

    /// An expression only looks. A statement changes the cart itself, unless it fails when it is tried.
    pub(crate) fn evaluate(&mut self, code: &[u8]) -> Result<Vec<String>, String> {
        let code = Typed::compile(code)?;
        let answer = self.try_out(&code)?;
        if code.is_statement && self.state == State::Running {
            code.run(&mut self.vm, &mut self.around)
        } else {
            Ok(answer)
        }
    }

    fn copy_of_vm(&self) -> std::io::Result<Vm> {
        let mut system: System = borsh::from_slice(&borsh::to_vec(self.system())?)?;
        system.boxes = self.system().boxes.clone();
        let mut bytes = Vec::new();
        self.vm.write(&mut bytes)?;
        self.vm.read(&bytes, system)
    }
}
