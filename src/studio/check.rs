//! What can be told about a cart without running it.

use crate::cart::{self, Cart, CartError, Problem};
use crate::compiler::{Meaning, Outline, Usage};
use crate::console::{Diagnostic, Game, did_you_mean};
use crate::lua::api::{self, Availability};
use crate::spec::p8scii;
use crate::spec::source::Source;
use crate::studio::export::{self, Count};
use crate::studio::reference;

#[derive(Default)]
pub struct Findings {
    /// These stop the cart when it comes to them.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

impl Findings {
    pub fn extend(&mut self, more: Self) {
        self.errors.extend(more.errors);
        self.warnings.extend(more.warnings);
    }

    fn of_code(cart: Cart) -> (Self, Option<Game>) {
        match Game::compile("", cart) {
            Ok(game) => (check(&game), Some(game)),
            Err(error) => (Self { errors: vec![*error], warnings: Vec::new() }, None),
        }
    }
}

/// All that `bonk8 check` reports of a cart that was read from `file`. A cart that does not compile has no counts.
pub fn findings(cart: Cart, name: &str, file: &[u8], compressed_size: usize) -> (Findings, Vec<Count>) {
    let (mut findings, game) = Findings::of_code(cart);
    let Some(game) = game else { return (findings, Vec::new()) };
    findings.warnings.extend(game.cart.warnings.iter().map(Diagnostic::new));
    findings.warnings.extend(cart::sound_slips(file, &game.cart).into_iter().map(|(line, slip)| {
        Diagnostic::from(CartError { file: name.to_owned(), line: Some(line), problem: Problem::Worded(slip) })
    }));
    let counts = export::counts(&game.cart, game.program.tokens, compressed_size);
    for Count { unit, limit, .. } in counts.iter().filter(|count| count.used > count.limit) {
        let message = format!("PICO-8 takes {limit} {unit}, so this cart plays in bonk8 but cannot be exported to it");
        findings.warnings.push(Diagnostic::new(message));
    }
    (findings, counts.into())
}

/// Those in a file of tests, which follows the game's code when it is run.
pub fn findings_in_tests(mut cart: Cart, tests: &Source) -> Findings {
    cart.code.extend(tests);
    let (mut findings, _) = Findings::of_code(cart);
    let is_in_tests =
        |finding: &Diagnostic| finding.location.as_ref().is_some_and(|it| it.file == tests.locate(0).file);
    findings.errors.retain(is_in_tests);
    findings.warnings.retain(is_in_tests);
    findings
}

fn check(game: &Game) -> Findings {
    let code = &game.cart.code;
    let mut findings = Findings::default();
    findings.errors.extend(game.load().err().map(|error| *error));
    findings.warnings.extend(game.outdated());
    findings.warnings.extend(unknown_box_names(game));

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

/// An object whose box has a name that no sprite knows hits nothing, and says nothing of it.
fn unknown_box_names(game: &Game) -> Vec<Diagnostic> {
    let mut ours = api::functions().filter(|function| function.is_ours());
    if !ours.any(|function| game.wants(function.name(), function.availability)) {
        return Vec::new();
    }
    let code = game.cart.code.text();
    let outline = Outline::of(code);
    let arguments = |function: &'static str, index: usize| {
        let calls = outline.reads(code, function).filter(move |_| game.wants(function, Availability::IfMentioned));
        calls.filter_map(|call| outline.arguments(call)).filter_map(move |arguments| arguments.get(index).cloned())
    };
    let Some(mut known) = arguments("hbset", 5).map(|name| outline.string(name)).collect::<Option<Vec<_>>>() else {
        // The cart makes up names as it runs.
        return Vec::new();
    };
    known.extend(game.cart.hitboxes.described().flat_map(|(_, boxes)| boxes.all_named()).map(|(name, _)| name));

    let fields = outline
        .mentions
        .iter()
        .filter(|it| it.is_set && it.meaning == Meaning::Field && outline.name(code, it) == b"hb");
    let values =
        fields.filter(|field| outline.word(field.token + 3) != "..").map(|field| field.token + 2..field.token + 3);
    let mut named: Vec<_> = values.chain(arguments("hbof", 1)).chain(arguments("hbget", 1)).collect();
    named.sort_by_key(|tokens| tokens.start);
    let findings = named.into_iter().filter_map(|tokens| {
        let name = outline.string(tokens.clone()).filter(|name| !known.contains(name))?;
        let message = format!("no sprite has a box called `{}`", p8scii::to_unicode(name).escape_debug());
        let help = did_you_mean(name, known.iter().copied());
        Some(Diagnostic { help, ..Diagnostic::at(&game.cart.code, outline.span(tokens), message) })
    });
    findings.collect()
}
