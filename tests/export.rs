//! `bonk8 export GAME OUT`: carts for stock PICO-8.

mod common;

use std::fs;

use common::{Folder, project};

const HEADER: &str = "pico-8 cartridge // http://www.pico-8.com\nversion 43\n__lua__\n";

/// What a game prints, which must be the same after its export.
fn printed_by_both(folder: &Folder, game: &str) -> String {
    assert_eq!(folder.bonk8(&format!("export {game} stock.p8")).status, Some(0));
    let [native, stock] = [game, "stock.p8"].map(|cart| folder.bonk8(&format!("run {cart} --headless")));
    assert_eq!((&native.out, &native.err), (&stock.out, &stock.err));
    native.out
}

#[test]
fn the_lua_versions_give_what_the_native_ones_give() {
    twins_agree("random_calls");
}

#[test]
fn so_do_those_of_masks_rules_and_pushes() {
    twins_agree("random_moves");
}

#[test]
fn and_so_do_those_of_crates() {
    twins_agree("random_crates");
}

fn twins_agree(probe: &str) {
    let cart = fs::read_to_string(project(&format!("tests/probes/collision/{probe}.p8"))).unwrap();
    let folder = Folder::with(&[("game.p8", &cart)]);
    folder.bonk8("export game.p8 stock.p8 --no-check");
    for seed in 1..=12 {
        let [native, stock] =
            ["game.p8", "stock.p8"].map(|cart| folder.bonk8(&format!("run {cart} --headless -p {seed}")).out);
        assert!(native.ends_with("done\n"));
        assert_eq!(native.lines().zip(stock.lines()).position(|(a, b)| a != b), None, "seed {seed}");
        assert_eq!(native.len(), stock.len());
    }
}

#[test]
fn only_the_functions_that_a_game_uses_go_in_and_its_title_stays_first() {
    let folder = Folder::with(&[("game.lua", "-- title\n-- byline\nprinth(hbget{x=1,y=2,hb={3,4,5,6}},nil)")]);
    let ran = folder.bonk8("export game.lua stock.p8");
    assert!(ran.out.contains(" of  8192 tokens") && ran.err.contains("tokens: hbget\n"), "{}", ran.err);
    let stock = folder.read("stock.p8");
    assert!(stock.starts_with(&format!("{HEADER}-- title\n-- byline\n")));
    assert!(stock.contains("function hbget") && !stock.contains("hbmove") && !stock.contains("collided"));
}

#[test]
fn a_cart_with_no_title_gains_none() {
    let folder = Folder::with(&[("game.lua", "hbget(1)")]);
    folder.bonk8("export game.lua stock.p8");
    assert!(folder.read("stock.p8").starts_with(&format!("{HEADER}do ")));
}

#[test]
fn the_rules_go_in_only_where_a_table_may_be_passed() {
    let has_rules = |code: &str| {
        let folder = Folder::with(&[("game.lua", code)]);
        folder.bonk8("export game.lua stock.p8");
        folder.read("stock.p8").contains("type(solid)")
    };
    for code in [
        "hbmove(a,f(1,2),min(y,3))",
        "hbmove(a,x,y,1|4)",
        "wall,ice=1,4 hbmove(a,x,y,wall+ice)",
        "a={by=1,hb={}} hbmove(a,x,y,a.by)",
        "function f(r) hbmove(a,x,y,r) end f(1)",
        "move=hbmove move(a,x,y)",
    ] {
        assert!(!has_rules(code), "{code}");
    }
    for code in ["hbmove(a,x,y,{})", "n,r=1,{} hbmove(a,x,y,r)", "r=1 function f(r) hbmove(a,x,y,r) end f{}"] {
        assert!(has_rules(code), "{code}");
    }
}

#[test]
fn the_boxes_of_sprites_are_those_of_tiles_only_if_they_may_come_to_have_flags() {
    let has_tile_boxes = |code: &str| {
        let cart = format!("{HEADER}hbmap({{x=0,y=0,spr=1}},1) {code}\n__meta:hitbox__\n1 1 0 6 7\n");
        let folder = Folder::with(&[("game.p8", &cart)]);
        folder.bonk8("export game.p8 stock.p8 --no-check");
        folder.read("stock.p8").contains(" 1.5,")
    };
    for code in [
        "reload() reload(0x3000,0x3000,9)",
        "poke(0x5f2d,1) fset(2,1) poke(0x3000,1)",
        "memcpy(0x6000,0,n) memset(0x8000,0,n)",
        "print('\\^w'..stat(1))",
    ] {
        assert!(!has_tile_boxes(code), "{code}");
    }
    for code in [
        "fset(n,1)",
        "poke2(0x3000,1)",
        "poke(0x2000,unpack(t))",
        "memset(0x9000,0,n)",
        "reload(0x3000,0x3000,9,'other.p8')",
        "cstore(0x3000,0,9)",
        "poke(0x5f56,0x30)",
        "print('\\^'..n)",
        "print(stat(6))",
        "print(('\\^w')[1]..n)",
    ] {
        assert!(has_tile_boxes(code), "{code}");
    }
}

#[test]
fn a_game_that_may_store_over_its_sprites_is_warned() {
    for (code, is_warned) in [("cstore()", true), ("cstore(64,0,4)", true), ("cstore(0x2000,0,4)", false)] {
        let said = Folder::with(&[("game.lua", &format!("hbget(1) {code}"))]).bonk8("export game.lua stock.p8").err;
        assert_eq!(said.contains("may `cstore` over its sprites"), is_warned, "{said}");
    }
}

#[test]
fn what_reaches_a_function_by_a_roundabout_way_still_works() {
    let things = "hero,wall={x=0,y=0,hb={0,0,7,7}},{x=72,y=0,hb={0,0,7,7}}";
    for (code, printed) in [
        (
            "function move(o,dx,dy,a,b,c) return hbmove(o,dx,dy,a,b,c) end move(hero,99,0,{list={wall}}) printh(hero.x)",
            "64",
        ),
        ("function motion() return 99,0,{list={wall}} end hbmove(hero,motion()) printh(hero.x)", "64"),
        ("wall.y=7 rules={list={wall}} rules['st'..'ep']=1 hbmove(hero,70,0,rules) printh(hero.y)", "-1"),
        (
            "hero.__index=_ENV setmetatable(hero,hero) hero.spr=3 hbset(3,0,0,80,7,'arm') printh(#hball(hbof(hero,'arm'),{hero,wall}))",
            "1",
        ),
        ("function a(...) hbmove(hero,99,0,...) end function b(...) a(...) end b(nil,nil,{wall}) printh(hero.x)", "64"),
        ("local hit=collided printh(hit(hero,hero))", "true"),
    ] {
        let folder = Folder::with(&[("game.lua", &format!("{things} {code}"))]);
        assert_eq!(printed_by_both(&folder, "game.lua").trim_end(), printed, "{code}");
    }
}

#[test]
fn a_function_that_is_named_in_any_way_is_there_unless_the_cart_assigns_it() {
    for (code, kind) in [
        ("local g=_ENV f=g.collided", "function"),
        ("n,g=1,_ENV f=g['collided']", "function"),
        ("f=rawget(_ENV,'collided')", "function"),
        ("for name in all{'collided'} do f=_ENV[name] end", "function"),
        ("f=(function(_ENV) return collided end)(setmetatable({},{__index=_ENV}))", "function"),
        ("g=_ENV f=g.collided g.collided=true", "nil"),
        ("f=collided rawset(_ENV,'collided',true)", "nil"),
        ("for name in all{'collided'} do f=_ENV[name] _ENV[name]=true end", "nil"),
        ("o=setmetatable({},{__index=_ENV}) f=o.collided", "nil"),
        ("o=setmetatable({},{__index=_ENV}) f=(function(_ENV) return collided end)(o) o.collided=true", "nil"),
    ] {
        let folder = Folder::with(&[("game.lua", &format!("{code} printh(type(f))"))]);
        assert_eq!(printed_by_both(&folder, "game.lua").trim_end(), kind, "{code}");
    }
}

#[test]
fn a_game_of_several_carts_is_exported_as_all_of_them() {
    let folder = Folder::with(&[
        ("src/main.p8", "__lua__\nif (stat(6)=='') load('levels/cave')\nprinth((hbget{x=5,y=0,hb={0,0,1,1}}))"),
        ("src/levels/cave.p8", "__lua__\nprinth(tostr(hbget(1))) load('main.p8',nil,'back')"),
        ("src/unused.p8", "__lua__\n"),
    ]);
    let ran = folder.bonk8("export src/main.p8 src/stock.p8.png");
    assert!(ran.status == Some(1) && ran.err.contains("another folder"), "{}", ran.err);
    assert_eq!(folder.bonk8("export src/main.p8 out/stock.p8.png").status, Some(0));
    assert!(["out/main.p8", "out/levels/cave.p8"].iter().all(|cart| folder.read(cart).contains("function hbget")));
    assert!(!folder.path("out/unused.p8").exists());
    assert_eq!(folder.bonk8("run out/stock.p8.png --headless").out, "[nil]\n5\n");
}

#[test]
fn a_cart_that_needs_no_export_may_stay_where_it_is() {
    let folder = Folder::with(&[("main.p8", "__lua__\nreload(0,0,1,'data.p8')"), ("data.p8", "__gfx__\n12\n")]);
    let ran = folder.bonk8("export main.p8 stock.p8");
    assert!(ran.status == Some(0) && ran.err.contains("stock.p8 needs data.p8 beside it"), "{}", ran.err);
}

/// The cycles that each of these statements takes once exported, after `setup`.
fn exported_cycles<const N: usize>(setup: &str, statements: [&str; N]) -> [f64; N] {
    let timed = statements.map(|code| format!("flip() start=stat(1) {code} printh(tostr(stat(1)-start,2))\n")).concat();
    let folder = Folder::with(&[("game.p8", &format!("{HEADER}{setup}\n{timed}__gff__\n0001\n"))]);
    assert_eq!(folder.bonk8("export game.p8 stock.p8").status, Some(0));
    let printed = folder.bonk8("run stock.p8 --headless").out;
    let cycles = printed.lines().map(|share| share.parse::<f64>().unwrap() / 65536.0 * 279_620.0);
    Vec::from_iter(cycles).try_into().unwrap()
}

#[test]
fn a_move_on_a_map_takes_few_tokens() {
    for hero in ["{x=8,y=8,spr=1}", "{x=8,y=8,hb={1,0,6,7}}"] {
        let code = format!("poke(0x5f2d,1) hero={hero} function _update() hbmove(hero,1,2) print('x'..hero.x) end");
        let said = Folder::with(&[("game.lua", &code)]).bonk8("export game.lua stock.p8").err;
        let tokens: u32 = said.split("in Lua, at ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        assert!(tokens <= 600, "{said}");
    }
}

#[test]
fn a_move_on_a_map_costs_at_most_twice_the_usual_mover() {
    let setup = "function solid(x,y) return fget(mget(x\\8,y\\8),0) end
        function blocked(x,y) return solid(x,y) or solid(x+7,y) or solid(x,y+7) or solid(x+7,y+7) end
        function corners(a,dx,dy)
         if (not blocked(a.x+dx,a.y)) a.x+=dx
         if (not blocked(a.x,a.y+dy)) a.y+=dy
        end
        for i=0,7 do mset(i,0,1) mset(i,7,1) mset(0,i,1) mset(7,i,1) end
        function roam(move)
         for x=8,48,5 do for y=8,48,5 do for dx=-3,3,3 do for dy=-3,3,6 do
          move({x=x,y=y,hb={0,0,7,7}},dx,dy)
         end end end end
        end";
    let [nothing, usual, ours] = exported_cycles(setup, ["roam(function() end)", "roam(corners)", "roam(hbmove)"]);
    assert!(ours - nothing <= 2.0 * (usual - nothing), "{nothing} {usual} {ours}");
}

#[test]
fn pairs_cost_no_more_than_the_double_loop() {
    let setup = "function touch(a,b)
         return a.x+a.hb[1]<=b.x+b.hb[3] and b.x+b.hb[1]<=a.x+a.hb[3] and a.y+a.hb[2]<=b.y+b.hb[4] and b.y+b.hb[2]<=a.y+a.hb[4]
        end
        shots,foes={},{}
        for i=1,20 do add(i%2==0 and shots or foes,{x=rnd(128),y=rnd(128),hb={0,0,7,7}}) end";
    let [usual, ours] = exported_cycles(
        setup,
        ["for a in all(shots) do for b in all(foes) do touch(a,b) end end", "for a,b in hbpairs(shots,foes) do end"],
    );
    assert!(ours <= usual, "{usual} {ours}");
}

#[test]
fn a_game_keeps_its_own_names() {
    let code = "collided=false count,type,overlap,sheet=3,4,5,6 o={x=0,y=0,hb={0,0,1,1}}
        for a,b in hbpairs({o},{{x=1,y=1,hb=o.hb}}) do printh(b.x..tostr(collided)..count..type..overlap..sheet) end";
    assert_eq!(printed_by_both(&Folder::with(&[("game.lua", code)]), "game.lua"), "1false3456\n");
}

#[test]
fn includes_are_resolved_and_odd_box_names_survive() {
    let cart = format!("{HEADER}#include main.lua\n__meta:hitbox__\n1 2 3 4 5 name=a\"\\♥\n");
    let folder = Folder::with(&[("game.p8", &cart), ("main.lua", "printh((hbget(1,'a\"\\\\♥')))")]);
    assert_eq!(printed_by_both(&folder, "game.p8"), "2\n");
    assert!(!folder.read("stock.p8").contains("#include"));
}

#[test]
fn a_cart_with_none_of_our_functions_only_changes_format() {
    let folder = Folder::with(&[("game.p8", &format!("{HEADER}collided=1 ?collided\n__gfx__\n0123\n__map__\n45\n"))]);
    for line in ["game.p8 direct.p8", "game.p8 a.p8.png", "a.p8.png b.p8.rom", "b.p8.rom round.p8"] {
        assert_eq!(folder.bonk8(&format!("export {line}")).status, Some(0));
    }
    assert!(folder.read("direct.p8").starts_with(&format!("{HEADER}collided=1 ?collided\n__gfx__\n01230")));
    assert_eq!(folder.read("round.p8"), folder.read("direct.p8"));
}

#[test]
fn what_pico8_would_not_take_is_refused_and_nothing_is_written() {
    let noise: String = (0..9000_u32).map(|n| format!("{:06x}", crc32fast::hash(&n.to_le_bytes()) >> 8)).collect();
    let refusals = [
        ("x=1 ".repeat(2731), "8193 tokens"),
        ("x=1 ".repeat(2700) + "hbmove()", "tokens, and PICO-8 takes 8192"),
        (format!("--{}", "x".repeat(65534)), "65536 characters"),
        (format!("--{noise}"), "compressed bytes, and PICO-8 takes 15616"),
        ("x=".to_owned(), "game.lua:1"),
    ];
    for (code, cause) in refusals {
        let folder = Folder::with(&[("game.lua", &code)]);
        let ran = folder.bonk8("export game.lua stock.p8 --sheet sheet.png");
        assert!(ran.status == Some(1) && ran.err.contains(cause), "{}", ran.err);
        assert!(!folder.path("stock.p8").exists() && !folder.path("sheet.png").exists());
    }
}

#[test]
fn the_output_must_be_another_file_and_named_as_a_cart() {
    let folder = Folder::with(&[("game.p8", &format!("{HEADER}x=1\n"))]);
    assert!(folder.bonk8("export game.p8 ./game.p8").err.contains("is the game itself"));
    assert!(folder.bonk8("export game.p8 out.png").err.contains("does not end in .p8"));
}
