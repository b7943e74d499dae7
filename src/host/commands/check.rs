//! `bonk8 check`.

use std::path::PathBuf;

use crate::cart::{self, CartError, Problem};
use crate::console::{Diagnostic, Game};
use crate::host::report::{self, Result};
use crate::host::storage::files;
use crate::host::storage::library::{Library, Origin};
use crate::studio::check::check;
use crate::studio::export::{self, Count};

#[derive(clap::Args, Debug)]
#[group(id = "check")]
pub struct Args {
    /// The cart to check
    cart: PathBuf,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

pub fn run(args: &Args) -> Result {
    let game = Game::compile("", Library::new(Origin::File(args.cart.clone())).first()?)?;
    let mut findings = check(&game);
    findings.warnings.extend(game.cart.warnings.iter().map(Diagnostic::new));
    let file = files::read(&args.cart).unwrap_or_default();
    findings.warnings.extend(cart::sound_slips(&file, &game.cart).into_iter().map(|(line, slip)| {
        Diagnostic::from(CartError {
            file: args.cart.display().to_string(),
            line: Some(line),
            problem: Problem::Worded(slip),
        })
    }));
    for count in export::counts(&game.cart, game.program.tokens) {
        report::print(&format!("{count}\n"));
        let Count { unit, used, limit } = count;
        let message = format!("PICO-8 takes {limit} {unit}, so this cart plays in bonk8 but cannot be exported to it");
        findings.warnings.extend((used > limit).then(|| Diagnostic::new(message)));
    }
    findings.warnings.iter().for_each(report::warning);
    findings.errors.iter().for_each(report::error);
    let (errors, warnings) = (findings.errors.len(), findings.warnings.len());
    if errors > 0 || args.strict && warnings > 0 {
        return Err(report::failure(format!(
            "{} has {} and {}",
            args.cart.display(),
            report::count(errors, "error"),
            report::count(warnings, "warning")
        )));
    }
    Ok(())
}
