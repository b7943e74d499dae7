# shellcheck shell=bash
# The core under a front end of our own, and then under the real RetroArch, whose picture must be the console's.
debian retroarch imagemagick
cargo clippy --package bonk8-libretro --all-targets -- -D warnings
cargo test --package bonk8-libretro
cargo build --package bonk8-libretro
build_program

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
printf '%s_driver = "null"\n' video audio input input_joypad menu >"$scratch/null.cfg"
printf 'global_core_options = "true"\ncore_options_path = "%s"\n' "$scratch/core.cfg" >>"$scratch/null.cfg"
echo 'bonk8_chance = "the same each time"' >"$scratch/core.cfg"
HOME=$scratch XDG_CONFIG_HOME=$scratch timeout 60 retroarch -c "$scratch/null.cfg" -L target/debug/libbonk8_libretro.so \
    --max-frames=120 --max-frames-ss --max-frames-ss-path="$scratch/theirs.png"
target/debug/bonk8 run carts/collide.p8 --headless --frames 60 --screenshot "$scratch/ours.png"
compare -metric AE "$scratch/ours.png" "$scratch/theirs.png" null:
echo " pixels differ"
BONK8_CORE=$PWD/target/debug/libbonk8_libretro.so cargo test --package bonk8-libretro --test netplay -- --ignored --nocapture
