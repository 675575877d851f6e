// `index.similar` and `<findling-related>`.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSite, findling, html, launchChromium, STRICT_POLICY, serve, writeFiles } from "./support.js";

const SUBJECTS = ["clay kiln glaze wheel", "spoke rim chain saddle", "flour yeast oven crust"];
const NASTY = "<img src=x onerror=alert(1)> & co";
const tags = (script, attributes = "") =>
  `<script type="module" src="/my blog/findling/${script}"></script><findling-related ${attributes}></findling-related>`;
const escaped = (text) => text.replace("&", "&amp;").replace("<", "&lt;");

/** Enough posts for the tree to have nodes below its root. */
function blog(edition = "") {
  const post = (number) => {
    const title = `${number % 3 ? "Post" : escaped(NASTY)} ${number}${edition}`;
    const body = `<p>${title}: ${SUBJECTS[number % 3]} word${number % 30}</p>${tags("findling-related.js", "excerpts")}`;
    return [`чай/${number}/index.html`, html(title, body)];
  };
  return Object.fromEntries(Array.from({ length: 120 }, (_, number) => post(number)));
}

let browser;
let folder;
before(async () => {
  folder = buildSite(blog(), "--similar");
  browser = await launchChromium();
});
after(() => browser?.close());

async function visit(t, site, path, switches) {
  const [host, context] = await Promise.all([serve(site, { prefix: "/my blog/", ...switches }), browser.newContext()]);
  t.after(() => context.close().then(host.close));
  const page = await context.newPage();
  await page.goto(host.url + path);
  return { host, page };
}

const links = async (page) => {
  await page.locator("findling-related a").first().waitFor();
  return page.locator("findling-related a").allTextContents();
};
const printed = (site, url) => JSON.parse(findling("similar", site, url, "--json"));
const titles = (hits) => hits.map(({ title }) => title);
const openOnDisk = async (site) => (await import(pathToFileURL(join(site, "findling/findling.js")))).open();

test("one tag shows a post's related posts as text, for a few KB and with no engine", async (t) => {
  for (const ranges of [true, false]) {
    const { host, page } = await visit(t, folder, "чай/3/?from=feed#top", { ranges, headers: STRICT_POLICY });
    assert.deepEqual(await links(page), titles(printed(folder, "чай/3/")));
    assert.ok((await page.locator("findling-related p").first().textContent()).startsWith(NASTY));
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("findling-related h2").textContent(), "Related pages");

    const [script, ...data] = host.requests.filter(({ path }) => path.includes("/findling/"));
    assert.ok(script.path.endsWith("findling-related.js") && data.every(({ path }) => path.endsWith(".bin")));
    const size = ({ path, range }) => {
      const [first, last] = range?.match(/\d+/g) ?? [];
      return ranges ? last - first + 1 : statSync(join(folder, path.slice(host.prefix.length))).size;
    };
    assert.ok(data.reduce((sum, request) => sum + size(request), 0) < (ranges ? 2000 : 12_000));
    await page.locator("findling-related a").first().click();
    assert.match(await page.title(), /& co/);
  }
});

test("the box's script brings the element, which follows its attributes", async (t) => {
  writeFiles(folder, { "new.html": html("New", tags("findling-ui.js", 'url="чай/1/" limit="2"'), { lang: "ru" }) });
  const { page } = await visit(t, folder, "new.html");
  assert.deepEqual(await links(page), titles(printed(folder, "чай/1/")).slice(0, 2));
  assert.equal(await page.locator("findling-related h2").textContent(), "Похожие страницы");
  // The page itself is not indexed.
  await page.evaluate(() => document.querySelector("findling-related").removeAttribute("url"));
  await page.waitForFunction(() => !document.querySelector("findling-related").hasChildNodes());
});

test("the API answers as the CLI does, and says what is wrong", async () => {
  const index = await openOnDisk(folder);
  for (const url of ["чай/0/", "/чай/119", "https://example.org/%D1%87%D0%B0%D0%B9/57/index.html?a=%FF&b#c"]) {
    assert.deepEqual(await index.similar(url), printed(folder, url));
  }
  assert.equal((await index.similar(new URL("https://example.org/чай/8/"), { limit: Infinity })).length, 10);
  for (const url of ["/", "чай/1200/", "http://["]) await assert.rejects(index.similar(url), { code: "unknownPage" });
  await assert.rejects(index.similar("чай/0/", { limit: -1 }), { code: "badOption" });
  await assert.rejects(index.similar(), TypeError);
  const without = await openOnDisk(buildSite({ "a.html": html("A", "Clay") }));
  await assert.rejects(without.similar("a.html"), { code: "notBuilt", message: /similar = true/ });
});

test("a script from a cache follows a new deployment", async (t) => {
  const stale = readFileSync(join(folder, "findling/findling-related.js"));
  const next = buildSite(blog(" anew"), "--similar");
  const { host, page } = await visit(t, next, "findling/");
  await page.route(
    "**/findling-related.js",
    (route) => route.fulfill({ body: stale, contentType: "text/javascript" }),
    { times: 1 },
  );
  await page.goto(`${host.url}чай/1/`);
  assert.deepEqual(await links(page), titles(printed(next, "чай/1/")));
});

test("a saved copy has the similar pages", async (t) => {
  const { host, page } = await visit(t, folder, "findling/");
  await page.evaluate(async () => {
    window.index = await (await import(new URL("findling.js", location.href).href)).open();
    await window.index.download();
  });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  host.fail = () => "drop";
  assert.deepEqual(
    titles(await page.evaluate(() => window.index.similar("чай/5/"))),
    titles(printed(folder, "чай/5/")),
  );
});
