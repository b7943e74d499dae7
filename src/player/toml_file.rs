//! What `keys.toml` and `settings.toml` share: reading, and pointing at a mistake.

use std::ops::Range;

use toml::de::DeTable;

use crate::console::{Diagnostic, Location};

/// Something wrong in a file, and the bytes that it is in.
#[derive(Debug)]
pub struct Mistake {
    pub span: Range<usize>,
    pub message: String,
}

impl Mistake {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, message: message.into() }
    }

    pub fn in_file(self, file: &str, text: &str) -> Box<Diagnostic> {
        let start = text[..self.span.start].rfind('\n').map_or(0, |line_end| line_end + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let location = Location {
            file: file.to_owned(),
            line: text[..start].lines().count() + 1,
            text: line.to_owned(),
            span: (self.span.start - start).min(line.len())..(self.span.end - start).min(line.len()),
            ..Location::default()
        };
        Box::new(Diagnostic { location: Some(location), ..Diagnostic::new(self.message) })
    }
}

pub fn parse(text: &str) -> Result<DeTable<'_>, Mistake> {
    let table = DeTable::parse(text).map_err(|it| Mistake::new(it.span().unwrap_or_default(), it.message()))?;
    Ok(table.into_inner())
}
