//! The command line.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::{demos, export, pico8_flags, report, run};

/// A fantasy console that plays PICO-8 carts exactly, with native collision.
///
/// With no arguments, it plays the demo.
#[derive(Parser, Debug)]
#[command(name = "bonk8", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: run::Args,
}

#[derive(Subcommand, Debug)]
enum Command {
    /// Play a cart. `bonk8 CART` does the same
    Run(run::Args),
    /// List the built-in games, play one, or copy one to learn from
    Demos(demos::Args),
    /// Write a cart that runs on stock PICO-8, convert one, or take its pictures out
    Export(export::Args),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse_from(pico8_flags::translate(std::env::args_os()));
    let outcome = match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => run::run(&args),
        Command::Demos(args) => demos::run(&args),
        Command::Export(args) => export::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(diagnostic) => {
            report::error(&diagnostic);
            ExitCode::FAILURE
        }
    }
}
