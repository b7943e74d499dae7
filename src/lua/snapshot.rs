//! A VM as bytes. `vm/save.c` and `vm/load.c` do the heap, and `docs/formats.md` describes the whole.

use std::ffi::c_void;
use std::io::{self, ErrorKind};
use std::sync::{Arc, LazyLock};

use borsh::{BorshDeserialize, BorshSerialize};

use super::api;
use super::layout::{self, Native};
use super::runtime::System;
use super::schedule::Schedule;
use super::vm::{Heap, Vm};
use crate::machine::clock::CYCLE_COUNTS;

/// Every built-in function, and their names with a space after each.
static NATIVES: LazyLock<(Vec<Native>, String)> =
    LazyLock::new(|| api::natives().map(|(name, native)| (native, name.to_owned() + " ")).unzip());

/// No release has so many functions.
const MOST_NATIVES: usize = 4096;

fn damaged(part: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("its {part} cannot be right"))
}

/// What `borsh` wrote for a list of bytes, without copying them.
fn take_bytes<'a>(input: &mut &'a [u8]) -> io::Result<&'a [u8]> {
    let length = u32::deserialize(input)?;
    input.split_off(..length as usize).ok_or(ErrorKind::UnexpectedEof.into())
}

impl Heap {
    fn write(&self, out: &mut Vec<u8>) {
        unsafe extern "C" fn take(out: *mut c_void, bytes: *const u8, length: usize) {
            if length > 0 {
                // SAFETY: `out` is the vector below, and C passes bytes that it has written.
                unsafe { (*out.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(bytes, length)) }
            }
        }
        let natives = &NATIVES.0;
        // SAFETY: the heap is idle and has code. Nothing that a cart or a `&self` can see is changed.
        unsafe { layout::bonk8_save(self.0, natives.as_ptr(), natives.len() as u32, take, (&raw mut *out).cast()) }
    }

    /// A heap with this one's code, and the values that `bytes` give.
    fn refilled(&self, natives: &[Native], bytes: &[u8]) -> Option<Self> {
        let (heap, count) = (Self::new(), natives.len() as u32);
        // SAFETY: the new heap is untouched, this one has code, and C checks all that it reads.
        let is_sound =
            unsafe { layout::bonk8_load(heap.0, self.0, natives.as_ptr(), count, bytes.as_ptr(), bytes.len()) };
        (is_sound != 0).then_some(heap)
    }

    pub(super) fn copy(&self) -> Option<Self> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        self.refilled(&NATIVES.0, &bytes)
    }
}

impl Vm {
    /// Writes all but the `System`. The heap comes last, and runs to the end.
    pub fn write(&self, out: &mut Vec<u8>) -> io::Result<()> {
        self.schedule.serialize(out)?;
        if !self.schedule.is_over() {
            (self.shared().cycles, self.shared().patience, &*self.source, &NATIVES.1).serialize(out)?;
            self.heap.write(out);
        }
        Ok(())
    }

    /// The VM that `write` wrote. This one saves it from compiling the code, if it has the same.
    pub fn read(&self, mut input: &[u8], system: System) -> io::Result<Self> {
        let schedule = Schedule::deserialize(&mut input)?;
        if schedule.is_over() {
            return Ok(Self::around(Heap::new(), Arc::default(), schedule, system));
        }
        let [cycles, patience] = <[i64; 2]>::deserialize(&mut input)?;
        if !schedule.is_possible() || !CYCLE_COUNTS.contains(&cycles) || !CYCLE_COUNTS.contains(&patience) {
            return Err(damaged("count of cycles"));
        }
        let (source, natives) = (take_bytes(&mut input)?, natives_named(take_bytes(&mut input)?));
        let (heap, source) = self.refilled(source, &natives, input)?;
        Ok(Self::around(heap, source, schedule, system).with_meters([cycles, patience]))
    }

    /// A heap with this code and the values that `bytes` give, and the code to keep with it.
    fn refilled(&self, source: &[u8], natives: &[Native], bytes: &[u8]) -> io::Result<(Heap, Arc<[u8]>)> {
        let is_at_hand = std::ptr::eq(source, &*self.source) || *source == *self.source;
        let (heap, source) = if is_at_hand && !source.is_empty() {
            (self.heap.refilled(natives, bytes), self.source.clone())
        } else {
            (Heap::compiled(source, None).map_err(|_| damaged("code"))?.refilled(natives, bytes), source.into())
        };
        Ok((heap.ok_or_else(|| damaged("Lua memory"))?, source))
    }

    fn with_meters(mut self, [cycles, patience]: [i64; 2]) -> Self {
        self.shared_mut().cycles = cycles;
        self.shared_mut().patience = patience;
        self
    }
}

/// All of a running VM but its `System`, for use in this process.
#[cfg(feature = "cli")]
pub struct VmCopy {
    schedule: Schedule,
    meters: [i64; 2],
    source: Arc<[u8]>,
    heap: Box<[u8]>,
}

#[cfg(feature = "cli")]
impl VmCopy {
    pub fn size(&self) -> usize {
        self.heap.len()
    }
}

#[cfg(feature = "cli")]
impl Vm {
    pub fn copy(&self) -> VmCopy {
        let (mut heap, meters) = (Vec::new(), [self.shared().cycles, self.shared().patience]);
        self.heap.write(&mut heap);
        VmCopy { schedule: self.schedule.clone(), meters, source: self.source.clone(), heap: heap.into() }
    }

    /// As [`Self::read`].
    pub fn revive(&self, copy: &VmCopy, system: System) -> io::Result<Self> {
        let (heap, _) = self.refilled(&copy.source, &NATIVES.0, &copy.heap)?;
        Ok(Self::around(heap, copy.source.clone(), copy.schedule.clone(), system).with_meters(copy.meters))
    }
}

/// A name that this release lacks is a fault only if the heap uses it.
fn natives_named(names: &[u8]) -> Vec<Native> {
    if names == NATIVES.1.as_bytes() {
        return NATIVES.0.clone();
    }
    let find = |name: &[u8]| api::natives().find(|(ours, _)| ours.as_bytes() == name).map(|(_, native)| native);
    names.split(|&byte| byte == b' ').take(MOST_NATIVES).map(|name| find(name).unwrap_or_default()).collect()
}
