// Going back, the keyboard, looking further, and browsing a shop.
import assert from "node:assert/strict";
import { eventually } from "../browsers.js";
import { buildSite, html, writeFiles } from "../support.js";
import { boxPage } from "../ui-support.js";
import { cups, hostFor, teas } from "./sites.js";

/** Each of these keeps a page out of the back/forward cache in some browser. */
const UNCACHEABLE = `addEventListener("unload", () => {}); navigator.locks.request("held", () => new Promise(() => {}));`;

async function pressDown(reader, times) {
  for (let step = 0; step < times; step++) await reader.press("ArrowDown");
}

export default function scenarios(test) {
  for (const mode of ["inline", "dialog"]) {
    test(`Back returns to the same list and row: ${mode}, with and without the back/forward cache`, async (t, reader) => {
      const head = '<script src="uncacheable.js"></script>';
      const pages = { "cached.html": boxPage(`mode="${mode}"`), "uncached.html": boxPage(`mode="${mode}"`, { head }) };
      writeFiles(teas(), { ...pages, "uncacheable.js": UNCACHEABLE });
      for (const page of Object.keys(pages)) {
        const host = await hostFor(t, teas(), {
          headers: page === "cached.html" ? {} : { "Cache-Control": "no-store" },
        });
        await reader.visit(host.url + page);
        await reader.run(() => Object.assign(window, { isSameDocument: true }) && 0);
        await reader.type("/blend");
        await reader.hears("24 results");
        await pressDown(reader, 11);
        assert.equal(await reader.focused(), "Show more");
        await reader.press("Enter");
        await eventually(async () => (await reader.titles()).length, 20);
        await pressDown(reader, 3);
        const titles = await reader.titles();
        await reader.press("Enter");
        await eventually(reader.address, /teas/);
        await reader.back();
        await eventually(reader.focused, titles[13]);
        assert.deepEqual([await reader.titles(), await reader.isOpen()], [titles, true]);
        t.diagnostic(`${page} came from the cache: ${await reader.run(() => !!window.isSameDocument)}`);

        await reader.visit(`${host.url}${page}?anew`);
        assert.equal(await reader.isOpen(), false);
      }
    });
  }

  test("the search page keeps its place after Show more, and its rows when that fails", async (t, reader) => {
    const host = await hostFor(t, teas(), { headers: { "Cache-Control": "no-store" } });
    await reader.visit(`${host.url}findling/?q=parcel`);
    await reader.hears("55 results");
    for (const shown of [20, 30]) {
      await reader.click("Show more");
      await eventually(async () => (await reader.titles()).length, shown);
    }
    await pressDown(reader, 5);
    const [title, top] = [await reader.focused(), await reader.run(() => scrollY)];
    await reader.press("Enter");
    await eventually(reader.address, /log/);
    await reader.back();
    await eventually(reader.focused, title);
    await eventually(() => reader.run((top) => top > 0 && Math.abs(scrollY - top) < 2, top), true);

    // The next rows may have come with these, so the failure is made above the network.
    await reader.run(async () => {
      const index = await (await import("/findling/findling.js")).open();
      const { search } = index;
      index.search = () => Object.assign(index, { search }) && Promise.reject(new Error("lost"));
    });
    await reader.click("Show more");
    await reader.hears("Search could not be loaded");
    assert.equal((await reader.titles()).length, 30);
    await reader.click("Try again");
    await eventually(async () => (await reader.titles()).length, 40);
  });

  test("erasing a query leaves none of it in the history", async (t, reader) => {
    await reader.visit(`${(await hostFor(t, teas())).url}findling/?category=teas`);
    await reader.hears("24 pages");
    await reader.type("sa");
    await eventually(reader.address, /q=sa/);
    for (const address of [/q=s&/, "/findling/?category=teas"]) {
      await reader.press("Backspace");
      await eventually(reader.address, address);
    }
    const leaving = () =>
      new Promise((resolve) => addEventListener("popstate", () => resolve(location.search), history.back()));
    assert.equal(await reader.run(leaving), "?category=teas");
  });

  test("typing on a row goes on in the input, a space too", async (t, reader) => {
    await reader.visit((await hostFor(t, teas())).url);
    await reader.type("/green");
    await reader.hears("16 results");
    await pressDown(reader, 1);
    await reader.type(" tea");
    assert.equal(await reader.run(() => all("input")[0].value), "green tea");
  });

  test("on a phone, Back closes the dialog, closing leaves no step behind, and chips suit a finger", async (t, reader) => {
    const host = await hostFor(t, teas());
    await reader.visit(host.url);
    await reader.resize(460, 470);
    await reader.visit(`${host.url}dialog.html`);
    await reader.type("/blend");
    await reader.hears("24 results");
    if (await reader.run(() => innerWidth <= 480)) {
      assert.ok(await reader.run(() => all(".chip").every((chip) => chip.offsetHeight >= 44)));
    }
    await reader.click("Blend");
    await eventually(reader.address, /teas/);
    await reader.back();
    await eventually(reader.isOpen, true);
    await reader.back();
    await eventually(reader.isOpen, false);
    assert.equal(await reader.address(), "/dialog.html");
    await reader.press("/");
    await reader.click("Close");
    await eventually(() => reader.run(() => history.state), null);
    await reader.back();
    await eventually(reader.address, "/");
  });

  test("results outside the chosen language or category are offered, and missing words are named", async (t, reader) => {
    const host = await hostFor(t, teas());
    for (const [choice, offer] of [
      ["language=ru-RU", "Show 1 result in other languages"],
      ["category=teas", "Show 1 result from the whole site"],
      ["category=teas&language=zh-Hans", "Show 1 result from the whole site"],
    ]) {
      await reader.visit(`${host.url}findling/?q=samovar&${choice}`);
      await eventually(() => reader.texts(".notice > :is(p, button)"), [offer]);
      await reader.click(offer);
      await eventually(reader.titles, ["Kettles"]);
    }
    await reader.fill("samovar qqqqzzzz ");
    await reader.hears("1 result · No page has “qqqqzzzz”");

    writeFiles(teas(), { "zh.html": boxPage('language="zh-Hans"') });
    await reader.visit(`${host.url}zh.html`);
    await reader.fill("紫砂壶");
    await reader.hears("1 result");
    assert.equal(await reader.run(() => all("select")[0].value), "zh");
  });

  test("a shop is browsed with no query: by facets, order and ranges", async (t, reader) => {
    const page = `${(await hostFor(t, cups())).url}findling/`;
    await reader.visit(page);
    await reader.click("Blue 3");
    await reader.hears("3 results");
    await reader.fill("price:desc", '[aria-label="Sort by"]');
    await eventually(reader.titles, ["Cup 5", "Cup 3", "Cup 1"]);
    assert.deepEqual(await reader.texts("li:first-child .value"), ["May 15, 2024", "€25.00"]);
    await reader.fill("15", '[aria-label="Price: to"]');
    await eventually(reader.titles, ["Cup 3", "Cup 1"]);
    assert.equal(await reader.run(() => root.activeElement.ariaLabel), "Price: to");
    await reader.fill("2024-02-01", '[aria-label="Date: from"]');
    await eventually(reader.titles, ["Cup 3"]);

    await reader.visit(await reader.run(() => `${location.href}&shared`));
    await eventually(reader.titles, ["Cup 3"]);
    assert.deepEqual(await reader.run(() => all(".bound").map(({ value }) => value)), ["", "15", "2024-02-01", ""]);
    await reader.visit(`${page}?sort=price:desc`);
    await eventually(async () => (await reader.titles())[0], "Cup 6");
    await reader.visit(`${page}?min.price=cheap`);
    await reader.click("Remove the filters");
    await reader.hears("7 pages");
    await reader.visit(`${page}?sort=gone:desc`);
    await reader.hears("No results");
    await reader.fill("", '[aria-label="Sort by"]');
    await reader.hears("7 pages");
  });

  test("the directory skips levels that leave no choice", async (t, reader) => {
    await reader.visit(`${(await hostFor(t, cups())).url}findling/`);
    await reader.click("shop");
    await eventually(async () => (await reader.titles()).length, 6);
    assert.deepEqual(await reader.texts(".crumbs a"), ["Directory"]);
  });

  test("a Russian site without lang gets Russian labels", async (t, reader) => {
    const unmarked = (page) => page.replace(' lang="en"', "");
    const home = boxPage("", { body: "<p>Здесь рассказано всё о русском чае и самоварах.</p>" });
    const host = await hostFor(
      t,
      buildSite({ "index.html": unmarked(home), "a.html": unmarked(html("Самовар", "Он кипит.")) }),
    );
    for (const page of ["", "findling/"]) {
      await reader.visit(host.url + page);
      await reader.fill("самовар");
      await reader.hears("1 результат");
    }
  });
}
