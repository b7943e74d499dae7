use super::*;
use crate::console::{MemoryStorage, Options};

fn begin(code: &str, start: Start, storage: MemoryStorage, script: Option<Replay>) -> Playthrough {
    Playthrough::new(Cart::read_alone("game.lua", code.as_bytes()).unwrap(), start, Box::new(storage), script).unwrap()
}

fn holding(buttons: u8) -> Input {
    Input { buttons: [buttons, 0, 0, 0, 0, 0, 0, 0], ..Input::default() }
}

#[test]
fn a_run_plays_back_step_for_step_even_if_it_never_flips() {
    const SETUP: &str = "cartdata'best' poke(0x5f2d,1) n=dget(0) dset(0,n+1) menuitem(2,'more',function(b) n+=b end)";
    const FRAME: &str = "pset(rnd(128),rnd(128),n+btn()+stat(32)+stat(85)+(ord(stat(31)) or 0))";
    for code in [format!("{SETUP} function _draw() {FRAME} end"), format!("{SETUP} ::again:: {FRAME} goto again")] {
        let mut storage = MemoryStorage::default();
        storage.write_save("best", &[3; _]).unwrap();
        let options = Options { seed: -77, date: 12345, ..Options::default() };
        let mut live = begin(&code, Start { options, ..Start::default() }, storage, None);
        let memory_after = |run: &Playthrough| crc32fast::hash(run.console().ram());
        let played: Vec<u32> = (0..60)
            .map(|step| {
                match step {
                    20 => drop(live.choose(Action::Menu { item: 1, buttons: 1 })),
                    40 => drop(live.choose(Action::Reset)),
                    _ => {}
                }
                let mut input = holding(step / 7);
                (input.mouse.x, input.typed) = ((step / 3).into(), vec![b'a' + step; usize::from(step % 5 == 0)]);
                live.step(&input);
                memory_after(&live)
            })
            .collect();

        let replay = live.so_far().unwrap();
        let mut again = begin(&code, replay.start.clone().unwrap(), MemoryStorage::default(), Some(replay));
        for expected in played {
            assert!(again.is_replaying());
            again.step(&holding(1));
            assert_eq!(memory_after(&again), expected);
        }
        assert!(again.replay_has_ended());
        assert_eq!(again.recording().text(), live.recording().text());
    }
}

/// A tape that the test can read.
struct Text(Rc<RefCell<String>>);

impl Tape for Text {
    fn write(&mut self, start: usize, text: &str) {
        self.0.borrow_mut().replace_range(start.., text);
    }
}

#[test]
fn a_rewound_run_is_as_it_was_and_its_tape_replays_what_was_kept() {
    const CODE: &str = "n=0 function _update() n+=btn()+rnd() poke4(0x4300,n) sfx(0)\n\
        if (btnp(5) and not open) open=true cartdata'best'\nif (open) dset(0,dget(0)+1) poke(0,dget(0)) cstore(0,0,1)\nend";
    let mut storage = MemoryStorage::default();
    storage.write_save("best", &[3; _]).unwrap();
    let (mut live, tape) = (begin(CODE, Start::default(), storage, None), Rc::default());
    live.record_on(Box::new(Text(Rc::clone(&tape))));
    live.keep_history();
    let mut states = vec![live.console().save_state()];
    for (round, back) in [(1, 37), (2, 1), (3, 40), (4, 500), (5, 7), (6, 0)] {
        for step in 0..40 {
            if (round, step) == (3, 20) || (round, step) == (6, 9) {
                live.load(&states[5]).unwrap();
            }
            live.step(&holding((step / 3 * round) % 64));
            states.push(live.console().save_state());
        }
        assert_eq!(live.rewind(back), Ok(back > 0));
        states.truncate(states.len().saturating_sub(back as usize).max(1));
        assert!(live.console().save_state() == states[states.len() - 1], "after round {round}");
    }
    drop(live);

    let replay = Replay::parse("run.txt", tape.borrow().as_bytes()).unwrap();
    let mut again = begin(CODE, replay.start.clone().unwrap(), MemoryStorage::default(), Some(replay));
    for state in &states[1..] {
        again.step(&Input::default());
        assert!(again.console().save_state() == *state, "at step {}", again.steps());
    }
    assert!(again.replay_has_ended());
}

#[test]
fn a_cart_can_turn_down_one_press_of_pause() {
    let code = "function _update() if (btnp(6) and not done) done=true poke(0x5f30,1)\nend";
    let mut run = begin(code, Start::default(), MemoryStorage::default(), None);
    let mut press = || [0, 0, 0, 0, PAUSE, 0, 0, 0].map(|held| run.step(&holding(held)).events).concat();
    assert_eq!([press(), press()], [vec![], vec![Event::Pause]]);
}
