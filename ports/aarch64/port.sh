# shellcheck shell=bash disable=SC2034
# The headless console for 64-bit ARM Linux. On such a machine itself, `cargo build --release` gives the window too.
target=aarch64-unknown-linux-gnu
flags=(--no-default-features --features cli)
products=(bonk8)
need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
# The path keeps out the glibc that comes with ports/release's ARM libraries. With this loader, its threads would hang.
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=/usr/aarch64-linux-gnu/lib"
