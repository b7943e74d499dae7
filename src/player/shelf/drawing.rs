//! How the shelf looks.

use super::Shelf;
use super::catalogue::{Entry, Kind, View};
use crate::machine::video::Picture;
use crate::player::screens::canvas::{Canvas, Patch};
use crate::player::screens::paint::{self, BLACK, GREY, LILAC, NAVY, RED, WHITE, YELLOW, lettered};
use crate::player::stage::Stage;
use crate::spec::area::SIDE;

const MIDNIGHT: u8 = 17;
const ORANGE: u8 = 9;
const BROWN: u8 = 4;

impl Shelf {
    pub fn draw(&self, canvas: &mut Canvas, stage: &Stage) {
        canvas.reset(self.layout.size, MIDNIGHT);
        self.visible().zip(0..).for_each(|(index, place)| self.draw_entry(canvas, index, place));
        if self.entries.is_empty() {
            self.centre(canvas, &lettered(self.why_empty()), self.layout.grid(), self.layout.size.1 / 2, LILAC);
        }
        self.draw_scroll_bar(canvas);
        self.draw_header(canvas);
        self.draw_footer(canvas, stage);
        if let Some(popup) = &self.popup {
            let mut picture: Picture = [Canvas::CLEAR; _];
            if self.draw_popup(popup, &mut picture, stage) {
                paint::dim(&mut canvas.pixels[..(self.layout.footer().y * canvas.width) as usize]);
            }
            let (scale, corner) = self.layout.menu();
            canvas.paste(&picture, SIDE as usize, corner, scale);
        }
    }

    fn why_empty(&self) -> &'static str {
        match self.catalogue.view {
            _ if !self.catalogue.search.is_empty() => "nothing has those words",
            View::Favourites if self.has_pad_in_hand => "add favourites from the menu",
            View::Favourites => "ctrl+f makes a game a favourite",
            _ => "nothing has been played yet",
        }
    }

    /// One line, cut to `room` and in the middle of it.
    fn centre(&self, canvas: &mut Canvas, text: &[u8], room: Patch, y: i32, colour: u8) {
        let (scale, text) = (self.layout.text, paint::fitted(text, room.width / self.layout.text - 4));
        canvas.write(&text, (room.x + (room.width - (paint::width(&text) - 1) * scale) / 2, y), scale, colour);
    }

    fn draw_entry(&self, canvas: &mut Canvas, index: usize, place: usize) {
        let (entry, label, text) = (&self.entries[index], self.layout.label(place), self.layout.text);
        let is_chosen = index == self.chosen;
        canvas.fill(label.grown(if is_chosen { text + 1 } else { 1 }), if is_chosen { YELLOW } else { BLACK });
        canvas.fill(label.grown(1), BLACK);
        let cover = self.covers.get(&entry.path).filter(|_| entry.kind == Kind::Cart);
        match cover.map(|cover| cover.as_ref().map(|cover| &cover.label)) {
            Some(Some(Some(picture))) => canvas.paste(&picture.0[..], SIDE as usize, (label.x, label.y), 1),
            Some(Some(None)) => draw_plain_label(canvas, label, &entry.shown),
            Some(None) => self.centre(canvas, b"cannot be read", label, label.y + SIDE / 2 - 5, RED),
            None if entry.kind == Kind::Cart => {}
            None => draw_folder(canvas, label, entry.kind),
        }
        if self.catalogue.favourites.contains(&entry.path) {
            let corner = Patch { x: label.x + SIDE - 20, y: label.y, width: 20, height: 16 };
            canvas.fill(corner, BLACK);
            canvas.write(&lettered("★"), (corner.x + 3, corner.y + 3), 2, YELLOW);
        }
        let y = label.y + SIDE + 2 * text + 1;
        self.centre(canvas, &entry.shown, self.layout.cell(place), y, if is_chosen { WHITE } else { LILAC });
    }

    fn draw_scroll_bar(&self, canvas: &mut Canvas) {
        let (grid, width) = (self.layout.grid(), self.layout.text + 1);
        let rows = self.entries.len().div_ceil(self.layout.columns);
        if rows > self.layout.rows {
            let height = (grid.height * self.layout.rows as i32 / rows as i32).max(8);
            let y = grid.y + ((grid.height - height) as usize * self.top_row / (rows - self.layout.rows)) as i32;
            canvas.fill(Patch { x: grid.width - width, y, width, height }, LILAC);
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
        let (words, colour) = match (&*self.catalogue.search, self.catalogue.folder()) {
            ("", "") if self.has_pad_in_hand => (String::new(), NAVY),
            ("", "") => ("type to search".to_owned(), LILAC),
            ("", folder) => (folder.to_owned(), LILAC),
            (search, _) => (format!("{search}_"), YELLOW),
        };
        let last_tab = self.layout.tab(View::Recent);
        let room = (header.width - last_tab.x - last_tab.width) / text - 8;
        // The end of a long search or path is what matters.
        let words = lettered(&words);
        let end = (0..words.len()).map(|start| &words[start..]).find(|end| paint::width(end) <= room).unwrap_or(b"");
        canvas.write(end, (header.width - (paint::width(end) + 3) * text, 3 * text), text, colour);
    }

    fn draw_footer(&self, canvas: &mut Canvas, stage: &Stage) {
        let (footer, text) = (self.layout.footer(), self.layout.text);
        canvas.fill(footer, BLACK);
        let mut line = |row: i32, (left, left_colour): (&[u8], u8), right: &[u8]| {
            let (y, right) =
                (footer.y + 3 * text + row * self.layout.line(), paint::fitted(right, footer.width / text - 8));
            let room = (footer.width / text - 12 - paint::width(&right)).max(12);
            canvas.write(&paint::fitted(left, room), (4 * text, y), text, left_colour);
            canvas.write(&right, (footer.width - (paint::width(&right) + 3) * text, y), text, LILAC);
        };
        let place = format!("{}/{}", self.entries.len().min(self.chosen + 1), self.entries.len());
        let place = if self.is_reading_titles { format!("reading titles  {place}") } else { place };
        let entry = self.entries.get(self.chosen);
        line(0, (&entry.map(|entry| self.credits(entry)).unwrap_or_default(), WHITE), place.as_bytes());
        let hint = if self.has_pad_in_hand { "🅾️open ❎back start:menu" } else { "enter:open esc:menu" };
        match stage.message() {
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

fn draw_plain_label(canvas: &mut Canvas, label: Patch, name: &[u8]) {
    let stripe = |index: i32| if (index % SIDE + index / SIDE) / 8 % 2 == 0 { NAVY } else { MIDNIGHT };
    canvas.paste(&(0..SIDE * SIDE).map(stripe).collect::<Vec<_>>(), SIDE as usize, (label.x, label.y), 1);
    let initial = name.iter().find(|letter| letter.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase);
    canvas.write(initial.as_slice(), (label.x + 49, label.y + 39), 10, LILAC);
}

fn draw_folder(canvas: &mut Canvas, label: Patch, kind: Kind) {
    canvas.fill(label, NAVY);
    for (x, y, width, height, colour) in [(24, 30, 34, 12, BROWN), (24, 38, 80, 12, BROWN), (24, 46, 80, 52, ORANGE)] {
        canvas.fill(Patch { x: label.x + x, y: label.y + y, width, height }, colour);
    }
    if kind == Kind::Parent {
        canvas.write(&lettered("⬆️"), (label.x + 47, label.y + 60), 5, BROWN);
    }
}
