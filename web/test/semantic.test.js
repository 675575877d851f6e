// Search by meaning in the browser: the same answers as the CLI's, what it costs a reader, and what the box shows.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { buildSite, findling, html, launchChromium, serve } from "./support.js";
import { announced, assertAccessible, boxPage, search, titles } from "./ui-support.js";

const SETTINGS = { "findling.toml": "[semantic]\nwords = 2100" };
const days = (text) => Array.from({ length: 10 }, (_, n) => [`${n}.html`, html(`Day ${n}`, `<p>${text} ${n}.</p>`)]);
const TOWN = {
  ...Object.fromEntries(days("Fresh water at pump")),
  "index.html": boxPage(),
  "garage.html": html("Garage", "<p>An automobile is repaired here.</p>"),
  "clinic.html": html("Clinic", "<p>The physician sees patients at the hospital.</p>"),
};

let browser;
let town;
before(async () => {
  browser = await launchChromium();
  town = buildSite({ ...TOWN, ...SETTINGS });
});
after(() => browser.close());

async function visit(t, folder, path) {
  const [host, page] = [await serve(folder), await browser.newPage()];
  t.after(() => Promise.all([page.close(), host.close()]));
  await page.goto(host.url + path);
  return page;
}

/** A new reader's first search, with how often it waited for the host, and how many modules it linked. */
async function searchCold(t, folder, query) {
  const page = await visit(t, folder, "0.html");
  return page.evaluate(async (query) => {
    const index = await (await import("./findling/findling.js")).open();
    const [{ fetch }, { instantiate }] = [window, WebAssembly];
    const cost = { trips: 0, modules: 0 };
    let isSameTrip = false;
    window.fetch = (...parts) => {
      cost.trips += !isSameTrip;
      isSameTrip = true;
      return fetch(...parts).finally(() => {
        isSameTrip = false;
      });
    };
    WebAssembly.instantiate = (...parts) => {
      cost.modules++;
      return instantiate(...parts);
    };
    return { results: await index.search(query, { explain: true }), ...cost };
  }, query);
}

test("the browser finds by meaning what the CLI finds", async (t) => {
  for (const query of ["car", "ремонт машины", "医院的医生", "car repaierd", "doctor -hospital", "xqzvwk"]) {
    const native = JSON.parse(findling("search", town, query, "--json", "--explain"));
    assert.deepEqual((await searchCold(t, town, query)).results, native, query);
  }
});

test("another language costs one more round trip, and a query that ten pages match costs none", async (t) => {
  const plain = buildSite(TOWN);
  const cost = async (folder, query) => {
    const { results, trips, modules } = await searchCold(t, folder, query);
    return { found: results.total > 0, trips, modules };
  };
  const ordinary = await cost(plain, "water");
  assert.deepEqual(await cost(town, "water"), ordinary);
  assert.deepEqual(await cost(plain, "automobile"), ordinary);
  for (const query of ["врач в больнице", "医院的医生"]) {
    assert.deepEqual(
      await cost(town, query),
      { found: true, trips: ordinary.trips + 1, modules: ordinary.modules + 1 },
      query,
    );
  }
});

test("the box says which related words it used, and marks them", async (t) => {
  const page = await visit(t, town, "");
  await search(page, "машина");
  assert.match(await announced(page), /By meaning: машина → automobile/);
  assert.equal((await titles(page))[0], "Garage");
  assert.equal(await page.locator("li mark").first().textContent(), "automobile");
});

test("a hit in another language offers its translation", async (t) => {
  const russian = days("Свежая вода в колонке").map(([name, page]) => [`ru/${name}`, page.replace('"en"', '"ru"')]);
  const page = await visit(t, buildSite({ ...TOWN, ...SETTINGS, ...Object.fromEntries(russian) }), "");
  await search(page, '"вода в колонке 3"');
  const offer = page.getByRole("link", { name: "Translation: English" });
  assert.equal(await offer.getAttribute("href"), new URL("3.html", page.url()).href);
  await assertAccessible(page, "with a translation");
});
