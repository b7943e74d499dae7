# shellcheck shell=bash
# The libretro core, for the platform of the aarch64 port.
source ports/aarch64/port.sh
source ports/libretro/port.sh
