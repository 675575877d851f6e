// Hosts that compress, hang, fail, or are deployed anew.
import assert from "node:assert/strict";
import { eventually } from "../browsers.js";
import { apache, nginx } from "../real-hosts.js";
import { buildExample, findling, tempFolder, writeFiles } from "../support.js";
import { boxPage } from "../ui-support.js";
import { gate, glaze, hostFor, kiln, teas } from "./sites.js";

const FAILED = "Search could not be loaded";
const isData = (path) => path.includes("/data/");
const never = new Promise(() => {});
export const MAINTENANCE = "<!doctype html><title>Back soon</title>".padEnd(100_000);

function searchAll(script, queries) {
  return import(script).then(async ({ open }) => {
    const index = await open({ root: "/" });
    return Promise.all(queries.map((query) => index.search(query)));
  });
}

/** After the short pause in which the box waits for a further key. */
const passFifteenSeconds = () => new Promise((resume) => setTimeout(resume, 100)).then(() => advance(15_000));

export default function scenarios(test) {
  for (const [name, start, flags] of [
    ["nginx", nginx, []],
    ["Apache", apache, ["--max-files", "1"]],
  ]) {
    test(`${name} compresses the data files, as the site's host and as a CDN`, async (t, reader) => {
      const [site, elsewhere] = [buildExample(...flags), tempFolder()];
      for (const folder of [site, elsewhere]) writeFiles(folder, { "blank.html": "<!doctype html>" });
      const host = await start(site);
      t.after(host.close);
      const queries = ["green tea", "samovr", "绿茶"];
      const expected = queries.map((query) => JSON.parse(findling("search", "--json", site, query)));
      for (const { url } of [host, await hostFor(t, elsewhere)]) {
        await reader.goto(`${url}blank.html`);
        assert.deepEqual(await reader.run(searchAll, `${host.url}findling/findling.js`, queries), expected);
      }
    });
  }

  test("a range with the wrong bytes, or status 416, gives way to whole files", async (t, reader) => {
    const shifted = (range) => Buffer.alloc(1 - range.match(/\d+/g).reduce((first, last) => first - last), 7);
    for (const answer of [(range) => [206, shifted(range)], () => [416]]) {
      const host = await hostFor(t, teas(), { answer: (_, range) => range && answer(range) });
      await reader.visit(host.url);
      await reader.fill("samovar");
      await reader.hears("1 result");
    }
  });

  test("after an error page with status 200, the next try works, with ranges", async (t, reader) => {
    const host = await hostFor(t, teas(), { answer: (path) => isData(path) && [200, MAINTENANCE] });
    await reader.visit(host.url);
    await reader.fill("blend parcel");
    await reader.hears(FAILED);
    assert.doesNotMatch((await reader.texts(".notice"))[0], /\.bin/);
    Object.assign(host, { answer: undefined, requests: [] });
    await reader.click("Try again");
    await reader.hears(/\d results/);
    assert.ok(host.requests.every(({ path, range }) => range || !isData(path)));
  });

  for (const hung of ["/data/", "findling.js", "findling-results.js"]) {
    test(`a request for ${hung} that hangs is given up within 15 s, and tried again`, async (t, reader) => {
      const host = await hostFor(t, teas(), { delay: (path) => path.includes(hung) && never });
      await reader.visit(`${host.url}clock.html`);
      await reader.fill("samovar");
      await eventually(() => host.requests.some(({ path }) => path.includes(hung)), true);
      await reader.run(passFifteenSeconds);
      await reader.hears(FAILED);
      assert.deepEqual(await reader.texts(".notice p"), ["The site is taking too long to answer."]);
      host.delay = undefined;
      await reader.click("Try again");
      await reader.hears("1 result");
    });
  }

  test("a script that was only slow brings its results by itself", async (t, reader) => {
    const [slow, release] = gate();
    const host = await hostFor(t, teas(), { delay: (path) => path.endsWith("findling.js") && slow });
    await reader.visit(`${host.url}clock.html`);
    await reader.fill("samovar");
    await eventually(() => host.requests.some(({ path }) => path.endsWith("findling.js")), true);
    await reader.run(passFifteenSeconds);
    await reader.hears(FAILED);
    release();
    await reader.hears("1 result");
  });

  test("an open tab follows the deployments A, B, A, B, and checks only after five minutes", async (t, reader) => {
    const host = await hostFor(t, kiln());
    await reader.visit(`${host.url}clock.html`);
    await reader.fill("clay");
    await eventually(reader.titles, ["Kiln"]);
    for (const [folder, title, old] of [
      [glaze(), "Glaze", "Kiln"],
      [kiln(), "Kiln", "Glaze"],
      [glaze(), "Glaze", "Kiln"],
    ]) {
      Object.assign(host, { folder, requests: [] });
      await reader.fill("clay");
      await reader.hears("1 result");
      assert.deepEqual(
        [await reader.titles(), host.requests.filter(({ path }) => path.includes("findling"))],
        [[old], []],
      );
      await reader.run(() => advance(5 * 60_000));
      await reader.fill("clay");
      await eventually(reader.titles, [title]);
    }

    // The check does not hold up the search that starts it.
    Object.assign(host, { delay: () => never, requests: [] });
    await reader.run(() => advance(5 * 60_000));
    await reader.fill("clay");
    await reader.hears("1 result");
    await eventually(() => host.requests.map(({ path }) => path), ["/findling/findling.js"]);
  });

  test("the box needs nothing that Safari 16.4 lacks", async (t, reader) => {
    const newer = ["URL.canParse", "URL.parse", "Promise.withResolvers", "AbortSignal.any", "Object.groupBy"];
    const methods = ["togglePopover", "showPopover", "hidePopover", "popover"].map(
      (name) => `HTMLElement.prototype.${name}`,
    );
    const head = '<script src="old.js"></script><style>header { transform: translate(30px, 20px) }</style>';
    writeFiles(teas(), {
      "old.js": [...newer, ...methods, "Element.prototype.checkVisibility"].map((name) => `delete ${name};`).join(""),
      "old.html": boxPage("", { head }),
    });
    await reader.visit(`${(await hostFor(t, teas())).url}old.html`);
    await reader.type("/samovar");
    await reader.hears("1 result");
    const [field, sheet] = await reader.run(() => all(".field, .sheet").map((it) => it.getBoundingClientRect()));
    assert.ok(sheet.top > field.bottom && sheet.top < field.bottom + 12, "the drop-down is under the input");
    const css = await reader.run(() => [...root.adoptedStyleSheets[0].cssRules].map((rule) => rule.cssText).join(""));
    assert.doesNotMatch(css, /light-dark|:popover-open/);
    await reader.press("Enter");
    await eventually(reader.address, "/guide/kettles.html");
  });
}
