//! What can be told about a cart without running it.

use crate::compiler::Usage;
use crate::console::{Diagnostic, Game, did_you_mean};
use crate::lua::api;
use crate::spec::p8scii;

use crate::studio::reference;

#[derive(Default)]
pub struct Findings {
    /// These stop the cart when it comes to them.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

pub fn check(game: &Game) -> Findings {
    let code = &game.cart.code;
    let mut findings = Findings::default();
    findings.errors.extend(game.load().err().map(|error| *error));
    findings.warnings.extend(game.outdated());

    let globals = &game.program.globals;
    let glyphs: Vec<[u8; 1]> = api::glyph_constants().map(|(glyph, _)| [glyph]).collect();
    let mut known: Vec<&[u8]> = glyphs.iter().map(|glyph| &glyph[..]).collect();
    known.extend(reference::functions().map(|function| function.name().as_bytes()));
    known.extend(globals.iter().filter(|(_, usage)| usage.assigned).map(|(name, _)| &name[..]));
    known.push(b"_ENV");
    known.sort_unstable();

    let is_unset = |(name, _): &(&Vec<u8>, &Usage)| known.binary_search(&&name[..]).is_err();
    let read =
        globals.iter().filter(is_unset).filter_map(|(name, usage)| Some((usage.first_read.clone()?, name, usage)));
    let mut unset: Vec<_> = read.collect();
    unset.sort_by_key(|(span, ..)| span.start);
    // Such a cart can make globals that no line names.
    let uses_env = globals.contains_key(&b"_ENV"[..]);
    for (position, (span, name, usage)) in unset.into_iter().enumerate() {
        /// Looking for near names takes long enough to be worth a limit.
        const MOST_SUGGESTIONS: usize = 100;
        let verb = if usage.called { "called" } else { "read" };
        let mut finding = Diagnostic::at(code, span, format!("`{}` is {verb} but never set", p8scii::to_unicode(name)));
        finding.help = (position < MOST_SUGGESTIONS).then(|| did_you_mean(name, known.iter().copied())).flatten();
        if usage.called && !uses_env { &mut findings.errors } else { &mut findings.warnings }.push(finding);
    }
    findings
}
