//! Builds PICO-8's Lua: the stock 5.2 sources of the `lua-src` crate, patched and compiled with the files in `vm/`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=vm");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let sources = out.join("lua");
    fs::create_dir_all(&sources)?;
    for entry in fs::read_dir(stock_sources(&out)?)? {
        let entry = entry?;
        fs::write(sources.join(entry.file_name()), fs::read(entry.path())?)?;
    }
    apply_patch(&fs::read_to_string("vm/lua.patch")?.replace("\r\n", "\n"), &sources)?;

    cc::Build::new()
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

/// The folder that holds Lua's sources. `lua-src` tells no one where it is, but a debug build of them records it.
fn stock_sources(out: &Path) -> Result<PathBuf> {
    let stock = out.join("stock");
    let built = lua_src::Build::new().out_dir(&stock).debug(true).opt_level("0").try_build(lua_src::Lua52)?;
    for entry in fs::read_dir(built.lib_dir())? {
        let bytes = fs::read(entry?.path()).unwrap_or_default();
        let texts = bytes.split(|&byte| byte == 0).filter_map(|text| str::from_utf8(text).ok());
        if let Some(file) = texts.map(Path::new).find(|path| path.ends_with("lapi.c") && path.is_file()) {
            return Ok(file.with_file_name(""));
        }
    }
    Err("cannot find the sources of the lua-src crate".into())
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
