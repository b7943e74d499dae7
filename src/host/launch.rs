//! Starts a game from what the command line said, with or without a window.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cart::Cart;
use crate::console::{LARGEST_DROP, LARGEST_STATE, Options};
use crate::host::report::{self, Result, cannot};
use crate::host::saving::Saving;
use crate::host::storage::data_folder::DataFolder;
use crate::host::storage::files;
use crate::host::storage::library::Library;
use crate::host::storage::replay_file::ReplayFile;
#[cfg(feature = "window")]
use crate::host::trial_file;
use crate::player::Started;
use crate::player::camera::AskedScales;
use crate::saves::Saves;
use crate::session::{Action, Replay, Session, Start};
use crate::spec::fix::Fix;
use crate::studio::export::Target;

#[derive(Default)]
pub struct Launch {
    pub options: Options,
    pub target: Target,
    /// Comes before any other seed.
    pub seed: Option<Fix>,
    pub script: Option<Replay>,
    pub is_headless: bool,
    pub shows_hitboxes: bool,
    pub scales: AskedScales,
    /// Whether the player goes without slots and rewinding, as an exported game does unless its author asked.
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window has them"))]
    pub hides_states: bool,
    /// Whether the player goes without the prompt, as an exported game does unless its author asked.
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window has one"))]
    pub hides_prompt: bool,
    /// An exported game's.
    #[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window has one"))]
    pub title: Option<String>,
    pub data_dir: Option<PathBuf>,
    pub record: Option<PathBuf>,
    /// The file of a state to start from, and of one to write at the end.
    pub state: Option<PathBuf>,
    pub save_state: Option<PathBuf>,
    /// The file in which an editor has put its orders, and its changes to the first cart.
    #[cfg(feature = "window")]
    pub trial: Option<PathBuf>,
    /// A file that the cart finds as if it had been dropped on the window.
    pub handed: Option<PathBuf>,
    pub opened: Opened,
}

/// What all the games of one launch share.
#[derive(Default)]
pub struct Opened {
    data_folder: OnceCell<Arc<DataFolder>>,
    saving: OnceCell<Saving>,
    /// The file of the latest recording.
    recording: Cell<Option<PathBuf>>,
    /// The editor's, as they were last read.
    #[cfg(feature = "window")]
    orders: std::cell::RefCell<trial_file::Orders>,
}

impl Launch {
    /// Starts the library's first cart, and replays `resumed` in place of any replay from the command line.
    pub fn start(&self, library: &Library, resumed: Option<Replay>) -> Result<Started> {
        let cart = self.first_cart(library)?;
        for warning in &cart.warnings {
            report::notice(warning);
        }
        let is_resumed = resumed.is_some();
        let script = resumed.or_else(|| self.script.clone());
        let mut start = script.as_ref().and_then(|script| script.start.clone()).unwrap_or_else(|| self.fresh_start());
        start.options.seed = self.seed.map_or(start.options.seed, |seed| seed.0);
        start.options.unthrottled |= self.options.unthrottled;

        let (carts, game) = (library.carts()?.clone(), self.target.compile(cart)?);
        let keeps_saves = !self.has_own_saves() && (self.is_live() || self.data_dir.is_some());
        // A window has its slots even while it shows a replay.
        let saves =
            (keeps_saves || !self.is_headless).then(|| self.saves().open(carts.clone(), &game.cart, library.place()));
        let environment = self.target.environment(carts, saves.clone().filter(|_| keeps_saves).map(|saves| saves as _));
        let mut session = Session::start(game, environment, start, script)?;
        if let Some(path) = self.state.as_ref().filter(|_| !is_resumed) {
            let state = files::read_at_most(path, LARGEST_STATE).map_err(cannot("read", path))?;
            session.begin_at(&state).map_err(cannot("load", path))?;
        }
        if let Some(path) = self.handed.as_ref().filter(|_| !is_resumed) {
            let bytes = files::read_at_most(path, LARGEST_DROP).map_err(cannot("read", path))?;
            session.act(Action::Drop(bytes)).map_err(cannot("drop", path))?;
        }
        #[cfg(feature = "window")]
        if let Some(placement) = self.opened.orders.borrow().placement.as_ref().filter(|_| !is_resumed) {
            placement.apply(&mut session).map_err(|cause| report::failure(cause.to_string()))?;
        }
        if let Some(path) = &self.record {
            session.record(Box::new(ReplayFile::create(&self.recording_path(path, is_resumed))?));
        }
        Ok(Started { session, saves })
    }

    /// A game that is started again gets a file of its own, unless it is resumed, and so records all the same input.
    fn recording_path(&self, first: &Path, is_resumed: bool) -> PathBuf {
        let path = match self.opened.recording.take() {
            None => first.to_owned(),
            Some(latest) if is_resumed || !latest.is_file() => latest,
            Some(latest) => {
                let next = files::numbered(first);
                report::notice(&format!("{} stays, and the recording goes on in {}", latest.display(), next.display()));
                next
            }
        };
        self.opened.recording.set(Some(path.clone()));
        path
    }

    /// The first cart, with any unsaved work of the editor's.
    fn first_cart(&self, library: &Library) -> Result<Cart> {
        #[cfg(feature = "window")]
        if let Some(path) = &self.trial {
            let (orders, work) = trial_file::read(path).map_err(cannot("read", path))?;
            self.opened.orders.replace(orders);
            let mut cart = library.first()?;
            work.applied_to(&crate::cart::Art::of(&cart)).put_in(&mut cart);
            return Ok(cart);
        }
        Ok(library.first()?)
    }

    /// The first cart as the editor has it now, unless that wants the game started again.
    #[cfg(feature = "window")]
    pub fn edited_cart(&self, library: &Library) -> Option<Cart> {
        let orders = self.opened.orders.borrow().clone();
        self.trial
            .as_ref()
            .and_then(|_| self.first_cart(library).ok())
            .filter(|_| *self.opened.orders.borrow() == orders)
    }

    /// A full replay brings its own saves, and watching it must not change the person's.
    pub fn has_own_saves(&self) -> bool {
        self.script.as_ref().is_some_and(|script| script.start.is_some())
    }

    pub fn data_folder(&self) -> &Arc<DataFolder> {
        self.opened.data_folder.get_or_init(|| Arc::new(DataFolder::new(self.data_dir.as_deref())))
    }

    /// They are written until the launch is dropped.
    pub fn saves(&self) -> &Saves {
        &self.opened.saving.get_or_init(|| Saving::start(self.data_folder().clone(), !self.is_headless)).saves
    }

    /// Whether a person is playing, who gets the real date, a new seed and saves that last.
    fn is_live(&self) -> bool {
        !self.is_headless && self.script.is_none()
    }

    fn fresh_start(&self) -> Start {
        let mut options = self.options.clone();
        if self.is_live() {
            options = Options { repeats_seed: self.seed.is_some(), ..options.at_present() };
        }
        Start { options, ..Start::default() }
    }
}
