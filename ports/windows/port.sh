# shellcheck shell=bash disable=SC2034
# bonk8.exe for 64-bit Windows, from Linux. On Windows itself, `cargo build --release` is enough.
target=x86_64-pc-windows-gnu
products=(bonk8.exe)
need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=$PWD/ports/windows/wine
