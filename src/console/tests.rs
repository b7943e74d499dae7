//! No cart, however odd, may crash the console or keep a step from ending.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Console, Input, Options, State};
use crate::studio::reference;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() }
}

/// Plays code for a few steps, and gives its error, if any.
fn error_of(code: &[u8]) -> Option<String> {
    let mut console = match Console::load("game.lua", code, Options::default()) {
        Ok(console) => console,
        Err(error) => return Some(error.to_string()),
    };
    for _ in 0..6 {
        console.step(&Input::default());
    }
    if let State::Failed(error) = console.state() { Some(error.to_string()) } else { None }
}

fn is_sound(error: &Option<String>) -> bool {
    error.as_ref().is_none_or(|error| !error.contains("panicked") && error.starts_with("game.lua"))
}

fn number() -> impl Strategy<Value = String> {
    let edges =
        vec!["0", "1", "-1", "32767", "0x8000", "0x7fff.ffff", "0x0.0001", "127", "128", "255", "256", "0x5f00"];
    prop_oneof![
        2 => select(edges).prop_map(str::to_owned),
        3 => (-20..150).prop_map(|whole: i32| whole.to_string()),
        1 => any::<u32>().prop_map(|bits| format!("0x{:x}.{:04x}", bits >> 16, bits & 0xffff)),
    ]
}

fn argument() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let others = vec![
        "nil", "true", "false", "''", "'12'", "'pixel'", "'screen'", "print", "{}", "{1,nil,3}", "{{},{}}", "_ENV",
        "cocreate(flip)", "unpack({},1,40)", "setmetatable({},{__index=rnd,__len=rnd,__tostring=type,__eq=rnd})",
        "setmetatable({1},{__len=function() return 32767 end,__index=function(t) t[1]=nil stat(0) end})",
    ];
    let object = || (number(), number(), number(), number());
    let bytes = prop::collection::vec(prop_oneof![0..16u8, b'!'..b'z', any::<u8>()], 0..24);
    prop_oneof![
        8 => number(),
        2 => select(others).prop_map(str::to_owned),
        1 => bytes.prop_map(|bytes| format!("'{}'", bytes.iter().map(|byte| format!("\\{byte:03}")).collect::<String>())),
        1 => object().prop_map(|(x, y, sprite, _)| format!("{{x={x},y={y},spr={sprite},flip_x=true}}")),
        1 => object().prop_map(|(x, y, a, b)| format!("{{{{x={x},y={y},hb={{{a},{a},{b},{b}}}}},x={y},y={x},hb={{{b},{a},7,7}}}}")),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_function_takes_any_arguments_in_any_state(
        calls in prop::collection::vec(prop::collection::vec(argument(), 0..11), 6),
        registers in prop::collection::vec((0x5f00..0x5f80u16, any::<u8>()), 0..12),
    ) {
        let pokes: String = registers.iter().map(|(address, byte)| format!("poke({address},{byte}) ")).collect();
        for name in reference::functions().map(|function| function.name()) {
            let calls: String = calls.iter().map(|with| format!("coresume(cocreate(function() {name}({}) end)) ", with.join(","))).collect();
            let code = format!("cartdata'a' for a=0,0x42fc,128 do memset(a,rnd(256),128) end {pokes}{calls}");
            let error = error_of(code.as_bytes());
            prop_assert!(is_sound(&error), "{code}: {error:?}");
        }
    }
}

const WORDS: &str = "if then else elseif end while do for in function local return goto break repeat until not and or \
    nil ( ) ( ) { } [ ] , , ; . : :: .. ... = == != += ..= >>>= \\ ^^ @ % $ # - ~ ? \n \n -- --[[ ]] [[ \" ' a b _ENV \
    1 0x.8 0b1 'x' all print ❎";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_words_compile_or_are_refused_with_a_place(words in prop::collection::vec(select(WORDS.split(' ').collect::<Vec<_>>()), 0..12)) {
        let error = error_of(words.join(" ").as_bytes());
        prop_assert!(is_sound(&error), "{error:?}");
    }

    #[test]
    fn any_bytes_compile_or_are_refused(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        prop_assert!(is_sound(&error_of(&bytes)));
    }

    #[test]
    fn a_damaged_game_runs_or_is_refused_with_a_place(changes: [(Index, Index, u8); 2]) {
        let mut code = include_bytes!("../../assets/starter/main.lua").to_vec();
        for (from, to, length) in changes {
            let piece: Vec<u8> = code.iter().skip(from.index(code.len())).take(usize::from(length & 15)).copied().collect();
            let at = to.index(code.len());
            code.splice(at..code.len().min(at + usize::from(length >> 5)), piece);
        }
        let error = error_of(&code);
        prop_assert!(is_sound(&error), "{error:?}");
    }
}

#[test]
fn two_consoles_do_not_disturb_each_other() {
    let code = b"t={} for i=1,40 do t[{}]=i t['k'..i]=i end function _draw() for k,v in pairs(t) do pset(rnd(128),v,v) end end";
    let [mut first, mut second] = [(); 2].map(|()| Console::load("game.lua", code, Options::default()).unwrap());
    for _ in 0..20 {
        first.step(&Input::default());
        second.step(&Input::default());
    }
    assert!(first.picture() == second.picture() && first.picture().iter().any(|&colour| colour != 0));
}
