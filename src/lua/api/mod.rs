//! The API table. Each function is declared once, and the globals, `bonk8 api`, docs/api.md and the definitions for
//! editors all come from that.

mod collision;
mod coroutines;
mod draw_state;
mod drawing;
mod input;
mod language;
mod map;
mod math;
mod memory;
mod program;
mod shapes;
mod sound;
mod sprites;
mod stat;
mod storage;
mod strings;
mod tables;
mod testing;
mod text;
mod unavailable;

use mlua::ffi::lua_CFunction;

pub(super) use language::{INEXT, NEXT};
pub use storage::is_save_id;
pub(super) use tables::ALL_STEP;

use super::layout::Native;
use crate::spec::fix::Fix;

/// What every file of bindings needs.
mod binding {
    pub(super) use super::{Availability, Function, Section, Unnamed};
    pub(super) use crate::lua::call::{Call, NOTHING, Outcome, Raise, native};
    pub(super) use crate::lua::value::{Kind, Table, Value};
    pub(super) use crate::spec::fix::Fix;
}

pub const SECTIONS: &[Section] = &[
    program::SECTION,
    input::SECTION,
    collision::SECTION,
    shapes::SECTION,
    sprites::SECTION,
    map::SECTION,
    text::SECTION,
    draw_state::SECTION,
    sound::SECTION,
    math::SECTION,
    tables::SECTION,
    strings::SECTION,
    coroutines::SECTION,
    language::SECTION,
    memory::SECTION,
    storage::SECTION,
    stat::SECTION,
    unavailable::SECTION,
    testing::SECTION,
];

/// Those whose functions work on the machine or on numbers, and store nothing in a table.
#[cfg(feature = "cli")]
pub(super) const MACHINE_SECTIONS: &[Section] = &[
    input::SECTION,
    shapes::SECTION,
    sprites::SECTION,
    map::SECTION,
    text::SECTION,
    draw_state::SECTION,
    sound::SECTION,
    math::SECTION,
    memory::SECTION,
];

pub struct Section {
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the reference has headings"))]
    pub title: &'static str,
    pub functions: &'static [Function],
}

pub struct Function {
    /// Such as `circ(x,y,[r],[colour])`.
    pub signature: &'static str,
    /// Whole sentences, in Markdown. The web player would be much larger for them.
    #[cfg(feature = "cli")]
    pub help: &'static str,
    pub availability: Availability,
    /// The prelude defines those that have none.
    pub(super) native: Option<lua_CFunction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Availability {
    Global,
    /// A global that is also copied to a local of the cart's chunk. [syntax/env_hidden_api]
    Local,
    /// One of bonk8's own, for a cart that mentions it and never assigns it. [collision/names_stay_free]
    IfMentioned,
    /// Only while `bonk8 test` runs the cart.
    InTests,
}

impl Function {
    const fn new(signature: &'static str, native: lua_CFunction, help: &'static str) -> Self {
        Self { native: Some(native), ..Self::in_prelude(signature, help) }
    }

    #[cfg_attr(not(feature = "cli"), expect(unused_variables))]
    const fn in_prelude(signature: &'static str, help: &'static str) -> Self {
        Self {
            signature,
            #[cfg(feature = "cli")]
            help,
            availability: Availability::Global,
            native: None,
        }
    }

    const fn local(self) -> Self {
        self.available(Availability::Local)
    }

    const fn available(self, availability: Availability) -> Self {
        Self { availability, ..self }
    }

    /// Whether it is one that bonk8 adds to PICO-8's.
    pub fn is_ours(&self) -> bool {
        self.availability == Availability::IfMentioned
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }
}

pub fn functions() -> impl Iterator<Item = &'static Function> {
    SECTIONS.iter().flat_map(|section| section.functions)
}

/// Every function that is not Lua, by the name that snapshots know it by. Such a name may never change.
pub(super) fn natives() -> impl Iterator<Item = (&'static str, Native)> {
    let named = functions().filter_map(|function| Some((function.name(), function.native?, 0)));
    let unnamed = [tables::UNNAMED, language::UNNAMED, collision::UNNAMED].into_iter().flatten().copied();
    named.chain(unnamed).map(|(name, function, upvalues)| (name, Native { function: Some(function), upvalues }))
}

/// A function that no global holds, such as an iterator: its name in snapshots, and how many upvalues it has.
type Unnamed = (&'static str, lua_CFunction, u32);

/// The glyphs from 128 up that are preset globals: button numbers, and patterns for `fillp`.
/// [syntax/glyph_constants]
pub fn glyph_constants() -> impl Iterator<Item = (u8, Fix)> {
    #[rustfmt::skip]
    const VALUES: [u32; 26] = [
        0x0000_8000, 0x5a5a_8000, 0x511f_8000, 0x0003_0000, 0x7d7d_8000, 0xb81d_8000, 0xf99f_8000, 0x51bf_8000,
        0xb5bf_8000, 0x999f_8000, 0xb11f_8000, 0x0000_0000, 0xa0e0_8000, 0x9b3f_8000, 0x0004_0000, 0xb1bf_8000,
        0xf5ff_8000, 0x0001_0000, 0xb15f_8000, 0x1b1f_8000, 0x0002_0000, 0xf5bf_8000, 0x7adf_8000, 0x0005_0000,
        0x0f0f_8000, 0x5555_8000,
    ];
    (128..).zip(VALUES.map(|bits| Fix(bits as i32)))
}
