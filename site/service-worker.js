// Keeps a whole build for use with no network. build.py puts BUILD before this: its name, its index page, and the
// digest of each file.

const { scope } = self.registration;
const CACHE_PREFIX = `dsai ${scope} `; // other sites may share this origin
const CACHE = CACHE_PREFIX + BUILD.name;

/** All or nothing: a build that is half uploaded, or half fetched, leaves the last one in charge. */
async function install() {
  const requests = Object.entries(BUILD.files).map(([url, integrity]) => new Request(url, { integrity }));
  const cache = await caches.open(CACHE);
  try {
    await cache.addAll(requests);
  } catch (error) {
    if (!(await cache.keys()).length) await caches.delete(CACHE);
    throw error;
  }
  await self.skipWaiting();
}

/** The build before this one stays, since a tab may be in the middle of loading it. */
async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(earlier.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  if ([scope, `${scope}index.html`].includes(request.url.replace(/[?#].*/, "")))
    return new Response(BUILD.index, { headers: { "Content-Type": "text/html; charset=utf-8" } });
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
