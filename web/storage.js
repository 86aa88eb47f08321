// The files that the viewer keeps for itself, as items of local storage. src/viewer/platform/page_storage.rs uses them.

/** Other programs on the same site share the storage. */
const PREFIX = "gunkview file ";

export const storage = {
  paths: () => Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])),
  read: (path) => localStorage.getItem(PREFIX + path),
  write: (path, text) => localStorage.setItem(PREFIX + path, text),
  remove: (path) => localStorage.removeItem(PREFIX + path),
};
