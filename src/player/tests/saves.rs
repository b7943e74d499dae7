//! A game's saves as a person meets them.

use super::states::{chord, wait};
use super::*;
use crate::player::input::Key::*;

/// Z raises the saved level, and X prints it.
const LEVELS: &str = "-- levels\ncartdata'g'\n\
    function _update60() if (btnp(4)) dset(0,dget(0)+1)\nif (btnp(5)) printh(dget(0))\nend";

fn open(code: &str, saves: &Saves) -> Player {
    let mut player = playing_with(Setup { has_states: true, ..Setup::default() }, code, saves);
    wait(&mut player, 4);
    player
}

fn press(player: &mut Player, keys: &[Key]) -> Vec<String> {
    tap(player, keys.iter().copied().map(key))
}

fn level(player: &mut Player) -> String {
    let printed = press(player, &[X]);
    printed.iter().find_map(|line| line.strip_prefix("Print(\"")?.strip_suffix("\")")).unwrap().to_owned()
}

#[test]
fn undoing_a_load_undoes_what_it_wrote() {
    let saves = no_saves();
    let mut player = open(LEVELS, &saves);
    press(&mut player, &[Z]);
    chord(&mut player, LeftCtrl, S);
    press(&mut player, &[Z; 4]);
    chord(&mut player, LeftCtrl, L);
    press(&mut player, &[Z]);
    assert_eq!(level(&mut open(LEVELS, &saves)), "2");
    chord(&mut player, LeftCtrl, U);
    assert_eq!([level(&mut player), level(&mut open(LEVELS, &saves))], ["5", "5"]);
}

#[test]
fn a_save_over_a_slot_is_undone() {
    let mut player = open(LEVELS, &no_saves());
    for letter in [S, S, U, L] {
        press(&mut player, &[Z]);
        chord(&mut player, LeftCtrl, letter);
    }
    assert_eq!(level(&mut player), "1");
}

#[test]
fn the_menu_restores_the_progress_that_a_load_saved_over_and_deletes_a_copy() {
    let saves = no_saves();
    let mut player = open(LEVELS, &saves);
    chord(&mut player, LeftCtrl, S);
    press(&mut player, &[Z; 9]);
    chord(&mut player, LeftCtrl, L);
    press(&mut player, &[Z]);
    // Past the slots and the undo to the page, past the save to its copy, and to "restore".
    press(&mut player, &[Escape, Down, Down, Down, Down, Z, Down, Down, Z, Down, Z]);
    assert_eq!([level(&mut player), level(&mut open(LEVELS, &saves))], ["9", "9"]);
    let copies = || saves.store().list("kept/cdata/g.p8d.txt/").len();
    assert_eq!(copies(), 2);
    press(&mut player, &[Escape, Down, Down, Down, Z, Down, Down, Z, Up, Z]);
    assert_eq!(copies(), 1);
}

#[test]
fn a_slot_of_an_earlier_version_opens_with_that_version_and_can_be_left_again() {
    let (saves, newer) = (no_saves(), LEVELS.replace("printh(", "printh('new '.."));
    let mut player = open(LEVELS, &saves);
    press(&mut player, &[Z]);
    chord(&mut player, LeftCtrl, S);
    let mut player = open(&newer, &saves);
    chord(&mut player, LeftCtrl, L);
    assert_eq!(level(&mut player), "1");
    chord(&mut player, LeftCtrl, U);
    assert_eq!(level(&mut player), "new 1");
}

#[test]
fn the_shelfs_first_choice_never_undoes_a_newer_save() {
    let saves = no_saves();
    let from_shelf = || {
        let (mut player, shared) =
            (Player::new(Setup { has_states: true, ..<_>::default() }, <_>::default(), saves.clone()), saves.clone());
        let source_of = Box::new(move |_| game_of(LEVELS, &shared) as Box<dyn Source>);
        player.shelve(Box::new(BuiltInGames::new(vec![("game.lua".into(), LEVELS.into())], source_of))).unwrap();
        press(&mut player, &[Enter]);
        player
    };
    let mut player = from_shelf();
    press(&mut player, &[Z]);
    player.close();
    press(&mut open(LEVELS, &saves), &[Z; 5]);

    let mut player = from_shelf();
    press(&mut player, &[Z, Z]);
    assert_eq!([level(&mut player), level(&mut open(LEVELS, &saves))], ["7", "7"]);
    let mut player = from_shelf();
    press(&mut player, &[Down, Z]);
    assert_eq!(level(&mut player), "1");
}

#[test]
fn the_page_of_saves_works_for_a_front_end_that_runs_ahead() {
    let (saves, setup) = (no_saves(), Setup { is_bare: true, ..Setup::default() });
    press(&mut open(LEVELS, &saves), &[Z]);
    let mut player = playing_with(setup, LEVELS, &saves);
    // To the page, to the save, and to "delete".
    for buttons in [0, 64, 8, 16, 8, 16, 8, 16].into_iter().flat_map(|buttons| [buttons, buttons, 0, 0]) {
        player.send(Signal::Buttons([buttons, 0, 0, 0, 0, 0, 0, 0]));
        player.tick();
        let state = player.save_state().unwrap();
        player.tick();
        player.load_state(&state).unwrap();
    }
    assert_eq!(level(&mut open(LEVELS, &saves)), "0");
    assert_eq!(saves.store().list("kept/cdata/g.p8d.txt/").len(), 1);
}
