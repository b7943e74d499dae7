//! The editor for sprites, flags, hitboxes, the map, sounds and music. Gestures go in; a picture, samples and wishes
//! come out.

mod animation;
mod audio;
mod bars;
mod boxes;
mod clipboard;
mod commands;
mod copying;
mod dialog;
mod gestures;
mod grid;
mod history;
mod layout;
mod map;
mod numbers;
mod obeying;
mod overview;
mod painter;
mod picker;
mod properties;
mod shapes;
mod shared_rows;
mod slot;
mod sprites;
#[cfg(test)]
mod tests;
mod ui;

use std::collections::VecDeque;

use animation::Animation;
use audio::AudioTabs;
use bars::Message;
use boxes::Boxes;
pub use clipboard::Clipping;
use commands::Tab;
use dialog::{Dialog, Question};
pub use gestures::Gestures;
use history::{Focus, History};
use layout::Layout;
pub use layout::{HEIGHT, WIDTH};
use map::Map;
use sprites::Sprites;
use ui::{BACKDROP, Touch, Ui};

use crate::cart::{Art, Work};
use crate::explorer::Placement;
use crate::spec::area::Point;

/// The frames for which news is shown. A warning stays until the next click or key.
const NEWS_TIME: u32 = 150;

/// What only the host can do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wish {
    Save,
    /// Play the game from its start, or from a place on the map.
    Run(Option<Placement>),
    /// Put this on the clipboard.
    Copy(Clipping),
    /// Read the clipboard, for [`Editor::paste`].
    Paste,
    SaveAndQuit,
    Quit,
}

pub struct Editor {
    /// Whether its host saves each change at once, so that the person is never asked to.
    pub is_always_saved: bool,
    name: String,
    art: Art,
    /// What the files held when they were last read.
    saved: Art,
    /// All that has been saved from here, for as long as the files keep it or until the person lets it go.
    saved_work: Work,
    history: History,
    focus: Focus,
    sprites: Sprites,
    boxes: Boxes,
    map: Map,
    animation: Animation,
    audio: AudioTabs,
    dialog: Option<Dialog>,
    message: Option<Message>,
    touch: Touch,
    /// Each chord and its place, while they wait for an earlier one's wish to be met.
    presses: VecDeque<(String, String)>,
    copied: Clipping,
    /// It is lent out while a frame is drawn.
    pixels: Vec<u8>,
    layout: Layout,
}

impl Editor {
    pub fn new(name: &str, art: Art) -> Self {
        let mut editor = Self {
            is_always_saved: false,
            name: name.to_owned(),
            saved: art.clone(),
            saved_work: Work::none(&art),
            history: History::new(art.clone()),
            art,
            focus: Focus::default(),
            sprites: Sprites::default(),
            boxes: Boxes::default(),
            map: Map::default(),
            animation: Animation::default(),
            audio: AudioTabs::default(),
            dialog: None,
            message: None,
            touch: Touch::default(),
            presses: VecDeque::new(),
            copied: Clipping::default(),
            pixels: Vec::new(),
            layout: Layout::SMALLEST,
        };
        editor.focus.picker.choose(&editor.art, editor.focus.picker.sprite());
        editor
    }

    #[cfg(feature = "window")]
    pub fn art(&self) -> &Art {
        &self.art
    }

    pub fn has_changes(&self) -> bool {
        self.art != self.saved
    }

    pub fn unsaved_work(&self) -> Work {
        Work { before: self.saved.clone(), after: self.art.clone() }
    }

    #[cfg(feature = "window")]
    pub fn saved_work(&self) -> &Work {
        &self.saved_work
    }

    /// Sets the size of the pictures to come, to no less than [`WIDTH`] by [`HEIGHT`], and gives that size.
    pub fn resize(&mut self, width: i32, height: i32) -> (i32, i32) {
        self.layout = Layout::of(width.max(WIDTH), height.max(HEIGHT));
        (self.layout.all.width(), self.layout.all.height())
    }

    /// The latest frame, as rows of indices into the palette.
    pub fn picture(&self) -> &[u8] {
        &self.pixels
    }

    /// The latest frame's sound: mono, at 22050 Hz.
    pub fn samples(&self) -> &[i16] {
        self.audio.desk.jukebox.samples()
    }

    #[cfg(feature = "window")]
    pub fn set_has_speaker(&mut self, has_speaker: bool) {
        self.audio.desk.jukebox.has_no_device = !has_speaker;
    }

    /// Takes over from an earlier editor. Its unsaved work comes back as a step that can be undone, and the person is
    /// asked about any saved work that the files no longer hold.
    #[cfg(feature = "window")]
    pub fn recover(&mut self, unsaved: Option<&Work>, saved: Option<&Work>) {
        if let Some(work) = unsaved {
            self.art = work.applied_to(&self.art);
        }
        if self.has_changes() {
            self.warn("your unsaved work is back; ctrl+s keeps it, and ctrl+z drops it");
        }
        if let Some(work) = saved {
            self.saved_work = work.clone();
        }
        self.merge(self.saved.clone());
    }

    pub fn tell(&mut self, news: &str) {
        self.message = Some(Message::News(news.to_owned(), NEWS_TIME));
    }

    pub fn warn(&mut self, warning: &str) {
        self.message = Some(Message::Warning(warning.to_owned()));
    }

    /// Takes in what the files hold now. Where they have replaced the person's work, saved or not, the files win, as a
    /// step that can be undone, and the answer is `false`.
    pub fn merge(&mut self, on_disk: Art) -> bool {
        let with_saved_work = self.saved_work.applied_to(&on_disk);
        let mine_on_top = with_saved_work.with_changes(&self.saved, &self.art);
        let theirs_on_top = self.art.with_changes(&self.saved, &on_disk);
        self.history.record(&self.art, self.focus);
        self.history.rewrite(|art| with_saved_work.with_changes(&self.saved, art));
        self.history.record(&theirs_on_top, self.focus);
        let agrees = mine_on_top == theirs_on_top;
        if !agrees && with_saved_work != on_disk {
            self.dialog = Some(Dialog::ask(Question::Erased, ""));
        } else {
            self.dialog.take_if(|dialog| matches!(dialog, Dialog::Ask { question: Question::Erased, .. }));
            self.saved_work.give_way_to(&on_disk);
            if !agrees {
                self.warn("changes made outside have replaced some of yours; ctrl+z brings yours back");
            }
        }
        self.art = theirs_on_top;
        self.saved = on_disk;
        agrees
    }

    /// The files now hold the art as it is.
    pub fn mark_saved(&mut self) {
        self.saved.clone_from(&self.art);
        if !self.is_always_saved {
            self.saved_work.extend_to(&self.art);
            self.tell("saved");
        }
    }

    /// Asks first if there are changes.
    pub fn quit(&mut self) -> Option<Wish> {
        self.dialog = self.has_changes().then(|| Dialog::ask(Question::Quit, ""));
        self.dialog.is_none().then_some(Wish::Quit)
    }

    /// Runs one frame.
    pub fn step(&mut self, input: &Gestures) -> Option<Wish> {
        let (mut pixels, mut touch) = (std::mem::take(&mut self.pixels), std::mem::take(&mut self.touch));
        pixels.resize(self.layout.all.pixels() as usize, 0);
        let (mut wish, layout) = (None, self.focus.tab.layout(self.layout));
        if let Some(dialog) = self.dialog.take() {
            let idle = Gestures { pointer: Point::new(-1, -1), ..Gestures::default() };
            self.presses.clear();
            self.work(&mut Ui::new(&mut pixels, layout, &idle, &mut Touch::default(), self.focus.tab));
            let mut ui = Ui::new(&mut pixels, layout, input, &mut touch, self.focus.tab);
            wish = self.work_dialog(dialog, &mut ui);
            ui.let_go();
        } else {
            let mut ui = Ui::new(&mut pixels, layout, input, &mut touch, self.focus.tab);
            self.message.take_if(|message| message.is_over(ui.clicked || !input.chords.is_empty()));
            self.work(&mut ui);
            if let Some(complaint) = &ui.complaint {
                self.tell(complaint);
            }
            if let Some(command) = ui.command {
                wish = self.obey(command);
            }
            // In the middle of a stroke, a key could pull the grid from under it.
            for (index, chord) in input.chords.iter().enumerate().filter(|_| !input.left && !ui.keys_are_taken) {
                self.presses.push_back((chord.clone(), input.places.get(index).unwrap_or(chord).clone()));
            }
            while wish.is_none()
                && let Some((chord, place)) = self.presses.pop_front()
            {
                wish = self.press(&chord, &place);
            }
        }
        self.pixels = pixels;
        self.touch = touch;
        self.audio.desk.jukebox.step(&self.art.data);
        if !input.left {
            self.history.record(&self.art, self.focus);
        }
        wish
    }

    fn work(&mut self, ui: &mut Ui) {
        ui.canvas.fill(ui.layout.all, BACKDROP);
        bars::top(ui, &self.name, (!self.is_always_saved).then(|| self.has_changes()));
        let Self { art, focus: Focus { tab, picker, choice }, animation, .. } = self;
        if tab.is_audio() {
            self.audio.work(ui, &mut art.data, choice);
            return bars::status(ui, self.message.as_ref());
        }
        ui.covered = animation.area(ui.layout).filter(|_| *tab != Tab::Map);
        picker.work(ui, art);
        let mut moved = None;
        match tab {
            Tab::Sprites => moved = self.sprites.work(ui, art, picker, animation.ghost(*picker)),
            Tab::Boxes => self.boxes.work(ui, art, picker),
            _ => self.map.work(ui, art, picker),
        }
        picker.draw_choice(ui);
        if *tab == Tab::Sprites {
            animation.buttons(ui);
        }
        if ui.covered.take().is_some() {
            animation.work(ui, art);
        }
        if let Some(step) = moved {
            self.follow(step);
        }
        bars::status(ui, self.message.as_ref());
    }
}
