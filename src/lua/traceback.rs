//! Where an error happened, in lines of the generated Lua.

use mlua::ffi::{self, lua_State};

use super::inspection::Locals;

/// What Lua, and so PICO-8, says when calls that need a native frame are nested too deep.
pub const TOO_DEEP: &str = "C stack overflow";

/// Levels beyond this many are left out.
const MAX_LEVELS: i32 = 64;

/// A Lua function that was running: the cart's, or the prelude's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub line: usize,
    /// Where the function is defined, or 0 for the top level of the code.
    pub function_line: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    /// In P8SCII.
    pub message: Vec<u8>,
    /// Innermost first.
    pub levels: Vec<Level>,
    /// Globals that existed at the time, for suggesting a name.
    pub globals: Vec<Vec<u8>>,
    pub locals: Locals,
}

/// # Safety
/// `thread` must be a live thread.
pub(super) unsafe fn levels(thread: *mut lua_State) -> Vec<Level> {
    let mut levels = Vec::new();
    // SAFETY: these only read the thread, and a zeroed activation record is a valid one to fill.
    unsafe {
        let mut record: ffi::lua_Debug = std::mem::zeroed();
        for depth in 0..MAX_LEVELS {
            if ffi::lua_getstack(thread, depth, &mut record) == 0 {
                break;
            }
            ffi::lua_getinfo(thread, c"Sl".as_ptr(), &mut record);
            if record.currentline > 0 {
                levels.push(Level { line: record.currentline as usize, function_line: record.linedefined as usize });
            }
        }
    }
    levels
}

impl<'c> super::call::Call<'c> {
    /// The cart's functions that are running in a coroutine, or in this thread.
    pub fn levels(&self, coroutine: Option<super::threads::Coroutine<'c>>) -> Vec<Level> {
        // SAFETY: both are live threads.
        unsafe { levels(coroutine.map_or(self.state, |coroutine| coroutine.0)) }
    }
}
