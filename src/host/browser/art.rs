//! The editor for art and sound, in the page. It saves each change at once.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Reply;
use crate::host::report::{self, Result};
use crate::host::storage::source_cart::SourceCart;
use crate::player::input::Inbox;
use crate::studio::editor::{Clipping, Editor, Gestures, Wish};

/// In frames: how often a stroke that goes on is saved.
const SAVING_INTERVAL: u32 = 15;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// Opens a cart, or takes in what has changed in the one that is open.
    Read(PathBuf),
    /// With the room that there is, in the editor's pixels.
    Tick([i32; 2]),
    /// Saves a stroke that is not over.
    Save(()),
    Paste(Option<Clipping>),
}

#[derive(Default)]
pub struct ArtPanel {
    pub inbox: Inbox,
    open: Option<(PathBuf, Editor)>,
    frames: u32,
}

impl ArtPanel {
    pub fn obey(&mut self, request: Request, reply: &mut Reply) -> Result<Value> {
        match request {
            Request::Read(path) => self.read(path)?,
            Request::Tick(room) => return self.tick(room, reply),
            Request::Save(()) => return self.save().map(Value::from),
            Request::Paste(clipping) => self.open()?.1.paste(clipping),
        }
        Ok(Value::Null)
    }

    fn open(&mut self) -> Result<&mut (PathBuf, Editor)> {
        self.open.as_mut().ok_or_else(|| report::failure("no cart is open"))
    }

    fn read(&mut self, path: PathBuf) -> Result {
        let art = SourceCart::open(&path)?.art();
        match &mut self.open {
            Some((open, editor)) if *open == path => _ = editor.merge(art),
            _ => {
                let mut editor = Editor::new(&path.file_name().unwrap_or_default().to_string_lossy(), art);
                editor.is_always_saved = true;
                self.open = Some((path, editor));
            }
        }
        Ok(())
    }

    fn tick(&mut self, [width, height]: [i32; 2], reply: &mut Reply) -> Result<Value> {
        let gestures = Gestures::of(&self.inbox.take());
        let (_, editor) = self.open()?;
        let (width, _) = editor.resize(width, height);
        let mut answer = match editor.step(&gestures) {
            Some(Wish::Run(placement)) => json!({"play": {"placement": placement}}),
            Some(Wish::Copy(clipping)) => json!({"copy": clipping}),
            Some(Wish::Paste) => json!({"paste": true}),
            Some(Wish::Save | Wish::SaveAndQuit | Wish::Quit) | None => json!({}),
        };
        (reply.picture, reply.samples) = (editor.picture().to_vec(), editor.samples().to_vec());
        self.frames = self.frames.wrapping_add(1);
        answer["width"] = width.into();
        answer["hasSaved"] = ((!gestures.left || self.frames.is_multiple_of(SAVING_INTERVAL)) && self.save()?).into();
        Ok(answer)
    }

    /// Tells whether there was anything to save.
    fn save(&mut self) -> Result<bool> {
        let Some((path, editor)) = self.open.as_mut().filter(|(_, editor)| editor.has_changes()) else {
            return Ok(false);
        };
        let source = SourceCart::read(path)?;
        source.write(&editor.unsaved_work().applied_to(&source.art()))?;
        editor.mark_saved();
        Ok(true)
    }
}
