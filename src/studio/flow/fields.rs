//! What the analysis tells about keys: which belong together, which a table has, and whether one can be renamed.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::graph::Cell;
use super::{Flow, Lookup, Site, Slot, Table, Text, Value};
use crate::compiler::{self, Binding, Kind, Node, NodeId, Syntax, Tree};
use crate::lua::Name;
use crate::spec::p8scii;

/// The words that `type`, `costatus` and `tostr` give.
pub const STATUSES: &str = "nil boolean number string table function thread running suspended normal dead true false";

type Tables = HashSet<Table>;

/// Places that must all have one name.
pub struct Related<'a> {
    /// In the order of the code.
    pub places: Vec<Node<'a>>,
    /// Those of the same name that have nothing to do with them, other than plain globals.
    pub others: Vec<Node<'a>>,
    /// The constructors of the tables that get this key.
    pub constructors: Vec<Node<'a>>,
    /// The console itself reads and writes one of these tables by name, as it does the globals.
    pub is_seen_by_console: bool,
    tables: Tables,
}

/// Why a key cannot be shown to be safe to rename.
#[derive(Debug)]
pub enum Obstacle<'a> {
    /// The new name is a key of the same tables here.
    Taken(Node<'a>),
    /// The string from `source` may be `name`, and is a key at `lookup`.
    Computed { name: String, source: Node<'a>, lookup: Node<'a> },
    /// The key comes out of `pairs`, `next` or a metamethod, and its characters matter here.
    UsedAsText(Node<'a>),
    /// A built-in function gives the table that key, or looks for it.
    BuiltIn(Option<Node<'a>>),
}

/// The bytes of the code that are the name, for a name, a key, or a plainly written string that is a key.
pub fn key_span(node: Node) -> Option<Range<usize>> {
    let span = node.span();
    match node.syntax() {
        Syntax::String(text) => {
            let is_key =
                matches!(node.parent()?.syntax(), Syntax::Index { key, .. } | Syntax::Entry { key, .. } if key == node);
            (is_key && compiler::is_name(text) && span.len() == text.len() + 2).then(|| span.start + 1..span.end - 1)
        }
        _ => matches!(node.kind(), Kind::Name(_) | Kind::Declaration | Kind::Key | Kind::LabelName).then_some(span),
    }
}

/// What a node that has a [`key_span`] is called.
pub fn key_name(node: Node<'_>) -> &[u8] {
    node.as_string().unwrap_or(node.name())
}

impl Flow {
    fn tables(&self, cell: Cell) -> impl Iterator<Item = Table> {
        self.graph.values(cell).filter_map(|value| if let Value::Table(table) = value { Some(table) } else { None })
    }

    fn texts(&self, cell: Cell) -> impl Iterator<Item = Text> {
        self.graph.values(cell).filter_map(|value| if let Value::Text(text) = value { Some(text) } else { None })
    }

    /// The tables whose keys these strings may be.
    fn key_sources(&self, cell: Cell) -> impl Iterator<Item = Table> {
        self.texts(cell).filter_map(|text| if let Text::KeyOf(table) = text { Some(table) } else { None })
    }

    fn meets(&self, cell: Cell, tables: &Tables) -> bool {
        self.tables(cell).any(|table| tables.contains(&table))
    }

    fn sites_of(&self, name: &[u8]) -> impl Iterator<Item = &Site> + use<'_> {
        let symbol = self.symbols.get(name).copied();
        self.sites.iter().filter(move |site| Some(site.name) == symbol)
    }

    /// The tables in which the code sets this key by name.
    fn holders(&self, name: &[u8]) -> Tables {
        self.sites_of(name).filter(|site| site.is_write).flat_map(|site| self.tables(site.tables)).collect()
    }

    /// The tables from which this key may come as a string: by `pairs` if they have it, and by their `__index` or
    /// `__newindex` function if anything asks them for it.
    fn givers(&self, name: &[u8]) -> Tables {
        let is_of_objects = Name::TEXTS.iter().any(|text| text.as_bytes() == name);
        let objects = self.collisions.iter().filter(|_| is_of_objects).map(|&(_, cell)| cell);
        let askers = self.sites_of(name).map(|site| site.tables).chain(objects);
        let askers = askers.chain(self.comparisons.iter().copied()).chain(self.console_tables);
        let asked: Tables = askers.flat_map(|cell| self.tables(cell)).collect();
        asked.into_iter().filter(|&table| self.has_handler(table)).chain(self.holders(name)).collect()
    }

    fn tables_at(&self, places: &HashSet<NodeId>) -> Tables {
        self.sites.iter().filter(|site| places.contains(&site.node)).flat_map(|site| self.tables(site.tables)).collect()
    }

    /// Whether any table reaches this key, which none does in a function that is never called.
    pub fn is_live(&self, key: Node) -> bool {
        !self.tables_at(&HashSet::from([key.id()])).is_empty()
    }

    /// The places that set any key of the tables that `key` is looked for in, in the order of the code.
    pub fn fields_beside<'a>(&self, tree: &'a Tree, key: Node) -> Vec<Node<'a>> {
        let mut tables = self.tables_at(&HashSet::from([key.id()]));
        // One table may have been filled from another, and a write's tables leave out those that they inherit from.
        let slots =
            tables.iter().flat_map(|&table| [Slot::Keys, Slot::Index].map(|slot| self.slots.get(&(table, slot))));
        let more: Tables = slots.flatten().flat_map(|&cell| self.key_sources(cell).chain(self.tables(cell))).collect();
        tables.extend(more);
        let setters = self.sites.iter().filter(|site| site.is_write && self.meets(site.tables, &tables));
        setters.map(|site| tree.node(site.node)).filter(|&node| node != key).collect()
    }

    /// Whether anything may give a value to this key, as by `_ENV[name]=1` for a global.
    pub fn may_be_set(&self, tree: &Tree, key: Node) -> bool {
        let (name, tables) = (key.name(), self.tables_at(&HashSet::from([key.id()])));
        let (holders, givers) = (self.holders(name), self.givers(name));
        let gives_name = |text| match text {
            Text::KeyOf(table) => givers.contains(&table),
            _ => self.may_be(tree, text, name).is_some(),
        };
        let sets = |it: &Lookup| it.is_write && self.meets(it.tables, &tables) && self.texts(it.key).any(gives_name);
        !self.is_complete
            || !holders.is_disjoint(&tables)
            || self.lookups.iter().any(sets)
            || tables.iter().any(|&table| self.has_handler(table))
    }

    /// Whether the `__index` or the `__newindex` of a table may be a function.
    fn has_handler(&self, table: Table) -> bool {
        let links = [Slot::Index, Slot::NewIndex].into_iter().filter_map(|slot| self.slots.get(&(table, slot)));
        links.flat_map(|&cell| self.graph.values(cell)).any(|it| matches!(it, Value::Function(_) | Value::BuiltIn(_)))
    }

    /// The places that are the same key as `seeds`, which are all called `name`.
    pub fn related<'a>(&self, tree: &'a Tree, name: &[u8], seeds: &[Node]) -> Related<'a> {
        let seeds: HashSet<_> = seeds.iter().map(|seed| seed.id()).collect();
        let (holders, givers) = (self.holders(name), self.givers(name));
        // Each is a set of tables that share the key.
        let mut groups: Vec<Tables> = self.sites_of(name).map(|site| self.tables(site.tables).collect()).collect();
        groups.extend(self.comparisons.iter().map(|&cell| self.tables(cell).collect()));
        for lookup in &self.lookups {
            let sources: Tables = self.key_sources(lookup.key).filter(|table| givers.contains(table)).collect();
            if !sources.is_empty() {
                groups.push(sources.into_iter().chain(self.tables(lookup.tables)).collect());
            }
        }
        let mut tables = self.tables_at(&seeds);
        loop {
            let joined: Vec<_> = groups.extract_if(.., |group| !group.is_disjoint(&tables)).collect();
            if joined.is_empty() {
                break;
            }
            tables.extend(joined.into_iter().flatten());
        }

        let [mut places, mut others, mut unreached] = [(); 3].map(|()| BTreeSet::new());
        for site in self.sites_of(name) {
            if seeds.contains(&site.node) || self.meets(site.tables, &tables) {
                places.insert(site.node);
            } else if self.tables(site.tables).next().is_none() {
                unreached.insert(site.node);
            } else if tree.node(site.node).kind() != Kind::Name(Binding::Global) {
                others.insert(site.node);
            }
        }
        // Code that never runs goes with the rest, if there is nothing else that it could mean.
        let has_fields = tables.iter().any(|&table| table != Table::Globals);
        let is_unambiguous = others.is_empty();
        for id in unreached {
            let fits = has_fields || !is_field(tree.node(id));
            if is_unambiguous && fits { &mut places } else { &mut others }.insert(id);
        }
        let made = tables
            .intersection(&holders)
            .filter_map(|table| if let Table::Made(id) = table { Some(*id) } else { None });
        let nodes = |ids: BTreeSet<NodeId>| ids.into_iter().map(|id| tree.node(id)).collect();
        Related {
            constructors: nodes(made.collect()),
            is_seen_by_console: tables.contains(&Table::Globals)
                || self.console_tables.is_some_and(|cell| self.meets(cell, &tables)),
            places: nodes(places),
            others: nodes(others),
            tables,
        }
    }

    /// The first reason why the game might do something else if these places were changed from `old` to `new`.
    pub fn obstacle<'a>(&self, tree: &'a Tree, related: &Related, old: &[u8], new: &[u8]) -> Option<Obstacle<'a>> {
        let tables = &related.tables;
        if let Some(site) = self.sites_of(new).find(|site| self.meets(site.tables, tables)) {
            return Some(Obstacle::Taken(tree.node(site.node)));
        }
        if [old, new].iter().any(|name| Name::TEXTS.iter().any(|text| text.as_bytes() == *name))
            && let Some(&(call, _)) = self.collisions.iter().find(|(_, cell)| self.meets(*cell, tables))
        {
            return Some(Obstacle::BuiltIn(Some(tree.node(call))));
        }
        let new_givers = self.givers(new);
        for lookup in self.lookups.iter().filter(|lookup| self.meets(lookup.tables, tables)) {
            if self.key_sources(lookup.key).any(|table| new_givers.contains(&table)) {
                return Some(Obstacle::Taken(tree.node(lookup.node)));
            }
            for (text, name) in self.texts(lookup.key).flat_map(|text| [(text, old), (text, new)]) {
                if let Some(source) = self.may_be(tree, text, name) {
                    let name = p8scii::to_unicode(name);
                    return Some(Obstacle::Computed { name, source, lookup: tree.node(lookup.node) });
                }
            }
        }

        let givers = &self.givers(old) & tables;
        let could_equal =
            |text| matches!(text, Text::KeyOf(_)) || [old, new].iter().any(|it| self.may_be(tree, text, it).is_some());
        let mut uses = self.uses.iter().filter(|it| self.key_sources(it.string).any(|table| givers.contains(&table)));
        if let Some(found) = uses.find(|it| it.compared_with.is_none_or(|other| self.texts(other).any(could_equal))) {
            return Some(Obstacle::UsedAsText(tree.node(found.node)));
        }
        // `pack` gives its count as `n`.
        let made_by = |table: &Table| if let Table::Given(id) = table { Some(*id) } else { None };
        let packer = tables.iter().filter_map(made_by).filter(|_| old == b"n" || new == b"n").min();
        (packer.is_some() || tables.contains(&Table::TestGame))
            .then(|| Obstacle::BuiltIn(packer.map(|id| tree.node(id))))
    }

    /// A place where `pairs` or `next` walks a table that has this key. The order depends on the keys' letters.
    pub fn walk_over<'a>(&self, tree: &'a Tree, related: &Related, name: &[u8]) -> Option<Node<'a>> {
        let keys = |table| self.slots.get(&(table, Slot::Keys)).into_iter().flat_map(|&cell| self.key_sources(cell));
        let holders = &self.holders(name) & &related.tables;
        let has_key = |table| keys(table).any(|source| holders.contains(&source));
        let walks = self.walks.iter().filter(|(_, cell)| self.tables(*cell).any(has_key));
        walks.map(|&(id, _)| id).min().map(|id| tree.node(id))
    }

    /// Where a string comes from, if it may be `name`. Keys are not such strings, as they are renamed with their tables.
    fn may_be<'a>(&self, tree: &'a Tree, text: Text, name: &[u8]) -> Option<Node<'a>> {
        let contents = |id| tree.node(id).as_string().unwrap_or_default();
        let (id, is_possible) = match text {
            Text::Literal(id) => (id, contents(id) == name),
            Text::WordOf(id) => (id, contents(id).split(|&byte| !compiler::is_in_name(byte)).any(|word| word == name)),
            Text::PartOf(id) => (id, contents(id).windows(name.len()).any(|part| part == name)),
            Text::Joined(id) => (id, self.may_join_to(tree, tree.node(id), name)),
            Text::Status(id) => (id, STATUSES.split(' ').any(|status| status.as_bytes() == name)),
            Text::Any(id) => (id, true),
            Text::KeyOf(_) => return None,
        };
        is_possible.then(|| tree.node(id))
    }

    /// Matches the operands of a chain of `..` against `name`, from the left.
    fn may_join_to(&self, tree: &Tree, chain: Node, name: &[u8]) -> bool {
        let (mut operands, mut rests): (Vec<_>, _) = (chain.children().collect(), BTreeSet::from([name]));
        operands.reverse();
        while let Some(operand) = operands.pop().filter(|_| !rests.is_empty()) {
            if let Syntax::Binary { left, operator: "..", right } = operand.without_parentheses().syntax() {
                operands.extend([right, left]);
                continue;
            }
            let mut shorter = BTreeSet::new();
            for rest in rests {
                if operand.as_string().is_none() {
                    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
                    shorter.extend((1..=digits).map(|length| &rest[length..]));
                }
                for text in self.texts(self.cells[operand.id().index()]) {
                    match text {
                        Text::Literal(id) => {
                            shorter.extend(rest.strip_prefix(tree.node(id).as_string().unwrap_or_default()))
                        }
                        Text::Status(_) => {
                            shorter.extend(STATUSES.split(' ').filter_map(|word| rest.strip_prefix(word.as_bytes())));
                        }
                        _ => shorter.extend((0..=rest.len()).map(|length| &rest[length..])),
                    }
                }
            }
            rests = shorter;
        }
        rests.contains(&[][..])
    }
}

/// Whether a key is written after its table, and is not a bare name.
fn is_field(key: Node) -> bool {
    !matches!(key.kind(), Kind::Name(_))
}
