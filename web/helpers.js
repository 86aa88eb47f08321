// The workers that share a survey with the task's own. src/support/crew.rs deals out their orders.

/** Each helper holds a copy of the level, so more would cost much memory for little time. */
const MOST_HELPERS = 3;

/** Starts helpers for `{ module, task }`. Returns a function for each, which takes orders and promises the replies. */
export function hireHelpers(message) {
  const count = Math.min(MOST_HELPERS, (navigator.hardwareConcurrency ?? 1) - 1);
  return Array.from({ length: count }, () => {
    const worker = new Worker("helper.js", { type: "module" });
    let failure;
    let waiting;
    worker.onerror = (event) => {
      event.preventDefault();
      failure = new Error("the browser could not start a worker");
      waiting?.reject(failure);
    };
    worker.onmessage = ({ data: { replies, error } }) => (replies ? waiting.resolve(replies) : waiting.reject(new Error(error)));
    worker.postMessage(message);
    return (orders) =>
      new Promise((resolve, reject) => {
        if (failure) throw failure;
        waiting = { resolve, reject };
        worker.postMessage({ orders }, [orders.buffer]);
      });
  });
}
