//! What the built-in functions do with the values that they are given.

use std::collections::BTreeSet;

use super::{ALL_RESULTS, Inference, List, Value};
use crate::compiler::{NodeId, Syntax};
use crate::lua::api;

#[derive(Clone, Copy)]
enum Model {
    /// Gives only numbers and booleans, and neither keeps nor calls its arguments.
    Plain,
    /// Is plain, but may give a new string.
    Text,
    /// Is plain, but may give a string of any characters.
    AnyText,
    /// Gives part of its first argument.
    Substring,
    Split,
    ListOfNames,
    Add,
    /// Gives items of the table that is its first argument.
    Items,
    Pack,
    /// Gives some of its arguments back.
    Select,
    Assert,
    SetMetatable,
    GetMetatable,
    RawGet,
    RawSet,
    /// Gives the iterator of this name.
    Loop(&'static str),
    NextEntry,
    NextIndex,
    NextItem,
    Foreach,
    MenuItem,
    CoCreate,
    CoResume,
    Yield,
    /// Gives so many numbers, and then tables.
    Collision(usize),
    View,
}

/// The functions that are not [`Model::Plain`], or whose use is asked about. The first stands for all the others, and a
/// name with a colon is an iterator that no global holds.
const MODELS: &[(&str, Model)] = {
    use Model::*;
    &[
        (":plain", Plain),
        ("poke", Plain),
        ("poke2", Plain),
        ("poke4", Plain),
        ("memcpy", Plain),
        ("memset", Plain),
        ("serial", Plain),
        ("fset", Plain),
        ("print", Plain),
        ("load", Plain),
        ("reload", Plain),
        ("cstore", Plain),
        ("chr", AnyText),
        ("stat", AnyText),
        ("tostr", Text),
        ("tostring", Text),
        ("type", Text),
        ("trace", Text),
        ("costatus", Text),
        ("sub", Substring),
        ("split", Split),
        ("ls", ListOfNames),
        ("dir", ListOfNames),
        ("add", Add),
        ("del", Items),
        ("deli", Items),
        ("rnd", Items),
        ("unpack", Items),
        ("pack", Pack),
        ("select", Select),
        ("assert", Assert),
        ("setmetatable", SetMetatable),
        ("getmetatable", GetMetatable),
        ("rawget", RawGet),
        ("rawset", RawSet),
        ("pairs", Loop("next")),
        ("next", NextEntry),
        ("ipairs", Loop("inext")),
        ("inext", NextIndex),
        ("all", Loop("all:step")),
        ("all:step", NextItem),
        ("foreach", Foreach),
        ("menuitem", MenuItem),
        ("cocreate", CoCreate),
        ("coresume", CoResume),
        ("yield", Yield),
        ("collided", Plain),
        ("hbfirst", Collision(0)),
        ("hball", Collision(0)),
        ("hbpairs", Loop("hbpairs:step")),
        ("hbpairs:step", Collision(0)),
        ("hbmove", Collision(2)),
        ("hbpush", Collision(0)),
        ("hbray", Collision(2)),
        ("hbof", View),
        ("hbget", Plain),
        ("hbset", Plain),
    ]
};

fn index_of(name: &str) -> Option<usize> {
    MODELS.iter().position(|(known, _)| *known == name)
}

/// All the calls of one built-in function.
#[derive(Clone, Default, PartialEq)]
pub struct Use {
    /// Where it is called with the arguments that are written there. None stands for calls of any other kind.
    pub sites: BTreeSet<Option<NodeId>>,
    pub arguments: List,
    /// The most results that any caller takes.
    pub taken: usize,
}

impl Use {
    pub fn is_called(&self) -> bool {
        !self.sites.is_empty()
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Builtins {
    /// In the order of [`MODELS`].
    uses: Vec<Use>,
    /// What coroutines yield and return.
    yielded: List,
    /// What `foreach` has given to its actions.
    visited: Value,
}

impl Inference<'_> {
    /// The function must be one of [`MODELS`].
    pub fn use_of(&self, name: &str) -> &Use {
        &self.known.builtins.uses[index_of(name).expect("the function has a model")]
    }

    pub(super) fn define_builtins(&mut self) {
        self.known.builtins.uses = vec![Use::default(); MODELS.len()];
        for name in api::functions().map(api::Function::name) {
            self.set_global(name.as_bytes(), Value::builtin(index_of(name).unwrap_or(0)));
        }
        // The fields that `pack` and `hbmove` set.
        for name in ["x", "y", "nx", "ny", "n"] {
            self.known.tables.set_field(name.as_bytes(), Value::NUMBER);
        }
    }

    pub(super) fn call_builtin(&mut self, index: usize, arguments: &List, taken: usize, site: Option<NodeId>) -> List {
        let calls = &mut self.known.builtins.uses[index];
        calls.sites.insert(site);
        calls.arguments.include(arguments);
        calls.taken = calls.taken.max(taken);

        let (first, second, plain) = (arguments.get(0), arguments.get(1), Value::NUMBER | Value::OTHER);
        // Whatever is not a string is spelled out when it is used as one.
        let as_text = if first.without(Value::SPELLED).may_be_true() { Value::STRING } else { Value::SPELLED };
        let model = match MODELS[index] {
            ("stat", _) if site.is_some_and(|site| self.asks_stat_for_no_string(site)) => Model::Plain,
            (_, model) => model,
        };
        self.known.has_any_characters |= matches!(model, Model::AnyText | Model::ListOfNames);
        self.known.cuts_strings |= match model {
            Model::Substring | Model::Split => true,
            Model::Loop("all:step") => first.may_be(Value::STRING),
            _ => false,
        };
        let tables = &mut self.known.tables;
        let mut new_list = |items: Value| {
            tables.write(Value::NUMBER, items);
            List::of([Value::TABLE])
        };
        match model {
            Model::Plain | Model::Foreach | Model::MenuItem => List::many(plain),
            Model::Text | Model::AnyText => List::many(plain | Value::COMPUTED | tables.operator_results.get(0)),
            Model::Substring => List::of([as_text]),
            Model::Split => new_list(as_text | Value::NUMBER),
            Model::ListOfNames => new_list(Value::COMPUTED),
            Model::Pack => new_list(arguments.any()),
            Model::Add => {
                tables.write(Value::NUMBER, second);
                List::of([second])
            }
            Model::Items if first.may_be(Value::TABLE) => List::many(Value::NUMBER | tables.read(Value::NUMBER)),
            Model::Items => List::of([Value::NUMBER]),
            Model::Select => List::many(Value::NUMBER | arguments.skipping(1).any()),
            Model::Assert => arguments.clone(),
            Model::SetMetatable => List::of([Value::TABLE]),
            Model::GetMetatable => List::of([Value::TABLE | tables.field(b"__metatable")]),
            Model::RawGet => List::of([tables.read(second)]),
            Model::RawSet => {
                tables.write(second, arguments.get(2));
                List::of([Value::TABLE])
            }
            Model::Loop(step) => {
                // `all` walks the characters of a string.
                if step == "all:step" {
                    tables.write(Value::NUMBER, first.only(Value::STRING));
                }
                let step = Value::builtin(index_of(step).expect("the iterator has a model"));
                let mut header = List::of([step, Value::TABLE, Value::NUMBER]);
                header.include(&tables.operator_results);
                header
            }
            Model::NextEntry => List::of([tables.keys, tables.stored]),
            Model::NextIndex => List::of([Value::NUMBER, tables.read(Value::NUMBER)]),
            Model::NextItem => List::of([tables.read(Value::NUMBER)]),
            Model::CoCreate => List::of([Value::OTHER]),
            Model::CoResume => {
                let mut results = List::of([Value::OTHER, Value::COMPUTED]);
                results.include(&self.known.builtins.yielded.after([Value::NOTHING]));
                results
            }
            Model::Yield => {
                self.known.builtins.yielded.include(arguments);
                self.use_of("coresume").arguments.skipping(1)
            }
            Model::Collision(numbers) => {
                tables.write(Value::NUMBER, Value::TABLE);
                List::many(Value::TABLE | Value::NUMBER).after(vec![Value::NUMBER; numbers])
            }
            Model::View => {
                tables.set_field(b"hb", second);
                for name in ["hbof", "__index", "__newindex"] {
                    tables.set_field(name.as_bytes(), Value::TABLE);
                }
                List::of([Value::TABLE])
            }
        }
    }

    fn asks_stat_for_no_string(&self, call: NodeId) -> bool {
        let Syntax::Call { mut arguments, .. } = self.tree.node(call).syntax() else { return false };
        let is_numeric = |index| matches!(index, 0..=2 | 7..=30 | 32..=99);
        matches!(arguments.next().map(|index| index.syntax()), Some(Syntax::Number(index)) if is_numeric(index.int()))
    }

    /// Calls the functions that the built-in ones have been given.
    pub(super) fn call_callbacks(&mut self) {
        self.call(self.use_of("menuitem").arguments.get(2), &List::many(Value::NUMBER), 1, None);

        let resumed = self.use_of("coresume").arguments.skipping(1);
        let returned = self.call(self.use_of("cocreate").arguments.get(0), &resumed, ALL_RESULTS, None);
        self.known.builtins.yielded.include(&returned);

        // `foreach` is Lua, and goes by whatever the game has made of `all`.
        let foreach = self.use_of("foreach").arguments.clone();
        let header = self.call(self.global(b"all"), &List::of([foreach.get(0)]), 3, None);
        let item = self.iterate(&header, self.known.builtins.visited, 1).get(0);
        self.known.builtins.visited |= item;
        self.call(foreach.get(1), &List::of([item]), 0, None);
    }
}
