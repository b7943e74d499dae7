//! Seeing a game's values, and where its cycles go.

mod common;

use common::{Folder, Ran, bonk8_in, play};

const GAME: &str = "local speed=2 hero={x=0,name='al',bag={1,{2}}}
    function move(o) o.x+=speed for i=1,200 do o.y=rnd(i) end end
    function _update() move(hero) if (hero.x==10) for i=1,9000 do end
    end
    function _draw() cls() foreach({1,2},function(n) circfill(n,n,40) end) load=stat(1) end";

fn run(code: &str, words: &[&str]) -> Ran {
    let folder = Folder::with(&[("game.lua", code)]);
    bonk8_in(&folder.path(""), &[&["run", "game.lua", "--headless", "--frames", "10"], words].concat())
}

fn evaluated(code: &str, lines: &[&str]) -> Ran {
    run(code, &lines.iter().flat_map(|line| ["--eval", line]).collect::<Vec<_>>())
}

#[test]
fn an_error_lists_the_failing_functions_locals() {
    let code = "function hit(foe) local life,loot=4321,{1,2,{3},kind='gem'} for i=7,7 do foe.x+=nil end end";
    for call in ["hit{x=1}", "assert(coresume(cocreate(hit),{x=1}))"] {
        let said = play(&format!("{code} {call}")).err;
        for local in ["foe = {x=1}", "life = 4321", "loot = {1, 2, {...}, kind=\"gem\"}", "i = 7"] {
            assert!(said.contains(&format!(" {local}\n")), "{said}");
        }
    }
}

#[test]
fn the_locals_of_the_failing_line_come_first() {
    let said = play("function hit(foe,x)\n local a,b,speed=1,2\n foe.x+=speed\nend hit({x=1},5)").err;
    let places = ["foe =", "speed =", "x = 5", "a ="].map(|local| said.find(local).unwrap());
    assert!(places.is_sorted(), "{said}");
}

#[test]
fn an_expression_only_looks_and_a_statement_changes_the_game() {
    let lines =
        ["hero.x,speed", "move(hero)", "?hero.x\\3", "speed+=1 move(hero)", "do move(hero) end", "hero.x", "hero.bag"];
    assert_eq!(evaluated(GAME, &lines).out, "20, 2\n6\n25\n{1, {2}}\n");
    let said = evaluated(GAME, &["rnd(),stat(1)", "rnd(),stat(1)"]).out;
    assert_eq!(said.lines().next(), said.lines().nth(1));
}

#[test]
fn a_replay_runs_its_statements_before_their_steps() {
    let script = "version 3\n3 run=\"step=10\"\n4 end\n";
    let folder = Folder::with(&[
        ("game.lua", "local n,step=0,1 function _update60() n+=step printh(n) end"),
        ("run.txt", script),
    ]);
    assert_eq!(folder.bonk8("game.lua --headless --input run.txt").out, "1\n2\n12\n22\n");
}

#[test]
fn the_variables_of_a_game_that_has_failed_or_ended_can_be_seen() {
    let failed = evaluated("local top=1 function _init() local a={b=5} a.c.d=1 end", &["a.b+top", "a.b=6", "a"]);
    assert_eq!((failed.status, &*failed.out), (Some(1), "6\n{b=6}\n"));
    assert_eq!(evaluated("local list={7} g=1", &["stat(0)>0", "list[1]+g"]).out, "true\n8\n");
}

#[test]
fn what_cannot_be_evaluated_says_why() {
    for (line, cause) in [
        ("while true do end", "endless loop"),
        ("flip()", "waits for a frame"),
        ("run()", "cannot be stopped or started"),
        ("hero.bag.x.y", "attempt to index field 'x'"),
        ("1+", "expected a value"),
        ("goto nowhere", "no visible label"),
        ("f=function() end", "cannot be given new functions"),
    ] {
        let ran = evaluated(GAME, &[line]);
        assert!(ran.status == Some(1) && ran.err.contains(cause), "{line}: {}", ran.err);
    }
}

#[test]
fn a_profile_adds_up_to_the_cpu_load_and_leaves_the_run_alone() {
    let code = format!("{GAME} local draw=_draw function _draw() draw() printh(stat(1)..' '..rnd()) end");
    let folder = Folder::with(&[("game.lua", &code)]);
    let [plain, profiled] =
        ["", "--profile stacks"].map(|flag| folder.bonk8(&format!("run game.lua --headless --frames 10 {flag}")));
    assert_eq!(plain.out, profiled.out);
    let stacks = folder.read("stacks");
    let cycles = |line: &str| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap();
    let loads: f64 = plain.out.lines().map(|line| line.split(' ').next().unwrap().parse::<f64>().unwrap()).sum();
    // The main loop spends a little after the cart's last look.
    let unseen = stacks.lines().map(cycles).sum::<f64>() - loads * 279_620.0;
    assert!((0.0..10.0 * 400.0).contains(&unseen), "{unseen}");
    for stack in [
        "_update;move ",
        "_update;move;rnd ",
        "_draw;_draw;foreach;function at game.lua:5;circfill ",
        "(main loop);flip ",
    ] {
        assert!(stacks.lines().any(|line| line.starts_with(stack)), "{stacks}");
    }
    assert!(
        profiled.err.contains("frame 5,") && profiled.err.contains("game.lua:2  function move"),
        "{}",
        profiled.err
    );
}

#[test]
fn a_profile_follows_coroutines_and_restarts_and_keeps_names_as_text() {
    let code = "t={} t['<a>']=function() yield() end coresume(cocreate(t['<a>'])) if (stat(6)=='') run'again'";
    let folder = Folder::with(&[("game.lua", code)]);
    ["stacks", "graph.svg"]
        .iter()
        .for_each(|file| drop(folder.bonk8(&format!("run game.lua --headless --profile {file}"))));
    assert!(folder.read("stacks").contains("(top level);coresume;t['<a>'];yield "), "{}", folder.read("stacks"));
    assert!(
        folder.read("graph.svg").contains("<svg ")
            && folder.read("graph.svg").contains("<title>t[&apos;&lt;a&gt;&apos;] ")
    );
}
