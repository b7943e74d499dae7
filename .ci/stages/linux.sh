# shellcheck shell=bash
display
cargo test
cargo test --tests -- --ignored --test-threads 1
cargo build --no-default-features
