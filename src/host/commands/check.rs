//! `bonk8 check`.

use std::path::PathBuf;

use crate::console::Game;
use crate::host::report::{self, Result};
use crate::host::storage::files;
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::projects;
use crate::studio::check::{self, Finding, Severity, Totals};

#[derive(clap::Args, Debug)]
#[group(id = "check")]
pub struct Args {
    /// The cart to check [default: the only one in this folder]
    cart: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

pub fn run(args: &Args) -> Result {
    let path = projects::cart_or_only(args.cart.as_deref())?;
    let (cart, file) = (Library::new(Origin::File(path.clone())).first()?, files::read(&path).unwrap_or_default());
    let game = Game::compile("", cart)?;
    let mut findings = check::findings(&game, &path.to_string_lossy(), &file);
    match Totals::of(&game) {
        Ok(totals) => {
            report::print(&totals.to_string());
            findings.extend(totals.warnings());
        }
        Err(reason) => findings.push(Finding::new(Severity::Warning, *reason)),
    }
    let (errors, warnings): (Vec<_>, _) = findings.iter().partition(|finding| finding.severity == Severity::Error);
    warnings.iter().for_each(|finding| report::warning(&finding.diagnostic));
    errors.iter().for_each(|finding| report::error(&finding.diagnostic));
    let (errors, warnings) = (errors.len(), warnings.len());
    if errors > 0 || args.strict && warnings > 0 {
        return Err(report::failure(format!(
            "{} has {} and {}",
            path.display(),
            report::count(errors, "error"),
            report::count(warnings, "warning")
        )));
    }
    Ok(())
}
