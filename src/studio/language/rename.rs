//! Renaming, which is done only where it can be shown to leave every game that it touches as it was.

use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::ops::Range;

use super::Project;
use super::first_use::is_set_before_it_is_read;
use crate::compiler::{self, Binding, Kind, Node, Tree};
use crate::lua::PRELUDE;
use crate::lua::api::{self, Availability};
use crate::spec::p8scii;
use crate::studio::flow::{Obstacle, Related, key_name, key_span};

/// Where a name starts in one of the author's files. That may be in several games, or several times in one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In P8SCII.
    pub column: usize,
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = self.file.rsplit(['/', '\\']).next().unwrap_or_default();
        write!(f, "{name}:{}:{}", self.line, self.column + 1)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("there is no name here")]
    NoName,
    #[error("`{0}` cannot be a name")]
    NotAName(String),
    #[error("the syntax error at {0} hides what the names mean")]
    SyntaxError(Spot),
    #[error("{0}")]
    Unreadable(String),
    #[error("the console goes by the name `{0}`")]
    Reserved(String),
    #[error("`{0}` is also built in, and the game may read that before it sets its own")]
    Overridden(String),
    #[error("the name is not written out at {0}")]
    Implicit(Spot),
    #[error("a cart includes {0} inside a string or a comment")]
    Quoted(Spot),
    #[error("`{0}` is already in use at {1}")]
    Taken(String, Spot),
    #[error("nothing that runs gives a table to {0}: rename the field where it is set")]
    Unreached(Spot),
    #[error("the key at {lookup} may be \"{name}\", from the string at {string}")]
    Computed { name: String, string: Spot, lookup: Spot },
    #[error("`pairs` or a metamethod hands the key on, and it is used as text at {0}")]
    UsedAsText(Spot),
    #[error("the built-in function at {0} goes by the name of the key")]
    BuiltIn(Spot),
    #[error("the game has too much code to follow its tables")]
    TooMuchCode,
    #[error("the name is also in {0}, which is not text")]
    NotText(Spot),
    #[error("editors count the columns of {0} differently, as it is not UTF-8: open that file first")]
    NotUtf8(Spot),
}

/// A rename that grows through each game that has one of its spots, and is then proved in each.
pub struct Rename {
    old: Vec<u8>,
    new: Vec<u8>,
    spots: BTreeSet<Spot>,
}

/// The names that a rename changes in one game.
struct Reach<'a> {
    names: Vec<Node<'a>>,
    /// Those of them that are keys of tables.
    keys: Option<Related<'a>>,
}

impl Project {
    /// The name at an offset, unless it is plain already that no new name would do.
    pub fn renamable(&self, offset: usize) -> Result<Range<usize>, Refusal> {
        let name = self.name_at(offset).ok_or(Refusal::NoName)?;
        let rename = Rename::starting_at(self, name, key_name(name).to_vec())?;
        rename.check_old_name(self, &rename.reach(self)?)?;
        key_span(name).ok_or(Refusal::NoName)
    }

    fn spot(&self, offset: usize) -> Spot {
        let place = self.source.locate(offset);
        Spot { file: place.file.to_owned(), line: place.line, column: place.column }
    }

    fn spot_of(&self, node: Node) -> Spot {
        self.spot(key_span(node).unwrap_or(node.span()).start)
    }
}

impl Rename {
    pub fn new(project: &Project, offset: usize, new_name: &str) -> Result<Self, Refusal> {
        let new = p8scii::from_unicode(new_name.as_bytes());
        if !compiler::is_name(&new) {
            return Err(Refusal::NotAName(new_name.to_owned()));
        }
        Self::starting_at(project, project.name_at(offset).ok_or(Refusal::NoName)?, new)
    }

    fn starting_at(project: &Project, name: Node, new: Vec<u8>) -> Result<Self, Refusal> {
        let rename = Self { old: key_name(name).to_vec(), new, spots: BTreeSet::from([project.spot_of(name)]) };
        let reach = rename.reach(project)?;
        if reach.keys.is_some_and(|keys| !keys.others.is_empty()) && !project.thorough_flow().is_live(name) {
            return Err(Refusal::Unreached(project.spot_of(name)));
        }
        Ok(rename)
    }

    pub fn spots(&self) -> &BTreeSet<Spot> {
        &self.spots
    }

    /// In P8SCII.
    pub fn old_length(&self) -> usize {
        self.old.len()
    }

    /// Adds the spots that must change with those so far, for this game's sake.
    pub fn spread(&mut self, project: &Project) -> Result<(), Refusal> {
        // One spot may be two names, as in a file that is included twice.
        loop {
            let (before, names) = (self.spots.len(), self.reach(project)?.names);
            let written = names.into_iter().filter(|name| !name.span().is_empty());
            self.spots.extend(written.map(|name| project.spot_of(name)));
            if self.spots.len() == before {
                return Ok(());
            }
        }
    }

    fn reach<'a>(&self, project: &'a Project) -> Result<Reach<'a>, Refusal> {
        if let Some(error) = project.tree.errors.first() {
            return Err(Refusal::SyntaxError(project.spot(error.span.start)));
        }
        let namesakes = project.names().filter(|&name| key_name(name) == self.old && !name.span().is_empty());
        let (mut names, mut keys, mut starts) = (BTreeSet::new(), Vec::new(), HashSet::new());
        for seed in namesakes.filter(|&name| self.spots.contains(&project.spot_of(name))) {
            starts.extend(key_span(seed).map(|span| span.start));
            if !names.contains(&seed.id()) {
                match project.lexical_kin(seed) {
                    Some(kin) => names.extend(kin.into_iter().map(Node::id)),
                    None => keys.push(seed),
                }
            }
        }
        for (start, place) in project.source.lines() {
            let first = Spot { file: place.file.to_owned(), line: place.line, column: 0 };
            let mut on_line =
                self.spots.range(&first..).take_while(|it| it.file == first.file && it.line == first.line);
            if let Some(spot) = on_line.find(|spot| !starts.contains(&(start + spot.column))) {
                return Err(Refusal::Quoted(spot.clone()));
            }
        }
        if !keys.is_empty() && !project.thorough_flow().is_complete() {
            return Err(Refusal::TooMuchCode);
        }
        let keys = (!keys.is_empty()).then(|| project.thorough_flow().related(&project.tree, &self.old, &keys));
        names.extend(keys.iter().flat_map(|keys| &keys.places).map(|place| place.id()));
        Ok(Reach { names: names.into_iter().map(|id| project.tree.node(id)).collect(), keys })
    }

    /// Shows that the game does the same afterwards, and gives what its author should know.
    pub fn prove(&self, project: &Project) -> Result<Vec<String>, Refusal> {
        let reach = self.reach(project)?;
        self.check_old_name(project, &reach)?;
        if self.new == self.old {
            return Ok(Vec::new());
        }
        if reach.is_reserved(&self.new) || reach.meets_built_in(&self.new) {
            return Err(Refusal::Reserved(p8scii::to_unicode(&self.new)));
        }
        if let Some(name) = self.clash(project, &reach) {
            return Err(Refusal::Taken(p8scii::to_unicode(&self.new), project.spot_of(name)));
        }
        let Some(keys) = &reach.keys else { return Ok(Vec::new()) };
        match project.thorough_flow().obstacle(&project.tree, keys, &self.old, &self.new) {
            Some(obstacle) => Err(self.refusal(project, obstacle, reach.names[0])),
            None => Ok(self.notes(project, keys)),
        }
    }

    fn check_old_name(&self, project: &Project, reach: &Reach) -> Result<(), Refusal> {
        let old = || p8scii::to_unicode(&self.old);
        let is_set = reach.names.iter().any(|&name| super::is_set(name));
        let is_replaced =
            || match api::functions().find(|it| it.name().as_bytes() == self.old).map(|it| it.availability) {
                // A game that sets the name of a collision function is not given that function.
                Some(Availability::IfMentioned) => {
                    reach.names.iter().any(|it| matches!(it.kind(), Kind::Name(_)) && it.access().is_write())
                }
                _ => !project.uses_env() && is_set_before_it_is_read(&project.tree, &self.old),
            };
        if reach.is_reserved(&self.old) {
            return Err(Refusal::Reserved(old()));
        }
        if reach.meets_built_in(&self.old) && !is_replaced() {
            return Err(if is_set { Refusal::Overridden(old()) } else { Refusal::Reserved(old()) });
        }
        // These are a method's `self`, and the `?` that calls `print`.
        match reach.names.iter().find(|name| name.as_string().is_none() && name.text() != self.old) {
            Some(&name) => Err(Refusal::Implicit(project.spot_of(name))),
            None => Ok(()),
        }
    }

    /// A variable or a label that would mean something else afterwards. This parses the code as it would be.
    fn clash<'a>(&self, project: &'a Project, reach: &Reach<'a>) -> Option<Node<'a>> {
        let is_global = |it: &Node| matches!(it.kind(), Kind::Name(_)) && it.declaration().is_none();
        let has_globals = reach.keys.is_none() && reach.names.iter().any(is_global);
        let labels = reach.names.iter().filter(|it| it.kind() == Kind::LabelName);
        let functions_with_labels: Vec<_> = labels.map(|label| label.enclosing_function()).collect();
        let taken = project.names().filter(|it| it.name() == self.new).find(|it| match it.kind() {
            Kind::LabelName => functions_with_labels.contains(&it.enclosing_function()),
            _ => has_globals && is_global(it),
        });
        if taken.is_some() {
            return taken;
        }

        let starts: BTreeSet<_> =
            reach.names.iter().filter_map(|&name| key_span(name)).map(|span| span.start).collect();
        let (old_code, mut code, mut copied) = (project.tree.code(), Vec::new(), 0);
        for start in starts {
            code.extend([&old_code[copied..start], &self.new].concat());
            copied = start + self.old.len();
        }
        code.extend(&old_code[copied..]);
        let (tree, renamed) = (Tree::parse(&code), reach.names.iter().map(|name| name.id()).collect::<HashSet<_>>());
        let is_kept = |before: Node, after: Node| {
            let name = if renamed.contains(&before.id()) { &self.new } else { key_name(before) };
            before.kind() == after.kind() && (key_span(before).is_none() || key_name(after) == name)
        };
        let changed = project.tree.nodes().zip(tree.nodes()).find(|&(before, after)| !is_kept(before, after));
        changed.map(|(before, _)| before).or(reach.names.first().copied().filter(|_| !tree.errors.is_empty()))
    }

    /// `name` is named for an obstacle that is nowhere in the code.
    fn refusal(&self, project: &Project, obstacle: Obstacle, name: Node) -> Refusal {
        let at = |node| project.spot_of(node);
        match obstacle {
            Obstacle::Taken(node) => Refusal::Taken(p8scii::to_unicode(&self.new), at(node)),
            Obstacle::Computed { name, source, lookup } => {
                Refusal::Computed { name, string: at(source), lookup: at(lookup) }
            }
            Obstacle::UsedAsText(node) => Refusal::UsedAsText(at(node)),
            Obstacle::BuiltIn(node) => Refusal::BuiltIn(at(node.unwrap_or(name))),
        }
    }

    fn notes(&self, project: &Project, keys: &Related) -> Vec<String> {
        const MOST_NAMED: usize = 3;
        let list = |nodes: &[Node]| {
            let named: Vec<_> = nodes.iter().take(MOST_NAMED).map(|&node| project.spot_of(node).to_string()).collect();
            let more = nodes.len() - named.len();
            named.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
        };
        let (old, mut notes) = (p8scii::to_unicode(&self.old), Vec::new());
        if !keys.constructors.is_empty() {
            notes.push(format!("This is the `{old}` of the tables made at {}.", list(&keys.constructors)));
        }
        if !keys.others.is_empty() {
            notes.push(format!("Another `{old}` stays at {}.", list(&keys.others)));
        }
        if let Some(walk) = project.thorough_flow().walk_over(&project.tree, keys, &self.old) {
            notes.push(format!("`pairs` may now give the keys in another order at {}.", project.spot_of(walk)));
        }
        notes
    }
}

impl Reach<'_> {
    /// Whether the console would find these names among the game's globals.
    fn is_global(&self) -> bool {
        match &self.keys {
            Some(keys) if keys.is_seen_by_console => true,
            _ => self.names.iter().any(|name| name.kind() == Kind::Name(Binding::Global)),
        }
    }

    /// Whether Lua or the main loop would look for these names, if they were called `name`.
    fn is_reserved(&self, name: &[u8]) -> bool {
        let is_seen_by_main_loop = self.is_global() || self.names.iter().any(|name| name.is_top_level_local());
        let is_in_main_loop = || compiler::compile(PRELUDE.as_bytes()).is_ok_and(|it| it.globals.contains_key(name));
        name == b"_ENV" || self.keys.is_some() && name.starts_with(b"__") || is_seen_by_main_loop && is_in_main_loop()
    }

    /// Whether these names would start with a value that the console gives, if they were called `name`.
    fn meets_built_in(&self, name: &[u8]) -> bool {
        let has_bare_name =
            self.names.iter().any(|it| matches!(it.kind(), Kind::Name(_)) && it.declaration().is_none());
        let is_seen = |function: &api::Function| {
            // These reach the code whatever its `_ENV` is, or are withheld from a game that sets the name in any.
            let goes_by_spelling = function.availability == Availability::Local || function.is_ours();
            self.is_global() || has_bare_name && goes_by_spelling
        };
        api::functions().any(|function| function.name().as_bytes() == name && is_seen(function))
            || self.is_global() && api::glyph_constants().any(|(glyph, _)| name == [glyph])
    }
}
