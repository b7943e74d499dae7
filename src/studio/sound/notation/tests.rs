use proptest::prelude::*;

use super::*;
use crate::cart::Cart;
use crate::spec::memory::{MUSIC, ROM_SIZE, Rom};

fn rows(text: &str, rom: &Rom) -> String {
    let cart = Cart { rom: read("s.txt", text.as_bytes(), rom).unwrap(), ..Cart::default() };
    let file = String::from_utf8(cart.to_p8().unwrap()).unwrap();
    let row = |line: &str| if line.len() > 11 { line.trim_end_matches('0') } else { line }.to_owned();
    file.lines().skip(4).map(row).collect::<Vec<_>>().join("\n")
}

#[test]
fn what_a_person_types_becomes_rows() {
    let text = "\u{feff}# a tune\r\nSFX 0 speed = 4, loop=1-3 buzz square C2 | v7 Db2:slide*2 -- twice\r\n\
                \t. inst1 (d#5)\r\nmusic 0 0 - (3) start stop\r\n";
    let wanted = "__sfx__\n04040103183501937119371000003f9\n__music__\n05 00424344";
    assert_eq!(rows(text, &Cart::default().rom), wanted);
}

#[test]
fn only_clear_touches_what_is_not_named() {
    let rom = read("s.txt", b"sfx 0 c2", &Cart::default().rom).unwrap();
    assert_eq!(rows("sfx 1 speed=2", &rom), "__sfx__\n001000001805\n0002");
    assert_eq!(rows("clear\nsfx 1 speed=2", &rom), "__sfx__\n0001\n0002");
}

#[test]
fn a_mistake_gets_its_place_and_cause() {
    let mistakes = [
        ("sfx 0\n c2 sqare", "2:5: `sqare` is not a note"),
        ("sfx 0 e5", "1:7: `e5` is not within"),
        ("sfx 0 c2:slid", "`slid` is not an effect"),
        ("sfx 0 c2*32 .", "1:13: an sfx has only 32 notes"),
        ("sfx 64", "from 0 to 63"),
        ("sfx 1\n\nwave 1", "3:6: sfx 1 is on line 1 already"),
        ("wave 1\n1 2 3\nsfx 2", "1:1: a wave has 64 samples, and this one has 3"),
        ("sfx 0 length=4 loop=0-2", "one length or one loop"),
        ("sfx 0\nc2 reverb=1", "belongs on the `sfx` line"),
        ("music 0 1 2 3 4 5", "only 4 channels"),
        ("music 0 1\nc2", "2:1: `c2` is not `sfx`"),
        ("version 2", "only version 1"),
        ("-- nothing", "has no `sfx`"),
    ];
    for (text, cause) in mistakes {
        let said = read("s.txt", text.as_bytes(), &Cart::default().rom).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..<_>::default() })]

    #[test]
    fn any_sound_memory_survives(bytes in proptest::collection::vec(prop_oneof![Just(0), any::<u8>()], ROM_SIZE - MUSIC)) {
        let mut rom = Box::new([7; ROM_SIZE]);
        rom[MUSIC..].copy_from_slice(&bytes);
        prop_assert!(read("s.txt", write(&rom).as_bytes(), &[7; ROM_SIZE]).unwrap() == rom);
    }
}
