// Makes the studio's page and script in assets/web. With --check, it only fails if those are not what it would make.

import { createHash } from "node:crypto";
import fs from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { Marked } from "marked";

const here = fileURLToPath(new URL(".", import.meta.url));
const read = (/** @type {string} */ path) => fs.readFileSync(here + path, "utf8");
/** The npm packages that go into the page. @type {Set<string>} */
const packages = new Set();

/**
 * @param {string} entry
 * @param {Record<string, unknown>} constants What `src/built.d.ts` declares.
 */
async function bundled(entry, constants = {}) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const options = { absWorkingDir: here, entryPoints: [`src/${entry}`], define, target: "es2022", legalComments: "none" };
  const { outputFiles, metafile } = await build({ ...options, bundle: true, minify: true, write: false, metafile: true });
  for (const path of Object.keys(metafile.inputs)) packages.add(path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? "");
  return outputFiles[0].text;
}

/** @param {string} text */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
/** @param {string} name */
const picture = (name) => `data:image/png;base64,${fs.readFileSync(`${here}../../docs/${name}`, "base64")}`;

/**
 * A page of the manual, with what its comments have for the studio in place of what is for the desktop. It has no links, as
 * the other pages are not there.
 * @param {string} name
 */
function manual(name) {
  const LARGEST_PICTURE = 4000;
  const text = read(`../../docs/${name}.md`)
    .replace(/<!-- desktop -->.*?<!-- end -->/gs, "")
    .replace(/<!-- studio\s(.*?)-->/gs, "$1");
  const changed = (/** @type {string} */ line) => {
    const tag = { "+": "ins", "-": "del", "#": "b" }[line[0]] ?? "span";
    return `<${tag}>${escaped(line.slice(1))}\n</${tag}>`;
  };
  const renderer = {
    link({ tokens }) {
      return this.parser.parseInline(tokens);
    },
    image: ({ href, text }) => (picture(href).length > LARGEST_PICTURE ? "" : `<img alt="${escaped(text)}" src="${picture(href)}">`),
    code: ({ text, lang }) => `<pre tabindex="0">${lang === "diff" ? text.split("\n").map(changed).join("") : escaped(text)}</pre>`,
  };
  return new Marked({ renderer }).parse(text);
}

function notices() {
  const notice = (/** @type {string} */ folder) => {
    const files = fs.readdirSync(here + folder).filter((file) => /^licen[cs]e/i.test(file));
    const { name, version, author, license } = JSON.parse(read(`${folder}/package.json`));
    const text = files.length > 0 ? read(`${folder}/${files.sort()[0]}`) : `By ${author}, under the licence ${license}.`;
    return `${name} ${version}\n\n${text}`;
  };
  return [...packages].filter(Boolean).sort().map(notice).join("\n\n");
}

const constants = {
  WORKER_SCRIPT: await bundled("worker.ts"),
  MANUAL: { tutorial: manual("tutorial"), collision: manual("collision"), functions: manual("api") },
  STARTER_PICTURE: picture("pictures/tutorial-start.png"),
  NOTICES: "",
};
// The first pass only finds the packages.
await bundled("main.ts", constants);
const script = await bundled("main.ts", { ...constants, NOTICES: notices() });
const loader = await bundled("loader.ts");
const hashes = [loader, script].map((text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`).join(" ");
const gaps = { style: await bundled("studio.css"), loader, hashes };
const page = read("src/studio.html").replace(/{{(style|loader|hashes)}}/g, (_, gap) => gaps[gap]);

const [pagePath, scriptPath] = ["studio.html", "studio.js.gz"].map((name) => `${here}../../assets/web/${name}`);
if (!process.argv.includes("--check")) {
  fs.writeFileSync(pagePath, page);
  fs.writeFileSync(scriptPath, gzipSync(script, { level: 9 }));
} else if (fs.readFileSync(pagePath, "utf8") !== page || gunzipSync(fs.readFileSync(scriptPath)).toString() !== script) {
  throw new Error("assets/web has an older studio: run `npm run build` in ports/studio");
}
