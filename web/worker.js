// Does one errand with its own copy of the program. Unlike the page, it can wait for a file.

import init, { offer, work } from "./gunkview.js";

const REPORT_EVERY_MS = 50;

onmessage = async ({ data: { module, files, errand } }) => {
  const reads = new Map();
  /** A browser refuses a file that has changed since it was chosen. The program would carry on without it. */
  const changed = new Set();
  const downloads = [];
  let reported = { stage: "", at: 0 };
  globalThis.host = {
    read(path, offset, length) {
      try {
        const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(files.get(path).slice(offset, offset + length)));
        reads.set(`${offset} ${length} ${path}`, bytes);
        return bytes;
      } catch (error) {
        if (error instanceof DOMException) changed.add(path);
        throw error;
      }
    },
    report(stage, fraction) {
      if (stage === reported.stage && performance.now() - reported.at < REPORT_EVERY_MS) return;
      reported = { stage, at: performance.now() };
      postMessage({ progress: { stage, fraction } });
    },
    download: (name, bytes) => downloads.push({ name, bytes: bytes.slice() }),
  };
  try {
    await init({ module_or_path: module });
    files.forEach((file, path) => offer(path, file.size));
    const answer = work(errand);
    // Only a scout's are wanted, and it has nothing else to say.
    const wanted = answer === "null" ? reads : new Map();
    const buffers = [...wanted.values(), ...downloads.map(({ bytes }) => bytes)].map((bytes) => bytes.buffer);
    postMessage({ answer, reads: wanted, downloads, changed }, buffers);
  } catch (error) {
    postMessage({ error: error.message, changed });
  }
};
