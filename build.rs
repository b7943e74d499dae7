//! Builds PICO-8's Lua: the stock 5.2 sources of the `lua-src` crate, patched and compiled with the files in `vm/`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    if let Some(answer) = env::var_os(ANSWER) {
        return ask_or_answer(Path::new(&answer));
    }
    println!("cargo::rerun-if-changed=vm");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let sources = out.join("lua");
    fs::create_dir_all(&sources)?;
    for entry in fs::read_dir(stock_sources(&out)?)? {
        let entry = entry?;
        fs::write(sources.join(entry.file_name()), fs::read(entry.path())?)?;
    }
    apply_patch(&fs::read_to_string("vm/lua.patch")?.replace("\r\n", "\n"), &sources)?;

    // execute.c takes the place of the stock interpreter, which is the end of its file.
    let operations = fs::read_to_string(sources.join("lvm.c"))?;
    let (kept, _) = operations.split_once("void luaV_execute").ok_or("lvm.c has no interpreter")?;
    fs::write(sources.join("lvm.c"), kept)?;

    let layout = fs::read_to_string("vm/layout.h")?;
    fs::write(out.join("layout.rs"), layout.replace("SIZE(", "size!(").replace("FIELD(", "field!("))?;

    let mut build = cc::Build::new();
    if build.get_compiler().is_like_msvc() {
        build.std("c11");
    }
    build
        .file("vm/whole.c")
        .include("vm")
        .include(&sources)
        .define("LUA_USER_H", "\"numbers.h\"")
        .opt_level(2)
        .warnings(false)
        // Both would merge the jumps that end each instruction of the interpreter, and spoil their prediction.
        .flag_if_supported("-fno-crossjumping")
        .flag_if_supported("-fno-gcse")
        // Instructions and values are read through more than one type.
        .flag_if_supported("-fno-strict-aliasing")
        .try_compile("bonk8_lua")?;
    Ok(())
}

/// Set, to the file for the answer, when this program is run again to find the sources.
const ANSWER: &str = "BONK8_LUA_SOURCES_ANSWER";
/// Any target that `lua-src` knows will do, as nothing is compiled for it.
const KNOWN_TARGET: &str = "x86_64-unknown-linux-gnu";

/// The folder that holds Lua's sources, wherever Cargo has put them. `lua-src` tells only the C compiler, so this
/// program asks it for a build, and stands in for the compiler.
fn stock_sources(out: &Path) -> Result<PathBuf> {
    let (this, answer) = (env::current_exe()?, out.join("lua-sources.txt"));
    fs::write(&answer, "")?;
    let mut asking = Command::new(&this);
    asking.env(ANSWER, &answer).env(format!("CC_{KNOWN_TARGET}"), &this).env_remove("RUSTC_WRAPPER");
    let said = asking.output()?.stderr;
    match fs::read_to_string(answer)? {
        folder if folder.is_empty() => {
            Err(format!("cannot find the sources of the lua-src crate: {}", String::from_utf8_lossy(&said)).into())
        }
        folder => Ok(folder.into()),
    }
}

/// With no arguments, asks for the build. With a compiler's, notes the folder among them and fails, which ends it.
fn ask_or_answer(answer: &Path) -> Result<()> {
    if env::args_os().len() == 1 {
        let mut build = lua_src::Build::new();
        build.out_dir(answer.with_file_name("stock")).host(KNOWN_TARGET).target(KNOWN_TARGET);
        build.try_build(lua_src::Lua52)?;
    } else if let Some(folder) = env::args().find(|argument| Path::new(argument).join("lapi.c").is_file()) {
        fs::write(answer, folder)?;
    }
    Err("this is no compiler".into())
}

fn apply_patch(patch: &str, sources: &Path) -> Result<()> {
    for part in patch.split("\n--- a/").skip(1) {
        let name = part.lines().next().unwrap_or_default();
        let changes = format!("--- a/{}\n", part.strip_suffix('\n').unwrap_or(part));
        let file = sources.join(name);
        let patched = diffy::apply(&fs::read_to_string(&file)?, &diffy::Patch::from_str(&changes)?)
            .map_err(|error| format!("vm/lua.patch does not fit {name}: {error}"))?;
        fs::write(file, patched)?;
    }
    Ok(())
}
