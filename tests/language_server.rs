//! `bonk8 lsp`.

mod common;
mod language_client;

use common::{Folder, files, project};
use language_client::{Client, uri};
use serde_json::{Value, json};

const CART: &str = "pico-8 cartridge\nversion 43\n__lua__\n#include lib/moves.lua\nlocal speed=2\nhero={life=3}\n-->8\n\
    function _update()\n if (btn(⬅️)) walk(hero,-speed)\nend\n__gfx__\n00\n";
const MOVES: &str = "-- goes <b> sideways\r\nfunction walk(o,dx)\r\n ?\"🐱⬅️⬅é\" o.x+=dx\r\n o.life-=1\r\nend\r\n";
const TESTS: &str = "function test_walks(t)\n t.step(2)\n walk(hero,speed)\nend\n";

/// A game in a folder with a space in its name, and the URIs of its cart, its include and its tests.
fn game() -> (Folder, Client, [String; 3]) {
    let names = ["my game/game.p8", "my game/lib/moves.lua", "my game/tests/walk.lua"];
    let folder = Folder::with(&[(names[0], CART), (names[1], MOVES), (names[2], TESTS)]);
    let uris = names.map(|name| uri(&folder.path(name)));
    (folder, Client::start(), uris)
}

/// Such as `moves.lua 1:9-13`.
fn place(location: &Value) -> String {
    let (file, range) = (location["uri"].as_str().unwrap_or_default().rsplit('/').next().unwrap(), &location["range"]);
    format!("{file} {}:{}-{}", range["start"]["line"], range["start"]["character"], range["end"]["character"])
}

fn each(list: &Value, show: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array().unwrap().iter().map(show).collect()
}

fn texts(list: &Value, pointer: &str) -> Vec<String> {
    each(list, |item| item.pointer(pointer).unwrap().as_str().unwrap().to_owned())
}

#[test]
fn findings_follow_the_text_across_files_and_stand_right_after_glyphs() {
    let (_folder, mut client, [cart, moves, tests]) = game();
    assert_eq!([client.write(&moves, MOVES), client.write(&tests, TESTS)], [json!([]), json!([])]);
    let findings = client.write(&moves, &MOVES.replace("+=dx", "+=dxx+hreo").replace("walk", "run_on"));
    assert_eq!(each(&findings, place), [" 2:16-19", " 2:20-24"]);
    assert_eq!(findings[1]["message"], "`hreo` is read but never set; did you mean `hero`?");
    assert_eq!(each(&client.findings[&cart], place), [" 8:14-18"]);
    client.write(&moves, MOVES);
    assert_eq!([&client.findings[&cart], &client.findings[&tests]], [&json!([]); 2]);
    assert_eq!(each(&client.write(&tests, &TESTS.replace("speed", "sped")), place), [" 2:11-15"]);
    assert_eq!(client.shut_down(), Some(0));
}

#[test]
fn definitions_references_and_symbols_cross_includes_tabs_and_tests() {
    let (_folder, mut client, [cart, moves, tests]) = game();
    assert_eq!(each(&client.at("definition", &cart, (8, 15)), place), ["moves.lua 1:9-13"]);
    assert_eq!(each(&client.at("definition", &moves, (2, 17)), place), ["moves.lua 1:16-18"]);
    assert_eq!(each(&client.at("definition", &tests, (2, 12)), place), ["game.p8 4:6-11"]);
    assert_eq!(
        each(&client.at("references", &cart, (4, 6)), place),
        ["game.p8 4:6-11", "game.p8 8:25-30", "walk.lua 2:11-16"]
    );
    assert_eq!(client.at("definition", &cart, (11, 0)), Value::Null);
    assert_eq!(texts(&client.at("documentSymbol", &cart, (0, 0)), "/name"), ["speed", "hero", "_update"]);
    let lenses = client.at("codeLens", &moves, (0, 0));
    assert_eq!(texts(&lenses, "/command/title"), ["game.p8: 37 of 8192 tokens (0%)", "15 tokens"]);
    client.write(&moves, MOVES);
    assert_eq!(
        texts(&client.ask("workspace/symbol", json!({"query": "WALK"})).unwrap(), "/name"),
        ["walk", "test_walks"]
    );
}

#[test]
fn a_rename_changes_one_thing_or_is_refused() {
    let (_folder, mut client, [cart, moves, _]) = game();
    let mut rename = |uri: &str, position, name: &str| {
        let changes = client.rename(uri, position, name)?;
        Ok::<_, String>(
            changes["changes"].as_object().unwrap().values().flat_map(|edits| each(edits, place)).collect::<Vec<_>>(),
        )
    };
    assert_eq!(rename(&moves, (1, 10), "stroll").unwrap(), [" 8:14-18", " 1:9-13", " 2:1-5"]);
    assert_eq!(rename(&moves, (1, 16), "speed").unwrap(), [" 1:16-18", " 2:16-18"]);
    for (uri, position, name, reason) in [
        (&moves, (1, 16), "o", "already in use"),
        (&cart, (4, 6), "hero", "already in use"),
        (&cart, (5, 0), "print", "the console goes by"),
        (&cart, (5, 0), "end", "cannot be a name"),
        (&cart, (8, 6), "button", "the console goes by"),
        (&cart, (7, 10), "tick", "the console goes by"),
    ] {
        assert!(rename(uri, position, name).unwrap_err().contains(reason), "{name}");
    }
}

#[test]
fn completion_hover_and_signatures_work_among_syntax_errors() {
    let (_folder, mut client, [cart, moves, tests]) = game();
    let findings =
        client.write(&moves, "function walk(o,dx)\n if o.x= then\n  local far=1\n  circ(1,f(2,3),\n  hero.\n");
    assert_eq!(texts(&findings, "/message"), ["`=` assigns: compare with `==`"]);
    let names = texts(&client.at("completion", &moves, (3, 16)), "/textEdit/newText");
    assert_eq!(names[..3], ["far", "dx", "o"]);
    assert!(["hero", "circfill", "while", "⬅️"].iter().all(|name| names.iter().any(|it| it == name)));
    assert_eq!(client.at("completion", &moves, (4, 7))[0]["label"], "life");
    let signature = client.at("signatureHelp", &moves, (3, 16));
    assert_eq!(
        (&signature["signatures"][0]["label"], &signature["activeParameter"]),
        (&json!("circ(x,y,[r],[colour])"), &json!(2))
    );

    client.write(&moves, MOVES);
    assert_eq!(client.at("completion", &moves, (0, 6)), json!([]));
    let hover = client.at("hover", &cart, (8, 15));
    assert_eq!(hover["contents"]["value"], "```lua\nwalk(o,dx)\n```\ngoes \\<b\\> sideways\n\n15 tokens.");
    assert_eq!(client.at("signatureHelp", &cart, (8, 25))["activeParameter"], 1);
    assert!(texts(&client.at("completion", &tests, (1, 3)), "/label").contains(&"hold".to_owned()));
    assert!(client.at("hover", &tests, (1, 4))["contents"]["value"].as_str().unwrap().contains("game.step([frames])"));
}

#[test]
fn a_cart_with_bad_data_and_a_document_that_is_no_file_are_still_understood() {
    let (_folder, mut client, [cart, ..]) = game();
    let findings = client.write(&cart, &format!("{CART}__meta:hitbox__\n1 2 3\n"));
    assert_eq!(each(&findings, place), [" 13:0-5"]);
    assert_eq!(client.at("definition", &cart, (8, 20))[0]["range"]["start"]["line"], 5);
    assert_eq!(each(&client.write("untitled:1", "x=y"), place), [" 0:2-3"]);
    assert!(client.ask("textDocument/hover", json!({})).unwrap_err().contains("missing field"));
}

fn cart(code: &str) -> String {
    format!("pico-8 cartridge\nversion 43\n__lua__\n{code}\n")
}

/// The file and the place of each edit.
fn edits(rename: &Value) -> Vec<String> {
    let changes = rename["changes"].as_object().unwrap().iter();
    changes.flat_map(|(uri, edits)| each(edits, |edit| place(&json!({"uri": uri, "range": edit["range"]})))).collect()
}

#[test]
fn a_rename_counts_the_columns_of_a_closed_file_as_an_editor_will() {
    let folder = Folder::with(&[("game.p8", &cart("#include old.lua\nspeed=0"))]);
    let (mut client, game) = (Client::start(), uri(&folder.path("game.p8")));
    let mut rename = |bytes: &[u8]| {
        std::fs::write(folder.path("old.lua"), bytes).unwrap();
        client.rename(&game, (4, 0), "pace").map(|rename| edits(&rename).pop().unwrap())
    };
    assert_eq!(rename(b"if (btn(\x8b)) speed=1").unwrap(), "old.lua 0:12-17");
    assert_eq!(rename("\u{feff}x='⬅️' speed=1\r\n".as_bytes()).unwrap(), "old.lua 0:7-12");
    assert_eq!(rename(b"x=[[\r]] speed=1\n").unwrap(), "old.lua 1:3-8");
    let mixed = ["x='⬅️' speed=1\n--".as_bytes(), b"\xe9"].concat();
    assert!(rename(&mixed).unwrap_err().contains("old.lua:1:7 differently, as it is not UTF-8"));
}

#[test]
#[cfg(unix)]
fn a_file_that_is_reached_through_a_link_is_one_file() {
    let code = cart("#include lib/a.lua\n#include ../shared/a.lua\nspeed=0");
    let folder = Folder::with(&[("game/game.p8", &code), ("shared/a.lua", "speed=1")]);
    std::os::unix::fs::symlink(folder.path("shared"), folder.path("game/lib")).unwrap();
    let (mut client, linked) = (Client::start(), uri(&folder.path("game/lib/a.lua")));
    client.write(&linked, "  speed=1");
    let rename = client.rename(&uri(&folder.path("game/game.p8")), (5, 0), "pace").unwrap();
    assert_eq!(edits(&rename), ["game.p8 5:0-5", "a.lua 0:2-7"]);
    assert!(rename["changes"].get(&linked).is_some());
}

#[test]
fn a_rename_goes_on_through_every_cart_that_shares_a_file() {
    let folder = Folder::with(&[
        ("one/one.p8", &cart("#include ../lib/a.lua\nspeed=1")),
        ("two/two.p8", &cart("#include ../lib/a.lua\n#include ../lib/b.lua\nfast=speed")),
        ("far/off/three.p8", &cart("#include ../../lib/b.lua\n?speed")),
        ("other/four.p8", &cart("speed=4")),
        ("lib/a.lua", "x=speed"),
        ("lib/b.lua", "speed=2"),
    ]);
    let mut client = Client::start_as(json!({"capabilities": {}, "rootUri": uri(&folder.path(""))}));
    let one = uri(&folder.path("one/one.p8"));
    let wanted = ["three.p8 4:1-6", "a.lua 0:2-7", "b.lua 0:0-5", "one.p8 4:0-5", "two.p8 5:5-10"];
    assert_eq!(edits(&client.rename(&one, (4, 0), "pace").unwrap()), wanted);
    assert!(client.heard[0].1["message"].as_str().unwrap().contains("3 carts share"));
    assert!(client.rename(&one, (4, 0), "fast").unwrap_err().contains("already in use at two.p8:6:1"));
    folder.write("other/four.p8", &cart("text=[[\n#include ../lib/a.lua\n]]"));
    assert!(client.rename(&one, (4, 0), "pace").unwrap_err().contains("a.lua:1:3 inside a string"));
    folder.write("other/four.p8", &cart("#include ../lib/a.lua\n#include gone.lua"));
    assert!(client.rename(&one, (4, 0), "pace").unwrap_err().contains("gone.lua"));
}

#[test]
fn an_included_file_is_checked_as_part_of_its_game() {
    let (part, tabs) = (cart("?hero"), cart("?hero\n-->8\n?ghost"));
    let main = cart("hero=1\n#include part.p8\n#include tabs.p8:0\n#include ../lib/a.lua");
    let folder =
        Folder::with(&[("game/main.p8", &main), ("game/part.p8", &part), ("game/tabs.p8", &tabs), ("lib/a.lua", "")]);
    let found = |name, text| each(&Client::start().write(&uri(&folder.path(name)), text), place);
    assert_eq!([found("game/part.p8", &part), found("lib/a.lua", "?hero")], [[""; 0]; 2]);
    assert_eq!(found("game/tabs.p8", &tabs), [" 5:1-6"]);
}

#[test]
fn closed_files_are_watched() {
    let code = cart("#include ../lib/a.lua\n?speed");
    let folder = Folder::with(&[("game/game.p8", &code), ("lib/a.lua", "speed=1")]);
    let (mut client, game) = (Client::start(), uri(&folder.path("game/game.p8")));
    assert_eq!(client.write(&game, &code), json!([]));
    let globs =
        client.heard.iter().filter_map(|(_, it)| it.pointer("/registrations/0/registerOptions/watchers/0/globPattern"));
    let globs: Vec<_> = globs.map(|glob| glob.get("baseUri").unwrap_or(glob).as_str().unwrap()).collect();
    assert!(globs[0] == "**/*.{p8,lua,p8l,txt,png}" && globs[2].ends_with("/lib"), "{globs:?}");
    folder.write("lib/a.lua", "sped=1");
    client.tell(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": uri(&folder.path("lib/a.lua")), "type": 2}]}),
    );
    assert_eq!(each(&client.next_findings(&game), place), [" 4:1-6"]);
}

#[test]
fn an_editor_gets_only_what_it_has_said_it_takes() {
    let mut client = Client::start_as(json!({"capabilities": {}}));
    client.write("untitled:1", "-- a <b>\nfunction f(a) end f(1)");
    assert_eq!((&client.offer["renameProvider"], client.offer.get("codeActionProvider")), (&json!(true), None));
    let hover = client.at("hover", "untitled:1", (1, 9));
    assert_eq!(hover["contents"], json!({"kind": "plaintext", "value": "f(a)\n\na <b>\n\n4 tokens."}));
    assert_eq!(client.at("signatureHelp", "untitled:1", (1, 20))["signatures"][0]["parameters"][0]["label"], "a");
    assert_eq!(client.at("documentSymbol", "untitled:1", (0, 0))[0]["location"]["uri"], "untitled:1");
    assert_eq!(client.heard, []);

    for (encoding, column) in [("utf-8", 9), ("utf-16", 7), ("utf-32", 6)] {
        let workspace = json!({"workspaceEdit": {"documentChanges": true}});
        let capabilities = json!({"general": {"positionEncodings": [encoding]}, "workspace": workspace});
        let mut client = Client::start_as(json!({"capabilities": capabilities}));
        assert_eq!(client.offer["positionEncoding"], encoding);
        client.write("untitled:1", "s='🐱' ab=1");
        let change = &client.rename("untitled:1", (0, column), "c").unwrap()["documentChanges"][0];
        assert_eq!(change["textDocument"]["version"], 1);
        assert_eq!(each(&change["edits"], place), [format!(" 0:{column}-{}", column + 2)]);
    }
}

#[test]
fn a_slip_has_a_quick_fix_and_the_lens_counts_the_library() {
    let (mut client, code) = (Client::start(), "hero={} collided(hero,hreo,'pixle')");
    client.write("untitled:1", code);
    let range = json!({"start": {"line": 0, "character": 23}, "end": {"line": 0, "character": 28}});
    let params = json!({"textDocument": {"uri": "untitled:1"}, "range": range, "context": {"diagnostics": []}});
    let fixes = client.ask("textDocument/codeAction", params).unwrap();
    assert_eq!(texts(&fixes, "/edit/changes/untitled:1/0/newText"), ["hero", "'pixel'"]);
    assert_eq!(each(&fixes, |fix| edits(&fix["edit"]).concat()), ["untitled:1 0:22-26", "untitled:1 0:27-34"]);

    let checked = Folder::with(&[("game.lua", code)]).bonk8("check game.lua").out;
    let total = checked.lines().next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(total.ends_with("are the collision library"), "{total}");
    assert_eq!(client.at("codeLens", "untitled:1", (0, 0))[0]["command"]["title"], format!("untitled:1: {total}"));
}

#[test]
fn semantic_tokens_tell_what_each_name_is() {
    let (mut client, code) =
        (Client::start(), "--[[ a\n b ]] function go(o)\n local s='🐱' o.x+=flr(n) ?o:up()\nend n=1");
    client.write("untitled:1", code);
    let (data, legend) =
        (client.at("semanticTokens/full", "untitled:1", (0, 0)), &client.offer["semanticTokensProvider"]["legend"]);
    let data: Vec<usize> = serde_json::from_value(data["data"].clone()).unwrap();
    let (mut line, mut column, mut tokens) = (0, 0, Vec::new());
    for &[down, right, length, kind, bits] in data.as_chunks().0 {
        (line, column) = (line + down, right + if down == 0 { column } else { 0 });
        let units: Vec<_> = code.lines().nth(line).unwrap().encode_utf16().skip(column).take(length).collect();
        let modifiers = (0..3).filter(|bit| bits >> bit & 1 == 1).map(|bit| &legend["tokenModifiers"][bit]);
        let names: Vec<_> =
            [&legend["tokenTypes"][kind]].into_iter().chain(modifiers).map(|it| it.as_str().unwrap()).collect();
        tokens.push(format!("{} {}", String::from_utf16(&units).unwrap(), names.join(".")));
    }
    let wanted = "--[[ a comment, b ]] comment, function keyword, go function.declaration.global, o parameter.declaration, \
        local keyword, s variable.declaration, = operator, '🐱' string, o parameter, x property, += operator, \
        flr function.defaultLibrary.global, n variable.global, ? function.defaultLibrary.global, o parameter, up method, \
        end keyword, n variable.global, = operator, 1 number";
    assert_eq!(tokens.join(", "), wanted);
}

/// Set `BONK8_CARTS` to a folder to try other carts than the project's own.
#[test]
fn its_findings_are_those_of_check_and_no_cut_off_cart_stops_it() {
    let own =
        || ["carts", "tests/probes/syntax"].into_iter().flat_map(|folder| files(&project(folder), "p8")).collect();
    let mut client = Client::start();
    for path in std::env::var_os("BONK8_CARTS").map_or_else(own, |folder| files(folder.as_ref(), "p8")) {
        let (uri, text) = (uri(&path), String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned());
        // An editor cannot pass on bytes that are not UTF-8 as they are.
        if !text.contains('\u{fffd}') {
            client.write(&uri, &text);
            let report = common::bonk8_in(&project(""), &["check", path.to_str().unwrap()]).err;
            let said =
                report.lines().filter_map(|line| line.strip_prefix("error: ").or(line.strip_prefix("warning: ")));
            let mut said: Vec<_> = said.filter(|line| !line.starts_with(&format!("{} has ", path.display()))).collect();
            let found: Vec<_> = client.findings.values().flat_map(|findings| texts(findings, "/message")).collect();
            let mut found: Vec<_> =
                found.iter().map(|message| message.split("; did you mean").next().unwrap()).collect();
            said.sort_unstable();
            found.sort_unstable();
            assert_eq!(found, said, "{}", path.display());
        }
        let code_length = text.find("__gfx__").unwrap_or(text.len()).max(1);
        for round in 0..3_u8 {
            let cut = &text[..text
                .floor_char_boundary(crc32fast::hash(&[text.as_bytes(), &[round]].concat()) as usize % code_length)];
            client.write(&uri, cut);
            let end = (cut.matches('\n').count(), cut.rsplit('\n').next().unwrap().encode_utf16().count());
            for method in
                "completion hover signatureHelp definition references documentSymbol semanticTokens/full".split(' ')
            {
                client.at(method, &uri, end);
            }
        }
        client.tell("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }
    assert_eq!(client.shut_down(), Some(0));
}

#[test]
#[cfg(unix)]
#[ignore = "needs Neovim"]
fn neovim_gets_a_finding_a_completion_and_a_definition() {
    const SESSION: &str = r#"
        vim.cmd('edit game.p8')
        vim.api.nvim_buf_set_lines(0, 8, 8, true, {' wakl()'})
        vim.lsp.buf_attach_client(0, vim.lsp.start_client({cmd = {os.getenv('BONK8'), 'lsp'}}))
        vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
        local function ask(method, line, character)
            local params = {textDocument = {uri = vim.uri_from_bufnr(0)}, position = {line = line, character = character}}
            return select(2, next(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 60000))).result[1]
        end
        io.write(vim.diagnostic.get(0)[1].message, '\n', ask('completion', 8, 3).label, '\n')
        vim.lsp.util.jump_to_location(ask('definition', 9, 15), 'utf-16')
        io.write(vim.fn.expand('%:t'), ' ', vim.fn.expand('<cword>'), '\n')
    "#;
    let (folder, ..) = game();
    folder.write("session.lua", SESSION);
    let mut neovim = std::process::Command::new("nvim");
    neovim.args(["--headless", "--clean", "-n", "-c", "luafile ../session.lua", "-c", "qall!"]);
    let neovim = neovim.current_dir(folder.path("my game")).env("BONK8", env!("CARGO_BIN_EXE_bonk8"));
    let ran = neovim.envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|name| (name, folder.path("")))).output().unwrap();
    let wanted = "`wakl` is called but never set; did you mean `walk`?\nspeed\nmoves.lua walk\n";
    assert_eq!(String::from_utf8_lossy(&ran.stdout), wanted, "{}", String::from_utf8_lossy(&ran.stderr));
}
