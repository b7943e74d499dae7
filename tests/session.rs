//! However a session comes to a step, it is as a plain run has it.

mod common;

use std::fs;

use bonk8::{Action, Console, Event, Input, Options, Replay, Session, StepInput};
use common::{Folder, project};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};

const STEPS: usize = 240;

/// The picture, the samples and the whole state after a step.
type Seen = [u32; 3];

fn seen(console: &Console, samples: &[i16]) -> Seen {
    let samples: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    [&console.picture()[..], &samples, &console.save_state()].map(crc32fast::hash)
}

fn holding(buttons: u8) -> Input {
    let mut input = Input::default();
    input.buttons[0] = buttons;
    input
}

/// What a console with no session round it shows, from step 0 on.
fn plain_run(cart: &[u8], buttons: &[u8]) -> Vec<Seen> {
    let mut console = Console::load("cart.p8", cart, Options::default()).unwrap();
    let mut all = vec![seen(&console, &[])];
    for &buttons in buttons {
        let samples = console.step(&holding(buttons)).samples.to_vec();
        all.push(seen(&console, &samples));
    }
    all
}

#[test]
fn seek_amend_and_fork_give_the_frames_and_samples_of_a_plain_run() {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..<_>::default() };
    let mut runner = TestRunner::new(config);
    let presses =
        prop::collection::vec(0..64u8, STEPS / 6).prop_map(|all| all.iter().flat_map(|&it| [it; 6]).collect());
    let rounds = prop::collection::vec((presses, prop::collection::vec(0..=STEPS, 12), 1..=STEPS), 3);
    let carts =
        ["carts/platformer", "carts/shooter", "tests/states/everywhere", "tests/sounds/reverb", "tests/sounds/pcm"];
    for (name, has_checkpoints) in carts.into_iter().zip([true, false].into_iter().cycle()) {
        let cart = fs::read(project(&format!("{name}.p8"))).unwrap();
        let mut session = Session::load("cart.p8", &cart, Options::default()).unwrap();
        session.set_checkpoints(has_checkpoints);
        let mut buttons = vec![0; STEPS];
        for (others, steps, from) in rounds.new_tree(&mut runner).unwrap().current() {
            let others: Vec<u8> = others;
            buttons[from - 1..].copy_from_slice(&others[from - 1..]);
            let (expected, position) = (plain_run(&cart, &buttons), session.position());
            session.amend(from as u64, buttons[from - 1..].iter().map(|&it| holding(it).into())).unwrap();
            assert_eq!(session.position(), position);
            assert_eq!(seen(session.console(), session.samples()), expected[position as usize], "{name}: amend {from}");
            for step in steps {
                session.seek(step as u64).unwrap();
                assert_eq!(seen(session.console(), session.samples()), expected[step], "{name}: seek {step}");
            }

            let (mut fork, position) = (session.fork().unwrap(), session.position() as usize);
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    for step in position..STEPS.min(position + 30) {
                        fork.step(&holding(buttons[step]));
                        assert_eq!(seen(fork.console(), fork.samples()), expected[step + 1], "{name}: fork {step}");
                    }
                    fork.seek(position as u64 / 2).unwrap();
                    assert_eq!(seen(fork.console(), fork.samples()), expected[position / 2]);
                });
                session.seek(STEPS as u64).unwrap();
            });
            assert_eq!(session.take_effects(), []);
        }
    }
}

#[test]
fn a_silent_session_has_the_same_state() {
    let cart = fs::read(project("tests/sounds/reverb.p8")).unwrap();
    let [mut heard, mut silent] = [(); 2].map(|()| Session::load("cart.p8", &cart, Options::default()).unwrap());
    silent.set_silent(true);
    for _ in 0..STEPS {
        assert!(!heard.step(&Input::default()).samples.is_empty() && silent.step(&Input::default()).samples.is_empty());
    }
    assert!(heard.console().save_state() == silent.console().save_state());
}

fn printed(session: &mut Session) -> Vec<(u64, String)> {
    let line =
        |effect: bonk8::Effect| if let Event::Printed(line) = effect.event { Some((effect.step, line)) } else { None };
    session.take_effects().into_iter().filter_map(line).collect()
}

#[test]
fn a_write_comes_out_once_with_its_step_and_only_when_that_is_final() {
    let code = b"function _update60() if (btn()>0) printh(btn())\nend";
    let mut session = Session::load("game.lua", code, Options::default()).unwrap();
    for buttons in [0, 0, 0, 1, 2, 4] {
        session.step(&holding(buttons));
    }
    session.seek(5).unwrap();
    assert_eq!(printed(&mut session), [(4, "1".into()), (5, "2".into())]);
    session.seek(0).unwrap();
    session.seek(6).unwrap();
    assert_eq!(printed(&mut session), []);

    let state = session.save_provisional_state();
    session.step(&holding(8));
    assert_eq!(printed(&mut session), []);
    assert!(session.roll_back(&state).unwrap());
    session.step(&holding(16));
    let waited: Vec<_> = (0..100).map(|_| printed(&mut session)).collect();
    assert!(waited[..60].concat().is_empty() && waited.concat() == [(7, "16".into())]);
    assert!(!session.roll_back(&state).unwrap());
}

#[test]
fn a_paste_is_kept_only_if_the_cart_reads_it() {
    let code = b"function _update60() if (btn(0)) printh(stat(4))\nend";
    let mut session = Session::load("game.lua", code, Options::default()).unwrap();
    let is_kept = |session: &Session| {
        let in_state = session.console().save_state().windows(7).any(|part| part == b"hunter2");
        (in_state, session.timeline().to_string().contains("hunter2"))
    };
    session.paste(b"hunter2".to_vec());
    (0..30).for_each(|_| drop(session.step(&Input::default())));
    session.seek(20).unwrap();
    assert_eq!(is_kept(&session), (false, false));
    session.step(&holding(1));
    assert_eq!((is_kept(&session), printed(&mut session)), ((true, true), vec![(21, "hunter2".into())]));
    assert_eq!(
        session.inputs().at(21),
        StepInput { actions: vec![Action::Paste(b"hunter2".into())], input: holding(1) }
    );

    let replay = Replay::parse("run.txt", session.timeline().to_string().as_bytes()).unwrap();
    let cart = bonk8::Cart::read_alone("game.lua", code).unwrap();
    let mut again = Session::replaying(cart, <_>::default(), Options::default(), replay).unwrap();
    again.seek(21).unwrap();
    assert!(again.console().save_state() == session.console().save_state());
}

#[test]
fn a_replay_and_a_state_repeat_what_the_cart_found_in_its_folder() {
    let code = "function _update() printh(#ls()..' '..reload(0,0,1,'b')..' '..reload(0,0,1,'#c')..@0) end";
    let folder = Folder::with(&[("a.p8", code), ("c-1.p8", "__gfx__\n10")]);
    let recorded = folder.bonk8("a.p8 --headless --frames 2 --record run.txt --save-state s").out;
    assert!(recorded == "2 0 11\n".repeat(2) && folder.read("run.txt").starts_with("version 4\n"), "{recorded}");
    folder.write("b.p8", "x=1");
    folder.write("c-2.p8", "__gfx__\n20");
    assert_eq!(folder.bonk8("a.p8 --headless --input run.txt").out, recorded);
    // A state does find a cart that was missing, as the player may have fetched it to go on.
    assert_eq!(folder.bonk8("a.p8 --headless --frames 1 --state s").out, "2 1 12\n");
    assert_eq!(folder.bonk8("a.p8 --headless --frames 1").out, "4 1 12\n");
}

/// People keep replays, so this file must always mean what it means here.
#[test]
fn a_replay_of_version_4_lists_finds_pokes_and_lifts_the_budget() {
    let code = "function _update60() if (@0x5f80>0) printh(@0x5f81 ..ls()[2]..reload(0,0,1,'b')) poke(0x5f80)\n\
        if (btn(0)) for i=1,30000 do x=sqrt(i) end printh'heavy'\nend";
    let replay = include_str!("replays/version_4.txt");
    let folder = Folder::with(&[("a.p8", code), ("b.p8", "x=1"), ("run.txt", replay)]);
    assert_eq!(folder.bonk8("a.p8 --headless --input run.txt").out, "42two words.p80\nheavy\nheavy\n");
}
