// Starts the viewer, and does for it what only JavaScript can. src/viewer/platform/browser.rs is the other side.

import init, * as viewer from "./gunkview.js";
import { drawGlyph } from "./glyphs.js";
import { Keyboard } from "./keyboard.js";
import { addressOf, filesOf, linkIn, optionsOf } from "./links.js";
import { download, fromChooser, fromDrop, fromLinks } from "./sources.js";
import { Speaker } from "./speaker.js";
import { storage } from "./storage.js";
import { breathe, postToWorker } from "./tasks.js";

const SETTINGS = "gunkview settings";
/** Starts the name of each folder that the page makes up. src/support/system/batches.rs keeps those from the user. */
const BATCH_MARK = "\ufdd0";
/** This many notices are kept for a screen reader, since several can come at once. */
const MOST_NOTICES = 4;
/** The browser does not act on these keys, unless a modifier is held. */
const OWN_KEYS = /^(Arrow.*|Space|Home|Backspace|Slash|Quote|Tab|F1|F2|F4|F9)$/;

const [canvas, bar] = ["canvas", "progress"].map((tag) => document.querySelector(tag));
const [field, start, status, cancel, drop, notices, narration] = ["field", "start", "status", "cancel", "drop", "notices", "narration"].map(
  (id) => document.getElementById(id),
);
/** Every file that has been dropped, chosen or fetched, by path. Only workers read them. */
const files = new Map();
/** Maps the folder of each fetched batch of files to its `links` and the `path` to open. */
const fetched = new Map();
/** The paths that have changed on disk since they were chosen. */
let changed = new Set();
let batchCount = 0;
/** The folder of the open level's files. */
let shownBatch;
/** The `AbortController` of the link that is being fetched. */
let fetching;
let isRunning = false;
let hasWorkAtStake = false;
let isEditing = false;
let module;

const batchOf = (path) => path.split("/")[0];

function showProgress(words, fraction) {
  status.textContent = words;
  if (Number.isNaN(fraction)) bar.removeAttribute("value");
  else bar.value = fraction;
}

/** Puts a batch of files in a folder of its own, and returns the path to open. */
function addBatch(batch) {
  if (batch.size === 0) return undefined;
  batchCount += 1;
  const root = BATCH_MARK + batchCount;
  for (const [path, file] of batch) files.set(`${root}/${path}`, file);
  const tops = [...new Set([...batch.keys()].map(batchOf))];
  return tops.length === 1 ? `${root}/${tops[0]}` : root;
}

/** If a batch holds new versions of the open level's files, swaps them in, reloads and returns true. */
function replaceChanged(batch) {
  const known = [...changed, ...files.keys()].filter((path) => batchOf(path) === shownBatch);
  const places = [...batch.keys()].map((name) => !name.includes("/") && known.find((path) => path.endsWith(`/${name}`)));
  // A script is no level by itself, so it is taken even before it is asked for.
  const isWanted = (path) => changed.has(path) || (/\.bsl$/i.test(path) && !fetched.has(shownBatch));
  if (!places.every(Boolean) || !places.some(isWanted)) return false;
  for (const [index, file] of [...batch.values()].entries()) files.set(places[index], file);
  changed.clear();
  viewer.reload();
  return true;
}

/** Returns the path of the level to open, or undefined if the batch is empty or only updates the open level. */
const acceptLevel = (batch) => (replaceChanged(batch) ? undefined : addBatch(batch));

function describeChanged(paths) {
  const names = [...paths].map((path) => path.split("/").at(-1));
  const listed = names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
  const [have, them] = names.length === 1 ? ["has", "it"] : ["have", "them"];
  return `${listed} ${have} changed on disk. Drop ${them} here again, so that the browser may read ${them}.`;
}

/** Fetches a link's files behind the progress screen, unless they are here already. Returns the path to open. */
async function fetchFiles(links, controller) {
  const known = [...fetched.values()].find((batch) => batch.links.join("\n") === links.join("\n"));
  if (known) return known.path;
  start.hidden = false;
  cancel.hidden = false;
  const path = addBatch(await fromLinks(links, (name, fraction) => showProgress(`Fetching ${name}`, fraction), controller.signal));
  fetched.set(batchOf(path), { links, path });
  return path;
}

async function follow(url) {
  fetching?.abort();
  const controller = new AbortController();
  fetching = controller;
  const isOfThisPage = url.origin === location.origin && url.pathname === location.pathname;
  const links = filesOf(url).map((link) => (isOfThisPage || !URL.canParse(link, url) ? link : new URL(link, url).href));
  let path;
  let failure;
  try {
    if (links.length > 0) path = await fetchFiles(links, controller);
  } catch (error) {
    failure = error.message;
  }
  if (fetching !== controller) return;
  cancel.hidden = true;
  start.hidden = isRunning;
  showProgress("Starting", NaN);
  if (!isRunning) run();
  // A link that failed stays in the address, so that loading the page again retries it.
  if (failure) history.replaceState(null, "", addressOf(links, optionsOf(url)));
  viewer.follow(path, links[0], optionsOf(url));
  if (failure) viewer.complain(failure);
  canvas.focus();
}

globalThis.host = {
  canvas: () => canvas,
  canvasPixels() {
    const { width, height } = canvas.getBoundingClientRect();
    return Uint32Array.of(Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio));
  },
  fail(message) {
    status.textContent = message;
    start.hidden = false;
    bar.hidden = true;
  },
  notice(text) {
    notices.append(Object.assign(document.createElement("p"), { textContent: text }));
    if (notices.childElementCount > MOST_NOTICES) notices.firstElementChild.remove();
  },
  announce(words) {
    // A new element is read out even where the words are the same as before.
    narration.replaceChildren(Object.assign(document.createElement("p"), { textContent: words }));
    // The field is about to take the focus if these words are for one of the viewer's, and so it goes by them.
    field.ariaLabel = words;
  },
  keyboard: new Keyboard(canvas, field, viewer),
  speaker: new Speaker(),
  drawGlyph,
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
  claimEditingKeys: (claims) => (isEditing = claims),
  storage,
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
    return fromChooser(isFolder).then(isLevel ? acceptLevel : addBatch, complain);
  },

  breathe,
  async runInWorker(task, listen, show) {
    const result = await postToWorker({ module, files, task }, listen, show);
    if (result.changed.size > 0) {
      changed = result.changed;
      throw new Error(describeChanged(changed));
    }
    if (!result.output) throw new Error(result.error);
    for (const { name, bytes } of result.downloads) host.download(name, bytes);
    return result.output;
  },
};

async function copy(write) {
  try {
    await write();
  } catch (error) {
    viewer.complain(`the browser refused the clipboard: ${error.message}`);
  }
}

/** iOS lays its keyboard over the page, and slides the page about under it. The canvas keeps to the part that shows. */
function fitVisualViewport() {
  const { height, offsetTop, scale } = visualViewport;
  const isZoomed = scale > 1.01;
  document.body.style.maxHeight = isZoomed ? "" : `${height}px`;
  document.body.style.top = isZoomed ? "" : `${offsetTop}px`;
}

function addListeners() {
  const keep = (event) => event.preventDefault();
  const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.altKey);
  // Ctrl+D adds a bookmark, except in Edit mode.
  const isOwn = (event) => (isPlain(event) ? OWN_KEYS.test(event.code) : (isEditing ? /^[zyd]$/ : /^[zy]$/).test(event.key));
  /** Makes a listener that keeps the browser from acting on the events that pass a test. */
  const keepIf = (test) => (event) => {
    if (test(event)) keep(event);
  };
  canvas.addEventListener("keydown", keepIf(isOwn));
  canvas.addEventListener("wheel", keepIf((event) => !event.ctrlKey), { passive: false });
  canvas.addEventListener("contextmenu", keep);
  // The middle button would scroll, and the side buttons would leave the page.
  canvas.addEventListener("mousedown", keepIf((event) => event.button === 1));
  canvas.addEventListener("mouseup", keepIf((event) => event.button > 2));
  canvas.addEventListener("webglcontextlost", (event) => {
    keep(event);
    viewer.suspend();
  });
  canvas.addEventListener("webglcontextrestored", () => viewer.renew());

  host.keyboard.listen();
  host.speaker.listen();
  visualViewport.addEventListener("resize", fitVisualViewport);
  visualViewport.addEventListener("scroll", fitVisualViewport);

  addEventListener("copy", () => viewer.copy());
  addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    const link = linkIn(text);
    if (link) follow(link);
    else viewer.paste(text);
  });
  addEventListener("hashchange", (event) => follow(new URL(event.newURL)));
  addEventListener("storage", () => viewer.keepPath());
  addEventListener("beforeunload", keepIf(() => hasWorkAtStake));

  addEventListener("dragover", (event) => {
    keep(event);
    drop.hidden = false;
  });
  addEventListener("dragleave", () => (drop.hidden = true));
  addEventListener("drop", async (event) => {
    keep(event);
    fetching?.abort();
    fetching = undefined;
    drop.hidden = true;
    cancel.hidden = true;
    start.hidden = !bar.hidden;
    try {
      const path = acceptLevel(await fromDrop(event.dataTransfer));
      if (path) viewer.open(path);
    } catch (error) {
      viewer.complain(`cannot read what was dropped: ${error.message}`);
    }
  });
}

function run() {
  viewer.start();
  addListeners();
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
