//! The shelf, the menus and what is remembered, in a real window. `cargo test -- --ignored` runs those that need one.

mod common;
#[cfg(all(feature = "window", target_os = "linux"))]
mod desktop;

use common::Folder;

#[test]
fn screenshots_and_gifs_take_a_scale() {
    let folder = Folder::with(&[("game.lua", "cls(8) flip() extcmd'screen' flip()")]);
    let flags = "--screenshot a.png --gif a.gif --data-dir data --screenshot-scale 5 --gif-scale 1";
    assert_eq!(folder.bonk8(&format!("game.lua --headless {flags}")).status, Some(0));
    let sizes = ["a.png", "data/captures/game_0.png"].map(|name| image::image_dimensions(folder.path(name)).unwrap());
    assert_eq!(sizes, [(640, 640); 2]);
    assert_eq!(std::fs::read(folder.path("a.gif")).unwrap()[6..10], [128, 0, 128, 0]);
    assert!(folder.bonk8("game.lua --headless --gif-scale 9").err.contains("1..=8"));
}

#[cfg(all(feature = "window", target_os = "linux"))]
mod in_a_window {
    use bonk8::PALETTE;

    use super::Folder;
    use super::desktop::Desktop;

    const SETTINGS: &str = "config/bonk8/settings.toml";

    #[test]
    #[ignore = "needs Xvfb"]
    fn typing_searches_the_shelf_and_a_click_opens_a_favourite() {
        let cart = |title: &str| format!("-- {title}\nprinth'{title}' extcmd'shutdown'");
        let folder = Folder::with(&[("carts/a.p8", &cart("aardvark")), ("carts/deep/b.p8", &cart("celeste"))]);
        let desktop = Desktop::open(&folder, "carts");
        desktop.until("the titles", || folder.path("data/bonk8/titles").exists().then_some(()));
        desktop.press("c e l ctrl+f Return");
        desktop.prints("celeste");
        assert_eq!(desktop.quit(), Some(0));

        let desktop = Desktop::open(&folder, "carts");
        desktop.sees("the shelf", |all| all.pixels().any(|pixel| pixel.0 == PALETTE[10]));
        desktop.xdotool("mousemove --window WINDOW 80 10 click 1 mousemove --window WINDOW 80 80 click 1");
        desktop.prints("celeste");
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn a_key_that_is_remapped_in_the_menu_stays_so() {
        let folder = Folder::with(&[("game.lua", "printh'ready' function _update() if (btnp(0)) printh'left'\nend")]);
        let desktop = Desktop::open(&folder, "game.lua");
        desktop.prints("ready");
        desktop.press("Escape Up Up Up x x Down x j Escape Escape Escape Left j");
        desktop.prints("left");
        assert_eq!(desktop.out(), "ready\nleft\n");
        assert_eq!(desktop.quit(), Some(0));

        let desktop = Desktop::open(&folder, "game.lua");
        desktop.prints("ready");
        desktop.press("j");
        desktop.prints("left");
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn the_volume_the_size_the_scaling_and_full_screen_are_remembered() {
        let folder = Folder::with(&[("game.lua", "function _draw() cls(12) end")]);
        let blue = |all: &image::RgbImage| all.pixels().filter(|pixel| pixel.0 == PALETTE[12]).count();
        let desktop = Desktop::open(&folder, "game.lua");
        desktop.xdotool("windowsize --sync WINDOW 300 400");
        desktop.sees("whole pixels", |all| blue(all) == 256 * 256);
        desktop.press("Escape Up Up Up Up Left Down x Down Down Right F11");
        assert_eq!(desktop.quit(), Some(0));
        assert!(folder.read(SETTINGS).contains("volume = 7\n"));

        let desktop = Desktop::open(&folder, "game.lua");
        desktop.sees("the whole screen", |all| blue(all) == 900 * 900);
        desktop.press("F11");
        desktop.sees("the old window, filled", |all| all.dimensions() == (300, 400) && blue(all) == 300 * 300);
    }

    #[test]
    #[ignore = "needs Xvfb"]
    fn damaged_settings_are_reported_and_left_alone() {
        let folder = Folder::with(&[("game.lua", "printh'ready' function _draw() end"), (SETTINGS, "volume = loud")]);
        let desktop = Desktop::open(&folder, "game.lua");
        desktop.prints("ready");
        desktop.press("ctrl+m");
        assert_eq!(desktop.quit(), Some(0));
        assert!(folder.read("stderr.log").contains("settings.toml:1"));
        assert_eq!(folder.read(SETTINGS), "volume = loud");
    }
}
