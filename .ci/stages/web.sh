# shellcheck shell=bash
# The player in assets/web is that of these sources, and plays in Node and in a real browser.
if [ "$(ports/web/sources)" != "$(cat assets/web/player.sources)" ]; then
    echo "error: assets/web/player.wasm.gz is older than its sources: run ports/build web" >&2
    exit 1
fi
debian chromium clang-19 llvm wasi-libc
command -v npm >/dev/null || debian nodejs npm
(
    cross_rust
    ports/cargo web clippy -- -D warnings
)
cargo build
cd ports/web || exit
npm ci --silent
npm run --silent lint
npm test
