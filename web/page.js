// Starts the viewer, and does for it what only JavaScript can. src/viewer/platform/browser.rs is the other side.

import init, * as viewer from "./gunkview.js";
import { download, fromChooser, fromDrop, fromLinks } from "./sources.js";

const SETTINGS = "gunkview settings";
const POLL_MS = 100;
// The page keeps these, unless a modifier makes them the browser's.
const OWN_KEYS = /^(Arrow.*|Space|Home|Backspace|Slash|Quote|Tab|F1|F2)$/;

const [canvas, start, status, bar, drop, notices] = ["canvas", "#start", "#status", "progress", "#drop", "#notices"].map(
  (selector) => document.querySelector(selector),
);
/** All that has been offered to the viewer, by path. */
const files = new Map();
/** The stretches of them that a scout has just read. */
let reads = new Map();
let batches = 0;
let module;

function showProgress(words, fraction) {
  status.textContent = words;
  if (Number.isNaN(fraction)) bar.removeAttribute("value");
  else bar.value = fraction;
}

/** Offers files in a folder of their own, and returns the path to open. */
function offer(batch) {
  if (batch.size === 0) return undefined;
  const root = ++batches === 1 ? "files" : `files-${batches}`;
  for (const [path, file] of batch) {
    files.set(`${root}/${path}`, file);
    viewer.offer(`${root}/${path}`, file.size);
  }
  const tops = [...new Set([...batch.keys()].map((path) => path.split("/")[0]))];
  return tops.length === 1 ? `${root}/${tops[0]}` : root;
}

/** Once other files are open, the address no longer names what is shown. */
function unlink() {
  history.replaceState(null, "", location.pathname + location.hash);
}

function options() {
  return new URLSearchParams(`options=${location.hash.slice(1).replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("options");
}

globalThis.host = {
  canvas: () => canvas,
  fail(message) {
    status.textContent = message;
    [start.hidden, bar.hidden] = [false, true];
  },
  notice: (text) => (notices.textContent = text),
  setTitle(title) {
    document.title = title;
    if (!bar.hidden) start.hidden = true;
  },

  linkTo(view) {
    const query = view.startsWith("--level") ? location.search : "";
    const fragment = encodeURIComponent(view).replace(/%2C|%3D|%3A/g, decodeURIComponent);
    return `${location.origin}${location.pathname}${query}#${fragment}`;
  },
  showAddress: (view) => history.replaceState(null, "", host.linkTo(view)),
  readSettings: () => localStorage.getItem(SETTINGS) ?? "",
  writeSettings: (text) => localStorage.setItem(SETTINGS, text),

  copyText: (text) => copy(() => navigator.clipboard.writeText(text)),
  copyPng(bytes) {
    const png = new Blob([bytes.slice()], { type: "image/png" });
    copy(() => navigator.clipboard.write([new ClipboardItem({ [png.type]: png })]));
  },
  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes.slice()]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
  async choose(isFolder) {
    const path = offer(await fromChooser(isFolder));
    if (path) unlink();
    return path;
  },

  read(path, offset, length) {
    const bytes = reads.get(`${offset} ${length} ${path}`);
    if (!bytes) throw new Error("the browser could not read it; it may have changed since it was chosen");
    return bytes;
  },
  forgetReads: () => reads.clear(),
  delegate(errand, listen) {
    const worker = new Worker("worker.js", { type: "module" });
    let progress = { stage: "starting", fraction: 0 };
    let poll;
    const outcome = new Promise((resolve, reject) => {
      poll = setInterval(() => listen(progress.stage, progress.fraction) || reject(new Error("cancelled")), POLL_MS);
      worker.onerror = () => reject(new Error("the browser could not start a worker"));
      worker.onmessage = ({ data }) => {
        if (data.progress) progress = data.progress;
        else if (data.download) host.download(data.download.name, data.download.bytes);
        else if (data.error) reject(new Error(data.error));
        else {
          reads = data.reads;
          resolve(data.answer);
        }
      };
      worker.postMessage({ module, files, errand });
    });
    return outcome.finally(() => {
      clearInterval(poll);
      worker.terminate();
    });
  },
};

async function copy(write) {
  try {
    await write();
  } catch (error) {
    viewer.complain(`the browser refused the clipboard: ${error.message}`);
  }
}

function listen() {
  const keep = (event) => event.preventDefault();
  const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.altKey);
  canvas.addEventListener("keydown", (event) => isPlain(event) && OWN_KEYS.test(event.code) && keep(event));
  canvas.addEventListener("wheel", (event) => event.ctrlKey || keep(event), { passive: false });
  canvas.addEventListener("contextmenu", keep);
  // The middle button would scroll, and the side buttons leave the page.
  canvas.addEventListener("mousedown", (event) => event.button === 1 && keep(event));
  canvas.addEventListener("mouseup", (event) => event.button > 2 && keep(event));
  canvas.addEventListener("webglcontextlost", (event) => {
    keep(event);
    viewer.suspend();
  });
  canvas.addEventListener("webglcontextrestored", () => viewer.renew());

  addEventListener("copy", () => viewer.copy());
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    // A link to a view holds the view.
    viewer.paste(URL.canParse(text) && text.includes("#--") ? decodeURIComponent(new URL(text).hash.slice(1)) : text);
  });
  addEventListener("hashchange", () => options() && viewer.goTo(options()));

  addEventListener("dragover", (event) => {
    keep(event);
    drop.hidden = false;
  });
  addEventListener("dragleave", () => (drop.hidden = true));
  addEventListener("drop", async (event) => {
    keep(event);
    drop.hidden = true;
    try {
      const path = offer(await fromDrop(event.dataTransfer));
      if (!path) return;
      unlink();
      viewer.open(path);
    } catch (error) {
      viewer.complain(`cannot read what was dropped: ${error.message}`);
    }
  });
}

/** An emulated device reports the real screen's pixels. Without that figure, winit goes by the pixel ratio. */
async function distrustEmulatedPixels() {
  const entry = await new Promise((resolve) => {
    const observer = new ResizeObserver(([first]) => {
      observer.disconnect();
      resolve(first);
    });
    observer.observe(canvas);
  });
  const reported = entry.devicePixelContentBoxSize?.[0].inlineSize;
  if (Math.abs(reported - entry.contentRect.width * devicePixelRatio) > 2) {
    delete ResizeObserverEntry.prototype.devicePixelContentBoxSize;
  }
}

async function main() {
  const program = await download("gunkview_bg.wasm", (fraction) => showProgress("Loading gunkview", fraction));
  showProgress("Starting", NaN);
  module = await WebAssembly.compile(await program.arrayBuffer());
  await init({ module_or_path: module });

  const links = new URLSearchParams(location.search).getAll("open");
  let failure;
  const linked = await fromLinks(links, (name, fraction) => showProgress(`Fetching ${name}`, fraction)).catch((error) => {
    failure = error.message;
    return new Map();
  });
  await distrustEmulatedPixels();
  // The link's view is of a level that did not come.
  viewer.start(offer(linked), failure ? "" : options());
  if (failure) viewer.complain(failure);
  listen();
  canvas.focus();
}

main().catch((error) => host.fail(`gunkview could not start: ${error.message}`));
