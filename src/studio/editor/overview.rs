//! The whole map, small, with a frame round what the view shows of it.

use super::grid::{Layer, MAP_AREA};
use super::layout::{Layout, Table};
use super::ui::{ACCENT, Lens, Ui};
use crate::player::screens::colours::{BLACK, LILAC, WHITE};
use crate::spec::area::{Area, CELL, Point};
use crate::spec::memory::Rom;

/// The width that it takes from the controls under the view.
pub fn room_in_strip(layout: Layout) -> i32 {
    if layout.under_sheet(MAP_AREA.bottom).is_some() { 0 } else { area(layout).width() + 5 }
}

/// Under the sheet if there is room, and else at half the size under the view.
pub fn area(layout: Layout) -> Area {
    let Area { right: width, bottom: height, .. } = MAP_AREA;
    let inset = Area::sized(layout.strip(0) + Point::new(1, 2), width / 2, height / 2);
    layout.under_sheet(height).map_or(inset, |room| {
        let zoom = (room.width() / width).min(room.height() / height);
        Area::sized(room.corner(), zoom * width, zoom * height)
    })
}

/// Gives the tile that the person wants in the middle of the view.
pub fn work(ui: &mut Ui, rom: &Rom, lens: Lens) -> Option<Point> {
    let (area, view) = (area(ui.layout), ui.layout.view);
    let table = Table { area, columns: MAP_AREA.right, rows: MAP_AREA.bottom };
    let colours: [u8; 256] = std::array::from_fn(|tile| colour_of(rom, tile as u8));
    ui.canvas.fill(area, BLACK);
    for cell in MAP_AREA.points() {
        let (tile, shown) = (Layer::Map.get(rom, cell), table.cell(cell));
        if tile != 0 {
            ui.canvas.fill(shown.joined(Area::sized(shown.corner(), 1, 1)), colours[usize::from(tile)]);
        }
    }
    let seen =
        Area::between(lens.square_at(view.corner()), lens.square_at(Point::new(view.right - 1, view.bottom - 1)));
    let corner = |cell: Point| table.cell(cell).corner();
    let (start, end) = (corner(seen.corner()), corner(Point::new(seen.right, seen.bottom)));
    ui.canvas.frame(area.grown(1, 1), ACCENT);
    ui.canvas.frame(Area { left: start.x, top: start.y, right: end.x, bottom: end.y }.within(area), WHITE);
    ui.senses(area, || "the whole map: click or drag to go there".into());
    ui.held_in(area).map(|_| table.cell_at(ui.input.pointer))
}

/// The commonest of a tile's colours.
fn colour_of(rom: &Rom, tile: u8) -> u8 {
    let mut counts = [0; 16];
    Area::sized(Point::of_sprite(tile), CELL, CELL)
        .points()
        .for_each(|it| counts[usize::from(Layer::Sheet.get(rom, it))] += 1);
    (1..16).filter(|&it| counts[usize::from(it)] > 0).max_by_key(|&it| counts[usize::from(it)]).unwrap_or(LILAC)
}
