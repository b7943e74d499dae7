//! No slip of the arguments, full disk or interruption costs a file, and what cannot be kept is reported.

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use common::{Folder, files, project};

const HEADER: &str = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\n";

/// A game with an include, a sheet, hitboxes, and a second cart that has files of its own.
fn game() -> Folder {
    let folder = Folder::with(&[
        ("g.p8", &format!("{HEADER}#include lib.p8\n#include code.txt\n__meta:sheet__\nsheet.png\n")),
        ("lib.p8", "function next_level() load'level' end"),
        ("code.txt", "x=1"),
        ("level.p8", "__lua__\n#include level.txt\n"),
        ("level.txt", "x=2"),
        ("cart.bak", &format!("{HEADER}x=3\n")),
        ("r.txt", "1 x"),
    ]);
    assert_eq!(folder.bonk8("export level.p8 l.p8.png --sheet sheet.png").status, Some(0));
    fs::copy(folder.path("l.p8.png"), folder.path("cart.png")).unwrap();
    fs::hard_link(folder.path("sheet.png"), folder.path("twin.png")).unwrap();
    folder
}

fn start(folder: &Folder, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bonk8"));
    command.args(line.split(' ')).current_dir(folder.path(""));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn wait_for_a_line(pipe: &mut Option<impl std::io::Read>) -> String {
    BufReader::new(pipe.as_mut().unwrap()).lines().next().unwrap().unwrap()
}

#[test]
fn no_output_replaces_what_is_read_or_a_cart() {
    let folder = game();
    let run =
        ["--screenshot", "--gif", "--wav", "--hashes", "--record"].map(|flag| format!("-x g.p8 --input r.txt {flag}"));
    let export = ["--map", "--sheet", "--bin"].map(|flag| format!("export g.p8 {flag}"));
    let victims = ["./g.p8", "code.txt", "twin.png", "level.txt", "l.p8.png", "cart.png", "cart.bak"];
    let pairs = run.iter().chain(&export).flat_map(|line| victims.map(|victim| (line.as_str(), victim)));
    for (line, victim) in
        pairs.chain([(&*run[3], "r.txt"), ("--headless --screenshot", "g.p8"), ("export g.p8", "lib.p8")])
    {
        let before = fs::read(folder.path(victim)).unwrap();
        let ran = folder.bonk8(&format!("{line} {victim}"));
        assert!(ran.status == Some(1) && ran.err.contains("would write over"), "{line} {victim}: {}", ran.err);
        assert!(fs::read(folder.path(victim)).unwrap() == before);
    }
    assert!(folder.bonk8("-x g.p8 --gif out --wav ./out").err.contains("writes too"));
    for _ in 0..2 {
        assert_eq!(folder.bonk8("-x g.p8 --frames 1 --screenshot g.p8.png --hashes h.txt").status, Some(0));
    }
}

#[test]
fn only_an_unedited_export_is_replaced_without_force() {
    let folder = Folder::with(&[("one.lua", "x=1"), ("two.lua", "x=2")]);
    let outputs = ["out.p8", "out.p8.png", "out.p8.rom", "out.html", "out.zip"].map(|out| (out, folder.path(out)));
    for (out, path) in outputs.into_iter().chain([("--bin game", folder.program("game"))]) {
        for game in ["one.lua", "two.lua"] {
            let ran = folder.bonk8(&format!("export {game} {out}"));
            assert_eq!(ran.status, Some(0), "{out}: {}", ran.err);
        }
        let mut edited = fs::read(&path).unwrap();
        if out.ends_with(".png") {
            let mut picture = image::open(&path).unwrap().into_rgba8();
            picture[(3, 100)].0[0] ^= 0x80;
            picture.save(&path).unwrap();
            edited = fs::read(&path).unwrap();
        } else if path.starts_with(folder.path("game.app")) {
            edited = b"a script".to_vec();
        } else {
            edited[70] ^= 1;
        }
        for work in [&edited[..], b"by hand"] {
            fs::write(&path, work).unwrap();
            let ran = folder.bonk8(&format!("export one.lua {out}"));
            assert!(ran.status == Some(1) && fs::read(&path).unwrap() == work, "{out}: {}", ran.err);
        }
        assert_eq!(folder.bonk8(&format!("export one.lua {out} --force")).status, Some(0));
    }
}

#[test]
fn an_export_stays_one_through_git_and_from_the_first_release() {
    let folder = Folder::with(&[("one.lua", "x=1"), ("two.lua", "x=2"), ("same.p8", &format!("{HEADER}x=1\n"))]);
    folder.bonk8("export two.lua out.p8");
    folder.write("out.p8", &folder.read("out.p8").replace('\n', "\r\n"));
    for kept in ["export-1.p8", "export-1.p8.png"] {
        fs::copy(project("tests/kept").join(kept), folder.path(kept)).unwrap();
    }
    for out in ["out.p8", "same.p8", "export-1.p8", "export-1.p8.png"] {
        assert_eq!(folder.bonk8(&format!("export one.lua {out}")).status, Some(0), "{out}");
    }
}

#[test]
fn an_export_names_what_it_takes_from_outside_the_games_folder() {
    let folder = Folder::with(&[
        ("game/a.p8", "__lua__\n#include ../shared.lua\n#include own.lua\nload'b'\n__meta:sheet__\n../art.png\n"),
        ("game/b.p8", "__lua__\n#include ../level.lua\n"),
        ("game/own.lua", "x=1"),
        ("shared.lua", "y=1"),
        ("level.lua", "z=1"),
    ]);
    folder.bonk8("export shared.lua --sheet art.png");
    let said = folder.bonk8("export game/a.p8 a.html").err;
    for name in ["shared.lua", "art.png", "level.lua"] {
        assert!(said.contains(&format!("{name}, from outside its folder")), "{said}");
    }
    assert!(!said.contains("own.lua"), "{said}");
}

#[test]
fn an_export_keeps_foreign_letters_or_says_what_it_drops() {
    let cart = format!("{HEADER}x=1\n-- déjà vu, 90º ★\n__meta:notes__\nmine\n");
    let folder = Folder::with(&[("a.p8", &cart)]);
    folder.bonk8("export a.p8 b.p8");
    assert!(folder.read("b.p8").starts_with(&cart));
    for out in ["b.p8.png", "b.p8.rom"] {
        let said = folder.bonk8(&format!("export a.p8 {out}")).err;
        assert!(said.contains("no place for __meta:notes__") && said.contains("lacks, at a.p8:5"), "{said}");
    }
}

#[test]
fn a_save_that_cannot_be_written_is_a_failure_however_many_notices_came_first() {
    for code in ["cartdata'q' dset(0,1)", "cstore()", "printh('x','log')", "extcmd'screen'"] {
        let folder = Folder::with(&[("game.lua", &format!("for i=1,30 do load('no'..i) end {code}")), ("plain", "")]);
        let ran = folder.bonk8("-x game.lua --data-dir plain");
        assert!(
            ran.status == Some(1) && (ran.err.contains("not saved") || ran.err.contains("cannot save")),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_save_is_tried_again_until_it_is_written() {
    let code = format!("cartdata'k' dset(0,777) function _update() printh'{}' end", ".".repeat(8000));
    let folder = Folder::with(&[("game.lua", &code), ("data", "")]);
    // No one reads what it prints, so it soon waits, and takes no time from other tests.
    let mut game = start(&folder, "-x game.lua --data-dir data --frames 200");
    assert!(wait_for_a_line(&mut game.stderr).contains("cannot write"));
    fs::remove_file(folder.path("data")).unwrap();
    assert!(game.wait_with_output().unwrap().status.success());
    assert!(folder.read("data/cdata/k.p8d.txt").starts_with("03090000"));
}

#[test]
fn two_programs_keep_each_others_numbers() {
    let code = "cartdata'two' i=tonum(stat(6)) s='' for n=1,999 do s..='.' end for n=1,2000-i*999 do printh(s) end
        dset(i,99) poke(i,i) cstore(i,i,1)";
    let folder = Folder::with(&[("game.lua", code), ("show.lua", "reload(0,0,3,'game') printh(@1 ..@2)")]);
    fs::rename(folder.path("game.lua"), folder.path("game.p8")).unwrap();
    // The first has read the save, and waits for its output to be read while the second runs.
    let mut first = start(&folder, "-x game.p8 -home d -p 1");
    wait_for_a_line(&mut first.stdout);
    assert_eq!(folder.bonk8("-x game.p8 -home d -p 2").status, Some(0));
    assert!(first.wait_with_output().unwrap().status.success());
    assert!(folder.read("d/cdata/two.p8d.txt").starts_with("000000000063000000630000"));
    assert_eq!(folder.bonk8("-x show.lua -home d").out, "12\n");
}

#[test]
fn stored_data_follows_its_folder_and_no_other_game_gets_it() {
    let count = "reload(0,0,1,'slot') poke(0,@0+1) cstore(0,0,1,'slot') printh(@0)";
    let folder = Folder::with(&[("a/main.p8", count), ("other/main.p8", &format!("{count} x=1"))]);
    let play = |game: &str| folder.bonk8(&format!("-x {game}/main.p8 -home d")).out;
    assert_eq!(play("a"), "1\n");
    assert_eq!(play("a"), "2\n");
    fs::rename(folder.path("a"), folder.path("b")).unwrap();
    assert_eq!([play("other"), play("b"), play("b")], ["1\n", "3\n", "4\n"]);
    assert_eq!(files(&folder.path("d"), "p8").len(), 2);
}

#[test]
fn an_exported_program_finds_its_game_or_says_that_it_is_missing() {
    let folder = Folder::with(&[("game.lua", "printh'mine'")]);
    folder.bonk8("export game.lua --bin game");
    let game = folder.program("game");
    let program = fs::read(&game).unwrap();
    let play = |bytes: &[u8]| {
        fs::write(&game, bytes).unwrap();
        // Another test's child may hold the file open for a moment, between its fork and its exec.
        let run = || Command::new(&game).arg("--headless").output();
        let is_busy = |error: &std::io::Error| error.kind() == std::io::ErrorKind::ExecutableFileBusy;
        std::iter::repeat_with(run).find(|outcome| !outcome.as_ref().is_err_and(is_busy)).unwrap().unwrap()
    };
    assert_eq!(play(&[&program[..], &[7; 5000]].concat()).stdout, b"mine\n");
    if !cfg!(target_os = "macos") {
        let cut = play(&program[..program.len() - 100]);
        assert!(!cut.status.success() && String::from_utf8_lossy(&cut.stderr).contains("game is missing"));
    }
}

#[test]
fn a_tool_cart_is_told_what_was_dropped() {
    let folder = Folder::with(&[("tool.p8", "printh('a','log') cstore() extcmd'screen' function _update() end")]);
    let said = folder.bonk8("-x tool.p8").err;
    for part in ["after 1800 frames", "-home FOLDER", "FOLDER/logs", "FOLDER/cstore", "FOLDER/captures"] {
        assert!(said.contains(part), "{said}");
    }
    assert!(!folder.bonk8("-x tool.p8 -home h --frames 2").err.contains("dropped"));
}

#[test]
fn pico8s_export_flag_converts_carts_and_writes_sounds() {
    let folder = Folder::with(&[("a.p8", "__lua__\nprinth'hi'\n__sfx__\n0001000018050\n00\n0001000018050\n")]);
    assert_eq!(folder.bonk8("a.p8 -export b.p8.png").status, Some(0));
    assert_eq!(folder.bonk8("-x b.p8.png").out, "hi\n");
    folder.bonk8("a.p8 -export s%d.wav");
    assert_eq!(files(&folder.path(""), "wav"), [folder.path("s0.wav"), folder.path("s2.wav")]);
}

#[test]
fn findings_on_a_long_line_show_only_their_place() {
    let line: String = (0..2000).map(|number| format!("a=v{number} ")).collect();
    let said = Folder::with(&[("game.lua", &line)]).bonk8("check game.lua").err;
    assert!(
        said.contains(&format!("game.lua:1:{}\n", line.find("v1999").unwrap() + 1)),
        "{}",
        &said[said.len() - 600..]
    );
    assert!(said.lines().all(|line| line.len() < 200));
}

#[test]
fn a_closed_pipe_is_no_error() {
    for line in ["demos", "--licenses", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(env!("CARGO_BIN_EXE_bonk8")).arg(line).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}");
    }
}

#[test]
fn a_name_that_windows_keeps_is_refused_there_and_warned_of_elsewhere() {
    let ran = Folder::with(&[]).bonk8("new what?");
    assert!(ran.err.contains("Windows allows no `?`") && ran.status == Some(i32::from(cfg!(windows))), "{}", ran.err);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{FileTypeExt, symlink};
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn links_and_pipes_are_written_through() {
        let folder = Folder::with(&[("game.lua", "cartdata'k' dset(0,1)"), ("d/cdata/other", "")]);
        symlink("../../synced.txt", folder.path("d/cdata/k.p8d.txt")).unwrap();
        symlink("real.p8", folder.path("link.p8")).unwrap();
        folder.bonk8("-x game.lua -home d");
        folder.bonk8("export game.lua link.p8");
        assert!(folder.read("synced.txt").starts_with("0001") && folder.read("real.p8").starts_with(HEADER));

        assert!(Command::new("mkfifo").arg(folder.path("pipe.p8")).status().unwrap().success());
        let export = start(&folder, "export game.lua pipe.p8");
        assert_eq!(folder.read("pipe.p8"), folder.read("real.p8"));
        assert!(export.wait_with_output().unwrap().status.success());
        assert!(folder.path("pipe.p8").metadata().unwrap().file_type().is_fifo());
    }

    #[test]
    fn a_full_disk_is_a_failure_and_leaves_no_stubs() {
        let folder = Folder::with(&[("game.lua", "x=1"), ("old.txt", "old")]);
        let lines = ["new hop", "demos shooter --copy", "-x game.lua --record old.txt", "-x game.lua --wav old.txt"];
        for line in lines.into_iter().chain(["export game.lua a.p8", "-x game.lua --record a.txt --gif a.gif"]) {
            // To the program, a limit of 0 on the size of files is much like a full disk.
            let script = format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {line}");
            let mut shell = Command::new("sh");
            let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_bonk8")]).current_dir(folder.path("")).output();
            assert_eq!(output.unwrap().status.code(), Some(1), "{line}");
            assert_eq!(
                (fs::read_dir(folder.path("")).unwrap().count(), &*folder.read("old.txt")),
                (2, "old"),
                "{line}"
            );
        }
    }

    #[test]
    fn an_interrupted_run_finishes_its_files() {
        let folder =
            Folder::with(&[("game.lua", "flip() flip() printh'going' function _draw() for i=1,9999 do end end")]);
        let mut game = start(&folder, "-x game.lua --frames 99999999 --gif a.gif --wav a.wav --screenshot a.png");
        wait_for_a_line(&mut game.stdout);
        Command::new("sh").args(["-c", &format!("kill -INT {}", game.id())]).status().unwrap();
        assert_eq!(game.wait().unwrap().signal(), Some(2));
        assert!(hound::WavReader::open(folder.path("a.wav")).unwrap().len() > 700);
        assert_eq!(image::image_dimensions(folder.path("a.png")).unwrap(), (128, 128));
        assert!(gif::Decoder::new(fs::File::open(folder.path("a.gif")).unwrap()).unwrap().into_iter().count() > 0);
    }
}

#[test]
#[cfg(unix)]
fn no_output_replaces_a_sheet_that_the_game_reaches_through_a_link() {
    let folder = Folder::with(&[("game/a.p8", "__lua__\nflip()\n__meta:sheet__\nsheet.png\n"), ("b.lua", "flip()")]);
    folder.bonk8("run b.lua --headless --screenshot picture");
    std::os::unix::fs::symlink("../picture", folder.path("game/sheet.png")).unwrap();
    let picture = fs::read(folder.path("picture")).unwrap();
    let said = folder.bonk8("run game/a.p8 --headless --hashes picture").err;
    assert!(said.contains("which this command reads"), "{said}");
    assert_eq!(fs::read(folder.path("picture")).unwrap(), picture);
}
