//! The player in a real window. `cargo test -- --ignored` runs these.
#![cfg(all(feature = "window", target_os = "linux"))]

mod common;
mod desktop;

use bonk8::PALETTE;
use common::Folder;
use desktop::{Desktop, count};
use image::RgbImage;

/// Prints the buttons whenever they change.
const BUTTONS: &str = "function _update60() b=btn()&0x3f3f if (b!=last) printh(b) last=b\nend";

fn is_error(screenshot: &RgbImage) -> bool {
    screenshot[(0, 0)].0 == PALETTE[8]
}

#[test]
#[ignore = "needs Xvfb"]
fn in_the_demo_the_player_moves_and_the_counter_rises() {
    let folder = Folder::with(&[]);
    Desktop::open(&folder, "--scale 1 --record run.txt").play_the_demo();
}

#[test]
#[ignore = "needs Xvfb"]
fn the_demo_says_that_tab_leads_to_the_games() {
    let folder = Folder::with(&[]);
    let desktop = Desktop::open(&folder, "--scale 1");
    let has_sign = |screenshot: &RgbImage| screenshot[(0, 112)].0 == PALETTE[10];
    desktop.sees("the sign", has_sign);
    desktop.press("Tab");
    desktop.sees("the shelf", |screenshot| !has_sign(screenshot));
    desktop.press("d u s k Return");
    desktop.until("the platformer", || desktop.xdotool("getwindowname WINDOW").contains("platformer").then_some(()));
}

#[test]
#[ignore = "needs Xvfb"]
fn short_taps_count_and_losing_the_focus_lets_go() {
    let folder = Folder::with(&[("game.lua", BUTTONS), ("config/bonk8/keys.toml", "[player1]\no = 'Space'")]);
    let desktop = Desktop::open(&folder, "-run game.lua");
    desktop.prints("0");
    desktop.press("space z m e");
    desktop.xdotool("keydown Left");
    desktop.prints("1");
    let root = desktop.xdotool("search --maxdepth 0 --name ");
    desktop.xdotool(&format!("mousemove 0 0 windowfocus {root}"));
    desktop.prints("0");
    assert_eq!(
        desktop.out().split_whitespace().collect::<Vec<_>>(),
        ["0", "16", "0", "32", "0", "1024", "0", "1", "0"]
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn any_size_of_window_has_whole_pixels_and_a_true_mouse() {
    let code = "poke(0x5f2d,1) function _draw() cls(12) pset(5,5,8)\n\
        if (stat(34)==1) printh(stat(32)..' '..stat(33))\n\
        if (stat(30)) printh((stat(31)))\nend";
    let folder = Folder::with(&[("game.lua", code)]);
    let desktop = Desktop::open(&folder, "game.lua");
    desktop.xdotool("windowsize --sync WINDOW 500 420");
    let is_scaled =
        |by: usize| move |all: &RgbImage| count(all, 8) == by * by && count(all, 12) == (128 * 128 - 1) * by * by;
    assert_eq!(desktop.sees("three times the size", is_scaled(3))[(57, 210)].0, [0, 0, 0]);
    desktop.xdotool("mousemove --window WINDOW 88 80 mousedown 1");
    desktop.prints("10 20");
    desktop.xdotool("mouseup 1 sleep 0.2 type ?");
    desktop.prints("?");
    desktop.press("alt+Return");
    desktop.sees("the height of the screen", is_scaled(7));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_pause_menu_has_the_carts_items_and_its_breadcrumb() {
    let hub = "printh'hub' menuitem(1,'next',function(b) printh(b)\n\
        if (b==112) load('level','back','7')\nend) function _draw() end";
    let folder = Folder::with(&[("hub.lua", hub), ("level.p8", "printh('level '..stat(6)) function _draw() end")]);
    let desktop = Desktop::open(&folder, "hub.lua");
    desktop.prints("hub");
    desktop.press("Return Down Right x");
    desktop.prints("level 7");
    desktop.press("p Up Up z");
    desktop.prints("hub");
    desktop.press("ctrl+r Escape Up Return");
    assert_eq!(desktop.status(), Some(0));
    assert_eq!(folder.read("stdout.log"), "hub\n2\n112\nlevel 7\nhub\nhub\n");
}

#[test]
#[ignore = "needs Xvfb"]
fn saves_outlast_a_kill_and_captures_are_exact() {
    let code = "cartdata'runs' dset(0,dget(0)+1) printh(dget(0)) function _draw() cls(9) end";
    let folder = Folder::with(&[("game.lua", code)]);
    let desktop = Desktop::open(&folder, "game.lua");
    desktop.press("ctrl+6 ctrl+9");
    desktop.until("the GIF", || folder.path("data/bonk8/captures/game_0.gif").exists().then_some(()));
    let screenshot = image::open(folder.path("data/bonk8/captures/game_0.png")).unwrap().into_rgb8();
    assert_eq!(count(&screenshot, 9), 384 * 384);
    desktop.until("the save", || folder.path("data/bonk8/cdata/runs.p8d.txt").exists().then_some(()));
    drop(desktop);
    Desktop::open(&folder, "game.lua").prints("2");
}

#[test]
#[ignore = "needs Xvfb"]
fn an_error_is_shown_on_screen_and_ends_with_status_1() {
    let folder = Folder::with(&[("game.lua", "function _draw()\n prnt(1)\nend")]);
    let desktop = Desktop::open(&folder, "game.lua");
    desktop.sees("the error", is_error);
    assert_eq!(desktop.quit(), Some(1));
    assert!(folder.read("stderr.log").contains("game.lua:2"));
}

#[test]
#[ignore = "needs Xvfb"]
fn the_shelf_outlives_a_broken_cart() {
    let folder =
        Folder::with(&[("carts/a.p8", "x=="), ("carts/b.p8", "-- bee\nprinth'b' function _draw() cls(3) end")]);
    let desktop = Desktop::open(&folder, "carts");
    let shelf = desktop.sees("the shelf", |screenshot| count(screenshot, 10) > 0 && count(screenshot, 1) > 10_000);
    desktop.press("Return");
    desktop.sees("the error", is_error);
    desktop.press("Escape Right Return");
    desktop.prints("b");
    desktop.press("Return Up Up x Left");
    desktop.sees("the shelf again", |screenshot| *screenshot == shelf);
    assert_eq!(desktop.quit(), Some(0));
}

#[test]
#[ignore = "needs Xvfb"]
fn resume_comes_back_to_the_same_moment_even_through_a_mistake() {
    let code = |draw: &str| format!("n=0 function _update() if (btnp(5)) n+=1\nend function _draw() {draw} end");
    let folder = Folder::with(&[("game.p8", "#include main.lua"), ("main.lua", &code("cls(n)"))]);
    let desktop = Desktop::open(&folder, "run game.p8 --resume --scale 1");
    desktop.press("x x x");
    desktop.sees("three presses", |screenshot| count(screenshot, 3) > 0);
    for mistake in ["cls(", "nope()"] {
        folder.write("main.lua", &code(mistake));
        desktop.until("the message", || desktop.err().contains(mistake).then_some(()));
        desktop.sees("the error", is_error);
    }
    folder.write("new.lua", &code("cls(n+8)"));
    std::fs::rename(folder.path("new.lua"), folder.path("main.lua")).unwrap();
    desktop.sees("the new code", |screenshot| count(screenshot, 11) > 10_000);
    desktop.press("x");
    desktop.sees("a fourth press", |screenshot| count(screenshot, 12) > 10_000);
    assert_eq!(desktop.quit(), Some(0));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_frozen_game_steps_a_frame_at_a_time_with_its_hitboxes() {
    let code =
        "a={x=40,y=40,hb={0,0,9,9}} function _update() collided(a,a) printh(btn()) end function _draw() cls() end";
    let folder = Folder::with(&[("game.lua", code)]);
    let desktop = Desktop::open(&folder, "game.lua --scale 1");
    desktop.press("F2");
    desktop.sees("the outline", |screenshot| count(screenshot, 8) == 36);
    desktop.press("F4");
    desktop.sees("the badge", |screenshot| count(screenshot, 10) > 0);
    let before = desktop.out();
    desktop.press("F4 x F4");
    desktop.prints("32");
    assert_eq!(desktop.out(), before + "0\n32\n");
}
