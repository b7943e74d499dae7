//! How the shelf looks.

use super::Shelf;
use super::catalogue::{Entry, Kind, View};
use crate::machine::video::Picture;
use crate::player::context::Context;
use crate::player::screens::canvas::Canvas;
use crate::player::screens::colours::{BLACK, GREY, LILAC, NAVY, RED, WHITE, YELLOW};
use crate::player::screens::lettering::{self, lettered};
use crate::spec::area::{Area, Point, SIDE};

const MIDNIGHT: u8 = 17;
const ORANGE: u8 = 9;
const BROWN: u8 = 4;

impl Shelf {
    /// Draws into `pixels`, and gives the picture's width and height.
    pub(super) fn paint(&self, pixels: &mut Vec<u8>, context: &Context) -> (usize, usize) {
        let all = self.layout.all;
        pixels.clear();
        pixels.resize(all.pixels() as usize, MIDNIGHT);
        let canvas = &mut Canvas::new(pixels, all.width());
        for (place, index) in self.visible().enumerate() {
            self.draw_entry(canvas, index, place);
        }
        if self.entries.is_empty() {
            self.centre(canvas, &lettered(self.why_empty()), all, all.height() / 2, LILAC);
        }
        self.draw_scroll_bar(canvas);
        self.draw_header(canvas);
        self.draw_footer(canvas, context);
        if let Some(popup) = &self.popup {
            let mut picture: Picture = [Canvas::CLEAR; _];
            if self.draw_popup(popup, &mut picture, context) {
                canvas.set_clip(Some(Area { bottom: self.layout.footer().top, ..all }));
                canvas.dim();
                canvas.set_clip(None);
            }
            let (scale, corner) = self.layout.menu();
            canvas.paste(corner, &picture, scale);
        }
        (all.width() as usize, all.height() as usize)
    }

    fn why_empty(&self) -> &'static str {
        match self.catalogue.view {
            _ if !self.catalogue.search.text().is_empty() => "nothing has those words",
            View::Favourites if self.has_pad_in_hand => "add favourites from the menu",
            View::Favourites => "ctrl+f makes a game a favourite",
            _ => "nothing has been played yet",
        }
    }

    /// One line, cut to `room` and in the middle of it.
    fn centre(&self, canvas: &mut Canvas, text: &[u8], room: Area, y: i32, colour: u8) {
        let (scale, text) = (self.layout.text, lettering::fitted(text, room.width() / self.layout.text - 4));
        let x = room.centred((lettering::width(&text) - 1) * scale, 0).left;
        canvas.large_text(Point::new(x, y), &text, scale, colour);
    }

    fn draw_entry(&self, canvas: &mut Canvas, index: usize, place: usize) {
        let (entry, label, text) = (&self.entries[index], self.layout.label(place), self.layout.text);
        let is_chosen = index == self.chosen;
        if is_chosen {
            canvas.fill(label.grown(text + 1, text + 1), YELLOW);
        }
        canvas.fill(label.grown(1, 1), BLACK);
        let cover = self.covers.get(&entry.path).filter(|_| entry.kind == Kind::Cart);
        match cover.map(|cover| cover.as_ref().map(|cover| &cover.label)) {
            Some(Some(Some(picture))) => canvas.paste(label.corner(), &picture.0, 1),
            Some(Some(None)) => draw_plain_label(canvas, label, &entry.shown),
            Some(None) => self.centre(canvas, b"cannot be read", label, label.top + SIDE / 2 - 5, RED),
            None if entry.kind == Kind::Cart => {}
            None => draw_folder(canvas, label, entry.kind),
        }
        if self.catalogue.favourites.contains(&entry.path) {
            let corner = Area { left: label.right - 20, bottom: label.top + 16, ..label };
            canvas.fill(corner, BLACK);
            canvas.large_text(corner.corner() + Point::new(3, 3), &lettered("★"), 2, YELLOW);
        }
        let y = label.top + SIDE + 2 * text + 1;
        self.centre(canvas, &entry.shown, self.layout.cell(place), y, if is_chosen { WHITE } else { LILAC });
    }

    fn draw_scroll_bar(&self, canvas: &mut Canvas) {
        let (grid, width) = (self.layout.grid(), self.layout.text + 1);
        let rows = self.entries.len().div_ceil(self.layout.columns);
        if rows > self.layout.rows {
            let height = (grid.height() * self.layout.rows as i32 / rows as i32).max(8);
            let y = grid.top + ((grid.height() - height) as usize * self.top_row / (rows - self.layout.rows)) as i32;
            canvas.fill(Area::sized(Point::new(grid.right - width, y), width, height), LILAC);
        }
    }

    fn draw_header(&self, canvas: &mut Canvas) {
        let (header, text) = (self.layout.header(), self.layout.text);
        canvas.fill(header, BLACK);
        for view in View::ALL {
            let (tab, is_shown) = (self.layout.tab(view), view == self.catalogue.view);
            canvas.fill(tab, if is_shown { MIDNIGHT } else { BLACK });
            self.centre(canvas, view.name().as_bytes(), tab, 3 * text, if is_shown { WHITE } else { LILAC });
        }
        let room = (header.right - self.layout.tab(View::Recent).right) / text - 8;
        let corner_for = |width: i32| Point::new(header.right - (width.min(room) + 3) * text, 3 * text);
        let search = &self.catalogue.search;
        let words = lettered(match (search.text(), self.catalogue.folder()) {
            ("", "") if self.has_pad_in_hand => "",
            ("", "") => "type to search",
            ("", folder) => folder,
            (words, _) => {
                return search.draw(canvas, corner_for(lettering::width(&lettered(words)) + 2), room, text, YELLOW);
            }
        });
        // The end of a long path is what matters.
        let end = lettering::tail(&words, room);
        canvas.large_text(corner_for(lettering::width(end)), end, text, LILAC);
    }

    fn draw_footer(&self, canvas: &mut Canvas, context: &Context) {
        let (footer, text) = (self.layout.footer(), self.layout.text);
        canvas.fill(footer, BLACK);
        let mut line = |row: i32, (left, left_colour): (&[u8], u8), right: &[u8]| {
            let (y, right) =
                (footer.top + 3 * text + row * self.layout.line(), lettering::fitted(right, footer.width() / text - 8));
            let room = (footer.width() / text - 12 - lettering::width(&right)).max(12);
            canvas.large_text(Point::new(4 * text, y), &lettering::fitted(left, room), text, left_colour);
            canvas.large_text(Point::new(footer.right - (lettering::width(&right) + 3) * text, y), &right, text, LILAC);
        };
        let place = format!("{}/{}", self.entries.len().min(self.chosen + 1), self.entries.len());
        let place = if self.is_reading_titles { format!("reading titles  {place}") } else { place };
        let entry = self.entries.get(self.chosen);
        line(0, (&entry.map(|entry| self.credits(entry)).unwrap_or_default(), WHITE), place.as_bytes());
        let hint = if self.has_pad_in_hand { "🅾️open ❎back start:menu" } else { "enter:open esc:menu" };
        match context.message() {
            Some(message) => line(1, (&lettered(message), YELLOW), b""),
            None => line(1, (&lettered(entry.map_or("", |entry| &entry.path)), GREY), &lettered(hint)),
        }
    }

    /// The whole title, and the byline.
    fn credits(&self, entry: &Entry) -> Vec<u8> {
        match self.covers.get(&entry.path) {
            Some(Some(cover)) if !cover.title.is_empty() => [&cover.title[..], b"  ", &cover.byline].concat(),
            _ => entry.shown.clone(),
        }
    }
}

fn draw_plain_label(canvas: &mut Canvas, label: Area, name: &[u8]) {
    canvas.paint(label, |point| {
        let Point { x, y } = point - label.corner();
        Some(if (x + y) / 8 % 2 == 0 { NAVY } else { MIDNIGHT })
    });
    let initial = name.iter().find(|letter| letter.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase);
    canvas.large_text(label.corner() + Point::new(49, 39), initial.as_slice(), 10, LILAC);
}

fn draw_folder(canvas: &mut Canvas, label: Area, kind: Kind) {
    canvas.fill(label, NAVY);
    for (x, y, width, height, colour) in [(24, 30, 34, 12, BROWN), (24, 38, 80, 12, BROWN), (24, 46, 80, 52, ORANGE)] {
        canvas.fill(Area::sized(label.corner() + Point::new(x, y), width, height), colour);
    }
    if kind == Kind::Parent {
        canvas.large_text(label.corner() + Point::new(47, 60), &lettered("⬆️"), 5, BROWN);
    }
}
