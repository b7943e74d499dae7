use super::*;

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_draft_that_is_dropped_leaves_nothing() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("a");
    fs::write(&path, "old").unwrap();
    Draft::new(&path).unwrap().write_all(b"new").unwrap();
    assert_eq!((fs::read(&path).unwrap(), names_in(root.path())), (b"old".to_vec(), vec!["a".to_owned()]));
}

#[test]
fn a_file_that_is_open_elsewhere_is_still_written() {
    let root = tempfile::tempdir().unwrap();
    let path = root.path().join("a");
    fs::write(&path, "the old text").unwrap();
    let mut options = File::options();
    // As most Windows programs open a file: others may read and write it, but not rename over it.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 3);
    let _reader = options.read(true).open(&path).unwrap();
    write(&path, b"new").unwrap();
    assert_eq!((fs::read(&path).unwrap(), names_in(root.path()).len()), (b"new".to_vec(), 1));
}

#[test]
fn a_files_other_name_follows_it() {
    let root = tempfile::tempdir().unwrap();
    let [path, other] = ["a", "b"].map(|name| root.path().join(name));
    fs::write(&path, "old").and_then(|()| fs::hard_link(&path, &other)).unwrap();
    write(&path, b"the new text").unwrap();
    assert_eq!(fs::read(&other).unwrap(), b"the new text");
}

#[test]
fn one_read_only_file_keeps_the_others_as_they_are() {
    let root = tempfile::tempdir().unwrap();
    let [sheet, cart] = ["sheet", "cart"].map(|name| root.path().join(name));
    [&sheet, &cart].iter().for_each(|path| fs::write(path, "old").unwrap());
    let mut permissions = fs::metadata(&cart).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&cart, permissions).unwrap();
    let (culprit, cause) = write_together(&[(&sheet, b"new"), (&cart, b"new")]).unwrap_err();
    assert_eq!((culprit, cause.to_string().as_str()), (cart.as_path(), "it is read-only"));
    assert_eq!(fs::read(&sheet).unwrap(), b"old");
}

#[cfg(target_os = "linux")]
#[test]
fn a_late_failure_puts_the_earlier_files_back() {
    let root = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| root.path().join(name));
    fs::write(&old, "old").unwrap();
    write_together(&[(&old, b"1"), (&new, b"2"), (Path::new("/dev/full"), b"3")]).unwrap_err();
    assert_eq!((fs::read(&old).unwrap(), names_in(root.path())), (b"old".to_vec(), vec!["old".to_owned()]));
}

#[test]
fn files_are_created_together_or_not_at_all() {
    let root = tempfile::tempdir().unwrap();
    let [first, taken] = ["game/tests/a", "taken"].map(|name| root.path().join(name));
    fs::write(&taken, "mine").unwrap();
    create_together(&[(&first, b"1"), (&taken, b"2")]).unwrap_err();
    assert_eq!((fs::read(&taken).unwrap(), names_in(root.path()).len()), (b"mine".to_vec(), 1));
}

#[cfg(unix)]
#[test]
fn links_permissions_and_the_owner_last() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    let root = tempfile::tempdir().unwrap();
    let [real, soft, hard] = ["real", "soft", "hard"].map(|name| root.path().join(name));
    symlink("real", &soft).unwrap();
    write(&soft, b"made").unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    // Only root can give a file away. For anyone else it stays theirs.
    let _ = chown(&real, Some(1234), Some(1234));
    let traits = || fs::metadata(&real).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = traits();
    write(&soft, b"renamed").unwrap();
    fs::hard_link(&real, &hard).unwrap();
    for text in ["written in place", "short"] {
        write(&soft, text.as_bytes()).unwrap();
        assert_eq!(fs::read_to_string(&hard).unwrap(), text);
    }
    assert!(soft.is_symlink() && traits() == before);
}
