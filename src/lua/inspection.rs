//! Showing a cart's values to its author, and running what they type among its variables.

use std::ffi::{CStr, c_char, c_int, c_void};

use mlua::ffi::{self, lua_State};

use super::call::Call;
use super::layout::{self, Frame, Slot};
use super::runtime::Services;
use super::value::{Kind, Table, Value};
use super::vm::{GLOBALS, Vm};

/// What typed code may spend: some seconds of the console's time, and about one of real work.
const MOST_CYCLES: i64 = 1 << 25;
const MOST_PATIENCE: i64 = 1_000_000_000;

/// The error of typed code that has spent all that.
pub const TOO_LONG: &str = "stopped, as it took too long: is there an endless loop?";

pub(super) type Variables = Vec<(Vec<u8>, *mut Slot)>;
pub(super) type Visit = unsafe extern "C" fn(*mut c_void, *const c_char, *mut Slot);

unsafe extern "C" {
    fn bonk8_each_local(thread: *mut lua_State, visit: Visit, visitor: *mut c_void) -> c_int;
    pub(super) fn bonk8_each_local_of(frame: *const Frame, visit: Visit, visitor: *mut c_void);
    pub(super) fn bonk8_each_upvalue_of(frame: *const Frame, visit: Visit, visitor: *mut c_void);
    pub(super) fn bonk8_top_level(main: *mut lua_State, is_over: c_int) -> *const Frame;
    fn bonk8_innermost_frame(thread: *mut lua_State) -> *const Frame;
    fn bonk8_thread_for_code(main: *mut lua_State, code: *const u8, length: usize, arguments: c_int) -> *mut lua_State;
    fn bonk8_join_upvalues(old: *const Slot, new: *const Slot);
}

/// A later variable hides an earlier one of its name.
pub(super) unsafe extern "C" fn collect(variables: *mut c_void, name: *const c_char, place: *mut Slot) {
    // SAFETY: each caller passes a list of variables, and C a name that ends in a NUL.
    let (variables, name) = unsafe { (&mut *variables.cast::<Variables>(), CStr::from_ptr(name).to_bytes()) };
    variables.retain(|(other, _)| other != name);
    variables.push((name.to_vec(), place));
}

/// How much of a value is shown.
#[derive(Clone, Copy)]
struct Detail {
    depth: usize,
    entries: usize,
    characters: usize,
}

const BRIEF: Detail = Detail { depth: 1, entries: 5, characters: 40 };
const FULL: Detail = Detail { depth: 3, entries: 64, characters: 2000 };

/// A value in P8SCII, much as it would be typed. It runs no metamethod.
fn shown(value: Value, detail: Detail) -> Vec<u8> {
    if let Some(text) = value.as_text() {
        let escaped = text.iter().take(detail.characters).flat_map(|&byte| match byte {
            b'"' | b'\\' | 0..16 => std::ascii::escape_default(byte).collect(),
            _ => vec![byte],
        });
        let end: &[u8] = if text.len() > detail.characters { b"...\"" } else { b"\"" };
        return b"\"".iter().copied().chain(escaped).chain(end.iter().copied()).collect();
    }
    match (value.as_table(), value.as_number(), value.as_boolean()) {
        (Some(table), ..) => shown_table(table, detail),
        (_, Some(number), _) => number.spell().as_bytes().to_vec(),
        (.., Some(truth)) => truth.to_string().into_bytes(),
        _ if value.is_nil() => b"nil".to_vec(),
        _ => format!("[{}]", value.kind().name()).into_bytes(),
    }
}

/// Its list, and then its other fields by their keys.
fn shown_table(table: Table, detail: Detail) -> Vec<u8> {
    /// A table may have millions.
    const MOST_READ: usize = 256;
    let mut entry = [Value::NIL.0; 2];
    // SAFETY: the table is alive, and so is each key and value that it gives.
    let next =
        || unsafe { (layout::bonk8_next(table.0, &raw mut entry) > 0).then(|| entry.map(|it| Value::from_slot(it))) };
    let entries: Vec<[Value; 2]> =
        std::iter::from_fn(next).take_while(|[key, _]| !key.is_nil()).take(MOST_READ).collect();
    let Some(depth) = detail.depth.checked_sub(1) else {
        return if entries.is_empty() { b"{}".into() } else { b"{...}".into() };
    };
    let inner = Detail { depth, entries: (detail.entries / 4).max(BRIEF.entries), characters: BRIEF.characters };
    let length = (1..=MOST_READ as i32).take_while(|&index| !table.item(index).is_nil()).count() as i32;
    let is_item =
        |key: Value| key.as_number().is_some_and(|key| key.fraction() == 0 && (1..=length).contains(&key.int()));
    let is_name = |key: &&[u8]| {
        key.len() <= BRIEF.characters
            && key.first().is_some_and(|first| !first.is_ascii_digit())
            && key.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let spelled = |key: Value| {
        key.as_text()
            .filter(is_name)
            .map_or_else(|| [b"[", &shown(key, Detail { depth: 0, ..inner })[..], b"]"].concat(), <[u8]>::to_vec)
    };
    let mut fields: Vec<_> =
        entries.into_iter().filter(|[key, _]| !is_item(*key)).map(|[key, value]| (spelled(key), value)).collect();
    fields.sort_by(|a, b| a.0.cmp(&b.0));
    let items = (1..=length).map(|index| shown(table.item(index), inner));
    let named = fields.iter().map(|(key, value)| [key, &b"="[..], &shown(*value, inner)].concat());
    let mut parts: Vec<_> = items.chain(named).take(detail.entries).collect();
    parts.extend((length as usize + fields.len() > detail.entries).then(|| b"...".to_vec()));
    [b"{", &parts.join(&b", "[..])[..], b"}"].concat()
}

#[cfg(feature = "cli")]
impl Value<'_> {
    /// In P8SCII, on a short line.
    pub fn brief(self) -> Vec<u8> {
        shown(self, if self.as_text().is_some() { FULL } else { BRIEF })
    }
}

/// The locals of a function that has failed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locals {
    /// The generated line that it was on.
    pub line: usize,
    /// Each name and its value, in P8SCII.
    pub values: Vec<[Vec<u8>; 2]>,
}

impl<'c> Call<'c> {
    /// The locals of the innermost function of this thread, but for functions, which say nothing.
    pub(super) fn locals(&self) -> Locals {
        const MOST: usize = 20;
        let mut variables = Variables::new();
        // SAFETY: the thread is live, and each place is one of its stack that holds a value.
        unsafe {
            let line = bonk8_each_local(self.state, collect, (&raw mut variables).cast()).max(0) as usize;
            let values = variables.into_iter().map(|(name, place)| (name, Value::from_slot(*place)));
            let latest = values.filter(|(_, value)| value.kind() != Kind::Function).rev().take(MOST);
            let mut values: Vec<_> = latest.map(|(name, value)| [name, shown(value, BRIEF)]).collect();
            values.reverse();
            Locals { line, values }
        }
    }

    /// The cart's whole code, as a function.
    pub fn cart_function(&mut self) -> Value<'c> {
        self.registry().item(GLOBALS + 1)
    }

    /// Has `old` use the variables of `new` from now on, if they are closures of one function.
    pub fn join_upvalues(&mut self, old: Value<'c>, new: Value<'c>) {
        // SAFETY: both are alive, C checks what they are, and the collector needs no barrier.
        unsafe { bonk8_join_upvalues(&old.0, &new.0) }
    }
}

impl Vm {
    /// What typed code can see, each hiding any earlier one of its name: the locals of the top level, and then the
    /// upvalues and locals of the frame that is in focus, or else of the one that failed.
    fn variables(&mut self) -> Variables {
        let mut variables = Variables::new();
        let visitor = (&raw mut variables).cast();
        // SAFETY: the heap is idle. `failed_thread` is null, the main thread, or kept alive in the menu, and nothing has
        // run since the focus was set.
        unsafe {
            let top_level = bonk8_top_level(self.heap.0, self.schedule.is_over().into());
            if !top_level.is_null() {
                bonk8_each_local_of(top_level, collect, visitor);
            }
            let has_failed = self.focus.is_null() && !self.failed_thread.is_null();
            let frame = if has_failed { bonk8_innermost_frame(self.failed_thread) } else { self.focus };
            if !frame.is_null() {
                bonk8_each_upvalue_of(frame, collect, visitor);
                bonk8_each_local_of(frame, collect, visitor);
            }
        }
        variables
    }

    /// Runs generated Lua while the cart waits or is over, at no cost in cycles, and shows what it returns. `uses` tells
    /// which names it has in it. All is in P8SCII.
    pub fn evaluate(
        &mut self,
        lua: &[u8],
        uses: &dyn Fn(&[u8]) -> bool,
        services: &mut dyn Services,
    ) -> Result<Vec<Vec<u8>>, Vec<u8>> {
        let used = |vm: &mut Self| {
            vm.variables().into_iter().filter(|(name, _)| uses(name) || name == b"_ENV").collect::<Variables>()
        };
        let (variables, is_focused) = (used(self), !self.focus.is_null());
        // The code works on copies, which it gives back, with what they were, before its own results.
        let names: Vec<u8> = variables.iter().flat_map(|(name, _)| [&name[..], b","].concat()).collect();
        let code = [
            b"local ",
            &names[..],
            b"_prompt=... return (function(...) return ",
            &names,
            b"... end)((function()",
            lua,
            b"\nend)())",
        ]
        .concat();
        let count = variables.len();
        // SAFETY: the heap is idle. Each place holds a value, the new thread has room for them, and no collection can
        // come before the thread is the running one.
        let (thread, before) = unsafe {
            let thread = bonk8_thread_for_code(self.heap.0, code.as_ptr(), code.len(), count as c_int);
            let call = Call::new(thread);
            if let Some(complaint) = call.value(0).as_text() {
                return Err(complaint.splitn(3, |&byte| byte == b':').last().unwrap_or_default().trim_ascii().to_vec());
            }
            let before: Vec<Slot> = variables.iter().map(|&(_, place)| *place).collect();
            before.iter().for_each(|&slot| call.push(Value::from_slot(slot)));
            (thread, before)
        };
        self.run_aside(thread, count, services)?;
        // SAFETY: the thread has finished, and its stack holds its results. The stacks may have moved, so the places
        // are found again. A copy that was only read is compared by its bits, and its old value is not followed.
        unsafe {
            let results = Call::new(thread);
            self.answers = (count..results.count()).map(|index| results.value(index).0).collect();
            // The code may have ended the coroutine that was in focus, so nothing is written to its variables.
            let places = if is_focused { Variables::new() } else { used(self) };
            for (index, ((_, place), before)) in places.into_iter().zip(before).enumerate() {
                let after = results.value(index);
                let is_unchanged = after.0.tag == before.tag
                    && after.payload_if(before.tag) == Value::from_slot(before).payload_if(before.tag);
                if !is_unchanged {
                    *place = after.0;
                }
            }
            Ok((count..results.count()).take(FULL.entries).map(|index| shown(results.value(index), FULL)).collect())
        }
    }

    /// Runs a new thread to its end, and leaves the cart's own counts as they were.
    pub(super) fn run_aside(
        &mut self,
        thread: *mut lua_State,
        arguments: usize,
        services: &mut dyn Services,
    ) -> Result<(), Vec<u8>> {
        let (clock, shared) = (self.system().machine.clock.clone(), self.shared_mut());
        let kept = (shared.cycles, shared.patience, shared.root, shared.journal_length, shared.halted);
        (shared.cycles, shared.patience, shared.halted) = (MOST_CYCLES, MOST_PATIENCE, false);
        self.system_mut().machine.clock.granted += MOST_CYCLES - kept.0;
        #[cfg(feature = "cli")]
        let observation = self.system_mut().outbox.observation.take();
        let status = self.run_thread(thread, arguments, services);
        #[cfg(feature = "cli")]
        {
            self.system_mut().outbox.observation = observation;
        }
        let (ending, error) = (self.runtime_mut().ending.take(), std::mem::take(&mut self.runtime_mut().latest_error));
        let is_spent = self.shared().cycles < 0;
        let shared = self.shared_mut();
        (shared.cycles, shared.patience, shared.root, shared.journal_length, shared.halted) = kept;
        self.system_mut().machine.clock = clock;
        match status {
            _ if ending.is_some() => Err(b"the cart cannot be stopped or started from here".to_vec()),
            ffi::LUA_OK => Ok(()),
            ffi::LUA_YIELD if is_spent => Err(TOO_LONG.into()),
            ffi::LUA_YIELD => Err(b"stopped, as it waits for a frame".to_vec()),
            _ => Err(error.message),
        }
    }
}
