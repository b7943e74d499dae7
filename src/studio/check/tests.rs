use super::*;
use crate::console::{Console, Input, Options, State};
use crate::studio::reference::{MODES, RULES};

const OBJECT: &str = "h={x=0,y=0,hb={0,0,7,7}} ";

/// Each finding's severity, the code that it is about, and what it offers for that.
fn found(code: &str) -> Vec<String> {
    let game = Game::compile("", Cart::read_alone("game.lua", code.as_bytes()).unwrap()).unwrap();
    let describe = |Finding { severity, span, replacement, .. }: Finding| {
        let fix = replacement.map(|text| format!(" -> {text}")).unwrap_or_default();
        format!("{severity:?} {}{fix}", &code[span.unwrap()])
    };
    findings_in_code(&game).into_iter().map(describe).collect()
}

fn fails_when_run(code: &str) -> bool {
    let mut console = Console::load("game.lua", code.as_bytes(), Options::default()).unwrap();
    (0..4).for_each(|_| drop(console.step(&Input::default())));
    matches!(console.state(), State::Failed(_))
}

#[test]
fn a_call_of_an_unset_global_is_an_error_only_if_the_game_must_make_it() {
    for code in
        ["hook()", "function f() x=1+hook() end function _draw() cls() f() end", "if (hook()) x=1", "do hook() end"]
    {
        assert_eq!((found(code), fails_when_run(code)), (vec!["Error hook".to_owned()], true), "{code}");
    }
    for code in [
        "if (hook) hook()",
        "x=hook and hook()",
        "function f() hook() end",
        "function _init() if (not hook) return\n hook() end",
        "function f() while true do flip() end end f() hook()",
        "for a in all{} do hook() end",
        "function _update() hook() end function _update60() end",
        "function _init() _draw=nil end function _draw() hook() end",
    ] {
        assert_eq!((found(code), fails_when_run(code)), (vec!["Warning hook".to_owned()], false), "{code}");
    }
}

#[test]
fn a_global_may_be_set_through_env() {
    let code = "for k in all(split'red,green') do _ENV[k]=1 end g=_ENV g.blue=2 x=red+blue+grey";
    assert_eq!(found(code), ["Warning grey"]);
}

#[test]
fn what_a_collision_function_refuses_is_found_first() {
    for (code, finding) in [
        ("hbmove(h,1,0,{stpe=1})", "Error stpe -> step"),
        ("local r={} r.nugde=1 hbpush(h,1,0,{},r)", "Error nugde -> nudge"),
        ("r={['zzz']=1} local move=hbmove move(h,1,0,r)", "Error 'zzz'"),
        ("hbmove(h,1,0,{h})", "Error {h}"),
        ("collided(h,h,\"pixle\")", "Error \"pixle\" -> \"pixel\""),
        ("m=h and 'scren' or 'pixel' _ENV.hbpairs({h},{h},m)", "Error 'scren' -> 'screen'"),
        ("hbpairs({h},'x')", "Error 'x'"),
        ("collided(h)", "Error collided(h)"),
        ("hbray(0,0,1)", "Error hbray(0,0,1)"),
        ("hbsep(h,nil)", "Error nil"),
        ("hbmove(1,0,h)", "Error 1, Warning h"),
    ] {
        let code = format!("{OBJECT}{code}");
        let found = found(&code).join(", ");
        assert_eq!((&found[..], fails_when_run(&code)), (finding, true), "{code}");
    }
}

#[test]
fn what_a_collision_function_takes_is_not_found() {
    let rules = RULES.map(|(rule, _)| format!("hbmove(h,1,0,{{{rule}=false}})"));
    let modes = MODES.map(|(mode, _)| format!("collided(h,h,'{mode}') hbpairs({{h}},'{mode}')"));
    let others = [
        "collided(unpack{h,h})",
        "function f(...) return collided(...) end f(h,h,nil)",
        "hbmove(h,'1',0,1,2,{h}) hbmove(h,1,0,{__index=h}) hbget(h) hbget(1)",
        "function collided(a) end collided(h)",
        "m='pixle' m='pixel' collided(h,h,m)",
    ];
    for code in rules.iter().chain(&modes).map(String::as_str).chain(others) {
        let code = format!("{OBJECT}{code}");
        assert_eq!((found(&code), fails_when_run(&code)), (Vec::new(), false), "{code}");
    }
}
