//! One cart's Lua, running on a stack of its own so that it can be suspended anywhere: in a metamethod, a coroutine
//! or a built-in function, and without the cart seeing it.

use std::ffi::c_void;
use std::io::Write;
use std::ptr;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};
use mlua::Lua;
use mlua::chunk::ChunkMode;
use mlua::ffi::{self, lua_State};

use super::api::{self, Availability};
use super::call::Call;
use super::layout;
use super::names::Name;
use super::runtime::{Reply, Request, Runtime, System};
use super::traceback::{Failure, Level};
use super::value::Kind;

/// Lua nests at most 200 calls that use this stack.
const STACK_SIZE: usize = 4 << 20;

/// A cart's generated Lua, and how the cart uses the names that it does not declare.
pub struct Script<'a> {
    /// The first line must be empty.
    pub lua: &'a [u8],
    /// Whether the cart is to have this function in this way.
    pub wants: &'a dyn Fn(&str, Availability) -> bool,
}

pub struct Vm {
    state: *mut lua_State,
    runtime: *mut Runtime,
    fiber: Coroutine<Reply, Request, Request>,
}

impl Vm {
    /// Loads a script, ready to run with the `System` that the caller then puts in place.
    pub fn new(script: &Script) -> Result<Self, Failure> {
        let out_of_memory = || Failure { message: b"out of memory".to_vec(), ..Failure::default() };
        let stack = DefaultStack::new(STACK_SIZE).map_err(|_| out_of_memory())?;
        // SAFETY: it takes nothing, and gives a new Lua or null.
        let state = ptr::NonNull::new(unsafe { layout::bonk8_open() }).ok_or_else(out_of_memory)?.as_ptr();
        // SAFETY: the state is live, and Lua copies the text.
        let lasting = |text: &str| unsafe { layout::bonk8_lasting_string(state, text.as_ptr(), text.len()) };
        let runtime = Box::into_raw(Box::new(Runtime {
            system: System::default(),
            yielder: ptr::null(),
            names: std::array::from_fn(|name| lasting(Name::TEXTS[name])),
            kind_names: Kind::ALL.map(Kind::name).map(lasting),
            passing_error: false,
            latest_error: Failure::default(),
            caught_error: None,
        }));
        // SAFETY: the VM owns the state and the runtime, and lets the fiber finish before it frees them.
        let fiber = Coroutine::with_stack(stack, move |yielder, _| unsafe {
            (*runtime).yielder = yielder;
            run(state)
        });
        let vm = Self { state, runtime, fiber };
        // SAFETY: the state is live and idle, and mlua's handle to it does not outlive this block.
        unsafe {
            let shared = &mut *layout::shared(state);
            shared.runtime = runtime.cast::<c_void>();
            (shared.all_step, shared.next, shared.inext) = (Some(api::ALL_STEP), Some(api::NEXT), Some(api::INEXT));
            shared.cycles = i64::MAX;
            set_up(Lua::get_or_init_from_ptr(state), script).map_err(load_failure)?;
        }
        Ok(vm)
    }

    pub fn system(&self) -> &System {
        // SAFETY: the fiber touches the runtime only inside `resume`, which borrows the VM.
        unsafe { &(*self.runtime).system }
    }

    pub fn system_mut(&mut self) -> &mut System {
        // SAFETY: as in `system`.
        unsafe { &mut (*self.runtime).system }
    }

    /// The last error that ended a coroutine, once.
    pub fn take_caught_error(&mut self) -> Option<Failure> {
        // SAFETY: as in `system`.
        unsafe { (*self.runtime).caught_error.take() }
    }

    /// Runs the cart until it next needs the console.
    pub fn resume(&mut self, reply: Reply) -> Request {
        if self.fiber.done() {
            return Request::End;
        }
        let ram = self.system_mut().machine.ram.as_mut_ptr();
        // SAFETY: the state is live and idle.
        unsafe { (*layout::shared(self.state)).ram = ram };
        let (CoroutineResult::Yield(request) | CoroutineResult::Return(request)) = self.fiber.resume(reply);
        request
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        // Halting unwinds the cart by Lua's own errors, which drops what the waiting bindings hold.
        if self.fiber.started() {
            self.resume(Reply::Halt);
        }
        // SAFETY: the fiber is over or has never begun, so nothing else points to these two.
        unsafe {
            layout::bonk8_close(self.state);
            drop(Box::from_raw(self.runtime));
        }
    }
}

const PRELUDE: &str = include_str!("prelude.lua");
const CART_MARK: &str = "--[[ the cart's code ]]";
const CHUNK: &std::ffi::CStr = c"chunk";

/// Fills in the globals, and leaves the cart's code, within the prelude, in the registry.
fn set_up(lua: &Lua, script: &Script) -> mlua::Result<()> {
    let globals = lua.globals();
    let mut locals = Vec::new();
    for function in api::functions() {
        let (name, availability) = (function.name(), function.availability);
        let wanted = (script.wants)(name, availability);
        if availability == Availability::Local && wanted {
            locals.push(name);
        }
        if let Some(native) = function.native.filter(|_| wanted || availability == Availability::Local) {
            // SAFETY: every function in the table keeps Lua's rules for a C function.
            let native = unsafe { lua.create_c_function(native)? };
            globals.raw_set(name, native)?;
        }
    }
    for (glyph, value) in api::glyph_constants() {
        globals.raw_set(lua.create_string([glyph])?, f64::from(value.0) / 65536.0)?;
    }

    let (before, after) = PRELUDE.split_once(CART_MARK).expect("the prelude has a place for the cart");
    let mut code = Vec::with_capacity(script.lua.len() + 2 * PRELUDE.len());
    // All that comes before the cart is put on its empty first line, so that its own lines keep their numbers.
    before.lines().filter(|line| !line.starts_with("--")).try_for_each(|line| write!(code, "{line} "))?;
    if !locals.is_empty() {
        write!(code, "local {0}={0};", locals.join(","))?;
    }
    code.extend_from_slice(script.lua);
    code.extend_from_slice(after.as_bytes());
    let chunk = lua.load(code).set_name("=cart").set_mode(ChunkMode::Text).into_function()?;
    // SAFETY: it is a Lua function that has just been loaded.
    unsafe { layout::bonk8_decode(chunk.to_pointer()) };
    lua.set_named_registry_value(&CHUNK.to_string_lossy(), chunk)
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
    Failure { message: message.into_bytes(), levels, globals: Vec::new() }
}

/// # Safety
/// `state` must have been set up, and this must run on the VM's own stack.
unsafe fn run(state: *mut lua_State) -> Request {
    // SAFETY: the registry holds the chunk, and the call is protected.
    unsafe {
        let mut call = Call::new(state);
        call.grant_first_frame();
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, CHUNK.as_ptr());
        match ffi::lua_pcall(state, 0, 0, 0) {
            ffi::LUA_OK => Request::End,
            ffi::LUA_ERRRUN => Request::Fail(final_failure(&mut call)),
            _ => Request::Fail(Failure { message: b"stack overflow".to_vec(), ..Failure::default() }),
        }
    }
}

fn final_failure(call: &mut Call) -> Failure {
    let globals = call.registry().item(ffi::LUA_RIDX_GLOBALS as i32).as_table().map(|globals| globals.entries());
    let names = globals.into_iter().flatten().filter_map(|(name, _)| name.as_text().map(<[u8]>::to_vec));
    let runtime = call.runtime();
    let mut failure = Failure { globals: names.collect(), ..std::mem::take(&mut runtime.latest_error) };
    // As in `assert(coresume(c))`, the cart is reporting a coroutine's error, whose place matters more.
    let mentions =
        |caught: &mut Failure| failure.message.windows(caught.message.len().max(1)).any(|part| part == caught.message);
    if let Some(caught) = runtime.caught_error.take_if(mentions) {
        failure.levels.splice(..0, caught.levels);
    }
    failure
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No cart gets this far, as the compiler comes first. So the loader is asked directly, and told to take bytecode.
    #[test]
    fn the_loader_has_no_reader_of_bytecode() {
        let vm = Vm::new(&Script { lua: b"\n", wants: &|_, _| true }).ok().unwrap();
        // SAFETY: the state is live and idle for as long as `vm` is.
        let chunk = unsafe { Lua::get_or_init_from_ptr(vm.state) }.load(&b"\x1bLuaR\0\x01\x04\x08\x04\x08\0"[..]);
        let refusal = chunk.set_mode(ChunkMode::Binary).into_function().unwrap_err().to_string();
        assert!(refusal.contains("bytecode is not loaded"), "{refusal}");
    }
}
