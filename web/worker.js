// Runs one task with its own copy of the program. Unlike the page, a worker may wait for a file to be read.

import init, { offer, runTask } from "./gunkview.js";
import { hireHelpers } from "./helpers.js";

const REPORT_EVERY_MS = 50;

onmessage = async ({ data: { module, files, task } }) => {
  /** A browser refuses to read a file that has changed since it was chosen. The program might carry on without it. */
  const changed = new Set();
  const downloads = [];
  let helpers = [];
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
    show: (bytes) => postMessage({ soFar: bytes.slice() }),
    hire(part) {
      helpers = hireHelpers({ module, task: part.slice() });
      return helpers.length;
    },
    ask: (helper, orders) => helpers[helper](orders.slice()),
    fetchBuiltIn() {
      // The program reads files without waiting for promises, which only this older kind of request allows.
      const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
      request.open("GET", "built-in.zip", false);
      request.send();
      if (request.status !== 200) throw new Error(`the server answered ${request.status}`);
      return new Uint8Array(request.response);
    },
    download: (name, bytes) => downloads.push({ name, bytes: bytes.slice() }),
  };
  // A panic in a task that waits for helpers is thrown outside of this function.
  onerror = (error) => {
    postMessage({ error: String(error), changed });
    return true;
  };
  onunhandledrejection = ({ reason }) => postMessage({ error: reason.message, changed });
  try {
    await init({ module_or_path: module });
    for (const [path, file] of files) offer(path, file.size);
    const output = await runTask(task);
    postMessage({ output, downloads, changed }, [output.buffer, ...downloads.map(({ bytes }) => bytes.buffer)]);
  } catch (error) {
    postMessage({ error: error.message, changed });
  }
};
