// Prints what the site costs to open a link to level2, and to survey it. scripts/benchmark runs it.
// Usage: node timing.js FOLDER_WITH_LEVEL2

import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";

import { BACKENDS, SITE, Site } from "./site.js";

const FILES = ["level2_Final.dat", "level2_Final.raw", "level0_Final.dat", "level0_Final.raw"];
const LINK = `/?${FILES.map((name) => `open=/level/${name}`).join("&")}#${encodeURIComponent("--camera=-490,18,-256,-90,0")}`;
const RUNS = 3;
/** A level is uploaded and drawn within this time of its worker's end. */
const SETTLING_MS = 2500;

const paths = readdirSync(process.argv[2], { recursive: true }).map((path) => join(process.argv[2], path));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs in the page. It notes each long task, and each wait for WebGL's compiler. WebGPU compiles in the background. */
function watchTasks() {
  globalThis.tasks = [];
  globalThis.waits = [];
  new PerformanceObserver((list) => globalThis.tasks.push(...list.getEntries())).observe({ type: "longtask" });
  for (const name of ["compileShader", "linkProgram", "getShaderParameter", "getProgramParameter", "getShaderInfoLog", "getProgramInfoLog"]) {
    const call = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      const startTime = performance.now();
      const result = call.apply(this, values);
      globalThis.waits.push({ startTime, duration: performance.now() - startTime });
      return result;
    };
  }
}

/** Runs in the page. It leaves out the driver's compiling. A browser reports no task under 50 ms. */
function takeLongestTask() {
  const isIn = (task) => (wait) => wait.startTime >= task.startTime && wait.startTime < task.startTime + task.duration;
  const own = (task) => globalThis.waits.filter(isIn(task)).reduce((time, wait) => time - wait.duration, task.duration);
  return Math.max(50, ...globalThis.tasks.splice(0).map(own));
}

async function open(site) {
  const prepare = async (page) => {
    await page.addInitScript(watchTasks);
    await page.route((url) => url.pathname.startsWith("/level/"), (route) => {
      const name = basename(new URL(route.request().url()).pathname);
      return route.fulfill({ path: paths.find((path) => basename(path) === name) });
    });
  };
  const visit = await site.visit({ after() {} }, LINK, { prepare, viewport: { width: 1280, height: 720 } });
  await visit.shows("level2");
  await visit.page.waitForTimeout(SETTLING_MS);
  return visit;
}

for (const backend of Object.keys(BACKENDS)) {
  const site = new Site();
  await site.start(backend);
  const [starting, opening] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    const visit = await open(site);
    starting.push(await visit.page.evaluate(takeLongestTask));
    await visit.timeWorker(() => visit.drop(FILES.map((name) => ({ address: `/level/${name}` }))));
    await visit.page.waitForTimeout(SETTLING_MS);
    opening.push(await visit.page.evaluate(takeLongestTask));
    await visit.page.context().close();
  }
  const [cold, warm] = [starting, opening].map((times) => median(times).toFixed(0));
  console.log(`${backend}: the longest task takes ${cold} ms as a link starts the page, and ${warm} ms as a running page opens the level`);
  if (backend === "webgl2") {
    const ours = new Set(site.requests.map(({ url }) => basename(new URL(url, site.origin).pathname) || "index.html"));
    const sizes = [...ours].map((name) => gzipSync(readFileSync(join(SITE, name)), { level: 9 }).length);
    console.log(`the link downloads ${(sizes.reduce((sum, size) => sum + size) / 1e6).toFixed(2)} MB of the site, under gzip`);
    const visit = await open(site);
    await visit.page.keyboard.press("h");
    for (const job of ["survey the views", "explore from the start"]) console.log(`"${job}" takes ${(await visit.timeWorker(() => visit.command(job))).toFixed(1)} s`);
  }
  await site.stop();
}
