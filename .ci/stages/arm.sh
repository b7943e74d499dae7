# shellcheck shell=bash
# Under qemu: the probes, a state that goes there and back, and the libretro core.
debian qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross

# runner_of PORT: the command that the port has Cargo run its programs with.
runner_of() {
    bash -c 'source ports/cargo; load_port "$1"; as_name=${target//-/_}; printenv "CARGO_TARGET_${as_name^^}_RUNNER"' - "$1"
}

for name in aarch64 armv7; do
    (
        cross_rust
        ports/build "$name" --dev
        ports/cargo "libretro-$name" test --test front_end
    )
    qemu=$(cross_rust >&2 && runner_of "$name")
    BONK8_OTHER="$qemu $PWD/target/ports/$name/bonk8" cargo test --test probes --test platforms
done
