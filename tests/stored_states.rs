//! People keep their states, so those in tests/states must always open. Never write them again: add new ones.

mod census;
mod common;

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::Path;

use bonk8::{Console, Input, Options, State};
use common::{Folder, files, project};

fn unpacked(path: &Path) -> Vec<u8> {
    let mut state = Vec::new();
    flate2::read::GzDecoder::new(fs::File::open(path).unwrap()).read_to_end(&mut state).unwrap();
    state
}

/// The states of every_kind.p8, each with the step of its replay after which it was taken.
fn states_of_every_kind() -> Vec<(usize, Vec<u8>)> {
    let state = |path: &Path| {
        let step = path.to_str()?.rsplit_once("-step-")?.1.strip_suffix(".state.gz")?.parse().ok()?;
        Some((step, unpacked(path)))
    };
    files(&project("tests/states/every_kind"), "gz").iter().map(|path| state(path).unwrap()).collect()
}

#[test]
fn each_state_goes_on_to_print_show_and_play_the_rest_of_its_run() {
    let kept = |name: &str| fs::read_to_string(project("tests/states/every_kind").join(name)).unwrap();
    let folder = Folder::with(&[]);
    for name in ["every_kind.p8", "later.p8", "play.txt"] {
        folder.write(name, &kept(name));
    }
    let play = |flags: &str| {
        let ran = folder.bonk8(&format!("run every_kind.p8 --headless --hashes h --wav w {flags}"));
        assert_eq!(ran.status, Some(0), "{flags}: {}", ran.err);
        let samples = fs::read(folder.path("w")).unwrap().split_off(44);
        [ran.out.replace('\r', "").into_bytes(), folder.read("h").into_bytes(), samples]
    };
    let whole = play("--input play.txt");
    assert_eq!(String::from_utf8_lossy(&whole[0]), kept("every_kind.out"));
    assert_eq!(String::from_utf8_lossy(&whole[1]), kept("every_kind.hashes"));

    for (step, state) in states_of_every_kind() {
        let is_past = |line: &&str| line.split(' ').next().unwrap().parse().is_ok_and(|at: usize| at > step);
        let before: Vec<_> = kept("play.txt").lines().filter(|line| !is_past(line)).map(str::to_owned).collect();
        folder.write("before.txt", &format!("{}\n{step} end\n", before.join("\n")));
        fs::write(folder.path("state"), state).unwrap();
        let mut joined = if step == 0 { Default::default() } else { play("--input before.txt") };
        for (all, rest) in joined.iter_mut().zip(play("--input play.txt --state state")) {
            all.extend(rest);
        }
        assert!(joined == whole, "from step {step}:\n{}", String::from_utf8_lossy(&joined[0]));
    }
}

#[test]
fn the_states_hold_every_kind_of_object_and_wait() {
    let found: BTreeSet<String> = states_of_every_kind().iter().flat_map(|(_, state)| census::census(state)).collect();
    let source = |path: &str| fs::read_to_string(project(path)).unwrap();
    let headers = source("vm/snapshot.h") + &source("vm/suspension.h");
    let words = headers.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '_');
    let is_stored =
        |word: &&str| ["SAVED_", "KIND_", "THREAD_", "FRAME_", "BEFORE_", "IN_"].iter().any(|it| word.starts_with(it));
    // A wait for the collector is over within its step.
    let codes: Vec<_> = words.filter(is_stored).filter(|&word| word != "BEFORE_COLLECTING").collect();
    assert!(codes.len() >= 23);

    // Each call of `next_stage` and its like, but for that of stat(0), which waits only for the collector.
    let stages = [
        "flip at stage 255",
        "yield at stage 255",
        "hball at stage 255",
        "coresume at stage 1",
        "hbpairs:step at stage 1",
        "print at stage 1",
        "rnd at stage 1",
        "stop at stage 1",
        "_update_framerate at stage 1",
    ];
    let reruns = ["all at stage 0", "collided at stage 0", "count at stage 0", "tostr at stage 0", "journal"];
    let others = ["all:step", "open upvalue", "menu callback 1", "menu callback 2"];
    let wanted =
        codes.into_iter().chain(census::PHASES.map(|(_, name)| name)).chain(stages).chain(reruns).chain(others);
    assert_eq!(wanted.filter(|&name| !found.contains(name)).collect::<Vec<_>>(), [""; 0]);

    let bindings = files(&project("src/lua/api"), "rs").into_iter().map(|path| fs::read_to_string(path).unwrap());
    let places: usize = bindings.map(|code| code.matches("call.next_stage").count()).sum();
    assert_eq!(places, 7, "a new stage needs a stored state, and a line above");
}

#[test]
fn a_state_of_a_cart_that_has_failed_keeps_its_error() {
    let (cart, state) =
        (fs::read(project("tests/states/fails.p8")).unwrap(), project("tests/states/1-failed.state.gz"));
    let console = Console::from_state("fails.p8", &cart, &unpacked(&state)).unwrap();
    let State::Failed(error) = console.state() else { panic!("it is {:?}", console.state()) };
    assert_eq!(error.to_string(), "fails.p8:5:28: attempt to index local 'enemy' (a nil value)");
    assert_eq!(error.traceback.iter().map(|(_, place)| place.line).collect::<Vec<_>>(), [5, 6]);
}

#[test]
fn the_states_of_a_cart_that_waits_everywhere_go_on_as_an_unbroken_run_does() {
    let (cart, states) =
        (fs::read(project("tests/states/everywhere.p8")).unwrap(), files(&project("tests/states"), "state"));
    assert!(states.len() >= 3);
    let seen = |console: &mut Console| {
        let step = console.step(&Input::default());
        (
            step.flipped,
            step.shown,
            step.samples.to_vec(),
            step.events,
            console.picture().to_vec(),
            console.state().clone(),
        )
    };
    for path in states {
        let mut loaded = Console::from_state("everywhere.p8", &cart, &fs::read(&path).unwrap()).unwrap();
        let mut whole = Console::load("everywhere.p8", &cart, Options::default()).unwrap();
        while whole.ticks() < loaded.ticks() {
            whole.step(&Input::default());
        }
        while *whole.state() == State::Running {
            assert!(seen(&mut whole) == seen(&mut loaded), "{} at {}", path.display(), whole.ticks());
        }
    }
}
