//! How long the debugger takes after ten minutes of play, beside the play itself.
//!
//! With `BONK8_CARTS` set to a file that lists carts, one to a line, it gives the median and the worst of those.

mod played;

use std::time::Instant;

use bonk8::debugger::{Debugger, Inquiry, Motion, Progress, Question, Reason};
use bonk8::{Action, Input, Options, Session, State};
use played::{MINUTE, input};

const CARTS: [(&str, &[u8]); 2] = [
    ("the platformer", include_bytes!("../carts/platformer.p8")),
    ("the shooter", include_bytes!("../carts/shooter.p8")),
];
const COLUMNS: [&str; 4] =
    ["ms for a minute of play", "ms for `changed` across it", "ms for `drew`", "ms for a step back"];

fn milliseconds(action: impl FnOnce()) -> f64 {
    let began = Instant::now();
    action();
    1000.0 * began.elapsed().as_secs_f64()
}

fn run_to_stop(debugger: &mut Debugger) {
    (0..MINUTE).find(|_| debugger.advance(&Input::default()).expect("it moves") != Progress::Going);
}

/// There are no figures for a cart that does not keep running.
fn measure(name: &str, cart: &[u8]) -> Option<[f64; COLUMNS.len()]> {
    let mut session = Session::load(name, cart, Options::default()).ok()?;
    session.set_silent(true);
    let play = |session: &mut Session, minutes: u64| {
        for _ in 0..minutes * MINUTE {
            session.step(&input(session.position()));
            session.take_effects();
        }
    };
    play(&mut session, 9);
    session.act(Action::Run(b"bench_mark={life=1}".to_vec())).ok()?;
    let playing = milliseconds(|| play(&mut session, 1));
    (*session.console().state() == State::Running).then_some(())?;
    let ask =
        |question: Question| milliseconds(|| _ = Inquiry::default().ask(&question, &session).expect("it answers"));
    let (changed, drew) = (ask(Question::Changed("bench_mark.life".into())), ask(Question::Drew("64,70".into())));
    let mut debugger = Debugger::new(session);
    debugger.interrupt(Reason::Pause).ok()?;
    run_to_stop(&mut debugger);
    debugger.stop()?;
    let back = milliseconds(|| {
        debugger.resume(Motion::StepBack).expect("it has stopped");
        run_to_stop(&mut debugger);
    });
    Some([playing, changed, drew, back])
}

fn main() {
    played::report(&CARTS, COLUMNS, measure);
}
