// `export` and `serve` with a real OpenSearch. What a bundle of the same pages answers is taken for right.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { run, startOpenSearch, startProxy, startServer, succeed } from "./opensearch-support.js";
import { freePort } from "./real-hosts.js";
import { html, launchChromium, tempFolder, writeFiles } from "./support.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/site", import.meta.url));

let cluster;
before(async () => {
  cluster = await startOpenSearch();
});
after(() => cluster?.close());

const at = (name, url = cluster.url) => `--opensearch=${url}/${name}`;
const pagesOf = ({ results }) => results.map(({ url }) => url.split("#")[0]);
const indexesOf = async (name) => Object.keys(await cluster.ask("GET", `/${name}*/_alias`)).sort();

function site(files) {
  const folder = tempFolder();
  writeFiles(folder, files);
  return folder;
}
const siteAbout = (word) =>
  site({ "a.html": html("First", `<p>${word}</p>`), "b.html": html("Second", "<p>other</p>") });

async function both(t, name, source) {
  await succeed(["export", source, at(name)]);
  const servers = await Promise.all([startServer(t, [at(name)]), startServer(t, [source])]);
  return (query, parameters) => Promise.all(servers.map((server) => server.search(query, `limit=100&${parameters}`)));
}

/** All but the order, which the two may choose otherwise among close scores. */
const gist = (answer) => ({ ...answer, results: answer.results && pagesOf(answer).sort() });

test("queries find what they find in a bundle, and the same page first", async (t) => {
  const search = await both(t, "example", EXAMPLE);
  const queries = `green tea|brewi|samovars |samovr|"boiling water" -kettle|title:tea OR 茶 site:en|steep_seconds|zzzzqq kettle
    |绿茶|烏龍|万里茶道|"紫砂壶"|lvcha|зелёный чай|самовары|cfvjdfh|заваривание|title:"green tea"|Ｔｅａ café|tea -site:ru`;
  for (const query of queries.split(/\n? *\|/)) {
    const [found, expected] = await search(query);
    assert.ok(expected.total, query);
    assert.deepEqual(gist(found), gist(expected), query);
    assert.equal(pagesOf(found)[0], pagesOf(expected)[0], query);
    assert.match(found.results[0].excerpt + found.results[0].title, /<mark>|茶|tea/i, query);
  }
});

test("code, word forms, the glossary, pins and versions work", async (t) => {
  const body = (text) => html(text.split(" ").at(-1), `<p>${text}</p>`);
  const manual = (more) => html("Install", `<p>Unpack the archive and run the installer. ${more}</p>`);
  const search = await both(
    t,
    "code",
    site({
      "a.html": body("Call getHTTPResponse or std::vector in Node.js with C++ &amp;&amp; @media 1,000 first"),
      "b.html": body("An http error has no response, and a mouse eats second"),
      "c.html": body("Люди открыли окно в 2024年度 数据库 <b>&lt;script&gt;</b> third"),
      "d.html": body("数据 and 据库 are apart in the automobile fourth"),
      "v1/install.html": manual("Floppy."),
      "v2/install.html": manual("Download."),
      "glossary.csv": "car,automobile",
      "findling.toml":
        'glossary = "glossary.csv"\nversions = ["v2", "v1"]\n[[pins]]\nquery = "response"\nurl = "/c.html"',
    }),
  );
  const queries = `httpresponse |getHTTPResponse|std::vector|nodejs |c++|&&|@media|1000 |mice |человек |окон |"2024年"|"数据库"|car
    |response|script|installer|floppy|"http response"|"response http"`;
  for (const query of queries.split(/\n? *\|/)) {
    const [found, expected] = await search(query, "sections=2");
    assert.deepEqual(gist(found), gist(expected), query);
    assert.deepEqual({ ...found.results[0], score: 0 }, { ...expected.results[0], score: 0 }, query);
  }
});

test("any filters, sorting and paging give the pages and the facets of a bundle", async (t) => {
  let seed = 7;
  const random = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  const pick = (...items) => items[random(items.length)];
  const tag = () => pick("a", "b.c", "*", 'd"e', "чай");
  const record = (_, id) => ({
    url: `/${pick("x", "y")}/${id}`,
    title: `${pick("red", "blue")} ${pick("hat", "sock")}`,
    lang: pick("en", "de"),
    ...{ tags: [tag(), tag()], "the.size": pick("S", "M"), sku: `s${id}`, price: random(6) ? id : undefined },
  });
  const lines = Array.from({ length: 60 }, record).map((it) => JSON.stringify(it));
  const search = await both(t, "shop", join(site({ "shop.jsonl": lines.join("\n") }), "shop.jsonl"));
  const condition = () =>
    pick(
      ["tags", tag()],
      ["tags", pick("all", "not"), tag()],
      ["the.size", "S"],
      ["sku", "not", "s3"],
      ["price", pick("gt", "lte"), `${random(60)}`],
    );
  for (let round = 0; round < 60; round++) {
    const filters = Array.from({ length: random(4) }, () => [
      "filters",
      ...pick([], [], ["any"], ["none"]),
      ...condition(),
    ]);
    const order = pick("", "sort=price:asc&filter=price>=0&offset=2", "sort=price:desc&filter=price>=0");
    const parameters = `options=${encodeURIComponent(JSON.stringify(filters))}&${order}&${pick("", "category=x", "language=de", "prefer=de")}`;
    const query = pick("", "hat", "red sock", "blue -hat");
    const [found, expected] = await search(query, parameters);
    assert.deepEqual(gist(found), gist(expected), `${query} ${parameters}`);
    if (order) assert.deepEqual(pagesOf(found), pagesOf(expected));
  }
  for (const parameters of ["filter=colour:red", "sort=colour", "filter=price>cheap"]) {
    const [found, expected] = await search("hat", parameters);
    assert.deepEqual([found.status, found], [400, expected]);
  }
  assert.match((await search("hat", "offset=9999"))[0].error, /10,000/);
});

test("no text of a reader is the cluster's syntax", async (t) => {
  const search = await both(
    t,
    "syntax",
    site({ "a.html": html("Signs", "<p>a|b ~ - x* %2e% url text</p>"), "b.html": html("B", "<p>xylophone</p>") }),
  );
  const queries = [
    "*",
    "*:*",
    "url:a*",
    "/x.*/",
    "a|b",
    "~",
    "-",
    '"a ~"',
    '"}}, {"match_all": {',
    "{{x}}",
    "%2e%",
    "x~2 AND \\",
    "\0",
  ];
  for (const query of [...queries, "word ".repeat(390), "中文字体数据".repeat(300)]) {
    const [found, expected] = await search(query);
    assert.deepEqual(gist(found), gist(expected), query);
  }
});

test("a server follows each export, which deletes only what earlier ones made", async (t) => {
  const foreign = ["swap-findling-1", "swap-findling-copy", "swap-notes"];
  const mark = { mappings: { _meta: { findling: "swap" } } };
  for (const name of foreign) await cluster.ask("PUT", `/${name}`, name.endsWith("copy") ? mark : {});
  await succeed(["export", siteAbout("apple"), at("swap")]);
  const server = await startServer(t, [at("swap")]);
  await succeed(["export", siteAbout("quince"), at("swap")]);
  assert.deepEqual([(await server.search("quince")).total, (await server.search("apple")).total], [1, 0]);
  const indexes = await indexesOf("swap");
  assert.deepEqual([indexes.length, foreign.filter((name) => !indexes.includes(name))], [5, []]);

  await cluster.ask("PUT", "/swap-notes/_alias/notes");
  for (const name of ["swap-notes", "notes"]) {
    assert.match((await run(["export", siteAbout("pear"), at(name)])).stderr, /which no export has made/);
  }
  assert.deepEqual(await indexesOf("swap"), indexes);
});

test("an export that fails or is killed leaves the old one serving, and the next clears up", async (t) => {
  await succeed(["export", siteAbout("apple"), at("safe")]);
  const [server, before] = [await startServer(t, [at("safe")]), await indexesOf("safe")];
  const spoil = ({ path, body }, pass) =>
    path.includes("_bulk") ? pass(path, `${body}`.replace('"group":1', '"group":"none"')) : undefined;
  const failed = await run(["export", siteAbout("quince"), at("safe", await startProxy(t, cluster.url, spoil))]);
  assert.match(failed.stderr, /refuses b\.html: .*none/);
  assert.deepEqual([failed.code, await indexesOf("safe")], [1, before]);

  const kill = ({ path }) => (path.includes("_aliases") && killed.child.kill("SIGKILL") ? [500, {}] : undefined);
  const killed = run(["export", siteAbout("quince"), at("safe", await startProxy(t, cluster.url, kill))]);
  await killed;
  assert.deepEqual([(await server.search("apple")).total, (await indexesOf("safe")).length], [1, 4]);
  await succeed(["export", siteAbout("pear"), at("safe")]);
  assert.deepEqual([(await server.search("pear")).total, (await indexesOf("safe")).length], [1, 2]);
});

test("what a busy cluster turns away is sent again", async (t) => {
  const bodies = [];
  const busy = async ({ path, body }, pass) => {
    if (!/\d\/_bulk/.test(path)) return;
    if (bodies.push(`${body}`) === 1) return [429, {}];
    if (bodies.length > 2) return;
    const [, answer] = await pass(path, `${`${body}`.split("\n").slice(2).join("\n")}`);
    return [200, { items: [{ index: { status: 429 } }, ...JSON.parse(answer).items] }];
  };
  await succeed(["export", siteAbout("apple"), at("busy", await startProxy(t, cluster.url, busy))]);
  assert.deepEqual(
    bodies.map((body) => body.match(/"_id"/g).length),
    [2, 2, 1],
  );
  assert.equal((await cluster.ask("GET", "/busy/_count")).count, 2);
});

test("credentials go over HTTPS with a private CA, and reach no log and no reader", async (t) => {
  const folder = site({ password: "s3cr3t:é\r\n" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=cluster -addext subjectAltName=IP:127.0.0.1";
  execFileSync(
    "openssl",
    [...request.split(" "), "-addext", "basicConstraints=CA:FALSE", "-keyout", key, "-out", cert],
    { stdio: "pipe" },
  );
  const accepted = [`Basic ${Buffer.from("owner:s3cr3t:é").toString("base64")}`, "ApiKey s3cr3tKey"];
  const guard = ({ headers }) =>
    accepted.includes(headers.authorization) ? undefined : [401, { error: headers.authorization }];
  const url = await startProxy(t, cluster.url, guard, { key: readFileSync(key), cert: readFileSync(cert) });
  const [source, trusted] = [siteAbout("apple"), [at("members", url), "--ca-cert", cert]];
  const login = { FINDLING_OPENSEARCH_USER: "owner", FINDLING_OPENSEARCH_PASSWORD_FILE: join(folder, "password") };

  const said = [await succeed(["export", source, ...trusted], login)];
  for (const [flags, variables, cause] of [
    [[at("members", url)], login, /--ca-cert/],
    [trusted, { FINDLING_OPENSEARCH_API_KEY: "s3cr3tWrong" }, /401/],
    [[at("members", url.replace("//", "//owner:s3cr3t@"))], {}, /FINDLING_OPENSEARCH_PASSWORD/],
  ]) {
    said.push((await run(["export", source, ...flags], variables)).stderr);
    assert.match(said.at(-1), cause);
  }
  const server = await startServer(t, trusted, { FINDLING_OPENSEARCH_API_KEY: "s3cr3tKey" });
  assert.equal((await server.search("apple")).total, 1);
  accepted.length = 0;
  const refused = await server.search("apple");
  assert.deepEqual(refused, { status: 500, error: "the search has failed, and the server's log tells why" });
  said.push(server.said, await (await fetch(`${server.url}/api/findling.js`)).text());
  assert.doesNotMatch(said.join(), /s3cr3t/);
});

test("pages behind a login need their flag", async (t) => {
  const source = site({
    "a.html": html("Open", "<p>public</p>"),
    "staff/.htaccess": "AuthType Basic\nRequire valid-user",
    "staff/b.html": html("Closed", "<p>salaries</p>"),
  });
  await succeed(["export", source, at("private")]);
  const server = await startServer(t, [at("private")]);
  assert.deepEqual((await server.search("salaries")).missing, ["salaries"]);
  await succeed(["export", source, at("private"), "--publish-private"]);
  assert.equal((await server.search("salaries")).total, 1);
});

test("the bulk files load as they are, and a node that is down is passed over", async (t) => {
  const folder = join(tempFolder(), "bulk");
  await succeed(["export", siteAbout("apple"), "--bulk-files", folder]);
  assert.match((await run(["export", siteAbout("apple"), "--bulk-files", folder])).stderr, /is not empty/);
  for (const [kind, index] of Object.entries({ pages: "files", lexicon: "files-lexicon" })) {
    await cluster.ask("PUT", `/${index}`, JSON.parse(readFileSync(join(folder, `${kind}.json`))));
    for (const name of readdirSync(folder).filter((name) => name.startsWith(`${kind}-`))) {
      assert.equal(
        (await cluster.ask("POST", `/${index}/_bulk?refresh`, readFileSync(join(folder, name)))).errors,
        false,
      );
    }
  }
  const down = `http://127.0.0.1:${await freePort()}`;
  const server = await startServer(t, [at("files", down), at("files")]);
  for (let round = 0; round < 3; round++) assert.equal((await server.search("apple")).total, 1);
  assert.match((await run(["serve", at("files", down)])).stderr, /^error: cannot reach/);
  assert.match((await run(["serve", at("unknown")])).stderr, /no export named unknown/);
});

test("the box and the page search through a proxy, under a path", async (t) => {
  await succeed(["export", EXAMPLE, at("box")]);
  const [server, browser] = await Promise.all([startServer(t, [at("box")]), launchChromium()]);
  t.after(() => browser.close());
  const box =
    '<script type="module" src="/search/findling/findling-ui.js"></script><findling-search api="/search/api/search">';
  const route = ({ path }, pass) =>
    path.startsWith("/search/")
      ? pass(path.slice("/search".length))
      : [200, Buffer.from(html("Home", box)), "text/html"];
  const [url, page] = [await startProxy(t, server.url, route), await browser.newPage()];
  await page.goto(url);
  await page.getByRole("searchbox").pressSequentially("samovr ");
  await page.getByText("Showing results for “samovar”").first().waitFor();
  assert.match(
    await page.locator("findling-search a.row").first().getAttribute("href"),
    /^http:[^?]*\d\/en\/samovar\.html/,
  );
  const faults = await page.evaluate(async () => {
    const index = await (await import("/search/api/findling.js")).open();
    return [
      index.languages,
      await index.search("tea", { filters: { colour: { not: "red" } } }).catch(({ code }) => code),
    ];
  });
  assert.deepEqual(faults, [["en", "ru", "zh-CN", "zh-TW"], "unknownFilter"]);

  await page.goto(`${url}/search/findling/?category=ru`);
  await page.getByRole("link", { name: /Самовар/ }).waitFor();
  await page.getByRole("searchbox").fill("улун");
  await page.locator("mark", { hasText: /улун/i }).first().waitFor();
  assert.equal(await page.getByText("Save for offline").count(), 0);
});
