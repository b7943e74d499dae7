# shellcheck shell=bash
# The suite under Wine, and then the window there, which Linux's own window tests drive.
display
debian gcc-mingw-w64-x86-64 wine wine64
(
    cross_rust
    ports/cargo windows test --tests --no-run
    # Wine 8 can lose a pipe when two threads start programs at once, so two processes take about half of the suite each.
    log=$(mktemp) status=0
    ports/cargo windows test --test '[a-l]*' -- --test-threads 1 >"$log" 2>&1 &
    ports/cargo windows test --lib --bins --test '[!a-l]*' -- --test-threads 1 || status=$?
    wait $! || status=$?
    cat "$log"
    rm "$log"
    exit $status
)
BONK8_EXE=$PWD/target/x86_64-pc-windows-gnu/debug/bonk8.exe cargo test --test wine -- --test-threads 1
