# shellcheck shell=bash
# The suite under Wine, and then the window there, which Linux's own window tests drive.
display
debian gcc-mingw-w64-x86-64 wine wine64
(
    cross_rust
    # Wine 8 can lose a pipe when two threads start programs at once.
    ports/cargo windows test --tests -- --test-threads 1
)
BONK8_EXE=$PWD/target/x86_64-pc-windows-gnu/debug/bonk8.exe cargo test --test wine -- --test-threads 1
