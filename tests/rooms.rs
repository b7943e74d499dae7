//! Holds each room of `src/` to the rooms that it may use. docs/architecture.md says what each is for.

mod common;

use std::fs;

use common::{files, project};

/// Each room's folder, and the rooms that it may use, along with all that those may use.
const ROOMS: [(&str, &[&str]); 19] = [
    ("spec", &[]),
    ("cart", &["spec"]),
    ("compiler", &["spec"]),
    ("machine", &["spec"]),
    ("collision", &["spec"]),
    ("lua", &["machine", "collision"]),
    ("library", &["cart"]),
    ("console", &["compiler", "lua", "library"]),
    ("session", &["console"]),
    ("saves", &["session"]),
    ("debugger", &["session"]),
    ("explorer", &["debugger"]),
    ("player", &["saves", "debugger"]),
    ("studio", &["player", "explorer"]),
    ("host/platform", &["player"]),
    ("host/storage", &["player"]),
    ("host/desktop", &["host"]),
    ("host/commands", &["host"]),
    ("host", &["studio", "host/platform", "host/storage"]),
];

fn may_use(own: &str, other: &str) -> bool {
    let (_, used) = ROOMS.into_iter().find(|(room, _)| *room == own).unwrap();
    // The command line, the commands and the desktop call each other.
    let is_top = |room| ["host", "host/desktop", "host/commands"].contains(&room);
    own == other || (is_top(own) && is_top(other)) || used.iter().any(|room| may_use(room, other))
}

/// The paths that follow `root::` in `code`, with slashes, and with one level of braces opened.
fn paths_from(root: &str, code: &str) -> Vec<String> {
    let in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let mut paths = Vec::new();
    for rest in code.split(&format!("{root}::")).skip(1) {
        let (start, after) = rest.split_at(rest.find(|letter| !in_path(letter)).unwrap());
        let list = after.strip_prefix('{').map_or("", |list| list.split(';').next().unwrap());
        let ends = list.split(',').map(|end| end.trim().split(|letter| !in_path(letter)).next().unwrap());
        paths.extend(ends.map(|end| format!("{start}{end}/").replace("::", "/")));
    }
    paths
}

/// Each file's path from `src/` and its code, without comments and tests.
fn sources() -> Vec<(String, String)> {
    let source = |path: std::path::PathBuf| {
        let name = path.strip_prefix(project("src")).unwrap().to_str().unwrap().replace('\\', "/");
        let text = fs::read_to_string(path).unwrap();
        let code = text.lines().take_while(|&line| line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
        (name, code.map(|line| format!("{line}\n")).collect())
    };
    files(&project("src"), "rs").into_iter().map(source).filter(|(name, _)| !name.contains("/tests")).collect()
}

#[test]
fn each_room_uses_only_what_the_table_allows() {
    let room_of =
        |path: &str| ROOMS.into_iter().map(|(room, _)| room).filter(|it| path.starts_with(&format!("{it}/"))).max();
    let mut trespasses = Vec::new();
    for (name, code) in sources().into_iter().filter(|(name, _)| name.contains('/')) {
        let own = room_of(&name).unwrap_or_else(|| panic!("{name} is in no room of the table"));
        for path in paths_from("crate", &code) {
            // Any part of the host may write to the terminal.
            let is_terminal = own.starts_with("host") && path.starts_with("host/report/");
            if !is_terminal && !room_of(&path).is_none_or(|room| may_use(own, room)) {
                trespasses.push(format!("{name} uses {path}"));
            }
        }
    }
    assert_eq!(trespasses, [""; 0]);
}

#[test]
fn only_the_host_touches_a_clock_or_a_file() {
    const OUTSIDE: [&str; 10] = [
        "fs/",
        "env/",
        "thread/spawn",
        "thread/sleep",
        "net/",
        "time/Instant",
        "time/SystemTime",
        "io/stdout",
        "io/stdin",
        "process/exit",
    ];
    for (name, code) in sources().into_iter().filter(|(name, _)| !name.starts_with("host/")) {
        let outside = paths_from("std", &code).into_iter().find(|path| OUTSIDE.iter().any(|it| path.starts_with(it)));
        assert_eq!(outside, None, "in {name}");
    }
}

#[test]
fn imports_are_read_in_each_of_their_forms() {
    let code = "use crate::cart::{self, Cart};\nuse crate::{lua, spec::fix};\nlet a = crate::host::cli::main();";
    assert_eq!(paths_from("crate", code), ["cart/self/", "cart/Cart/", "lua/", "spec/fix/", "host/cli/main/"]);
}

/// The lint cannot say so, as the macro that declares each built-in function expands to an unsafe call.
#[test]
fn the_built_in_functions_are_safe_code() {
    for (name, code) in sources().into_iter().filter(|(name, _)| name.starts_with("lua/api/")) {
        assert!(!code.contains("unsafe"), "{name}");
    }
}
