# shellcheck shell=bash
debian shellcheck
git grep -lzE '^(#!/bin/bash|# shellcheck shell=)' -- .ci fuzz ports | xargs -0 shellcheck -x
cargo fmt --all --check
cargo clippy --all-targets --test wine -- -D warnings
cargo clippy --no-default-features --all-targets -- -D warnings
