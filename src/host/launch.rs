//! Starts a game from what the command line said, with or without a window.

use std::path::PathBuf;
use std::rc::Rc;

use crate::cart::Cart;
use crate::console::{LARGEST_DROP, LARGEST_STATE, Options};
use crate::host::report::{self, Result, cannot};
#[cfg(feature = "window")]
use crate::host::storage::backups;
use crate::host::storage::files;
use crate::host::storage::library::Library;
use crate::host::storage::saves::{DataFolder, Dropped, Saves};
use crate::host::storage::tape::TapeFile;
use crate::player::camera::AskedScales;
use crate::player::playthrough::Playthrough;
use crate::player::replay::{Replay, Start};
use crate::spec::fix::Fix;

#[derive(Default)]
pub struct Launch {
    pub options: Options,
    /// Comes before any other seed.
    pub seed: Option<Fix>,
    pub script: Option<Replay>,
    /// Whether a person is playing, who gets the real date, a new seed and saves that last.
    pub is_live: bool,
    pub shows_hitboxes: bool,
    pub scales: AskedScales,
    /// Whether the player goes without slots and rewinding, as an exported game does unless its author asked.
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window has them"))]
    pub hides_states: bool,
    /// An exported game's.
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window has one"))]
    pub title: Option<String>,
    pub data_dir: Option<PathBuf>,
    pub record: Option<PathBuf>,
    /// The file of a state to start from, and of one to write at the end.
    pub state: Option<PathBuf>,
    pub save_state: Option<PathBuf>,
    /// The file in which an editor has put its changes to the first cart.
    #[cfg(feature = "window")]
    pub unsaved: Option<PathBuf>,
    pub dropped: Dropped,
    /// A file that the cart finds as if it had been dropped on the window.
    pub handed: Option<PathBuf>,
}

impl Launch {
    /// Starts the library's first cart, and replays `resumed` in place of any replay from the command line.
    pub fn start(&self, library: &Rc<Library>, resumed: Option<Replay>) -> Result<Playthrough> {
        let cart = self.first_cart(library)?;
        cart.warnings.iter().for_each(|warning| report::notice(warning));
        let is_resumed = resumed.is_some();
        let script = resumed.or_else(|| self.script.clone());
        let mut start = script.as_ref().and_then(|script| script.start.clone()).unwrap_or_else(|| self.fresh_start());
        start.options.seed = self.seed.map_or(start.options.seed, |seed| seed.0);
        start.options.unthrottled |= self.options.unthrottled;

        let is_on_disk = !self.has_own_saves() && (self.is_live || self.data_dir.is_some());
        let saves = Saves::new(library.clone(), is_on_disk.then(|| self.data_folder())).noting(self.dropped.clone());
        let mut play = Playthrough::new(cart, start, Box::new(saves), script)?;
        if let Some(path) = self.state.as_ref().filter(|_| !is_resumed) {
            let state = files::read_at_most(path, LARGEST_STATE).map_err(cannot("read", path))?;
            play.restore(&state).map_err(cannot("load", path))?;
        }
        if let Some(path) = self.handed.as_ref().filter(|_| !is_resumed) {
            let bytes = files::read_at_most(path, LARGEST_DROP).map_err(cannot("read", path))?;
            play.drop_file(bytes).map_err(cannot("drop", path))?;
        }
        if let Some(path) = &self.record {
            play.record_on(Box::new(TapeFile::create(path)?));
        }
        Ok(play)
    }

    fn first_cart(&self, library: &Library) -> Result<Cart> {
        #[cfg(feature = "window")]
        if let Some(path) = &self.unsaved {
            library.note_as_read(path);
            let (work, mut cart) = (backups::read_unsaved(path).map_err(cannot("read", path))?, library.first()?);
            work.applied_to(&crate::cart::Art::of(&cart)).put_in(&mut cart);
            return Ok(cart);
        }
        Ok(library.first()?)
    }

    /// A full replay brings its own saves, and watching it must not change the person's.
    pub fn has_own_saves(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.start.is_some())
    }

    pub fn data_folder(&self) -> DataFolder {
        DataFolder::new(self.data_dir.as_deref())
    }

    fn fresh_start(&self) -> Start {
        let mut options = self.options.clone();
        if self.is_live {
            let now = jiff::Zoned::now();
            options.date = now.timestamp().as_second();
            options.utc_offset = now.offset().seconds();
            options.repeats_seed = self.seed.is_some();
            options.seed = now.subsec_nanosecond() ^ options.date as i32;
        }
        Start { options, ..Start::default() }
    }
}
