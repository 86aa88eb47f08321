// The workers that share a survey with the task's own. src/support/crew.rs deals out their orders.

/** Each helper holds a copy of the level, so more would cost much memory for little time. */
const MOST_HELPERS = 3;

/** Starts helpers for `{ module, task }`. Returns a function for each, which takes orders and promises the replies. */
export function hireHelpers(message) {
  const count = Math.min(MOST_HELPERS, (navigator.hardwareConcurrency ?? 1) - 1);
  return Array.from({ length: count }, () => {
    const worker = new Worker("helper.js", { type: "module" });
    const failure = new Promise((_, reject) => {
      worker.onerror = () => reject(new Error("the browser could not start a worker"));
    });
    worker.postMessage(message);
    return (orders) => {
      const answer = new Promise((resolve, reject) => {
        worker.onmessage = ({ data: { replies, error } }) => (replies ? resolve(replies) : reject(new Error(error)));
      });
      worker.postMessage({ orders }, [orders.buffer]);
      return Promise.race([answer, failure]);
    };
  });
}
