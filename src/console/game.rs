//! A compiled cart, and the way from Lua's errors back to its code.

use std::ops::Range;
use std::sync::OnceLock;

use super::diagnostic::{Diagnostic, Location, did_you_mean};
use crate::cart::Cart;
use crate::compiler::{self, Program};
use crate::lua::api::Availability;
use crate::lua::{Failure, Level, Script, TOO_DEEP, Vm};
use crate::spec::p8scii;

/// The SHA-1 of a cart's data and code.
pub type Fingerprint = [u8; 20];

pub fn fingerprint(cart: &Cart) -> Fingerprint {
    let mut hash = sha1_smol::Sha1::from(&cart.rom[..]);
    hash.update(cart.code.text());
    hash.digest().bytes()
}

pub struct Game {
    /// What `load` called it. The first cart's name is empty.
    pub name: String,
    pub cart: Cart,
    pub program: Program,
    /// The code ends with a test and its driver.
    pub is_test: bool,
    pub(crate) fingerprint: OnceLock<Fingerprint>,
}

impl Game {
    pub fn compile(name: &str, cart: Cart) -> Result<Self, Box<Diagnostic>> {
        let program = compiler::compile(cart.code.text());
        let program = program.map_err(|error| Diagnostic::at(&cart.code, error.span, error.message))?;
        Ok(Self { name: name.to_owned(), cart, program, is_test: false, fingerprint: OnceLock::new() })
    }

    pub fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| fingerprint(&self.cart))
    }

    /// The file that its code starts in, without the folder.
    pub fn file_name(&self) -> &str {
        self.cart.code.locate(0).file.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// The places that only older versions of PICO-8 accept.
    #[cfg(feature = "cli")]
    pub fn outdated(&self) -> impl Iterator<Item = Diagnostic> {
        self.program.outdated.iter().map(|old| Diagnostic::at(&self.cart.code, old.span.clone(), &old.message))
    }

    /// Whether the cart gets this function: see [`Availability`].
    pub fn wants(&self, name: &str, availability: Availability) -> bool {
        let usage = self.program.globals.get(name.as_bytes());
        match availability {
            Availability::Global => true,
            Availability::InTests => self.is_test,
            Availability::Local => usage.is_some(),
            Availability::IfMentioned => match (usage, self.program.keyed_globals.get(name.as_bytes())) {
                (Some(plain), _) if plain.assigned || plain.called => !plain.assigned,
                (_, Some(keyed)) => !keyed.assigned,
                (plain, None) => plain.is_some(),
            },
        }
    }

    pub fn load(&self) -> Result<Vm, Box<Diagnostic>> {
        let script = Script { lua: &self.program.lua, wants: &|name, availability| self.wants(name, availability) };
        Vm::new(&script).map_err(|failure| Box::new(Diagnostic { traceback: Vec::new(), ..self.explain(&failure) }))
    }

    pub fn explain(&self, failure: &Failure) -> Diagnostic {
        /// A cart can make a message as long as it likes.
        const LONGEST: usize = 2000;
        let message = &failure.message[..failure.message.len().min(LONGEST)];
        let culprit =
            message.starts_with(b"attempt to ").then(|| message.split(|&byte| byte == b'\'').nth(1)).flatten();
        let mut traceback: Vec<_> = self.describe(&failure.levels).collect();
        let innermost = failure.levels.iter().find(|level| self.program.map.covers(level.line));
        if let Some((span, (_, location))) = self.find(culprit, innermost).zip(traceback.first_mut()) {
            *location = Location::in_source(&self.cart.code, span);
        }
        let is_unknown_global =
            message.ends_with(b"(a nil value)") && message.windows(8).any(|part| part == b"global '");
        let help = culprit.filter(|_| is_unknown_global).and_then(|unknown| {
            let ours = crate::lua::api::functions().filter(|function| function.availability != Availability::InTests);
            did_you_mean(unknown, failure.globals.iter().map(Vec::as_slice).chain(ours.map(|it| it.name().as_bytes())))
        });
        let is_authors = |line| Location::in_source(&self.cart.code, self.program.map.span(line)).is_authors();
        let has_locals = self.program.map.covers(failure.locals.line) && is_authors(failure.locals.line);
        let mut locals: Vec<_> = failure.locals.values.iter().filter(|_| has_locals).collect();
        let used = self.tokens_beside(failure.locals.line);
        locals.sort_by_key(|[name, _]| !used.contains(&&name[..]));
        Diagnostic {
            message: p8scii::to_unicode(message),
            location: traceback.iter().map(|(_, location)| location).find(|location| location.is_authors()).cloned(),
            help: help.or_else(|| limit_behind(message).map(str::to_owned)),
            traceback,
            locals: locals.iter().map(|local| local.each_ref().map(|text| p8scii::to_unicode(text)).into()).collect(),
        }
    }

    /// The tokens of the author's line that this generated line comes from, but for names of fields.
    fn tokens_beside(&self, line: usize) -> Vec<&[u8]> {
        let (code, map) = (&self.cart.code, &self.program.map);
        let at = map.span(line).start;
        let place = code.locate(at);
        let whole = at - place.column..at - place.column + place.text.len();
        let is_on_it = |&line: &usize| map.covers(line) && whole.contains(&map.span(line).start);
        let text = |line: usize| &code.text()[map.span(line)];
        let lines = (0..line).rev().take_while(is_on_it).chain((line..).take_while(is_on_it));
        lines.filter(|&line| !matches!(text(line - 1), b"." | b":")).map(text).collect()
    }

    /// Lua blames the token at which it finished an instruction. The name that it complains of comes at or before
    /// that, or after it if that is an operator.
    fn find(&self, name: Option<&[u8]>, level: Option<&Level>) -> Option<Range<usize>> {
        const REACH: usize = 200;
        let (name, line, code) = (name?, level?.line, self.cart.code.text());
        let blamed = &code[self.program.map.span(line)];
        let ahead = if blamed.iter().all(u8::is_ascii_punctuation) && !b")]}".ends_with(blamed) { 3 } else { 0 };
        let is_name = |span: &Range<usize>| code[span.clone()] == *name;
        let near =
            |distance: usize| [line + distance, line.saturating_sub(distance)].map(|at| self.program.map.span(at));
        let is_start_of_call = blamed.first().is_some_and(u8::is_ascii_alphabetic);
        let reach_ahead = if is_start_of_call { 6 } else { ahead };
        (0..=reach_ahead).flat_map(near).chain(self.program.map.spans_back_from(line).take(REACH)).find(is_name)
    }

    /// Names and places the cart's own functions, and leaves out the prelude's.
    pub fn describe(&self, levels: &[Level]) -> impl Iterator<Item = (String, Location)> {
        levels.iter().filter(|level| self.program.map.covers(level.line)).map(|level| self.describe_level(level))
    }

    fn describe_level(&self, level: &Level) -> (String, Location) {
        let name = match (level.function_line, self.program.map.function_name(level.function_line)) {
            (0, _) => "the top level".to_owned(),
            (_, Some(name)) => p8scii::to_unicode(name),
            (_, None) => "a function with no name".to_owned(),
        };
        (name, Location::in_source(&self.cart.code, self.program.map.span(level.line)))
    }
}

/// PICO-8 has these messages too, and a cart can read them, so the limits are named beside them.
fn limit_behind(message: &[u8]) -> Option<&'static str> {
    match str::from_utf8(message).ok()? {
        TOO_DEEP => Some("the limit is 200 metamethods, iterators and coroutines inside one another"),
        "stack overflow" => Some("the limit is 250,000 values on the stack of each coroutine"),
        "invalid key to 'next'" => {
            Some("a table gained a key while `pairs` was walking it, or a list is over the limit of 32,767 items")
        }
        _ => None,
    }
}
