//! Where a cart can stop: before the first instruction of each statement, at each pass of a `for`, and at a function's
//! `end`.

use std::collections::HashSet;
use std::ops::Range;

use crate::compiler::{Kind, Node, Tree, Visit};
use crate::console::{Game, Location};
use crate::lua::{Deed, Instruction};

/// A place to stop.
#[derive(Clone, Debug)]
pub struct StopPoint {
    /// The generated line on which its function is defined.
    pub function_line: usize,
    pc: usize,
    /// Its place among all of the cart's instructions.
    pub instruction: usize,
    /// It is a function's `end`, and no statement.
    pub is_end: bool,
    /// In the cart's code.
    pub span: Range<usize>,
}

pub struct Statements {
    points: Vec<StopPoint>,
    /// For each generated line, the points whose instructions are on it.
    by_line: Vec<Vec<usize>>,
    /// From each offset of the code on, the innermost statement, unless that only defines a function.
    owners: Vec<(usize, Option<Range<usize>>)>,
}

impl Statements {
    pub fn of(game: &Game) -> Self {
        let mut statements = Self { points: Vec::new(), by_line: Vec::new(), owners: owners(game) };
        let (map, mut begun) = (&game.program.map, HashSet::new());
        for (number, instruction) in game.load().map(|vm| vm.instructions()).unwrap_or_default().iter().enumerate() {
            let (line, function_line) = (instruction.line(), instruction.function_line());
            if !is_authors(game, line) {
                continue;
            }
            let span = match instruction.deed() {
                Deed::Ends => Some(map.span(line)),
                Deed::Loops => statements.round(map.span(line).start),
                _ => statements.round(map.span(line).start).filter(|span| begun.insert((function_line, span.start))),
            };
            let Some(span) = span else { continue };
            statements.by_line.resize(statements.by_line.len().max(line + 1), Vec::new());
            statements.by_line[line].push(statements.points.len());
            let is_end = instruction.deed() == Deed::Ends;
            statements.points.push(StopPoint {
                function_line,
                pc: instruction.pc(),
                instruction: number,
                is_end,
                span,
            });
        }
        statements
    }

    /// Those of one function after another, each in the order of its instructions.
    pub fn points(&self) -> &[StopPoint] {
        &self.points
    }

    /// The index of the point that is just before this instruction.
    pub fn point_at(&self, instruction: &Instruction) -> Option<usize> {
        let is_it =
            |point: &StopPoint| (point.pc, point.function_line) == (instruction.pc(), instruction.function_line());
        self.by_line.get(instruction.line())?.iter().copied().find(|&index| is_it(&self.points[index]))
    }

    /// The statement that holds this offset of the code.
    pub fn round(&self, offset: usize) -> Option<Range<usize>> {
        self.owners[..self.owners.partition_point(|(start, _)| *start <= offset)].last()?.1.clone()
    }
}

/// Whether a generated line is from one of the author's files, and not the main loop's or the driver's of a test.
pub fn is_authors(game: &Game, line: usize) -> bool {
    let map = &game.program.map;
    map.covers(line) && Location::is_authors_file(game.cart.code.locate(map.span(line).start).file)
}

fn owners(game: &Game) -> Vec<(usize, Option<Range<usize>>)> {
    let (tree, mut owners, mut open) = (Tree::parse(game.cart.code.text()), Vec::new(), Vec::new());
    for visit in tree.root().walk() {
        match visit {
            Visit::Enter(node) if is_statement(node) => {
                open.push((!matches!(node.kind(), Kind::FunctionStatement | Kind::LocalFunction)).then(|| node.span()));
                owners.push((node.span().start, open.last().cloned().flatten()));
            }
            Visit::Leave(node) if is_statement(node) => {
                open.pop();
                owners.push((node.span().end, open.last().cloned().flatten()));
            }
            _ => {}
        }
    }
    owners
}

/// The conditions of `elseif` and `until` count too, as they run apart from the start of their statement.
fn is_statement(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    match parent.kind() {
        Kind::Block => true,
        Kind::If(_) | Kind::Repeat => node.kind() != Kind::Block && parent.first_child() != Some(node),
        _ => false,
    }
}
