// A reader's visits to a site, in Chromium.
import { mean, quantile, round } from "./measure.mjs";

export const SLOW_4G = { kbps: 1600, roundTripMs: 150 };
const COLD_VISITS = 9;
const TYPED_QUERIES = 20;

/** Run `action` on a page that has an empty cache and has not loaded the engine yet. */
export async function visit(browser, host, action) {
  const context = await browser.newContext();
  try {
    const page = await context.newPage();
    await page.goto(host.url);
    host.bytes = host.requests = 0;
    return await action(page);
  } finally {
    host.link = null;
    await context.close();
  }
}

export const searchAll = (page, texts) => page.evaluate(async (texts) => {
  const results = [];
  for (const text of texts) {
    const start = performance.now();
    const hits = await window.top10(text);
    results.push({ ms: performance.now() - start, urls: hits.map((hit) => hit.url), excerpts: hits.map((hit) => hit.excerpt ?? "") });
  }
  return results;
}, texts);

/** A first visit on a slow link: from importing the script to ten results with excerpts. */
export async function measureCold(browser, host, engine, texts) {
  const visits = [];
  for (const text of texts.slice(0, COLD_VISITS)) {
    visits.push(await visit(browser, host, async (page) => {
      host.link = SLOW_4G;
      const start = performance.now();
      await page.evaluate(engine.openInPage);
      await searchAll(page, [text]);
      return { ms: performance.now() - start, bytes: host.bytes };
    }));
  }
  return { coldMs: round(mean(visits.map((v) => v.ms))), coldKB: round(mean(visits.map((v) => v.bytes)) / 1e3) };
}

export async function measureBytes(opened, host, texts) {
  const sizes = [];
  for (const text of texts.slice(0, COLD_VISITS)) sizes.push(await opened((page) => searchAll(page, [text]).then(() => host.bytes)));
  return round(mean(sizes) / 1e3);
}

/** Every keystroke of some queries, each searched once, on an unthrottled link. */
export async function measureTyping(page, host, queries) {
  const texts = queries.slice(-TYPED_QUERIES);
  const keystrokes = [...new Set(texts.flatMap((text) => [...text].map((_, i, all) => all.slice(0, i + 1).join(""))))];
  host.bytes = 0;
  const times = (await searchAll(page, keystrokes)).map((result) => result.ms);
  return { keyP50: round(quantile(times, 0.5), 1), keyP95: round(quantile(times, 0.95), 1), typedKB: round(host.bytes / texts.length / 1e3) };
}
