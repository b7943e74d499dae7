//! Which tables, functions and strings each expression of a game may be.
//!
//! This is a points-to analysis by inclusion (Andersen's), which takes no notice of the order of statements. All the
//! tables that one constructor makes are one table to it. It may find too much, and must never find too little:
//! renaming relies on that.

mod calls;
mod code;
mod fields;
mod graph;
mod library;

pub use fields::{Obstacle, Related, key_name, key_span};
use graph::{Cell, Graph};

use rustc_hash::FxHashMap;

use crate::compiler::{NodeId, Tree};

/// Numbers, booleans and nil are not followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Value {
    Table(Table),
    Function(NodeId),
    BuiltIn(&'static str),
    /// What `all` gives: a function whose results are the values of this cell.
    Iterator(Cell),
    Text(Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Table {
    Globals,
    /// The argument of a test.
    TestGame,
    /// By this constructor.
    Made(NodeId),
    /// By this call of a built-in function.
    Given(NodeId),
}

/// A string, with the node that it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Text {
    Literal(NodeId),
    /// What `split` makes of a literal, at a separator that no name has.
    WordOf(NodeId),
    PartOf(NodeId),
    /// The result of `..`.
    Joined(NodeId),
    /// One of [`fields::STATUSES`].
    Status(NodeId),
    Any(NodeId),
    /// One of the keys that the code spells out for this table, as `pairs` gives it or its `__index` function gets it.
    KeyOf(Table),
}

/// A key that could be a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Symbol(usize);

/// A part of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Slot {
    Named(Symbol),
    /// The values under strings that are made as the game runs. Each named slot has them too.
    Unnamed,
    /// The values under all other keys.
    Items,
    All,
    Keys,
    /// The computed keys that it is indexed with, which its `__index` and `__newindex` get.
    AskedKeys,
    Metatable,
    /// Its metatable's `__index`.
    Index,
    /// Its metatable's `__newindex`.
    NewIndex,
    /// Its own values under `__add`, `__len` and the like, for when it is a metatable.
    Operators,
}

/// A place where the code spells out a key: a field, an entry, or a name that is not a local.
struct Site {
    node: NodeId,
    name: Symbol,
    /// With those that their metatables pass the access on to.
    tables: Cell,
    is_write: bool,
}

/// A place where a key is computed, as in `a[b]`.
struct Lookup {
    node: NodeId,
    key: Cell,
    /// With those that their metatables pass the access on to.
    tables: Cell,
    is_write: bool,
}

/// A place where the characters of a string matter.
struct Use {
    node: NodeId,
    string: Cell,
    /// All that matters is whether it equals one of these.
    compared_with: Option<Cell>,
}

#[derive(Default)]
pub struct Flow {
    graph: Graph,
    symbols: FxHashMap<Vec<u8>, Symbol>,
    slots: FxHashMap<(Table, Slot), Cell>,
    /// The first value of each node, by its index.
    cells: Vec<Cell>,
    sites: Vec<Site>,
    lookups: Vec<Lookup>,
    uses: Vec<Use>,
    /// The tables of each are compared key by key, by a test.
    comparisons: Vec<Cell>,
    /// The tables that each call of `next` may walk.
    walks: Vec<(NodeId, Cell)>,
    /// The tables whose fields each call of a collision function may read.
    collisions: Vec<(NodeId, Cell)>,
    /// Where the console looks for `_update` and for what its main loop calls.
    console_tables: Option<Cell>,
    is_complete: bool,
}

/// When the analysis gives up. It counts its work, so that the answer does not depend on the machine.
#[derive(Clone, Copy)]
pub enum Effort {
    /// Soon enough to be run on each keystroke.
    Quick,
    /// After some seconds.
    Thorough,
}

impl Flow {
    /// The code from the offset `tests_start` on is tests.
    pub fn of(tree: &Tree, tests_start: usize, effort: Effort) -> Self {
        let most_work = match effort {
            Effort::Quick => 30_000_000,
            Effort::Thorough => 400_000_000,
        };
        code::Analysis::run(tree, tests_start, most_work)
    }

    /// If not, it gave up, and has found too little.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}
