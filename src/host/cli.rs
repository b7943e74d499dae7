//! The command line.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

#[cfg(feature = "window")]
use crate::host::commands::edit;
use crate::host::commands::{api, check, data, debug, demos, explore, export, import, lsp, new, run, test};
use crate::host::{interruption, pico8_flags, report};
use crate::spec::licenses;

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
    /// Print the licences of bonk8 and of all that it contains
    #[arg(long, exclusive = true, help_heading = "Options")]
    licenses: bool,
}

#[derive(Subcommand, Debug)]
enum Command {
    /// Play a cart. `bonk8 CART` does the same
    Run(run::Args),
    /// List the built-in games, play one, or copy one to learn from
    Demos(demos::Args),
    /// Make a cart's sprites, hitboxes, map, sounds and music
    #[cfg(feature = "window")]
    Edit(edit::Args),
    /// Make a folder with a small game to start from
    New(new::Args),
    /// Find mistakes without running a cart, and count its tokens
    Check(check::Args),
    /// Run a game's tests
    Test(test::Args),
    /// Have bonk8 play a game: to find a route to a goal, or errors
    Explore(explore::Args),
    /// Explain a function, or list them all
    Api(api::Args),
    /// Write a game as a web page, a program or a cart for stock PICO-8, or take its pictures and sounds out
    Export(export::Args),
    /// Put sounds, a label or a sprite sheet into a cart
    Import(import::Args),
    /// Back up all saves to a zip file, or restore them from one
    Data(data::Args),
    /// Be a language server for a text editor
    Lsp(lsp::Args),
    /// Be a debugger for a text editor, by the Debug Adapter Protocol
    Debug(debug::Args),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// The command line as an exported game shows it. What it leaves out of its help still works.
fn as_game(command: clap::Command, title: &str, has_states: bool) -> clap::Command {
    let is_hidden = |id: &str| match id {
        "state" | "save_state" => !has_states,
        _ => ["cart", "watch", "resume", "hitboxes", "stock"].contains(&id),
    };
    let command = command.about(title.to_owned()).long_about(None).disable_help_subcommand(true);
    let command = command.mut_subcommands(|subcommand| subcommand.hide(true));
    command.mut_args(|arg| if is_hidden(arg.get_id().as_str()) { arg.hide(true) } else { arg })
}

fn parse(words: Vec<OsString>) -> Result<Cli, clap::Error> {
    // Only help and mistakes show the difference, so only they look for the game.
    Cli::try_parse_from(&words).map_err(|said| {
        let game = run::own_game().map(|(title, has_states)| as_game(Cli::command(), &title, has_states));
        game.and_then(|game| game.try_get_matches_from(&words).err()).unwrap_or(said)
    })
}

pub fn main() -> ExitCode {
    #[cfg(all(windows, feature = "window"))]
    crate::host::platform::windows_terminal::attach();
    let line = pico8_flags::translate(std::env::args_os());
    let line = line.map_err(|refusal| clap::Error::raw(clap::error::ErrorKind::InvalidValue, refusal + "\n"));
    let cli = line.and_then(|line| {
        line.notes.iter().for_each(|note| report::notice(note));
        parse(line.words)
    });
    let outcome = match cli {
        Ok(cli) => obey(cli),
        Err(mistake) if mistake.use_stderr() => {
            report::usage(&mistake);
            return ExitCode::from(2);
        }
        Err(help) => {
            report::usage(&help);
            Ok(())
        }
    };
    if let Err(diagnostic) = &outcome {
        report::error(diagnostic);
    }
    interruption::pass_on();
    if outcome.is_err() || report::has_lost_data() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn obey(cli: Cli) -> report::Result {
    if cli.licenses {
        report::print(licenses::NOTICES);
        return Ok(());
    }
    match cli.command.unwrap_or(Command::Run(cli.run)) {
        Command::Run(args) => run::run(&args),
        Command::Demos(args) => demos::run(&args),
        Command::New(args) => new::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Explore(args) => explore::run(&args),
        Command::Api(args) => api::run(&args),
        #[cfg(feature = "window")]
        Command::Edit(args) => edit::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Data(args) => data::run(&args),
        Command::Lsp(args) => lsp::run(&args),
        Command::Debug(args) => debug::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bonk8", &mut script);
            report::print(&String::from_utf8_lossy(&script));
            Ok(())
        }
    }
}
