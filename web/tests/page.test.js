// The site that scripts/web has built, in Chromium, on each backend. It needs ../shared.

import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, before, describe, it } from "node:test";

import { PNG } from "pngjs";

import { BACKENDS, SHARED, Site, countPixels, meanDifference } from "./site.js";

const LEVEL_9 = ["level9_Final.dat", "level9_Final.raw", "level0_Final.dat", "level0_Final.raw"].map(
  (name) => `/shared/oni/world/pc/GameDataFolder/${name}`,
);
const [VIEW] = JSON.parse(readFileSync(`${SHARED}/oni/world/expected.json`)).views;
const STILL = "--camera 0,18,-150,0,-10 --time 0";
const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 390, height: 720 } };
const SMALL = { viewport: { width: 640, height: 360 } };
/** The address follows the camera within this time. */
const SAVE_DELAY_MS = 2500;

const linkTo = (files, options) => `/?${files.map((file) => `open=${file}`).join("&")}#${encodeURIComponent(options)}`;
const isSelection = (r, g, b) => r === 255 && g === 214 && b === 64;
const isLit = (r, g, b) => r + g + b > 200;

for (const backend of Object.keys(BACKENDS)) {
  describe(backend, () => {
    const site = new Site();
    before(() => site.start(backend));
    after(() => site.stop());

    it("shows the built-in level, picks, follows a resize, and gives a link that reopens its view", async (test) => {
      const visit = await site.visit(test, linkTo([], STILL));
      const { page } = visit;
      await visit.shows("built-in");
      assert(await page.evaluate((name) => document.querySelector("canvas").getContext(name) !== null, backend));
      const first = await visit.screen();
      assert(countPixels(first, isLit) > 50_000 && countPixels(first, isSelection) === 0);

      await page.mouse.click(620, 330, { delay: 30 });
      assert(countPixels(await visit.screen(), isSelection) > 30);
      assert.equal(countPixels(await visit.picture(), isSelection), 0);

      await page.keyboard.press("4");
      await page.keyboard.press("w", { delay: 300 });
      await visit.addressHas("--show bnv");
      assert(!decodeURIComponent(page.url()).includes("0,18,-150,"));
      assert.match(await page.evaluate(() => localStorage.getItem("gunkview settings")), /--show bnv/);

      await page.keyboard.press("Escape");
      await page.keyboard.press("h");
      await page.setViewportSize({ width: 640, height: 360 });
      await visit.frames(8);
      const shown = await visit.picture();
      assert.deepEqual([shown.width, shown.height], [640, 360]);

      const again = await site.visit(test, `${page.url()}%20--no-panels`, { viewport: { width: 640, height: 360 } });
      await again.shows("built-in");
      assert(meanDifference(await again.picture(), shown) < 0.5);
      assert.deepEqual([...visit.errors, ...again.errors], []);
    });

    it("fetches level 9 without credentials, draws it as the reference does, and exports it", async (test) => {
      const prepare = (page) => page.context().addCookies([{ name: "secret", value: "1", url: site.origin }]);
      const options = `--camera=${VIEW.camera} --time 0 --no-panels`;
      const visit = await site.visit(test, linkTo(LEVEL_9, options), { prepare, viewport: { width: 1280, height: 720 } });
      await visit.shows("level9");
      const difference = meanDifference(await visit.picture(), PNG.sync.read(readFileSync(`${SHARED}/oni/world/pictures/${VIEW.picture}`)));
      test.diagnostic(`mean difference ${difference.toFixed(2)}`);
      assert(difference < 3);
      assert.deepEqual(site.requests.filter(({ url }) => LEVEL_9.includes(url)).map(({ cookie }) => cookie), Array(4).fill(undefined));

      const { name, bytes } = await visit.downloaded(() => visit.command("export gltf"));
      assert.deepEqual([name, bytes.toString("latin1", 0, 4)], ["level9.glb", "glTF"]);
      assert.deepEqual(visit.errors, []);
    });

    it("draws sprites, flares and decals in the reference's colours", async (test) => {
      const [{ camera, tick, probes }] = JSON.parse(readFileSync(`${SHARED}/oni/particles/expected.json`)).views;
      const names = ["level11_Final.dat", "level11_Final.raw", "level0_Final.dat", "level0_Final.raw", "IGMD/boilers/main.bsl"];
      const files = names.map((name) => `/shared/oni/particles/pc/GameDataFolder/${name}`);
      const link = linkTo(files, `--camera=${camera} --time ${tick} --no-panels`);
      const visit = await site.visit(test, link, { viewport: { width: 1280, height: 720 } });
      await visit.shows("level11");
      const { data, width } = await visit.picture();
      const isWrong = ({ at: [x, y], rgb }) => rgb.some((wanted, channel) => Math.abs(data[4 * (y * width + x) + channel] - wanted) > 4);
      assert(probes.length > 100);
      assert.deepEqual(probes.filter(isWrong), []);
      assert.deepEqual(visit.errors, []);
    });

    it("opens dropped files, and keeps the level when one is damaged", async (test) => {
      const visit = await site.visit(test, linkTo([], STILL));
      await visit.shows("built-in");
      await visit.drop([{ address: LEVEL_9[0], length: 300 }]);
      await visit.says(/^error: .*level9_Final\.dat/);
      await visit.shows("built-in");
      await visit.drop(LEVEL_9.map((address) => ({ address })));
      await visit.shows("level9");
      await visit.drop([{ address: "/shared/ff7/md1stin" }]);
      await visit.shows("md1stin");
      assert(countPixels(await visit.picture(), isLit) > 10_000);
      assert.deepEqual(visit.errors, []);
    });

    if (backend !== "webgl2") return;

    it("verifies a game, and opens a zip among other files", async (test) => {
      const visit = await site.visit(test, linkTo(LEVEL_9, STILL));
      await visit.shows("level9");
      await visit.command("verify");
      await visit.says("These are not the files of the PC game's CD");
      await visit.drop(["/shared/cases/zip-with-extras/yard.zip", "/shared/README.md"].map((address) => ({ address })));
      await visit.shows("level1");
      assert.deepEqual(visit.errors, []);
    });

    it("fetches the built-in level only to show it, and shares a survey among workers", async (test) => {
      const asked = (name, since) => site.requests.slice(since).filter(({ url }) => url.endsWith(name)).length;
      const since = site.requests.length;
      const visit = await site.visit(test, linkTo(LEVEL_9, `--camera=${VIEW.camera} --time 0 --no-panels`), SMALL);
      await visit.shows("level9");
      const before = await visit.screen();
      await visit.timeWorker(() => visit.command("survey the views"));
      assert(meanDifference(await visit.screen(), before) >= 1);
      const cores = await visit.page.evaluate(() => navigator.hardwareConcurrency);
      assert.deepEqual([asked("/helper.js", since) > 0, asked("/built-in.zip", since)], [cores > 1, 0]);

      await visit.command("built-in level");
      await visit.shows("built-in");
      assert.equal(asked("/built-in.zip", since), 1);
      assert.deepEqual(visit.errors, []);
    });

    it("names the cause of a failed fetch, as text", async (test) => {
      const visit = await site.visit(test, linkTo([encodeURIComponent("/<img src=x>.dat")], STILL));
      await visit.says("cannot fetch /<img src=x>.dat: the server answered 404");
      await visit.shows("built-in");
      assert.equal(await visit.page.locator("img").count(), 1);
      await visit.page.keyboard.press("w", { delay: 100 });
      await visit.page.waitForTimeout(SAVE_DELAY_MS);
      assert(visit.page.url().includes("?open="));
    });

    it("keeps a link's files in the address while they show, and follows a link to others", async (test) => {
      const visit = await site.visit(test, linkTo(LEVEL_9, `${STILL} --fov 70 --no-panels`), SMALL);
      const { page } = visit;
      await visit.shows("level9");
      await visit.drop([{ address: "/shared/README.md" }]);
      await visit.says("README.md");
      await page.keyboard.press("4");
      await visit.addressHas("--show bnv");
      assert.deepEqual(new URL(page.url()).searchParams.getAll("open"), LEVEL_9);
      assert.match(decodeURIComponent(page.url()), /--fov 70 .*--no-panels/);

      await visit.paste(site.origin + linkTo(["/shared/cases/zip-with-extras/yard.zip"], "--camera 1,2,3,4,5"));
      await visit.shows("level1");
      await visit.addressHas("--camera 1,2,3,4,5");
      assert(page.url().includes("yard.zip") && !page.url().includes("level9"));
      await visit.paste(site.origin + linkTo([], STILL));
      await visit.shows("built-in");
      assert.deepEqual(visit.errors, []);
    });

    it("asks for the files that a link came without, goes to its spot, and keeps an unsaved path", async (test) => {
      const visit = await site.visit(test, linkTo([], "--level level9 --camera=-88,18,-4,30,0 --time 0"), SMALL);
      const { page } = visit;
      await visit.shows("built-in");
      await visit.drop(LEVEL_9.map((address) => ({ address })));
      await visit.shows("level9");
      await page.keyboard.press("k");
      await page.waitForFunction(() => /unsaved_paths[^]*-88, 18, -4, 30, 0/.test(localStorage.getItem("gunkview settings")));
      await visit.command("copy the view");
      await visit.says("It leaves out the files");

      await page.reload();
      await visit.shows("built-in");
      await visit.drop(LEVEL_9.toReversed().map((address) => ({ address })));
      await visit.says("Your unsaved camera path is back");
    });

    it("names a file that a server holds back, and lets one cancel or gives up", async (test) => {
      const visit = await site.visit(test, linkTo(["/silent/a.zip"], STILL), { ...SMALL, prepare: (page) => page.clock.install() });
      await visit.page.getByText("Fetching a.zip").waitFor();
      await visit.page.getByText("Cancel").click();
      await visit.says("cannot fetch /silent/a.zip: you cancelled it");
      await visit.paste(site.origin + linkTo(["/silent/b.zip"], STILL));
      await visit.page.getByText("Fetching b.zip").waitFor();
      await visit.page.clock.fastForward("00:21");
      await visit.says("cannot fetch /silent/b.zip: the server sent nothing for 20 seconds");
      assert(visit.page.url().includes("open=/silent/b.zip"));
    });

    it("asks again for a file that has changed on disk", async (test) => {
      const folder = mkdtempSync(join(tmpdir(), "gunkview-"));
      test.after(() => rmSync(folder, { recursive: true }));
      const paths = LEVEL_9.map((address) => join(folder, basename(address)));
      LEVEL_9.forEach((address, index) => copyFileSync(join(SHARED, "..", address), paths[index]));
      const visit = await site.visit(test, linkTo([], STILL), SMALL);
      await visit.shows("built-in");
      await visit.dropFromDisk(paths);
      await visit.shows("level9");
      const exported = async () => (await visit.downloaded(() => visit.command("export gltf"))).bytes;
      const whole = await exported();

      utimesSync(paths[1], 1, 1);
      await visit.command("reload");
      await visit.says("level9_Final.raw has changed on disk");
      await visit.dropFromDisk([paths[1]]);
      await visit.says("Reloaded");
      assert((await exported()).equals(whole));
    });

    it("keeps an edit over a reload, leaves it out of a link, and downloads the package", async (test) => {
      const visit = await site.visit(test, linkTo([], STILL));
      const { page } = visit;
      const keptTexts = () => page.evaluate(() => host.storage.paths().map(host.storage.read));
      await visit.shows("built-in");
      await page.evaluate(() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(['version = 1\n[[edit]]\ndelete = "weapon:59"\n'], "mine.toml"));
        dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
      });
      await visit.shows("*built-in");
      await page.keyboard.press("F4");
      await visit.frames();
      await page.keyboard.press("/");
      await visit.frames();
      await page.keyboard.type("key:flag:53");
      await page.keyboard.press("Enter");
      await visit.frames();
      await page.keyboard.press("Escape");
      await visit.frames();
      await visit.command("delete the selection");
      await page.waitForFunction(() => host.storage.paths().map(host.storage.read).join().includes("flag:53"));

      await page.reload();
      await visit.says("Your edits of this level are back");
      await visit.shows("*built-in");
      await visit.command("copy the view");
      await visit.says("It leaves out your edits");
      const edits = await visit.downloaded(() => visit.command("save the edits file"));
      assert.equal(edits.name, "built-in-edits.toml");
      assert.match(edits.bytes.toString(), /delete = "weapon:59"[^]*delete = "flag:53"/);

      await visit.command("save as a mod");
      await visit.frames();
      const { name, bytes } = await visit.downloaded(() => page.keyboard.press("Enter"));
      assert.equal(name, "Edits.zip");
      assert.match(bytes.toString("latin1"), /Mod_Info\.cfg[^]*oni\/common\/level\d+_Final\/BINACJBOFlag\.oni/);
      await visit.shows("built-in");
      assert.equal((await keptTexts()).length, 1);
      assert.deepEqual(visit.errors, []);
    });

    it("survives a lost context", async (test) => {
      const visit = await site.visit(test, linkTo([], `${STILL} --no-panels`));
      await visit.shows("built-in");
      const first = await visit.picture();
      await visit.page.evaluate(() => {
        const loss = document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
        loss.loseContext();
        setTimeout(() => loss.restoreContext(), 500);
      });
      await visit.says("has been started again");
      assert.equal(meanDifference(await visit.picture(), first), 0);
      assert.deepEqual(visit.errors, []);
    });

    it("looks, moves and picks by touch, at twice the pixel ratio", async (test) => {
      const options = { hasTouch: true, deviceScaleFactor: 2, viewport: { width: 480, height: 320 } };
      const visit = await site.visit(test, linkTo([], `${STILL} --no-panels`), options);
      await visit.shows("built-in");
      await visit.page.touchscreen.tap(240, 220);
      assert(countPixels(await visit.screen(), isSelection) > 30);
      assert.equal((await visit.picture()).width, 960);

      const session = await visit.page.context().newCDPSession(visit.page);
      const slide = async (pointsAt) => {
        for (let step = 0; step <= 5; step++) {
          const touchPoints = pointsAt(step).map((x, id) => ({ x, y: 160, id }));
          await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
          await visit.frames(2);
        }
        await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      };
      const cameraIs = (test) => visit.page.waitForFunction(`(${test})(location.hash.split("%20")[1].split(",").map(Number))`);
      await slide((step) => [200 + 15 * step]);
      await cameraIs((camera) => camera[3] > 5);
      await slide((step) => [220 - 12 * step, 260 + 12 * step]);
      await cameraIs((camera) => camera[2] < -155);
      assert.deepEqual(visit.errors, []);
    });

    it("types each key once, composes, and says which control has the focus", async (test) => {
      const visit = await site.visit(test, linkTo([], STILL), SMALL);
      const { keyboard } = visit.page;
      const session = await visit.page.context().newCDPSession(visit.page);
      await visit.shows("built-in");
      await keyboard.press("p");
      await visit.focuses("#field");
      await visit.announces("Type a command, text input");
      await keyboard.type("door 63");
      for (const key of ["Backspace", "Home", "Delete", "D", "End"]) await keyboard.press(key);
      for (const text of ["t", "と", "とびら"]) await session.send("Input.imeSetComposition", { text, selectionStart: 0, selectionEnd: 0 });
      await keyboard.insertText("扉");
      await keyboard.type("!");
      await visit.paste("?");
      assert.equal(await visit.typedText(), "Door 6扉!?");

      await keyboard.press("Escape");
      await visit.focuses("canvas");
      await keyboard.press("4");
      await visit.addressHas("--show bnv");
      await keyboard.press("Tab");
      await visit.announces("button");
      assert.deepEqual(visit.errors, []);
    });

    it("raises a phone's keyboard within a tap, and takes text as Android sends it", async (test) => {
      const visit = await site.visit(test, linkTo([], STILL), PHONE);
      const { page } = visit;
      const session = await page.context().newCDPSession(page);
      await visit.shows("built-in");
      await page.keyboard.press("p");
      await visit.focuses("#field");
      await page.keyboard.type("xy");
      await visit.frames();

      // The field lies at the viewer's cursor. Putting the keyboard away takes the focus from it.
      const cursor = await page.locator("#field").boundingBox();
      await page.locator("#field").blur();
      await page.evaluate(() => addEventListener("touchend", () => (globalThis.focusedInTap = document.activeElement.id)));
      const tapField = () => page.touchscreen.tap(cursor.x + 150, cursor.y + cursor.height / 2);
      await tapField();
      assert.equal(await page.evaluate(() => globalThis.focusedInTap), "field");

      const unnamed = (type, commands) => session.send("Input.dispatchKeyEvent", { type, key: "Unidentified", windowsVirtualKeyCode: 229, commands });
      const erase = () => unnamed("rawKeyDown", ["deleteBackward"]).then(() => unnamed("keyUp"));
      const compose = (text) => session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
      await erase();
      await erase();
      for (const text of ["c", "cp", "c", "co", "cop"]) await compose(text);
      await page.keyboard.insertText("copy");
      await page.keyboard.insertText(" teh");
      await erase();
      await erase();
      await page.keyboard.insertText("he ");
      await compose("vie");
      await visit.frames();
      await tapField();
      await page.keyboard.insertText("w");
      assert.equal(await visit.typedText(), "copy the view");
      await page.locator("#field").evaluate((field) => field.dispatchEvent(new InputEvent("beforeinput", { inputType: "insertLineBreak" })));
      await visit.says("Copied");
      await visit.focuses("canvas");

      assert.deepEqual(await page.locator("canvas").boundingBox(), { x: 0, y: 0, ...PHONE.viewport });
      assert.deepEqual(visit.errors, []);
    });

    it("draws a character that its own fonts lack with the browser's", async (test) => {
      const visit = await site.visit(test, linkTo([], STILL), SMALL);
      const { page } = visit;
      await visit.shows("built-in");
      await page.keyboard.press("p");
      await visit.focuses("#field");
      // The machine may have no font for these, so each is noted and then shown as a block.
      await page.evaluate(() => {
        const { drawGlyph } = host;
        globalThis.drawn = { text: "", area: 0 };
        host.drawGlyph = (cluster, ...font) => {
          const glyph = drawGlyph(cluster, ...font);
          if (glyph.pixels.includes(255)) globalThis.drawn.text += cluster;
          globalThis.drawn.area += glyph.pixels.length / 4;
          return { ...glyph, pixels: glyph.pixels.fill(255) };
        };
      });
      const isText = (r, g, b) => r === 222 && g === 226 && b === 233;
      const before = countPixels(await visit.screen(), isText);
      await page.keyboard.insertText("鬼 の 关");
      const added = countPixels(await visit.screen(), isText) - before;
      const { text, area } = await page.evaluate(() => globalThis.drawn);
      assert.equal(text, "鬼の关");
      assert(added > 0.6 * area, `${added} of ${area} pixels`);
      assert.deepEqual(visit.errors, []);
    });

    it("names no folder that it has made up, and advises only what a page's user can do", async (test) => {
      const visit = await site.visit(test, linkTo([], STILL), SMALL);
      const drop = (addresses) => visit.drop(addresses.map((address) => ({ address })));
      await visit.shows("built-in");
      await drop(["/shared/README.md", "/shared/style.md"]);
      await visit.says("error: this set of files: no levels here");
      await drop([LEVEL_9[1]]);
      await visit.says("error: level9_Final.raw: only the bulk data of a level; it needs level9_Final.dat dropped along with it");

      // This level gives more warnings than the page keeps.
      await visit.page.evaluate(() => {
        globalThis.said = [];
        host.notice = (text) => globalThis.said.push(text);
      });
      await drop(LEVEL_9.slice(0, 2));
      await visit.shows("level9");
      const said = (await visit.page.evaluate(() => globalThis.said)).join("\n");
      assert.match(said, /^warning: level9_Final.dat: level 0 was not found.*; drop level0_Final.dat and its .raw along with the level/m);
      assert.doesNotMatch(said, /\ufdd0|--[a-z]/);
    });

    it("plays a cutscene's sound in blocks that follow each other without a gap", async (test) => {
      const noteBlocks = () => {
        globalThis.blocks = [];
        const { start } = AudioBufferSourceNode.prototype;
        AudioBufferSourceNode.prototype.start = function (when) {
          const { length, sampleRate } = this.buffer;
          globalThis.blocks.push({ first: Math.round(when * sampleRate), length, peak: Math.max(...this.buffer.getChannelData(1)) });
          start.call(this, when);
        };
      };
      const prepare = (page) => page.addInitScript(noteBlocks);
      const visit = await site.visit(test, linkTo([], "--play lanterns --no-panels"), { prepare, ...SMALL });
      await visit.shows("built-in");
      await visit.page.keyboard.press("Shift");
      await visit.page.waitForFunction(() => {
        const carriesOn = (block, index, last) => block.peak > 0 && (index === 0 || block.first === last[index - 1].first + block.length);
        return globalThis.blocks.length > 8 && globalThis.blocks.slice(-8).every(carriesOn);
      });
      await visit.page.keyboard.press("Space");
      await visit.page.waitForFunction(() => globalThis.blocks.slice(-8).every((block) => block.peak === 0));
      assert.deepEqual(visit.errors, []);
    });

    it("says so in words where there is no backend", async (test) => {
      const prepare = (page) => page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
      const { page } = await site.visit(test, "/", { prepare });
      await page.getByText("neither WebGPU nor WebGL2").waitFor();
    });
  });
}
