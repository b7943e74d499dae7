// The service worker of a page from a zip file. The host is asked first, so a new upload is there on the next visit, and
// the copy that was kept serves when the host does not answer.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const FILES = ["index.html", "manifest.webmanifest", "icon-256.png", "icon-512.png"].map((name) => new URL(name, location.href).href);
/** Other games on the site have caches of their own. */
const CACHE = `bonk8 ${worker.registration.scope}`;
/** In milliseconds. A network that is barely there must not keep the game from starting. */
const PATIENCE = 3000;

/** @param {string} file */
async function refresh(file) {
  const response = await fetch(file, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  // Some hosts send `index.html` on to its folder, and a page may not be answered with what was sent on.
  const plain = new Response(await response.blob(), { headers: { "content-type": response.headers.get("content-type") ?? "" } });
  // With no room for a copy, the new upload is still shown.
  await (await caches.open(CACHE)).put(file, plain.clone()).catch(() => {});
  return plain;
}

/**
 * @param {string} file
 * @param {Promise<Response>} fresh
 */
async function freshOrKept(file, fresh) {
  const kept = await caches.match(file, { cacheName: CACHE });
  if (!kept) return fresh;
  return Promise.race([fresh.catch(() => kept), new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]);
}

worker.addEventListener("install", (event) => event.waitUntil(Promise.all([worker.skipWaiting(), ...FILES.map(refresh)])));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const file = origin + pathname.replace(/\/$/, "/index.html");
  if (event.request.method !== "GET" || !FILES.includes(file)) return;
  const fresh = refresh(file);
  event.waitUntil(fresh.catch(() => {}));
  event.respondWith(freshOrKept(file, fresh));
});
