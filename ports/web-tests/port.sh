# shellcheck shell=bash disable=SC2034
# The web player with its test runner, for ports/web/headless.js and the tests beside it. It replaces nothing in assets/.
module=test-runner
# shellcheck source=ports/web/port.sh
source ports/web/port.sh

finish() { :; }
