//! The drawing tools and the selection, which work alike on pixels and on tiles.

use std::collections::HashSet;

use super::commands::Command;
use super::grid::{Grid, Layer, Patch};
use super::layout::TOOLS;
use super::ui::{Lens, Ui};
use crate::player::screens::canvas::Icon;
use crate::player::screens::colours::{BLACK, WHITE};
use crate::spec::area::{Area, Point};
use crate::spec::line::Line;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pencil,
    Line,
    Rectangle,
    Oval,
    Fill,
    Select,
}

const BUTTONS: [(Command, Icon); 9] = [
    (Command::Use(Tool::Pencil), [0x04, 0x0e, 0x1c, 0x38, 0x70, 0xa0, 0xc0]),
    (Command::Use(Tool::Line), [0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80]),
    (Command::Use(Tool::Rectangle), [0xfe, 0x82, 0x82, 0x82, 0x82, 0x82, 0xfe]),
    (Command::Use(Tool::Oval), [0x38, 0x44, 0x82, 0x82, 0x82, 0x44, 0x38]),
    (Command::Use(Tool::Fill), [0x10, 0x10, 0x38, 0x7c, 0x7c, 0x74, 0x38]),
    (Command::Use(Tool::Select), [0xd6, 0x82, 0x00, 0x82, 0x00, 0x82, 0xd6]),
    (Command::FlipX, [0x00, 0x28, 0x6c, 0xee, 0x6c, 0x28, 0x00]),
    (Command::FlipY, [0x10, 0x38, 0x7c, 0x00, 0x7c, 0x38, 0x10]),
    (Command::Turn, [0x3a, 0x46, 0x8e, 0x80, 0x82, 0x44, 0x38]),
];

const NEIGHBOURS: [Point; 4] = [Point::new(-1, 0), Point::new(1, 0), Point::new(0, -1), Point::new(0, 1)];

#[derive(Default)]
pub struct Painter {
    tool: Tool,
    pub selection: Option<Area>,
    /// Where a selection was picked up, in the frame in which it is put down.
    pub dropped_from: Option<Area>,
    drag: Option<Drag>,
    /// The square under the pointer, while that is in the view.
    hovered: Option<Point>,
}

struct Drag {
    from: Point,
    previous: Point,
    /// The grid at the start, which a shape is drawn on afresh in each frame.
    before: Patch,
    /// The selection that was picked up.
    carried: Option<Area>,
}

impl Painter {
    pub fn toolbar(&self, ui: &mut Ui) {
        ui.cursor = TOOLS;
        for (command, icon) in BUTTONS {
            ui.cursor.y += if command == Command::FlipX { 6 } else { 0 };
            ui.icon_button(icon, command, command == Command::Use(self.tool));
        }
    }

    /// Follows the mouse. Gives the value that the right button picks.
    pub fn work(&mut self, ui: &Ui, lens: Lens, grid: &mut Grid, brush: &Patch) -> Option<u8> {
        let square = lens.square_at(ui.input.pointer);
        self.hovered = Some(square).filter(|&square| ui.is_over(ui.layout.view) && grid.bounds.contains(square));
        self.selection = self.selection.map(|area| area.within(grid.bounds)).filter(|area| !area.is_empty());
        if ui.clicked && !ui.input.space && self.hovered.is_some() {
            let carried = self.selection.filter(|area| area.contains(square));
            self.drag = Some(Drag { from: square, previous: square, before: grid.copy(grid.bounds), carried });
        }
        self.dropped_from = self.drag.as_ref().and_then(|drag| drag.carried).filter(|_| !ui.input.left);
        if let Some(mut drag) = self.drag.take().filter(|_| ui.input.left) {
            self.apply(&drag, square, ui.input.shift, grid, brush);
            drag.previous = square;
            self.drag = Some(drag);
        }
        self.hovered.filter(|_| ui.input.right).map(|square| grid.get(square))
    }

    fn apply(&mut self, drag: &Drag, to: Point, is_shifted: bool, grid: &mut Grid, brush: &Patch) {
        if self.tool != Tool::Pencil {
            grid.paste(grid.bounds, &drag.before);
        }
        let span = Area::between(drag.from, to);
        let stroke = |from: Point| line(from, to, grid.bounds).flat_map(|at| stamp(brush, drag.from, at).points());
        let squares: Vec<Point> = match self.tool {
            Tool::Pencil => stroke(drag.previous).collect(),
            Tool::Line => stroke(drag.from).collect(),
            Tool::Rectangle => shape(grid.bounds, is_shifted, |square| span.contains(square)),
            Tool::Oval => shape(grid.bounds, is_shifted, |square| is_in_oval(span, square)),
            Tool::Fill => flood(grid, drag.from, is_shifted),
            Tool::Select => return self.select(drag, to, grid),
        };
        squares.into_iter().for_each(|square| grid.set(square, brush.get(square - drag.from)));
    }

    fn select(&mut self, drag: &Drag, to: Point, grid: &mut Grid) {
        self.selection = if let Some(area) = drag.carried {
            let (carried, moved) = (grid.copy(area), area + (to - drag.from));
            grid.paste(area, &Patch::plain(0));
            grid.paste(moved, &carried);
            Some(moved)
        } else {
            (to != drag.from).then(|| Area::between(drag.from, to))
        };
    }

    /// Outlines the selection, and where the brush would go.
    pub fn draw(&self, ui: &mut Ui, lens: Lens, brush: &Patch) {
        if let Some(square) = self.hovered.filter(|_| self.drag.is_none()) {
            let is_stamping = matches!(self.tool, Tool::Pencil | Tool::Line);
            let shown = lens.shown(if is_stamping { brush.at(square) } else { Area::sized(square, 1, 1) });
            ui.canvas.frame(shown.grown(1, 1), WHITE);
        }
        if let Some(selection) = self.selection {
            ui.canvas.dashed_frame(lens.shown(selection).grown(1, 1), [WHITE, BLACK]);
        }
    }

    pub fn hovered(&self) -> Option<Point> {
        self.hovered
    }

    /// Gives the reason if it cannot be done.
    pub fn obey(&mut self, command: Command, grid: &mut Grid) -> Result<(), &'static str> {
        match command {
            Command::Use(tool) => {
                self.tool = tool;
                self.selection.take_if(|_| tool != Tool::Select);
            }
            Command::SelectAll => {
                self.tool = Tool::Select;
                self.selection = Some(grid.bounds);
            }
            Command::Deselect => self.selection = None,
            _ => return Self::change(command, self.area(grid)?, grid),
        }
        Ok(())
    }

    /// What commands act on.
    pub fn area(&self, grid: &Grid) -> Result<Area, &'static str> {
        // A slip of the hand must not clear or shift the whole map.
        let whole = Some(grid.bounds).filter(|_| grid.layer == Layer::Sheet);
        self.selection.or(whole).ok_or("select some tiles first (s)")
    }

    fn change(command: Command, area: Area, grid: &mut Grid) -> Result<(), &'static str> {
        match command {
            Command::Clear => grid.paste(area, &Patch::plain(0)),
            Command::FlipX => grid.rearrange(area, |Point { x, y }| Point::new(-1 - x, y)),
            Command::FlipY => grid.rearrange(area, |Point { x, y }| Point::new(x, -1 - y)),
            Command::Turn if area.width() != area.height() => return Err("only a square can be turned"),
            Command::Turn => grid.rearrange(area, |Point { x, y }| Point::new(y, -1 - x)),
            Command::Nudge(step) => grid.rearrange(area, |place| place - step),
            _ => {}
        }
        Ok(())
    }
}

fn line(from: Point, to: Point, bounds: Area) -> impl Iterator<Item = Point> {
    let line = Line::new(from, to);
    line.distances_within(bounds).map(move |distance| line.pixel(distance))
}

/// The copy of the brush that covers `square`, when copies lie side by side from `start`.
fn stamp(brush: &Patch, start: Point, square: Point) -> Area {
    let offset = square - start;
    brush.at(square - Point::new(offset.x.rem_euclid(brush.width), offset.y.rem_euclid(brush.height)))
}

fn shape(bounds: Area, is_filled: bool, is_inside: impl Fn(Point) -> bool) -> Vec<Point> {
    let is_edge = |square: Point| NEIGHBOURS.iter().any(|&step| !is_inside(square + step));
    bounds.points().filter(|&square| is_inside(square) && (is_filled || is_edge(square))).collect()
}

fn is_in_oval(span: Area, square: Point) -> bool {
    // A little under the full size, which rounds small ovals off as a pixel artist would.
    let along = |at: i32, from: i32, to: i32| (2 * at + 1 - from - to) as f32 / ((to - from) as f32 - 0.25);
    span.contains(square) && along(square.x, span.left, span.right).hypot(along(square.y, span.top, span.bottom)) <= 1.0
}

/// The squares like `start` that it touches, or all that are like it.
fn flood(grid: &Grid, start: Point, is_everywhere: bool) -> Vec<Point> {
    let alike = grid.bounds.points().filter(|&square| grid.get(square) == grid.get(start));
    if is_everywhere {
        return alike.collect();
    }
    let mut unreached: HashSet<(i32, i32)> = alike.map(|square| (square.x, square.y)).collect();
    let (mut reached, mut frontier) = (Vec::new(), vec![start]);
    while let Some(square) = frontier.pop() {
        if unreached.remove(&(square.x, square.y)) {
            reached.push(square);
            frontier.extend(NEIGHBOURS.map(|step| square + step));
        }
    }
    reached
}
