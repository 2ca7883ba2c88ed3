// Keeps the title screen's page and this version's files, so that the game starts
// with no network. The server puts the constant "files" before this: their addresses.
const kept = `backstep ${files[0]}`;
const home = new URL("./", location).href;

addEventListener("install", (event) => {
  event.waitUntil(caches.open(kept).then((cache) => cache.addAll([home, ...files])).then(() => skipWaiting()));
});

addEventListener("activate", (event) => {
  const older = async () => (await caches.keys()).filter((name) => name.startsWith("backstep ") && name !== kept);
  event.waitUntil(older().then((names) => Promise.all(names.map((name) => caches.delete(name)))));
});

// The server is always asked for the page first, since it may have a newer game.
addEventListener("fetch", (event) => {
  const address = new URL(event.request.url);
  if (address.origin + address.pathname === home) {
    event.respondWith(fetch(event.request).catch(() => caches.match(home)));
  } else if (files.some((file) => new URL(file, home).href === address.href)) {
    event.respondWith(caches.match(address).then((answer) => answer ?? fetch(event.request)));
  }
});
