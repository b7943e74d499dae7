//! `bonk8 data`. `ports/web/tests` takes such a file to and from a browser.

use std::fs;
use std::io::{Cursor, Write};

use bonk8::saves::Reason;

use crate::common::{Folder, files, project};
use crate::identity::saves_of;

const COUNT: &str = "cartdata'runs' dset(0,dget(0)+1) printh(dget(0))";

fn zip_of(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_restored_save_wins_and_the_one_that_it_replaces_is_kept() {
    let folder = Folder::with(&[("game.p8", COUNT)]);
    let play = || folder.bonk8("-x game.p8 -home data").out;
    assert_eq!(play(), "1\n");
    assert_eq!(folder.bonk8("data backup b.zip --data-dir data").status, Some(0));
    assert_eq!([play(), play()], ["2\n", "3\n"]);
    assert_eq!(folder.bonk8("data backup b.zip --data-dir data").status, Some(1));
    assert!(folder.bonk8("data restore b.zip --data-dir data").err.contains("replaced cdata/runs.p8d.txt"));
    assert_eq!(play(), "2\n");

    let saves = saves_of(&folder, "game.p8");
    saves.restore(saves.items().iter().find(|item| item.reason == Some(Reason::Replaced)).unwrap()).unwrap();
    assert_eq!(play(), "4\n");
}

#[test]
fn what_is_no_backup_is_named_and_changes_nothing() {
    let folder = Folder::with(&[]);
    let whole = fs::read(project("tests/saves/backup-1.zip")).unwrap();
    for (zip, cause) in [
        (whole[..whole.len() / 2].to_vec(), "damaged or cut off"),
        (zip_of(&[("carts/game.p8", COUNT)]), "holds no saves"),
        (zip_of(&[("cdata/a.p8d.txt", ""), ("backup.txt", "bonk8 backup, version 2")]), "newer bonk8"),
    ] {
        fs::write(folder.path("b.zip"), zip).unwrap();
        let ran = folder.bonk8("data restore b.zip --data-dir data");
        assert!(ran.status == Some(1) && ran.err.contains(cause), "{}", ran.err);
        assert!(!folder.path("data").exists());
    }
}

#[test]
fn a_data_folder_that_was_zipped_whole_is_taken_and_no_path_leaves_it() {
    let folder = Folder::with(&[]);
    let names = ["bonk8\\cdata\\a.txt", "bonk8/cdata/../../b.txt", "cdata/../../c.txt", "bonk8/logs/d.txt"];
    fs::write(folder.path("b.zip"), zip_of(&names.map(|name| (name, "")))).unwrap();
    assert_eq!(folder.bonk8("data restore b.zip --data-dir deep/data").status, Some(0));
    assert_eq!(files(&folder.path(""), "txt"), [folder.path("deep/data/cdata/a.txt")]);
}
