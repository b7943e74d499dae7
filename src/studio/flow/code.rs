//! What each kind of node does with values.

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use super::calls::{Call, Function, List, Purpose};
use super::fields::{key_name, key_span};
use super::graph::Cell;
use super::{Flow, Lookup, Site, Slot, Symbol, Table, Text, Use, Value};
use crate::compiler::{self, Access, Binding, Kind, Node, NodeId, Nodes, Syntax, Tree, Visit};
use crate::lua::api::{self, Availability};

/// What to do with each value of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// From a table's slot to a cell.
    Load(Slot, Cell),
    /// From a cell to a table's slot.
    Store(Slot, Cell),
    /// The code spells out a key that it sets in a table.
    GainKey,
    /// The keys that the code spells out for a table go on to a cell.
    PassKeys(Cell),
    /// A value is the key of an access to `tables`, which reads into `value` or writes from it.
    Key { tables: Cell, value: Cell, is_write: bool },
    /// A value is called. This is an index into [`Analysis::calls`].
    Call(usize),
    /// A value is one of the operands of `node`.
    Operate { node: NodeId, operands: [Cell; 2], result: Cell },
    /// A value is the `__index` or the `__newindex` of `tables`, by the call of `setmetatable` at `node`.
    Handle { node: NodeId, tables: Cell },
    /// A value is the iterator of a loop, which gives it its first result back. Built-in ones pass that on to nothing.
    Iterate { result: Cell, control: Cell },
    /// A string goes on to a cell.
    KeepStrings(Cell),
    /// A string is cut into pieces by `node`.
    Cut { node: NodeId, into_words: bool, pieces: Cell },
}

pub struct Analysis<'a> {
    pub(super) tree: &'a Tree,
    pub(super) flow: Flow,
    /// The results of [`Self::load`].
    loads: FxHashMap<(Cell, Slot), Cell>,
    /// The results of [`Self::reached`].
    chains: FxHashMap<(Cell, Slot), Cell>,
    pub(super) calls: Vec<Call>,
    pub(super) implicit_calls: FxHashMap<(NodeId, Purpose), usize>,
    pub(super) functions: FxHashMap<NodeId, Function>,
    /// All the values of each call and each `...`.
    lists: FxHashMap<NodeId, List>,
    /// The cart's own `_ENV`, and the built-in functions that are locals of its chunk.
    chunk_locals: FxHashMap<&'a [u8], Cell>,
    /// The symbols of the metamethods that go in [`Slot::Operators`].
    operators: Vec<Symbol>,
    /// Those that the game does not replace with its own.
    pub(super) collision_functions: Vec<&'static str>,
    /// All that any coroutine is resumed with, and all that any yields.
    pub(super) resumed: Cell,
    pub(super) yielded: Cell,
    /// A cell that stays empty.
    pub(super) nothing: Cell,
}

impl<'a> Analysis<'a> {
    pub fn run(tree: &'a Tree, tests_start: usize, most_work: usize) -> Flow {
        let mut flow = Flow::default();
        flow.cells = tree.nodes().map(|_| flow.graph.cell()).collect();
        let [resumed, yielded, nothing] = [(); 3].map(|()| flow.graph.cell());
        let mut analysis = Self {
            tree,
            flow,
            loads: FxHashMap::default(),
            chains: FxHashMap::default(),
            calls: Vec::new(),
            implicit_calls: FxHashMap::default(),
            functions: FxHashMap::default(),
            lists: FxHashMap::default(),
            chunk_locals: FxHashMap::default(),
            operators: Vec::new(),
            collision_functions: Vec::new(),
            resumed,
            yielded,
            nothing,
        };
        analysis.provide_built_ins();
        analysis.read_code(tests_start);
        while let Some((rule, value)) = analysis.flow.graph.next_due(most_work) {
            analysis.apply(rule, value);
        }
        Flow { is_complete: analysis.flow.graph.work <= most_work, ..analysis.flow }
    }

    fn provide_built_ins(&mut self) {
        let environment = self.flow.graph.cell_of(Value::Table(Table::Globals));
        self.chunk_locals.insert(b"_ENV", environment);
        let globals =
            self.tree.nodes().filter(|it| matches!(it.kind(), Kind::Name(Binding::Global | Binding::EnvField(_))));
        let assigned: HashSet<_> = globals.filter(|it| it.access().is_write()).map(Node::name).collect();
        for function in api::functions() {
            let name = function.name();
            if function.is_ours() {
                if assigned.contains(name.as_bytes()) {
                    continue;
                }
                self.collision_functions.push(name);
            }
            self.provide(Table::Globals, name);
            if function.availability == Availability::Local {
                self.chunk_locals.insert(name.as_bytes(), self.flow.graph.cell_of(Value::BuiltIn(name)));
            }
        }
        self.provide(Table::TestGame, "equal");
    }

    fn provide(&mut self, table: Table, name: &'static str) {
        let slot = self.named(name.as_bytes());
        let cell = self.slot(table, slot);
        self.flow.graph.add(cell, Value::BuiltIn(name));
    }

    fn read_code(&mut self, tests_start: usize) {
        let (mut open_functions, mut last_environment) = (Vec::new(), self.chunk_locals[&b"_ENV"[..]]);
        for visit in self.tree.root().walk() {
            match visit {
                Visit::Enter(node) if node.kind() == Kind::Function => {
                    open_functions.push(self.function(node, node.span().start >= tests_start));
                }
                Visit::Enter(_) => {}
                Visit::Leave(node) if node.kind() == Kind::Function => drop(open_functions.pop()),
                Visit::Leave(node) => {
                    self.node(node, open_functions.last());
                    if node.is_top_level_local() && node.name() == b"_ENV" {
                        last_environment = self.cell(node);
                    }
                }
            }
        }
        self.flow.console_tables = Some(self.reached(last_environment, false));
    }

    pub(super) fn cell(&self, node: Node) -> Cell {
        self.flow.cells[node.id().index()]
    }

    /// Makes a node's values those of a cell that there already is.
    fn share(&mut self, node: Node, cell: Cell) {
        self.flow.cells[node.id().index()] = cell;
    }

    fn list(&self, nodes: Nodes) -> List {
        let mut nodes: Vec<_> = nodes.collect();
        let tail = nodes.pop_if(|last| last.is_multiple()).and_then(|last| self.lists.get(&last.id()));
        let cells: Vec<_> = nodes.into_iter().map(|node| self.cell(node)).collect();
        tail.map_or_else(|| List::of(&cells), |tail| tail.after(&cells))
    }

    fn give(&mut self, node: Node, values: List) {
        self.share(node, values.at(0).unwrap_or(self.nothing));
        self.lists.insert(node.id(), values);
    }

    fn function(&mut self, node: Node, is_in_tests: bool) -> Function {
        let declarations = node.children().filter(|child| child.kind() == Kind::Declaration);
        let named: Vec<_> = declarations.map(|parameter| self.cell(parameter)).collect();
        let has_varargs = node.children().any(|child| child.kind() == Kind::Vararg);
        let varargs = if has_varargs { self.open_list() } else { List::default() };
        let function = Function { parameters: varargs.after(&named), varargs, results: self.open_list() };
        let is_test = is_in_tests && node.function_name().is_some_and(|name| name.text().starts_with(b"test_"));
        if let Some(game) = function.parameters.at(0).filter(|_| is_test) {
            self.flow.graph.add(game, Value::Table(Table::TestGame));
        }
        self.flow.graph.add(self.cell(node), Value::Function(node.id()));
        self.functions.insert(node.id(), function.clone());
        function
    }

    /// Comes after the node's children. The cell of a target holds what is assigned to it.
    fn node(&mut self, node: Node<'a>, function: Option<&Function>) {
        let (id, cell) = (node.id(), self.cell(node));
        match node.syntax() {
            Syntax::Local { names: targets, values } | Syntax::Assign { targets, values } => {
                self.pass(&self.list(values), &self.list(targets));
            }
            Syntax::Compound { target, operator, value } => {
                self.operate(node, operator, [target, value], self.cell(target))
            }
            Syntax::Call { callee, arguments } => {
                let results = self.call(id, self.cell(callee), self.list(arguments));
                self.give(node, results);
            }
            Syntax::MethodCall { object, key, arguments } => {
                let object = self.cell(object);
                let method = self.flow.graph.cell();
                self.access(object, key, method, Access::Read);
                let results = self.call(id, method, self.list(arguments).after(&[object]));
                self.give(node, results);
            }
            Syntax::GenericFor { names, values } => {
                let (values, names) = (self.list(values), self.list(names));
                let [iterator, state, start] = [0, 1, 2].map(|position| values.at(position).unwrap_or(self.nothing));
                let control = self.gather(&List::of(&[start]));
                let results = self.call(id, iterator, List::of(&[state, control]));
                self.pass(&results, &names);
                self.flow.graph.watch(iterator, Rule::Iterate { result: results.first[0], control });
            }
            Syntax::Return(values) => {
                if let Some(function) = function {
                    self.pass(&self.list(values), &function.results);
                }
            }
            Syntax::String(_) => self.flow.graph.add(cell, Value::Text(Text::Literal(id))),
            Syntax::Vararg => self.give(node, function.map(|function| function.varargs.clone()).unwrap_or_default()),
            Syntax::Name(binding) => self.name(node, binding),
            Syntax::Table(items) => self.table(node, items),
            Syntax::Index { table, key } => {
                let table = self.cell(table);
                self.access(table, key, cell, node.access());
                if key.as_key().is_none() && !node.access().is_write() {
                    self.cut(id, table, false, cell);
                }
            }
            Syntax::Unary { operator: "not", .. } => {}
            Syntax::Unary { operator, operand } => self.operate(node, operator, [operand; 2], cell),
            // The left side of `and` is its result only when it is false or nil.
            Syntax::Binary { operator: "and", right: inner, .. } | Syntax::Parenthesized(inner) => {
                self.share(node, self.cell(inner));
            }
            Syntax::Binary { operator: "or", left, right } => {
                self.flow.graph.edge(self.cell(left), cell);
                self.flow.graph.edge(self.cell(right), cell);
            }
            Syntax::Binary { operator, left, right } => self.operate(node, operator, [left, right], cell),
            _ => {}
        }
    }

    fn name(&mut self, node: Node<'a>, binding: Binding) {
        let environment = match (binding, self.chunk_locals.get(node.name())) {
            (Binding::Local(id) | Binding::Upvalue(id), _) => return self.share(node, self.flow.cells[id.index()]),
            (_, Some(&local)) => return self.share(node, local),
            (Binding::Global, None) => self.chunk_locals[&b"_ENV"[..]],
            (Binding::EnvField(id), None) => self.flow.cells[id.index()],
        };
        for &is_write in directions(node.access()) {
            self.site(environment, node, self.cell(node), is_write);
        }
    }

    fn table(&mut self, node: Node<'a>, items: Nodes<'a>) {
        let (cell, table) = (self.cell(node), Table::Made(node.id()));
        self.flow.graph.add(cell, Value::Table(table));
        for item in items {
            if let Syntax::Entry { key, value } = item.syntax() {
                self.access(cell, key, self.cell(value), Access::Assign);
            } else {
                let all = self.lists.get(&item.id()).cloned().filter(|_| item.next_sibling().is_none());
                let rest = Some(self.slot(table, Slot::Items));
                self.pass(&all.unwrap_or_else(|| List::of(&[self.cell(item)])), &List { first: Vec::new(), rest });
            }
        }
    }

    /// Reads what `tables` have under the node `key` into `value`, or writes that there, or both.
    fn access(&mut self, tables: Cell, key: Node, value: Cell, access: Access) {
        for &is_write in directions(access) {
            if key.kind() == Kind::Key || key.as_string().is_some() && key_span(key).is_some() {
                self.site(tables, key, value, is_write);
            } else {
                self.look_up(key.id(), tables, self.cell(key), value, is_write);
            }
        }
    }

    /// An access by a key that `node` spells out.
    fn site(&mut self, tables: Cell, node: Node, value: Cell, is_write: bool) {
        let (name, tables) = (self.symbol(key_name(node)), self.reached(tables, is_write));
        self.flow.sites.push(Site { node: node.id(), name, tables, is_write });
        self.move_value(tables, Slot::Named(name), value, is_write);
        if is_write {
            self.flow.graph.watch(tables, Rule::GainKey);
        }
    }

    /// An access by a computed key.
    pub(super) fn look_up(&mut self, node: NodeId, tables: Cell, key: Cell, value: Cell, is_write: bool) {
        let tables = self.reached(tables, is_write);
        self.flow.lookups.push(Lookup { node, key, tables, is_write });
        self.flow.graph.watch(key, Rule::Key { tables, value, is_write });
        self.move_value(tables, Slot::Items, value, is_write);
        self.flow.graph.watch(tables, Rule::Store(Slot::AskedKeys, key));
        if is_write {
            self.flow.graph.watch(tables, Rule::Store(Slot::Keys, key));
        }
    }

    fn move_value(&mut self, tables: Cell, slot: Slot, value: Cell, is_write: bool) {
        if is_write {
            self.flow.graph.watch(tables, Rule::Store(slot, value));
        } else {
            let found = self.load(tables, slot);
            self.flow.graph.edge(found, value);
        }
    }

    fn operate(&mut self, node: Node, operator: &str, operands: [Node; 2], result: Cell) {
        let (node, operands @ [left, right]) = (node.id(), operands.map(|operand| self.cell(operand)));
        if operator == ".." {
            self.flow.graph.add(result, Value::Text(Text::Joined(node)));
        }
        let is_equality = matches!(operator, "==" | "~=" | "!=");
        let is_comparison = is_equality || matches!(operator, "<" | "<=" | ">" | ">=");
        let result = if is_comparison { self.flow.graph.cell() } else { result };
        for (operand, other) in [(left, right), (right, left)] {
            self.flow.graph.watch(operand, Rule::Operate { node, operands, result });
            // Arithmetic on a name fails, whatever the name is.
            if is_comparison || matches!(operator, ".." | "#") {
                self.flow.uses.push(Use { node, string: operand, compared_with: is_equality.then_some(other) });
            }
        }
    }

    pub(super) fn cut(&mut self, node: NodeId, string: Cell, into_words: bool, pieces: Cell) {
        self.flow.graph.watch(string, Rule::Cut { node, into_words, pieces });
        self.flow.uses.push(Use { node, string, compared_with: None });
    }

    fn symbol(&mut self, name: &[u8]) -> Symbol {
        if let Some(&known) = self.flow.symbols.get(name) {
            return known;
        }
        let symbol = Symbol(self.flow.symbols.len());
        self.flow.symbols.insert(name.to_vec(), symbol);
        if name.starts_with(b"__") && !matches!(name, b"__index" | b"__newindex" | b"__call" | b"__metatable") {
            self.operators.push(symbol);
        }
        symbol
    }

    pub(super) fn named(&mut self, name: &[u8]) -> Slot {
        Slot::Named(self.symbol(name))
    }

    pub(super) fn slot(&mut self, table: Table, slot: Slot) -> Cell {
        if let Some(&cell) = self.flow.slots.get(&(table, slot)) {
            return cell;
        }
        let cell = self.flow.graph.cell();
        self.flow.slots.insert((table, slot), cell);
        let (source, wider): (_, &[Slot]) = match slot {
            Slot::Named(name) if self.operators.contains(&name) => (Some(Slot::Unnamed), &[Slot::All, Slot::Operators]),
            Slot::Named(_) => (Some(Slot::Unnamed), &[Slot::All]),
            Slot::Unnamed => (None, &[Slot::All, Slot::Operators]),
            Slot::Items => (None, &[Slot::All]),
            _ => (None, &[]),
        };
        if let Some(source) = source {
            let source = self.slot(table, source);
            self.flow.graph.edge(source, cell);
        }
        for &wider in wider {
            let wider = self.slot(table, wider);
            self.flow.graph.edge(cell, wider);
        }
        cell
    }

    /// What these tables themselves have in a slot. Nothing may be added to the cell.
    pub(super) fn load(&mut self, tables: Cell, slot: Slot) -> Cell {
        let found = *self.loads.entry((tables, slot)).or_insert_with(|| self.flow.graph.cell());
        self.flow.graph.watch(tables, Rule::Load(slot, found));
        found
    }

    /// These tables, and those that their `__index` or their `__newindex` leads to.
    pub(super) fn reached(&mut self, tables: Cell, is_write: bool) -> Cell {
        let link = if is_write { Slot::NewIndex } else { Slot::Index };
        let chain = *self.chains.entry((tables, link)).or_insert_with(|| self.flow.graph.cell());
        self.flow.graph.edge(tables, chain);
        self.flow.graph.watch(chain, Rule::Load(link, chain));
        chain
    }

    fn apply(&mut self, rule: Rule, value: Value) {
        match (rule, value) {
            (Rule::Load(slot, into), Value::Table(table)) => {
                let slot = self.slot(table, slot);
                self.flow.graph.edge(slot, into);
            }
            (Rule::Store(slot, from), Value::Table(table)) => {
                let slot = self.slot(table, slot);
                self.flow.graph.edge(from, slot);
            }
            (Rule::GainKey, Value::Table(table)) => {
                let keys = self.slot(table, Slot::Keys);
                self.flow.graph.add(keys, Value::Text(Text::KeyOf(table)));
            }
            (Rule::PassKeys(cell), Value::Table(table)) => self.flow.graph.add(cell, Value::Text(Text::KeyOf(table))),
            (Rule::Key { tables, value, is_write }, Value::Text(text)) => {
                let slot = match text {
                    Text::Literal(id) => match self.tree.node(id).as_string().filter(|text| compiler::is_name(text)) {
                        Some(name) => self.named(name),
                        None => Slot::Items,
                    },
                    _ if is_write => Slot::Unnamed,
                    _ => Slot::All,
                };
                self.move_value(tables, slot, value, is_write);
            }
            (Rule::Call(index), callee) => self.apply_call(index, callee),
            (Rule::Operate { node, operands, result }, Value::Table(table)) => {
                let metatable = self.slot(table, Slot::Metatable);
                let handlers = self.load(metatable, Slot::Operators);
                let results = self.call_for(Purpose::Operator, node, handlers, &List::of(&operands));
                self.pass(&results, &List::of(&[result]));
            }
            (Rule::Handle { node, tables }, Value::Function(_) | Value::BuiltIn(_)) => {
                self.handle_accesses(node, tables, value);
            }
            (Rule::Iterate { result, control }, Value::Function(_) | Value::Table(_)) => {
                self.flow.graph.edge(result, control);
            }
            (Rule::KeepStrings(cell), Value::Text(_)) => self.flow.graph.add(cell, value),
            (Rule::Cut { node, into_words, pieces }, Value::Text(text)) => {
                let piece = match text {
                    Text::Literal(id) | Text::WordOf(id) if into_words => Text::WordOf(id),
                    Text::Literal(id) | Text::WordOf(id) | Text::PartOf(id) => Text::PartOf(id),
                    _ => Text::Any(node),
                };
                self.flow.graph.add(pieces, Value::Text(piece));
            }
            _ => {}
        }
    }
}

/// Whether each step of an access is a write.
fn directions(access: Access) -> &'static [bool] {
    match access {
        Access::Read | Access::Call => &[false],
        Access::Assign => &[true],
        Access::Update => &[false, true],
    }
}
