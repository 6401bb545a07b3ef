// The Word file that was opened last, kept in the browser so that it can get comments after a reload.

const held = new Map(); // by its id, also where the browser forbids storage

const done = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function inStore(mode, action) {
  const opening = indexedDB.open("segue");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await done(opening);
  return done(action(database.transaction("files", mode).objectStore("files"))).finally(() => database.close());
}

/** Gives the id to ask for it by. */
export async function keepOriginal(bytes) {
  const id = String(Math.random());
  held.set(id, bytes);
  await inStore("readwrite", (files) => files.put({ id, bytes }, "word")).catch(() => null);
  return id;
}

export async function original(id) {
  const kept = await inStore("readonly", (files) => files.get("word")).catch(() => null);
  return held.get(id) ?? (kept?.id === id ? kept.bytes : null);
}
