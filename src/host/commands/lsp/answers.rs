//! The studio's answers, as the protocol spells them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use lsp_types::{self as lsp, CompletionItemKind, MarkupKind, SymbolKind};

use super::Server;
use super::workspace::Reading;
use crate::console::Game;
use crate::studio::check::Totals;
use crate::studio::export::MAX_TOKENS;
use crate::studio::language::{Explanation, Markup, Position, Sort, Stretch, Symbol};

pub fn range(Stretch { start, end, .. }: &Stretch) -> lsp::Range {
    let [start, end] = [start, end].map(|&Position { line, column }| lsp::Position::new(line as u32, column as u32));
    lsp::Range { start, end }
}

fn documentation(explanation: &Explanation, markup: Markup) -> Option<lsp::Documentation> {
    let value = Some(explanation.prose(markup)).filter(|prose| !prose.is_empty())?;
    Some(match markup {
        Markup::Plain => lsp::Documentation::String(value),
        Markup::Markdown => lsp::Documentation::MarkupContent(lsp::MarkupContent { kind: MarkupKind::Markdown, value }),
    })
}

fn symbol_kind(symbol: &Symbol) -> SymbolKind {
    if symbol.sort == Sort::Function { SymbolKind::FUNCTION } else { SymbolKind::VARIABLE }
}

fn symbols_in(reading: &Reading, file: &str) -> Vec<Symbol> {
    reading.project.symbols().into_iter().filter(|symbol| reading.is_in(file, symbol.name_span.start)).collect()
}

impl Server {
    pub(super) fn completion(&mut self, params: &lsp::CompletionParams) -> Option<lsp::CompletionResponse> {
        let (reading, offset) = self.workspace.read_at(&params.text_document_position)?;
        let boxes = self.workspace.reader().cart(&reading.cart).map(|cart| cart.hitboxes).unwrap_or_default();
        let (typed, completions) = reading.project.completions(offset, &boxes);
        let typed = range(&reading.stretch(typed));
        let items = completions.into_iter().enumerate().map(|(rank, completion)| {
            // Every editor knows these kinds.
            let (kind, label) = match completion.sort {
                Sort::Function => (CompletionItemKind::FUNCTION, completion.name.clone()),
                Sort::Field => (CompletionItemKind::FIELD, completion.name.clone()),
                Sort::Variable => (CompletionItemKind::VARIABLE, completion.name.clone()),
                Sort::Keyword => (CompletionItemKind::KEYWORD, completion.name.clone()),
                Sort::Choice => (CompletionItemKind::VALUE, completion.text.clone()),
                Sort::Glyph => (CompletionItemKind::TEXT, format!("{} {}", completion.name, completion.text)),
            };
            lsp::CompletionItem {
                label,
                kind: Some(kind),
                filter_text: Some(completion.name),
                sort_text: Some(format!("{rank:05}")),
                documentation: documentation(&completion.explanation, self.client.completion_markup),
                detail: Some(completion.explanation.code),
                text_edit: Some(lsp::TextEdit::new(typed, completion.text).into()),
                ..Default::default()
            }
        });
        Some(items.collect::<Vec<_>>().into())
    }

    pub(super) fn hover(&mut self, params: &lsp::HoverParams) -> Option<lsp::Hover> {
        let (reading, offset) = self.workspace.read_at(&params.text_document_position_params)?;
        let (span, explanation) = reading.project.hover(offset)?;
        let markup = self.client.hover_markup;
        let kind = if markup == Markup::Markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        let contents = lsp::HoverContents::Markup(lsp::MarkupContent { kind, value: explanation.in_full(markup) });
        Some(lsp::Hover { contents, range: Some(range(&reading.stretch(span))) })
    }

    pub(super) fn signature(&mut self, params: &lsp::SignatureHelpParams) -> Option<lsp::SignatureHelp> {
        let (reading, offset) = self.workspace.read_at(&params.text_document_position_params)?;
        let signature = reading.project.signature(offset)?;
        let label = &signature.explanation.code;
        let units = |offset: usize| label[..offset].chars().map(|it| self.client.encoding.width(it) as u32).sum();
        let parameter = |span: &Range<usize>| lsp::ParameterInformation {
            label: if self.client.takes_parameter_offsets {
                lsp::ParameterLabel::LabelOffsets([span.start, span.end].map(units))
            } else {
                lsp::ParameterLabel::Simple(label[span.clone()].to_owned())
            },
            documentation: None,
        };
        let only = lsp::SignatureInformation {
            label: label.clone(),
            documentation: documentation(&signature.explanation, self.client.signature_markup),
            parameters: Some(signature.parameters.iter().map(parameter).collect()),
            active_parameter: None,
        };
        let active_parameter = Some(signature.active as u32);
        Some(lsp::SignatureHelp { signatures: vec![only], active_signature: Some(0), active_parameter })
    }

    pub(super) fn definitions(&mut self, params: &lsp::GotoDefinitionParams) -> Option<lsp::GotoDefinitionResponse> {
        let (reading, offset) = self.workspace.read_at(&params.text_document_position_params)?;
        Some(self.locations(&reading, reading.project.definitions(offset)).into())
    }

    pub(super) fn references(&mut self, params: &lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
        let (reading, offset) = self.workspace.read_at(&params.text_document_position)?;
        let mut spans = reading.project.references(offset);
        if !params.context.include_declaration {
            let definitions = reading.project.definitions(offset);
            spans.retain(|span| !definitions.contains(span));
        }
        Some(self.locations(&reading, spans))
    }

    fn location(&self, stretch: &Stretch) -> lsp::Location {
        lsp::Location::new(self.workspace.documents.uri(&stretch.file), range(stretch))
    }

    /// Each once, though its file is included twice.
    fn locations(&self, reading: &Reading, spans: Vec<Range<usize>>) -> Vec<lsp::Location> {
        let stretches: BTreeSet<_> = spans.into_iter().map(|span| reading.stretch(span)).collect();
        stretches.iter().map(|stretch| self.location(stretch)).collect()
    }

    #[allow(deprecated, reason = "the type cannot be made without its old field")]
    fn flat_symbol(&self, reading: &Reading, symbol: Symbol) -> lsp::SymbolInformation {
        let (kind, location) = (symbol_kind(&symbol), self.location(&reading.stretch(symbol.span)));
        lsp::SymbolInformation { name: symbol.name, kind, location, tags: None, deprecated: None, container_name: None }
    }

    #[allow(deprecated, reason = "the type cannot be made without its old field")]
    pub(super) fn symbols(&mut self, params: &lsp::DocumentSymbolParams) -> Option<lsp::DocumentSymbolResponse> {
        let (reading, file) = self.workspace.read_whole(&params.text_document.uri);
        let symbols = symbols_in(&reading, &file).into_iter();
        if !self.client.takes_symbol_trees {
            return Some(symbols.map(|symbol| self.flat_symbol(&reading, symbol)).collect::<Vec<_>>().into());
        }
        let symbols = symbols.map(|symbol| {
            let [whole, name] = [&symbol.span, &symbol.name_span].map(|span| range(&reading.stretch(span.clone())));
            lsp::DocumentSymbol {
                kind: symbol_kind(&symbol),
                name: symbol.name,
                detail: symbol.tokens.map(|tokens| format!("{tokens} tokens")),
                range: lsp::Range::new(whole.start.min(name.start), whole.end.max(name.end)),
                selection_range: name,
                tags: None,
                deprecated: None,
                children: None,
            }
        });
        Some(symbols.collect::<Vec<_>>().into())
    }

    /// In every game that has a file open.
    pub(super) fn search(&mut self, params: &lsp::WorkspaceSymbolParams) -> Option<lsp::WorkspaceSymbolResponse> {
        let open: Vec<_> = self.workspace.documents.files().cloned().collect();
        let carts: BTreeSet<_> = open.iter().flat_map(|file| self.workspace.first_and_own(file)).collect();
        let (query, mut seen, mut found) = (params.query.to_lowercase(), BTreeSet::new(), Vec::new());
        for cart in carts {
            let reading = self.workspace.read(&cart);
            for symbol in reading.project.symbols() {
                if symbol.name.to_lowercase().contains(&query) && seen.insert(reading.stretch(symbol.name_span.clone()))
                {
                    found.push(self.flat_symbol(&reading, symbol));
                }
            }
        }
        Some(lsp::WorkspaceSymbolResponse::Flat(found))
    }

    pub(super) fn lenses(&mut self, params: &lsp::CodeLensParams) -> Option<Vec<lsp::CodeLens>> {
        let (reading, file) = self.workspace.read_whole(&params.text_document.uri);
        let lens = |range, title| lsp::CodeLens {
            range,
            command: Some(lsp::Command::new(title, String::new(), None)),
            data: None,
        };
        let mut lenses = vec![lens(lsp::Range::default(), self.total(&reading))];
        for symbol in symbols_in(&reading, &file) {
            let name = range(&reading.stretch(symbol.name_span));
            lenses.extend(symbol.tokens.map(|tokens| lens(name, format!("{tokens} tokens"))));
        }
        Some(lenses)
    }

    /// The tokens that stock PICO-8 will count. While the code has a mistake, the library is taken to be as it was.
    fn total(&mut self, reading: &Reading) -> String {
        let game = self.workspace.reader().cart(&reading.cart).ok().and_then(|cart| Game::compile("", cart).ok());
        let totals = game.and_then(|game| Totals::of(&game).ok());
        self.workspace.totals.extend(totals.map(|totals| (reading.cart.clone(), totals)));
        let library = self.workspace.totals.get(&reading.cart).map_or(0, Totals::library_tokens);
        let tokens = reading.project.tokens() + library;
        let name = Path::new(&reading.cart).file_name().unwrap_or_default().to_string_lossy();
        let share = if library > 0 { format!(", of which {library} are the collision library") } else { String::new() };
        format!("{name}: {tokens} of {MAX_TOKENS} tokens ({}%){share}", 100 * tokens / MAX_TOKENS)
    }

    pub(super) fn semantic_tokens(&mut self, params: &lsp::SemanticTokensParams) -> Option<lsp::SemanticTokensResult> {
        let (reading, file) = self.workspace.read_whole(&params.text_document.uri);
        let own = reading.project.highlights().into_iter().filter(|it| reading.is_in(&file, it.span.start));
        let mut placed: Vec<_> =
            own.filter_map(|it| Some((self.client.token_kind(&it)?, range(&reading.stretch(it.span))))).collect();
        // A file may be included twice, and its tabs in any order.
        placed.sort_by_key(|(_, range)| range.start);
        placed.dedup_by_key(|(_, range)| range.start);
        let (mut data, mut previous) = (Vec::new(), lsp::Position::default());
        for ((token_type, token_modifiers_bitset), lsp::Range { start, end }) in placed {
            let delta_line = start.line - previous.line;
            let delta_start = start.character - if delta_line == 0 { previous.character } else { 0 };
            let length = end.character.saturating_sub(start.character);
            data.push(lsp::SemanticToken { delta_line, delta_start, length, token_type, token_modifiers_bitset });
            previous = start;
        }
        Some(lsp::SemanticTokens { result_id: None, data }.into())
    }
}
