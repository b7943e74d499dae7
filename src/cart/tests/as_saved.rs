use super::*;
use crate::spec::memory::{FLAGS, MAP, MUSIC, ROM_SIZE, SFX, SHARED};

const CODE: &str = "__lua__\n?\"⬅️\"\nx=1\n";
const DATA: &str = "__gfx__\n1a2b\n00c0\n__gff__\n0f\n__map__\n01fe\n__sfx__\n010a020318b75\n__music__\n05 01424344\n";

fn clean() -> String {
    format!("{HEADER}{CODE}{DATA}")
}

#[test]
fn each_section_lands_in_memory() {
    let cart = read(clean());
    assert_eq!(cart.code.text(), b"?\"\x8b\"\nx=1");
    assert_eq!([cart.rom[0], cart.rom[1], cart.rom[65]], [0xa1, 0xb2, 0x0c]);
    assert_eq!([cart.rom[FLAGS], cart.rom[MAP], cart.rom[MAP + 1]], [0x0f, 0x01, 0xfe]);
    assert_eq!(cart.rom[SFX..][..2], [0xd8, 0xde]);
    assert_eq!(cart.rom[SFX + 64..][..4], [1, 10, 2, 3]);
    assert_eq!(cart.rom[MUSIC..][..8], [0x81, 0x42, 0xc3, 0x44, 0x41, 0x42, 0x43, 0x44]);
    assert_eq!(cart.code.locate(6).line, 5);
}

#[test]
fn an_untidy_file_reads_as_a_clean_one() {
    let text = clean();
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let old_glyph = [HEADER.as_bytes(), b"__lua__\n?\"\x8b\"\nx=1\n", DATA.as_bytes()].concat();
    let variants: [(&str, Vec<u8>); _] = [
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("mixed line ends", text.replacen('\n', "\r\n", 4).into()),
        ("BOM", format!("\u{feff}{text}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("no final newline", text.trim_end().into()),
        ("trailing NUL", format!("{text}\0").into()),
        ("trailing spaces", format!("{HEADER}{}{}", CODE.replace("__\n", "__ \n"), DATA.replace('\n', " \t\n")).into()),
        ("blank lines", format!("\n\n{HEADER}\n{CODE}{}", DATA.replace('\n', "\n\n")).into()),
        ("notes between rows", text.replace("1a2b\n", "1a2b\n-- the hero\n").into()),
        ("no header line", format!("version 43\n{CODE}{DATA}").into()),
        ("no header at all", format!("{CODE}{DATA}").into()),
        ("not UTF-8", old_glyph),
        ("no variation selector", text.replace('\u{fe0f}', "").into()),
        ("a NUL in the code", text.replace("x=1", "x\0=1").into()),
        ("reordered", format!("{HEADER}{DATA}{CODE}").into()),
        ("unknown and empty sections", format!("{HEADER}{CODE}__notes__\nhi\n__label__\n{DATA}").into()),
        ("upper case", format!("{HEADER}{CODE}{}", DATA.to_uppercase()).into()),
        ("long rows", text.replace("1a2b", &format!("1a2b{}ffff", "0".repeat(124))).into()),
    ];
    for (name, bytes) in variants {
        assert!(content(&read(bytes)) == content(&read(&text)), "{name}");
    }
}

#[test]
fn bare_lua_is_all_code() {
    assert_eq!(read("x\u{a0}=1").code.text(), b"x =1");
    let cart = Cart::read_alone("game.lua", b"version=2\n  __index__\n=1\n").unwrap();
    assert_eq!(cart.code.text(), b"version=2\n  __index__\n=1");
    assert_eq!(cart.rom, Cart::default().rom);
}

#[test]
fn a_map_of_64_rows_reaches_the_shared_half_only_where_it_is_in_use() {
    let cart = read(format!("{HEADER}__gfx__\n{}__map__\n{}2a\n", "77\n".repeat(128), "00\n".repeat(33)));
    assert_eq!([cart.rom[SHARED], cart.rom[SHARED + 128]], [0x77, 0x2a]);
}

#[test]
fn a_label_has_the_secret_colours() {
    assert_eq!(read(format!("{HEADER}__label__\n0fgV\n")).label.unwrap().0[..5], [0, 15, 16, 31, 0]);
}

fn rom_with(code_area: &[u8]) -> Vec<u8> {
    let mut image = [&[0; ROM_SIZE], code_area].concat();
    image.resize(0x8000, 0);
    image
}

#[test]
fn old_code_is_read_plain_or_compressed() {
    let code = |area: &[u8]| Cart::read_alone("a.p8.ROM", &rom_with(area)).map(|cart| cart.code.text().to_vec());
    assert_eq!(code(b"x=1\0junk").unwrap(), b"x=1");
    // `a`, `b`, a spelled-out `?`, then five characters from three back.
    assert_eq!(code(b":c:\0\0\x08\0\0\x0d\x0e\0?\x3c\x33").unwrap(), b"ab?ab?ab");
    assert_eq!(code(b"x=1if(_update60)_update=function()_update60()_update60()end\n").unwrap(), b"x=1");
    let error = code(b":c:\0\0\x08\0\0\x0d\x3c\x33").unwrap_err().to_string();
    assert_eq!(error, "a.p8.ROM: the compressed code is damaged: it refers to text before its start");
}

#[test]
fn what_is_not_a_cart_is_named() {
    assert_eq!(refusal(""), "game.p8: the file is empty");
    assert!(refusal("pico-8 cartridge // http://www.pi").contains("cut off"));
    assert!(refusal(b"\xff\xd8\xff\xe0").contains("JPEG"));
    assert!(refusal("\n<!DOCTYPE html>").contains("web page"));
    assert!(refusal(b"\x7fELF\0\0\x01").contains("not a cart"));
    assert!(refusal(vec![b' '; MAX_FILE_SIZE + 1]).contains("over the limit of 8 MiB"));
    assert!(Cart::read_alone("a.p8.rom", &[1; 100]).unwrap_err().to_string().ends_with("this one has 100"));
    let expected = "game.p8:5: `z` in column 3 is not a digit of the __gfx__ section";
    assert_eq!(refusal(format!("{HEADER}__gfx__\n00\n00z0\n")), expected);
}

#[test]
fn replacing_a_section_keeps_every_other_byte() {
    let file = b"\xef\xbb\xbfversion 8\r\n__lua__\r\n?\"\x8b\" \n__GFX__ \r\n11\r\n__map__\r\n01";
    let (before, after) = (&file[..file.len() - 25], b"__map__\r\n01");
    assert_eq!(replace_section(file, "gfx", "22\n"), [before, b"__gfx__\r\n22\r\n", after].concat());
    assert_eq!(replace_section(file, "gfx", ""), [before, after].concat());
    assert_eq!(replace_section(file, "gff", "01\n"), [before, b"__GFX__ \r\n11\r\n__gff__\r\n01\r\n", after].concat());
    assert_eq!(replace_section(file, "sfx", "01\n"), [&file[..], b"\r\n__sfx__\r\n01\r\n"].concat());
}
