//! The requests that set breakpoints.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Adapter, Outcome};
use crate::console::{Environment, Options};
use crate::debugger::{Breakpoint, DebugError, Debugger, Rules};
use crate::host::commands::lsp::real_name;
use crate::host::storage::files;
use crate::session::Session;

#[derive(Deserialize)]
pub struct Lines {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<Line>,
}

#[derive(Deserialize)]
struct Source {
    path: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    line: usize,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Deserialize)]
pub struct Data {
    breakpoints: Vec<Datum>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Datum {
    data_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DataInfo {
    name: String,
    variables_reference: Option<usize>,
    frame_id: Option<usize>,
}

/// A breakpoint as the editor has set it.
pub struct Placed {
    id: usize,
    /// The file's one name.
    file: String,
    line: usize,
    rules: Rules,
    /// What the editor was last told of it.
    told: Value,
}

fn alone(file: &str) -> Option<Debugger> {
    let cart = files::load_cart(Path::new(file)).ok()?;
    Session::new(cart, Environment::default(), Options::default()).ok().map(Debugger::new)
}

impl Adapter {
    pub(super) fn set_breakpoints(&mut self, Lines { source, breakpoints }: Lines) -> Outcome {
        let file = real_name(Path::new(&source.path));
        self.breakpoints.retain(|placed| placed.file != file);
        let mut answers = Vec::new();
        for Line { line, condition, hit_condition, log_message } in breakpoints {
            let [condition, hits, message] = [condition, hit_condition, log_message].map(Option::unwrap_or_default);
            let (id, line) = (self.new_breakpoint_id(), line.saturating_add(1 - self.first_line));
            answers.push(match Rules::new(&condition, &hits, &message) {
                Ok(rules) => {
                    let told = self.status(id, &file, line);
                    self.breakpoints.push(Placed { id, file: file.clone(), line, rules, told: told.clone() });
                    told
                }
                Err(cause) => json!({"id": id, "verified": false, "reason": "failed", "message": cause.to_string()}),
            });
        }
        self.arm();
        Ok(json!({"breakpoints": answers}))
    }

    fn new_breakpoint_id(&mut self) -> usize {
        self.latest_breakpoint_id += 1;
        self.latest_breakpoint_id
    }

    /// What the running cart calls a file.
    fn name_in_cart(&self, file: &str) -> Option<String> {
        self.files.iter().find(|name| real_name(Path::new(name)) == file).cloned()
    }

    fn status(&mut self, id: usize, file: &str, line: usize) -> Value {
        let shown = |line: usize| line + self.first_line - 1;
        let found = match self.run {
            Some(_) => self
                .name_in_cart(file)
                .zip(self.run.as_mut())
                .map(|(name, run)| run.debugger.line_with_code(&name, line)),
            // Until there is a game, the file is taken for one.
            None => alone(file).map(|mut debugger| debugger.line_with_code(file, line)),
        };
        let (reason, message) = match found {
            Some(Some(found)) if found == line => return json!({"id": id, "verified": true, "line": shown(line)}),
            Some(Some(found)) => {
                let message = format!("no statement starts on line {line}, so it is on line {found}");
                return json!({"id": id, "verified": true, "line": shown(found), "message": message});
            }
            Some(None) => ("failed", "no statement starts on this line or after it"),
            None => ("pending", "this file is no part of the cart that is running"),
        };
        json!({"id": id, "verified": false, "line": shown(line), "reason": reason, "message": message})
    }

    /// Gives the debugger all the breakpoints, in their order here.
    pub(super) fn arm(&mut self) {
        let named = |Placed { file, line, rules, .. }: &Placed| Breakpoint {
            file: self.name_in_cart(file).unwrap_or_else(|| file.clone()),
            line: *line,
            rules: rules.clone(),
        };
        let breakpoints = self.breakpoints.iter().filter(|_| !self.launched.no_debug).map(named).collect();
        if let Some(run) = &mut self.run {
            run.debugger.set_breakpoints(breakpoints);
            run.debugger.stops_on_errors = self.stops_on_errors && !self.launched.no_debug;
        }
    }

    /// Takes in the files of a cart that has just begun, and tells the editor of the breakpoints in them.
    pub(super) fn follow_cart(&mut self) {
        let mut files = self.run.iter().flat_map(|run| run.debugger.files()).collect::<Vec<_>>();
        files.retain(|file| !self.files.contains(file));
        if files.is_empty() {
            return;
        }
        let is_first_cart = self.files.is_empty();
        self.files.extend(files);
        for index in 0..self.breakpoints.len() {
            let Placed { id, file, line, told, .. } = &self.breakpoints[index];
            let (id, file, line, was_verified) = (*id, file.clone(), *line, told["verified"] == true);
            let status = self.status(id, &file, line);
            if (is_first_cart || !was_verified) && status != self.breakpoints[index].told {
                self.sender.event("breakpoint", json!({"reason": "changed", "breakpoint": status}));
                self.breakpoints[index].told = status;
            }
        }
        self.arm();
    }

    pub(super) fn breakpoint_id(&self, index: usize) -> Option<usize> {
        self.breakpoints.get(index).map(|placed| placed.id)
    }

    pub(super) fn data_breakpoint_info(&mut self, asked: DataInfo) -> Outcome {
        let holder = asked.variables_reference.filter(|&id| id > 0).map(|id| self.handles.holder(id)).transpose()?;
        let frame = asked.frame_id.map(|id| self.handles.frame(id)).transpose()?;
        Ok(match self.debugger()?.path_to_watch(&asked.name, holder.as_ref(), frame.as_ref()) {
            Ok(path) => json!({"dataId": path, "description": path, "accessTypes": ["write"], "canPersist": true}),
            Err(cause) => json!({"dataId": null, "description": cause.to_string()}),
        })
    }

    pub(super) fn set_data_breakpoints(&mut self, Data { breakpoints }: Data) -> Outcome {
        let (debugger, mut good, mut answers) = (self.debugger()?, Vec::new(), Vec::new());
        for Datum { data_id } in &breakpoints {
            let outcome: Result<(), DebugError> = debugger.set_watched(&[data_id]);
            good.extend(outcome.is_ok().then_some(data_id.as_str()));
            answers.push(match outcome {
                Ok(()) => json!({"verified": true}),
                Err(cause) => json!({"verified": false, "reason": "failed", "message": cause.to_string()}),
            });
        }
        debugger.set_watched(&good)?;
        Ok(json!({"breakpoints": answers}))
    }
}
