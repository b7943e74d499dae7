//! Talks to `bonk8 lsp` as an editor would.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part of this")]

use std::collections::HashMap;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    /// The last findings for each URI.
    pub findings: HashMap<String, Value>,
    /// The method and the parameters of all else that the server has sent unasked.
    pub heard: Vec<(String, Value)>,
    /// The server's capabilities.
    pub offer: Value,
    versions: HashMap<String, i32>,
}

pub fn uri(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/");
    let path = path.replace('%', "%25").replace(' ', "%20").replace(':', "%3A");
    format!("file:///{}", path.trim_start_matches('/'))
}

impl Client {
    /// As an editor that can do all that the server asks about.
    pub fn start() -> Self {
        let markdown = json!(["markdown"]);
        let signatures = json!({"documentationFormat": markdown, "parameterInformation": {"labelOffsetSupport": true}});
        let text = json!({
            "hover": {"contentFormat": markdown},
            "signatureHelp": {"signatureInformation": signatures},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            "rename": {"prepareSupport": true},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        });
        let watching = json!({"dynamicRegistration": true, "relativePatternSupport": true});
        Self::start_as(
            json!({"capabilities": {"textDocument": text, "workspace": {"didChangeWatchedFiles": watching}}}),
        )
    }

    pub fn start_as(greeting: Value) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bonk8"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (findings, heard, offer, versions)) =
            (BufReader::new(server.stdout.take().unwrap()), Default::default());
        let mut client = Self { server, output, findings, heard, offer, versions };
        client.offer = client.ask("initialize", greeting).unwrap()["capabilities"].take();
        client.tell("initialized", json!({}));
        client
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().expect("the server has stopped");
        match message.clone() {
            Message::Notification(Notification { method, params }) if method.ends_with("publishDiagnostics") => {
                self.findings.insert(params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].clone());
            }
            Message::Notification(Notification { method, params }) => {
                assert_ne!(method, "window/logMessage", "{params}");
                self.heard.push((method, params));
            }
            Message::Request(Request { id, method, params }) => {
                self.heard.push((method, params));
                self.send(Response::new_ok(id, ()));
            }
            Message::Response(_) => {}
        }
        message
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.to_owned(), params));
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    /// Opens a file or changes it, and waits for its findings and all that come with them.
    pub fn write(&mut self, uri: &str, text: &str) -> Value {
        let version = *self.versions.entry(uri.to_owned()).and_modify(|version| *version += 1).or_insert(1);
        let document = json!({"uri": uri, "version": version, "languageId": "lua", "text": text});
        match version {
            1 => self.tell("textDocument/didOpen", json!({"textDocument": document})),
            _ => self
                .tell("textDocument/didChange", json!({"textDocument": document, "contentChanges": [{"text": text}]})),
        }
        self.next_findings(uri)
    }

    pub fn next_findings(&mut self, uri: &str) -> Value {
        self.findings.remove(uri);
        while !self.findings.contains_key(uri) {
            self.receive();
        }
        self.ask("nothing", Value::Null).unwrap_err();
        self.findings[uri].clone()
    }

    pub fn at(&mut self, method: &str, uri: &str, (line, character): (usize, usize)) -> Value {
        let mut params = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        if method == "references" {
            params["context"] = json!({"includeDeclaration": true});
        }
        self.ask(&format!("textDocument/{method}"), params).unwrap()
    }

    pub fn rename(&mut self, uri: &str, (line, character): (usize, usize), name: &str) -> Result<Value, String> {
        let position = json!({"line": line, "character": character});
        self.ask("textDocument/rename", json!({"textDocument": {"uri": uri}, "position": position, "newName": name}))
    }

    /// Gives its status.
    pub fn shut_down(mut self) -> Option<i32> {
        self.ask("shutdown", Value::Null).unwrap();
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
