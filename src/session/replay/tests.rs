use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::console::{Finding, Input, Mouse, Options, SaveName};
use crate::session::{Action, StepInput};

fn parse(text: &str) -> Result<Replay, String> {
    Replay::parse("run.txt", text.as_bytes()).map_err(|mistake| mistake.to_string())
}

#[test]
fn buttons_are_held_until_the_next_line() {
    let replay = parse("\u{feff}# a jump\r\n3 Right, X\tp2:up # go\r\n\r\n5").unwrap();
    let held = [2, 3, 4, 5].map(|frame| replay.inputs.at(frame).input.buttons).map(|buttons| (buttons[0], buttons[1]));
    assert_eq!(held, [(0, 0), (34, 4), (34, 4), (0, 0)]);
    assert!(replay.start.is_none());
}

/// People keep replays, so this text must always mean what it means here.
#[test]
fn version_2_has_everything_else() {
    let text = "version 2\nseed 0x0001.8000\ndate 86400\nzone -3600\nparam \"a%20b\"\nsave \"hero\" none\n\
        7 menu=2,112 reset left mouse=-1,64,1 wheel=-1 keys=4,44 type=\"hi%0d\"\n9 end\n";
    let replay = parse(text).unwrap();
    let Start { options, findings, .. } = replay.start.clone().unwrap();
    assert_eq!((options.seed, options.date, options.utc_offset), (0x1_8000, 86400, -3600));
    assert_eq!((&options.parameter[..], replay.end), (&b"a b"[..], Some(9)));
    assert_eq!(findings, [Finding::Save { name: SaveName::CartData("hero".into()), bytes: None }]);
    let (first, next) = (replay.inputs.at(7), replay.inputs.at(8));
    assert_eq!(first.actions, [Action::Menu { item: 1, buttons: 112 }, Action::Reset]);
    assert_eq!(
        (first.input.mouse, &first.input.typed[..]),
        (Mouse { x: -1, y: 64, buttons: 1, wheel: -1 }, &b"hi\r"[..])
    );
    assert_eq!((next.actions.len(), next.input.typed.len(), next.input.mouse.wheel), (0, 0, 0));
    assert_eq!((next.input.buttons[0], next.input.mouse.y, next.input.keys), (1, 64, vec![4, 44]));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, cause) in [
        ("1 left\n2 jump", "`jump` is not a button"),
        ("9 left\n2 right", "must be in order"),
        ("\nseed 5", "need a first line of `version 2`"),
        ("\nversion 5", "this is 5"),
        ("version 2\n1 mouse=1,2", "mouse=X,Y,BUTTONS"),
        ("version 2\n1 menu=6,0", "items 1 to 5"),
        ("version 2\nsave \"a\" 00", "512 hex digits"),
        ("version 2\nparam \"50%\"", "two hex digits"),
    ] {
        let message = parse(text).unwrap_err();
        assert!(message.starts_with("run.txt:2:") && message.contains(cause), "{message}");
    }
}

fn step_input() -> impl Strategy<Value = StepInput> {
    let menu = (0..5usize, any::<u8>()).prop_map(|(item, buttons)| Action::Menu { item, buttons });
    let bytes = || vec(any::<u8>(), 0..5);
    let actions = vec(
        prop_oneof![
            Just(Action::Reset),
            Just(Action::GoBack),
            menu,
            bytes().prop_map(Action::Paste),
            bytes().prop_map(Action::Drop),
            any::<bool>().prop_map(Action::Unthrottle),
            (any::<u16>(), vec(any::<u8>(), 1..5)).prop_map(|(address, bytes)| Action::Poke { address, bytes })
        ],
        0..2,
    );
    let mouse = any::<(i16, i16, u8, i8)>().prop_map(|(x, y, buttons, wheel)| Mouse { x, y, buttons, wheel });
    let input = (prop::array::uniform8(0..128u8), mouse, bytes(), bytes(), any::<(i16, i16)>(), any::<bool>());
    let input = input.prop_map(|(buttons, mouse, keys, typed, motion, is_stepping)| Input {
        buttons,
        mouse,
        keys,
        typed,
        motion,
        is_stepping,
    });
    prop_oneof![Just(StepInput::default()), (actions, input).prop_map(|(actions, input)| StepInput { actions, input })]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn a_recording_reads_back_as_it_happened(seed: i32, parameter: Vec<u8>, runs in vec((step_input(), 1..4usize), 0..20)) {
        let findings = vec![
            Finding::Listing { folder: String::new(), names: vec!["a b.p8".into(), "none".into()] },
            Finding::Listing { folder: "empty".into(), names: Vec::new() },
            Finding::Cart { name: "#cave".into(), file: Some("cave-2 (1).p8".into()) },
            Finding::Cart { name: "gone".into(), file: None },
        ];
        let start = Start { options: Options { seed, parameter, ..Options::default() }, state: None, findings };
        let steps: Vec<_> = runs.into_iter().flat_map(|(step, count)| vec![step; count]).collect();
        let mut timeline = Timeline { start, ..Timeline::default() };
        for step in &steps {
            timeline.inputs.push(step.clone());
        }
        let replay = parse(&timeline.to_string()).unwrap();
        prop_assert_eq!((1..=replay.length()).map(|step| replay.inputs.at(step)).collect::<Vec<_>>(), steps);
        prop_assert_eq!(replay.start, Some(timeline.start));
    }
}
