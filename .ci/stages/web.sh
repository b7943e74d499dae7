# shellcheck shell=bash
# The player plays in Node and in a real browser, and the one in assets/web behaves as a fresh build does.
debian chromium clang-19 llvm wasi-libc
command -v npm >/dev/null || debian nodejs npm
(
    cross_rust
    ports/cargo web-tests clippy --profile web -- -D warnings
    ports/build web-tests
)
cargo build
cd ports/web || exit
npm ci --silent
npm run --silent lint
npm test
