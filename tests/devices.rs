//! The keyboard, the mouse and the clipboard of a real X server. `cargo test -- --ignored` runs these.
#![cfg(all(feature = "window", target_os = "linux"))]

mod common;
mod desktop;

use std::process::{Command, Stdio};

use common::Folder;
use desktop::Desktop;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{self, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;

const READY: &str = "printh'ready' function _draw() end";

fn bonk8_with(variable: &str, value: &str) -> Command {
    let mut program = Command::new(env!("CARGO_BIN_EXE_bonk8"));
    program.env(variable, value);
    program
}

/// The same words come out when the recording is played with no window.
fn replays_the_same(folder: &Folder) {
    assert_eq!(folder.bonk8("game.lua --headless --input run.txt").out, folder.read("stdout.log"));
}

#[test]
#[ignore = "needs Xvfb"]
fn an_input_method_that_is_not_running_does_no_harm() {
    let folder = Folder::with(&[("game.lua", READY)]);
    let mut desktop = Desktop::start(&folder, bonk8_with("XMODIFIERS", "@im=ibus"), "game.lua", 24);
    desktop.find_window();
    let properties = String::from_utf8(desktop.tool("xprop", "-id WINDOW")).unwrap();
    assert!(properties.contains(r#"WM_CLASS(STRING) = "bonk8""#) && properties.contains("_NET_WM_ICON(CARDINAL)"));
    assert_eq!(desktop.quit(), Some(0));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_display_that_will_not_do_is_explained() {
    for (locales, depth, cause) in [("", 16, "16-bit colour"), ("", 8, "8-bit colour"), ("nowhere", 24, "locale files")]
    {
        let folder = Folder::with(&[("game.lua", READY)]);
        let variable = if locales.is_empty() { "UNUSED" } else { "XLOCALEDIR" };
        let status = Desktop::start(&folder, bonk8_with(variable, locales), "game.lua --frames 2", depth).status();
        // Some builds of Xlib fall back on their own locale files.
        let is_explained = status == Some(1) && folder.read("stderr.log").contains(cause);
        assert!(is_explained || (status, depth) == (Some(0), 24), "{status:?}: {}", folder.read("stderr.log"));
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn local_time_follows_a_named_zone() {
    let folder = Folder::with(&[("game.lua", "printh((stat(93)-stat(83))%24) function _draw() end")]);
    Desktop::start(&folder, bonk8_with("TZ", "Asia/Tokyo"), "game.lua", 24).prints("9");
}

#[test]
#[ignore = "needs Xvfb"]
fn every_instant_click_is_seen_where_it_was_made() {
    let code =
        "poke(0x5f2d,1) printh'ready' function _update() b=stat(34) if (b==1 and last!=1) printh(stat(32))\nlast=b end";
    let folder = Folder::with(&[("game.lua", code)]);
    let desktop = Desktop::open(&folder, "game.lua --scale 1");
    desktop.prints("ready");
    for x in 1..=8 {
        desktop.xdotool(&format!("mousemove --window WINDOW {x} 9 mousedown 1 mouseup 1 sleep 0.1"));
        desktop.prints(&x.to_string());
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn scancodes_go_by_place_and_shortcuts_work_in_any_layout() {
    let code = "poke(0x5f2d,1) printh'ready' function _update60() s=btn()&63\n\
        for k=4,56 do if (stat(28,k)) s..=' '..k\nend if (s!=last and s!=0) printh(s)\nlast=s end";
    // X11's codes for the keys in the places of W, 1, Z, Q and A.
    for (layout, keys, seen, quit) in [("fr", [25, 10], ["16 26", "0 30"], 38), ("ru", [52, 10], ["16 29", "0 30"], 24)]
    {
        let folder = Folder::with(&[("game.lua", code)]);
        let desktop = Desktop::open(&folder, "game.lua --scale 1");
        desktop.prints("ready");
        // The first key from xdotool brings its own keyboard, and that keyboard's layout, into use.
        desktop.press("F12");
        desktop.tool("setxkbmap", layout);
        for (key, seen) in keys.into_iter().zip(seen) {
            desktop.xdotool(&format!("sleep 0.2 keydown {key}"));
            desktop.prints(seen);
            desktop.xdotool(&format!("keyup {key}"));
        }
        desktop.xdotool(&format!("keydown 37 key {quit} keyup 37"));
        assert_eq!(desktop.status(), Some(0));
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_locked_pointer_goes_on_for_ever_and_the_menu_lets_it_go() {
    let code = "poke(0x5f2d,5) x=0 y=0 function _update() x+=stat(38) y+=stat(39)\n\
        if (btnp(5)) x=0 y=0 printh'zero'\nif (btnp(4)) printh(x..' '..y)\nend";
    let folder = Folder::with(&[("game.lua", code)]);
    let desktop = Desktop::open(&folder, "game.lua --record run.txt");
    let is_in_the_middle = || desktop.xdotool("getmouselocation").starts_with("x:550 y:450 ").then_some(());
    desktop.press("x x");
    desktop.prints("zero");
    for _ in 0..8 {
        desktop.xdotool("mousemove_relative -- 200 -3");
        desktop.until("the pointer's return", is_in_the_middle);
    }
    desktop.press("z");
    desktop.prints("1600 -24");
    desktop.press("Escape");
    desktop.until("a free pointer", || {
        desktop.xdotool("mousemove 5 5 getmouselocation").starts_with("x:5 ").then_some(())
    });
    assert_eq!(desktop.quit(), Some(0));
    replays_the_same(&folder);
}

#[test]
#[ignore = "needs Xvfb and xclip"]
fn a_cart_writes_the_clipboard_and_reads_it_only_after_a_paste() {
    let code = "poke(0x5f2d,1) function _update() if (btnp(4)) printh('['..stat(4)..']')\n\
        if (ord(stat(31))==213) printh('pasted '..stat(4)) printh('song♥','@clip')\nend";
    let folder = Folder::with(&[("game.lua", code), ("secret.txt", "a\r\nb●")]);
    let desktop = Desktop::open(&folder, "game.lua --record run.txt");
    let mut owner = desktop.command("xclip");
    owner.args(["-selection", "clipboard"]).arg(folder.path("secret.txt")).stdout(Stdio::null()).stderr(Stdio::null());
    assert!(owner.status().unwrap().success());
    desktop.press("z");
    desktop.prints("[]");
    desktop.press("ctrl+v");
    desktop.prints("b●");
    desktop
        .until("the song", || (desktop.tool("xclip", "-o -selection clipboard") == "song♥".as_bytes()).then_some(()));
    assert_eq!(desktop.quit(), Some(0));
    assert_eq!(folder.read("stdout.log"), "[]\npasted a\nb●\n");
    replays_the_same(&folder);
}

#[test]
#[ignore = "needs Xvfb and xclip"]
fn the_clipboard_is_left_alone_while_another_window_has_the_focus() {
    let code = "function _update() printh('game','@clip') if (t()%1==0) printh(t())\nend";
    let folder = Folder::with(&[("game.lua", code), ("work.txt", "work")]);
    let desktop = Desktop::open(&folder, "game.lua");
    let clipboard = || desktop.tool("xclip", "-o -selection clipboard");
    let let_it_play = || {
        let seconds = desktop.out().lines().count();
        desktop.until("two more seconds", || (desktop.out().lines().count() > seconds + 1).then_some(()));
    };
    desktop.until("the game's text", || (clipboard() == b"game").then_some(()));
    let root = desktop.xdotool("search --maxdepth 0 --name ");
    desktop.xdotool(&format!("mousemove 0 0 windowfocus {root}"));
    let_it_play();
    let mut owner = desktop.command("xclip");
    owner.args(["-selection", "clipboard"]).arg(folder.path("work.txt")).stdout(Stdio::null()).stderr(Stdio::null());
    assert!(owner.status().unwrap().success());
    let_it_play();
    assert_eq!(clipboard(), b"work");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_dropped_file_reaches_the_cart() {
    let code = "function _update() if (stat(120)) printh(chr(peek(0,serial(0x800,0,99))))\nend";
    let folder = Folder::with(&[("game.lua", code), ("my level.txt", "a level")]);
    let desktop = Desktop::open(&folder, "game.lua --record run.txt");
    drop_on(&desktop, &format!("file://{}\r\n", folder.path("my%20level.txt").display()));
    desktop.prints("a level");
    assert_eq!(desktop.quit(), Some(0));
    replays_the_same(&folder);
}

/// Does what a file manager does, by XDND.
fn drop_on(desktop: &Desktop, list: &str) {
    let (display, target) = desktop.display_and_window();
    let (server, screen) = x11rb::connect(Some(display)).unwrap();
    let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let (source, root) = (server.generate_id().unwrap(), server.setup().roots[screen].root);
    server.create_window(0, source, root, 0, 0, 1, 1, 0, xproto::WindowClass::INPUT_ONLY, 0, &<_>::default()).unwrap();
    server.set_selection_owner(source, atom("XdndSelection"), 0u32).unwrap();
    let proxy = server.get_property(false, target, atom("XdndProxy"), AtomEnum::WINDOW, 0, 1).unwrap().reply().unwrap();
    let proxy = proxy.value32().unwrap().next().unwrap();
    let ask = |name| {
        let message = ClientMessageEvent::new(32, target, atom(name), [source, 0, 0, 0, 0]);
        server.send_event(false, proxy, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        desktop.until("an answer", || server.poll_for_event().unwrap())
    };
    assert!(matches!(ask("XdndPosition"), Event::ClientMessage(status) if status.data.as_data32()[1] & 1 == 1));
    let Event::SelectionRequest(request) = ask("XdndDrop") else { panic!("the list was not asked for") };
    let xproto::SelectionRequestEvent { time, requestor, selection, target, property, .. } = request;
    server.change_property8(PropMode::REPLACE, requestor, property, target, list.as_bytes()).unwrap();
    let response_type = xproto::SELECTION_NOTIFY_EVENT;
    let notice =
        xproto::SelectionNotifyEvent { response_type, sequence: 0, time, requestor, selection, target, property };
    server.send_event(false, requestor, EventMask::NO_EVENT, notice).unwrap().check().unwrap();
}
