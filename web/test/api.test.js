// The JS API in Chromium and in Node.js, on the kinds of host that people use.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import {
  buildExample,
  buildSite,
  findling,
  html,
  launchChromium,
  STRICT_POLICY,
  serve,
  tempFolder,
  writeFiles,
} from "./support.js";

const QUERIES = [
  ...[
    "green tea",
    "t",
    "brewi",
    '"boiling water" -kettle',
    "samovr",
    "how long do I steep oolong?",
    "steep_seconds",
    "zzzzqq",
  ],
  ...["绿茶", "烏龍", "万里茶道的起点", "зелёный чай", "самовары", "cfvjdfh", "title:tea OR 茶 site:en", "Ｔｅａ café"],
];
const BLANK = {
  "blank.html": '<!doctype html><meta name="robots" content="noindex"><link rel="icon" href="blank.html">',
};

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

/** A blank page of `folder`'s site that has opened the bundle as `index`. */
async function visit(t, folder, switches = {}, script = "./findling/findling.js") {
  writeFiles(folder, BLANK);
  const host = await serve(folder, switches);
  const page = await browser.newPage();
  t.after(() => Promise.all([page.close(), host.close()]));
  await page.goto(`${host.url}blank.html`);
  await page.evaluate(async (script) => {
    window.index = await (await import(new URL(script, location.href))).open();
  }, script);
  const search = (query, options) =>
    page.evaluate(([query, options]) => index.search(query, options), [query, options]);
  const dataRequests = () => host.requests.filter(({ path }) => path.includes("/data/"));
  return { host, page, search, dataRequests };
}

const fromCli = (folder, query, ...flags) => JSON.parse(findling("search", "--json", ...flags, "--", folder, query));

for (const flags of [[], ["--max-files", "1"]]) {
  for (const ranges of [true, false]) {
    test(`Chromium and the CLI agree ${ranges ? "with" : "without"} ranges, ${flags.join(" ") || "by default"}`, async (t) => {
      const folder = buildExample(...flags);
      const { search, dataRequests } = await visit(t, folder, { ranges, headers: STRICT_POLICY });
      for (const query of QUERIES) {
        const results = await search(query, { explain: true });
        assert.deepEqual(results, fromCli(folder, query, "--explain"), query);
        assert.equal(results.total > 0, query !== "zzzzqq", query);
      }
      if (ranges) return;
      const later = dataRequests().filter(({ range }) => !range);
      assert.equal(new Set(later.map(({ path }) => path)).size, later.length, "a whole file is fetched once");
    });
  }
}

test("other languages are stemmed in the browser as in the CLI", async (t) => {
  const folder = buildSite({
    "de.html": html("Straße", "Die Kinder spielen vor den Häusern", { lang: "de" }),
    "el.html": html("Σπίτια", "Τα παιδιά παίζουν στους δρόμους", { lang: "el" }),
  });
  const { search } = await visit(t, folder);
  for (const query of ["Haus Kindern", "STRASSE", "δρόμος", "σπιτια"]) {
    const results = await search(query);
    assert.deepEqual(results, fromCli(folder, query));
    assert.deepEqual([results.total, results.correction], [1, null], query);
  }
});

test("a search fetches a small part of the bundle in two rounds, and no more from one file than from many", async (t) => {
  const word = (n) => `w${((n * 7919) % 5003).toString(36)}`;
  const text = (page) => Array.from({ length: 900 }, (_, at) => word((page * at * at + at) % (3 + at * 5))).join(" ");
  const files = Object.fromEntries(
    Array.from({ length: 150 }, (_, n) => [`${n}.html`, html(`Page ${word(n)}`, text(n))]),
  );
  const fetched = [];
  for (const flags of [[], ["--max-files", "1"]]) {
    const folder = buildSite(files, ...flags);
    const { page, search, dataRequests } = await visit(t, folder);
    await page.evaluate(() => {
      const real = fetch;
      let answered = 0;
      window.rounds = 0;
      // A request is one round later than the latest that was answered before it.
      window.fetch = (...args) => {
        const round = answered + 1;
        window.rounds = Math.max(window.rounds, round);
        return real(...args).finally(() => {
          answered = Math.max(answered, round);
        });
      };
    });
    assert.equal((await search(`${word(20)} ${word(300)} `)).hits.length, 10);
    assert.equal(await page.evaluate(() => window.rounds), 2);
    const spans = dataRequests().map(({ range }) => range.match(/\d+/g).map(Number));
    fetched.push(spans.reduce((sum, [first, last]) => sum + last - first + 1, 0));
    const data = join(folder, "findling/data");
    assert.ok(fetched.at(-1) * 10 < readdirSync(data).reduce((sum, name) => sum + statSync(join(data, name)).size, 0));
    await search(`${word(20)} ${word(300)} `, { limit: 9 });
    assert.equal(dataRequests().length, spans.length, "blocks are cached");
  }
  assert.ok(fetched[1] <= fetched[0] + 256, `${fetched}`);
});

test("long lists, filters and the glossary answer in the browser as in the CLI", async (t) => {
  const folder = tempFolder();
  const text = (n) =>
    `${"kettle ".repeat(1 + (n % 5))}${n % 9 ? "teapot" : "saucer"} ${"cup ".repeat(n % 4)}w${n % 700} ${n}`;
  const record = (_, n) => JSON.stringify({ url: `/${n}`, title: `No ${n}`, text: text(n), tags: [`t${n % 3}`], n });
  writeFiles(folder, {
    "pages.jsonl": Array.from({ length: 20_000 }, record).join("\n"),
    "findling.toml": 'glossary = "glossary.csv"',
    "glossary.csv": "saucer,dish",
  });
  const [records, settings, out] = ["pages.jsonl", "findling.toml", "findling"].map((name) => join(folder, name));
  findling("build", records, "--config", settings, "--out", out, "--quiet");
  const { search } = await visit(t, folder);
  assert.equal((await search("kettle")).estimated, true);
  for (const query of ["kettle", "w12 teapot k", '"kettle teapot" -cup', "dish kettle"]) {
    assert.deepEqual(await search(query), fromCli(folder, query), query);
  }
  const options = { filters: { tags: "t1" }, sort: { n: "desc" } };
  assert.deepEqual(
    await search("teapot", options),
    fromCli(folder, "teapot", "--filter", "tags:t1", "--sort", "n:desc"),
  );
});

test("a download refuses an error page in the place of a file", async (t) => {
  const folder = buildExample();
  const { page, search } = await visit(t, folder);
  await search("samovr");
  const name = readdirSync(join(folder, "findling/data"))[0];
  writeFileSync(join(folder, "findling/data", name), "<title>Not found</title>");
  await assert.rejects(
    page.evaluate(() => index.download()),
    new RegExp(name),
  );
});

test("URLs follow a sub-path, and wrong MIME types for the data do no harm", async (t) => {
  const { host, search } = await visit(t, buildSite({ "a b.html": html("Kiln", "clay") }), { prefix: "/deep/er/" });
  host.headers = { "Content-Type": "text/plain; charset=utf-8" };
  assert.equal((await search("kiln")).hits[0].url, "/deep/er/a%20b.html");
});

test("the bundle may lie on another origin", async (t) => {
  const mirror = await serve(buildSite({ "a.html": html("Kiln", "clay") }), {
    headers: { "Access-Control-Allow-Origin": "*" },
  });
  t.after(mirror.close);
  const { search } = await visit(t, tempFolder(), {}, `${mirror.url}findling/findling.js`);
  assert.equal((await search("kiln")).hits[0].url, `${mirror.url}a.html`);
});

test("a failed or damaged fetch rejects, names the file, and is tried again", async (t) => {
  for (const ranges of [true, false]) {
    const folder = buildSite({ "a.html": html("Kiln", "clay") }, "--max-files", "1");
    const { host, search } = await visit(t, folder, { ranges });
    const [name] = readdirSync(join(folder, "findling/data"));
    const file = join(folder, "findling/data", name);
    const right = readFileSync(file);
    for (const failure of [503, 404, "drop"]) {
      host.fail = (path) => path.includes("/data/") && failure;
      await assert.rejects(search("kiln"), new RegExp(name));
    }
    host.fail = undefined;
    for (const wrong of [right.map((byte) => byte ^ 4), right.subarray(0, 9), "<html>Not found</html>".repeat(100)]) {
      writeFileSync(file, wrong);
      await assert.rejects(search("kiln"), new RegExp(name));
    }
    writeFileSync(file, right);
    assert.equal((await search("kiln")).total, 1);
  }
});

test("an old script recovers from a redeploy", async (t) => {
  const folder = buildSite({ "a.html": html("Kiln", "clay") });
  const { search } = await visit(t, folder);
  writeFiles(folder, { "b.html": html("Glaze", "clay") });
  findling("build", folder, "--quiet");
  assert.equal((await search("clay")).total, 2);
});

test("options are checked, and overlapping searches each get their own answer", async (t) => {
  const folder = buildExample();
  const { page, search } = await visit(t, folder);
  const all = await page.evaluate(
    (queries) => Promise.all(queries.map((query) => index.search(query))),
    QUERIES.slice(0, 4),
  );
  assert.deepEqual(
    all,
    QUERIES.slice(0, 4).map((query) => fromCli(folder, query)),
  );
  const [topic] = Object.keys(all[0].facets.topic);
  const expected = fromCli(
    folder,
    "tea",
    "--filter",
    `topic:${topic}`,
    "--language",
    "en",
    "--offset",
    "1",
    "--limit",
    "2",
  );
  assert.deepEqual(await search("tea", { filters: { topic }, language: "en", offset: 1, limit: 2 }), expected);
  await assert.rejects(search("tea", { limit: -1 }), /limit must be a whole number/);
  await assert.rejects(search("tea", { sort: { date: "desc" } }), /no page has a sort field named "date"/);
  await assert.rejects(search("tea ".repeat(600)), /limit of 2,000 characters/);
  await assert.rejects(search(7), /must be a string/);
  const codeOf = (query, options) =>
    page.evaluate(([query, options]) => index.search(query, options).catch((error) => error.code), [query, options]);
  assert.equal(await codeOf("tea ".repeat(600)), "queryTooLong");
  assert.equal(await codeOf("tea", { filters: { "og:colour": "red" } }), "unknownFilter");
  assert.equal(await codeOf("tea", { sort: { date: "desc" } }), "unknownSort");
  for (const options of [
    { limit: 1.5 },
    { sort: "date" },
    { sort: { date: "up" } },
    { sort: { date: "asc", price: "asc" } },
    { filters: topic },
    { filters: { topic: { some: [topic] } } },
  ]) {
    assert.equal(await codeOf("tea", options), "badOption", JSON.stringify(options));
  }
  const unset = { limit: Infinity, filters: { topic: [] }, sort: {}, category: "", language: undefined, other: 1 };
  assert.deepEqual(await search("tea", unset), fromCli(folder, "tea", "--limit", "1000"));
});

test("a repeated query gets the same answer, whatever was done to the last", async (t) => {
  const { page } = await visit(t, buildSite({ "a.html": html("Kiln", "clay") }));
  const titles = await page.evaluate(async () => {
    const titles = [];
    for (let round = 0; round < 3; round++) titles.push((await index.search("clay")).hits.pop().title);
    return titles;
  });
  assert.deepEqual(titles, ["Kiln", "Kiln", "Kiln"]);
});

test("the documented service worker searches a downloaded bundle after a reload with no network", async (t) => {
  const manual = readFileSync(new URL("../../docs/offline.md", import.meta.url), "utf8");
  const folder = buildExample();
  writeFiles(folder, { "sw.js": /```js\n(\/\/ sw\.js[^`]*)```/.exec(manual)[1] });
  const { host, page } = await visit(t, folder);
  const steps = await page.evaluate(async () => {
    await navigator.serviceWorker.register("/sw.js");
    await navigator.serviceWorker.ready;
    const steps = [];
    await index.download({ onProgress: (progress) => steps.push(progress) });
    return steps;
  });
  assert.ok(steps.length > 10 && steps.every(({ done, total }, at) => done === at + 1 && total === steps.length));
  await host.close();
  await page.goto(`${host.url}findling/?q=samovr`);
  await page
    .getByRole("link", { name: /The samovar/ })
    .first()
    .waitFor();
});

test("a standalone file searches from file:// and links to the pages beside it", async (t) => {
  const folder = buildSite({
    "guide/kiln.html": html("Kiln &lt;/script&gt;", "fired clay"),
    // A host would serve this address, but a disk has only the file.
    "index.html": html("Home", '<a href="guide/kiln">Read on</a>'),
  });
  findling("build", folder, "--standalone", join(folder, "guide/search.html"));
  const elsewhere = join(tempFolder(), "search.html");
  findling("build", folder, "--standalone", elsewhere);
  renameSync(elsewhere, join(folder, "moved.html"));
  const context = await browser.newContext({ offline: true });
  t.after(() => context.close());
  for (const file of ["guide/search.html", "moved.html"]) {
    const page = await context.newPage();
    await page.goto(pathToFileURL(join(folder, file)).href);
    await page.keyboard.type("clay");
    await page.getByRole("link", { name: /Kiln <\/script>.*fired/ }).click();
    await page.waitForURL((url) => url.pathname === pathToFileURL(join(folder, "guide/kiln.html")).pathname);
  }
  assert.throws(
    () => findling("build", folder, "--standalone", join(folder, "guide/kiln.html")),
    /not written by Findling/,
  );
});

test("the API works in Node.js, from disk and over HTTP", async (t) => {
  const folder = buildExample();
  const script = join(tempFolder(), "findling.mjs");
  cpSync(join(folder, "findling/findling.js"), script);
  const { open } = await import(pathToFileURL(join(folder, "findling/findling.js")));
  assert.deepEqual(await (await open()).search("绿茶"), fromCli(folder, "绿茶"));
  const host = await serve(folder);
  t.after(host.close);
  const remote = await (await import(pathToFileURL(script))).open({ bundle: `${host.url}findling`, root: "/" });
  assert.deepEqual(await remote.search("чай"), fromCli(folder, "чай"));
});

test("the API works in a Vite app, whose types it declares", async (t) => {
  const app = tempFolder();
  cpSync(join(buildSite({ "a.html": html("Kiln", "clay") }), "findling"), join(app, "public/findling"), {
    recursive: true,
  });
  const manual = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8");
  const opening = /```ts\n([^`]*@vite-ignore[^`]*)```/.exec(manual)[1];
  writeFiles(app, {
    "index.html": '<script type="module" src="/src/main.ts"></script>',
    // The types of the npm package are tried where that is.
    "src/main.ts": `${opening.replace("findling/browser", "../public/findling/findling.js")}document.title = (await index.search("clay")).hits[0].title;\nexport {};`,
  });
  await build({ root: app, logLevel: "error" });
  const tsc = new URL("../node_modules/.bin/tsc", import.meta.url).pathname;
  execFileSync(
    tsc,
    [
      "--strict",
      "--noEmit",
      "--target",
      "es2022",
      "--module",
      "esnext",
      "--moduleResolution",
      "bundler",
      "src/main.ts",
    ],
    { cwd: app },
  );
  const { host, page } = await visit(t, join(app, "dist"));
  await page.goto(host.url);
  await page.waitForFunction(() => document.title === "Kiln");
});
