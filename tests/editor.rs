//! The editor in a real window. `cargo test -- --ignored` runs those that need one.
#![cfg(all(feature = "window", target_os = "linux"))]

mod common;
mod desktop;

use bonk8::PALETTE;
use common::Folder;
use desktop::Desktop;

/// Says what it finds of sprite 1 and of the map.
const GAME: &str = "pico-8 cartridge\r\n__lua__\r\nprinth(sget(8,0)..' '..mget(0,0)..' '..tostr(hbget(1)))\r\n\
                    function _draw() end\r\n__meta:notes__\r\nkeep  me";
/// In the window at scale 1: the view's top left pixel or tile, a swatch, and the status bar.
const CORNER: (u32, u32) = (24, 22);
const RED: (u32, u32) = (270, 54);
const STATUS: (u32, u32) = (0, 207);

fn click(desktop: &Desktop, (x, y): (u32, u32)) {
    desktop.xdotool(&format!("mousemove --window WINDOW {x} {y} sleep 0.2 mousedown 1 sleep 0.3 mouseup 1 sleep 0.2"));
}

/// By the end of its title, as a new window may get the id of the old one.
fn focus(desktop: &Desktop, title: &str) {
    let search = || Some(desktop.xdotool(&format!("search --onlyvisible --name {title}"))).filter(|id| !id.is_empty());
    desktop.xdotool(&format!("windowfocus --sync {}", desktop.until(title, search)));
}

fn draw_a_red_pixel(desktop: &Desktop) {
    click(desktop, RED);
    click(desktop, CORNER);
    desktop.sees("a red pixel", |screenshot| screenshot[CORNER].0 == PALETTE[8]);
}

fn outcome(folder: &Folder) -> String {
    folder.bonk8("run game.p8 --headless --frames 1").out
}

#[test]
#[ignore = "needs Xvfb"]
fn art_is_drawn_played_and_saved_around_code_that_changed_meanwhile() {
    let folder = Folder::with(&[("game.p8", GAME)]);
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    draw_a_red_pixel(&desktop);
    desktop.press("2 f shift+Right 3");
    click(&desktop, CORNER);

    desktop.press("ctrl+r");
    desktop.prints("8 1 1");
    assert_eq!(folder.read("game.p8"), GAME);
    focus(&desktop, "bonk8$");
    desktop.press("ctrl+q");
    focus(&desktop, "edit$");

    let newer = GAME.replace("_draw", "_update");
    folder.write("game.p8", &newer);
    desktop.press("ctrl+q s");
    assert_eq!(desktop.status(), Some(0));
    let saved = folder.read("game.p8");
    assert!(saved.starts_with(&newer) && saved.ends_with("__meta:hitbox__\r\n1 1 0 1 0\r\n"), "{saved}");
    assert_eq!(outcome(&folder), "8 1 1\n");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_png_sheet_is_saved_to_and_followed() {
    let game = GAME.replace("notes__\r\nkeep  me", "sheet__\r\nsheet.png");
    let folder = Folder::with(&[("game.p8", &game)]);
    let mut sheet = image::RgbImage::new(128, 128);
    sheet.save(folder.path("sheet.png")).unwrap();
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    draw_a_red_pixel(&desktop);

    sheet[(8, 0)].0 = PALETTE[11];
    sheet.save(folder.path("sheet.png")).unwrap();
    desktop.sees("theirs, and a warning", |all| all[CORNER].0 == PALETTE[11] && all[STATUS].0 == PALETTE[8]);
    desktop.press("ctrl+z ctrl+s");
    desktop.until("the save", || outcome(&folder).starts_with("8 ").then_some(()));
    assert_eq!(desktop.quit(), Some(0));
    assert_eq!(folder.read("game.p8"), game);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_save_that_fails_keeps_the_editor_open_and_the_file_as_it_is() {
    let folder = Folder::with(&[("game.p8", GAME)]);
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    draw_a_red_pixel(&desktop);
    let broken = format!("{GAME}\r\n__gfx__\r\n<<<<<<< HEAD");
    folder.write("game.p8", &broken);
    desktop.press("ctrl+q s");
    desktop.sees("a warning", |all| all[CORNER].0 == PALETTE[8] && all[STATUS].0 == PALETTE[8]);
    assert!(desktop.err().contains("game.p8:8"), "{}", desktop.err());
    desktop.press("ctrl+q d");
    assert_eq!(desktop.status(), Some(0));
    assert_eq!(folder.read("game.p8"), broken);
}

#[test]
fn what_cannot_be_saved_is_not_opened() {
    let folder = Folder::with(&[("game.lua", "x=1")]);
    for (name, cause) in [("game.lua", "`bonk8 export game.lua game.p8` makes one"), ("no.p8", "cannot open no.p8")] {
        let ran = folder.bonk8(&format!("edit {name}"));
        assert!(ran.status == Some(1) && ran.err.contains(cause), "{}", ran.err);
    }
}
