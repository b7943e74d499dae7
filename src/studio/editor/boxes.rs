//! The tab for hitboxes.

use super::commands::Command;
use super::layout::TOOLS;
use super::picker::{self, Picker};
use super::slot::{self, Slot};
use super::ui::{Lens, Ui};
use super::{shapes, sprites};
use crate::cart::{Art, sprite_range};
use crate::player::screens::canvas::Icon;
use crate::player::screens::colours::{BLACK, GREEN, GREY, LILAC, NAVY, RED, WHITE, YELLOW};
use crate::player::screens::lettering::{self};
use crate::spec::area::{Area, Point};
use crate::spec::hitbox::{Cells, MAX_NAME_LENGTH};

/// How near an edge the pointer must be to take hold of it.
const REACH: i32 = 4;
/// The room around a sprite for boxes that stick out, in its pixels.
const MARGIN: i32 = 4;
/// The view does not shrink to take in what is further out than this.
const FURTHEST: i32 = 64;

const OWN_MASK: Icon = [0x02, 0x06, 0x0e, 0x1e, 0x3e, 0x7e, 0xfe];
const BORROWED_MASK: Icon = [0x02, 0x06, 0x0a, 0x12, 0x22, 0x42, 0xfe];

#[derive(Default)]
pub struct Boxes {
    /// Kept from sprite to sprite, so that a named box can be drawn on each frame of an animation.
    slot: Slot,
    drag: Option<Drag>,
}

/// The view holds still for as long as this lasts.
#[derive(Clone, Copy)]
struct Drag {
    lens: Lens,
    from: Point,
    hold: Hold,
}

#[derive(Clone, Copy)]
enum Hold {
    /// A box as it was, and which of its left, top, right and bottom edges are held.
    Edges(Area, [bool; 4]),
    /// A new box is being drawn.
    Nothing,
}

impl Hold {
    fn at(pointer: Point, lens: Lens, hitbox: Option<Area>) -> Self {
        let Some(hitbox) = hitbox.filter(|&it| lens.shown(it).grown(REACH, REACH).contains(pointer)) else {
            return Self::Nothing;
        };
        let shown = lens.shown(hitbox);
        let inner = shown.grown(-REACH.min(shown.width() / 3), -REACH.min(shown.height() / 3));
        let edges =
            [pointer.x < inner.left, pointer.y < inner.top, pointer.x >= inner.right, pointer.y >= inner.bottom];
        Self::Edges(hitbox, if inner.contains(pointer) { [true; 4] } else { edges })
    }
}

impl Drag {
    /// The box with the pointer at `to`. A click changes nothing.
    fn hitbox(self, to: Point) -> Option<Area> {
        let Self { lens, from, hold } = self;
        let Hold::Edges(old, [left, top, right, bottom]) = hold else {
            return (to != from).then(|| Area::between(lens.square_at(from), lens.square_at(to)));
        };
        let rounded = Lens { origin: from - Point::new(lens.zoom / 2, lens.zoom / 2), ..lens };
        let moved = old + rounded.square_at(to);
        // An edge stops short of the opposite one.
        let along = |(holds_low, holds_high), (low, high): (i32, i32), (new_low, new_high): (i32, i32)| match (
            holds_low, holds_high,
        ) {
            (true, true) => (new_low, new_high),
            (true, false) => (new_low.min(high - 1), high),
            (false, true) => (low, new_high.max(low + 1)),
            (false, false) => (low, high),
        };
        let (left, right) = along((left, right), (old.left, old.right), (moved.left, moved.right));
        let (top, bottom) = along((top, bottom), (old.top, old.bottom), (moved.top, moved.bottom));
        (to != from).then_some(Area { left, top, right, bottom })
    }
}

impl Boxes {
    pub fn work(&mut self, ui: &mut Ui, art: &mut Art, picker: &mut Picker) {
        let sprite = picker.sprite();
        picker.choose(art, sprite);
        let lens = self.drag.map_or_else(|| lens_for(art, sprite, ui.layout.view), |drag| drag.lens);
        let hold = Hold::at(ui.input.pointer, lens, self.slot.effective(art, sprite));
        if ui.senses(ui.layout.view, || "drag an edge or the middle, or outside for a new box".to_owned()) {
            self.drag = Some(Drag { lens, from: ui.input.pointer, hold });
        }
        self.drag = self.drag.filter(|_| ui.input.left);
        if let Some(hitbox) = self.drag.and_then(|drag| drag.hitbox(ui.input.pointer))
            && let Err(reason) = self.slot.set(&mut art.hitboxes[sprite], Some(hitbox))
        {
            ui.hint = reason.to_owned();
        }

        ui.canvas.fill(ui.layout.view, BLACK);
        ui.canvas.frame(ui.layout.view.grown(1, 1), NAVY);
        let origin = lens.shown(Area::WHOLE - picker.pixels().corner()).corner();
        sprites::draw_enlarged(ui, Lens { origin, ..lens }, &art.data, picker.pixels());
        ui.canvas.set_clip(Some(ui.layout.view));
        if shapes::is_tile(art, sprite) {
            draw_as_tile(ui, lens, art, sprite);
        }
        self.draw_boxes(ui, lens, art, sprite, self.drag.map_or(hold, |drag| drag.hold));
        ui.canvas.set_clip(None);
        self.edges(ui, art, sprite);
        picker.number(ui, art);
        self.controls(ui, art, sprite);
        for (sprite, boxes) in art.hitboxes.described() {
            let corner = picker::lens(ui.layout).shown(picker::cells_of(art, sprite)).corner();
            ui.canvas.fill(Area::sized(corner, 2, 2), if boxes.mask.is_some() { YELLOW } else { GREEN });
        }
    }

    pub fn obey(&mut self, command: Command, art: &mut Art, picker: &mut Picker) -> Result<(), &'static str> {
        let sprite = picker.sprite();
        let hitbox = match command {
            Command::Fit => Some(slot::pixel_bounds(art, sprite).ok_or("this sprite has no pixels to fit to")?),
            Command::Nudge(step) => self.slot.effective(art, sprite).map(|hitbox| hitbox + step),
            Command::Clear => None,
            _ => {
                self.navigate(command, art, picker);
                return Ok(());
            }
        };
        self.slot.set(&mut art.hitboxes[sprite], hitbox)?;
        if command == Command::Clear {
            self.slot = Slot::Body;
        }
        Ok(())
    }

    fn navigate(&mut self, command: Command, art: &mut Art, picker: &mut Picker) {
        let boxes = &mut art.hitboxes[picker.sprite()];
        match command {
            Command::Go(step) => picker.step(step),
            Command::Cycle(step) => {
                let slots = Slot::all(boxes);
                let next = slots.iter().position(|slot| *slot == self.slot).map_or(0, |index| index as i32 + step);
                self.slot = slots[next.rem_euclid(slots.len() as i32) as usize].clone();
            }
            Command::ToggleMask => boxes.mask = boxes.mask.xor(Some(picker.sprite())),
            Command::Resize(step) => {
                let side = |cells: u8, step: i32| (i32::from(cells) + step).clamp(1, Cells::MAX_SIDE.into()) as u8;
                boxes.size = Cells { width: side(boxes.size.width, step.x), height: side(boxes.size.height, step.y) };
            }
            _ => {}
        }
    }

    /// The name of the chosen box, unless it is the body or this sprite does not have it.
    pub fn name(&self, art: &Art, sprite: u8) -> Option<&[u8]> {
        self.slot.written(&art.hitboxes[sprite]).filter(|_| self.slot != Slot::Body).map(|_| self.slot.name())
    }

    /// Adds a box, in place of the chosen one if that is being renamed.
    pub fn add(&mut self, art: &mut Art, sprite: u8, name: &str, is_renaming: bool) -> Result<(), String> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if !(1..=MAX_NAME_LENGTH).contains(&name.len()) || !name.bytes().all(is_plain) {
            return Err(format!("a name is 1 to {MAX_NAME_LENGTH} letters, digits or _"));
        }
        let (slot, boxes) = (Slot::Named(name.into()), &mut art.hitboxes[sprite]);
        if slot.written(boxes).is_some() && !(is_renaming && slot == self.slot) {
            return Err(format!("this sprite has a {name} already"));
        }
        let old = self.slot.written(boxes).filter(|_| is_renaming);
        if is_renaming {
            self.slot.set(boxes, None)?;
        }
        slot.set(boxes, Some(old.unwrap_or(slot::extent(boxes).grown(-2, -2))))?;
        self.slot = slot;
        Ok(())
    }

    /// Gives the chosen box, and the size, to sprites such as `4-7 12`.
    pub fn copy(&self, art: &mut Art, sprite: u8, ranges: &str) -> Result<(), String> {
        let ranges = ranges.split([' ', ',']).filter(|word| !word.is_empty()).map(sprite_range);
        let ranges: Vec<_> = ranges.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        let hitbox = self.slot.effective(art, sprite).ok_or("there is no box to copy")?;
        let mut hitboxes = art.hitboxes.clone();
        for other in ranges.into_iter().flatten() {
            hitboxes[other].size = art.hitboxes[sprite].size;
            self.slot.set(&mut hitboxes[other], Some(hitbox))?;
        }
        art.hitboxes = hitboxes;
        Ok(())
    }

    fn draw_boxes(&self, ui: &mut Ui, lens: Lens, art: &Art, sprite: u8, hold: Hold) {
        for slot in Slot::all(&art.hitboxes[sprite]).into_iter().filter(|slot| *slot != self.slot) {
            slot.effective(art, sprite)
                .inspect(|&hitbox| ui.canvas.dashed_frame(lens.shown(hitbox), [colour(&slot), BLACK]));
        }
        let caption = ui.layout.view.corner() + Point::new(3, ui.layout.view.height() - 8);
        let Some(hitbox) = self.slot.effective(art, sprite) else {
            if self.slot != Slot::Body || art.hitboxes[sprite].mask.is_none() {
                ui.canvas.text(caption, b"no box here yet: drag to draw one", LILAC);
            }
            return;
        };
        let shown = lens.shown(hitbox);
        ui.canvas.frame(shown.grown(1, 1), BLACK);
        ui.canvas.frame(shown.grown(-1, -1), BLACK);
        ui.canvas.frame(shown, colour(&self.slot));
        let Area { left, top, right, bottom } = shown;
        let (x, y) = ((left + right) / 2, (top + bottom) / 2);
        let held = if let Hold::Edges(_, held) = hold { held } else { [false; 4] };
        for ((x, y), is_held) in [(left, y), (x, top), (right - 1, y), (x, bottom - 1)].into_iter().zip(held) {
            let handle = Area::sized(Point::new(x, y), 1, 1).grown(2, 2);
            ui.canvas.fill_rounded(handle.grown(1, 1), BLACK);
            ui.canvas.fill_rounded(handle, if is_held { WHITE } else { colour(&self.slot) });
        }
        let note: &[u8] = match self.slot.written(&art.hitboxes[sprite]) {
            Some(_) => b"",
            None if shapes::is_tile(art, sprite) => b"no box of its own: it fills its cell",
            None => b"no box of its own: this fits its pixels",
        };
        ui.canvas.text(caption, note, GREY);
    }

    /// The chosen box's four numbers, as the metadata and `hbget` give them.
    fn edges(&self, ui: &mut Ui, art: &mut Art, sprite: u8) {
        const FAR: i32 = i16::MAX as i32;
        let Some(Area { left, top, right, bottom }) = self.slot.effective(art, sprite) else { return };
        let (right, bottom) = (right - 1, bottom - 1);
        ui.cursor = ui.layout.strip(0);
        let mut edge =
            |name: &str, at: i32, range| ui.number(&format!("{name} {at:<3}"), at, range, name).unwrap_or(at);
        let first = Point::new(edge("left", left, -FAR..=right), edge("top", top, -FAR..=bottom));
        let last = Point::new(edge("right", right, left..=FAR), edge("bottom", bottom, top..=FAR));
        if [first, last] != [Point::new(left, top), Point::new(right, bottom)] {
            ui.complaint =
                self.slot.set(&mut art.hitboxes[sprite], Some(Area::between(first, last))).err().map(Into::into);
        }
    }

    fn controls(&self, ui: &mut Ui, art: &mut Art, sprite: u8) {
        let Cells { width, height } = &mut art.hitboxes[sprite].size;
        for (name, cells) in [("width", width), ("height", height)] {
            let (text, about) = (format!("{name} {cells:<2}"), format!("the sprite's {name} in cells"));
            *cells =
                ui.number(&text, (*cells).into(), 1..=Cells::MAX_SIDE.into(), &about).map_or(*cells, |it| it as u8);
        }
        ui.cursor = ui.layout.row(1);
        ui.button("<", Command::Cycle(-1), false);
        let room = ui.take_room(76);
        ui.centred(room, &lettering::fitted(self.slot.name(), room.width()), colour(&self.slot));
        ui.button(">", Command::Cycle(1), false);
        ui.button("+ new", Command::NewBox, false);
        ui.cursor = ui.layout.row(2);
        ui.button("fit", Command::Fit, false);
        ui.button("copy to", Command::CopyBox, false);
        ui.button("rename", Command::RenameBox, false);
        ui.button("delete", Command::Clear, false);
        let mask = art.hitboxes[sprite].mask;
        ui.cursor = TOOLS;
        ui.icon_button(OWN_MASK, Command::ToggleMask, mask == Some(sprite));
        ui.icon_button(BORROWED_MASK, Command::BorrowMask, mask.is_some_and(|mask| mask != sprite));
    }
}

/// Gives `sprite` the shape of the one whose number was typed.
pub fn borrow_mask(art: &mut Art, sprite: u8, typed: &str) -> Result<(), String> {
    art.hitboxes[sprite].mask = Some(typed.trim().parse().map_err(|_| "a sprite is a number from 0 to 255")?);
    Ok(())
}

fn draw_as_tile(ui: &mut Ui, lens: Lens, art: &Art, sprite: u8) {
    shapes::draw(ui, lens, shapes::of(art).tile(sprite), YELLOW);
    let caption = ui.layout.view.corner() + Point::new(3, 3);
    ui.canvas.text(caption, shapes::caption(art, sprite).as_bytes(), YELLOW);
    if let Some(bounds) = slot::pixel_bounds(art, sprite).filter(|_| art.hitboxes[sprite].body.is_none()) {
        let Area { left, top, right, bottom } = bounds;
        let text = format!("as an object: {left} {top} {} {}", right - 1, bottom - 1);
        ui.canvas.text(caption + Point::new(0, 7), text.as_bytes(), LILAC);
    }
}

pub fn colour(slot: &Slot) -> u8 {
    if *slot == Slot::Body { GREEN } else { RED }
}

/// Takes in the sprite and all of its boxes.
fn lens_for(art: &Art, sprite: u8, view: Area) -> Lens {
    let boxes = &art.hitboxes[sprite];
    let around = slot::extent(boxes).grown(MARGIN, MARGIN);
    let written = Slot::all(boxes).into_iter().filter_map(|slot| slot.written(boxes));
    Lens::fitting(
        written.map(|hitbox| hitbox.grown(2, 2)).fold(around, Area::joined).within(around.grown(FURTHEST, FURTHEST)),
        view,
    )
}
