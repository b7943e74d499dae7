# shellcheck shell=bash disable=SC2034
# The studio's module: bonk8 itself, on a file system in the page's memory. A release build also replaces the copy in
# assets/web. `npm run build` in this folder makes the rest of the page.
module=studio
wasm_target=wasm32-wasip1
libc=${WASI_SYSROOT:-/usr}/lib/wasm32-wasi
# The parser and the tools that walk its tree get as much stack as on a desktop.
linking="-Clink-self-contained=no -L$libc -Clink-arg=$libc/crt1-reactor.o -Clink-arg=--export=_initialize \
    -Clink-arg=-zstack-size=$((8 << 20))"
# shellcheck source=ports/web/port.sh
source ports/web/port.sh

# With gzip, which a browser unpacks by itself, the page would be 380 KB larger.
store() {
    need xz xz-utils
    xz --check=crc32 --lzma2=preset=9e,dict=8MiB,pb=0 -c "$1" >assets/web/studio.wasm.xz
}
