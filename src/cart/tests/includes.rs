use super::*;

const FILES: &[(&str, &[u8])] = &[
    ("my lib/a.lua", b"\xef\xbb\xbfa=1\r\na=2"),
    ("tabs.p8", b"pico-8 cartridge\nversion 8\n__lua__\nt=0\n-->8\nt=1\n__gfx__\n11\n"),
    ("outer.lua", b"#include tabs.p8:0\no=1\n"),
    ("loop.lua", b"\n#include loop.lua\n"),
    ("empty.lua", b""),
];

fn expand(code: &str) -> Result<Source, String> {
    read_with(format!("{HEADER}__lua__\n{code}\n"), FILES).map(|cart| cart.code).map_err(|error| error.to_string())
}

#[test]
fn each_line_is_traced_to_its_own_file() {
    let code = expand("x=1\n  #INCLUDE my lib\\a.lua -- helpers\n#include empty.lua\n#include tabs.p8:1\ny=1").unwrap();
    assert_eq!(code.text(), b"x=1\na=1\na=2\nt=1\ny=1");
    let places = [0, 4, 8, 12, 16].map(|offset| code.locate(offset)).map(|place| (place.file, place.line));
    assert_eq!(places, [("game.p8", 4), ("my lib/a.lua", 1), ("my lib/a.lua", 2), ("tabs.p8", 6), ("game.p8", 8)]);
}

#[test]
fn a_cart_gives_all_its_tabs_and_includes_nest() {
    assert_eq!(expand("#include tabs.p8").unwrap().text(), b"t=0\n-->8\nt=1");
    assert_eq!(expand("#include outer.lua").unwrap().text(), b"t=0\no=1");
}

#[test]
fn an_include_in_a_comment_is_left_alone() {
    for code in ["--[[\n#include gone.lua\n]]", "--#include gone.lua", "n=\n#included"] {
        assert_eq!(expand(code).unwrap().text(), code.as_bytes());
    }
    assert_eq!(expand("s=\"--[[\"\n#include tabs.p8:0").unwrap().text(), b"s=\"--[[\"\nt=0");
    assert_eq!(expand("s=[[\n#include tabs.p8:0\n]]").unwrap().text(), b"s=[[\nt=0\n]]");
}

#[test]
fn a_bad_include_is_refused_on_its_line() {
    let refusal = |code| expand(code).unwrap_err();
    assert_eq!(refusal("\n#include gone.lua"), "game.p8:5: cannot read `gone.lua`: there is no such file");
    assert_eq!(refusal("#include tabs.p8:2"), "game.p8:4: `tabs.p8` has no tab 2: its tabs are 0 to 1");
    assert_eq!(refusal("#include loop.lua"), "loop.lua:2: `loop.lua` includes itself");
    assert!(refusal(&"#include empty.lua\n".repeat(1025)).contains("limit of 1024 includes"));
}

#[test]
fn includes_are_limited_in_depth_and_size() {
    let chain: Vec<_> = (0..20).map(|link| (link.to_string(), format!("#include {}", link + 1))).collect();
    let files: Vec<_> = chain.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
    assert!(matches!(read_with("#include 0", &files).unwrap_err().problem, Problem::IncludesTooDeep));
    let large = read_with("#include large\n".repeat(3), &[("large", &vec![b' '; 6 << 20])]);
    assert!(matches!(large.unwrap_err().problem, Problem::CodeTooLong));
}
