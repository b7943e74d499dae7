//! Everything that is written to the terminal on a cart's behalf.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::console::Diagnostic;

/// Why a command failed. It ends with status 1.
pub type Error = Box<Diagnostic>;
pub type Result<T = ()> = std::result::Result<T, Error>;

pub fn failure(message: impl ToString) -> Error {
    Box::new(Diagnostic::new(message.to_string()))
}

/// For `map_err`: "cannot `action` `path`: cause".
pub fn cannot<E: std::fmt::Display>(action: &str, path: &Path) -> impl FnOnce(E) -> Error {
    move |cause| failure(format!("cannot {action} {}: {cause}", path.display()))
}

/// Replaces whatever a terminal would take as a command, and keeps line breaks and tabs.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_harmful = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if text.contains(is_harmful) { text.replace(is_harmful, "\u{fffd}").into() } else { text.into() }
}

/// Writes to standard error. If that is closed, there is no one to tell.
fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Writes to standard output. Whoever closes the pipe has read enough.
pub fn print(text: &str) {
    let mut out = io::stdout().lock();
    let written = out.write_all(harmless(text).as_bytes()).and_then(|()| out.flush());
    if let Some(cause) = written.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe && !has_lost_data()) {
        loss(&format!("cannot write the output: {cause}"));
    }
}

static LOSSES: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Tells of something that could not be kept. The program goes on, and ends with a failure.
pub fn loss(text: &str) {
    /// A cart may lose a line of its log on every frame.
    const MOST_TOLD: usize = 16;
    let mut losses = LOSSES.lock().unwrap_or_else(PoisonError::into_inner);
    if losses.len() < MOST_TOLD && !losses.iter().any(|told| told == text) {
        losses.push(text.to_owned());
        notice(text);
    }
}

pub fn has_lost_data() -> bool {
    !LOSSES.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
}

/// Shows help, or what is wrong with the command line, which quotes what was typed.
pub fn usage(error: &clap::Error) {
    let text = error.render().to_string();
    if error.use_stderr() { say(harmless(&text).trim_end()) } else { print(&text) }
}

/// A path as a word of a command that a person may paste. In single quotes, no shell takes any of it for a command.
pub fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let is_plain =
        |letter: char| letter.is_alphanumeric() || "_-+.,:/".contains(letter) || letter == std::path::MAIN_SEPARATOR;
    match text.chars().all(is_plain) {
        true => text.into_owned(),
        false if cfg!(windows) => format!("\"{text}\""),
        false => format!("'{}'", text.replace('\'', "'\\''")),
    }
}

/// Such as "1 test" or "2 tests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn notice(text: &str) {
    say(&format!("bonk8: {}", harmless(text)));
}

pub fn error(diagnostic: &Diagnostic) {
    say(&render(Level::ERROR, diagnostic));
}

pub fn warning(diagnostic: &Diagnostic) {
    say(&render(Level::WARNING, diagnostic));
}

fn render(level: Level, diagnostic: &Diagnostic) -> String {
    let mut group = Group::with_title(level.primary_title(harmless(&diagnostic.message)));
    if let Some(at) = &diagnostic.location {
        let file = harmless(&at.file);
        group = if at.line == 0 {
            group.element(Origin::path(file))
        } else {
            let [start, end] = [at.span.start, at.span.end].map(|offset| harmless(&at.text[..offset]).len());
            let snippet = Snippet::source(harmless(&at.text)).path(file).line_start(at.line);
            group.element(snippet.annotation(AnnotationKind::Primary.span(start..end)))
        };
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(harmless(help)));
    }
    if !diagnostic.locals.is_empty() {
        let locals: Vec<_> = diagnostic.locals.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        group = group.element(Level::NOTE.with_name("locals").message(harmless(&locals.join("\n")).into_owned()));
    }
    if !diagnostic.traceback.is_empty() {
        group = group.element(Level::NOTE.message(harmless(&traceback(diagnostic)).into_owned()));
    }
    // On Windows, asking also turns the console's escape sequences on.
    let text = if terminal::colors_enabled_stderr() { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
    let Some(at) = diagnostic.location.as_ref().filter(|at| at.skipped > 0) else { return text };
    // The renderer counts columns from the start of what it is given, which is not that of a line that was cut.
    let place = |column: usize| format!(":{}:{column}\n", at.line);
    text.replacen(&place(at.column() - at.skipped), &place(at.column()), 1)
}

fn traceback(diagnostic: &Diagnostic) -> String {
    let mut text = String::new();
    for run in diagnostic.traceback.chunk_by(|a, b| a == b) {
        let ((name, location), lead) = (&run[0], if text.is_empty() { "in" } else { "\ncalled from" });
        let _ = write!(text, "{lead} {name} at {location}");
        if run.len() > 1 {
            text.push_str(", again and again");
        }
    }
    text
}
