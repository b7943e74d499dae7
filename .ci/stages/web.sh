# shellcheck shell=bash
# The player plays in Node and in real browsers, and the modules in assets/web behave as a fresh build does.
browsers
(
    cross_rust
    for port in web web-library web-tests; do
        ports/cargo $port clippy --profile web -- -D warnings
    done
    ports/build web-tests
)
build_program
cd ports/web || exit
npm ci --silent
npm run --silent lint
npm test
