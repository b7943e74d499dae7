//! Lua's values, as a built-in function sees them.
//!
//! `'c` is the length of one call. The collector never runs during it, so every value seen in it stays valid.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;

use mlua::ffi::{lua_CFunction, lua_State};

use super::layout::{self, Slot};
use crate::spec::fix::Fix;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Value<'c>(pub(super) Slot, PhantomData<&'c ()>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Nil,
    Boolean,
    Number,
    String,
    Table,
    Function,
    Thread,
}

impl Kind {
    pub const ALL: [Self; 7] =
        [Self::Nil, Self::Boolean, Self::Number, Self::String, Self::Table, Self::Function, Self::Thread];

    pub fn name(self) -> &'static str {
        ["nil", "boolean", "number", "string", "table", "function", "thread"][self as usize]
    }
}

impl<'c> Value<'c> {
    pub const NIL: Self = Self::plain(layout::NIL, 0);

    const fn plain(tag: i32, bits: u32) -> Self {
        Self(Slot { payload: MaybeUninit::new(ptr::without_provenance_mut(bits as usize)), tag }, PhantomData)
    }

    /// # Safety
    /// The slot must hold a value of the running Lua that stays alive for `'c`.
    #[inline]
    pub(super) unsafe fn from_slot(slot: Slot) -> Self {
        Self(slot, PhantomData)
    }

    /// # Safety
    /// `object` must be what `tag` says, and stay alive for `'c`.
    pub(super) unsafe fn from_object<T>(tag: i32, object: *mut T) -> Self {
        Self(Slot { payload: MaybeUninit::new(object.cast()), tag }, PhantomData)
    }

    /// # Safety
    /// `state` must be a live thread, whose collector does not run for `'c`.
    #[inline]
    pub(super) unsafe fn new_string(state: *mut lua_State, text: &[u8]) -> Self {
        /// Longer strings are not interned.
        const SHORT: usize = 40;
        let tag = if text.len() <= SHORT { layout::SHORT_STRING } else { layout::LONG_STRING };
        // SAFETY: Lua copies the text, and allocation does not fail: see vm/heap.c.
        unsafe { Self::from_object(tag, layout::bonk8_string(state, text.as_ptr(), text.len())) }
    }

    pub(super) fn from_native(function: lua_CFunction) -> Self {
        Self(Slot { payload: MaybeUninit::new(function as *mut c_void), tag: layout::LIGHT_FUNCTION }, PhantomData)
    }

    /// The payload, if the value has this tag, which must not be nil's.
    #[inline]
    pub(super) fn payload_if(self, tag: i32) -> Option<*mut c_void> {
        // SAFETY: every value but nil has its payload written.
        (self.0.tag == tag && tag != layout::NIL).then(|| unsafe { self.0.payload.assume_init() })
    }

    pub fn kind(self) -> Kind {
        match self.0.tag & 0xf {
            1 => Kind::Boolean,
            3 => Kind::Number,
            4 => Kind::String,
            5 => Kind::Table,
            6 => Kind::Function,
            8 => Kind::Thread,
            _ => Kind::Nil,
        }
    }

    #[inline]
    pub fn is_nil(self) -> bool {
        self.0.tag == layout::NIL
    }

    /// Everything but nil and `false` is true, 0 included.
    #[inline]
    pub fn is_true(self) -> bool {
        !self.is_nil() && self.as_boolean() != Some(false)
    }

    #[inline]
    pub fn as_boolean(self) -> Option<bool> {
        self.payload_if(layout::BOOLEAN).map(|bits| bits.addr() as u32 != 0)
    }

    /// A real number, and not text.
    #[inline]
    pub fn as_number(self) -> Option<Fix> {
        self.payload_if(layout::NUMBER).map(|bits| Fix(bits.addr() as i32))
    }

    /// A number, or text that spells one.
    #[inline]
    pub fn to_number(self) -> Option<Fix> {
        self.as_number().or_else(|| self.parsed())
    }

    #[cold]
    fn parsed(self) -> Option<Fix> {
        Fix::coerce(self.as_text()?)
    }

    /// A real string, and not a number.
    #[inline]
    pub fn as_text(self) -> Option<&'c [u8]> {
        let text = self.payload_if(layout::SHORT_STRING).or(self.payload_if(layout::LONG_STRING))?;
        let text = text.cast::<layout::Text>();
        // SAFETY: a string's characters follow its header, and never change.
        Some(unsafe { std::slice::from_raw_parts(text.add(1).cast(), (*text).length) })
    }

    #[inline]
    pub fn as_table(self) -> Option<Table<'c>> {
        self.payload_if(layout::TABLE).map(|table| Table(table.cast(), PhantomData))
    }

    /// Equality with no `__eq`.
    #[inline]
    pub fn is_same(self, other: Self) -> bool {
        match self.0.tag {
            layout::NIL => other.is_nil(),
            layout::NUMBER => self.as_number() == other.as_number(),
            layout::LONG_STRING => self.as_text() == other.as_text(),
            tag => self.payload_if(tag) == other.payload_if(tag),
        }
    }
}

impl From<Fix> for Value<'_> {
    #[inline]
    fn from(number: Fix) -> Self {
        Self::plain(layout::NUMBER, number.0 as u32)
    }
}

/// A whole number, wrapped to 16 bits.
impl From<i32> for Value<'_> {
    #[inline]
    fn from(whole: i32) -> Self {
        Fix::from_int(whole).into()
    }
}

impl From<u8> for Value<'_> {
    #[inline]
    fn from(byte: u8) -> Self {
        i32::from(byte).into()
    }
}

impl From<bool> for Value<'_> {
    #[inline]
    fn from(truth: bool) -> Self {
        Self::plain(layout::BOOLEAN, truth.into())
    }
}

impl<'c> From<Table<'c>> for Value<'c> {
    #[inline]
    fn from(table: Table<'c>) -> Self {
        // SAFETY: a `Table<'c>` is a table that is alive for `'c`.
        unsafe { Self::from_object(layout::TABLE, table.0) }
    }
}

impl<'c, T: Into<Value<'c>>> From<Option<T>> for Value<'c> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::NIL, Into::into)
    }
}

/// Two handles are equal if they are the same table. These methods use no metamethods: `Call` has those that do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table<'c>(pub(super) *mut layout::Table, PhantomData<&'c ()>);

impl<'c> Table<'c> {
    #[inline(always)]
    pub fn get(self, key: Value<'c>) -> Value<'c> {
        // SAFETY: the table and the key are alive, and so is all that the table holds. A chain of nodes ends in
        // null, and the hash is masked to their count.
        unsafe {
            let Some(text) = key.payload_if(layout::SHORT_STRING) else {
                return Value::from_slot(*layout::bonk8_get(self.0, &key.0));
            };
            let hash = (*text.cast::<layout::Text>()).hash as usize;
            let mut node = (*self.0).nodes.add(hash & ((1 << (*self.0).node_bits) - 1));
            // C counts the host work of a search that is longer than this.
            for _ in 0..8 {
                if (*node).key_tag == layout::SHORT_STRING && (*node).key_payload.assume_init() == text {
                    return Value::from_slot((*node).value);
                }
                node = (*node).next;
                if node.is_null() {
                    return Value::NIL;
                }
            }
            Value::from_slot(*layout::bonk8_get(self.0, &key.0))
        }
    }

    /// `table[index]`.
    #[inline]
    pub fn item(self, index: i32) -> Value<'c> {
        // SAFETY: the slot is within the array, and what it holds is alive.
        self.array_slot(index).map_or_else(|| self.get(index.into()), |slot| unsafe { Value::from_slot(*slot) })
    }

    #[inline]
    pub(super) fn array_slot(self, index: i32) -> Option<*mut Slot> {
        let offset = (index as u32).wrapping_sub(1);
        // SAFETY: the table is alive, and the offset is checked against its array.
        unsafe { (offset < (*self.0).array_length as u32).then(|| (*self.0).array.add(offset as usize)) }
    }

    /// Moves the items after `first`, up to `last`, down by one, if they are all in the array.
    #[inline]
    pub fn shift_down(self, first: i32, last: i32) -> bool {
        let slots = self.array_slot(first).zip(self.array_slot(last)).filter(|_| first <= last);
        // SAFETY: both ends are within the array.
        slots.map(|(first, last)| unsafe { first.copy_from(first.add(1), last.offset_from_unsigned(first)) }).is_some()
    }

    /// `#table`, which wraps past 32767.
    #[inline]
    pub fn length(self) -> i32 {
        // SAFETY: the table is alive.
        Fix::from_int(unsafe { layout::bonk8_length(self.0) }).int()
    }

    #[inline]
    pub fn metatable(self) -> Option<Self> {
        // SAFETY: the table is alive, and keeps its metatable alive.
        let metatable = unsafe { (*self.0).metatable };
        (!metatable.is_null()).then_some(Self(metatable, PhantomData))
    }

    pub fn set_metatable(self, metatable: Option<Self>) {
        // SAFETY: both are alive, and the collector needs no barrier: see vm/heap.c.
        unsafe { (*self.0).metatable = metatable.map_or(ptr::null_mut(), |table| table.0) }
    }

    /// The key and the value after `key`, or two nils after the last. None if the table has no such key.
    pub fn next(self, key: Value<'c>) -> Option<[Value<'c>; 2]> {
        let mut entry = [key.0, Value::NIL.0];
        // SAFETY: the table and the key are alive, and so is all that the table holds.
        unsafe { (layout::bonk8_next(self.0, &mut entry) != 0).then(|| entry.map(|slot| Value::from_slot(slot))) }
    }

    /// Every key with its value, in the order of `pairs`. Nothing is borrowed, so the table may change meanwhile.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (Value<'c>, Value<'c>)> {
        // SAFETY: the table is alive.
        let (items, nodes) = unsafe { ((*self.0).array_length, 1 << (*self.0).node_bits) };
        let items = (1..=items).map(move |index| (index.into(), self.item(index)));
        items.chain((0..nodes).map_while(move |place| self.node(place))).filter(|(_, value)| !value.is_nil())
    }

    /// The entries that are not in its list, unless it has room for more than `most` of those.
    #[cfg(feature = "cli")]
    #[inline]
    pub fn fields(self, most: usize) -> impl Iterator<Item = (Value<'c>, Value<'c>)> {
        // SAFETY: the table is alive.
        let nodes: usize = unsafe { 1 << (*self.0).node_bits };
        let nodes = if nodes <= most.next_power_of_two() { nodes } else { 0 };
        (0..nodes).map_while(move |place| self.node(place)).filter(|(_, value)| !value.is_nil())
    }

    #[inline]
    fn node(self, place: usize) -> Option<(Value<'c>, Value<'c>)> {
        // SAFETY: the place is checked against the table's nodes, and one that has a value has a live key.
        unsafe {
            let node = (place < 1 << (*self.0).node_bits).then(|| &*(*self.0).nodes.add(place))?;
            Some((
                Value::from_slot(Slot { payload: node.key_payload, tag: node.key_tag }),
                Value::from_slot(node.value),
            ))
        }
    }
}
