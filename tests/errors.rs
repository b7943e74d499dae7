//! What an author is told when something is wrong.

mod common;

use common::{Folder, play};

#[track_caller]
fn assert_fails(code: &str, parts: &[&str]) {
    let ran = play(code);
    assert_eq!(ran.status, Some(1), "{}", ran.err);
    for part in parts {
        assert!(ran.err.contains(part), "no {part:?} in:\n{}", ran.err);
    }
}

#[test]
fn a_runtime_error_names_the_line_the_column_and_the_callers() {
    let code = "function move(o)\n if (o) o.x+=speeed*2\nend\nspeed=1\nfunction _update() foreach({{x=1}},move) end";
    let parts = [
        "game.lua:2:14",
        "if (o) o.x+=speeed*2",
        "^^^^^^",
        "did you mean `speed`?",
        "called from _update at game.lua:5",
    ];
    assert_fails(code, &parts);
}

#[test]
fn an_unknown_function_suggests_the_nearest() {
    assert_fails("pirnt'hi'", &["attempt to call global 'pirnt'", "did you mean `print`?"]);
    assert_fails("colided({},{})", &["did you mean `collided`?"]);
}

#[test]
fn an_error_in_a_coroutine_keeps_its_own_place() {
    let code = "hero={}\nfunction hero:leap() self:jump() end\nc=cocreate(function()\n hero:leap()\nend)\n";
    assert_fails(
        &format!("{code}assert(coresume(c))"),
        &["game.lua:2:27", "in hero:leap", "game.lua:4:2", "game.lua:6:1"],
    );
    let ignored = play(&format!("{code}coresume(c)"));
    assert!(ignored.status == Some(0) && ignored.err.contains("a coroutine stopped on an error: game.lua:2:27"));
}

#[test]
fn an_error_in_an_include_names_that_file() {
    let cart = "pico-8 cartridge\nversion 43\n__lua__\nx=1\n#include lib/a.lua\nf()\n";
    let ran = Folder::with(&[("game.p8", cart), ("lib/a.lua", "\nfunction f() x.y=1 end")]).bonk8("-x game.p8");
    assert!(ran.err.contains("a.lua:2:14") && ran.err.contains("the top level at game.p8:6:1"), "{}", ran.err);
}

#[test]
fn syntax_errors_name_their_cause() {
    assert_fails("if x=1 then end", &["game.lua:1:5", "compare with `==`"]);
    assert_fails("function f()\n if x then\n  y=1\nend\nfunction g() end", &["game.lua:2:2", "this `if` has no `end`"]);
    assert_fails("x='abc\ny=1", &["game.lua:1:3", "does not end"]);
    assert_fails("x=1..'a'", &["put a space before `..`"]);
    assert_fails("if (x) f(1,\n2)", &["the end of the line"]);
    assert_fails("x=1\ngoto nowhere", &["game.lua:2:1", "no visible label 'nowhere'"]);
    assert_fails("x=1\n\nbreak", &["game.lua:3:1", "`break` is not inside a loop"]);
}

#[test]
fn what_older_versions_accepted_still_runs() {
    assert_eq!(play("x=1 do local x+=2*3 printh(x) end printh(x)").out, "7\n1\n");
    assert_eq!(play("--[[ a=[[text]] and more ]] printh'ran'").out, "ran\n");
}

#[test]
fn the_budget_can_be_lifted() {
    let folder =
        Folder::with(&[("game.lua", "function _update() for i=1,20 do for j=1,30000 do end end printh(stat(7)) end")]);
    assert_eq!(folder.bonk8("-x game.lua --frames 2").out, "30\n15\n15\n");
    assert_eq!(folder.bonk8("-x game.lua --frames 2 --unthrottled").out, "30\n30\n");
}

#[test]
fn what_is_not_available_says_so_once() {
    let ran = play("splore() splore() printh'on'");
    assert_eq!((ran.out.as_str(), ran.err.matches("splore() is not available").count()), ("on\n", 1));
}
