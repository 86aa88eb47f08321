// Carries out orders for another worker. The first message has the task, and each later one has orders.

import init, { HiredHand } from "./gunkview.js";

let hand;

onmessage = async ({ data: { module, task, orders } }) => {
  hand ??= init({ module_or_path: module }).then(() => new HiredHand(task));
  if (!orders) return;
  try {
    const replies = (await hand).answer(orders);
    postMessage({ replies }, [replies.buffer]);
  } catch (error) {
    postMessage({ error: error.message });
  }
};
