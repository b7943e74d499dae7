//! `bonk8 lsp`: the language server's side of the conversation.

mod answers;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use workspace::Workspace;

use crate::host::report::{self, Result};

#[derive(clap::Args, Debug)]
#[group(id = "lsp")]
pub struct Args {
    /// Some editors add this. There is no other way to talk to it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: &Args) -> Result {
    let broken = |cause: &dyn std::fmt::Display| report::failure(format!("cannot talk to the editor: {cause}"));
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start().map_err(|cause| broken(&cause))?;
    let server = json!({"name": "bonk8", "version": env!("CARGO_PKG_VERSION")});
    let greeting = json!({"capabilities": answers::capabilities(), "serverInfo": server});
    connection.initialize_finish(id, greeting).map_err(|cause| broken(&cause))?;

    let mut server =
        Server { connection, workspace: Workspace::default(), published: BTreeSet::new(), is_stale: false };
    let was_shut_down = server.serve();
    drop(server);
    threads.join().map_err(|cause| broken(&cause))?;
    if was_shut_down { Ok(()) } else { Err(broken(&"it left without asking for a shutdown")) }
}

struct Server {
    connection: Connection,
    workspace: Workspace,
    /// The URIs for which the editor has been given findings.
    published: BTreeSet<String>,
    /// Whether files have changed since.
    is_stale: bool,
}

impl Server {
    /// Tells whether the editor asked for a shutdown before it left.
    fn serve(&mut self) -> bool {
        let mut is_shut_down = false;
        loop {
            // While the author types faster than the cart can be checked, only the last text is.
            if self.connection.receiver.is_empty() && std::mem::take(&mut self.is_stale) && !is_shut_down {
                let _ = catch_unwind(AssertUnwindSafe(|| self.publish()));
            }
            match self.connection.receiver.recv() {
                Ok(Message::Request(request)) if is_shut_down => {
                    self.send(Response::new_err(
                        request.id,
                        ErrorCode::InvalidRequest as i32,
                        "it has shut down".into(),
                    ));
                }
                Ok(Message::Request(request)) if request.method == "shutdown" => {
                    is_shut_down = true;
                    self.send(Response::new_ok(request.id, ()));
                }
                Ok(Message::Request(request)) => self.answer(request),
                Ok(Message::Notification(news)) if news.method != "exit" => self.hear(&news),
                Ok(Message::Response(_)) => {}
                Ok(Message::Notification(_)) | Err(_) => return is_shut_down,
            }
        }
    }

    /// If the editor has gone, the next read says so.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let answer = catch_unwind(AssertUnwindSafe(|| answers::answer(&mut self.workspace, &method, &params)));
        self.send(
            match answer.unwrap_or_else(|_| Err((ErrorCode::InternalError, "bonk8 has a bug here".to_owned()))) {
                Ok(result) => Response::new_ok(id, result),
                Err((code, message)) => Response::new_err(id, code as i32, message),
            },
        );
    }

    fn hear(&mut self, Notification { method, params }: &Notification) {
        let document = &params["textDocument"];
        let changed = params["contentChanges"].as_array().and_then(|changes| changes.last()?["text"].as_str());
        match (method.as_str(), document["uri"].as_str()) {
            ("textDocument/didOpen", Some(uri)) => self.workspace.set(uri, document["text"].as_str()),
            ("textDocument/didChange", Some(uri)) if changed.is_some() => self.workspace.set(uri, changed),
            ("textDocument/didClose", Some(uri)) => self.workspace.set(uri, None),
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => self.workspace.forget_carts(),
            _ => return,
        }
        self.is_stale = true;
    }

    /// Gives the findings for every open file and the rest of its game, and takes back those that no longer hold.
    fn publish(&mut self) {
        let open = self.workspace.open_files();
        let carts: BTreeSet<String> = open.iter().map(|file| self.workspace.cart_of(file)).collect();
        let cleared = open.iter().map(|file| self.workspace.uri(file)).chain(std::mem::take(&mut self.published));
        let mut by_uri: BTreeMap<String, Vec<Value>> = cleared.map(|uri| (uri, Vec::new())).collect();
        for cart in carts {
            let (findings, texts) = self.workspace.findings(&cart);
            for (file, finding) in answers::findings(&findings, &texts, &cart) {
                by_uri.entry(self.workspace.uri(&file)).or_default().push(finding);
            }
        }
        for (uri, diagnostics) in by_uri {
            self.published.extend((!diagnostics.is_empty()).then(|| uri.clone()));
            self.send(Notification::new(
                "textDocument/publishDiagnostics".into(),
                json!({"uri": uri, "diagnostics": diagnostics}),
            ));
        }
    }
}
