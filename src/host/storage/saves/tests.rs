use super::*;
use crate::host::storage::library::Origin;

fn open(root: &Path) -> Saves {
    Saves::new(
        Rc::new(Library::new(Origin::File(root.join("game.p8")))),
        Some(DataFolder::new(Some(&root.join("data")))),
    )
}

#[test]
fn the_last_of_many_writes_is_there_for_the_next_run() {
    let root = tempfile::tempdir().unwrap();
    let mut saves = open(root.path());
    (0..=200).for_each(|score| saves.write_save("best", &[score; _]).unwrap());
    drop(saves);
    assert_eq!(open(root.path()).read_save("best"), Some(Box::new([200; _])));
    assert_eq!(fs::read_dir(root.path().join("data/cdata")).unwrap().count(), 1);
}

#[test]
fn each_damaged_save_is_kept() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("data/cdata/best.p8d.txt");
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    for (text, aside) in [("00ff", "damaged-1"), ("?", "damaged-2")] {
        fs::write(&path, text).unwrap();
        let mut saves = open(root.path());
        assert_eq!(saves.read_save("best"), None);
        saves.write_save("best", &[1; _]).unwrap();
        drop(saves);
        assert_eq!(fs::read_to_string(path.with_added_extension(aside)).unwrap(), text);
    }
}

#[test]
fn stored_data_lasts_until_the_carts_own_data_changes() {
    let root = tempfile::tempdir().unwrap();
    let cart = root.path().join("game.p8");
    fs::write(&cart, "__gfx__\n1").unwrap();
    open(root.path()).write_stored("", &[7; _]).unwrap();
    assert_eq!(fs::read_to_string(&cart).unwrap(), "__gfx__\n1");
    assert_eq!(open(root.path()).read_stored("./Game.p8"), Some(Box::new([7; _])));
    fs::write(&cart, "__gfx__\n2").unwrap();
    assert_eq!(open(root.path()).read_stored(""), None);
}

#[test]
fn a_log_stays_in_its_folder() {
    let root = tempfile::tempdir().unwrap();
    let mut saves = open(root.path());
    for (line, overwrite) in [("lost", false), ("one", true), ("two", false)] {
        saves.write_log("../../run.sh", line, overwrite).unwrap();
    }
    assert_eq!(fs::read_to_string(root.path().join("data/logs/%2e.%2f..%2frun.sh.p8l")).unwrap(), "one\ntwo\n");
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 1);
}
