# shellcheck shell=bash disable=SC2034
# The libretro core, for this machine unless another port has set the target.
target=${target:-$(rustc --print host-tuple)}
flags=(--package bonk8-libretro)
case $target in
*windows*) products=(bonk8_libretro.dll) ;;
*apple*) products=(libbonk8_libretro.dylib) ;;
*) products=(libbonk8_libretro.so) ;;
esac

# RetroArch knows a core by its file's name, which has no "lib".
finish() {
    [[ ${products[0]} != lib* ]] || mv "$1/${products[0]}" "$1/${products[0]#lib}"
    cp ports/libretro/bonk8_libretro.info assets/licenses.txt "$1/"
}
