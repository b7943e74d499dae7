// Bundles the extension into out/, with the licence of each package that went in.

const { buildSync } = require("esbuild");
const { readFileSync, readdirSync, writeFileSync } = require("node:fs");

const { metafile } = buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "out/extension.js",
  bundle: true,
  external: ["vscode"],
  platform: "node",
  target: "node18",
  metafile: true,
});
const packages = Object.keys(metafile.inputs).flatMap((file) => file.match(/.*node_modules\/[^/]+/) ?? []);
const notices = [...new Set(["../..", ...packages])].map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder === "../.." ? "bonk8" : folder.split("/").pop()}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("out/licenses.txt", notices.join("\n\n"));
