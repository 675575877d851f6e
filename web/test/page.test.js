// The search page: its directory, and its state in the URL.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  announced,
  assertAccessible,
  hasFocus,
  holdBack,
  input,
  MARKUP,
  search,
  settled,
  titles,
  useShop,
} from "./ui-support.js";

const shop = useShop();
const categories = (page) => page.locator(".categories .title").allTextContents();
const says = (page, text) => page.getByRole("status").getByText(text, { exact: true }).waitFor();

test("the directory is browsed level by level, and limits a search", async (t) => {
  const page = await shop.visit(t, "findling/");
  assert.equal(await announced(page), "83 pages");
  assert.deepEqual(
    (await categories(page)).map((title) => title.toLowerCase()),
    ["guide", "log", "ru", "teas", "zh"],
  );
  await page.getByRole("link", { name: /teas/i }).click();
  await page.getByRole("link", { name: /rare/i }).click();
  assert.equal(await announced(page), "4 pages");
  assert.deepEqual(await titles(page), ["Blend 01", "Blend 02", "Blend 03", "Blend 04"]);
  assert.ok(await hasFocus(page.getByRole("heading", { name: /rare/i })));

  await search(page, "tea");
  assert.equal(await announced(page), "4 results");
  await page.getByLabel("Category").selectOption("");
  assert.equal(await announced(page), "25 results");
  for (const earlier of ["4 results", "4 pages", "24 pages"]) await page.goBack().then(() => says(page, earlier));
  await page.getByRole("link", { name: "Directory" }).click();
  await page.getByRole("link", { name: /log/i }).click();
  await page.getByRole("button", { name: "Show more" }).click();
  await page.getByRole("link", { name: "Entry 54" }).click();
  await page.waitForURL(`${shop.host.url}log/54.html`);
});

test("the URL holds the state, so that Back and shared links work", async (t) => {
  const page = await shop.visit(t, "findling/");
  await input(page).pressSequentially("blend");
  await settled(page);
  await page.getByRole("button", { name: "Black 8" }).click();
  await page.getByLabel("Sort by").selectOption("date:desc");
  assert.equal(new URL(page.url()).search, "?q=blend&filter.colour=Black&sort=date%3Adesc");

  const shared = await shop.visit(t, page.url());
  assert.equal(await announced(shared), "8 results");
  assert.equal(await input(shared).inputValue(), "blend");
  assert.equal((await titles(shared))[0], "Blend 22");

  await page.getByRole("link", { name: "Blend 22" }).click();
  await page.waitForURL(/22\.html/);
  for (const earlier of ["8 results", "8 results", "24 results", "83 pages"]) {
    await page.goBack();
    await says(page, earlier);
  }
});

test("a link with markup or unknown names shows them as text, and can be undone", async (t) => {
  const odd = { q: "blend", sort: MARKUP, language: MARKUP, category: MARKUP, "filter.__proto__": MARKUP };
  const page = await shop.visit(t, `findling/?${new URLSearchParams(odd)}`);
  assert.equal(await announced(page), "No results for “blend”");
  assert.equal(await page.locator("img").count(), 0);
  await page.getByRole("button", { name: MARKUP }).click();
  for (const menu of ["Language", "Category"]) await settled(page).then(() => page.getByLabel(menu).selectOption(""));
  assert.equal(await announced(page), "24 results");
});

test("labels are in the reader's language if the site is", async (t) => {
  for (const [locale, title] of Object.entries({ "ru-RU": "Поиск", "zh-TW": "搜尋", "de-DE": "Search" })) {
    const page = await shop.visit(t, "findling/", { locale });
    await settled(page);
    assert.equal(await page.title(), title);
  }
});

test("axe finds nothing in any state, and 320 px are enough", async (t) => {
  const page = await shop.visit(t, "findling/?category=teas", { viewport: { width: 320, height: 568 } });
  const check = async (state) => {
    await assertAccessible(page, state);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), state);
  };
  await settled(page).then(() => check("directory"));
  await search(page, "blend").then(() => check("results"));
  await page.emulateMedia({ colorScheme: "dark" });
  await search(page, "qqqqzzzz").then(() => check("empty"));
  const release = holdBack(shop.host, /findling\.js/);
  shop.host.fail = (path) => path.endsWith("findling.js") && 500;
  await page.reload();
  await check("loading");
  release();
  await says(page, "Search could not be loaded").then(() => check("error"));
});
