//! The requests that look at a cart that has stopped, or change it.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Adapter, Failure, Outcome};
use crate::debugger::{DebugError, Holder, Question, Reason, StackFrame, Stop, Thread, Variable};
use crate::spec::fix::Fix;
use crate::spec::memory::{CART_DATA, DRAW_STATE, RAM_SIZE, SCREEN, SHEET, UPPER};

pub const MAIN_THREAD: usize = 1;
/// The reference of the scope that is not Lua's. Those of holders come after it.
const MACHINE: usize = 1;

/// The numbers by which the editor knows things, until the cart goes on.
#[derive(Default)]
pub struct Handles {
    pub threads: Vec<Thread>,
    frames: Vec<StackFrame>,
    holders: Vec<Holder>,
}

impl Handles {
    pub fn frame(&self, id: usize) -> Result<StackFrame, Failure> {
        self.frames.get(id.wrapping_sub(1)).cloned().ok_or(Failure::Unknown("frame", id))
    }

    pub fn holder(&self, id: usize) -> Result<Holder, Failure> {
        self.holders.get(id.wrapping_sub(MACHINE + 1)).cloned().ok_or(Failure::Unknown("list of variables", id))
    }

    fn reference(&mut self, holder: Option<Holder>) -> usize {
        let Some(holder) = holder else { return 0 };
        self.holders.push(holder);
        MACHINE + self.holders.len()
    }

    /// The protocol calls the value `result` in one place, and `value` in all others.
    fn described(&mut self, Variable { name, value, kind, path, holder }: Variable, value_key: &str) -> Value {
        let mut variable =
            json!({"name": name, value_key: value, "type": kind, "variablesReference": self.reference(holder)});
        if let Some(path) = path {
            variable["evaluateName"] = path.into();
        }
        variable
    }
}

/// The arguments of all these requests. Each names those that it needs.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Asked {
    thread_id: usize,
    frame_id: Option<usize>,
    variables_reference: usize,
    #[serde(alias = "startFrame")]
    start: usize,
    #[serde(alias = "levels")]
    count: usize,
    name: String,
    value: String,
    expression: String,
    context: String,
    memory_reference: String,
    offset: i64,
}

impl Asked {
    /// A count of 0 means all.
    fn page<T>(&self, items: Vec<T>) -> impl Iterator<Item = T> + use<T> {
        items.into_iter().skip(self.start).take(if self.count == 0 { usize::MAX } else { self.count })
    }
}

impl Adapter {
    fn stop(&mut self) -> Result<&mut Stop, Failure> {
        Ok(self.debugger()?.stop().ok_or(DebugError::Running)?)
    }

    pub(super) fn threads(&mut self) -> Value {
        let names = self.handles.threads.iter().map(|thread| thread.name.as_str());
        let names = names.chain(self.handles.threads.is_empty().then_some("main"));
        json!({"threads": (MAIN_THREAD..).zip(names).map(|(id, name)| json!({"id": id, "name": name})).collect::<Vec<_>>()})
    }

    pub(super) fn stack_trace(&mut self, asked: &Asked) -> Outcome {
        self.stop()?;
        let thread = self.handles.threads.get(asked.thread_id.wrapping_sub(MAIN_THREAD)).cloned();
        let frames = self.stop()?.frames(&thread.ok_or(Failure::Unknown("thread", asked.thread_id))?);
        let (total, mut described) = (frames.len(), Vec::new());
        for frame in asked.page(frames) {
            let StackFrame { function, location: at, .. } = &frame;
            let name = Path::new(&at.file).file_name().unwrap_or_default().to_string_lossy();
            let column = at.skipped + at.text[..at.span.start].encode_utf16().count();
            described.push(json!({
                "id": self.handles.frames.len() + 1,
                "name": function,
                "source": {"name": name, "path": at.file},
                "line": at.line + self.first_line - 1,
                "column": column + self.first_column,
            }));
            self.handles.frames.push(frame);
        }
        Ok(json!({"stackFrames": described, "totalFrames": total}))
    }

    pub(super) fn scopes(&mut self, asked: &Asked) -> Outcome {
        let frame = self.handles.frame(asked.frame_id.unwrap_or(0))?;
        let holders = self.stop()?.scopes(&frame).into_iter();
        let references =
            holders.map(|(name, holder)| (name, self.handles.reference(Some(holder)))).chain([("Machine", MACHINE)]);
        let scopes = references.map(|(name, id)| json!({"name": name, "variablesReference": id, "expensive": false}));
        Ok(json!({"scopes": scopes.collect::<Vec<_>>()}))
    }

    pub(super) fn variables(&mut self, asked: &Asked) -> Outcome {
        if asked.variables_reference == MACHINE {
            return Ok(json!({"variables": machine(self.stop()?)}));
        }
        let holder = self.handles.holder(asked.variables_reference)?;
        let variables = asked.page(self.stop()?.variables(&holder)?);
        Ok(json!({"variables": variables.map(|it| self.handles.described(it, "value")).collect::<Vec<_>>()}))
    }

    pub(super) fn set_variable(&mut self, asked: &Asked) -> Outcome {
        let holder = self.handles.holder(asked.variables_reference)?;
        let variable = self.debugger()?.set_variable(&holder, &asked.name, &asked.value)?;
        Ok(self.handles.described(variable, "value"))
    }

    /// The debug console also takes assignments, and the questions of the prompt.
    pub(super) fn evaluate(&mut self, Asked { expression, frame_id, context, .. }: &Asked) -> Outcome {
        let frame = frame_id.map(|id| self.handles.frame(id)).transpose()?;
        let (debugger, is_console) = (self.debugger()?, matches!(context.as_str(), "repl" | ""));
        let text = |text: String| json!({"result": text, "variablesReference": 0});
        match Question::parse(expression).filter(|_| is_console).transpose()? {
            Some(Question::Until(_)) => return Err(Failure::Until),
            Some(question) => return Ok(text(debugger.ask(&question)?.to_string())),
            None => {}
        }
        match debugger.evaluate(expression, frame.as_ref()) {
            Err(DebugError::NoExpression(_)) if is_console => {
                debugger.assign(expression, frame.as_ref())?;
                self.events.push(("invalidated", json!({"areas": ["variables"]})));
                Ok(text(String::new()))
            }
            variable => Ok(self.handles.described(variable?, "result")),
        }
    }

    pub(super) fn read_memory(&mut self, Asked { memory_reference, offset, count, .. }: &Asked) -> Outcome {
        let base = Fix::parse(memory_reference.as_bytes()).ok_or_else(|| Failure::Address(memory_reference.clone()))?;
        let start = i64::from(base.int() as u16).saturating_add(*offset);
        let ram = self.stop()?.console().ram();
        let rest = usize::try_from(start).ok().and_then(|start| ram.get(start..)).unwrap_or_default();
        let bytes = &rest[..rest.len().min(*count)];
        let (address, data) = (format!("{:#06x}", start.max(0)), BASE64_STANDARD.encode(bytes));
        Ok(json!({"address": address, "data": data, "unreadableBytes": count - bytes.len()}))
    }

    pub(super) fn exception_info(&mut self) -> Outcome {
        let Reason::Error(message) = &self.stop()?.reason else { return Err(Failure::NoError) };
        Ok(json!({"exceptionId": "error", "description": message, "breakMode": "always"}))
    }
}

/// The frame's number, and the parts of memory for an editor to open.
fn machine(stop: &Stop) -> Vec<Value> {
    let parts = [
        ("memory", SHEET..RAM_SIZE),
        ("saved numbers", CART_DATA..DRAW_STATE),
        ("draw state", DRAW_STATE..SCREEN),
        ("screen", SCREEN..UPPER),
    ];
    let parts = parts.map(|(name, part)| {
        let start = format!("{:#06x}", part.start);
        let value = format!("{start} to {:#06x}", part.end - 1);
        json!({"name": name, "value": value, "variablesReference": 0, "memoryReference": start})
    });
    let frame = json!({"name": "frame", "value": stop.frame_number().to_string(), "variablesReference": 0});
    [frame].into_iter().chain(parts).collect()
}
