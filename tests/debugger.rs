//! The debugger, through the library. `editors/vscode/tests` has the protocol.

mod common;

use std::{env, fs};

use bonk8::debugger::{Breakpoint, Debugger, Motion, Progress, Reason, Rules};
use bonk8::{Console, Input, Options, Session, State};
use common::project;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const GAME: &str = "function double(n)
 local twice=n*2
 return twice
end
function forward(n) return double(n) end
function scene()
 for i=1,3 do
  beat=i
  yield()
 end
end
film=cocreate(scene) total=0

function _update60()
 local a=double(1)+double(2)
 total+=forward(a)
 coresume(film)
 printh(total)
end
function _draw()
 cls(2)
 cls(3)
end";

fn debugging(code: &str, lines: &[(usize, &str)]) -> Debugger {
    let mut debugger = Debugger::new(Session::load("game.lua", code.as_bytes(), Options::default()).unwrap());
    let at = |&(line, condition)| Breakpoint {
        file: "game.lua".into(),
        line,
        rules: Rules::new(condition, "", "").unwrap(),
    };
    debugger.set_breakpoints(lines.iter().map(at).collect());
    run(&mut debugger);
    debugger
}

/// Gives the line of the stop.
fn run(debugger: &mut Debugger) -> usize {
    assert!((0..1000).any(|_| debugger.advance(&Input::default()).unwrap() == Progress::Stopped));
    let stop = debugger.stop().unwrap();
    let (threads, current) = stop.threads();
    stop.frames(&threads[current])[0].location.line
}

fn go<const N: usize>(debugger: &mut Debugger, motions: [Motion; N]) -> [usize; N] {
    motions.map(|motion| {
        debugger.resume(motion).unwrap();
        run(debugger)
    })
}

fn value(debugger: &mut Debugger, code: &str) -> String {
    let stop = debugger.stop().unwrap();
    let (threads, current) = stop.threads();
    let frame = stop.frames(&threads[current]).remove(0);
    debugger.evaluate(code, Some(&frame)).map_or_else(|error| error.to_string(), |variable| variable.value)
}

#[test]
fn steps_go_in_over_and_out() {
    use Motion::*;
    let from = |line| {
        let mut debugger = debugging(GAME, &[(line, "")]);
        debugger.set_breakpoints(Vec::new());
        debugger
    };
    assert_eq!(go(&mut from(15), [StepOver; 9]), [16, 17, 18, 19, 21, 22, 23, 15, 16]);
    assert_eq!(go(&mut from(15), [StepIn; 8]), [2, 3, 2, 3, 16, 5, 2, 3]);
    assert_eq!(go(&mut from(2), [StepOut, StepOver, StepOut]), [15, 16, 21]);
    // A tail call is stepped over as any other is.
    assert_eq!(go(&mut from(16), [StepIn, StepOver]), [5, 17]);
    // A step stays in its coroutine across a yield, until that ends.
    assert_eq!(go(&mut from(8), [StepOver; 10]), [9, 7, 8, 9, 7, 8, 9, 7, 11, 18]);
    assert_eq!(go(&mut from(21), [StepBack; 7]), [19, 18, 17, 16, 15, 12, 12]);
}

#[test]
fn reverse_continue_goes_through_the_hits_and_ends_at_the_start() {
    use Motion::*;
    let mut debugger = debugging(GAME, &[(8, ""), (17, "abs(total)==60")]);
    assert_eq!(go(&mut debugger, [Continue; 3]), [8, 8, 17]);
    assert_eq!(debugger.take_output(), ["12", "24", "36", "48"]);
    assert_eq!(go(&mut debugger, [ReverseContinue; 2]), [8, 8]);
    assert_eq!(value(&mut debugger, "i"), "2");
    assert_eq!(go(&mut debugger, [ReverseContinue; 2]), [8, 12]);
    assert_eq!(debugger.stop().unwrap().reason, Reason::Entry);
}

#[test]
fn a_watched_value_stops_at_its_statement_in_both_directions() {
    let mut debugger = debugging(GAME, &[(15, "")]);
    debugger.set_breakpoints(Vec::new());
    debugger.set_watched(&["beat"]).unwrap();
    assert_eq!(go(&mut debugger, [Motion::Continue; 2]), [8, 8]);
    assert_eq!(value(&mut debugger, "beat"), "2");
    assert_eq!(go(&mut debugger, [Motion::ReverseContinue; 2]), [8, 8]);
    assert_eq!(value(&mut debugger, "beat"), "nil");
    assert_eq!(go(&mut debugger, [Motion::Continue, Motion::StepOver]), [8, 9]);
}

#[test]
fn a_stop_shows_the_screen_half_drawn_and_a_look_changes_nothing() {
    let mut debugger = debugging(GAME, &[(22, "")]);
    assert_eq!(debugger.stop().unwrap().console().picture()[0], 2);
    assert_eq!(value(&mut debugger, "coresume(film),beat"), "true, 2");
    assert!(value(&mut debugger, "(function() while true do end end)()").contains("endless loop"));
    assert_eq!(value(&mut debugger, "beat"), "1");
}

#[test]
fn an_assignment_stays_part_of_its_moment() {
    use Motion::*;
    let mut debugger = debugging(GAME, &[(16, "total==24")]);
    let stop = debugger.stop().unwrap();
    let main = stop.threads().0.remove(0);
    let frame = stop.frames(&main).remove(0);
    debugger.assign("a+=abs(-94)", Some(&frame)).unwrap();
    go(&mut debugger, [StepOver; 20]);
    debugger.set_breakpoints(vec![Breakpoint {
        file: "game.lua".into(),
        line: 17,
        rules: Rules::new("a==100", "", "").unwrap(),
    }]);
    go(&mut debugger, [ReverseContinue]);
    assert_eq!(value(&mut debugger, "total"), "224");
}

#[test]
fn an_error_stops_in_its_coroutine_with_its_locals() {
    let mut debugger = debugging("c=cocreate(function(n)\n local t\n t.x=n\nend)\ncoresume(c,5)\nx=1", &[]);
    assert!(matches!(&debugger.stop().unwrap().reason, Reason::Error(message) if message.contains("local 't'")));
    let (threads, current) = debugger.stop().unwrap().threads();
    assert_eq!((threads[current].name.as_str(), value(&mut debugger, "n").as_str()), ("c", "5"));
    assert_eq!(go(&mut debugger, [Motion::StepOver]), [6]);
}

/// The picture, the samples and the whole state, which has the cycles that `stat(1)` is worked out from.
fn seen(console: &Console, samples: &[i16]) -> [u32; 3] {
    let samples: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    [&console.picture()[..], &samples, &console.save_state()].map(crc32fast::hash)
}

fn input(step: u64) -> Input {
    let mut input = Input::default();
    input.buttons[0] = u8::from(step % 20 < 10) << 5 | u8::from(step % 30 < 5) << 4 | 1 << (step / 25 % 4);
    input
}

/// Gives the count of stops, or nothing for a cart that does not keep running.
fn debug_at_random(name: &str, cart: &[u8]) -> Option<usize> {
    const STEPS: u64 = 120;
    let mut plain = Console::load(name, cart, Options::default()).ok()?;
    let mut expected = vec![seen(&plain, &[])];
    for step in 1..=2 * STEPS {
        let samples = plain.step(&input(step)).samples.to_vec();
        expected.push(seen(&plain, &samples));
    }
    (*plain.state() == State::Running).then_some(())?;
    let mut debugger = Debugger::new(Session::load(name, cart, Options::default()).ok()?);
    // Tells whether it has stopped.
    let run = |debugger: &mut Debugger, last: u64| loop {
        let (is_forward, step) = (debugger.is_going_forward(), debugger.session().position() + 1);
        if debugger.is_stopped() || (is_forward && step > last) {
            return debugger.is_stopped();
        }
        debugger.advance(&input(step)).unwrap();
        let session = debugger.session();
        assert!(
            !is_forward || seen(session.console(), session.samples()) == expected[step as usize],
            "{name}: step {step}"
        );
    };
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[24; 32]);
    let (mut below, mut stops) = (|bound: usize| random.next_u32() as usize % bound, 0);
    let (file, last_line) = (debugger.files().remove(0), cart.iter().filter(|&&byte| byte == b'\n').count().min(1500));
    for round in 1..=8 {
        run(&mut debugger, round * STEPS / 8);
        debugger.interrupt(Reason::Pause).unwrap();
        if !run(&mut debugger, 2 * STEPS) {
            return Some(stops);
        }
        let (origin, count) = (debugger.stop()?.moment(), 1 + below(4));
        let onward =
            (0..count).map(|_| [Motion::StepIn, Motion::StepOver, Motion::StepOut][below(3)]).collect::<Vec<_>>();
        let breakpoints =
            (0..6).map(|_| Breakpoint { file: file.clone(), line: 1 + below(last_line), rules: Rules::default() });
        debugger.set_breakpoints(breakpoints.collect());
        let wander = [Motion::StepBack, Motion::ReverseContinue, Motion::Continue, Motion::StepIn, Motion::Continue];
        for (index, motion) in onward.into_iter().chain(vec![Motion::StepBack; count]).chain(wander).enumerate() {
            assert!(index != 2 * count || debugger.stop()?.moment() == origin, "{name}: {count} steps on and back");
            debugger.evaluate("rnd()", None).ok();
            debugger.resume(motion).unwrap();
            if !run(&mut debugger, (origin.step + 10).min(2 * STEPS)) {
                break;
            }
            stops += 1;
        }
        debugger.set_breakpoints(Vec::new());
        debugger.resume(Motion::Continue).ok();
    }
    run(&mut debugger, STEPS);
    Some(stops)
}

/// With `BONK8_CARTS` set to a file that lists carts, one to a line, it takes those.
#[test]
fn debugging_changes_nothing() {
    let ours = ["carts/platformer.p8", "carts/shooter.p8", "tests/states/everywhere.p8"].map(project).to_vec();
    let listed =
        env::var("BONK8_CARTS").map(|list| fs::read_to_string(list).unwrap().lines().map(Into::into).collect());
    let debug = |path: &std::path::PathBuf| debug_at_random(path.to_str()?, &fs::read(path).unwrap());
    let stops: Vec<_> = listed.unwrap_or(ours).iter().filter_map(debug).collect();
    println!("{} carts, {} stops", stops.len(), stops.iter().sum::<usize>());
    assert!(stops.len() >= 3 && stops.iter().sum::<usize>() > 20 * stops.len());
}
