//! What the built-in functions do with values.

use super::calls::{Call, List, Purpose};
use super::code::{Analysis, Rule};
use super::graph::Cell;
use super::{Lookup, Slot, Table, Text, Use, Value};
use crate::compiler::{self, NodeId, Syntax};

impl Analysis<'_> {
    pub(super) fn call_built_in(&mut self, name: &str, call: &Call) {
        let Call { node, ref arguments, ref results, .. } = *call;
        let [first, second, third] = [0, 1, 2].map(|position| arguments.at(position).unwrap_or(self.nothing));
        if self.collision_functions.contains(&name) {
            let held = self.gather(arguments);
            for slot in [Slot::All, Slot::Index, Slot::NewIndex] {
                self.flow.graph.watch(held, Rule::Load(slot, held));
            }
            self.flow.collisions.push((node, held));
        }
        let given = match name {
            "add" => {
                let lists = self.reached(first, true);
                self.flow.graph.watch(lists, Rule::Store(Slot::Items, second));
                List::of(&[second])
            }
            "del" | "count" => {
                let items = self.items(first);
                self.compare(node, items, second);
                if name == "del" { List::of(&[items]) } else { List::default() }
            }
            "deli" | "rnd" => List::of(&[self.items(first)]),
            "unpack" => List { first: Vec::new(), rest: Some(self.items(first)) },
            "pack" => {
                let items = self.gather(arguments);
                self.new_list(node, items)
            }
            "select" => List { first: Vec::new(), rest: Some(self.gather(&arguments.skip(1))) },
            "assert" | "cocreate" => arguments.clone(),

            "all" => {
                let items = self.items_or_characters(node, first);
                self.single(Value::Iterator(items))
            }
            // It goes through the global `all`, which a game may replace.
            "foreach" => {
                let (globals, slot) = (self.flow.graph.cell_of(Value::Table(Table::Globals)), self.named(b"all"));
                let all = self.load(globals, slot);
                let iterator = self.call_for(Purpose::Iterator, node, all, &List::of(&[first]));
                let items = self.call_for(Purpose::Step, node, iterator.first[0], &iterator.skip(1)).first[0];
                self.call_for(Purpose::Callback, node, second, &List::of(&[items]));
                List::default()
            }
            "pairs" | "ipairs" => {
                let metatables = self.load(first, Slot::Metatable);
                let slot = self.named(format!("__{name}").as_bytes());
                let handlers = self.load(metatables, slot);
                let own = self.call_for(Purpose::Operator, node, handlers, &List::of(&[first]));
                self.pass(&own, results);
                let step = self.flow.graph.cell_of(Value::BuiltIn(if name == "pairs" { "next" } else { "inext" }));
                List::of(&[step, first])
            }
            "next" => {
                self.flow.walks.push((node, first));
                self.flow.lookups.push(Lookup { node, key: second, tables: first, is_write: false });
                List::of(&[self.load(first, Slot::Keys), self.load(first, Slot::All)])
            }
            "inext" => List::of(&[self.nothing, self.items(first)]),

            "setmetatable" => {
                self.set_metatable(node, first, second);
                List::of(&[first])
            }
            "getmetatable" => {
                let (metatables, slot) = (self.load(first, Slot::Metatable), self.named(b"__metatable"));
                let stand_ins = self.load(metatables, slot);
                List::of(&[self.gather(&List::of(&[metatables, stand_ins]))])
            }
            "rawget" => {
                let found = self.flow.graph.cell();
                self.look_up(node, first, second, found, false);
                List::of(&[found])
            }
            "rawset" => {
                self.look_up(node, first, second, third, true);
                List::of(&[first])
            }
            "rawequal" => {
                self.compare(node, first, second);
                List::default()
            }

            // A coroutine is taken to be its function.
            "coresume" => {
                let passed = arguments.skip(1);
                self.pass(&passed, &List { first: Vec::new(), rest: Some(self.resumed) });
                let returned = self.call_for(Purpose::Callback, node, first, &passed);
                let message = self.flow.graph.cell_of(Value::Text(Text::Any(node)));
                self.pass(&List { first: vec![self.nothing], rest: Some(self.yielded) }, results);
                self.pass(&List::of(&[self.nothing, message]), results);
                returned.after(&[self.nothing])
            }
            "yield" => {
                self.pass(arguments, &List { first: Vec::new(), rest: Some(self.yielded) });
                List { first: Vec::new(), rest: Some(self.resumed) }
            }

            "type" | "costatus" => self.single(Value::Text(Text::Status(node))),
            "sub" => {
                let piece = self.flow.graph.cell();
                self.cut(node, first, false, piece);
                List::of(&[piece])
            }
            "split" => {
                let pieces = self.flow.graph.cell();
                self.cut(node, first, self.splits_into_words(call), pieces);
                self.flow.uses.push(Use { node, string: second, compared_with: None });
                self.new_list(node, pieces)
            }
            "tostr" | "tostring" => {
                let text = self.flow.graph.cell_of(Value::Text(Text::Status(node)));
                self.flow.graph.watch(first, Rule::Operate { node, operands: [first; 2], result: text });
                self.flow.graph.watch(first, Rule::KeepStrings(text));
                // A number in hexadecimal may be cut into something like a name.
                if arguments.at(1).is_some() {
                    self.flow.graph.add(text, Value::Text(Text::Any(node)));
                }
                List::of(&[text])
            }
            "chr" | "stat" | "trace" => self.single(Value::Text(Text::Any(node))),
            "ls" | "dir" => {
                let names = self.flow.graph.cell_of(Value::Text(Text::Any(node)));
                self.new_list(node, names)
            }

            "hbof" => List::of(&[first]),
            "hbfirst" | "hball" | "hbpairs" | "hbmove" | "hbpush" | "hbray" => self.find_objects(name, call),
            // This is `game.equal` in a test.
            "equal" => {
                let compared = self.gather(&List::of(&[first, second]));
                self.flow.graph.watch(compared, Rule::Load(Slot::All, compared));
                self.flow.comparisons.push(compared);
                self.flow.uses.push(Use { node, string: compared, compared_with: None });
                List::default()
            }
            _ => {
                self.flow.uses.extend(arguments.cells().map(|string| Use { node, string, compared_with: None }));
                List::default()
            }
        };
        self.pass(&given, results);
    }

    fn single(&mut self, value: Value) -> List {
        List::of(&[self.flow.graph.cell_of(value)])
    }

    /// A table that this call makes, as its only result.
    fn new_list(&mut self, node: NodeId, items: Cell) -> List {
        let slot = self.slot(Table::Given(node), Slot::Items);
        self.flow.graph.edge(items, slot);
        self.single(Value::Table(Table::Given(node)))
    }

    fn items(&mut self, lists: Cell) -> Cell {
        let lists = self.reached(lists, false);
        self.load(lists, Slot::Items)
    }

    fn items_or_characters(&mut self, node: NodeId, lists: Cell) -> Cell {
        let items = self.items(lists);
        let both = self.gather(&List::of(&[items]));
        self.cut(node, lists, false, both);
        both
    }

    fn compare(&mut self, node: NodeId, left: Cell, right: Cell) {
        for (string, other) in [(left, right), (right, left)] {
            self.flow.uses.push(Use { node, string, compared_with: Some(other) });
        }
    }

    /// Whether the separator of a `split` is certainly one that no name has.
    fn splits_into_words(&self, call: &Call) -> bool {
        let Some(separator) = call.arguments.at(1) else { return true };
        let Syntax::Call { mut arguments, .. } = self.tree.node(call.node).syntax() else { return false };
        let written = arguments.nth(1).filter(|&argument| self.cell(argument) == separator);
        matches!(written.and_then(|argument| argument.as_string()), Some(&[byte, ..]) if !compiler::is_in_name(byte))
    }

    /// Built-in functions call metamethods too, so each is taken to be called from the moment that it is set.
    fn set_metatable(&mut self, node: NodeId, tables: Cell, metatables: Cell) {
        self.flow.graph.watch(tables, Rule::Store(Slot::Metatable, metatables));
        let operators = self.load(metatables, Slot::Operators);
        self.call_for(Purpose::Operator, node, operators, &List::of(&[tables, tables]));
        for (name, link) in [(&b"__index"[..], Slot::Index), (b"__newindex", Slot::NewIndex)] {
            let slot = self.named(name);
            let handlers = self.load(metatables, slot);
            self.flow.graph.watch(tables, Rule::Store(link, handlers));
            self.flow.graph.watch(handlers, Rule::Handle { node, tables });
        }
    }

    /// A function is the `__index` or the `__newindex` of these tables.
    pub(super) fn handle_accesses(&mut self, node: NodeId, tables: Cell, handler: Value) {
        let (handler, key) = (self.flow.graph.cell_of(handler), self.flow.graph.cell());
        self.flow.graph.watch(tables, Rule::PassKeys(key));
        let (written, other_keys) = (self.load(tables, Slot::All), self.load(tables, Slot::AskedKeys));
        self.flow.graph.edge(other_keys, key);
        let results = self.call_for(Purpose::Access, node, handler, &List::of(&[tables, key, written]));
        for slot in [Slot::Unnamed, Slot::Items] {
            self.flow.graph.watch(tables, Rule::Store(slot, results.first[0]));
        }
    }

    /// The collision functions give objects of the lists that are among their arguments, or in their rules.
    fn find_objects(&mut self, name: &str, Call { node, arguments, .. }: &Call) -> List {
        let arguments = self.gather(&arguments.skip(usize::from(name != "hbpairs")));
        let (rules, list, push) = (self.reached(arguments, false), self.named(b"list"), self.named(b"push"));
        let lists = List::of(&[arguments, self.load(rules, list), self.load(rules, push)]);
        let lists = self.gather(&lists);
        let objects = self.items(lists);
        match name {
            "hbfirst" => List::of(&[objects]),
            "hbpairs" => self.single(Value::Iterator(objects)),
            "hbray" => List::of(&[self.nothing, self.nothing, objects]),
            "hbmove" => {
                // The list of cells stands for the cells in it too.
                let cells = self.flow.graph.cell_of(Value::Table(Table::Given(*node)));
                self.flow.collisions.push((*node, cells));
                self.new_list(*node, cells).after(&[self.nothing, self.nothing, objects])
            }
            _ => self.new_list(*node, objects),
        }
    }
}
