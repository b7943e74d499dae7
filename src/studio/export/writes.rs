//! Which of the cart's data and registers a game may change. The library is cheaper if it knows that some never do.

use std::ops::Range;

use super::inference::{Inference, Value};
use crate::compiler::{Node, NodeId, Syntax};
use crate::machine::video::registers::MAP_PAGE;
use crate::spec::memory::{FLAGS, RAM_SIZE, ROM_SIZE};

const ANYWHERE: Range<usize> = 0..RAM_SIZE;
const NOWHERE: Range<usize> = 0..0;
/// The most bytes that a call can be asked to copy or fill.
const LONGEST: usize = i16::MAX as usize;

/// Addresses that may come to hold something other than they did at the start, but for those that drawing changes.
pub struct Writes {
    memory: Vec<Range<usize>>,
    /// By `cstore`, which a later start or `reload` brings into memory.
    stored: Vec<Range<usize>>,
}

impl Writes {
    pub fn of(inference: &Inference) -> Self {
        let ranges_of = |function: &'static str| {
            let written = move |site: &Option<NodeId>| addresses_written(function, inference.tree.node((*site)?));
            inference.use_of(function).sites.iter().map(move |site| written(site).unwrap_or(ANYWHERE))
        };
        let functions = ["fset", "poke", "poke2", "poke4", "memcpy", "memset", "reload", "cstore", "serial"];
        let mut writes =
            Self { memory: functions.into_iter().flat_map(ranges_of).collect(), stored: ranges_of("cstore").collect() };
        // `mset` writes wherever the map has been moved to.
        if print_may_poke(inference) || writes.may_change(MAP_PAGE) {
            writes.memory.push(ANYWHERE);
        }
        writes
    }

    pub fn may_change(&self, address: usize) -> bool {
        self.memory.iter().any(|range| range.contains(&address))
    }

    pub fn may_store(&self, addresses: Range<usize>) -> bool {
        self.stored.iter().any(|range| range.start < addresses.end && addresses.start < range.end)
    }
}

/// `print` writes to memory at the control codes `\^!` and `\^@`.
fn print_may_poke(inference: &Inference) -> bool {
    let prints_any_string = inference.use_of("print").arguments.get(0).may_be(Value::COMPUTED | Value::TABLE);
    inference.is_spelled(b"\x06!") || inference.is_spelled(b"\x06@") || prints_any_string && inference.may_end_with(6)
}

/// Where a call of a function writes, if its arguments are written out far enough to tell.
fn addresses_written(function: &str, call: Node) -> Option<Range<usize>> {
    let Syntax::Call { arguments, .. } = call.syntax() else { return None };
    let count = (!arguments.clone().last().is_some_and(Node::is_multiple)).then(|| arguments.clone().count());
    let number = |position| match arguments.clone().nth(position)?.syntax() {
        Syntax::Number(number) => Some(usize::from(number.int() as u16)),
        _ => None,
    };
    let (start, length) = match (function, count) {
        ("fset", _) => number(0).filter(|&sprite| sprite < 256).map_or((FLAGS, 256), |sprite| (FLAGS + sprite, 1)),
        // These put the cart's own data back where it was.
        ("reload", Some(..3)) => return Some(NOWHERE),
        ("reload", Some(3)) if number(0).is_some() && number(0) == number(1) => return Some(NOWHERE),
        ("cstore", Some(..3)) => (0, ROM_SIZE),
        ("reload" | "cstore", None) if arguments.clone().count() <= 3 => return None,
        ("memcpy" | "memset" | "reload" | "cstore", _) => (number(0)?, number(2).unwrap_or(LONGEST)),
        ("serial", _) => (number(1)?, number(2).unwrap_or(LONGEST)),
        (poke, count) => (number(0)?, poke["poke".len()..].parse().unwrap_or(1) * (count?.max(2) - 1)),
    };
    // Past the end of memory, a write goes on from its start.
    (start + length <= RAM_SIZE).then_some(start..start + length)
}
