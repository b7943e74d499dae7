//! The names that can be typed at a place.

use std::collections::HashSet;
use std::ops::Range;

use super::Project;
use super::explanation::{Explanation, GLYPHS};
use super::navigation::CALLBACKS;
use crate::compiler::{KEYWORDS, Meaning, Mention, TokenKind as Kind};
use crate::spec::p8scii;
use crate::studio::reference;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Function,
    Variable,
    Field,
    Keyword,
    Glyph,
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
    pub fn completions(&self, offset: usize) -> (Range<usize>, Vec<Completion>) {
        let typed =
            self.code()[..offset].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_');
        let start = offset - typed.count();
        // The word's token, or the one that it would be.
        let token = self.tokens_before(start);
        let last = token.checked_sub(1).map(|last| &self.outline.tokens[last]);
        let after_last = last.map_or(0, |last| last.span.end);
        let mut completions = match last {
            Some(last) if after_last > start => {
                if matches!(last.kind, Kind::Text(_)) {
                    glyphs().collect()
                } else {
                    Vec::new()
                }
            }
            _ if ends_in_comment(&self.code()[after_last..start])
                || self.code().get(start).is_some_and(u8::is_ascii_digit) =>
            {
                Vec::new()
            }
            _ => match self.outline.word(token.wrapping_sub(1)) {
                "." if self.is_of_test_game(token) => test_functions().collect(),
                "." | ":" => self.fields(token),
                "goto" => self.own(token, |it| it.meaning == Meaning::Label && it.is_set).collect(),
                _ => self.variables(start, token),
            },
        };
        let mut seen = HashSet::new();
        completions.retain(|completion| seen.insert(completion.text.clone()));
        (start..offset, completions)
    }

    /// The first mention of each name that is wanted, other than the one being typed.
    fn own(&self, typed: usize, is_wanted: impl Fn(&Mention) -> bool) -> impl Iterator<Item = Completion> {
        let mut seen = HashSet::new();
        let mentions = self
            .outline
            .mentions
            .iter()
            .filter(move |it| it.token != typed && is_wanted(it) && seen.insert(self.name(it)));
        mentions.map(|mention| self.completion(mention))
    }

    fn completion(&self, mention: &Mention) -> Completion {
        let sort = match self.function_named_by(mention) {
            Some(_) => Sort::Function,
            None if mention.meaning == Meaning::Field => Sort::Field,
            None => Sort::Variable,
        };
        Completion::new(&p8scii::to_unicode(self.name(mention)), sort, self.explain_origin(mention))
    }

    /// Those that have been seen on a table of the same name come first.
    fn fields(&self, token: usize) -> Vec<Completion> {
        let is_field = |it: &Mention| it.meaning == Meaning::Field;
        let holder = self.holder(token);
        let is_near = |it: &Mention| is_field(it) && it.is_set && holder.is_some() && self.table_of(it) == holder;
        let set = self.own(token, |it| is_field(it) && it.is_set);
        self.own(token, is_near).chain(set).chain(self.own(token, is_field)).collect()
    }

    fn variables(&self, offset: usize, token: usize) -> Vec<Completion> {
        let locals = self
            .outline
            .locals_at(offset)
            .map(|local| self.outline.locals[local].token)
            .filter(|&it| it != Some(token));
        let locals = locals.map(|declared| match declared.and_then(|token| self.mention_of(token)) {
            Some(mention) => self.completion(mention),
            None => Completion::new("self", Sort::Variable, Explanation::default()),
        });
        let is_visible = |it: &Mention| offset > self.game_length || self.span(it).end <= self.game_length;
        let globals = self.own(token, |it| it.meaning == Meaning::Global && it.is_set && is_visible(it));
        let built_in = reference::functions()
            .map(|it| Completion::new(it.name(), Sort::Function, Explanation::new(it.signature, it.help)));
        let callbacks = CALLBACKS
            .map(|(name, help)| Completion::new(name, Sort::Function, Explanation::new(&format!("{name}()"), help)));
        let keywords = KEYWORDS.map(|keyword| Completion::new(keyword, Sort::Keyword, Explanation::default()));
        locals.chain(globals).chain(built_in).chain(callbacks).chain(keywords).chain(glyphs()).collect()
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

/// Whether the blanks and comments between two tokens leave a comment open.
fn ends_in_comment(gap: &[u8]) -> bool {
    let last = |text: &[u8], wanted: &[u8]| text.windows(wanted.len()).rposition(|part| part == wanted);
    let closed = last(gap, b"]]").map_or(gap, |at| &gap[at..]);
    let line = closed.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    last(closed, b"--[[").or(last(line, b"--")).or(last(line, b"//")).is_some()
}
