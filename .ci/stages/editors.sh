# shellcheck shell=bash
# The debug adapter through its protocol, and the packed extension in a real VS Code.
display
debian chromium xauth fonts-dejavu-core
command -v npm >/dev/null || debian nodejs npm
build_program
cd editors/vscode || exit
npm ci --silent --ignore-scripts
npm run --silent lint
npm run --silent package
conda_forge code-server code-server code-server
xvfb-run -a -s "-noreset -screen 0 1280x1024x24" npm test
