//! One cart's Lua. Between two steps it has no native frame, and so is nothing but data.

use std::ffi::{c_int, c_void};
use std::ptr::NonNull;
use std::sync::Arc;

use mlua::Lua;
use mlua::ffi::{self, lua_State};

use super::api;
use super::call::Call;
use super::layout::{self, Shared};
use super::names::Name;
use super::runtime::{Ending, MENU_ITEMS, Runtime, Services, System, Wait};
use super::schedule::Schedule;
use super::script::{self, Script};
use super::tally::Tally;
use super::traceback::Failure;
use super::value::{Kind, Table, Value};

/// The registry's place for the menu's table, after Lua's own two and the cart's code. That table is made on first use,
/// and has the callbacks, then the threads of those that are under way.
const MENU: i32 = 4;
/// The registry's place for the ids that a cart has given to `cartdata`, if it is held to PICO-8's limits.
pub(super) const SAVE_IDS: i32 = MENU + 1;
/// The places that the menu's table starts with. It grows if many callbacks are under way.
const MENU_PLACES: usize = 16;
/// Where the registry has the globals. The type of mlua's constant depends on the platform.
pub const GLOBALS: i32 = ffi::LUA_RIDX_GLOBALS as _;

fn thread_place(depth: usize) -> i32 {
    (MENU_ITEMS + depth) as i32
}

impl<'c> Call<'c> {
    fn menu(&mut self) -> Option<Table<'c>> {
        self.registry().item(MENU).as_table()
    }

    /// Keeps what the pause menu calls for an item.
    pub fn set_menu_callback(&mut self, item: usize, callback: Value<'c>) {
        self.set_in_menu(item as i32 + 1, callback);
    }

    fn set_in_menu(&mut self, place: i32, value: Value<'c>) {
        let (registry, menu) = (self.registry(), self.menu().unwrap_or_else(|| self.new_table(MENU_PLACES, 0)));
        self.set_item(registry, MENU, menu.into());
        self.set_item(menu, place, value);
    }
}

/// A Lua of ours, which is closed with this.
pub(super) struct Heap(pub *mut lua_State);

impl Heap {
    pub fn new() -> Self {
        // SAFETY: it takes nothing, and gives a new Lua.
        Self(unsafe { layout::bonk8_open() })
    }

    /// A heap whose main thread is about to call `source`. It holds mlua's objects too, so it is only ever copied.
    pub fn compiled(source: &[u8], script: Option<&Script>) -> Result<Self, Failure> {
        let heap = Self::new();
        heap.make_lasting_strings();
        // SAFETY: the state is live and idle, mlua's handle to it does not outlive this block, and the function has
        // just been compiled.
        unsafe {
            let lua = Lua::get_or_init_from_ptr(heap.0);
            script.map_or(Ok(()), |script| script.fill_globals(lua))?;
            let chunk = script::compile(lua, source)?;
            // The copy drops this key, but not the serial number that it takes. Later objects' numbers decide the order
            // of `pairs`, and so how stored replays play.
            lua.set_named_registry_value("chunk", &chunk).expect("a name and a function can always be stored");
            layout::bonk8_adopt(heap.0, chunk.to_pointer(), MENU);
        }
        Ok(heap)
    }

    pub fn lasting_string(&self, text: &str) -> *mut layout::Text {
        // SAFETY: the state is live, and Lua copies the text.
        unsafe { layout::bonk8_lasting_string(self.0, text.as_ptr(), text.len()) }
    }

    fn make_lasting_strings(&self) {
        for text in Name::TEXTS[..Name::FROM_THE_START].iter().copied().chain(Kind::ALL.map(Kind::name)) {
            self.lasting_string(text);
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        // SAFETY: nothing is running in it, and nothing uses it after this.
        unsafe { layout::bonk8_close(self.0) }
    }
}

pub struct Vm {
    pub(super) heap: Heap,
    /// What was compiled, which a snapshot holds in place of bytecode.
    pub(super) source: Arc<[u8]>,
    pub(super) schedule: Schedule,
    /// The thread whose error ended the cart, or null.
    pub(super) failed_thread: *mut lua_State,
    /// The thread that the console was running when the cart ended itself or was halted, or null.
    pub(super) halted_root: *mut lua_State,
    /// The frame whose variables the next typed code sees, or null.
    pub(super) focus: *const layout::Frame,
    /// What the latest typed code returned, until anything else runs.
    pub(super) answers: Vec<layout::Slot>,
    runtime: NonNull<Runtime>,
}

// SAFETY: a VM owns its heap and its runtime, nothing else points into them, and neither the C nor the bindings keep
// anything in globals or thread-locals. The runtime has services only while `run_thread` borrows them.
unsafe impl Send for Vm where System: Send {}

/// How a thread has come back to the console.
pub(super) enum Halt {
    Waits(Wait),
    Returned { is_true: bool },
    Ended(Ending),
    Failed(Failure),
}

impl Vm {
    /// Loads a script, ready to run with the `System` that the caller then puts in place.
    pub fn new(script: &Script) -> Result<Self, Failure> {
        let source = script.source();
        let heap = Heap::compiled(&source, Some(script))?.copy();
        let too_large = || Failure { message: b"out of memory: the code is too large".to_vec(), ..Failure::default() };
        let heap = heap.ok_or_else(too_large)?;
        let mut vm = Self::around(heap, source.into(), Schedule::default(), System::default());
        vm.shared_mut().cycles = script.cost_of_locals();
        Ok(vm)
    }

    pub(super) fn around(heap: Heap, source: Arc<[u8]>, schedule: Schedule, system: System) -> Self {
        let is_there = |name: usize| name < Name::FROM_THE_START;
        let names = std::array::from_fn(|name| match is_there(name) {
            true => heap.lasting_string(Name::TEXTS[name]),
            false => std::ptr::null_mut(),
        });
        let kind_names = Kind::ALL.map(|kind| heap.lasting_string(kind.name()));
        let runtime = NonNull::from(Box::leak(Box::new(Runtime::new(system, names, kind_names))));
        let (failed_thread, halted_root, focus) = (std::ptr::null_mut(), std::ptr::null_mut(), std::ptr::null());
        let mut vm = Self { heap, source, schedule, failed_thread, halted_root, focus, answers: Vec::new(), runtime };
        let shared = vm.shared_mut();
        shared.runtime = runtime.as_ptr().cast::<c_void>();
        shared.all_step = Some(api::ALL_STEP);
        shared.next = Some(api::NEXT);
        shared.inext = Some(api::INEXT);
        vm
    }

    pub fn system(&self) -> &System {
        // SAFETY: the cart touches the runtime only inside `enter`, which borrows the VM.
        unsafe { &self.runtime.as_ref().system }
    }

    pub fn system_mut(&mut self) -> &mut System {
        &mut self.runtime_mut().system
    }

    /// The latest error that ended a coroutine, once.
    pub fn take_caught_error(&mut self) -> Option<Failure> {
        self.runtime_mut().caught_error.take()
    }

    pub(super) fn runtime_mut(&mut self) -> &mut Runtime {
        // SAFETY: the cart touches the runtime only inside `enter`, which borrows the VM.
        unsafe { self.runtime.as_mut() }
    }

    pub(super) fn shared(&self) -> &Shared {
        // SAFETY: the state is live and idle.
        unsafe { &*layout::shared(self.heap.0) }
    }

    pub(super) fn shared_mut(&mut self) -> &mut Shared {
        // SAFETY: the state is live and idle.
        unsafe { &mut *layout::shared(self.heap.0) }
    }

    /// For reading and making values while the cart is not running.
    pub(super) fn at_rest(&mut self) -> Call<'_> {
        // SAFETY: the main thread always has a frame, and the collector cannot run while the VM is borrowed.
        unsafe { Call::new(self.heap.0) }
    }

    /// Makes the thread at `depth` one that will call a menu item's callback, if there is one.
    pub(super) fn prepare_callback(&mut self, depth: usize, item: usize, buttons: u8) -> bool {
        let mut call = self.at_rest();
        let callback = call.menu().filter(|_| item < MENU_ITEMS).map(|menu| menu.item(item as i32 + 1));
        let Some(callback) = callback.filter(|callback| callback.kind() == Kind::Function) else { return false };
        let thread = call.new_coroutine([callback, buttons.into()]);
        call.set_in_menu(thread_place(depth), thread);
        true
    }

    /// Runs the main thread, or with a `depth` a callback's, which if it is new has so many arguments.
    pub(super) fn enter(&mut self, depth: usize, arguments: usize, services: &mut dyn Services) -> Halt {
        let main = self.heap.0;
        let menu = self.at_rest().menu().filter(|_| depth > 0);
        let callback = menu.and_then(|menu| menu.item(thread_place(depth)).as_coroutine());
        let thread = callback.map_or(main, |callback| callback.0);
        let is_first_line = depth == 0 && self.schedule.is_before_first_line();
        // SAFETY: the heap is idle, and this changes only how each instruction is reached.
        unsafe { layout::bonk8_set_watched(main, self.system().outbox.is_watched().into()) };
        self.with_tally(|tally, used| tally.resume(used, is_first_line));
        let status = cfg_select! {
            feature = "cli" => self.explored(|vm| vm.run_thread(thread, arguments, services)),
            _ => self.run_thread(thread, arguments, services),
        };
        self.with_tally(Tally::settle);
        if let Some(ending) = self.runtime_mut().ending.take() {
            self.halted_root = thread;
            return Halt::Ended(ending);
        }
        match status {
            ffi::LUA_YIELD if !self.shared().halted => Halt::Waits(std::mem::take(&mut self.runtime_mut().wait)),
            ffi::LUA_OK => {
                // SAFETY: the thread has just finished, so its stack holds its results.
                let is_true = unsafe { Call::new(thread) }.value(0).is_true();
                if depth > 0 {
                    self.at_rest().set_in_menu(thread_place(depth), Value::NIL);
                }
                Halt::Returned { is_true }
            }
            ffi::LUA_ERRERR => Halt::Failed(Failure { message: b"stack overflow".to_vec(), ..Failure::default() }),
            _ => Halt::Failed(self.final_failure(thread)),
        }
    }

    pub(super) fn run_thread(
        &mut self,
        thread: *mut lua_State,
        arguments: usize,
        services: &mut dyn Services,
    ) -> c_int {
        self.answers.clear();
        self.focus = std::ptr::null();
        self.shared_mut().ram = self.system_mut().machine.ram.as_mut_ptr();
        // SAFETY: the services are borrowed for longer than the runtime keeps them, and the thread is idle.
        let status = unsafe {
            let services = std::mem::transmute::<&mut dyn Services, &'static mut dyn Services>(services);
            self.runtime_mut().services = Some(NonNull::from(services));
            layout::bonk8_run(thread, arguments as _)
        };
        self.runtime_mut().services = None;
        status
    }

    fn final_failure(&mut self, thread: *mut lua_State) -> Failure {
        let globals = self.at_rest().registry().item(GLOBALS).as_table();
        let entries = globals.into_iter().flat_map(|globals| globals.entries());
        let globals = entries.filter_map(|(name, _)| name.as_text().map(<[u8]>::to_vec)).collect();
        self.failed_thread = thread;
        let runtime = self.runtime_mut();
        let mut failure = Failure { globals, ..std::mem::take(&mut runtime.latest_error) };
        // As in `assert(coresume(c))`, the cart is reporting a coroutine's error, whose place matters more.
        let mentions = |caught: &mut Failure| {
            failure.message.windows(caught.message.len().max(1)).any(|part| part == caught.message)
        };
        if let Some(caught) = runtime.caught_error.take_if(mentions) {
            failure.levels.splice(..0, caught.levels);
            failure.locals = caught.locals;
        }
        failure
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        // SAFETY: it came from a box, and closing the heap does not use it.
        drop(unsafe { Box::from_raw(self.runtime.as_ptr()) });
    }
}
