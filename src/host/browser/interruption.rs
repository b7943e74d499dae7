//! A page has no signals. It stops a command by ending the worker that runs it.

pub fn is_asked() -> bool {
    false
}

pub fn pass_on() {}
