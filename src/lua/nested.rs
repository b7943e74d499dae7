//! Running the cart's own code from inside a built-in function: metamethods, callbacks and coroutines.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};

use super::call::{Call, Outcome, Raise, Results};
use super::layout;
use super::names::Name;
use super::value::{Kind, Table, Value};

impl<'c> Call<'c> {
    /// Calls `function` and gives its first `N` results. The collector waits meanwhile.
    pub fn invoke<const N: usize>(&mut self, function: Value<'c>, with: &[Value<'c>]) -> Result<[Value<'c>; N], Raise> {
        // SAFETY: the collector is held.
        self.holding_collector(|call| unsafe { call.invoke_collecting(function, with) })
    }

    /// Runs `action` with no collection, so that the values in hand outlive any Lua that it runs.
    pub(super) fn holding_collector<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        self.shared().collector_holds += 1;
        let result = action(self);
        self.shared().collector_holds -= 1;
        result
    }

    /// # Safety
    /// Unless the collector is held, no value from before may be used afterwards, but for the call's arguments.
    pub(super) unsafe fn invoke_collecting<const N: usize>(
        &mut self,
        function: Value<'c>,
        arguments: &[Value<'c>],
    ) -> Result<[Value<'c>; N], Raise> {
        self.reserve(1 + arguments.len() + N)?;
        self.push(function);
        arguments.iter().for_each(|&argument| self.push(argument));
        let thread = self.state.cast::<layout::Thread>();
        // SAFETY: the function and its arguments are on the stack, and success leaves `N` results in their place.
        unsafe {
            if ffi::lua_pcall(self.state, arguments.len() as c_int, N as c_int, 0) != ffi::LUA_OK {
                return Err(Raise::Passing);
            }
            (*thread).top = (*thread).top.sub(N);
            Ok(std::array::from_fn(|position| Value::from_slot(*(*thread).top.add(position))))
        }
    }

    /// `object[key]` as Lua reads it, through `__index`.
    #[inline]
    pub fn index(&mut self, object: Value<'c>, key: Value<'c>) -> Result<Value<'c>, Raise> {
        if let Some(table) = object.as_table() {
            let value = table.get(key);
            if !value.is_nil() || table.metatable().is_none() {
                return Ok(value);
            }
        }
        self.index_slowly(object, key)
    }

    fn index_slowly(&mut self, object: Value<'c>, key: Value<'c>) -> Result<Value<'c>, Raise> {
        // Classes are chains of tables, which need no call.
        let mut holder = object.as_table();
        for _ in 0..8 {
            let Some(table) = holder else { break };
            let (value, parent) = (table.get(key), self.metamethod(table.into(), Name::Index));
            if !value.is_nil() || parent.is_nil() {
                return Ok(value);
            }
            holder = parent.as_table();
        }
        self.invoke(Value::from_native(layout::bonk8_index), &[object, key]).map(|[value]| value)
    }

    /// `table[key]=value` as Lua writes it, through `__newindex`.
    pub fn assign(&mut self, table: Table<'c>, key: Value<'c>, value: Value<'c>) -> Result<(), Raise> {
        if table.metatable().is_none() || !table.get(key).is_nil() {
            self.set(table, key, value);
            return Ok(());
        }
        self.invoke(Value::from_native(layout::bonk8_assign), &[table.into(), key, value]).map(|[]| ())
    }

    /// `#object`, through `__len`.
    #[inline]
    pub fn length(&mut self, object: Value<'c>) -> Result<i32, Raise> {
        match object.as_table() {
            Some(table) if table.metatable().is_none() => Ok(table.length()),
            _ => self.length_slowly(object),
        }
    }

    fn length_slowly(&mut self, object: Value<'c>) -> Result<i32, Raise> {
        let [length] = self.invoke(Value::from_native(layout::bonk8_measure), &[object])?;
        length.to_number().map(|length| length.int()).ok_or_else(|| Raise::error("object length is not a number"))
    }

    /// `a==b`, through `__eq`.
    #[inline]
    pub fn equal(&mut self, a: Value<'c>, b: Value<'c>) -> Result<bool, Raise> {
        let has_metatable = |value: Value| value.as_table().and_then(Table::metatable).is_some();
        if a.is_same(b) || !has_metatable(a) || !has_metatable(b) || self.metamethod(a, Name::Eq).is_nil() {
            return Ok(a.is_same(b));
        }
        self.invoke(Value::from_native(layout::bonk8_compare), &[a, b]).map(|[equal]| equal.is_true())
    }

    /// A field of the value's metatable, or nil.
    #[inline]
    pub fn metamethod(&mut self, value: Value<'c>, name: Name) -> Value<'c> {
        value.as_table().and_then(Table::metatable).map(|metatable| metatable.get(self.name(name))).into()
    }

    /// The key and the value after `key`, or two nils.
    pub fn next(&mut self, table: Table<'c>, key: Value<'c>) -> Result<[Value<'c>; 2], Raise> {
        self.invoke(Value::from_native(layout::bonk8_next), &[table.into(), key])
    }

    /// A table that the prelude and the bindings share, and carts cannot reach.
    pub(super) fn registry(&mut self) -> Table<'c> {
        let thread = self.state.cast::<layout::Thread>();
        // SAFETY: the registry is a table that lives as long as the VM. It is pushed into spare room, and popped.
        unsafe {
            ffi::lua_pushvalue(self.state, ffi::LUA_REGISTRYINDEX);
            (*thread).top = (*thread).top.sub(1);
            Value::from_slot(*(*thread).top).as_table().expect("the registry is a table")
        }
    }

    /// Collects garbage and gives the bytes that are left. It consumes the call's values, so `give` only numbers.
    pub(super) fn heap_bytes(&mut self) -> usize {
        // SAFETY: the arguments are on the stack, and `stat`, the one caller, holds nothing else.
        unsafe { layout::bonk8_collect(self.state) };
        self.shared().heap_bytes
    }
}

/// A coroutine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Coroutine<'c>(pub(super) *mut lua_State, std::marker::PhantomData<&'c ()>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Running,
    Suspended,
    /// It has resumed another, and waits for it.
    Normal,
    Dead,
}

impl<'c> Call<'c> {
    pub fn coroutine(&self, index: usize) -> Option<Coroutine<'c>> {
        self.value(index).payload_if(layout::THREAD).map(|thread| Coroutine(thread.cast(), std::marker::PhantomData))
    }

    /// Returns a new coroutine for the function that is the first argument.
    pub fn give_coroutine(&mut self) -> Outcome {
        if self.value(0).kind() != Kind::Function {
            return Err(self.wrong_type(0, "cocreate", Kind::Function));
        }
        // SAFETY: there is room for two values, and a new thread has room for one.
        unsafe {
            let thread = ffi::lua_newthread(self.state);
            ffi::lua_pushvalue(self.state, 1);
            ffi::lua_xmove(self.state, thread, 1);
        }
        Ok(Results(1))
    }

    pub fn status(&self, coroutine: Coroutine<'c>) -> Status {
        let thread = coroutine.0;
        // SAFETY: these only read a live thread, and a zeroed activation record is a valid one to fill.
        unsafe {
            match ffi::lua_status(thread) {
                _ if thread == self.state => Status::Running,
                ffi::LUA_YIELD => Status::Suspended,
                ffi::LUA_OK if ffi::lua_getstack(thread, 0, &mut std::mem::zeroed()) != 0 => Status::Normal,
                ffi::LUA_OK if ffi::lua_gettop(thread) > 0 => Status::Suspended,
                _ => Status::Dead,
            }
        }
    }

    /// Runs the suspended coroutine that is the first argument with the other arguments, and returns `true` and
    /// what it yields or returns, or `false` and its error. The collector may run, so this must end the call.
    pub fn give_resumed(&mut self, coroutine: Coroutine<'c>) -> Outcome {
        let (thread, arguments) = (coroutine.0, self.count() as c_int - 1);
        // SAFETY: room is checked on each stack before values move to it. The coroutine stays in its argument's slot.
        unsafe {
            if ffi::lua_checkstack(thread, arguments) == 0 {
                return Err(Raise::error("too many arguments to resume"));
            }
            ffi::lua_xmove(self.state, thread, arguments);
            let succeeded = matches!(ffi::lua_resume_(thread, self.state, arguments), ffi::LUA_OK | ffi::LUA_YIELD);
            let results = if succeeded { ffi::lua_gettop(thread) } else { 1 };
            self.reserve(results as usize)?;
            self.push(succeeded.into());
            ffi::lua_xmove(thread, self.state, results);
            if self.shared().halted != 0 {
                return Err(Raise::Passing);
            }
            if !succeeded {
                self.runtime().note_caught_error();
            }
            // PICO-8 passes the results through `unpack({...})`, which loses nils by the rule of `#`.
            // [coroutines/trailing_nils]
            let (mut present, mut absent) = (0, results + 1);
            let is_nil = |position: c_int| ffi::lua_isnil(self.state, 1 + position) != 0;
            if !is_nil(absent) {
                present = absent;
            }
            while absent - present > 1 {
                let middle = (present + absent) / 2;
                *(if is_nil(middle) { &mut absent } else { &mut present }) = middle;
            }
            ffi::lua_settop(self.state, 1 + present);
            Ok(Results(present))
        }
    }
}

/// `yield`. It jumps out of its own frame, and so is no ordinary binding.
pub unsafe extern "C-unwind" fn yield_values(state: *mut lua_State) -> c_int {
    // SAFETY: only the VM calls this. The jump crosses no frame but this one, which has nothing to drop.
    unsafe {
        let is_main_thread = ffi::lua_pushthread(state) != 0;
        ffi::lua_pop(state, 1);
        // Outside any coroutine it waits a frame. [loop/yield_outside_coroutine]
        if is_main_thread {
            super::call::enter(state, |call| call.give_frame(false))
        } else {
            ffi::lua_yield(state, ffi::lua_gettop(state))
        }
    }
}
