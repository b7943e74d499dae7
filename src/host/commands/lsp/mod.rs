//! `bonk8 lsp`: the language server's side of the conversation.

mod answers;
mod client;
mod documents;
mod edits;
#[cfg(target_os = "wasi")]
pub mod embedded;
mod findings;
mod includers;
mod reader;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use client::Client;
pub use documents::real_name;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as news, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{self as lsp, MessageType, Uri};
use serde_json::Value;
use workspace::Workspace;

use crate::host::report::{self, Result};
use crate::studio::language::Refusal;

/// All that a cart can be, include, or have for its sheet.
const WATCHED_FILES: &str = "*.{p8,lua,p8l,txt,png}";

type Outcome<T> = std::result::Result<T, Failure>;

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
    let (id, params) = connection.initialize_start().map_err(|cause| broken(&cause))?;
    let mut server = Server::new(connection, serde_json::from_value(params).map_err(|cause| broken(&cause))?);
    server.connection.initialize_finish(id, server.greeting()).map_err(|cause| broken(&cause))?;
    server.serve();
    let was_shut_down = server.is_shut_down;
    drop(server);
    threads.join().map_err(|cause| broken(&cause))?;
    if was_shut_down { Ok(()) } else { Err(broken(&"it left without asking for a shutdown")) }
}

/// Why a message got no answer.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("bonk8 does not know {0}")]
    UnknownMethod(String),
    #[error("the parameters are not the protocol's: {0}")]
    BadParameters(#[from] serde_json::Error),
    #[error("cannot rename: {0}")]
    Refused(#[from] Refusal),
    #[error("the server has shut down")]
    ShutDown,
    #[error("bonk8 has a bug here")]
    Bug,
}

impl Failure {
    fn code(&self) -> ErrorCode {
        match self {
            Self::UnknownMethod(_) => ErrorCode::MethodNotFound,
            Self::BadParameters(_) => ErrorCode::InvalidParams,
            Self::Refused(_) => ErrorCode::RequestFailed,
            Self::ShutDown => ErrorCode::InvalidRequest,
            Self::Bug => ErrorCode::InternalError,
        }
    }
}

struct Server {
    connection: Connection,
    client: Client,
    workspace: Workspace,
    /// The URIs for which the editor has been given findings.
    published: BTreeSet<Uri>,
    /// The folders outside its workspace that the editor has been asked to watch.
    watched: BTreeSet<PathBuf>,
    /// How many have been sent to the editor.
    requests: i32,
    /// Whether files have changed since the findings were published.
    is_stale: bool,
    is_shut_down: bool,
}

impl Server {
    fn new(connection: Connection, params: lsp::InitializeParams) -> Self {
        let client = Client::new(&params.capabilities);
        #[allow(deprecated, reason = "an editor with no workspace folders has only this")]
        let folders: Vec<_> = match params.workspace_folders {
            Some(folders) => folders.into_iter().map(|folder| folder.uri).collect(),
            None => params.root_uri.into_iter().collect(),
        };
        let mut workspace = Workspace::new(client.encoding);
        workspace.change_folders(&folders, &[]);
        let (published, watched) = (BTreeSet::new(), BTreeSet::new());
        Self { connection, client, workspace, published, watched, requests: 0, is_stale: false, is_shut_down: false }
    }

    /// The answer to `initialize`.
    fn greeting(&self) -> Value {
        let server_info = lsp::ServerInfo { name: "bonk8".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        serde_json::json!(lsp::InitializeResult { capabilities: self.client.offer(), server_info: Some(server_info) })
    }

    /// Until the editor leaves.
    fn serve(&mut self) {
        if self.client.watches_files {
            self.watch(lsp::GlobPattern::String(format!("**/{WATCHED_FILES}")));
        }
        while self.connection.receiver.recv().is_ok_and(|message| self.take(message).is_continue()) {
            if self.connection.receiver.is_empty() {
                self.catch_up();
            }
        }
    }

    /// For when no message is waiting. While the author types faster than the cart can be checked, only the last text is.
    fn catch_up(&mut self) {
        if std::mem::take(&mut self.is_stale) && !self.is_shut_down {
            self.log_failure("checking", |server| {
                server.publish();
                Ok(())
            });
        }
    }

    fn take(&mut self, message: Message) -> ControlFlow<()> {
        match message {
            Message::Request(Request { id, method, params }) => {
                let answer = match &method[..] {
                    _ if self.is_shut_down => Err(Failure::ShutDown),
                    request::Shutdown::METHOD => {
                        self.is_shut_down = true;
                        Ok(Value::Null)
                    }
                    _ => self.guarded(|server| server.answer(&method, params)),
                };
                self.send(match answer {
                    Ok(result) => Response { id, response_result: Ok(result) },
                    Err(failure) => Response::new_err(id, failure.code() as i32, failure.to_string()),
                });
            }
            Message::Notification(Notification { method, params }) if method != news::Exit::METHOD => {
                self.log_failure(&method, |server| server.hear(&method, params));
            }
            Message::Response(_) => {}
            Message::Notification(_) => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    /// A bug in one answer should not end the author's session.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or(Err(Failure::Bug))
    }

    fn log_failure(&mut self, what: &str, work: impl FnOnce(&mut Self) -> Outcome<()>) {
        if let Err(failure) = self.guarded(work) {
            let message = format!("{what}: {failure}");
            self.notify::<news::LogMessage>(lsp::LogMessageParams { typ: MessageType::ERROR, message });
        }
    }

    /// If the editor has gone, the next read says so.
    fn send(&self, message: impl Into<Message>) {
        let _ = self.connection.sender.send(message.into());
    }

    fn notify<N: news::Notification>(&self, params: N::Params) {
        self.send(Notification::new(N::METHOD.to_owned(), params));
    }

    /// Nothing depends on the editor's answers.
    fn request<R: request::Request>(&mut self, params: R::Params) {
        self.requests += 1;
        self.send(Request::new(self.requests.into(), R::METHOD.to_owned(), params));
    }

    fn answer(&mut self, method: &str, params: Value) -> Outcome<Value> {
        use request::*;
        match method {
            Completion::METHOD => self.reply::<Completion>(params, Self::completion),
            HoverRequest::METHOD => self.reply::<HoverRequest>(params, Self::hover),
            SignatureHelpRequest::METHOD => self.reply::<SignatureHelpRequest>(params, Self::signature),
            GotoDefinition::METHOD => self.reply::<GotoDefinition>(params, Self::definitions),
            References::METHOD => self.reply::<References>(params, Self::references),
            DocumentSymbolRequest::METHOD => self.reply::<DocumentSymbolRequest>(params, Self::symbols),
            WorkspaceSymbolRequest::METHOD => self.reply::<WorkspaceSymbolRequest>(params, Self::search),
            CodeLensRequest::METHOD => self.reply::<CodeLensRequest>(params, Self::lenses),
            SemanticTokensFullRequest::METHOD => self.reply::<SemanticTokensFullRequest>(params, Self::semantic_tokens),
            CodeActionRequest::METHOD => self.reply::<CodeActionRequest>(params, Self::quick_fixes),
            PrepareRenameRequest::METHOD => {
                Ok(serde_json::to_value(self.prepare_rename(&serde_json::from_value(params)?)?)?)
            }
            Rename::METHOD => Ok(serde_json::to_value(self.rename(&serde_json::from_value(params)?)?)?),
            _ => Err(Failure::UnknownMethod(method.to_owned())),
        }
    }

    fn reply<R: request::Request>(
        &mut self,
        params: Value,
        answer: fn(&mut Self, &R::Params) -> R::Result,
    ) -> Outcome<Value> {
        Ok(serde_json::to_value(answer(self, &serde_json::from_value(params)?))?)
    }

    fn hear(&mut self, method: &str, params: Value) -> Outcome<()> {
        match method {
            news::DidOpenTextDocument::METHOD => {
                let document = serde_json::from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.write(document.uri, document.version, document.text);
            }
            news::DidChangeTextDocument::METHOD => {
                let mut params: lsp::DidChangeTextDocumentParams = serde_json::from_value(params)?;
                if let Some(change) = params.content_changes.pop() {
                    self.workspace.write(params.text_document.uri, params.text_document.version, change.text);
                }
            }
            news::DidCloseTextDocument::METHOD => {
                let document = serde_json::from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document;
                self.workspace.close(&document.uri);
                self.published.insert(document.uri);
            }
            news::DidChangeWorkspaceFolders::METHOD => {
                let event = serde_json::from_value::<lsp::DidChangeWorkspaceFoldersParams>(params)?.event;
                let [added, removed] =
                    [event.added, event.removed].map(|it| Vec::from_iter(it.into_iter().map(|it| it.uri)));
                self.workspace.change_folders(&added, &removed);
            }
            news::DidSaveTextDocument::METHOD | news::DidChangeWatchedFiles::METHOD => {
                self.workspace.forget();
                if self.client.refreshes_lenses {
                    self.request::<request::CodeLensRefresh>(());
                }
                if self.client.refreshes_tokens {
                    self.request::<request::SemanticTokensRefresh>(());
                }
            }
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    /// Gives the findings for every open file and the rest of its game, and takes back those that no longer hold.
    #[allow(clippy::mutable_key_type, reason = "a URI is ordered by its text, which does not change")]
    fn publish(&mut self) {
        let mut reports = findings::of_open_files(&mut self.workspace);
        if self.client.watches_folders {
            for folder in self.workspace.outside_folders(reports.keys()) {
                let base_uri = lsp::OneOf::Right(self.workspace.documents.uri(&folder.to_string_lossy()));
                if self.watched.insert(folder) {
                    self.watch(lsp::GlobPattern::Relative(lsp::RelativePattern {
                        base_uri,
                        pattern: WATCHED_FILES.into(),
                    }));
                }
            }
        }
        let documents = &self.workspace.documents;
        let mut by_uri: BTreeMap<_, _> =
            std::mem::take(&mut self.published).into_iter().map(|uri| (uri, (None, Vec::new()))).collect();
        reports.retain(|file, reports| !reports.is_empty() || documents.get(file).is_some());
        for (file, reports) in reports {
            let diagnostics: Vec<_> = reports.iter().map(findings::Report::diagnostic).collect();
            for (uri, version) in documents.versions(&file) {
                by_uri.insert(uri, (version.filter(|_| self.client.takes_versioned_findings), diagnostics.clone()));
            }
        }
        for (uri, (version, diagnostics)) in by_uri {
            if !diagnostics.is_empty() {
                self.published.insert(uri.clone());
            }
            self.notify::<news::PublishDiagnostics>(lsp::PublishDiagnosticsParams { uri, diagnostics, version });
        }
    }

    fn watch(&mut self, glob_pattern: lsp::GlobPattern) {
        let watchers = vec![lsp::FileSystemWatcher { glob_pattern, kind: None }];
        let registration = lsp::Registration {
            id: format!("files-{}", self.requests),
            method: news::DidChangeWatchedFiles::METHOD.to_owned(),
            register_options: serde_json::to_value(lsp::DidChangeWatchedFilesRegistrationOptions { watchers }).ok(),
        };
        self.request::<request::RegisterCapability>(lsp::RegistrationParams { registrations: vec![registration] });
    }
}
