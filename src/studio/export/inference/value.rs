//! What is known of a value without running the game: the kinds that it may be of, and which functions.

use std::ops::{BitOr, BitOrAssign};

/// Functions of the game's share a bit if there are more than this, which only makes the answers more cautious.
pub const FUNCTION_BITS: usize = 512;
/// The values of a list past this many are not told apart, so that `return 1,f()` cannot grow it for ever.
const LONGEST_LIST: usize = 8;

/// A set of possibilities. Any value may also be nil or false, so the empty set is one that is certainly not true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    kinds: u8,
    /// A bit for each of `builtins::MODELS`.
    builtins: u64,
    functions: [u64; FUNCTION_BITS / 64],
}

impl Value {
    pub const NOTHING: Self = Self::of_kinds(0);
    /// `true`, or a coroutine.
    pub const OTHER: Self = Self::of_kinds(1);
    pub const NUMBER: Self = Self::of_kinds(2);
    pub const TABLE: Self = Self::of_kinds(4);
    /// A string that is spelled out in the code, as a literal or a field's name, or is part of one.
    pub const SPELLED: Self = Self::of_kinds(8);
    /// A string that is made as the game runs, and so may be any.
    pub const COMPUTED: Self = Self::of_kinds(16);
    pub const STRING: Self = Self::of_kinds(8 | 16);

    const fn of_kinds(kinds: u8) -> Self {
        Self { kinds, builtins: 0, functions: [0; _] }
    }

    pub fn function(index: usize) -> Self {
        let mut value = Self::NOTHING;
        value.functions[index % FUNCTION_BITS / 64] = 1 << (index % 64);
        value
    }

    pub fn builtin(index: usize) -> Self {
        Self { builtins: 1 << index, ..Self::NOTHING }
    }

    pub fn may_be(self, kinds: Self) -> bool {
        self.kinds & kinds.kinds != 0
    }

    pub fn may_be_true(self) -> bool {
        self != Self::NOTHING
    }

    pub fn only(self, kinds: Self) -> Self {
        Self::of_kinds(self.kinds & kinds.kinds)
    }

    pub fn without(self, kinds: Self) -> Self {
        Self { kinds: self.kinds & !kinds.kinds, ..self }
    }

    pub fn builtins(self) -> impl Iterator<Item = usize> {
        ones(self.builtins)
    }

    /// Each stands for every function whose index leaves that remainder by [`FUNCTION_BITS`].
    pub fn function_bits(self) -> impl Iterator<Item = usize> {
        self.functions.into_iter().enumerate().flat_map(|(word, bits)| ones(bits).map(move |bit| 64 * word + bit))
    }
}

fn ones(bits: u64) -> impl Iterator<Item = usize> {
    let remainders = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    remainders.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
}

impl BitOr for Value {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            kinds: self.kinds | other.kinds,
            builtins: self.builtins | other.builtins,
            functions: std::array::from_fn(|word| self.functions[word] | other.functions[word]),
        }
    }
}

impl BitOrAssign for Value {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// Arguments or results.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct List {
    first: Vec<Value>,
    /// What each value after those may be.
    rest: Value,
}

impl List {
    pub fn of(values: impl IntoIterator<Item = Value>) -> Self {
        Self::default().after(values)
    }

    /// Any number of such values.
    pub fn many(value: Value) -> Self {
        Self { first: Vec::new(), rest: value }
    }

    /// This list with `values` in front.
    pub fn after(&self, values: impl IntoIterator<Item = Value>) -> Self {
        let mut first: Vec<_> = values.into_iter().chain(self.first.iter().copied()).collect();
        let rest = first.drain(first.len().min(LONGEST_LIST)..).fold(self.rest, Value::bitor);
        Self { first, rest }
    }

    pub fn skipping(&self, count: usize) -> Self {
        Self { first: self.first.get(count..).unwrap_or_default().to_vec(), rest: self.rest }
    }

    pub fn get(&self, position: usize) -> Value {
        self.first.get(position).copied().unwrap_or(self.rest)
    }

    /// What a value at an unknown position may be.
    pub fn any(&self) -> Value {
        self.first.iter().copied().fold(self.rest, Value::bitor)
    }

    pub fn include(&mut self, other: &Self) {
        self.first.resize(self.first.len().max(other.first.len()), self.rest);
        for (position, value) in self.first.iter_mut().enumerate() {
            *value |= other.get(position);
        }
        self.rest |= other.rest;
    }
}
