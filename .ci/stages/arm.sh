# shellcheck shell=bash
# Under qemu: the probes, a state that goes there and back, and the libretro core.
debian qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
for port in "aarch64 qemu-aarch64 -L /usr/aarch64-linux-gnu" "armv7 qemu-arm -L /usr/arm-linux-gnueabihf"; do
    name=${port%% *}
    (
        cross_rust
        ports/build "$name" --dev
        ports/cargo "libretro-$name" test --test front_end
    )
    BONK8_OTHER="${port#* } -E LD_LIBRARY_PATH=${port##* }/lib $PWD/target/ports/$name/bonk8" cargo test --test probes --test platforms
done
