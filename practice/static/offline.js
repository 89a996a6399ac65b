// The service worker that lets a site work offline. `boostdrill site` copies it to the site's top
// folder, and puts `FILES` above it: each file's hash by its address, or "" if it may be missing.

const CACHE = `boostdrill ${registration.scope}`; // Several sites may share a host.
const files = new Map(
  Object.entries(FILES).map(([name, hash]) => [new URL(name, location).href, hash]),
);
// With the hash in the key, two builds can be kept side by side, and share what has not changed.
const keyOf = (address) => `${address}?${encodeURIComponent(files.get(address))}`;

async function keep(cache, [address, hash]) {
  if (await cache.match(keyOf(address))) return;
  // A half-uploaded build fails the hashes, and the old one stays.
  const isPage = address.endsWith(".html"); // Some hosts add to pages, so a page holds its own hash.
  const response = await fetch(address, { cache: "no-cache", integrity: isPage ? "" : hash });
  const isOurs = response.ok && (!isPage || (await response.clone().text()).includes(hash));
  if (!isOurs) throw new Error(`${address} is not from this build.`);
  // A copy, since a page may not be answered with a response that was redirected.
  await cache.put(keyOf(address), new Response(response.body, response));
}

// NumPy nearly doubles the download, and only checks printed codes. keeping.js says when to save it.
const isLate = ([address]) => /\/numpy[^/]*$/.test(address);

async function keepLate() {
  const cache = await caches.open(CACHE);
  await Promise.allSettled([...files].filter(isLate).map((file) => keep(cache, file)));
}

async function install() {
  const cache = await caches.open(CACHE);
  const kept = await Promise.allSettled([...files].map((file) => isLate(file) || keep(cache, file)));
  const failed = [...files.values()].findIndex((hash, at) => hash && kept[at].reason);
  if (failed >= 0) throw kept[failed].reason;
  await skipWaiting();
}

async function activate() {
  const cache = await caches.open(CACHE);
  const wanted = new Set([...files.keys()].map(keyOf));
  for (const { url } of await cache.keys()) if (!wanted.has(url)) await cache.delete(url);
  await clients.claim();
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => event.waitUntil(keepLate()));
addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  if (!files.has(address)) return;
  const kept = caches.match(keyOf(address), { cacheName: CACHE });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});
