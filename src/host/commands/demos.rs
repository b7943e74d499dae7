//! `bonk8 demos`: the games that are built in.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use crate::host::commands::run;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::bundle::Carts;
use crate::host::storage::library::Origin;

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

const DEMOS: [Demo; 3] = [
    demo!("collide", "When do two boxes touch? The four questions, live, with collided and hbfirst"),
    demo!("platformer", "Dusk Knight: hbmove, one-way and moving platforms, spikes and a sword's named box"),
    demo!("shooter", "Night Garden: hundreds of bullets, hbpairs and pixel mode"),
];

/// What `bonk8` alone plays.
pub const FIRST: &Demo = &DEMOS[0];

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
    let Some(name) = &args.run.cart else { return list().map_err(cannot("write", Path::new("the list"))) };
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
    File::create_new(&name)
        .and_then(|mut file| file.write_all(demo.file))
        .map_err(cannot("create", Path::new(&name)))?;
    report::notice(&format!("wrote {name}; `bonk8 run --watch {name}` plays it as you edit"));
    Ok(())
}

fn list() -> io::Result<()> {
    let mut out = io::stdout().lock();
    DEMOS.iter().try_for_each(|Demo { name, about, .. }| writeln!(out, "{name:<12}{about}"))?;
    writeln!(out, "\n`bonk8 demos NAME` plays one, and `bonk8 demos NAME --copy` writes it out.")
}
