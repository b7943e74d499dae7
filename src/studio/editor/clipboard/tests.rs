use proptest::prelude::*;

use super::Clipping;
use crate::cart::{Art, Cart, read_hitbox_line};
use crate::spec::area::Point;
use crate::spec::memory::{FLAGS, MAP};
use crate::studio::editor::Editor;
use crate::studio::editor::layout::Layout;
use crate::studio::editor::tests::Hand;
use crate::studio::editor::ui::Lens;

impl Hand {
    fn paste_text(&mut self, text: &str) {
        self.clipboard = Some(Clipping { text: text.to_owned(), html: None });
        self.press("ctrl+v");
    }

    fn copied(&self) -> &str {
        &self.clipboard.as_ref().unwrap().text
    }

    /// Sprite 1 has a pixel, flags, boxes and a mask, which sprite 9 uses too. The map shows it twice.
    fn with_a_tile() -> Self {
        let mut hand = Self::on_sprite();
        hand.drag((1, 0), (1, 0));
        let art = &mut hand.editor.art;
        art.data[FLAGS + 1] = 5;
        art.data[MAP..][..3].copy_from_slice(&[1, 9, 1]);
        for line in ["1 0 1 2 3 mask", "1 4 4 9 9 name=tip", "9 mask=1"] {
            read_hitbox_line(line.as_bytes(), &mut art.hitboxes).unwrap();
        }
        hand
    }

    fn flags_and_tiles(&self) -> (&[u8], &[u8]) {
        (&self.editor.art.data[FLAGS..][..4], &self.editor.art.data[MAP..][..3])
    }
}

/// A sound of one note, in PICO-8's text: its number, its notes as they lie in memory, and a speed of 8.
fn sound(number: u8, note: &str) -> String {
    format!("{number:02x}{note:0<128}00080000")
}

#[test]
fn a_sprite_goes_to_another_cart_with_its_properties_in_pico8s_own_text() {
    let mut first = Hand::with_a_tile();
    first.press("ctrl+c");
    assert_eq!(first.copied(), format!("[gfx]0808{:0<64}[/gfx]", "07"));
    let mut second = Hand { clipboard: first.clipboard.clone(), ..Hand::on_sprite() };
    second.press("right ctrl+v");
    assert_eq!(second.boxes(), "2 0 1 2 3 mask\n2 4 4 9 9 name=tip\n");
    assert_eq!((second.flags_and_tiles().0, second.editor.art.data[8]), (&[0, 0, 5, 0][..], 0x70));

    // Pixels from PICO-8 leave the rest alone.
    first.paste_text("my hero:\r\n[GFX]0202\r\nA0 0b[/GFX], thanks");
    assert_eq!((first.sprite(2), first.flags_and_tiles().0[1]), ("a. .b".to_owned(), 5));
}

#[test]
fn a_sprite_that_is_moved_takes_its_masks_users_along_and_the_map_if_asked() {
    for (answer, tiles) in [("enter", [3, 9, 3]), ("escape", [1, 9, 1])] {
        let mut hand = Hand::with_a_tile();
        hand.press(&format!("ctrl+x right right ctrl+v {answer}"));
        assert_eq!(hand.flags_and_tiles(), (&[0, 0, 0, 5][..], &tiles[..]));
        assert_eq!(hand.boxes(), "3 0 1 2 3 mask\n3 4 4 9 9 name=tip\n9 mask=3\n");
    }
    let mut hand = Hand::with_a_tile();
    hand.press("ctrl+x ctrl+z right ctrl+v");
    assert!(hand.editor.dialog.is_none() && hand.boxes().ends_with("9 mask=1\n"), "an undone cut is a copy");
}

#[test]
fn so_does_one_that_is_dragged_within_a_block() {
    let mut hand = Hand::with_a_tile();
    hand.press("x s");
    let lens = Lens::fitting(hand.editor.focus.picker.pixels(), Layout::SMALLEST.view);
    let at = |x: i32, y: i32| lens.origin + Point::new((8 + x) * lens.zoom, y * lens.zoom);
    hand.drag_points(at(0, 0), at(7, 7));
    hand.drag_points(at(1, 1), at(9, 1));
    hand.press("enter");
    assert_eq!(hand.flags_and_tiles(), (&[0, 0, 5, 0][..], &[2, 9, 2][..]));
}

#[test]
fn a_large_picture_is_pasted_whole_and_tiles_go_to_the_pointer() {
    let mut hand = Hand::on_sprite();
    hand.paste_text(&format!("[gfx]1009{}[/gfx]", "c".repeat(16 * 9)));
    assert_eq!(hand.editor.art.data[8 * 64 + 4..][..9], [0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc, 0]);

    let mut hand = Hand::on_map();
    hand.input.pointer = Layout::SMALLEST.view.corner() + Point::new(9, 1);
    hand.paste_text("[map]0201ff10[/map]");
    assert_eq!(hand.flags_and_tiles().1, [0, 255, 16]);
    hand.press("s");
    hand.drag((1, 0), (2, 1));
    hand.press("ctrl+x");
    assert_eq!((hand.copied(), hand.editor.has_changes()), ("[map]0202ff100000[/map]", false));
}

#[test]
fn a_sound_goes_out_as_it_came_in() {
    let (mut hand, text) = (Hand::on_tab("4 equal"), format!("[sfx]0100{}[/sfx]", sound(0, "d80a")));
    hand.paste_text(&text);
    assert_eq!(hand.score(), "sfx 1 speed=8 square c2");
    hand.press("ctrl+c");
    assert_eq!(hand.copied(), text);
}

#[test]
fn patterns_bring_their_sounds_and_instruments_and_replace_none() {
    let mut hand = Hand::on_tab("4 z ctrl+5 x");
    let sounds = [sound(0, "d80a"), sound(8, "1a8a"), sound(20, "1c0a")].concat();
    let text = format!("[sfx]0302{sounds}081443441414214442[/sfx]");
    for _ in 0..2 {
        hand.press("equal equal");
        hand.paste_text(&text);
    }
    let sounds = "sfx 0 speed=1 triangle c2 sfx 7 speed=8 square c2 sfx 8 speed=16 triangle d2 \
                  sfx 9 speed=8 inst7 d2 sfx 20 speed=8 triangle e2";
    let music =
        "music 0 8 - - - music 2 9 20 - - start music 3 - - 20 - back music 4 9 20 - - start music 5 - - 20 - back";
    assert_eq!(hand.score(), format!("{sounds} {music}"));
    hand.press("ctrl+c");
    assert!(hand.copied().starts_with("[sfx]030107d80a") && hand.copied().ends_with("091443441[/sfx]"));
}

#[test]
fn bad_text_changes_nothing_and_is_told_why() {
    let instruments: String = (0..8).map(|number| sound(number, "d80a")).collect();
    let bad = [
        ("1", "hello".to_owned(), "has no [gfx], [map] or [sfx] text"),
        ("1", "[gfx]0202abc".to_owned(), "it has no [/gfx]"),
        ("1", "[gfx]0202abc[/gfx]".to_owned(), "has 7 digits, and should have 8"),
        ("1", "[gfx]0202abcé[/gfx]".to_owned(), "`é`, which is no hex digit"),
        ("1", "[gfx]0000[/gfx]".to_owned(), "a size that cannot be right"),
        ("1", format!("[gfx]8001{}[/gfx]", "1".repeat(128)), "over the sheet's edge"),
        ("3", "[gfx]0101a[/gfx]".to_owned(), "pixels, for the sprites tab"),
        ("4", format!("[sfx]0101{}084243440[/sfx]", sound(8, "d80a")), "patterns, for the music tab"),
        ("5 minus", format!("[sfx]0802{instruments}004243440004243440[/sfx]"), "past pattern 63"),
    ];
    for (tab, text, cause) in bad {
        let mut hand = Hand::on_tab(tab);
        hand.paste_text(&text);
        assert!(!hand.editor.has_changes() && hand.message().contains(cause), "{text}: {}", hand.message());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..<_>::default() })]

    #[test]
    fn any_music_is_pasted_whole_or_not_at_all(sounds in "([0-9a-f]{138}){3}", patterns in "[0-9a-f]{18}") {
        let cart = Cart::read_alone("game.p8", include_bytes!("../../../../carts/shooter.p8")).unwrap();
        let mut hand = Hand { editor: Editor::new("game.p8", Art::of(&cart)), ..Hand::on_sprite() };
        hand.press("5");
        hand.paste_text(&format!("[sfx]0302{sounds}{patterns}[/sfx]"));
        prop_assert_eq!(hand.editor.has_changes(), hand.message().is_empty());
    }
}
