//! Counts where a cart's cycles go, an instruction at a time. A cart that is not being watched runs none of this.

use std::collections::HashMap;
use std::ffi::{c_int, c_void};

use mlua::ffi::{lua_CFunction, lua_State};

use super::layout::{self, Upcoming};
use super::runtime::Runtime;
use super::vm::Vm;

/// Calls within calls beyond this many are counted as the last of them.
const DEEPEST: usize = 100;

unsafe extern "C" {
    fn bonk8_each_frame(
        state: *mut lua_State,
        visit: unsafe extern "C" fn(*mut c_void, Option<lua_CFunction>, c_int),
        visitor: *mut c_void,
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    /// By the generated line where it is defined, which is 0 for the top level.
    Lua(usize),
    /// By its address.
    BuiltIn(usize),
}

impl Callee {
    fn new(built_in: Option<lua_CFunction>, line: c_int) -> Self {
        built_in.map_or(Self::Lua(line as usize), |function| Self::BuiltIn(function as usize))
    }

    #[cfg(feature = "cli")]
    pub fn built_in_name(self) -> Option<&'static str> {
        let Self::BuiltIn(address) = self else { return None };
        super::view::built_in_name(address)
    }
}

/// One way of reaching a function.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the profiler reads a tally"))]
struct Node {
    caller: usize,
    callee: Callee,
    depth: usize,
    /// Spent in it, and not in what it calls.
    cycles: i64,
}

/// The cycles of one cart's run.
pub struct Tally {
    /// The first is the top level, which also gets what the console spends on starting the cart.
    nodes: Vec<Node>,
    children: HashMap<(usize, Callee), usize>,
    /// By generated line, with the built-in functions that it calls.
    lines: Vec<i64>,
    /// What tells the running Lua function from its caller and its callees, and its node.
    frame: ([usize; 2], usize),
    /// The node and the line of the instruction that is running, and the frame's used cycles when it began.
    running: (usize, usize),
    used: Option<i64>,
}

impl Tally {
    fn new() -> Self {
        let nodes = vec![Node { caller: 0, callee: Callee::Lua(0), depth: 0, cycles: 0 }];
        Self { nodes, children: HashMap::new(), lines: vec![0], frame: ([0; 2], 0), running: (0, 0), used: None }
    }

    fn child(&mut self, caller: usize, callee: Callee) -> usize {
        let depth = self.nodes[caller].depth + 1;
        if callee == Callee::Lua(0) || depth > DEEPEST {
            return caller;
        }
        *self.children.entry((caller, callee)).or_insert_with(|| {
            self.nodes.push(Node { caller, callee, depth, cycles: 0 });
            self.nodes.len() - 1
        })
    }

    /// The cart is about to run, with so much of its frame used.
    pub(super) fn resume(&mut self, used: i64, is_first_line: bool) {
        self.used = Some(if is_first_line { 0 } else { used });
    }

    /// Charges the running instruction with all that has been used since it began.
    pub(super) fn settle(&mut self, used: i64) {
        let (cycles, (node, line)) = (used - self.used.replace(used).unwrap_or(used), self.running);
        self.nodes[node].cycles += cycles;
        self.lines[line] += cycles;
    }

    /// Each stack that spent any, outermost first and without the top level.
    #[cfg(feature = "cli")]
    pub fn stacks(&self) -> impl Iterator<Item = (Vec<Callee>, i64)> {
        self.nodes.iter().filter(|node| node.cycles != 0).map(|node| {
            let callers = std::iter::successors(Some(node), |node| Some(&self.nodes[node.caller]));
            let mut stack: Vec<_> = callers.take(node.depth).map(|node| node.callee).collect();
            stack.reverse();
            (stack, node.cycles)
        })
    }

    #[cfg(feature = "cli")]
    pub fn lines(&self) -> impl Iterator<Item = (usize, i64)> {
        self.lines.iter().copied().enumerate().filter(|&(_, cycles)| cycles != 0)
    }
}

impl Vm {
    /// Starts to count. The cart cannot notice.
    pub fn watch(&mut self) {
        self.system_mut().outbox.tally = Some(Tally::new());
    }

    pub(super) fn with_tally(&mut self, action: impl FnOnce(&mut Tally, i64)) {
        let used = self.system().machine.clock.granted - self.shared().cycles;
        if let Some(tally) = &mut self.system_mut().outbox.tally {
            action(tally, used);
        }
    }
}

/// `frame` is only compared.
///
/// # Safety
/// `state` must be the running thread, between two instructions.
pub(super) unsafe fn note_instruction(state: *mut lua_State, frame: *const c_void, instruction: &Upcoming) {
    let Upcoming { built_in, line, function_line, .. } = *instruction;
    unsafe extern "C" fn descend(tally: *mut c_void, built_in: Option<lua_CFunction>, line: c_int) {
        // SAFETY: it is the tally below.
        let tally = unsafe { &mut *tally.cast::<Tally>() };
        tally.frame.1 = tally.child(tally.frame.1, Callee::new(built_in, line));
    }
    // SAFETY: the interpreter passes its own thread, whose runtime nothing else is using.
    let (shared, system) = unsafe {
        let shared = &*layout::shared(state);
        (shared, &mut (*shared.runtime.cast::<Runtime>()).system)
    };
    let used = system.machine.clock.granted - shared.cycles;
    let Some(tally) = &mut system.outbox.tally else { return };
    tally.settle(used);
    if tally.frame.0 != [frame.addr(), function_line as usize] {
        tally.frame = ([frame.addr(), function_line as usize], 0);
        // SAFETY: this only reads the threads, and passes the tally on.
        unsafe { bonk8_each_frame(state, descend, (&raw mut *tally).cast()) };
    }
    let (node, line) = (tally.frame.1, line as usize);
    tally.lines.resize(tally.lines.len().max(line + 1), 0);
    tally.running = (if built_in.is_some() { tally.child(node, Callee::new(built_in, 0)) } else { node }, line);
}
