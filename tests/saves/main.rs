//! The save policy, on each store and from the command line.

mod backups;
#[path = "../common/mod.rs"]
mod common;
mod earlier;
mod identity;
mod model;

use std::sync::Arc;

use bonk8::disk::DataFolder;
use bonk8::saves::MemoryStore;

/// `BONK8_SEEDS` asks for more.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("BONK8_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn the_model_holds_in_memory() {
    for seed in seeds(12) {
        model::run(Arc::<MemoryStore>::default(), seed);
    }
}

#[test]
fn the_model_holds_in_a_folder() {
    for seed in seeds(4) {
        let folder = tempfile::tempdir().unwrap();
        model::run(Arc::new(DataFolder::at(folder.path().to_owned())), 1000 + seed);
    }
}
