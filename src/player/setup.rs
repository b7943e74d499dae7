//! What a front end tells the player at the start, and what it gets back from each tick.

use super::camera::{AskedScales, Capture};
use crate::console::Diagnostic;

/// How a player starts out, and what its front end can do.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub shows_hitboxes: bool,
    /// Whether the hitboxes are left out of each frame, for a front end that shows [`super::Player::with_hitboxes`].
    pub enlarges_hitboxes: bool,
    pub reloading: Reloading,
    /// Whether the menu offers [`Request::Quit`].
    pub can_quit: bool,
    /// Whether the menu has the page that changes the [`super::Settings`].
    pub has_options: bool,
    /// Whether there are save states and rewinding.
    pub has_states: bool,
    /// Whether Ctrl+E opens the prompt, at which any value of the game can be seen and changed.
    pub has_prompt: bool,
    /// Whether the help lists the keys that are for making a game.
    pub lists_tools: bool,
    /// Whether the help leaves out the keys that a browser keeps for itself.
    pub is_in_browser: bool,
    /// Whether menus, errors, the help and messages are left out of the picture, for a front end that shows
    /// [`super::Player::menu`] and [`super::Player::message`].
    pub has_own_menus: bool,
    /// Whether the menu has a way out of the game, to a shelf of the front end's. Each game then keeps its place.
    pub has_own_shelf: bool,
    pub scales: AskedScales,
    /// No key is a shortcut, and no captures are made, for a front end that has its own.
    pub is_bare: bool,
}

impl Setup {
    /// Whether the prompt takes questions, and a frozen game has its timeline. Both need the run's checkpoints.
    #[cfg(feature = "cli")]
    pub(crate) fn has_debugger(&self) -> bool {
        self.has_prompt && self.has_states
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            shows_hitboxes: false,
            enlarges_hitboxes: false,
            reloading: Reloading::Never,
            can_quit: true,
            has_options: false,
            has_states: false,
            has_prompt: false,
            lists_tools: true,
            is_in_browser: false,
            has_own_menus: false,
            has_own_shelf: false,
            is_bare: false,
            scales: AskedScales::default(),
        }
    }
}

/// What to do when a game's [`super::Source`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reloading {
    Never,
    Restart,
    /// Restart, and replay the input so far.
    Resume,
}

/// What one tick made.
#[non_exhaustive]
pub struct Frame<'a> {
    /// Rows of indices into the palette.
    pub picture: &'a [u8],
    /// The width and the height, which are 128 for all but the shelf.
    pub size: (usize, usize),
    /// Mono, at 22050 Hz. There are none while the game is paused or not at its own speed.
    pub samples: &'a [i16],
    /// What to multiply the samples by, from 0 to 1.
    pub gain: f32,
    pub requests: Vec<Request>,
    /// The player has work to get through, and would like its next tick at once.
    pub is_hurried: bool,
}

/// Something for the front end to do, if it can. Text may be a cart's, control characters included.
#[derive(Debug)]
#[non_exhaustive]
pub enum Request {
    /// A line from `printh`.
    Print(String),
    /// A line from `printh` for a file, whose name is the cart's choice.
    Log {
        file: String,
        line: String,
        overwrites: bool,
    },
    /// A line for the terminal or the front end's log.
    Notice(String),
    /// A notice that something could not be saved so far.
    Loss(String),
    /// An error that is on the screen too.
    Report(Box<Diagnostic>),
    Keep(Capture),
    /// A cart's text for the clipboard. Take it only while the game has the focus, and say so.
    Copy(String),
    /// The person wants to paste: send [`super::Signal::Paste`].
    Paste,
    ToggleFullscreen,
    Quit,
}
