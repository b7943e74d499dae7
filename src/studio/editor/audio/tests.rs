use super::{bank, graph, music, sounds};
use crate::machine::audio::{Piece, record};
use crate::spec::area::{Area, Point};
use crate::studio::editor::Gestures;
use crate::studio::editor::layout::Layout;
use crate::studio::editor::tests::Hand;
use crate::studio::sound::notation;

const LAYOUT: Layout = Layout::SMALLEST;

impl Hand {
    pub fn on_tab(key: &str) -> Self {
        let mut hand = Self::on_sprite();
        hand.press(key);
        hand
    }

    /// A control of the panel, by its row and how far along it is.
    fn click_panel(&mut self, row: i32, x: i32) {
        self.click(LAYOUT.panel().corner() + Point::new(x, 13 * row + 6));
    }

    /// All the sounds and music, on one line.
    pub fn score(&self) -> String {
        let text = notation::write(&self.editor.art().data);
        text.split_once("is blank").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn listen(&mut self, frames: usize) -> Vec<i16> {
        let mut frame = || {
            self.editor.step(&Gestures::default());
            self.editor.samples().to_vec()
        };
        (0..frames).flat_map(|_| frame()).collect()
    }
}

fn middle(area: Area) -> Point {
    Point::new((area.left + area.right) / 2, (area.top + area.bottom) / 2)
}

/// The point for a note and a value in the graph of pitches (0) or of volumes (1).
fn in_graph(which: usize, note: i32, value: i32) -> Point {
    let table = graph::tables(sounds::areas(LAYOUT).0)[which];
    table.cell(Point::new(note, table.rows - 1 - value)).corner()
}

fn is_loud(samples: &[i16]) -> bool {
    samples.iter().any(|sample| sample.abs() > 1000)
}

#[test]
fn a_stroke_has_no_gaps_is_heard_at_once_and_is_one_step() {
    let mut hand = Hand::on_tab("4 equal");
    hand.drag_points(in_graph(0, 0, 24), in_graph(0, 3, 30));
    assert!(is_loud(hand.editor.samples()));
    assert_eq!(hand.score(), "sfx 1 speed=16 triangle c2 d2 e2 f#2");
    hand.drag_points(in_graph(1, 2, 2), in_graph(1, 3, 0));
    assert_eq!(hand.score(), "sfx 1 speed=16 triangle c2 d2 v2 e2 (f#2)");
    hand.press("1 ctrl+z ctrl+z");
    assert!(!hand.editor.has_changes() && hand.editor.focus.choice.sfx == 1);
}

#[test]
fn the_keys_are_a_piano_by_their_places_and_digits_fill_the_other_fields() {
    let mut hand = Hand::on_tab("4 equal");
    hand.press("z s delete 2 rightbracket");
    hand.editor.step(&Gestures { chords: vec!["w".into()], places: vec!["z".into()], ..Gestures::default() });
    hand.press("up right a up right 7 up right 1 up 9");
    assert_eq!(hand.score(), "sfx 1 speed=16 triangle c2 c#2 . c#3 inst2 v7 c3:slide");
}

#[test]
fn notes_are_selected_copied_transposed_and_snapped() {
    let mut hand = Hand::on_tab("4 equal z s d up shift+up ctrl+c escape down down ctrl+v");
    assert_eq!(hand.score(), "sfx 1 speed=16 triangle c2 c#2 d#2 c#2 d#2");
    hand.press("ctrl+right up shift+up ctrl+down escape");
    assert_eq!(hand.score(), "sfx 1 speed=16 triangle c3 c#3 d#3 c3 d3");
    hand.click(Point::new(LAYOUT.stave().right - 40, LAYOUT.stave().top + 5));
    hand.press("ctrl+k ctrl+x equal ctrl+v ctrl+right ctrl+right ctrl+right");
    assert_eq!(hand.score(), "sfx 2 speed=16 triangle c5 c5 d5 c5 d5");
}

#[test]
fn every_setting_has_a_control() {
    let mut hand = Hand::on_tab("4 equal z");
    let speed = LAYOUT.panel().corner() + Point::new(9, 18);
    hand.drag_points(speed, speed - Point::new(24, 0));
    hand.click_panel(1, 48);
    hand.click_panel(1, 70);
    hand.answer("1");
    for x in [5, 28, 50, 80, 80, 105] {
        hand.click_panel(2, x);
    }
    hand.input.shift = true;
    hand.click_panel(3, 52);
    hand.click_panel(5, 36);
    assert_eq!(hand.score(), "sfx 1 speed=8 loop=1-32 detune=1 reverb=2 dampen=1 noiz buzz square c2:vibrato");
}

#[test]
fn a_wave_is_drawn_and_heard() {
    let (mut hand, area) = (Hand::on_tab("4"), sounds::areas(LAYOUT).0);
    hand.click(LAYOUT.stave().corner() + Point::new(60, 5));
    hand.listen(30);
    hand.drag_points(area.corner(), Point::new(area.right / 2, 0));
    assert!(hand.score().starts_with("wave 0 126 126 126") && is_loud(&hand.listen(2)), "{}", hand.score());
}

#[test]
fn one_click_makes_a_sound_which_plays_as_the_game_would_play_it() {
    let mut hand = Hand::on_tab("4");
    hand.click_panel(6, 5);
    let jump = hand.score();
    hand.press("ctrl+g");
    assert!(jump.starts_with("sfx 0") && hand.score() != jump);
    hand.listen(60);
    hand.press("space");
    let heard = [hand.editor.samples().to_vec(), hand.listen(30)].concat();
    let played = record(&hand.editor.art().data, Piece::Sfx(0));
    assert!(is_loud(&played) && heard.windows(played.len()).any(|part| part == played));
}

#[test]
fn music_is_typed_into_free_sounds_and_arranged() {
    let mut hand = Hand::on_tab("5 z x right right right right q");
    hand.click_panel(1, 5);
    hand.click_panel(1, 60);
    hand.press("ctrl+d");
    hand.click(middle(bank::cell(music::banks(LAYOUT).1, 9)));
    hand.press("b");
    let sounds = "sfx 8 speed=16 triangle c2 d2 sfx 9 speed=16 . . triangle c3 sfx 10 speed=16 . . . triangle g2";
    assert_eq!(hand.score(), format!("{sounds} music 0 8 9 - - start music 1 8 10 - - back"));
    hand.press("minus ctrl+delete");
    assert_eq!(hand.score(), format!("{sounds} music 0 8 10 - - back"));
}

#[test]
fn music_takes_edits_as_it_plays_and_a_muted_channel_keeps_time() {
    let mut hand = Hand::on_tab("5 z");
    hand.listen(30);
    hand.click(Point::new(music::table(LAYOUT).area.left + 5, LAYOUT.stave().top + 17));
    hand.press("space");
    assert!(!is_loud(&hand.listen(20)) && hand.editor.audio.desk.jukebox.playhead(8) == Some(2));
    hand.editor.audio.desk.jukebox.muted = 0;
    hand.press("down down down down down down down z");
    hand.listen(20);
    assert!(!is_loud(&hand.listen(5)) && is_loud(&hand.listen(20)));
    assert!(!hand.score().contains("(8)"));
}
