//! The language server in the studio's page, where messages are handed to it, as there is no thread to wait for them.

use lsp_server::{Connection, Message, Request, Response};

use super::Server;
use crate::host::report::{self, Result};

/// Once it has been initialised, it has the server and the editor's end of the connection.
#[derive(Default)]
pub struct LanguageServer(Option<(Server, Connection)>);

impl LanguageServer {
    /// Gives the answers to some messages. With none, it gives the findings that are due, so no answer waits for those.
    pub fn exchange(&mut self, messages: Vec<Message>) -> Result<Vec<Message>> {
        if let (Some((server, _)), []) = (&mut self.0, &messages[..]) {
            server.catch_up();
        }
        for message in messages {
            match (&mut self.0, message) {
                (Some((server, _)), message) => _ = server.take(message),
                (None, Message::Request(Request { id, params, .. })) => {
                    let (own, editors) = Connection::memory();
                    let server = Server::new(own, serde_json::from_value(params).map_err(report::failure)?);
                    server.send(Response::new_ok(id, server.greeting()));
                    self.0 = Some((server, editors));
                }
                (None, _) => {}
            }
        }
        Ok(self.0.iter().flat_map(|(_, editors)| editors.receiver.try_iter()).collect())
    }
}
