//! `export --bin`, for this system and for others, and what a cart asks of the player round it.

mod common;

use std::fs;
use std::process::Command;

use common::Folder;

const GAME: &str = "-- cats & <dogs>\n-- by someone\nprinth'mine'";
const WINDOWS_HEADER: usize = 0x40;

/// As much of a bonk8 for another system as `export` reads.
fn runtime(header: &[u8], version: &str) -> Vec<u8> {
    [header, format!("bonk8 runtime, release={version}\0").as_bytes()].concat()
}

fn with_runtimes() -> Folder {
    let (folder, version) = (Folder::with(&[("game.lua", GAME)]), env!("CARGO_PKG_VERSION"));
    let mut windows = [&b"MZ"[..], &[0; 0x3a], &[WINDOWS_HEADER as u8, 0, 0, 0], b"PE\0\0", &[0; 100]].concat();
    windows[WINDOWS_HEADER + 92] = 3;
    fs::write(folder.path("windows"), runtime(&windows, version)).unwrap();
    fs::write(folder.path("cut"), &windows[..100]).unwrap();
    fs::write(folder.path("mac"), runtime(b"\xcf\xfa\xed\xfe", version)).unwrap();
    fs::write(folder.path("linux"), runtime(b"\x7fELF", version)).unwrap();
    fs::write(folder.path("future"), runtime(b"\x7fELF", "99.0.0")).unwrap();
    fs::write(folder.path("other"), b"\x7fELF").unwrap();
    folder
}

fn output(program: &std::path::Path, flag: &str) -> String {
    // Another test's child may hold the file open for a moment, between its fork and its exec.
    let is_busy = |error: &std::io::Error| error.kind() == std::io::ErrorKind::ExecutableFileBusy;
    let mut tries = std::iter::repeat_with(|| Command::new(program).arg(flag).output());
    String::from_utf8(tries.find(|ran| !ran.as_ref().is_err_and(is_busy)).unwrap().unwrap().stdout).unwrap()
}

#[test]
fn a_wrong_runtime_or_name_is_refused() {
    let folder = with_runtimes();
    assert_eq!(folder.bonk8("export game.lua --bin made --runtime linux").status, Some(0));
    for (flags, words) in [
        ("out.exe --runtime linux", "give --runtime the path of bonk8 for Windows"),
        ("out.app --runtime windows", "a name for macOS, and the program is for Windows"),
        ("out --runtime future", "is bonk8 99.0.0"),
        ("out --runtime other", "is not bonk8"),
        ("out --runtime cut", "is not a program"),
        ("out --runtime made", "is an exported game"),
        ("linux --runtime linux", "linux"),
    ] {
        let ran = folder.bonk8(&format!("export game.lua --bin {flags}"));
        assert!(ran.status == Some(1) && ran.err.contains(words), "{flags}: {}", ran.err);
    }
    assert!(["out", "out.exe", "out.app"].iter().all(|name| !folder.path(name).exists()));
}

#[test]
fn a_windows_game_asks_for_no_console_window() {
    let folder = with_runtimes();
    assert_eq!(folder.bonk8("export game.lua --bin game --runtime windows").status, Some(0));
    assert_eq!(fs::read(folder.path("game.exe")).unwrap()[WINDOWS_HEADER + 92], 2);
}

#[test]
fn the_runtime_may_be_in_the_zip_file_that_it_came_in() {
    let folder = with_runtimes();
    for (archive, name) in [("download.zip", "bonk8-linux/bonk8"), ("other.zip", "bonk8/readme.txt")] {
        let mut zip = zip::ZipWriter::new(fs::File::create(folder.path(archive)).unwrap());
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::copy(&mut fs::File::open(folder.path("linux")).unwrap(), &mut zip).unwrap();
        zip.finish().unwrap();
    }
    assert_eq!(folder.bonk8("export game.lua --bin made --runtime download.zip").status, Some(0));
    assert!(fs::read(folder.path("made")).unwrap().starts_with(&fs::read(folder.path("linux")).unwrap()));
    assert!(folder.bonk8("export game.lua --bin none --runtime other.zip").err.contains("has no bonk8"));
}

#[test]
fn an_apps_icon_is_its_label_and_follows_that() {
    let (folder, icon) = (with_runtimes(), "pets.app/Contents/Resources/label.icns");
    for (digit, colour) in [("8", 8), ("c", 12)] {
        folder.write("game.p8", &format!("pico-8 cartridge\nversion 43\n__lua__\n__label__\n{digit}\n"));
        assert_eq!(folder.bonk8("export game.p8 --bin pets --runtime mac").status, Some(0));
        let file = fs::read(folder.path(icon)).unwrap();
        assert_eq!(file[..12], [b"icns", &(file.len() as u32).to_be_bytes(), b"ic07"].map(|it| *it).concat());
        assert_eq!(image::load_from_memory(&file[16..]).unwrap().into_rgb8()[(0, 0)].0, bonk8::PALETTE[colour]);
    }
    assert!(folder.read("pets.app/Contents/Info.plist").contains("<string>label.icns</string>"));
}

#[test]
fn an_app_has_its_program_unchanged_and_plays_the_carts_beside_it() {
    let folder = with_runtimes();
    let ran = folder.bonk8("export game.lua --bin pets --runtime mac");
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    let program = folder.path("pets.app/Contents/MacOS/pets");
    assert_eq!(fs::read(&program).unwrap(), fs::read(folder.path("mac")).unwrap());
    assert!(folder.read("pets.app/Contents/Info.plist").contains("<string>cats &amp; &lt;dogs&gt;</string>"));
    let program = program.with_extension(std::env::consts::EXE_EXTENSION);
    fs::copy(env!("CARGO_BIN_EXE_bonk8"), &program).unwrap();
    assert_eq!(output(&program, "--headless"), "mine\n");
    fs::remove_file(folder.path("pets.app/Contents/Resources/game.bonk8")).unwrap();
    let ran = Command::new(&program).arg("--headless").output().unwrap();
    assert!(!ran.status.success() && String::from_utf8_lossy(&ran.stderr).contains("game is missing"));
}

#[test]
fn a_mac_game_is_always_an_app_whose_edited_properties_are_kept() {
    let folder = with_runtimes();
    for code in ["-- one", "-- two"] {
        folder.write("game.lua", code);
        assert_eq!(folder.bonk8("export game.lua --bin pets --runtime mac").status, Some(0));
    }
    let properties = "pets.app/Contents/Info.plist";
    folder.write(properties, &folder.read(properties).replace("</dict>", "<key>CFBundleIconFile</key></dict>"));
    assert!(folder.bonk8("export game.lua --bin pets --runtime mac").err.contains("Info.plist is not an earlier"));
}

#[test]
fn a_games_help_is_its_own() {
    let folder = Folder::with(&[("game.lua", GAME)]);
    assert_eq!(folder.bonk8("export game.lua --bin game").status, Some(0));
    let help = output(&folder.program("game"), "--help");
    assert!(help.starts_with("cats & <dogs>\n") && help.contains("--fullscreen"), "{help}");
    assert!(["fantasy console", "export", "--watch", "CART"].iter().all(|word| !help.contains(word)), "{help}");
}

#[test]
fn rec_frames_films_each_flip_however_long_it_takes() {
    let code =
        "cls(9) flip() extcmd'rec_frames' for i=1,3 do for j=1,i*150 do cls(i) end flip() end extcmd'video' flip()";
    let folder = Folder::with(&[("film.lua", code)]);
    assert_eq!(folder.bonk8("film.lua --headless --data-dir data").status, Some(0));
    let film = fs::File::open(folder.path("data/captures/film_0.gif")).unwrap();
    let frames = gif::DecodeOptions::new().read_info(film).unwrap().into_iter().map(Result::unwrap);
    assert_eq!(frames.map(|frame| (frame.buffer[0], frame.delay)).collect::<Vec<_>>(), [(1, 3), (2, 3), (3, 4)]);
}

#[test]
fn a_replay_tells_the_cart_of_stepping() {
    let code = "function _update60() printh(stat(110)) end";
    let folder = Folder::with(&[("game.lua", code), ("run.txt", "version 3\n2 stepping\n3\n3 end\n")]);
    assert_eq!(folder.bonk8("game.lua --headless --input run.txt").out, "false\ntrue\nfalse\n");
}

#[test]
fn an_error_in_an_exported_game_names_the_include_and_not_its_folder() {
    let folder =
        Folder::with(&[("game.lua", "x=1\n#include private/fall.lua\nx=2"), ("private/fall.lua", "\n\nfall()")]);
    folder.bonk8("export game.lua --bin game");
    let ran = std::process::Command::new(folder.program("game")).arg("--headless").output().unwrap();
    let said = String::from_utf8_lossy(&ran.stderr);
    assert!(said.contains("fall.lua:3:1") && !said.contains("private"), "{said}");
}
