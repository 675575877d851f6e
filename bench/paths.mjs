#!/usr/bin/env node
// Time the kinds of query that could be slow, and the interfaces other than the JS API: paths.mjs SITE...
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { launchBrowser, serve } from "./host.mjs";
import { BENCH_DIR, check, loadSite, quantile, round } from "./measure.mjs";

const FINDLING = process.env.FINDLING ?? "findling";
const PER_KIND = 24;
const MAX_RATIO = 5;

const findling = (...args) => execFileSync(FINDLING, args, { stdio: "pipe" });
const spread = (items) => items.filter((_, at) => at % Math.ceil(items.length / PER_KIND) === 0);
const summary = (times) => `${round(quantile(times, 0.5), 1)} ms, ${round(quantile(times, 0.95), 1)} at the 95th percentile`;

function commonest(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a)).slice(0, PER_KIND);
}

/** For each kind, the arguments of its searches. All come from the site's own text and queries. */
function searchesByKind(site, pages) {
  const segmenter = new Intl.Segmenter(site.lang, { granularity: "word" });
  const wordsOf = ({ text }) =>
    [...segmenter.segment(text.slice(0, 3000).toLowerCase())].filter((part) => part.isWordLike).map((part) => part.segment);
  const texts = pages.filter((_, at) => at % Math.ceil(pages.length / 300) === 0).map(wordsOf);
  const space = site.lang === "zh" ? "" : " ";
  const plain = (queries) => queries.map((query) => [query]);
  return {
    ordinary: plain(spread(site.plain)),
    "one letter or character": plain(commonest(texts.flat().map((word) => [...word][0]))),
    "a typo": plain(spread(site.queries.filter(({ kind }) => kind === "typo").map(({ text }) => text))),
    "a phrase of common words": plain(commonest(texts.flatMap((words) => words.slice(1).map((word, at) => `"${words[at]}${space}${word}"`)))),
    "a 30-word question": plain(spread(texts.filter((words) => words.length > 80)).map((words) => words.slice(50, 80).join(space))),
    "the 100th page of results": commonest(texts.flat()).map((word) => [word, { offset: 990 }]),
  };
}

/** Each call is timed on an index of its own, so that it finds none of its blocks in the cache. */
async function timeInBrowser(browser, bundle, lang, method, calls) {
  const [host, page] = [await serve(bundle, lang), await browser.newPage()];
  await page.goto(host.url);
  const times = await page.evaluate(async ([method, calls]) => {
    const { open } = await import("/bundle/findling.js");
    const times = [];
    // The first time round warms the engine's code and the host.
    for (const [number, call] of [...calls, ...calls].entries()) {
      const index = await open({ root: `/${number}` });
      const start = performance.now();
      await index[method](...call);
      times.push(performance.now() - start);
    }
    return times.slice(calls.length);
  }, [method, calls]);
  await page.close();
  host.close();
  return times;
}

/** The site's text as records, each with a value for two filters. */
function buildWithFilters(pages, folder) {
  const record = ({ url, title, text }, at) => JSON.stringify({ url: `/${url}`, title, text, tags: [`topic ${at % 40}`, `year ${at % 7}`] });
  writeFileSync(join(folder, "records.jsonl"), pages.map(record).join("\n"));
  findling("build", join(folder, "records.jsonl"), "--out", join(folder, "filtered"));
  return join(folder, "filtered");
}

function categoriesOf(pages) {
  return spread([...new Set(["", ...pages.map(({ url }) => url.split("/").slice(0, -1).join("/"))])]).map((path) => [path]);
}

async function timeStandalone(browser, file, query) {
  const times = [];
  for (let visit = 0; visit < 5; visit++) {
    const page = await browser.newPage();
    const start = performance.now();
    await page.goto(`${pathToFileURL(file)}?q=${encodeURIComponent(query)}`);
    await page.locator("a[href] mark").first().waitFor();
    times.push(performance.now() - start);
    await page.close();
  }
  return round(quantile(times, 0.5));
}

function timeCli(bundle, queries) {
  return queries.map((query) => {
    const start = performance.now();
    findling("search", "--json", "--", bundle, query);
    return performance.now() - start;
  });
}

async function loadApi(site, folder) {
  const paths = site.plain.map((query) => `"/api/search?q=${encodeURIComponent(query)}"`);
  const script = `local paths, at = {${paths}}, 0\nrequest = function() at = at % #paths + 1; return wrk.format(nil, paths[at]) end`;
  writeFileSync(join(folder, "queries.lua"), script);
  const server = spawn(FINDLING, ["serve", site.pages, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    for await (const line of createInterface(server.stdout)) {
      const url = /http:\/\/\S+/.exec(line)?.[0];
      if (!url) continue;
      const report = `${execFileSync("wrk", ["-t1", "-c16", "-d5s", "--latency", "-s", join(folder, "queries.lua"), url])}`;
      if (/Non-2xx|Socket errors/.test(report)) throw new Error(report);
      return `${Math.round(/Requests\/sec:\s*(\S+)/.exec(report)[1])} a second, ${/99%\s*(\S+)/.exec(report)[1]} at the 99th percentile`;
    }
  } finally {
    server.kill();
    await once(server, "exit");
  }
}

async function measure(browser, name) {
  const site = loadSite(name);
  const pages = readFileSync(site.text, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const folder = join(BENCH_DIR, "out", name, "paths");
  const [bundle, standalone] = [join(folder, "bundle"), join(folder, "search.html")];
  mkdirSync(folder, { recursive: true });
  findling("build", site.pages, "--out", bundle, "--standalone", standalone);

  const searches = searchesByKind(site, pages);
  const kinds = Object.entries(searches).map(([kind, calls]) => [kind, bundle, "search", calls]);
  const everyPage = Array.from({ length: PER_KIND }, (_, at) => ["", { filters: { tags: `year ${at % 7}` } }]);
  kinds.push(["facets over every page", buildWithFilters(pages, folder), "search", everyPage]);
  kinds.push(["the directory", bundle, "browse", categoriesOf(pages)]);
  let ordinary;
  for (const [kind, bundle, method, calls] of kinds.filter((kind) => kind[3].length)) {
    const times = await timeInBrowser(browser, bundle, site.lang, method, calls);
    ordinary ??= quantile(times, 0.95);
    const ratio = quantile(times, 0.95) / ordinary;
    check(ratio <= MAX_RATIO, `${name}, ${kind}: ${summary(times)}, ${round(ratio, 1)} times an ordinary query's`);
  }
  console.log(`      ${name}, opening the standalone file, to the first hits: ${await timeStandalone(browser, standalone, site.plain[0])} ms`);
  console.log(`      ${name}, findling search from a cold start: ${summary(timeCli(bundle, spread(site.plain)))}`);
  console.log(`      ${name}, /api/search under wrk: ${await loadApi(site, folder)}`);
}

const browser = await launchBrowser();
try {
  for (const name of process.argv.slice(2)) await measure(browser, name);
} finally {
  await browser.close();
}
