// Runs one task with its own copy of the program. Unlike the page, a worker may wait for a file to be read.

import init, { offer, runTask } from "./gunkview.js";

const REPORT_EVERY_MS = 50;

onmessage = async ({ data: { module, files, task } }) => {
  /** A browser refuses to read a file that has changed since it was chosen. The program might carry on without it. */
  const changed = new Set();
  const downloads = [];
  let lastReport = { stage: "", at: 0 };
  globalThis.host = {
    read(path, offset, length) {
      try {
        return new Uint8Array(new FileReaderSync().readAsArrayBuffer(files.get(path).slice(offset, offset + length)));
      } catch (error) {
        if (error instanceof DOMException) changed.add(path);
        throw error;
      }
    },
    report(stage, fraction) {
      if (stage === lastReport.stage && performance.now() - lastReport.at < REPORT_EVERY_MS) return;
      lastReport = { stage, at: performance.now() };
      postMessage({ progress: { stage, fraction } });
    },
    download: (name, bytes) => downloads.push({ name, bytes: bytes.slice() }),
  };
  try {
    await init({ module_or_path: module });
    for (const [path, file] of files) offer(path, file.size);
    const output = runTask(task);
    postMessage({ output, downloads, changed }, [output.buffer, ...downloads.map(({ bytes }) => bytes.buffer)]);
  } catch (error) {
    postMessage({ error: error.message, changed });
  }
};
