//! Keeps `assets/licenses.txt` in step with Cargo.lock. The check reads only files. Writing them anew asks Cargo.

mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Folder, project};

const NOTICES: &str = "assets/licenses.txt";
/// The part of them that an exported page needs.
const WEB_NOTICES: &str = "assets/licenses-web.txt";
/// The rest of Cargo.lock: what builds or tests bonk8, and what is for other systems.
const UNSHIPPED: &str = "tests/unshipped-crates.txt";
const TARGETS: [&str; 6] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-pc-windows-gnu",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "wasm32-unknown-unknown",
];
/// Where a crate offers a choice, the first of these is taken. Each has words that only its own text has.
const LICENCES: [(&str, &str); 9] = [
    ("MIT", "Permission is hereby granted, free of charge"),
    ("Apache-2.0", "TERMS AND CONDITIONS FOR USE, REPRODUCTION"),
    ("BSD-3-Clause", "Redistribution and use in source and binary forms"),
    ("BSD-2-Clause", "Redistribution and use in source and binary forms"),
    ("ISC", "Permission to use, copy, modify, and"),
    ("Zlib", "Altered source versions must be plainly marked"),
    ("BSL-1.0", "Boost Software License"),
    ("MPL-2.0", "Mozilla Public License Version 2.0"),
    ("CDDL-1.0", "COMMON DEVELOPMENT AND DISTRIBUTION LICENSE"),
];

#[test]
fn every_crate_in_the_lock_file_is_accounted_for() {
    if std::env::var_os("UPDATE_LICENSES").is_some() {
        write_notices();
    }
    let (notices, unshipped) = (read(&project(NOTICES)), read(&project(UNSHIPPED)));
    let shipped = notices.lines().filter_map(|line| line.strip_prefix("crate ")?.split(',').next());
    let known: BTreeSet<String> = shipped.chain(unshipped.lines()).map(str::to_owned).collect();
    for line in read(&project(WEB_NOTICES)).lines().filter(|line| line.starts_with("crate ")) {
        assert!(notices.contains(line), "{WEB_NOTICES} is out of date: {line}");
    }
    let differing: Vec<_> = known.symmetric_difference(&locked()).cloned().collect();
    assert!(differing.is_empty(), "{differing:?} changed: run `UPDATE_LICENSES=1 cargo test --test licenses`");
}

#[test]
fn the_program_and_an_exported_game_print_the_notices() {
    let folder = Folder::with(&[("game.lua", "x=1")]);
    let printed = folder.bonk8("--licenses").out;
    for holder in ["Lua.org, PUC-Rio", "crate mlua ", "crate image ", "The Rust Project", "Sam Lantinga"] {
        assert!(printed.contains(holder), "{holder}");
    }
    assert_eq!(folder.bonk8("export game.lua --bin game").status, Some(0));
    let exported = Command::new(folder.program("game")).arg("--licenses").output().unwrap();
    assert_eq!(String::from_utf8(exported.stdout).unwrap(), printed);
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap()).replace('\r', "")
}

/// The name and version of each crate that comes from elsewhere.
fn locked() -> BTreeSet<String> {
    let entry = |package: &str| {
        let field = |name: &str| package.lines().find_map(|line| line.strip_prefix(name)?.split('"').nth(1));
        field("source =").and(Some(format!("{} {}", field("name =")?, field("version =")?)))
    };
    read(&project("Cargo.lock")).split("[[package]]").filter_map(entry).collect()
}

fn cargo(line: &str) -> String {
    let output = Command::new(env!("CARGO")).args(line.split(' ')).current_dir(project("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The crates that go into the packages and targets that these flags of Cargo's choose.
fn shipped(choice: &str) -> BTreeSet<String> {
    let tree = cargo(&format!("tree -e normal,no-proc-macro --prefix none {choice}"));
    let entry =
        |line: &str| line.split_once(" v").map(|(name, rest)| format!("{name} {}", rest.split(' ').next().unwrap()));
    &tree.lines().filter_map(entry).collect() & &locked()
}

/// Those who share each licence's wording, by that wording with all but its letters and digits taken out.
#[derive(Default)]
struct Notices(BTreeMap<String, (Vec<String>, String)>);

impl Notices {
    /// Splits `text` into its copyright lines, which go under `title`, and the terms.
    fn add(&mut self, title: &str, text: &str) {
        let short = ["Permission is hereby granted, free", "Permission to use, copy", "Redistribution and use in"];
        let start = short.iter().find_map(|words| text.find(words)).unwrap_or(0);
        // Apache's appendix tells how to apply it, and is no part of it.
        let terms = text[start..].split("END OF TERMS AND CONDITIONS").next().unwrap().trim();
        let is_heading = |line: &str| line.len() < 30 && line.to_lowercase().contains("licen");
        let holders = text[..start].lines().map(str::trim).filter(|line| !line.is_empty() && !is_heading(line));
        let key = terms.to_lowercase().replace("https", "http").replace(|c: char| !c.is_alphanumeric(), "");
        let (titles, _) = self.0.entry(key).or_insert_with(|| (Vec::new(), terms.to_owned()));
        titles.push(holders.fold(title.to_owned(), |title, line| format!("{title}\n    {line}")));
    }

    fn text(&self) -> String {
        let mut groups: Vec<_> = self.0.values().collect();
        groups.sort_by_key(|(titles, _)| std::cmp::Reverse(titles.len()));
        groups.iter().map(|(titles, terms)| format!("\n{:=<80}\n{}\n\n{terms}\n", "", titles.join("\n"))).collect()
    }
}

fn licence_files(folder: &Path) -> Vec<PathBuf> {
    let is_licence = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy().to_lowercase();
        path.is_file() && ["licen", "copying", "notice"].iter().any(|start| name.starts_with(start))
    };
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).filter(is_licence).collect();
    files.sort();
    files
}

fn write_notices() {
    let everywhere = shipped(&format!("--workspace --all-features --target {}", TARGETS.join(" --target ")));
    fs::write(project(NOTICES), notices_for(&everywhere)).unwrap();
    let on_the_web = shipped("--package bonk8-web --features test-runner --target wasm32-unknown-unknown");
    fs::write(project(WEB_NOTICES), notices_for(&on_the_web)).unwrap();
    let unshipped: String = locked().difference(&everywhere).map(|id| format!("{id}\n")).collect();
    fs::write(project(UNSHIPPED), unshipped).unwrap();
}

fn notices_for(shipped: &BTreeSet<String>) -> String {
    let metadata: serde_json::Value =
        serde_json::from_str(&cargo("metadata --format-version 1 --all-features")).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let folder = |package: &serde_json::Value| Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("");
    let folder_of = |name: &str| folder(packages.iter().find(|package| package["name"] == name).unwrap());
    let texts = |package| licence_files(&folder(package)).into_iter().map(|path| read(&path));
    let own = read(&project("LICENSE"));
    let mit = &own[own.find(LICENCES[0].1).unwrap()..];

    let mut notices = Notices::default();
    notices.add("bonk8", &own);
    let lua = read(&folder_of("lua-src").join("lua-5.2.4/lua.h"));
    let lua = lua[lua.rfind("* Copyright").unwrap()..].lines().map(|line| line.trim_matches(['*', '/', ' ']));
    notices.add("Lua 5.2.4, with changes", &lua.collect::<Vec<_>>().join("\n"));
    notices.add("Rust's standard library", &format!("Copyright (c) The Rust Project Contributors\n{mit}"));
    if shipped.iter().any(|id| id.starts_with("gilrs ")) {
        notices.add("SDL_GameControllerDB, in gilrs", &read(&folder_of("gilrs").join("SDL_GameControllerDB/LICENSE")));
    }

    for package in packages {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let id = format!("{} {}", field("name"), field("version"));
        if !shipped.contains(&id) {
            continue;
        }
        let title = format!("crate {id}, {}", field("repository"));
        let title = title.trim_end_matches([',', ' ']);
        let offer = field("license");
        let (name, words) = LICENCES.iter().find(|(name, _)| offer.contains(name)).expect("a known licence");
        let has_words = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ").contains(words);
        if offer.contains(" AND ") {
            texts(package).for_each(|text| notices.add(title, &text));
        } else if let Some(text) = texts(package).filter(has_words).min_by_key(String::len) {
            notices.add(title, &text);
        } else {
            // The crate names its licence and has no copy of it.
            let authors: Vec<_> = package["authors"].as_array().unwrap().iter().filter_map(|it| it.as_str()).collect();
            let authors = if authors.is_empty() { "its authors".to_owned() } else { authors.join(", ") };
            let borrowed = || packages.iter().flat_map(texts).filter(has_words).min_by_key(String::len).unwrap();
            let terms = if *name == "MIT" { mit.to_owned() } else { borrowed() };
            assert!(["MIT", "Apache-2.0", "BSL-1.0"].contains(name), "{id} has no licence file");
            notices.add(&format!("{title}\n    Copyright (c) {authors}"), &terms);
        }
    }
    let preface = "bonk8 contains the works below, or those of them that its system needs. Each group is followed by its\n\
                   terms. The font and the palette are PICO-8's, by Lexaloffle Games, under CC0. A game that is packed\n\
                   with bonk8 belongs to its author.\n";
    preface.to_owned() + &notices.text()
}
