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
    // The editor is still there, and its next Ctrl+R starts the same game again.
    focus(&desktop, "edit$");
    desktop.press("ctrl+z ctrl+r");
    desktop.prints("8 0 1");
    desktop.press("ctrl+y");

    let newer = GAME.replace("_draw", "_update");
    folder.write("game.p8", &newer);
    desktop.press("ctrl+q s");
    assert_eq!(desktop.status(), Some(0));
    let saved = folder.read("game.p8");
    let (code, notes) = newer.split_at(newer.find("__meta").unwrap());
    assert!(
        saved.starts_with(code) && saved.ends_with(&format!("{notes}\r\n__meta:hitbox__\r\n1 1 0 1 0\r\n")),
        "{saved}"
    );
    assert_eq!(outcome(&folder), "8 1 1\n");
}

#[test]
#[ignore = "needs Xvfb"]
fn edits_reach_the_running_game_and_only_new_code_starts_it_again() {
    let game = "__lua__\nprinth'start' mset(1,0,7)\nfunction _draw()\n reload(0,0,0x2000)\n\
                local now=sget(8,0)..' '..mget(0,0)..' '..mget(1,0)..' '..tostr(hbget(1))\n\
                if (now!=said) said=now printh(now)\nend\n";
    let folder = Folder::with(&[("game.p8", game)]);
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    desktop.press("ctrl+r");
    desktop.prints("0 0 7 [nil]");
    desktop.xdotool("windowraise WINDOW windowfocus --sync WINDOW");
    draw_a_red_pixel(&desktop);
    desktop.prints("8 0 7 0");
    desktop.press("ctrl+s 2 shift+Right 3");
    click(&desktop, CORNER);
    desktop.prints("8 1 7 1");
    assert_eq!(desktop.out().matches("start").count(), 1);

    folder.write("game.p8", &folder.read("game.p8").replace("1,0,7", "1,0,6"));
    desktop.prints("8 1 6 1");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_game_is_played_from_a_place_on_the_map_past_its_title() {
    let game = "__lua__\nlocal box={x=1,y=1} things={}\nfunction _update()\n\
                if (#things==0 and btnp(4)) things={{n=1},{x=9,y=9}}\n local it=things[2]\n if (not it) return\n\
                if (btn(0)) it.x-=2\n if (btn(1)) it.x+=2\n local now=it.x..','..it.y..' '..box.x..','..box.y\n\
                if (now!=said) said=now printh(now)\nend\nfunction _draw() end\n";
    let folder = Folder::with(&[("game.p8", game)]);
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    desktop.xdotool(&format!("mousemove --window WINDOW {} {}", CORNER.0 + 40, CORNER.1 + 16));
    desktop.press("3 g");
    desktop.prints("40,16 1,1");
    desktop.xdotool("windowraise WINDOW windowfocus --sync WINDOW");
    desktop.press("shift+g b o x Return g");
    desktop.prints("9,9 40,16");
    desktop.press("shift+g s Return g");
    desktop.until("the cause", || desktop.err().contains("`boxs` cannot be put there").then_some(()));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_sprite_goes_through_the_clipboard_to_a_cart_that_is_started_for_it() {
    let folder = Folder::with(&[("game.p8", GAME)]);
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    draw_a_red_pixel(&desktop);
    desktop.press("2 f 1 ctrl+c");
    let mut second = desktop.command(env!("CARGO_BIN_EXE_bonk8"));
    second.args(["edit", "new.p8", "--scale", "1", "--data-dir", "data"]).current_dir(folder.path(""));
    let mut second = second.env("HOME", folder.path("")).spawn().unwrap();
    focus(&desktop, "^new.p8");
    desktop.press("ctrl+v ctrl+q s");
    assert!(desktop.until("its end", || second.try_wait().unwrap()).success());
    let saved = folder.read("new.p8");
    assert!(saved.contains("__gfx__\n000000008000") && saved.ends_with("hitbox__\n1 0 0 0 0\n"), "{saved}");
    assert_eq!(folder.bonk8("run new.p8 --headless --frames 9").status, Some(0));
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
#[ignore = "needs Xvfb"]
fn unsaved_work_outlives_a_kill_but_not_the_word_to_drop_it() {
    let folder = Folder::with(&[("game.p8", GAME)]);
    let kept = || common::files(&folder.path("data"), "txt").len();
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    draw_a_red_pixel(&desktop);
    desktop.until("the work to be kept", || (kept() == 1).then_some(()));
    drop(desktop);

    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    desktop.sees("the work, and news of it", |all| all[CORNER].0 == PALETTE[8] && all[STATUS].0 == PALETTE[8]);
    desktop.press("ctrl+q d");
    assert_eq!((desktop.status(), kept(), &*folder.read("game.p8")), (Some(0), 0, GAME));
}

#[test]
#[ignore = "needs Xvfb"]
fn saved_art_that_a_text_editor_erases_is_brought_back_after_a_restart() {
    let folder = Folder::with(&[("game.p8", GAME)]);
    let open = || Desktop::open(&folder, "edit game.p8 --scale 1 --data-dir elsewhere");
    let is_saved = || outcome(&folder).starts_with("8 ").then_some(());
    let desktop = open();
    draw_a_red_pixel(&desktop);
    desktop.press("ctrl+s");
    desktop.until("the save", is_saved);
    assert_eq!(desktop.quit(), Some(0));

    folder.write("game.p8", &GAME.replace("_draw", "_update"));
    let desktop = open();
    desktop.sees("a question", |all| all[(51, 100)].0 == PALETTE[12]);
    desktop.press("ctrl+z ctrl+s");
    desktop.until("the art to be back", is_saved);
    assert!(folder.read("game.p8").contains("_update") && !folder.path("data").exists());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_larger_window_is_all_editor() {
    let folder = Folder::with(&[("game.p8", GAME)]);
    let desktop = Desktop::open(&folder, "edit game.p8 --scale 1");
    desktop.xdotool("windowsize --sync WINDOW 500 300");
    desktop.sees("no borders", |all| all.width() == 500 && [0, 499].iter().all(|&x| all[(x, 280)].0 == PALETTE[17]));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_label_goes_into_the_cart_only_at_the_persons_word() {
    let game =
        "__lua__\nc=8 function _draw() cls(c) if (btnp(5)) extcmd'label' printh'offered'\nif (btnp(4)) c=9\nend\n";
    let folder = Folder::with(&[("game.p8", game)]);
    let desktop = Desktop::open(&folder, "game.p8 --scale 1");
    let has_label =
        |digit: &str| folder.read("game.p8").contains(&format!("__label__\n{}\n", digit.repeat(128))).then_some(());
    desktop.press("ctrl+0 x");
    desktop.prints("offered");
    assert_eq!(folder.read("game.p8"), game);
    desktop.press("ctrl+0");
    desktop.until("the cart's own label", || has_label("8"));
    desktop.press("z");
    desktop.sees("orange", |all| all[(0, 0)].0 == PALETTE[9]);
    desktop.press("ctrl+7 ctrl+0");
    desktop.until("the person's label", || has_label("9"));
}

#[test]
fn what_cannot_be_saved_is_not_opened() {
    let folder = Folder::with(&[("game.lua", "x=1")]);
    for (name, cause) in [
        ("game.lua", "`bonk8 export game.lua game.p8` makes one"),
        ("no.png", "cannot open no.png"),
        ("no/new.p8", "cannot start no/new.p8"),
    ] {
        let ran = folder.bonk8(&format!("edit {name}"));
        assert!(ran.status == Some(1) && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_only_cart_of_a_folder_is_edited_and_watched_without_its_name() {
    let folder = Folder::with(&[("game.p8", GAME)]);
    let desktop = Desktop::open(&folder, "edit --scale 1");
    draw_a_red_pixel(&desktop);
    desktop.press("ctrl+s");
    desktop.until("the saved pixel", || outcome(&folder).starts_with("8 ").then_some(()));
    assert_eq!(desktop.quit(), Some(0));

    let desktop = Desktop::open(&folder, "run --watch");
    desktop.prints(outcome(&folder).trim());
    folder.write("game.p8", "printh'changed' function _draw() end");
    desktop.prints("changed");
}
