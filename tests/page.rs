//! `bonk8 export` to a web page. `ports/web/tests` plays such pages in a browser.

mod common;

use std::fs;
use std::io::{Cursor, read_to_string};

use common::Folder;

const GAME: &str = "pico-8 cartridge\nversion 43\n__lua__\n-- <b>&{{player}}\nload('cave')";
const CAVE: &str = "pico-8 cartridge\nversion 43\n__lua__\nx=1";

#[test]
fn a_page_is_one_file_with_the_games_carts_and_its_title_as_text() {
    let folder = Folder::with(&[("game.p8", GAME), ("cave.p8", CAVE), ("extra.p8", CAVE), ("unused.p8", CAVE)]);
    let ran = folder.bonk8("export game.p8 game.html --with extra.p8");
    assert!(ran.status == Some(0) && ran.err.contains("label"), "{}", ran.err);
    let page = folder.read("game.html");
    let carts: Vec<_> = page.split("data-cart=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(carts, ["game.p8", "cave.p8", "extra.p8"]);
    assert!(page.contains("<title>&lt;b&gt;&amp;{{player}}</title>"));
    assert!(!page.contains("http://") && !page.contains("https://") && !page.contains("\nimport "));
}

#[test]
fn a_pages_body_names_what_its_author_allows() {
    let folder = Folder::with(&[("game.p8", CAVE)]);
    for (flags, classes) in [("", ""), ("--prompt", "prompt"), ("--prompt --states", "states prompt")] {
        folder.bonk8(&format!("export game.p8 game.html {flags}"));
        assert!(folder.read("game.html").contains(&format!("<body class=\"{classes}\">")), "{flags}");
    }
}

#[test]
fn a_zip_holds_a_page_that_installs_and_replaces_only_an_earlier_export() {
    let folder = Folder::with(&[("game.p8", CAVE), ("download.zip", "PK, and a game in it")]);
    for line in ["export game.p8 game.html", "export game.p8 game.zip", "export game.p8 game.zip"] {
        assert_eq!(folder.bonk8(line).status, Some(0));
    }
    let mut zip = zip::ZipArchive::new(Cursor::new(fs::read(folder.path("game.zip")).unwrap())).unwrap();
    assert_eq!(zip.len(), 5);
    let mut text_of = |name: &str| read_to_string(zip.by_name(name).unwrap()).unwrap();
    assert!(
        text_of("index.html").contains("<link rel=\"manifest\"")
            && !folder.read("game.html").contains("<link rel=\"manifest")
    );
    let manifest: serde_json::Value = serde_json::from_str(&text_of("manifest.webmanifest")).unwrap();
    assert_eq!([&manifest["name"], &manifest["icons"][1]["src"]], ["game", "icon-512.png"]);

    let refused = folder.bonk8("export game.p8 download.zip");
    assert!(refused.status == Some(1) && refused.err.contains("--force"), "{}", refused.err);
    assert_eq!(folder.read("download.zip"), "PK, and a game in it");
}

#[test]
fn the_web_player_brings_the_built_in_games_and_takes_no_carts_place() {
    let folder = Folder::with(&[("game.p8", CAVE)]);
    assert_eq!(folder.bonk8("export --web-player player.html").status, Some(0));
    assert!(folder.read("player.html").contains("data-cart=\"platformer.p8\" data-title=\"dusk knight\""));
    folder.bonk8("export game.p8 game.html");
    assert!(
        folder.read("player.html").contains("packed-library") && !folder.read("game.html").contains("packed-library")
    );
    assert_eq!(folder.bonk8("export --web-player game.p8").status, Some(1));
    assert_eq!(folder.read("game.p8"), CAVE);
}

#[test]
fn the_studio_is_one_small_page_that_holds_only_what_its_game_reads() {
    let folder = Folder::with(&[
        ("game/a.p8", "pico-8 cartridge\nversion 43\n__lua__\n#include ../lib/shared.lua\nload('b')\n"),
        ("game/b.p8", "pico-8 cartridge\nversion 43\n__lua__\n"),
        ("game/tests/all.lua", "function test_one() end"),
        ("game/diary.txt", "private"),
        ("lib/shared.lua", "x=1"),
    ]);
    assert_eq!(folder.bonk8("export --studio empty.html").err, "bonk8: wrote empty.html\n");
    let page = folder.read("empty.html");
    assert!(page.len() < 2_500_000 && !page.contains("id=\"packed-game\""), "{}", page.len());

    let said = folder.bonk8("export game/a.p8 --studio a.html").err;
    assert!(said.ends_with("with game/a.p8, game/b.p8, game/tests/all.lua, lib/shared.lua\n"), "{said}");
    assert!(said.contains("from outside its folder") && folder.read("a.html").contains("data-cart=\"game/a.p8\""));

    folder.write("mine.html", "<p>mine");
    for (line, cause) in
        [("--studio mine.html", "--force"), ("--studio a.zip", ".html"), ("no.p8 --studio b.html", "no.p8")]
    {
        let ran = folder.bonk8(&format!("export {line}"));
        assert!(ran.status == Some(1) && ran.err.contains(cause), "{}", ran.err);
    }
    assert_eq!(folder.read("mine.html"), "<p>mine");
}
