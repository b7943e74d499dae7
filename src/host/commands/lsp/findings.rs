//! What `bonk8 check` finds, placed in the editor's files.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use lsp_types::{self as lsp, DiagnosticSeverity};

use super::answers::range;
use super::workspace::Workspace;
use crate::cart::Cart;
use crate::console::{Diagnostic, Game};
use crate::spec::source::Source;
use crate::studio::check::{self, Finding, Severity, Totals};
use crate::studio::language::{Position, Stretch, Texts};

#[derive(PartialEq, Eq)]
pub struct Report {
    pub stretch: Stretch,
    severity: Severity,
    message: String,
    /// What was probably meant in place of the stretch.
    pub replacement: Option<String>,
}

impl Report {
    /// A finding that has no place goes at the top of the cart.
    fn new(finding: Finding, code: &Source, texts: &Texts, cart: &str) -> Self {
        let Diagnostic { message, location, help, .. } = finding.diagnostic;
        let stretch = match (finding.span, location) {
            (Some(span), _) => texts.stretch(code, span),
            (None, Some(location)) => texts.stretch_of(&location),
            (None, None) => Stretch { file: cart.to_owned(), start: Position::default(), end: Position::default() },
        };
        let message = help.map_or_else(|| message.clone(), |help| format!("{message}; {help}"));
        Self { stretch, severity: finding.severity, message, replacement: finding.replacement }
    }

    pub fn diagnostic(&self) -> lsp::Diagnostic {
        let severity = match self.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        };
        lsp::Diagnostic {
            severity: Some(severity),
            source: Some("bonk8".to_owned()),
            ..lsp::Diagnostic::new_simple(range(&self.stretch), self.message.clone())
        }
    }
}

/// By file, with an entry for each file that was read.
pub type Reports = BTreeMap<String, Vec<Report>>;

/// The findings in the games of all the open files.
pub fn of_open_files(workspace: &mut Workspace) -> Reports {
    let open: BTreeSet<_> = workspace.documents.files().cloned().collect();
    let mut reports: Reports = open.iter().map(|file| (file.clone(), Vec::new())).collect();
    let mut members: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for file in &open {
        let carts = workspace.first_and_own(file);
        members.entry(carts[0].clone()).or_default().push(file);
        if let [includer, _] = &carts[..] {
            add(&mut reports, left_out_by(workspace, includer, file));
        }
    }
    for (cart, members) in members {
        let (found, files) = of_cart(workspace, &cart, &members);
        for file in files {
            reports.entry(file).or_default();
        }
        add(&mut reports, found);
    }
    reports
}

/// A file that is in two games has each finding once.
fn add(reports: &mut Reports, found: Vec<Report>) {
    for report in found {
        match reports.entry(report.stretch.file.clone()) {
            Entry::Occupied(known) if known.get().contains(&report) => {}
            entry => entry.or_default().push(report),
        }
    }
}

/// Those of an included .p8 file as a cart of its own, in the tabs and the data that its includer does not take.
fn left_out_by(workspace: &mut Workspace, includer: &str, file: &str) -> Vec<Report> {
    let mut reader = workspace.reader();
    let code = reader.code(includer);
    let lines = code.lines().filter(|(_, place)| place.file == file);
    let taken: HashSet<_> = lines.map(|(_, place)| reader.texts.position(file, place.line, 0).line).collect();
    let (mut found, _) = of_cart(workspace, file, &[]);
    found.retain(|Report { stretch, .. }| {
        stretch.file == file && stretch.start.line > 0 && !taken.contains(&stretch.start.line)
    });
    found
}

/// Those in a cart and in those of `members` that are its tests, and the files that were read.
fn of_cart(workspace: &mut Workspace, cart: &str, members: &[&str]) -> (Vec<Report>, BTreeSet<String>) {
    let mut totals = workspace.totals.remove(cart);
    let mut reader = workspace.reader();
    let read = reader.cart(cart);
    let code = read.as_ref().map(|cart| cart.code.clone()).unwrap_or_default();
    let game = read.map_err(Box::from).and_then(|cart: Cart| Game::compile("", cart));
    let findings = match &game {
        Ok(game) => {
            let mut findings = check::findings(game, cart, &reader.peek(cart).unwrap_or_default());
            match totals.take().map_or_else(|| Totals::of(game), Ok) {
                Ok(mut known) => {
                    known.follow(game);
                    findings.extend(known.warnings());
                    totals = Some(known);
                }
                Err(reason) => findings.push(Finding::new(Severity::Warning, *reason)),
            }
            findings
        }
        Err(error) => vec![Finding::new(Severity::Error, (**error).clone())],
    };
    let mut reports: Vec<_> = findings.into_iter().map(|it| Report::new(it, &code, &reader.texts, cart)).collect();

    let tests: Vec<_> = members.iter().filter(|&&file| !reader.files.contains(file)).collect();
    if let Ok(game) = &game {
        for test in tests {
            let (findings, code) = match reader.cart(test) {
                Ok(tests) => (check::findings_in_tests(game.cart.clone(), &tests.code), tests.code),
                Err(error) => (vec![Finding::new(Severity::Error, error.into())], Source::default()),
            };
            reports.extend(findings.into_iter().map(|it| Report::new(it, &code, &reader.texts, test)));
        }
    }
    let files = reader.files;
    workspace.totals.extend(totals.map(|totals| (cart.to_owned(), totals)));
    (reports, files)
}
