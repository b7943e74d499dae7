# shellcheck shell=bash
# The libretro core, for the platform of the armv7 port.
source ports/armv7/port.sh
source ports/libretro/port.sh
