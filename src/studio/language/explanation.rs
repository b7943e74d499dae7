//! What a name is, and what a call takes.

use std::ops::Range;

use super::navigation::definition_of;
use super::{Project, function_named_by, table_of, whole};
use crate::compiler::{Binding, Kind, Node, Syntax};
use crate::lua::api;
use crate::spec::p8scii;
use crate::studio::flow::{key_name, key_span};
use crate::studio::reference::{self, CALLBACKS};

/// The glyphs' names, from character 128 on.
pub(super) const GLYPHS: [&str; 26] = [
    "block",
    "checks",
    "cat",
    "down",
    "dots",
    "burst",
    "ball",
    "heart",
    "eye",
    "person",
    "house",
    "left",
    "face",
    "note",
    "o_button",
    "diamond",
    "ellipsis",
    "right",
    "star",
    "hourglass",
    "up",
    "birds",
    "zigzag",
    "x_button",
    "lines",
    "bars",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Plain,
    Markdown,
}

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// A line of the dialect, such as `circ(x,y,[r],[colour])`.
    pub code: String,
    /// The author's own words, which are never markup.
    comment: String,
    /// Paragraphs of Markdown that can be read as they stand.
    help: Vec<String>,
}

impl Explanation {
    pub(super) fn new(code: &str, help: &str) -> Self {
        Self { code: code.to_owned(), comment: String::new(), help: vec![help.to_owned()] }
    }

    /// All but the code.
    pub fn prose(&self, markup: Markup) -> String {
        let needs_escape = |letter: char| markup == Markup::Markdown && "\\`*_~|[]<>!#&".contains(letter);
        let escaped = |letter: char| needs_escape(letter).then_some('\\').into_iter().chain([letter]);
        let comment: String = self.comment.chars().flat_map(escaped).collect();
        let paragraphs = [&comment].into_iter().chain(&self.help).filter(|it| !it.is_empty());
        paragraphs.map(String::as_str).collect::<Vec<_>>().join("\n\n")
    }

    pub fn in_full(&self, markup: Markup) -> String {
        let (code, prose) = (&self.code, self.prose(markup));
        match markup {
            Markup::Plain => format!("{code}\n\n{prose}").trim_end().to_owned(),
            Markup::Markdown => {
                // A fence is closed only by one that is as long.
                let fence = "`".repeat(code.matches('`').count().max(2) + 1);
                format!("{fence}lua\n{code}\n{fence}\n{prose}")
            }
        }
    }
}

pub struct Signature {
    pub explanation: Explanation,
    /// The bytes of its code that each parameter is.
    pub parameters: Vec<Range<usize>>,
    /// Which of them is being typed.
    pub active: usize,
}

impl Project {
    pub fn hover(&self, offset: usize) -> Option<(Range<usize>, Explanation)> {
        let name = self.name_at(offset)?;
        let origin = self.origins(name).first().copied();
        let explanation = self.built_in(name, origin).or_else(|| origin.map(|origin| self.explain_origin(origin)))?;
        Some((key_span(name)?, explanation))
    }

    fn built_in(&self, node: Node, origin: Option<Node>) -> Option<Explanation> {
        let name = key_name(node);
        if self.is_of_test_game(node) {
            let function = reference::TEST_FUNCTIONS.iter().find(|function| function.name.as_bytes() == name)?;
            return Some(Explanation::new(&function.signature(), function.help));
        }
        let is_free = matches!(node.kind(), Kind::Name(Binding::Global | Binding::EnvField(_)));
        if origin.is_some() || !is_free && table_of(node).is_none_or(|table| table.text() != b"_ENV") {
            return None;
        }
        if let Some(function) = reference::functions().find(|function| function.name().as_bytes() == name) {
            return Some(Explanation::new(function.signature, function.help));
        }
        let ((glyph, value), called) = api::glyph_constants().zip(GLYPHS).find(|&((glyph, _), _)| name == [glyph])?;
        Some(Explanation::new(&format!("{}={value}", p8scii::to_unicode(&[glyph])), &format!("The glyph `{called}`.")))
    }

    pub(super) fn explain_origin(&self, origin: Node) -> Explanation {
        /// Of a line that sets a variable.
        const LONGEST: usize = 100;
        let start = origin.span().start;
        let callback = CALLBACKS.iter().find(|(name, _)| name.as_bytes() == whole(origin).text());
        let mut help: Vec<_> = callback.map(|(_, help)| (*help).to_owned()).into_iter().collect();
        let code = if let Some(function) = function_named_by(origin) {
            help.push(format!("{} tokens.", definition_of(function).token_count()));
            let written = function.children().filter(|it| it.kind() != Kind::Block && !it.span().is_empty());
            let parameters: Vec<_> = written.map(|parameter| p8scii::to_unicode(parameter.text())).collect();
            format!("{}({})", p8scii::to_unicode(whole(origin).text()), parameters.join(","))
        } else {
            let place = self.source.locate(start);
            let skipped = if place.text.len() > LONGEST { place.column } else { 0 };
            let from = start - place.column + skipped;
            self.source.as_written(from..from + LONGEST.min(place.text.len() - skipped)).trim().to_owned()
        };
        Explanation { code, comment: self.comment_above(start), help }
    }

    /// The text of the comment that ends on the line above.
    fn comment_above(&self, offset: usize) -> String {
        const MOST_LINES: usize = 20;
        let (mut start, mut comments) = (offset - self.source.locate(offset).column, Vec::new());
        while start > 0 && comments.len() < MOST_LINES {
            let line = self.source.locate(start - 1);
            start -= line.column + 1;
            if !line.text.trim_ascii_start().starts_with(b"--") || line.text.trim_ascii() == b"-->8" {
                break;
            }
            let written = self.source.as_written(start..start + line.text.len());
            comments.push(written.trim().trim_start_matches('-').trim().to_owned());
        }
        comments.reverse();
        comments.join(" ")
    }

    /// For the innermost call whose brackets an offset is in, unless that is in a function that is passed to it.
    pub fn signature(&self, offset: usize) -> Option<Signature> {
        let holds_offset =
            |node: &Node| node.kind() == Kind::Function && (node.span().start + 1..node.span().end).contains(&offset);
        let call = self.tree.nodes().find(|node| holds_offset(node) || node.argument_at(offset).is_some())?;
        let (callee, passed) = match call.syntax() {
            Syntax::MethodCall { key, .. } => (key, call.argument_at(offset)? + 1),
            Syntax::Call { callee, .. } => match callee.syntax() {
                Syntax::Index { key, .. } => (key, call.argument_at(offset)?),
                _ => (callee, call.argument_at(offset)?),
            },
            _ => return None,
        };
        let origin = key_span(callee).map(|_| self.origins(callee))?.first().copied();
        let function = origin.and_then(function_named_by);
        let explanation = self.built_in(callee, origin).or_else(|| Some(self.explain_origin(function.and(origin)?)))?;

        let (name, inside) = explanation.code.strip_suffix(')')?.rsplit_once('(')?;
        let (mut start, mut parameters) = (name.len() + 1, Vec::new());
        for parameter in inside.split_terminator(',') {
            parameters.push(start..start + parameter.len());
            start += parameter.len() + 1;
        }
        let has_unlisted_self = function
            .and_then(Node::first_child)
            .is_some_and(|first| first.name() == b"self" && first.span().is_empty());
        let active = passed.saturating_sub(usize::from(has_unlisted_self));
        let active = if inside.contains("...") { active.min(parameters.len() - 1) } else { active };
        Some(Signature { explanation, parameters, active })
    }
}
