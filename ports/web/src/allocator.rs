//! `realloc` and `free` for the VM's C: see `include/page.h`.

use std::alloc::{self, Layout};
use std::ptr;

/// Each block starts with its size, padded to what C may put in it.
const HEAD: usize = 8;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.checked_add(HEAD)?, HEAD).ok()
}

/// # Safety
/// `block` must have come from here.
unsafe fn whole(block: *mut u8) -> (*mut u8, Layout) {
    // SAFETY: its head lies just before it, and holds a size that had a layout.
    unsafe { (block.sub(HEAD), layout(block.sub(HEAD).cast::<usize>().read()).unwrap_unchecked()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bonk8_realloc(block: *mut u8, size: usize) -> *mut u8 {
    let Some(wanted) = layout(size) else { return ptr::null_mut() };
    // SAFETY: C passes null or a block of its own, and no layout here is empty.
    unsafe {
        let start = match block.is_null() {
            true => alloc::alloc(wanted),
            false => alloc::realloc(whole(block).0, whole(block).1, wanted.size()),
        };
        if start.is_null() {
            return start;
        }
        start.cast::<usize>().write(size);
        start.add(HEAD)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn bonk8_free(block: *mut u8) {
    if !block.is_null() {
        // SAFETY: C passes a block of its own.
        unsafe { alloc::dealloc(whole(block).0, whole(block).1) }
    }
}
