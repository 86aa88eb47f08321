// Starts a worker for a task, and waits for it. src/viewer/platform/worker.rs encodes the task and decodes its output.

const POLL_MS = 100;

/**
 * Posts `{ module, files, task }` to a new worker, and returns its last message. That has the set of `changed` paths,
 * and either an `error` or the `output` and the `downloads`.
 * `listen` is told the stage and its fraction from time to time, and cancels the task by returning false.
 * `show` gets each output so far.
 */
export async function postToWorker(message, listen, show) {
  const worker = new Worker("worker.js", { type: "module" });
  let progress = { stage: "starting", fraction: 0 };
  let poll;
  try {
    return await new Promise((resolve, reject) => {
      poll = setInterval(() => {
        if (!listen(progress.stage, progress.fraction)) reject(new Error("cancelled"));
      }, POLL_MS);
      worker.onerror = () => reject(new Error("the browser could not start a worker"));
      worker.onmessage = ({ data }) => {
        if (data.progress) progress = data.progress;
        else if (data.soFar) show(data.soFar);
        else resolve(data);
      };
      worker.postMessage(message, [message.task.buffer]);
    });
  } finally {
    clearInterval(poll);
    worker.onmessage = null;
    worker.terminate();
  }
}

/** Resolves in a task of its own. Unlike a timer, that is not put off in a hidden tab. */
export function breathe() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
