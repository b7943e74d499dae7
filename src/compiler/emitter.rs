//! Writes the Lua that the VM loads, a token to a line, so that each line number that Lua reports names one token
//! of the author's code.

use std::io::Write;
use std::ops::Range;

use crate::spec::fix::Fix;

/// The way back from generated Lua to the cart's code.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// For each line from the second on. The first is the header.
    spans: Vec<Range<u32>>,
    /// The line of each `function` keyword, and what the author called that function.
    functions: Vec<(usize, Option<Vec<u8>>)>,
}

impl SourceMap {
    /// Whether this line is the cart's, and not one that the VM puts before or after it.
    pub fn covers(&self, line: usize) -> bool {
        (2..self.spans.len() + 2).contains(&line)
    }

    pub fn span(&self, line: usize) -> Range<usize> {
        let span = self.spans.get(line.saturating_sub(2)).or(self.spans.last());
        span.map_or(0..0, |span| span.start as usize..span.end as usize)
    }

    /// The tokens up to and including the one on `line`, nearest first.
    pub fn spans_back_from(&self, line: usize) -> impl Iterator<Item = Range<usize>> {
        (2..=line).rev().map(|line| self.span(line))
    }

    /// In the order of the code.
    pub fn function_names(&self) -> impl Iterator<Item = &[u8]> {
        self.functions.iter().filter_map(|(_, name)| name.as_deref())
    }

    /// The name of the function that Lua says is defined on `line`.
    pub fn function_name(&self, line: usize) -> Option<&[u8]> {
        let before = &self.functions[..self.functions.partition_point(|(keyword, _)| *keyword <= line)];
        before.last()?.1.as_deref()
    }
}

#[derive(Default)]
pub struct Emitter {
    pub lua: Vec<u8>,
    pub map: SourceMap,
}

impl Emitter {
    pub fn word(&mut self, word: &[u8], span: &Range<usize>) {
        self.lua.push(b'\n');
        self.lua.extend_from_slice(word);
        self.map.spans.push(span.start as u32..span.end as u32);
    }

    pub fn number(&mut self, number: Fix, span: &Range<usize>) {
        self.word(b"0x", span);
        write!(self.lua, "{:x}.{:04x}", number.0 as u32 >> 16, number.fraction()).expect("a Vec takes any write");
    }

    pub fn string(&mut self, text: &[u8], span: &Range<usize>) {
        self.word(b"\"", span);
        for &byte in text {
            match byte {
                b'"' | b'\\' => self.lua.extend([b'\\', byte]),
                b'\n' => self.lua.extend(b"\\n"),
                b'\r' => self.lua.extend(b"\\r"),
                _ => self.lua.push(byte),
            }
        }
        self.lua.push(b'"');
    }

    /// Notes the function whose keyword has just been written.
    pub fn begin_function(&mut self, name: Option<&[u8]>) {
        self.map.functions.push((self.map.spans.len() + 1, name.map(<[u8]>::to_vec)));
    }

    pub fn name_function(&mut self, name: &[u8]) {
        if let Some((_, unnamed)) = self.map.functions.last_mut() {
            *unnamed = Some(name.to_vec());
        }
    }
}
