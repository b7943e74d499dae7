use super::*;
use crate::spec::hitbox::{Cells, Hitbox};

fn cart(lines: &str) -> String {
    format!("{HEADER}__meta:hitbox__\n{lines}\n")
}

const CLEAN: &str = "1 1 0 6 7\n4-7 1 2 6 7\n6 -6 2 11 5 name=sword\n16 8 3 15 15 size=3x3\n64 size=2x1";

#[test]
fn lines_give_boxes_names_and_sizes() {
    let boxes = read(cart(CLEAN)).hitboxes;
    assert_eq!(boxes[1].body, Some(Hitbox::from_pixels(1, 0, 6, 7)));
    assert_eq!([3, 4, 6, 7, 8].map(|sprite| boxes[sprite].body.is_some()), [false, true, true, true, false]);
    assert_eq!(boxes[6].named(b"sword"), Some(Hitbox::from_pixels(-6, 2, 11, 5)));
    assert_eq!((boxes[64].body, boxes[64].size), (None, Cells { width: 2, height: 1 }));
}

#[test]
fn spelling_makes_no_difference_and_a_later_line_wins() {
    let untidy = "1 0 0 0 0\n\n-- hero\n1,1, 0,6\t7 -- feet\n4 - 7 1 2 6 7\n6 -6 2 11 5 NAME = \"sword\"\n\
        16 Size=3X3 8 3 15 15\n  64 size=2x1  ";
    assert_eq!(read(cart(untidy)).hitboxes, read(cart(CLEAN)).hitboxes);
}

#[test]
fn a_bad_line_is_refused_with_its_number() {
    for (line, cause) in [
        ("256 0 0 7 7", "`256` is not a sprite"),
        ("7-4 0 0 7 7", "runs backwards"),
        ("1 0 0 7", "this line has 3"),
        ("1 name=sword", "this line has 0"),
        ("1 0 0 7.5 7", "`7.5` is not a whole number"),
        ("1 4 0 3 7", "x2 is less than x1"),
        ("1 0 0 7 7 colour=8", "`colour=8` is not an option"),
        ("1 masks", "`masks` is not an option"),
        ("1 mask=256", "`mask=256` does not name a sprite"),
        ("1 size=0x17", "`0x17` is not a size"),
        ("1 0 0 7 7 name=", "a name has 1 to 32"),
    ] {
        let message = refusal(cart(&format!("2 0 0 7 7\n{line}")));
        assert!(message.starts_with("game.p8:5: bad hitbox: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn metadata_has_limits() {
    assert!(refusal(cart(&"1 0 0 7 7\n".repeat(5000))).contains("4096 lines"));
    let names: String = (0..65).map(|name| format!("1 0 0 7 7 name={name}\n")).collect();
    assert!(refusal(cart(&names)).contains("64 named boxes"));
}

#[test]
fn like_sprites_are_written_as_a_range() {
    let expected = "1 1 0 6 7\n4-5 1 2 6 7\n6 1 2 6 7\n6 -6 2 11 5 name=sword\n7 1 2 6 7\n16 8 3 15 15 size=3x3\n\
        64 size=2x1\n";
    assert_eq!(write_hitboxes(&read(cart(CLEAN)).hitboxes), expected);
}

#[test]
fn a_mask_is_a_sprites_own_pixels_or_anothers() {
    let boxes = read(cart("48-51 Mask\n52-53 mask = 116\n54 0 4 7 7 mask")).hitboxes;
    assert_eq!([47, 48, 51, 53].map(|sprite| boxes[sprite].mask), [None, Some(48), Some(51), Some(116)]);
    assert_eq!(write_hitboxes(&boxes), "48-51 mask\n52-53 mask=116\n54 0 4 7 7 mask\n");
}
