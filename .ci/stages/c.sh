# shellcheck shell=bash
# The VM's C: with no warning from two compilers, and through every probe under AddressSanitizer and UBSan.
debian clang-19
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Only the C is sanitized. Leaving the Rust unoptimised is quicker, and keeps this build apart from the usual one.
CC=gcc CFLAGS="-g -O1 -DBONK8_PLAIN_MALLOC -fsanitize=address,undefined -fno-sanitize-recover=all" \
    cargo rustc --bin bonk8 --no-default-features --features cli --config profile.dev.package.bonk8.opt-level=0 \
    --message-format json-render-diagnostics -- \
    -Cdefault-linker-libraries -Clink-arg=-fsanitize=address,undefined >"$scratch/messages"
cp "$(grep -o '"executable":"[^"]*' "$scratch/messages" | cut -d'"' -f4)" "$scratch/bonk8"

# build.rs asks for no warnings, so that a new compiler's never stop anyone's build. Lua's own sources are exempt here,
# and its interface leaves some functions and parameters unused.
lua=$(grep -o '"out_dir":"[^"]*/build/bonk8-[^"]*' "$scratch/messages" | cut -d'"' -f4)/lua
for compiler in gcc clang-19; do
    $compiler -Wall -Wextra -Werror -Wno-unused-function -Wno-unused-parameter -O1 -fno-strict-aliasing \
        -I vm -isystem "$lua" -DLUA_USER_H='"numbers.h"' -c vm/whole.c -o "$scratch/whole.o"
done

# A probe may be meant to end with status 1, which is also the sanitizers' own.
ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 BONK8_OTHER=$scratch/bonk8 cargo test --test probes -- --quiet
