//! Talks to `bonk8 lsp` as an editor would.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part of this")]

use std::collections::HashMap;
use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    /// The last findings for each URI.
    pub findings: HashMap<String, Value>,
}

pub fn uri(path: &Path) -> String {
    let path = path.to_str().unwrap().replace('\\', "/").replace('%', "%25").replace(' ', "%20");
    format!("file:///{}", path.trim_start_matches('/'))
}

impl Client {
    pub fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bonk8"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client =
            Self { output: BufReader::new(server.stdout.take().unwrap()), server, findings: HashMap::new() };
        client.ask("initialize", json!({"capabilities": {}})).unwrap();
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
        if let Message::Notification(Notification { params, .. }) = &message {
            self.findings.insert(params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].clone());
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
        match self.findings.remove(uri) {
            None => self.tell("textDocument/didOpen", json!({"textDocument": {"uri": uri, "text": text}})),
            Some(_) => self.tell(
                "textDocument/didChange",
                json!({"textDocument": {"uri": uri}, "contentChanges": [{"text": text}]}),
            ),
        }
        while !self.findings.contains_key(uri) {
            self.receive();
        }
        self.ask("nothing", Value::Null).unwrap_err();
        self.findings[uri].clone()
    }

    pub fn at(&mut self, method: &str, uri: &str, (line, character): (usize, usize)) -> Value {
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        self.ask(&format!("textDocument/{method}"), params).unwrap()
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
