# shellcheck shell=bash disable=SC2034,SC2154,SC2155
# The player as WebAssembly. A release build also replaces the copy in assets/web, which `bonk8 export` puts in pages.
target=${wasm_target:-wasm32-unknown-unknown}
# The standard library is built too, from rust-src, with its smaller forms of sorting and of printing numbers.
own_std=std,panic_abort
module=${module:-player}
flags=(--package bonk8-web --features "$module" -Zbuild-std-features=optimize_for_size)
release=web
products=(bonk8_web.wasm)

clang=$(command -v clang-19 || echo clang)
need "$clang" clang-19
wasi=${WASI_SYSROOT:-/usr}
[ -f "$wasi/lib/wasm32-wasi/libc.a" ] || fail "the web port needs Debian's wasi-libc, or WASI_SYSROOT"
as_name=${target//-/_}
export "CC_$as_name=$clang"
need llvm-ar llvm
export "AR_$as_name=llvm-ar"
# The checksum makes Cargo compile the C again when page.h has changed.
export "CFLAGS_$as_name=--target=wasm32-wasi -mbulk-memory -I$PWD/ports/web/include -include page.h \
    -isystem $wasi/include/wasm32-wasi -DPAGE_SUM=$(cksum <ports/web/include/page.h | cut -d' ' -f1)"
# The drawing and the synth need vector instructions, which no level of optimising for size gives. These limits on
# copying code make level 2 nearly as small.
thrift=(inline-threshold=40 unroll-threshold=30 unroll-runtime=false unroll-allow-peeling=false tail-dup-size=0)
# A panic keeps its message, but not its place in the sources, which would take too much of a page's room.
export "CARGO_TARGET_${as_name^^}_RUSTFLAGS=${linking:-} -Ctarget-feature=+simd128 ${thrift[*]/#/-Cllvm-args=-} \
    -Zlocation-detail=none -Zfmt-debug=shallow -Clink-arg=$wasi/lib/wasm32-wasi/libc.a -Clink-arg=--export-table \
    --remap-path-prefix=$PWD=. --remap-path-prefix=$(rustc --print sysroot)=rust \
    $(for sources in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do echo "--remap-path-prefix=$sources=crates"; done)"

finish() {
    [ "$profile" = "$release" ] || return 0
    need wasm-opt binaryen
    wasm-opt -Os --one-caller-inline-max-function-size=100 --enable-bulk-memory --enable-sign-ext --enable-simd \
        --enable-nontrapping-float-to-int --enable-mutable-globals --enable-reference-types --enable-multivalue \
        "$1/bonk8_web.wasm" -o "$1/bonk8_web.wasm"
    store "$1/bonk8_web.wasm"
}

store() {
    need zopfli zopfli
    zopfli --i5 -c "$1" >"assets/web/$module.wasm.gz"
}
