// Where files come from: a link, a drop or a chooser. Each gives a Map from relative paths to Blobs.

// As for a file on disk, and a folder's entries.
const MOST_BYTES = 2 ** 30;
const MOST_FILES = 100_000;
const MOST_LINKED = 64;

/** Calls `progress` with a fraction, or with NaN where the size is not known. */
export async function download(url, progress) {
  const response = await fetch(url, { credentials: "omit", referrerPolicy: "no-referrer" }).catch(() => {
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

/** The last part of its path, as one harmless name. */
function nameOf(url) {
  const last = url.pathname.split("/").findLast((part) => part) ?? "";
  const name = new URLSearchParams(`name=${last.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("name");
  return name.replace(/[/\\]/g, "_").replace(/^\.*$/, "file");
}

export async function fromLinks(links, progress) {
  if (links.length > MOST_LINKED) throw new Error(`a link may name ${MOST_LINKED} files, not ${links.length}`);
  const files = new Map();
  for (const link of links) {
    try {
      const url = new URL(link, location.href);
      if (!["http:", "https:"].includes(url.protocol)) throw new Error("only http and https addresses are fetched");
      files.set(nameOf(url), await download(url, (fraction) => progress(nameOf(url), fraction)));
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

/** Empty if the user cancels. */
export function fromChooser(isFolder) {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, webkitdirectory: isFolder });
  return new Promise((resolve) => {
    const named = (file) => [file.webkitRelativePath || file.name, file];
    input.onchange = input.oncancel = () => resolve(new Map([...input.files].slice(0, MOST_FILES).map(named)));
    input.click();
  });
}
