# shellcheck shell=bash disable=SC2034
# The headless console for 32-bit ARM Linux. On such a machine itself, `cargo build --release` gives the window too.
target=armv7-unknown-linux-gnueabihf
flags=(--no-default-features --features cli)
products=(bonk8)
need arm-linux-gnueabihf-gcc gcc-arm-linux-gnueabihf
export CARGO_TARGET_ARMV7_UNKNOWN_LINUX_GNUEABIHF_LINKER=arm-linux-gnueabihf-gcc
# The path keeps out the glibc that comes with ports/release's ARM libraries. With this loader, its threads would hang.
export CARGO_TARGET_ARMV7_UNKNOWN_LINUX_GNUEABIHF_RUNNER="qemu-arm -L /usr/arm-linux-gnueabihf -E LD_LIBRARY_PATH=/usr/arm-linux-gnueabihf/lib"
