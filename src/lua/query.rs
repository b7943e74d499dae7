//! Expressions that are run in a cart again and again: see `vm/queries.c`.

use std::ffi::c_int;

use mlua::ffi::lua_State;

use super::call::Call;
use super::runtime::Services;
use super::vm::Vm;

unsafe extern "C" {
    fn bonk8_begin_query(
        main: *mut lua_State,
        number: c_int,
        code: *const u8,
        length: usize,
        arguments: c_int,
    ) -> *mut lua_State;
    fn bonk8_end_query(main: *mut lua_State);
}

#[derive(Clone)]
pub struct Query {
    number: usize,
    /// The variables that it uses. It gets copies, so it cannot assign to the cart's.
    names: Vec<Vec<u8>>,
    code: Vec<u8>,
}

impl Query {
    /// `vm/shared.h` has the same number.
    pub const MOST: usize = 64;

    /// `lua` is generated code that returns values. Each query that one VM runs must have a `number` of its own.
    pub fn new(number: usize, lua: &[u8], names: Vec<Vec<u8>>) -> Self {
        assert!(number < Self::MOST);
        let list: Vec<u8> = names.iter().flat_map(|name| [&name[..], b","].concat()).collect();
        Self { number, code: [b"local ", &list[..], b"_query=... ", lua].concat(), names }
    }
}

impl Vm {
    /// Runs a query while the cart waits or is over. Its values are then the view's answers. An error is in P8SCII.
    pub fn ask(&mut self, query: &Query, services: &mut dyn Services) -> Result<(), Vec<u8>> {
        let (main, count) = (self.heap.0, query.names.len());
        // SAFETY: the heap is idle, and the number is within C's list. The thread has room for the arguments, which are
        // the cart's own values, and no collection can come before it is the running one.
        unsafe {
            let (number, code) = (query.number as c_int, &query.code);
            let thread = bonk8_begin_query(main, number, code.as_ptr(), code.len(), count as c_int);
            let outcome = match Call::new(thread).value(0).as_text() {
                Some(complaint) => Err(complaint.to_vec()),
                None => {
                    let view = self.view();
                    query.names.iter().for_each(|name| Call::new(thread).push(view.named(name)));
                    self.run_aside(thread, count, services)
                }
            };
            if outcome.is_ok() {
                let results = Call::new(thread);
                self.answers.extend((0..results.count()).map(|index| results.value(index).0));
            }
            bonk8_end_query(main);
            outcome
        }
    }
}
