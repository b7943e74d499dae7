//! The syntax tree: its storage, and the ways to move in it. `syntax` says what each node is made of.
//!
//! Nodes lie in one list, each after its children. Nothing here recurses, as `1+1+1+...` is as deep as it is long.

use std::fmt;
use std::ops::Range;

use super::token::{Token, TokenKind};
use super::{Dialect, SyntaxError, lexer, parser};

/// Parsed code. Parsing never fails: it gives a tree and errors.
pub struct Tree {
    pub(super) code: Vec<u8>,
    /// Ends with [`TokenKind::EndOfCode`].
    pub(super) tokens: Vec<Token>,
    /// The contents of the string literals.
    pub(super) strings: Vec<Vec<u8>>,
    /// Ends with the root.
    pub(super) nodes: Vec<NodeData>,
    /// The first is the one to report. Later ones may only follow from it.
    pub errors: Vec<SyntaxError>,
    /// What older versions of PICO-8 accepted and 0.2.7 does not.
    pub outdated: Vec<SyntaxError>,
}

/// A node's place in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    /// Stands for a parent, a child or a sibling that is not there.
    pub(super) const NONE: Self = Self(u32::MAX);

    /// Its position in [`Tree::nodes`], for a table that is kept beside the tree.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which variable a name is. Each id is that of a [`Kind::Declaration`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    Local(NodeId),
    /// A local of an enclosing function.
    Upvalue(NodeId),
    /// A field of the cart's own `_ENV`, or that `_ENV` itself.
    Global,
    /// A field of whatever table this local, whose name is `_ENV`, holds.
    EnvField(NodeId),
}

/// Each kind's comment lists its children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Statements.
    Block,
    /// Declarations, then values.
    Local,
    /// A declaration and a function.
    LocalFunction,
    /// `local x+=1`: a declaration, and a binary operation whose left side is a name on the declaration's own token.
    LocalCompound,
    /// Targets, then values.
    Assign {
        last_target: NodeId,
    },
    /// `function a.b() end`: a target and a function.
    FunctionStatement,
    /// `x+=1`: a target and a value.
    Compound,
    /// A condition and a block for each branch, and then the block of `else`, if there is one.
    If(Form),
    /// A condition and a block.
    While(Form),
    /// A declaration, two or three values, and a block.
    NumericFor,
    /// Declarations, values and a block.
    GenericFor,
    /// A block and a condition.
    Repeat,
    /// A block.
    Do,
    /// Values.
    Return,
    Break,
    /// A label's name.
    Goto,
    /// A label's name.
    Label,

    /// `nil`, `true`, `false`, a number or a string.
    Literal,
    /// `...`, as a value or as the last parameter.
    Vararg,
    /// A variable that is read or assigned. The `?` that calls `print` is one too.
    Name(Binding),
    /// Parameters and a block.
    Function,
    /// Entries and plain values.
    Table,
    /// `a.b`: a value and a key.
    Field,
    /// `a[b]`: two values.
    Index,
    /// What is called, then arguments.
    Call,
    /// `?a,b`: the name `print`, then arguments.
    Print,
    /// A value and a key, then arguments.
    MethodCall,
    /// A value.
    Unary,
    /// Two values.
    Binary,
    /// A value.
    Parenthesized,

    /// The name of a new local. A method's `self` is one, with no token.
    Declaration,
    /// A name after `.` or `:`, or before the `=` of an entry.
    Key,
    LabelName,
    /// `a=1` or `[a]=1` in a table: a key or a value, and then a value.
    Entry,
    /// Where a value or a name should be. It has no token.
    Missing,
}

/// How an `if` or a `while` is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Long,
    /// On one line, with no `then`, `do` or `end`.
    Short,
}

pub(super) struct NodeData {
    pub kind: Kind,
    pub tokens: Range<u32>,
    pub parent: NodeId,
    pub first_child: NodeId,
    pub next_sibling: NodeId,
}

impl Tree {
    /// Reads P8SCII code as PICO-8 0.2.7 does, and as older versions did only where that fails.
    pub fn parse(code: &[u8]) -> Self {
        let parse_as = |dialect| parser::parse(code, lexer::lex(code, dialect));
        let current = parse_as(Dialect::Current);
        let Some(error) = current.errors.first() else { return current };
        let mut old = parse_as(Dialect::Old);
        if !old.errors.is_empty() {
            return current;
        }
        let message = "PICO-8 0.2.7 ends a long comment at its first `]]`, and cannot read this".to_owned();
        old.outdated.push(SyntaxError { span: error.span.clone(), message });
        old
    }

    #[cfg(feature = "cli")]
    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// The block that is the whole code.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeId(self.nodes.len() as u32 - 1))
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    /// Every node, each after its children. Those with no children come in the order of the code.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator + Clone {
        (0..self.nodes.len() as u32).map(|index| self.node(NodeId(index)))
    }

    fn link(&self, id: NodeId) -> Option<Node<'_>> {
        (id != NodeId::NONE).then_some(self.node(id))
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) tree: &'a Tree,
    id: NodeId,
}

/// A step of [`Node::walk`].
#[derive(Clone, Copy, Debug)]
pub enum Visit<'a> {
    Enter(Node<'a>),
    Leave(Node<'a>),
}

impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.tree.nodes[self.id.index()]
    }

    #[cfg(feature = "cli")]
    pub fn id(self) -> NodeId {
        self.id
    }

    pub fn kind(self) -> Kind {
        self.data().kind
    }

    pub fn parent(self) -> Option<Self> {
        self.tree.link(self.data().parent)
    }

    pub fn first_child(self) -> Option<Self> {
        self.tree.link(self.data().first_child)
    }

    pub fn next_sibling(self) -> Option<Self> {
        self.tree.link(self.data().next_sibling)
    }

    pub fn children(self) -> Nodes<'a> {
        Nodes { next: self.first_child(), end: None }
    }

    /// Enters and leaves this node and all that it holds, in the order of the code.
    pub fn walk(self) -> impl Iterator<Item = Visit<'a>> {
        std::iter::successors(Some(Visit::Enter(self)), move |&visit| match visit {
            Visit::Enter(node) => Some(node.first_child().map_or(Visit::Leave(node), Visit::Enter)),
            Visit::Leave(node) if node == self => None,
            Visit::Leave(node) => node.next_sibling().map(Visit::Enter).or_else(|| node.parent().map(Visit::Leave)),
        })
    }

    /// Indexes into the tree's tokens.
    pub(super) fn tokens(self) -> Range<usize> {
        self.data().tokens.start as usize..self.data().tokens.end as usize
    }

    /// The bytes of the code that it covers. A node with no token lies where the previous token ends.
    pub fn span(self) -> Range<usize> {
        let (tokens, Range { start, end }) = (&self.tree.tokens, self.tokens());
        let last = tokens[..end].last().map_or(0, |token| token.span.end);
        tokens[start].span.start.min(last)..last
    }

    pub fn text(self) -> &'a [u8] {
        &self.tree.code[self.span()]
    }

    /// What a name, a declaration, a key or a label's name is called.
    pub fn name(self) -> &'a [u8] {
        match self.tree.tokens[self.tokens()] {
            [] if self.kind() == Kind::Declaration => b"self",
            [Token { kind: TokenKind::Word("?"), .. }] => b"print",
            _ => self.text(),
        }
    }

    /// What it adds to the count that PICO-8 holds to its limit of 8192.
    pub fn token_count(self) -> usize {
        self.tree.tokens[self.tokens()].iter().filter(|token| token.is_counted).count()
    }

    /// What the code does with a variable, a field or an indexed value here.
    pub fn access(self) -> Access {
        let Some(parent) = self.parent() else { return Access::Read };
        let is_first = parent.first_child() == Some(self);
        match parent.kind() {
            _ if self.kind() == Kind::Declaration => Access::Assign,
            Kind::Assign { last_target } if self.id <= last_target => Access::Assign,
            Kind::FunctionStatement if is_first => Access::Assign,
            Kind::Compound if is_first => Access::Update,
            Kind::Call | Kind::Print if is_first => Access::Call,
            _ => Access::Read,
        }
    }

    /// The name in `a.name`, or the string in `a["name"]`, with the table `a`.
    pub fn as_field(self) -> Option<(Self, &'a [u8])> {
        let table = self.first_child().filter(|_| matches!(self.kind(), Kind::Field | Kind::Index))?;
        Some((table, table.next_sibling()?.as_key()?))
    }

    /// The text of a key, or the contents of a string literal.
    pub fn as_key(self) -> Option<&'a [u8]> {
        if self.kind() == Kind::Key { Some(self.text()) } else { self.as_string() }
    }

    /// The contents of a string literal.
    pub fn as_string(self) -> Option<&'a [u8]> {
        match (self.kind(), self.tree.tokens[self.tokens().start].kind) {
            (Kind::Literal, TokenKind::Text(index)) => Some(&self.tree.strings[index]),
            _ => None,
        }
    }

    /// What a function is stored under, as in `function a.b()`, `local a=function()` and `{a=function()`.
    pub fn function_name(self) -> Option<Self> {
        let (mut value, mut parent) = (self, self.parent()?);
        while parent.kind() == Kind::Binary && parent.first_child() == Some(value) {
            (value, parent) = (parent, parent.parent()?);
        }
        let first = parent.first_child()?;
        let first_value = match parent.kind() {
            Kind::FunctionStatement | Kind::LocalFunction => first.next_sibling(),
            Kind::Entry if first.kind() == Kind::Key => first.next_sibling(),
            Kind::Local => parent.children().find(|child| child.kind() != Kind::Declaration),
            Kind::Assign { last_target } => self.tree.node(last_target).next_sibling(),
            _ => None,
        };
        (first_value == Some(value)).then_some(first)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Call,
    Assign,
    /// It is read and assigned, as by `+=`.
    Update,
}

impl Access {
    pub fn is_write(self) -> bool {
        matches!(self, Self::Assign | Self::Update)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Node<'_> {}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} at {:?}", self.kind(), self.span())
    }
}

/// A run of siblings, such as a call's arguments.
#[derive(Clone, Debug)]
pub struct Nodes<'a> {
    pub(super) next: Option<Node<'a>>,
    /// The sibling after the last.
    pub(super) end: Option<Node<'a>>,
}

impl<'a> Iterator for Nodes<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let node = self.next.filter(|_| self.next != self.end)?;
        self.next = node.next_sibling();
        Some(node)
    }
}
