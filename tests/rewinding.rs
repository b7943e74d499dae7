//! States and rewinding as a person meets them. `cargo test -- --ignored` runs those that need a window.

mod common;
#[cfg(all(feature = "window", target_os = "linux"))]
mod desktop;

use common::Folder;

/// Prints a count that O raises, whenever X is pressed.
const COUNTER: &str = "n=0 printh'ready' function _update60() if (btnp(4)) n+=1\nif (btnp(5)) printh(n)\nend";

#[test]
fn a_recording_from_a_state_plays_back_with_it_or_alone() {
    let folder = Folder::with(&[("game.lua", COUNTER), ("keys.txt", "3 o\n5\n14 o\n16 x")]);
    folder.bonk8("game.lua --headless --input keys.txt --frames 10 --save-state s");
    assert_eq!(folder.bonk8("game.lua --headless --input keys.txt --frames 10 --state s --record run.txt").out, "2\n");
    assert_eq!(folder.bonk8("game.lua --headless --input run.txt --state s").out, "2\n");
    assert_eq!(folder.bonk8("game.lua --headless --input run.txt").out, "2\n");

    folder.write("cut.txt", "version 3\nstate 10000000f0\n");
    let ran = folder.bonk8("game.lua --headless --input cut.txt");
    assert!(ran.status == Some(1) && ran.err.contains("the state is damaged"), "{}", ran.err);
}

#[test]
fn an_exported_game_has_states_only_if_its_author_asks() {
    let folder = Folder::with(&[("game.lua", COUNTER)]);
    for (name, flag, has_states) in [("plain", "", false), ("kind", "--states", true)] {
        assert_eq!(folder.bonk8(&format!("export game.lua --bin {name} {flag}")).status, Some(0));
        let mut game = std::process::Command::new(folder.path(name));
        let ran = game.args(["--headless", "--frames", "2", "--save-state"]).arg(folder.path("s")).output().unwrap();
        assert_eq!((ran.status.success(), folder.path("s").exists()), (has_states, has_states));
    }
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
#[ignore = "needs Xvfb"]
fn a_slot_outlasts_the_window_and_a_rewound_recording_replays_what_was_kept() {
    use desktop::Desktop;
    let folder = Folder::with(&[("game.lua", COUNTER)]);
    let desktop = Desktop::open(&folder, "game.lua --scale 1 --save-state end.state");
    desktop.prints("ready");
    desktop.press("z z ctrl+s z x");
    desktop.prints("3");
    assert_eq!(desktop.quit(), Some(0));
    folder.write("x.txt", "1 x");
    assert_eq!(folder.bonk8("game.lua --headless --state end.state --input x.txt --frames 9").out, "3\n");

    let desktop = Desktop::open(&folder, "game.lua --scale 1 --record run.txt");
    desktop.prints("ready");
    desktop.press("z x");
    desktop.prints("1");
    desktop.xdotool("keydown BackSpace");
    desktop.until("a shorter recording", || (!folder.read("run.txt").contains(" o\n")).then_some(()));
    desktop.xdotool("keyup BackSpace");
    desktop.press("x ctrl+l x");
    desktop.prints("2");
    assert_eq!(desktop.quit(), Some(0));
    assert_eq!(folder.bonk8("game.lua --headless --input run.txt").out, "ready\n0\n2\n");
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
#[ignore = "needs Xvfb"]
fn the_recording_of_an_error_outlasts_a_restart() {
    let folder = Folder::with(&[("game.lua", &COUNTER.replace("printh(n)", "printh(n) assert(n!=2,'boom')"))]);
    let desktop = desktop::Desktop::open(&folder, "game.lua --scale 1 --record run.txt");
    desktop.prints("ready");
    desktop.press("z z x");
    desktop.until("the error", || desktop.err().contains("boom").then_some(()));
    desktop.press("ctrl+r");
    desktop.prints("ready");
    desktop.press("z x");
    desktop.prints("1");
    assert!(desktop.err().contains("run-2.txt"));
    assert_eq!(desktop.quit(), Some(0));
    assert!(folder.bonk8("game.lua --headless --input run.txt").err.contains("boom"));
    assert_eq!(folder.bonk8("game.lua --headless --input run-2.txt").out, "ready\n1\n");
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
#[ignore = "needs Xvfb"]
fn a_game_from_the_shelf_keeps_its_place_when_its_terminal_closes_and_through_a_new_name() {
    let folder = Folder::with(&[("carts/game.p8", COUNTER)]);
    let desktop = desktop::Desktop::open(&folder, "carts");
    desktop.press("Return");
    desktop.prints("ready");
    desktop.press("z z x");
    desktop.prints("2");
    desktop.signal("HUP");
    assert_eq!(desktop.status(), None);

    std::fs::remove_file(folder.path("carts/game.p8")).unwrap();
    folder.write("carts/other.p8", &format!(" {COUNTER}"));
    let desktop = desktop::Desktop::open(&folder, "carts");
    desktop.press("Return z x");
    desktop.prints("2");
}
