// Where files outlast the page. A store has the files that it held when the page
// opened, as [path, {data, modified}] pairs, and can put or remove one.

// The database never answers while a frozen page holds it, so the game waits only this long.
const patienceMs = 10_000;

const reasons = {
  TimeoutError: "its storage does not answer",
  VersionError: "a newer release of Backstep keeps its own here",
};

const tooLate = () => new Promise((_, reject) => setTimeout(reject, patienceMs, new DOMException("", "TimeoutError")));

// openStores returns the store for each top folder that has one.
export async function openStores(warn) {
  const stores = {};
  const openers = { kept: openDatabase, tab: openSession };
  let warned = false;
  const failed = (error) => {
    if (!warned) warn(`this browser will not keep settings or replays (${reasons[error?.name] ?? error?.name})`);
    warned = true;
  };
  for (const [folder, open] of Object.entries(openers)) {
    try {
      stores[folder] = await Promise.race([open(failed), tooLate()]);
    } catch (error) {
      failed(error);
    }
  }
  return stores;
}

const result = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

// Every tab on this server shares the database.
async function openDatabase(failed) {
  const opening = indexedDB.open("backstep", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" });
  const database = await result(opening);
  // Or this tab would keep a newer release, in another, from starting.
  database.onversionchange = () => database.close();
  const records = await result(database.transaction("files").objectStore("files").getAll());
  return {
    files: records.map(({ path, ...file }) => [path, file]),
    put(path, file) {
      try {
        const change = database.transaction("files", "readwrite");
        change.onabort = () => failed(change.error);
        if (file) change.objectStore("files").put({ path, ...file });
        else change.objectStore("files").delete(path);
        change.commit();
      } catch (error) {
        failed(error);
      }
    },
  };
}

// A tab's own files survive a reload. Its seat in a match is one, which another tab must not take.
function openSession(failed) {
  const paths = Object.keys(sessionStorage).filter((key) => key.startsWith("/tab/"));
  return {
    files: paths.map((path) => {
      const { data, modified } = JSON.parse(sessionStorage.getItem(path));
      return [path, { data: Uint8Array.from(data), modified }];
    }),
    put(path, file) {
      try {
        if (file) sessionStorage.setItem(path, JSON.stringify({ ...file, data: [...file.data] }));
        else sessionStorage.removeItem(path);
      } catch (error) {
        failed(error);
      }
    },
  };
}
