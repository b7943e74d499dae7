//! What can be told about a cart without running it.

mod certainty;
mod collision;
mod globals;
#[cfg(test)]
mod tests;
mod variables;

use std::fmt;
use std::ops::Range;

pub use collision::{CollisionCall, Role, box_names, values_with_roles};
pub use variables::Variables;

use crate::cart::{self, Cart, CartError, Problem};
use crate::compiler::{Node, Tree};
use crate::console::{Diagnostic, Game};
use crate::spec::source::Source;
use crate::spec::suggestion;
use crate::studio::export::{self, Count, Exported};
use crate::studio::flow::key_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It stops the cart.
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub severity: Severity,
    pub diagnostic: Diagnostic,
    /// The bytes of the code that it is about, if it is about the code and Lua did not find it.
    pub span: Option<Range<usize>>,
    /// What was probably meant in place of those bytes.
    pub replacement: Option<String>,
}

impl Finding {
    pub fn new(severity: Severity, diagnostic: Diagnostic) -> Self {
        Self { severity, diagnostic, span: None, replacement: None }
    }

    /// Offers the one of `known` that a name or a string is likely a slip for.
    fn suggesting(mut self, node: Node, known: &[&[u8]]) -> Self {
        if let Some(meant) = suggestion::nearest(key_name(node), known.iter().copied()) {
            self.diagnostic.help = Some(suggestion::offer(&meant));
            let quote = if node.text().starts_with(b"'") { '\'' } else { '"' };
            self.replacement = match node.as_string() {
                Some(_) => (!meant.contains([quote, '\\'])).then(|| format!("{quote}{meant}{quote}")),
                None => Some(meant),
            };
        }
        self
    }
}

/// What a game takes of the limits of stock PICO-8, once it is exported.
pub struct Totals {
    /// Tokens, characters and compressed bytes.
    counts: [Count; 3],
    /// The tokens and the characters that are those of the collision library.
    library: [usize; 2],
}

impl Totals {
    /// Fails with the reason why the game cannot be exported.
    pub fn of(game: &Game) -> Result<Self, Box<Diagnostic>> {
        let Exported { cart, counts, library_tokens, .. } = export::for_pico8(game)?;
        Ok(Self { counts, library: [library_tokens, cart.code.text().len() - game.cart.code.text().len()] })
    }

    /// Follows an edit of the game quickly, by taking the library and the compressed size to be as they were.
    pub fn follow(&mut self, game: &Game) {
        let own = [game.program.tokens, game.cart.code.text().len()];
        for ((count, own), library) in self.counts.iter_mut().zip(own).zip(self.library) {
            count.used = own + library;
        }
    }

    pub fn library_tokens(&self) -> usize {
        self.library[0]
    }

    pub fn warnings(&self) -> impl Iterator<Item = Finding> {
        self.counts.iter().filter(|count| count.used > count.limit).map(|Count { unit, limit, .. }| {
            let message =
                format!("PICO-8 takes {limit} {unit}, so this cart plays in bonk8 but cannot be exported to it");
            Finding::new(Severity::Warning, Diagnostic::new(message))
        })
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, count) in self.counts.iter().enumerate() {
            match self.library.get(index).filter(|&&share| share > 0) {
                Some(share) => writeln!(f, "{count}, of which {share} are the collision library")?,
                None => writeln!(f, "{count}")?,
            }
        }
        Ok(())
    }
}

/// The findings in a game that was read from `file`, but for those of its [`Totals`].
pub fn findings(game: &Game, name: &str, file: &[u8]) -> Vec<Finding> {
    let slips = cart::sound_slips(file, &game.cart).into_iter().map(|(line, slip)| {
        Diagnostic::from(CartError { file: name.to_owned(), line: Some(line), problem: Problem::Worded(slip) })
    });
    let warnings = game.cart.warnings.iter().map(Diagnostic::new).chain(slips);
    findings_in_code(game).into_iter().chain(warnings.map(|it| Finding::new(Severity::Warning, it))).collect()
}

/// Those in a file of tests, which follows the game's code when it is run. Their spans are in that file's code.
pub fn findings_in_tests(mut cart: Cart, tests: &Source) -> Vec<Finding> {
    cart.code.extend(tests);
    let start = cart.code.text().len() - tests.text().len();
    let mut findings = match Game::compile("", cart) {
        Ok(game) => findings_in_code(&game),
        Err(error) => vec![Finding::new(Severity::Error, *error)],
    };
    findings.retain(|it| it.diagnostic.location.as_ref().is_some_and(|at| at.file == tests.locate(0).file));
    for finding in &mut findings {
        finding.span = finding.span.take().and_then(|span| Some(span.start.checked_sub(start)?..span.end - start));
    }
    findings
}

fn findings_in_code(game: &Game) -> Vec<Finding> {
    let tree = Tree::parse(game.cart.code.text());
    let mut checker = Checker { game, tree: &tree, variables: &Variables::of(&tree), findings: Vec::new() };
    checker.check_globals();
    checker.check_collision();
    checker.findings.sort_by_key(|finding| finding.span.as_ref().map(|span| span.start));
    checker.findings.dedup();
    let refused = game.load().err().map(|error| Finding::new(Severity::Error, *error));
    let outdated = game.outdated().map(|it| Finding::new(Severity::Warning, it));
    refused.into_iter().chain(outdated).chain(checker.findings).collect()
}

struct Checker<'a> {
    game: &'a Game,
    tree: &'a Tree,
    variables: &'a Variables<'a>,
    findings: Vec<Finding>,
}

impl Checker<'_> {
    fn finding(&self, severity: Severity, node: Node, message: String) -> Finding {
        let diagnostic = Diagnostic::at(&self.game.cart.code, node.span(), message);
        Finding { span: Some(node.span()), ..Finding::new(severity, diagnostic) }
    }

    fn report(&mut self, severity: Severity, node: Node, message: String) {
        self.findings.push(self.finding(severity, node, message));
    }
}
