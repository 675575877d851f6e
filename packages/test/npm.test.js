// The npm packages, installed outside the checkout.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { html, installFromNpm, ROOT, run, tempFolder, writeFiles } from "./support.js";

const project = tempFolder();
before(() => {
  installFromNpm(project);
  cpSync(join(ROOT, "examples/site"), join(project, "public"), { recursive: true });
});

const node = (script) => JSON.parse(run(project, process.execPath, "--input-type=module", "--eval", script));
const example = (page, word) =>
  [...readFileSync(join(ROOT, "docs", page), "utf8").matchAll(/```[jt]s\n(.*?)```/gs)].find(([, it]) =>
    it.includes(word),
  )[1];

test("npx runs the program, and ends as that does", () => {
  assert.match(run(project, "npx", "findling", "build", "public"), /^Indexed \d+ pages/);
  assert.match(run(project, "npx", "findling", "search", "public", "самовары"), /samovar\.html/);
  assert.throws(() => run(project, "npx", "findling", "build", "lost"), { status: 1, stderr: /lost/ });
});

test("no package runs a script when it is installed", () => {
  assert.doesNotMatch(readFileSync(join(project, "package-lock.json"), "utf8"), /hasInstallScript/);
});

test("the API builds one bundle from a folder, pages and records, as the manual shows", () => {
  const found = 'console.log(JSON.stringify(await index.search("samovar OR wholesale OR sencha", { limit: 99 })))';
  const urls = node(example("programs.md", 'from "findling"').replace(/console\.log.*/g, "") + found).hits.map(
    ({ url }) => url.split("#")[0],
  );
  for (const url of ["/en/samovar.html", "/wholesale/", "/shop/sencha"]) assert.ok(urls.includes(url), url);
});

test("the API takes generators, tells what it skipped, and opens a bundle that was built again", () => {
  const [report, totals] = node(`import { build, open } from "findling";
    async function* pages(word) {
      yield { url: "/a.html", html: ${JSON.stringify(html("绿茶", "WORD"))}.replace("WORD", word) };
      yield { url: "/b.html", html: '<meta name="robots" content="noindex">secret' };
      yield { url: "javascript:0", html: "secret" };
    }
    const count = async (query) => (await (await open("-out")).search(query)).total;
    await build({ pages: pages("kettle"), out: "-out" });
    const totals = [await count("kettle"), await count("绿茶"), await count("secret")];
    const report = await build({ pages: pages("caddy"), out: "-out" });
    console.log(JSON.stringify([report, [...totals, await count("kettle"), await count("caddy")]]));`);
  assert.deepEqual(totals, [1, 1, 0, 0, 1]);
  assert.deepEqual([report.pages, report.skipped.length, report.out], [1, 2, join(project, "-out")]);
  assert.match(report.warnings.join(), /neither a path nor an http/);
});

test("a failed build rejects with the program's message", () => {
  const message = (options) =>
    node(`import { build } from "findling";
      await build(${options}).catch((error) => console.log(JSON.stringify(error.message)));`);
  assert.match(message('{ sources: ["lost"] }'), /^(?!error).*lost/);
  assert.match(message("{ records: [] }"), /nothing to index/);
});

test("the manual's examples have types on a checkout with no bundle", () => {
  writeFiles(project, {
    "app.ts": `${example("api.md", "@vite-ignore")}export const title: string | undefined = (await index.search("a")).hits[0]?.title;`,
    "build.ts": `${example("programs.md", 'from "findling"')}\n// @ts-expect-error\nawait build({ pages: [{ url: "/" }] });`,
  });
  const options = "--strict --noEmit --target es2022 --module nodenext".split(" ");
  run(project, join(ROOT, "packages/node_modules/.bin/tsc"), ...options, "app.ts", "build.ts");
});
