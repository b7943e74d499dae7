//! The state that drawing obeys.

use super::binding::*;
use super::drawing::{point, ram, sized_area};
use crate::machine::video::palettes::{self, DEFAULT_TRANSPARENCY, Palette};
use crate::machine::video::state::{self, DEFAULT_PEN};

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Draw state", functions: &[
    Function::new("camera([x],[y])", native!(camera),
        "Shifts all drawing by `-x,-y`. Gives the old position."),
    Function::new("clip([x],[y],[w],[h],[inside])", native!(clip),
        "Limits drawing to a rectangle of the screen, or with `inside` to its part within the old one. With no \
         arguments, lifts the limit. Gives the old `x,y,w,h`.").local(),
    Function::new("color([colour])", native!(color),
        "Sets the pen, which calls with no colour of their own draw with. The default is 6. Gives the old pen.").local(),
    Function::new("pal([from],[to],[palette])", native!(pal),
        "Maps one colour to another in the draw palette (0), the display palette (1) or the palette for patterned \
         sprites (2), and gives the old mapping. `pal(table,[palette])` maps each key to its value. `pal(palette)` \
         resets one palette, and `pal()` all three.").local(),
    Function::new("palt([colour],[transparent])", native!(palt),
        "Sets whether sprites leave a colour out. `palt(bits)` sets all 16, colour 0 in the top bit, and `palt()` \
         leaves only colour 0 transparent. Gives the old setting.").local(),
    Function::new("fillp([pattern])", native!(fillp),
        "Sets the 4x4 fill pattern, whose set bits take the colour's high nibble. Add 0x.8 to leave them out instead, \
         0x.4 to pattern sprites too, and 0x.2 to take both colours from palette 2. Gives the old pattern.").local(),
]};

fn camera(call: &mut Call) -> Outcome {
    let position = point(call, 0);
    let old = state::set_camera(ram(call), position);
    call.give_all([old.x, old.y])
}

/// [shapes/clip_state]
fn clip(call: &mut Call) -> Outcome {
    let (area, inside_old) = (sized_area(call, 0), call.value(4).is_true());
    let old =
        if call.count() < 4 { state::reset_clip(ram(call)) } else { state::set_clip(ram(call), area, inside_old) };
    call.give_all([old.left, old.top, old.width(), old.height()])
}

fn color(call: &mut Call) -> Outcome {
    let colour = call.given(0).unwrap_or(Fix::from_int(DEFAULT_PEN.into()));
    let old = state::set_pen(ram(call), colour);
    call.give(old)
}

/// [palette/pal_registers, palette/pal_reset]
fn pal(call: &mut Call) -> Outcome {
    if let Some(table) = call.value(0).as_table() {
        return pal_from_table(call, table);
    }
    if call.count() < 2 {
        let chosen = call.value(0).as_number().map(Fix::int).filter(|&number| number != -1).map(Palette::numbered);
        for palette in Palette::ALL.into_iter().filter(|&palette| chosen.is_none_or(|chosen| chosen == Some(palette))) {
            palette.reset(ram(call));
        }
        return NOTHING;
    }
    let (from, to) = (call.int(0) as u8, call.int(1) as u8);
    let old = Palette::numbered(call.int(2)).map_or(0, |palette| palette.set(ram(call), from, to));
    call.give(old)
}

/// [palette/pal_tables]
fn pal_from_table<'c>(call: &mut Call<'c>, table: Table<'c>) -> Outcome {
    const CYCLES_PER_ENTRY: i64 = 4;
    let palette = Palette::numbered(call.int(1));
    for (key, value) in table.entries() {
        call.charge_system(CYCLES_PER_ENTRY);
        if let Some((palette, from)) = palette.zip(key.as_number()) {
            palette.set(ram(call), from.int() as u8, value.to_number().unwrap_or_default().int() as u8);
        }
    }
    NOTHING
}

/// [palette/palt_registers]
fn palt(call: &mut Call) -> Outcome {
    if call.count() < 2 {
        let bits = call.int_or(0, DEFAULT_TRANSPARENCY.into()) as u16;
        let old = palettes::set_transparency(ram(call), bits);
        return call.give(i32::from(old));
    }
    let (colour, transparent) = (call.int(0) as u8, call.value(1).is_true());
    let old = palettes::set_transparent(ram(call), colour, transparent);
    call.give(old)
}

fn fillp(call: &mut Call) -> Outcome {
    let pattern = call.number(0);
    let old = state::set_pattern(ram(call), pattern);
    call.give(old)
}
