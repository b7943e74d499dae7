//! Sounds as text, labels and sheets, going out of a cart and into one.

mod common;

use std::fs;

use bonk8::PALETTE;
use common::{Folder, files, project};
use image::{Rgb, RgbImage};

const GAME: &str =
    "pico-8 cartridge\r\n__lua__\r\nx=1 \r\n__sfx__\r\n-- jump\r\n0002000014330\r\n__meta:notes__\r\nmine";

#[test]
fn the_first_version_of_the_notation_is_read() {
    let folder = Folder::with(&[("a.p8", "__lua__\n"), ("s.txt", include_str!("kept/sounds-1.txt"))]);
    assert_eq!(folder.bonk8("import a.p8 --sounds s.txt").status, Some(0));
    let cart = folder.read("a.p8");
    assert!(cart.contains("\n1c080004183501c331000001f3002ea352ea350") && cart.contains("\n00118000"), "{cart}");
    assert!(cart.ends_with("__music__\n01 01424544\n02 41014344\n"), "{cart}");
}

#[test]
fn importing_touches_only_the_rows_that_change_and_a_mistake_none() {
    let folder = Folder::with(&[("a.p8", GAME), ("bad.txt", "sfx 1\n c2\n c2 sqare e2\n")]);
    folder.bonk8("export a.p8 --sounds s.txt");
    assert!(folder.read("s.txt").ends_with("sfx 0 speed=2\n  square v3 g#1\n"), "{}", folder.read("s.txt"));
    assert!(folder.bonk8("import a.p8 --sounds s.txt").err.contains("already"));
    let said = folder.bonk8("import a.p8 --sounds bad.txt").err;
    assert!(said.contains("bad.txt:3:5") && said.contains("did you mean `square`?"), "{said}");
    assert_eq!(folder.read("a.p8"), GAME);

    folder.write("s.txt", &(folder.read("s.txt") + "sfx 1 c2 e2\nmusic 0 1 stop"));
    folder.bonk8("import a.p8 --sounds s.txt");
    assert_eq!(folder.read("a.p8"), GAME.replace("__meta", "00100000180501c050\r\n__music__\r\n04 01424344\r\n__meta"));
}

#[test]
fn the_sounds_of_our_own_carts_come_back_the_same() {
    let folder = Folder::with(&[]);
    for cart in [files(&project("carts"), "p8"), files(&project("tests/sounds"), "p8")].concat() {
        fs::copy(&cart, folder.path("a.p8")).unwrap();
        folder.write("b.p8", GAME);
        for line in
            ["export a.p8 a.p8.rom --sounds s.txt --no-check", "import b.p8 --sounds s.txt", "export b.p8 b.p8.rom"]
        {
            assert_eq!(folder.bonk8(line).status, Some(0), "{}: {line}", cart.display());
        }
        let [a, b] = ["a.p8.rom", "b.p8.rom"].map(|name| fs::read(folder.path(name)).unwrap());
        assert!(a[0x3100..0x4300] == b[0x3100..0x4300], "{}", cart.display());
    }
}

#[test]
fn check_warns_of_slips_in_the_rows() {
    let rows = "__lua__\n__sfx__\n0002000030645\n\n00100000151451c1\n__music__\n01 02 00\n00 05404040\n";
    let said = Folder::with(&[("a.p8", rows)]).bonk8("check a.p8").err;
    let slips = ["next row is sfx 1\n --> a.p8:4", "middle of a note", "6 of its 10 digits", "sfx 5, which is empty"];
    assert!(slips.iter().all(|slip| said.contains(slip)), "{said}");
    let old = "pico-8 cartridge\nversion 2\n__lua__\n__music__\n00 000000\n";
    assert_eq!(Folder::with(&[("a.p8", old)]).bonk8("check a.p8").err, "");
}

#[test]
fn pictures_go_in_together_or_not_at_all() {
    let folder = Folder::with(&[("a.p8", GAME)]);
    let save = |name, width, height, colour: usize| {
        RgbImage::from_pixel(width, height, Rgb(PALETTE[colour])).save(folder.path(name)).unwrap();
    };
    save("shot.png", 384, 384, 17);
    save("hero.png", 3, 1, 8);
    save("odd.png", 200, 100, 8);
    assert!(folder.bonk8("export a.p8 a.p8.png").err.contains("has no label: press Ctrl+7"));
    assert!(folder.bonk8("import a.p8 --label shot.png --sheet odd.png").err.contains("is 200x100"));
    assert_eq!(folder.read("a.p8"), GAME);

    assert_eq!(folder.bonk8("import a.p8 --label shot.png --sheet hero.png").status, Some(0));
    let label = format!("{}\r\n", "h".repeat(128)).repeat(128);
    assert_eq!(
        folder.read("a.p8"),
        GAME.replace("__sfx", &format!("__gfx__\r\n{:0<128}\r\n__label__\r\n{label}__sfx", 888))
    );
    assert!(!folder.bonk8("export a.p8 a.p8.png").err.contains("label"));
}
