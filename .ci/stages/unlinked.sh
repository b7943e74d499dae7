# shellcheck shell=bash
# The systems that nothing here can link for: clippy on their Rust, and a compiler on the VM's C for macOS.
cross_rust
export CC_x86_64_pc_windows_msvc=$PWD/.ci/no-c AR_x86_64_pc_windows_msvc=$PWD/.ci/no-c
export CC_aarch64_apple_darwin=$PWD/.ci/no-c AR_aarch64_apple_darwin=$PWD/.ci/no-c
for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    cargo clippy --all-targets --target $target -- -D warnings
done

# Lua's sources, as the build script has just patched them.
built=$(cargo clippy -q --target aarch64-apple-darwin --message-format json | grep -o '"out_dir":"[^"]*/bonk8-[^"]*' | cut -d'"' -f4)
zig cc -target aarch64-macos -c vm/whole.c -I vm -I "$built/lua" -DLUA_USER_H='"numbers.h"' -o "$built/whole.o"
