use proptest::prelude::*;

use super::commands::{Command, GROUPS};
use super::grid::Layer;
use super::ui::Lens;
use super::*;
use crate::cart::{Cart, Original, write_hitboxes};
use crate::player::screens::colours::{BLACK, WHITE, YELLOW};
use crate::spec::area::Area;
use crate::spec::memory::{FLAGS, MAP, SHARED};

const VIEW: Area = Layout::SMALLEST.view;
const MAP_LAYOUT: Layout = Tab::Map.layout(Layout::SMALLEST);
const BOX_LAYOUT: Layout = Tab::Boxes.layout(Layout::SMALLEST);
const SHEET: Area = Layout::SMALLEST.sheet;

/// Works the editor as a person would.
pub struct Hand {
    pub editor: Editor,
    pub input: Gestures,
    pub clipboard: Option<Clipping>,
    /// How the squares that the tests name lie in the view.
    pub lens: Lens,
}

impl Hand {
    pub fn on_sprite() -> Self {
        let editor = Editor::new("game.p8", Art::of(&Cart::default()));
        Self {
            editor,
            input: Gestures::default(),
            clipboard: None,
            lens: Lens::fitting(Area::sized(Point::default(), 8, 8), VIEW),
        }
    }

    pub fn on_map() -> Self {
        let mut hand = Self { lens: Lens { origin: VIEW.corner(), zoom: 8 }, ..Self::on_sprite() };
        hand.press("3");
        hand
    }

    /// On a sprite whose pixels span 1,2 to 5,6.
    pub fn on_boxes() -> Self {
        let mut hand = Self::on_sprite();
        hand.press("l");
        hand.drag((1, 2), (5, 6));
        hand.press("2");
        Self { lens: Lens::fitting(Area::sized(Point::new(-4, -4), 16, 16), BOX_LAYOUT.view), ..hand }
    }

    pub fn press(&mut self, chords: &str) -> Option<Wish> {
        let mut wish = None;
        for chord in chords.split(' ') {
            wish = self.editor.step(&Gestures { chords: vec![chord.to_owned()], ..self.input.clone() });
            match &wish {
                Some(Wish::Copy(clipping)) => self.clipboard = Some(clipping.clone()),
                Some(Wish::Paste) => self.editor.paste(self.clipboard.clone()),
                _ => {}
            }
        }
        wish
    }

    pub fn click(&mut self, point: Point) {
        self.drag_points(point, point);
    }

    /// What the status bar says.
    pub fn message(&self) -> &str {
        match &self.editor.message {
            Some(Message::News(text, _) | Message::Warning(text)) => text,
            None => "",
        }
    }

    pub fn answer(&mut self, text: &str) {
        self.editor.step(&Gestures { text: text.to_owned(), ..Gestures::default() });
        self.press("enter");
    }

    pub fn drag_points(&mut self, from: Point, to: Point) {
        for (pointer, left) in [(from, true), (to, true), (to, false)] {
            self.input.pointer = pointer;
            self.input.left = left;
            self.editor.step(&self.input);
        }
    }

    fn point(&self, (x, y): (i32, i32)) -> Point {
        self.lens.shown(Area::sized(Point::new(x, y), 1, 1)).corner() + Point::new(1, 1)
    }

    pub fn drag(&mut self, from: (i32, i32), to: (i32, i32)) {
        self.drag_points(self.point(from), self.point(to));
    }

    fn rows(&self, layer: Layer, area: Area) -> String {
        let spell = |square| match layer.get(&self.editor.art.data, square) {
            0 => ".".to_owned(),
            value => format!("{:x}", value % 16),
        };
        area.rows().map(|y| area.row(y).points().map(spell).collect::<String>()).collect::<Vec<_>>().join(" ")
    }

    /// The top left of sprite 1.
    pub fn sprite(&self, side: i32) -> String {
        self.rows(Layer::Sheet, Area::sized(Point::of_sprite(1), side, side))
    }

    pub fn boxes(&self) -> String {
        write_hitboxes(&self.editor.art.hitboxes)
    }
}

#[test]
fn a_quick_stroke_has_no_gaps_stays_in_its_sprite_and_is_one_step() {
    let mut hand = Hand::on_sprite();
    hand.drag((0, 0), (20, 20));
    assert_eq!(hand.sprite(4), "7... .7.. ..7. ...7");
    assert_eq!(hand.editor.art.data[..FLAGS].iter().filter(|&&byte| byte != 0).count(), 8);
    hand.press("ctrl+z");
    assert!(!hand.editor.has_changes());
    hand.press("ctrl+shift+z");
    assert_eq!(hand.sprite(2), "7. .7");
}

#[test]
fn shapes_are_outlines_that_fill_stays_inside() {
    let mut hand = Hand::on_sprite();
    hand.press("o");
    hand.drag((0, 0), (4, 4));
    hand.press("f w");
    hand.drag((2, 2), (2, 2));
    assert_eq!(hand.sprite(5), ".777. 78887 78887 78887 .777.");
    hand.press("delete r");
    hand.drag((3, 2), (0, 0));
    assert_eq!(hand.sprite(4), "8888 8..8 8888 ....");
}

#[test]
fn a_selection_is_flipped_turned_nudged_moved_and_pasted() {
    let mut hand = Hand::on_sprite();
    hand.drag((0, 0), (0, 0));
    hand.press("s");
    hand.drag((0, 0), (1, 1));
    for (chord, wanted) in [("h", ".7 .."), ("t", ".. .7"), ("v", ".7 .."), ("shift+right", "7. ..")] {
        hand.press(chord);
        assert_eq!(hand.sprite(2), wanted, "{chord}");
    }
    hand.drag((0, 0), (2, 1));
    hand.press("ctrl+c escape ctrl+v");
    assert_eq!(hand.sprite(3), "7.. ..7 ...");
}

#[test]
fn a_block_of_sprites_is_flagged_and_stamped_together() {
    let mut hand = Hand::on_map();
    hand.drag_points(SHEET.corner() + Point::new(8, 0), SHEET.corner() + Point::new(16, 0));
    let flag_1 = Layout::SMALLEST.row(1) + Point::new(44, 4);
    hand.drag_points(flag_1, flag_1);
    assert_eq!(hand.editor.art.data[FLAGS..][..4], [0, 2, 2, 0]);
    hand.drag((1, 0), (3, 0));
    assert_eq!(hand.editor.art.data[MAP..][..6], [0, 1, 2, 1, 2, 0]);
    hand.press("delete");
    assert_eq!(hand.editor.art.data[MAP + 1], 1, "only a selection is cleared");
}

#[test]
fn the_lower_map_is_the_lower_sheet() {
    let mut hand = Hand::on_map();
    hand.press(&["down"; 8].join(" "));
    hand.drag((0, 0), (0, 0));
    assert_eq!(hand.editor.art.data[SHARED], 1);
}

#[test]
fn no_tool_reaches_sprites_from_the_map_unless_asked() {
    let mut hand = Hand::on_map();
    hand.editor.art.data[SHARED + 900] = 0x77;
    let sprites = hand.editor.art.data[SHARED..MAP].to_vec();
    // Row 32 is now the view's ninth.
    hand.press(&["down"; 6].join(" "));
    for tool in ["f", "p", "l", "r", "o", "s", "s"] {
        hand.press(&format!("w {tool}"));
        hand.drag((2, 2), (5, 12));
        hand.drag((9, 12), (9, 13));
    }
    hand.press("ctrl+a ctrl+c shift+down v");
    let before = hand.editor.art.clone();
    hand.press("ctrl+v");
    assert!(hand.editor.art == before && before.data[MAP] != 0);
    hand.drag((1, 7), (1, 7));
    hand.press("ctrl+v ctrl+a delete");
    assert_eq!(hand.editor.art.data[SHARED..MAP], sprites);
    hand.press("u f");
    hand.drag((2, 2), (2, 2));
    assert_ne!(hand.editor.art.data[SHARED], 0);
}

#[test]
fn the_lower_map_stays_open_until_a_sprite_is_drawn_there() {
    let mut hand = Hand::on_map();
    hand.press(&["down"; 8].join(" "));
    hand.drag((0, 0), (1, 0));
    hand.drag((2, 0), (2, 0));
    hand.press("ctrl+z");
    hand.drag((3, 0), (3, 0));
    hand.editor.art.data[SHARED + 900] = 0x77;
    hand.drag((4, 0), (4, 0));
    assert_eq!(hand.editor.art.data[SHARED..][..5], [1, 1, 0, 1, 0]);
}

#[test]
fn a_box_is_fitted_dragged_by_its_edges_moved_and_drawn() {
    let mut hand = Hand::on_boxes();
    hand.drag((-3, -3), (-3, -3));
    assert_eq!(hand.boxes(), "");
    hand.press("f");
    assert_eq!(hand.boxes(), "1 1 2 5 6\n");
    hand.drag((1, 4), (-1, 0));
    assert_eq!(hand.boxes(), "1 -1 2 5 6\n");
    hand.drag((3, 2), (3, 9));
    assert_eq!(hand.boxes(), "1 -1 6 5 6\n");
    hand.press("ctrl+z");
    hand.drag((3, 4), (4, 3));
    assert_eq!(hand.boxes(), "1 0 1 6 5\n");
    hand.drag((9, 9), (7, 8));
    assert_eq!(hand.boxes(), "1 7 8 9 9\n");
}

#[test]
fn a_box_is_named_renamed_sized_copied_and_deleted() {
    let mut hand = Hand::on_boxes();
    hand.press("n");
    hand.answer("a b");
    assert_eq!(hand.boxes(), "");
    hand.press("backspace backspace");
    hand.answer("xe");
    hand.press("e");
    hand.answer("2");
    hand.press("ctrl+right c");
    hand.answer("4-6 9");
    hand.press("delete");
    let wanted = "1 size=2x1\n4-6 size=2x1\n4-6 2 2 5 5 name=axe2\n9 size=2x1\n9 2 2 5 5 name=axe2\n";
    assert_eq!(hand.boxes(), wanted);
    hand.press("c");
    hand.answer("7 300");
    assert_eq!(hand.boxes(), wanted);
}

#[test]
fn quitting_asks_only_when_there_are_changes() {
    let mut hand = Hand::on_sprite();
    assert_eq!(hand.press("ctrl+q"), Some(Wish::Quit));
    hand.drag((0, 0), (0, 0));
    assert_eq!(hand.press("ctrl+q"), None);
    assert_eq!(hand.press("ctrl+q escape d"), None);
    assert_eq!(hand.press("ctrl+q d"), Some(Wish::Quit));
    assert_eq!(hand.press("ctrl+q s"), Some(Wish::SaveAndQuit));
}

#[test]
fn a_change_made_outside_outlasts_undo_and_wins_a_clash() {
    let mut hand = Hand::on_sprite();
    let mut outside = hand.editor.art.clone();
    hand.drag((0, 0), (0, 0));
    outside.data[4 + 64] = 0x03;
    assert!(hand.editor.merge(outside.clone()));
    assert_eq!(hand.sprite(2), "7. 3.");
    hand.press("ctrl+z");
    assert_eq!((hand.sprite(2), hand.editor.has_changes()), (".. 3.".to_owned(), false));

    hand.press("ctrl+y");
    outside.data[4] = 0x09;
    assert!(!hand.editor.merge(outside));
    assert_eq!(hand.sprite(2), "9. 3.");
    hand.press("ctrl+z");
    assert_eq!(hand.sprite(2), "7. 3.");
}

/// Draws and saves twice, and gives the art as it was before each save.
fn save_twice(hand: &mut Hand) -> [Art; 2] {
    [(0, 0), (1, 1)].map(|pixel| {
        let older = hand.editor.art.clone();
        hand.drag(pixel, pixel);
        hand.editor.mark_saved();
        older
    })
}

#[test]
fn saved_art_that_an_older_copy_erases_comes_back_beside_what_is_new_in_that_copy() {
    for (copy, erased) in [(0, ".3 .."), (1, "73 ..")] {
        let mut hand = Hand::on_sprite();
        let mut outside = save_twice(&mut hand)[copy].clone();
        outside.data[4] |= 0x30;
        assert!(!hand.editor.merge(outside.clone()) && !hand.editor.merge(outside.clone()));
        assert_eq!(hand.sprite(2), erased);

        let mut restarted = Hand { editor: Editor::new("game.p8", outside.clone()), ..Hand::on_sprite() };
        restarted.editor.recover(None, Some(hand.editor.saved_work()));
        for hand in [&mut hand, &mut restarted] {
            hand.press("ctrl+z");
            assert!(hand.editor.merge(outside.clone()) && hand.editor.has_changes());
            assert_eq!(hand.sprite(2), "73 .7");
        }
    }
}

#[test]
fn an_older_copy_that_brings_back_what_was_rubbed_out_is_noticed_too() {
    let mut hand = Hand::on_sprite();
    save_twice(&mut hand);
    let older = hand.editor.art.clone();
    hand.press("delete");
    hand.editor.mark_saved();
    assert!(!hand.editor.merge(older));
    hand.press("enter");
    assert_eq!(hand.sprite(2), ".. ..");
}

#[test]
fn nothing_is_asked_about_changes_beside_saved_art_or_twice_about_one() {
    let mut hand = Hand::on_sprite();
    let [blank, _] = save_twice(&mut hand);
    let mut outside = hand.editor.art.clone();
    outside.data[4] |= 0x30;
    assert!(hand.editor.merge(outside) && hand.editor.dialog.is_none());
    assert!(!hand.editor.merge(blank.clone()));
    hand.press("k");
    assert!(hand.editor.merge(blank) && hand.editor.saved_work().is_none() && !hand.editor.has_changes());
    hand.press("ctrl+z");
    assert_eq!(hand.sprite(2), "7. .7");
}

#[test]
fn a_name_is_edited_at_its_cursor_and_pasted_into() {
    let mut hand = Hand::on_boxes();
    hand.press("n");
    hand.answer("xword");
    hand.clipboard = Some(Clipping { text: "S".into(), html: None });
    hand.press("e home delete ctrl+v enter");
    assert!(hand.boxes().ends_with("name=sword\n"), "{}", hand.boxes());
}

#[test]
fn a_number_is_typed_and_one_out_of_range_changes_nothing() {
    let mut hand = Hand::on_boxes();
    let (left, sprite) = (BOX_LAYOUT.strip(0) + Point::new(4, 4), BOX_LAYOUT.row(0) + Point::new(4, 4));
    hand.click(left);
    hand.answer("-3");
    assert_eq!(hand.boxes(), "1 -3 2 5 6\n");
    hand.click(left);
    hand.answer("6");
    assert_eq!(hand.message(), "left: a number from -32767 to 5");
    // The digit is no tab's key here, and a command enters the number first.
    hand.press("backspace");
    hand.editor.step(&Gestures { text: "4".into(), chords: vec!["4".into()], ..Gestures::default() });
    assert_eq!((hand.press("ctrl+s"), &*hand.boxes()), (Some(Wish::Save), "1 4 2 5 6\n"));
    hand.click(sprite);
    hand.answer("200");
    hand.click(sprite);
    hand.editor.step(&Gestures { text: "9".into(), ..Gestures::default() });
    hand.press("escape");
    assert_eq!((hand.editor.focus.tab, hand.editor.focus.picker.sprite()), (Tab::Boxes, 200));
}

#[test]
fn the_game_is_played_from_the_pointer_or_from_the_next_click() {
    let mut hand = Hand::on_map();
    let from = |cell, object: &str| Some(Wish::Run(Some(Placement { cell, object: object.into() })));
    hand.input.pointer = hand.point((5, 7));
    assert_eq!(hand.press("g"), from([5, 7], ""));
    hand.press("shift+g");
    hand.answer("P2");
    hand.click(MAP_LAYOUT.strip(0) + Point::new(80, 4));
    let click = Gestures { pointer: hand.point((2, 3)), left: true, ..Gestures::default() };
    assert_eq!([hand.editor.step(&click), hand.editor.step(&click)], [from([2, 3], "P2"), None]);
    assert!(!hand.editor.has_changes());
}

#[test]
fn the_manual_has_every_key() {
    let manual = include_str!("../../../docs/editor.md").to_lowercase();
    for binding in GROUPS.iter().flat_map(|group| group.bindings) {
        assert!(manual.contains(&format!("`{}`", binding.main_key())), "{}", binding.keys);
    }
}

fn any_input() -> impl Strategy<Value = Gestures> {
    let keys = GROUPS
        .iter()
        .flat_map(|group| group.bindings)
        .flat_map(|binding| ["left", "right", "up", "down"].map(|arrow| binding.main_key().replace("arrows", arrow)));
    let chord = proptest::sample::select(keys.chain(["enter"; 20].map(String::from)).collect::<Vec<_>>());
    let pointer = (-20..WIDTH + 20, -20..HEIGHT + 20).prop_map(|(x, y)| Point::new(x, y));
    (pointer, any::<[bool; 5]>(), -1..2, proptest::collection::vec(chord, 0..3), "[0-9é]?").prop_map(
        |(pointer, [left, right, middle, shift, space], wheel, chords, text)| Gestures {
            pointer,
            left,
            right,
            middle,
            shift,
            space,
            wheel,
            chords,
            places: Vec::new(),
            text,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(8), ..<_>::default() })]

    #[test]
    fn whatever_is_done_can_be_saved_and_undone(inputs in proptest::collection::vec(any_input(), 200)) {
        let file = include_bytes!("../../../carts/platformer.p8").to_vec();
        let original = Original::read("game.p8", file, &mut [].as_slice()).unwrap();
        let mut editor = Editor::new("game.p8", Art::of(&original.cart));
        for input in inputs.iter().chain([&Gestures::default()]) {
            if editor.step(input) == Some(Wish::Paste) {
                editor.paste(None);
            }
        }
        let saved = original.rewritten(editor.art()).unwrap().text;
        let read_back = saved.map_or(original.cart.clone(), |text| Cart::read_alone("game.p8", &text).unwrap());
        prop_assert!(Art::of(&read_back) == *editor.art());
        while editor.retrace(Command::Undo).is_ok() {}
        prop_assert!(!editor.has_changes());
    }
}

#[test]
fn a_tile_shows_the_shape_that_the_map_has() {
    let mut hand = Hand::on_boxes();
    let is_hatched = |hand: &Hand, square| {
        let inside = hand.lens.shown(Area::sized(square, 1, 1)).grown(-3, -3);
        inside.points().any(|point| hand.editor.picture()[(point.y * WIDTH + point.x) as usize] == YELLOW)
    };
    let shape = |hand: &mut Hand| {
        hand.editor.step(&Gestures::default());
        [Point::new(2, 3), Point::new(6, 1)].map(|square| is_hatched(hand, square))
    };
    assert_eq!(shape(&mut hand), [false, false]);
    hand.editor.art.data[FLAGS + 1] = 1;
    assert_eq!(shape(&mut hand), [true, true]);
    hand.press("m");
    assert_eq!((shape(&mut hand), &*write_hitboxes(&hand.editor.art.hitboxes)), ([true, false], "1 mask\n"));
    hand.press("u");
    hand.answer("9");
    assert_eq!((shape(&mut hand), &*write_hitboxes(&hand.editor.art.hitboxes)), ([false, false], "1 mask=9\n"));
    hand.press("m");
    assert!(hand.editor.art.hitboxes.is_empty());
}

#[test]
fn the_map_shows_what_is_solid_in_the_colour_of_its_flag() {
    let mut hand = Hand::on_boxes();
    hand.editor.art.data[FLAGS + 1] = 4;
    hand.editor.art.data[MAP] = 1;
    hand.press("m 3 b");
    hand.editor.step(&Gestures::default());
    let colour = |x: i32, y: i32| hand.editor.picture()[((VIEW.top + y) * WIDTH + VIEW.left + x) as usize];
    assert_eq!([colour(2, 3), colour(6, 1)], [sprites::flag_colour(2), BLACK]);
}

fn colour_at(hand: &mut Hand, point: Point) -> u8 {
    hand.editor.step(&hand.input);
    hand.editor.picture()[(point.y * hand.editor.layout.all.right + point.x) as usize]
}

#[test]
fn a_larger_picture_gives_more_map_and_every_tab_fits_in_it() {
    let mut hand = Hand::on_map();
    assert_eq!([hand.editor.resize(9, 9), hand.editor.resize(640, 420)], [(WIDTH, HEIGHT), (640, 420)]);
    hand.drag((40, 40), (40, 40));
    assert_eq!(Layer::Map.get(&hand.editor.art.data, Point::new(40, 40)), 1);
    hand.press("tab tab tab a tab f1 f1");
    assert_eq!(hand.editor.picture().len(), 640 * 420);
}

#[test]
fn zooming_keeps_the_tile_under_the_pointer() {
    for tile in [(1, 2), (9, 16), (20, 7)] {
        let mut hand = Hand::on_map();
        hand.input.pointer = hand.point(tile) + Point::new(3, 3);
        hand.editor.step(&hand.input);
        for key in ["x", "x", "x", "z", "z", "z", "z"] {
            hand.press(key);
            hand.drag_points(hand.input.pointer, hand.input.pointer);
        }
        let painted = grid::MAP_AREA.points().filter(|&it| Layer::Map.get(&hand.editor.art.data, it) != 0);
        assert_eq!(painted.collect::<Vec<_>>(), [Point::new(tile.0, tile.1)]);
    }
}

#[test]
fn a_click_on_the_small_map_goes_there_and_paints_nothing() {
    let mut hand = Hand::on_map();
    let spot = overview::area(MAP_LAYOUT).corner() + Point::new(40, 10);
    hand.drag_points(spot, spot);
    assert!(!hand.editor.has_changes() && !overview::area(MAP_LAYOUT).overlaps(MAP_LAYOUT.view));
    hand.drag((11, 11), (11, 11));
    assert_eq!(Layer::Map.get(&hand.editor.art.data, Point::new(81, 23)), 1);
}

#[test]
fn an_animation_goes_through_its_frames_and_the_one_before_shows_through() {
    let mut hand = Hand::on_sprite();
    hand.press("f");
    hand.drag((0, 0), (0, 0));
    hand.press("a right i");
    let stage = hand.editor.animation.area(Layout::SMALLEST).unwrap();
    let middle = Point::new((stage.left + stage.right) / 2, stage.bottom - 25);
    let seen: Vec<u8> = (0..16).map(|_| colour_at(&mut hand, middle)).collect();
    assert!(seen.contains(&WHITE) && seen.contains(&BLACK));
    assert_eq!([0, 1].map(|x| colour_at(&mut hand, Point::new(100 + x, 100))), [WHITE, BLACK]);
}
