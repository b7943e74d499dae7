# shellcheck shell=bash
# The studio's page in real browsers. Its stored script must be a fresh build's, and its module must export what the program does.
browsers
(
    cross_rust
    ports/cargo studio clippy --profile web -- -D warnings
)
build_program
npm ci --silent --prefix ports/web
cd ports/studio || exit
npm ci --silent
npm run --silent lint
npm run --silent build -- --check
npm test
