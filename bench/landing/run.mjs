#!/usr/bin/env node
// How often the link of a hit in the search box leads to the text that the hit had marked.
//   run.mjs SITE...
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildCommand, showBoxInPage } from "../engines/findling.mjs";
import { serve } from "../host.mjs";
import { launchOnLoopback, serveSite } from "../loss/host.mjs";
import { wordsOf } from "../loss/words.mjs";
import { BENCH_DIR, check, loadSite } from "../measure.mjs";
import { lookForMarks } from "./in-view.mjs";

const TARGET = 0.99;
const SEED = process.env.BENCH_SEED ?? "1";
const HITS_PER_SITE = Number(process.env.BENCH_HITS ?? 40);
/** A hit is drawn from this many rows at the top of the box. */
const TOP_ROWS = 8;
const WINDOW = { width: 1280, height: 720 };
/** A page has settled when it has not scrolled for this long. */
const STILL_MS = 250;
/** Chromium waits half a second or more for text that a script may add, before it goes to the anchor instead. */
const PATIENCE_MS = 4000;

const lot = (text) => createHash("sha256").update(`${SEED} ${text}`).digest().readUIntBE(0, 6);
const shuffled = (texts) => texts.map((text) => ({ text, lot: lot(text) })).sort((a, b) => a.lot - b.lot).map(({ text }) => text);

/** A manual has its authors' index terms as queries. For any other site, a word is drawn from each page's paragraphs. */
function siteNamed(name) {
  if (existsSync(join(BENCH_DIR, "sites", name))) {
    const { pages, plain } = loadSite(name);
    return { pages, queries: shuffled(plain) };
  }
  const pages = join(BENCH_DIR, "loss", name, "site");
  const files = shuffled(readdirSync(pages, { recursive: true }).filter((path) => path.endsWith(".html")));
  const wordsIn = (file) => {
    const paragraphs = readFileSync(join(pages, file), "utf8").match(/<p[ >].*?<\/p>/gs) ?? [];
    return [...wordsOf(paragraphs.join(" ").replace(/<[^>]*>|&#?\w+;/g, " "))];
  };
  return { pages, queries: shuffled([...new Set(files.slice(0, 2 * HITS_PER_SITE).flatMap(wordsIn))]) };
}

/** In the page: each row of the box, with its link, and its text in turns of plain and marked. */
function readRows(rows) {
  return rows.map((row) => {
    const hasMark = (line) => row.querySelector(`${line} mark`);
    // The title counts only if nothing else is marked.
    const lines = hasMark(".excerpt") || hasMark(".section") ? ".section, .excerpt" : ".title";
    const pieces = [""];
    for (const node of [...row.querySelectorAll(lines)].flatMap((line) => [...line.childNodes])) {
      if (node.localName === "mark") pieces.push(node.textContent, "");
      else pieces[pieces.length - 1] += node.textContent;
    }
    return { href: row.href, pieces, isTitle: lines === ".title" };
  });
}

/** One row for each query, from those that mark some text of their page. */
async function sampleHits(browser, bundle, queries) {
  const host = await serve(bundle, "en");
  const page = await browser.newPage();
  await page.goto(host.url);
  await page.evaluate(showBoxInPage);
  const hits = [];
  for (const query of queries) {
    if (hits.length === HITS_PER_SITE) break;
    await page.getByRole("searchbox").fill(query);
    await page.locator('.output[aria-busy="false"]').waitFor({ state: "attached" });
    const rows = (await page.locator("li a.row[href]").evaluateAll(readRows)).slice(0, TOP_ROWS).filter((row) => !row.isTitle);
    const row = rows[lot(query) % rows.length];
    if (row) hits.push({ query, pieces: row.pieces, link: row.href.slice(host.url.length) });
  }
  await page.close();
  host.close();
  return hits;
}

/** Clicks the link as a reader would. Browsers honour text fragments only after a reader's action. */
async function follow(tab, url, pieces) {
  await tab.goto("about:blank");
  await tab.setContent("<a>hit</a>");
  await tab.locator("a").evaluate((link, href) => (link.href = href), url);
  await Promise.all([tab.waitForURL(/^http/), tab.locator("a").click()]);
  const deadline = performance.now() + PATIENCE_MS;
  for (let last; ; await sleep(STILL_MS)) {
    const now = { top: await tab.evaluate(() => scrollY), verdict: await tab.evaluate(lookForMarks, pieces) };
    const hasLanded = now.verdict === "seen" && last?.verdict === "seen" && now.top === last.top;
    if (hasLanded || (last && performance.now() > deadline)) return now.verdict;
    last = now;
  }
}

async function measure(browser, name) {
  const { pages, queries } = siteNamed(name);
  const dir = join(BENCH_DIR, "landing", name);
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  const [program, ...args] = buildCommand({ pages }, join(dir, "bundle"));
  execFileSync(program, args, { stdio: "pipe" });
  const hits = await sampleHits(browser, join(dir, "bundle"), queries);

  const host = await serveSite(pages);
  const tab = await browser.newPage({ viewport: WINDOW, serviceWorkers: "block" });
  const misses = [];
  for (const { query, pieces, link } of hits) {
    const verdict = await follow(tab, host.url + link, pieces);
    const text = pieces.map((piece, i) => (i % 2 ? `[${piece}]` : piece)).join("");
    if (verdict !== "seen") misses.push([query, verdict, text, link]);
  }
  await tab.close();
  host.close();
  writeFileSync(join(dir, "misses.tsv"), misses.map((miss) => `${miss.join("\t")}\n`).join(""));
  console.log(`      ${name}: ${hits.length - misses.length} of ${hits.length}`);
  for (const [query, verdict, , link] of misses) console.log(`        ${query}: ${verdict}, ${link.split(":~:")[0]}`);
  return { hits: hits.length, seen: hits.length - misses.length };
}

const browser = await launchOnLoopback();
const total = { hits: 0, seen: 0 };
for (const name of process.argv.slice(2)) {
  const { hits, seen } = await measure(browser, name);
  total.hits += hits;
  total.seen += seen;
}
await browser.close();
const isWhole = total.hits === HITS_PER_SITE * process.argv.slice(2).length;
check(isWhole && total.seen / total.hits >= TARGET, `${total.seen} of ${total.hits} hits have their marked text in view`);
