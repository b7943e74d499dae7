//! Where the player gets a game from.

use std::io;
use std::sync::Arc;

use crate::cart::{CartError, Label};
use crate::console::{Diagnostic, Environment, Options};
use crate::library::GameCarts;
use crate::saves::{GameSaves, Place, Saves};
use crate::session::{Replay, Session};

/// A game that can be started, and started again.
pub trait Source {
    /// For the names of captures.
    fn name(&self) -> String;

    /// Reads the game anew and starts it. If there is a replay to resume, that has the controls.
    fn start(&mut self, resumed: Option<Replay>) -> Result<Started, Box<Diagnostic>>;

    /// What an exported game's window is called, in place of its name and ours.
    fn own_title(&self) -> Option<String> {
        None
    }

    /// Shows the person where saves and captures go.
    fn show_folder(&mut self) -> io::Result<()> {
        Err(io::Error::other("there is none here"))
    }

    /// Writes a label into the game's first cart.
    fn set_label(&mut self, _label: &Label) -> Result<(), Box<Diagnostic>> {
        Err(Box::new(Diagnostic::new("it is not a file")))
    }

    /// Whether what was read has been changed since.
    fn has_changed(&mut self) -> bool {
        false
    }

    /// Asked on each frame under [`super::Reloading`]: whether there is a change, and it seems to be complete.
    fn has_settled_anew(&mut self) -> bool {
        false
    }

    /// Asked after such a change: brings the running game up to date without a restart, and tells whether it could.
    fn update(&mut self, _running: &mut Session) -> bool {
        false
    }
}

pub struct Started {
    pub session: Session,
    /// The game's slots and saves. The session's changes go to them only if its environment reads from them.
    pub saves: Option<Arc<GameSaves>>,
}

/// A game whose files do not change while it plays.
#[non_exhaustive]
pub struct FixedGame {
    carts: Result<Arc<GameCarts>, Box<Diagnostic>>,
    saves: Saves,
    /// Asked at each start, for a new date and seed.
    options: Box<dyn Fn() -> Options>,
    pub place: Option<Place>,
    /// See [`Saves::open_private`].
    pub is_private: bool,
    /// What its first start plays.
    pub replay: Option<Replay>,
}

impl FixedGame {
    /// A game that could not be opened shows why.
    pub fn new(carts: Result<Arc<GameCarts>, CartError>, saves: Saves, options: Box<dyn Fn() -> Options>) -> Self {
        Self { carts: carts.map_err(Into::into), saves, options, place: None, is_private: false, replay: None }
    }
}

impl Source for FixedGame {
    fn name(&self) -> String {
        self.carts.as_ref().map_or("bonk8".to_owned(), |carts| carts.name())
    }

    fn start(&mut self, resumed: Option<Replay>) -> Result<Started, Box<Diagnostic>> {
        let (carts, replay) = (self.carts.clone()?, resumed.or(self.replay.take()));
        let (cart, open) = (carts.first()?, if self.is_private { Saves::open_private } else { Saves::open });
        let saves = open(&self.saves, carts.clone(), &cart, self.place.clone());
        // A recording brings its own saves, and watching it must not change the person's.
        let is_recording = replay.as_ref().is_some_and(|replay| replay.start.is_some());
        let environment = Environment::new(carts, (!is_recording).then(|| saves.clone() as _));
        let session = match replay {
            Some(replay) => Session::replaying(cart, environment, (self.options)(), replay)?,
            None => Session::new(cart, environment, (self.options)())?,
        };
        Ok(Started { session, saves: Some(saves) })
    }
}
