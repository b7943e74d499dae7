//! The player as a front end drives it.

mod states;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::input::{Key, PadButton, PadChange, Signal};
use super::playthrough::Playthrough;
use super::replay::{Replay, Start};
use super::*;
use crate::cart::Cart;
use crate::console::{Diagnostic, MemoryStorage};

#[derive(Clone, Default)]
pub struct Code {
    code: String,
    /// Shared with its clones.
    slots: Rc<RefCell<HashMap<String, Vec<u8>>>>,
}

impl Code {
    pub fn new(code: &str) -> Self {
        Self { code: code.to_owned(), ..Self::default() }
    }
}

impl Source for Code {
    fn name(&self) -> String {
        "game".to_owned()
    }

    fn start(&mut self, _: Option<Replay>) -> Result<Playthrough, Box<Diagnostic>> {
        let cart = Cart::read_alone("game.lua", self.code.as_bytes()).unwrap();
        Playthrough::new(cart, Start::default(), Box::<MemoryStorage>::default(), None)
    }

    fn read_slot(&mut self, name: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(self.slots.borrow().get(name).cloned())
    }

    fn write_slot(&mut self, name: &str, state: &[u8]) -> Result<(), String> {
        self.slots.borrow_mut().insert(name.to_owned(), state.to_vec());
        Ok(())
    }
}

/// Taps each in turn, and gives the errands that follow.
pub fn tap(player: &mut Player, signals: impl IntoIterator<Item = [Signal; 2]>) -> Vec<String> {
    let mut errands = Vec::new();
    for tap in signals {
        tap.into_iter().for_each(|signal| player.send(signal));
        (0..4).for_each(|_| errands.extend(player.tick().errands.iter().map(|errand| format!("{errand:?}"))));
    }
    errands
}

pub fn key(key: Key) -> [Signal; 2] {
    [true, false].map(|is_down| Signal::key(key, is_down))
}

pub fn pad(button: PadButton) -> [Signal; 2] {
    [true, false].map(|is_down| Signal::Pad(0, PadChange::Button(button, is_down)))
}

fn playing(code: &str) -> Player {
    let mut player = Player::new(Setup { has_options: true, has_states: true, ..Setup::default() }, <_>::default());
    player.play(Box::new(Code::new(code)));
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

    fn start(&mut self, history: Option<Replay>) -> Result<Playthrough, Box<Diagnostic>> {
        let right = self.0.take().unwrap_or(7);
        let code = format!("function _update60() hbmap({{x=10,y=10,hb={{0,0,{right},7}}}},1) end");
        let (cart, storage) = (Cart::read_alone("game.lua", code.as_bytes()).unwrap(), Box::<MemoryStorage>::default());
        Playthrough::new(cart, Start::default(), storage, history)
    }
}

#[test]
fn hitboxes_are_thin_and_stay_on_through_a_frozen_reload() {
    let setup =
        Setup { shows_hitboxes: true, enlarges_hitboxes: true, reloading: Reloading::Resume, ..Setup::default() };
    let (mut player, edit) = (Player::new(setup, <_>::default()), Rc::default());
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
