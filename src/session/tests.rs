use std::sync::Mutex;

use super::*;
use crate::console::{SaveName, SavedData};
use crate::library::{GameCarts, MemoryTree};

/// Has a save under any id.
struct Threes;

impl SavedData for Threes {
    fn read(&self, name: &SaveName) -> Option<Vec<u8>> {
        matches!(name, SaveName::CartData(_)).then(|| vec![3; 256])
    }
}

/// A replay has no saves but those that it brings.
fn begin(code: &str, options: Options, replay: Option<Replay>) -> Session {
    let carts = GameCarts::new(Box::new(MemoryTree::from_iter([("game.lua".into(), code.into())])), "game.lua");
    let cart = carts.first().unwrap();
    match replay {
        Some(replay) => Session::replaying(cart, Environment::default(), options, replay).unwrap(),
        None => Session::new(cart, Environment::new(Arc::new(carts), Some(Arc::new(Threes))), options).unwrap(),
    }
}

fn holding(buttons: u8) -> Input {
    Input { buttons: [buttons, 0, 0, 0, 0, 0, 0, 0], ..Input::default() }
}

#[test]
fn a_run_plays_back_step_for_step_even_if_it_never_flips() {
    const SETUP: &str = "cartdata'best' poke(0x5f2d,1) n=dget(0) dset(0,n+1) menuitem(2,'more',function(b) n+=b end)";
    const FRAME: &str = "pset(rnd(128),rnd(128),n+btn()+stat(32)+stat(85)+(ord(stat(31)) or 0))";
    for code in [format!("{SETUP} function _draw() {FRAME} end"), format!("{SETUP} ::again:: {FRAME} goto again")] {
        let options = Options { seed: -77, date: 12345, ..Options::default() };
        let mut live = begin(&code, options, None);
        let memory_after = |run: &Session| crc32fast::hash(run.console().ram());
        let played: Vec<u32> = (0..60)
            .map(|step| {
                match step {
                    20 => drop(live.act(Action::Menu { item: 1, buttons: 1 })),
                    40 => drop(live.act(Action::Reset)),
                    _ => {}
                }
                let mut input = holding(step / 7);
                (input.mouse.x, input.typed) = ((step / 3).into(), vec![b'a' + step; usize::from(step % 5 == 0)]);
                live.step(&input);
                memory_after(&live)
            })
            .collect();

        let replay = Replay::from(live.timeline());
        let mut again = begin(&code, Options::default(), Some(replay));
        for expected in played {
            assert!(again.is_replaying());
            again.step(&holding(1));
            assert_eq!(memory_after(&again), expected);
        }
        assert!(!again.is_replaying());
        assert_eq!(again.timeline(), live.timeline());
    }
}

/// A recorder that the test can read.
struct Text(Arc<Mutex<String>>);

impl Recorder for Text {
    fn write(&mut self, start: usize, text: &str) {
        self.0.lock().unwrap().replace_range(start.., text);
    }
}

#[test]
fn a_rewound_run_is_as_it_was_and_its_recording_replays_what_was_kept() {
    const CODE: &str = "n=0 function _update() n+=btn()+rnd() poke4(0x4300,n) sfx(0)\n\
        if (btnp(5) and not open) open=true cartdata'best'\nif (open) dset(0,dget(0)+1) poke(0,dget(0)) cstore(0,0,1)\nend";
    let (mut live, text) = (begin(CODE, Options::default(), None), Arc::default());
    live.record(Box::new(Text(Arc::clone(&text))));
    let mut states = vec![live.console().save_state()];
    for (round, back) in [(1, 37), (2, 1), (3, 40), (4, 500), (5, 7), (6, 0)] {
        for step in 0..40 {
            if (round, step) == (3, 20) || (round, step) == (6, 9) {
                live.act(Action::Load(PackedState::new(&states[5]))).unwrap();
            }
            live.step(&holding((step / 3 * round) % 64));
            states.push(live.console().save_state());
        }
        live.seek(live.position().saturating_sub(back)).unwrap();
        states.truncate(states.len().saturating_sub(back as usize).max(1));
        assert!(live.console().save_state() == states[states.len() - 1], "after round {round}");
    }
    drop(live);

    let replay = Replay::parse("run.txt", text.lock().unwrap().as_bytes()).unwrap();
    let mut again = begin(CODE, Options::default(), Some(replay));
    for state in &states[1..] {
        again.step(&Input::default());
        assert!(again.console().save_state() == *state, "at step {}", again.position());
    }
    assert!(!again.is_replaying());
}

#[test]
fn a_cart_can_turn_down_one_press_of_pause() {
    let code = "function _update() if (btnp(6) and not done) done=true poke(0x5f30,1)\nend";
    let mut run = begin(code, Options::default(), None);
    let mut press = || [0, 0, 0, 0, 1 << 6, 0, 0, 0].map(|held| run.step(&holding(held)).events).concat();
    assert_eq!([press(), press()], [vec![], vec![Event::Pause]]);
}
