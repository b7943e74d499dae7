//! Copying, cutting and pasting, in whichever tab is shown, and what follows from a sprite's move.

use super::clipboard::{Clip, Clipping, PasteError};
use super::commands::Tab;
use super::dialog::{Dialog, Question};
use super::history::Focus;
use super::properties::Move;
use super::{Editor, Wish};

impl Editor {
    pub(super) fn copy(&mut self, cuts: bool) -> Result<Wish, &'static str> {
        let Self { art, focus: Focus { tab, picker, choice }, .. } = self;
        let clip = match tab {
            Tab::Sprites | Tab::Boxes => self.sprites.copy(art, *picker, cuts),
            Tab::Map => self.map.copy(art, cuts)?,
            Tab::Sounds | Tab::Music => self.audio.copy(*tab, &mut art.data, *choice, cuts)?,
        };
        let clipping = clip.write();
        self.copied = clipping.clone();
        self.tell(if cuts { "cut" } else { "copied" });
        Ok(Wish::Copy(clipping))
    }

    /// The answer to [`Wish::Paste`]. With no clipboard to read, what was last copied here is pasted.
    pub fn paste(&mut self, clipping: Option<Clipping>) {
        // A clipboard may have dropped the HTML.
        let foreign =
            clipping.filter(|it| it.text != self.copied.text || it.html.is_some() && it.html != self.copied.html);
        let (is_own, clipping) = (foreign.is_none(), foreign.unwrap_or_else(|| self.copied.clone()));
        if let Some(dialog) = &mut self.dialog {
            return dialog.insert(&clipping.text);
        } else if let Some(typing) = &mut self.touch.typing {
            return typing.insert(&clipping.text);
        }
        if let Err(cause) = Clip::read(&clipping, self.focus.tab).and_then(|clip| self.put(clip, is_own)) {
            self.warn(&cause.to_string());
        }
        self.history.record(&self.art, self.focus);
    }

    fn put(&mut self, clip: Clip, is_own: bool) -> Result<(), PasteError> {
        let Self { art, focus: Focus { tab, picker, choice }, .. } = self;
        match (*tab, clip) {
            (Tab::Sprites, Clip::Pixels(pixels, properties)) => {
                if let Some(step) = self.sprites.paste(art, picker, &pixels, properties.as_ref(), is_own)? {
                    self.follow(step);
                }
                Ok(())
            }
            (Tab::Map, Clip::Tiles(tiles)) => self.map.paste(art, &tiles),
            (Tab::Sounds | Tab::Music, clip) => self.audio.paste(*tab, clip, &mut art.data, *choice),
            (_, clip) => Err(clip.misplaced()),
        }
    }

    /// Masks follow a move at once. The map may be meant to show whatever comes to be in the old place, so that is asked.
    pub(super) fn follow(&mut self, step: Move) {
        step.keep_masks(&mut self.art);
        let count = self.map.with_tiles(&mut self.art, |_, map| step.tiles(map).len());
        if count > 0 {
            self.dialog = Some(Dialog::ask(Question::Follow(step, count), ""));
        }
    }
}
