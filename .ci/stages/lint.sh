# shellcheck shell=bash
debian shellcheck
git grep -lzE '^(#!/bin/bash|# shellcheck shell=)' -- .ci fuzz ports tests/public-carts | xargs -0 shellcheck -x
cargo fmt --all --check
cargo clippy --all-targets --test wine -- -D warnings
cargo clippy --no-default-features --features cli --all-targets -- -D warnings

# The fuzz targets are a workspace of their own. Nothing is linked, so libFuzzer itself need not be built.
cp Cargo.lock fuzz/
cargo fmt --manifest-path fuzz/Cargo.toml --check
CUSTOM_LIBFUZZER_PATH=$PWD/target/libunused.a cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target -- -D warnings
