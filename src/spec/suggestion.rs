//! Guessing what a mistyped name was meant to be.

use super::p8scii;

/// Help that offers the known name that `unknown` is most likely a slip for.
pub fn did_you_mean<'a>(unknown: &[u8], known: impl IntoIterator<Item = &'a [u8]>) -> Option<String> {
    nearest(unknown, known).map(|name| offer(&name))
}

pub fn offer(name: &str) -> String {
    format!("did you mean `{name}`?")
}

/// The known name that `unknown` is most likely a slip for.
pub fn nearest<'a>(unknown: &[u8], known: impl IntoIterator<Item = &'a [u8]>) -> Option<String> {
    let unknown = p8scii::to_unicode(unknown);
    let furthest = ((unknown.chars().count() + 1) / 3).clamp(1, 3);
    let names =
        known.into_iter().filter(|name| name.len() < 64).map(p8scii::to_unicode).filter(|name| *name != unknown);
    let scored = names.map(|name| (strsim::osa_distance(&unknown.to_lowercase(), &name.to_lowercase()), name));
    let (distance, name) = scored.take_while(|_| unknown.len() < 64).min()?;
    (distance <= furthest && distance < unknown.chars().count()).then_some(name)
}
