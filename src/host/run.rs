//! `bonk8 run`: gathers what a run depends on, and hands it to the window or the headless runner.

use std::path::{Path, PathBuf};

use super::report::{self, Result, cannot};
use super::{files, headless};
use crate::console::{Console, Options};
use crate::spec::fix::Fix;
use crate::spec::p8scii;
use crate::tools::replay::Replay;

#[derive(clap::Args, Debug)]
#[group(id = "run")]
pub struct Args {
    /// A .p8, .p8.png, .p8.rom or .lua file
    cart: Option<PathBuf>,
    /// Call srand(N) before the cart's first line [default when headless: 1]
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    seed: Option<Fix>,
    /// Take the buttons from a file with lines of FRAME BUTTON...
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The text that stat(6) gives the cart
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    param: Option<String>,
    /// Lift the CPU's budget, so that a heavy cart does not slow down
    #[arg(long)]
    unthrottled: bool,
    #[command(flatten)]
    headless: headless::Args,
}

fn parse_number(text: &str) -> std::result::Result<Fix, &'static str> {
    Fix::parse(text.as_bytes()).ok_or("it is not a number")
}

pub fn run(args: &Args) -> Result {
    let cart = files::load_cart(args.cart.as_deref().ok_or_else(|| report::failure("name a cart to run"))?)?;
    cart.warnings.iter().for_each(|warning| report::notice(warning));
    let replay = args.input.as_deref().map(read_replay).transpose()?.unwrap_or_default();
    let options = Options {
        seed: args.seed.unwrap_or(Fix::ONE).0,
        parameter: p8scii::from_unicode(args.param.as_deref().unwrap_or_default().as_bytes()),
        unthrottled: args.unthrottled,
        ..Options::default()
    };
    headless::run(&mut Console::new(cart, options)?, &replay, &args.headless)
}

fn read_replay(path: &Path) -> Result<Replay> {
    let bytes = files::read(path).map_err(cannot("read", path))?;
    Replay::parse(&path.to_string_lossy(), &String::from_utf8_lossy(&bytes))
}
