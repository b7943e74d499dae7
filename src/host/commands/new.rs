//! `bonk8 new`.

use std::path::{Path, PathBuf};

use crate::host::report::{self, Result, cannot};
use crate::host::storage::{names, output};
use crate::studio::reference;

#[derive(clap::Args, Debug)]
#[group(id = "new")]
pub struct Args {
    /// The folder to make, which also names the game
    name: PathBuf,
}

pub fn run(args: &Args) -> Result {
    let folder = &args.name;
    let whole_path = std::path::absolute(folder).map_err(cannot("make", folder))?;
    let name = whole_path.file_name().and_then(|name| name.to_str()).filter(|name| !name.contains(char::is_control));
    let name = name.ok_or_else(|| report::failure(format!("{} cannot be a game's name", folder.display())))?;
    let name = name.trim_end_matches(".p8");
    let cart = format!("{name}.p8");
    match names::check_for_windows(if cfg!(windows) { folder } else { Path::new(name) }) {
        Err(cause) if cfg!(windows) => return Err(cannot("make", folder)(cause)),
        Err(cause) => report::notice(&format!("{cause}, so this game's folder cannot be copied there")),
        Ok(()) => {}
    }
    let named = |template: &str, name: &str| template.replace("{name}", name).into_bytes();
    let files = [
        (&cart[..], include_bytes!("../../../assets/starter/game.p8").to_vec()),
        ("main.lua", named(include_str!("../../../assets/starter/main.lua"), &name.to_lowercase())),
        ("sheet.png", include_bytes!("../../../assets/starter/sheet.png").to_vec()),
        ("tests/game.lua", named(include_str!("../../../assets/starter/tests/game.lua"), name)),
        (
            "tests/routes/game.test_it_can_be_won.txt",
            include_bytes!("../../../assets/starter/tests/route.txt").to_vec(),
        ),
        (".luarc.json", include_bytes!("../../../assets/starter/luarc.json").to_vec()),
        (".bonk8/api.lua", reference::definitions().into_bytes()),
    ];
    let files = files.map(|(file, bytes)| (folder.join(file), bytes));
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(report::failure(format!("{} already exists, so nothing was written", taken.display())));
    }
    output::create_together(&files.each_ref().map(|(path, bytes)| (path.as_path(), &bytes[..])))
        .map_err(|(path, cause)| cannot("write", path)(cause))?;
    let [folder, cart] = [folder, Path::new(&cart)].map(report::shell_word);
    report::print(&format!(
        "Made {folder}. Next:\n\n    cd {folder}\n    bonk8 run {cart} --watch   # and edit main.lua as it runs\n    \
         bonk8 edit {cart}          # sprites, hitboxes, the map and sounds\n    bonk8 test {cart}\n"
    ));
    Ok(())
}
