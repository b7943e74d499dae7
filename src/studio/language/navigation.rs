//! Definitions, references, renaming and the list of symbols.
//!
//! Nothing is known of which table a value is, so a field is all the fields of its name.

use std::collections::HashSet;
use std::ops::Range;

use super::{Project, Sort};
use crate::compiler::{Meaning, Mention, Outline, TokenKind as Kind};
use crate::lua::api;
use crate::spec::p8scii;

/// The globals that the console looks for.
pub(super) const CALLBACKS: [(&str, &str); 4] = [
    ("_init", "Called once, as the cart starts."),
    ("_update", "Called 30 times a second."),
    ("_update60", "Called 60 times a second, in place of `_update`."),
    ("_draw", "Called after each update that there is time to show."),
];

pub struct Symbol {
    pub name: String,
    pub sort: Sort,
    pub name_span: Range<usize>,
    pub span: Range<usize>,
    /// What a function adds to the count. Those of tests add nothing.
    pub tokens: Option<usize>,
}

impl Project {
    /// The mentions of the same thing.
    fn kin<'a>(&'a self, mention: &'a Mention) -> impl Iterator<Item = &'a Mention> {
        let name = self.name(mention);
        // A label reaches no further than its function.
        let function_of =
            |it: &Mention| self.outline.functions.iter().rposition(|function| function.whole.contains(&it.token));
        self.outline.mentions.iter().filter(move |other| {
            other.meaning == mention.meaning
                && self.name(other) == name
                && (mention.meaning != Meaning::Label || function_of(other) == function_of(mention))
        })
    }

    /// A local's declaration; else the functions of that name; else where it is first set. A field prefers what is set
    /// on a table of the same name.
    pub(super) fn origins<'a>(&'a self, mention: &'a Mention) -> Vec<&'a Mention> {
        if let Meaning::Local(local) = mention.meaning {
            return self.outline.locals[local].token.and_then(|token| self.mention_of(token)).into_iter().collect();
        }
        let mut settings: Vec<_> = self.kin(mention).filter(|it| it.is_set).collect();
        let mut prefer = |is_better: &dyn Fn(&Mention) -> bool| {
            let has_better = settings.iter().any(|it| is_better(it));
            settings.retain(|it| !has_better || is_better(it));
            has_better
        };
        let are_functions = prefer(&|it| self.function_named_by(it).is_some());
        prefer(&|it| self.table_of(it).is_some() && self.table_of(it) == self.table_of(mention));
        settings.truncate(if are_functions { usize::MAX } else { 1 });
        settings
    }

    /// The `hero` of `hero.x`, or of `hero={x=1}`.
    pub(super) fn table_of(&self, field: &Mention) -> Option<&[u8]> {
        /// Further back than this, the brace is not worth looking for.
        const REACH: usize = 400;
        if field.meaning != Meaning::Field || matches!(self.outline.word(field.token.wrapping_sub(1)), "." | ":") {
            return self.holder(field.token);
        }
        let mut depth = 0;
        let brace = (field.token.saturating_sub(REACH)..field.token).rfind(|&token| {
            depth += i32::from(self.outline.word(token) == "}") - i32::from(self.outline.word(token) == "{");
            depth < 0
        })?;
        self.mention_of(brace.checked_sub(2)?).filter(|_| self.outline.word(brace - 1) == "=").map(|it| self.name(it))
    }

    pub fn definitions(&self, offset: usize) -> Vec<Range<usize>> {
        self.mention_at(offset).map_or(Vec::new(), |it| self.origins(it).into_iter().map(|it| self.span(it)).collect())
    }

    pub fn references(&self, offset: usize) -> Vec<Range<usize>> {
        self.mention_at(offset).map_or(Vec::new(), |it| self.kin(it).map(|it| self.span(it)).collect())
    }

    /// The name at an offset, if it is the author's to change.
    pub fn renamable(&self, offset: usize) -> Result<Range<usize>, String> {
        let mention = self.mention_at(offset).ok_or("there is no name here")?;
        let name = p8scii::to_unicode(self.name(mention));
        if self.origins(mention).is_empty() {
            Err(format!("`{name}` is not set anywhere in this game"))
        } else if name == "_ENV" || self.is_reserved(mention.meaning, self.name(mention)) {
            Err(format!("the console goes by the name `{name}`"))
        } else {
            Ok(self.span(mention))
        }
    }

    fn is_reserved(&self, meaning: Meaning, name: &[u8]) -> bool {
        const OF_OBJECTS: &str = "x y spr hb flip_x flip_y oneway x1 y1 x2 y2 solid list step nudge nudge_up nx ny";
        let uses_collision =
            || api::functions().any(|it| it.is_ours() && self.outline.reads(self.code(), it.name()).next().is_some());
        match meaning {
            Meaning::Global => CALLBACKS.iter().any(|(callback, _)| callback.as_bytes() == name),
            Meaning::Field => {
                name.starts_with(b"__") || OF_OBJECTS.split(' ').any(|it| it.as_bytes() == name) && uses_collision()
            }
            Meaning::Local(_) | Meaning::Label => false,
        }
    }

    /// The places to write `new_name` in. It is refused if any name would then mean something else.
    pub fn rename(&self, offset: usize, new_name: &str) -> Result<Vec<Range<usize>>, String> {
        let (old, spans, new) =
            (self.renamable(offset)?, self.references(offset), p8scii::from_unicode(new_name.as_bytes()));
        if !matches!(&Outline::of(&new).tokens[..], [name, _] if name.kind == Kind::Name && name.span.len() == new.len())
        {
            return Err(format!("`{new_name}` cannot be a name"));
        }
        let meaning = self.mention_at(offset).map_or(Meaning::Global, |mention| mention.meaning);
        let is_taken = match meaning {
            _ if self.code()[old] == new => false,
            Meaning::Global if api::functions().any(|it| it.name().as_bytes() == new && !it.is_ours()) => true,
            Meaning::Local(_) => false,
            _ => self.outline.mentions.iter().any(|it| it.meaning == meaning && self.name(it) == new),
        };
        let mut renamed = self.code().to_vec();
        spans.iter().rev().for_each(|span| drop(renamed.splice(span.clone(), new.iter().copied())));
        if is_taken || Outline::of(&renamed).mentions != self.outline.mentions {
            return Err(format!("`{new_name}` is already in use there"));
        }
        Ok(spans)
    }

    /// The functions that have names, each global where it is first set, and the locals of the top level, in order.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mut seen = HashSet::new();
        let symbols = self.outline.mentions.iter().filter(|mention| mention.is_set).filter_map(|mention| {
            let is_first = match mention.meaning {
                Meaning::Global => seen.insert(self.name(mention)),
                Meaning::Local(local) => {
                    let local = &self.outline.locals[local];
                    local.token == Some(mention.token)
                        && local.scope.end >= self.game_length
                        && self.span(mention).end <= self.game_length
                        && !self.outline.functions.iter().any(|function| function.whole.contains(&mention.token))
                }
                Meaning::Field | Meaning::Label => false,
            };
            let name_span = self.span(mention);
            let Some(function) = self.function_named_by(mention) else {
                let name = p8scii::to_unicode(self.name(mention));
                return is_first.then(|| Symbol {
                    name,
                    sort: Sort::Variable,
                    span: name_span.clone(),
                    name_span,
                    tokens: None,
                });
            };
            Some(Symbol {
                name: self.text(function.name.clone()),
                sort: Sort::Function,
                span: self.outline.span(function.whole.clone()),
                tokens: (name_span.end <= self.game_length).then(|| self.outline.count(function.whole.clone())),
                name_span,
            })
        });
        symbols.collect()
    }
}
