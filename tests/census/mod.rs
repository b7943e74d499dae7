//! Lists what a state of version 1 holds, in the names of `vm/snapshot.h`, `vm/suspension.h` and `src/lua/schedule.rs`.
//! It follows docs/formats.md and shares no code with the loader.

use std::collections::BTreeSet;

const VALUES: [&str; 7] =
    ["SAVED_NIL", "SAVED_FALSE", "SAVED_TRUE", "SAVED_WHOLE", "SAVED_FRACTION", "SAVED_NATIVE", "SAVED_DEAD_KEY"];
const KINDS: [&str; 6] =
    ["KIND_LONG_STRING", "KIND_TABLE", "KIND_FUNCTION", "KIND_NATIVE_CLOSURE", "KIND_UPVALUE", "KIND_THREAD"];
const STATUSES: [&str; 3] = ["THREAD_IS_READY", "THREAD_HAS_YIELDED", "THREAD_HAS_FAILED"];
const WAITS: [&str; 5] = ["NOT_WAITING", "BEFORE_INSTRUCTION", "BEFORE_PAID_CALL", "IN_BUILTIN", "IN_COROUTINE"];
const FRAME_FLAGS: [&str; 3] = ["FRAME_IS_TAIL_CALL", "FRAME_NEGATES", "FRAME_HAS_PROGRESS"];
pub const PHASES: [(&[u8], &str); 6] = [
    (&[0], "BeforeFirstLine"),
    (&[1, 0], "CatchingUp(Overrun)"),
    (&[1, 1, 0], "CatchingUp(Frame)"),
    (&[1, 1, 1], "CatchingUp(Frame that flips)"),
    (&[2], "BetweenFrames"),
    (&[3], "Over"),
];

pub fn census(state: &[u8]) -> BTreeSet<String> {
    // What comes before the schedule is of no fixed size, so the place is found by the start of the compiled text.
    let text = state.windows(16).position(|bytes| bytes == b"function foreach");
    let start = text.map(|text| state[..text].trim_ascii_end().len() - 4);
    let end = start.map_or(state.len(), |start| start - 16);
    let found = (end - 64..end).find_map(|at| schedule(&state[at..end])).unwrap();
    let Some(start) = start else { return found };

    let mut reader = Reader { rest: &state[start..], found, natives: Vec::new(), heads: Vec::new() };
    reader.list();
    reader.natives = str::from_utf8(reader.list()).unwrap().split(' ').collect();
    reader.heap();
    reader.found
}

/// Gives nothing unless these bytes are just one schedule.
fn schedule(mut bytes: &[u8]) -> Option<BTreeSet<String>> {
    let phase = |bytes: &mut &[u8]| {
        let (code, name) = PHASES.iter().find(|(code, _)| bytes.starts_with(code))?;
        bytes.split_off(..code.len()).and(Some(name.to_string()))
    };
    let mut found = BTreeSet::from([phase(&mut bytes)?]);
    for depth in 1..=u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) {
        phase(&mut bytes).and(bytes.split_off(..16))?;
        found.insert(format!("menu callback {depth}"));
    }
    bytes.is_empty().then_some(found)
}

struct Reader<'a> {
    rest: &'a [u8],
    found: BTreeSet<String>,
    natives: Vec<&'a str>,
    /// The kind of each object, and the name of each that is a built-in function.
    heads: Vec<(&'static str, Option<&'a str>)>,
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> &'a [u8] {
        self.rest.split_off(..count).unwrap()
    }

    fn list(&mut self) -> &'a [u8] {
        let length = u32::from_le_bytes(self.bytes(4).try_into().unwrap());
        self.bytes(length as usize)
    }

    fn number(&mut self) -> usize {
        let length = 1 + self.rest.iter().position(|&byte| byte < 0x80).unwrap();
        self.bytes(length).iter().rfold(0, |number, byte| number << 7 | usize::from(byte & 0x7f))
    }

    fn skip(&mut self, numbers: usize) {
        for _ in 0..numbers {
            self.number();
        }
    }

    fn text(&mut self) {
        let length = self.number();
        self.bytes(length);
    }

    fn one_of(&mut self, names: &[&'static str]) -> &'static str {
        let name = names[self.number()];
        self.found.insert(name.to_owned());
        name
    }

    fn native(&mut self) -> &'a str {
        let place = self.number();
        self.natives[place]
    }

    /// Gives the name of a built-in function.
    fn value(&mut self) -> Option<&'a str> {
        let code = self.number();
        let Some(&name) = VALUES.get(code) else { return self.heads[code - VALUES.len()].1 };
        self.found.insert(name.to_owned());
        match name {
            "SAVED_NATIVE" => return Some(self.native()),
            "SAVED_WHOLE" | "SAVED_FRACTION" | "SAVED_DEAD_KEY" => self.skip(1),
            _ => {}
        }
        None
    }

    fn values(&mut self) -> Vec<Option<&'a str>> {
        (0..self.number()).map(|_| self.value()).collect()
    }

    /// Passes the references that belong to functions. Only the compiled code says how many there are, so this goes
    /// by what they refer to.
    fn skip_references_to(&mut self, wanted: &str) {
        while !self.rest.is_empty() {
            let (before, code) = (self.rest, self.number());
            let kind = code.checked_sub(VALUES.len()).and_then(|place| self.heads.get(place));
            if kind.is_none_or(|&(kind, _)| kind != wanted) {
                self.rest = before;
                return;
            }
        }
    }

    fn heap(&mut self) {
        self.skip(4);
        let functions = self.number();
        self.skip(1);
        for _ in 0..self.number() {
            self.text();
            self.skip(2);
            self.heads.push(("short string", None));
        }
        self.heads.push(("KIND_THREAD", None));
        for _ in 0..self.number() {
            self.head();
        }
        self.value();
        if !self.values().is_empty() {
            self.found.insert("journal".to_owned());
        }
        for _ in 0..functions {
            self.skip_references_to("KIND_LONG_STRING");
            self.skip(1);
        }
        for (kind, _) in self.heads.clone() {
            match kind {
                "KIND_TABLE" => self.table(),
                "KIND_FUNCTION" => self.skip_references_to("KIND_UPVALUE"),
                "KIND_NATIVE_CLOSURE" => drop(self.values()),
                "KIND_UPVALUE" => drop(self.value()),
                "KIND_THREAD" => self.thread(),
                _ => {}
            }
        }
        assert!(self.rest.is_empty(), "the heap is not as it is described");
    }

    fn head(&mut self) {
        let (kind, mut native) = (self.one_of(&KINDS), None);
        match kind {
            "KIND_LONG_STRING" => self.text(),
            "KIND_FUNCTION" => self.skip(1),
            "KIND_NATIVE_CLOSURE" => native = Some(self.native()),
            _ => {}
        }
        self.skip(1);
        self.found.extend(native.map(str::to_owned));
        self.heads.push((kind, native));
    }

    fn table(&mut self) {
        self.skip(1);
        self.values();
        let Some(size) = self.number().checked_sub(1) else { return };
        self.skip(1);
        for _ in 0..1 << size {
            let is_free = self.rest[0] == 0;
            self.value();
            if !is_free {
                self.value();
                self.skip(1);
            }
        }
    }

    fn thread(&mut self) {
        self.one_of(&STATUSES);
        self.one_of(&WAITS);
        self.skip(3);
        let stack = self.values();
        self.skip(2);
        let frames = self.number();
        self.skip(1);
        for _ in 0..frames {
            let [function, _, _, flags] = [(); 4].map(|()| self.number());
            let set = FRAME_FLAGS.iter().enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
            self.found.extend(set.map(|(_, name)| name.to_string()));
            match stack[function] {
                None => self.skip(2),
                Some(name) if flags & 4 != 0 => {
                    let [_, _, stage] = [(); 3].map(|()| self.number());
                    self.found.insert(format!("{name} at stage {stage}"));
                }
                Some(_) => {}
            }
        }
        for _ in 0..self.number() {
            self.found.insert("open upvalue".to_owned());
            self.skip(2);
        }
    }
}
