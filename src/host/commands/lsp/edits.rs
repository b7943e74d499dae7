//! The answers that change the author's files: renames and quick fixes.

use std::collections::BTreeMap;

use lsp_types::notification::ShowMessage;
use lsp_types::{self as lsp, CodeActionKind, MessageType, OneOf};

use super::answers::range;
use super::workspace::Reading;
use super::{Server, findings};
use crate::studio::language::{Refusal, Rename, Stretch};

impl Server {
    pub(super) fn prepare_rename(&mut self, place: &lsp::TextDocumentPositionParams) -> Result<lsp::Range, Refusal> {
        let (reading, offset) = self.workspace.read_at(place).ok_or(Refusal::NoName)?;
        Ok(range(&reading.stretch(reading.project.renamable(offset)?)))
    }

    pub(super) fn rename(&mut self, params: &lsp::RenameParams) -> Result<lsp::WorkspaceEdit, Refusal> {
        // An editor that does not watch files has not said if a new cart includes these.
        self.workspace.forget();
        let (first, offset) = self.workspace.read_at(&params.text_document_position).ok_or(Refusal::NoName)?;
        let mut rename = Rename::new(&first.project, offset, &params.new_name)?;
        let games = self.spread(&mut rename, first)?;
        let mut notes = Vec::new();
        for game in &games {
            for note in rename.prove(&game.project)? {
                notes.extend((!notes.contains(&note)).then_some(note));
            }
        }

        let mut stretches = Vec::new();
        for spot in rename.spots() {
            let (file, line) = (&spot.file, spot.line);
            let texts = games.iter().map(|game| &game.texts).find(|texts| texts.has(file));
            let texts = texts.ok_or_else(|| Refusal::NotText(spot.clone()))?;
            let columns = [spot.column, spot.column + rename.old_length()];
            if !texts.is_certain(file, line, columns[1]) {
                return Err(Refusal::NotUtf8(spot.clone()));
            }
            let [start, end] = columns.map(|column| texts.position(file, line, column));
            stretches.push(Stretch { file: file.clone(), start, end });
        }
        if games.len() > 1 {
            notes.insert(0, format!("The name is in code that {} carts share, and changes in them all.", games.len()));
        }
        if !notes.is_empty() {
            self.notify::<ShowMessage>(lsp::ShowMessageParams { typ: MessageType::INFO, message: notes.join(" ") });
        }
        Ok(self.edit(&stretches, &params.new_name))
    }

    /// Grows a rename until no game that has one of its files needs more, and gives those games.
    fn spread(&mut self, rename: &mut Rename, first: Reading) -> Result<Vec<Reading>, Refusal> {
        let mut games = vec![first];
        loop {
            let before = rename.spots().len();
            let mut files: Vec<_> = rename.spots().iter().map(|spot| &spot.file).collect();
            files.dedup();
            for file in files {
                for cart in self.workspace.carts_with(file) {
                    if !games.iter().any(|game| game.cart == cart) {
                        games.push(self.workspace.read(&cart));
                    }
                }
            }
            for game in &games {
                if let Some(problem) = &game.problem {
                    return Err(Refusal::Unreadable(problem.to_string()));
                }
                rename.spread(&game.project)?;
            }
            if rename.spots().len() == before {
                return Ok(games);
            }
        }
    }

    pub(super) fn quick_fixes(&mut self, params: &lsp::CodeActionParams) -> Option<lsp::CodeActionResponse> {
        let is_wanted =
            |kinds: &Vec<_>| kinds.contains(&CodeActionKind::QUICKFIX) || kinds.contains(&CodeActionKind::EMPTY);
        if !self.client.takes_quick_fixes || !params.context.only.as_ref().is_none_or(is_wanted) {
            return None;
        }
        let file = self.workspace.documents.file_of(&params.text_document.uri);
        let reports = findings::of_open_files(&mut self.workspace).remove(&file)?;
        let fixes = reports.iter().filter_map(|report| {
            let (text, diagnostic) = (report.replacement.as_ref()?, report.diagnostic());
            let is_in_range = diagnostic.range.start <= params.range.end && params.range.start <= diagnostic.range.end;
            is_in_range.then(|| lsp::CodeAction {
                title: format!("Change to `{text}`"),
                kind: Some(CodeActionKind::QUICKFIX),
                edit: Some(self.edit(std::slice::from_ref(&report.stretch), text)),
                diagnostics: Some(vec![diagnostic]),
                ..Default::default()
            })
        });
        Some(fixes.map(Into::into).collect())
    }

    /// Puts one text in place of each stretch.
    fn edit(&self, stretches: &[Stretch], text: &str) -> lsp::WorkspaceEdit {
        let documents = &self.workspace.documents;
        let mut by_file: BTreeMap<&str, Vec<lsp::TextEdit>> = BTreeMap::new();
        for stretch in stretches {
            by_file.entry(&stretch.file).or_default().push(lsp::TextEdit::new(range(stretch), text.to_owned()));
        }
        if !self.client.takes_versioned_edits {
            return lsp::WorkspaceEdit::new(
                by_file.into_iter().map(|(file, edits)| (documents.uri(file), edits)).collect(),
            );
        }
        let versioned = by_file.into_iter().map(|(file, edits)| lsp::TextDocumentEdit {
            text_document: lsp::OptionalVersionedTextDocumentIdentifier {
                uri: documents.uri(file),
                version: documents.get(file).map(|document| document.version),
            },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        });
        lsp::WorkspaceEdit {
            document_changes: Some(lsp::DocumentChanges::Edits(versioned.collect())),
            ..Default::default()
        }
    }
}
