//! The studio's web page, as the desktop's own commands on a file system in the page's memory. That holds one project, at its
//! root. The page runs several of these: one for the game and the art, one for the language server, and one for each command.

mod art;
mod opening;

use std::path::PathBuf;

use art::ArtPanel;
use clap::Parser;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::host::commands::debug::panel::{self, GamePanel};
use crate::host::commands::lsp::embedded::LanguageServer;
use crate::host::commands::{export, new, test};
use crate::host::report::{self, Result};
use crate::player::Signal;

/// `Requests` in `ports/studio/src/machine.ts` is the other side.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// The words after `bonk8`. What it prints goes to standard output and error.
    Command(Vec<String>),
    /// All that the editor has sent since the previous call.
    Language(Vec<lsp_server::Message>),
    BuiltInGames(()),
    Open(opening::Opening),
    Zip(Vec<(String, PathBuf)>),
    OneCart(PathBuf),
    /// Whether signals go to the art from now on, or else to the game.
    SignalArt(bool),
    Game(panel::Request),
    Art(art::Request),
}

/// Only those that the page has a use for, as each adds to its size.
#[derive(Parser)]
#[command(name = "bonk8", no_binary_name = true)]
enum Command {
    New(new::Args),
    Test(test::Args),
    Export(Box<export::Args>),
}

#[derive(Default)]
pub struct Reply {
    /// `{"value":...}`, or an error with its `message`, and any `file` and `line`.
    pub json: String,
    /// Indices into the palette.
    pub picture: Vec<u8>,
    pub samples: Vec<i16>,
}

#[derive(Default)]
pub struct Studio {
    language: LanguageServer,
    game: GamePanel,
    art: ArtPanel,
    signals_art: bool,
}

impl Studio {
    pub fn send(&mut self, signal: Signal) {
        if self.signals_art { self.art.inbox.add(signal) } else { self.game.inbox.add(signal) }
    }

    pub fn call(&mut self, request: &str) -> Reply {
        let mut reply = Reply::default();
        let outcome = serde_json::from_str(request).map_err(report::failure).and_then(|it| self.obey(it, &mut reply));
        let json = match outcome {
            Ok(value) => json!({"value": value}),
            Err(error) => {
                let at = error.location.as_ref();
                json!({"message": error.message, "file": at.map(|at| &at.file), "line": at.map(|at| at.line)})
            }
        };
        Reply { json: json.to_string(), ..reply }
    }

    fn obey(&mut self, request: Request, reply: &mut Reply) -> Result<Value> {
        Ok(match request {
            Request::Command(words) => run(words).inspect_err(|error| report::error(error)).is_ok().into(),
            Request::Language(messages) => json!(self.language.exchange(messages)?),
            Request::BuiltInGames(()) => opening::built_in_games()?,
            Request::Open(opening) => opening.open()?.into(),
            Request::Zip(files) => json!(opening::zip(&files)?),
            Request::OneCart(cart) => json!(opening::one_cart(&cart)?),
            Request::SignalArt(is_on) => std::mem::replace(&mut self.signals_art, is_on).into(),
            Request::Game(request) => self.game.obey(request, reply)?,
            Request::Art(request) => self.art.obey(request, reply)?,
        })
    }
}

fn run(words: Vec<String>) -> Result {
    match Command::try_parse_from(words).map_err(report::failure)? {
        Command::New(args) => new::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Export(args) => export::run(&args),
    }
}
