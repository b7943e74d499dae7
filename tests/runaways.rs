//! Code that would keep a step from ending, or the memory from being collected.

mod common;

use common::*;

/// How far some code gets in twenty steps, by the number that it leaves in `n`.
fn progress(set_up: &str, work: &str) -> i32 {
    let code = format!("{set_up} flip() n=0 printh('ready') while true do {work} n+=1 poke2(0x4300,n) end");
    let mut console = bonk8::Console::load("game.lua", code.as_bytes(), bonk8::Options::default()).unwrap();
    assert!((0..3000).any(|_| !console.step(&bonk8::Input::default()).events.is_empty()), "{:?}", console.state());
    (0..20).for_each(|_| drop(console.step(&bonk8::Input::default())));
    i16::from_le_bytes([console.ram()[0x4300], console.ram()[0x4301]]).into()
}

#[test]
fn a_frame_ends_among_metamethods_iterators_and_coroutines_that_never_jump_or_call() {
    for code in [
        "fib=setmetatable({[0]=0,1},{__index=function(t,n) return t[n-1]+t[n-2] end}) x=fib[50]",
        "m={__eq=function(a,b) return a[1]==b[1] or a[1]==b[1] end} a,b={},{}
         for i=1,40 do a,b=setmetatable({a},m),setmetatable({b},m) end x=a==b",
        "t=setmetatable({},{__add=function(t,n) return n>0 and t+(n-1)+(t+(n-1)) or 0 end}) x=t+60",
        "t=setmetatable({},{__len=function(t) return 0 end}) function f() coresume(cocreate(f)) coresume(cocreate(f)) end f()",
        "d=0 t=setmetatable({},{__tostring=function(t) d+=1 x=d<50 and tostr(t)..tostr(t) d-=1 return '' end}) tostr(t)",
    ] {
        let ran = play(&format!("{code} printh('done')"));
        assert_eq!((ran.status, ran.out.as_str()), (Some(0), ""), "{code}: {}", ran.err);
    }
}

/// Lists of `width` items, `depth` deep, that are compared by a built-in function and so with no instruction of Lua.
fn nested_lists(metamethod: &str, width: usize, depth: usize) -> String {
    format!(
        "kind={{__eq={metamethod}}}
         function nest(depth)
          local list,inner=setmetatable({{}},kind),depth>0 and nest(depth-1) or {{}}
          for i=1,{width} do list[i]=inner end
          return list
         end
         a,b=nest({depth}),nest(0)"
    )
}

#[test]
fn a_frame_ends_among_built_in_functions_that_are_each_others_metamethods() {
    for metamethod in ["del", "count"] {
        for start in ["del(a,b)", "count(a,b)", "x=a==b", "coresume(cocreate(del),a,b)"] {
            let ran = play(&format!("{} printh('began') {start} printh('done')", nested_lists(metamethod, 60, 7)));
            assert_eq!((ran.status, ran.out.as_str()), (Some(0), "began\n"), "{metamethod} {start}: {}", ran.err);
        }
    }
}

#[test]
fn built_in_functions_that_wait_for_each_other_keep_their_answer_and_their_cost() {
    let code = format!("{} flip() printh(count(a,b)..' '..tostr(stat(1),1))", nested_lists("count", 40, 3));
    let mut console = bonk8::Console::load("game.lua", code.as_bytes(), bonk8::Options::default()).unwrap();
    let mut events = Vec::new();
    for _ in 0..200 {
        events.extend(console.step(&bonk8::Input::default()).events);
        console.load_state(&console.save_state()).unwrap();
    }
    // The same work costs this much when it is done with no wait.
    assert_eq!(events, [bonk8::Event::Printed("40 0x0012.c7bd".to_owned())]);
}

#[test]
fn rehashing_and_long_searches_count_as_work() {
    let churn = |size: i32| {
        let set_up = format!("live,q={{}},{{}} for i=1,{size} do q[i]={{}} live[q[i]]=true end");
        progress(&set_up, "for i=1,50 do live[q[i]]=nil q[i]={} live[q[i]]=true end")
    };
    assert!(churn(4096) * 10 < churn(3000));
    // Numbers hash by their remainder from one less than the table's size.
    let search = |step: &str| {
        progress(&format!("t={{}} for i=1,4000 do t[i*{step}]=1 end"), &format!("for i=1,50 do x=t[i*{step}] end"))
    };
    assert!(search("0x0.0fff") * 5 < search("0x0.0ffe"));
}

#[test]
fn a_long_chain_of_weak_keys_is_kept_whole_and_then_dropped_whole() {
    let ran = Folder::with(&[(
        "game.lua",
        "parent=setmetatable({},{__mode='k'}) last={}
         for i=1,30000 do local n={} parent[n]=last last=n end
         function size() stat(0) local n=0 for _ in pairs(parent) do n+=1 end return n end
         printh(size()) last=nil printh(size())",
    )]);
    assert_eq!(ran.bonk8("game.lua --headless").out, "30000\n0\n");
}

#[test]
fn garbage_is_collected_inside_a_metamethod_that_a_built_in_function_called() {
    let code = "t={} for i=1,6000 do t[i]=i end
        setmetatable(t,{__tostring=function(t) local s='' for v in all(t) do s=s..v..',' end return s end})
        printh(#tostr(t))";
    assert_eq!(Folder::with(&[("game.lua", code)]).bonk8("game.lua --headless").out, "28893\n");
}

#[test]
fn asking_for_the_memory_does_not_lift_its_limit() {
    let code = "s='x' for i=1,19 do s..=s end t={} for i=1,100 do t[i]=s..i stat(0) end";
    assert!(Folder::with(&[("game.lua", code)]).bonk8("game.lua --headless").err.contains("out of memory"));
}

#[test]
fn each_limit_is_named() {
    for (code, limit) in [
        ("t=setmetatable({},{__index=function(t,k) return t[k] end}) x=t.a", "limit is 200"),
        ("function f() coresume(cocreate(f)) end f()", "limit is 200"),
        ("function f() return 1+f() end f()", "limit is 250,000"),
        ("t={} for j=1,2 do for i=1,20000 do add(t,i) end end for k,v in pairs(t) do end", "limit of 32,767"),
    ] {
        let ran = play(code);
        assert!(ran.err.contains(limit), "{code}: {}", ran.err);
    }
}
