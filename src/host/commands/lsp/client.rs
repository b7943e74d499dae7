//! What the editor has said that it can take, and what it is offered in return.

use lsp_types::{self as lsp, MarkupKind, OneOf, PositionEncodingKind, SemanticTokenModifier, SemanticTokenType};

use crate::studio::language::{Class, Encoding, Highlight, Markup};

/// The first that an editor has is used. UTF-16 leads because editors agree on it even for a file that is not UTF-8.
const ENCODINGS: [(Encoding, PositionEncodingKind); 3] = [
    (Encoding::Utf16, PositionEncodingKind::UTF16),
    (Encoding::Utf32, PositionEncodingKind::UTF32),
    (Encoding::Utf8, PositionEncodingKind::UTF8),
];

const TOKEN_TYPES: [(Class, SemanticTokenType); 11] = [
    (Class::Keyword, SemanticTokenType::KEYWORD),
    (Class::Comment, SemanticTokenType::COMMENT),
    (Class::String, SemanticTokenType::STRING),
    (Class::Number, SemanticTokenType::NUMBER),
    (Class::Operator, SemanticTokenType::OPERATOR),
    (Class::Function, SemanticTokenType::FUNCTION),
    (Class::Method, SemanticTokenType::METHOD),
    (Class::Variable, SemanticTokenType::VARIABLE),
    (Class::Parameter, SemanticTokenType::PARAMETER),
    (Class::Property, SemanticTokenType::PROPERTY),
    (Class::Label, SemanticTokenType::new("label")),
];

/// In the order of their bits in [`Client::token_kind`].
const TOKEN_MODIFIERS: [SemanticTokenModifier; 3] =
    [SemanticTokenModifier::DECLARATION, SemanticTokenModifier::DEFAULT_LIBRARY, SemanticTokenModifier::new("global")];

pub struct Client {
    pub encoding: Encoding,
    pub hover_markup: Markup,
    pub completion_markup: Markup,
    pub signature_markup: Markup,
    pub takes_parameter_offsets: bool,
    pub takes_symbol_trees: bool,
    pub takes_versioned_edits: bool,
    pub takes_versioned_findings: bool,
    pub takes_quick_fixes: bool,
    prepares_renames: bool,
    /// Those in its workspace, when it is asked to.
    pub watches_files: bool,
    /// Those outside its workspace too.
    pub watches_folders: bool,
    pub refreshes_lenses: bool,
    pub refreshes_tokens: bool,
    /// The legend: those that both sides know.
    token_types: Vec<(Class, SemanticTokenType)>,
}

impl Client {
    pub fn new(capabilities: &lsp::ClientCapabilities) -> Self {
        let text = capabilities.text_document.clone().unwrap_or_default();
        let workspace = capabilities.workspace.clone().unwrap_or_default();
        let encodings = capabilities.general.clone().and_then(|it| it.position_encodings).unwrap_or_default();
        let signatures = text.signature_help.and_then(|it| it.signature_information);
        let parameters = signatures.clone().and_then(|it| it.parameter_information);
        let watching = workspace.did_change_watched_files.filter(|it| it.dynamic_registration == Some(true));
        let known_types = text.semantic_tokens.map(|it| it.token_types).filter(|types| !types.is_empty());
        let markup = |formats: Option<Vec<MarkupKind>>| match formats.as_deref() {
            Some([MarkupKind::Markdown, ..]) => Markup::Markdown,
            _ => Markup::Plain,
        };
        Self {
            encoding: ENCODINGS
                .into_iter()
                .find(|(_, kind)| encodings.contains(kind))
                .map(|it| it.0)
                .unwrap_or_default(),
            hover_markup: markup(text.hover.and_then(|it| it.content_format)),
            completion_markup: markup(text.completion.and_then(|it| it.completion_item?.documentation_format)),
            signature_markup: markup(signatures.and_then(|it| it.documentation_format)),
            takes_parameter_offsets: parameters.and_then(|it| it.label_offset_support) == Some(true),
            takes_symbol_trees: text.document_symbol.and_then(|it| it.hierarchical_document_symbol_support)
                == Some(true),
            takes_versioned_edits: workspace.workspace_edit.and_then(|it| it.document_changes) == Some(true),
            takes_versioned_findings: text.publish_diagnostics.and_then(|it| it.version_support) == Some(true),
            takes_quick_fixes: text.code_action.is_some_and(|it| it.code_action_literal_support.is_some()),
            prepares_renames: text.rename.and_then(|it| it.prepare_support) == Some(true),
            watches_files: watching.is_some(),
            watches_folders: watching.and_then(|it| it.relative_pattern_support) == Some(true),
            refreshes_lenses: workspace.code_lens.and_then(|it| it.refresh_support) == Some(true),
            refreshes_tokens: workspace.semantic_tokens.and_then(|it| it.refresh_support) == Some(true),
            token_types: TOKEN_TYPES
                .into_iter()
                .filter(|(_, name)| known_types.as_ref().is_none_or(|known| known.contains(name)))
                .collect(),
        }
    }

    pub fn offer(&self) -> lsp::ServerCapabilities {
        let triggers = |characters: &str| Some(characters.chars().map(String::from).collect());
        let sync = lsp::TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(lsp::TextDocumentSyncKind::FULL),
            save: Some(true.into()),
            ..Default::default()
        };
        let rename =
            lsp::RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
        let fixes = lsp::CodeActionOptions {
            code_action_kinds: Some(vec![lsp::CodeActionKind::QUICKFIX]),
            ..Default::default()
        };
        let legend = lsp::SemanticTokensLegend {
            token_types: self.token_types.iter().map(|(_, name)| name.clone()).collect(),
            token_modifiers: TOKEN_MODIFIERS.into(),
        };
        let tokens = lsp::SemanticTokensOptions {
            legend,
            full: Some(lsp::SemanticTokensFullOptions::Bool(true)),
            ..Default::default()
        };
        let folders = lsp::WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
        };
        lsp::ServerCapabilities {
            position_encoding: ENCODINGS.into_iter().find(|it| it.0 == self.encoding).map(|(_, kind)| kind),
            text_document_sync: Some(sync.into()),
            completion_provider: Some(lsp::CompletionOptions {
                trigger_characters: triggers(".:"),
                ..Default::default()
            }),
            signature_help_provider: Some(lsp::SignatureHelpOptions {
                trigger_characters: triggers("(,"),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            rename_provider: Some(if self.prepares_renames { OneOf::Right(rename) } else { OneOf::Left(true) }),
            code_action_provider: self.takes_quick_fixes.then(|| fixes.into()),
            code_lens_provider: Some(lsp::CodeLensOptions { resolve_provider: Some(false) }),
            semantic_tokens_provider: Some(tokens.into()),
            workspace: Some(lsp::WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                file_operations: None,
            }),
            ..Default::default()
        }
    }

    /// Its type and its modifiers in the legend, if the editor knows that type.
    pub fn token_kind(&self, highlight: &Highlight) -> Option<(u32, u32)> {
        let position = self.token_types.iter().position(|(class, _)| *class == highlight.class)?;
        let modifiers = [highlight.is_declaration, highlight.is_built_in, highlight.is_global];
        Some((position as u32, (0..).zip(modifiers).map(|(bit, is_on)| u32::from(is_on) << bit).sum()))
    }
}
