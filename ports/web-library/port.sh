# shellcheck shell=bash disable=SC2034
# The module that only the player for any cart has. A release build also replaces the copy in assets/web.
module=library
# shellcheck source=ports/web/port.sh
source ports/web/port.sh
