//! What earlier releases stored opens whole. They wrote these files themselves: never write them again.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use bonk8::disk::{Library, Origin};
use bonk8::saves::{GameSaves, Reason, Slot, Subject};
use bonk8::{Environment, Input, Options, Session};

use crate::common::{Folder, bonk8_in, project};
use crate::identity::saves_of;

fn copy_all(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_all(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// The game as `name`, and a data folder. In that it is at level 3, after a load that took it back from level 4.
fn with_data(data: &str, name: &str) -> Folder {
    let cart = fs::read_to_string(project("tests/saves/0.1.0/quest.p8")).unwrap();
    let folder = Folder::with(&[(name, &cart), ("x.txt", "2 x")]);
    copy_all(&project("tests/saves").join(data), &folder.path("data"));
    folder
}

/// The three saves, a pixel of the author's, and the presses in this run.
fn printed(folder: &Folder, name: &str) -> String {
    let words = ["-x", name, "-home", "data", "--input", "x.txt", "--frames", "4"];
    bonk8_in(folder.0.path(), &words).out.trim().to_owned()
}

/// The level, the first two bytes of data and the presses, as a slot has them.
fn in_slot(folder: &Folder, name: &str, saves: &Arc<GameSaves>, slot: Slot) -> Vec<u8> {
    let library = Library::new(Origin::File(folder.path(name)));
    let environment = Environment::new(library.carts().unwrap().clone(), Some(saves.clone()));
    let mut session = Session::new(library.first().unwrap(), environment, Options::default()).unwrap();
    saves.load_slot(slot, &mut session).unwrap();
    session.step(&Input::default());
    session.console().ram()[0x4301..][..4].to_vec()
}

fn change_a_pixel(folder: &Folder, name: &str) {
    folder.write(name, &folder.read(name).replace("00700000", "00900000"));
}

fn assert_whole_in_a_new_version(folder: &Folder, name: &str) {
    change_a_pixel(folder, name);
    assert_eq!(printed(folder, name), "3 3 3 9 0");
    let saves = saves_of(folder, name);
    assert_eq!(
        [Slot::Numbered(0), Slot::Left].map(|it| in_slot(folder, name, &saves, it)),
        [[1, 1, 7, 1], [3, 3, 7, 3]]
    );
    let left = saves.view(Slot::Left).unwrap();
    assert!(left.is_of_other_version && !left.is_behind_save);
    let mut items = saves.items().into_iter();
    let copy =
        items.find(|item| item.reason == Some(Reason::WentBack) && item.subject == Subject::CartData("quest".into()));
    saves.restore(&copy.unwrap()).unwrap();
    assert_eq!(printed(folder, name), "4 3 3 9 0");
}

#[test]
fn the_desktops_saves_slots_and_copies_follow_a_game_that_has_moved_or_been_renamed() {
    for name in ["quest.p8", "adventure (1).p8"] {
        let folder = with_data("0.1.0/desktop", name);
        assert_eq!(printed(&folder, name), "3 3 3 7 0");
        assert_whole_in_a_new_version(&folder, name);
    }
}

#[test]
fn stored_data_with_no_note_is_found_by_its_folder() {
    let folder = with_data("0.1.0/desktop", "quest.p8");
    fs::remove_dir_all(folder.path("data/cstore-notes")).unwrap();
    // The files are named for the checksum of the folder that they were written for, and of the cart's data.
    let home = folder.path("").canonicalize().unwrap().to_string_lossy().into_owned();
    let rom = bonk8::Cart::read_alone("", folder.read("quest.p8").as_bytes()).unwrap().rom;
    for (cart, data) in [("quest", &rom[..]), ("extra", &[])] {
        let file = |home: &str| {
            folder.path(&format!("data/cstore/{cart}-{:08x}.p8", crc32fast::hash(&[home.as_bytes(), data].concat())))
        };
        fs::rename(file("/home/player/carts"), file(&home)).unwrap();
    }
    assert_eq!(printed(&folder, "quest.p8"), "3 3 3 7 0");
    assert_whole_in_a_new_version(&folder, "quest.p8");
}

#[test]
fn the_cores_saves_are_found() {
    let folder = with_data("0.1.0/core", "quest.p8");
    assert_eq!(printed(&folder, "quest.p8"), "3 3 3 7 0");
    change_a_pixel(&folder, "quest.p8");
    assert_eq!(printed(&folder, "quest.p8"), "3 3 3 9 0");
}

/// This holds version 1 of a game's record, of a cart's version and of a `cstore` file, and states of version 2.
#[test]
fn a_data_folder_with_records_opens_for_a_new_version_elsewhere() {
    assert_whole_in_a_new_version(&with_data("with-records", "quest.p8"), "quest.p8");
}

#[test]
fn a_backup_of_version_1_is_restored_whole() {
    let folder = with_data("0.1.0/core", "quest.p8");
    fs::remove_dir_all(folder.path("data")).unwrap();
    fs::copy(project("tests/saves/backup-1.zip"), folder.path("b.zip")).unwrap();
    assert_eq!(folder.bonk8("data restore b.zip --data-dir data").status, Some(0));
    assert_whole_in_a_new_version(&folder, "quest.p8");
}
