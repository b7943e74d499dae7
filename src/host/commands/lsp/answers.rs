//! The studio's answers, as the protocol spells them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::workspace::{Workspace, file_of};
use crate::studio::check::Findings;
use crate::studio::export::MAX_TOKENS;
use crate::studio::language::{Position, Project, Sort, Stretch, Symbol, Texts};

type Answer = Result<Value, (ErrorCode, String)>;

pub fn capabilities() -> Value {
    const WHOLE_TEXTS: u8 = 1;
    json!({
        "textDocumentSync": {"openClose": true, "change": WHOLE_TEXTS, "save": true},
        "completionProvider": {"triggerCharacters": [".", ":"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "renameProvider": {"prepareProvider": true},
        "codeLensProvider": {"resolveProvider": false},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
    })
}

/// Each with its file. One that has no place goes at the top of the cart.
pub fn findings<'a>(
    findings: &'a Findings,
    texts: &'a Texts,
    cart: &'a str,
) -> impl Iterator<Item = (String, Value)> + 'a {
    const ERROR: u8 = 1;
    const WARNING: u8 = 2;
    let all = findings.errors.iter().map(|it| (it, ERROR)).chain(findings.warnings.iter().map(|it| (it, WARNING)));
    all.map(move |(finding, severity)| {
        let top = || Stretch { file: cart.to_owned(), start: Position::default(), end: Position::default() };
        let stretch = finding.location.as_ref().map_or_else(top, |location| texts.stretch_of(location));
        let message = finding.help.iter().fold(finding.message.clone(), |message, help| format!("{message}; {help}"));
        let finding = json!({"range": range(&stretch), "severity": severity, "source": "bonk8", "message": message});
        (stretch.file, finding)
    })
}

pub fn answer(workspace: &mut Workspace, method: &str, params: &Value) -> Answer {
    let at_cursor: fn(&Question, usize) -> Answer = match method {
        "workspace/symbol" => return Ok(search(workspace, params["query"].as_str().unwrap_or_default())),
        "textDocument/documentSymbol" => return Ok(Question::new(workspace, params)?.symbols()),
        "textDocument/codeLens" => return Ok(Question::new(workspace, params)?.token_counts()),
        "textDocument/completion" => |question, offset| Ok(question.completions(offset)),
        "textDocument/hover" => |question, offset| Ok(question.hover(offset).into()),
        "textDocument/signatureHelp" => |question, offset| Ok(question.signature(offset).into()),
        "textDocument/definition" => |question, offset| Ok(question.locations(question.project.definitions(offset))),
        "textDocument/references" => |question, offset| Ok(question.references(offset)),
        "textDocument/prepareRename" => {
            |question, offset| Ok(question.range(question.project.renamable(offset).map_err(refused)?))
        }
        "textDocument/rename" => |question, offset| question.rename(offset),
        _ => return Err((ErrorCode::MethodNotFound, format!("bonk8 does not know {method}"))),
    };
    let number = |name: &str| params["position"][name].as_u64().and_then(|number| usize::try_from(number).ok());
    let (line, column) = number("line").zip(number("character")).ok_or_else(|| missing("position"))?;
    let question = Question::new(workspace, params)?;
    let offset = question.texts.offset(question.project.source(), &question.file, Position { line, column });
    offset.map_or(Ok(Value::Null), |offset| at_cursor(&question, offset))
}

fn missing(parameter: &str) -> (ErrorCode, String) {
    (ErrorCode::InvalidParams, format!("the request has no {parameter}"))
}

fn refused(reason: String) -> (ErrorCode, String) {
    (ErrorCode::RequestFailed, reason)
}

fn range(Stretch { start, end, .. }: &Stretch) -> Value {
    let [start, end] = [start, end].map(|Position { line, column }| json!({"line": line, "character": column}));
    json!({"start": start, "end": end})
}

fn markdown(text: &str) -> Value {
    json!({"kind": "markdown", "value": text})
}

/// The protocol's `SymbolKind`.
fn kind(symbol: &Symbol) -> u8 {
    if symbol.sort == Sort::Function { 12 } else { 13 }
}

/// In every game that has a file open.
fn search(workspace: &mut Workspace, query: &str) -> Value {
    let carts: BTreeSet<String> = workspace.open_files().iter().map(|file| workspace.cart_of(file)).collect();
    let mut found = Vec::new();
    for cart in carts {
        let question = Question::about(workspace, cart, &Value::Null);
        let symbols =
            question.project.symbols().into_iter().filter(|it| it.name.to_lowercase().contains(&query.to_lowercase()));
        found.extend(symbols.map(|it| json!({"name": it.name, "kind": kind(&it), "location": question.location(&question.stretch(it.name_span))})));
    }
    found.into()
}

/// A request about one file, with its game as it now is.
struct Question<'a> {
    workspace: &'a Workspace,
    params: &'a Value,
    file: String,
    project: Project,
    texts: Texts,
}

impl<'a> Question<'a> {
    fn new(workspace: &'a mut Workspace, params: &'a Value) -> Result<Self, (ErrorCode, String)> {
        let uri = params["textDocument"]["uri"].as_str().ok_or_else(|| missing("document"))?;
        Ok(Self::about(workspace, file_of(uri), params))
    }

    fn about(workspace: &'a mut Workspace, file: String, params: &'a Value) -> Self {
        let (project, texts) = workspace.project(&file);
        Self { workspace, params, file, project, texts }
    }

    fn stretch(&self, span: Range<usize>) -> Stretch {
        self.texts.stretch(self.project.source(), span)
    }

    fn range(&self, span: Range<usize>) -> Value {
        range(&self.stretch(span))
    }

    /// Each once, though its file is included twice.
    fn stretches(&self, spans: Vec<Range<usize>>) -> BTreeSet<Stretch> {
        spans.into_iter().map(|span| self.stretch(span)).collect()
    }

    fn location(&self, stretch: &Stretch) -> Value {
        json!({"uri": self.workspace.uri(&stretch.file), "range": range(stretch)})
    }

    fn locations(&self, spans: Vec<Range<usize>>) -> Value {
        self.stretches(spans).iter().map(|stretch| self.location(stretch)).collect()
    }

    fn completions(&self, offset: usize) -> Value {
        let (typed, completions) = self.project.completions(offset);
        let typed = self.range(typed);
        let items = completions.into_iter().enumerate().map(|(rank, completion)| {
            // The protocol's `CompletionItemKind`.
            let (kind, label) = match completion.sort {
                Sort::Function => (3, completion.name.clone()),
                Sort::Field => (5, completion.name.clone()),
                Sort::Variable => (6, completion.name.clone()),
                Sort::Keyword => (14, completion.name.clone()),
                Sort::Glyph => (21, format!("{} {}", completion.name, completion.text)),
            };
            json!({
                "label": label,
                "kind": kind,
                "filterText": completion.name,
                "sortText": format!("{rank:05}"),
                "detail": completion.explanation.code,
                "documentation": markdown(&completion.explanation.help),
                "textEdit": {"range": typed, "newText": completion.text},
            })
        });
        items.collect()
    }

    fn hover(&self, offset: usize) -> Option<Value> {
        let (span, explanation) = self.project.hover(offset)?;
        let text = format!("```lua\n{}\n```\n{}", explanation.code, explanation.help);
        Some(json!({"contents": markdown(&text), "range": self.range(span)}))
    }

    fn signature(&self, offset: usize) -> Option<Value> {
        let signature = self.project.signature(offset)?;
        let (label, help) = (&signature.explanation.code, &signature.explanation.help);
        let units = |offset: usize| label[..offset].encode_utf16().count();
        let parameters: Value =
            signature.parameters.iter().map(|it| json!({"label": [units(it.start), units(it.end)]})).collect();
        let only = json!({"label": label, "documentation": markdown(help), "parameters": parameters});
        Some(json!({"signatures": [only], "activeSignature": 0, "activeParameter": signature.active}))
    }

    fn references(&self, offset: usize) -> Value {
        let mut spans = self.project.references(offset);
        if self.params["context"]["includeDeclaration"] == false {
            let definitions = self.project.definitions(offset);
            spans.retain(|span| !definitions.contains(span));
        }
        self.locations(spans)
    }

    fn rename(&self, offset: usize) -> Answer {
        let name = self.params["newName"].as_str().ok_or_else(|| missing("new name"))?;
        let mut changes: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        for stretch in self.stretches(self.project.rename(offset, name).map_err(refused)?) {
            if stretch.file.to_ascii_lowercase().ends_with(".png") {
                return Err(refused(format!("it is also in {}, which is not text", stretch.file)));
            }
            changes
                .entry(self.workspace.uri(&stretch.file))
                .or_default()
                .push(json!({"range": range(&stretch), "newText": name}));
        }
        Ok(json!({"changes": changes}))
    }

    fn own_symbols(&self) -> impl Iterator<Item = Symbol> {
        self.project
            .symbols()
            .into_iter()
            .filter(|it| self.project.source().locate(it.name_span.start).file == self.file)
    }

    fn symbols(&self) -> Value {
        let symbols = self.own_symbols().map(|symbol| {
            let (mut whole, name) = (self.stretch(symbol.span.clone()), self.stretch(symbol.name_span.clone()));
            whole.end = whole.end.max(name.end);
            let detail = symbol.tokens.map(|tokens| format!("{tokens} tokens")).unwrap_or_default();
            json!({"name": symbol.name, "kind": kind(&symbol), "detail": detail, "range": range(&whole), "selectionRange": range(&name)})
        });
        symbols.collect()
    }

    fn token_counts(&self) -> Value {
        let lens = |range: Value, title: String| json!({"range": range, "command": {"title": title, "command": ""}});
        let (top, tokens) = (json!({"line": 0, "character": 0}), self.project.tokens());
        let total = format!("cart: {tokens} of {MAX_TOKENS} tokens ({}%)", 100 * tokens / MAX_TOKENS);
        let functions =
            self.own_symbols().filter_map(|it| Some(lens(self.range(it.name_span), format!("{} tokens", it.tokens?))));
        [lens(json!({"start": top, "end": top}), total)].into_iter().chain(functions).collect()
    }
}
