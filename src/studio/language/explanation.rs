//! What a name is, and what a call takes.

use std::ops::Range;

use super::Project;
use super::navigation::CALLBACKS;
use crate::compiler::{Definition, Meaning, Mention, TokenKind as Kind};
use crate::lua::api;
use crate::spec::p8scii;
use crate::studio::reference;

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

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// A line of the dialect, such as `circ(x,y,[r],[colour])`.
    pub code: String,
    /// In Markdown.
    pub help: String,
}

impl Explanation {
    pub(super) fn new(code: &str, help: &str) -> Self {
        Self { code: code.to_owned(), help: help.to_owned() }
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
        let mention = self.mention_at(offset)?;
        Some((self.span(mention), self.explain(mention)?))
    }

    fn explain(&self, mention: &Mention) -> Option<Explanation> {
        let origin = self.origins(mention).first().copied();
        self.built_in(mention, origin).or_else(|| origin.map(|origin| self.explain_origin(origin)))
    }

    fn built_in(&self, mention: &Mention, origin: Option<&Mention>) -> Option<Explanation> {
        let name = self.name(mention);
        if self.is_of_test_game(mention.token) {
            let function = reference::TEST_FUNCTIONS.iter().find(|function| function.name.as_bytes() == name)?;
            return Some(Explanation::new(&function.signature(), function.help));
        }
        if mention.meaning != Meaning::Global || origin.is_some() {
            return None;
        }
        let function = reference::functions().find(|function| function.name().as_bytes() == name);
        function.map(|function| Explanation::new(function.signature, function.help)).or_else(|| {
            let ((glyph, value), called) =
                api::glyph_constants().zip(GLYPHS).find(|&((glyph, _), _)| name == [glyph])?;
            Some(Explanation::new(
                &format!("{}={value}", p8scii::to_unicode(&[glyph])),
                &format!("The glyph `{called}`."),
            ))
        })
    }

    pub(super) fn explain_origin(&self, origin: &Mention) -> Explanation {
        /// Of a line that sets a variable.
        const LONGEST: usize = 100;
        let start = self.span(origin).start;
        let mut help = self.comment_above(start);
        let callback = CALLBACKS
            .iter()
            .find(|(name, _)| origin.meaning == Meaning::Global && name.as_bytes() == self.name(origin));
        help.extend(callback.map(|(_, help)| (*help).to_owned()));
        let code = if let Some(function) = self.function_named_by(origin) {
            help.push(format!("{} tokens.", self.outline.count(function.whole.clone())));
            self.heading(function)
        } else {
            let place = self.source.locate(start);
            let skipped = if place.text.len() > LONGEST { place.column } else { 0 };
            let from = start - place.column + skipped;
            self.source.as_written(from..from + LONGEST.min(place.text.len() - skipped)).trim().to_owned()
        };
        Explanation { code, help: help.join("\n\n") }
    }

    fn heading(&self, function: &Definition) -> String {
        let parameters: String = function.parameters.clone().map(|token| self.text(token..token + 1)).collect();
        format!("{}({parameters})", self.text(function.name.clone()))
    }

    /// The comment that ends on the line above, as Markdown that shows just its text.
    fn comment_above(&self, offset: usize) -> Vec<String> {
        const MOST_LINES: usize = 20;
        let above = &self.code()[..offset - self.source.locate(offset).column];
        let mut end = above.len();
        let lines = above.rsplit(|&byte| byte == b'\n').skip(1).take(MOST_LINES).map(|line| {
            end -= line.len() + 1;
            self.source.as_written(end..end + line.len())
        });
        let comments = lines.map_while(|line| Some(line.trim().strip_prefix("--")?.trim().to_owned()));
        let mut comments: Vec<_> = comments.take_while(|text| text != ">8").collect();
        comments.reverse();
        let escaped = |letter: char| "\\`*[]<>!#&".contains(letter).then_some('\\').into_iter().chain([letter]);
        let text: String = comments.join(" ").chars().flat_map(escaped).collect();
        if text.is_empty() { Vec::new() } else { vec![text] }
    }

    /// For the innermost call whose brackets an offset is in.
    pub fn signature(&self, offset: usize) -> Option<Signature> {
        let (callee, commas) = self.open_call(offset)?;
        let origin = self.origins(callee).first().copied();
        let own = origin.filter(|origin| self.function_named_by(origin).is_some());
        let explanation = self.built_in(callee, origin).or_else(|| own.map(|origin| self.explain_origin(origin)))?;
        let (name, inside) = explanation.code.strip_suffix(')')?.split_once('(')?;
        let mut start = name.len() + 1;
        let parameters = inside.split(',').filter(|parameter| !parameter.is_empty()).map(|parameter| {
            start += parameter.len() + 1;
            start - parameter.len() - 1..start - 1
        });
        let parameters: Vec<_> = parameters.collect();
        // `a:f()` passes `a` first, and `function a:f()` does not list it.
        let is_method_call = self.outline.word(callee.token.wrapping_sub(1)) == ":";
        let active = (commas + usize::from(is_method_call)).saturating_sub(usize::from(name.contains(':')));
        let active = if inside.contains("...") { active.min(parameters.len() - 1) } else { active };
        Some(Signature { explanation, parameters, active })
    }

    /// The name before the bracket, and the commas since.
    fn open_call(&self, offset: usize) -> Option<(&Mention, usize)> {
        let (mut depth, mut commas) = (0, 0);
        for token in (0..self.tokens_before(offset)).rev() {
            match (self.outline.word(token), depth) {
                (")" | "]" | "}" | "end", _) => depth += 1,
                ("(", 0) if token > 0 && self.outline.tokens[token - 1].kind == Kind::Name => {
                    let callee = self.mention_of(token - 1).filter(|callee| !callee.is_set)?;
                    return Some((callee, commas));
                }
                ("(" | "[" | "{", 0) => commas = 0,
                ("function" | "if" | "do" | "then" | "local" | "return", 0) => return None,
                ("(" | "[" | "{" | "function" | "if" | "do", _) => depth -= 1,
                (",", 0) => commas += 1,
                _ => {}
            }
        }
        None
    }
}
