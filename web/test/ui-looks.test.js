// Accessibility, labels, themes and layout.
import assert from "node:assert/strict";
import { test } from "node:test";
import { writeFiles } from "./support.js";
import { announced, assertAccessible, boxPage, holdBack, input, search, settled, useShop } from "./ui-support.js";

const shop = useShop();
const style = (locator, name) => locator.evaluate((element, name) => getComputedStyle(element)[name], name);

for (const [path, colorScheme] of [
  ["", "light"],
  ["dialog.html", "dark"],
]) {
  test(`axe finds nothing in any state: ${path || "inline"}, ${colorScheme}`, async (t) => {
    const page = await shop.visit(t, path, { colorScheme });
    await assertAccessible(page, "untouched");
    const release = holdBack(shop.host, /findling\.js/);
    await page.keyboard.press("/");
    await assertAccessible(page, "focused");
    await input(page).fill("blend");
    await page.getByText("Searching…").waitFor();
    await assertAccessible(page, "loading");
    release();
    await page.getByRole("button", { name: "Black" }).click();
    await settled(page);
    await page.keyboard.press("ArrowDown");
    await assertAccessible(page, "results");
    await search(page, "qqqqzzzz");
    await assertAccessible(page, "empty");
    await page.getByRole("button", { name: "Remove the filters" }).click();
    shop.host.fail = () => 500;
    await search(page, "parcel");
    assert.equal(await announced(page), "Search could not be loaded");
    await assertAccessible(page, "error");
  });
}

test("labels follow the page's language, and can be replaced", async (t) => {
  const page = await shop.visit(t);
  for (const [lang, attributes, placeholder, count] of [
    ["ru-RU", "", "Поиск по сайту", "24 результата"],
    ["zh", "", "搜索本站", "24 条结果"],
    ["zh_TW", "", "搜尋本站", "24 筆結果"],
    ["no such language", "", "Search this site", "24 results"],
    ["pl", 'placeholder="Szukaj" label-count="{} wynik|{} wyniki|{} wyników"', "Szukaj", "24 wyniki"],
  ]) {
    writeFiles(shop.folder, { "labels.html": boxPage(attributes, { lang }) });
    await page.goto(`${shop.host.url}labels.html`);
    await search(page, "blend");
    assert.deepEqual([await input(page).getAttribute("placeholder"), await announced(page)], [placeholder, count]);
  }
});

test("the page's variables and colour scheme count, and its other styles do not", async (t) => {
  writeFiles(shop.folder, {
    "styled.html": boxPage("", { head: '<link rel="stylesheet" href="styled.css">' }),
    "styled.css": `html { font-size: 4px; color-scheme: dark; --findling-accent: rgb(1, 200, 3); --text: red }
      * { letter-spacing: 9px; text-transform: uppercase; color: red; line-height: 5 } a, mark { display: none }
      header { overflow: hidden; transform: scale(1) }`,
  });
  const page = await shop.visit(t, "styled.html");
  await search(page, "samovar");
  assert.equal(await style(page.locator("mark"), "color"), "rgb(1, 200, 3)");
  const looks = ["color", "fontSize", "letterSpacing", "textTransform"].map((name) =>
    style(page.locator(".title"), name),
  );
  assert.deepEqual(await Promise.all(looks), ["rgb(233, 236, 244)", "15px", "normal", "none"]);
  await page.locator("li a").click();
  await page.waitForURL(/kettles/);
});

for (const mode of ["inline", "dialog"]) {
  test(`${mode} fits 320 px, right to left`, async (t) => {
    writeFiles(shop.folder, { "rtl.html": boxPage(`mode="${mode}"`, { lang: "ar", dir: "rtl" }) });
    const page = await shop.visit(t, "rtl.html", { viewport: { width: 320, height: 568 } });
    await page.keyboard.press("/");
    await search(page, "trap");
    const boxOf = (selector) => page.locator(selector).boundingBox();
    const sheet = await boxOf(".sheet");
    assert.ok(sheet.x >= 0 && sheet.x + sheet.width <= 320 && sheet.y + sheet.height <= 568);
    assert.ok(await page.locator(".output").evaluate((output) => output.scrollWidth <= output.clientWidth));
    assert.ok((await boxOf(".clear")).x < (await boxOf(".field input")).x);
  });
}
