//! The game's own variables, which tell one part of it from another: a level's number, a key that has been found.
//!
//! One that changes again and again is *restless*, as timers and speeds are. Each value of any other is a *fact*.

use rustc_hash::FxHashMap;

use super::mix;
use crate::lua::{Kind, Table, Value, View};

/// A variable is restless if it changes this often within so many frames.
const RESTLESS_CHANGES: u32 = 3;
const RESTLESS_FRAMES: u32 = 120;
/// Limits on what is read: a table with more fields than this is data, and not a part of the game's state.
const MOST_FIELDS: usize = 48;
const MOST_VARIABLES: usize = 1024;
/// More variables than this that come or go together belong to a new table, and are one piece of news at most.
const MOST_NEWCOMERS: usize = 4;
/// Limits on what is remembered: the variables, those that give facts, and the values of each that count as news.
const MOST_KNOWN: usize = 8192;
const MOST_CALM: usize = 96;
const MOST_VALUES: usize = 24;

/// A hash of the way to a variable.
pub type Name = u64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fact {
    pub name: Name,
    pub value: u32,
    /// A number, and not a flag, a word or a function.
    pub is_count: bool,
}

/// Tells when a value has turned out to be restless.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    count: u32,
    first_frame: u32,
}

impl Changes {
    pub fn add(&mut self, frame: u32) -> bool {
        if self.count == 0 || frame - self.first_frame > RESTLESS_FRAMES {
            *self = Self { count: 0, first_frame: frame };
        }
        self.count += 1;
        self.count >= RESTLESS_CHANGES
    }
}

/// What the search knows of the variables that it has seen change.
#[derive(Default)]
pub struct Variables {
    known: FxHashMap<Name, Variable>,
    calm: usize,
}

struct Variable {
    /// It gives facts.
    is_calm: bool,
    values: Vec<u32>,
}

/// What one try has learnt.
#[derive(Default)]
pub struct News {
    /// Values that were not known, each with its frame.
    pub values: Vec<(Fact, u32)>,
    pub restless: Vec<Name>,
}

impl Variables {
    pub fn is_calm(&self, name: Name) -> bool {
        self.known.get(&name).is_some_and(|variable| variable.is_calm)
    }

    fn is_news(&self, fact: Fact) -> bool {
        match self.known.get(&fact.name) {
            Some(variable) => variable.values.len() < MOST_VALUES && !variable.values.contains(&fact.value),
            None => self.known.len() < MOST_KNOWN,
        }
    }

    /// Tells whether it was news.
    pub fn add_value(&mut self, fact: Fact) -> bool {
        let is_news = self.is_news(fact);
        if is_news {
            let variable = self.known.entry(fact.name).or_insert_with(|| {
                let is_calm = self.calm < MOST_CALM;
                self.calm += usize::from(is_calm);
                Variable { is_calm, values: Vec::new() }
            });
            variable.values.push(fact.value);
        }
        is_news
    }

    /// Tells whether it was giving facts.
    pub fn add_restless(&mut self, name: Name) -> bool {
        let was_calm = self.known.get_mut(&name).is_some_and(|variable| std::mem::take(&mut variable.is_calm));
        self.calm -= usize::from(was_calm);
        was_calm
    }
}

/// Follows the variables through one try.
#[derive(Default)]
pub struct Tracker {
    now: Vec<Fact>,
    before: Vec<Fact>,
    changes: FxHashMap<Name, Changes>,
    /// As of the latest look.
    pub facts: Vec<Fact>,
    pub news: News,
}

impl Tracker {
    /// Tells whether the facts have changed.
    pub fn look(&mut self, view: &View, known: &Variables, frame: u32) -> bool {
        std::mem::swap(&mut self.now, &mut self.before);
        read_all(view, &mut self.now);
        let mut has_new_facts = self.before.is_empty();
        if !self.before.is_empty() {
            for fact in differences(&self.before, &self.now) {
                let is_calm = known.is_calm(fact.name);
                has_new_facts |= is_calm;
                let is_news = known.is_news(fact);
                if is_news && self.news.values.len() < MOST_VARIABLES {
                    self.news.values.push((fact, frame));
                }
                if (is_calm || is_news) && self.changes.entry(fact.name).or_default().add(frame) {
                    self.news.restless.push(fact.name);
                }
            }
        }
        if has_new_facts {
            self.facts.clear();
            self.facts.extend(self.now.iter().filter(|fact| known.is_calm(fact.name)));
        }
        has_new_facts
    }
}

/// The globals and the top level's locals, and the fields and the length of each that is a table.
fn read_all(view: &View, facts: &mut Vec<Fact>) {
    facts.clear();
    let globals = view.globals().as_table().into_iter().flat_map(Table::entries);
    let globals = globals.filter(|(_, value)| !value.is_built_in()).map(|(key, value)| (key.digest().into(), value));
    let locals = (1 << 32..).zip(view.top_level_values().iter().copied());
    for (name, value) in locals.chain(globals) {
        match value.as_table() {
            _ if facts.len() >= MOST_VARIABLES => return,
            Some(table) => {
                facts.push(Fact { name, value: table.length() as u32, is_count: true });
                for (key, item) in table.fields(MOST_FIELDS) {
                    if key.kind() == Kind::String && item.as_table().is_none() {
                        facts.push(fact_of(mix(name, key.digest().into()), item));
                    }
                }
            }
            None => facts.push(fact_of(name, value)),
        }
    }
}

#[inline]
fn fact_of(name: Name, value: Value) -> Fact {
    Fact { name, value: value.digest(), is_count: value.as_number().is_some() }
}

/// The new value of each variable that has changed.
fn differences(before: &[Fact], now: &[Fact]) -> Vec<Fact> {
    if before.iter().map(|fact| fact.name).eq(now.iter().map(|fact| fact.name)) {
        return now.iter().zip(before).filter(|(now, before)| now != before).map(|(now, _)| *now).collect();
    }
    let mut gone: FxHashMap<Name, u32> = before.iter().map(|fact| (fact.name, fact.value)).collect();
    let (mut changed, mut newcomers) = (Vec::new(), Vec::new());
    for &fact in now {
        match gone.remove(&fact.name) {
            Some(value) if value == fact.value => {}
            Some(_) => changed.push(fact),
            None => newcomers.push(fact),
        }
    }
    let gone = before.iter().filter(|fact| gone.contains_key(&fact.name));
    newcomers.extend(gone.map(|fact| fact_of(fact.name, Value::NIL)));
    changed.extend(newcomers.iter().take(if newcomers.len() <= MOST_NEWCOMERS { MOST_NEWCOMERS } else { 1 }));
    changed
}
