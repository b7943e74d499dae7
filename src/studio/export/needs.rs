//! Which of the library's optional parts a game needs. Tokens are scarce, so it gets none that it cannot use; but where
//! the code does not tell, it gets them.

use std::ops::Range;

use crate::compiler::{Meaning, Mention, Outline, TokenKind as Kind};
use crate::console::Game;

/// The names that the library's `--if` lines go by.
pub fn optional_parts(game: &Game, functions: &[&str]) -> Vec<&'static str> {
    let code = game.cart.code.text();
    let outline = Outline::of(code);
    let rules =
        functions.contains(&"hbpush") || outline.reads(code, "hbmove").any(|call| may_pass_rules(&outline, code, call));
    // A key may also be in a string that is split.
    let mentions = |key: &str| {
        let has_key = |text: &[u8]| text.windows(key.len()).any(|part| part == key.as_bytes());
        let mut words = outline.tokens.iter().filter(|token| matches!(token.kind, Kind::Name | Kind::Text(_)));
        rules && words.any(|token| has_key(&code[token.span.clone()]))
    };
    let parts = [
        ("masks", game.cart.hitboxes.described().any(|(_, boxes)| boxes.mask.is_some())),
        ("hbof", functions.contains(&"hbof")),
        ("rules", rules),
        ("step", mentions("step")),
        ("nudge", mentions("nudge")),
        ("give", mentions("step") || mentions("nudge")),
    ];
    parts.into_iter().filter_map(|(part, is_needed)| is_needed.then_some(part)).collect()
}

fn may_pass_rules(outline: &Outline, code: &[u8], callee: usize) -> bool {
    let Some(arguments) = outline.arguments(callee) else { return true };
    let spreads = |argument: &Range<usize>| {
        let text = &code[outline.span(argument.clone())];
        text == b"..." || text.starts_with(b"unpack")
    };
    match &arguments[..] {
        [_, _, _, fourth] => !is_number(outline, code, fourth.clone()),
        [_, _, _, fourth, ..] => outline.word(fourth.start) == "{",
        fewer => fewer.last().is_some_and(spreads),
    }
}

/// Whether this is arithmetic on numbers, and on names that are only ever set to numbers.
fn is_number(outline: &Outline, code: &[u8], mut tokens: Range<usize>) -> bool {
    tokens.all(|token| match outline.tokens[token].kind {
        Kind::Name if outline.word(token + 1) == "." => true,
        Kind::Name => {
            let name = &code[outline.tokens[token].span.clone()];
            let mut settings =
                outline.mentions.iter().filter(|it| it.is_set && outline.name(code, it) == name).peekable();
            settings.peek().is_some() && settings.all(|setting| is_set_to_number(outline, setting))
        }
        _ => !matches!(outline.word(token), "{" | "[" | "..."),
    })
}

/// `name=1`, or `a,name=1,2`.
fn is_set_to_number(outline: &Outline, setting: &Mention) -> bool {
    let mut token = setting.token + 1;
    let is_key = setting.meaning == Meaning::Field && outline.word(setting.token.wrapping_sub(1)) != ".";
    while outline.word(token) == "," {
        token += 2;
    }
    if outline.word(token) != "=" {
        return false;
    }
    while outline.tokens.get(token + 1).is_some_and(|value| matches!(value.kind, Kind::Number(_))) {
        token += 2;
        match outline.word(token) {
            "," if !is_key => {}
            word => return word != "and",
        }
    }
    false
}
