// The fields of records, the directory's order, PDF pages, ranges in the API, and the element's types.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSite, findling, html, serve, tempFolder, writeFiles } from "./support.js";
import { assertAccessible, boxPage, search, settled, useShop } from "./ui-support.js";

const NOTES = "Picked by hand in early May, and shaded for a week before that, so it tastes sweet.";
const shop = useShop();
const openFromDisk = async (folder) => (await import(pathToFileURL(join(folder, "findling/findling.js")))).open();

function buildRecords() {
  const folder = tempFolder();
  const record = (n) => ({
    url: `/${n}`,
    title: `Sencha ${n}`,
    text: "A steamed tea.",
    id: n,
    sku: `T-${n}`,
    image: `/${n}.png`,
    origin: "Uji",
    notes: NOTES,
    price: n * 1.1,
    date: `2024-0${n}-01`,
  });
  writeFiles(folder, {
    "index.html": boxPage(),
    "shop.jsonl": [1, 2, 3].map((n) => JSON.stringify(record(n))).join("\n"),
  });
  findling("build", join(folder, "shop.jsonl"), "--out", join(folder, "findling"), "--quiet");
  return folder;
}

test("a record's values are shown with their names, and not in its excerpt", async (t) => {
  const host = await serve(buildRecords());
  t.after(host.close);
  for (const [path, colorScheme] of [
    ["", "light"],
    ["findling/", "dark"],
  ]) {
    const page = await shop.visit(t, host.url + path, { colorScheme });
    if (path) await settled(page).then(() => assertAccessible(page, "browsing"));
    await search(page, "steamed uji");
    const first = page.locator("li", { hasText: "Sencha 1" });
    assert.equal(await first.locator(".excerpt").textContent(), `A steamed tea. ${NOTES}`);
    assert.deepEqual(await first.locator(".value").allTextContents(), ["Jan 1, 2024", "Price: 1.1", "origin: Uji"]);
    assert.doesNotMatch((await page.locator("option, .facet").allTextContents()).join(), /\b(id|sku|image)\b/);
    await assertAccessible(page, "results");
  }
});

test("the API takes ranges of numbers, texts and dates", async () => {
  const index = await openFromDisk(buildRecords());
  assert.deepEqual([index.numbers, index.dates], [["price"], ["date"]]);
  const total = async (filters) => (await index.search("", { filters })).total;
  assert.equal(await total({ price: { gt: 1.1, lte: Infinity } }), 2);
  assert.equal(await total({ date: { lt: new Date("2024-02-01") }, id: { gte: "1" }, origin: "Uji" }), 1);
  await assert.rejects(total({ price: { gte: "cheap" } }), { code: "badOption" });
});

test("the directory sorts chapters by their numbers, and Chinese by the sound of each word", async () => {
  const titles = [
    "1. Zinc",
    "1.1 Brass",
    "1.2. Tin",
    "1.10 Lead",
    "2 Iron",
    "重庆",
    "大连",
    "行业",
    "昆明",
    "行为",
    "重要",
  ];
  const index = await openFromDisk(
    buildSite(Object.fromEntries(titles.map((title, n) => [`${99 - n}.html`, html(title, `Text ${n}`)]))),
  );
  assert.deepEqual(
    (await index.browse()).pages.map(({ title }) => title),
    titles,
  );
});

test("a PDF's page is named in the language of the labels", async (t) => {
  const body = '<p>Начало.</p><section id="page=2" data-findling-section="Page 2"><p>Самовар кипит.</p></section>';
  const host = await serve(buildSite({ "index.html": boxPage("", { lang: "ru" }), "a.html": html("Книга", body) }));
  t.after(host.close);
  const page = await shop.visit(t, host.url);
  await search(page, "самовар");
  assert.equal(await page.locator(".section").textContent(), "Страница 2");
});

test("the element has types in JSX and in the DOM", () => {
  const app = buildSite({ "a.html": html("Kiln", "clay") });
  writeFiles(app, {
    // As much of React's types as decides where JSX is looked up.
    "node_modules/react/index.d.ts": "export namespace JSX { interface IntrinsicElements { span: { id?: string } } }",
    "node_modules/react/jsx-runtime.d.ts": `import * as React from "./index";
      export namespace JSX { interface IntrinsicElements extends React.JSX.IntrinsicElements {} }`,
    "app.tsx": `export const box = <findling-search id="a" mode="dialog" label-more="More" />;
      // @ts-expect-error
      export const wrong = <findling-search mode="popup" />;
      document.querySelector("findling-search")?.open("tea");
      document.addEventListener("findling-select", ({ detail }) => detail.hit.title.length);`,
  });
  const options = "--strict --noEmit --target es2022 --module esnext --moduleResolution bundler --jsx react-jsx".split(
    " ",
  );
  const tsc = fileURLToPath(new URL("../node_modules/.bin/tsc", import.meta.url));
  execFileSync(tsc, [...options, "app.tsx", "findling/findling.d.ts"], { cwd: app, stdio: "inherit" });
});
