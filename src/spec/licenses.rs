//! The notices that must go with every copy of the program. `tests/licenses.rs` writes them.

pub const NOTICES: &str = include_str!("../../assets/licenses.txt");
