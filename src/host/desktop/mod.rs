//! The desktop's shell round the player: a window, a speaker, gamepads, a clock and files.

mod args;
mod config;
mod shell;
mod shelves;
mod source;
mod watch;
pub mod window_loop;

use std::rc::Rc;

pub use args::Args;
pub use config::SettingsFile;
use shelves::FolderShelf;
use source::CartSource;
pub use watch::Watch;

use crate::host::commands::demos;
use crate::host::commands::run::outputs::Output;
use crate::host::launch::Launch;
use crate::host::platform::window::WindowError;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::library::Origin;
use crate::player::{BuiltInGames, Player, Setup, Source};

impl From<WindowError> for report::Error {
    fn from(error: WindowError) -> Self {
        report::failure(error.to_string())
    }
}

/// Plays a cart, or shows a folder as a shelf, until the person quits or a game has flipped `frames` times.
pub fn play(origin: Origin, launch: Launch, args: &Args, frames: Option<u64>) -> Result {
    let (launch, settings) = (Rc::new(launch), SettingsFile::read()?);
    let setup = Setup {
        shows_hitboxes: launch.shows_hitboxes,
        enlarges_hitboxes: true,
        reloading: args.reloading(),
        scales: launch.scales,
        has_options: true,
        has_states: !launch.hides_states,
        has_prompt: !launch.hides_prompt,
        lists_tools: launch.title.is_none(),
        ..Setup::default()
    };
    let mut player = Player::new(setup, settings.kept.clone(), launch.saves().clone());
    let is_shelf = matches!(&origin, Origin::File(folder) if folder.is_dir());
    match &origin {
        Origin::File(folder) if is_shelf => {
            player.shelve(Box::new(FolderShelf::new(folder, launch.clone()))).map_err(cannot("open", folder))?;
        }
        // A replay or a state belongs to one game.
        Origin::Packed(carts)
            if launch.script.is_none()
                && launch.state.is_none()
                && launch.save_state.is_none()
                && launch.record.is_none()
                && demos::all().any(|it| it == *carts) =>
        {
            let launch = launch.clone();
            let source_of =
                move |cart| Box::new(CartSource::new(Origin::Packed(vec![cart]), launch.clone())) as Box<dyn Source>;
            let games = BuiltInGames::new(demos::all().flatten().collect(), Box::new(source_of));
            player.shelve(Box::new(games)).map_err(report::failure)?;
        }
        _ => {}
    }
    if !is_shelf {
        let is_lesson = matches!(&origin, Origin::Packed(carts) if *carts == demos::FIRST.packed());
        player.play(Box::new(CartSource::new(origin, launch.clone())));
        if is_lesson && launch.title.is_none() {
            player.point_to_shelf("press tab for 3 games to play");
        }
    }
    let state = Output::at(&launch.save_state)?;
    let mut outcome = shell::run(&mut player, settings, launch.data_folder(), args, frames);
    if let (Ok(()), Some(state), Some(console)) = (&outcome, state, player.console()) {
        outcome = state.finish(&console.save_state());
    }
    let has_failed = player.has_failed() && !is_shelf;
    // A window's writes are carried out on their own tick, so none is left over.
    player.close();
    outcome.and(if has_failed { Err(report::failure("stopped on the error above")) } else { Ok(()) })
}
