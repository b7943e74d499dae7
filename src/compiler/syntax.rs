//! What each node is made of, in a form to match on, and the questions that tools ask of a tree. Playing a cart needs
//! none of this.

use std::ops::Range;
use std::{iter, mem};

use super::token::{KEYWORDS, TokenKind};
use super::tree::{Binding, Kind, Node, Nodes, Tree, Visit};
use crate::spec::fix::Fix;

/// A node with its parts named. Different spellings of one thing are one variant, and [`Node::kind`] tells them apart.
#[derive(Clone, Debug)]
pub enum Syntax<'a> {
    /// Also `local function f() end`.
    Local {
        names: Nodes<'a>,
        values: Nodes<'a>,
    },
    /// Also `function a.b() end`.
    Assign {
        targets: Nodes<'a>,
        values: Nodes<'a>,
    },
    /// The operator of `+=` is `+`.
    Compound {
        target: Node<'a>,
        operator: &'static str,
        value: Node<'a>,
    },
    /// Also `?`, which calls the name `print`.
    Call {
        callee: Node<'a>,
        arguments: Nodes<'a>,
    },
    /// The object is not among the arguments.
    MethodCall {
        object: Node<'a>,
        key: Node<'a>,
        arguments: Nodes<'a>,
    },
    NumericFor {
        name: Node<'a>,
    },
    GenericFor {
        names: Nodes<'a>,
        values: Nodes<'a>,
    },
    Return(Nodes<'a>),

    Nil,
    Boolean(bool),
    Number(Fix),
    String(&'a [u8]),
    Vararg,
    Name(Binding),
    /// A method's first parameter is its `self`. The last may be a [`Self::Vararg`].
    Function {
        parameters: Nodes<'a>,
        body: Node<'a>,
    },
    /// Each item is an [`Self::Entry`] or a plain value.
    Table(Nodes<'a>),
    /// The key of `a=1` is a [`Kind::Key`], and that of `[a]=1` is a value.
    Entry {
        key: Node<'a>,
        value: Node<'a>,
    },
    /// The key of `a.b` is a [`Kind::Key`], and that of `a[b]` is a value.
    Index {
        table: Node<'a>,
        key: Node<'a>,
    },
    Unary {
        operator: &'static str,
        operand: Node<'a>,
    },
    /// The operator is as it is written, so that there are both `!=` and `~=`.
    Binary {
        left: Node<'a>,
        operator: &'static str,
        right: Node<'a>,
    },
    Parenthesized(Node<'a>),
    /// A node of which [`Node::kind`] and [`Node::children`] say all.
    Other,
}

impl<'a> Nodes<'a> {
    /// Those before the first of which `starts_rest` holds, and those from it on.
    fn split(self, mut starts_rest: impl FnMut(Node<'a>) -> bool) -> (Self, Self) {
        let middle = self.clone().find(|&node| starts_rest(node)).or(self.end);
        (Self { end: middle, ..self }, Self { next: middle, ..self })
    }

    /// Those before the last, which is a block, and that block.
    fn split_body(self) -> (Self, Node<'a>) {
        let (header, mut body) = self.split(|node| node.kind() == Kind::Block);
        (header, body.next().expect("the parser makes every block"))
    }

    /// The declarations at the start, and the rest.
    fn split_names(self) -> (Self, Self) {
        self.split(|node| node.kind() != Kind::Declaration)
    }

    /// What gives the value at this position of a list of values or arguments.
    pub fn value_at(self, position: usize) -> Value<'a> {
        match self.take(position + 1).enumerate().last() {
            Some((at, node)) if at == position => Value::Of(node, 0),
            Some((at, node)) if node.is_multiple() => Value::Of(node, position - at),
            _ => Value::Absent,
        }
    }
}

/// One of a list of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// This node's result at this position, which is 0 unless the node is a call or `...` that ends the list.
    Of(Node<'a>, usize),
    /// The list is certainly shorter.
    Absent,
}

impl<'a> Node<'a> {
    pub fn syntax(self) -> Syntax<'a> {
        let mut rest = self.children();
        let mut child = || rest.next().expect("the parser makes every part, if only as a missing one");
        let word_at = |token: usize| match self.tree.tokens[token].kind {
            TokenKind::Word(word) | TokenKind::Compound(word) => word,
            _ => "",
        };
        match self.kind() {
            Kind::Local | Kind::LocalFunction | Kind::LocalCompound => {
                let (names, values) = rest.split_names();
                Syntax::Local { names, values }
            }
            Kind::Assign { last_target } => {
                let (targets, values) = rest.split(|node| node.id() > last_target);
                Syntax::Assign { targets, values }
            }
            Kind::FunctionStatement => {
                let (targets, values) = rest.split(|node| node.kind() == Kind::Function);
                Syntax::Assign { targets, values }
            }
            Kind::Compound => {
                let (target, value) = (child(), child());
                Syntax::Compound { target, operator: word_at(target.tokens().end), value }
            }
            Kind::Call | Kind::Print => Syntax::Call { callee: child(), arguments: rest },
            Kind::MethodCall => Syntax::MethodCall { object: child(), key: child(), arguments: rest },
            Kind::NumericFor => Syntax::NumericFor { name: child() },
            Kind::GenericFor => {
                let (names, values) = rest.split_body().0.split_names();
                Syntax::GenericFor { names, values }
            }
            Kind::Return => Syntax::Return(rest),
            Kind::Literal => match self.tree.tokens[self.tokens().start].kind {
                TokenKind::Number(number) => Syntax::Number(number),
                TokenKind::Text(index) => Syntax::String(&self.tree.strings[index]),
                TokenKind::Word("nil") => Syntax::Nil,
                word => Syntax::Boolean(word == TokenKind::Word("true")),
            },
            Kind::Vararg => Syntax::Vararg,
            Kind::Name(binding) => Syntax::Name(binding),
            Kind::Function => {
                let (parameters, body) = rest.split_body();
                Syntax::Function { parameters, body }
            }
            Kind::Table => Syntax::Table(rest),
            Kind::Entry => Syntax::Entry { key: child(), value: child() },
            Kind::Field | Kind::Index => Syntax::Index { table: child(), key: child() },
            Kind::Unary => Syntax::Unary { operator: word_at(self.tokens().start), operand: child() },
            Kind::Binary => {
                let (left, right) = (child(), child());
                Syntax::Binary { left, operator: word_at(left.tokens().end), right }
            }
            Kind::Parenthesized => Syntax::Parenthesized(child()),
            _ => Syntax::Other,
        }
    }

    /// Its parent, and so on up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(self.parent(), |node| node.parent())
    }

    /// This node and all that it holds, in the order of the code.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.walk().filter_map(|visit| if let Visit::Enter(node) = visit { Some(node) } else { None })
    }

    /// The function that it is in, unless it is at the top level.
    pub fn enclosing_function(self) -> Option<Self> {
        self.ancestors().find(|node| node.kind() == Kind::Function)
    }

    /// Whether it gives all of its results when it ends a list: a call, or `...`.
    pub fn is_multiple(self) -> bool {
        matches!(self.kind(), Kind::Call | Kind::MethodCall | Kind::Vararg)
    }

    /// The value inside any round brackets.
    pub fn without_parentheses(mut self) -> Self {
        while let Syntax::Parenthesized(inner) = self.syntax() {
            self = inner;
        }
        self
    }

    /// The declaration of the local that this name or declaration is.
    pub fn declaration(self) -> Option<Self> {
        match self.kind() {
            Kind::Declaration => Some(self),
            Kind::Name(Binding::Local(id) | Binding::Upvalue(id)) => Some(self.tree.node(id)),
            _ => None,
        }
    }

    /// Whether it is the declaration of a local that lasts to the end of the code.
    pub fn is_top_level_local(self) -> bool {
        let is_top_level = |statement: Self| statement.parent() == Some(self.tree.root());
        let is_local = |it: &Self| matches!(it.kind(), Kind::Local | Kind::LocalFunction | Kind::LocalCompound);
        self.kind() == Kind::Declaration && self.parent().filter(is_local).is_some_and(is_top_level)
    }

    /// The declarations of the locals that are in scope here, innermost first.
    pub fn locals_in_scope(self) -> Vec<Self> {
        let is_declaration = |node: &Self| node.kind() == Kind::Declaration;
        let mut locals = Vec::new();
        for (child, parent) in iter::once(self).chain(self.ancestors()).zip(self.ancestors()) {
            let earlier = parent.children().take_while(|&sibling| sibling != child);
            let visible: Vec<_> = match parent.kind() {
                Kind::Block => earlier.flat_map(Self::declared).collect(),
                Kind::Repeat => earlier.flat_map(Self::children).flat_map(Self::declared).collect(),
                Kind::LocalFunction => earlier.filter(is_declaration).collect(),
                _ if child.kind() == Kind::Block => earlier.filter(is_declaration).collect(),
                _ => Vec::new(),
            };
            locals.extend(visible.into_iter().rev());
        }
        locals
    }

    /// The locals that a statement leaves in scope.
    fn declared(self) -> Nodes<'a> {
        if let Syntax::Local { names, .. } = self.syntax() { names } else { Nodes { next: None, end: None } }
    }

    /// The position of the argument that `offset` is in, if this is a call and that is between its round brackets,
    /// which need not be closed yet.
    pub fn argument_at(self, offset: usize) -> Option<usize> {
        let (before, arguments) = match self.syntax() {
            Syntax::Call { callee, arguments } if self.kind() == Kind::Call => (callee, arguments),
            Syntax::MethodCall { key, arguments, .. } => (key, arguments),
            _ => return None,
        };
        let (tokens, opening) = (&self.tree.tokens, before.tokens().end);
        let closing =
            &tokens[arguments.clone().last().map_or(opening + 1, |last| last.tokens().end).min(tokens.len() - 1)];
        let is_inside = tokens[opening].kind == TokenKind::Word("(")
            && (tokens[opening].span.end..=closing.span.start).contains(&offset);
        let commas = arguments.map(|argument| &tokens[argument.tokens().end]);
        is_inside.then(|| commas.filter(|it| it.kind == TokenKind::Word(",") && it.span.end <= offset).count())
    }

    /// What is stored in this target, declared name or entry's key. A parameter, a loop's variable and the target of
    /// `+=` have no answer.
    pub fn stored_value(self) -> Option<Value<'a>> {
        match self.parent()?.syntax() {
            Syntax::Local { names: mut targets, values } | Syntax::Assign { mut targets, values } => {
                Some(values.value_at(targets.position(|target| target == self)?))
            }
            Syntax::Entry { key, value } if key == self => Some(Value::Of(value, 0)),
            _ => None,
        }
    }
}

/// What sort of text a stretch of the code is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexeme {
    Name,
    Keyword,
    Number,
    String,
    Punctuation,
    /// All that is between two tokens: spaces and comments.
    Gap,
}

impl Tree {
    /// The whole code in order, as it is coloured.
    pub fn lexemes(&self) -> impl Iterator<Item = (Lexeme, Range<usize>)> {
        let mut end = 0;
        self.tokens.iter().flat_map(move |token| {
            let lexeme = match token.kind {
                TokenKind::Name => Lexeme::Name,
                TokenKind::Number(_) => Lexeme::Number,
                TokenKind::Text(_) => Lexeme::String,
                TokenKind::Word(word) if KEYWORDS.contains(&word) => Lexeme::Keyword,
                _ => Lexeme::Punctuation,
            };
            [(Lexeme::Gap, mem::replace(&mut end, token.span.end)..token.span.start), (lexeme, token.span.clone())]
        })
    }

    /// The innermost node that covers the byte at `offset`.
    pub fn node_at(&self, offset: usize) -> Node<'_> {
        let mut node = self.root();
        while let Some(child) = node.children().find(|child| child.span().contains(&offset)) {
            node = child;
        }
        node
    }
}
