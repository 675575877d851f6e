// Runs the examples of the manual and of `--help`, and follows the manual's links.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { examplesOf, PAGES, ROOT, readPage, Terminal } from "./manual-support.js";
import { buildExample, findling, html, launchChromium, serve, writeFiles } from "./support.js";

const BOX = '<script type="module" src="/findling/findling-ui.js"></script><findling-search></findling-search>';
const COMMANDS = [...findling("--help").matchAll(/^ {2}(?!help|findling)([a-z]+) {2}/gm)].map(([, name]) => name);
const HELP = Object.fromEntries(COMMANDS.map((name) => [name, findling(name, "--help")]));
const MORE_JUDGMENTS = "oolong,puer,samovar,storage,teaware,timer,water,brewing,index".replace(
  /(\w+),?/g,
  "$1,$1.html\n",
);

let browser;
let reader;
let host;
before(async () => {
  [browser, host] = await Promise.all([launchChromium(), serve(buildExample())]);
  reader = await browser.newContext();
});
after(() => Promise.all([browser?.close(), host?.close()]));

let visits = 0;
/** Opens a page of the example site with this body. A script that throws fails the test. */
async function visit(t, body) {
  const name = `example-${visits++}.html`;
  writeFiles(host.folder, { [name]: html("Example", body) });
  const page = await reader.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(host.url + name);
  return page;
}

async function assertBoxFinds(page) {
  await page.evaluate(() => document.querySelector("findling-search").open("samovar"));
  await page
    .getByRole("link", { name: /samovar/i })
    .first()
    .waitFor();
}

/** A page with all that the manual's selectors look for. A selector or a pattern that matches nothing gets a warning. */
const POST = `<meta name="author" content="A. Writer">
  <article class="post recipe"><p>Steep for <span class="cooking-time">5</span> minutes.</p><p class="answer">Yes.</p>
  <time datetime="2021-03-04">March</time><p class="tags"><a href="/tags/tea.html">tea</a></p></article>
  <div class="comments">Thanks.</div><div id="related">More.</div>`;
/** The places that the manual's rules and pins name. */
const STEERED = "guide/install support tags/tea page/2 changelog/1 recipes/chai manual/a archive/classic/a".split(" ");

/** The files that commands name, and that the manual leaves to its reader. */
async function prepare(terminal) {
  const examples = (page, language) => examplesOf(`docs/${page}.md`).find((it) => it.language === language).text;
  const judgments = examples("ranking", "csv");
  const judged = judgments.match(/[\w-]+\.html/g).map((name) => [`public/${name}`, html(name, `<p>On ${name}.</p>`)]);
  terminal.write({
    ...Object.fromEntries(judged),
    ...Object.fromEntries(STEERED.map((name) => [`public/${name}.html`, html(name, `<h1>${name}</h1>${POST}`)])),
    "docs/index.html": html("Docs", "<p>Read on.</p>"),
    "blog/index.html": html("Blog", "<p>News.</p>"),
    "products.jsonl": examples("records", "json"),
    "judgments.csv": judgments + MORE_JUDGMENTS,
    "sites.csv": await terminal.localise(examples("crawling", "csv")),
    "headers.txt": await terminal.localise("https://staff.example.org Cookie: session=1"),
    "glossary.csv": examples("configuration", "csv"),
    "words.txt": "茶多酚",
  });
  return terminal;
}

/** How to try an example in each language. */
const TRY = {
  sh: (text, terminal) => terminal.run(text),
  cron: (text, terminal) => terminal.run(text.replace(/^([\d*,/-]+ ){5}/, "")),
  // `prepare` has saved it under the name by which commands read it.
  csv(text, { folder }) {
    const saved = ["judgments", "sites", "glossary"].map((name) => readFileSync(join(folder, `${name}.csv`), "utf8"));
    assert.ok(saved.some((file) => file.startsWith(text.split("\n")[0])));
  },
  // api.test.js builds an app with it.
  ts: (text) => assert.match(text, /@vite-ignore/),
  async toml(text, terminal) {
    terminal.write({ "example.toml": text });
    await terminal.run("findling build public --config example.toml");
  },
  async json(text, terminal) {
    terminal.write({ "example.jsonl": text });
    await terminal.run("findling build example.jsonl");
  },
  async html(text, terminal, t) {
    // In a generator's template, the script's address is filled in and the rest is dropped.
    const markup = text
      .replace(/src="\{\{.*?findling\/(findling-ui\.js).*?">/, 'src="/findling/$1">')
      .replace(/\{\{.*?\}\}|\{%.*?%\}/g, "x");
    if (markup.includes("data-findling-")) {
      terminal.write({ "marked/a.html": html("Marked", markup) });
      await terminal.run("findling build marked");
      const { facets } = JSON.parse(findling("search", join(terminal.folder, "marked"), "marked", "--json"));
      assert.equal(Object.keys(facets).length, markup.split("data-findling-filter").length - 1);
    } else {
      const [script, element] = BOX.split(/(?=<findling-search)/);
      const body = [markup, !markup.includes("<script") && script, !markup.includes("<findling-search") && element];
      await assertBoxFinds(await visit(t, body.filter(Boolean).join("")));
    }
  },
  async css(text, _terminal, t) {
    const page = await visit(t, `<style>${text}</style>${BOX}`);
    const parsed = await page.evaluate(() => document.styleSheets[0].cssRules[0].style.length);
    assert.equal(parsed, text.match(/;/g).length);
    const script = readFileSync(join(host.folder, "findling/findling-ui.js"), "utf8");
    for (const variable of text.match(/--findling[\w-]+/g)) assert.ok(script.includes(`var(${variable}`), variable);
  },
  async js(text, terminal, t) {
    if (text.startsWith("// sw.js")) return writeFiles(host.folder, { "sw.js": text });
    const found = 'if (!(await (await open()).search("samovar")).total) throw new Error("nothing found");';
    if (text.includes('import("./')) {
      await terminal.run("findling build public");
      return execFileSync(process.execPath, ["--input-type=module", "--eval", text + found], { cwd: terminal.folder });
    }
    const box = text.includes('querySelector("findling-search")') ? BOX : BOX.split("<findling-search")[0];
    const page = await visit(t, `<div class="left-buttons"></div>${box}`);
    const isBox = text.includes("findling-search");
    await page.evaluate(`(async () => { ${text}\n${isBox ? "" : found} })()`);
    if (isBox) await assertBoxFinds(page);
  },
};

describe("the examples run", { concurrency: 2 }, () => {
  for (const page of PAGES.filter((page) => examplesOf(page).length)) {
    test(page, async (t) => {
      const terminal = await prepare(new Terminal(t));
      // This page exports a store that it takes for granted.
      if (page.endsWith("documents.md")) await terminal.run("findling crawl https://example.org/ --store crawl");
      for (const { language, text } of examplesOf(page)) {
        assert.ok(language in TRY, `cannot try ${language}: mark it <!-- untested: why -->\n${text}`);
        await TRY[language](text, terminal, t);
      }
    });
  }

  test("--help", async (t) => {
    const terminal = await prepare(new Terminal(t));
    assert.ok(COMMANDS.length >= 10);
    for (const help of [...Object.values(HELP), findling("--help")]) {
      assert.match(help, /^Examples:\n {2}findling /m);
      await terminal.run(help.split("Examples:")[1]);
    }
  });
});

test("the commands and options in the running text exist", () => {
  for (const page of PAGES) {
    for (const [, command, rest] of readPage(page).matchAll(/`findling ([a-z]+)([^`]*)`/g)) {
      assert.ok(command in HELP, `${page}: findling ${command}`);
      for (const option of rest.match(/--[a-z-]+/g) ?? []) {
        assert.match(HELP[command], new RegExp(`${option}(?![a-z-])`), `${page}: findling ${command} ${option}`);
      }
    }
  }
});

test("the links lead to pages and headings that exist", () => {
  const anchor = ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
  for (const page of PAGES) {
    for (const [link, path, fragment] of readPage(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      const anchors = fragment && [...readPage(target).matchAll(/^#+ (.*)/gm)].map(anchor);
      assert.ok(!fragment || anchors.includes(fragment), `${page}: ${link}`);
    }
  }
});
