//! Plays a run of sprites with their boxes, and tells which frame comes before the one that is being drawn.

use super::boxes;
use super::commands::Command;
use super::grid::Layer;
use super::layout::Layout;
use super::picker::{self, Picker};
use super::slot::{self, Slot};
use super::ui::{ACCENT, BACKDROP, Lens, ROW_HEIGHT, Ui};
use crate::cart::Art;
use crate::player::screens::colours::{BLACK, GREY};
use crate::spec::area::{Area, CELL, Point, SIDE};

const PANEL_HEIGHT: i32 = 64;
const COLUMNS: i32 = SIDE / CELL;

#[derive(Default)]
pub struct Animation {
    reel: Option<Reel>,
    pub has_onion_skin: bool,
}

#[derive(Clone, Copy)]
struct Reel {
    /// The cells of the first frame.
    first: Area,
    frames: i32,
    per_second: i32,
    shows_boxes: bool,
    ticks: i32,
}

impl Reel {
    /// Frames lie side by side, and go on in the next row when one is full.
    fn cells(self, frame: i32) -> Area {
        let (width, height) = (self.first.width(), self.first.height());
        let (across, place) = ((COLUMNS - self.first.left % width) / width, self.first.left / width + frame);
        let corner =
            Point::new(self.first.left % width + place % across * width, self.first.top + place / across * height);
        Area::sized(Point::new(corner.x, corner.y % COLUMNS), width, height)
    }
}

impl Animation {
    /// Starts at the chosen block. A strip of sprites is taken for the frames.
    pub fn toggle(&mut self, art: &Art, picker: Picker) {
        let chosen = picker.cells;
        let is_strip = chosen.width() > chosen.height() && chosen != picker::cells_of(art, picker.sprite());
        let first = if is_strip { Area { right: chosen.left + chosen.height(), ..chosen } } else { chosen };
        let frames = (chosen.width() / first.width()).max(2);
        self.reel = self.reel.is_none().then_some(Reel { first, frames, per_second: 8, shows_boxes: true, ticks: 0 });
    }

    /// The first pixel of what shows through the chosen block: the reel's frame before it, or else its left neighbour.
    pub fn ghost(&self, picker: Picker) -> Option<Point> {
        let in_reel = self.reel.and_then(|reel| {
            let frame = (0..reel.frames).find(|&frame| reel.cells(frame) == picker.cells)?;
            Some(reel.cells((frame - 1).rem_euclid(reel.frames)))
        });
        let cells = in_reel.unwrap_or(picker.cells - Point::new(picker.cells.width(), 0));
        self.has_onion_skin.then(|| cells.corner().cell_corner())
    }

    /// Under the sheet if there is room, and else over the half of it that the reel is not in.
    pub fn area(&self, layout: Layout) -> Option<Area> {
        let sheet = layout.sheet;
        let top = if self.reel?.first.top < COLUMNS / 2 { sheet.bottom - PANEL_HEIGHT } else { sheet.top };
        Some(layout.under_sheet(PANEL_HEIGHT).unwrap_or(Area { top, bottom: top + PANEL_HEIGHT, ..sheet }))
    }

    pub fn buttons(&self, ui: &mut Ui) {
        ui.cursor = ui.layout.row(0) + Point::new(ui.layout.sheet.width() - 60, 0);
        ui.button("animate", Command::Animate, self.reel.is_some());
        ui.button("ghost", Command::OnionSkin, self.has_onion_skin);
    }

    pub fn work(&mut self, ui: &mut Ui, art: &Art) {
        let (Some(panel), Some(reel)) = (self.area(ui.layout), &mut self.reel) else { return };
        for frame in 0..reel.frames {
            let shown = picker::lens(ui.layout).shown(reel.cells(frame));
            ui.canvas.fill(shown.row(shown.bottom).within(ui.layout.sheet), ACCENT);
        }
        ui.canvas.fill(panel, BACKDROP);
        ui.canvas.frame(panel.grown(1, 1), ACCENT);
        ui.cursor = panel.corner() + Point::new(1, 1);
        let (first, size) = (i32::from(picker::number_of(reel.first.corner())), reel.first - reel.first.corner());
        if let Some(first) = ui.number(&format!("from {first:<3}"), first, 0..=255, "the first sprite") {
            let corner = Point::of_sprite(first as u8).cell();
            reel.first = size + Point::new(corner.x.min(COLUMNS - size.right), corner.y);
        }
        reel.frames =
            ui.number(&format!("{:2} frames", reel.frames), reel.frames, 1..=32, "frames").unwrap_or(reel.frames);
        let rate = ui.number(&format!("{:2} fps", reel.per_second), reel.per_second, 1..=60, "frames a second");
        reel.per_second = rate.unwrap_or(reel.per_second);

        reel.ticks = (reel.ticks + reel.per_second) % (60 * reel.frames);
        let (cells, stage) = (reel.cells(reel.ticks / 60), Area { top: panel.top + ROW_HEIGHT + 2, ..panel });
        let (sprite, corner) = (picker::number_of(cells.corner()), cells.corner().cell_corner());
        let pixels = Area::sized(Point::default(), cells.width() * CELL, cells.height() * CELL);
        let lens = Lens::fitting(pixels.joined(slot::extent(&art.hitboxes[sprite])).grown(2, 2), stage);
        let canvas = &mut ui.canvas;
        canvas.set_clip(Some(stage));
        canvas.fill(stage, BLACK);
        canvas.paint(lens.shown(pixels), |point| Some(Layer::Sheet.get(&art.data, corner + lens.square_at(point))));
        for slot in Slot::all(&art.hitboxes[sprite]).iter().filter(|_| reel.shows_boxes) {
            slot.effective(art, sprite).inspect(|&hitbox| canvas.frame(lens.shown(hitbox), boxes::colour(slot)));
        }
        canvas.text(stage.corner() + Point::new(2, 2), sprite.to_string().as_bytes(), GREY);
        canvas.set_clip(None);
        ui.cursor = Point::new(stage.right - 26, stage.top + 1);
        reel.shows_boxes ^= ui.switch("boxes", reel.shows_boxes, || "show each frame's boxes".into());
    }
}
