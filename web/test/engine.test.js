// The wasm engine asks the browser about Unicode, and comes in parts. So its answers are compared with the native engine's.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { buildSite, findling, html, launchChromium, serve } from "./support.js";

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

/** Gives a function that searches in a new tab, and tells how many wasm modules that tab has instantiated by then. */
async function visit(t, folder) {
  const [host, page] = [await serve(folder), await browser.newPage()];
  t.after(() => Promise.all([page.close(), host.close()]));
  await page.goto(`${host.url}0.html`);
  await page.evaluate(async () => {
    const { instantiate } = WebAssembly;
    window.modules = 0;
    WebAssembly.instantiate = (...parts) => {
      window.modules++;
      return instantiate(...parts);
    };
    window.index = await (await import("./findling/findling.js")).open();
  });
  return (query) => page.evaluate(async (query) => ({ results: await index.search(query), modules }), query);
}

const siteOf = (pages) =>
  buildSite(Object.fromEntries(pages.map(([lang, text], n) => [`${n}.html`, html("Notes", text, { lang })])));

test("each way of spelling is found in the browser as in the CLI", async (t) => {
  const folder = siteOf([
    ["en", "Ask on Stack Overflow about Node.js, mice, 1,000 users, CO₂, @media, <code>=&gt;</code> and 🚀"],
    ["de", "Die Fahrradbremse ist schön"],
    ["ru", "Пять человек моют много окон"],
    ["zh", "备份数据库，安装软件"],
    ["ja", "旅のｶﾞｲﾄﾞとリンゴ"],
    ["ko", "도서관 이용"],
    ["fa", "نرم\u200cافزار سال ۱۴۰۲"],
    ["he", "על השולחן"],
    ["hi", "ज़मीन हिन्दी"],
  ]);
  const search = await visit(t, folder);
  const queries = `stackoverflow nodejs mouse 1000 co2 @media => 🚀 Bremse schön люди окна xtkjdtr shujuku 安妆 ガイド りんご
    도서과 نرمافزار 1402 שולחן जमीन हिंदी`;
  for (const query of queries.split(/\s+/)) {
    const { results } = await search(query);
    assert.match(results.hits[0]?.excerpt ?? "", /<mark>/, query);
    assert.deepEqual(results, JSON.parse(findling("search", "--json", "--", folder, query)), query);
  }
});

test("an English site's readers load no code for other scripts, and none at all for an ordinary query", async (t) => {
  const search = await visit(t, siteOf([["en", "Green tea keeps mice awake, says Node.js 20"]]));
  for (const query of ["g", "green tea", "the mouse keeps aw", "node.js 20"]) {
    assert.equal((await search(query)).modules, 1, query);
  }
  const { results, modules } = await search("grean tea");
  assert.deepEqual([results.correction, modules], ["green tea", 3]);
});
