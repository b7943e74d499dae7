//! A game stays itself, and two games are never taken for one.

use std::fs;
use std::sync::Arc;

use bonk8::disk::{DataFolder, Library, Origin};
use bonk8::saves::{GameSaves, Reason, Saves};

use crate::common::{Folder, project};

/// Counts its runs in the cart's own data, and prints the count and the byte after it.
const COUNT: &str = "poke(0,@0+1) cstore(0,0,1) printh(@0 ..' '..@1)";

fn cart(title: &str, pixels: &str) -> String {
    format!("pico-8 cartridge\nversion 43\n__lua__\n-- {title}\n{COUNT}\n__gfx__\n{pixels}\n")
}

/// A game of a real size, which stops once it has counted.
fn large(demo: &str) -> String {
    let text = fs::read_to_string(project(&format!("carts/{demo}.p8"))).unwrap();
    text.replacen("\n__gfx__", "\npoke(0x42ff,@0x42ff+1) cstore(0x42ff,0x42ff,1) printh(@0x42ff) stop()\n__gfx__", 1)
}

fn play(folder: &Folder, game: &str) -> String {
    let ran = crate::common::bonk8_in(folder.0.path(), &["-x", game, "-home", "data"]);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.out.trim().to_owned()
}

fn rename(folder: &Folder, from: &str, to: &str) {
    fs::create_dir_all(folder.path(to).parent().unwrap()).unwrap();
    fs::rename(folder.path(from), folder.path(to)).unwrap();
}

pub fn saves_of(folder: &Folder, game: &str) -> Arc<GameSaves> {
    let library = Library::new(Origin::File(folder.path(game)));
    let saves = Saves::new(Arc::new(DataFolder::at(folder.path("data"))));
    saves.open(library.carts().unwrap().clone(), &library.first().unwrap(), library.place())
}

#[test]
fn stored_data_outlives_a_pixel_a_new_name_a_move_and_a_browsers_copy() {
    let folder = Folder::with(&[("a/game.p8", &cart("hop", "0010")), ("a/stays.txt", "")]);
    assert_eq!(play(&folder, "a/game.p8"), "1 1");
    folder.write("a/game.p8", &cart("hop", "0020"));
    assert_eq!(play(&folder, "a/game.p8"), "2 2");
    rename(&folder, "a/game.p8", "a/hop.p8");
    assert_eq!(play(&folder, "a/hop.p8"), "3 2");
    rename(&folder, "a/hop.p8", "b/hop.p8");
    assert_eq!(play(&folder, "b/hop.p8"), "4 2");
    folder.write("b/hop (1).p8", &cart("hop v1.1", "0030"));
    assert_eq!(play(&folder, "b/hop (1).p8"), "5 3");
}

#[test]
fn the_author_wins_a_byte_that_both_have_changed_and_the_games_is_kept() {
    let folder = Folder::with(&[("game.p8", &cart("hop", "00"))]);
    assert_eq!([play(&folder, "game.p8"), play(&folder, "game.p8")], ["1 0", "2 0"]);
    folder.write("game.p8", &cart("hop", "70"));
    assert_eq!(play(&folder, "game.p8"), "8 0");
    let reasons: Vec<_> = saves_of(&folder, "game.p8").items().iter().map(|item| item.reason).collect();
    assert_eq!(reasons, [None, Some(Reason::NewVersion)]);
}

#[test]
fn two_games_of_one_name_keep_apart_even_in_one_place() {
    let folder = Folder::with(&[("a/game.p8", &large("crown")), ("b/game.p8", &large("shooter"))]);
    assert_eq!(["a", "b", "a", "a"].map(|at| play(&folder, &format!("{at}/game.p8"))), ["1", "1", "2", "3"]);
    folder.write("a/game.p8", &large("platformer"));
    assert_eq!(play(&folder, "a/game.p8"), "1");
    folder.write("a/game.p8", &large("crown"));
    assert_eq!(play(&folder, "a/game.p8"), "4");
}

#[test]
fn a_game_that_is_changed_moved_and_renamed_at_once_is_still_known() {
    let folder = Folder::with(&[("a/game.p8", &large("crown"))]);
    play(&folder, "a/game.p8");
    fs::remove_dir_all(folder.path("a")).unwrap();
    folder.write("b/final.p8", &large("crown").replace("function _init", "x=1 function _init"));
    assert_eq!(play(&folder, "b/final.p8"), "2");
}

#[test]
fn a_changed_copy_beside_its_original_is_asked_about_until_the_player_answers() {
    let changed = |code: &str| large("crown").replace("function _init", &format!("{code} function _init"));
    let folder = Folder::with(&[("a/game.p8", &large("crown")), ("b/game.p8", &changed("x=1"))]);
    assert_eq!(["a", "a", "b"].map(|at| play(&folder, &format!("{at}/game.p8"))), ["1", "2", "1"]);
    let saves = saves_of(&folder, "b/game.p8");
    assert!(saves.question().is_some_and(|title| title.contains("crown")));
    saves.answer(true);
    assert_eq!(saves.items().iter().filter(|item| item.reason == Some(Reason::Replaced)).count(), 1);
    assert_eq!(saves_of(&folder, "b/game.p8").question(), None);
    assert_eq!(["b", "a"].map(|at| play(&folder, &format!("{at}/game.p8"))), ["3", "3"]);

    folder.write("c/game.p8", &changed("x=2"));
    saves_of(&folder, "c/game.p8").answer(false);
    assert_eq!((saves_of(&folder, "c/game.p8").question(), &*play(&folder, "c/game.p8")), (None, "1"));
}

#[test]
fn later_progress_is_kept_each_time_that_a_loaded_game_saves_over_it() {
    let code = "cartdata'g' for i=1,9 do dset(0,i) poke(0,i) cstore(0,0,1) flip() flip() flip() end";
    let folder = Folder::with(&[("g.lua", code)]);
    let run = |flags: &str| folder.bonk8(&format!("g.lua --headless --data-dir data {flags}"));
    let levels = || {
        let level = |key: &str| match folder.read(&format!("data/{key}")).split_once("__gfx__\n") {
            Some((_, pixels)) => pixels[..1].to_owned(),
            None => folder.read(&format!("data/{key}"))[3..4].to_owned(),
        };
        saves_of(&folder, "g.lua").items().iter().map(|item| level(&item.key)).collect::<String>()
    };
    run("--frames 1 --save-state s");
    run("--frames 25");
    run("--frames 2 --state s");
    assert_eq!(levels(), "99");
    assert!(run("--frames 7 --state s").err.contains("the pause menu"));
    assert_eq!(levels(), "3939");
    run("--frames 3 --state s");
    assert_eq!(levels(), "239239");
}

#[test]
fn a_damaged_save_is_reported_and_kept() {
    let folder = Folder::with(&[("g.lua", "printh(cartdata'g') dset(0,1)"), ("data/cdata/g.p8d.txt", "00ff")]);
    let ran = folder.bonk8("-x g.lua -home data");
    assert!(ran.out == "false\n" && ran.err.contains("it has 4 hex digits"), "{}", ran.err);
    let copy = saves_of(&folder, "g.lua").items().pop().unwrap();
    assert_eq!((copy.reason, &*folder.read(&format!("data/{}", copy.key))), (Some(Reason::Damaged), "00ff"));
    assert_eq!(play(&folder, "g.lua"), "true");
}

#[test]
fn a_log_stays_in_its_folder() {
    let folder = Folder::with(&[("g.lua", "f='../../run.sh' printh('lost',f) printh('one',f,true) printh('two',f)")]);
    play(&folder, "g.lua");
    assert_eq!(folder.read("data/logs/%2e.%2f..%2frun.sh.p8l"), "one\ntwo\n");
}
