//! The Debug Adapter Protocol's messages, on standard input and output.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::host::report::harmless;

/// No request comes near this many bytes.
const LARGEST: u64 = 16 << 20;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Request {
    pub seq: i64,
    pub command: String,
    pub arguments: Value,
}

/// Why some bytes are no request.
#[derive(Debug, thiserror::Error)]
pub enum Garbled {
    #[error("a message needs a Content-Length header, of at most {LARGEST}")]
    Length,
    #[error("a message is not the protocol's JSON: {0}")]
    Json(#[from] serde_json::Error),
}

pub type Inbox = Receiver<Result<Request, Garbled>>;

/// Reads on a thread of its own, so that a request can come while the game runs. The channel closes with the input.
pub fn listen() -> Inbox {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        std::iter::from_fn(|| read(&mut input)).try_for_each(|request| sender.send(request).ok())
    });
    receiver
}

fn read(input: &mut impl BufRead) -> Option<Result<Request, Garbled>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        input.by_ref().take(LARGEST).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(line.trim_ascii()).to_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // After a message with no length, the next header follows its body on one line.
        length = line.rsplit_once("content-length:").map_or(length, |(_, digits)| digits.trim().parse::<u64>().ok());
    }
    let Some(length) = length.filter(|&length| length <= LARGEST) else { return Some(Err(Garbled::Length)) };
    let mut body = vec![0; length as usize];
    input.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).map_err(Garbled::from))
}

/// The adapter's side of the conversation.
#[derive(Default)]
pub struct Sender {
    seq: i64,
    /// If there is this, messages wait in it and are not written.
    pub waiting: Option<Vec<Value>>,
}

impl Sender {
    fn send(&mut self, mut message: Value) {
        self.seq += 1;
        message["seq"] = self.seq.into();
        if let Some(waiting) = &mut self.waiting {
            return waiting.push(message);
        }
        let (text, mut out) = (message.to_string(), io::stdout().lock());
        // If the editor has gone, its end of the input closes too, and that ends the adapter.
        let _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
    }

    pub fn respond(&mut self, request: &Request, outcome: Result<Value, String>) {
        let Request { seq, command, .. } = request;
        let mut response =
            json!({"type": "response", "request_seq": seq, "command": command, "success": outcome.is_ok()});
        response["body"] = match outcome {
            Ok(body) => body,
            Err(message) => {
                response["message"] = message.into();
                json!({})
            }
        };
        self.send(response);
    }

    pub fn event(&mut self, event: &str, body: Value) {
        self.send(json!({"type": "event", "event": event, "body": body}));
    }

    pub fn output(&mut self, category: &str, line: &str) {
        self.event("output", json!({"category": category, "output": format!("{}\n", harmless(line))}));
    }
}
