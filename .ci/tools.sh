# shellcheck shell=bash
# Installs what a stage needs, outside the clone, unless it is there. Building and `cargo test` need none of it.

# debian PACKAGE...
debian() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Makes target/debug/bonk8. With a test among the targets, the dependencies have the features that `cargo test` gives them,
# so nothing is compiled twice.
build_program() {
    cargo build --bin bonk8 --test rooms
}

# For the tests that open a real window and a real sound device.
display() {
    debian xvfb xdotool xclip x11-utils x11-xkb-utils imagemagick procps python3 libasound2 libudev1 libxcursor1 libxkbcommon0
}

# conda_forge NAME PROGRAM PACKAGE...: puts first in PATH a folder of programs from conda-forge, of which PROGRAM is one.
conda_forge() {
    local folder=${BONK8_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/bonk8}/$1
    if [ ! -x "$folder/bin/$2" ]; then
        command -v micromamba >/dev/null || { echo "error: $2 is installed by micromamba" >&2; exit 1; }
        micromamba create -q -y -p "$folder" -c conda-forge "${@:3}"
    fi
    export PATH=$folder/bin:$PATH
}

# A Rust that has the other targets, and the standard library's sources for the rest, and zig.
cross_rust() {
    local version=1.96.0
    conda_forge tools zig zig rust{,-src}=$version \
        rust-std-{wasm32-unknown-unknown,aarch64-apple-darwin,x86_64-pc-windows-msvc}=$version
}

# For the pages: what builds their modules, and the browsers that they are tested in.
browsers() {
    debian chromium firefox-esr webkit2gtk-driver xvfb xauth fonts-dejavu-core procps zip unzip clang-19 llvm wasi-libc
    conda_forge geckodriver geckodriver geckodriver
    command -v npm >/dev/null || debian nodejs npm
}
