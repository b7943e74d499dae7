//! The debugger in the window.

use super::{key, playing, tap};
use crate::player::{Key, MouseButton, Player, Request, Shortcut, Signal};
use crate::session::Replay;

const GAME: &str = "n=0 tens=0\nfunction _update60()\n n+=1\n if (n%10==0) tens+=1\n if (n==100) n=nil\nend\n\
    function _draw() cls() pset(20,30,7) end";

fn frozen_after(frames: usize) -> Player {
    let mut player = playing(GAME);
    (0..frames).for_each(|_| _ = player.tick());
    player.send(Signal::Shortcut(Shortcut::Prompt));
    player.tick();
    player
}

fn enter(player: &mut Player, line: &str) -> String {
    line.chars().for_each(|letter| player.send(Signal::Text(letter)));
    tap(player, [key(Key::Enter)]).concat()
}

fn frame(player: &Player) -> u64 {
    player.console().unwrap().flips()
}

fn click(player: &mut Player, x: i32, y: i32) -> String {
    player.send(Signal::PointerAt(x, y));
    tap(player, [[true, false].map(|is_down| Signal::Click(MouseButton::Left, is_down))]).concat()
}

#[test]
fn each_answer_moves_the_game_to_its_frame() {
    let mut player = frozen_after(45);
    assert!(enter(&mut player, "changed tens").contains("game.lua:4: frame 40: tens went from 3 to 4"));
    assert_eq!(frame(&player), 40);
    enter(&mut player, "changed tens");
    assert_eq!(frame(&player), 30);
    assert!(enter(&mut player, "when n>6").contains("game.lua:3: frame 7"));
    assert_eq!(frame(&player), 7);
    enter(&mut player, "until tens==6");
    let said = tap(&mut player, [(); 20].map(|()| key(Key::Z))).concat();
    assert!(said.contains("game.lua:4: frame 60: tens==6 became true"), "{said}");
    assert_eq!(frame(&player), 60);
}

#[test]
fn the_timeline_goes_both_ways_and_a_click_asks_what_drew() {
    let mut player = frozen_after(70);
    click(&mut player, 20, 11);
    assert_eq!(frame(&player), 10);
    click(&mut player, 127, 11);
    assert_eq!(frame(&player), 70);
    let said = click(&mut player, 20, 30);
    assert!(said.find("pset(20,30,7)").unwrap() < said.find("cls()").unwrap(), "{said}");
}

#[test]
fn a_pinned_number_is_plotted() {
    let mut player = frozen_after(70);
    enter(&mut player, "pin n");
    (0..40).for_each(|_| _ = player.tick());
    let picture = player.tick().picture.to_vec();
    assert_eq!([picture[30 * 128 + 4], picture[15 * 128 + 125]], [10, 10]);
}

#[test]
fn a_run_that_failed_can_be_kept_as_a_replay() {
    let mut player = playing(GAME);
    let said = tap(&mut player, [(); 30].map(|()| key(Key::X))).concat();
    assert!(player.has_failed() && said.contains("enter `replay`"));
    player.send(Signal::Shortcut(Shortcut::Prompt));
    player.tick();
    "replay".chars().for_each(|letter| player.send(Signal::Text(letter)));
    player.send(Signal::key(Key::Enter, true));
    let kept =
        player.tick().requests.into_iter().find_map(|it| if let Request::Keep(it) = it { Some(it) } else { None });
    assert_eq!(Replay::parse("run", &kept.unwrap().bytes).unwrap().end, Some(101));
}
