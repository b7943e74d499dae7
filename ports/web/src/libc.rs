//! What Rust's standard library needs on WASI, and Debian's wasi-libc is too old to have.

use std::ffi::{CStr, OsStr, c_char, c_int, c_void};
use std::os::wasi::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

#[unsafe(no_mangle)]
extern "C" fn __errno_location() -> *mut c_int {
    unsafe extern "C" {
        static mut errno: c_int;
    }
    &raw mut errno
}

/// Rust's `canonicalize` calls this, with no buffer. The page's files have no links.
#[unsafe(no_mangle)]
unsafe extern "C" fn realpath(path: *const c_char, _buffer: *mut c_char) -> *mut c_char {
    unsafe extern "C" {
        fn strndup(text: *const u8, length: usize) -> *mut c_char;
    }
    // SAFETY: the caller passes a C string.
    let path = Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes()));
    if !path.exists() {
        return std::ptr::null_mut();
    }
    let mut real = PathBuf::from("/");
    for component in path.components() {
        match component {
            Component::Normal(name) => real.push(name),
            Component::ParentDir => _ = real.pop(),
            _ => {}
        }
    }
    let bytes = real.as_os_str().as_bytes();
    // SAFETY: it reads only those bytes.
    unsafe { strndup(bytes.as_ptr(), bytes.len()) }
}

/// There are no threads: making one fails with `ENOTSUP`, as it does in a newer wasi-libc.
macro_rules! no_threads {
    ($(fn $name:ident($($type:ty),*) = $result:literal;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($(_: $type),*) -> c_int {
            $result
        }
    )*};
}

no_threads! {
    fn pthread_attr_init(*mut c_void) = 0;
    fn pthread_attr_setstacksize(*mut c_void, usize) = 0;
    fn pthread_attr_destroy(*mut c_void) = 0;
    fn pthread_create(*mut c_void, *const c_void, *const c_void, *mut c_void) = 58;
    fn pthread_detach(*mut c_void) = 58;
    fn pthread_join(*mut c_void, *mut c_void) = 58;
}
