//! Type inference: the kinds of value that can reach each built-in function, or be stored under a field's name.
//!
//! Renaming asks which table an expression is. Export asks whether a value may be a number, a string or true at all, at
//! which position of a call, and how many of the call's results are read. So this follows kinds, and not identities.
//!
//! Every answer errs on the side of "may". The order of statements is ignored, and all tables are taken for one, so a
//! field is known only by its name. Functions are followed wherever they go: through variables, fields, arguments,
//! results, metatables and coroutines. The rules are applied to the whole tree until nothing new is learned.

mod builtins;
mod tables;
mod value;

use std::collections::HashMap;

use builtins::Builtins;
use tables::Tables;
pub use value::Value;
use value::{FUNCTION_BITS, List};

use crate::compiler::{Binding, Kind, Node, NodeId, Nodes, Syntax, Tree};

/// The number of results that is taken by a caller that passes all of them on.
const ALL_RESULTS: usize = usize::MAX;
const ENV: &[u8] = b"_ENV";

pub struct Inference<'a> {
    pub tree: &'a Tree,
    /// Whether the code mentions `_ENV`, so that its globals may be the fields of any table.
    pub has_open_env: bool,
    /// The index of the function that each node is in. The top level is the first.
    owners: Vec<usize>,
    /// The first value of each expression, and all that each local may hold.
    values: Vec<Value>,
    /// All the values of each call and `...`.
    lists: Vec<List>,
    known: Knowledge<'a>,
}

/// All that one part of the code can learn from another. It only ever grows.
#[derive(Clone, Default, PartialEq)]
struct Knowledge<'a> {
    functions: Vec<Function>,
    globals: HashMap<&'a [u8], Value>,
    tables: Tables<'a>,
    builtins: Builtins,
    /// Whether parts of strings are taken, as by `sub`.
    cuts_strings: bool,
    /// Whether strings are made of characters that the code need not hold, as by `chr`.
    has_any_characters: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Function {
    arguments: List,
    results: List,
    /// The most results that any caller takes.
    taken: usize,
}

impl<'a> Inference<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let count = tree.nodes().len();
        let (mut owners, mut functions) = (vec![0; count], vec![Function::default()]);
        for node in tree.nodes().rev() {
            owners[node.id().index()] = if node.kind() == Kind::Function {
                functions.push(Function::default());
                functions.len() - 1
            } else {
                node.parent().map_or(0, |parent| owners[parent.id().index()])
            };
        }
        let is_variable = |node: &Node| matches!(node.kind(), Kind::Name(_) | Kind::Declaration);
        let has_open_env = tree.nodes().filter(is_variable).any(|node| node.name() == ENV);
        let known = Knowledge { functions, tables: Tables::new(tree, has_open_env), ..Knowledge::default() };
        let mut inference = Self {
            tree,
            has_open_env,
            owners,
            values: vec![Value::NOTHING; count],
            lists: vec![List::default(); count],
            known,
        };
        inference.define_builtins();
        loop {
            let before = (inference.known.clone(), inference.values.clone(), inference.lists.clone());
            for node in tree.nodes() {
                inference.visit(node);
            }
            inference.call_metamethods();
            inference.call_callbacks();
            if inference.known == before.0 && inference.values == before.1 && inference.lists == before.2 {
                return inference;
            }
        }
    }

    fn value(&self, node: Node) -> Value {
        self.values[node.id().index()]
    }

    fn list(&self, nodes: Nodes) -> List {
        let mut nodes: Vec<Node> = nodes.collect();
        let first = |nodes: Vec<Node>| Vec::from_iter(nodes.into_iter().map(|node| self.value(node)));
        match nodes.pop_if(|last| gives_a_list(*last)) {
            Some(last) => self.lists[last.id().index()].after(first(nodes)),
            None => List::of(first(nodes)),
        }
    }

    fn function_of(&mut self, node: Node) -> &mut Function {
        &mut self.known.functions[self.owners[node.id().index()]]
    }

    /// A node's children have been visited before it.
    fn visit(&mut self, node: Node<'a>) {
        let value = match node.syntax() {
            Syntax::Boolean(true) => Value::OTHER,
            Syntax::Number(_) => Value::NUMBER,
            Syntax::String(_) => Value::SPELLED,
            Syntax::Parenthesized(inner) => self.value(inner),
            Syntax::Name(Binding::Local(id) | Binding::Upvalue(id)) => self.values[id.index()],
            Syntax::Name(_) => self.global(node.name()),
            Syntax::Index { table, key } => self.index(self.value(table), key),
            Syntax::Unary { operator: "not", .. } => Value::OTHER,
            Syntax::Unary { operator, operand } => self.operate(operator, self.value(operand), Value::NOTHING),
            Syntax::Binary { left, operator, right } => self.operate(operator, self.value(left), self.value(right)),
            Syntax::Table(items) => self.construct(items),
            Syntax::Function { parameters, .. } => self.define(node, parameters),
            // The values of `...` are set by its function.
            Syntax::Vararg => self.lists[node.id().index()].get(0),
            Syntax::Call { callee, arguments } => self.call_at(node, self.value(callee), &self.list(arguments)),
            Syntax::MethodCall { object, key, arguments } => {
                let (object, arguments) = (self.value(object), self.list(arguments));
                let method = self.index(object, key);
                self.call_at(node, method, &arguments.after([object]))
            }
            statement => return self.execute(node, statement),
        };
        self.values[node.id().index()] |= value;
    }

    fn execute(&mut self, node: Node<'a>, statement: Syntax<'a>) {
        match statement {
            Syntax::Local { names: targets, values } | Syntax::Assign { targets, values } => {
                self.assign_all(targets, &self.list(values));
            }
            Syntax::Compound { target, operator, value } => {
                let result = self.operate(operator, self.value(target), self.value(value));
                self.assign(target, result);
            }
            Syntax::NumericFor { name, .. } => self.assign(name, Value::NUMBER),
            Syntax::GenericFor { names, values, .. } => {
                let previous = names.clone().next().map_or(Value::NOTHING, |name| self.value(name));
                let items = self.iterate(&self.list(values), previous, names.clone().count());
                self.assign_all(names, &items);
            }
            Syntax::Return(values) => {
                let results = self.list(values);
                self.function_of(node).results.include(&results);
            }
            _ => {}
        }
    }

    /// One turn of a `for` loop over an iterator, its state and its first control value.
    fn iterate(&mut self, header: &List, previous: Value, taken: usize) -> List {
        self.call(header.get(0), &List::of([header.get(1), header.get(2) | previous]), taken, None)
    }

    fn assign_all(&mut self, targets: Nodes<'a>, values: &List) {
        for (position, target) in targets.enumerate() {
            self.assign(target, values.get(position));
        }
    }

    fn assign(&mut self, target: Node<'a>, value: Value) {
        match (target.declaration(), target.syntax()) {
            (Some(local), _) => self.values[local.id().index()] |= value,
            (None, Syntax::Index { key, .. }) => self.store(key, value),
            (None, _) => self.set_global(target.name(), value),
        }
    }

    fn global(&self, name: &[u8]) -> Value {
        let preset = match name {
            ENV => Value::TABLE,
            // The glyphs of the buttons and the fill patterns.
            [128..=255] => Value::NUMBER,
            _ => Value::NOTHING,
        };
        preset
            | if self.has_open_env {
                self.field(name)
            } else {
                self.known.globals.get(name).copied().unwrap_or_default()
            }
    }

    fn set_global(&mut self, name: &'a [u8], value: Value) {
        if self.has_open_env {
            self.known.tables.set_field(name, value);
        } else {
            *self.known.globals.entry(name).or_default() |= value;
        }
    }

    /// What reading a field of this name may give, from any table.
    pub fn field(&self, name: &[u8]) -> Value {
        self.known.tables.field(name)
    }

    /// Whether this string could be this text.
    pub fn may_spell(&self, string: Value, text: &[u8]) -> bool {
        string.may_be(Value::COMPUTED) || string.may_be(Value::SPELLED) && self.is_spelled(text)
    }

    /// Whether this text is in a literal or in a field's name.
    pub fn is_spelled(&self, text: &[u8]) -> bool {
        self.known.tables.is_spelled(text)
    }

    /// Whether some string could end with this control character, so that `..` can put anything after it.
    pub fn may_end_with(&self, character: u8) -> bool {
        let is_cut = self.known.cuts_strings && self.is_spelled(&[character]);
        self.known.has_any_characters || is_cut || self.known.tables.has_word_ending_with(character)
    }

    fn index(&mut self, table: Value, key: Node<'a>) -> Value {
        self.known.cuts_strings |= table.may_be(Value::STRING) && key.as_key().is_none();
        let stored = match key.as_key() {
            Some(name) => self.field(name),
            None => {
                let key = self.value(key);
                self.known.tables.read(key)
            }
        };
        // Indexing a string gives one of its characters.
        table.only(Value::STRING) | if table.may_be(Value::TABLE) { stored } else { Value::NOTHING }
    }

    fn store(&mut self, key: Node<'a>, value: Value) {
        match (key.as_key(), self.value(key)) {
            (Some(name), _) => self.known.tables.set_field(name, value),
            (None, key) => self.known.tables.write(key, value),
        }
    }

    fn construct(&mut self, items: Nodes<'a>) -> Value {
        for item in items {
            match item.syntax() {
                Syntax::Entry { key, value } => self.store(key, self.value(value)),
                _ => {
                    let values = self.value(item) | self.lists[item.id().index()].any();
                    self.known.tables.write(Value::NUMBER, values);
                }
            }
        }
        Value::TABLE
    }

    fn operate(&mut self, operator: &str, left: Value, right: Value) -> Value {
        let plain = match operator {
            "and" => return right,
            "or" => return left | right,
            ".." => Value::COMPUTED,
            "==" | "!=" | "~=" | "<" | "<=" | ">" | ">=" => Value::OTHER,
            _ => Value::NUMBER,
        };
        if !(left | right).may_be(Value::TABLE) {
            return plain;
        }
        self.known.tables.operands |= left | right;
        plain | self.known.tables.operator_results.get(0)
    }

    fn define(&mut self, function: Node<'a>, parameters: Nodes<'a>) -> Value {
        let (index, arguments) = (self.owners[function.id().index()], self.function_of(function).arguments.clone());
        for (position, parameter) in parameters.enumerate() {
            if parameter.kind() != Kind::Vararg {
                self.assign(parameter, arguments.get(position));
                continue;
            }
            for node in function.descendants().filter(|node| node.kind() == Kind::Vararg) {
                if self.owners[node.id().index()] == index {
                    self.lists[node.id().index()] = arguments.skipping(position);
                }
            }
        }
        Value::function(index)
    }

    fn call_at(&mut self, node: Node<'a>, callee: Value, arguments: &List) -> Value {
        let taken = self.results_taken(node);
        let results = self.call(callee, arguments, taken, (node.kind() == Kind::Call).then_some(node.id()));
        self.lists[node.id().index()].include(&results);
        results.get(0)
    }

    /// How many of a call's results the code round it can see.
    fn results_taken(&mut self, call: Node<'a>) -> usize {
        match call.parent().map(Node::syntax) {
            _ if call.next_sibling().is_some_and(|next| next.kind() != Kind::Block) => 1,
            Some(Syntax::Local { names: targets, values } | Syntax::Assign { targets, values }) => {
                (targets.count() + 1).saturating_sub(values.count())
            }
            Some(Syntax::Return(_)) => self.function_of(call).taken,
            Some(Syntax::Call { .. } | Syntax::MethodCall { .. } | Syntax::Table(_) | Syntax::GenericFor { .. }) => {
                ALL_RESULTS
            }
            _ => 1,
        }
    }

    fn call(&mut self, callee: Value, arguments: &List, taken: usize, site: Option<NodeId>) -> List {
        let mut results = self.call_functions(callee, arguments, taken, site);
        if callee.may_be(Value::TABLE) {
            results.include(&self.call_functions(self.field(b"__call"), &arguments.after([Value::TABLE]), taken, None));
        }
        results
    }

    fn call_functions(&mut self, callee: Value, arguments: &List, taken: usize, site: Option<NodeId>) -> List {
        let mut results = List::default();
        for bit in callee.function_bits() {
            for function in self.known.functions.iter_mut().skip(bit).step_by(FUNCTION_BITS) {
                function.arguments.include(arguments);
                function.taken = function.taken.max(taken);
                results.include(&function.results);
            }
        }
        for builtin in callee.builtins() {
            results.include(&self.call_builtin(builtin, arguments, taken, site));
        }
        results
    }

    /// Any table may have any metatable, so each metamethod is taken to be called with all that one could be.
    fn call_metamethods(&mut self) {
        const OPERATORS: [&str; 28] = [
            "add", "sub", "mul", "div", "idiv", "mod", "pow", "unm", "and", "or", "xor", "not", "shl", "shr", "lshr",
            "rotl", "rotr", "peek", "peek2", "peek4", "concat", "len", "eq", "lt", "le", "tostring", "pairs", "ipairs",
        ];
        let Tables { keys, stored, operands, .. } = self.known.tables;
        // The collision functions ask for fields that the game may never spell.
        let key = keys | Value::STRING;
        let answer = self.call_functions(self.field(b"__index"), &List::of([Value::TABLE, key]), 1, None).get(0);
        self.known.tables.answers |= answer;
        self.call_functions(self.field(b"__newindex"), &List::of([Value::TABLE, key, stored]), 0, None);

        let handlers =
            OPERATORS.iter().fold(Value::NOTHING, |all, name| all | self.field(format!("__{name}").as_bytes()));
        let results = self.call(handlers, &List::of([operands | Value::TABLE; 2]), 3, None);
        self.known.tables.operator_results.include(&results);
    }
}

fn gives_a_list(node: Node) -> bool {
    node.is_multiple() || node.kind() == Kind::Print
}
