# shellcheck shell=bash
# The libretro core, for the platform of the windows port.
source ports/windows/port.sh
source ports/libretro/port.sh
