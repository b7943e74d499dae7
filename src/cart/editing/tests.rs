use image::{Rgba, RgbaImage};

use super::*;
use crate::spec::hitbox::Hitbox;
use crate::spec::memory::SHARED;

fn edited(text: &str, files: &[(&str, &[u8])], edit: impl FnOnce(&mut Art)) -> (Option<String>, Option<RgbaImage>) {
    let original = Original::read("game.p8", text.into(), &mut &*files).unwrap();
    let mut art = Art::of(&original.cart);
    edit(&mut art);
    let Rewritten { text, sheet } = original.rewritten(&art).unwrap();
    (text.map(|text| String::from_utf8(text).unwrap()), sheet.map(|sheet| picture::decode(&sheet).unwrap().pixels))
}

#[test]
fn only_the_edited_section_changes() {
    let text =
        "\u{feff}pico-8 cartridge\r\n__lua__\r\n#include a.lua \r\n__GFX__\r\nAB\r\n__gff__\r\n01\r\n__odd__\r\nend";
    let files = [("a.lua", &b"x=1"[..])];
    assert_eq!(edited(text, &files, |_| {}), (None, None));
    let wanted = text.replace("01\r", "0102\r");
    assert_eq!(edited(text, &files, |art| art.data[FLAGS + 1] = 2), (Some(wanted), None));
}

#[test]
fn rows_keep_their_width_and_comments() {
    let (text, _) = edited("__lua__\n__map__\n-- sky\n0A00\n0100\n", &[], |art| {
        art.data[MAP + 128] = 0;
        art.data[MAP + 3 * 128 + 2] = 0x10;
    });
    assert_eq!(text.unwrap(), "__lua__\n__map__\n-- sky\n0A00\n0000\n0000\n000010\n");
}

#[test]
fn hitbox_lines_keep_their_order_and_comments() {
    let text = "__lua__\n__meta:hitbox__\n-- heroes\n9, 0,0,1,1\n1-3 0 0 7 7   -- walk\n2 0 0 1 1 name=a -- gone\n";
    let (text, _) = edited(text, &[], |art| {
        art.hitboxes[3].body = Some(Hitbox::from_pixels(1, 1, 2, 2));
        art.hitboxes[2].remove_named(b"a");
        art.hitboxes[9].size.width = 2;
    });
    let wanted = "__lua__\n__meta:hitbox__\n-- heroes\n9, 0,0,1,1\n1-2 0 0 7 7   -- walk\n3 1 1 2 2\n9 size=2x1\n";
    assert_eq!(text.unwrap(), wanted);
}

#[test]
fn new_rows_go_before_the_metadata_and_leave_when_they_are_blank_again() {
    for (rows, new_rows) in [("", "__gfx__\n"), ("__gfx__\n01\n", "__gfx__\n01\n")] {
        let text = format!("__lua__\nx=1\n{rows}__map__\n01\n__meta:hitbox__\n1 0 0 7 7\n");
        let painted = edited(&text, &[], |art| art.data[SHARED] = 5).0.unwrap();
        assert!(
            painted.contains(&format!("x=1\n{new_rows}00")) && painted.ends_with("01\n__meta:hitbox__\n1 0 0 7 7\n")
        );
        assert_eq!(edited(&painted, &[], |art| art.data[SHARED] = 0).0.unwrap(), text);
    }
    let padded = "__lua__\n__gfx__\n01\n02\n00\n";
    assert_eq!(edited(padded, &[], |art| art.data[64] = 0).0.unwrap(), padded.replace("02", "00"));
}

#[test]
fn comments_that_are_not_utf8_keep_their_bytes() {
    let file = |pixel: u8, edge: u8| {
        let start = b"__lua__\n-- caf\xe9\n__gfx__\n-- h\xe9ros\n";
        [start, &[pixel][..], b"0\n__meta:hitbox__\n-- \xff\n1 0 0 7 ", &[edge], b" -- \xe9p\xe9e\n"].concat()
    };
    let original = Original::read("game.p8", file(b'1', b'7'), &mut [].as_slice()).unwrap();
    let art = Art::of(&Cart::read_alone("game.p8", &file(b'2', b'5')).unwrap());
    assert_eq!(original.rewritten(&art).unwrap().text, Some(file(b'2', b'5')));
}

#[test]
fn an_old_map_of_64_rows_keeps_its_lower_half() {
    let text = format!("__lua__\n__map__\n{}05\n", "00\n".repeat(32));
    let (text, _) = edited(&text, &[], |art| art.data[MAP] = 1);
    let cart = Cart::read_alone("game.p8", text.unwrap().as_bytes()).unwrap();
    assert_eq!((cart.rom[MAP], cart.rom[SHARED]), (1, 5));
}

#[test]
fn pixels_go_to_the_picture_as_far_as_it_reaches() {
    let mut picture = RgbaImage::new(128, 64);
    picture[(0, 0)] = Rgba([250, 0, 70, 255]);
    picture[(1, 0)] = Rgba([255, 241, 232, 255]);
    let (png, text) = (picture::encode(picture.clone()), "__lua__\n__gfx__\n33\n__meta:sheet__\nsheet.png\n");
    let files = [("sheet.png", &png[..])];

    picture[(1, 0)] = Rgba([0; 4]);
    picture[(2, 0)] = Rgba([41, 173, 255, 255]);
    assert_eq!(edited(text, &files, |art| art.data[..2].copy_from_slice(&[0x08, 0x0c])), (None, Some(picture)));

    let (text, sheet) = edited(text, &files, |art| art.data[SHARED] = 5);
    let rows: Vec<_> = text.as_ref().unwrap().lines().skip(2).map(|row| &row[..2]).collect();
    assert_eq!((rows[0], rows[64], sheet), ("33", "50", None));
}

#[test]
fn other_kinds_of_file_are_turned_away() {
    let utf16 = "\u{feff}__lua__\nx=1\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("a.lua", b"x=1".to_vec()), ("a.p8.rom", Cart::default().to_rom().unwrap()), ("a.p8", utf16)]
    {
        assert!(Original::read(name, bytes, &mut [].as_slice()).unwrap().check_editable().is_err(), "{name}");
    }
}
