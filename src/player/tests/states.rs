//! Slots, rewinding and the whole player as bytes.

use super::*;

/// Counts its frames at 0x4300, and shows the count as its colour.
const COUNTER: &str = "function _update() poke2(0x4300,%0x4300+1) end function _draw() cls(%0x4300%16) end";

fn count(player: &Player) -> u16 {
    u16::from_le_bytes(*player.console().unwrap().ram()[0x4300..].first_chunk().unwrap())
}

pub fn wait(player: &mut Player, ticks: usize) {
    (0..ticks).for_each(|_| drop(player.tick()));
}

pub fn chord(player: &mut Player, modifier: Key, letter: Key) {
    player.send(Signal::key(modifier, true));
    key(letter).into_iter().chain([Signal::key(modifier, false)]).for_each(|signal| player.send(signal));
    wait(player, 2);
}

#[test]
fn keys_save_in_a_slot_load_it_and_undo_the_load() {
    let mut player = playing(COUNTER);
    let mut play_on = |letters: &[Key]| {
        tap(&mut player, [key(Key::F4), key(Key::F4)]);
        letters.iter().for_each(|&letter| chord(&mut player, Key::LeftCtrl, letter));
        count(&player)
    };
    let [first, second] = [play_on(&[Key::S]), play_on(&[Key::Key2, Key::S])];
    assert_eq!([play_on(&[Key::Key1, Key::L]), play_on(&[Key::U])], [first, second + 2]);
    assert_eq!([play_on(&[Key::Key2, Key::L]), play_on(&[Key::Key3, Key::L])], [second, second + 2]);
}

#[test]
fn a_pad_saves_and_loads_in_the_menu_which_shows_the_slots_picture() {
    use PadButton::*;
    let mut player = playing(COUNTER);
    wait(&mut player, 20);
    tap(&mut player, [Start, Down, South, Right].map(pad));
    let saved = count(&player);
    tap(&mut player, [South, Left, Left, Start, Down, Down, South].map(pad));
    assert_eq!(u16::from(player.tick().picture[40 * 128]), saved % 16);
    let later = count(&player);
    tap(&mut player, [pad(South)]);
    assert!((saved..later).contains(&count(&player)));
    tap(&mut player, [Start, Down, Down, Down, South].map(pad));
    assert!(count(&player) >= later);
}

#[test]
fn holding_a_shoulder_button_goes_back_a_minute_and_letting_go_plays_on() {
    let mut player = playing("function _update() poke2(0x4300,%0x4300+1) end");
    wait(&mut player, 3700);
    let [hold, let_go] = pad(PadButton::LeftShoulder);
    player.send(hold);
    while count(&player) > 40 {
        let before = count(&player);
        assert!(player.tick().samples.is_empty());
        assert!((1..=3).contains(&(before - count(&player))));
    }
    player.send(let_go);
    let turned_at = count(&player);
    wait(&mut player, 20);
    assert_eq!(count(&player), turned_at + 10);
}

#[test]
fn an_author_steps_back_from_an_error_and_sees_each_frames_hitboxes() {
    let mut player = playing(
        "n=0 function _update() n+=1 poke2(0x4300,n) assert(n<30) a={x=n,y=40,hb={0,0,9,9}} collided(a,a) end\n\
         function _draw() cls() end",
    );
    wait(&mut player, 70);
    assert!(player.has_failed());
    let left_edge = |player: &mut Player| player.tick().picture[44 * 128..].iter().position(|&colour| colour != 0);
    chord(&mut player, Key::LeftShift, Key::F4);
    assert_eq!((player.has_failed(), count(&player), left_edge(&mut player)), (false, 29, None));
    tap(&mut player, [key(Key::F2)]);
    for frame in (5..29).rev() {
        assert_eq!(left_edge(&mut player), Some(frame + 1));
        tap(&mut player, [key(Key::Backspace)]);
    }
    tap(&mut player, [key(Key::F4)]);
    assert_eq!((count(&player), left_edge(&mut player)), (6, Some(6)));
}

#[test]
fn a_player_without_states_or_the_prompt_neither_saves_rewinds_nor_freezes() {
    let saves = no_saves();
    let mut player = playing_with(Setup::default(), COUNTER, &saves);
    chord(&mut player, Key::LeftCtrl, Key::E);
    chord(&mut player, Key::LeftCtrl, Key::S);
    player.send(Signal::key(Key::Backspace, true));
    wait(&mut player, 16);
    assert_eq!((count(&player), saves.store().list("").len()), (10, 0));
}

#[test]
fn running_ahead_and_coming_back_on_every_tick_changes_nothing() {
    let pictures = |runs_ahead: bool| {
        let code = "function _update() pset(rnd(128),rnd(128),btnp()) assert(t()<4) end";
        let mut player = playing_with(Setup { is_bare: true, can_quit: false, ..Setup::default() }, code, &no_saves());
        let tick = |tick: u8| {
            if runs_ahead {
                let state = [player.save_state().unwrap(), vec![0; 99]].concat();
                player.send(Signal::Buttons([tick.wrapping_mul(37) & 127; 8]));
                wait(&mut player, 3);
                player.load_state(&state).unwrap();
            }
            player.send(Signal::Buttons([[0, 1, 64, 0, 8, 0, 1, 0, 4, 0, 16, 2][usize::from(tick / 9 % 12)]; 8]));
            crc32fast::hash(player.tick().picture)
        };
        (0..250).map(tick).collect::<Vec<_>>()
    };
    assert!(pictures(true) == pictures(false));
}

#[test]
fn the_prompt_looks_changes_and_follows_a_pin_back_and_forth() {
    let mut player = playing(&format!("local step=1 {}", COUNTER.replace("+1", "+step")));
    let enter = |player: &mut Player, line: &str| {
        line.chars().for_each(|letter| player.send(Signal::Text(letter)));
        tap(player, [key(Key::Enter)])
    };
    wait(&mut player, 6);
    chord(&mut player, Key::LeftCtrl, Key::E);
    let (frozen_at, state) = (count(&player), player.console().unwrap().save_state());
    assert_eq!(enter(&mut player, "step,poke(0x4300,rnd(9))"), [r#"Notice("> step,poke(0x4300,rnd(9))\n1, 0")"#]);
    enter(&mut player, "pin %0x4300");
    assert!(player.console().unwrap().save_state() == state);

    // The pin is the row above the four of the answers and the one being typed.
    let pin = |player: &mut Player| player.tick().picture[(128 - 6 * 7) * 128..][..7 * 128].to_vec();
    enter(&mut player, "step=10");
    tap(&mut player, [key(Key::F4), key(Key::F4)]);
    let second = pin(&mut player);
    tap(&mut player, [key(Key::F4)]);
    assert!(count(&player) == frozen_at + 30 && pin(&mut player) != second);
    chord(&mut player, Key::LeftShift, Key::F4);
    wait(&mut player, 4);
    assert!(count(&player) == frozen_at + 20 && pin(&mut player) == second);
}
