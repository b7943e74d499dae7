//! The functions that belong to PICO-8's shell, editors and BBS. Each says so once, and returns nothing.

use super::binding::*;

macro_rules! unavailable {
    ($name:literal, $reason:expr) => {
        Function::new(
            concat!($name, "()"),
            native!(|call| {
                say(call, concat!($name, "()"), $reason);
                NOTHING
            }),
            $reason,
        )
    };
}

const SHELL: &str = "It is a command of PICO-8's shell.";
const BBS: &str = "It needs Lexaloffle's BBS.";
const INTERNAL: &str = "It is internal to PICO-8.";

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Not available", functions: &[
    unavailable!("backup", SHELL), unavailable!("cd", SHELL), unavailable!("exit", SHELL),
    unavailable!("export", SHELL), unavailable!("folder", SHELL), unavailable!("help", SHELL),
    unavailable!("import", SHELL), unavailable!("info", SHELL), unavailable!("install_demos", SHELL),
    unavailable!("install_games", SHELL), unavailable!("keyconfig", SHELL), unavailable!("mkdir", SHELL),
    unavailable!("reboot", SHELL), unavailable!("save", SHELL), unavailable!("shutdown", SHELL),
    unavailable!("login", BBS), unavailable!("scoresub", BBS), unavailable!("splore", BBS),
    unavailable!("_get_menu_item_selected", INTERNAL), unavailable!("_menuitem", INTERNAL),
    unavailable!("set_draw_slice", INTERNAL), unavailable!("__trace", INTERNAL), unavailable!("__type", INTERNAL),
    Function::new("_map_display(screen)", native!(|call| call.give(call.int(0) == 0)),
        "There is one screen, so this gives `true` for 0 alone."),
]};

pub fn say(call: &mut Call, what: &str, reason: &str) {
    call.add_host_work(500);
    call.outbox().say_once(format!("{what} is not available. {reason}"));
}
