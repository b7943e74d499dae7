//! `bonk8 explore`, and `game.reach` in tests.

mod common;

use std::fs;

use common::{Folder, Ran, bonk8_in, project};

/// A maze with a key at the end of one branch and a door in the other, behind a title screen.
const MAZE: &str = r#"
rows=split'###########,#.....#..k#,#.###.#.###,#.#...#...#,#.#.#####.#,#.#.......#,#.#########,#......d.e#,###########'
hero,state={x=1,y=1},"title"
function _update()
 if state=="title" then
  if (btnp(❎)) state="play"
  return
 end
 local x,y=hero.x+tonum(btnp(➡️))-tonum(btnp(⬅️)),hero.y
 if (x==hero.x) y+=tonum(btnp(⬇️))-tonum(btnp(⬆️))
 local tile=rows[y+1][x+1]
 if (tile=='#' or tile=="d" and not has_key) return
 hero.x,hero.y=x,y
 if (tile=="k") has_key=true
 if (tile=="e") state="won"
end
"#;

const WALK: &str = "local x=0\nfunction _update()\n if (btn(1)) x+=1\n if (btn(0)) x-=1\n x=mid(-50,x,50)\nend\n";

/// Each fault needs its own buttons, and the error a count that random ones do not come to.
const FAULTY: &str = "count,spin=0,0
function heavy()
 for i=1,30000 do for j=1,5 do end end
end
function stuck()
 while true do spin+=1 end
end
function _update()
 if btn()==2 then count+=1 elseif btn()!=0 then count=max(count-40) end
 if (count==300) hero.x=1
 if (btn()==4+16+32 and count==0 and t()>1) heavy()
 if (btn()==8+16+32 and t()>1 and t()<1.1) stuck()
 if (btn()==1+16) coresume(cocreate(function() missing() end))
 if count<0 then
  count=0
 end
end
";

fn explore(folder: &Folder, words: &[&str]) -> Ran {
    bonk8_in(folder.0.path(), &[&["explore", "game.lua"], words].concat())
}

fn value_after(folder: &Folder, replay: &str, code: &str) -> String {
    let ran = bonk8_in(folder.0.path(), &["run", "game.lua", "--headless", "--input", replay, "--eval", code]);
    ran.out.trim().to_owned()
}

#[track_caller]
fn assert_says(ran: &Ran, status: i32, texts: &[&str]) {
    let all = format!("{}{}", ran.out, ran.err);
    assert!(ran.status == Some(status) && texts.iter().all(|text| all.contains(text)), "{:?}\n{all}", ran.status);
}

fn names_in(folder: &Folder, name: &str) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder.path(name)).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn with_no_hint_it_fetches_the_key_and_its_replay_wins_in_a_new_process() {
    let folder = Folder::with(&[("game.lua", MAZE)]);
    let ran = explore(&folder, &["--goal", "state=='won'", "--budget", "400000", "--map", "map.png"]);
    assert_says(&ran, 0, &["reached state=='won'", "--input route.txt", "hero.x,hero.y"]);
    assert_eq!(value_after(&folder, "route.txt", "state"), "\"won\"");
    assert!(fs::read(folder.path("map.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_route_is_shortened_to_what_matters() {
    let folder = Folder::with(&[("game.lua", WALK)]);
    assert_says(&explore(&folder, &["--goal", "x>=40", "--budget", "100000", "--plain"]), 0, &["in 41 frames"]);
    // PICO-8 would not see a button in the first frame.
    assert_eq!(folder.read("route.txt"), "1\n2 right\n42\n# reaches x>=40\n");
}

#[test]
fn a_goal_that_is_not_reached_says_how_far_it_came_and_leaves_no_route() {
    let folder = Folder::with(&[("game.lua", WALK)]);
    let ran = explore(&folder, &["--goal", "x>60", "--budget", "20000", "--out", "way.txt"]);
    assert_says(&ran, 1, &["x is 50", "there may be one"]);
    assert!(!folder.path("way.txt").exists());
    assert_eq!(value_after(&folder, "way.nearest.txt", "x"), "50");
    assert_says(&explore(&folder, &["--goal", "x>5", "--buttons", "left,o", "--budget", "5000"]), 1, &["x is 0"]);
}

#[test]
fn hints_may_call_functions_and_fail_at_times() {
    let code = format!("{MAZE} function place() if (state=='play') return {{hero.x,hero.y}}\nend");
    let folder = Folder::with(&[("game.lua", &code)]);
    let words = ["--goal", "flr(hero.x)==9 and hero.y==7", "--by", "place()[1],place()[2]", "--by", "has_key"];
    assert_says(&explore(&folder, &[&words[..], &["--budget", "200000"]].concat()), 0, &["reached"]);
    assert_eq!(value_after(&folder, "route.txt", "state"), "\"won\"");
}

#[test]
fn it_starts_from_a_replay_or_a_state_and_its_own_replay_needs_neither() {
    let folder = Folder::with(&[("game.lua", WALK), ("left.txt", "1 left\n30\n")]);
    folder.bonk8("run game.lua --headless --input left.txt --frames 30 --save-state left.state");
    for start in [["--input", "left.txt"], ["--state", "left.state"]] {
        let ran =
            explore(&folder, &[&start[..], &["--goal", "x==0", "--budget", "50000", "--out", "back.txt"]].concat());
        assert_says(&ran, 0, &["in 29 frames"]);
        assert_eq!(value_after(&folder, "back.txt", "x,t()>1.9"), "0, true");
    }
}

#[test]
fn each_distinct_fault_gets_a_short_replay_that_shows_it_again() {
    let folder = Folder::with(&[("game.lua", FAULTY)]);
    let ran = explore(&folder, &["--budget", "150000", "--buttons", "left,right,up,down,o,x"]);
    assert_says(
        &ran,
        1,
        &["1 error, 1 hang, 1 coroutine error, 1 late frame", "heavy takes the most", "game.lua: 15\n"],
    );
    let files =
        ["coroutine-error-line-13.txt", "error-line-10.txt", "hang-line-6.txt", "late-frame-line-2.txt", "lcov.info"];
    assert_eq!(names_in(&folder, "findings"), files);
    assert!(folder.read("findings/lcov.info").contains("DA:14,1\nDA:15,0\n"));

    let replay = |name: &str| folder.bonk8(&format!("run game.lua --headless --input findings/{name} --eval spin!=0"));
    assert_says(&replay(files[0]), 0, &["a coroutine stopped"]);
    assert_says(&replay(files[1]), 1, &["game.lua:10", "hero"]);
    assert_says(&replay(files[2]), 0, &["true"]);
    let frames: Vec<u32> =
        ran.err.split("in frame ").skip(1).map(|rest| rest.split(':').next().unwrap().parse().unwrap()).collect();
    assert!(frames[0] < 330 && frames[1..] == [30, 2, 30], "{frames:?}");
}

#[test]
fn a_game_with_no_fault_passes() {
    let folder = Folder::with(&[("game.lua", WALK)]);
    assert_says(&explore(&folder, &["--budget", "5000"]), 0, &["found no error", "ran 4 of 4 lines"]);
}

#[test]
fn a_game_that_never_gets_past_its_first_frame_is_not_searched_for_long() {
    let folder = Folder::with(&[("game.lua", "function _init() missing() end")]);
    assert_says(&explore(&folder, &["--seconds", "100000"]), 1, &["found 1 error", "in frame 1:"]);
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let folder = Folder::with(&[("game.lua", &fs::read_to_string(project("carts/crown.p8")).unwrap())]);
    fs::rename(folder.path("game.lua"), folder.path("game.p8")).unwrap();
    folder.write("maze.lua", &MAZE.replace("state=\"won\"", "won()"));
    let results = [1, 2, 5].map(|threads| {
        let flags = format!("--seed 7 --threads {threads}");
        let route = folder.bonk8(&format!("explore game.p8 --goal hero.y<150 --budget 15000 --out way.txt {flags}"));
        let faults = folder.bonk8(&format!("explore maze.lua --budget 150000 --out found {flags}"));
        assert_eq!((route.status, faults.status), (Some(0), Some(1)), "{}{}", route.err, faults.err);
        let frames = [route, faults].map(|ran| ran.out.split(" in ").next().unwrap().to_owned());
        (frames, ["way.txt", "found/error-line-15.txt", "found/lcov.info"].map(|name| folder.read(name)))
    });
    assert!(results[0] == results[1] && results[0] == results[2], "{results:?}");
}

#[test]
fn a_game_that_reads_its_screen_is_played_as_it_really_goes() {
    for reading in ["pget(x,0)", "@(0x6000+x\\2)", "peek(0x6000+x\\2)", "(memcpy(0x4300,0x6000,64) or @(0x4300+x\\2))"]
    {
        let update = format!("function _update() if (btn(1)) x+=1\n if (x>20 and {reading}>0) is_on_wall=true\nend");
        let folder = Folder::with(&[("game.lua", &format!("x=0 rectfill(30,0,127,0,8)\n{update}"))]);
        assert_says(&explore(&folder, &["--goal", "is_on_wall", "--budget", "50000"]), 0, &["in 31 frames"]);
    }
}

#[test]
fn it_follows_a_game_into_its_other_carts_and_touches_no_save() {
    let first =
        "cartdata'hub' dset(0,1) cstore(0,0,8) printh('x','log') function _update() if (btn(4)) load'level.p8'\nend";
    let level = format!("pico-8 cartridge\n__lua__\n{}", WALK.replace("x=mid", "assert(x<9) x=mid"));
    let folder = Folder::with(&[("game.lua", first), ("level.p8", &level)]);
    let ran = explore(&folder, &["--budget", "20000", "--out", "found"]);
    assert_says(&ran, 1, &["level.p8:7", "found 1 error"]);
    assert_says(&folder.bonk8("run game.lua --headless --input found/error-line-7.txt"), 1, &["level.p8:7"]);
    assert_eq!(names_in(&folder, ""), ["found", "game.lua", "level.p8"]);
}

#[test]
fn mistakes_are_named_before_the_search_and_cost_no_file() {
    let folder = Folder::with(&[("game.lua", MAZE), ("route.txt", "mine")]);
    for (words, status, text) in [
        (&["--goal", "hreo.x>3"][..], 1, "did you mean `hero`"),
        (&["--goal", "hero.x>"], 1, "cannot read `hero.x>`"),
        (&["--goal", "state,state"], 1, "one expression"),
        (&["--goal", "(function() while 1 do end end)()"], 1, "endless loop"),
        (&["--by", ""], 1, "it is empty"),
        (&["--goal", "state", "--out", "game.lua"], 1, "would write over game.lua"),
        (&["--goal", "state", "--map", "game.lua"], 1, "would write over game.lua"),
        (&["--goal", "state", "--out", "nowhere/way.txt"], 1, "cannot write"),
        (&["--buttons", "jump"], 2, "`jump` is none of"),
        (&["--seconds", "0"], 2, "above 0"),
    ] {
        assert_says(&explore(&folder, words), status, &[text]);
    }
    assert_says(&explore(&folder, &["--goal", "state=='play'"]), 0, &["route-2.txt"]);
    assert_eq!([folder.read("game.lua"), folder.read("route.txt")], [MAZE, "mine"]);
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_keeps_what_it_has() {
    use std::process::{Command, Stdio};
    let folder = Folder::with(&[("game.lua", "function _update() assert(not btn(5)) end")]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_bonk8"));
    let command = command.args(["explore", "--seconds", "1000", "game.lua"]).current_dir(folder.0.path());
    let search = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !folder.path("findings").exists() {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", search.id())]).status().unwrap().success());
    assert!(!search.wait_with_output().unwrap().status.success());
    assert_eq!(names_in(&folder, "findings"), ["error-line-1.txt", "lcov.info"]);
}

const REACHES: &str = "function test_there_and_back(game)
 game.reach('x==12')
 game.equal(x,12)
 game.step(3)
 game.equal(x,12)
 game.restart()
 local wanted=-7
 game.reach(function() return x==wanted end,{by=function() return x end,buttons={⬅️,🅾️},budget='50000'})
 game.reach('x==-3',{by={'x',function() end},seed=2})
 game.equal(x,-3)
end
";

#[test]
fn a_test_keeps_its_routes_and_searches_again_only_when_one_fails() {
    let folder = Folder::with(&[("game.lua", WALK), ("tests/walk.lua", REACHES)]);
    let searches = || {
        let ran = folder.bonk8("test game.lua");
        assert_says(&ran, 0, &["1 test passed"]);
        ran.out.matches("found a route").count()
    };
    assert_eq!([searches(), searches()], [3, 0]);
    let kept = ["2.", "3.", ""].map(|number| format!("walk.test_there_and_back.{number}txt"));
    assert_eq!(names_in(&folder, "tests/routes"), kept);
    folder.write("game.lua", &WALK.replace("x+=1", "x+=.5"));
    assert_eq!([searches(), searches()], [2, 0]);
    assert_says(&folder.bonk8("test game.lua --stock"), 0, &["1 test passed"]);
    let exported = folder.bonk8("export game.lua stock.p8");
    assert_says(&exported, 0, &["plays the same in 1 test"]);

    let route = format!("tests/routes/{}", kept[2]);
    folder.write(&route, "<<<<<<< mine\n");
    assert_says(&folder.bonk8("test game.lua"), 1, &[&kept[2], "walk.lua:2"]);
    assert_eq!(folder.read(&route), "<<<<<<< mine\n");
    fs::remove_file(folder.path(&route)).unwrap();
    assert_says(&folder.bonk8("export game.lua again.p8"), 0, &["no route that works yet"]);
}

#[test]
fn a_goal_out_of_reach_or_a_bad_option_fails_the_test_at_its_line() {
    for (call, text) in [
        ("'x>60',{budget=5000}", "x is 50"),
        ("x>60", "a goal is an expression in quotes or a function, and not false"),
        ("'y_y>60'", "nowhere in the game's code"),
        ("'x>6',{tries=1}", "no option \"tries\""),
        ("'x>6',{budget=50000}", "in quotes if it is over 32767"),
        ("'x>6',{buttons={6}}", "a button is 0 to 5"),
    ] {
        let test = format!("function test_far(game)\n game.reach({call})\nend");
        let folder = Folder::with(&[("game.lua", WALK), ("tests/far.lua", &test.replace("y_y", "y'..'_y"))]);
        assert_says(&folder.bonk8("test game.lua"), 1, &[text, "far.lua:2"]);
        assert!(!folder.path("tests/routes").exists());
    }
}

#[test]
fn the_built_in_games_can_be_finished_by_their_kept_routes() {
    for game in ["platformer", "crown"] {
        let names = [format!("carts/{game}.p8"), format!("tests/games/{game}.lua")];
        let route = format!("tests/games/routes/{game}.test_it_can_be_finished.txt");
        let files = [&names[0], &names[1], &route].map(|name| (name, fs::read_to_string(project(name)).unwrap()));
        let folder = Folder::with(&files.each_ref().map(|(name, text)| (&name[..], &text[..])));
        let ran = folder.bonk8(&format!("test {} --tests {}", names[0], names[1]));
        assert_eq!(ran.out, "ok     test_it_can_be_finished\n1 test passed\n", "{}", ran.err);
    }
}
