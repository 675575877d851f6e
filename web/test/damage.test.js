// A damaged bundle gives the right answer or an error that names the file, on any kind of host.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { buildExample, launchChromium, serve, writeFiles } from "./support.js";

const QUERIES = ['"green tea" water', "t", "samovr", "绿茶"];
const ERROR_PAGE = "<!doctype html><title>Not found</title><p>There is no such page.";

let browser;
before(async () => {
  browser = await launchChromium();
});
after(() => browser.close());

/** Each gives the damaged bytes of a file, or nothing to delete it. */
const DAMAGES = {
  "one bit": (bytes) => bytes.map((byte, at) => byte ^ (at === bytes.length >> 1 ? 4 : 0)),
  "many bits": (bytes) => bytes.map((byte, at) => byte ^ (at % 50 === 7 ? 1 : 0)),
  halved: (bytes) => bytes.subarray(0, bytes.length >> 1),
  emptied: () => "",
  swapped: (_, other) => other,
  "short error page": () => ERROR_PAGE,
  "long error page": (bytes) => ERROR_PAGE.padEnd(bytes.length + 1),
  deleted: () => undefined,
};

function write(file, bytes) {
  if (bytes === undefined) rmSync(file);
  else writeFileSync(file, bytes);
}

/** Gives the bundle's folder, and a function that answers all queries from a cold start, each as JSON or an error. */
async function visit(t, switches) {
  const site = buildExample("--max-files", "13");
  writeFiles(site, { "blank.html": "<!doctype html>" });
  const host = await serve(site, { headers: { "Cache-Control": "no-store" }, ...switches });
  const page = await browser.newPage();
  t.after(() => Promise.all([page.close(), host.close()]));
  await page.goto(`${host.url}blank.html`);
  let runs = 0;
  const inPage = async ([script, queries]) => {
    const index = import(script).then(({ open }) => open());
    const answer = async (query) => JSON.stringify(await (await index).search(query));
    return Promise.all(queries.map((query) => answer(query).catch((error) => `rejected: ${error}`)));
  };
  const answers = () => page.evaluate(inPage, [`/findling/findling.js?run=${runs++}`, QUERIES]);
  return { bundle: join(site, "findling"), answers };
}

for (const ranges of [true, false]) {
  test(`damage to a data file is named or does not matter, ${ranges ? "with" : "without"} ranges`, async (t) => {
    const { bundle, answers } = await visit(t, { ranges });
    const right = await answers();
    assert.ok(right.every((answer) => JSON.parse(answer).total > 0));
    const names = readdirSync(join(bundle, "data"));
    const contents = names.map((name) => readFileSync(join(bundle, "data", name)));
    const noticed = new Set();
    for (const [number, name] of names.entries()) {
      for (const [kind, damage] of Object.entries(DAMAGES)) {
        write(join(bundle, "data", name), damage(contents[number], contents.at(number - 1)));
        for (const wrong of (await answers()).filter((answer, query) => answer !== right[query])) {
          assert.ok(wrong.startsWith("rejected") && wrong.includes(name), `${kind} ${name}: ${wrong}`);
          noticed.add(kind);
        }
      }
      write(join(bundle, "data", name), contents[number]);
    }
    assert.ok(noticed.size >= Object.keys(DAMAGES).length - 1, `${[...noticed]}`);
  });
}

// A script that the browser cannot parse gets the browser's own message.
test("a damaged entry script is rejected", async (t) => {
  const { bundle, answers } = await visit(t);
  const [script, other] = ["findling.js", "index.html"].map((name) => readFileSync(join(bundle, name)));
  for (const [kind, damage] of Object.entries(DAMAGES)) {
    write(join(bundle, "findling.js"), damage(script, other));
    for (const answer of await answers())
      assert.match(answer, kind === "one bit" ? /^rejected.*findling\.js/ : /^rejected/, kind);
  }
});
