//! The window of bonk8.exe, under Wine. `.ci/run windows` builds it, names it in `BONK8_EXE` and runs these.
#![cfg(all(feature = "window", target_os = "linux"))]

mod common;
mod desktop;

use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Folder, project};
use desktop::{Desktop, count};

/// Each test has a display of its own, and so needs a Wine server of its own.
struct Wine(PathBuf);

impl Wine {
    fn open<'a>(folder: &'a Folder, line: &str) -> (Desktop<'a>, Self) {
        Self::start(folder, &runtime(), line)
    }

    fn start<'a>(folder: &'a Folder, exe: &Path, line: &str) -> (Desktop<'a>, Self) {
        let wine = Self(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("wine"));
        let mut program = Command::new(project("ports/windows/wine"));
        program.arg(exe).env("BONK8_WINEPREFIX", &wine.0);
        // Making the prefix takes longer than a window may.
        let mut first = Command::new(program.get_program());
        first.args(["cmd", "/c", "rmdir /s /q %APPDATA%\\bonk8"]).env("BONK8_WINEPREFIX", &wine.0).output().unwrap();
        wine.stop();
        let mut desktop = Desktop::start(folder, program, line, 24);
        desktop.find_window();
        (desktop, wine)
    }

    fn stop(&self) {
        for flag in ["-k", "-w"] {
            Command::new("wineserver").arg(flag).env("WINEPREFIX", &self.0).status().unwrap();
        }
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        self.stop();
    }
}

fn runtime() -> PathBuf {
    std::env::var_os("BONK8_EXE").expect("BONK8_EXE names the program").into()
}

#[test]
fn the_demo_is_played_and_its_recording_ends_the_same_on_linux() {
    let folder = Folder::with(&[]);
    let (desktop, _wine) = Wine::open(&folder, "--scale 1 --record run.txt");
    desktop.play_the_demo();
}

#[test]
fn alt_and_instant_clicks_are_seen() {
    let code = "poke(0x5f2d,1) function _draw() cls(12) if (stat(34)==1) printh(stat(32)..' '..stat(33))\nend";
    let folder = Folder::with(&[("game.lua", code)]);
    let (desktop, _wine) = Wine::open(&folder, "game.lua --scale 2");
    desktop.sees("the game", |screenshot| count(screenshot, 12) == 256 * 256);
    desktop.xdotool("mousemove --window WINDOW 20 40 mousedown 1 mouseup 1");
    desktop.prints("10 20");
    // As Windows reports AltGr+Q.
    desktop.press("ctrl+alt+q alt+Return");
    let filled = desktop.sees("the height of the screen", |screenshot| count(screenshot, 12) == 896 * 896);
    assert_eq!(filled.dimensions(), (1100, 900));
    desktop.press("F11");
    desktop.sees("the window again", |screenshot| screenshot.dimensions() == (256, 256));
    desktop.press("alt+F4");
    assert_eq!(desktop.status(), Some(0));
}

#[test]
fn a_game_that_is_exported_here_plays_there_under_its_own_title() {
    // The desktop looks for a window with bonk8 in its name.
    let code = "-- my bonk8 game\nfunction _draw() cls(btn(1) and 8 or 12) end printh'mine'";
    let folder = Folder::with(&[("game.lua", code)]);
    std::fs::copy(runtime(), folder.path("bonk8.exe")).unwrap();
    let exported = folder.bonk8("export game.lua --bin game.exe --runtime bonk8.exe");
    assert_eq!(exported.status, Some(0), "{}", exported.err);
    let (desktop, _wine) = Wine::start(&folder, &folder.path("game.exe"), "--scale 1");
    desktop.sees("the game", |screenshot| count(screenshot, 12) == 128 * 128);
    desktop.prints("mine");
    desktop.xdotool("keydown Right");
    desktop.sees("the held button", |screenshot| count(screenshot, 8) == 128 * 128);
    assert!(
        desktop.command("xdotool").args(["search", "--name", "^my bonk8 game$"]).output().unwrap().status.success()
    );
    assert_eq!(desktop.quit(), Some(0));
}
