# shellcheck shell=bash
display
debian neovim
cargo test
cargo test --tests -- --ignored --test-threads 1
cargo build --no-default-features --features cli --config profile.dev.package.bonk8.opt-level=0
