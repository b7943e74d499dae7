//! `bonk8 check`.

use std::path::PathBuf;

use crate::host::report::{self, Result};
use crate::host::storage::files;
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::projects;
use crate::studio::check;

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
    let compressed_size = cart.compressed_size();
    let (findings, counts) = check::findings(cart, &path.to_string_lossy(), &file, compressed_size);
    counts.iter().for_each(|count| report::print(&format!("{count}\n")));
    if counts.is_empty()
        && let [syntax_error] = &findings.errors[..]
    {
        return Err(Box::new(syntax_error.clone()));
    }
    findings.warnings.iter().for_each(report::warning);
    findings.errors.iter().for_each(report::error);
    let (errors, warnings) = (findings.errors.len(), findings.warnings.len());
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
