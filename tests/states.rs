//! Going on from a saved state is the same as never stopping.

mod common;

use std::fs;
use std::path::Path;

use bonk8::{Console, Event, Input, Options, State};
use common::*;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

fn started(code: &str) -> Console {
    Console::load("game.lua", code.as_bytes(), Options::default()).unwrap()
}

/// All that a step shows to the outside.
fn seen(console: &mut Console, buttons: u8) -> (bool, bool, Vec<i16>, Vec<Event>, Vec<u8>, State) {
    let mut input = Input::default();
    input.buttons[0] = buttons;
    let step = console.step(&input);
    (step.flipped, step.shown, step.samples.to_vec(), step.events, console.picture().to_vec(), console.state().clone())
}

fn printed(console: &mut Console, steps: usize) -> Vec<String> {
    let events = (0..steps).flat_map(|_| seen(console, 0).3).collect::<Vec<_>>();
    events.into_iter().filter_map(|event| if let Event::Printed(line) = event { Some(line) } else { None }).collect()
}

/// Plays a cart twice, and makes the second console anew from its state after every step.
fn assert_unchanged_by_states(path: &Path, buttons: &[u8]) {
    let cart = fs::read(path).unwrap();
    let load = || Console::load("cart.p8", &cart, Options::default());
    let [mut whole, mut cut] =
        [load(), load()].map(|it| it.unwrap_or_else(|error| panic!("{}: {error}", path.display())));
    for (step, &buttons) in buttons.iter().enumerate() {
        let place = format!("{} in step {step}", path.display());
        assert!(seen(&mut whole, buttons) == seen(&mut cut, buttons), "{place}");
        let state = cut.save_state();
        assert!(state == whole.save_state(), "the states differ: {place}");
        cut.load_state(&state).unwrap_or_else(|error| panic!("{error}: {place}"));
        if *whole.state() != State::Running && step > 2 {
            break;
        }
    }
}

#[test]
fn every_probe_is_unchanged_by_a_save_and_a_load_after_every_step() {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new(config);
    let carts = ["probes", "display", "sounds"].map(|folder| files(&project("tests").join(folder), "p8")).concat();
    assert!(carts.len() > 280);
    for cart in carts {
        let presses = prop::collection::vec(0..64u8, 30).new_tree(&mut runner).unwrap().current();
        assert_unchanged_by_states(&cart, &presses.iter().flat_map(|&buttons| [buttons; 8]).collect::<Vec<_>>());
    }
}

#[test]
fn a_cart_can_be_suspended_in_every_kind_of_place() {
    let cart = project("tests/states/everywhere.p8");
    assert_unchanged_by_states(&cart, &[0; 3000]);
    let mut console = Console::load("cart.p8", &fs::read(&cart).unwrap(), Options::default()).unwrap();
    let expected = fs::read_to_string(cart.with_extension("out")).unwrap();
    assert_eq!(printed(&mut console, 3000), expected.lines().collect::<Vec<_>>());
}

#[test]
fn garbage_weak_tables_and_the_order_of_pairs_go_on_alike() {
    let code = "weak,set=setmetatable({},{__mode='v'}),{}
        function _update60()
         for i=1,300 do local key={i..rnd()} weak[rnd(50)\\1]=key set[key]=function() return key end end
         local sum=0 for key in pairs(set) do sum=sum*3+key[1] if (rnd()<.5) set[key]=nil
         end
         local left=0 for _ in pairs(weak) do left+=1 end
         printh(sum..' '..left..' '..stat(99))
        end";
    let (mut whole, mut cut) = (started(code), started(code));
    for _ in 0..200 {
        assert_eq!(printed(&mut whole, 1), printed(&mut cut, 1));
        cut = Console::from_state("game.lua", code.as_bytes(), &cut.save_state()).unwrap();
    }
}

#[test]
fn going_back_undoes_what_the_cart_has_stored_since() {
    let code =
        "flip() cartdata('x') dset(0,dget(0)+1) reload(0,0,1) poke(0,@0+1) cstore(0,0,1) printh(dget(0)..@0) run()";
    let mut console = started(code);
    let mut states = Vec::new();
    let lines: Vec<_> = (0..40).map(|_| (states.push(console.save_state()), printed(&mut console, 1)).1).collect();
    assert!(lines.concat().contains(&"33".to_owned()));
    for from in [0, 1, 20] {
        console.load_state(&states[from]).unwrap();
        assert_eq!(printed(&mut console, 40 - from), lines[from..].concat());
        let mut elsewhere = Console::from_state("game.lua", code.as_bytes(), &states[from]).unwrap();
        assert_eq!(printed(&mut elsewhere, 40 - from), lines[from..].concat());
    }
}

#[test]
fn a_bad_state_is_refused_with_its_cause_and_changes_nothing() {
    let code = "n=0 function _update60() n+=1 printh(n) end";
    let mut console = started(code);
    printed(&mut console, 3);
    let state = console.save_state();
    let changed = |at: usize, byte: u8| [&state[..at], &[byte], &state[at + 1..]].concat();
    let other = Console::load("other.lua", b"x=1", Options::default()).unwrap();
    for (bad, cause) in [
        (Vec::new(), "empty"),
        (code.as_bytes().to_vec(), "not a bonk8 state"),
        (state[..10].to_vec(), "cut off"),
        (state[..state.len() - 1].to_vec(), "cut off"),
        (changed(12, 200), "version 200, from a newer bonk8"),
        (changed(50_000, 77), "checksum"),
        (other.save_state(), "another cart: other.lua"),
        (started("x=2").save_state(), "another version of this cart"),
    ] {
        let error = console.load_state(&bad).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(printed(&mut console, 1), ["4"]);
    console.load_state(&[state, vec![0; 100]].concat()).unwrap();
    assert_eq!(printed(&mut console, 1), ["4"]);
}

/// The fuzzer does this at length. It is here so that every run tries a little of it.
#[test]
fn a_false_state_with_a_true_checksum_is_refused_or_runs() {
    let cart = fs::read(project("tests/states/everywhere.p8")).unwrap();
    let mut console = Console::load("cart.p8", &cart, Options::default()).unwrap();
    let states: Vec<_> = (0..40).map(|_| (printed(&mut console, 17), console.save_state()).1).collect();
    let config =
        ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..<_>::default() };
    let (console, refusals) = (std::cell::RefCell::new(console), std::cell::Cell::new(0));
    let changes = (prop::sample::select(states), prop::collection::vec((0..9000usize, 0..40u8), 1..3));
    let outcome = TestRunner::new(config).run(&changes, |(mut state, changes)| {
        let length = state.len();
        changes.into_iter().for_each(|(from_end, byte)| state[length - 1 - from_end] = byte);
        let sum = crc32fast::hash(&state[24..]);
        state[20..24].copy_from_slice(&sum.to_le_bytes());
        let mut console = console.borrow_mut();
        refusals.set(refusals.get() + u32::from(console.load_state(&state).is_err()));
        printed(&mut console, 3);
        let end = format!("{:?}", console.state());
        prop_assert!(!end.contains("panicked"));
        Ok(())
    });
    assert!(outcome.is_ok() && (100..1400).contains(&refusals.get()), "{} were refused", refusals.get());
}

#[test]
fn the_flags_cut_a_run_in_two_and_a_script_goes_on_from_the_states_frame() {
    let folder =
        Folder::with(&[("g.lua", "function _update() printh(t()..btn()..rnd()) end"), ("i.txt", "3 x\n6 left")]);
    let whole = folder.bonk8("g.lua --headless --input i.txt --frames 9");
    let parts = ["--frames 4 --save-state s", "--frames 2 --state s --save-state s", "--frames 3 --state s"];
    let parts = parts.map(|flags| folder.bonk8(&format!("g.lua --headless --input i.txt {flags}")).out);
    assert_eq!((parts.concat(), whole.out.lines().count()), (whole.out, 9));

    let refused = folder.bonk8("g.lua --headless --state s --hashes s");
    assert!(refused.status == Some(1) && refused.err.contains("which this command reads"), "{}", refused.err);
    let refused = folder.bonk8("g.lua --headless --state i.txt");
    assert!(refused.status == Some(1) && refused.err.contains("i.txt: this is not a bonk8 state"), "{}", refused.err);
}

#[test]
fn a_state_in_a_later_cart_finds_it_again_with_the_way_back() {
    let second = "function _update() printh(stat(6)..stat(100)) if (t()>.3) extcmd('go_back')\nend";
    let first = "if (@0x4300>0) printh('back') stop()\npoke(0x4300,1) load('two','home','p')";
    let folder =
        Folder::with(&[("one.lua", first), ("two.p8", &format!("pico-8 cartridge\nversion 43\n__lua__\n{second}"))]);
    let whole = folder.bonk8("one.lua --headless").out;
    let parts = ["--frames 3 --save-state s", "--state s"]
        .map(|flags| folder.bonk8(&format!("one.lua --headless {flags}")).out);
    assert!(parts.concat() == whole && whole.ends_with("phome\nback\n"), "{parts:?}");
    fs::remove_file(folder.path("two.p8")).unwrap();
    assert!(folder.bonk8("one.lua --headless --state s").err.contains("the state needs `two`"));
}
