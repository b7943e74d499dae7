# shellcheck shell=bash disable=SC2034
# The web player with its test runner, for ports/web/headless.js and the tests beside it. It replaces nothing in assets/.
# shellcheck source=ports/web/port.sh
source ports/web/port.sh
flags+=(--features test-runner)

finish() { :; }
