// What the element shows, and when.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { serve, tempFolder, writeFiles } from "./support.js";
import {
  announced,
  boxPage,
  hasFocus,
  holdBack,
  input,
  isInView,
  MARKUP,
  search,
  settled,
  titles,
  useShop,
} from "./ui-support.js";

const shop = useShop();

test("the element is at most 12 KB, and loads the engine on first focus", async (t) => {
  assert.ok(gzipSync(readFileSync(join(shop.folder, "findling/findling-ui.js"))).length <= 12_000);
  const page = await shop.visit(t);
  await input(page).waitFor();
  const fromBundle = shop.host.requests.map(({ path }) => path).filter((path) => path.includes("/findling/"));
  assert.deepEqual(fromBundle, ["/shop/findling/findling-ui.js"]);
  await Promise.all([page.waitForRequest("**/findling.js"), input(page).focus()]);
});

test("a hit has its title, path, sections and marked excerpts", async (t) => {
  const page = await shop.visit(t);
  await input(page).pressSequentially("polish bright");
  assert.equal(await announced(page), "1 result");
  assert.deepEqual(await titles(page), ["Kettles"]);
  assert.equal(await page.locator(".path").textContent(), "shop › guide › kettles");
  assert.deepEqual((await page.locator(".section").allTextContents()).sort(), ["Copper", "Descaling with vinegar"]);
  assert.deepEqual((await page.locator("a mark").allTextContents()).sort(), ["Polish", "bright", "bright", "polish"]);

  await search(page, "vinegar");
  assert.match(await page.locator(".excerpt").first().textContent(), /^Boil it twice/);

  await search(page, "samovra ");
  assert.equal(await announced(page), "1 result · Showing results for “samovar”");
  await search(page, "qqqqzzzz");
  assert.equal(await announced(page), "No results for “qqqqzzzz”");
});

test("more, facets, sorting and language", async (t) => {
  const page = await shop.visit(t);
  await search(page, "blend");
  assert.equal(await announced(page), "24 results");
  const more = page.locator("button.more");
  for (const shown of [20, 24])
    await more.click().then(() =>
      page
        .locator("li")
        .nth(shown - 1)
        .waitFor(),
    );
  assert.equal(new Set(await titles(page)).size, 24);
  assert.equal(await more.count(), 0);
  assert.ok(await hasFocus(page.locator("li a").nth(20)));

  const black = page.getByRole("button", { name: "Black 8" });
  await black.click();
  assert.equal(await announced(page), "8 results");
  assert.ok(await hasFocus(black.and(page.getByRole("button", { pressed: true }))));
  await page.getByLabel("Sort by").selectOption("date:desc");
  await settled(page);
  assert.deepEqual((await titles(page)).slice(0, 2), ["Blend 22", "Blend 19"]);
  await page.getByRole("button", { name: "+2" }).click();
  await page.getByRole("button", { name: "Garden 22" }).click();
  assert.equal(await announced(page), "1 result");

  await search(page, "tea");
  await page.getByLabel("Language").selectOption({ label: "Русский" });
  await page.getByRole("button", { name: "Remove the filters" }).click();
  await settled(page);
  assert.deepEqual(await titles(page), ["Чай"]);
});

test("attributes limit the search", async (t) => {
  writeFiles(shop.folder, { "rare.html": boxPage('category="teas/rare"') });
  const page = await shop.visit(t, "rare.html");
  await search(page, "tea");
  assert.equal(await announced(page), "4 results");
});

test("a late answer never replaces a newer one", async (t) => {
  const page = await shop.visit(t);
  await search(page, "samovar");
  const release = holdBack(shop.host, /data/);
  await Promise.all([page.waitForRequest("**/data/*"), input(page).fill("parcel")]);
  await search(page, "samovar");
  release();
  // The same search through the API cannot end before the element's does.
  await page.evaluate(async () => {
    const index = await (await import("/shop/findling/findling.js")).open();
    await index.search("parcel", { sections: 2 });
    await new Promise((resume) => setTimeout(resume, 100));
  });
  assert.deepEqual(await titles(page), ["Kettles"]);
});

for (const [what, pattern] of Object.entries({ engine: /findling\.js/, block: /data/ })) {
  test(`a failure to load the ${what} is reported, and the next search tries again`, async (t) => {
    const page = await shop.visit(t);
    shop.host.fail = (path) => pattern.test(path) && 503;
    await search(page, "samovar");
    assert.equal(await announced(page), "Search could not be loaded");
    shop.host.fail = undefined;
    if (what === "engine") await page.getByRole("button", { name: "Try again" }).click();
    else await search(page, "samovar ");
    assert.equal(await announced(page), "1 result");
  });
}

test("markup in a title, field, URL or query is text", async (t) => {
  const page = await shop.visit(t);
  await search(page, "trap");
  assert.deepEqual(await titles(page), [`Trap ${MARKUP}`]);
  assert.equal(await page.locator(".chip bdi").textContent(), MARKUP);
  assert.equal(await page.locator(".path").textContent(), "shop › guide › a <b>");
  assert.ok((await page.locator(".excerpt").textContent()).includes(MARKUP));
  assert.equal(await page.locator("img, b").count(), 0);
  await search(page, "<qqq>$&</qqq>");
  assert.equal(await page.locator(".notice strong").textContent(), "No results for “<qqq>$&</qqq>”");
});

test("a URL that would run code is no link", async (t) => {
  const page = await shop.visit(t);
  const hits = ["javascript:alert(1)", " JAVA\tSCRIPT:alert(1)", "data:text/html,x", "http://[", "fine.html"].map(
    (url) => ({ url, title: "Title", excerpt: "", section: null }),
  );
  // The builder lets no such URL into a bundle, so an API stands in that does.
  const results = JSON.stringify({ total: hits.length, hits, facets: {} });
  const body = `export const open = async () => ({ languages: [], sorts: [], search: async () => (${results}) })`;
  await page.route("**/findling.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  await search(page, "title");
  assert.equal((await titles(page)).length, 5);
  assert.deepEqual(await page.locator("li [href]").evaluateAll((all) => all.map((a) => a.href)), [
    `${shop.host.url}fine.html`,
  ]);
});

for (const [query, target, hash] of [
  ["samovar", "#far", "#copper"],
  ["vinegar", "#descaling", "#descaling"],
  ["紫砂壶", "#far", ""],
]) {
  test(`following the hit for ${query} scrolls to the match and keeps the anchor`, async (t) => {
    const page = await shop.visit(t);
    await search(page, query);
    await page.locator("li a").first().click();
    await page.waitForURL(/kettles|long/);
    await page.waitForFunction(isInView, target);
    assert.equal(await page.evaluate(() => location.hash), hash);
  });
}

test("the bundle may lie on another origin", async (t) => {
  const mirror = await serve(shop.folder, { headers: { "Access-Control-Allow-Origin": "*" } });
  const folder = tempFolder();
  writeFiles(folder, { "index.html": boxPage("", { bundle: `${mirror.url}findling` }) });
  const site = await serve(folder);
  t.after(() => Promise.all([mirror.close(), site.close()]));
  const page = await shop.visit(t, site.url);
  await search(page, "samovar");
  assert.deepEqual(await titles(page), ["Kettles"]);
});
