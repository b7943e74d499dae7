//! The answers of the language server. They go by offsets in a game's whole code, and [`Texts`] turns those into places
//! in the author's files.

mod completion;
mod explanation;
mod navigation;
mod places;

use std::ops::Range;

pub use completion::Sort;
pub use navigation::Symbol;
pub use places::{Position, Stretch, Texts};

use crate::compiler::{Definition, Meaning, Mention, Outline, TokenKind as Kind};
use crate::spec::p8scii;
use crate::spec::source::Source;

/// A game's code with its includes and then its tests, mistakes and all.
pub struct Project {
    source: Source,
    outline: Outline,
    /// The length of the game's own code.
    game_length: usize,
}

impl Project {
    pub fn new(mut source: Source, tests: &[Source]) -> Self {
        let game_length = source.text().len();
        // Each file of tests sees the game's locals, and not those of another.
        for test in tests {
            [&Source::new("", b"do"), test, &Source::new("", b"end")].into_iter().for_each(|part| source.extend(part));
        }
        Self { outline: Outline::of(source.text()), source, game_length }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// As PICO-8 counts them, without the tests.
    pub fn tokens(&self) -> usize {
        self.outline.count(0..self.tokens_before(self.game_length))
    }

    fn code(&self) -> &[u8] {
        self.source.text()
    }

    fn text(&self, tokens: Range<usize>) -> String {
        p8scii::to_unicode(&self.code()[self.outline.span(tokens)])
    }

    fn name(&self, mention: &Mention) -> &[u8] {
        self.outline.name(self.code(), mention)
    }

    fn span(&self, mention: &Mention) -> Range<usize> {
        self.outline.tokens[mention.token].span.clone()
    }

    /// How many tokens start before an offset.
    fn tokens_before(&self, offset: usize) -> usize {
        self.outline.tokens.partition_point(|token| token.span.start < offset && token.kind != Kind::EndOfCode)
    }

    fn mention_of(&self, token: usize) -> Option<&Mention> {
        let mentions = &self.outline.mentions;
        mentions.binary_search_by_key(&token, |mention| mention.token).ok().map(|index| &mentions[index])
    }

    /// The name that an offset is in, or just after.
    fn mention_at(&self, offset: usize) -> Option<&Mention> {
        let before = self.tokens_before(offset + 1);
        (before.saturating_sub(2)..before)
            .rev()
            .filter_map(|token| self.mention_of(token))
            .find(|it| self.span(it).end >= offset)
    }

    /// The name before the `.` or `:` that comes before a token.
    fn holder(&self, token: usize) -> Option<&[u8]> {
        let holder =
            self.mention_of(token.checked_sub(2)?).filter(|_| matches!(self.outline.word(token - 1), "." | ":"));
        holder.map(|holder| self.name(holder))
    }

    /// Whether a token comes after `game.`, or whatever else a test calls its argument.
    fn is_of_test_game(&self, token: usize) -> bool {
        let Some(holder) = token.checked_sub(2).and_then(|token| self.mention_of(token)) else { return false };
        let Meaning::Local(local) = holder.meaning else { return false };
        let declared = self.outline.locals[local].token;
        let is_test =
            |it: &Definition| Some(it.parameters.start) == declared && self.text(it.name.clone()).starts_with("test_");
        self.outline.word(token - 1) == "."
            && (self.name(holder) == b"game" && self.span(holder).start > self.game_length
                || self.outline.functions.iter().any(is_test))
    }

    /// The function that a mention names, if that is where it is defined.
    fn function_named_by(&self, mention: &Mention) -> Option<&Definition> {
        let functions = &self.outline.functions;
        let before = &functions[..functions.partition_point(|function| function.whole.start <= mention.token)];
        before.last().filter(|function| !function.name.is_empty() && function.name.end == mention.token + 1)
    }
}
