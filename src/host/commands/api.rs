//! `bonk8 api`.

use crate::console::{Diagnostic, did_you_mean};
use crate::host::report::{self, Result};
use crate::studio::reference;

#[derive(clap::Args, Debug)]
#[group(id = "api", multiple = false)]
pub struct Args {
    /// The function to explain. With none, all are listed
    name: Option<String>,
    /// Print the whole reference as Markdown
    #[arg(long)]
    markdown: bool,
    /// Print definitions for the Lua language server
    #[arg(long)]
    definitions: bool,
}

pub fn run(args: &Args) -> Result {
    report::print(&match &args.name {
        Some(name) => reference::help(name.to_lowercase().trim_end_matches("()")).ok_or_else(|| unknown(name))?,
        None if args.markdown => reference::markdown(),
        None if args.definitions => reference::definitions(),
        None => reference::index(),
    });
    Ok(())
}

fn unknown(name: &str) -> Diagnostic {
    let nearest = did_you_mean(name.as_bytes(), reference::functions().map(|function| function.name().as_bytes()));
    let help = nearest.unwrap_or_else(|| "`bonk8 api` lists them".to_owned());
    Diagnostic { help: Some(help), ..Diagnostic::new(format!("there is no function called `{name}`")) }
}
