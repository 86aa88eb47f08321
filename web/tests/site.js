// Serves the built site, with ../shared under /shared, and opens it in Chromium. Nothing under /silent is answered.

import { execSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import { PNG } from "pngjs";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SHARED = join(ROOT, "../shared");
export const SITE = join(ROOT, "target/web");
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm", ".png": "image/png" };

const QUIET = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-audio-output"];
const WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
const WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-webgpu-adapter=swiftshader"];
/** Chromium's arguments for each backend, by the name of the canvas's context. */
export const BACKENDS = { webgl2: WEBGL, webgpu: [...WEBGL, ...WEBGPU] };

export class Site {
  /** The `url` and `cookie` of every request so far. */
  requests = [];

  async start(backend) {
    this.server = createServer(async (request, response) => {
      this.requests.push({ url: request.url, cookie: request.headers.cookie });
      if (request.url.startsWith("/silent/")) return;
      const path = normalize(decodeURIComponent(new URL(request.url, "http://localhost").pathname)).replace(/\/$/, "/index.html");
      const file = path.startsWith("/shared/") ? join(SHARED, path.slice(7)) : join(SITE, path);
      const body = await readFile(file).catch(() => null);
      response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
    });
    await new Promise((listening) => this.server.listen(0, "127.0.0.1", listening));
    this.origin = `http://127.0.0.1:${this.server.address().port}`;
    const executablePath = execSync("command -v chromium", { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({ executablePath, args: [...QUIET, ...BACKENDS[backend]] });
  }

  async stop() {
    await this.browser?.close();
    this.server.close();
  }

  /** Opens an address in a profile of its own, which ends with the test. `prepare` sees the page before it loads. */
  async visit(test, address, { prepare, ...options } = {}) {
    const context = await this.browser.newContext({ viewport: { width: 960, height: 540 }, ...options });
    context.setDefaultTimeout(120_000);
    test.after(() => context.close());
    const visit = new Visit(await context.newPage());
    await prepare?.(visit.page);
    await visit.page.goto(new URL(address, this.origin).href);
    return visit;
  }
}

class Visit {
  errors = [];

  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  shows(level) {
    return this.page.waitForFunction((title) => document.title === title, `${level} - gunkview`);
  }

  says(words) {
    return this.page.locator("#notices", { hasText: words }).waitFor({ state: "attached" });
  }

  addressHas(words) {
    return this.page.waitForFunction((part) => decodeURIComponent(location.hash).includes(part), words);
  }

  async frames(count = 3) {
    while (count--) await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  announces(words) {
    return this.page.locator("#narration", { hasText: words }).waitFor({ state: "attached" });
  }

  /** Waits until the element that matches the selector has the focus. */
  focuses(selector) {
    return this.page.locator(`${selector}:focus`).waitFor({ state: "attached" });
  }

  /** The text of the viewer's focused field, as the viewer copies it. All of it is then selected. */
  async typedText() {
    await this.page.evaluate(() => void (globalThis.copied = new Promise((resolve) => (host.copyText = resolve))));
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.press("Control+c");
    return this.page.evaluate(() => globalThis.copied);
  }

  async command(words) {
    await this.page.keyboard.press("p");
    await this.frames();
    await this.page.keyboard.type(words);
    await this.frames();
    await this.page.keyboard.press("Enter");
  }

  /** Does something that starts a worker, and waits until that has ended. Returns the seconds for which that lived. */
  async timeWorker(act) {
    const ended = this.page.waitForEvent("worker", (worker) => worker.url().endsWith("/worker.js")).then(async (worker) => {
      const from = performance.now();
      await new Promise((closed) => worker.on("close", closed));
      return (performance.now() - from) / 1000;
    });
    await act();
    return ended;
  }

  paste(text) {
    return this.page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, text);
  }

  async downloaded(act) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), act()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** The picture as the viewer saves it. */
  async picture() {
    return PNG.sync.read((await this.downloaded(() => this.page.keyboard.press("F2"))).bytes);
  }

  /** The page as the browser shows it. */
  async screen() {
    await this.frames();
    return PNG.sync.read(await this.page.screenshot());
  }

  /** Drops files from the disk, which the test can change afterwards. */
  async dropFromDisk(files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 400, y: 200, data });
  }

  /** Drops files that are fetched from the site. */
  drop(addresses) {
    return this.page.evaluate(async (all) => {
      const dataTransfer = new DataTransfer();
      for (const { address, length } of all) {
        const bytes = (await (await fetch(address)).blob()).slice(0, length);
        dataTransfer.items.add(new File([bytes], address.split("/").at(-1)));
      }
      dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    }, addresses);
  }
}

export function countPixels({ data }, isWanted) {
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += isWanted(data[at], data[at + 1], data[at + 2]);
  return count;
}

/** The mean difference of a channel, out of 255, once both pictures are shrunk to 160 x 90. */
export function meanDifference(...pictures) {
  const [ours, theirs] = pictures.map(({ width, height, data }) => {
    const sums = new Float64Array(160 * 90 * 3);
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const cell = Math.floor((y * 90) / height) * 160 + Math.floor((x * 160) / width);
        for (const channel of [0, 1, 2]) sums[3 * cell + channel] += (data[4 * (y * width + x) + channel] * 160 * 90) / (width * height);
      }
    }
    return sums;
  });
  return ours.reduce((sum, value, index) => sum + Math.abs(value - theirs[index]), 0) / ours.length;
}
