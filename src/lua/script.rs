//! Compiles a cart within the prelude and gives it its globals. This is all that mlua's safe interface is used for.

use mlua::Lua;
use mlua::chunk::ChunkMode;

use super::api::{self, Availability};
use super::traceback::{Failure, Level};

/// The main loop, which is one chunk with the cart.
pub const PRELUDE: &str = include_str!("prelude.lua");
const CART_MARK: &str = "--[[ the cart's code ]]";

/// A cart's generated Lua, and how the cart uses the names that it does not declare.
pub struct Script<'a> {
    /// The first line must be empty.
    pub lua: &'a [u8],
    /// Whether the cart is to have this function in this way.
    pub wants: &'a dyn Fn(&str, Availability) -> bool,
}

impl Script<'_> {
    /// The functions that PICO-8 keeps in locals, as far as the cart uses them.
    fn locals(&self) -> Vec<&'static str> {
        let locals = api::functions().filter(|function| function.availability == Availability::Local);
        locals.map(api::Function::name).filter(|name| (self.wants)(name, Availability::Local)).collect()
    }

    /// The cycles that declaring the built-in locals takes. They are given back, as PICO-8's start costs the same for every cart.
    /// [cpu/start_with_locals]
    pub(super) fn cost_of_locals(&self) -> i64 {
        const READING_A_GLOBAL: i64 = 2;
        READING_A_GLOBAL * self.locals().len() as i64
    }

    /// The whole of what Lua compiles.
    pub(super) fn source(&self) -> Vec<u8> {
        let (before, after) = PRELUDE.split_once(CART_MARK).expect("the prelude has a place for the cart");
        let mut code = Vec::with_capacity(self.lua.len() + 2 * PRELUDE.len());
        // All that comes before the cart is put on its empty first line, so that its own lines keep their numbers.
        code.extend(before.lines().filter(|line| !line.starts_with("--")).flat_map(|line| line.bytes().chain(*b" ")));
        let locals = self.locals();
        if !locals.is_empty() {
            code.extend(format!("local {0}={0};", locals.join(",")).bytes());
        }
        code.extend_from_slice(self.lua);
        code.extend_from_slice(after.as_bytes());
        code
    }

    pub(super) fn fill_globals(&self, lua: &Lua) -> Result<(), Failure> {
        let globals = lua.globals();
        for function in api::functions() {
            let (name, availability) = (function.name(), function.availability);
            let wanted = availability == Availability::Local || (self.wants)(name, availability);
            if let Some(native) = function.native.filter(|_| wanted) {
                // SAFETY: every function in the table keeps the rules of `vm/threads.c` for a built-in one.
                let native = unsafe { lua.create_c_function(native) };
                native.and_then(|native| globals.raw_set(name, native)).map_err(load_failure)?;
            }
        }
        for (glyph, value) in api::glyph_constants() {
            let name = lua.create_string([glyph]);
            name.and_then(|name| globals.raw_set(name, f64::from(value.0) / 65536.0)).map_err(load_failure)?;
        }
        Ok(())
    }
}

pub(super) fn compile(lua: &Lua, source: &[u8]) -> Result<mlua::Function, Failure> {
    lua.load(source).set_name("=cart").set_mode(ChunkMode::Text).into_function().map_err(load_failure)
}

/// Lua has limits and rules for `goto` that the compiler leaves to it. Its messages speak of generated lines.
fn load_failure(error: mlua::Error) -> Failure {
    let text = match error {
        mlua::Error::SyntaxError { message, .. } => message,
        other => other.to_string(),
    };
    let leading_number = |text: &str| text.split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok();
    let (place, message) = text.split_once(": ").unwrap_or(("", &text));
    let mut line = place.strip_prefix("cart:").and_then(leading_number);
    let mut message = message.split(" near ").next().unwrap_or(message).to_owned();
    if let Some(at) = message.find(" at line ").or(message.find(" on line ")) {
        let number = &message[at + " at line ".len()..];
        line = leading_number(number).or(line);
        message = format!("{}{}", &message[..at], number.trim_start_matches(|c: char| c.is_ascii_digit()));
    }
    let message = message.replace("<break>", "`break` is").replace("<goto>", "`goto`");
    let levels = line.map(|line| Level { line, function_line: 0 }).into_iter().collect();
    Failure { message: message.into_bytes(), levels, ..Failure::default() }
}
