//! The built-in games, played through. Each `.hashes` file is what official PICO-8 0.2.7 showed for the exported
//! game: all of it, or for the shooter its first 1,655 frames.

mod common;

use std::fs;

use common::{Folder, project};

fn read(path: &str) -> String {
    fs::read_to_string(project(path)).unwrap()
}

fn folder_for(game: &str) -> Folder {
    Folder::with(&[
        ("game.p8", &read(&format!("carts/{game}.p8"))),
        ("play.txt", &read(&format!("tests/games/{game}.txt"))),
    ])
}

/// Plays a game's recording, and gives the value of a Lua expression on the last frame.
fn ending(game: &str, frames: usize, expression: &str) -> String {
    let folder = folder_for(game);
    let report = format!("local draw=_draw function _draw() draw() printh({expression}) end\n__gfx__");
    folder.write("game.p8", &folder.read("game.p8").replace("__gfx__", &report));
    let ran = folder.bonk8(&format!("run game.p8 --headless --input play.txt --frames {frames}"));
    assert_eq!(ran.err, "");
    ran.out.lines().last().unwrap().to_owned()
}

#[test]
fn each_game_and_its_export_show_what_pico8_showed() {
    for game in ["collide", "platformer", "crown", "shooter"] {
        let (folder, wanted) = (folder_for(game), read(&format!("tests/games/{game}.hashes")));
        assert_eq!(folder.bonk8("export game.p8 stock.p8.png --no-check").status, Some(0));
        for command in [&format!("demos {game}"), "run stock.p8.png"] {
            let frames = wanted.lines().count();
            let ran = folder.bonk8(&format!("{command} --headless --input play.txt --frames {frames} --hashes hashes"));
            assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""), "{command}");
            let shown = folder.read("hashes");
            fs::remove_file(folder.path("hashes")).unwrap();
            let first_wrong = wanted.lines().zip(shown.lines()).position(|(wanted, shown)| wanted != shown);
            assert_eq!((first_wrong, shown.lines().count()), (None, frames), "{command}");
        }
    }
}

#[test]
fn the_exported_shooter_stays_within_budget_to_its_end() {
    let folder = folder_for("shooter");
    let ran = folder.bonk8("export game.p8 stock.p8 --input play.txt");
    let peak: u32 = ran.out.split("% of the CPU").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(ran.status == Some(0) && peak <= 100, "{}{}", ran.out, ran.err);
}

#[test]
fn the_demo_counts_each_frame_of_a_collision() {
    // Two boxes 8 pixels high share a row for 15 steps of one pixel.
    assert_eq!(ending("collide", 44, "collisions..' '..player.y"), "15 65");
}

#[test]
fn the_platformer_can_be_won_with_every_gem() {
    assert_eq!(ending("platformer", 1160, "state..' '..#gems..' '..falls"), "won 0 0");
}

#[test]
fn the_crown_can_be_won_by_way_of_the_key() {
    assert_eq!(ending("crown", 1120, "state..' '..#things..' '..hero.life"), "won 0 3");
}

#[test]
fn the_shooter_can_be_won_without_a_scratch() {
    assert_eq!(ending("shooter", 2768, "state..' '..lives"), "won 3");
}

#[test]
fn demos_are_listed_and_copied_but_never_over_a_file() {
    let folder = Folder::with(&[("shooter.p8", "mine")]);
    assert!(folder.bonk8("demos").out.contains("\nplatformer "));
    assert_eq!(folder.bonk8("demos platformer --copy").status, Some(0));
    assert_eq!(folder.read("platformer.p8"), read("carts/platformer.p8"));
    assert_eq!((folder.bonk8("demos shooter --copy").status, folder.read("shooter.p8")), (Some(1), "mine".to_owned()));
    assert!(folder.bonk8("demos pong").err.contains("there are collide, platformer, crown, shooter"));
}
