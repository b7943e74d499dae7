//! Saves, other carts, replays and captures, from the command line.

mod common;

use common::Folder;

const COUNT_RUNS: &str = "cartdata'runs' dset(0,dget(0)+1) printh(dget(0))";

#[test]
fn headless_saves_last_only_in_a_data_folder() {
    let folder = Folder::with(&[("game.lua", COUNT_RUNS)]);
    let runs = ["", "", "--data-dir d", "-home d"].map(|flags| folder.bonk8(&format!("-x game.lua {flags}")).out);
    assert_eq!(runs.concat(), "1\n1\n1\n2\n");
    assert!(folder.read("d/cdata/runs.p8d.txt").starts_with("00020000"));
}

#[test]
fn a_recording_brings_its_own_save_and_leaves_the_real_one_alone() {
    let folder = Folder::with(&[("game.lua", &format!("{COUNT_RUNS} printh(rnd()..stat(6))"))]);
    folder.bonk8("-x game.lua --data-dir d");
    let recorded = folder.bonk8("-x game.lua --data-dir d --seed 9 -p hard --record run.txt").out;
    assert!(recorded.starts_with("2\n") && recorded.ends_with("hard\n"));
    folder.bonk8("-x game.lua --data-dir d");
    assert_eq!(folder.bonk8("-x game.lua --data-dir d --input run.txt").out, recorded);
    assert!(folder.read("d/cdata/runs.p8d.txt").starts_with("00030000"));
}

#[test]
fn a_recording_never_replaces_a_cart_or_its_own_input() {
    let folder = Folder::with(&[("game.lua", "x=1"), ("other.p8", "x=2"), ("run.txt", "1 x")]);
    for name in ["game.lua", "other.p8", "./run.txt"] {
        let (before, ran) = (folder.read(name), folder.bonk8(&format!("-x game.lua --input run.txt --record {name}")));
        assert!(ran.status == Some(1) && ran.err.contains("would write over") && folder.read(name) == before);
    }
}

#[test]
fn carts_pass_data_by_cstore_and_their_files_stay_as_they_are() {
    let level = "printh(@0 ..' '..@1 ..' '..stat(6)) printh(load'../outside')";
    let first = "poke(0,42) cstore(0,0,1,'level.p8') load('level',nil,'go')";
    let level = format!("__lua__\n{level}\n__gfx__\n0070\n");
    let folder = Folder::with(&[("game/first.p8", first), ("game/level.p8", &level), ("outside.p8", "printh'out'")]);
    assert_eq!(folder.bonk8("-x game/first.p8 --data-dir d").out, "42 7 go\nfalse\n");
    assert_eq!(folder.read("game/level.p8"), level);
    assert_eq!(folder.bonk8("-x game/level.p8 --data-dir d").out, "42 7 \nfalse\n");
}

#[test]
fn a_headless_gif_lasts_as_long_as_the_run() {
    let folder = Folder::with(&[("game.lua", "n=0 function _update60() n+=1 end function _draw() cls(n) end")]);
    assert_eq!(folder.bonk8("-x game.lua --frames 120 --gif run.gif").status, Some(0));
    let gif = gif::Decoder::new(std::fs::File::open(folder.path("run.gif")).unwrap()).unwrap();
    assert_eq!(gif.into_iter().map(|frame| frame.unwrap().delay).sum::<u16>(), 200);
}

#[test]
fn a_carts_captures_stay_in_the_data_folder() {
    let code =
        "extcmd('set_filename','../../shot') extcmd'audio_rec' flip() extcmd'screen' extcmd'video' extcmd'audio_end'";
    let folder = Folder::with(&[("game.lua", code)]);
    folder.bonk8("-x game.lua --data-dir a/b");
    for extension in ["png", "gif", "wav"] {
        let expected = folder.path(&format!("a/b/captures/%2e.%2f..%2fshot.{extension}"));
        assert_eq!(common::files(&folder.path(""), extension), [expected]);
    }
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
fn what_stops_a_window_from_opening_is_named() {
    let folder = Folder::with(&[("config/bonk8/keys.toml", "[player1]\r\n\r\nleft = 'Lefy'\r\n")]);
    let complaint = |config: &str| {
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_bonk8"));
        let output = program.env_clear().env("XDG_CONFIG_HOME", folder.path(config)).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(complaint("none").contains("--headless"));
    let message = complaint("config");
    assert!(message.contains("keys.toml:3") && message.contains("the nearest is `Left`"), "{message}");
}

#[test]
fn an_exported_program_plays_with_none_of_its_files() {
    let folder = Folder::with(&[
        ("src/game.p8", "__lua__\n#include main.lua\n__meta:hitbox__\n1 1 2 3 4\n"),
        ("src/main.lua", "printh((hbget(1))) load('levels/l'..2)"),
        ("src/levels/l2.p8", "printh'two' printh(#ls())"),
        ("src/unrelated.p8", "x=1"),
        ("src/extra.p8", "x=2"),
    ]);
    let exported = folder.bonk8("export src/game.p8 --bin game --with src/extra.p8");
    assert!(
        exported.err.ends_with("with game.p8, levels/l2.p8, extra.p8\n")
            && exported.err.contains("such as unrelated.p8"),
        "{}",
        exported.err
    );
    std::fs::remove_dir_all(folder.path("src")).unwrap();
    let played = std::process::Command::new(folder.path("game")).arg("--headless").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&played.stdout), "1\ntwo\n3\n");
}

#[test]
fn pictures_are_exported_together_or_not_at_all() {
    let folder = Folder::with(&[("plain.p8", "__gfx__\n8"), ("labelled.p8", "__label__\n8")]);
    let flags = "--sheet sheet.png --map map.png --label label.png";
    assert!(folder.bonk8(&format!("export plain.p8 {flags}")).err.contains("plain.p8 has no label"));
    assert!(folder.bonk8("export plain.p8 --sheet labelled.p8").err.contains("named like a cart"));
    assert!(common::files(&folder.path(""), "png").is_empty());
    folder.bonk8(&format!("export labelled.p8 {flags}"));
    let sizes = ["sheet.png", "map.png", "label.png"].map(|name| image::image_dimensions(folder.path(name)).unwrap());
    assert_eq!(sizes, [(128, 128), (1024, 512), (128, 128)]);
}

#[test]
fn a_game_finds_its_carts_by_their_downloaded_names_and_beside_each_other() {
    let folder = Folder::with(&[
        ("saga/1.p8", "printh(#ls()) load'gone' load'saga/levels/a.p8'"),
        ("saga/levels/a.p8", "reload(0,0,1,'b') printh(@0) poke(0,7) cstore(0,0,1,'b') load'b'"),
        ("saga/levels/b.p8", "__lua__\nprinth(@0) load'#cave'\n__gfx__\n50"),
        ("saga/b.p8", "printh'wrong'"),
        ("saga/cave-9.p8", "printh'old'"),
        ("saga/cave-11 (1).p8", "printh'cave'"),
        ("saga/all.m3u", "1.p8\r\n"),
    ]);
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("game.zip")).unwrap());
    for path in common::files(&folder.path("saga"), "p8") {
        let name = path.strip_prefix(folder.path("")).unwrap().to_string_lossy().into_owned();
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, &std::fs::read(&path).unwrap()).unwrap();
    }
    zip.finish().unwrap();
    assert_eq!(common::bonk8_in(&folder.path("saga"), &["1.p8", "--headless"]).out, "5\n5\n7\ncave\n");
    for game in ["saga/all.m3u", "game.zip"] {
        assert_eq!(folder.bonk8(&format!("{game} --headless")).out, "5\n5\n7\ncave\n", "{game}");
    }
    folder.bonk8("export saga/1.p8 --bin game");
    let played = std::process::Command::new(folder.path("game")).arg("--headless").output().unwrap();
    assert!(played.stdout.ends_with(b"5\n7\ncave\n"), "{played:?}");
}

#[test]
fn a_missing_cart_is_an_event_for_the_window() {
    let mut console = bonk8::Console::load("a.lua", b"load'one' load'#two'", bonk8::Options::default()).unwrap();
    let mut events = console.step(&bonk8::Input::default()).events;
    events.retain(|event| matches!(event, bonk8::Event::MissingCart(_)));
    assert_eq!(events, [bonk8::Event::MissingCart("two".to_owned())]);
}
