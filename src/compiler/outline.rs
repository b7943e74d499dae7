//! What tools need to know about code: its tokens, what each name means, and where its functions are.

use std::ops::Range;

use super::token::{Token, TokenKind};
use super::tree::{Access, Kind, Node, Tree};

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
    /// Ends with [`TokenKind::EndOfCode`].
    pub tokens: Vec<Token>,
    strings: Vec<Vec<u8>>,
    /// One for each name, in the order of the code.
    pub mentions: Vec<Mention>,
    pub locals: Vec<Local>,
    /// In the order of the code.
    pub functions: Vec<Definition>,
}

impl Outline {
    pub fn of(code: &[u8]) -> Self {
        let tree = Tree::parse(code);
        let (tokens, strings) = (tree.tokens.clone(), tree.strings.clone());
        let mut outline = Self { tokens, strings, mentions: Vec::new(), locals: Vec::new(), functions: Vec::new() };
        let declarations: Vec<_> = tree.nodes().filter(|node| node.kind() == Kind::Declaration).collect();
        let end_of = |block: Node| match tree.tokens[block.tokens().end].kind {
            TokenKind::Word("end" | "else" | "elseif") | TokenKind::EndOfCode => {
                tree.tokens[block.tokens().end].span.start
            }
            _ => block.span().end,
        };
        for declaration in &declarations {
            let parent = declaration.parent().unwrap_or(*declaration);
            let block = parent.parent().unwrap_or(parent);
            let body = parent.children().last().unwrap_or(parent);
            let scope = match parent.kind() {
                Kind::Local | Kind::LocalCompound => parent.span().end..end_of(block),
                Kind::LocalFunction | Kind::Function => {
                    declaration.span().end..end_of(if parent.kind() == Kind::Function { body } else { block })
                }
                _ => tree.tokens[body.tokens().start - 1].span.start..end_of(body),
            };
            outline.locals.push(Local { token: declaration.tokens().next(), scope });
        }
        let mut accesses = Vec::new();
        for node in tree.nodes() {
            match node.kind() {
                Kind::Function => {
                    let Range { start, end } = node.tokens();
                    let bracket = start + usize::from(outline.word(start) == "function");
                    outline.functions.push(outline.definition(bracket..end));
                }
                Kind::Name(_) | Kind::Declaration if !node.tokens().is_empty() => {
                    let local = node.declaration().map(|it| declarations.partition_point(|other| other.id() < it.id()));
                    let meaning = local.map_or(Meaning::Global, Meaning::Local);
                    accesses.push((node.span().start, meaning, node.access() == Access::Assign));
                }
                _ => {}
            }
        }
        outline.functions.sort_by_key(|function| function.whole.start);
        accesses.sort_by_key(|&(at, _, is_set)| (at, is_set));
        let names = (0..outline.tokens.len()).filter(|&token| outline.tokens[token].kind == TokenKind::Name);
        let mentions = names.map(|token| {
            let at = outline.tokens[token].span.start;
            match accesses.get(accesses.partition_point(|access| access.0 < at)) {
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
        } else if before > 1 && self.word(before - 1) == "=" && self.tokens[before - 2].kind == TokenKind::Name {
            (self.path_start(before - 2), self.path_start(before - 2)..before - 1)
        } else {
            (before, before..before)
        };
        let close = (bracket + 1..end).find(|&token| self.word(token) == ")").unwrap_or(end.max(bracket + 1));
        Definition { whole: start..end, name, parameters: bracket + 1..close }
    }

    /// The first token of the `a.b.c` that ends at this one.
    pub fn path_start(&self, mut token: usize) -> usize {
        while token >= 2 && matches!(self.word(token - 1), "." | ":") && self.tokens[token - 2].kind == TokenKind::Name
        {
            token -= 2;
        }
        token
    }

    /// The keyword or punctuation that a token is, or else nothing.
    pub fn word(&self, token: usize) -> &'static str {
        match self.tokens.get(token) {
            Some(&Token { kind: TokenKind::Word(word), .. }) => word,
            _ => "",
        }
    }

    /// The contents of the string that these tokens are.
    pub fn string(&self, tokens: Range<usize>) -> Option<&[u8]> {
        match self.tokens.get(tokens)? {
            [Token { kind: TokenKind::Text(index), .. }] => Some(&self.strings[*index]),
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
        self.tokens[tokens].iter().filter(|token| token.is_counted).count()
    }
}
