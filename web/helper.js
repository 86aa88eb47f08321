// Carries out orders for another worker. The first message has the task, and each later one has orders.

import init, { HelperWorker } from "./gunkview.js";

let helper;

onmessage = async ({ data: { module, task, orders } }) => {
  helper ??= init({ module_or_path: module }).then(() => new HelperWorker(task));
  if (!orders) return;
  try {
    const replies = (await helper).answer(orders);
    postMessage({ replies }, [replies.buffer]);
  } catch (error) {
    postMessage({ error: error.message });
  }
};
