// A site with something for every control, and the ways in which the tests act as its reader.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import axe from "axe-core";
import { buildSite, html, launchChromium, STRICT_POLICY, serve } from "./support.js";

export const MARKUP = '<img src="x" onerror="alert(1)">';
const escaped = MARKUP.replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const filler = (topic) => Array.from({ length: 60 }, (_, n) => `<p>Note ${n} on ${topic}.</p>`).join("");

/** A page with the element, which is not itself indexed. */
export function boxPage(attributes = "", { bundle = "findling", head = "", body = "", ...options } = {}) {
  return html("Home", `<p><a href="#end">A link</a> <input aria-label="Comment"></p>${body}`, {
    head: `<meta name="robots" content="noindex"><script type="module" src="${bundle}/findling-ui.js"></script>${head}`,
    header: `<findling-search ${attributes}></findling-search>`,
    ...options,
  });
}

function tea(number) {
  const day = `${number + 1}`.padStart(2, "0");
  const fields = `<p data-findling-filter="colour">${number % 3 ? "Green" : "Black"}</p>
    <p data-findling-filter="garden">Garden ${day}</p><p data-findling-sort="date">2020-01-${day}</p>`;
  return [`teas/${number < 4 ? "rare/" : ""}${day}.html`, html(`Blend ${day}`, `${fields}<p>A tea of day ${day}.</p>`)];
}

/** Its pages of text do not load the element. */
export function buildShop() {
  return buildSite({
    "index.html": boxPage(),
    "dialog.html": boxPage('mode="dialog"'),
    ...Object.fromEntries(Array.from({ length: 24 }, (_, number) => tea(number))),
    ...Object.fromEntries(Array.from({ length: 55 }, (_, n) => [`log/${n}.html`, html(`Entry ${n}`, `Parcel ${n}.`)])),
    "guide/kettles.html": html(
      "Kettles",
      `<nav><a href="#descaling">Descaling with vinegar</a></nav>
      <h2 id="copper">Copper</h2><p>Polish keeps copper bright.</p>${filler("metal")}
      <p id="far">A well-made samovar, they say, outlives its owner.</p>${filler("spouts")}
      <h2 id="descaling">Descaling with vinegar</h2><p>Boil it twice, and polish it bright.</p>${filler("lids")}`,
    ),
    "guide/a <b>.html": html(`Trap ${escaped}`, `<p data-findling-filter="kind">${escaped}</p><p>Trap ${escaped}</p>`),
    "zh/long.html": html("茶具", `${filler("杯子")}<p id="far">我们用紫砂壶泡乌龙茶。</p>${filler("盘子")}`, {
      lang: "zh",
    }),
    "ru/tea.html": html("Чай", "<p>Русский чай, или tea, пьют с вареньем.</p>", { lang: "ru" }),
  });
}

/** Serves the shop under a sub-path and a strict policy for the tests of one file. */
export function useShop() {
  const shop = {
    /** Opens a page as a new reader, and fails the test if a script throws or the policy is broken. */
    async visit(test, path = "", options = {}) {
      Object.assign(shop.host, { delay: undefined, fail: undefined, requests: [] });
      const context = await shop.browser.newContext(options);
      const page = await context.newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
      test.after(async () => {
        await context.close();
        assert.deepEqual(faults, []);
      });
      await page.goto(new URL(path, shop.host.url).href);
      return page;
    },
  };
  before(async () => {
    shop.folder = buildShop();
    shop.host = await serve(shop.folder, { prefix: "/shop/", headers: STRICT_POLICY });
    shop.browser = await launchChromium();
  });
  after(() => Promise.all([shop.browser?.close(), shop.host?.close()]));
  return shop;
}

export const input = (page) => page.getByRole("searchbox");
export const titles = (page) => page.locator("li .title").allTextContents();
export const settled = (page) => page.locator('.output[aria-busy="false"]').waitFor({ state: "attached" });
export const announced = async (page) => settled(page).then(() => page.getByRole("status").textContent());
export const hasFocus = (locator) => locator.evaluate((element) => element.matches(":focus"));

export async function search(page, query) {
  await input(page).fill(query);
  await settled(page);
}

/** Holds back the host's answers for the paths that match, until the returned function is called. */
export function holdBack(host, pattern) {
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  host.delay = (path) => pattern.test(path) && gate;
  return release;
}

/** Runs in the page. */
export function isInView(selector) {
  const box = document.querySelector(selector)?.getBoundingClientRect();
  return box?.top >= 0 && box.bottom <= innerHeight;
}

export async function assertAccessible(page, state) {
  await page.evaluate(axe.source);
  // Without `preload`, since axe would fetch against the page's policy.
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  assert.deepEqual(found, [], state);
}
