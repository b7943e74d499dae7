//! The names that can be typed at a place.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::explanation::{Explanation, GLYPHS};
use super::{Project, function_named_by, is_set, table_of};
use crate::compiler::{Binding, KEYWORDS, Kind, Node};
use crate::spec::hitbox::Hitboxes;
use crate::spec::p8scii;
use crate::studio::check::{self, CollisionCall, Role, Variables};
use crate::studio::flow::key_name;
use crate::studio::reference::{self, CALLBACKS, MODES, RULES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Function,
    Variable,
    Field,
    Keyword,
    Glyph,
    /// A mode, or the name of a box.
    Choice,
}

pub struct Completion {
    /// What is typed to find it.
    pub name: String,
    /// What is put in.
    pub text: String,
    pub sort: Sort,
    pub explanation: Explanation,
}

impl Completion {
    fn new(name: &str, sort: Sort, explanation: Explanation) -> Self {
        Self { name: name.to_owned(), text: name.to_owned(), sort, explanation }
    }
}

impl Project {
    /// The start of a word that an offset is at the end of, and what could replace it, the likeliest first.
    pub fn completions(&self, offset: usize, boxes: &Hitboxes) -> (Range<usize>, Vec<Completion>) {
        let code = self.tree.code();
        let start =
            offset - code[..offset].iter().rev().take_while(|it| it.is_ascii_alphanumeric() || **it == b'_').count();
        // With a letter typed there, the tree has a node for the word, and `a.` does not take the next line's name.
        let game_length = self.game_length + usize::from(offset <= self.game_length);
        let draft = Self::parse(self.source.clone().with_letter(offset, b'_'), game_length);
        let word = draft.tree.node_at(offset);
        let mut completions = match word.kind() {
            Kind::Literal if word.as_string().is_some() => {
                let choices = Collisions::of(&draft).choices(word, boxes);
                if let [b'"' | b'\'', ..] = word.text()
                    && !choices.is_empty()
                {
                    return (word.span().start + 1..offset, choices);
                }
                glyphs().collect()
            }
            _ if code[start..offset].first().is_some_and(u8::is_ascii_digit) => Vec::new(),
            Kind::Key if draft.is_of_test_game(word) => test_functions().collect(),
            Kind::Key => Collisions::of(&draft).rules(word).chain(draft.fields(word)).collect(),
            Kind::LabelName => draft.labels(word),
            Kind::Name(_) => {
                let collisions = Collisions::of(&draft);
                let quoted = |it: Completion| Completion { text: format!("\"{}\"", it.text), ..it };
                let choices = collisions.choices(word, boxes).into_iter().map(quoted);
                collisions.rules(word).chain(choices).chain(draft.variables(word)).collect()
            }
            _ => Vec::new(),
        };
        let mut seen = HashSet::new();
        completions.retain(|completion| seen.insert(completion.text.clone()));
        (start..offset, completions)
    }

    /// The first of each name, other than the word that is being typed.
    fn offer<'a>(&self, word: Node, names: impl IntoIterator<Item = Node<'a>>) -> Vec<Completion> {
        let mut seen = HashSet::new();
        let firsts = names.into_iter().filter(|&name| name.id() != word.id() && seen.insert(key_name(name)));
        let completion = |name: Node| {
            let sort = match name.kind() {
                _ if function_named_by(name).is_some() => Sort::Function,
                Kind::Key | Kind::Literal => Sort::Field,
                _ => Sort::Variable,
            };
            Completion::new(&p8scii::to_unicode(key_name(name)), sort, self.explain_origin(name))
        };
        firsts.map(completion).collect()
    }

    /// The table's own come first, and after a `:` its functions. A table may have others that cannot be seen.
    fn fields(&self, word: Node) -> Vec<Completion> {
        let is_method = word.parent().is_some_and(|parent| parent.kind() == Kind::MethodCall);
        let mut own = self.flow().fields_beside(&self.tree, word);
        own.sort_by_key(|&it| (it.kind() == Kind::Name(Binding::Global), is_method && function_named_by(it).is_none()));
        let keys = self.names().filter(|name| matches!(name.kind(), Kind::Key | Kind::Literal));
        let (set, read): (Vec<_>, Vec<_>) = keys.partition(|&key| is_set(key));
        self.offer(word, own.into_iter().chain(set).chain(read))
    }

    fn labels(&self, word: Node) -> Vec<Completion> {
        let labels = self.names().filter(|&name| name.kind() == Kind::LabelName && is_set(name));
        self.offer(word, labels.filter(|label| label.enclosing_function() == word.enclosing_function()))
    }

    fn variables<'a>(&'a self, word: Node<'a>) -> Vec<Completion> {
        let fields = match word.kind() {
            Kind::Name(Binding::EnvField(_)) => self.flow().fields_beside(&self.tree, word),
            _ => Vec::new(),
        };
        let is_visible = |name: Node| self.is_in_tests(word) || !self.is_in_tests(name);
        let is_global = |name: Node| name.kind() == Kind::Name(Binding::Global) && is_set(name);
        let globals = self.names().filter(|&name| is_global(name) && is_visible(name));
        let mut completions = self.offer(word, word.locals_in_scope().into_iter().chain(fields).chain(globals));
        for function in reference::functions() {
            completions.push(Completion::new(
                function.name(),
                Sort::Function,
                Explanation::new(function.signature, function.help),
            ));
        }
        for (name, help) in CALLBACKS {
            completions.push(Completion::new(name, Sort::Function, Explanation::new(&format!("{name}()"), help)));
        }
        completions.extend(KEYWORDS.map(|keyword| Completion::new(keyword, Sort::Keyword, Explanation::default())));
        completions.extend(glyphs());
        completions
    }
}

/// What a game passes to the collision functions.
struct Collisions<'a> {
    variables: Variables<'a>,
    calls: Vec<CollisionCall<'a>>,
    values: Vec<(Node<'a>, Role)>,
}

impl<'a> Collisions<'a> {
    fn of(project: &'a Project) -> Self {
        let variables = Variables::of(&project.tree);
        let calls = CollisionCall::all(&project.tree, &variables);
        Self { values: check::values_with_roles(&project.tree, &calls, &variables), variables, calls }
    }

    /// The rules, if the word is a key of a table of rules, or is about to be.
    fn rules(&self, word: Node<'a>) -> impl Iterator<Item = Completion> + use<> {
        let item = word.parent().filter(|it| it.kind() == Kind::Entry && word.kind() == Kind::Key).unwrap_or(word);
        let table = table_of(word).map(|table| self.variables.resolve(table)).or(item.parent());
        let is_rule =
            table.is_some_and(|table| table.kind() == Kind::Table && self.values.contains(&(table, Role::Rules)));
        let rules = RULES.into_iter().filter(move |_| is_rule);
        rules.map(|(rule, help)| Completion::new(rule, Sort::Field, Explanation::new(rule, help)))
    }

    /// The strings that have a meaning in the word's place, without their quotes.
    fn choices(&self, word: Node<'a>, boxes: &'a Hitboxes) -> Vec<Completion> {
        if self.values.contains(&(word, Role::Mode)) {
            return MODES.map(|(mode, help)| Completion::new(mode, Sort::Choice, Explanation::new(mode, help))).into();
        }
        if !self.values.contains(&(word, Role::BoxName)) {
            return Vec::new();
        }
        let names: BTreeSet<_> = check::box_names(boxes, &self.calls, &self.variables).0.into_iter().collect();
        let others = names.into_iter().filter(|&name| Some(name) != word.as_string()).map(p8scii::to_unicode);
        let completion = |name: String| Completion {
            text: name.replace('\\', "\\\\").replace('"', "\\\"").replace('\'', "\\'"),
            ..Completion::new(&name, Sort::Choice, Explanation::new(&name, "The name of a box."))
        };
        others.map(completion).collect()
    }
}

fn glyphs() -> impl Iterator<Item = Completion> {
    let glyph = |(byte, name): (u8, &str)| Completion {
        text: p8scii::to_unicode(&[byte]),
        ..Completion::new(name, Sort::Glyph, Explanation::default())
    };
    (128..).zip(GLYPHS).map(glyph)
}

fn test_functions() -> impl Iterator<Item = Completion> {
    reference::TEST_FUNCTIONS
        .iter()
        .map(|it| Completion::new(it.name, Sort::Function, Explanation::new(&it.signature(), it.help)))
}
