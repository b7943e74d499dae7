use std::io::{Cursor, Write};

use super::*;

/// Each file's code is its own path, unless it is given after a space and a bar.
fn files(entries: &[&str]) -> Vec<(String, Vec<u8>)> {
    let file = |entry: &&str| {
        entry.split_once(" | ").map_or((entry.to_string(), entry.to_string()), |(a, b)| (a.into(), b.into()))
    };
    entries.iter().map(file).map(|(path, text)| (path, text.into_bytes())).collect()
}

fn open(entries: &[&str]) -> Result<GameCarts, CartError> {
    let files = files(entries);
    let first = files[0].0.clone();
    GameCarts::open(Box::new(MemoryTree::from_iter(files)), &first)
}

fn zipped(entries: &[&str]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files(entries) {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn code(game: &GameCarts, name: &str) -> String {
    game.cart(name).map_or("-".to_owned(), |cart| String::from_utf8_lossy(cart.code.text()).into_owned())
}

#[test]
fn a_bbs_name_finds_the_very_name_and_else_the_highest_revision() {
    let cases: [(&str, &[&str], &str); 10] = [
        ("#cave", &["cave-11.p8.png", "cave.p8", "cave (1).p8"], "cave.p8"),
        ("#cave", &["cave-9.p8", "cave-11.p8.png", "cave-x.p8", "caves-12.p8"], "cave-11.p8.png"),
        ("#cave", &["Cave-2 (1).p8.png", "cave-1.p8.png"], "Cave-2 (1).p8.png"),
        ("#cave", &["cave.p8 (2).png", "cave.p8(1).png"], "cave.p8 (2).png"),
        ("#cave-4", &["cave-4.p8.png", "cave.p8", "cave-5.p8"], "cave-4.p8.png"),
        ("#cave-4", &["cave.p8", "cave-5.p8"], "cave.p8"),
        ("#cave-4", &["cave-3.p8", "cave-5.p8"], "cave-5.p8"),
        ("cave.p8", &["cave (1).p8"], "cave (1).p8"),
        // Only the BBS has revisions: these are other levels.
        ("level-4", &["level.p8", "level-3.p8"], "-"),
        ("level", &["level-3.p8"], "-"),
    ];
    for (name, others, wanted) in cases {
        assert_eq!(code(&open(&[&["first.p8"], others].concat()).unwrap(), name), wanted, "{name} in {others:?}");
    }
}

#[test]
fn a_game_may_name_the_folder_that_it_was_started_in() {
    let game = open(&["Saga/1.p8", "Saga/2.p8", "Saga/more/3.p8"]).unwrap();
    let names = ["saga/2.p8", "/carts/saga/more/3", "..\\saga\\2", "other/2.p8", "../../2.p8", "/2.p8"];
    assert_eq!(names.map(|name| code(&game, name)), ["Saga/2.p8", "Saga/more/3.p8", "Saga/2.p8", "-", "-", "-"]);
    assert_eq!([game.usual_name("saga/2.p8"), game.usual_name("./Slot.p8")], ["2", "slot"]);
    assert_eq!(game.list(""), ["1.p8", "2.p8", "more/"]);
}

#[test]
fn a_playlist_starts_its_first_cart_and_finds_the_others_anywhere() {
    let list = "game.m3u | \u{feff}#EXTM3U\r\n\r\n Discs\\A.p8|Disc 1\r\nmore/b.p8\r\ngone.p8\r\n";
    let game = open(&[list, "discs/a.p8", "more/b.p8"]).unwrap();
    assert_eq!([code(&game, ""), code(&game, "#b")], ["discs/a.p8", "more/b.p8"]);
    assert_eq!(game.first().unwrap().warnings, ["game.m3u:5: cannot read `gone.p8`: there is no such file"]);
    for (text, cause) in [("a.p8\n../b.p8", ":2: a playlist names only"), ("C:\\b.p8", "names only"), ("#", "no cart")]
    {
        let refusal = open(&[&format!("game.m3u | {text}"), "a.p8"]).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_playlist_may_have_whole_paths_into_its_own_folder() {
    let game = open(&["game.m3u | /roms/saga/discs/a.p8\nD:\\Saga\\b.p8", "discs/a.p8", "a.p8", "b.p8"]).unwrap();
    assert_eq!([code(&game, ""), code(&game, "#b")], ["discs/a.p8", "b.p8"]);
}

#[test]
fn an_archives_cart_may_be_a_picture_or_bare_lua_or_be_named() {
    let first = |bytes| GameCarts::from_archive("a.zip", bytes).unwrap().first_name().to_owned();
    assert_eq!(first(zipped(&["a.lua | x=1", "z.lua | #include a.lua", "notes.txt"])), "z.lua");
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let cart = include_bytes!("../../tests/kept/export-1.p8.png");
    for (name, bytes) in [("cover.png", &include_bytes!("../../assets/starter/sheet.png")[..]), ("game.png", cart)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    assert_eq!(first(zip.finish().unwrap().into_inner()), "game.png");

    let named = |path| GameCarts::from_file_in_archive("a.zip", zipped(&["main.p8", "more/b.p8"]), path);
    assert_eq!(code(&named("More/b.p8").unwrap(), ""), "more/b.p8");
    assert!(named("c.p8").err().unwrap().to_string().contains("has no c.p8"));
}

#[test]
fn a_name_with_accents_is_found_as_a_mac_zips_it() {
    // Its accent follows its letter, and nothing marks it as UTF-8.
    let mut bytes = zipped(&["cafe##.p8 | x=1", "list.m3u | Caf\u{e9}.p8"]);
    while let Some(at) = bytes.windows(2).position(|pair| pair == b"##") {
        bytes[at..at + 2].copy_from_slice("\u{301}".as_bytes());
    }
    assert_eq!(code(&GameCarts::from_archive("a.zip", bytes).unwrap(), ""), "x=1");
}

#[test]
fn an_archive_starts_with_the_cart_that_leads_to_the_others() {
    let cases: [(&[&str], &str); 5] = [
        (&["a.p8", "saga-3.p8.png", "saga-12.p8.png"], "saga-12.p8.png"),
        (&["x/a.p8", "x/z.p8 | load'a'", "__MACOSX/x/._a.p8", "x/main.p8"], "z.p8"),
        (&["a.p8 | load'my_title'", "my_title.p8 | load'a'"], "my_title.p8"),
        (&["a.p8", "b.p8", "order.m3u | b.p8", "album.m3u | a.mp3"], "b.p8"),
        (&["../a.p8", "/b.p8", "deep\\er/c.p8"], "c.p8"),
    ];
    for (entries, first) in cases {
        assert_eq!(GameCarts::from_archive("Saga (1).zip", zipped(entries)).unwrap().first_name(), first);
    }
}

#[test]
fn an_archives_includes_stay_inside_it() {
    let entries = ["g/a.p8 | #include ../Lib.lua", "lib.lua | x=1", "g/b.p8 | #include ../../lib.lua"];
    let game = GameCarts::from_archive("a.zip", zipped(&entries)).unwrap();
    assert_eq!([code(&game, ""), code(&game, "b")], ["x=1", "-"]);
}

#[test]
fn a_bad_archive_is_refused_with_its_cause() {
    let refusal = |bytes| GameCarts::from_archive("a.zip", bytes).and_then(|it| it.first()).unwrap_err().to_string();
    assert!(refusal(zipped(&["readme.txt"])).contains("has no .p8"));
    assert!(refusal(zipped(&["a.p8"])[..40].to_vec()).contains("damaged or cut off"));
    assert!(refusal(zipped(&[&format!("a.p8 | {}", " ".repeat(9 << 20))])).contains("limit of 8 MiB"));
}

#[test]
fn a_string_could_name_a_cart() {
    let code = "load('levels/l'..n) reload(0,0,9,\"art.p8\") load'#title' -- boss\nprint'artist' load('#map'..n)";
    let named = ["levels/L12.p8", "art.p8.png", "title.p8", "title-3 (1).p8.png", "map2-0.p8.png"];
    assert!(named.iter().all(|path| names::may_name(code, path)));
    assert!(!["boss.p8", "artis.p8", "old/art.p8", "7.p8"].iter().any(|path| names::may_name(code, path)));
    assert!(names::may_name("load(n..'.p8')", "7.p8"));
}
