// Starts the viewer, and does for it what only JavaScript can. src/viewer/platform/browser.rs is the other side.

import init, * as viewer from "./gunkview.js";
import { addressOf, filesOf, linkIn, optionsOf } from "./links.js";
import { download, fromChooser, fromDrop, fromLinks } from "./sources.js";

const SETTINGS = "gunkview settings";
const POLL_MS = 100;
/** Of those that are kept for a screen reader. Several can come at once. */
const MOST_NOTICES = 4;
// The page keeps these, unless a modifier makes them the browser's.
const OWN_KEYS = /^(Arrow.*|Space|Home|Backspace|Slash|Quote|Tab|F1|F2|F9)$/;

const [canvas, start, status, bar, cancel, drop, notices] = ["canvas", "#start", "#status", "progress", "#cancel", "#drop", "#notices"].map(
  (selector) => document.querySelector(selector),
);
/** All that has been offered to the viewer, by path. */
const files = new Map();
/** By the folder of each batch that was fetched, its `links` and the `path` to open. */
const fetched = new Map();
/** The paths that have changed on disk since they were chosen. */
let changed = new Set();
/** The stretches of the files that a scout has just read. */
let reads = new Map();
let batches = 0;
/** The folder of the open level's files. */
let shownBatch;
/** The `AbortController` of the link that is being fetched. */
let fetching;
let isRunning = false;
let hasWorkAtStake = false;
let module;

const batchOf = (path) => path.split("/")[0];

function showProgress(words, fraction) {
  status.textContent = words;
  if (Number.isNaN(fraction)) bar.removeAttribute("value");
  else bar.value = fraction;
}

function offerOne(path, file) {
  files.set(path, file);
  viewer.offer(path, file.size);
}

/** Offers files in a folder of their own, and returns the path to open. */
function offer(batch) {
  if (batch.size === 0) return undefined;
  const root = ++batches === 1 ? "files" : `files-${batches}`;
  batch.forEach((file, path) => offerOne(`${root}/${path}`, file));
  const tops = [...new Set([...batch.keys()].map(batchOf))];
  return tops.length === 1 ? `${root}/${tops[0]}` : root;
}

/** Puts files that were asked for again in the place of the open level's, and reloads. False if they are others. */
function renewChanged(batch) {
  const known = [...changed, ...files.keys()].filter((path) => batchOf(path) === shownBatch);
  const places = [...batch.keys()].map((name) => !name.includes("/") && known.find((path) => path.endsWith(`/${name}`)));
  // A script is no level by itself, so it is taken even before it is asked for.
  const isWanted = (path) => changed.has(path) || (/\.bsl$/i.test(path) && !fetched.has(shownBatch));
  if (!places.every(Boolean) || !places.some(isWanted)) return false;
  [...batch.values()].forEach((file, index) => offerOne(places[index], file));
  changed.clear();
  viewer.reload();
  return true;
}

/** The path of the level to open, unless there is none. */
const take = (batch) => (renewChanged(batch) ? undefined : offer(batch));

function askAgainFor(paths) {
  changed = paths;
  const names = [...paths].map((path) => path.split("/").at(-1));
  const listed = names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
  const [have, them] = names.length === 1 ? ["has", "it"] : ["have", "them"];
  return new Error(`${listed} ${have} changed on disk. Drop ${them} here again, so that the browser may read ${them}.`);
}

/** Fetches a link's files under a cover, unless they are here already. Returns the path to open. */
async function fetchFiles(links, controller) {
  const known = [...fetched.values()].find((batch) => batch.links.join("\n") === links.join("\n"));
  if (known) return known.path;
  start.hidden = cancel.hidden = false;
  const path = offer(await fromLinks(links, (name, fraction) => showProgress(`Fetching ${name}`, fraction), controller.signal));
  fetched.set(batchOf(path), { links, path });
  return path;
}

async function follow(url) {
  fetching?.abort();
  const controller = (fetching = new AbortController());
  const isOfThisPage = url.origin === location.origin && url.pathname === location.pathname;
  const links = filesOf(url).map((link) => (isOfThisPage || !URL.canParse(link, url) ? link : new URL(link, url).href));
  let path, failure;
  if (links.length > 0) path = await fetchFiles(links, controller).catch((error) => void (failure = error.message));
  if (fetching !== controller) return;
  cancel.hidden = true;
  start.hidden = isRunning;
  showProgress("Starting", NaN);
  if (!isRunning) await run();
  // Loading the page again then tries it again.
  if (failure) history.replaceState(null, "", addressOf(links, optionsOf(url)));
  viewer.follow(path, links[0], optionsOf(url));
  if (failure) viewer.complain(failure);
  canvas.focus();
}

globalThis.host = {
  canvas: () => canvas,
  fail(message) {
    status.textContent = message;
    [start.hidden, bar.hidden] = [false, true];
  },
  notice(text) {
    notices.append(Object.assign(document.createElement("p"), { textContent: text }));
    if (notices.childElementCount > MOST_NOTICES) notices.firstElementChild.remove();
  },
  setTitle(title) {
    document.title = title;
    if (!bar.hidden && cancel.hidden) start.hidden = true;
  },

  linkTo: (batch, view) => addressOf(fetched.get(batch)?.links ?? [], view),
  wasFetched: (batch) => fetched.has(batch),
  showAddress(batch, view) {
    shownBatch = batch;
    history.replaceState(null, "", host.linkTo(batch, view));
  },
  askBeforeLeaving: (asks) => (hasWorkAtStake = asks),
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
  choose(isFolder, isLevel) {
    const complain = (error) => viewer.complain(`cannot read what was chosen: ${error.message}`);
    return fromChooser(isFolder).then(isLevel ? take : offer, complain);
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
        else if (data.changed.size > 0) reject(askAgainFor(data.changed));
        else if (data.error) reject(new Error(data.error));
        else {
          reads = data.reads;
          for (const { name, bytes } of data.downloads) host.download(name, bytes);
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
  const isOwn = (event) => (isPlain(event) ? OWN_KEYS.test(event.code) : /^[zy]$/.test(event.key));
  canvas.addEventListener("keydown", (event) => isOwn(event) && keep(event));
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
    const link = linkIn(text);
    if (link) follow(link);
    else viewer.paste(text);
  });
  addEventListener("hashchange", (event) => follow(new URL(event.newURL)));
  addEventListener("storage", () => viewer.keepPath());
  addEventListener("beforeunload", (event) => hasWorkAtStake && keep(event));

  addEventListener("dragover", (event) => {
    keep(event);
    drop.hidden = false;
  });
  addEventListener("dragleave", () => (drop.hidden = true));
  addEventListener("drop", async (event) => {
    keep(event);
    fetching?.abort();
    fetching = undefined;
    drop.hidden = cancel.hidden = true;
    start.hidden = !bar.hidden;
    try {
      const path = take(await fromDrop(event.dataTransfer));
      if (path) viewer.open(path);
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

async function run() {
  await distrustEmulatedPixels();
  viewer.start();
  listen();
  isRunning = true;
}

async function main() {
  const program = await download("gunkview_bg.wasm", (fraction) => showProgress("Loading gunkview", fraction));
  showProgress("Starting", NaN);
  module = await WebAssembly.compile(await program.arrayBuffer());
  await init({ module_or_path: module });
  cancel.onclick = () => fetching.abort(new Error("you cancelled it"));
  await follow(new URL(location.href));
}

main().catch((error) => host.fail(`gunkview could not start: ${error.message}`));
