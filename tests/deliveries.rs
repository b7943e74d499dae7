//! Dropped files, pasted text and a locked pointer, with no window.

mod common;

use bonk8::PALETTE;
use common::Folder;

#[test]
fn a_dropped_file_is_read_in_parts_and_is_in_the_recording() {
    let code = "while stat(120) do printh(chr(peek(0,serial(0x800,0,4)))) end printh(serial(0x800,0,4))";
    let folder = Folder::with(&[("game.lua", code), ("level.txt", "0123456789")]);
    assert_eq!(folder.bonk8("game.lua --headless --drop level.txt --record run.txt").out, "0123\n4567\n89\n0\n");
    assert_eq!(folder.bonk8("game.lua --headless --input run.txt").out, "0123\n4567\n89\n0\n");
    assert!(folder.bonk8("game.lua --headless --drop level.txt --hashes level.txt").err.contains("level.txt"));
    assert_eq!(folder.read("level.txt"), "0123456789");
}

#[test]
fn a_dropped_picture_is_fitted_to_the_palette_and_a_bad_file_is_refused() {
    let code =
        "printh(stat(120)) n=serial(0x802,0,99) printh(n..' '..%0 ..' '..%2 ..' '..@4 ..' '..@5) printh(stat(121))";
    let folder = Folder::with(&[("game.lua", code), ("large.txt", &"x".repeat(2 << 20))]);
    image::RgbImage::from_raw(2, 1, [PALETTE[12], [250, 5, 70]].concat()).unwrap().save(folder.path("a.png")).unwrap();
    assert_eq!(folder.bonk8("game.lua --headless --drop a.png").out, "false\n6 2 1 12 8\nfalse\n");
    std::fs::write(folder.path("cut.png"), &std::fs::read(folder.path("a.png")).unwrap()[..20]).unwrap();
    for (name, cause) in [("cut.png", "damaged"), ("large.txt", "limit of 1 MiB")] {
        let ran = folder.bonk8(&format!("game.lua --headless --drop {name}"));
        assert!(ran.status == Some(1) && ran.err.contains(name) && ran.err.contains(cause), "{}", ran.err);
    }
}

/// People keep replays, so this file must always mean what it means here.
#[test]
fn a_replay_of_version_3_pastes_drops_and_moves() {
    let code = "poke(0x5f2d,5) function _update60() if (stat(38)!=0) printh(stat(4)..stat(38)..stat(39))\n\
        if (stat(120)) printh(serial(0x800,0,9))\nend";
    let folder = Folder::with(&[("game.lua", code), ("run.txt", include_str!("replays/version_3.txt"))]);
    assert_eq!(folder.bonk8("game.lua --headless --input run.txt").out, "a b300-2\n2\n");
}
