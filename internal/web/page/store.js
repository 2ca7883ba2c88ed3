// Where files outlast the page. A store has the files that it held when the page
// opened, as [path, {data, modified}] pairs, and can put or remove one.

// openStores returns the store for each top folder that has one.
export async function openStores(warn) {
  const stores = {};
  const openers = { kept: openDatabase, tab: openSession };
  let warned = false;
  const failed = (error) => {
    if (!warned) warn(`this browser will not keep settings or replays (${error?.name})`);
    warned = true;
  };
  for (const [folder, open] of Object.entries(openers)) {
    try {
      stores[folder] = await open(failed);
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
