//! Lua's `[==[ ... ]==]`, round a long string or comment.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LongBracket {
    /// How many `=` it has.
    level: usize,
}

impl LongBracket {
    /// The opening bracket that `code` starts with, and what follows it.
    pub fn open(code: &[u8]) -> Option<(Self, &[u8])> {
        let after = code.strip_prefix(b"[")?;
        let level = after.iter().take_while(|&&byte| byte == b'=').count();
        Some((Self { level }, after[level..].strip_prefix(b"[")?))
    }

    pub fn closing(self) -> String {
        format!("]{}]", "=".repeat(self.level))
    }

    /// What comes before the first closing bracket in `code`, and what follows it.
    pub fn close(self, code: &[u8]) -> Option<(&[u8], &[u8])> {
        let closing = self.closing();
        let length = code.windows(closing.len()).position(|text| text[0] == b']' && text == closing.as_bytes())?;
        Some((&code[..length], &code[length + closing.len()..]))
    }
}
