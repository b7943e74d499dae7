//! `bonk8 demos`: the games that are built in.

use std::path::Path;

use crate::host::commands::run;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::bundle::Carts;
use crate::host::storage::library::Origin;
use crate::host::storage::output;

pub struct Demo {
    name: &'static str,
    about: &'static str,
    file: &'static [u8],
}

macro_rules! demo {
    ($name:literal, $about:literal) => {
        Demo { name: $name, about: $about, file: include_bytes!(concat!("../../../carts/", $name, ".p8")) }
    };
}

const DEMOS: [Demo; 4] = [
    demo!("collide", "When do two boxes touch? The four questions, live, with collided and hbfirst"),
    demo!("platformer", "Dusk Knight: hbmove on hills and planks, a crate, lifts with hbpush, and a sword"),
    demo!("crown", "Lost Crown: rooms seen from above, with doorways, a sword, a key and a door"),
    demo!("shooter", "Night Garden: hundreds of bullets, hbpairs and pixel mode"),
];

/// What `bonk8` alone plays.
pub const FIRST: &Demo = &DEMOS[0];

pub fn all() -> impl Iterator<Item = Carts> {
    DEMOS.iter().map(Demo::packed)
}

impl Demo {
    fn file_name(&self) -> String {
        format!("{}.p8", self.name)
    }

    pub fn packed(&self) -> Carts {
        vec![(self.file_name(), self.file.to_vec())]
    }
}

#[derive(clap::Args, Debug)]
#[group(id = "demos")]
#[command(mut_arg("cart", |cart| cart.value_name("NAME").help("The one to play. With none, they are listed")))]
pub struct Args {
    /// Write NAME.p8 into the current folder, to read and change
    #[arg(long, requires = "cart")]
    copy: bool,
    #[command(flatten)]
    run: run::Args,
}

pub fn run(args: &Args) -> Result {
    let Some(name) = &args.run.cart else {
        list();
        return Ok(());
    };
    let Some(demo) =
        DEMOS.iter().find(|demo| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(demo.name)))
    else {
        let names = DEMOS.map(|demo| demo.name).join(", ");
        return Err(report::failure(format!("there is no demo called {}; there are {names}", name.display())));
    };
    if !args.copy {
        return run::play(Origin::Packed(demo.packed()), &args.run);
    }
    let name = demo.file_name();
    output::create_together(&[(Path::new(&name), demo.file)]).map_err(|(path, cause)| cannot("create", path)(cause))?;
    report::notice(&format!("wrote {name}; `bonk8 run --watch {name}` plays it as you edit"));
    Ok(())
}

fn list() {
    DEMOS.iter().for_each(|Demo { name, about, .. }| report::print(&format!("{name:<12}{about}\n")));
    report::print("\n`bonk8 demos NAME` plays one, and `bonk8 demos NAME --copy` writes it out.\n");
}
