// Where files come from: a link, a drop or a chooser. Each gives a Map from relative paths to Blobs.

import { unescaped } from "./links.js";

// The first two limits are those of the desktop program, for one file and for the entries of a folder.
const MOST_BYTES = 2 ** 30;
const MOST_FILES = 100_000;
const MOST_LINKED = 64;
const TIMEOUT_SECONDS = 20;

/**
 * Fetches a URL as a Blob. It calls `progress` with a fraction, or with NaN where the size is not known.
 * It fails when the server falls silent, or when the signal `cancelled` fires.
 */
export async function download(url, progress, cancelled) {
  const silence = new AbortController();
  const signal = AbortSignal.any([silence.signal, cancelled ?? []].flat());
  let timer;
  const onProgress = (fraction) => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(new Error(`the server sent nothing for ${TIMEOUT_SECONDS} seconds`)), TIMEOUT_SECONDS * 1000);
    progress(fraction);
  };
  try {
    onProgress(NaN);
    return await receive(url, onProgress, signal);
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}

async function receive(url, progress, signal) {
  const response = await fetch(url, { credentials: "omit", referrerPolicy: "no-referrer", signal }).catch(() => {
    throw new Error("the server cannot be reached, or does not let other sites read from it (CORS)");
  });
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());

  const expected = Number(response.headers.get("content-length") ?? NaN);
  const reader = response.body.getReader();
  const chunks = [];
  for (let bytes = 0; !(Math.max(bytes, expected || 0) > MOST_BYTES); ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(chunks);
    chunks.push(value);
    bytes += value.length;
    // A compressed answer gives its length before it is unpacked.
    progress(bytes > expected ? NaN : bytes / expected);
  }
  await reader.cancel();
  throw new Error("it is over the limit of 1 GiB");
}

/** The last part of the URL's path, made safe as a file name. */
function nameOf(url) {
  const name = unescaped(url.pathname.split("/").findLast((part) => part) ?? "");
  return name.replace(/[/\\]/g, "_").replace(/^\.*$/, "file");
}

export async function fromLinks(links, progress, cancelled) {
  if (links.length > MOST_LINKED) throw new Error(`a link may name ${MOST_LINKED} files, not ${links.length}`);
  const files = new Map();
  for (const link of new Set(links)) {
    try {
      const url = new URL(link, location.href);
      if (!["http:", "https:"].includes(url.protocol)) throw new Error("only http and https addresses are fetched");
      if (files.has(nameOf(url))) throw new Error("the link has another file of that name; put them in a zip");
      files.set(nameOf(url), await download(url, (fraction) => progress(nameOf(url), fraction), cancelled));
    } catch (error) {
      throw new Error(`cannot fetch ${link}: ${error.message}`, { cause: error });
    }
  }
  return files;
}

export async function fromDrop(transfer) {
  const files = new Map();
  const add = async (entry, path) => {
    if (files.size >= MOST_FILES) throw new Error(`that is over the limit of ${MOST_FILES} files`);
    if (entry.isFile) return files.set(path, await new Promise((...settle) => entry.file(...settle)));
    // A folder hands over its entries a hundred at a time.
    const reader = entry.createReader();
    for (let some; (some = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
      await Promise.all(some.map((child) => add(child, `${path}/${child.name}`)));
    }
  };
  // The items are gone once this function first waits.
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  for (const { entry, file } of dropped) {
    if (entry?.isDirectory) await add(entry, entry.name);
    else files.set(file.name, file);
  }
  return files;
}

/** Opens the browser's file chooser. The Map is empty if the user cancels. */
export function fromChooser(isFolder) {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, webkitdirectory: isFolder });
  return new Promise((resolve, reject) => {
    const named = (file) => [file.webkitRelativePath || file.name, file];
    input.onchange = input.oncancel = () => {
      if (input.files.length > MOST_FILES) reject(new Error(`that is over the limit of ${MOST_FILES} files`));
      else resolve(new Map([...input.files].map(named)));
    };
    input.click();
  });
}
