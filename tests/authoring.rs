//! `new`, `check`, `test` and `api`, and the tutorial that uses them.

mod common;

use std::fs;

use common::{Folder, project};

fn new_game() -> Folder {
    let folder = Folder::with(&[]);
    assert_eq!(folder.bonk8("new hop").status, Some(0));
    folder
}

#[track_caller]
fn succeeds(folder: &Folder, line: &str) -> String {
    let ran = folder.bonk8(line);
    assert_eq!(ran.status, Some(0), "{line}:\n{}{}", ran.out, ran.err);
    ran.out
}

#[test]
fn a_new_game_is_clean_tested_and_fit_for_pico8() {
    let folder = new_game();
    succeeds(&folder, "check hop/hop.p8 --strict");
    assert!(succeeds(&folder, "test hop/hop.p8").ends_with("3 tests passed\n"));
    succeeds(&folder, "export hop/hop.p8 hop.p8.png");
    assert!(folder.read("hop/.bonk8/api.lua").contains("---@param r? number\n---@param colour? number\n"));
}

#[test]
fn new_overwrites_nothing() {
    let folder = Folder::with(&[("hop/tests/game.lua", "mine")]);
    let ran = folder.bonk8("new hop");
    assert!(ran.status == Some(1) && ran.err.contains("already exists"));
    assert!(folder.read("hop/tests/game.lua") == "mine" && !folder.path("hop/main.lua").exists());
}

#[test]
fn check_finds_globals_that_are_never_set() {
    let code = "function f(_ENV) return x end\nscore=0 local lives\nprint(scroe+lives+❎)";
    let folder =
        Folder::with(&[("read.lua", code), ("called.lua", "function _draw() circfil() end"), ("goto.lua", "goto a")]);
    let ran = folder.bonk8("check read.lua");
    assert_eq!((ran.status, ran.err.matches("warning").count()), (Some(0), 1), "{}", ran.err);
    assert!(ran.err.contains("read.lua:3:7") && ran.err.contains("did you mean `score`?"));
    for line in ["check read.lua --strict", "check called.lua", "check goto.lua"] {
        assert_eq!(folder.bonk8(line).status, Some(1), "{line}");
    }
}

#[test]
fn check_counts_tokens_as_pico8_does() {
    let folder = Folder::with(&[("game.lua", "local a={-1,b.c} a-=1 a=a-1 if (a) ?a")]);
    assert!(folder.bonk8("check game.lua").out.contains(" 19 of  8192 tokens"));
}

#[test]
fn a_failing_test_gives_its_line_and_the_others_still_run() {
    let tests = "function test_a(game)\n game.step(2)\n game.equal(n,3,'n')\nend\n\
                 function test_b(game) game.hold(❎,8) game.step() assert(pressed and btn(0,1)) end\n\
                 function test_c() while true do end end";
    let game = "local n=0 function _update() n+=1 pressed=btnp(❎) end";
    let ran = Folder::with(&[("game.lua", game), ("tests/all.lua", tests)]).bonk8("test game.lua");
    assert_eq!((ran.status, ran.out.as_str()), (Some(1), "FAILED test_a\nok     test_b\nFAILED test_c\n"));
    for part in ["n: expected 3, got 2", "all.lua:3:2", "endless loop", "2 of 3 tests failed"] {
        assert!(ran.err.contains(part), "{}", ran.err);
    }
}

#[test]
fn a_screen_is_stored_only_when_asked_and_then_compared() {
    let tests = "function test_look(game)\n game.step()\n game.screen'start'\nend";
    let folder = Folder::with(&[("game.lua", "function _draw() cls(1) end"), ("tests/look.lua", tests)]);
    assert!(folder.bonk8("test game.lua").err.contains("--update"));
    succeeds(&folder, "test game.lua --update");
    succeeds(&folder, "test game.lua");
    folder.write("game.lua", "function _draw() cls(1) line(5,6,7,6,8) end");
    let ran = folder.bonk8("test game.lua");
    assert!(ran.status == Some(1) && ran.err.contains("3 pixels, first at 5,6") && ran.err.contains("look.lua:3:2"));
    assert!(folder.path("tests/screens/start.actual.png").exists());
}

#[test]
fn the_api_page_is_up_to_date() {
    let page = fs::read_to_string(project("docs/api.md")).unwrap();
    let folder = Folder::with(&[]);
    assert!(succeeds(&folder, "api --markdown") == page, "run `cargo run -- api --markdown > docs/api.md`");
    assert!(succeeds(&folder, "api hbmove").starts_with("hbmove(a,dx,dy"));
    assert!(folder.bonk8("api circfil").err.contains("`circfill`"));
    assert!(succeeds(&folder, "completions bash").contains("--headless"));
}

/// Each `diff` block is applied to the file that it names, and each line of an `sh` block that needs no window is run.
#[test]
fn the_tutorial_works() {
    let (page, folder) = (fs::read_to_string(project("docs/tutorial.md")).unwrap(), Folder::with(&[]));
    let (mut here, mut last_tests) = (folder.path(""), String::new());
    for (kind, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if kind == "diff" {
            let (name, change) = block.split_once('\n').unwrap();
            let side = |other: char| -> String {
                change
                    .lines()
                    .filter(|line| !line.starts_with(other))
                    .map(|line| format!("{}\n", line.get(1..).unwrap_or("")))
                    .collect()
            };
            let path = here.join(name.strip_prefix("# ").unwrap());
            let text = fs::read_to_string(&path).unwrap();
            assert_eq!(text.matches(&side('+')).count(), 1, "{block}");
            fs::write(path, text.replace(&side('+'), &side('-'))).unwrap();
        }
        for line in block.lines().filter(|_| kind == "sh") {
            let words: Vec<_> = line.split('#').next().unwrap().split_whitespace().collect();
            match words[..] {
                ["cd", name] => here.push(name),
                ["bonk8", "run" | "edit", ..] | ["cargo", ..] => {}
                ["bonk8", command, ..] => {
                    let ran = common::bonk8_in(&here, &words[1..]);
                    assert!(ran.status == Some(0) && !ran.err.contains("warning"), "{line}: {}{}", ran.out, ran.err);
                    if command == "test" {
                        last_tests = ran.out;
                    }
                }
                _ => panic!("{line} is not a command that this test knows"),
            }
        }
    }
    assert!(last_tests.ends_with("6 tests passed\n"), "{last_tests}");
    assert!(
        here.join("hop.html").exists()
            && here.join("hop.p8.png").exists()
            && here.join("hop").with_extension(std::env::consts::EXE_EXTENSION).exists()
    );
}

#[test]
fn in_a_folder_with_one_cart_it_needs_no_name() {
    let folder = Folder::with(&[("tests/all.lua", "function test_one() end function test_two() end")]);
    assert!(folder.bonk8("check").err.contains("there is no cart in this folder"));
    folder.write("game.p8", "pico-8 cartridge\n__lua__\nx=1");
    assert_eq!(folder.bonk8("export game.p8 game.p8.png").status, Some(0));
    assert!(folder.bonk8("check").out.contains(" 3 of  8192 tokens"));
    assert!(folder.bonk8("test").out.contains("2 tests passed"));
    assert_eq!(folder.bonk8("test two").out, "ok     test_two\n1 test passed\n");
    folder.write("other.p8", "");
    assert!(folder.bonk8("test").err.contains("there are 2 carts in this folder"));
}

#[test]
fn a_test_can_restart_the_game_and_keep_its_save() {
    let game = "local lives=3 cartdata'best' best=dget(0) function _update() lives-=1 if (btn(5)) run'again'\nend";
    let tests = "function test_save(game)
         dset(0,7) junk=1 poke(0x4000,1) mset(0,0,9) game.step(2) game.equal(lives,1)
         game.restart() game.equal({best,lives,mget(0,0),junk},{7,3,0}) game.step() game.equal(lives,2)
         dset(0,8) run() game.equal(best,8)
         game.hold(5) game.step() game.equal({stat(6),lives},{'again',3})
        end";
    let ran = Folder::with(&[("game.lua", game), ("tests/all.lua", tests)]).bonk8("test game.lua");
    assert_eq!((ran.status, &*ran.err), (Some(0), ""));
}

#[test]
fn tables_are_compared_by_content_and_their_differences_shown() {
    let tests = "function test_same(game) local a,b={1},{1} a.me,b.me=a,b game.equal(a,b) end
        function test_other(game) game.equal({1,at={x=4},more={1,2}},{1,'b',at={x=3}},'hero') end";
    let ran = Folder::with(&[("game.lua", "function _draw() end"), ("tests/all.lua", tests)]).bonk8("test game.lua");
    assert_eq!(ran.out, "ok     test_same\nFAILED test_other\n");
    for line in [
        "hero: at [2]: expected \"b\", got [nil]",
        "at .at.x: expected 3, got 4",
        "at .more: expected [nil], got {1, 2}",
    ] {
        assert!(ran.err.contains(line), "{}", ran.err);
    }
}
