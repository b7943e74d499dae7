//! The player as a front end drives it.

#[cfg(feature = "cli")]
mod debugger;
mod saves;
mod states;

use std::rc::Rc;
use std::sync::Arc;

use super::*;
use crate::console::{Diagnostic, Options};
use crate::library::{GameCarts, MemoryTree};
use crate::saves::MemoryStore;
use crate::session::Replay;

pub fn no_saves() -> Saves {
    Saves::new(Arc::<MemoryStore>::default())
}

pub fn game_of(code: &str, saves: &Saves) -> Box<FixedGame> {
    let carts = GameCarts::new(Box::new(MemoryTree::from_iter([("game.lua".into(), code.into())])), "game.lua");
    Box::new(FixedGame::new(Ok(Arc::new(carts)), saves.clone(), Box::new(Options::default)))
}

/// Taps each in turn, and gives the requests that follow.
pub fn tap(player: &mut Player, signals: impl IntoIterator<Item = [Signal; 2]>) -> Vec<String> {
    let mut requests = Vec::new();
    for tap in signals {
        tap.into_iter().for_each(|signal| player.send(signal));
        (0..4).for_each(|_| requests.extend(player.tick().requests.iter().map(|request| format!("{request:?}"))));
    }
    requests
}

pub fn key(key: Key) -> [Signal; 2] {
    [true, false].map(|is_down| Signal::key(key, is_down))
}

pub fn pad(button: PadButton) -> [Signal; 2] {
    [true, false].map(|is_down| Signal::Pad(0, PadChange::Button(button, is_down)))
}

fn playing(code: &str) -> Player {
    playing_with(Setup { has_options: true, has_states: true, has_prompt: true, ..Setup::default() }, code, &no_saves())
}

fn playing_with(setup: Setup, code: &str, saves: &Saves) -> Player {
    let mut player = Player::new(setup, <_>::default(), saves.clone());
    player.play(game_of(code, saves));
    player
}

#[test]
fn a_pad_alone_plays_pauses_and_quits() {
    use PadButton::*;
    let mut player = playing("function _update60() if (btn(4)) printh'o'\nend");
    assert_eq!(tap(&mut player, [South, Start].map(pad)), [r#"Print("o")"#]);
    assert!(player.tick().samples.is_empty());
    assert_eq!(tap(&mut player, [Up, South].map(pad)), ["Quit"]);
}

#[test]
fn a_pads_button_is_given_another_job_in_the_menu() {
    use PadButton::*;
    let mut player = playing("function _update60() if (btnp(5)) printh'x'\nend");
    let to_the_x_button = [Start, Up, Up, Up, South, South, Down, Down, Down, Down, Down, Down, South];
    tap(&mut player, to_the_x_button.into_iter().chain([Select]).map(pad));
    tap(&mut player, [Key::Escape; 3].map(key));
    assert_eq!(tap(&mut player, [East, Select].map(pad)), [r#"Print("x")"#]);
    assert!(player.settings().to_text().ends_with("[pad]\nx = [\"Select\"]\n"));
}

/// A game that its author saves again, once told to.
struct Edited(Rc<std::cell::Cell<Option<i32>>>);

impl Source for Edited {
    fn name(&self) -> String {
        "game".to_owned()
    }

    fn has_settled_anew(&mut self) -> bool {
        self.0.get().is_some()
    }

    fn start(&mut self, history: Option<Replay>) -> Result<Started, Box<Diagnostic>> {
        let right = self.0.take().unwrap_or(7);
        let code = format!("function _update60() hbmap({{x=10,y=10,hb={{0,0,{right},7}}}},1) end");
        game_of(&code, &no_saves()).start(history)
    }
}

#[test]
fn hitboxes_are_thin_and_stay_on_through_a_frozen_reload() {
    let setup =
        Setup { shows_hitboxes: true, enlarges_hitboxes: true, reloading: Reloading::Resume, ..Setup::default() };
    let (mut player, edit) = (Player::new(setup, <_>::default(), no_saves()), Rc::default());
    player.play(Box::new(Edited(Rc::clone(&edit))));
    let edges = |player: &Player| {
        let picture = player.with_hitboxes(4).unwrap();
        (0..100).filter(|x| picture[56 * 512 + x] != 0).collect::<Vec<_>>()
    };
    tap(&mut player, [Key::Z, Key::F3].map(key));
    assert_eq!(edges(&player), [40, 71]);
    edit.set(Some(9));
    tap(&mut player, [Key::Z].map(key));
    assert_eq!(edges(&player), [40, 79]);
}
