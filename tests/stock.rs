//! `--stock`, and the check that `export` makes of its own work. The figures of the limits are what official PICO-8
//! 0.2.7 printed for the same code.

mod common;

use common::{Folder, Ran};

const BOX: &str = "hb={0,0,7,7}";

fn game(code: &str) -> Folder {
    Folder::with(&[("game.lua", code)])
}

/// The native run, which must not fail, and the one with `--stock`.
fn both(folder: &Folder) -> [Ran; 2] {
    let runs = ["", "--stock"].map(|flag| folder.bonk8(&format!("run game.lua --headless --frames 20 {flag}")));
    assert_eq!(runs[0].status, Some(0), "{}", runs[0].err);
    runs
}

#[track_caller]
fn assert_says(ran: &Ran, status: i32, words: &[&str]) {
    assert_eq!(ran.status, Some(status), "{}", ran.err);
    for word in words {
        assert!(ran.err.contains(word) || ran.out.contains(word), "no `{word}` in:\n{}{}", ran.out, ran.err);
    }
}

#[test]
fn a_fifth_save_id_stops_the_cart_even_in_a_coroutine() {
    let code = "for id in all(split'a,b,a,c,d,b') do cartdata(id) end printh'four'
        coresume(cocreate(function() cartdata'A' end)) printh'five'";
    let [native, stock] = both(&game(code));
    assert_eq!((&*native.out, &*stock.out), ("four\nfive\n", "four\n"));
    assert_says(&stock, 1, &["too many cartdata() slots", "game.lua:2"]);
}

#[test]
fn save_ids_are_counted_anew_by_each_start_and_kept_by_a_state() {
    let [_, restarted] = both(&game("poke(0x8000,@0x8000+1) cartdata('g'..@0x8000) if (@0x8000<8) run()"));
    assert_says(&restarted, 0, &[]);

    let folder = game("for i=1,5 do cartdata('g'..i) flip() end");
    assert_says(&folder.bonk8("run game.lua --headless --stock --frames 3 --save-state s"), 0, &[]);
    assert_says(&folder.bonk8("run game.lua --headless --stock --state s"), 1, &["too many cartdata() slots"]);
}

#[test]
fn a_parameter_ends_at_a_zero_and_is_ignored_if_it_is_too_long() {
    let code = "n=@0x8000 poke(0x8000,n+1) printh(#stat(6)) s='' for i=1,1024 do s..='a' end
        if (n==0) run(s)
        if (n==1) run('ab\\0'..s)
        if (n==2) run(s..'a')
        if (n==3) load('next.p8',nil,s..'a')";
    let folder = Folder::with(&[("game.lua", code), ("next.p8", "__lua__\nprinth(#stat(6))")]);
    let [native, stock] = both(&folder);
    assert_eq!((&*native.out, &*stock.out), ("0\n1024\n1027\n1025\n1025\n", "0\n1024\n2\n2\n0\n"));
    assert_says(&stock, 0, &["over 1024 characters", "first zero byte"]);
}

#[test]
fn memory_is_counted_in_the_sizes_of_pico8() {
    let code = "function bytes(make)
         local list={} for i=1,1024 do list[i]=false end
         local before=stat(0) for i=1,1024 do list[i]=make(i) end
         printh(flr(stat(0)-before+.5))
        end
        bytes(function(i) return {1,2,3} end)
        bytes(function(i) return {a=1,b=2,c=3} end)
        bytes(function(i) local j=i return function() return i+j end end)
        bytes(function(i) return cocreate(bytes) end)
        bytes(function(i) return 'abcdef'..1000+i end)";
    assert_eq!(both(&game(code))[1].out, "56\n112\n88\n304\n33\n");
}

#[test]
fn memory_runs_out_at_two_mebibytes_and_garbage_does_not_count() {
    let holding = |kibibytes: usize| {
        let code = format!(
            "s='' for i=1,1000 do s..='a' end l={{}} for i=1,{kibibytes} do l[i]=s..i end\nfor i=1,3000 do g=s..-i end"
        );
        let [_, stock] = both(&game(&code));
        stock
    };
    assert_says(&holding(1950), 0, &[]);
    assert_says(&holding(2150), 1, &["out of memory: PICO-8 gives Lua 2 MiB", "game.lua:1"]);
}

#[test]
fn every_cart_of_a_game_is_held_to_the_tokens() {
    let large = format!("__lua__\n{}hbget(1)", "x=1 ".repeat(2725));
    let folder = Folder::with(&[("game.lua", "load'large.p8'"), ("large.p8", &large)]);
    assert_says(&both(&folder)[1], 1, &["cannot load `large.p8`", "tokens, and PICO-8 takes 8192"]);
    assert_says(&folder.bonk8("run large.p8 --headless --stock"), 1, &["tokens, and PICO-8 takes 8192"]);
}

#[test]
fn the_library_costs_its_own_cycles_and_errors_name_the_authors_lines() {
    let folder = Folder::with(&[
        ("game.p8", "__lua__\n-- title\n#include main.lua\nfail()\n"),
        ("main.lua", &format!("o={{x=0,y=0,{BOX}}} collided(o,o) printh(stat(1))\nfunction fail()\n o.z.z=1\nend\n")),
    ]);
    let [native, stock] = ["", "--stock"].map(|flag| folder.bonk8(&format!("run game.p8 --headless {flag}")));
    assert_says(&stock, 1, &["main.lua:3:6", "game.p8:4:1"]);
    assert_eq!(native.err, stock.err);
    assert!(native.out < stock.out, "{} {}", native.out, stock.out);
}

#[test]
fn an_error_inside_the_library_is_shown_at_the_authors_call() {
    let ran = game("x=1\nhbmap({y=0,spr=1},1)").bonk8("run game.lua --headless --stock");
    assert_says(&ran, 1, &["--> game.lua:2:1", "at (collision, from bonk8):"]);
}

#[test]
fn the_check_asks_for_a_cart_whose_name_is_made_up() {
    let folder = Folder::with(&[("game.lua", "load(chr(99,97,118,101))"), ("cave.p8", "__lua__\n")]);
    assert_says(&folder.bonk8("export game.lua out/stock.p8"), 1, &["opens cave.p8", "--with cave.p8"]);
    assert_says(&folder.bonk8("export game.lua out/stock.p8 --with cave.p8"), 0, &["cave.p8"]);
}

#[test]
fn tests_run_on_the_export_and_get_what_only_they_use() {
    let folder = game(&format!("hero={{x=0,y=0,{BOX}}} function _update() hbmove(hero,1,0) end"));
    let tests = format!(
        "function test_walk(game)
          game.step(3) hbmove(hero,99,0,{{list={{{{x=20,y=0,{BOX}}}}}}}) game.equal(hero.x,12)
         end
         function test_restarts(game) for i=1,5 do cartdata('g'..i) game.restart() end end
         function test_ids() for i=1,5 do cartdata('g'..i) end end"
    );
    folder.write("tests/all.lua", &tests);
    assert_says(&folder.bonk8("test game.lua"), 0, &["3 tests passed"]);
    let said = ["ok     test_walk", "ok     test_restarts", "FAILED test_ids", "all.lua:5"];
    assert_says(&folder.bonk8("test game.lua --stock"), 1, &said);
}

#[test]
fn an_export_that_parts_from_its_game_is_refused_with_a_replay_that_shows_it() {
    let folder = game("n=0 function _update60() n+=1 if (n>40 and btn(4)) run('a\\0b')\n printh(#stat(6)) end");
    folder.write("stock-check.txt", "my notes");
    let ran = folder.bonk8("export game.lua stock.p8");
    assert_says(&ran, 1, &["of the random buttons: it prints `1` in place of `3`", "--input stock-check-2.txt"]);
    assert!(!folder.path("stock.p8").exists());

    let frame: usize = ran.err.split("in frame ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    for (flag, last) in [("", "3"), ("--stock", "1")] {
        let printed = folder.bonk8(&format!("run game.lua --headless --input stock-check-2.txt {flag}")).out;
        assert_eq!(printed, "0\n".repeat(frame - 1) + last + "\n");
    }

    folder.bonk8("export game.lua stock.p8");
    assert!(folder.read("stock-check.txt") == "my notes" && !folder.path("stock-check-3.txt").exists());
    assert_says(&folder.bonk8("export game.lua stock.p8 --no-check"), 0, &["wrote stock.p8"]);
}

#[test]
fn the_screen_the_memory_the_sound_and_errors_are_all_compared() {
    for (code, words) in [
        ("pset(5,9,#stat(6))", "the screen differs, first at 5,9"),
        ("poke(0x4301,#stat(6))", "memory has 1 at 0x4301 in place of 3"),
        ("memset(0x3200,0x24,999) sfx(#stat(6))", "other sounds"),
        ("assert(#stat(6)==3)", "the export stops in frame 1"),
        ("hbmap({x=0,y=0,spr=1},0)", "the game stops in frame 1"),
    ] {
        let folder = game(&format!("if (stat(6)=='') run('a\\0b')\n{code}"));
        assert_says(&folder.bonk8("export game.lua stock.p8"), 1, &[words]);
    }
}

#[test]
fn replays_and_tests_reach_what_random_buttons_do_not() {
    let folder = game("n=0 function _update60() n=btn()==1 and n+1 or 0 if (n>99) cartdata('g'..n) end");
    folder.write("left.txt", "1 left\n");
    assert_says(&folder.bonk8("export game.lua stock.p8"), 0, &["plays the same in up to 30 seconds"]);
    assert_says(&folder.bonk8("export game.lua stock.p8 --input left.txt"), 1, &["frame 104 of left.txt"]);
    assert_says(&folder.bonk8("export game.lua page.html --input left.txt"), 1, &["this makes none"]);

    folder.write("tests/broken.lua", "function test_(");
    assert_says(&folder.bonk8("export game.lua stock.p8"), 0, &["left out the tests of"]);
    folder.write("tests/late.lua", "function test_late(game) n=99 game.hold(0) game.step(9) end");
    let said = ["frame 5 of test_late", "bonk8 test game.lua test_late --stock"];
    assert_says(&folder.bonk8("export game.lua stock.p8"), 1, &said);
}

#[test]
fn a_game_that_shows_its_cpu_and_memory_is_still_the_same() {
    let code = format!("o={{x=0,y=0,{BOX}}} function _draw() hbmove(o,1,0) cls() print(stat(1)..' '..stat(0)) end");
    assert_says(&game(&code).bonk8("export game.lua stock.p8"), 0, &["plays the same in"]);
}

#[test]
fn so_is_one_that_depends_on_the_order_of_keys_that_are_objects() {
    let code = format!(
        "things,set={{}},{{}} for i=1,9 do things[i]={{x=0,y=-8*i,{BOX}}} end
         hbpush({{x=0,y=0,{BOX}}},1,0,{{things[5],things[1]}},{{list=things}})
         for i=9,1,-1 do set[things[i]]=i end for _,i in pairs(set) do printh(i) end"
    );
    assert_says(&game(&code).bonk8("export game.lua stock.p8"), 0, &["plays the same in"]);
}

#[test]
fn the_costliest_frame_is_named_and_the_start_is_not_counted() {
    let work = "for i=1,21000 do local x=i*i*i*i end";
    let heavy_start = game(&format!("function _init() {work} end function _update60() end"));
    let ran = heavy_start.bonk8("export game.lua stock.p8");
    assert!(ran.out.contains("     1% of the CPU at its peak") && !ran.err.contains("warning"), "{}", ran.out);

    for code in [
        format!("n=0 function _update60() n+=1 if n==7 then {work} end end"),
        format!("_set_fps(60) {work} {work} for n=1,9 do if n==7 then {work} end flip() end"),
    ] {
        let ran = game(&code).bonk8("export game.lua stock.p8");
        assert_says(
            &ran,
            0,
            &["warning: stock PICO-8 will be late for 1 frame;", "frame 7 of the random buttons takes 121%"],
        );
    }
}

#[test]
fn a_game_that_fails_or_hangs_by_itself_is_exported_with_a_warning() {
    assert_says(&game("x.y=1").bonk8("export game.lua stock.p8"), 0, &["both stop in frame 1", "game.lua:1"]);
    assert_says(&game("while true do end").bonk8("export game.lua stock.p8"), 0, &["or never ends"]);
}
