use super::*;
use crate::cart::reach::Refusal;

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
fn a_line_is_shown_as_it_was_written_though_its_bytes_could_be_read_otherwise() {
    let kana = crate::spec::p8scii::to_unicode("é".as_bytes());
    let code = expand(&format!("⬅️é★x\n{kana}")).unwrap();
    let shown = [0..5, 0..1, 1..3, 3..4, 6..8].map(|span| code.as_written(span));
    assert_eq!(shown, ["⬅️é★x", "⬅️", "é", "★", &kana]);
    assert_eq!(read(b"__lua__\n-- caf\xe9").code.as_written(3..7), "café");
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
    let chain: Vec<_> = (0..20).map(|link| (format!("{link}.lua"), format!("#include {}.lua", link + 1))).collect();
    let files: Vec<_> = chain.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
    assert!(matches!(read_with("#include 0.lua", &files).unwrap_err().problem, Problem::IncludesTooDeep));
    let large = read_with("#include large.lua\n".repeat(3), &[("large.lua", &vec![b' '; 6 << 20])]);
    assert!(matches!(large.unwrap_err().problem, Problem::CodeTooLong));
}

/// Has a file at every path. One that is called `link.lua` or `link.txt` leads to the given name.
struct Anything(&'static str);

impl Files for Anything {
    fn read(&mut self, beside: &str, path: &str) -> io::Result<File> {
        let name = match path {
            "link.lua" | "link.txt" => self.0.to_owned(),
            _ if path.starts_with('/') || path.contains(':') => path.to_owned(),
            _ => beside.rsplit_once('/').map_or(path.to_owned(), |(folder, _)| format!("{folder}/{path}")),
        };
        let bytes = match path {
            "opens.lua" => "s=[[",
            "../lib/more.lua" => "#include data.txt",
            _ => "x=1",
        };
        Ok(File { name, bytes: bytes.into() })
    }
}

fn verdict(cart: &str, code: &str, link: &'static str) -> Option<Refusal> {
    match Cart::read(cart, format!("{HEADER}__lua__\n{code}").as_bytes(), &mut Anything(link)).err()?.problem {
        Problem::Refused { refusal, .. } => Some(refusal),
        other => panic!("{other}"),
    }
}

#[test]
fn only_code_is_included_and_nothing_from_a_hidden_folder() {
    for cart in ["game.p8", "./games/game.p8", "/home/me/.carts/a/game.p8", "C:/Users/ME~1/AppData/game.p8"] {
        for (paths, refusal) in [
            ("a.lua .a.lua ./A.LUA ../../a.p8:0 /lib/a.p8l a.p8.png data.txt data/a.TXT my~game/a.lua", None),
            ("id_rsa ../a.json /etc/passwd a.png a.lua. a.lua/.. secret:a.lua a.lua::$DATA", Some(Refusal::NotCode)),
            (".a.txt ../.config/a.lua /home/me/.ssh/a.lua ..\\.git\\a.p8 d:.ssh/a.lua", Some(Refusal::Hidden)),
            ("../CONFIG~1/a.lua ../appdata./a.lua .git/../a.lua", Some(Refusal::Hidden)),
            (
                "../../secret.txt /secret.txt a/../../secret.txt d:secret.txt ../lib/more.lua",
                Some(Refusal::TextOutside),
            ),
        ] {
            for path in paths.split(' ') {
                assert_eq!(verdict(cart, &format!("#include {path}"), ""), refusal, "{path} in {cart}");
            }
        }
        assert_eq!(verdict(cart, "__meta:sheet__\n../.cache/a.png", ""), Some(Refusal::Hidden));
    }
    assert_eq!(verdict("/home/me/.carts/a/game.p8", "#include /home/me/.carts/lib.lua", ""), None);
}

#[test]
fn a_link_counts_as_what_it_leads_to() {
    for (path, target, refusal) in [
        ("link.lua", "/.tmp/game/../lib/a.lua", None),
        ("link.lua", "/.tmp/game/../.ssh/a.lua", Some(Refusal::Hidden)),
        ("link.lua", "/etc/passwd", Some(Refusal::NotCode)),
        ("link.lua", "/.tmp/secret.txt", Some(Refusal::TextOutside)),
        ("link.txt", "/.tmp/game/../secret.txt", Some(Refusal::TextOutside)),
    ] {
        assert_eq!(verdict("/.tmp/game/game.p8", &format!("#include {path}"), target), refusal, "{target}");
    }
}

#[test]
fn a_text_file_is_never_taken_as_text() {
    for before in ["s=[[", "s=[==[ ]]", "#include opens.lua", "s=\"\\\n\" t=[[", "s=[\0[", "--[[ --[[ ]]"] {
        let verdict = verdict("game.p8", &format!("{before}\n#include notes.txt"), "");
        assert_eq!(verdict, Some(Refusal::TextQuoted), "{before}");
    }
    assert_eq!(verdict("game.p8", "s=[[ ]] --[[ ]] t='[['\n#include data.txt", ""), None);
}
