//! `changed`, `drew`, `when` and `until` through `--eval`, and a profile of some frames.

mod common;

use common::{Folder, Ran, bonk8_in};

const GAME: &str = "hero={x=0,y=0,life=9,hb={0,0,7,7}} foes={1,2,3}
local n=0
function hurt(who)
 who.life-=1
end
function _update()
 n+=1
 if (n%10==0) hurt(hero)
 if (n%20==0) deli(foes)
 hbmove(hero,0,1)
 if (n==25) for i=1,20000 do end
end
function _draw()
 cls(1)
 rectfill(60,60,80,80,1)
 circ(0,0,4)
end";

fn ask(questions: &[&str]) -> Ran {
    let folder = Folder::with(&[("game.lua", GAME)]);
    let run = ["run", "game.lua", "--headless", "--frames", "35"];
    let words: Vec<_> = run.into_iter().chain(questions.iter().flat_map(|&it| ["--eval", it])).collect();
    bonk8_in(folder.0.path(), &words)
}

fn headlines(questions: &[&str]) -> Vec<String> {
    ask(questions).out.lines().filter(|line| !line.starts_with(' ')).map(str::to_owned).collect()
}

#[test]
fn changed_gives_the_statement_the_frame_and_the_stack_and_goes_back() {
    assert_eq!(
        ask(&["changed hero.life"]).out,
        "game.lua:4: frame 30: hero.life went from 7 to 6
  in hurt at game.lua:4: who.life-=1
  called from _update at game.lua:8: if (n%10==0) hurt(hero)\n"
    );
    assert_eq!(
        headlines(&["changed #foes"; 3]),
        [
            "game.lua:9: frame 20: #foes went from 3 to 2, by deli",
            "game.lua:1: frame 1: #foes went from nil to 3",
            "there is no earlier change: #foes began as nil"
        ]
    );
    assert_eq!(
        headlines(&["changed hero.y", "changed n"]),
        ["game.lua:10: frame 35: hero.y went from 34 to 35, by hbmove", "game.lua:7: frame 35: n went from 34 to 35"]
    );
}

#[test]
fn drew_lists_a_call_that_left_the_colour_as_it_was() {
    assert_eq!(
        headlines(&["drew 64,hero.y*2"]),
        [
            "game.lua:15: frame 35: rectfill(60,60,80,80,1) gave 64,70 colour 1",
            "game.lua:14: frame 35: cls(1) gave 64,70 colour 1"
        ]
    );
}

#[test]
fn when_looks_back_and_until_plays_on() {
    assert_eq!(
        headlines(&["when hero.y>12", "when count(foes)<3", "when hero.y<0", "until #foes==0", "n"]),
        [
            "game.lua:10: frame 13: hero.y>12 became true, by hbmove",
            "game.lua:9: frame 20: count(foes)<3 became true, by deli",
            "hero.y<0 has not been true at the end of any frame",
            "game.lua:9: frame 60: #foes==0 became true, by deli",
            "60"
        ]
    );
}

#[test]
fn when_finds_what_was_true_only_inside_a_frame() {
    assert_eq!(
        headlines(&["when n==7 and hero.y==6"]),
        ["game.lua:7: frame 7: n==7 and hero.y==6 became true, for part of the frame"]
    );
}

#[test]
fn a_bad_question_says_what_is_wrong_and_a_variable_may_have_its_name() {
    for (question, complaint) in [
        ("changed rnd()", "cannot be followed"),
        ("drew 128,0", "two numbers from 0 to 127"),
        ("when hero.y>", "cannot evaluate"),
        ("until hero.life>9 and n==0 and n==1", "within 10 minutes"),
        ("when (function() while true do end end)()", "endless loop"),
    ] {
        let ran = ask(&[question]);
        assert!(ran.status == Some(1) && ran.err.contains(complaint), "{question}: {}", ran.err);
    }
    assert_eq!(ask(&["when = 3", "when and 4"]).out, "4\n");
}

#[test]
fn a_profile_can_be_of_the_worst_frame_or_of_a_range() {
    let folder = Folder::with(&[("game.lua", GAME)]);
    let profile =
        |frames| folder.bonk8(&format!("run game.lua --headless --frames 35 --profile p --profile-frames {frames}"));
    let cycles_of_update =
        || folder.read("p").lines().find_map(|line| line.strip_prefix("_update ")?.parse::<u32>().ok());
    assert!(profile("worst").err.contains("frame 25 used"));
    assert!(cycles_of_update().unwrap() > 40_000);
    assert!(profile("2-24").err.contains("frames 2 to 24 used"));
    assert!(cycles_of_update().unwrap() < 4_000);
    assert!(profile("40").err.contains("the run's last was frame 35"));
    assert_eq!(profile("9-3").status, Some(2));
}
