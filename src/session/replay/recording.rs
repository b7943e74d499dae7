//! From a timeline to the text of its replay, which is always of the newest version.

use std::fmt;

use super::VERSION;
use super::words::{self, quoted};
use crate::console::{Finding, Options, SaveName};
use crate::session::{Inputs, Start, Timeline};

/// Where a replay is kept as it is made.
pub trait Recorder: Send {
    /// Puts `text` in place of all from byte `start` on, which is the end unless the timeline was cut.
    fn write(&mut self, start: usize, text: &str);
}

/// Keeps a recorder up with a timeline. The text only ever changes by whole lines, so it is a replay at every moment.
pub struct Recording {
    recorder: Box<dyn Recorder>,
    length: usize,
    /// Where the line of each change of input starts, and of each finding.
    changes: Vec<usize>,
    findings: Vec<usize>,
    /// The recorder has more than `length` bytes.
    is_cut: bool,
}

impl Recording {
    pub fn new(recorder: Box<dyn Recorder>) -> Self {
        Self { recorder, length: 0, changes: Vec::new(), findings: Vec::new(), is_cut: false }
    }

    /// Writes what is new.
    pub fn follow(&mut self, start: &Start, findings: &[Finding], inputs: &Inputs) {
        let mut text = if self.length == 0 { heading(start) } else { String::new() };
        for finding in &findings[self.findings.len()..] {
            self.findings.push(self.length + text.len());
            text += &finding_line(finding);
        }
        for (step, input) in inputs.changes(self.changes.len()) {
            self.changes.push(self.length + text.len());
            text += &words::line(step, &input);
        }
        if std::mem::take(&mut self.is_cut) || !text.is_empty() {
            self.recorder.write(self.length, &text);
            self.length += text.len();
        }
    }

    /// Forgets all but so many changes of input. Findings that stood after them are written again.
    pub fn keep_changes(&mut self, count: usize) {
        if let Some(&end) = self.changes.get(count) {
            self.cut(end);
        }
    }

    /// Forgets everything, for a timeline that begins anew.
    pub fn clear(&mut self) {
        self.cut(0);
    }

    fn cut(&mut self, end: usize) {
        for starts in [&mut self.changes, &mut self.findings] {
            starts.truncate(starts.partition_point(|&start| start < end));
        }
        self.length = end;
        self.is_cut = true;
    }

    pub fn close(&mut self, last_step: u64) {
        self.recorder.write(self.length, &format!("{last_step} end\n"));
    }
}

/// The text of a replay file.
impl fmt::Display for Timeline {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&heading(&self.start))?;
        for finding in &self.start.findings {
            out.write_str(&finding_line(finding))?;
        }
        for (step, input) in self.inputs.changes(0) {
            out.write_str(&words::line(step, &input))?;
        }
        writeln!(out, "{} end", self.inputs.last_step())
    }
}

fn heading(Start { options, state, .. }: &Start) -> String {
    let Options { seed, repeats_seed, date, utc_offset, parameter, unthrottled } = options;
    let seed = format!("{:#06x}.{:04x}{}", (seed >> 16) as u16, *seed as u16, if *repeats_seed { "" } else { " once" });
    let mut text = format!("version {VERSION}\nseed {seed}\ndate {date}\nzone {utc_offset}\n");
    if !parameter.is_empty() {
        text += &format!("param {}\n", quoted(parameter));
    }
    if *unthrottled {
        text += "unthrottled\n";
    }
    if let Some(state) = state {
        text += &format!("state {}\n", hex::encode(&state.0));
    }
    text
}

fn finding_line(finding: &Finding) -> String {
    let (kind, name, answer) = match finding {
        Finding::Save { name: SaveName::CartData(id), bytes } => ("save", id, bytes.as_ref().map(hex::encode)),
        Finding::Save { name: SaveName::Stored(cart), bytes } => ("stored", cart, bytes.as_ref().map(hex::encode)),
        Finding::Cart { name, file } => ("cart", name, file.as_ref().map(|file| quoted(file.as_bytes()))),
        Finding::Listing { folder, names } => {
            let names: Vec<String> = names.iter().map(|name| quoted(name.as_bytes())).collect();
            ("ls", folder, (!names.is_empty()).then(|| names.join(" ")))
        }
    };
    format!("{kind} {} {}\n", quoted(name.as_bytes()), answer.as_deref().unwrap_or("none"))
}
