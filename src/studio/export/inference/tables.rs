//! All of a game's tables, taken for one.

use std::collections::HashMap;
use std::rc::Rc;

use super::{List, Value};
use crate::compiler::{Kind, Tree};

#[derive(Clone, Default, PartialEq)]
pub struct Tables<'a> {
    /// Every string literal and field name, with a zero byte between them.
    spelled: Rc<[u8]>,
    /// What is stored under each name. Every word of `spelled` has an entry.
    fields: HashMap<&'a [u8], Value>,
    /// What is stored in a list, or under any key that is not written in place.
    items: Value,
    /// What is stored by `t[key]=value`, where the key is spelled somewhere else in the code.
    under_spelled_keys: Value,
    /// What is stored under a key that could be any string.
    under_computed_keys: Value,
    /// What is stored under any of the names.
    under_names: Value,
    /// Every key that is read or written.
    pub keys: Value,
    /// Every value that is stored.
    pub stored: Value,
    /// What `__index` functions give.
    pub answers: Value,
    /// What meets a table at an operator.
    pub operands: Value,
    /// What the metamethods of operators, `tostr` and `pairs` give.
    pub operator_results: List,
}

impl<'a> Tables<'a> {
    /// `has_open_env` is whether the names of globals are those of fields too.
    pub fn new(tree: &'a Tree, has_open_env: bool) -> Self {
        let mut tables = Self { keys: Value::SPELLED | Value::NUMBER, stored: Value::NUMBER, ..Self::default() };
        let mut words: Vec<&[u8]> = tree.nodes().filter_map(|node| node.as_key()).collect();
        if has_open_env {
            words.extend(tree.nodes().filter(|node| matches!(node.kind(), Kind::Name(_))).map(|node| node.name()));
        }
        words.sort_unstable();
        words.dedup();
        tables.fields = words.iter().map(|&word| (word, Value::NOTHING)).collect();
        tables.spelled = words.join(&0).into();
        tables
    }

    pub fn is_spelled(&self, text: &[u8]) -> bool {
        self.fields.contains_key(text) || self.spelled.windows(text.len().max(1)).any(|part| part == text)
    }

    pub fn has_word_ending_with(&self, character: u8) -> bool {
        self.fields.keys().any(|word| word.ends_with(&[character]))
    }

    pub fn field(&self, name: &[u8]) -> Value {
        let by_name = self.fields.get(name).copied().unwrap_or_default();
        let by_key = if self.under_spelled_keys.may_be_true() && self.is_spelled(name) {
            self.under_spelled_keys
        } else {
            Value::NOTHING
        };
        by_name | by_key | self.under_computed_keys | self.answers
    }

    pub fn set_field(&mut self, name: &'a [u8], value: Value) {
        *self.fields.entry(name).or_default() |= value;
        self.under_names |= value;
        self.stored |= value;
    }

    pub fn read(&mut self, key: Value) -> Value {
        self.keys |= key;
        self.answers | self.items | if key.may_be(Value::STRING) { self.under_names } else { Value::NOTHING }
    }

    pub fn write(&mut self, key: Value, value: Value) {
        self.keys |= key;
        self.stored |= value;
        self.items |= value;
        if key.may_be(Value::SPELLED) {
            self.under_spelled_keys |= value;
        }
        if key.may_be(Value::COMPUTED) {
            self.under_computed_keys |= value;
        }
    }
}
