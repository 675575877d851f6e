#!/usr/bin/env node
// What a reader waits for in each engine's own search box, typing five keys a second on a slow link.
//   reading.mjs [--engines findling,pagefind] [--no-ranges] [--json FILE] SITE...
// A wait runs from the last key to the last change of the results' text. `right` is the share of waits that end with the API's ten hits shown.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { compareEngines } from "./compare.mjs";
import { serve } from "./host.mjs";
import { BENCH_DIR, loadSite, mean, measureBuild, round } from "./measure.mjs";
import { SLOW_4G, visit } from "./visits.mjs";

const KEY_MS = 200;
const QUIET_MS = 700;
const READERS = 6;

/** In the page: note when a key is typed, and when the text shown, in shadow trees too, changes. */
function watchText() {
  const textOf = (node) => (node.nodeType === Node.TEXT_NODE ? node.data
    : node.localName === "style" ? "" : [...(node.shadowRoot ?? node).childNodes].map(textOf).join(""));
  addEventListener("input", () => (window.typedAt = performance.now()), true);
  setInterval(() => {
    const text = textOf(document.body);
    if (text !== window.shown) [window.shown, window.changedAt] = [text, performance.now()];
  }, 8);
}

/** Type `query` over whatever the box holds, and wait until the link and the page are quiet. */
async function type(page, host, query) {
  await page.locator("input").first().fill("");
  for (const key of query) {
    await sleep(KEY_MS);
    await page.keyboard.insertText(key);
  }
  for (let seen; ; await sleep(QUIET_MS)) {
    const now = `${host.requests} ${await page.evaluate(() => window.changedAt)}`;
    if (now === seen && !host.isBusy()) break;
    seen = now;
  }
  const ms = await page.evaluate(() => Math.max(0, window.changedAt - window.typedAt));
  const kb = host.bytes / 1e3;
  host.bytes = 0;
  return { ms, kb, query, links: await page.locator("a[href]:visible").evaluateAll((all) => all.map((a) => a.pathname)) };
}

/** One reader: a first query, another on the same page, and the first again on the site's next page. */
async function read(page, host, engine, [first, second]) {
  const arrive = async () => {
    await page.goto(host.url);
    await page.evaluate(engine.showBoxInPage);
    await page.evaluate(watchText);
  };
  host.link = SLOW_4G;
  await arrive();
  const waits = { first: await type(page, host, first), next: await type(page, host, second) };
  await arrive();
  waits.back = await type(page, host, first);
  await page.evaluate(engine.openInPage);
  for (const wait of Object.values(waits)) {
    const hits = await page.evaluate((query) => window.top10(query), wait.query);
    wait.isRight = hits.every((hit) => wait.links.includes(new URL(hit.url, host.url).pathname));
  }
  return waits;
}

async function measure(browser, siteName, engineName, { "no-ranges": noRanges }) {
  const site = loadSite(siteName);
  const short = site.plain.filter((text) => text.length <= 16);
  const engine = await import(`./engines/${engineName}.mjs`);
  const out = join(BENCH_DIR, "out", siteName, engineName);
  measureBuild(engine.buildCommand(site, out), out, 1);
  const host = Object.assign(await serve(out, site.lang), { ranges: !noRanges });
  const readers = [];
  for (let n = 0; n < READERS; n++) {
    readers.push(await visit(browser, host, (page) => read(page, host, engine, short.slice(2 * n, 2 * n + 2))));
  }
  host.close();
  const row = { site: siteName, engine: engineName, right: readers.flatMap(Object.values).filter((wait) => wait.isRight).length / (3 * READERS) };
  for (const step of ["first", "next", "back"]) {
    row[`${step}Ms`] = round(mean(readers.map((reader) => reader[step].ms)));
    row[`${step}KB`] = round(mean(readers.map((reader) => reader[step].kb)));
  }
  return row;
}

await compareEngines({ "no-ranges": { type: "boolean" } }, measure);
