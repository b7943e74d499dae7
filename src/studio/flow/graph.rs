//! Sets of values, each of which passes what it gets on to other sets and to rules, until nothing changes.

use std::collections::VecDeque;
use std::mem;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Value;
use super::code::Rule;

/// Applying a rule takes a few look-ups in hash tables.
const WORK_OF_RULE: usize = 20;

/// A set of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(u32);

#[derive(Default)]
struct CellData {
    /// Indexes into [`Graph::values`].
    values: FixedBitSet,
    /// Those that it has not passed on yet.
    fresh: FixedBitSet,
    is_queued: bool,
    edges: Vec<Cell>,
    rules: Vec<Rule>,
}

#[derive(Default)]
pub struct Graph {
    cells: Vec<CellData>,
    values: Vec<Value>,
    indexes: FxHashMap<Value, usize>,
    edges: FxHashSet<(Cell, Cell)>,
    rules: FxHashSet<(Cell, Rule)>,
    /// The cells that have fresh values.
    queue: VecDeque<Cell>,
    /// Each rule that is yet to be applied to a value.
    due: Vec<(Rule, usize)>,
    /// Roughly the machine words that have been touched.
    pub work: usize,
}

impl Graph {
    pub fn cell(&mut self) -> Cell {
        self.cells.push(CellData::default());
        Cell(self.cells.len() as u32 - 1)
    }

    pub fn cell_of(&mut self, value: Value) -> Cell {
        let cell = self.cell();
        self.add(cell, value);
        cell
    }

    pub fn values(&self, cell: Cell) -> impl Iterator<Item = Value> {
        self.cells[cell.0 as usize].values.ones().map(|index| self.values[index])
    }

    pub fn add(&mut self, cell: Cell, value: Value) {
        let index = *self.indexes.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        });
        let mut single = FixedBitSet::new();
        single.grow_and_insert(index);
        self.add_all(cell, &single);
    }

    fn add_all(&mut self, cell: Cell, values: &FixedBitSet) {
        let data = &mut self.cells[cell.0 as usize];
        self.work += 1 + values.as_slice().len();
        if values.is_subset(&data.values) {
            return;
        }
        let mut fresh = values.clone();
        fresh.difference_with(&data.values);
        data.values.union_with(&fresh);
        data.fresh.union_with(&fresh);
        if !mem::replace(&mut data.is_queued, true) {
            self.queue.push_back(cell);
        }
    }

    /// Makes `to` have all that `from` ever has.
    pub fn edge(&mut self, from: Cell, to: Cell) {
        if from != to && self.edges.insert((from, to)) {
            let source = &mut self.cells[from.0 as usize];
            source.edges.push(to);
            let values = mem::take(&mut source.values);
            self.add_all(to, &values);
            self.cells[from.0 as usize].values = values;
        }
    }

    /// Makes `rule` come due once for each value that `cell` ever has.
    pub fn watch(&mut self, cell: Cell, rule: Rule) {
        if self.rules.insert((cell, rule)) {
            let data = &mut self.cells[cell.0 as usize];
            data.rules.push(rule);
            self.due.extend(data.values.difference(&data.fresh).map(|index| (rule, index)));
        }
    }

    /// Passes values on until a rule is due. It gives up once [`Self::work`] is over `most_work`.
    pub fn next_due(&mut self, most_work: usize) -> Option<(Rule, Value)> {
        while self.work <= most_work {
            if let Some((rule, index)) = self.due.pop() {
                self.work += WORK_OF_RULE;
                return Some((rule, self.values[index]));
            }
            let cell = self.queue.pop_front()?;
            let data = &mut self.cells[cell.0 as usize];
            data.is_queued = false;
            let (fresh, edges) = (mem::take(&mut data.fresh), mem::take(&mut data.edges));
            self.due.extend(data.rules.iter().flat_map(|&rule| fresh.ones().map(move |index| (rule, index))));
            for &edge in &edges {
                self.add_all(edge, &fresh);
            }
            self.cells[cell.0 as usize].edges = edges;
        }
        None
    }
}
