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

fn twins_agree(probe: &str) {
    let cart = fs::read_to_string(project(&format!("tests/probes/collision/{probe}.p8"))).unwrap();
    let folder = Folder::with(&[("game.p8", &cart)]);
    folder.bonk8("export game.p8 stock.p8");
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
    assert!(ran.out.contains(" of  8192 tokens") && ran.err.contains("more CPU than here: hbget\n"), "{}", ran.err);
    let stock = folder.read("stock.p8");
    assert!(stock.starts_with(&format!("{HEADER}-- title\n-- byline\n")));
    assert!(stock.contains("function hbget") && !stock.contains("hbmove") && !stock.contains("collided"));
}

#[test]
fn the_rules_go_in_only_where_a_table_may_be_passed() {
    let has_rules = |code: &str| {
        let folder = Folder::with(&[("game.lua", code)]);
        folder.bonk8("export game.lua stock.p8");
        folder.read("stock.p8").contains("rules.solid")
    };
    for code in [
        "hbmove(a,f(1,2),min(y,3))",
        "hbmove(a,x,y,1|4)",
        "wall,ice=1,4 hbmove(a,x,y,wall+ice)",
        "a={by=1,hb={}} hbmove(a,x,y,a.by)",
    ] {
        assert!(!has_rules(code), "{code}");
    }
    for code in ["hbmove(a,x,y,{})", "n,r=1,{} hbmove(a,x,y,r)", "r=1 function f(r) hbmove(a,x,y,r) end", "move=hbmove"]
    {
        assert!(has_rules(code), "{code}");
    }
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
