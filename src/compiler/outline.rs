//! What tools need to know about code: its tokens, what each name means, and where its functions are. It is read by
//! the same parser as ever, which here passes over mistakes, since code that is being typed is full of them.

use std::ops::Range;

use super::lexer::{self, Lexed};
use super::parser::{Parsed, Parser};
use super::scope::Access;
use super::token::{self, Kind, Token};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// An index into [`Outline::locals`].
    Local(usize),
    Global,
    /// After `.` or `:`, or a key in a table.
    Field,
    Label,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// An index into [`Outline::tokens`].
    pub token: usize,
    pub meaning: Meaning,
    /// Whether it is declared or assigned here.
    pub is_set: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    /// The token that declares it. A method's `self` has none.
    pub token: Option<usize>,
    /// The bytes of the code where it can be used.
    pub scope: Range<usize>,
}

/// A function's place, in tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// From `function`, or the name that it is assigned to, to its `end`.
    pub whole: Range<usize>,
    /// Such as `hero.jump`. It is empty if there is none.
    pub name: Range<usize>,
    /// Inside the brackets.
    pub parameters: Range<usize>,
}

pub struct Outline {
    /// Ends with [`Kind::EndOfCode`].
    pub tokens: Vec<Token>,
    strings: Vec<Vec<u8>>,
    /// One for each name, in the order of the code.
    pub mentions: Vec<Mention>,
    pub locals: Vec<Local>,
    /// In the order of the code.
    pub functions: Vec<Definition>,
}

/// What the parser notes on its way, by offsets in the code.
#[derive(Default)]
pub(super) struct Notes {
    /// Where each local's name is, and its scope.
    locals: Vec<(Option<usize>, Range<usize>)>,
    /// Those that are in scope, as in `Scopes`.
    open: Vec<usize>,
    accesses: Vec<(usize, Meaning, bool)>,
    /// In tokens, from the opening bracket to the `end`.
    functions: Vec<Range<usize>>,
}

impl Notes {
    pub fn declare(&mut self, name: Option<usize>, from: usize) {
        self.accesses.extend(name.map(|name| (name, Meaning::Local(self.locals.len()), true)));
        self.open.push(self.locals.len());
        self.locals.push((name, from..usize::MAX));
    }

    pub fn leave(&mut self, depth: usize, at: usize) {
        self.open.drain(depth..).for_each(|local| self.locals[local].1.end = at);
    }

    /// `depth` is the place of the name among the locals in scope.
    pub fn access(&mut self, at: usize, depth: Option<usize>, access: Access) {
        let meaning = depth.map_or(Meaning::Global, |depth| Meaning::Local(self.open[depth]));
        self.accesses.push((at, meaning, access == Access::Assign));
    }

    pub fn function(&mut self, tokens: Range<usize>) {
        self.functions.push(tokens);
    }
}

impl Parser<'_> {
    /// Passes the rest of the line of a statement that went wrong, and reads the blocks that it opened.
    pub(super) fn recover(&mut self, start: usize) -> Parsed {
        let passed = self.skip_line(start);
        let count = |words: &[&str]| {
            passed.iter().filter(|it| matches!(it.kind, Kind::Word(word) if words.contains(&word))).count()
        };
        let opened = count(&["function", "then", "do"]).saturating_sub(count(&["end", "elseif"]));
        for _ in 0..opened {
            self.branches()?;
            self.accept("end");
        }
        Ok(())
    }
}

impl Outline {
    pub fn of(code: &[u8]) -> Self {
        let lexed = lexer::lex_past_mistakes(code);
        let mut parser = Parser::new(code, &lexed);
        parser.scopes.notes = Some(Notes::default());
        // Only the limit on nesting can still stop it, and what was noted up to there is of use.
        let _ = parser.chunk();
        let mut notes = parser.scopes.notes.take().unwrap_or_default();
        let Lexed { tokens, strings } = lexed;
        let mut outline = Self { tokens, strings, mentions: Vec::new(), locals: Vec::new(), functions: Vec::new() };
        let token_at = |offset: usize| outline.tokens.partition_point(|token| token.span.start < offset);
        outline.locals =
            notes.locals.into_iter().map(|(name, scope)| Local { token: name.map(token_at), scope }).collect();
        outline.functions = notes.functions.into_iter().map(|tokens| outline.definition(tokens)).collect();
        outline.functions.sort_by_key(|function| function.whole.start);
        // An assignment such as `x+=1` is a read first.
        notes.accesses.sort_by_key(|&(at, _, is_set)| (at, is_set));
        let names = (0..outline.tokens.len()).filter(|&token| outline.tokens[token].kind == Kind::Name);
        let mentions = names.map(|token| {
            let at = outline.tokens[token].span.start;
            match notes.accesses.get(notes.accesses.partition_point(|access| access.0 < at)) {
                Some(&(offset, meaning, is_set)) if offset == at => Mention { token, meaning, is_set },
                _ => outline.other_mention(code, token),
            }
        });
        outline.mentions = mentions.collect();
        outline
    }

    /// A name that the parser did not look up: a field, a label, or one in a line that it passed over.
    fn other_mention(&self, code: &[u8], token: usize) -> Mention {
        let before = self.word(token.wrapping_sub(1));
        let is_set = self.word(token + 1) == "=";
        let (meaning, is_set) = match before {
            "." | ":" => (
                Meaning::Field,
                is_set
                    || self.word(token + 1) == "(" && self.word(self.path_start(token).wrapping_sub(1)) == "function",
            ),
            "{" | "," | ";" if is_set => (Meaning::Field, true),
            "goto" | "::" => (Meaning::Label, before == "::"),
            _ => {
                let span = &self.tokens[token].span;
                let local =
                    self.locals_at(span.start).find(|&local| self.local_name(code, local) == &code[span.clone()]);
                (local.map_or(Meaning::Global, Meaning::Local), false)
            }
        };
        Mention { token, meaning, is_set }
    }

    fn definition(&self, Range { start: bracket, end }: Range<usize>) -> Definition {
        let before = bracket.saturating_sub(1);
        let (start, name) = if self.word(before) != "function" {
            (self.path_start(before).saturating_sub(1), self.path_start(before)..bracket)
        } else if before > 1 && self.word(before - 1) == "=" && self.tokens[before - 2].kind == Kind::Name {
            (self.path_start(before - 2), self.path_start(before - 2)..before - 1)
        } else {
            (before, before..before)
        };
        let close = (bracket + 1..end).find(|&token| self.word(token) == ")").unwrap_or(end.max(bracket + 1));
        Definition { whole: start..end, name, parameters: bracket + 1..close }
    }

    /// The first token of the `a.b.c` that ends at this one.
    pub fn path_start(&self, mut token: usize) -> usize {
        while token >= 2 && matches!(self.word(token - 1), "." | ":") && self.tokens[token - 2].kind == Kind::Name {
            token -= 2;
        }
        token
    }

    /// The keyword or punctuation that a token is, or else nothing.
    pub fn word(&self, token: usize) -> &'static str {
        match self.tokens.get(token) {
            Some(&Token { kind: Kind::Word(word), .. }) => word,
            _ => "",
        }
    }

    /// The contents of the string that these tokens are.
    pub fn string(&self, tokens: Range<usize>) -> Option<&[u8]> {
        match self.tokens.get(tokens)? {
            [Token { kind: Kind::Text(index), .. }] => Some(&self.strings[*index]),
            _ => None,
        }
    }

    /// The bytes of the code that these tokens cover.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.tokens[tokens.start.min(self.tokens.len() - 1)].span.start;
        start..self.tokens.get(tokens).and_then(<[Token]>::last).map_or(start, |last| last.span.end)
    }

    pub fn name<'a>(&self, code: &'a [u8], mention: &Mention) -> &'a [u8] {
        &code[self.tokens[mention.token].span.clone()]
    }

    pub fn local_name<'a>(&self, code: &'a [u8], local: usize) -> &'a [u8] {
        self.locals[local].token.map_or(b"self", |token| &code[self.tokens[token].span.clone()])
    }

    /// The locals in scope at an offset, innermost first.
    pub fn locals_at(&self, offset: usize) -> impl Iterator<Item = usize> {
        (0..self.locals.len())
            .rev()
            .filter(move |&local| (self.locals[local].scope.start..=self.locals[local].scope.end).contains(&offset))
    }

    /// Where the code reads the global of this name.
    pub fn reads<'a>(&'a self, code: &'a [u8], name: &'a str) -> impl Iterator<Item = usize> {
        let is_read =
            move |it: &&Mention| it.meaning == Meaning::Global && !it.is_set && self.name(code, it) == name.as_bytes();
        self.mentions.iter().filter(is_read).map(|mention| mention.token)
    }

    /// The tokens of each argument, if `callee` is called with brackets. They may not be closed yet.
    pub fn arguments(&self, callee: usize) -> Option<Vec<Range<usize>>> {
        if self.word(callee + 1) != "(" {
            return None;
        }
        let (mut arguments, mut start, mut depth) = (Vec::new(), callee + 2, 0);
        let mut token = start;
        while token < self.tokens.len() - 1 {
            match self.word(token) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 0 => break,
                ")" | "]" | "}" => depth -= 1,
                "function" => {
                    let function = self.functions.iter().find(|it| it.parameters.start == token + 2);
                    token = function.map_or(token, |function| function.whole.end - 1);
                }
                "," if depth == 0 => arguments.push(std::mem::replace(&mut start, token + 1)..token),
                _ => {}
            }
            token += 1;
        }
        arguments.extend((token > start || !arguments.is_empty()).then_some(start..token));
        Some(arguments)
    }

    /// What these tokens add to PICO-8's count.
    pub fn count(&self, tokens: Range<usize>) -> usize {
        token::count(&self.tokens[tokens])
    }
}
