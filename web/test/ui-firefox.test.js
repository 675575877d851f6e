// The main flow in Firefox, which Playwright can drive only in a build of its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { findProgram, STRICT_POLICY, serve } from "./support.js";
import { buildShop, isInView } from "./ui-support.js";

test("Firefox searches, follows a hit to its match, and browses the directory", { timeout: 120_000 }, async (t) => {
  const host = await serve(buildShop(), { prefix: "/shop/", headers: STRICT_POLICY });
  t.after(host.close);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
    // Firefox's own services get no name resolved, and so open no connection.
    extraPrefsFirefox: { "network.dns.disabled": true, "network.connectivity-service.enabled": false },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  // Polled from outside, as Puppeteer's own waiting needs `eval` in the page.
  const until = async (check, ...args) => {
    while (!(await page.evaluate(check, ...args).catch(() => false))) await delay(50, null, { signal: t.signal });
  };

  for (const path of ["", "dialog.html"]) {
    await page.goto(host.url + path);
    await page.keyboard.type("/samovar");
    await until(
      () => document.querySelector("findling-search").shadowRoot.querySelector("mark")?.textContent === "samovar",
    );
    if (path) await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await until(isInView, "#far");
    assert.equal(await page.evaluate(() => location.pathname + location.hash), "/shop/guide/kettles.html#copper");
  }

  const says = (text) => document.querySelector('[role="status"]').textContent === text;
  await page.goto(`${host.url}findling/?category=teas`);
  await until(says, "24 pages");
  await page.click(".categories a");
  await until(says, "4 pages");
  await page.keyboard.type("/blend");
  await until(says, "4 results");
});
