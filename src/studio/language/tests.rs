use super::*;
use crate::cart::Cart;
use crate::console::{Console, Event, Input, Options, State};

/// The code without its `|`, and where that was.
fn at_cursor(code: &str) -> (Project, usize) {
    (Project::new(Source::new("game.lua", code.replacen('|', "", 1).as_bytes()), &[]), code.find('|').unwrap())
}

/// The code afterwards, and the notes.
fn renamed(code: &str, name: &str) -> Result<(String, String), Refusal> {
    let (project, offset) = at_cursor(code);
    let mut rename = Rename::new(&project, offset, name)?;
    rename.spread(&project)?;
    let (notes, mut code) = (rename.prove(&project)?, code.replacen('|', "", 1));
    for spot in rename.spots().iter().rev() {
        code.replace_range(spot.column..spot.column + rename.old_length(), name);
    }
    Ok((code, notes.join(" ")))
}

fn printed(code: &str) -> Vec<Event> {
    let mut console = Console::load("game.lua", code.as_bytes(), Options::default()).unwrap();
    let events = console.step(&Input::default()).events;
    assert!(!matches!(console.state(), State::Failed(_)), "{code}");
    events.into_iter().filter(|event| matches!(event, Event::Printed(_))).collect()
}

/// Each `@` is a place that must change from `old`, and the first is where the rename is asked for.
#[test]
fn a_rename_follows_a_name_wherever_it_goes() {
    for code in [
        "local @=1 do local old=2 end printh(@)",
        "@=1 do local @+=1 printh(@) end",
        "@=1 t={old=2} printh(@..t.old)",
        "a={@=1} b={old=2} printh(a.@..b.old)",
        "cfg={@=3} printh(cfg['@'])",
        "foe={@=1} function tick(_ENV) @+=1 end tick(foe) old=5 printh(foe.@..old)",
        "@=1 o=setmetatable({},{__index=_ENV}) printh(o.@.._ENV.@)",
        "c={} c.__index=c function c:@() return 1 end printh(setmetatable({},c):@())",
        "c={@=1} printh(setmetatable({},{__index=function(_,k) return c[k] end}).@)",
        "c={} setmetatable({},{__newindex=function(_,k,v) rawset(c,k,v) end}).@=1 printh(c.@)",
        "a={@=1} b={} for k,v in pairs(a) do b[k]=v end printh(b.@)",
        "l={} add(l,{@=1}) add(l,{@=2}) foreach(l,function(o) printh(o.@) end)",
        "function all(t) local n=t.n return function() local o=n n=nil return o end end foreach({n={@=1}},function(o) printh(o.@) end)",
        "function f(...) return select(2,...) end printh(f(1,unpack{{@=1}}).@)",
        "_,o=coresume(cocreate(function(p) yield(p) end),{@=1}) printh(o.@)",
        "m={__add=function(a,b) return b end} printh((setmetatable({},m)+{@=1}).@)",
        "t={@=1} for k in all(split'up,down') do t[k]=2 end t['n'..1]=3 printh(t.@)",
        "a={x=0,y=0,hb={0,0,7,7}} printh(hbfirst(a,{{@=1,x=0,y=0,hb=a.hb}}).@)",
        "for i=1,2 do goto @ ::@:: end for i=1,2 do goto old ::old:: end printh(1)",
        "a={@=1} function unused(o) return o.@ end printh(a.@)",
    ] {
        let (before, after) = (code.replace('@', "old"), code.replace('@', "fresh"));
        assert_eq!(
            renamed(&code.replacen('@', "|old", 1).replace('@', "old"), "fresh").map(|it| it.0),
            Ok(after.clone())
        );
        assert!(printed(&before) == printed(&after) && !printed(&after).is_empty(), "{code}");
    }
}

#[test]
fn a_rename_that_cannot_be_proved_is_refused_with_the_place() {
    const BOX: &str = "hb={0,0,7,7}";
    for (code, name, reason) in [
        ("t={|a=1} k='a' x=t[k]", "b", "the key at game.lua:1:19 may be \"a\", from the string at game.lua:1:11"),
        ("t={|a=1} k='b' x=t[k]", "b", "may be \"b\""),
        ("|hp=1 _ENV[split'mp,hp'[2]]=2", "b", "may be \"hp\""),
        ("t={|a1=1} x=t['a'..1]", "b", "may be \"a1\""),
        ("t={|is_true=1} x=t['is_'..tostr(t!=1)]", "b", "may be \"is_true\""),
        ("t={|a=1} x=t[chr(97)]", "b", "may be \"a\""),
        ("for k in pairs{|a=1} do print(k) end", "b", "used as text at game.lua:1:24"),
        ("for k in pairs{|a=1} do x=k=='a' end", "b", "used as text"),
        ("t=setmetatable({},{__index=function(_,k) return #k end}) x=t.|a", "b", "used as text at game.lua:1:49"),
        ("x=pack(1).|n", "b", "built-in function at game.lua:1:3"),
        (&format!("o={{|x=0,y=0,{BOX}}} collided(o,o)"), "left", "built-in function at game.lua:1:26"),
        (&format!("o={{|pic=0,x=0,y=0,{BOX}}} hball(o,{{o}})"), "spr", "built-in function"),
        ("t={|a=1,b=2}", "b", "already in use at game.lua:1:8"),
        ("local |a=1 x=b", "b", "already in use at game.lua:1:13"),
        ("|a=1 local b=2 x=a", "b", "already in use"),
        ("x=0|q=1", "xq", "already in use"),
        ("::|a:: ::b::", "b", "already in use"),
        ("local |print=1 ?1", "b", "not written out at game.lua:1:15"),
        ("function t:f() return |self end", "b", "not written out"),
        ("local function |tick() end", "_update", "the console goes by"),
        ("local |stat=1", "b", "the console goes by"),
        ("m={|get={}}", "__index", "the console goes by"),
        ("function f(_ENV) |a=1 end f{}", "flr", "the console goes by"),
        ("draw=spr function |spr() end", "b", "also built in"),
        ("function _init() f() |t=0 end function f() x=t() end", "b", "also built in"),
        ("function _init() if x then return end |t=0 end", "b", "also built in"),
        (
            &format!("c={{|x=0,y=0,{BOX}}} hbget(setmetatable({{}},{{__index=function(_,k) return c[k] end}}))"),
            "b",
            "built-in",
        ),
        ("a={x=1} b={x=2} function f(o) return o.|x end", "b", "nothing that runs"),
        ("|a=1 b=", "c", "syntax error at game.lua:1:6"),
    ] {
        let refusal = renamed(code, name).expect_err(code).to_string();
        assert!(refusal.contains(reason), "{code}: {refusal}");
    }
}

#[test]
fn a_built_in_name_can_be_given_up_by_a_game_that_sets_it_first() {
    let code = "function _draw() t+=1 end function start() cls() |t=0 end function _init() x=1 start() end";
    assert_eq!(renamed(code, "age").unwrap().0, code.replace("t+=", "age+=").replace("|t", "age"));
}

#[test]
fn a_rename_of_a_field_says_what_it_touches() {
    let (_, notes) = renamed("a={|x=1} b={x=2} for _,v in pairs(a) do end", "y").unwrap();
    let wanted = "This is the `x` of the tables made at game.lua:1:3. Another `x` stays at game.lua:1:12. \
        `pairs` may now give the keys in another order at game.lua:1:17.";
    assert_eq!(notes, wanted);
}

#[test]
fn completion_starts_with_what_fits_the_place() {
    let cart = Cart::read_alone("game.p8", b"pico-8 cartridge\n__meta:hitbox__\n1 0 0 1 1 name=sword\n").unwrap();
    for (code, first) in [
        ("b={far=1} a={near=1} a.|\nb.far=2", "near far"),
        ("b={far=1} function new() return {own=1} end l={new()} for o in all(l) do o.| end", "own far"),
        ("c={hp=1} function c:hit() end o=setmetatable({},{__index=c}) o:|", "hit hp"),
        ("g=1 function f(_ENV) local l=| end f{hp=1}", "_ENV hp g"),
        ("hbmove(h,1,0,{st|})", "solid oneway list push step nudge nudge_up"),
        ("r={n|=1} hbpush(h,1,0,{},r)", "solid oneway"),
        ("r={} r.| hbmove(h,1,0,r)", "solid oneway"),
        ("collided(a,b,'|')", "screen pixel"),
        ("hbpairs(a,\"p|", "screen pixel"),
        ("collided(a,b,|)", "\"screen\" \"pixel\""),
        ("hbset(1,0,0,1,1,'foot') hbof(a,'|')", "foot sword"),
        ("o={hb=\"sw|\"}", "sword"),
        ("::top:: goto |", "top"),
    ] {
        let (project, offset) = at_cursor(code);
        let texts = project.completions(offset, &cart.hitboxes).1.into_iter().map(|completion| completion.text);
        assert_eq!(texts.take(first.split(' ').count()).collect::<Vec<_>>().join(" "), first, "{code}");
    }
    for code in ["-- a|", "x=1 --[[ | ]] y=2", "x=12|", "local a|"] {
        let (project, offset) = at_cursor(code);
        assert!(project.completions(offset, &cart.hitboxes).1.is_empty(), "{code}");
    }
}
