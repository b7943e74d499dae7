//! What a cart cannot reach, and the limits that it runs into.

mod common;

use common::{Folder, play};

#[test]
fn a_cart_sees_none_of_luas_libraries() {
    let names = "io,os,debug,require,package,string,coroutine,_G,dofile,loadstring,collectgarbage,pcall,_test_pass";
    let code = format!(
        "printh(#pack({names})..' '..tostr(getmetatable'')..' '..tostr(getmetatable(_ENV))..' '..tostr(('x').rep))"
    );
    assert_eq!(play(&code).out, "0 [nil] [nil] [nil]\n");
    assert_eq!(play("printh(load'printh(1)')").out, "false\n");
}

#[test]
fn no_finalizer_runs() {
    assert_eq!(
        play("for i=1,9 do setmetatable({},{__gc=function() printh'gc' end}) stat(0) end printh'end'").out,
        "end\n"
    );
}

#[test]
fn bytecode_is_refused_by_the_compiler() {
    let ran = play("\x1bLuaR\0\x01\x04\x08\x04\x08\0");
    assert!(ran.status == Some(1) && ran.err.contains("game.lua:1:1"), "{}", ran.err);
}

#[test]
fn escape_sequences_do_not_reach_the_terminal() {
    // Windows allows no ESC in a file's name, but does allow the one character that stands for ESC [.
    let name = if cfg!(windows) { "a\u{9b}2J.lua" } else { "a\x1b[2J.lua" };
    let folder = Folder::with(&[(name, "printh'\\27[2J\\155\\r' assert(false,'\\27]0;x\\7') -- \x1b[1m")]);
    // The tests' harness gives clap its colours, with which it drops an ESC by itself. It never drops the other form.
    for start in ["--", "--frames ", "export a -", "a.p8 -export "] {
        let ran = folder.bonk8(&format!("{start}\u{9b}2J\x1b[2J"));
        assert!(ran.status == Some(2) && ran.err.contains('\u{fffd}'), "{}", ran.err);
        assert!(!ran.err.contains(['\x1b', '\u{9b}']), "{}", ran.err);
    }
    let ran = folder.bonk8(&format!("-x {name}"));
    assert!(ran.status == Some(1) && !(ran.out + &ran.err).contains(['\x1b', '\u{9b}', '\r', '\x07']));
}

#[test]
fn an_endless_loop_ends_with_the_run() {
    let loops = [
        "::_:: goto _",
        "coresume(cocreate(function() while true do end end))",
        "x=setmetatable({},{__index=function() repeat until false end}).y",
        "tostr(setmetatable({},{__tostring=function() while true do end end}))",
        "function f() return f() end f()",
        "t=split'1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16' local all,t=all,t while true do all(t) end",
        "run()",
    ];
    for code in loops {
        let ran = Folder::with(&[("game.lua", code)]).bonk8("-x game.lua --frames 1");
        assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""), "{code}");
    }
}

#[test]
fn each_limit_is_refused_by_name() {
    let cases = [
        ("s='x' while true do s..=s end".to_owned(), "out of memory"),
        ("coresume(cocreate(function() while true do t={t,{},{},{},{},{},{}} end end))".to_owned(), "out of memory"),
        ("function f() f() return 1 end f()".to_owned(), "stack overflow"),
        ("t=setmetatable({},{__index=function(t,k) return t[k]+1 end}) x=t.x".to_owned(), "stack overflow"),
        (format!("x={}1{}", "(".repeat(5000), ")".repeat(5000)), "nested more than 190 deep"),
        ("do ".repeat(5000), "nested more than 190 deep"),
        (format!("x={}1", "-\n".repeat(5000)), "limit is 200"),
        ((0..300).map(|n| format!("local a{n} ")).collect(), "too many local variables"),
    ];
    for (code, message) in cases {
        let ran = play(&code);
        assert!(ran.status == Some(1) && ran.err.contains(message), "{message}: {}", ran.err);
    }
}

#[test]
fn a_table_with_every_whole_key_has_a_length() {
    assert_eq!(play("t={} for i=-32768,32767 do t[i]=1 end printh(#t)").out, "32767\n");
}
