//! Lists of values, and how calls pass them.

use std::iter;

use super::code::{Analysis, Rule};
use super::graph::Cell;
use super::{Slot, Value};
use crate::compiler::NodeId;

/// How many values of a list of unknown length are told apart.
const TOLD_APART: usize = 4;

/// Arguments, parameters or results.
#[derive(Clone, Default)]
pub struct List {
    pub first: Vec<Cell>,
    /// Stands for every later position.
    pub rest: Option<Cell>,
}

impl List {
    pub fn of(cells: &[Cell]) -> Self {
        Self { first: cells.to_vec(), rest: None }
    }

    pub fn at(&self, position: usize) -> Option<Cell> {
        self.first.get(position).copied().or(self.rest)
    }

    pub fn skip(&self, count: usize) -> Self {
        Self { first: self.first.iter().skip(count).copied().collect(), rest: self.rest }
    }

    pub fn after(&self, cells: &[Cell]) -> Self {
        Self { first: [cells, &self.first].concat(), rest: self.rest }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.first.iter().copied().chain(self.rest)
    }
}

#[derive(Clone)]
pub struct Function {
    pub parameters: List,
    /// The end of the parameters.
    pub varargs: List,
    pub results: List,
}

#[derive(Clone)]
pub struct Call {
    pub node: NodeId,
    pub callee: Cell,
    pub arguments: List,
    pub results: List,
    /// Why it is made, unless the code itself makes it.
    purpose: Option<Purpose>,
}

/// A call that the VM or a built-in function makes. A node has at most one for each purpose, so that their number is
/// finite.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Of the function that is given to `foreach` or `coresume`.
    Callback,
    /// Of `all`, by `foreach`.
    Iterator,
    /// Of what that gives.
    Step,
    /// Of `__call`.
    Call,
    /// Of `__index` or `__newindex`.
    Access,
    /// Of any other metamethod.
    Operator,
}

impl Analysis<'_> {
    /// A new list, of unknown length.
    pub(super) fn open_list(&mut self) -> List {
        let first = iter::repeat_with(|| self.flow.graph.cell()).take(TOLD_APART).collect();
        List { first, rest: Some(self.flow.graph.cell()) }
    }

    pub(super) fn pass(&mut self, from: &List, to: &List) {
        for (position, &target) in to.first.iter().enumerate() {
            if let Some(source) = from.at(position) {
                self.flow.graph.edge(source, target);
            }
        }
        if let Some(rest) = to.rest {
            from.skip(to.first.len()).cells().for_each(|source| self.flow.graph.edge(source, rest));
        }
    }

    /// Passes the values of one cell to every position of a list.
    pub(super) fn spread(&mut self, from: Cell, to: &List) {
        to.cells().for_each(|target| self.flow.graph.edge(from, target));
    }

    /// A new cell with the values of every position of a list.
    pub(super) fn gather(&mut self, list: &List) -> Cell {
        let all = self.flow.graph.cell();
        list.cells().for_each(|source| self.flow.graph.edge(source, all));
        all
    }

    /// Gives the results.
    pub(super) fn call(&mut self, node: NodeId, callee: Cell, arguments: List) -> List {
        let results = self.open_list();
        self.add_call(Call { node, callee, arguments, results: results.clone(), purpose: None });
        results
    }

    /// Gives the results.
    pub(super) fn call_for(&mut self, purpose: Purpose, node: NodeId, callee: Cell, arguments: &List) -> List {
        let index = *self.implicit_calls.entry((node, purpose)).or_insert(self.calls.len());
        if index == self.calls.len() {
            let own: Vec<_> = arguments.first.iter().map(|_| self.flow.graph.cell()).collect();
            let (callee, arguments, results) = (self.flow.graph.cell(), self.open_list().after(&own), self.open_list());
            self.add_call(Call { node, callee, arguments, results, purpose: Some(purpose) });
        }
        let call = self.calls[index].clone();
        self.flow.graph.edge(callee, call.callee);
        self.pass(arguments, &call.arguments);
        call.results
    }

    fn add_call(&mut self, call: Call) {
        self.flow.graph.watch(call.callee, Rule::Call(self.calls.len()));
        self.calls.push(call);
    }

    pub(super) fn apply_call(&mut self, index: usize, callee: Value) {
        if let Value::Text(_) = callee {
            return;
        }
        let call = self.calls[index].clone();
        match callee {
            Value::Function(id) => {
                let Function { parameters, results, .. } = self.functions[&id].clone();
                self.pass(&call.arguments, &parameters);
                self.pass(&results, &call.results);
            }
            Value::BuiltIn(name) => self.call_built_in(name, &call),
            Value::Iterator(values) => self.spread(values, &call.results),
            // A metamethod that is a table is not called.
            Value::Table(table)
                if !matches!(call.purpose, Some(Purpose::Call | Purpose::Access | Purpose::Operator)) =>
            {
                let (object, metatable) = (self.flow.graph.cell_of(callee), self.slot(table, Slot::Metatable));
                let slot = self.named(b"__call");
                let handler = self.load(metatable, slot);
                let results = self.call_for(Purpose::Call, call.node, handler, &call.arguments.after(&[object]));
                self.pass(&results, &call.results);
            }
            _ => {}
        }
    }
}
